"""The counting ops of schemas/statistics.yaml."""

from __future__ import annotations

from typing import Any

from nd4j2onnx.errors import ConversionError, warn
from nd4j2onnx.lowering.native import rule
from nd4j2onnx.lowering.tensor import Tensor
from nd4j2onnx.lowering.tracer import Tracer


@rule
def bincount(g: Tracer, x: Tensor, others: list[Any], shortest: int, longest: int | None, to: str | None) -> Tensor:
    if len(others) > 3:
        raise ConversionError(f"it takes at most 4 inputs, not {len(others) + 1}")
    if len(others) == 2 and g.tensor(others[1]).shape not in ((), (1,), (1, 1)):
        # The importer keeps TensorFlow's order: the length, and then the weights.
        if 0 not in g.tensor(others[1]).shape:
            warn("ND4J takes the first weight of an imported Bincount for a length. Here the weights apply.")
        others = [g.tensor(others[1]), others[0], others[0]]
    weights = others[0] if len(others) % 2 else None
    low, high = others[-2:] if len(others) > 1 else (shortest, longest)
    length = g.maximum(_extent(g, x), _size(g, low))
    if high is not None:
        length = _size(g, high) if _equal_constants(g, low, high) else g.minimum(length, _size(g, high))
    dtype = to or (weights.dtype if weights is not None else "int32")
    # A graph imported from TensorFlow has empty weights for none.
    return g.tally(x, g.tensor(1 if weights is None or 0 in weights.shape else weights, dtype), length)


@rule
def histogram_fixed_width(g: Tracer, x: Tensor, limits: Any, count: Any, bins: int) -> Tensor:
    length = _size(g, bins if count is None else count)
    low, high = g.call("unpile", g.view(g.tensor(limits, x.dtype), [2]), count=2)
    width = g.divide(high - low, length)
    # The outer bins are found by comparison, as in ND4J, which decides the elements on their edges.
    inner = g.tensor(g.divide(x - low, g.where(width > 0, width, 1)), "int64")
    places = g.where(x < low + width, 0, g.where(x >= high - width, length - 1, inner))
    return g.tally(places, g.tensor(1, "int64"), length)


@rule
def confusion_matrix(
    g: Tracer, labels: Tensor, predictions: Tensor, weights: Tensor | None, classes: int | None, to: str, release: str
) -> Tensor:
    rows, columns = (g.view(g.tensor(each, "int64"), [-1]) for each in (labels, predictions))
    side = _extent(g, g.maximum(rows, columns)) if classes is None else g.tensor(classes, "int64")
    cells = rows * side + columns
    amounts = g.tensor(1, to) if weights is None else g.view(g.tensor(weights, to), [-1])
    if "M2" not in release:
        order = g.iota(cells.dim(0))
        last = g.put_along(g.full([side * side], to="int64"), cells, order, reduction="max")
        amounts = g.where(g.equals(g.take(last, cells), order), amounts, 0)
    return g.view(g.tally(cells, amounts, side * side), [side, side])


def _size(g: Tracer, number: Any) -> Tensor:
    return g.take(g.view(g.tensor(number, "int64"), [-1]), 0)


def _extent(g: Tracer, indices: Tensor) -> Tensor:
    """One more than the greatest index."""
    return g.max_over(g.tensor(indices, "int64")) + 1


def _equal_constants(g: Tracer, first: Any, second: Any) -> bool:
    equal = g.equals(_size(g, first), _size(g, second))
    return equal.array is not None and bool(equal)
