"""What must not block a conversion, and what must, with its cause."""

import contextlib
import random
import struct

import numpy as np
import pytest

import nd4j2onnx
from nd4j2onnx import ConversionError
from nd4j2onnx.graph import all_nodes
from tests.support import cases
from tests.support.edited import Edited, text

SCHEMA = """
version: 1
ops:
  - name: scaled_tanh
    summary: tanh(x) * gain
    inputs: [x]
    args:
      gain: float = 2
    dl4j: [com.acme.ScaledTanh]
    tensorflow: null
    onnx: null
    lower: tanh(x) * gain
"""


@pytest.fixture
def dense(tmp_path):
    return Edited("sample_dense", tmp_path)


def test_what_inference_does_not_need_is_skipped(dense):
    dense.layer(0)["iupdater"] = {"@class": "com.acme.Updater", "schedule": {"@class": "com.acme.Schedule"}}
    dense.layer(1)["lossFn"] = {"@class": "com.acme.Loss", "scale": "NaN"}
    dense.entries |= {"updaterState.bin": b"junk", "objects/notes": b"\xac\xed\0\5"}
    dense.case.check(dense.convert())


def test_a_custom_layer_is_named_and_those_before_it_convert(dense):
    dense.layer(1)["@class"] = "com.acme.OutputLayer"
    with pytest.raises(ConversionError, match=r"'layer1'.*com\.acme\.OutputLayer"):
        dense.convert()
    results = cases.run(dense.convert(outputs=["layer0"]), dense.case.inputs("layers"))
    dense.case.assert_close(results["layer0"], dense.case.expected("layers")["layer0"])


def test_parameters_after_a_custom_layer_are_counted_from_the_end(dense):
    expected = dense.read().named["1_W"].array
    dense.layer(0)["@class"] = "com.acme.Layer"
    np.testing.assert_array_equal(dense.read().named["1_W"].array, expected)


def test_parameters_between_custom_layers_are_not_guessed(tmp_path):
    edited = Edited("step_two_lstms", tmp_path)
    edited.layer(0)["@class"] = edited.layer(2)["@class"] = "com.acme.Layer"
    graph = edited.read()
    assert graph.named["1_W"].array is None
    assert {node.name for node in all_nodes(graph.outputs) if node.problem} == {"layer0", "layer1", "layer2"}


def test_all_problems_are_listed_at_once(dense):
    dense.layer(0)["activationFn"] = {"@class": "com.acme.ScaledTanh"}
    dense.layer(1)["@class"] = "com.acme.Layer"
    with pytest.raises(ConversionError, match=r"(?s)com\.acme\.ScaledTanh.*com\.acme\.Layer"):
        dense.convert()


def test_a_schema_supplies_a_custom_activation(dense, tmp_path):
    (folder := tmp_path / "schemas").mkdir()
    (folder / "acme.yaml").write_text(SCHEMA)
    dense.layer(0)["activationFn"] = {"@class": "com.acme.ScaledTanh", "gain": 3.0}
    results = cases.run(dense.convert(schemas=folder, outputs=["layer0"]), dense.case.inputs("layers"))
    dense.case.assert_close(results["layer0"], 3 * dense.case.expected("layers")["layer0"])
    dense.layer(0)["activationFn"]["offset"] = 1.0
    with pytest.raises(ConversionError, match="'offset', which is not an arg"):
        dense.convert(schemas=folder)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"groups": 2}, "field 'groups'"),
        ({"nin": "4"}, "nIn of DenseLayer is '4'"),
        ({"nout": None}, "nOut of DenseLayer is missing"),
        ({"hasBias": 1}, "true or false"),
        ({"hasBias": False}, "needs 20 parameters, but 23 were found"),
        ({"activationFn": {"@class": "org.nd4j.linalg.activations.impl.ActivationELU", "alpha": "NaN"}}, "finite"),
    ],
)
def test_a_wrong_field_is_named(dense, change, cause):
    dense.layer(0).update(change)
    with pytest.raises(ConversionError, match=cause):
        dense.convert()


def test_a_wrong_count_still_shows_the_layers(dense):
    dense.layer(0)["hasBias"] = False
    assert [(part.kind, part.parameters) for part in dense.read().parts] == [("DenseLayer", 12), ("OutputLayer", 8)]


def test_a_missing_preprocessor_is_refused(tmp_path):
    edited = Edited("train_cnn", tmp_path)
    edited.configuration["inputPreProcessors"] = {}
    with pytest.raises(ConversionError, match="rank 2, but gets one of rank 4"):
        edited.convert()


def test_a_loose_configuration_asks_for_its_parameters():
    with pytest.raises(ConversionError, match="--params"):
        nd4j2onnx.convert(cases.load("dl4j/sample_loose").model)


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ("vertexInputs", {"both": ["a", "y"], "y": ["both"]}, "cycle"),
        ("vertexInputs", {"both": ["a", "c"], "y": ["both"]}, "'c', which the graph lacks"),
        ("topologicalOrderStr", ["a", "b", "y", "both"], "not an order"),
        ("networkOutputs", ["z"], "networkOutputs"),
    ],
)
def test_broken_wiring_is_named(tmp_path, field, value, cause):
    edited = Edited("sample_graph", tmp_path)
    edited.configuration[field] = value
    with pytest.raises(ConversionError, match=cause):
        edited.convert()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\xac\xed\0\5sr", "stream is damaged"),
        (text("NORMALIZER") + struct.pack(">i", 1) + text("CUSTOM") + text("com.acme.Scaler"), "com.acme.Scaler"),
        (text("NORMALIZER") + struct.pack(">i", 1) + text("STANDARDIZE") + b"\0", "cut off"),
        ((cases.ROOT / "dl4j/separate_standardize/normalizer.bin").read_bytes(), "another number of features"),
    ],
    ids=["java", "custom", "short", "foreign"],
)
def test_a_normalizer_that_cannot_apply_is_refused(dense, content, cause):
    dense.entries["normalizer.bin"] = content
    with pytest.raises(ConversionError, match=cause):
        dense.convert()
    dense.case.check(dense.convert(normalizer=False))


def places(node):
    for key, child in node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ():
        if child is not None:
            yield node, key
            yield from places(child)


@pytest.mark.filterwarnings("ignore::nd4j2onnx.errors.ConversionWarning")
@pytest.mark.parametrize("name", ["masked_seq2seq", "pre_video", "local2d_nhwc_same", "v091_graph_fan_18"])
def test_a_changed_field_converts_or_is_refused(tmp_path, name):
    edited, chance, refused = Edited(name, tmp_path), random.Random(name), 0
    for owner, key in chance.sample(list(places(edited.configuration)), 60):
        before, converted = owner[key], False
        owner[key] = chance.choice([None, -1, 0, 7, 2**40, 0.5, "", "x", True, [], [0], [[]], {}, {"a": {}}])
        with contextlib.suppress(ConversionError):
            converted = bool(edited.convert().graph.node)
        owner[key], refused = before, refused + (not converted)
    assert 0 < refused < 60
