"""How the time of a conversion grows with the number of ops."""

from __future__ import annotations

from benchmarks import processes
from benchmarks.bench import Bench
from benchmarks.tables import Ratio, print_table

# The shortest chain stands for the time that starting takes.
LENGTHS = (5, 2_000, 20_000)
KINDS = {"Values": (), "With gradients": ("--gradient-of", "y", "--wrt", "x")}


def chains(bench: Bench) -> None:
    folders = bench.graphs("chains.py", "chains", [str(length) for length in LENGTHS])
    output, rows = bench.scratch / "chain.onnx", []
    for kind, options in KINDS.items():
        start, short, long = (
            processes.conversion(folder / "model.pb", output, "--no-check", *options).seconds for folder in folders
        )
        rows.append([kind, start, short, long, Ratio(long / short), Ratio((long - start) / (short - start))])
    print_table(["Chain", *(f"{length:,} ops, s" for length in LENGTHS), "Growth", "Without the start"], rows)
