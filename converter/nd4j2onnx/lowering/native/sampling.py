"""Distributions, drawn from ONNX's uniform and normal generators.

No generator is put inside a loop: onnxruntime seeds each by its place in its own graph, so two could run in step.
"""

from __future__ import annotations

from typing import Any

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.lowering.control import repeat
from nd4j2onnx.lowering.native import rule
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.builtins import entries, widest_float
from nd4j2onnx.rules.tensor import Size, Tensor

# Counts are drawn within this many deviations of their mean, and as many units more for the small means.
_REACH = 10


def _categories(g: Tracer, logits: Tensor, count: Size) -> Tensor:
    """`count` classes for each row, by bisecting its cumulative weights."""
    weights = g.running_sum(g.exp(logits - g.max_over(logits, axes=[1], keep=True)), axis=1)
    sizes, last = [logits.dim(0), count], logits.dim(1) - 1
    wanted = g.uniform_noise(sizes, to=logits.dtype) * g.narrow(weights, -1, axis=1)

    def halve(_: Tensor, bounds: list[Tensor]) -> list[Tensor]:
        low, high = bounds
        middle = g.divide(low + high, 2)
        beyond = (g.take_along(weights, middle, axis=1) <= wanted) & (low < high)
        return [g.where(beyond, middle + 1, low), g.where(beyond, high, middle)]

    first = g.full(sizes, to="int64")
    turns = last.bit_length() if isinstance(last, int) else 32
    return repeat(g, halve, [first, first + last], turns)[0]


@rule
def multinomial(g: Tracer, logits: Tensor, count: Any, batch_axis: int, to: str) -> Tensor:
    if logits.ndim != 2:
        raise ConversionError(f"it takes a matrix of logits, not rank {logits.ndim}")
    rows = g.tensor(g.move_axis(logits, source=batch_axis, to=0), widest_float(g))
    drawn = _categories(g, rows, g.scalar(count, "int64"))
    return g.tensor(g.move_axis(drawn, source=0, to=batch_axis), to)


def _window(g: Tracer, mean: Tensor, variance: Tensor) -> Tensor:
    """For each of a column of means, a row of the successive counts that are at all likely."""
    reach = g.floor(_REACH * (g.sqrt(variance) + 1))
    steps = g.iota(g.tensor(2 * g.max_over(reach) + 1, "int64"))
    return g.maximum(g.floor(mean) - reach, 0) + g.tensor(steps, mean.dtype)


def _counts(g: Tracer, window: Tensor, ratios: Tensor, shape: list[Size]) -> Tensor:
    """Counts from each row of a window, given how many times likelier each one's successor is. The rows come last."""
    logits = g.running_sum(g.log(ratios), axis=1, exclusive=True)
    drawn = _categories(g, logits, g.prod_over(g.tensor([1, *shape], "int64")))
    return g.swap_last(g.take_along(window, drawn, axis=1))


@rule
def poisson(g: Tracer, shape: Any, rate: Tensor, to: str | None) -> Tensor:
    sizes, mean = entries(g, shape), g.view(g.tensor(rate, widest_float(g)), [-1, 1])
    window = _window(g, mean, mean)
    drawn = _counts(g, window, mean / (window + 1), sizes)
    return g.tensor(g.view(drawn, [*sizes, *rate.dims()]), to or rate.dtype)


@rule
def binomial(g: Tracer, trials: int, p: float, shape: list[Size], to: str) -> Tensor:
    if not 0 < p < 1:
        return g.full(shape, value=trials if p >= 1 else 0, to=to)
    mean = g.tensor([[trials * p]], widest_float(g))
    window = _window(g, mean, mean * (1 - p))
    drawn = _counts(g, window, g.maximum(trials - window, 0) / (window + 1) * (p / (1 - p)), shape)
    return g.tensor(g.view(drawn, shape), to)


@rule
def crop(g: Tracer, x: Tensor, shape: Any) -> Tensor:
    sizes = entries(g, shape)
    if len(sizes) != x.ndim:
        raise ConversionError(f"a box with {len(sizes)} axes does not fit a tensor of rank {x.ndim}")
    places = g.tensor(x.dims(), "int64") - g.tensor(sizes, "int64") + 1
    corner = g.tensor(g.uniform_noise([x.ndim], to=widest_float(g)) * places, "int64")
    for axis, size in enumerate(sizes):
        x = g.take(x, g.take(corner, axis) + g.iota(size), axis=axis)
    return x


@rule
def dropped(g: Tracer, x: Tensor, p: float, filler: float, rescaled: bool) -> Tensor:
    if not 0 <= p <= 1 or (rescaled and p == 0):
        raise ConversionError(f"the share that it keeps cannot be {p}")
    if p == 1:
        return x
    if g.options.dropout is None:
        raise ConversionError(
            "SameDiff's dropout is random at inference too, so the model has no one result",
            remedy="Pass --dropout keep to leave it random, or --dropout mean to replace it by its mean.",
        )
    if g.options.dropout == "keep":
        return g.where(g.uniform_noise(x.dims()) < p, x / p if rescaled else x, filler)
    share = x if rescaled else x * p
    return share + (1 - p) * filler if filler else share
