"""Direct factorisations and solves. Each is a loop with one turn per column, over a whole batch of matrices at once."""

from __future__ import annotations

from nd4j2onnx.emit import ir
from nd4j2onnx.emit.shapes import describe
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.lowering.control import cond, repeat, scan, shaped_as
from nd4j2onnx.lowering.native import rule
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.tensor import Tensor


def matrices(g: Tracer, x: Tensor, *, square: bool = True) -> Tensor:
    """x, checked, in a dtype that is precise enough to factorise in."""
    if x.ndim < 2 or x.dtype not in ir.FLOATS:
        raise ConversionError(f"it takes matrices of floats, not {x.dtype} of rank {x.ndim}")
    rows, columns = x.shape[-2:]
    if square and isinstance(rows, int) and isinstance(columns, int) and rows != columns:
        raise ConversionError(f"it takes square matrices, not {rows} x {columns}")
    return x if x.dtype == "float64" else g.tensor(x, "float32")


def _row(g: Tracer, x: Tensor, k: Tensor) -> Tensor:
    return g.take(x, [k], axis=-2)


def _column(g: Tracer, x: Tensor, k: Tensor) -> Tensor:
    return g.take(x, [k], axis=-1)


def _numbers(g: Tracer, x: Tensor) -> tuple[Tensor, Tensor]:
    """The row and the column of each element, as a column and a row that broadcast."""
    return g.add_axes(g.iota(x.dim(-2)), axes=[1]), g.iota(x.dim(-1))


def _against_batch(g: Tracer, b: Tensor, a: Tensor) -> Tensor:
    """b in the dtype of a, with a matrix for each of a's."""
    rows = b.shape[-2] if b.ndim > 1 else 0
    if b.ndim < 2 or (isinstance(rows, int) and isinstance(a.shape[-2], int) and rows != a.shape[-2]):
        raise ConversionError(f"the right side {describe(b.shape)} does not fit the matrix {describe(a.shape)}")
    return g.broadcast(g.tensor(b, a.dtype), [*a.dims()[:-2], 1, 1])


@rule
def lu_factors(g: Tracer, x: Tensor) -> list[Tensor]:
    a = matrices(g, x)
    rows, columns = _numbers(g, a)

    def eliminate(k: Tensor, state: list[Tensor]) -> list[Tensor]:
        a, order, sign = state
        # ArgMax takes the first of equal pivots, as ND4J and TensorFlow do.
        chosen = g.ArgMax(g.where(rows >= k, g.abs(_column(g, a, k)), -1), axis=-2, keepdims=1)
        swap = g.where(g.equals(rows, k), chosen, g.where(g.equals(rows, chosen), k, rows))
        a = g.take_along(a, g.broadcast_like(swap, a), axis=-2)
        row, column = _row(g, a, k), _column(g, a, k)
        pivot = _column(g, row, k)
        factors = column / g.where(g.equals(pivot, 0), 1, pivot)
        reduced = g.where(g.equals(columns, k), factors, a - factors * row)
        a = g.where((rows > k) & (columns >= k), reduced, a)
        return [a, g.take_along(order, swap, axis=-2), g.where(g.equals(chosen, k), sign, -sign)]

    ones = [*a.dims()[:-2], 1, 1]
    state = [a, g.broadcast(rows, ones), g.full(ones, value=1, to=a.dtype)]
    factors, order, sign = repeat(g, eliminate, state, a.dim(-1))
    return [g.tensor(factors, x.dtype), g.drop_axes(order, axes=[-1]), g.tensor(g.view(sign, ones[:-2]), x.dtype)]


@rule
def triangular_solve(g: Tracer, a: Tensor, b: Tensor, lower: bool, adjoint: bool) -> Tensor:
    triangle = matrices(g, g.swap_last(a) if adjoint else a)
    rows, size = _numbers(g, triangle)[0], triangle.dim(-1)
    downwards = lower != adjoint

    def substitute(turn: Tensor, state: list[Tensor]) -> list[Tensor]:
        k = turn if downwards else size - 1 - turn
        column = _column(g, triangle, k)
        solved = _row(g, state[0], k) / _row(g, column, k)
        rest = g.where(rows > k if downwards else rows < k, state[0] - column * solved, state[0])
        return [g.where(g.equals(rows, k), solved, rest)]

    return g.tensor(repeat(g, substitute, [_against_batch(g, b, triangle)], size)[0], a.dtype)


