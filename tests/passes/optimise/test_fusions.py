import numpy as np
import pytest

from nd4j2onnx.emit.ir import Program
from tests.support.sketches import NHWC, optimised

PADS = [0, 0, 1, 0, 0, 0, 1, 1]


def normalised(b, x, *shape):
    return b.Add(b.Div(b.Mul(b.Sub(x, b.weight(*shape)), b.weight(*shape)), 0.3), b.weight(*shape))


@pytest.mark.parametrize(("op", "shape"), [("Conv", (6, 2, 3, 3)), ("ConvTranspose", (4, 3, 3, 3))])
def test_a_scale_and_shift_fold_into_a_grouped_convolution(b, op, shape):
    y = b.emit(op, b.input("N", 4, "H", "W"), b.weight(*shape, name="W"), b.weight(6, name="b"), group=2)[0]
    y = b.Sub(1, normalised(b, y, 6, 1, 1))
    y.name = "layer"
    (node,) = b.optimised(y).block.nodes
    assert [value.name for value in (*node.inputs[1:], *node.outputs)] == ["W", "b", "layer"]


def test_a_name_does_not_stay_on_other_numbers(b):
    product = b.MatMul(b.input(2, 2, 3), b.weight(3, 4))
    view = b.Unsqueeze(product, [0])
    y = normalised(b, view, 4)
    product.name, view.name, y.name = "product", "view", "layer"
    assert [node.outputs[0].name for node in b.optimised(y).block.nodes] == ["", "", "layer"]


def test_equal_products_keep_their_own_shifts(b):
    x, w = b.input(2, 3), b.weight(3, 4)
    first, second = b.MatMul(x, w), b.MatMul(b.Identity(x), w)
    assert b.ops(b.Add(first, 1), b.Add(second, 2)) == ["MatMul", "Add", "Add"]


def test_batch_normalisation_folds_with_its_epsilon(b):
    y = b.Conv(b.input("N", 2, 4), b.weight(3, 2, 1))
    y = b.BatchNormalization(y, b.weight(3), b.weight(3), *[np.zeros(3, "float32")] * 2, epsilon=1e-12)
    assert b.ops(y) == ["Conv"]


@pytest.mark.parametrize("transposed", [0, 1])
def test_a_scale_and_shift_fold_into_gemm(b, transposed):
    assert b.ops(normalised(b, b.Gemm(b.input("N", 3), b.weight(3, 3), transB=transposed), 3)) == ["Gemm"]


def test_folding_looks_through_views(b):
    y = b.Transpose(b.Squeeze(b.Conv(b.input("N", 2, 1, 3), b.weight(3, 2, 1, 1)), [2]), perm=(0, 2, 1))
    assert b.ops(normalised(b, y, 3)) == ["Conv", "Squeeze", "Transpose"]


@pytest.mark.parametrize(
    ("after", "op"),
    [
        (lambda b, y: b.Mul(y, b.weight(3)), "Mul"),
        (lambda b, y: b.Mul(b.Reshape(y, [3, 3, 1]), b.weight(3, 1)), "Mul"),
        (lambda b, y: b.Mul(y, b.weight(1, 1, 1, 1)), "Mul"),
        (lambda b, y: b.Mul(y, np.inf), "Mul"),
        (lambda b, y: b.Div(y, 0), "Div"),
        (lambda b, y: b.Div(2, y), "Div"),
        (lambda b, y: b.Max(b.Mul(y, 2), y), "Mul"),
    ],
)
def test_what_is_not_a_private_finite_scale_of_channels_stays(b, after, op):
    assert op in b.ops(after(b, b.Conv(b.input(1, 2, 3), b.weight(3, 2, 1))))


def test_a_scale_that_would_overflow_the_weights_stays(b):
    y = b.MatMul(b.input(1, 1), np.full((1, 1), 1e30, "float32"))
    assert b.ops(b.Mul(y, 1e30), feed=[np.full((1, 1), 1e-30, "float32")]) == ["MatMul", "Mul"]


def test_channels_that_an_input_merely_claims_take_no_memory(b):
    b.block.outputs = [b.Add(b.Conv(b.input(1, 2, 3), b.input(10**12, 2, 1)), 1)]
    assert [node.op for node in optimised(Program(b.block, b.opset, ["x", "w"], ["y"])).block.nodes] == ["Conv", "Add"]


def test_shared_weights_are_not_duplicated(b):
    w = b.weight(20, 20, 1)
    outputs = [b.Mul(b.Add(b.Conv(b.input(1, 20, 2), w), 1), factor) for factor in (2, 3)]
    nodes = b.optimised(*outputs).block.nodes
    assert [node.op for node in nodes] == ["Conv", "Mul"] * 2
    assert nodes[0].inputs[1] is nodes[2].inputs[1]


