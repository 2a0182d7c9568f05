"""The gradients of schemas/primitives.yaml that depend on how the inputs were broadcast."""

from __future__ import annotations

from nd4j2onnx.lowering.native import rule
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.tensor import Tensor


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
