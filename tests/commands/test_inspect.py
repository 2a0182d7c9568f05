import json
import struct
import zipfile

import numpy as np

import nd4j2onnx
from tests.support.cases import load
from tests.support.command import EXAMPLE, invoke


def altered(folder, member, change):
    with zipfile.ZipFile(EXAMPLE) as original, zipfile.ZipFile(folder / "altered.zip", "w") as copy:
        for name in original.namelist():
            copy.writestr(name, change(original.read(name)) if name == member else original.read(name))
    return folder / "altered.zip"


def test_the_facts_of_the_example():
    facts = json.loads(invoke("inspect", EXAMPLE, "--format", "json").stdout)
    assert (facts["format"], facts["converts"], facts["non_finite"]) == ("DL4J MultiLayerNetwork", True, {})
    assert "1.0.0-M2.1" in facts["releases"]
    assert facts["inputs"] == [{"name": "input", "dtype": "float32", "shape": ["batch", 2], "layout": "NC"}]
    assert [part["parameters"] for part in facts["parts"]] == [3 * 32, 33 * 16, 17 * 2]
    assert facts["parameters"] == 658


def test_every_blocker_is_listed(tmp_path):
    custom = b"com.example.Mine", b"org.nd4j.linalg.activations.impl.ActivationRectifiedTanh"
    model = altered(tmp_path, "configuration.json", lambda text: text.replace(custom[1], custom[0]))
    facts = nd4j2onnx.inspect(model)
    assert [each["node"] for each in facts["blockers"]] == ["hidden1", "hidden2"]
    assert (facts["converts"], len(facts["parts"]), facts["inputs"][0]["name"]) == (False, 3, "input")
    assert "com.example.Mine" in invoke("inspect", model).stdout


def test_a_model_that_cannot_be_read_still_has_a_format(tmp_path):
    facts = nd4j2onnx.inspect(altered(tmp_path, "coefficients.bin", lambda content: content[:-8]))
    assert (facts["format"], facts["converts"]) == ("DL4J", False)


def test_non_finite_weights_are_counted(tmp_path):
    model = altered(tmp_path, "coefficients.bin", lambda content: content[:-8] + struct.pack(">2f", np.nan, np.inf))
    assert nd4j2onnx.inspect(model)["non_finite"] == {"2_b": 2}


def test_the_written_weights_reproduce_dl4js_output(tmp_path):
    invoke("inspect", EXAMPLE, "--weights", tmp_path / "weights.npz")
    weights, run = np.load(tmp_path / "weights.npz"), np.load(EXAMPLE.with_suffix(".npz"))
    x = run["in:input"]
    for layer in (0, 1):
        x = np.tanh(x @ weights[f"{layer}_W"] + weights[f"{layer}_b"]).clip(0)
    scores = np.exp(x @ weights["2_W"] + weights["2_b"])
    np.testing.assert_allclose(scores / scores.sum(1, keepdims=True), run["out:output"], atol=1e-5)


def test_a_weights_name_never_becomes_a_path(tmp_path):
    model = altered(tmp_path, "configuration.json", lambda text: text.replace(b"hidden1", b"/../../x"))
    nd4j2onnx.inspect(model, weights=tmp_path / "weights.npz")
    names = zipfile.ZipFile(tmp_path / "weights.npz").namelist()
    assert len(names) == 6
    assert not [name for name in names if ".." in name or name.startswith("/")]


def test_a_trained_graph_says_what_is_left_out():
    text = invoke("inspect", load("samediff/model_mlp_adam").model).stdout
    assert "left out the training parts (cost, label)" in text
    assert "softmax_cross_entropy_loss" in text


def test_it_lists_the_names_that_the_options_take():
    assert {"input", "output", "hidden1", "0_W"} <= set(nd4j2onnx.inspect(EXAMPLE)["names"])
    case = load("samediff/model_mlp_adam")
    assert {"cost", "label", *case.facts["outputs"]} <= set(nd4j2onnx.inspect(case.model)["names"])
