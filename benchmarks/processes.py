"""The wall time and peak memory of whole processes."""

from __future__ import annotations

import statistics
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

# Linux starts a child's peak memory at its parent's, so a bare interpreter does the starting.
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
child = os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=[(os.POSIX_SPAWN_DUP2, 2, 1)])
_, status, usage = os.wait4(child, 0)
print(time.perf_counter() - start, usage.ru_maxrss / 1024, usage.ru_utime + usage.ru_stime)
sys.exit(status != 0)
"""
# What no converter in Python can avoid: starting, importing numpy, and reading, inflating and writing the bytes.
_FLOOR = """
import shutil, sys, numpy
if sys.argv[1].endswith(".zip"):
    import zipfile
    source = zipfile.ZipFile(sys.argv[1]).open("coefficients.bin")
else:
    source = open(sys.argv[1], "rb")
with open(sys.argv[2], "wb") as target:
    shutil.copyfileobj(source, target, 1 << 20)
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    mebibytes: float
    processor_seconds: float


def cost(command: Sequence[str | Path], repeats: int, output: Path) -> Cost:
    """The median time and the highest peak. Each run writes a new file: replacing one makes Linux flush it."""
    runs = []
    for _ in range(repeats):
        output.unlink(missing_ok=True)
        done = subprocess.run([sys.executable, "-S", "-c", _LAUNCHER, *command], capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{done.stderr[-2000:]}")
        runs.append(Cost(*map(float, done.stdout.split())))
    seconds, busy = (
        statistics.median(each) for each in zip(*((run.seconds, run.processor_seconds) for run in runs), strict=True)
    )
    return Cost(seconds, max(run.mebibytes for run in runs), busy)


def conversion(model: Path, output: Path, *options: str, repeats: int = 3) -> Cost:
    return cost([sys.executable, "-m", "nd4j2onnx", "convert", model, "-o", output, *options], repeats, output)


def floor(model: Path, scratch: Path, repeats: int = 3) -> float:
    seconds = cost([sys.executable, "-c", _FLOOR, model, scratch / "copy"], repeats, scratch / "copy").seconds
    (scratch / "copy").unlink()
    return seconds
