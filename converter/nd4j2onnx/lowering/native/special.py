"""Special functions, composed from arithmetic. A sum of fixed length runs along a new last axis."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable
from typing import Any

from nd4j2onnx.lowering.control import loop
from nd4j2onnx.lowering.native import rule
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.tensor import Tensor, tensors_in

# B2, B4, ... B20.
_BERNOULLI = (1 / 6, -1 / 30, 1 / 42, -1 / 30, 5 / 66, -691 / 2730, 7 / 6, -3617 / 510, 43867 / 798, -174611 / 330)
# How far a recurrence moves an argument up, so that the asymptotic series reach a double's precision.
_SHIFT = 10
# Lanczos's approximation with g = 7.
_LANCZOS = (
    0.99999999999980993,
    676.5203681218851,
    -1259.1392167224028,
    771.32342877765313,
    -176.61502916214059,
    12.507343278686905,
    -0.13857109526572012,
    9.9843695780195716e-6,
    1.5056327351493116e-7,
)
# exp(z * z) * erfc(z) = a0 / (z + b0 + a1 / (z + b1 + ...)): a minimax fit up to z = 10.1, within 5e-7 of the value.
_ERFC_FRACTION = (
    (0.5641234301417721, -0.003962339446794694),
    (0.5583663918973266, 0.91314631774768),
    (-3.6546700222303907, 4.261532712055722),
    (11.472813220634631, -0.20247726872719227),
)
# Near its mean, a distribution's series takes a few times the square root of its parameters in turns.
_MAX_TURNS = 100_000


def _widened(g: Tracer, *operands: Any) -> tuple[str, list[Tensor]]:
    """The result's dtype, and the operands in the dtype that the work is done in."""
    working = "float32" if g.options.float32 else "float64"
    return tensors_in(operands)[0].dtype, [g.tensor(each, working) for each in operands]


def _column(g: Tracer, x: Tensor) -> Tensor:
    return g.add_axes(x, axes=[-1])


def _sum_last(g: Tracer, terms: Tensor) -> Tensor:
    return g.sum_over(terms, axes=[-1])


@rule
def erfc(g: Tracer, x: Tensor) -> Tensor:
    """The midpoint rule on an integral for erfc, plus the residue of its pole. The error is exp(-(pi / step) ** 2)."""
    if x.dtype != "float64":
        return g.tensor(_float_erfc(g, g.tensor(x, "float32")), x.dtype)
    dtype, (x,) = _widened(g, x)
    step = 0.5
    nodes = [((k + 0.5) * step) ** 2 for k in range(13)]
    weights = g.tensor([2 * step / math.pi * math.exp(-node) for node in nodes], x.dtype)
    x = g.where(g.abs(x) > 30, 30 * g.sign(x), x)
    integral = x * g.exp(-g.square(x)) * _sum_last(g, weights / (_column(g, g.square(x)) + nodes))
    residue = g.where(x > math.pi / step, 0, 2 / (1 + g.exp(2 * math.pi / step * x)))
    return g.tensor(integral + residue, dtype)


def _float_erfc(g: Tracer, x: Tensor) -> Tensor:
    """A few passes in float, because Keras's GELU is an erfc. Below 0, 1 - erf(x) cancels nothing."""
    z = g.minimum(g.maximum(x, 0), 11)
    denominator = z + _ERFC_FRACTION[-1][1]
    for (_, shift), (numerator, _) in reversed(list(itertools.pairwise(_ERFC_FRACTION))):
        denominator = z + shift + numerator / denominator
    # Rounding z * z would cost digits in the tail, so the square of a nearby multiple of 1/64 is split off.
    near = g.Floor(z * 64) / 64
    decay = g.exp(-(near * near)) * g.exp((near - z) * (near + z))
    return decay * _ERFC_FRACTION[0][0] / denominator - g.erf(g.minimum(x, 0))


