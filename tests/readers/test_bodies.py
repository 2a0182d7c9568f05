"""What a branch or a function holds must neither leak out of it nor get lost in it."""

import numpy as np
import pytest

import nd4j2onnx
from nd4j2onnx import ConversionError
from tests.support import cases, flat
from tests.support.cases import names
from tests.support.graphdefs import const, function, node, placeholder

OPEN = "dim { size: -1 }"
TRUE, FALSE = np.array(True), np.array(False)


@pytest.fixture
def convert(tmp_path):
    def convert(text, **options):
        (tmp_path / "model.pbtxt").write_text(text)
        return nd4j2onnx.convert(tmp_path / "model.pbtxt", **options)

    return convert


def conditional(if_true, if_false):
    """y is one of two values of the branches, which read x as `side:1` and `side`."""
    return (
        placeholder(shape=OPEN)
        + placeholder("p", "DT_BOOL", "")
        + node("side", "Switch", "x", "p")
        + node("y", "Merge", if_false, if_true)
    )


@pytest.mark.parametrize("optimize", [False, True])
@pytest.mark.parametrize("fed", [False, True])
def test_the_gradient_of_branches_that_differ_in_shape(convert, optimize, fed):
    graph = conditional("long", "short") + const("u", [3], "float_val: 1") + const("v", [2], "float_val: 2")
    graph += node("u_in", "Switch", "u", "p") + node("long", "Neg", "u_in:1")
    graph += node("v_in", "Switch", "v", "p") + node("short", "Neg", "v_in") + node("z", "Square", "y")
    of = "y" if fed else "z"
    model = convert(graph, outputs=["z"], gradient_of=of, wrt=["u", "v"], feed_gradient=fed, optimize=optimize)
    for p, y, taken, other in (TRUE, [-1] * 3, "u", "v"), (FALSE, [-2] * 2, "v", "u"):
        slope = 2 * np.array(y, np.float32)
        result = cases.run(model, {"p": p, "y-grad": slope})
        np.testing.assert_array_equal(result[f"{taken}-grad"], -slope, strict=True)
        assert not result[f"{other}-grad"].any()


def test_a_weight_that_a_branch_returns_as_it_is_is_a_parameter(convert):
    graph = conditional("chosen:1", "side") + const("w", [2], "float_val: 3") + node("chosen", "Switch", "w", "p")
    model = convert(graph, outputs=["y"], gradient_of="y", wrt_parameters=True, parameters_as_inputs=True)
    w = np.array([4, 5], np.float32)
    result = cases.run(model, {"x": w[:1], "p": TRUE, "w": w})
    assert {name: each.tolist() for name, each in result.items()} == {"y": [4, 5], "w-grad": [1, 1]}


def test_weights_of_one_name_in_two_functions_stay_apart(convert):
    def scaling(name, factor):
        body = const("w", [2], f"float_val: {factor}") + node("product", "Mul", "a", "w:output:0")
        return function(name, body, "product:z:0")

    graph = placeholder() + node("half_way", "first", "x") + node("y", "second", "half_way")
    graph += f"library {{ {scaling('first', 2)} {scaling('second', 3)} }}"
    x = np.array([1, -2], np.float32)
    result = cases.run(convert(graph, gradient_of="y", wrt_parameters=True), {"x": x})
    assert sorted(each.tolist() for name, each in result.items() if name != "y") == [[2, -4], [3, -6]]
    model = convert(graph, parameters_as_inputs=True)
    assert names(model.graph.input) == ["x", "w", "w_1"]
    assert cases.run(model, {"x": x, "w": 2 * x, "w_1": 5 * x})["y"].tolist() == [10, -80]


def test_a_gradient_through_a_branch_that_draws_numbers_is_refused(convert):
    """The backward pass runs the branch again, and would draw other numbers."""
    graph = conditional("noisy", "side") + node("sizes", "Shape", "side:1")
    graph += node("noise", "RandomUniform", "sizes", dtype="type: DT_FLOAT") + node("noisy", "Mul", "side:1", "noise")
    with pytest.raises(ConversionError, match="draws random numbers"):
        convert(graph, outputs=["y"], gradient_of="y", wrt=["x"])


def test_a_samediff_weight_that_a_control_dependency_ties_to_a_branch(tmp_path):
    trainable, control_deps, bool_dtype = 0, 7, 1
    weight = flat.array([2], np.array([3, 4], "<f4").tobytes())
    variables = [
        flat.variable("x", 0, flat.PLACEHOLDER, (2,)),
        flat.variable("p", 1, flat.PLACEHOLDER) | {2: bool_dtype},
        flat.variable("w", 2, trainable, array=weight) | {control_deps: ["pivot"]},
        *(flat.variable(name, at) for at, name in enumerate(["no", "yes", "pivot", "product", "y"], 3)),
    ]
    nodes = [
        flat.op("side", "switch", [0, 1]) | {15: ["no", "yes"]},
        flat.op("pivot", "identity", [4]),
        flat.op("product", "multiply", [4, 2]),
        flat.op("y", "merge", [3, 6]),
    ]
    (tmp_path / "model.fb").write_bytes(flat.graph(variables, nodes))
    options = {"outputs": ["y"], "gradient_of": "y", "wrt_parameters": True, "parameters_as_inputs": True}
    x = np.array([1, -2], np.float32)
    result = cases.run(nd4j2onnx.convert(tmp_path / "model.fb", **options), {"x": x, "p": TRUE, "w": 5 * x})
    assert {name: each.tolist() for name, each in result.items()} == {"y": [5, 20], "w-grad": [1, -2]}
