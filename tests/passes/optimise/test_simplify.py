import numpy as np
import pytest

from nd4j2onnx.emit.ir import OnnxValue
from tests.support.sketches import SIZES, run

# Long enough for both the vector and the scalar part of a kernel.
EXTREMES = [np.array([np.nan, np.inf, -np.inf, 0, 1e-30, -3, 7] * 5, "float32")]


@pytest.mark.parametrize(("op", "number"), [("Add", 0), ("Sub", 0), ("Mul", 1), ("Div", 1), ("Pow", 1)])
def test_a_neutral_operand_goes(b, op, number):
    assert b.ops(b.Abs(b.emit(op, b.input(35), number)[0]), feed=EXTREMES, tolerance=0) == ["Abs"]


@pytest.mark.parametrize(("op", "number"), [("Add", 1e-38), ("Mul", 0.9999999), ("Mul", 0), ("Pow", 0)])
def test_no_other_number_is_neutral(b, op, number):
    assert b.ops(b.emit(op, b.input(35), number)[0], feed=EXTREMES, tolerance=0) == [op]


def test_a_neutral_operand_stays_on_the_left_or_where_it_broadcasts(b):
    x = b.input("N", 1)
    assert b.ops(b.Sub(0, x), b.Div(1, x), b.Add(x, np.zeros(3, "float32"))) == ["Sub", "Div", "Add"]


def test_a_filled_operand_becomes_a_scalar_only_if_the_shape_stays(b):
    x, y = b.input("N", 3), b.input(3)
    twos = b.ConstantOfShape(b.Shape(x), value=np.array([2], "float32"))
    program = b.optimised(b.Mul(x, twos), b.Mul(y, twos))
    assert [node.inputs[1].shape for node in program.block.nodes if node.op == "Mul"] == [(), ("N", 3)]


def test_views_that_change_nothing_go(b):
    x = b.input("N", 3)
    y = b.Expand(b.Reshape(b.Identity(x), b.Shape(x)), [1, 3])
    y = b.Slice(b.Pad(b.Tile(b.Concat(y, axis=0), [1, 1]), [0] * 4), [0], [2**63 - 1], [0])
    assert b.ops(b.Abs(b.Neg(b.Neg(y)))) == ["Abs"]


def test_a_reversal_and_a_shift_keep_the_shape_but_stay(b):
    x = b.input(4)
    assert b.ops(b.Slice(x, [-1], [-9], [0], [-1]), b.Pad(x, [1, -1])) == ["Slice", "Pad"]


@pytest.mark.parametrize(
    ("source", "through", "casts"),
    [
        ("float32", "float64", 0),
        ("int32", "int64", 0),
        ("float32", "float16", 2),
        ("float32", "int32", 2),
        ("int32", "uint8", 2),
        ("int64", "float64", 2),
        ("bool", "float32", 0),
    ],
)
def test_only_a_cast_that_loses_nothing_is_undone(b, source, through, casts):
    assert b.counts(b.Cast(b.Cast(b.input(9, dtype=source), to=through), to=source))["Cast"] == casts


@pytest.mark.parametrize(
    ("build", "ops"),
    [
        (lambda b, x: b.Min(b.Max(x, -1), 6), ["Clip"]),
        (lambda b, x: b.Max(0, b.Min(6, x)), ["Clip"]),
        (lambda b, x: b.Min(b.Relu(x), 6), ["Clip"]),
        (lambda b, x: b.Max(x, 0), ["Relu"]),
        (lambda b, x: b.Relu(b.Sigmoid(x)), ["Sigmoid"]),
        (lambda b, x: b.Relu(b.Clip(x, -1, 1)), ["Clip", "Relu"]),
        (lambda b, x: b.Max(b.Min(x, -1), 1), ["Min", "Max"]),
        (lambda b, x: b.Min(b.Max(x, 1), np.nan), ["Max", "Min"]),
        (lambda b, x: b.Max(x, np.zeros((1, 1), "float32")), ["Max"]),
    ],
)
def test_clamps(b, build, ops):
    assert b.ops(build(b, b.input(35)), feed=EXTREMES, tolerance=0) == ops


def test_equal_nodes_are_shared_whatever_their_literals_are_called(b):
    x = b.input(3)
    first, second = (b.Mul(x, b.constant(np.array(2, "float32"), name)) for name in "pq")
    assert b.ops(b.Add(first, second)) == ["Mul", "Add"]


def test_random_nodes_are_not_shared(b):
    x = b.input(3)
    assert b.counts(b.Sub(*(b.RandomUniformLike(x, seed=1.0) for _ in range(2))))["RandomUniformLike"] == 2


def test_a_large_filled_tensor_is_not_written_out(b):
    assert b.ops(b.Expand(b.weight(1), [100, 100])) == ["Expand"]


@pytest.mark.parametrize("batch", [0, 2])
def test_reshape_targets_become_constants(b, batch):
    x, y = b.input("N", "T", 6), b.input("N", 2, 3)
    heads = b.Reshape(x, [b.Slice(b.Shape(x), [0], [2]), 2, 3], allowzero=1)
    flat = b.Reshape(b.Unsqueeze(y, [1]), [b.Gather(b.Shape(y), 0), 6], allowzero=1)
    rows = b.Reshape(y, [b.Mul(b.Gather(b.Shape(y), 0), 2), 3], allowzero=1)
    nodes = b.optimised(heads, flat, rows, sizes=SIZES | {"N": batch}).block.nodes
    assert [node.inputs[1].array.tolist() for node in nodes] == [[0, 0, 2, 3], [0, 6], [-1, 3]]


def test_minus_one_is_not_put_beside_a_size_that_may_be_zero(b):
    x = b.input("N", "H", "W")
    batch, height, width = (b.Gather(b.Shape(x), axis) for axis in range(3))
    assert "Concat" in b.ops(b.Reshape(x, [batch, b.Mul(height, width)], allowzero=1), sizes=SIZES | {"N": 0})


@pytest.mark.parametrize("front", [[], [1]])
def test_an_image_of_the_wrong_size_is_still_an_error(b, front):
    x = b.input("N", "H", "W")
    program = b.optimised(b.Reshape(x, [*front, b.Gather(b.Shape(x), 0), 30], allowzero=1))
    with pytest.raises(Exception, match="cannot be reshaped"):
        run(program, [np.zeros((2, 10, 6), "float32")])


def test_a_dynamic_size_is_read_once(b):
    x = b.input("N", 3)

    def column(source):
        size = b.Gather(b.Cast(b.Shape(source), to="int32"), 0)
        return b.ConstantOfShape([size, 7], value=np.ones(1, "float32"))

    assert b.ops(column(b.Abs(x)), column(b.Exp(x))) == ["Shape", "Concat", "ConstantOfShape"]


def test_rewrites_reach_into_a_loop(b):
    x = b.input("N", 3)
    assert b.ops(b.loop(x, lambda y: b.Tanh(b.Reshape(b.Mul(y, 1), b.Shape(x))))) == ["Loop", "Tanh"]


def test_a_branch_that_is_always_taken_replaces_its_if(b):
    x, branches = b.input(3), {}
    for name, op in (("then_branch", "Abs"), ("else_branch", "Exp")):
        with b.nested() as branches[name]:
            branches[name].outputs = b.emit(op, x)
    assert b.ops(b.add("If", [b.value(False)], branches, [OnnxValue("float32", (3,))])[0]) == ["Exp"]