@rule
def solve(g: Tracer, a: Tensor, b: Tensor, adjoint: bool) -> Tensor:
    factors, order, _ = g.call("lu_factors", matrices(g, g.swap_last(a) if adjoint else a))
    b = _against_batch(g, b, factors)
    permuted = g.take_along(b, g.broadcast_like(g.add_axes(order, axes=[-1]), b), axis=-2)
    with_unit_diagonal = g.where(g.equals(*_numbers(g, factors)), 1, factors)
    solution = g.triangular_solve(factors, g.triangular_solve(with_unit_diagonal, permuted), lower=False)
    return g.assume(g.tensor(solution, a.dtype), b.shape)


@rule
def ridge(g: Tracer, a: Tensor, b: Tensor, l2: Tensor) -> Tensor:
    def regularised(gram: Tensor, right: Tensor) -> Tensor:
        root = g.cholesky(gram + l2 * g.identity_like(gram))
        return g.triangular_solve(root, g.triangular_solve(root, right), adjoint=True)

    transposed = g.swap_last(a)
    is_wide = g.tensor(a.dim(-2)) < a.dim(-1)
    return cond(
        g,
        is_wide,
        lambda: [transposed @ regularised(a @ transposed, b)],
        lambda: [regularised(transposed @ a, transposed @ b)],
    )[0]


@rule
def cholesky(g: Tracer, x: Tensor) -> Tensor:
    a = matrices(g, x)
    rows, columns = _numbers(g, a)

    def peel(k: Tensor, state: list[Tensor]) -> list[Tensor]:
        column = _column(g, state[0], k)
        column = column / g.sqrt(_row(g, column, k))
        rest = g.where(columns > k, state[0] - column * g.swap_last(column), state[0])
        return [g.where(g.equals(columns, k), column, rest)]

    return g.tensor(g.where(rows >= columns, repeat(g, peel, [a], a.dim(-1))[0], 0), x.dtype)


@rule
def qr(g: Tracer, x: Tensor, full: bool, tensorflow_signs: bool) -> list[Tensor]:
    """Householder's method, as a scan so that every shape of it has a gradient."""
    a = matrices(g, x, square=False)
    rows, rank = _numbers(g, a)[0], g.minimum(g.tensor(a.dim(-2)), a.dim(-1))

    def reflect(state: list[Tensor], slices: list[Tensor]) -> tuple[list[Tensor], list[Tensor]]:
        (k,) = slices
        column = _column(g, state[0], k)
        head, tail = _row(g, column, k), g.where(rows > k, column, 0)
        tail_squares = g.sum_over(tail * tail, axes=[-2], keep=True)
        positive = head < 0 if tensorflow_signs else _row(g, _column(g, a, k), k) > 0
        needed = tail_squares > 0 if tensorflow_signs else k < a.dim(-2) - 1
        first = _reflector_head(g, head, tail_squares, positive)
        normal, squares = g.where(g.equals(rows, k), first, tail), first * first + tail_squares
        needed = needed & (squares > 0)
        scaled = g.where(needed, 2 * normal / g.where(needed, squares, 1), 0)
        return shaped_as(g, [each - scaled @ (g.swap_last(normal) @ each) for each in state], state), []

    (r, q_transposed), _ = scan(g, reflect, [a, _against_batch(g, g.identity_like(a), a)], [g.iota(rank)])
    r = g.triangle(r, 0, upper=True)
    if not full:
        r, q_transposed = (g.narrow(each, 0, rank, axis=-2) for each in (r, q_transposed))
    return [g.tensor(g.swap_last(q_transposed), x.dtype), g.tensor(r, x.dtype)]


def _reflector_head(g: Tracer, head: Tensor, tail_squares: Tensor, positive: Tensor) -> Tensor:
    """The first element of the normal that reflects a column onto its first axis, with the given sign."""
    length = g.sqrt(head * head + tail_squares)
    target = g.where(positive, length, -length)
    # head - target cancels where their signs agree.
    cancels = head * target > 0
    return g.where(cancels, -tail_squares / g.where(cancels, head + target, 1), head - target)
