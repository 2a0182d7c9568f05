"""`capture` with the real DL4J, on the classes of Layers.java."""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

import nd4j2onnx
from nd4j2onnx import ConversionError
from nd4j2onnx.errors import collected_warnings
from nd4j2onnx.options import Options
from nd4j2onnx.proof import java
from nd4j2onnx.proof.capturing.capture import CaptureRequest, capture_all
from tests.support import cases
from tests.support.command import invoke, offered
from tests.support.java import library

RANDOM = np.random.default_rng(0)


def floats(*shape):
    return RANDOM.standard_normal(shape).astype("float32")


def sequence(name, *lengths):
    mask = (np.arange(max(lengths)) < np.array(lengths)[:, None]).astype("float32")
    return {name: floats(len(lengths), 2, max(lengths)), f"{name}_mask": mask}


# At other sizes than `capture` tries.
FEEDS = {
    "rows": ("rows", {"input": floats(7, 5)}),
    "steps": ("steps", {"input": floats(4, 2, 7)}),
    "steps, masked": ("steps", sequence("input", 6, 2, 4)),
    "mask_ends": ("mask_ends", sequence("input", 6, 2, 4)),
    "new_mask, unmasked": ("new_mask", {"input": floats(4, 2, 7)}),
    "distributed": ("distributed", {"input": floats(4, 2, 7)}),
    "mask_zero": ("mask_zero", {"input": floats(2, 2, 3) * np.float32([1, 0, 1])}),
    "reads_shape": ("reads_shape", {"input": floats(4, 2, 12)}),
    "image": ("image", {"input": floats(4, 3, 9, 11)}),
    "vertex": ("vertex", {"a": floats(4, 2, 7), "b": floats(4, 2, 7)}),
    "vertex, masked": ("vertex", sequence("a", 6, 2, 4) | sequence("b", 3, 6, 4)),
    "lambda_vertex": ("lambda_vertex", {"a": floats(4, 3), "b": floats(4, 3)}),
}


@dataclass
class Live:
    folder: Path
    classpath: str
    reports: dict
    warnings: list
    recordings: dict

    def convert(self, name, **options):
        return nd4j2onnx.convert(self.folder / f"{name}.zip", layers=self.folder / name, **options)


@pytest.fixture(scope="module", params=["1.0.0-M2.1", "1.0.0-beta7"])
def live(request, tmp_path_factory):
    """Each step starts Java once for all the networks."""
    jars, folder = library(request.param), tmp_path_factory.mktemp("live")
    classpath = f"{folder}{os.pathsep}{jars}"
    javac = [java.jdk_tool("javac"), *(f"-J{each}" for each in java.QUICK_START), "-proc:none", "-d", folder]
    subprocess.run([*javac, "-cp", jars / "*", Path(__file__).with_name("Layers.java")], check=True)
    subprocess.run([*java.java_command(classpath, folder), *java.QUICK_START, "Layers", folder], check=True)
    names = list(dict.fromkeys(name for name, _ in FEEDS.values()))
    with collected_warnings() as warnings:
        reports = capture_all(
            [CaptureRequest(folder / f"{name}.zip", folder / name, Options()) for name in names], classpath
        )
    jobs = [java.Job(folder / f"{name}.zip", [feed]) for name, feed in FEEDS.values()]
    recordings = java.record_all(jobs, classpath, jvm_options=java.QUICK_START)
    return Live(
        folder, classpath, dict(zip(names, reports, strict=True)), warnings, dict(zip(FEEDS, recordings, strict=True))
    )


only_latest = pytest.mark.parametrize("live", ["1.0.0-M2.1"], indirect=True)


@pytest.mark.parametrize("case", FEEDS)
def test_a_captured_network_gives_dl4js_values(live, case):
    (name, feed), recording = FEEDS[case], live.recordings[case]
    assert isinstance(recording, java.Recording), recording
    model = live.convert(name, masks=[each for each in feed if f"{each}_mask" in feed])
    got = cases.run(model, feed)["output"]
    np.testing.assert_allclose(got, recording.runs[0].outputs["output"], rtol=1e-4, atol=1e-5)


def test_sizes_are_worked_out_and_lengths_stay_open(live):
    assert live.reports["rows"]["0"] == {"class": "Layers$Wave", "file": "0.fb", "input_shapes": [[None, 5]]}
    assert live.reports["vertex"]["Both/sides"]["input_shapes"] == [[None, 3, None]] * 2


def test_code_that_reads_a_size_is_captured_for_that_size(live):
    (warning,) = live.warnings
    assert "fixed sizes" in warning
    assert "--input-shape input=N,2,12" in warning
    (given,) = live.convert("reads_shape").graph.input
    assert given.type.tensor_type.shape.dim[2].dim_value == 12


def test_a_mask_that_the_class_computes_is_refused(live):
    with pytest.raises(ConversionError, match="computes a new one"):
        live.convert("new_mask", masks=["input"])


@only_latest
def test_a_graph_that_differs_from_dl4j_is_not_written(live):
    with pytest.raises(ConversionError, match=r"(?s)Layers\$Restless.*differs from DL4J.*schema"):
        nd4j2onnx.capture(live.folder / "restless.zip", live.folder / "restless", classpath=live.classpath)
    assert not (live.folder / "restless").exists()


@only_latest
def test_the_refusals_command_works_as_printed(live, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model = live.folder / "rows.zip"
    refusal = invoke("convert", model, status=1).stderr
    words = [live.classpath if word == "JARS" else word for word in offered("capture ", refusal)]
    assert "Layers$Head" in invoke(*words).stdout
    assert list(json.loads((tmp_path / "rows-layers" / "layers.json").read_text())) == ["0", "1", "2", "3"]
    invoke("verify", model, *offered("--layers", refusal), "--classpath", live.classpath)
