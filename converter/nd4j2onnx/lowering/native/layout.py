"""The rules of schemas/shape.yaml that need Python."""

from __future__ import annotations

from typing import Any

from nd4j2onnx.emit import shapes
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.lowering.native import rule
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.builtins import integers, like, same, sizes_of, wrap
from nd4j2onnx.rules.tensor import Size, Tensor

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
