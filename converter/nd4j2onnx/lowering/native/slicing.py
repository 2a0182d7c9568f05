"""The rules of schemas/indexing.yaml that need Python."""

from __future__ import annotations

from typing import Any, NamedTuple

from nd4j2onnx.emit import shapes
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.lowering.native import rule
from nd4j2onnx.lowering.native.layout import may_be_negative, one_integer
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.builtins import integers, limits, prod, same, sizes_of, wrap
from nd4j2onnx.rules.tensor import Size, Tensor, as_constant

BEFORE_FIRST, AFTER_LAST = limits("int64")
# The kinds of index in create_view.
POINT, INTERVAL, ALL, NEW_AXIS = range(4)


class Interval(NamedTuple):
    """start:stop:step on one axis, as ONNX's Slice reads it."""

    axis: int
    start: Size
    stop: Size
    step: Size = 1

    def is_whole(self, x: Tensor) -> bool:
        if not same([self.start, self.step], [0, 1]):
            return False
        return same(self.stop, AFTER_LAST) or (x.value.shape is not None and same(self.stop, x.dim(self.axis)))


def cut(g: Tracer, x: Tensor, intervals: list[Interval]) -> Tensor:
    intervals = [each for each in intervals if not each.is_whole(x)]
    if not x.tracked:
        return _slice(g, x, intervals) if intervals else x
    for each in intervals:
        if isinstance(each.step, int):
            x = g.narrow(x, each.start, each.stop, axis=each.axis, step=each.step)
        else:
            kept = _slice(g, g.iota(x.dim(each.axis)), [Interval(0, each.start, each.stop, each.step)])
            x = g.take(x, kept, axis=each.axis)
    return x


def _slice(g: Tracer, x: Tensor, intervals: list[Interval]) -> Tensor:
    axes, starts, stops, steps = map(list, zip(*((i.axis, i.start, i.stop, i.step) for i in intervals), strict=True))
    return g.Slice(x, starts, stops, axes, None if same(steps, [1] * len(steps)) else steps)


def _one_for_each_axis(g: Tracer, x: Tensor, vector: Any) -> list[Size]:
    vector = g.tensor(vector)
    sizes = sizes_of(g, vector if shapes.static(vector.value.shape) else g.view(vector, [x.ndim]))
    if x.value.shape is not None and len(sizes) != x.ndim:
        raise ConversionError(f"it has {len(sizes)} bounds for a tensor of rank {x.ndim}")
    return sizes


@rule
def block(g: Tracer, x: Tensor, begin: Any, size: Any, bounds: list[int]) -> Tensor:
    if size is None:
        begin, size = bounds[: x.ndim], bounds[x.ndim : 2 * x.ndim]
    starts, lengths = (_one_for_each_axis(g, x, each) for each in (begin, size))
    intervals = []
    for axis, (start, length) in enumerate(zip(starts, lengths, strict=True)):
        stop = AFTER_LAST if same(length, -1) else length if same(start, 0) else start + length
        if isinstance(length, Tensor) and may_be_negative(length):
            stop = g.where(length < 0, g.tensor(AFTER_LAST), stop)
        intervals.append(Interval(axis, start, stop))
    result = cut(g, x, intervals)
    if result is x:
        return x
    # Unlike ONNX's Slice, the op demands that the block fits, so its sizes are the result's.
    inferred = result.value.shape or [None] * len(lengths)
    return g.assume(result, [a if may_be_negative(b) else b for a, b in zip(inferred, lengths, strict=True)])


