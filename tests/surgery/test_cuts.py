"""--cut-at and --set."""

import numpy as np
import pytest

import nd4j2onnx
from nd4j2onnx import ConversionError
from tests.support.cases import load, run
from tests.support.command import invoke, offered
from tests.support.graphdefs import const, function, node, placeholder

FLOAT = "type: DT_FLOAT"
X = np.array([[1, -2], [3, 4], [5, 6]], "float32")
ROWS = placeholder(shape="dim { size: -1 } dim { size: 2 }")
JPEG = (
    placeholder("file", "DT_STRING", "")
    + node("pixels", "DecodeJpeg", "file", channels="i: 3")
    + node("y", "Cast", "pixels", SrcT="type: DT_UINT8", DstT=FLOAT)
)
ITERATOR = (
    node("iterator", "IteratorV2")
    + node(
        "next",
        "IteratorGetNext",
        "iterator",
        output_types="list { type: DT_FLOAT type: DT_INT32 }",
        output_shapes="list { shape { dim { size: -1 } dim { size: 2 } } shape { dim { size: -1 } } }",
    )
    + node("y", "Neg", "next", T=FLOAT)
    + node("start", "MakeIterator", "iterator")
)
UNKNOWN = placeholder() + node("odd", "Odd", "x") + node("y", "MatMul", "odd", "odd", T=FLOAT, transpose_b="b: true")
NOISE = node("shape", "Shape", "x", T=FLOAT) + node("noise", "RandomUniform", "shape", dtype=FLOAT)
DROPOUTS = {
    "keep=1": node("sum", "Add", "keep", "noise")
    + node("mask", "Floor", "sum")
    + node("scaled", "RealDiv", "x", "keep")
    + node("y", "Mul", "scaled", "mask"),
    "rate=0": node("kept", "GreaterEqual", "noise", "rate")
    + node("mask", "Cast", "kept", SrcT="type: DT_BOOL", DstT=FLOAT)
    + node("y", "Mul", "x", "mask"),
    "rate=0.0": node("kept", "GreaterEqual", "noise", "rate")
    + const("zero", [], "float_val: 0")
    + node("y", "SelectV2", "kept", "x", "zero"),
}


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "graph.pbtxt").write_text(text + "versions { producer: 27 }")
        return tmp_path / "graph.pbtxt"

    return save


def names(values):
    return [each.name for each in values]


@pytest.mark.parametrize("name", ["sample_dense", "v091_sample_dense", "sample_graph"])
def test_a_network_cut_at_a_layer_goes_on_from_dl4js_activations(name):
    case = load(f"dl4j/{name}")
    layers, expected = case.arrays("layers", "out:"), case.expected()
    inner = [layer for layer in layers if layer not in {*expected, *case.inputs()}]
    assert inner
    for layer in inner[:3]:
        model = case.convert(cut_at=[layer], outputs=list(expected))
        assert names(model.graph.input)[0] == layer
        feed = {each: (case.inputs() | layers)[each] for each in names(model.graph.input)}
        for output, got in run(model, feed).items():
            np.testing.assert_allclose(got, expected[output], atol=1e-5)


def test_an_iterator_drops_away(saved):
    model = nd4j2onnx.convert(saved(ITERATOR), cut_at="next:0")
    assert (names(model.graph.input), names(model.graph.output)) == (["next"], ["y"])
    np.testing.assert_array_equal(run(model, {"next": X})["y"], -X)


@pytest.mark.parametrize(
    ("graph", "line"),
    [(JPEG, "pixels: uint8 [pixels_0, pixels_1, 3]"), (ITERATOR, "next: float32"), (UNKNOWN, "odd: float32 [N, ")],
    ids=["jpeg", "iterator", "unknown rank"],
)
def test_a_refusal_prints_the_cut_that_cures_it(saved, tmp_path, graph, line):
    command = ["convert", saved(graph), "--outputs", "y", "-o", tmp_path / "out.onnx"]
    cut = offered("(?<=: )--cut-at", invoke(*command, status=1).output)
    assert line in invoke(*command, *cut).output
    assert cut[1] in invoke("inspect", saved(graph), "--outputs", "y").output


def test_the_cut_behind_a_loop_that_decodes_is_at_the_stacked_images(saved, tmp_path):
    decode = node("pixels", "DecodeJpeg", "a") + node("put", "TensorListPushBack", "a", "pixels:image:0")
    functions = function("body", decode, "put:output_handle:0")
    functions += function("cond", const("no", [], "bool_val: false", "DT_BOOL"), "no:output:0")
    graph = const("any", [], "int_val: -1", "DT_INT32")
    graph += node("list", "EmptyTensorList", "any", "any", element_dtype=FLOAT)
    graph += node("map", "While", "list", body='func { name: "body" }', cond='func { name: "cond" }')
    graph += node("images", "TensorListStack", "map", "any", element_dtype=FLOAT) + node("y", "Neg", "images")
    command = ["convert", saved(f"{graph} library {{ {functions} }}"), "-o", tmp_path / "out.onnx"]
    cut = offered("(?<=: )--cut-at", invoke(*command, status=1).output)
    assert "images: float32" in invoke(*command, *cut).output


