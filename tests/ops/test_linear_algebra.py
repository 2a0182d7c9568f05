"""The loops against LAPACK, on larger and harder matrices than the recorded cases have, and with every axis open."""

import functools

import numpy as np
import pytest

from nd4j2onnx import ConversionError
from nd4j2onnx.lowering.autodiff import gradients
from tests.support.traced import Traced, evaluate

assert_close = functools.partial(np.testing.assert_allclose, rtol=1e-9, atol=1e-11)
RECTANGLES = [(1, 1), (4, 1), (1, 4), (2, 9, 9), (2, 3, 12, 5), (5, 12), (0, 3, 3)]


@pytest.fixture(params=[False, True], ids=["static", "dynamic"])
def run(request):
    return functools.partial(evaluate, dynamic=request.param)


@pytest.fixture(params=[(1, 1), (2, 3, 17, 17), (0, 3, 3)], ids=str)
def square(request):
    return normal(*request.param)


def normal(*shape):
    return np.random.default_rng(shape).normal(size=shape)


def test_inverse_and_solve(run, square):
    b = normal(*square.shape[:-1], 2)
    assert_close(run("matrix_inverse", square)[0], np.linalg.inv(square))
    assert_close(run("solve", square, b, adjoint=True)[0], np.linalg.solve(square.swapaxes(-1, -2), b))


def test_determinants(run, square):
    assert_close(run("matrix_determinant", square)[0], np.linalg.det(square))
    assert_close(run("tf.LogMatrixDeterminant", square), np.linalg.slogdet(square))


def test_a_zero_pivot_is_swapped_away_and_a_singular_determinant_is_zero():
    matrices = np.array([[[0.0, 2], [3, 0]], [[0, 1], [0, 2]], [[1, 2], [2, 4]]])
    assert_close(evaluate("matrix_determinant", matrices)[0], [-6, 0, 0])


def test_cholesky_reads_only_the_lower_triangle(run, square):
    x = square @ square.swapaxes(-1, -2) + np.eye(square.shape[-1])
    assert_close(run("cholesky", x + np.triu(np.full_like(x, np.nan), 1))[0], np.linalg.cholesky(x))


@pytest.mark.parametrize("shape", RECTANGLES, ids=str)
@pytest.mark.parametrize("full", [False, True])
def test_qr_with_tensorflows_signs(run, shape, full):
    x = normal(*shape)
    expected = np.linalg.qr(x, "complete" if full else "reduced")
    for actual, factor in zip(run("tf.Qr", x, full_matrices=full), expected, strict=True):
        assert_close(actual, factor)


def test_qr_of_a_matrix_that_is_almost_triangular():
    x = np.eye(4) + 1e-9 * normal(4, 4)
    q, r = evaluate("qr", x)
    assert_close(q @ r, x)
    assert_close(evaluate("qr", np.eye(3)), [np.eye(3)] * 2)


@pytest.mark.parametrize("shape", RECTANGLES, ids=str)
def test_singular_values(run, shape):
    assert_close(run("svd", normal(*shape))[0], np.linalg.svd(normal(*shape), compute_uv=False))


@pytest.mark.parametrize("scale", [0, 1e-30, 1, 1e30])
def test_singular_values_of_low_rank_in_float(scale):
    x = (normal(40, 3) @ normal(3, 31) * scale).astype("float32")
    expected = np.linalg.svd(x.astype("float64"), compute_uv=False)
    np.testing.assert_allclose(evaluate("svd", x)[0], expected, atol=2e-6 * expected[0])


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("shape", [(3, 2), (2, 5), (4, 4)], ids=str)
def test_the_slope_of_singular_values_along_a_change_that_keeps_them_zero(shape, dtype):
    def gradient(g, x):
        x = g.track(x)
        values = g.svd(x)
        return gradients(g, [(values, g.full_like(values, 1))], [x])

    def total(x):
        return np.linalg.svd(x, compute_uv=False).sum(axis=-1)

    x, change = np.repeat(normal(2, 20, 1, shape[1]), shape[0], axis=2)
    feed = {"x": x.astype(dtype)}
    (result,) = Traced(gradient, feed).run(feed)
    slopes = (total(x + 1e-6 * change) - total(x - 1e-6 * change)) / 2e-6
    np.testing.assert_allclose((result * change).sum(axis=(1, 2)), slopes, atol=1e-4)


@pytest.mark.parametrize("shape", [(9, 4), (4, 9)], ids=str)
def test_least_squares(run, shape):
    a, b = normal(*shape), normal(shape[0], 2)
    assert_close(run("lstsq", a, b)[0], np.linalg.lstsq(a, b, rcond=None)[0])


@pytest.mark.parametrize("scale", [1e-12, 1, 1e12])
def test_square_root(run, square, scale):
    root = square + 7 * np.eye(square.shape[-1])
    assert_close(run("sqrtm", root @ root * scale**2)[0] / scale, root)


def test_a_matrix_without_a_real_square_root_gives_nan_and_spoils_no_other():
    (roots,) = evaluate("sqrtm", np.array([[[-1.3, 0], [0, 2]], [[4, 0], [0, 9]]]))
    assert np.isnan(roots[0]).all()
    assert_close(roots[1], np.diag([2, 3]))


@pytest.mark.parametrize(
    ("equation", "shapes"),
    [
        ("abc,cde->abde", [(2, 3, 4), (4, 2, 5)]),
        ("aecd,abcd->acbe", [(2, 3, 4, 5), (2, 6, 4, 5)]),
        ("...ij,...jk->...ki", [(3, 1, 2, 4), (5, 4, 3)]),
        ("i,j->ji", [(2,), (3,)]),
        ("iji,kj->", [(2, 3, 2), (4, 3)]),
        ("i...i->...", [(3, 2, 4, 3)]),
    ],
)
def test_einsum(run, equation, shapes):
    arrays = [normal(*shape) for shape in shapes]
    assert_close(run("einsum", *arrays, equation=equation)[0], np.einsum(equation, *arrays))


@pytest.mark.parametrize(
    ("op", "shapes", "args", "cause"),
    [
        ("matrix_inverse", [(2, 3)], {}, "square matrices"),
        ("tensordot", [(2, 2), (2, 2)], {"axes": [2, 0, 2, 1]}, "as many axes"),
        ("einsum", [(2, 2)], {"equation": "ijk->i"}, "does not fit"),
    ],
)
def test_refusals(op, shapes, args, cause):
    with pytest.raises(ConversionError, match=cause):
        evaluate(op, *(normal(*shape) for shape in shapes), **args)
