"""Networks of DL4J's zoo: what converting them costs, and how fast they run before and after."""

from __future__ import annotations

import zipfile
from pathlib import Path

from benchmarks import processes, results
from benchmarks.bench import Bench
from benchmarks.jvm import Timing, in_dl4j
from benchmarks.tables import Ratio, geometric_mean, print_table

# How often DL4J runs each at batch 1, first to warm the JIT compiler and then to be timed.
REPEATS = {"lenet": 200, "text_generation_lstm": 30, "squeezenet": 8, "resnet50": 5, "tiny_yolo": 5}
LARGE_BATCH = 8


def conversions(bench: Bench) -> None:
    rows, output = [], bench.scratch / "model.onnx"
    for case in bench.networks("Zoo.java", "zoo", [*REPEATS, "vgg16"]):
        model, repeats = case / "model.zip", 1 if case.name == "vgg16" else 3
        floor = processes.floor(model, bench.scratch, repeats)
        checked = processes.conversion(model, output, repeats=repeats).seconds
        bare = processes.conversion(model, output, "--no-check", repeats=repeats)
        times = [bare.seconds, checked, floor, Ratio(bare.seconds / floor)]
        if case.name == "vgg16":
            bench.headline("Peak memory, `--no-check`: VGG16", round(bare.mebibytes), "MiB, in", bare.seconds, "s")
        rows.append([case.name, round(weights_mebibytes(model)), round(bare.mebibytes), *times])
    header = ["Model", "Weights, MiB", "Peak, MiB", "`--no-check`, s", "Checked, s", "Floor, s", "Over the floor"]
    print_table(header, rows)


def against_dl4j(bench: Bench) -> None:
    cases = bench.networks("Zoo.java", "zoo", list(REPEATS))
    runs = [Timing(case, 1, REPEATS[case.name]) for case in cases]
    runs += [Timing(case, LARGE_BATCH, REPEATS[case.name] // LARGE_BATCH) for case in cases]
    rows: dict[int, list[list[str | float]]] = {1: [], LARGE_BATCH: []}
    for run, theirs in zip(runs, in_dl4j(runs), strict=True):
        output = bench.scratch / f"{run.case.name}.onnx"
        if not output.exists():
            processes.conversion(run.case / "model.zip", output, "--no-check", repeats=1)
        session = results.checked_session(output, run.case)
        (ours,) = results.latencies([session], results.batch_of(run.case, run.batch))
        rows[run.batch].append([run.case.name, *(1000 * each for each in (*theirs, ours)), Ratio(min(theirs) / ours)])
    for batch, table in rows.items():
        header = [f"Batch {batch}", "DL4J, ms", "DL4J with oneDNN, ms", "onnxruntime, ms", "Faster"]
        print_table(header, table, mean=True)
    gains = [row[-1] for row in rows[1]]
    bench.headline("Latency against DL4J, batch 1: its zoo", geometric_mean(gains), "as fast, the least", min(gains))


def weights_mebibytes(model: Path) -> float:
    with zipfile.ZipFile(model) as archive:
        return archive.getinfo("coefficients.bin").file_size / 2**20