@rule
def strided_slice(
    g: Tracer,
    x: Tensor,
    begin: Any,
    end: Any,
    strides: Any,
    begin_mask: int,
    ellipsis_mask: int,
    end_mask: int,
    new_axis_mask: int,
    shrink_axis_mask: int,
    bounds: list[int],
) -> Tensor:
    specs = _specs(g, begin, end, strides, bounds)
    places = range(len(specs))
    ellipses = [at for at in places if ellipsis_mask >> at & 1]
    if len(ellipses) > 1:
        raise ConversionError("it has more than one ellipsis")
    gap = ellipses[0] if ellipses else len(specs)
    added = [at for at in places if at != gap and new_axis_mask >> at & 1]
    existing = [at for at in places if at != gap and at not in added]
    indexed = [at for at in existing if shrink_axis_mask >> at & 1]
    if x.value.shape is not None and len(existing) > x.ndim:
        raise ConversionError(f"it slices {len(existing)} axes of a tensor of rank {x.ndim}")
    sources = _axes(existing, gap)
    intervals = []
    for at in existing:
        start, stop, step = specs[at]
        if at not in indexed:
            ends = (None if begin_mask >> at & 1 else start, None if end_mask >> at & 1 else stop)
            intervals.append(_interval(g, x, sources[at], *ends, step))
    # From the ellipsis outwards, so that an axis that goes does not renumber those still to come.
    result = cut(g, x, intervals)
    for at in sorted(indexed, key=lambda at: abs(at - gap)):
        result = g.take(result, specs[at][0], axis=sources[at])
    targets = _axes([at for at in places if at != gap and at not in indexed], gap)
    return g.add_axes(result, axes=[targets[at] for at in added])


def _specs(g: Tracer, begin: Any, end: Any, strides: Any, bounds: list[int]) -> list[tuple[Size, Size, Size]]:
    if bounds or end is None:
        count = len(bounds) // 3
        begin, end, strides = bounds[:count], bounds[count : 2 * count], bounds[2 * count :]
    starts, stops = sizes_of(g, begin), sizes_of(g, end)
    steps = [1] * len(starts) if strides is None else sizes_of(g, strides)
    if not len(starts) == len(stops) == len(steps):
        raise ConversionError("its begins, ends and strides differ in number")
    return list(zip(starts, stops, steps, strict=True))


def _axes(places: list[int], gap: int) -> dict[int, int]:
    """An axis for each place: from the front before the ellipsis, and from the back after it. No rank is needed."""
    return {at: index if at < gap else index - len(places) for index, at in enumerate(places)}


def _interval(g: Tracer, x: Tensor, axis: int, start: Size | None, stop: Size | None, step: Size) -> Interval:
    """Python's start:stop:step in ONNX's terms."""
    if same(step, 0):
        raise ConversionError("a stride is 0")

    def by_direction(forwards: Size, backwards: Size) -> Size:
        if isinstance(step, int):
            return forwards if step > 0 else backwards
        return g.where(step > 0, g.tensor(forwards), backwards)

    first = by_direction(0, -1) if start is None else start
    last = by_direction(AFTER_LAST, BEFORE_FIRST) if stop is None else stop
    if start is not None and may_be_negative(start) and not same(start, -1) and may_be_negative(step):
        # Backwards from before the first element, Python gives nothing where ONNX would give that element.
        is_outside = g.less(g.size_at(x, axis=axis) + start, 0)
        last = by_direction(last, sizes_of(g, g.where(is_outside, 0, g.tensor(last)))[0])
    return Interval(axis if x.value.shape is None else wrap(axis, x), first, last, step)


@rule
def batched_gather(g: Tracer, x: Tensor, indices: Tensor, axis: Any, batch_dims: int) -> Tensor:
    """TensorFlow's gather, in which the leading axes of x and of the indices go together."""
    batch = batch_dims + indices.ndim if batch_dims < 0 else batch_dims
    if not batch:
        return g.gather(x, indices, axis=axis)
    at, rank = wrap(one_integer(axis), x), indices.ndim
    if not 0 < batch <= min(at, rank):
        raise ConversionError(f"batch_dims is {batch_dims}, which does not fit axis {at} and indices of rank {rank}")
    moved = g.move_axis(x, source=at, to=batch)
    sizes = moved.dims()
    rows = g.view(moved, [prod(sizes[: batch + 1]), *sizes[batch + 1 :]])
    offsets = g.view(g.iota(prod(sizes[:batch])) * sizes[batch], sizes[:batch] + [1] * (rank - batch))
    picked = g.take(rows, g.tensor(indices, "int64") + offsets)
    passed = rank + at - batch
    return g.reorder(
        picked, perm=[*range(batch), *range(rank, passed), *range(batch, rank), *range(passed, picked.ndim)]
    )


