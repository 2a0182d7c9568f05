"""The ops of schemas/ranking.yaml that merge axes or settle ties."""

from __future__ import annotations

from typing import Any

from nd4j2onnx.errors import ConversionError, warn
from nd4j2onnx.lowering.native import rule
from nd4j2onnx.lowering.native.reductions import Merged
from nd4j2onnx.lowering.tensor import Tensor
from nd4j2onnx.lowering.tracer import Tracer


@rule
def arg_over(g: Tracer, x: Tensor, axes: list[int] | None, keep: bool, smallest: bool, last: bool) -> Tensor:
    merged = Merged(g, x, axes)
    in_place = keep and len(merged.axes) == 1
    find = g.ArgMin if smallest else g.ArgMax
    index = find(merged.x, axis=merged.axis, keepdims=in_place, select_last_index=last or None)
    return g.add_axes(index, axes=merged.axes) if keep and not in_place else index


@rule
def argamin(g: Tracer, x: Tensor, axes: list[int] | None, keep: bool, to: str, family: str) -> Tensor:
    merged = Merged(g, x, axes)
    magnitudes = g.abs(x)
    if family == "custom":
        first = g.equals(merged.places(), 0)
        magnitudes = merged.unmerge(g.where(first, merged.x, g.abs(merged.x)))
    return g.argmin(magnitudes, axes=axes, keep=keep, to=to, family=family)


@rule
def ismax(g: Tracer, x: Tensor, axes: list[int] | None, to: str | None) -> Tensor:
    merged = Merged(g, x, axes)
    first = g.arg_over(merged.x, axes=[merged.axis], keep=True)
    return g.tensor(merged.unmerge(g.equals(first, merged.places())), to or x.dtype)


@rule
def top_k(g: Tracer, x: Tensor, k: int | None, integers: list[int], ordered: bool | None) -> list[Tensor]:
    if len(integers) > 2:
        raise ConversionError(f"it has {len(integers)} integer arguments, where ND4J writes at most 2")
    if k is None and len(integers) == 2:
        ordered = bool(integers[0]) if ordered is None else ordered
        if integers[0] != integers[1]:
            warn(
                f"ND4J runs a top_k with k = {integers[0]}, though it was built with {integers[1]}, which is used here."
            )
    k = integers[-1] if k is None else k
    if k < 1:
        raise ConversionError(f"k must be positive, not {k}")
    indices = g.ranked(x, 1) if k == 1 else _chosen_by_nd4j(g, g.detach(x), k)
    if k > 1 and ordered is False:
        indices = g.take_along(indices, g.ranked(indices, k, smallest=True), axis=-1)
    values = g.take_along(x, indices, axis=-1)
    if k > 1 and ordered is not False:
        occurs = g.equals(g.add_axes(values, axes=[-1]), g.add_axes(x, axes=[-2]))
        indices = g.arg_over(g.tensor(occurs, "int32"), axes=[-1], last=True)
    return [values, indices]


def _chosen_by_nd4j(g: Tracer, x: Tensor, k: int) -> Tensor:
    """ND4J starts with the first k elements, and lets a later one in only if its value is new.

    Of equal elements among the first k it evicts the earliest, so those k are ranked in reverse.
    """
    places = g.iota(x.dim(-1))
    priority = g.where(places < k, k - 1 - places, places)
    order = g.take(priority, g.ranked(g.take(x, priority, axis=-1), x.dim(-1)))
    descending = g.take_along(x, order, axis=-1)
    repeats = g.equals(descending, g.take(descending, places - 1, axis=-1)) & (places > 0) & (order >= k)
    return g.take_along(order, g.ranked(g.tensor(repeats, "int32"), k, smallest=True), axis=-1)


@rule
def tensorflow_in_top_k(g: Tracer, predictions: Tensor, targets: Tensor, k: Any) -> Tensor:
    column = g.add_axes(g.tensor(targets, "int64"), axes=[1])
    exists = (column >= 0) & (column < predictions.dim(1))
    own = g.take_along(predictions, g.where(exists, column, 0), axis=1)
    decidable = g.all(exists & g.isfinite(predictions), axes=[1])
    return decidable & (g.countNonZero(predictions > own, axes=[1]) < g.tensor(k, "int64"))


@rule
def percentile(g: Tracer, x: Tensor, percent: float, rounding: int, keep: bool, axes: list[int] | None) -> Tensor:
    if not 0 <= percent <= 100 or rounding not in (0, 1, 2):
        raise ConversionError("the percentile must be from 0 to 100, and the rounding 0, 1 or 2")
    merged = Merged(g, x, axes)
    # ND4J counts from the top, in float.
    place = g.tensor(merged.x.dim(merged.axis) - 1, "float32") * (1 - percent / 100)
    rank = g.tensor(g.call(("ceil", "floor", "round")[rounding], place), "int64")
    result = g.nth_element(g.move_axis(merged.x, source=merged.axis, to=-1), rank, reverse=True)
    return g.add_axes(result, axes=merged.axes) if keep else result
