"""Inputs and arguments that do not fit an op are refused with the cause."""

import numpy as np
import pytest

from nd4j2onnx import ConversionError
from tests.support.traced import Traced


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
    "an empty list has no minimum": lambda g, x: g.call("tf.QuantizedConcat", g.tensor(0)),
    "needs a minimum and a maximum": lambda g, x: g.call("tf.QuantizedConcat", g.tensor(0), x, x, x, x),
    "needs text, but is given float16": lambda g, x: g.call("StringNormalizer", ones(g, 2, dtype="float16")),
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
