import numpy as np
import pytest

from nd4j2onnx.emit.ir import Program
from tests.support.sketches import NCHW, NHWC, Sketch, optimised
from tests.support.traced import Traced


def excited(b, x):
    squeezed = b.Reshape(b.ReduceMean(x, [1, 2], keepdims=0), [b.Gather(b.Shape(x), 0), 1, 1, 4])
    return b.Mul(x, b.Sigmoid(b.conv_last(b.Relu(b.conv_last(squeezed, 2)), 4)))


BETWEEN_CONVOLUTIONS = {
    "elementwise": lambda b, x: b.Where(b.Less(x, b.weight(4)), b.Clip(b.Tanh(x), -0.5, 0.5), b.PRelu(x, b.weight(4))),
    "residual": lambda b, x: b.Add(x, b.conv_last(x, 4)),
    "concat and split": lambda b, x: b.Concat(*b.emit("Split", x, [1, 3], axis=-1, outputs=2)[::-1], x, axis=3),
    "pad": lambda b, x: b.Pad(x, [0, 1, 2, 0, 0, 0, 1, 0], mode="reflect"),
    "pad of some axes": lambda b, x: b.Pad(x, [1, 2], 1, [-2]),
    "slice": lambda b, x: b.Slice(x, [1, 1], [4, 3], [2, -1]),
    "slice of the first axes": lambda b, x: b.Slice(x, [0, 1], [1, 3]),
    "reduction": lambda b, x: b.Sub(x, b.ReduceMax(x, [-1])),
    "softmax": lambda b, x: b.Softmax(x),
    "scales": lambda b, x: b.Resize(x, None, np.array([1, 2, 3, 1], "float32"), mode="linear"),
    "sizes": lambda b, x: b.Resize(x, None, None, [b.Gather(b.Shape(x), 0), 7, 9, 4]),
    "tile": lambda b, x: b.Tile(x, [1, 2, 1, 3]),
    "gather": lambda b, x: b.Gather(x, [3, 0], axis=3),
    "cumulative sum": lambda b, x: b.CumSum(x, 1),
    "squeeze and excite": excited,
}


@pytest.mark.parametrize("image", [(5, 6), ("H", "W")])
@pytest.mark.parametrize("step", BETWEEN_CONVOLUTIONS)
def test_a_channels_last_network_keeps_one_transpose_at_each_end(b, step, image):
    y = BETWEEN_CONVOLUTIONS[step](b, b.conv_last(b.input("N", *image, 3), 4))
    ops = b.ops(b.conv_last(y, 2))
    assert (ops[0], ops[-1], ops.count("Transpose")) == ("Transpose", "Transpose", 2)


def test_the_ends_of_a_network_are_fused_too(b):
    y = b.conv_last(b.Pad(b.input("N", 5, 6, 3), [0, 1, 1, 0] * 2), 4, 3)
    y = b.Softmax(b.Relu(b.Add(y, b.weight(4))))
    assert b.ops(y) == ["Transpose", "Conv", "Relu", "Transpose", "Softmax"]


def test_a_global_pooling_needs_no_transpose(b):
    y = b.ReduceMean(b.Relu(b.conv_last(b.input("N", 5, 6, 3), 4)), [1, 2], keepdims=0)
    assert b.ops(y) == ["Transpose", "Conv", "Relu", "GlobalAveragePool", "Reshape"]


def test_convolutions_along_one_axis(b):
    x = b.input("N", 7, 3)
    for _ in range(3):
        x = b.Relu(b.Add(b.Squeeze(b.conv_last(b.Unsqueeze(x, [1]), 3), [1]), b.weight(3)))
    counts = b.counts(x)
    assert (counts["Transpose"], counts["Add"]) == (2, 0)


def test_stacked_lstms_have_no_transpose_between_them(b):
    x = b.input("N", 4, "T")
    for _ in range(3):
        y = b.LSTM(b.Transpose(x, perm=(2, 0, 1)), b.weight(1, 16, 4), b.weight(1, 16, 4), hidden_size=4)
        x = b.Mul(b.Transpose(b.Squeeze(y, [1]), perm=(1, 2, 0)), b.weight(4, 1))
    ops = b.ops(x)
    assert "Transpose" not in ops[ops.index("LSTM") : -ops[::-1].index("LSTM")]


def test_transposes_meet_through_a_dense_layer(b):
    y = b.Softmax(b.Add(b.MatMul(b.Transpose(b.input("T", "N", 8), perm=(1, 0, 2)), b.weight(8, 3)), b.weight(3)))
    assert b.ops(b.Transpose(y, perm=(0, 2, 1))) == ["MatMul", "Add", "Softmax", "Transpose"]


def test_a_dense_layer_keeps_its_features_last(b):
    y = b.MatMul(b.Transpose(b.input("N", 3, 3), perm=(0, 2, 1)), b.weight(3, 3))
    assert b.counts(b.Transpose(y, perm=(0, 2, 1)))["Transpose"] == 2


