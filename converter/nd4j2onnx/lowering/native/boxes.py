"""Ops on boxes, which are rows of top, left, bottom and right."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.lowering.control import loop, repeat
from nd4j2onnx.lowering.native import rule
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.tensor import Size, Tensor, untracked

# From a candidate and the boxes that were chosen: what its score is multiplied by, and whether it is dropped.
Penalty = Callable[[Tensor, Tensor], tuple[Tensor, Tensor]]

DEFAULT_COLOURS = (
    (1, 1, 0, 1),
    (0, 0, 1, 1),
    (1, 0, 0, 1),
    (0, 1, 0, 1),
    (0.5, 0, 0.5, 1),
    (0.5, 0.5, 0, 1),
    (0.5, 0, 0, 1),
    (0, 0, 0.5, 1),
    (0, 1, 1, 1),
    (1, 0, 1, 1),
)


@rule
def suppress_by_overlaps(
    g: Tracer, overlaps: Tensor, scores: Tensor, limit: Any, overlap: Any, score: Any, inclusive: bool
) -> Tensor:
    bound = _scalar(g, overlap, overlaps.dtype)

    def penalty(candidate: Tensor, chosen: Tensor) -> tuple[Tensor, Tensor]:
        shared = g.take(g.take(overlaps, candidate), chosen)
        hits = g.tensor(shared >= bound if inclusive else shared > bound, "int64")
        return g.tensor(1, scores.dtype), g.sum_over(hits) > 0

    return _choose(g, scores, limit, score, penalty)[0]


@rule
def suppress_softly(
    g: Tracer, boxes: Tensor, scores: Tensor, limit: Any, overlap: Any, score: Any, sigma: Any
) -> list[Tensor]:
    boxes, scores = untracked([boxes, scores])
    width, bound = _scalar(g, sigma, scores.dtype), _scalar(g, overlap, scores.dtype)
    rate = g.where(width > 0, -0.5 / g.where(width > 0, width, 1), 0)
    starts, ends = g.call("chop", boxes, [2, 2], axis=1)
    low, high = g.minimum(starts, ends), g.maximum(starts, ends)
    areas = g.prod_over(high - low, axes=[1])

    def penalty(candidate: Tensor, chosen: Tensor) -> tuple[Tensor, Tensor]:
        sides = g.minimum(g.take(high, chosen), g.take(high, candidate))
        sides = sides - g.maximum(g.take(low, chosen), g.take(low, candidate))
        shared = g.prod_over(g.maximum(sides, 0), axes=[1])
        ratios = shared / g.where(shared > 0, g.take(areas, chosen) + g.take(areas, candidate) - shared, 1)
        dropped = (g.sum_over(g.tensor(ratios > bound, "int64")) > 0) & (width <= 0)
        return g.exp(g.sum_over(ratios * ratios) * rate), dropped

    return _choose(g, scores, limit, score, penalty)


@rule
def suppress_in_order(
    g: Tracer, kept: Tensor, boxes: Tensor, scores: Tensor, classes: Tensor, overlap: float
) -> Tensor:
    # The examples go in step, through the places at which any of them has a box.
    places = g.view(g.coordinates(g.sum_over(g.tensor(kept, "int32"), axes=[0]) > 0), [-1])
    fixed = untracked([boxes, scores, classes])

    def turn(index: Tensor, state: list[Tensor]) -> list[Tensor]:
        return [g.yolo_suppress_one(state[0], g.take(places, index), *fixed, overlap=overlap)]

    return repeat(g, turn, [kept], places.dim(0))[0]


@rule
def draw(g: Tracer, images: Tensor, boxes: Tensor, colours: Tensor | None) -> Tensor:
    if images.ndim != 4 or boxes.ndim != 3:
        raise ConversionError("it needs images of rank 4 and boxes of rank 3")
    if 0 in boxes.shape:
        return images
    top, left, bottom, right = g.call("chop", g.tensor(untracked(boxes), "float32"), [1] * 4, axis=2)
    on_row, in_rows = (g.add_axes(each, axes=[3]) for each in _sides(g, top, bottom, images.dim(1)))
    on_column, in_columns = (g.add_axes(each, axes=[2]) for each in _sides(g, left, right, images.dim(2)))
    outlines = g.tensor((on_row & in_columns) | (on_column & in_rows), "int32")
    # Later boxes paint over earlier ones. 0 is no box, and is there even if there are none.
    numbered = outlines * g.add_axes(g.tensor(g.iota(boxes.dim(1)) + 1, "int32"), axes=[1, 2])
    last = g.tensor(g.max_over(g.pad_with(numbered, [0, 1, 0, 0], [0] * 4), axes=[1]), "int64")
    palette = _palette(g, images, colours)
    return g.where(g.add_axes(last > 0, axes=[3]), g.take(palette, (last - 1) % palette.dim(0)), images)


def _sides(g: Tracer, start: Tensor, end: Tensor, size: Size) -> tuple[Tensor, Tensor]:
    """Which cells of an axis are on each box's edge, and which are within the box."""
    first, last = (g.tensor(each * g.tensor(size - 1, "float32"), "int64") for each in (start, end))
    cells = g.iota(size)
    within = (cells >= first) & (cells <= last)
    return within & (g.equals(cells, first) | g.equals(cells, last)), within


def _palette(g: Tracer, images: Tensor, colours: Tensor | None) -> Tensor:
    channels = images.dim(3)
    if colours is None or 0 in colours.shape:
        default = g.narrow(g.tensor(np.array(DEFAULT_COLOURS), images.dtype), 0, channels, axis=1)
        return g.where(g.equals(g.tensor(channels), 1), 1, default)
    filled = g.pad_with(g.tensor(colours, images.dtype), [0, 0], [0, 4], 1)
    return g.narrow(filled, 0, channels, axis=1)


def _choose(g: Tracer, scores: Tensor, limit: Any, score: Any, penalty: Penalty) -> list[Tensor]:
    """The chosen boxes and their final scores.

    The best candidate is penalised for the boxes chosen since its last turn, and is chosen if that changes nothing.
    """
    most, least = _scalar(g, limit, "int64"), _scalar(g, score, scores.dtype)
    # The extra candidate is never chosen. It keeps the maximum defined when there are no boxes.
    scores = g.pad_with(scores, [0], [1], -math.inf)
    numbers = g.iota(scores.dim(0))

    def turn(_: Tensor, state: list[Tensor]) -> list[Tensor]:
        open_scores, seen, chosen, kept = state
        best, count = g.ArgMax(open_scores, keepdims=0), g.tensor(chosen.dim(0))
        factor, dropped = penalty(best, g.narrow(chosen, g.take(seen, best)))
        old = g.take(open_scores, best)
        wins = g.equals(old * factor, old) & ~dropped
        is_best, length = g.equals(numbers, best), count + g.tensor(wins, "int64")
        return [
            g.where(is_best, g.where(wins | dropped, -math.inf, old * factor), open_scores),
            g.where(is_best, count, seen),
            g.narrow(g.join(chosen, g.view(best, [1])), 0, length),
            g.narrow(g.join(kept, g.view(old, [1])), 0, length),
        ]

    def goes_on(state: list[Tensor]) -> Tensor:
        return (g.max_over(state[0]) > least) & (most > state[2].dim(0))

    start = [scores, g.zeroslike(numbers), g.full([0], to="int64"), g.full([0], to=scores.dtype)]
    *_, chosen, kept = loop(g, turn, start, while_=goes_on)
    return [g.tensor(chosen, "int32"), kept]


def _scalar(g: Tracer, number: Any, dtype: str) -> Tensor:
    return g.scalar(untracked(number), dtype)
