"""Parses rows of decimals to float32, with the results of `np.loadtxt` at several times its speed."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

import numpy as np

from nd4j2onnx.graph import Array

# Decimals are read eight at a time, as the bytes of a little-endian integer.
_GROUP, _MOST_GROUPS = 8, 3
_EACH_BYTE = 0x0101010101010101
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(_GROUP + 1)], np.uint64)
# Far above the error of adding the groups in float64, and far below the spacing of float32.
_DOUBT = 1e-14


def parse_rows(texts: Sequence[str], size: int) -> Array | None:
    """None unless each text holds `size` numbers."""
    values = _parse_in_bulk(texts, size)
    return _parse_each(texts, size) if values is None else values


def _parse_each(texts: Sequence[str], size: int) -> Array | None:
    if not all(text and not text.isspace() for text in texts):
        return None
    try:
        values = np.loadtxt(texts, np.float32, comments=None, ndmin=2)
    except ValueError:
        return None
    return values if values.shape == (len(texts), size) else None


def _parse_in_bulk(texts: Sequence[str], size: int) -> Array | None:
    """For texts with one space or tab before each number, most of which look like -0.123."""
    text = "".join(texts).replace("\t", " ")
    if not text.isascii():
        return None
    # The padding lets every number be read as if it had the greatest length.
    characters = np.frombuffer(text.encode() + b" " + bytes(_GROUP * (_MOST_GROUPS + 1)), np.uint8)
    gaps = np.flatnonzero(characters == ord(" "))
    if len(gaps) != len(texts) * size + 1 or gaps[::size].tolist() != [0, *itertools.accumulate(map(len, texts))]:
        return None
    starts, ends = gaps[:-1] + 1, gaps[1:]
    values, is_settled = _plain_values(characters, starts, ends)
    if len(others := np.flatnonzero(~is_settled)):
        if 4 * len(others) > len(values):
            return None
        fields = [text[start:end] for start, end in zip(starts[others].tolist(), ends[others].tolist(), strict=True)]
        if (parsed := _parse_each(fields, 1)) is None:
            return None
        values[others] = parsed[:, 0]
    return values.reshape(len(texts), size)


def _plain_values(characters: Array, starts: Array, ends: Array) -> tuple[Array, Array]:
    """The values of the fields, and which of them are sure: those of one digit, a point, and decimals."""
    is_negative = characters.take(starts) == ord("-")
    first = starts + is_negative
    units, decimals = characters.take(first) - np.uint8(ord("0")), ends - first - 2
    is_plain = (units < 10) & (characters.take(first + 1) == ord(".")) & (decimals <= _GROUP * _MOST_GROUPS)
    groups = np.ndarray(len(characters) - _GROUP + 1, "<u8", characters, strides=(1,))
    sizes = units.astype(np.float64)
    for done in range(0, min(int(decimals.max()), _GROUP * _MOST_GROUPS), _GROUP):
        digits = groups[first + (2 + done)] ^ np.uint64(ord("0") * _EACH_BYTE)
        digits &= _FIRST_BYTES.take(decimals - done, mode="clip")
        # Adding 118 sets the top bit of a byte above 9.
        is_plain &= (digits + np.uint64(118 * _EACH_BYTE)) & np.uint64(128 * _EACH_BYTE) == 0
        sizes += _as_number(digits) * 10.0 ** -(done + _GROUP)
    values = (sizes * (1 - _DOUBT)).astype(np.float32)
    is_plain &= values == (sizes * (1 + _DOUBT)).astype(np.float32)
    return np.copysign(values, np.float32(0.5) - is_negative), is_plain


def _as_number(digits: Array) -> Array:
    """Joins neighbouring digits into pairs, those into fours, and those into all eight."""
    for width, mask in ((1, 0x00FF00FF00FF00FF), (2, 0x0000FFFF0000FFFF), (4, 0x00000000FFFFFFFF)):
        digits *= np.uint64((10**width << 8 * width) + 1)
        digits >>= np.uint64(8 * width)
        digits &= np.uint64(mask)
    return digits.view(np.int64)
