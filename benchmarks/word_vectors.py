"""A million words of 300 values, as a model by themselves."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import onnxruntime

from benchmarks import processes
from benchmarks.bench import Bench
from benchmarks.tables import print_table

WORDS, SIZE = 1_000_000, 300
# The rows repeat, since formatting 300 million numbers would take longer than reading them.
_ROWS = np.random.default_rng(0).standard_normal((1009, SIZE)).round(5).astype("<f4")


def a_million_words(bench: Bench) -> None:
    output, mebibytes, rows = bench.scratch / "vectors.onnx", WORDS * SIZE * 4 / 2**20, []
    for name, write in {"Google's binary": _write_binary, "Text": _write_text}.items():
        model = bench.scratch / "vectors"
        write(model)
        for options in (["--no-check"], []) if write is _write_binary else (["--no-check"],):
            cost = processes.conversion(model, output, *options, repeats=1)
            figures = [cost.seconds, cost.processor_seconds, cost.mebibytes, f"{cost.mebibytes / mebibytes:.2f}x"]
            rows.append([name, "`--no-check`" if options else "checked", model.stat().st_size / 2**20, *figures])
        _check(output)
    print_table(["Form", "Run", "File, MiB", "Time, s", "Processor, s", "Peak, MiB", "Of the vectors"], rows)


def _write_binary(path: Path) -> None:
    _write(path, [row.tobytes() for row in _ROWS])


def _write_text(path: Path) -> None:
    _write(path, [" ".join(f"{value:.5f}" for value in row).encode() for row in _ROWS])


def _write(path: Path, rows: list[bytes]) -> None:
    with path.open("wb") as stream:
        stream.write(b"%d %d\n" % (WORDS, SIZE))
        stream.writelines(b"word%d %b\n" % (index, rows[index % len(rows)]) for index in range(WORDS))


def _check(output: Path) -> None:
    indexes = np.array([0, 123_456, WORDS - 1])
    words = np.array([f"word{index}" for index in indexes], object)
    (vectors,) = onnxruntime.InferenceSession(output).run(None, {"word": words})
    np.testing.assert_array_equal(vectors, _ROWS[indexes % len(_ROWS)])
