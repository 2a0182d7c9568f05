"""Folding gives the same values for constants that stay in their file as onnxruntime computes from them."""

import numpy as np
import onnxruntime
import pytest

from nd4j2onnx.emit.builder import Builder
from nd4j2onnx.emit.export import export
from nd4j2onnx.emit.ir import Program
from nd4j2onnx.emit.writer import write
from nd4j2onnx.lazy import arrays, storing
from tests.support import sketches
from tests.support.sketches import Sketch

X, Y = np.random.default_rng(0).uniform(-9, 9, (2, 6, 10, 7)).astype(np.float32)
ROW = np.linspace(1, 2, 7, dtype=np.float32)


def long_chain(b, x, y):
    for _ in range(40):
        x = b.Mul(b.Add(x, x), 0.5)
    return x


LAZY = {
    "transpose": lambda b, x, y: b.Transpose(b.Mul(x, ROW), perm=[2, 0, 1]),
    "reversed slice": lambda b, x, y: b.Slice(b.Sub(x, y), [8, 1], [-99, 6], [1, 2], [-2, 1]),
    "split": lambda b, x, y: b.emit("Split", b.Neg(x), [3, 7], axis=1, outputs=2)[1],
    "split axes": lambda b, x, y: b.Reshape(b.Mul(x, ROW), [2, 3, 5, 2, 7]),
    "merged axes": lambda b, x, y: b.Reshape(b.Transpose(b.Mul(x, ROW)), [70, 6]),
    "concat": lambda b, x, y: b.Concat(x, b.Abs(y), np.ones((6, 1, 7), np.float32), axis=-2),
    "gates": lambda b, x, y: b.Gather(x, [0, 1, 2, -2, -1, 3, 4], axis=1),
    "one index": lambda b, x, y: b.Gather(b.Neg(x), 3, axis=2),
    "casts": lambda b, x, y: b.Cast(b.Cast(b.Cast(x, to="float16"), to="float64"), to="int32"),
    "where": lambda b, x, y: b.Where(b.Less(x, y), x, b.Max(y, ROW, x)),
    "integers": lambda b, x, y: b.Div(b.Cast(x, to="int64"), -2),
    "expand": lambda b, x, y: b.Expand(b.Neg(x), [2, 1, 1, 1]),
    "long chain": long_chain,
}
IN_MEMORY = {
    "matrix of indices": lambda b, x, y: b.Gather(b.Neg(x), np.array([[0, 5], [2, 2]])),
    "reduction": lambda b, x, y: b.ReduceMax(b.Add(x, y), [1]),
    "pad": lambda b, x, y: b.Pad(b.Neg(x), [0, 1, 0, 0, 0, 2]),
    "integer power": lambda b, x, y: b.Pow(b.Cast(x, to="int64"), np.array(2)),
}


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("name", LAZY | IN_MEMORY)
def test_folded_values(name, order, in_file, tmp_path):
    function, live, folded = (LAZY | IN_MEMORY)[name], Sketch(), Sketch()
    live.block.outputs = [function(live, live.input(*X.shape), live.input(*Y.shape))]
    (expected,) = sketches.run(Program(live.block, live.opset, ["x0", "x1"], ["y"]), [X, Y])
    result = function(folded, folded.constant(in_file(X, order)), folded.constant(in_file(Y)))
    assert arrays.is_lazy(result.array) == (name in LAZY)
    folded.block.outputs = [result]
    write(export(Program(folded.block, folded.opset, [], ["y"]), {}), tmp_path / "m.onnx")
    (actual,) = onnxruntime.InferenceSession(tmp_path / "m.onnx").run(None, {})
    np.testing.assert_array_equal(actual, expected, strict=True)


def test_a_pending_operand_keeps_its_dtype(in_file):
    assert Sketch().value(arrays.converted(in_file(X), "float64")).dtype == "float64"


@pytest.mark.parametrize(("largest", "ops"), [(1, ["Conv"]), (np.inf, ["Conv"]), (1e38, ["Conv", "Mul"])])
def test_a_factor_is_folded_unless_a_weight_would_overflow(largest, ops, in_file):
    b, weights = Sketch(), np.ones((7, 6, 3, 3), np.float32)
    weights[-1, -1, -1, -1] = largest
    product = b.Conv(b.input(1, 6, 3, 3), b.constant(in_file(weights)))
    feed = [np.full((1, 6, 3, 3), 1e-3, np.float32)]
    assert b.ops(b.Mul(product, 10 * ROW.reshape(7, 1, 1)), feed=feed) == ops


def test_values_that_are_not_finite_are_counted_in_every_block(in_file):
    values = X.astype(np.float64)
    values[0, 0, 0], values[3, 4, 5], values[-1, -1, -1] = np.nan, 1e300, -np.inf
    lazy = in_file(values, "F")
    assert [arrays.count_non_finite(lazy), arrays.count_non_finite(lazy, "float32")] == [2, 3]
    assert arrays.count_non_finite(np.broadcast_to(lazy, (5, *lazy.shape))) == 10


def test_kept_rows(in_file):
    table, rows = X.reshape(60, 7), np.array([0, 1, 9, 10, 11, 40, 59])
    np.testing.assert_array_equal(storing.kept_rows(in_file(table), rows), table[rows], strict=True)


@pytest.mark.parametrize(
    "function",
    [lambda b, x: b.Neg(b.Less(x, 0)), lambda b, x: b.Cast(x, to="float16", saturate=1)],
    ids=["dtype", "attribute"],
)
def test_a_form_that_numpy_refuses_is_left_to_the_runtime(function, in_file):
    b = Builder(21)
    assert function(b, b.constant(in_file(X))).producer
