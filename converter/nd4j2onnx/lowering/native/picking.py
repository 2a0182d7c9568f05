"""The rules of schemas/indexing.yaml that pick elements by their values."""

from __future__ import annotations

from typing import Any

import numpy as np

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.lowering.native import rule
from nd4j2onnx.lowering.native.elementwise import meets_condition
from nd4j2onnx.lowering.native.scatter import as_rows
from nd4j2onnx.lowering.tensor import Tensor
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.builtins import check_count, integers, like

CHOOSE_TOLERANCE = 1e-5


def _is_single(x: Tensor) -> bool:
    return x.shape in ((), (1,), (1, 1))


@rule
def coordinates(g: Tracer, mask: Any) -> Tensor:
    mask = g.tensor(mask, "bool")
    if mask.array is not None:
        # TensorFlow computes axes and permutations this way, and those must be constant.
        return g.tensor(np.argwhere(mask.array), "int64")
    return g.swap_last(g.NonZero(mask)) if mask.ndim else g.full([g.positions(mask).dim(0), 0], to="int64")


@rule
def positions(g: Tracer, mask: Any) -> Tensor:
    flat = g.view(g.tensor(mask, "bool"), [-1])
    return g.view(g.NonZero(flat) if flat.array is None else coordinates(g, flat), [-1])


@rule
def where_np(g: Tracer, condition: Tensor, x: Tensor | None, y: Tensor | None) -> Tensor | list[Tensor]:
    if x is None or y is None:
        return list(g.call("unpile", g.coordinates(condition), axis=1, count=condition.ndim))
    mask = g.tensor(condition, "bool")
    if mask.ndim != x.ndim:
        return g.select(mask, x, y)
    if _is_single(y):
        return g.where(mask, g.view(like(g, y, x), []), x)
    places = g.positions(mask)
    values = g.narrow(g.view(like(g, y, x), [-1]), 0, places.dim(0))
    return g.view(g.put_along(g.view(x, [-1]), places, values, reduction="none"), x.dims())


@rule
def choose(g: Tracer, x: Tensor, other: Tensor | None, mode: int, compare: float | None) -> list[Tensor]:
    if other is None and compare is None:
        raise ConversionError("it has nothing to compare with")
    if other is not None and _is_single(x):
        x, other = other, x
    flat = g.view(x, [-1])
    against: Any = compare if other is None else g.view(other, [-1])
    places = g.positions(meets_condition(g, flat, against, CHOOSE_TOLERANCE, mode))
    return [g.take(flat, places), g.size_at(places, axis=0)]


@rule
def partition(g: Tracer, x: Tensor, ids: Tensor, count: int) -> list[Tensor]:
    check_count(count, "partitions")
    if not count:
        raise ConversionError("it has no partitions")
    table = as_rows(g, x, ids.ndim)
    return [g.take(table, g.positions(g.equals(ids, part))) for part in range(count)]


@rule
def distinct(g: Tracer, x: Tensor, axis: Any, to: str) -> list[Tensor]:
    """The distinct slices in order of appearance, the number of each slice among them, and their counts."""
    axes = [] if axis is None else integers(axis)
    table, along = (x, axes[0]) if axes else (g.view(x, [-1]), None)
    values, firsts, numbers, counts = g.call("Unique", g.detach(table), axis=along, sorted=0, outputs=4)
    if table.tracked:
        values = g.take(table, firsts, axis=along or 0)
    return [values, g.tensor(g.assume(numbers, [table.dim(along or 0)]), to), g.tensor(counts, to)]
