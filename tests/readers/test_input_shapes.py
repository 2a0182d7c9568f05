"""--input-shape on graphs that declare their inputs: dynamic axes, unknown ranks, and the advice about both."""

import re

import numpy as np
import onnx
import pytest

import nd4j2onnx
from nd4j2onnx import ConversionError, ConversionWarning
from tests.support.cases import run
from tests.support.command import EXAMPLE, invoke, offered
from tests.support.edited import shapes
from tests.support.graphdefs import const, node, placeholder

pytestmark = pytest.mark.filterwarnings("error::nd4j2onnx.ConversionWarning")
UNKNOWN = "unknown_rank: true"


def sized(name, *sizes):
    return placeholder(name, shape=" ".join(f"dim {{ size: {size} }}" for size in sizes))


def convolved(x="x"):
    """Each of two channels is the sum of a 3 x 3 window."""
    window = {"strides": "list { i: [1, 1, 1, 1] }", "padding": 's: "VALID"'}
    return const("kernel", [3, 3, 1, 2], "float_val: 1") + node("conv", "Conv2D", x, "kernel", **window)


def classifier(rows, columns=32):
    return (
        sized("x", 1, 6, 6, 1)
        + convolved()
        + const("sizes", [2], f"int_val: [{rows}, {columns}]", "DT_INT32")
        + node("flat", "Reshape", "conv", "sizes")
        + const("w", [32, 1], "float_val: 1")
        + node("y", "MatMul", "flat", "w")
    )


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def save(text):
        (tmp_path / "model.pb").write_text(text)
        return "model.pb"

    return save


def follow(path, message):
    """Convert with the --input-shape options that a message offers."""
    invoke("convert", path, "--no-check", *offered("--input-shape", message))
    return onnx.load("model.onnx")


@pytest.mark.parametrize("batch", ["N", None])
def test_a_frozen_batch_is_opened(saved, batch):
    model = nd4j2onnx.convert(saved(classifier(-1)), input_shapes={"x": [batch, 6, 6, 1]})
    x = np.ones((3, 6, 6, 1), "float32") * np.float32([1, 2, 3]).reshape(3, 1, 1, 1)
    assert run(model, {"x": x})["y"].tolist() == [[288], [576], [864]]


@pytest.mark.parametrize("columns", [32, -1])
def test_the_node_that_fixes_the_batch_is_named(saved, columns):
    path = saved(classifier(1, columns))
    message = invoke("convert", path, "--input-shape", "x=N,6,6,1", status=1).stderr
    assert re.search(rf"node 'flat'.*fixes axis 0 of the input 'x' at 1: it reshapes to \[1, {columns}\]", message)
    assert shapes(follow(path, message)) == {"x": [1, 6, 6, 1]}
    model = nd4j2onnx.convert(path, outputs=["conv"], input_shapes={"x": ["N", 6, 6, 1]})
    assert shapes(model) == {"x": ["N", 6, 6, 1]}


def test_verify_offers_to_open_the_batch(saved):
    path = saved(classifier(-1))
    np.savez("run.npz", x=np.ones((2, 6, 6, 1)) * [[[[1]]], [[[2]]]], y=np.float32([[288], [576]]))
    message = invoke("verify", path, "--data", "run.npz", status=1).stderr
    invoke("verify", path, "--data", "run.npz", *offered("--input-shape", message))


def test_inputs_that_are_joined_open_together(saved):
    axis = const("axis", [], "int_val: 1", "DT_INT32")
    path = saved(sized("a", 1, 2) + sized("b", 1, 2) + axis + node("y", "ConcatV2", "a", "b", "axis"))
    with pytest.raises(ConversionError, match=r"(?s)node 'y'.*same name in each"):
        nd4j2onnx.convert(path, input_shapes={"a": ["N", 2]})
    model = nd4j2onnx.convert(path, input_shapes={"a": ["N", 2], "b": ["N", 2]})
    assert shapes(model) == {"a": ["N", 2], "b": ["N", 2]}


