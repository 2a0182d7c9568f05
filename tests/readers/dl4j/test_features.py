"""State, layers as outputs, normalizers, input shapes and releases."""

import json
import re

import numpy as np
import pytest

import nd4j2onnx
from nd4j2onnx import ConversionError, ConversionWarning
from nd4j2onnx.readers.dl4j.activations import NAMES
from nd4j2onnx.readers.dl4j.layers import LAYERS
from nd4j2onnx.readers.dl4j.preprocessors import PREPROCESSORS
from nd4j2onnx.readers.dl4j.vertices import VERTICES
from tests.support import cases
from tests.support.command import REPOSITORY
from tests.support.edited import Edited, read, shapes

EVERY = cases.every("dl4j/*")


def having(file):
    return pytest.mark.parametrize("case", [c for c in EVERY if (c.folder / file).exists()], ids=lambda case: case.name)


@having("step0.npz")
def test_stepping_equals_rnn_time_step(case):
    model = case.convert(state=True)
    batch = len(next(iter(case.inputs("step0").values())))
    declared = {name: shape for name, shape in shapes(model).items() if name not in case.facts["inputs"]}
    state = {name: np.zeros((batch, shape[1]), np.float32) for name, shape in declared.items()}
    assert state
    for file in ("step0", "step1", "step2"):
        results = cases.run(model, case.inputs(file) | state)
        state = {name: results[f"{name}_next"] for name in state}
        for name, expected in case.expected(file).items():
            case.assert_close(results[name], expected, file)


@pytest.mark.parametrize(
    ("name", "cause"), [("masked_holes_bidirectional", "bidirectional"), ("sample_dense", "no layer")]
)
def test_state_is_refused_where_there_is_none(name, cause):
    with pytest.raises(ConversionError, match=cause):
        cases.load(f"dl4j/{name}").convert(state=True)


def test_an_lstm_is_one_node_of_any_length():
    model = cases.load("dl4j/step_two_lstms").convert()
    assert [node.op_type for node in model.graph.node].count("LSTM") == 2
    assert shapes(model) == {"input": ["batch", 3, "time"]}


@having("layers.npz")
def test_every_layer_can_be_an_output(case):
    expected = {name: array for name, array in case.expected("layers").items() if name not in case.facts["inputs"]}
    results = cases.run(case.convert(outputs=list(expected)), case.inputs("layers"))
    for name, array in expected.items():
        # A graph's own output is in the labels' units, unlike the activation that was recorded for it.
        if name not in case.facts["outputs"] or "Normalizer" not in str(case.facts["uses"]):
            case.assert_close(results[name], array, name)


def test_a_layer_of_a_list_has_its_index_as_a_name():
    named = read(cases.load("dl4j/sample_dense").model).named
    assert named["0"] is named["layer0"]


def test_the_normalizer_can_be_left_out(tmp_path):
    edited = Edited("sample_normalized", tmp_path)
    assert edited.read().normalizer == "NormalizerStandardize with labels"
    assert "left out" in edited.read(normalizer=False).notes[0]
    left_out = cases.run(edited.convert(normalizer=False), edited.case.inputs())["output"]
    del edited.entries["normalizer.bin"]
    np.testing.assert_array_equal(left_out, cases.run(edited.convert(), edited.case.inputs())["output"])
    assert not np.allclose(left_out, edited.case.expected()["output"])


@pytest.mark.parametrize(
    ("name", "stated", "expected"),
    [
        ("sample_dense", None, {"input": ["batch", 4]}),
        ("sample_graph", None, {"a": ["batch", "a_channels"], "b": ["batch", "b_channels"]}),
        ("padded_max_pool", None, {"input": ["batch", 2, "height", "width"]}),
        ("train_cnn", {"input": [None, 2, 4, 6]}, {"input": ["batch", 2, 4, 6]}),
    ],
)
def test_input_shapes_come_from_the_layers(name, stated, expected):
    assert shapes(nd4j2onnx.convert(cases.load(f"dl4j/{name}").model, input_shapes=stated)) == expected


def test_a_size_that_no_stride_leaves_open_is_fixed(tmp_path):
    edited = Edited("train_cnn", tmp_path)
    edited.layer(1)["stride"] = [1, 2]
    assert shapes(edited.convert()) == {"input": ["batch", 2, 3, "width"]}


def test_the_sizes_that_fit_a_flattening_cnn_are_told():
    graph = read(cases.load("dl4j/train_cnn").model)
    assert graph.fitting_sizes == {"height": 4, "width": 6}
    notes = nd4j2onnx.inspect(cases.load("dl4j/train_cnn").model)["notes"]
    assert "The layers fit an input 'input' of height 4 to 5 and width 6 to 7." in notes


