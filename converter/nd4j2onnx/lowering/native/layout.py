"""The rules of schemas/shape.yaml that need Python."""

from __future__ import annotations

import math
from typing import Any

from nd4j2onnx.emit import shapes
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.lowering.native import rule
from nd4j2onnx.lowering.tensor import Size, Tensor, as_constant
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.builtins import check_count, integers, like, same, sizes_of, wrap

C_ORDER, FORTRAN_ORDER = ord("c"), ord("f")
CONSTANT, REFLECT, SYMMETRIC = range(3)


def one_integer(operand: Any) -> int:
    """The first entry of a constant of any rank."""
    if not (numbers := integers(operand)):
        raise ConversionError("it needs an axis, but is given an empty array")
    return numbers[0]


def may_be_negative(size: Size) -> bool:
    """False for a number from 0 up, and for a scalar that is known to be the size of an axis."""
    if isinstance(size, int):
        return size < 0
    return size.value.sizes is None or None in size.value.sizes.flat


def _chosen_axis(axis: int | None, place: Any) -> int:
    return axis if axis is not None else 0 if place is None else one_integer(place)


@rule
def shapes_of(g: Tracer, xs: list[Tensor], to: str) -> list[Tensor]:
    return [g.shape_of(x, to=to) for x in xs]


@rule
def reduction_shape(g: Tracer, shape: Tensor, axes: Any, keep: bool, at_least_matrix: bool) -> Tensor:
    sizes = sizes_of(g, shape)
    reduced = wrap(integers(axes) or None, len(sizes))
    left = [1 if axis in reduced else size for axis, size in enumerate(sizes) if keep or axis not in reduced]
    if at_least_matrix and len(left) < 2:
        ones = [1] * (2 - len(left))
        left = [*ones, *left] if 0 in reduced else [*left, *ones]
    return g.tensor(left, "int64")


@rule
def reshape(g: Tracer, x: Tensor, shape: Any, sizes: list[int]) -> Tensor:
    if shape is None:
        shape = sizes[1:] if sizes[:1] in ([-C_ORDER], [-FORTRAN_ORDER]) else sizes
    target = g.view(g.tensor(shape, "int64"), [-1])
    if target.array is not None and 0 in target.array and -1 in target.array:
        # ONNX cannot divide by the 0. ND4J and TensorFlow leave the zeros of both shapes out.
        others = math.prod(size for size in target.const() if size > 0)
        rest = math.prod(size or 1 for size in as_constant(x.dims())) // others
        target = g.tensor([rest if size == -1 else size for size in target.const()])
    return g.view(x, target)


@rule
def expand_dims(g: Tracer, x: Tensor, place: Any, axis: int | None) -> Tensor:
    if axis is not None or not isinstance(place, Tensor) or place.array is not None:
        return g.add_axes(x, axes=[0 if x.value.shape == () else _chosen_axis(axis, place)])
    at, positions = g.scalar(place, "int64") % (x.ndim + 1), g.iota(x.ndim + 1)
    return g.view(x, g.where(positions < at, g.tensor([*x.dims(), 1]), g.where(positions > at, [1, *x.dims()], 1)))


@rule
def squeeze(g: Tracer, x: Tensor, places: Any, axes: list[int]) -> Tensor:
    axes = axes or ([] if places is None else integers(places))
    shape = x.value.shape
    if not axes and shapes.static(shape) is None:
        # Which axes go, and so the rank, shows only at run time.
        return g.view(x, g.Shape(g.Squeeze(x))) if x.tracked else g.Squeeze(x)
    if shape is None:
        return g.drop_axes(x, axes=axes)
    named = wrap(axes, x) if axes and shape else range(x.ndim)
    return g.drop_axes(x, axes=sorted({axis for axis in named if shape[axis] == 1 or isinstance(shape[axis], str)}))


@rule
def concat(g: Tracer, xs: list[Any], axis: int, axis_is_last_input: bool) -> Tensor:
    if axis_is_last_input and xs:
        xs, axis = xs[:-1], one_integer(xs[-1])
    if not xs:
        raise ConversionError("it has nothing to join")
    parts = [g.add_axes(x, axes=[0]) if x.value.shape == () else x for x in map(g.tensor, xs)]
    filled = [part for part in parts if not _adds_nothing(part, axis)]
    return g.join(*(filled or parts[:1]), axis=axis)


def _adds_nothing(part: Tensor, axis: int) -> bool:
    # ND4J's empty array has no shape of its own, and arrives as an empty vector.
    return part.value.shape is not None and (part.shape == (0,) or part.shape[wrap(axis, part)] == 0)


@rule
def flatten(g: Tracer, xs: list[Tensor], order: int) -> Tensor:
    if order not in (C_ORDER, FORTRAN_ORDER):
        raise ConversionError(f"its order is {order}, which is the code of neither 'c' nor 'f'")
    return g.concat(*(g.view(g.permute(x) if order == FORTRAN_ORDER else x, [-1]) for x in xs))


@rule
def split(g: Tracer, x: Any, place: Any, count: int, axis: int | None) -> list[Tensor]:
    x = g.tensor(x)
    if place is not None and x.value.shape in ((), (1,), (1, 1)):
        x, place = g.tensor(place), x
    axis = _chosen_axis(axis, place)
    length = x.dim(axis)
    check_count(count, "pieces")
    if not count or (isinstance(length, int) and length % count):
        raise ConversionError(f"axis {axis} of {shapes.describe(x.shape)} does not divide into {count} equal pieces")
    size = length // count if isinstance(length, int) else g.Div(length, count)
    return list(g.call("chop", x, [size] * count, axis=axis))


