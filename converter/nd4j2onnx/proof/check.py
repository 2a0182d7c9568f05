"""The default check of a written model: ONNX's checker, then a run in onnxruntime on made-up inputs."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import onnx

from nd4j2onnx import progress
from nd4j2onnx.errors import BUG_REPORT, ConversionError, warn
from nd4j2onnx.limits import CHECK_MEMORY_BYTES, CHECK_MEMORY_FACTOR, CHECK_SECONDS, CHECK_SECONDS_PER_GIB
from nd4j2onnx.proof.sizes import Sizes, suitable_sizes

_TRIAL = Path(__file__).with_name("trial.py")


def check(files: Sequence[Path], fitting: Sizes) -> str:
    """Check a model, given after its external data. Returns what was established, for the summary."""
    progress.report("checking")
    size = sum(file.stat().st_size for file in files)
    seconds = CHECK_SECONDS + CHECK_SECONDS_PER_GIB * size / 2**30
    memory = CHECK_MEMORY_BYTES + CHECK_MEMORY_FACTOR * size
    path = files[-1]
    try:
        verdict, message, status = _trial(path, memory, seconds, fitting, meanwhile=_check_form)
        if verdict == "failed" and (sizes := next(suitable_sizes(onnx.load(path, load_external_data=False), {}), None)):
            verdict, message, status = _trial(path, memory, seconds, sizes, meanwhile=None)
    except subprocess.TimeoutExpired:
        return _not_run(f"the run passed the limit of {seconds:.0f} s")
    if verdict == "ran":
        return "valid ONNX; runs in onnxruntime on made-up inputs"
    if verdict == "memory":
        return _not_run(f"the run passed the limit of {memory / 2**30:.1f} GiB of memory")
    if verdict == "failed":
        return _not_run(f"the made-up inputs did not suit it ({message[:300]})")
    if verdict == "loaded":
        return _not_run(f"onnxruntime stopped with status {status} on the made-up inputs")
    raise _failed(f"onnxruntime cannot run the result: {message or f'it stopped with status {status}'}")


def _trial(
    path: Path, memory: int, seconds: float, sizes: Sizes, *, meanwhile: Callable[[Path], None] | None
) -> tuple[str, str, int]:
    """The trial's verdict, its message and its exit status."""
    command = [sys.executable, "-P", str(_TRIAL), str(path), str(memory), json.dumps(sizes)]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1", "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True, env=environment
    ) as trial:
        try:
            if meanwhile:
                meanwhile(path)
            lines = trial.communicate(timeout=seconds)[0].splitlines()
        finally:
            trial.kill()
    verdict, _, message = (lines or [""])[-1].partition(" ")
    return verdict, message, trial.returncode


def _check_form(path: Path) -> None:
    try:
        onnx.checker.check_model(path, full_check=True)
    except (onnx.checker.ValidationError, onnx.shape_inference.InferenceError) as error:
        raise _failed(f"ONNX's checker rejects the result: {error}") from None


def _failed(cause: str) -> ConversionError:
    return ConversionError(cause, remedy=f"Nothing was written; --no-check writes it anyway. {BUG_REPORT}")


def _not_run(why: str) -> str:
    warn(f"the result was not run: {why}. Fix its sizes with --input-shape, or run `nd4j2onnx verify` on real inputs")
    return "valid ONNX; not run in onnxruntime"
