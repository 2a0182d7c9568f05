"""A rule means what it would in numpy, whether its sizes are known or not."""

import math
import random

import numpy as np
import pytest

from nd4j2onnx import ConversionError, ConversionWarning
from tests.support.schemas import traced

NUMPY = {
    **{name: getattr(np, name) for name in "abs exp log log1p sqrt tanh sin cos floor square maximum minimum".split()},
    "where": np.where,
    "erf": np.vectorize(math.erf),
    "sigmoid": lambda x: 1 / (1 + np.exp(-np.asarray(x, float))),
    "softplus": lambda x: np.logaddexp(x, 0),
    "rsqrt": lambda x: 1 / np.sqrt(x),
    "Log": np.log,
    "Sqrt": np.sqrt,
    "pi": math.pi,
    "dim": lambda x, axis: x.shape[axis],
    "dims": lambda x: list(x.shape),
    "iota": np.arange,
    "prod": math.prod,
    "total": sum,
    "least": min,
    "greatest": max,
    "sum_over": np.sum,
    "mean_over": np.mean,
    "Pow": np.power,
    "tensor": np.array,
    "power": np.power,
    "full_like": np.full_like,
    "broadcast_like": lambda x, model: np.broadcast_to(x, model.shape),
    "pile": lambda *xs: np.stack(xs),
}
EITHER_AXES = pytest.mark.parametrize("dynamic", [False, True], ids=["fixed", "dynamic"])


def values(rows=3, dtype="float32"):
    return np.random.default_rng(rows).uniform(-2, 2, (rows, 4)).astype(dtype)


def assert_as_numpy(rule, dynamic, dtype="float32", tolerance=2e-5):
    model = traced(rule, {"x": values(3, dtype)}, dynamic=dynamic)
    for x in [values(rows, dtype) for rows in ((3, 1, 6) if dynamic else (3,))]:
        (y,) = model.run({"x": x})
        assert y.dtype == dtype, rule
        expected = eval(rule, NUMPY | {"x": x.astype("float64")})
        np.testing.assert_allclose(y, expected, rtol=tolerance, atol=tolerance, err_msg=rule)


@EITHER_AXES
@pytest.mark.parametrize(
    "rule",
    [
        "softplus(x) - log(2)",
        "x * (1 / dim(x, 0))",
        "x * log(10)",
        "x / sqrt(2.0)",
        "x * dim(x, 0) ** -0.5",
        "x + (dim(x, 0) + 2) / 2",
        "dim(x, 0) * x",
        "x * sqrt(2 / pi) + Log(3) * Sqrt(dim(x, 0))",
        "x * rsqrt(dim(x, -1)) + erf(1) + sigmoid(dim(x, 0))",
        "maximum(dim(x, 0), x * 4) + minimum(1 / dim(x, 0), x)",
        "x * least(dim(x, 0), 2.5) + greatest(1, dim(x, 0) - 2)",
        "(x > 0) * x + (x < -1) * 0.5",
        "x * where(x > 0, 1.0, 0.1)",
        "x + iota(dim(x, 1)) / dim(x, 1)",
        "sin(iota(dim(x, 1)) * 0.5) * x + log(iota(4) + 1)",
        "x * (dim(x, 0) > 2) + (dim(x, 0) in [1, 6]) - (dims(x) == [3, 4])",
        "x * float(dim(x, 0)) / int(dim(x, 0) * 1.5) + (not dim(x, 0) - 1)",
        "x + 2 ** dim(x, 0) + 2 ** -dim(x, 0) + -dim(x, 0) // 2 + -dim(x, 0) % 4",
        "sum_over(x) / prod(dims(x)) + x * len(x)",
        "total([x ** k / (at + 1) for at, k in enumerate([1, 2, 3]) if k != 2])",
        "total(x * a - b for a, b in zip([0.5, 2], dims(x)))",
    ],
)
def test_a_rule_means_what_it_does_in_numpy(rule, dynamic):
    assert_as_numpy(rule, dynamic)


@EITHER_AXES
def test_numbers_keep_a_doubles_precision(dynamic):
    assert_as_numpy("x * sqrt(2) + log(dim(x, 0) + 1) / 3 + tanh(0.1) + dim(x, 0) ** -0.5", dynamic, "float64", 1e-14)


@EITHER_AXES
@pytest.mark.parametrize(
    "rule",
    [
        "x + maximum(iota(4), 1.5)",
        "minimum(iota(4), x) + maximum(x > 0, 0.3)",
        "where(x > 0, iota(4), x) + where(x > 1, iota(4), 0.3)",
        "x + power(iota(4), 0.5) + power(dim(x, 0), 0.3)",
        "x * Pow(2, x)",
        "x + sum_over(x > 0) + mean_over(x > 0) + mean_over(iota(4)) + mean_over(dims(x))",
        "x * total([x > 0, x > 1, x > -1])",
        "x * full_like(x, 1 / dim(x, 0)) + broadcast_like(0.1, x) + pile(1, 0.1, 2, 3)",
        "(x > 0) * 0.1",
        "where((x > 0) & 1, x, 0) + where(iota(4), x, 1)",
        "x * tensor([dim(x, 0), sum_over(x), 0.1, 2])",
    ],
)
def test_calls_promote_as_numpys_functions_do(rule, dynamic):
    assert_as_numpy(rule, dynamic, "float64", 1e-14)


