"""Distributions, drawn from ONNX's uniform and normal generators.

No generator is put inside a loop: onnxruntime seeds each by its place in its own graph, so two could run in step.
"""

from __future__ import annotations

from typing import Any

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.lowering.control import repeat
from nd4j2onnx.lowering.native import rule
from nd4j2onnx.lowering.tensor import Size, Tensor
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.builtins import entries

# Both rejection methods accept over 95% of their candidates, so that this many all fail once in 10^10 draws.
_CANDIDATES = 8
# Counts are drawn within this many deviations of their mean, and as many units more for the small means.
_REACH = 10
# How many evenly spaced numbers the narrow dtypes have below 1.
_STEPS = {"float16": 2048, "bfloat16": 256}


def _widest(g: Tracer) -> str:
    return "float32" if g.options.float32 else "float64"


def _noise(g: Tracer, op: str, shape: Any, to: str) -> Tensor:
    drawn, to = (_widest(g), _widest(g)) if to == "float64" else ("float32", to)
    sizes = g.tensor(shape, "int64")
    if sizes.array is not None and sizes.array.size:
        return g.tensor(g.call(op, shape=sizes.array.reshape(-1).tolist(), dtype=drawn), to)
    return g.tensor(g.call(op + "Like", g.full(sizes, to=drawn)), to)


@rule
def uniform_noise(g: Tracer, shape: Any, to: str) -> Tensor:
    if steps := _STEPS.get(to):
        # Rounding to so few digits would give 1.
        return g.tensor(g.floor(_noise(g, "RandomUniform", shape, "float32") * steps) / steps, to)
    return _noise(g, "RandomUniform", shape, to)


@rule
def normal_noise(g: Tracer, shape: Any, to: str) -> Tensor:
    return _noise(g, "RandomNormal", shape, to)


def _first_accepted(g: Tracer, candidates: Tensor, accepted: Tensor) -> Tensor:
    first = g.ArgMax(g.tensor(accepted, "float32"), axis=0, keepdims=1)
    return g.drop_axes(g.take_along(candidates, first), axes=[0])


@rule
def truncated_noise(g: Tracer, shape: Any, to: str) -> Tensor:
    candidates = g.normal_noise([_CANDIDATES, *entries(g, shape)], to=to)
    return _first_accepted(g, candidates, g.abs(candidates) <= 2)


@rule
def gamma(g: Tracer, shape: Any, alpha: Tensor, rate: Tensor | None) -> Tensor:
    """Marsaglia and Tsang's method, for alpha + 1 and scaled back, since it needs an alpha of at least 1."""
    dtype, alpha = alpha.dtype, g.tensor(alpha if rate is None else g.broadcast_like(alpha, rate), _widest(g))
    sizes = [*entries(g, shape), *alpha.dims()]
    normal = g.normal_noise([_CANDIDATES, *sizes], to=_widest(g))
    uniform = 1 - g.uniform_noise([_CANDIDATES + 1, *sizes], to=_widest(g))
    d = alpha + 2 / 3
    cube = (1 + normal / g.sqrt(9 * d)) ** 3
    # The logarithm of a negative cube is NaN, which rejects it.
    accepted = g.log(g.narrow(uniform, 1)) < normal * normal / 2 + d * (1 - cube + g.log(cube))
    drawn = d * _first_accepted(g, cube, accepted) * g.take(uniform, 0) ** (1 / alpha)
    return g.tensor(drawn if rate is None else drawn / rate, dtype)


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
    rows = g.tensor(g.move_axis(logits, source=batch_axis, to=0), _widest(g))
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
    sizes, mean = entries(g, shape), g.view(g.tensor(rate, _widest(g)), [-1, 1])
    window = _window(g, mean, mean)
    drawn = _counts(g, window, mean / (window + 1), sizes)
    return g.tensor(g.view(drawn, [*sizes, *rate.dims()]), to or rate.dtype)


@rule
def binomial(g: Tracer, trials: int, p: float, shape: list[Size], to: str) -> Tensor:
    if not 0 < p < 1:
        return g.full(shape, value=trials if p >= 1 else 0, to=to)
    mean = g.tensor([[trials * p]], _widest(g))
    window = _window(g, mean, mean * (1 - p))
    drawn = _counts(g, window, g.maximum(trials - window, 0) / (window + 1) * (p / (1 - p)), shape)
    return g.tensor(g.view(drawn, shape), to)


@rule
def crop(g: Tracer, x: Tensor, shape: Any) -> Tensor:
    sizes = entries(g, shape)
    if len(sizes) != x.ndim:
        raise ConversionError(f"a box with {len(sizes)} axes does not fit a tensor of rank {x.ndim}")
    places = g.tensor(x.dims(), "int64") - g.tensor(sizes, "int64") + 1
    corner = g.tensor(g.uniform_noise([x.ndim], to=_widest(g)) * places, "int64")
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
