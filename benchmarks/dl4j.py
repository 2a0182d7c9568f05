"""Networks of DL4J's zoo: what converting them costs, and how fast they run before and after."""

from __future__ import annotations

import json
import os
import statistics
import subprocess
import sys
import zipfile
from pathlib import Path

from benchmarks import processes, results
from benchmarks.bench import Bench
from benchmarks.tables import Ratio, print_table
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.proof import java
from tools import jars

# How often DL4J runs each at batch 1, first to warm the JIT compiler and then to be timed.
REPEATS = {"lenet": 200, "text_generation_lstm": 30, "squeezenet": 8, "resnet50": 5, "tiny_yolo": 5}
BATCHES = (1, 32)
_ONEDNN = "-onednn-avx2"


def conversions(bench: Bench) -> None:
    rows, output = [], bench.scratch / "model.onnx"
    for case in bench.networks("Zoo.java", "zoo", [*REPEATS, "vgg16"]):
        model, repeats = case / "model.zip", 1 if case.name == "vgg16" else 3
        floor = processes.floor(model, bench.scratch, repeats)
        checked = processes.conversion(model, output, repeats=repeats).seconds
        bare = processes.conversion(model, output, "--no-check", repeats=repeats)
        times = [bare.seconds, checked, floor, Ratio(bare.seconds / floor)]
        rows.append([case.name, round(weights_mebibytes(model)), round(bare.mebibytes), *times])
    header = ["Model", "Weights, MiB", "Peak, MiB", "`--no-check`, s", "Checked, s", "Floor, s", "Over the floor"]
    print_table(header, rows)


def against_dl4j(bench: Bench) -> None:
    cases = bench.networks("Zoo.java", "zoo", list(REPEATS))
    runs = [(case, batch) for batch in BATCHES for case in cases]
    plain = jars.fetch(jars.LATEST)
    builds = [
        _in_dl4j(runs, str(plain), []),
        _in_dl4j(runs, f"{_onednn_jars()}{os.pathsep}{plain}", [f"-Djavacpp.platform.extension={_ONEDNN}"]),
    ]
    rows = {batch: [] for batch in BATCHES}
    for case in cases:
        processes.conversion(case / "model.zip", bench.scratch / "model.onnx", "--no-check", repeats=1)
        session = results.checked_session(bench.scratch / "model.onnx", case)
        for batch in BATCHES:
            (ours,) = results.latencies([session], results.batch_of(case, batch))
            theirs = [build[case, batch] for build in builds]
            rows[batch].append([case.name, *(1000 * each for each in (*theirs, ours)), Ratio(min(theirs) / ours)])
    for batch in BATCHES:
        header = [f"Batch {batch}", "DL4J, ms", "DL4J with oneDNN, ms", "onnxruntime, ms", "Faster"]
        print_table(header, rows[batch], mean=True)


def weights_mebibytes(model: Path) -> float:
    with zipfile.ZipFile(model) as archive:
        return archive.getinfo("coefficients.bin").file_size / 2**20


def _in_dl4j(runs: list[tuple[Path, int]], classpath: str, options: list[str]) -> dict[tuple[Path, int], float]:
    jobs = []
    for case, batch in runs:
        (name,) = json.loads((case / "case.json").read_text())["inputs"]
        # The recorder runs each once before these.
        count = REPEATS[case.name] // batch
        feed = {name: results.batch_of(case, batch)}
        jobs.append(java.Job(case / "model.zip", [feed], warmups=count, repeats=max(count, 1)))
    seconds = {}
    for run, recording in zip(runs, java.record_all(jobs, classpath, jvm_options=["-Xmx8g", *options]), strict=True):
        if isinstance(recording, ConversionError):
            raise recording
        seconds[run] = statistics.median(recording.runs[0].seconds)
    return seconds


def _onednn_jars() -> Path:
    folder = jars.folder_of(jars.LATEST).with_name("onednn")
    if not any(folder.glob("*.jar")):
        artifact = f"org.nd4j:nd4j-native:{jars.LATEST}:jar:{jars.classifier()}{_ONEDNN}"
        command = ["mvn", "--batch-mode", "--quiet", "dependency:copy", f"-Dartifact={artifact}"]
        subprocess.run([*command, f"-DoutputDirectory={folder}"], stdout=sys.stderr, check=True)
    return folder
