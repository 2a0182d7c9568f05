"""The rules of schemas/scatter.yaml that need Python."""

from __future__ import annotations

from typing import Any

import numpy as np

from nd4j2onnx.emit import ir
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.lowering.native import rule
from nd4j2onnx.lowering.tensor import Size, Tensor, as_constant
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.builtins import like, limits, prod, sizes_of


def as_rows(g: Tracer, x: Tensor, axes: int) -> Tensor:
    """x with this many leading axes merged into one."""
    if axes > x.ndim:
        raise ConversionError(f"its indices address {axes} axes of a tensor of rank {x.ndim}")
    return x if axes == 1 else g.view(x, [prod(x.dims()[:axes]), *x.dims()[axes:]])


def _flat_indices(g: Tracer, indices: Any) -> Tensor:
    indices = g.tensor(indices, "int64")
    return as_rows(g, indices, indices.ndim)


def _along_rows(g: Tracer, vector: Tensor, x: Tensor) -> Tensor:
    return g.add_axes(vector, axes=list(range(1, x.ndim)))


def _enough_rows(g: Tracer, indices: Tensor) -> Size:
    """One more than the largest index, and 0 if there is none."""
    return sizes_of(g, g.max_over(g.join(indices, g.tensor([-1]))) + 1)[0]


@rule
def rows(g: Tracer, x: Tensor, indices: Any, updates: Any, how: str) -> Tensor:
    indices, updates = _flat_indices(g, indices), like(g, updates, x)
    shape = [indices.dim(0), *x.dims()[1:]]
    updates = g.broadcast(updates, shape) if updates.ndim == 0 else g.view(updates, shape)
    if how == "update":
        return g.take(g.join(x, updates), _sources(g, indices, x.dim(0)))
    places = g.broadcast_like(_along_rows(g, indices, x), updates)
    match how:
        case "add":
            return g.put_along(x, places, updates)
        case "sub" if x.dtype in ir.FLOATS:
            return g.put_along(x, places, -updates)
        case "sub":
            return x - g.put_along(g.zeroslike(x), places, updates)
        case "mul":
            return g.put_product(x, places, updates)
        case "div":
            return g.divide(x, g.put_product(g.ones_as(x), places, updates))
    return g.put_extreme(x, places, updates, reduction=how)


def _sources(g: Tracer, indices: Tensor, length: Size) -> Tensor:
    """For each row, itself or, counting on from `length`, its last update. ONNX leaves open which update wins."""
    sources, updates = g.iota(length), g.iota(indices.dim(0)) + length
    if sources.array is None or indices.array is None or updates.array is None:
        return g.put_along(sources, indices, updates, reduction="max")
    if ((indices.array < 0) | (indices.array >= sources.array.size)).any():
        raise ConversionError(f"an index is out of range for {length} rows")
    known = sources.array.copy()
    np.maximum.at(known, indices.array, updates.array)
    return g.tensor(known)


@rule
def points(g: Tracer, x: Tensor, indices: Any, updates: Any, how: str) -> Tensor:
    indices = g.tensor(indices, "int64")
    depth = as_constant(indices.dim(-1))
    table = as_rows(g, x, depth)
    if depth > 1:
        strides = [prod(x.dims()[axis + 1 : depth]) for axis in range(depth)]
        indices = g.sum_over(indices * g.tensor(strides), axes=[-1])
    elif depth == 0:
        indices = g.full(indices.dims()[:-1], to="int64")
    return g.view(g.scatter_rows(table, indices, updates, how=how), x.dims())


@rule
def stitch(g: Tracer, xs: list[Any]) -> Tensor:
    count, odd = divmod(len(xs), 2)
    if odd or not count:
        raise ConversionError("it needs as many tensors of indices as of data")
    indices = [g.tensor(each) for each in xs[:count]]
    data = g.join(*(as_rows(g, part, places.ndim) for places, part in zip(indices, xs[count:], strict=True)))
    flat = g.join(*(_flat_indices(g, each) for each in indices))
    return g.scatter_update(g.full([_enough_rows(g, flat), *data.dims()[1:]], to=data.dtype), flat, data)


@rule
def segments(g: Tracer, x: Tensor, ids: Any, count: Any, how: str, empty: float | None, drops_negative: bool) -> Tensor:
    x, ids = as_rows(g, x, g.tensor(ids).ndim), _flat_indices(g, ids)
    length = _enough_rows(g, ids) if count is None else sizes_of(g, count)[0]
    if drops_negative and (ids.array is None or (ids.array < 0).any()):
        with_spare = g.segments(x, g.where(ids < 0, length, ids), length + 1, how=how, empty=empty)
        return g.assume(g.narrow(with_spare, 0, -1), [length, *x.shape[1:]])
    lowest, highest = limits(x.dtype)
    start = {"mul": 1, "max": lowest, "min": highest}.get(how, 0)
    is_average = how in ("mean", "sqrt_n")
    initial = g.full([length, *x.dims()[1:]], value=start, to=x.dtype)
    result = g.scatter_rows(initial, ids, x, how="add" if is_average else how)
    if not is_average and empty in (None, start):
        return result
    members = _along_rows(g, g.put_sum(g.ones_as(ids), ids, length), x)
    if not is_average:
        return g.where(members > 0, result, like(g, empty, x))
    divisor = g.maximum(members, 1)
    if how == "mean":
        return g.divide(result, divisor)
    real = x.dtype if x.dtype in ir.FLOATS else "float64"
    return g.tensor(g.tensor(result, real) / g.sqrt(g.tensor(divisor, real)), x.dtype)
