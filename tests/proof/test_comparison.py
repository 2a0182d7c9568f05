"""Each column is judged by its own scale, and a match on poor data says so."""

import json

import numpy as np
import pytest

from nd4j2onnx.proof.comparison import compare
from tests.support.command import invoke
from tests.support.graphdefs import node, placeholder


def values(rows, *scales):
    return (np.random.default_rng(0).uniform(1, 2, (rows, len(scales))) * scales).astype("float32")


def compared(got, expected, atol=None):
    return compare("y", np.asarray(got, "float32"), expected, None, atol)


@pytest.mark.parametrize("rows", [1, 32])
@pytest.mark.parametrize(
    ("scales", "factors"),
    [([1e-4, 1e-4], [1.08, 1.08]), ([1e-5], [1.08]), ([1e5, 1e-3], [1, 2]), ([1e5, 1e5, 1e-3], [1, 1, 2])],
)
def test_small_values_that_are_off_do_not_match(rows, scales, factors):
    expected = values(rows, *scales)
    assert not compared(expected * factors, expected).matches
    assert not compared((expected * factors)[0], expected[0]).matches
    rounded = compared(expected * (1 + 2e-6), expected)
    assert rounded.matches
    assert rounded.doubt is None


@pytest.mark.parametrize("axis", [1, 3])
def test_channels_are_columns_in_either_layout(axis):
    expected = values(32, 1e5, 1, 1e-4).reshape(2, 4, 4, 3)
    assert not compared(np.moveaxis(expected * [1, 1, 1.05], 3, axis), np.moveaxis(expected, 3, axis)).matches


def test_a_value_that_is_small_by_chance_has_the_rounding_of_its_neighbours():
    logits = np.float32([[3, -2, 5e-4, 1]])
    assert compared(logits + 2e-6, logits).matches
    rectified = values(32, 1, 1, 0)
    rectified[5, 2] = 5e-4
    assert compared(rectified + 2e-6 * (rectified > 0), rectified).matches


def test_a_difference_that_hides_in_the_tolerance_is_pointed_out():
    expected = values(32, 1, 1e-8)
    assert "32 of 64 values too small" in compared(expected * [1, 2], expected).doubt
    expected = values(32, 1e-4)
    assert "too small" in compared(expected * 1.08, expected, atol=1e-4).doubt


@pytest.mark.filterwarnings("ignore::nd4j2onnx.ConversionWarning")
@pytest.mark.parametrize("number", [np.nan, np.inf])
def test_rows_that_are_not_finite_on_both_sides_prove_little(tmp_path, number):
    (tmp_path / "m.pb").write_text(placeholder(shape="dim { size: -1 } dim { size: 2 }") + node("y", "Neg", "x"))
    x = values(32, 1, 1)
    x[1:] = number
    np.savez(tmp_path / "run.npz", x=x, y=-x)
    command = "verify", tmp_path / "m.pb", "--data", tmp_path / "run.npz"
    result = invoke(*command)
    assert "The values match" not in result.stdout
    assert "prove little: 'y' is NaN or infinite in 62 of its 64 values" in result.stdout
    assert "proves little" in result.stderr
    assert json.loads(invoke(*command, "--format", "json").stdout)["outputs"][0]["doubt"]


@pytest.mark.parametrize(("expected", "advised"), [("baab", True), ("baaa", False), ("cddc", False)])
def test_another_order_of_labels_is_suggested_if_it_would_match(expected, advised):
    result = compare("label", np.array(list("abba")), np.array(list(expected)), None, None)
    assert ("order of the labels" in str(result)) == advised
