import numpy as np
import pytest

from tests.support.traced import Traced


def test_large_weights_come_first_in_a_product(b):
    weights = b.weight(100, 96, dtype="float64")
    program = b.optimised(b.MatMul(b.input("N", 100, dtype="float64"), weights), tolerance=1e-14)
    (product,) = [node for node in program.block.nodes if node.op == "MatMul"]
    np.testing.assert_array_equal(product.inputs[0].array, weights.array.T)


def test_small_or_shared_weights_stay(b):
    x, shared = b.input("N", 100, dtype="float64"), b.weight(100, 100, dtype="float64")
    assert b.ops(b.MatMul(b.MatMul(b.MatMul(x, shared), shared), b.weight(100, 3, dtype="float64"))) == ["MatMul"] * 3


@pytest.mark.parametrize(
    "window",
    [
        {"kernel_shape": [2, 2], "strides": [2, 2]},
        {"kernel_shape": [3, 1], "strides": [2, 3]},
        {"kernel_shape": [2, 3], "dilations": [3, 2]},
        {"kernel_shape": [1, 1]},
    ],
    ids=str,
)
def test_a_pooling_becomes_maxima_of_slices(b, window):
    assert "MaxPool" not in b.ops(b.MaxPool(b.input("N", 2, "H", "W", dtype="float64"), **window), tolerance=0)


def test_a_padded_pooling_stays(b):
    assert b.ops(b.MaxPool(b.input("N", 2, "H", dtype="float64"), kernel_shape=[2], pads=[1, 0])) == ["MaxPool"]


@pytest.mark.parametrize("also_read", [None, "sums", "rectified"])
def test_a_bias_and_a_relu_give_the_same_after_the_pooling(also_read):
    def network(g, x, w, bias):
        layers = {"sums": g.Conv(x, w, bias)}
        layers["rectified"] = g.Relu(layers["sums"])
        pooled = g.MaxPool(layers["rectified"], kernel_shape=[2, 2], strides=[2, 2])
        return [pooled, layers[also_read]] if also_read else [pooled]

    random = np.random.default_rng(0)
    shapes = {"x": (2, 2, 7, 8), "w": (3, 2, 3, 2), "bias": (3,)}
    feed = {name: random.uniform(-1, 1, shape) for name, shape in shapes.items()}
    quick, plain = (Traced(network, feed, {"x": [0, 2, 3]}, optimize=each) for each in (True, False))
    ops = [node.op_type for node in quick.model.graph.node]
    assert ops.count("MatMul") == 1
    assert also_read or ops[-2:] == ["Add", "Relu"]
    for actual, expected in zip(quick.run(feed), plain.run(feed), strict=True):
        np.testing.assert_array_equal(actual, expected)