@rule
def lgamma(g: Tracer, x: Tensor) -> Tensor:
    dtype, (x,) = _widened(g, x)
    reflected = x < 0.5
    z = g.where(reflected, 1 - x, x)
    series = _LANCZOS[0] + _sum_last(g, g.tensor(_LANCZOS[1:], x.dtype) / (_column(g, z) + list(range(8))))
    direct = (z - 0.5) * (g.log(z + 6.5) - 1) + g.log(series) + (math.log(2 * math.pi) / 2 - 7)
    direct = g.where(g.equals(z, 1) | g.equals(z, 2), 0, direct)
    mirrored = math.log(math.pi) - g.log(g.abs(g.sin(_angle(g, x)))) - direct
    return g.tensor(g.where(reflected, mirrored, direct), dtype)


def _angle(g: Tracer, x: Tensor) -> Tensor:
    """pi * x without its whole half turns, so that it is exactly 0 at a pole."""
    return math.pi * (x - g.rint(x))


@rule
def digamma(g: Tracer, x: Tensor) -> Tensor:
    dtype, (x,) = _widened(g, x)
    z = g.where(x > 0, x, 1 - x)
    far = z + _SHIFT
    orders = [2 * k for k in range(1, len(_BERNOULLI) + 1)]
    weights = [number / order for number, order in zip(_BERNOULLI, orders, strict=True)]
    series = _sum_last(g, _column(g, 1 / far) ** orders * weights)
    direct = g.log(far) - 0.5 / far - series - _sum_last(g, 1 / (_column(g, z) + list(range(_SHIFT))))
    angle = _angle(g, x)
    mirrored = g.where(g.equals(angle, 0), math.inf, direct - math.pi * g.cos(angle) / g.sin(angle))
    return g.tensor(g.where(x > 0, direct, mirrored), dtype)


@rule
def polygamma(g: Tracer, n: Any, x: Tensor) -> Tensor:
    dtype, (x, n) = _widened(g, x, n)
    order = g.maximum(n, 1) + 1
    higher = g.tensor(-1, x.dtype) ** order * g.exp(g.lgamma(order)) * g.zeta(order, x)
    defined = (n >= 0) & g.equals(n, g.floor(n))
    return g.tensor(g.where(defined, g.where(n > 0, higher, g.digamma(x)), math.nan), dtype)


@rule
def zeta(g: Tracer, s: Tensor, q: Tensor) -> Tensor:
    dtype, (s, q) = _widened(g, s, q)
    positive = q > 0
    fraction = q - g.floor(q)
    pole = ~positive & g.equals(fraction, 0)
    # The terms with a negative base are, but for their sign, the difference of two sums over positive ones.
    inside = g.where(positive | pole, 0.5, fraction)
    sign = g.tensor(-1, s.dtype) ** g.detach(g.where(positive, 0, s))
    mirrored, beyond = (
        sign * g.where(positive, 0, _positive_zeta(g, s, start)) for start in (1 - inside, g.where(positive, 1, 1 - q))
    )
    value = _positive_zeta(g, s, g.where(positive, q, inside)) + mirrored - beyond
    value = g.where(pole, g.where(sign > 0, math.inf, g.tensor(math.nan, s.dtype)), value)
    return g.tensor(g.where(s < 1, math.nan, g.where(g.equals(s, 1), math.inf, value)), dtype)


def _positive_zeta(g: Tracer, s: Tensor, q: Tensor) -> Tensor:
    """The first terms, and Euler and Maclaurin's formula for the rest."""
    head = _sum_last(g, (_column(g, q) + list(range(_SHIFT))) ** _column(g, -s))
    far = q + _SHIFT
    weights = [each for k, number in enumerate(_BERNOULLI, 1) for each in (number / math.factorial(2 * k), 0)]
    # Logarithms keep the rising products of s from overflowing.
    factors = g.log((_column(g, s) + list(range(len(weights)))) / _column(g, far))
    corrections = g.exp(g.running_sum(factors, axis=-1) - _column(g, s * g.log(far))) * weights
    return head + far**-s * (far / (s - 1) + 0.5) + _sum_last(g, corrections)