@rule
def reverse(g: Tracer, x: Tensor, places: Any, axes: list[int]) -> Tensor:
    if x.value.shape == ():
        return x
    if isinstance(places, Tensor) and places.array is None:
        chosen = g.view(g.tensor(places, "int64"), [-1])
        last, beyond = (g.full_like(chosen, bound) for bound in (-1, BEFORE_FIRST))
        result = g.Slice(x, last, beyond, chosen, last)
    else:
        axes = axes if places is None else integers(places)
        axes = sorted(set(axes if x.value.shape is None else wrap(axes, x)))
        result = cut(g, x, [Interval(axis, -1, BEFORE_FIRST, -1) for axis in axes])
    return result if x.value.shape is None else g.assume(result, x.shape)


@rule
def view_of(g: Tracer, x: Tensor, codes: list[Any]) -> Tensor:
    """Each code is a vector: its kind, two entries of no effect, and then the index or the interval."""
    intervals: list[Interval] = []
    points: list[tuple[int, Size]] = []
    added: list[int] = []
    axis = 0
    for code in codes:
        if len(fields := sizes_of(g, code)) < 3:
            raise ConversionError(f"an index has {len(fields)} entries, fewer than any kind")
        kind, _, _, *numbers = fields
        if same(kind, NEW_AXIS):
            added.append(axis - len(points) + len(added))
            continue
        if same(kind, POINT) and numbers:
            points.append((axis, numbers[0]))
        elif same(kind, INTERVAL) and len(numbers) == 4:
            start, stop, step, inclusive = numbers
            if any(isinstance(each, int) and each < 0 for each in (start, stop, step)):
                raise ConversionError("an interval has a negative bound or stride", remedy="Use strided_slice.")
            intervals.append(Interval(axis, start, stop + int(as_constant(inclusive) > 0), step))
        elif not same(kind, ALL):
            raise ConversionError("an index is of no known kind, or is incomplete")
        axis += 1
    result = cut(g, x, intervals)
    for axis, index in reversed(points):
        result = g.take(result, index, axis=axis)
    return g.add_axes(result, axes=added)


@rule
def roll(g: Tracer, x: Tensor, shifts: Any, places: Any, shift: int | None, axes: list[int]) -> Tensor:
    if isinstance(places, Tensor) and places.array is None:
        # Which axes move shows only at run time, so each gets the sum of the shifts that name it.
        axes = list(range(x.ndim))
        named, given = (g.view(g.tensor(each, "int64"), [-1]) for each in (places, shifts))
        shifts = g.put_sum(given, named, x.ndim)
    elif places is not None:
        axes = integers(places)
    if shifts is not None:
        amounts = sizes_of(g, shifts)
    elif shift is not None:
        amounts = [shift] * max(len(axes), 1)
    else:
        raise ConversionError("it has no shift")
    if places is None and not axes:
        return g.view(_rolled(g, g.view(x, [-1]), 0, amounts[0]), x.dims())
    if len(amounts) != len(axes):
        raise ConversionError(f"it has {len(amounts)} shifts for {len(axes)} axes")
    for axis, amount in zip(axes, amounts, strict=True):
        x = _rolled(g, x, axis, amount)
    return x


def _rolled(g: Tracer, x: Tensor, axis: int, shift: Size) -> Tensor:
    length = x.dim(axis)
    seam = -shift % (max(length, 1) if isinstance(length, int) else g.maximum(length, 1))
    if same(seam, 0):
        return x
    return g.assume(g.join(g.narrow(x, seam, axis=axis), g.narrow(x, 0, seam, axis=axis), axis=axis), x.shape)
