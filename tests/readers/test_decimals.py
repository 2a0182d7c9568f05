"""Rows of decimals are parsed in bulk to the very values that Python gives one by one."""

import decimal
import random

import numpy as np
import pytest

from nd4j2onnx.readers.word_vectors import decimals

PLAIN = " 0.5 -1.25 0.125 -0.0 3.0 9. 0.75"


def assert_as_python(fields, size):
    texts = ["".join(f" {each}" for each in fields[at : at + size]) for at in range(0, len(fields), size)]
    expected = np.array([float(each) for each in fields]).astype(np.float32)
    assert decimals._parse_in_bulk(texts, size).tobytes() == expected.tobytes()


def test_decimals_of_any_length():
    dice = random.Random(0)
    digits = ("0" * dice.choice([0, 0, 3, 9]) + str(dice.getrandbits(99)) for _ in range(20_000))
    fields = [f"{dice.choice(['', '-'])}{dice.choice('00019')}.{each[: dice.randrange(27)]}" for each in digits]
    assert_as_python(fields, 50)


def test_decimals_beside_the_middle_of_two_floats():
    floats = np.random.default_rng(0).uniform(0, 2, 300).astype(np.float32)
    middles = (floats.astype(np.float64) + np.nextafter(floats, np.float32(9))) / 2
    fields = [f"{decimal.Decimal(each):.{length}f}" for each in middles.tolist() for length in range(12, 25)]
    assert_as_python([each for field in fields for each in (field, *PLAIN.split())], 8)


@pytest.mark.parametrize(
    "field", ["1.0E-4", "-3.5e+07", "12.5", "7", "-.5", "+0.5", "NaN", "-Infinity", "0.123456789e1"]
)
def test_other_forms_among_plain_ones(field):
    assert_as_python([*PLAIN.split(), field], 8)


@pytest.mark.parametrize("field", ["0,5", "0.5x", "0.1.2", "--0.5", "-", "0.5-", "0.12345678:", "0./", "0.\0", "", "é"])
def test_what_is_no_number(field):
    assert decimals.parse_rows([f"{PLAIN} {field}"], 8) is None


def test_each_row_has_its_own_count():
    assert decimals.parse_rows([f"{PLAIN} 0.1 0.2", PLAIN], 8) is None


def test_any_spacing():
    np.testing.assert_array_equal(decimals.parse_rows(["\t0.5\t1.5", "  2.5 \t 3.5"], 2), [[0.5, 1.5], [2.5, 3.5]])
