"""Running and paired reductions, and the merging of several axes into one."""

from __future__ import annotations

import math
from typing import Any

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.lowering.control import scan
from nd4j2onnx.lowering.native import rule
from nd4j2onnx.lowering.tensor import Tensor
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.builtins import wrap


class Merged:
    """`x` with some axes merged, in C order, into the one called `axis`. A single axis stays where it is."""

    def __init__(self, g: Tracer, x: Tensor, axes: list[int] | None) -> None:
        self._g = g
        self.axes = sorted(set(wrap(axes, x)))
        kept = [axis for axis in range(x.ndim) if axis not in self.axes]
        self._order = kept + self.axes
        if len(self.axes) == 1:
            self.x, self.axis = x, self.axes[0]
        else:
            self._moved = g.reorder(x, perm=self._order)
            sizes: list[Any] = self._moved.dims()
            self.x, self.axis = g.view(self._moved, [*sizes[: len(kept)], math.prod(sizes[len(kept) :])]), len(kept)

    def places(self) -> Tensor:
        """Each element's index along the merged axis, shaped to broadcast."""
        return self._g.add_axes(self._g.iota(self.x.dim(self.axis)), axes=list(range(1, self.x.ndim - self.axis)))

    def unmerge(self, result: Tensor) -> Tensor:
        """A tensor shaped like the merged one, in the shape of the original."""
        if len(self.axes) == 1:
            return result
        inverse = [self._order.index(axis) for axis in range(len(self._order))]
        return self._g.reorder(self._g.view(result, self._moved.dims()), perm=inverse)


@rule
def cumsum(g: Tracer, x: Tensor, exclusive: bool, reverse: bool, axes: list[int] | None) -> Tensor:
    merged = Merged(g, x, axes)
    return merged.unmerge(g.running_sum(merged.x, axis=merged.axis, exclusive=exclusive, reverse=reverse))


@rule
def cumprod(g: Tracer, x: Tensor, exclusive: bool, reverse: bool, axes: list[int] | None) -> Tensor:
    merged = Merged(g, x, axes)
    multiply = _multiply_by_doubling if isinstance(merged.x.shape[merged.axis], int) else _multiply_by_scan
    return merged.unmerge(multiply(g, merged.x, merged.axis, exclusive, reverse))


def _multiply_by_doubling(g: Tracer, x: Tensor, axis: int, exclusive: bool, reverse: bool) -> Tensor:
    """Each round doubles the number of factors that an element has taken in."""

    def delayed(factors: Tensor, steps: int) -> Tensor:
        return _trim(g, _lead_with_ones(g, factors, axis, steps, reverse), axis, steps, not reverse)

    products = delayed(x, 1) if exclusive else x
    for doubling in range(max(int(x.shape[axis]) - 1, 0).bit_length()):
        products = products * delayed(products, 1 << doubling)
    return products


def _multiply_by_scan(g: Tracer, x: Tensor, axis: int, exclusive: bool, reverse: bool) -> Tensor:
    def step(state: list[Tensor], slices: list[Tensor]) -> tuple[list[Tensor], list[Tensor]]:
        return [product := state[0] * slices[0]], [product]

    # The leading 1 also avoids a Scan of no steps, on which some engines fail.
    factors = g.move_axis(_lead_with_ones(g, x, axis, 1, reverse), source=axis, to=0)
    _, (products,) = scan(g, step, [g.full(factors.dims()[1:], value=1, to=x.dtype)], [factors], reverse=reverse)
    return g.assume(_trim(g, g.move_axis(products, source=0, to=axis), axis, 1, exclusive != reverse), x.shape)


def _lead_with_ones(g: Tracer, x: Tensor, axis: int, count: int, reverse: bool) -> Tensor:
    padding, none = [count * (at == axis) for at in range(x.ndim)], [0] * x.ndim
    return g.pad_with(x, none, padding, 1) if reverse else g.pad_with(x, padding, none, 1)


def _trim(g: Tracer, x: Tensor, axis: int, count: int, from_end: bool) -> Tensor:
    return g.narrow(x, 0, -count, axis=axis) if from_end else g.narrow(x, count, axis=axis)


@rule
def paired(g: Tracer, x: Tensor, y: Tensor, axes: list[int] | None, to: str | None, all_pairs: bool) -> list[Tensor]:
    if all_pairs:
        raise ConversionError("the form that pairs every slice with every other (isComplex) is not supported")
    x = g.as_real(x, to=to)
    y = g.tensor(y, x.dtype)
    if _is_one_slice(y, x, axes):
        return [x, _as_slice(g, y, x, axes)]
    if _is_one_slice(x, y, axes):
        return [_as_slice(g, x, y, axes), y]
    if x.ndim != y.ndim:
        raise ConversionError(f"its inputs, of ranks {x.ndim} and {y.ndim}, do not pair up along its axes")
    return [x, y]


def _is_one_slice(part: Tensor, whole: Tensor, axes: list[int] | None) -> bool:
    if part.shape == whole.shape or part.ndim > whole.ndim:
        return False
    own = [size for size in part.shape if size != 1]
    wanted = [whole.shape[axis] for axis in sorted(wrap(axes, whole)) if whole.shape[axis] != 1]
    if any(isinstance(size, str) for size in (*own, *wanted)):
        return part.ndim < whole.ndim and len(own) == len(wanted)
    return math.prod(map(int, own)) == math.prod(map(int, wanted))


def _as_slice(g: Tracer, part: Tensor, whole: Tensor, axes: list[int] | None) -> Tensor:
    return g.view(part, [whole.dim(axis) if axis in wrap(axes, whole) else 1 for axis in range(whole.ndim)])
