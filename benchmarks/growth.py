"""How the time of a conversion grows with the number of ops, and of a recipe's steps."""

from __future__ import annotations

import json
import shutil
from collections.abc import Sequence
from pathlib import Path

from benchmarks import processes
from benchmarks.bench import ROOT, Bench
from benchmarks.tables import Ratio, print_table

# The shortest chain stands for the time that starting takes.
OPS, STEPS = (5, 2_000, 20_000), (0, 500, 5_000)
_REPEATS = (3, 3, 1)
_TABLE = ROOT / "examples" / "table"
_GRADIENT = ("--gradient-of", "y", "--wrt", "x")


def chains(bench: Bench) -> None:
    graphs = [folder / "model.pb" for folder in bench.graphs("chains.py", "chains", list(map(str, OPS)))]
    recipes = [_recipe(bench.scratch / str(length), length) for length in STEPS]
    kinds: list[tuple[str, Sequence[int], Sequence[Sequence[str | Path]]]] = [
        ("Ops", OPS, [[graph] for graph in graphs]),
        ("Ops, with gradients", OPS, [[graph, *_GRADIENT] for graph in graphs]),
        ("Recipe steps", STEPS, [[_TABLE / "model.zip", "--recipe", recipe] for recipe in recipes]),
    ]
    rows = []
    for kind, lengths, commands in kinds:
        start, short, long = (_seconds(bench, *pair) for pair in zip(commands, _REPEATS, strict=True))
        growth = Ratio(long / short), Ratio((long - start) / (short - start))
        rows.append([kind, f"{lengths[1]:,} and {lengths[2]:,}", start, short, long, *growth])
        bench.headline(f"Time for ten times the {kind.lower()}", growth[0])
    print_table(["Chain", "Lengths", "Start, s", "Short, s", "Long, s", "Growth", "Without the start"], rows)


def _seconds(bench: Bench, command: Sequence[str | Path], repeats: int) -> float:
    (model, *options), output = command, bench.scratch / "chain.onnx"
    return processes.conversion(Path(model), output, "--no-check", *map(str, options), repeats=repeats).seconds


def _recipe(folder: Path, length: int) -> Path:
    """The example's TransformProcess with so many more steps, which replace and scale the column `amount` in turn."""
    process = json.loads((_TABLE / "transform.json").read_text())
    steps = process["actionList"]
    steps[1:1] = [steps[1 + at % 2] for at in range(length)]
    folder.mkdir()
    (folder / "transform.json").write_text(json.dumps(process))
    return Path(shutil.copy(_TABLE / "recipe.yaml", folder))
