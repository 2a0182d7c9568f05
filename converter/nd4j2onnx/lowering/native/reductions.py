"""The running product, which ONNX lacks."""

from __future__ import annotations

from nd4j2onnx.lowering.control import scan
from nd4j2onnx.lowering.native import rule
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.tensor import Tensor


@rule
def cumprod(g: Tracer, x: Tensor, exclusive: bool, reverse: bool, axes: list[int] | None) -> Tensor:
    merged, axis, named = g.call("merge_axes", x, axes=axes)
    multiply = _multiply_by_doubling if isinstance(merged.shape[axis], int) else _multiply_by_scan
    return g.unmerge_axes(multiply(g, merged, axis, exclusive, reverse), x, axes=named)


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
