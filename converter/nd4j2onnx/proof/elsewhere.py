"""Runs a model in the target's own engine, from the process that must outlive it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import onnx

from nd4j2onnx.emit.ir import Array
from nd4j2onnx.errors import ConversionError, warn
from nd4j2onnx.host.child import Child, NoPython
from nd4j2onnx.host.paths import scratch_folder, utf8_path
from nd4j2onnx.proof.engines import ENGINES, is_installed, run_saved
from nd4j2onnx.proof.trial import OUT_OF_MEMORY, storable

_MAX_MESSAGE = 500


class NotTried(ConversionError):
    """The run ended for a cause that says nothing of the model."""


def engine_for(target: str) -> str | None:
    """The target's name, if it is an engine other than onnxruntime that can be run here."""
    if is_installed(target):
        return target
    if target in ENGINES:
        warn(f"the result was not run in {target}, which is not installed. Install the extra nd4j2onnx[{target}]")
    return None


def run_elsewhere(
    engine: str,
    model: onnx.ModelProto | Path,
    feed: Mapping[str, Array],
    outputs: Sequence[str],
    limits: tuple[int, float] | None = None,
) -> dict[str, Array]:
    """`feed` and `outputs` are all that the model has, in its order. `limits` are bytes and seconds."""
    with ExitStack() as stack:
        folder = stack.enter_context(scratch_folder())
        if not isinstance(model, Path):
            (folder / "model.onnx").write_bytes(model.SerializeToString())
            model = folder / "model.onnx"
        files = {"feed": folder / "feed.npz", "results": folder / "results.npz"}
        files["path"] = stack.enter_context(utf8_path(model))
        np.savez(files["feed"], *map(storable, feed.values()))
        try:
            with Child(run_saved, engine=engine, inputs=[*feed], outputs=[*outputs], limits=limits, **files) as child:
                outcome = child.outcome(limits[1] if limits else None)
        except NoPython as error:
            raise NotTried(f"{engine} needs a process of its own, and {error}") from None
        stage, message = outcome.answers[-1] if outcome.answers else ("started", "")
        if stage == "started":
            raise NotTried(f"importing {engine} {outcome.ending()}")
        if stage == "memory" or outcome.status == OUT_OF_MEMORY:
            raise NotTried(f"{engine} ran out of memory")
        if stage != "ran":
            raise ConversionError(
                f"{engine} cannot run the model: {message[:_MAX_MESSAGE] or f'it {outcome.ending()}'}"
            )
        with np.load(files["results"]) as saved:
            return dict(zip(outputs, saved.values(), strict=True))


def as_declared(result: Array, dtype: str) -> Array:
    """An engine may give a result in the dtype that it computed in, such as a bool as a byte."""
    if dtype in ("string", "bfloat16") or dtype not in np.sctypeDict:
        return result
    with np.errstate(all="ignore"):
        declared = result.astype(dtype)
    return declared if declared.dtype.kind == "f" or np.array_equal(declared, result) else result