def test_a_negative_power_of_integers_keeps_its_fraction():
    feed = {"x": np.ones(2, "float32")}
    assert traced("x * (iota(2) + 1) ** -1 * power(2, -1)", feed).run(feed)[0].tolist() == [0.5, 0.25]


def test_integers_stay_integers_where_nothing_is_lost():
    feed = {"i": np.array([-7, 2], "int32")}
    (y,) = traced("maximum(i, 0.0) + mean_over(i)", feed).run(feed)
    assert (y.dtype, y.tolist()) == ("int32", [-2, 0])


def test_nd4js_arithmetic_says_when_it_drops_a_fraction():
    with pytest.warns(ConversionWarning, match=r"`multiply\(x > 0, x\)` drops the fraction"):
        traced("multiply(x > 0, x)", {"x": values()})


class Rules:
    """Random rules. Each function's operand is kept in its domain, and nothing jumps at a rounded value."""

    def __init__(self, seed):
        self.random = random.Random(seed)

    def whole(self, depth):
        if depth == 0:
            return self.random.choice(["2", "3", "7", "dim(x, 0)", "dim(x, 0)", "dim(x, -1)", "prod(dims(x))"])
        forms = [
            "({} + {})",
            "({} - {})",
            "({} * {})",
            "({} // (abs({}) + 1))",
            "({} % (abs({}) + 2))",
            "least({}, {})",
        ]
        forms += ["(({} > {}) + 1)", "maximum({}, {})"]
        return self.random.choice(forms).format(self.whole(depth - 1), self.whole(0))

    def number(self, depth):
        if depth == 0:
            return self.random.choice(["0.5", "-1.25", "pi", self.whole(0), self.whole(1), self.whole(2)])
        return self.combine(self.number(depth - 1), self.number(depth - 1))

    def tensor(self, depth):
        if depth == 0:
            return self.random.choice(["x", "x", "(x > 0) * x", "(iota(dim(x, 1)) / 3 + x)", "where(x > 0, x, 1 / 4)"])
        operands = [self.tensor(depth - 1), self.random.choice([self.number, self.number, self.tensor])(depth - 1)]
        if self.random.random() < 0.5:
            return f"{self.combine(operands[1], self.number(0))} {self.random.choice('+-*')} ({operands[0]})"
        return self.combine(*operands)

    def combine(self, first, second):
        forms = ["({} + {})", "({} - {})", "(tanh({}) * {})", "({} / (abs({}) + 1))", "((abs({}) + 1) ** -0.5 + {})"]
        forms += ["(log(abs({}) + 1) - {})", "(sqrt(abs({}) + 1) + {})", "minimum({}, {})", "(sigmoid({}) * {})"]
        return self.random.choice(forms).format(f"({first})", f"({second})")


@EITHER_AXES
@pytest.mark.parametrize("seed", range(60))
def test_random_rules_agree_with_numpy(seed, dynamic):
    assert_as_numpy(Rules(seed).tensor(3), dynamic, "float64", 1e-9)


def test_integers_are_promoted_as_in_numpy():
    i = np.array([[-7, 3, 100, 6]], "int8")
    for rule in ("i * 0.5", "i // 2", "i % 4", "i + iota(4) * 100", "i > 2.5"):
        (y,) = traced(rule, {"i": i}).run({"i": i})
        np.testing.assert_array_equal(y, eval(rule, NUMPY | {"i": i}), rule)


@pytest.mark.parametrize("rule", ["i & 6", "~i"])
def test_logic_on_integers_is_by_bits_and_says_so(rule):
    i = np.array([-7, 0, 1, 6], "int8")
    with pytest.warns(ConversionWarning, match="works on each bit"):
        (y,) = traced(rule, {"i": i}).run({"i": i})
    np.testing.assert_array_equal(y, eval(rule, {"i": i}))


def test_a_caret_meant_as_a_power_is_warned_of():
    with pytest.warns(ConversionWarning, match=r"For a power write \*\*"):
        traced("x ^ 2", {"x": values()})


def test_an_op_on_integers_divides_as_nd4j_does_and_says_so():
    feed = {"i": np.array([-7, 7], "int32")}
    with pytest.warns(ConversionWarning, match=r"`i / 2` truncates"):
        assert traced("i / 2", feed).run(feed)[0].tolist() == [-3, 3]
    assert traced("divide(i, 2)", feed).run(feed)[0].tolist() == [-3, 3]
    assert traced("1.0 * i / 2", feed).run(feed)[0].tolist() == [-3.5, 3.5]


@pytest.mark.parametrize("rule", ["x if x > 0 else -x", "x > 0 and x", "x * (not x)", "x * (-1 < x < 1)"])
def test_a_tensor_cannot_decide_a_branch(rule):
    with pytest.raises(ConversionError, match=r"only when the model runs(.|\n)*Write where\(") as refusal:
        traced(rule, {"x": values()})
    assert "--input-shape" not in str(refusal.value)


@pytest.mark.parametrize(
    "rule", ["x if dims(x) == [3, 4] else -x", "x * len([1] * dim(x, 0))", "x * len(without(dims(x), [3]))"]
)
def test_what_needs_a_known_size_is_refused_without_one(rule):
    traced(rule, {"x": values()})
    with pytest.raises(ConversionError, match=r"only (when the model runs|at run time)"):
        traced(rule, {"x": values()}, dynamic=True)
