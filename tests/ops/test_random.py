"""Random ops, by their statistics: against samples that ND4J drew, and against each distribution's moments."""

import numpy as np
import onnxruntime
import pytest

from nd4j2onnx import ConversionError
from tests.support import cases
from tests.support.traced import Traced, evaluate

COUNT = 40_000
SHAPE = np.array([COUNT])
DROPOUT = cases.load("statistical/samediff/dropout")


@pytest.fixture(autouse=True)
def seeded():
    onnxruntime.set_seed(12345)


def distance(first, second):
    """Kolmogorov and Smirnov's: the widest gap between two samples' distribution functions."""
    points = np.union1d(first, second)
    shares = [np.searchsorted(np.sort(each, axis=None), points, "right") / each.size for each in (first, second)]
    return np.abs(shares[0] - shares[1]).max()


def assert_moments(sample, mean, variance):
    np.testing.assert_array_less(np.abs(sample.mean(axis=0) - mean), 5 * np.sqrt(variance / len(sample)) + 1e-12)
    np.testing.assert_allclose(sample.var(axis=0), variance, rtol=0.1)


@pytest.mark.parametrize("case", cases.every("statistical/*/*"), ids=lambda case: case.name)
def test_the_distribution_is_that_of_nd4j(case):
    (actual,) = cases.run(case.convert(dropout="keep"), case.inputs()).values()
    (expected,) = case.expected().values()
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    # Two samples of 1,000 from one distribution are further apart once in 1,500 times.
    assert distance(actual, expected) < 0.09


def test_gamma():
    alpha, rate = np.array([0.3, 1, 50]), np.array([[1.0], [4]])
    assert_moments(evaluate("random_gamma", SHAPE, alpha, rate)[0], alpha / rate, alpha / rate**2)


@pytest.mark.parametrize("dynamic", [False, True])
def test_poisson_from_no_events_to_millions(dynamic):
    rate = np.array([0, 0.2, 7, 3e6])
    (sample,) = Traced(lambda g, x: g.random_poisson([COUNT], x), {"x": rate}, {"x": [0] * dynamic}).run({"x": rate})
    assert_moments(sample, rate, rate)


@pytest.mark.parametrize(("trials", "p"), [(1, 0.5), (12, 0.9), (10**6, 0.3), (4, 1), (4, 0)])
def test_binomial(trials, p):
    (sample,) = evaluate("distribution_binomial", trials=trials, p=p, shape=[COUNT], to="float64")
    assert_moments(sample, trials * p, trials * p * (1 - p))
    assert 0 <= sample.min() <= sample.max() <= trials


def test_truncated_normal():
    (sample,) = evaluate("tf.TruncatedNormal", SHAPE, dtype="float32")
    assert_moments(sample, 0, 0.7737)
    assert 1.99 < np.abs(sample).max() <= 2


@pytest.mark.parametrize(
    ("op", "inputs", "attributes", "dtype", "mean", "variance"),
    [
        ("RandomStandardNormal", [], {"dtype": "float64"}, "float64", 0, 1),
        ("RandomUniform", [], {"dtype": "float64"}, "float64", 0.5, 1 / 12),
        ("TruncatedNormal", [], {"dtype": "float64"}, "float64", 0, 0.7737),
        ("RandomUniformInt", [1, 5], {"Tout": "int32"}, "int32", 2.5, 1.25),
        ("RandomGamma", [2.5], {}, "float64", 2.5, 2.5),
        ("RandomPoisson", [2.5], {"dtype": "float64"}, "float64", 2.5, 2.5),
        ("RandomPoissonV2", [2.5], {}, "int64", 2.5, 2.5),
        ("RandomPoissonV2", [2.5], {"dtype": "float32"}, "float32", 2.5, 2.5),
    ],
)
def test_the_generators_of_tensorflow(op, inputs, attributes, dtype, mean, variance):
    (sample,) = evaluate(f"tf.{op}", SHAPE, *map(np.array, inputs), **attributes)
    assert (sample.dtype, sample.shape) == (dtype, (COUNT,))
    assert_moments(sample, mean, variance)


