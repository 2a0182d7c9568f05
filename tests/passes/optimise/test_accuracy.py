"""No rewrite costs more than rounding. Each graph is run before and after the optimiser."""

import numpy as np
import pytest

from tests.support.sketches import NHWC


def floats(*values):
    return np.array(values, "float32")


@pytest.mark.parametrize(
    ("mean", "after"),
    [
        (1e6, lambda b, y: b.Div(y, 3)),
        (1e6, lambda b, y: b.Add(y, 0.3)),
        (1e6, lambda b, y: b.Div(y, 3e6)),
        (1, lambda b, y: b.Div(y, 3e-6)),
    ],
)
@pytest.mark.parametrize("op", ["MatMul", "Conv"])
def test_what_follows_a_large_shift_is_not_folded(b, op, mean, after):
    y = b.emit(op, b.input(1, 1, 1), floats([1]) if op == "MatMul" else floats([[1]]))[0]
    b.optimised(after(b, b.Sub(y, mean)), feed=[floats([[mean * (1 + 2e-6)]])])


def test_a_batch_normalisation_with_a_large_mean_is_not_folded(b):
    statistics = floats(1), floats(0), floats(1e6), floats(9)
    assert "BatchNormalization" in b.ops(b.BatchNormalization(b.Conv(b.input(1, 1, 1), floats([[1]])), *statistics))


def test_the_statistics_of_raw_pixels_are_folded(b):
    assert b.ops(b.Div(b.Sub(b.Conv(b.input(1, 2, 3), b.weight(3, 2, 1)), 400), 60)) == ["Conv"]


def test_scales_whose_product_underflows_stay_apart(b):
    y = b.MatMul(b.input(1, 1), floats([1e30]))
    b.optimised(b.Mul(b.Mul(y, 1e-22), 1e-22), feed=[floats([1])])


@pytest.mark.parametrize(
    "step", [lambda b, y: b.Floor(y), lambda b, y: b.Cast(b.Relu(y), to="int32"), lambda b, y: b.Less(y, 1)]
)
def test_a_division_before_a_step_is_not_folded(b, step):
    y = step(b, b.Div(b.MatMul(b.input(1, 1), floats([1])), 41))
    b.optimised(b.Cast(y, to="float32"), feed=[floats([41])])


def test_a_scale_before_an_activation_that_chooses_by_sign_is_folded(b):
    y = b.Div(b.MatMul(b.input(2, 3), b.weight(3, 4)), 3)
    assert "Div" not in b.ops(b.Where(b.Greater(y, 0), y, b.Exp(y)))


@pytest.mark.parametrize("sizes", [(600, 600), ("H", "W")])
def test_a_mean_over_a_large_image_keeps_its_order_of_summing(b, sizes):
    mean = b.ReduceMean(b.Transpose(b.input(1, *sizes, 2), perm=(0, 3, 1, 2)), [2, 3])
    ops = b.ops(b.Transpose(mean, perm=NHWC), feed=[np.full((1, 600, 600, 2), 0.1, "float32")])
    assert ops[:2] == ["Transpose", "ReduceMean"]


def test_a_sum_of_constant_halves_is_rounded_once(b):
    assert b.ReduceSum(np.ones((3000, 2), "float16"), [0]).array.tolist() == [[3000, 3000]]
