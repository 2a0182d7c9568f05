"""One test for each kind of fault that the fuzzer found: well-formed files whose content makes no sense."""

import numpy as np
import pytest

import nd4j2onnx
from nd4j2onnx import ConversionError
from tests.support import flat
from tests.support.traced import Traced
from tests.test_graphdef import node, placeholder
from tests.test_schema_files import ENTRY, checked

X, Y, Z = flat.variable("x", 1, flat.PLACEHOLDER, [2]), flat.variable("y", 2), flat.variable("z", 3)
WIRING = {
    "'y'.* depends on its own result": ([X, Y, Z], [flat.op("y", "add", [1, 2]), flat.op("z", "add", [2, 2])]),
    r"'y'.* input \(9, 0\) is not among the variables": ([X, Y], [flat.op("y", "add", [1, 9])]),
    "output 'z' is missing": ([X, Y], [flat.op("z", "add", [1, 1])]),
    "'y' has no value": ([X, Y, Z], [flat.op("z", "add", [1, 2])]),
    "variable 'x' has no name and id of its own": ([X, flat.variable("x", 2)], []),
    "'y' .* defined twice": ([X, Y], [flat.op("y", "add", [1, 1]), flat.op("y", "multiply", [1, 1])]),
}


@pytest.mark.parametrize("cause", WIRING)
def test_broken_samediff_wiring_is_named(tmp_path, cause):
    (tmp_path / "model").write_bytes(flat.graph(*WIRING[cause]))
    with pytest.raises(ConversionError, match=cause):
        nd4j2onnx.convert(tmp_path / "model", outputs=["z"] if Z in WIRING[cause][0] else None)


def test_an_attribute_of_the_wrong_kind(tmp_path):
    (tmp_path / "model").write_text(placeholder() + node("y", "LeakyRelu", "x", alpha='s: "steep"'))
    with pytest.raises(ConversionError, match="alpha must be a number, not 'steep'"):
        nd4j2onnx.convert(tmp_path / "model")


def ones(g, *shape, dtype="float32"):
    return g.tensor(np.ones(shape, dtype))


# Each takes an input x of the shape [2, 3, 4].
OPS = {
    "r must have rank 2": lambda g, x: g.lstm_steps(x, ones(g, 4, 8), ones(g)),
    "state must have rank 2": lambda g, x: g.rnn_steps(x, ones(g, 4, 2), ones(g, 2, 2), h0=ones(g), mask=ones(g, 2, 3)),
    "state starts with the shape": lambda g, x: g.lstm_steps(
        x, ones(g, 4, 8), ones(g, 2, 8), c0=ones(g, 1, 2), clip=1.0
    ),
    "an index has 1 entries": lambda g, x: g.create_view(x, g.tensor([0])),
    "is incomplete": lambda g, x: g.create_view(x, g.tensor([1, 0, 0, 1])),
    "blocks .* must be positive": lambda g, x: g.batch_to_space_nd(x, g.tensor([[-1], [-2]]), g.tensor([0] * 4)),
    "right side .* does not fit": lambda g, x: g.triangular_solve(ones(g, 2, 2), x),
    "not an order of the axes": lambda g, x: g.reorder(x, perm=[1, 0]),
    r"limit of 2\^56 elements": lambda g, x: g.pad_with(x, [0, 0, 0], [2**30, 2**30, 2**30]),
    r"the shape \[-3, 2\]": lambda g, x: g.broadcast(g.sum_over(x), [g.tensor(-3), 2]),
    "does not fit 64 bits": lambda g, x: g.pad_with(x, [0, 0, 0], [0, 0, 2**64]),
    "is given nan": lambda g, x: g.squeeze(x, g.tensor([np.nan])),
    "is given an empty array": lambda g, x: g.concat(x, x, ones(g, 0, dtype="int32"), axis_is_last_input=True),
    "axis 9223372036854775807 is out of range": lambda g, x: g.take(x, [0], axis=2**63 - 1),
    "needs numbers, but is given strings": lambda g, x: g.range(listed=[1.0, 3.0], to="string"),
    "is given the text": lambda g, x: g.call("tf.Bucketize", x, boundaries="steep"),
    "lengths must have rank 1": lambda g, x: g.call("tf.TensorListSplit", x, g.tensor([-1]), g.tensor(2)),
    "beside a size of 0": lambda g, x: g.view(g.narrow(x, 0, 0), [0, -1]),
    "where .* is due": lambda g, x: g.crop_and_resize(
        ones(g, 1, 4, 4, 1), g.view(x, [6, 4]), ones(g, 1, 1, dtype="int32"), g.tensor([2, 2])
    ),
}


@pytest.mark.parametrize("cause", OPS)
def test_inputs_that_do_not_fit_an_op(cause):
    with pytest.raises(ConversionError, match=cause) as refusal:
        Traced(OPS[cause], {"x": np.ones((2, 3, 4), np.float32)})
    assert refusal.value.__cause__ is None


def test_an_axis_that_is_named_twice_is_reduced_once():
    def pooled(g, x):
        planes = g.Conv(g.reorder(x, perm=[0, 3, 1, 2]), g.tensor(np.eye(2, dtype=np.float32)[..., None, None]))
        return g.reduce_mean(g.reorder(planes, perm=[0, 2, 3, 1]), axes=[-2, 2])

    feed = {"x": np.arange(24, dtype=np.float32).reshape(1, 3, 4, 2)}
    np.testing.assert_allclose(Traced(pooled, feed).run(feed)[0], feed["x"].mean(2), strict=True)


def test_sizes_broadcast_against_a_tensor_of_open_shape():
    def added(g, x):
        return g.view(g.add_axes(g.Shape(x), axes=[1]) + g.view(x, [x.dim(0), 3]), [-1])

    feed = {"x": np.ones((2, 3), np.int64)}
    assert Traced(added, feed, {"x": [0]}).run(feed)[0].tolist() == [3, 3, 3, 4, 4, 4]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("lower: x * dims(x)[2]", r"it needs entry 2 of `dims\(x\)`, which is \[2, 3\]"),
        ("lower: 'a, b, c = dims(x); x'", r"`dims\(x\)` must have 3 entries"),
        ("lower: x * (1 // (ndim(x) - 2))", "has no finite value for 1 and 0"),
        ("lower: x * len('%999999999d' % 1)", "does not format text"),
        ("lower: unbroadcast(x, 1)", r"`unbroadcast\(x, 1\)` in the rule of mine"),
        ("lower: Mul(None, x)", "Mul lacks its input A"),
        ("lower: '[]'", "gives no tensor"),
    ],
)
def test_a_mistake_in_a_rule_is_shown(tmp_path, lines, cause):
    with pytest.raises(ConversionError, match=cause):
        checked(tmp_path, f"{ENTRY}    {lines}\n")
