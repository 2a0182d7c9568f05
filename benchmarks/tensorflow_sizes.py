"""TensorFlow models that are large in one way each: their weights, their text, their variables or a table's rows."""

from __future__ import annotations

from pathlib import Path

from benchmarks import processes, results
from benchmarks.bench import Bench
from benchmarks.tables import Ratio, print_table

FILES = {
    "graphdef_1_gib": "GraphDef",
    "savedmodel_2_gib": "SavedModel",
    "text_tensor_content": "Text GraphDef, escaped bytes",
    "text_float_val": "Text GraphDef, listed numbers",
}
# The least of each stands for the time that starting takes.
COUNTS = {"variables": (5, 500, 5_000), "rows": (10, 100_000, 1_000_000)}


def memory_and_growth(bench: Bench) -> None:
    _memory(bench)
    _growth(bench)


def _memory(bench: Bench) -> None:
    output, rows = bench.scratch / "model.onnx", []
    for case, kind in zip(_cases(bench, list(FILES)), FILES.values(), strict=True):
        (model,) = case.glob("model.*")
        size = sum(each.stat().st_size for each in (model, *model.rglob("*")) if each.is_file()) / 2**20
        cost = processes.conversion(model, output, "--no-check", repeats=1)
        results.checked_session(output, case)
        output.with_suffix(".onnx.data").unlink(missing_ok=True)
        rows.append([kind, size, round(cost.mebibytes), cost.seconds])
        bench.headline(f"Peak memory, `--no-check`: {kind}, {size:,.0f} MiB", round(cost.mebibytes), "MiB")
    print_table(["Model", "File, MiB", "Peak, MiB", "`--no-check`, s"], rows)


def _growth(bench: Bench) -> None:
    output, rows = bench.scratch / "model.onnx", []
    for kind, counts in COUNTS.items():
        cases = _cases(bench, [f"{kind}_{count}" for count in counts])
        costs = [processes.conversion(case / "model.savedmodel", output, "--no-check") for case in cases]
        results.checked_session(output, cases[-1])
        start, few, many = (cost.seconds for cost in costs)
        rows.append([f"{counts[1]:,} {kind}", few, many, Ratio(many / few), Ratio((many - start) / (few - start))])
        rows[-1].append(round(costs[-1].mebibytes))
        bench.headline(f"Time for ten times the {kind} of a SavedModel", Ratio(many / few))
    header = ["SavedModel", "Time, s", "Ten times as many, s", "Growth", "Without the start", "Peak of those, MiB"]
    print_table(header, rows)


def _cases(bench: Bench, names: list[str]) -> list[Path]:
    return bench.graphs("tensorflow_sizes.py", "sizes", names)
