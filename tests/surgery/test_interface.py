"""--rename and --layout, and tf2onnx's spellings of them."""

import numpy as np
import onnx
import pytest

import nd4j2onnx
from nd4j2onnx import ConversionError
from tests.support.cases import load, run
from tests.support.command import EXAMPLE, invoke
from tests.support.graphdefs import const, node, placeholder

IMAGES = load("dl4j/upsample2d_nhwc_uneven")
KERNEL = np.arange(6, dtype="float32").reshape(3, 2)


def convolution(folder, layout="NHWC"):
    sizes = (-1, 3, 3, 3)
    graph = placeholder(shape=" ".join(f"dim {{ size: {size} }}" for size in sizes))
    graph += const("w", [1, 1, 3, 2], " ".join(f"float_val: {each}" for each in KERNEL.flat))
    strides = "list { i: 1 i: 1 i: 1 i: 1 }"
    graph += node("h", "Conv2D", "x", "w", strides=strides, padding='s: "SAME"', data_format=f's: "{layout}"')
    (folder / "graph.pbtxt").write_text(graph + node("y", "Relu", "h"))
    return folder / "graph.pbtxt"


@pytest.mark.parametrize("source", ["NHWC", "NCHW"])
@pytest.mark.parametrize("wanted", ["NHWC", "NCHW"])
def test_a_layout_is_that_of_the_result_whatever_the_source_has(tmp_path, source, wanted):
    model = nd4j2onnx.convert(convolution(tmp_path, source), layout={"x:0": wanted, "y": wanted.lower()})
    x = np.random.default_rng(0).normal(size=(2, 3, 3, 3)).astype("float32")
    expected = np.einsum(f"{wanted},CO->{wanted.replace('C', 'O')}", x, KERNEL).clip(0)
    np.testing.assert_allclose(run(model, {"x": x})["y"], expected, atol=1e-5)
    assert sum(each.op_type == "Transpose" for each in model.graph.node) == (0 if wanted == "NCHW" else 2)


def test_a_convolution_of_one_axis_shows_the_layout(tmp_path):
    graph = placeholder(shape="dim { size: -1 } dim { size: 3 } dim { size: 3 }")
    graph += const("w", [1, 1, 3, 2], " ".join(f"float_val: {each}" for each in KERNEL.flat))
    graph += const("axis", [], "int_val: 2", "DT_INT32") + node("wide", "ExpandDims", "x", "axis")
    strides = "list { i: 1 i: 1 i: 1 i: 1 }"
    graph += node("h", "Conv2D", "wide", "w", strides=strides, padding='s: "SAME"', data_format='s: "NCHW"')
    (tmp_path / "graph.pbtxt").write_text(graph + node("y", "Squeeze", "h", squeeze_dims="list { i: 2 }"))
    model = nd4j2onnx.convert(tmp_path / "graph.pbtxt", layout={"x": "NWC", "y": "NWC"})
    x = np.arange(18, dtype="float32").reshape(2, 3, 3)
    np.testing.assert_allclose(run(model, {"x": x})["y"], x @ KERNEL)


def test_a_gradient_moves_only_with_an_option_of_its_own(tmp_path):
    command = ["convert", convolution(tmp_path), "-o", tmp_path / "out.onnx", "--gradient-of", "y", "--wrt", "x"]
    assert "--layout x-grad=NCHW moves it too" in invoke(*command, "--layout", "x=NCHW").output
    assert "moves it too" not in invoke(*command, "--layout", "x=NCHW", "--layout", "x-grad=NCHW").output
    got = run(onnx.load(tmp_path / "out.onnx"), {"x": np.ones((1, 3, 3, 3), "float32")})
    np.testing.assert_allclose(got["x-grad"][0, :, 0, 0], KERNEL.sum(1))


def test_a_network_keeps_dl4js_values_under_other_names_and_layouts(tmp_path):
    changes = ["--rename", "input=output", "--rename", "output=input", "--layout", "input=NCHW"]
    shape = ["--input-shape", "input=" + ",".join(map(str, ["N", *IMAGES.inputs()["input"].shape[1:]]))]
    summary = invoke("convert", IMAGES.model, "-o", tmp_path / "out.onnx", *changes, *shape).output
    assert "(NCHW: batch, channels, height, width)" in next(
        line for line in summary.splitlines() if line.startswith("  input    output:")
    )
    got = run(onnx.load(tmp_path / "out.onnx"), {"output": IMAGES.inputs()["input"].transpose(0, 3, 1, 2).copy()})
    np.testing.assert_allclose(got["input"], IMAGES.expected()["output"], atol=1e-5)
    invoke("verify", IMAGES.model, "--data", IMAGES.folder / "run0.npz", "--onnx", tmp_path / "out.onnx")
    invoke("verify", IMAGES.model, "--data", IMAGES.folder / "run0.npz", *changes, *shape)


def test_an_order_that_the_model_does_not_tell_is_asked_for():
    case = load("samediff/swish")
    ((name, x),) = case.inputs().items()
    letters = "ABCD"[: x.ndim]
    with pytest.raises(ConversionError, match="does not record in which order"):
        nd4j2onnx.convert(case.model, layout={name: letters[::-1]})
    model = nd4j2onnx.convert(case.model, layout={name: f"{letters}:{letters[::-1]}"})
    np.testing.assert_allclose(*run(model, {name: x.T.copy()}).values(), *case.expected().values(), atol=1e-5)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"rename": {"input": "output"}}, "2 values the name 'output'"),
        ({"rename": {"input": ""}}, "the name ''"),
        ({"rename": {"input": "caf\udce9"}}, "is not Unicode"),
        ({"rename": {"x": "y"}}, "They are 'input', 'output'"),
        ({"layout": {"input": "NCHW"}}, "has 2 axes, in the order NC"),
    ],
)
def test_what_cannot_be_done_is_refused(options, cause):
    with pytest.raises(ConversionError, match=cause):
        nd4j2onnx.convert(EXAMPLE, **options)


def test_a_tf2onnx_command_line_means_the_same(tmp_path):
    theirs = "--inputs x:0[1,3,3,3] --outputs y:0 --inputs-as-nchw x:0 --outputs-as-nchw y:0 --rename-inputs image"
    theirs += " --tag serve --large_model"
    ours = "--input-shape x=1,3,3,3 --outputs y:0 --layout x=NCHW --layout y=NCHW --rename x=image"
    path = convolution(tmp_path)
    invoke("convert", "--graphdef", path, "--output", tmp_path / "a.onnx", "--opset", "11", *theirs.split())
    invoke("convert", path, "-o", tmp_path / "b.onnx", "--opset", "11", *ours.split())
    assert (tmp_path / "a.onnx").read_bytes() == (tmp_path / "b.onnx").read_bytes()
    assert "one name for each" in invoke("convert", path, "--rename-outputs", "a", status=2).output
    assert "MODEL" in invoke("convert", status=2).output
