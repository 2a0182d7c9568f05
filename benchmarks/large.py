"""Large models: a network whose weights do not fit in one ONNX file, and SameDiff graphs of two sizes."""

from __future__ import annotations

from benchmarks import processes, results
from benchmarks.bench import Bench
from benchmarks.dl4j import weights_mebibytes
from benchmarks.tables import print_table


def above_two_gigabytes(bench: Bench) -> None:
    (case,) = bench.networks("Large.java", "large", ["wide_perceptron"])
    model, output, data = case / "model.zip", bench.scratch / "model.onnx", bench.scratch / "model.onnx.data"
    floor = processes.floor(model, bench.scratch, repeats=1)
    checked = processes.conversion(model, output, repeats=1).seconds
    data.unlink()
    bare = processes.conversion(model, output, "--no-check", repeats=1)
    results.checked_session(output, case)
    sizes = [weights_mebibytes(model), output.stat().st_size, data.stat().st_size / 2**20, bare.mebibytes]
    header = ["Model", "Weights, MiB", "`.onnx`, bytes", "`.onnx.data`, MiB", "Peak, MiB", "`--no-check`, s"]
    print_table([*header, "Checked, s", "Floor, s"], [[case.name, *sizes, bare.seconds, checked, floor]])
    bench.headline("Peak memory, `--no-check`: the 2.2 GB network", round(bare.mebibytes), "MiB, in", bare.seconds, "s")


def samediff_graphs(bench: Bench) -> None:
    output, peaks, rows = bench.scratch / "model.onnx", [], []
    for case in bench.networks("LargeGraph.java", "large", ["samediff_20", "samediff_200"]):
        (model,) = case.glob("model.*")
        floor = processes.floor(model, bench.scratch, repeats=1)
        bare = processes.conversion(model, output, "--no-check", repeats=1)
        results.checked_session(output, case)
        size, peak = round(model.stat().st_size / 2**20), round(bare.mebibytes)
        peaks.append(f"{peak} MiB for {size} MiB")
        rows.append([case.name, size, peak, bare.seconds, floor])
    print_table(["Model", "File, MiB", "Peak, MiB", "`--no-check`, s", "Floor, s"], rows)
    bench.headline("Peak memory, `--no-check`: SameDiff files", ", ".join(peaks))
