"""Runs Capturer.java, which saves the graphs and records what DL4J computes."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Array
from nd4j2onnx.options import FilePath
from nd4j2onnx.proof import java
from nd4j2onnx.proof.capturing.guesses import FeedShapes

CAPTURER = Path(__file__).with_name("Capturer.java")
_JAVA_DTYPES = {"float16": "HALF", "bfloat16": "BFLOAT16", "float32": "FLOAT", "float64": "DOUBLE"}
_NEEDS = "It takes a JDK, version 11 or later, your own classes, and DL4J 1.0.0-beta6 or later with nd4j-native."


@dataclass(frozen=True)
class CaptureJob:
    configuration: dict[str, Any]
    parameters: Array
    keys: Sequence[str]
    guesses: Sequence[Sequence[FeedShapes]]


def run_capturer(jobs: Sequence[CaptureJob], classpath: FilePath, scratch: Path) -> list[Path]:
    """All in one JVM. Each job gets a folder, with its result.json and the files that this names."""
    folders = [scratch / str(number) for number in range(len(jobs))]
    for job, folder in zip(jobs, folders, strict=True):
        folder.mkdir()
        _write(job, folder)
    try:
        command = [*java.java_command(str(classpath), scratch), *java.QUICK_START, str(CAPTURER), str(scratch)]
        java.run_past_crashes(command, scratch)
    except ConversionError as error:
        error.remedy = _NEEDS
        raise
    return folders


def _write(job: CaptureJob, folder: Path) -> None:
    (folder / "configuration.json").write_text(json.dumps(job.configuration), "utf-8")
    if job.parameters.size:
        # Every release reads these two types from .npy, and they hold the narrower ones exactly.
        wide = "<f8" if job.parameters.dtype.name == "float64" else "<f4"
        np.save(folder / "params.npy", np.ascontiguousarray(job.parameters.reshape(1, -1), wide))
    request = {
        "isGraph": "vertices" in job.configuration,
        "dtype": _JAVA_DTYPES[job.parameters.dtype.name],
        "keys": job.keys,
        "guesses": job.guesses,
    }
    (folder / "job.json").write_text(json.dumps(request), "utf-8")
