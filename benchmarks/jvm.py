"""How long the real DL4J takes to run a network, in a warmed JVM."""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks import results
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.proof import java
from tools import jars

_ONEDNN = "-onednn-avx2"


class Timing(NamedTuple):
    case: Path
    batch: int
    # So many runs warm the JIT compiler, and as many are timed. With 0, one is timed.
    repeats: int


def in_dl4j(timings: Sequence[Timing]) -> list[tuple[float, float]]:
    """The median seconds of each, in DL4J's plain build and in its oneDNN build."""
    plain = jars.fetch(jars.LATEST)
    onednn = f"{_onednn_jars()}{os.pathsep}{plain}", f"-Djavacpp.platform.extension={_ONEDNN}"
    return list(zip(_in_build(timings, str(plain)), _in_build(timings, *onednn), strict=True))


def _in_build(timings: Sequence[Timing], classpath: str, *options: str) -> list[float]:
    jobs = [
        # The recorder runs each once before these.
        java.Job(case / "model.zip", [results.batch_of(case, batch)], warmups=repeats, repeats=max(repeats, 1))
        for case, batch, repeats in timings
    ]
    seconds = []
    for recording in java.record_all(jobs, classpath, jvm_options=["-Xmx8g", *options]):
        if isinstance(recording, ConversionError):
            raise recording
        seconds.append(statistics.median(recording.runs[0].seconds))
    return seconds


def _onednn_jars() -> Path:
    folder = jars.folder_of(jars.LATEST).with_name("onednn")
    if not any(folder.glob("*.jar")):
        artifact = f"org.nd4j:nd4j-native:{jars.LATEST}:jar:{jars.classifier()}{_ONEDNN}"
        command = ["mvn", "--batch-mode", "--quiet", "dependency:copy", f"-Dartifact={artifact}"]
        subprocess.run([*command, f"-DoutputDirectory={folder}"], stdout=sys.stderr, check=True)
    return folder
