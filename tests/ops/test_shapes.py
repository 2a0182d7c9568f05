"""What recorded cases cannot show: the slices and rolls that ND4J gets wrong, and what is known during conversion."""

import numpy as np
import pytest

from nd4j2onnx import ConversionError
from nd4j2onnx.emit import ir
from nd4j2onnx.emit.export import export
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.options import Options
from nd4j2onnx.pipeline import finish
from nd4j2onnx.proof.runtime import Session
from nd4j2onnx.rules.tensor import Tensor
from nd4j2onnx.table.table import builtin_table
from tests.support.traced import Traced

X = np.arange(60, dtype="float32").reshape(3, 4, 5)


class Model:
    def __init__(self, shape):
        self.g = Tracer(builtin_table(), Options())
        self.feed = {}
        self.x = self.given(X, shape)

    def given(self, values, shape=None):
        array = self.feed[f"x{len(self.feed)}"] = np.asarray(values)
        self.g.builder.block.inputs.append(ir.OnnxValue(array.dtype.name, shape or array.shape))
        return Tensor(self.g, self.g.builder.block.inputs[-1])

    def run(self, result):
        self.g.builder.block.outputs = [result.value]
        program = finish(ir.Program(self.g.builder.block, 18, list(self.feed), ["y"]), Options())
        return Session(export(program, {}).whole()).run(self.feed)["y"]


def encoded(index):
    """A numpy index as strided_slice's begins, ends and strides, and its masks."""
    masks = dict.fromkeys(["begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask"], 0)
    bounds = []
    for at, item in enumerate(index):
        if isinstance(item, slice):
            masks["begin_mask"] |= (item.start is None) << at
            masks["end_mask"] |= (item.stop is None) << at
            bounds.append((item.start or 0, item.stop or 0, item.step or 1))
        else:
            masks[{None: "new_axis_mask", ...: "ellipsis_mask"}.get(item, "shrink_axis_mask")] |= 1 << at
            bounds.append((item if isinstance(item, int) else 0, 0, 1))
    return [list(column) for column in zip(*bounds, strict=True)], masks


@pytest.mark.parametrize("at_run_time", [False, True])
@pytest.mark.parametrize(
    "index",
    [
        np.s_[::-1, 3:0:-2],
        np.s_[-9::-1, 9::-1],
        np.s_[..., 1:9:2],
        np.s_[None, -1, ..., None, 2],
        np.s_[1, 2, ..., -3],
        np.s_[..., 0, None, -1],
        np.s_[2:1, :, -9:9],
    ],
    ids=str,
)
def test_strided_slice_is_numpy_indexing(index, at_run_time):
    model = Model(("a", "b", "c") if at_run_time else X.shape)
    bounds, masks = encoded(index)
    result = model.g.strided_slice(model.x, *(map(model.given, bounds) if at_run_time else bounds), **masks)
    np.testing.assert_array_equal(model.run(result), X[index], strict=True)


@pytest.mark.parametrize("shift", [-61, -3, 0, 4, 7])
@pytest.mark.parametrize("axes", [[], [-1], [0, 1, 0]])
def test_roll_is_numpy_roll(shift, axes):
    model = Model(("batch", 4, 5))
    result = model.g.roll(model.x, shift=shift, axes=axes)
    assert result.shape == model.x.shape
    np.testing.assert_array_equal(model.run(result), np.roll(X, shift, axes or None))


def test_shape_arithmetic_keeps_what_is_known():
    model = Model(("batch", 4, 5))
    g, shape = model.g, model.g.shape_of(model.x, to="int32")
    batch, rows = (g.strided_slice(shape, [axis], [axis + 1], [1], shrink_axis_mask=1) for axis in (0, 1))
    target = g.concat(g.stack(batch, rows * 5), g.tensor([1], "int32"))
    assert g.reshape(model.x, target).shape == ("batch", 20, 1)
    assert g.fill(g.reverse(shape, axes=[0]), value=1).shape == (5, 4, "batch")
    assert g.slice(model.x, [0, model.given(1), 0], [-1, 2, -1]).shape == ("batch", 2, 5)
    assert g.tile(g.expand_dims(g.tensor([1.0, 2.0]), axis=0), [batch, 1]).shape == ("batch", 2)


def test_a_reshape_that_no_batch_size_fits_is_refused():
    model = Model(("batch", 4, 5))
    g, shape = model.g, model.g.shape_of(model.x)
    assert g.reshape(g.tensor(X), shape).shape == ("batch", 4, 5)
    with pytest.raises(ConversionError, match=r"\[30\] cannot be reshaped to \[batch, 4, 5\]"):
        g.reshape(model.given(np.zeros(30, "float32")), shape)


def test_axes_computed_from_constants_are_constant():
    g = Model(X.shape).g
    free, _ = g.call("listdiff", g.range(listed=[4]), g.tensor([3, 1], "int32"))
    assert free.const() == [0, 2]
    assert g.invert_permutation(g.tensor([1, 2, 0])).const() == [2, 0, 1]
    assert g.dynamic_stitch(g.iota(3), g.tensor([1]), g.tensor([3, 4, 5]), g.tensor([1])).const() == [3, 1, 5]


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda g, x: g.split(x, count=2, axis=2), "does not divide into 2"),
        (lambda g, x: g.tile(x, repeats=[2]), "1 repeats for a tensor of rank 3"),
        (lambda g, x: g.pad(x, [[1, 1]] * 3, mode=3), "its mode is 3"),
        (lambda g, x: g.strided_slice(x, [0], [1], [0]), "a stride is 0"),
        (lambda g, x: g.strided_slice(x, [0, 0], [0, 0], ellipsis_mask=3), "more than one ellipsis"),
        (lambda g, x: g.scatter_update(x, [3], 0.0), "out of range for 3 rows"),
        (lambda g, x: g.range(listed=[0, 5, 0]), "its step is 0"),
    ],
)
def test_impossible_arguments_are_refused(build, cause):
    model = Model(X.shape)
    with pytest.raises(ConversionError, match=cause):
        build(model.g, model.x)


def test_sizes_broadcast_against_a_tensor_of_open_shape():
    def added(g, x):
        return g.view(g.add_axes(g.Shape(x), axes=[1]) + g.view(x, [x.dim(0), 3]), [-1])

    feed = {"x": np.ones((2, 3), np.int64)}
    assert Traced(added, feed, {"x": [0]}).run(feed)[0].tolist() == [3, 3, 3, 4, 4, 4]
