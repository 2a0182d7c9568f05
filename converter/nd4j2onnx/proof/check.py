"""The default check of a written model: ONNX's checker, then a run in onnxruntime on made-up inputs."""

from __future__ import annotations

import subprocess
from collections.abc import Sequence
from pathlib import Path

import onnx

from nd4j2onnx import progress
from nd4j2onnx.errors import BUG_REPORT, ConversionError, warn
from nd4j2onnx.host.child import Child, NoPython, Outcome
from nd4j2onnx.host.paths import utf8_path
from nd4j2onnx.limits import CHECK_MEMORY_BYTES, CHECK_MEMORY_FACTOR, CHECK_SECONDS, CHECK_SECONDS_PER_GIB
from nd4j2onnx.proof.sizes import Sizes, suitable_sizes
from nd4j2onnx.proof.trial import OUT_OF_MEMORY, trial

_OTHER_INPUTS = "Fix its sizes with --input-shape, or run `nd4j2onnx verify` on real inputs"


def check(files: Sequence[Path], fitting: Sizes) -> str:
    """Check a model, given after its external data. Returns what was established, for the summary."""
    progress.report("checking")
    size = sum(file.stat().st_size for file in files)
    seconds = CHECK_SECONDS + CHECK_SECONDS_PER_GIB * size / 2**30
    memory = CHECK_MEMORY_BYTES + CHECK_MEMORY_FACTOR * size
    with utf8_path(files[-1]) as path:
        try:
            return _judge(_try_out(path, fitting, memory, seconds), path, memory)
        except subprocess.TimeoutExpired:
            return _not_run(f"the run passed the limit of {seconds:.0f} s", _OTHER_INPUTS)
        except NoPython as error:
            _check_form(path)
            return _not_run(str(error), "`verify` runs it without a second process")


def _try_out(path: Path, fitting: Sizes, memory: int, seconds: float) -> Outcome:
    with Child(trial, path=path, sizes=fitting, memory=memory, seconds=seconds) as child:
        _check_form(path)
        outcome = child.outcome(seconds)
    if _verdict(outcome)[0] == "failed" and (sizes := next(suitable_sizes(_skeleton(path), {}), None)):
        with Child(trial, path=path, sizes=sizes, memory=memory, seconds=seconds) as child:
            return child.outcome(seconds)
    return outcome


def _verdict(outcome: Outcome) -> Sequence[str]:
    """The last stage that the trial reached, and its message."""
    if outcome.status == OUT_OF_MEMORY:
        return "memory", ""
    return outcome.answers[-1] if outcome.answers else ("started", "")


def _judge(outcome: Outcome, path: Path, memory: int) -> str:
    verdict, message = _verdict(outcome)
    if verdict == "ran":
        return "valid ONNX; runs in onnxruntime on made-up inputs"
    if verdict == "memory":
        return _not_run(f"the run passed the limit of {memory / 2**30:.1f} GiB of memory", _OTHER_INPUTS)
    if verdict == "failed":
        return _not_run(f"the made-up inputs did not suit it ({message[:300]})", _OTHER_INPUTS)
    if verdict == "started":
        return _not_run(f"importing onnxruntime {outcome.ending()}", "Check that onnxruntime is installed and works")
    if verdict == "loaded":
        return _not_run(f"on the made-up inputs, onnxruntime {outcome.ending()}", _OTHER_INPUTS)
    if verdict == "unloadable":
        from nd4j2onnx.proof.runtime import refuse_old_runtime

        refuse_old_runtime(path, message)
    raise _failed(f"onnxruntime cannot run the result: {message or f'it {outcome.ending()}'}")


def _skeleton(path: Path) -> onnx.ModelProto:
    return onnx.load(path, "protobuf", load_external_data=False)


def _check_form(path: Path) -> None:
    try:
        onnx.checker.check_model(path, full_check=True)
    except (onnx.checker.ValidationError, onnx.shape_inference.InferenceError) as error:
        raise _failed(f"ONNX's checker rejects the result: {error}") from None


def _failed(cause: str) -> ConversionError:
    return ConversionError(cause, remedy=f"Nothing was written; --no-check writes it anyway. {BUG_REPORT}")


def _not_run(why: str, remedy: str) -> str:
    warn(f"the result was not run: {why}. {remedy}")
    return "valid ONNX; not run in onnxruntime"
