"""Run saved models in the user's own DL4J or ND4J, by way of Recorder.java."""

from __future__ import annotations

import base64
import json
import os
import re
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.host.paths import scratch_folder

Arrays = dict[str, NDArray[Any]]

RECORDER = Path(__file__).with_name("Recorder.java")
# The releases before M2 reach into these packages, which Java 17 closed.
_OPENS = [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("java.nio", "java.lang", "sun.nio.ch")]
# Most of a run is start-up, and the arithmetic is native.
QUICK_START = ["-XX:TieredStopAtLevel=1"]
_NEEDS = "It takes a JDK, version 11 or later, and the jars of nd4j-native and, for a network, deeplearning4j-nn."
_DTYPES: dict[str, np.dtype[Any]] = {
    "BOOL": np.dtype("bool"),
    "BYTE": np.dtype("int8"),
    "SHORT": np.dtype("int16"),
    "INT": np.dtype("int32"),
    "LONG": np.dtype("int64"),
    "UBYTE": np.dtype("uint8"),
    "UINT16": np.dtype("uint16"),
    "UINT32": np.dtype("uint32"),
    "UINT64": np.dtype("uint64"),
    "HALF": np.dtype("float16"),
    "BFLOAT16": helper.tensor_dtype_to_np_dtype(TensorProto.BFLOAT16),
    "FLOAT": np.dtype("float32"),
    "DOUBLE": np.dtype("float64"),
}
_FLOATING = {"HALF", "BFLOAT16", "FLOAT", "DOUBLE"}


class RunError(ConversionError):
    """The library loaded the model, but failed on these inputs."""


@dataclass(frozen=True)
class Job:
    """A saved model, and what to record of it."""

    model: Path
    runs: Sequence[Arrays]
    """Each run's inputs by name. A MultiLayerNetwork's is `input`; a feature mask is NAME_mask."""
    outputs: Sequence[str] | None = None
    """Any outputs, layers or variables. By default a network's outputs, or the variables that no op reads."""
    activations: bool = False
    params: Path | NDArray[Any] | None = None
    """The parameters, where `model` is a loose configuration: a file of Nd4j.write, or their values."""
    normalizer: Path | Literal[False] | None = None
    """A separate file; None takes the embedded one, and False none."""
    stateful: bool = False
    """Feed the runs one after another to rnnTimeStep."""
    labels: Sequence[Arrays] | None = None
    """Each run's labels by output name, and their masks as NAME_mask. Asks for a network's score and gradients."""
    gradient_of: str | None = None
    """With `wrt`, asks for SameDiff's own gradients."""
    wrt: Sequence[str] = ()
    warmups: int = 0
    repeats: int = 0
    """How many times to time each run, after `warmups` untimed ones."""


@dataclass(frozen=True)
class Run:
    outputs: Arrays
    activations: Arrays
    """Every layer or computed variable, in order of execution. Labels are not reverted here."""
    score: float | None
    """The loss of a training pass (with dropout and batch statistics), without regularisation."""
    gradients: Arrays
    """Of `score` by DL4J's parameter names, such as `0_W`; or of `gradient_of`."""
    seconds: Sequence[float]


@dataclass(frozen=True)
class Recording:
    release: str
    runs: Sequence[Run]


def record(job: Job, classpath: str | Path, *, jvm_options: Sequence[str] = ()) -> Recording:
    (result,) = record_all([job], classpath, jvm_options=jvm_options)
    if isinstance(result, ConversionError):
        raise result
    return result


def record_all(
    jobs: Sequence[Job], classpath: str | Path, *, jvm_options: Sequence[str] = ()
) -> list[Recording | ConversionError]:
    """Record many models in one JVM. A model that fails, or crashes the JVM, yields its error in place of a result."""
    with scratch_folder() as folder:
        command = [*java_command(classpath, folder), *jvm_options, str(RECORDER), str(folder)]
        for number, job in enumerate(jobs):
            (folder / f"{number}.job").write_text(json.dumps(_request(job)), encoding="utf-8")
        run_past_crashes(command, folder)
        return [_result(job, folder / f"{number}.result") for number, job in enumerate(jobs)]


def java_command(classpath: str | Path, scratch: Path) -> list[str]:
    """The start of a command line that can run every release, and leaves crash reports in `scratch`."""
    crashes = [f"-XX:ErrorFile={scratch / 'crash.log'}", "-XX:-CreateCoredumpOnCrash"]
    return [jdk_tool("java"), *_OPENS, *crashes, "-cp", _expand(classpath)]


def jdk_tool(name: str) -> str:
    home = os.environ.get("JAVA_HOME")
    found = (shutil.which(name, path=Path(home, "bin")) if home else None) or shutil.which(name)
    if found is None:
        raise ConversionError(
            f"running the original model needs `{name}`, which is neither in JAVA_HOME nor on the PATH",
            remedy="Install a JDK, version 11 or later, or verify against recorded data with --data.",
        )
    return found


