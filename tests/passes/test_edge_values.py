"""The forms for edge values go only where the edge can matter. tests/cases/tensorflow/edges holds their values."""

import numpy as np
import pytest

from nd4j2onnx.emit.export import export
from nd4j2onnx.emit.ir import Program
from nd4j2onnx.options import Options
from nd4j2onnx.pipeline import finish
from tests.support import cases
from tests.support.sketches import Sketch, run


def finished(build, *shape, dtype="float32", **options):
    b = Sketch()
    b.block.outputs = [build(b, b.input(*shape, dtype=dtype))]
    return finish(Program(b.block, b.opset, ["x"], ["y"]), Options(**options))


def ops(build, *shape, **settings):
    return [node.op for node in finished(build, *shape, **settings).block.all_nodes()]


def standardised(b, x):
    centred = b.Sub(x, b.ReduceMean(x, [1]))
    return b.Div(centred, b.Sqrt(b.Add(b.ReduceMean(b.Mul(centred, centred), [1]), 1e-5)))


@pytest.mark.parametrize(
    "after",
    [
        lambda b, x, s: s,
        lambda b, x, s: b.Mul(s, x),
        lambda b, x, s: b.Greater(s, 0.5),
        lambda b, x, s: b.Log(b.Add(s, 1)),
        lambda b, x, s: b.Log(b.Softmax(b.Mul(s, b.Tanh(x)))),
        lambda b, x, s: b.ArgMax(b.MatMul(s, b.weight(4, 4)), axis=1),
        lambda b, x, s: standardised(b, b.Mul(s, x)),
        lambda b, x, s: b.loop(s, lambda y: b.Mul(b.Sigmoid(y), s)),
    ],
)
def test_a_sigmoid_stays_where_its_tail_cannot_matter(after):
    assert "Exp" not in ops(lambda b, x: after(b, x, b.Sigmoid(x)), "N", 4)


@pytest.mark.parametrize(
    ("build", "expected"),
    [
        (lambda b, x: b.Log(b.loop(x, lambda y: b.Sigmoid(x))), -30),
        (lambda b, x: b.Log(b.loop(b.Sigmoid(x), lambda y: b.Add(y, y))), np.log(8) - 30),
        (lambda b, x: b.loop(b.Sigmoid(x), lambda y: b.Reciprocal(y)), np.exp(30)),
    ],
)
def test_a_tail_is_followed_through_a_loop(build, expected):
    (result,) = run(finished(build, 1), [np.array([-30], "float32")])
    np.testing.assert_allclose(result, [expected], rtol=1e-5)


@pytest.mark.parametrize("reduction", ["ReduceMax", "ReduceMean"])
def test_the_global_pooling_of_a_network_stays_one_node(reduction):
    def network(b, x):
        return b.emit(reduction, b.Relu(b.Conv(x, b.weight(2, 3, 1))), [2])[0]

    assert ops(network, "N", 3, "T") == ["Conv", "Relu", reduction]


def test_a_mean_over_fixed_axes_stays_one_node():
    assert ops(lambda b, x: b.ReduceMean(x, [1]), "N", 3) == ["ReduceMean"]


def test_a_product_of_sizes_stays_one_node():
    assert ops(lambda b, x: b.ReduceProd(b.Shape(x)), "N", "T") == ["Shape", "ReduceProd"]


@pytest.mark.parametrize(
    "build",
    [
        lambda b, x: b.Div(x, 3),
        lambda b, x: b.Div(7, x),
        lambda b, x: b.Div(x, b.Add(b.ReduceProd(b.Shape(x)), 1)),
        lambda b, x: b.Div(b.Shape(x), x),
    ],
)
def test_a_division_that_cannot_overflow_gets_no_guard(build):
    assert "Equal" not in ops(build, "N", dtype="int64")


def test_halves_get_no_casts_without_a_step():
    def leaky(b, x):
        y = b.Div(x, 3)
        return b.Where(b.Greater(y, 0), y, b.Mul(y, 0.1))

    assert "Cast" not in ops(leaky, 3, dtype="float16")


def test_a_volume_from_a_convolution_is_not_padded():
    def network(b, x):
        return b.ConvTranspose(b.Relu(b.Conv(x, b.weight(1, 1, 1, 1, 1))), b.weight(1, 1, 2, 2, 2))

    assert ops(network, 1, 1, "T", "H", "W") == ["Conv", "Relu", "ConvTranspose"]


@pytest.mark.parametrize("options", [{"opset": 13}, {"optimize": False}], ids=str)
@pytest.mark.parametrize("case", cases.every("tensorflow/edges"), ids=lambda case: case.name)
def test_the_forms_hold_with_other_options(case, options):
    case.check(case.convert(**options))


@pytest.mark.parametrize("opset", [11, 14, 18])
def test_a_maximum_of_an_empty_constant_is_left_to_the_engine(opset):
    def build(b, x):
        return b.Max(x, b.ReduceMax(np.empty(0, "float32"), [0]))

    assert "ReduceMax" in [node.op for node in finished(build, 2, opset=opset).block.all_nodes()]


@pytest.mark.parametrize("perm", [(0, 1, 2), (0, 2, 1)])
@pytest.mark.parametrize("op", ["Mul", "Div"])
def test_two_scales_in_a_row_load_before_their_products(op, perm):
    def build(b, x):
        (once,) = b.emit(op, x, 0.5)
        (twice,) = b.emit(op, once, 4)
        return b.Sub(b.MatMul(x, once), b.MatMul(x, b.Transpose(twice, perm=perm)))

    x, (first, second) = np.arange(8, dtype="float32").reshape(2, 2, 2), (0.5, 2) if op == "Mul" else (2, 0.5)
    model = export(finished(build, 2, 2, 2), {}).whole()
    np.testing.assert_allclose(cases.run(model, {"x": x})["y"], x @ x * first - x @ x.transpose(perm) * second)


def test_the_gelu_of_a_scalar_runs():
    def build(b, x):
        inner = b.Mul(0.7978845608028654, b.Add(x, b.Mul(0.044715, b.Pow(x, 3.0))))
        return b.Neg(b.Mul(b.Mul(0.5, x), b.Add(1, b.Tanh(inner))))

    result = cases.run(export(finished(build), {}).whole(), {"x": np.array(1, "float32")})["y"]
    np.testing.assert_allclose(-result, (1 + np.tanh(np.sqrt(2 / np.pi) * 1.044715)) / 2, rtol=1e-6)


def test_the_swish_of_a_scalar_keeps_the_axis_of_its_constant():
    def build(b, x):
        return b.Neg(b.Mul(x, b.Sigmoid(b.Mul(x, np.array([2], "float32")))))

    result = cases.run(export(finished(build), {}).whole(), {"x": np.array(1, "float32")})["y"]
    np.testing.assert_allclose(-result, np.array([1 / (1 + np.exp(-2))], "float32"), rtol=1e-6, strict=True)