def test_an_open_rank_asks_for_the_shape(tmp_path):
    edited = Edited("batchnorm_ff_logstd_free", tmp_path)
    edited.configuration["confs"] = [conf for conf in edited.configuration["confs"] if "useLogStd" in conf["layer"]]
    assert edited.read().inputs[0].shape is None


@pytest.mark.filterwarnings("ignore::nd4j2onnx.errors.ConversionWarning")
@pytest.mark.parametrize("case", EVERY, ids=lambda case: case.name)
def test_the_real_release_is_among_the_possible(case):
    graph = read(case.model, params=case.options().get("params"), saved_by=None)
    assert case.facts["producer"].split()[1] in graph.releases
    assert graph.evidence


@pytest.mark.parametrize(("name", "other"), [("b7_conv1d_padded", "M1.1"), ("m11_conv1d_padded", "beta7")])
def test_conv1d_needs_the_release(name, other):
    case = cases.load(f"dl4j/{name}")
    with pytest.raises(ConversionError, match="--saved-by"):
        case.convert(saved_by=None)
    assert not np.allclose(cases.run(case.convert(saved_by=other), case.inputs())["output"], case.expected()["output"])


@pytest.mark.parametrize(("release", "cause"), [("0.9.1", "cannot be from 0.9.1"), ("2.0", "not a release")])
def test_a_release_that_cannot_be_is_refused(release, cause):
    with pytest.raises(ConversionError, match=cause):
        cases.load("dl4j/sample_dense").convert(saved_by=release)


def test_an_activation_that_overwrites_a_shared_input_warns(tmp_path):
    edited = Edited("sample_graph", tmp_path)
    graph, classes = edited.configuration, "org.deeplearning4j.nn.conf"
    relu = {"@class": "org.nd4j.linalg.activations.impl.ActivationReLU"}
    layer = {"@class": f"{classes}.layers.ActivationLayer", "activationFn": relu}
    conf = graph["vertices"]["y"]["layerConf"] | {"layer": layer, "variables": []}
    graph["vertices"]["relu"] = {"@class": f"{classes}.graph.LayerVertex", "layerConf": conf}
    graph["vertexInputs"]["relu"] = ["a"]
    graph["topologicalOrderStr"] = ["a", "b", "relu", "both", "y"]
    with pytest.warns(ConversionWarning, match="'relu' overwrite 'a' before 'both'"):
        edited.convert()


def test_an_early_activation_overwrites_any_shared_value(tmp_path):
    edited = Edited("v091_graph_fan_18", tmp_path)
    graph = edited.configuration
    conf = graph["vertices"]["y"]["LayerVertex"]["layerConf"]
    conf = conf | {"layer": {"activation": {"activationFn": {"ReLU": {}}}}, "variables": []}
    graph["vertices"]["c_7"] = {"LayerVertex": {"layerConf": conf}}
    graph["vertexInputs"]["c_7"] = ["t_0"]
    with pytest.warns(ConversionWarning, match="'c_7' overwrite 't_0' before 'z_5'"):
        edited.read()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_loose_configuration_in_any_encoding(tmp_path, encoding):
    case = cases.load("dl4j/sample_loose")
    configuration = json.loads(case.model.read_bytes())
    configuration["confs"][0]["layer"]["layerName"] = "Größe"
    path = tmp_path / "model.json"
    path.write_bytes(json.dumps(configuration, indent=2, ensure_ascii=False).replace("\n", "\r\n").encode(encoding))
    case.check(nd4j2onnx.convert(path, **case.options()))
    assert "Größe" in read(path, params=case.options()["params"]).named


def test_names_in_another_code_page_are_spelled_as_in_earlier_releases(tmp_path):
    case = cases.load("dl4j/sample_loose")
    configuration = json.loads(case.model.read_bytes())
    # In GBK, the first two bytes happen to be UTF-8 too.
    configuration["confs"][0]["layer"]["layerName"] = "模型"
    path = tmp_path / "model.json"
    path.write_bytes(json.dumps(configuration, ensure_ascii=False).encode("gbk"))
    assert "Ä£ÐÍ" in read(path, params=case.options()["params"]).named


def test_the_docs_list_what_is_supported():
    page = (REPOSITORY / "docs" / "dl4j.md").read_text(encoding="utf-8")
    section = page.split("## What converts")[1].split("\n## ")[0]
    listed = {name for row in section.splitlines() if row.startswith("|") for name in re.findall(r"`(\w+)`", row)}
    activations = {name for name in listed if name.lower() in NAMES}
    assert {name.lower() for name in activations} == set(NAMES)
    assert listed - activations == {*LAYERS, *VERTICES, *PREPROCESSORS} - {"BinomialSamplingPreProcessor"}
