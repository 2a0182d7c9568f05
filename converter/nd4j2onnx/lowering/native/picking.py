"""The rules of schemas/indexing.yaml that pick elements by their values."""

from __future__ import annotations

from typing import Any

import numpy as np

from nd4j2onnx.lowering.native import rule
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.builtins import like
from nd4j2onnx.rules.tensor import Tensor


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