def run_past_crashes(command: Sequence[str], folder: Path) -> str:
    """Start the JVM again for as long as it dies having begun new work, which it marks with *.started files."""
    begun, printed = 0, ""
    while True:
        try:
            process = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        except OSError as error:
            raise ConversionError(f"java could not be started: {error}", remedy=_NEEDS) from None
        printed += process.stdout.decode(errors="replace")
        if process.returncode == 0:
            return printed
        before, begun = begun, len(list(folder.rglob("*.started")))
        if begun == before:
            raise ConversionError(_why_not_started(process.stderr or process.stdout), remedy=_NEEDS)


def _why_not_started(log: bytes) -> str:
    text = log.decode(errors="replace")
    if "package org.nd4j" in text:
        return "the classpath holds no ND4J"
    lines = [line for line in text.splitlines() if line.strip() and not line.startswith(("SLF4J", "\t"))]
    return "\n".join(["java could not start ND4J:", *lines[-8:]])


def _expand(classpath: str | Path) -> str:
    """A folder stands for the jars in it as well as for its classes."""
    entries = []
    for entry in str(classpath).split(os.pathsep):
        # Python keeps the bytes that it could not decode as surrogates. Java loses them.
        if re.search("[\udc80-\udcff]", os.path.abspath(entry)):
            raise ConversionError(
                f"Java cannot read {os.path.abspath(entry)}, whose name is not in the system's encoding",
                remedy="Copy the jars to a folder with a plain name, and give its full path.",
            )
        entries += [entry, os.path.join(entry, "*")] if os.path.isdir(entry) else [entry]
    return os.pathsep.join(entries)


def _request(job: Job) -> dict[str, Any]:
    return {
        "model": str(job.model),
        "params": str(job.params) if isinstance(job.params, Path) else None,
        "paramValues": _encode("params", job.params.reshape(1, -1)) if isinstance(job.params, np.ndarray) else None,
        "normalizer": str(job.normalizer) if job.normalizer else None,
        "normalize": job.normalizer is not False,
        "runs": [_encode_all(run) for run in job.runs],
        "labels": None if job.labels is None else [_encode_all(run) for run in job.labels],
        "outputs": None if job.outputs is None else list(job.outputs),
        "activations": job.activations,
        "stateful": job.stateful,
        "gradientOf": job.gradient_of,
        "wrt": list(job.wrt),
        "warmups": job.warmups,
        "repeats": job.repeats,
    }


def _result(job: Job, path: Path) -> Recording | ConversionError:
    if not path.exists():
        return ConversionError("ND4J's native code crashed the JVM on this model", file=str(job.model))
    answer = json.loads(path.read_bytes())
    if "error" in answer:
        # Jackson goes on to quote the whole configuration.
        reason = answer["error"].partition("\n at [Source")[0][:1000]
        kind, action = (RunError, "run") if "loadSeconds" in answer else (ConversionError, "load")
        return kind(
            f"release {answer['release']} cannot {action} this model: {reason}",
            remedy="Give the classpath of the release that saved it, with any other classes that it names (for a Keras "
            "import, deeplearning4j-modelimport).",
            file=str(job.model),
        )
    runs = [
        Run(decode(run["outputs"]), decode(run["activations"]), _score(run), decode(run["gradients"]), run["seconds"])
        for run in answer["runs"]
    ]
    return Recording(answer["release"], runs)


def _score(run: Mapping[str, Any]) -> float | None:
    return None if run["score"] is None else float(run["score"])  # Jackson writes NaN as a string.


def _encode_all(arrays: Arrays) -> dict[str, Any]:
    return {name: _encode(name, np.asarray(array)) for name, array in arrays.items()}


def _encode(name: str, array: NDArray[Any]) -> dict[str, Any]:
    if array.dtype.kind in "OU":
        return {"dtype": "UTF8", "shape": array.shape, "strings": [str(item) for item in array.flat]}
    dtype = next((key for key, known in _DTYPES.items() if known.name == array.dtype.name), None)
    if dtype is None:
        raise ConversionError(f"ND4J has no type for {name!r}, which is {array.dtype}")
    data = array.astype(_carrier(dtype)).tobytes()
    return {"dtype": dtype, "shape": array.shape, "data": base64.b64encode(data).decode()}


def decode(tensors: Mapping[str, Any] | None) -> dict[str, NDArray[Any]]:
    """The arrays of a map of Recorder.Tensor, as JSON holds it."""
    return {name: _values(tensor).reshape(tensor["shape"]) for name, tensor in (tensors or {}).items()}


def _values(tensor: Mapping[str, Any]) -> NDArray[Any]:
    dtype = tensor["dtype"]
    if dtype == "UTF8":
        return np.array(tensor["strings"] or [], dtype=str)
    return np.frombuffer(base64.b64decode(tensor["data"]), _carrier(dtype)).astype(_DTYPES[dtype])


def _carrier(dtype: str) -> str:
    """Numbers travel as Java's doubles or longs."""
    return ">f8" if dtype in _FLOATING else ">i8"
