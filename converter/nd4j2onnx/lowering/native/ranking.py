"""ND4J's top_k, which settles ties in a way of its own."""

from __future__ import annotations

from nd4j2onnx.errors import ConversionError, warn
from nd4j2onnx.lowering.native import rule
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.tensor import Tensor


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