@rule
def split_v(g: Tracer, x: Tensor, sizes: Any, place: Any, axis: int | None) -> list[Tensor]:
    axis, lengths = _chosen_axis(axis, place), sizes_of(g, sizes)
    count, spare = len(lengths), x.dim(axis) - sum(lengths)
    if any(same(length, -1) for length in lengths):
        lengths = [spare - 1 if same(length, -1) else length for length in lengths]
    else:
        lengths = [g.where(g.less(each, 0), spare - 1, each) if may_be_negative(each) else each for each in lengths]
        rest = x.dim(axis) - sum(lengths)
        lengths += [] if same(rest, 0) else [rest]
    return list(g.call("chop", x, lengths, axis=axis))[:count]


def _multiples(g: Tracer, x: Tensor, multiples: Any, repeats: list[int]) -> Tensor:
    if multiples is None or (repeats and len(repeats) == x.ndim):
        multiples = repeats
    vector = g.view(g.tensor(multiples, "int64"), [-1])
    if x.value.shape is not None and isinstance(vector.shape[0], int) and vector.shape[0] != x.ndim:
        raise ConversionError(f"it has {vector.shape[0]} repeats for a tensor of rank {x.ndim}")
    return vector


@rule
def tile(g: Tracer, x: Tensor, multiples: Any, repeats: list[int]) -> Tensor:
    vector = _multiples(g, x, multiples, repeats)
    return x if vector.array is not None and (vector.array == 1).all() else g.Tile(x, vector)


@rule
def tile_gradient(g: Tracer, x: Tensor, multiples: Any, repeats: list[int], grad: Tensor) -> Tensor:
    counts = sizes_of(g, g.assume(_multiples(g, x, multiples, repeats), [x.ndim]))
    interleaved = [size for pair in zip(counts, x.dims(), strict=True) for size in pair]
    return g.sum_over(g.view(grad, interleaved), axes=list(range(0, 2 * x.ndim, 2)))


@rule
def repeat(g: Tracer, x: Tensor, repeats: list[int], axis: int) -> Tensor:
    if min(repeats, default=-1) < 0:
        raise ConversionError("a number of repeats is missing or negative")
    if len(repeats) == 1:
        return g.take(x, g.Div(g.iota(x.dim(axis) * repeats[0]), repeats[0]), axis=axis)
    if isinstance(x.dim(axis), int) and x.dim(axis) != len(repeats):
        raise ConversionError(f"it has {len(repeats)} repeats for an axis of size {x.dim(axis)}")
    return g.take(x, g.join(*(g.full([n], value=at, to="int64") for at, n in enumerate(repeats))), axis=axis)


@rule
def meshgrid(g: Tracer, xs: list[Tensor], cartesian: bool) -> list[Tensor]:
    vectors = [g.view(like(g, x, xs[0]), [-1]) for x in xs]
    places = list(range(len(xs)))
    if cartesian:
        places[:2] = reversed(places[:2])
    grid = [vectors[place].dim(0) for place in places]
    return [
        g.broadcast(g.add_axes(vector, axes=[axis for axis in places if axis != place]), grid)
        for vector, place in zip(vectors, places, strict=True)
    ]


@rule
def pad(g: Tracer, x: Tensor, paddings: Any, filler: Any, mode: int, value: float) -> Tensor:
    paddings = g.tensor(paddings)
    if shapes.static(paddings.value.shape) is None:
        paddings = g.view(paddings, [x.ndim, 2])
    amounts = sizes_of(g, paddings)
    before, after = amounts[::2], amounts[1::2]
    if x.value.shape == () and amounts:
        x = g.view(x, [1])
    if x.value.shape is not None and len(amounts) != 2 * x.ndim:
        raise ConversionError(f"it has {len(amounts)} paddings for a tensor of rank {x.ndim}")
    if mode == CONSTANT:
        constant = g.view(like(g, value if filler is None else filler, x), [])
        is_default = constant.array is not None and not constant.tracked and not any(constant.array.tobytes())
        return g.pad_with(x, before, after, None if is_default else constant)
    if mode not in (REFLECT, SYMMETRIC):
        raise ConversionError(f"its mode is {mode}, but only 0, 1 and 2 exist")
    if mode == REFLECT and not x.tracked:
        return g.Pad(x, [*before, *after], mode="reflect")
    for axis, ends in enumerate(zip(before, after, strict=True)):
        if not same(list(ends), [0, 0]):
            x = g.take(x, _mirrored(g, x.dim(axis), *ends, repeats_edge=mode == SYMMETRIC), axis=axis)
    return x


def _mirrored(g: Tracer, length: Size, before: Size, after: Size, *, repeats_edge: bool) -> Tensor:
    """For each cell of a padded axis, the index that it copies."""
    edge = int(repeats_edge)
    cells = g.Range(g.tensor(-before, "int64"), length + after, 1)
    folded = g.Max(cells, -edge - cells)
    return g.Min(folded, 2 * length + (edge - 2) - folded)