def test_a_setting_beside_an_iterator_is_offered_as_a_scalar(saved):
    graph = ITERATOR + placeholder("keep", shape="unknown_rank: true") + node("z", "Mul", "y", "keep")
    message = invoke("convert", saved(graph), "--outputs", "z", status=1).output
    assert offered("(?<=: )--cut-at", message) == ["--cut-at", "next", "--input-shape", "keep="]
    assert "keep=N" not in message


def test_no_cut_is_offered_behind_weights(saved):
    weights = const("w", [2, 20], "float_val: 1") + node("h", "MatMul", "x", "w")
    with pytest.raises(ConversionError, match="does not know this TensorFlow op") as refusal:
        nd4j2onnx.convert(saved(ROWS + weights + node("odd", "Odd", "h") + node("y", "Relu", "odd", T=FLOAT)))
    assert "--cut-at" not in str(refusal.value)


@pytest.mark.parametrize("setting", DROPOUTS)
@pytest.mark.parametrize("rows", ["-1", "3"])
def test_a_dropout_that_keeps_all_folds_away(saved, setting, rows):
    name, value = setting.split("=")
    graph = ROWS.replace("-1", rows) + placeholder(name, shape="unknown_rank: true") + NOISE + DROPOUTS[setting]
    model = nd4j2onnx.convert(saved(graph), constants={name: value})
    assert [each.op_type for each in model.graph.node] == ["Identity"]
    np.testing.assert_array_equal(run(model, {"x": X})["y"], X)


def test_a_dropout_that_drops_keeps_its_noise(saved):
    model = nd4j2onnx.convert(
        saved(ROWS + placeholder("keep", shape="") + NOISE + DROPOUTS["keep=1"]), constants={"keep": 0.5}
    )
    assert set(run(model, {"x": np.ones((99, 2), "float32")})["y"].flat) == {0, 2}


@pytest.mark.parametrize("flag", [placeholder("training", "DT_BOOL", ""), None])
def test_a_fixed_flag_takes_one_branch(saved, flag):
    default = const("yes", [], "bool_val: true", "DT_BOOL")
    flag = flag or default + node("training", "PlaceholderWithDefault", "yes", dtype="type: DT_BOOL", shape="shape {}")
    branches = node("switch", "Switch", "x", "training") + node("odd", "Odd", "switch:1") + node("neg", "Neg", "switch")
    path = saved(ROWS + flag + branches + node("y", "Merge", "neg", "odd", N="i: 2"))
    model = nd4j2onnx.convert(path, constants={"training:0": "False"})
    assert [each.op_type for each in model.graph.node] == ["Neg"]


@pytest.mark.parametrize(
    ("given", "expected"), [("2", [2, 2]), (".5", [0.5, 0.5]), ("[1, -3]", [1, -3]), (np.ones(2), [1, 1])]
)
def test_a_value_is_a_number_or_a_list(saved, given, expected):
    path = saved(ROWS + placeholder("k") + node("y", "Mul", "x", "k"))
    np.testing.assert_array_equal(run(nd4j2onnx.convert(path, constants={"k": given}), {"x": X})["y"], X * expected)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"constants": {"k": "1.5"}}, "not a value of int32"),
        ({"constants": {"k": "many"}}, "it takes int32"),
        ({"constants": {"k": "[1, 2, 3]"}}, r"has the shape \[2\], and the value for it has \[3\]"),
        ({"constants": {"kk": 1}}, "Did you mean 'k'"),
        ({"constants": {"k": 1}, "cut_at": ["k"]}, "both --cut-at and --set"),
        ({"cut_at": ["z"], "outputs": ["y"]}, "do not depend on 'z'"),
    ],
)
def test_what_cannot_be_done_is_refused(saved, options, cause):
    path = saved(placeholder("k", "DT_INT32") + node("y", "Neg", "k") + node("z", "Abs", "k"))
    with pytest.raises(ConversionError, match=cause):
        nd4j2onnx.convert(path, **options)


def test_a_cut_takes_its_shape_from_that_of_an_input_that_is_cut_off(saved):
    path = saved(placeholder(shape="unknown_rank: true") + node("h", "Neg", "x") + node("y", "Abs", "h"))
    (cut,) = nd4j2onnx.inspect(path, cut_at=["h"], input_shapes={"x": ["N", 5]})["inputs"]
    assert (cut["name"], cut["shape"]) == ("h", ("N", 5))