def test_a_product_takes_over_its_transposes_and_its_sum(b):
    x, w = (b.Transpose(b.input(*shape), perm=(1, 0)) for shape in ((3, "N"), (4, 3)))
    assert b.ops(b.Add(b.input(4), b.MatMul(x, w))) == ["Gemm"]


@pytest.mark.parametrize(
    ("x", "term", "dtype"),
    [
        ((1, 3), ("N", 4), "float32"),
        ((2, 2, 3), (4,), "float32"),
        ((2, 3), (2, 2, 4), "float32"),
        ((2, 3), (4,), "int32"),
    ],
)
def test_a_sum_that_gemm_cannot_do_stays(b, x, term, dtype):
    product = b.MatMul(b.input(*x, dtype=dtype), b.input(3, 4, dtype=dtype))
    assert b.ops(b.Add(product, b.input(*term, dtype=dtype))) == ["MatMul", "Add"]


def test_a_product_is_not_repeated_or_moved_into_a_loop(b):
    x = b.input(3, 3)
    shared, outer = b.MatMul(x, b.weight(3, 3)), b.MatMul(x, b.weight(3, 3))
    assert "Gemm" not in b.ops(b.Add(shared, x), shared, b.loop(x, lambda y: b.Add(outer, y)))


def test_weights_stored_by_columns_are_not_copied(b):
    stored = b.weight(30, 20).array
    (node,) = b.optimised(b.Add(b.MatMul(b.input("N", 20), stored.T), b.weight(30))).block.nodes
    assert node.inputs[1].array.flags.c_contiguous
    assert np.shares_memory(node.inputs[1].array, stored)


def test_a_transpose_before_a_flatten_goes_into_the_weights(b):
    flat = b.Reshape(b.Transpose(b.input("N", 2, 3, 4), perm=NHWC), [-1, 24])
    assert b.ops(b.MatMul(flat, b.weight(24, 5))) == ["Reshape", "MatMul"]


def test_a_transpose_that_mixes_rows_stays_before_a_flatten(b):
    flat = b.Reshape(b.Transpose(b.input("N", 2, 3, 4), perm=NHWC), [-1, 12])
    assert "Transpose" in b.ops(b.MatMul(flat, b.weight(12, 5)))


def conv(b, x, **attributes):
    return b.Conv(x, b.weight(2, 2, 3, 3), **attributes)


@pytest.mark.parametrize(
    ("build", "absorbed"),
    [
        (lambda b, x: conv(b, b.Pad(x, PADS), pads=[1, 1, 0, 0], strides=[2, 2]), True),
        (lambda b, x: conv(b, b.Pad(x, PADS, 1e-9)), False),
        (lambda b, x: conv(b, b.Pad(x, PADS, mode="reflect")), False),
        (lambda b, x: conv(b, b.Pad(x, PADS), auto_pad="SAME_UPPER"), False),
        (lambda b, x: conv(b, b.Pad(x, [1, *PADS[1:]])), False),
        (lambda b, x: conv(b, b.Pad(x, [*PADS[:-1], -1])), False),
        (lambda b, x: b.MaxPool(b.Pad(x, PADS, -np.inf), kernel_shape=[2, 2]), True),
        (lambda b, x: b.MaxPool(b.Pad(b.Relu(x), PADS), kernel_shape=[2, 2]), True),
        (lambda b, x: b.MaxPool(b.Pad(x, PADS), kernel_shape=[2, 2]), False),
        (lambda b, x: b.MaxPool(b.Pad(b.Relu(x), PADS), kernel_shape=[1, 1]), False),
        (lambda b, x: b.AveragePool(b.Pad(x, PADS), kernel_shape=[2, 2]), True),
        (lambda b, x: b.AveragePool(b.Pad(x, PADS), kernel_shape=[3, 3], pads=[1] * 4), False),
        (lambda b, x: b.LpPool(b.Pad(x, PADS), kernel_shape=[2, 2]), True),
    ],
)
def test_padding(b, build, absorbed):
    assert ("Pad" not in b.ops(build(b, b.input("N", 2, "H", "W")))) == absorbed


@pytest.mark.parametrize(("number", "inputs"), [(0, 3), (1e-9, 6)])
def test_a_zero_initial_state_is_left_out(b, number, inputs):
    x = b.input("T", "N", 3)
    state = b.ConstantOfShape([1, b.Gather(b.Shape(x), 1), 2], value=np.array([number], "float32"))
    y = b.RNN(x, b.weight(1, 2, 3), b.weight(1, 2, 2), initial_h=state, hidden_size=2, outputs=1)
    assert len(b.optimised(y).block.nodes[-1].inputs) == inputs