def test_other_axes_open_unless_weights_fix_them(saved):
    stated = {"x": ["N", "H", "W", "C"]}
    with pytest.warns(ConversionWarning, match="axis 3 of the input 'x' stays 1, not C: node 'conv'"):
        model = nd4j2onnx.convert(saved(sized("x", 1, 6, 6, 1) + convolved()), input_shapes=stated)
    assert shapes(model) == {"x": ["N", "H", "W", 1]}
    assert run(model, {"x": np.ones((2, 9, 4, 1), "float32")})["conv"].shape == (2, 7, 2, 2)


def test_a_network_keeps_the_sizes_of_its_layers():
    with pytest.warns(ConversionWarning, match="axis 1 of the input 'input' stays 2, not C"):
        assert shapes(nd4j2onnx.convert(EXAMPLE, input_shapes={"input": ["N", "C"]})) == {"input": ["N", 2]}
    assert shapes(nd4j2onnx.convert(EXAMPLE, input_shapes={"input": [None, None]})) == {"input": ["batch", 2]}


def test_the_shapes_offered_for_unknown_ranks_work(saved):
    inputs = placeholder(shape=UNKNOWN) + placeholder("keep prob", shape=UNKNOWN)
    path = saved(inputs + convolved() + node("y", "Mul", "conv", "keep prob"))
    model = follow(path, invoke("convert", path, status=1).stderr)
    y = run(model, {"x": np.ones((1, 3, 3, 1), "float32"), "keep prob": np.array(0.5, "float32")})["y"]
    assert y.tolist() == [[[[4.5, 4.5]]]]
    assert shapes(model)["keep prob"] == []


def test_no_shape_is_offered_where_none_works(saved):
    bad = const("a", [2], "float_val: 1") + const("b", [3], "float_val: 1") + node("c", "Add", "a", "b")
    path = saved(placeholder(shape=UNKNOWN) + bad + node("y", "Add", "x", "c"))
    message = invoke("convert", path, status=1).stderr
    assert "--input-shape NAME=SIZES" in message
    assert "for example" not in message


def test_an_old_placeholder_without_a_shape_gets_advice(saved):
    path = saved(placeholder(shape="") + convolved())
    message = invoke("convert", path, status=1).stderr
    assert len(shapes(follow(path, message))["x"]) == 4


def test_a_scalar_is_noted_only_where_the_file_may_mean_an_unknown_shape(saved):
    graph = placeholder(shape="") + node("y", "Neg", "x")
    assert "--input-shape" in " ".join(nd4j2onnx.inspect(saved(graph))["notes"])
    assert not nd4j2onnx.inspect(saved(graph + "versions { producer: 27 }"))["notes"]


@pytest.mark.parametrize("sizes", ["Nx2", "NX2", "?x2", "N x 2", "5x2", "batchx2"])
def test_sizes_that_are_run_together_are_refused(saved, sizes):
    message = invoke("convert", EXAMPLE, "--input-shape", f"input={sizes}", status=2).stderr
    invoke("convert", EXAMPLE, "--no-check", *offered("--input-shape ", message))
    assert shapes(onnx.load("spirals.onnx"))["input"][1] == 2


@pytest.mark.parametrize("shape", ["Nx2", "N2", ["Nx2"]])
def test_python_refuses_a_shape_in_one_text(saved, shape):
    with pytest.raises(ConversionError, match=r"a shape is a list|as one axis"):
        nd4j2onnx.convert(saved(placeholder(shape=UNKNOWN) + node("y", "Neg", "x")), input_shapes={"x": shape})


def test_a_name_may_hold_an_x_and_a_size_may_be_text():
    assert shapes(nd4j2onnx.convert(EXAMPLE, input_shapes={"input": ["box2", "2"]})) == {"input": ["box2", 2]}
    assert shapes(nd4j2onnx.convert(EXAMPLE, input_shapes={"input": ["7", 2]})) == {"input": [7, 2]}