def test_multinomial_draws_as_many_as_asked_in_the_dtype_asked():
    (sample,) = evaluate("tf.Multinomial", np.zeros((2, 3)), np.array(5), output_dtype="int32")
    assert (sample.dtype, sample.shape) == ("int32", (2, 5))


@pytest.mark.parametrize("x", [np.arange(9.0), np.array(3.0)], ids=["vector", "scalar"])
def test_a_shuffle_keeps_the_elements(x):
    (shuffled,) = evaluate("tf.RandomShuffle", x)
    assert np.sort(shuffled, axis=None).tolist() == x.ravel().tolist()


def test_uniform_halves_stay_below_one():
    (sample,) = evaluate("tf.RandomUniform", SHAPE, dtype="float16")
    assert 0.99 < sample.max() < 1


def test_uniform_integers_include_the_lower_bound_only():
    (sample,) = evaluate("tf.RandomUniformInt", SHAPE, np.array(-2), np.array(3), Tout="int64")
    np.testing.assert_allclose(np.bincount(sample + 2) / COUNT, [0.2] * 5, atol=0.01)


@pytest.mark.parametrize("dynamic", [False, True])
def test_multinomial_never_draws_an_impossible_class(dynamic):
    shares = np.array([[0, 0.5, 0.2, 0.3, 0], [0.1, 0, 0, 0, 0.9]])
    with np.errstate(divide="ignore"):
        (sample,) = evaluate("tf.Multinomial", np.log(shares) + 900, np.array(COUNT), dynamic=dynamic)
    np.testing.assert_allclose([np.bincount(row, minlength=5) / COUNT for row in sample], shares, rtol=0.06)


def draws(function, x, count):
    model = Traced(function, {"x": x}, {"x": [0]})
    return np.array([model.run({"x": x})[0] for _ in range(count)])


def test_a_shuffle_gives_each_order_as_often():
    orders, counts = np.unique(draws(lambda g, x: g.random_shuffle(x), np.arange(3), 1200), axis=0, return_counts=True)
    assert (np.sort(orders) == np.arange(3)).all()
    np.testing.assert_allclose(counts, [200] * 6, atol=60)


def test_a_crop_is_a_box_from_any_place():
    x = np.arange(12).reshape(3, 4)
    boxes = draws(lambda g, x: g.random_crop(x, [2, 2]), x, 200)
    assert set(boxes[:, 0, 0]) == set(x[:2, :3].flat)
    assert (boxes - boxes[:, :1, :1] == x[:2, :2]).all()


def test_merge():
    assert_moments(evaluate("probablistic_merge", np.zeros(COUNT), np.ones(COUNT), p=0.3)[0], 0.3, 0.21)


def test_two_like_generators_stay_independent():
    first, second = Traced(lambda g: [g.random_normal([COUNT]), g.random_normal([COUNT])], {}).run({})
    assert abs(np.corrcoef(first, second)[0, 1]) < 0.03


def test_dropout_is_refused_unless_a_policy_is_given():
    with pytest.raises(ConversionError, match="--dropout mean"):
        DROPOUT.convert()


def test_the_mean_of_dropout_is_that_of_nd4j():
    (mean,) = cases.run(DROPOUT.convert(dropout="mean"), DROPOUT.inputs()).values()
    assert np.ptp(mean) == 0
    assert mean[0] == pytest.approx(DROPOUT.expected()["y"].mean(), abs=0.1)


@pytest.mark.parametrize(
    ("op", "args", "outcomes"),
    [("dropout_inverted", {}, [0, 4]), ("alpha_dropout", {"scale": 2, "shift": 1, "filler": -2}, [-3, 7])],
)
def test_other_dropouts(op, args, outcomes):
    feed = {"x": np.full(COUNT, 3.0)}
    (kept,), (mean,) = (
        Traced(lambda g, x: g.call(op, x, p=0.75, **args), feed, dropout=policy).run(feed)
        for policy in ("keep", "mean")
    )
    assert np.unique(kept).tolist() == outcomes
    np.testing.assert_allclose(mean, kept.mean(), atol=0.1)