@rule
def truncated_igamma(g: Tracer, a: Tensor, x: Tensor) -> Tensor:
    """ND4J's series, which ends once a (a + 1) (a + 2) ... passes 1e12. That takes at most 22 terms."""
    dtype, (a, x) = _widened(g, a, x)
    vanishes = (a <= 1e-6) | g.equals(x, 0)
    a, x = g.where(vanishes, 1, a), g.where(vanishes, 1, x)
    orders = _column(g, a) + list(range(22))
    products = g.running_sum(g.log(orders), axis=-1)
    terms = g.exp(orders * _column(g, g.log(x)) - _column(g, x + g.lgamma(a)) - products)
    # The margin settles a product of exactly 1e12.
    reached = products - g.log(orders) < math.log(1e12) - 1e-12
    return g.tensor(g.where(vanishes, 0, _sum_last(g, g.where(reached, terms, 0))), dtype)


@rule
def incomplete_gamma(g: Tracer, a: Tensor, x: Tensor, upper: bool) -> Tensor:
    """Whichever tail is the smaller comes from its continued fraction, and the other is what remains."""
    dtype, (a, x) = _widened(g, a, x)
    is_lower = x < a + 1

    def term(n: Tensor) -> tuple[Tensor, Tensor]:
        half = g.floor(n / 2)
        numerator = g.where(g.equals(n, 2 * half), half, -(a + half)) * x
        return g.where(is_lower, numerator, n * (a - n)), g.where(is_lower, a + n, x - a + (2 * n + 1))

    fraction = _continued_fraction(g, g.where(is_lower, a, x - a + 1), term)
    tail = g.where(g.isinf(x), 0, g.exp(a * g.log(x) - x - g.lgamma(a)) / fraction)
    value = g.where(is_lower, 1 - tail, tail) if upper else g.where(is_lower, tail, 1 - tail)
    value = g.where((a > 0) & (x >= 0), value, math.nan)
    return g.tensor(value if upper else g.where(g.equals(x, 0), 0, value), dtype)


@rule
def betainc(g: Tracer, a: Tensor, b: Tensor, x: Tensor) -> Tensor:
    dtype, (a, b, x) = _widened(g, a, b, x)
    # The continued fraction converges quickly only below the mean.
    direct = x < (a + 1) / (a + b + 2)
    p, q, z = g.where(direct, a, b), g.where(direct, b, a), g.where(direct, x, 1 - x)

    def term(n: Tensor) -> tuple[Tensor, Tensor]:
        half = g.floor(n / 2)
        factor = g.where(g.equals(n, 2 * half), half * (q - half), -(p + half) * (p + q + half))
        return factor * z / ((p + (n - 1)) * (p + n)), g.tensor(1, z.dtype)

    front = g.exp(a * g.log(x) + b * g.log1p(-x) + g.lgamma(a + b) - g.lgamma(a) - g.lgamma(b))
    tail = front / (p * _continued_fraction(g, g.full_like(z, 1), term))
    return g.tensor(g.where((a > 0) & (b > 0), g.where(direct, tail, 1 - tail), math.nan), dtype)


def _continued_fraction(g: Tracer, first: Tensor, term: Callable[[Tensor], tuple[Tensor, Tensor]]) -> Tensor:
    """first + a1 / (b1 + a2 / (b2 + ...)) by Lentz's method, where `term(n)` is an and bn."""
    tolerance = 1e-15 if first.dtype == "float64" else 3e-7

    def nonzero(x: Tensor) -> Tensor:
        return g.where(g.equals(x, 0), 1e-30, x)

    def turn(index: Tensor, state: list[Tensor]) -> list[Tensor]:
        value, above, below, unsettled = state
        change = g.tensor(0, first.dtype)
        # Two terms a turn, since the odd and the even ones converge at different rates.
        for offset in (1, 2):
            numerator, denominator = term(g.tensor(2 * index + offset, first.dtype))
            above = nonzero(denominator + numerator / above)
            below = 1 / nonzero(denominator + numerator * below)
            value = g.where(unsettled, value * (above * below), value)
            change = g.maximum(change, g.abs(above * below - 1))
        return [g.assume(each, first.shape) for each in (value, above, below, unsettled & (change > tolerance))]

    start = [first, first, g.zeroslike(first), g.isfinite(first)]
    return loop(g, turn, start, times=_MAX_TURNS, while_=lambda state: g.sum_over(g.tensor(state[3], "int32")) > 0)[0]
