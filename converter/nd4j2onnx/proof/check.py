"""The default check of a written model: ONNX's checker, then runs on sample inputs, in onnxruntime and the target."""

from __future__ import annotations

import subprocess
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx

from nd4j2onnx import progress
from nd4j2onnx.emit.ir import Program
from nd4j2onnx.errors import BUG_REPORT, ConversionError, warn
from nd4j2onnx.host.child import Child, NoPython, Outcome
from nd4j2onnx.host.paths import scratch_folder, utf8_path
from nd4j2onnx.limits import CHECK_MEMORY_BYTES, CHECK_MEMORY_FACTOR, CHECK_SECONDS, CHECK_SECONDS_PER_GIB
from nd4j2onnx.proof.sizes import AxisSizes, suitable_sizes
from nd4j2onnx.proof.stand_in import write_stand_in
from nd4j2onnx.proof.trial import OUT_OF_MEMORY, trial
from nd4j2onnx.target.builtin import DEFAULT_TARGET

_OTHER_INPUTS = "Fix its sizes with --input-shape, or run `nd4j2onnx verify` on real inputs"
_SAMPLES = "sample inputs"
_RAN = f"valid ONNX; runs in onnxruntime on {_SAMPLES}"
_RANDOM_OPS = ("Random", "Bernoulli", "Dropout", "Multinomial")
# Far above rounding, also in float16: the check looks for an engine's faults, and `verify` for its precision.
_TOLERANCE = 1e-2


def check(files: Sequence[Path], fitting: AxisSizes, program: Program, target: str) -> str:
    """Check a model, given after its external data. Returns what was established, for the summary."""
    progress.report("checking the ONNX file")
    established = _established(files, fitting, program, target)
    sizes = (size for value in program.block.inputs for size in value.shape or () if isinstance(size, str))
    if any(fitting.get(size) == 0 for size in sizes):
        return established.replace(_SAMPLES, "an empty table, so verify it with real rows")
    return established


def _established(files: Sequence[Path], fitting: AxisSizes, program: Program, target: str) -> str:
    size = sum(file.stat().st_size for file in files)
    seconds = CHECK_SECONDS + CHECK_SECONDS_PER_GIB * size / 2**30
    memory = CHECK_MEMORY_BYTES + CHECK_MEMORY_FACTOR * size
    if target == DEFAULT_TARGET:
        return _in_onnxruntime(files[-1], fitting, memory, seconds, None)
    from nd4j2onnx.proof.elsewhere import engine_for

    engine = engine_for(target)
    with scratch_folder() as folder:
        record = folder / "run.npz"
        established = _in_onnxruntime(files[-1], fitting, memory, seconds, record if engine else None)
        # Only inputs that onnxruntime took are known to suit the model.
        if engine and established == _RAN:
            return _in_engine(engine, files[-1], program, record, (memory, seconds))
    return f"{established}; not run in {target}"


def _in_engine(engine: str, file: Path, program: Program, record: Path, limits: tuple[int, float]) -> str:
    from nd4j2onnx.proof.comparison import compare
    from nd4j2onnx.proof.elsewhere import NotTried, as_declared, run_elsewhere

    progress.report(f"running in {engine}")
    with np.load(record) as saved:
        arrays = iter(saved.values())
        feed = {name: next(arrays) for name in program.input_names}
        expected = dict(zip(program.output_names, arrays, strict=True))
    try:
        results = run_elsewhere(engine, file, feed, program.output_names, limits)
    except (NotTried, subprocess.TimeoutExpired) as error:
        why = error.cause if isinstance(error, NotTried) else f"the run passed the limit of {limits[1]:.0f} s"
        warn(f"the result was not run in {engine}: {why}")
        return f"{_RAN}; not run in {engine}"
    except ConversionError as error:
        remedy = (
            "Nothing was written; --no-check writes it anyway. Fixed sizes from --input-shape or --float32 may help."
        )
        raise ConversionError(error.cause, remedy=remedy) from None
    ran = f"valid ONNX; runs in onnxruntime and {engine} on {_SAMPLES}"
    if any(node.op.startswith(_RANDOM_OPS) for node in program.block.all_nodes()):
        return ran
    for name, array in expected.items():
        tolerance = _TOLERANCE if array.dtype.kind == "f" else None
        comparison = compare(name, as_declared(results[name], array.dtype.name), array, tolerance, tolerance)
        if not comparison.matches:
            remedy = f"Run `nd4j2onnx verify --target {engine}` on real inputs before you rely on it"
            warn(f"{engine} and onnxruntime give different values for {name!r}: {comparison.detail}. {remedy}")
            return f"{ran}, with DIFFERENT values"
    return f"{ran}, with the same values to 1%"


def _in_onnxruntime(file: Path, fitting: AxisSizes, memory: int, seconds: float, record: Path | None) -> str:
    with utf8_path(file) as path:
        try:
            stand_in = write_stand_in(path)
            outcome = _try_out(stand_in or path, fitting, memory, seconds, record)
            # A stand-in's weights are not aligned, so only the file itself can show that onnxruntime fails on it.
            if stand_in and _verdict(outcome)[0] not in ("ran", "failed", "memory"):
                outcome = _try_out(path, fitting, memory, seconds, record)
            return _judge(outcome, path, memory)
        except subprocess.TimeoutExpired:
            return _not_run(f"the run passed the limit of {seconds:.0f} s", _OTHER_INPUTS)
        except NoPython as error:
            _check_form(path)
            return _not_run(str(error), "`verify` runs it without a second process")


def _try_out(path: Path, fitting: AxisSizes, memory: int, seconds: float, record: Path | None) -> Outcome:
    with Child(trial, path=path, sizes=fitting, memory=memory, seconds=seconds, record=record) as child:
        _check_form(path)
        outcome = child.outcome(seconds)
    if _verdict(outcome)[0] == "failed" and (sizes := next(suitable_sizes(_skeleton(path), {}), None)):
        with Child(trial, path=path, sizes=sizes, memory=memory, seconds=seconds, record=record) as child:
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
        return _RAN
    if verdict == "memory":
        return _not_run(f"the run passed the limit of {memory / 2**30:.1f} GiB of memory", _OTHER_INPUTS)
    if verdict == "failed":
        return _not_run(f"the sample inputs were not valid for it ({message[:300]})", _OTHER_INPUTS)
    if verdict == "started":
        return _not_run(f"importing onnxruntime {outcome.ending()}", "Check that onnxruntime is installed and works")
    if verdict == "loaded":
        return _not_run(f"on the sample inputs, onnxruntime {outcome.ending()}", _OTHER_INPUTS)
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
