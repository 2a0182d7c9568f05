"""ND4J's binary arrays, in the forms that the recorded models do not have."""

import gzip
import struct

import numpy as np
import pytest

from nd4j2onnx import ConversionError
from nd4j2onnx.readers.dl4j.arrays import is_array, read_array
from tests.support import cases
from tests.support.edited import buffer, header, text

SIX = np.arange(6, dtype=np.float32)


@pytest.mark.parametrize("mode", ["HEAP", "DIRECT", "JAVACPP", "LONG_SHAPE", "MIXED_DATA_TYPES"])
@pytest.mark.parametrize(("strides", "order"), [((3, 1), "C"), ((1, 2), "F")])
def test_elements_follow_the_strides(mode, strides, order):
    data = header((2, 3), strides, mode) + buffer(SIX, "FLOAT", mode)
    assert is_array(data)
    np.testing.assert_array_equal(read_array(data), SIX.reshape((2, 3), order=order))


def test_the_oldest_header_is_recognised():
    data = (cases.load("dl4j/v04_leaky_dense").folder / "model.bin").read_bytes()
    assert data.startswith(b"\0\0")
    assert is_array(data)
    assert read_array(data).shape == (1, 37)


def test_a_scalar_and_a_bfloat16():
    array = read_array(header((), ()) + buffer(np.array([0x3FC0], np.uint16), "BFLOAT16"))
    assert (array.shape, array.dtype.name, float(array)) == ((), "bfloat16", 1.5)


def test_a_gzip_buffer_is_inflated():
    payload = gzip.compress(buffer(SIX, "FLOAT"))
    start = text("MIXED_DATA_TYPES") + struct.pack(">q", 6) + text("COMPRESSED") + text("GZIP")
    data = header((6,), (1,)) + start + struct.pack(">qqqi", len(payload), 24, 6, 1) + payload
    np.testing.assert_array_equal(read_array(data), SIX)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (header((2, 3), (3, 1)) + buffer(SIX, "FLOAT")[:-1], "cut off"),
        (header((2, 4), (4, 1)) + buffer(SIX, "FLOAT"), "but 6 elements"),
        (header((2, 3), (4, 1)) + buffer(SIX, "FLOAT"), "strides"),
        (header((2, 3), (-3, 1)) + buffer(SIX, "FLOAT"), "strides"),
        (header((2, 3), (3, 1)) + buffer(SIX, "UTF8"), "not numbers"),
        (buffer(SIX, "FLOAT"), "no valid shape"),
        (buffer(np.array([-1, 1]), "LONG") + buffer(SIX, "FLOAT"), "no valid shape"),
        (b"1.0,2.0\n", "not an ND4J array"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_damage_is_named(data, cause):
    with pytest.raises(ConversionError, match=cause):
        read_array(data)