def test_a_mean_over_an_image_of_any_size_stays_a_reduction(b):
    x = b.input("N", 3, "H", "W")
    means = (b.ReduceMean(each, [2, 3]) for each in (x, b.Relu(b.Conv(x, b.weight(2, 3, 1, 1)))))
    assert b.ops(*means) == ["Conv", "Relu", "ReduceMean", "ReduceMean"]


def test_a_transpose_is_not_multiplied(b):
    x = b.Transpose(b.input(2, 3, 4), perm=(2, 0, 1))
    assert b.counts(b.Abs(x), b.Exp(x), b.Add(x, b.input(4, 2, 3)))["Transpose"] == 1


def test_a_resize_is_not_moved_to_axes_that_runtimes_lack(b):
    y = b.Resize(b.Transpose(b.input(1, 4, 4, 2), perm=NCHW), None, np.array([1, 1, 2, 2], "float32"), mode="cubic")
    assert b.ops(b.Transpose(y, perm=NHWC)) == ["Transpose", "Resize", "Transpose"]


def test_transposes_cancel_inside_a_loop(b):
    y = b.loop(b.input("N", 5, 6, 3), lambda x: b.conv_last(b.Tanh(b.conv_last(x, 4)), 3))
    assert b.counts(y)["Transpose"] == 2


def test_a_moved_value_keeps_its_name(b):
    y = b.Relu(b.conv_last(b.input("N", 5, 6, 3), 4))
    y.name = "activation"
    nodes = b.optimised(b.conv_last(y, 2)).block.nodes
    assert [node.outputs[0].name for node in nodes if node.op == "Relu"] == ["activation"]


def test_a_deep_graph_needs_no_recursion(b):
    y = b.input("N", 5, 6, 3)
    for _ in range(1500):
        y = b.Transpose(b.Tanh(b.Transpose(y, perm=NCHW)), perm=NHWC)
    b.block.outputs = [y]
    assert [node.op for node in optimised(Program(b.block, b.opset, ["x"], ["y"])).block.nodes] == ["Tanh"] * 1500


def random_step(b, x, others):
    random, rank = b.random, len(x.shape)
    axis = int(random.integers(-rank, rank))
    alike = [y for y in others if y.shape == x.shape[rank - len(y.shape) :]]
    y = alike[random.integers(len(alike))]
    tail = [size if isinstance(size, int) and random.random() < 0.6 else 1 for size in x.shape[axis:]]
    steps = [
        *[lambda: b.Transpose(x, perm=random.permutation(rank).tolist())] * 6,
        lambda: b.Tanh(x),
        lambda: b.Add(y, x),
        lambda: b.Sub(x, y),
        lambda: b.Mul(x, b.weight(*tail)),
        lambda: b.Add(b.weight(*tail), x),
        lambda: b.Concat(x, y if y.shape == x.shape else x, axis=axis),
        lambda: b.ReduceSum(x, [axis], keepdims=int(rank == 1 or random.integers(2))),
        lambda: b.Softmax(x, axis=axis),
        lambda: b.Unsqueeze(x, [axis]) if rank < 5 else x,
        lambda: b.Squeeze(x, [x.shape.index(1)]) if 1 in x.shape and rank > 1 else x,
        lambda: b.Gather(x, -1, axis=axis) if rank > 1 else x,
        lambda: b.Slice(x, [-1], [-99], [axis], [-2]),
        lambda: b.Pad(x, random.integers(0, 2, 2 * rank).tolist()),
        lambda: b.Flatten(x, axis=axis),
        lambda: b.Expand(b.ReduceMax(x, [axis]), b.Shape(x)),
        lambda: b.MatMul(x, b.weight(x.shape[-1], 3)) if isinstance(x.shape[-1], int) else x,
        lambda: (
            b.Conv(x, b.weight(3, x.shape[1], *[1] * (rank - 2))) if rank > 2 and isinstance(x.shape[1], int) else x
        ),
    ]
    return steps[random.integers(len(steps))]()


@pytest.mark.parametrize("seed", range(150))
def test_a_random_graph_keeps_its_values(seed):
    b = Sketch(seed)
    values = [b.input(*[("N", 3, 3, 2), (3, 3, 3), ("N", "T", 1, 3)][seed % 3])]
    for _ in range(20):
        values.append(random_step(b, values[-min(len(values), b.random.geometric(0.8))], values))
    b.optimised(values[-1], values[-2], values[10], tolerance=1e-4)


def test_an_axis_that_is_named_twice_is_reduced_once():
    def pooled(g, x):
        planes = g.Conv(g.reorder(x, perm=[0, 3, 1, 2]), g.tensor(np.eye(2, dtype=np.float32)[..., None, None]))
        return g.reduce_mean(g.reorder(planes, perm=[0, 2, 3, 1]), axes=[-2, 2])

    feed = {"x": np.arange(24, dtype=np.float32).reshape(1, 3, 4, 2)}
    np.testing.assert_allclose(Traced(pooled, feed).run(feed)[0], feed["x"].mean(2), strict=True)
