"""Functions of a matrix that have no finite algorithm. Each is a loop that runs until the whole batch has converged."""

from __future__ import annotations

import numpy as np

from nd4j2onnx.lowering.control import repeat
from nd4j2onnx.lowering.native import rule
from nd4j2onnx.lowering.native.decompositions import matrices
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.builtins import same
from nd4j2onnx.rules.tensor import Size, Tensor, untracked

# Both methods converge quadratically, in about ten turns. The limit is for matrices that have no answer.
_MAX_TURNS = 60


@rule
def singular_values(g: Tracer, x: Tensor) -> Tensor:
    a = _with_few_rows(g, matrices(g, x, square=False))
    if 0 in a.shape[-2:]:
        return g.full([*a.dims()[:-2], 0], to=x.dtype)
    scale = _magnitude(g, a)
    lengths, _ = _longest_rows(g, _orthogonalised(g, a / scale, a.dim(-1)), a)
    return g.tensor(lengths * g.drop_axes(scale, axes=[-1]), x.dtype)


@rule
def singular_values_gradient(g: Tracer, x: Tensor, grad: Tensor) -> Tensor:
    """U diag(grad) V', where U' is what the rotations make of an identity."""
    a = _with_few_rows(g, matrices(g, x, square=False))
    identity = g.broadcast(g.identity_like(a), [*a.dims()[:-2], 1, 1])
    rotated = _orthogonalised(g, g.join(a / untracked(_magnitude(g, a)), identity, axis=-1), a.dim(-1))
    lengths, order = _longest_rows(g, g.narrow(rotated, 0, a.dim(-1), axis=-1), a)
    places = g.broadcast(g.add_axes(order, axes=[-1]), [rotated.dim(-1)])
    right, left = g.call("chop", g.take_along(rotated, places, axis=-2), [a.dim(-1), a.dim(-2)], axis=-1)
    # A row this short is a rounding error that the rotations gave up on, so it need not be orthogonal to the others.
    is_sound = lengths > float(np.finfo(a.dtype).eps) ** 1.5
    weights = g.where(is_sound, g.tensor(grad, a.dtype) / g.where(is_sound, lengths, 1), 0)
    result = g.swap_last(left) @ (right * g.add_axes(weights, axes=[-1]))
    return g.assume(g.tensor(g.swap_last(result) if _is_tall(x) else result, x.dtype), x.shape)


def _is_tall(x: Tensor) -> bool:
    """Whether the rows are probably the more. An axis that is open is taken to be the longer one."""
    rows, columns = x.shape[-2:]
    return isinstance(columns, int) and (isinstance(rows, str) or rows > columns)


def _with_few_rows(g: Tracer, x: Tensor) -> Tensor:
    return g.swap_last(x) if _is_tall(x) else x


def _magnitude(g: Tracer, x: Tensor) -> Tensor:
    """What to divide each matrix by, so that its squares neither overflow nor vanish."""
    largest = g.max_over(g.abs(x), axes=[-2, -1], keep=True)
    return g.where(largest > 0, largest, 1)


def _longest_rows(g: Tracer, rows: Tensor, a: Tensor) -> tuple[Tensor, Tensor]:
    """The lengths and the places of as many of the longest rows as `a` has singular values."""
    count = a.dim(-1) if same(a.dim(-1), a.dim(-2)) else g.minimum(g.tensor(a.dim(-2)), a.dim(-1))
    lengths, order = g.call("TopK", g.sqrt(g.sum_over(rows * rows, axes=[-1])), [count], axis=-1, outputs=2)
    return lengths, order


def _orthogonalised(g: Tracer, x: Tensor, width: Size) -> Tensor:
    """One-sided Jacobi: rotate pairs of rows until their first `width` elements are orthogonal.

    The rows meet as in a round-robin tournament, so one step rotates all of them. An odd count gets a row of zeros.
    """
    half = (x.dim(-2) + 1) // 2
    x = g.pad_with(x, [0] * x.ndim, [*[0] * (x.ndim - 2), 2 * half - x.dim(-2), 0])
    next_round, epsilon = _next_round(g, half), float(np.finfo(x.dtype).eps)

    def dot(first: Tensor, second: Tensor) -> Tensor:
        return g.sum_over(g.narrow(first * second, 0, width, axis=-1), axes=[-1], keep=True)

    def rotate(_: Tensor, state: list[Tensor]) -> list[Tensor]:
        p, q = g.call("chop", state[0], [half, half], axis=-2)
        pp, qq, pq = dot(p, p), dot(q, q), dot(p, q)
        # The second term gives up on rows that are only rounding errors.
        askew = g.abs(pq) > 4 * epsilon * g.sqrt(pp * qq) + epsilon**2
        gap = qq - pp
        root = g.sqrt(gap * gap + 4 * pq * pq)
        tangent = g.where(askew, 2 * pq / g.where(gap < 0, gap - root, gap + root), 0)
        rotated = g.join(p - tangent * q, q + tangent * p, axis=-2)
        norm = g.sqrt(1 + tangent * tangent)
        rotations = state[1] + g.sum_over(g.tensor(askew, "int64"))
        return [g.take(rotated / g.join(norm, norm, axis=-2), next_round, axis=-2), rotations]

    def sweep(_: Tensor, state: list[Tensor]) -> list[Tensor]:
        return repeat(g, rotate, [state[0], g.tensor(0)], 2 * half - 1)

    return repeat(g, sweep, [x, g.tensor(1)], _MAX_TURNS, lambda state: state[1] > 0)[0]


def _next_round(g: Tracer, half: Size) -> Tensor:
    """Where each row comes from, when row i meets row half + i and all but the first move one seat round a table."""

    def seat(place: Tensor) -> Tensor:
        return g.where(place < half, place, 3 * half - 1 - place)

    seats = seat(g.iota(2 * half))
    return seat(g.where(seats > 0, seats % (2 * half - 1) + 1, seats))


@rule
def sqrtm(g: Tracer, x: Tensor) -> Tensor:
    """Meini's cyclic reduction, which is Newton's method in a stable form."""
    a = matrices(g, x)
    scale, identity = _magnitude(g, a), g.identity_like(a)

    def converged(change: Tensor) -> Tensor:
        return g.max_over(g.abs(change), axes=[-2, -1], keep=True) <= float(np.finfo(a.dtype).eps)

    def improve(_: Tensor, state: list[Tensor]) -> list[Tensor]:
        change, root = state
        change = g.where(converged(change), 0, -(change @ g.solve(root, change)))
        return [change, root + 2 * change]

    def unfinished(state: list[Tensor]) -> Tensor:
        return g.sum_over(g.tensor(~converged(state[0]), "int64")) > 0

    change, root = repeat(g, improve, [identity - a / scale, 2 * (identity + a / scale)], _MAX_TURNS, unfinished)
    return g.tensor(g.where(converged(change), root * g.sqrt(scale) / 4, np.nan), x.dtype)


@rule
def sqrtm_gradient(g: Tracer, x: Tensor, grad: Tensor) -> Tensor:
    """The corner of the root of [[x', grad], [0, x']], as for any function of a matrix."""
    transposed, size = g.swap_last(x), x.dim(-1)
    scale = g.detach(_magnitude(g, x) / _magnitude(g, grad))
    top, bottom = g.join(transposed, grad * scale, axis=-1), g.join(g.zeroslike(x), transposed, axis=-1)
    root = g.sqrtm(g.join(top, bottom, axis=-2))
    return g.assume(g.narrow(g.narrow(root, 0, size, axis=-2), size, axis=-1) / scale, x.shape)
