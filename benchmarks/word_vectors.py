"""A million words of 300 values, as a model by themselves."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import onnxruntime

from benchmarks import processes
from benchmarks.bench import Bench
from benchmarks.tables import Ratio, print_table

WORDS, SIZE = 1_000_000, 300
# The rows repeat, since formatting 300 million numbers would take longer than reading them.
_ROWS = np.random.default_rng(0).standard_normal((1009, SIZE)).round(5).astype("<f4")


def a_million_words(bench: Bench) -> None:
    model, output, mebibytes = bench.scratch / "vectors", bench.scratch / "vectors.onnx", WORDS * SIZE * 4 / 2**20
    binary = [row.tobytes() for row in _ROWS]
    text = [" ".join(f"{value:.5f}" for value in row).encode() for row in _ROWS]
    rows: list[list[str | float]] = []

    def measured(name: str, *options: str) -> processes.Cost:
        cost = processes.conversion(model, output, *options, repeats=1)
        _check(output)
        figures = [cost.seconds, cost.processor_seconds, cost.mebibytes, Ratio(cost.mebibytes / mebibytes)]
        rows.append([name, "`--no-check`" if options else "checked", model.stat().st_size / 2**20, *figures])
        return cost

    _write(model, binary, WORDS // 10)
    tenth = processes.conversion(model, output, "--no-check")
    _write(model, binary, WORDS)
    bare, checked = measured("Google's binary", "--no-check"), measured("Google's binary")
    _write(model, text, WORDS)
    measured("Text", "--no-check")
    print_table(["Form", "Run", "File, MiB", "Time, s", "Processor, s", "Peak, MiB", "Of the vectors"], rows)
    bench.headline("Peak memory, checked: a million words", Ratio(checked.mebibytes / mebibytes), "their vectors")
    bench.headline("Ten times the words", Ratio(bare.seconds / tenth.seconds), "the time")


def _write(path: Path, rows: list[bytes], count: int) -> None:
    with path.open("wb") as stream:
        stream.write(b"%d %d\n" % (count, SIZE))
        stream.writelines(b"word%d %b\n" % (index, rows[index % len(rows)]) for index in range(count))


def _check(output: Path) -> None:
    indexes = np.array([0, 123_456, WORDS - 1])
    words = np.array([f"word{index}" for index in indexes], object)
    (vectors,) = onnxruntime.InferenceSession(output).run(None, {"word": words})
    np.testing.assert_array_equal(vectors, _ROWS[indexes % len(_ROWS)])
