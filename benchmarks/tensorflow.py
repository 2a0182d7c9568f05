"""Five frozen Keras graphs and a SavedModel, converted by nd4j2onnx and by tf2onnx."""

from __future__ import annotations

import json
from pathlib import Path

import onnx

from benchmarks import processes, results
from benchmarks.bench import Bench
from benchmarks.tables import Ratio, geometric_mean, print_table

MODELS = ("resnet50", "mobilenet_v2", "efficientnet_b0", "lstm_functional", "transformer")


def against_tf2onnx(bench: Bench) -> None:
    cases = bench.graphs("keras_graphs.py", "keras", MODELS)
    ours, theirs = bench.scratch / "ours.onnx", bench.scratch / "theirs.onnx"
    # This fills the caches of byte code and of files.
    _tf2onnx(bench, cases[MODELS.index("lstm_functional")], theirs)
    times, peaks, speeds = [], [], []
    for case in cases:
        model, peer = case / "model.pb", _tf2onnx(bench, case, theirs)
        checked = processes.conversion(model, ours).seconds
        bare = processes.conversion(model, ours, "--no-check")
        floor = processes.floor(model, bench.scratch)
        gains = Ratio(peer.seconds / bare.seconds), Ratio(peer.seconds / checked)
        times.append([case.name, peer.seconds, bare.seconds, gains[0], checked, gains[1], floor])
        times[-1].append(Ratio(bare.seconds / floor))
        size = round(model.stat().st_size / 2**20)
        peaks.append([case.name, size, peer.mebibytes, round(bare.mebibytes), Ratio(peer.mebibytes / bare.mebibytes)])
        speeds.append([case.name, *_results(case, theirs, ours)])
    header = ["Model", "tf2onnx, s", "`--no-check`, s", "Faster", "Checked, s", "Faster", "Floor, s", "Over the floor"]
    print_table(header, times, mean=True)
    print_table(["Model", "File, MiB", "tf2onnx, MiB", "`--no-check`, MiB", "Less"], peaks, mean=True)
    header = ["Model", "tf2onnx, nodes", "nd4j2onnx, nodes", "tf2onnx, ms", "nd4j2onnx, ms", "Faster"]
    print_table(header, speeds, mean=True)
    for what, rows, column, unit in (
        ("Conversion time, `--no-check`", times, 3, "as fast as tf2onnx"),
        ("Conversion time, checked", times, 5, "as fast as tf2onnx"),
        ("Conversion time, `--no-check`", times, 7, "the floor"),
        ("Peak memory, `--no-check`", peaks, 4, "less than tf2onnx"),
    ):
        bench.headline(f"{what}: five Keras graphs, geometric mean", geometric_mean(row[column] for row in rows), unit)
    ratios = [row[-1] for row in speeds]
    bench.headline("The result's latency: the same five", min(ratios), "to", max(ratios), "as fast as tf2onnx's")


def saved_model(bench: Bench) -> None:
    (case,) = bench.graphs("keras_graphs.py", "keras", ["resnet50_saved"])
    model, ours, theirs = case / "model.savedmodel", bench.scratch / "ours.onnx", bench.scratch / "theirs.onnx"
    command = [bench.tensorflow, "-m", "tf2onnx.convert", "--saved-model", model, "--opset", "18", "--output", theirs]
    peer = processes.cost(command, 1, theirs)
    costs = {"nd4j2onnx": processes.conversion(model, ours)}
    costs["nd4j2onnx `--no-check`"] = processes.conversion(model, ours, "--no-check")
    for result in (theirs, ours):
        results.checked_session(result, case)
    rows: list[list[object]] = [["tf2onnx", peer.seconds, "", peer.processor_seconds, "", peer.mebibytes, ""]]
    for name, cost in costs.items():
        rows.append([name, cost.seconds, Ratio(peer.seconds / cost.seconds)])
        rows[-1] += [cost.processor_seconds, Ratio(peer.processor_seconds / cost.processor_seconds)]
        rows[-1] += [round(cost.mebibytes), Ratio(peer.mebibytes / cost.mebibytes)]
        gains = rows[-1][2], "as fast as tf2onnx, with", rows[-1][6], "less memory"
        bench.headline(f"ResNet50 as a SavedModel: {name}", *gains)
    print_table(["Converter", "Time, s", "Faster", "Processor, s", "Less", "Peak, MiB", "Less"], rows)


def _tf2onnx(bench: Bench, case: Path, output: Path) -> processes.Cost:
    settings = json.loads((case / "case.json").read_text())
    command = [bench.tensorflow, "-m", "tf2onnx.convert", "--graphdef", case / "model.pb", "--opset", "18"]
    ends = ["--inputs", f"{settings['inputs'][0]}:0", "--outputs", f"{settings['outputs'][0]}:0"]
    return processes.cost([*command, *ends, "--output", output], 1, output)


def _results(case: Path, *models: Path) -> list[float]:
    nodes = [results.count_nodes(model) for model in models]
    _spell_out_erfc(models[0])
    sessions = [results.checked_session(model, case) for model in models]
    theirs, ours = results.latencies(sessions, results.batch_of(case, 1))
    return [*nodes, theirs * 1000, ours * 1000, Ratio(theirs / ours)]


def _spell_out_erfc(path: Path) -> None:
    """tf2onnx leaves the Erfc of Keras's GELU in its result, which no runtime loads. It gets 1 - Erf, the cheapest."""
    model, nodes = onnx.load(path), []
    for node in model.graph.node:
        if node.op_type != "Erfc":
            nodes.append(node)
            continue
        one, erf = f"{node.name}/one", f"{node.name}/erf"
        model.graph.initializer.append(onnx.helper.make_tensor(one, onnx.TensorProto.FLOAT, [], [1]))
        nodes += [
            onnx.helper.make_node("Erf", node.input, [erf]),
            onnx.helper.make_node("Sub", [one, erf], node.output),
        ]
    if len(nodes) > len(model.graph.node):
        model.graph.ClearField("node")
        model.graph.node.extend(nodes)
        onnx.save(model, path)
