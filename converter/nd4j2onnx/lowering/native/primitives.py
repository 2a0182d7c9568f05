"""The internal ops of schemas/primitives.yaml whose rules need a loop."""

from __future__ import annotations

from typing import Any

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.lowering.native import rule
from nd4j2onnx.lowering.tensor import Size, Tensor
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.builtins import check_count, entries, same, wrap


@rule
def view(g: Tracer, x: Any, shape: Any) -> Tensor:
    x, target = g.tensor(x), g.tensor(shape, "int64")
    # Without allowzero, ONNX reads a size of 0 as "the same as before".
    result = g.Reshape(x, target, allowzero=1 if target.array is None or 0 in target.array else None)
    return x if x.value.shape is not None and result.value.shape == x.shape else result


@rule
def unbroadcast(g: Tracer, x: Tensor, model: Tensor) -> Tensor:
    x = g.sum_over(x, axes=list(range(x.ndim - model.ndim)))
    differing = [axis for axis, size in enumerate(model.shape) if size != x.shape[axis] and x.shape[axis] != 1]
    x = g.sum_over(x, axes=[axis for axis in differing if model.shape[axis] == 1], keep=True)
    if unsure := [axis for axis in differing if isinstance(model.shape[axis], str)]:
        # Whether these axes were broadcast shows only at run time.
        axes = g.Compress(g.tensor(unsure), g.Equal(g.Gather(g.Shape(model), unsure), 1))
        x = g.assume(g.ReduceSum(x, axes, keepdims=1, noop_with_empty_axes=1), model.shape)
    return x


@rule
def broadcast(g: Tracer, x: Any, shape: Any) -> Tensor:
    x = g.tensor(x)
    result = g.Expand(x, shape)
    return x if x.value.shape is not None and result.value.shape == x.shape else result


@rule
def pile(g: Tracer, xs: list[Tensor], axis: int) -> Tensor:
    return g.join(*(g.add_axes(x, axes=[axis]) for x in xs), axis=axis)


@rule
def unpile(g: Tracer, x: Tensor, axis: int, count: int | None) -> list[Tensor]:
    length = count if count is not None else g.tensor(x.dim(axis)).const()
    check_count(length, "pieces")
    parts = g.call("chop", x, [1] * length, axis=axis) if length else []
    return [g.drop_axes(part, axes=[axis]) for part in parts]


@rule
def join_gradient(g: Tracer, xs: list[Any], axis: int, grad: Tensor) -> list[Tensor]:
    return list(g.call("chop", grad, [g.tensor(x).dim(axis) for x in xs], axis=axis))


@rule
def chop(g: Tracer, x: Tensor, sizes: Any, axis: int) -> list[Tensor]:
    lengths = entries(g, sizes)
    check_count(len(lengths), "pieces")
    if not lengths:
        raise ConversionError("it cannot cut a tensor into no pieces")
    if len(lengths) == 1:
        return [x]
    axis = wrap(axis, x)
    parts = g.call("Split", x, lengths, axis=axis, outputs=len(lengths))
    return [
        g.assume(part, [*x.shape[:axis], length, *x.shape[axis + 1 :]])
        for part, length in zip(parts, lengths, strict=True)
    ]


@rule
def pad_with(g: Tracer, x: Tensor, before: list[Size], after: list[Size], value: Any) -> Tensor:
    pads = [*entries(g, before), *entries(g, after)]
    if same(pads, [0] * len(pads)):
        return x
    return g.Pad(x, pads, value)


@rule
def pad_with_gradient(g: Tracer, before: list[Size], after: list[Size], grad: Tensor) -> Tensor:
    return g.pad_with(grad, [-size for size in entries(g, before)], [-size for size in entries(g, after)])


@rule
def prod_over_gradient(g: Tracer, x: Tensor, axes: list[int] | None, keep: bool, grad: Tensor) -> Tensor:
    """The product of the other elements, found without dividing by a zero."""
    is_zero = g.equals(x, 0)
    safe = g.where(is_zero, 1, x)
    zeros = g.tensor(is_zero, x.dtype)
    other_zeros = g.sum_over(zeros, axes=axes, keep=True) - zeros
    others = g.where(other_zeros > 0, 0, g.prod_over(safe, axes=axes, keep=True) / safe)
    return g.restore_axes(grad, x, axes=axes, keep=keep) * others


@rule
def product_gradient_x(g: Tracer, x: Tensor, y: Tensor, grad: Tensor) -> Tensor:
    rows, columns, matrix = _as_matrices(g, x, y, grad)
    return g.view(g.unbroadcast(matrix @ g.swap_last(columns), rows), x.dims())


@rule
def product_gradient_y(g: Tracer, x: Tensor, y: Tensor, grad: Tensor) -> Tensor:
    rows, columns, matrix = _as_matrices(g, x, y, grad)
    if columns.ndim == 2:
        # One product over all rows, rather than a copy of the weights' gradient for each batch entry.
        rows, matrix = (g.view(each, [-1, each.dim(-1)]) if each.ndim > 2 else each for each in (rows, matrix))
    return g.view(g.unbroadcast(g.swap_last(rows) @ matrix, columns), y.dims())


def _as_matrices(g: Tracer, x: Tensor, y: Tensor, grad: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    if y.ndim == 1:
        y, grad = g.add_axes(y, axes=[-1]), g.add_axes(grad, axes=[-1])
    if x.ndim == 1:
        x, grad = g.add_axes(x, axes=[0]), g.add_axes(grad, axes=[-2])
    return x, y, grad
