"""ND4J's binary arrays, as `Nd4j.write` wrote them in any release."""

from __future__ import annotations

import math
import struct
import zlib
from dataclasses import dataclass

import ml_dtypes
import numpy as np

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Array
from nd4j2onnx.lazy.storing import stored
from nd4j2onnx.limits import MAX_RANK
from nd4j2onnx.readers.archives import check_expansion

# The mode of an array in the form of 0.4-rc3.8 and before, whose header is no buffer.
OLDEST_FORM = "OLDEST"
_COUNT_FORMATS = {"HEAP": ">i", "DIRECT": ">i", "JAVACPP": ">i", "LONG_SHAPE": ">q", "MIXED_DATA_TYPES": ">q"}
_DTYPES = {
    "DOUBLE": ">f8",
    "FLOAT": ">f4",
    "HALF": ">f2",
    "BFLOAT16": ">u2",
    "LONG": ">i8",
    "INT": ">i4",
    "SHORT": ">i2",
    "BYTE": "i1",
    "UINT64": ">u8",
    "UINT32": ">u4",
    "UINT16": ">u2",
    "UBYTE": "u1",
    "BOOL": "?",
}
_EMPTY_BIT = 8


@dataclass(frozen=True)
class SavedArray:
    """An array, and the allocation mode in its header, which dates it."""

    array: Array
    mode: str


class Stream:
    """Reads what Java's DataOutputStream wrote. `what` names the data in errors."""

    def __init__(self, data: memoryview | bytes, what: str) -> None:
        self._data, self._at, self.what = memoryview(data), 0, what

    @property
    def remaining(self) -> int:
        return len(self._data) - self._at

    def damaged(self, cause: str) -> ConversionError:
        return ConversionError(f"{self.what} {cause}", remedy="Check that it is the right file, or save it again.")

    def take(self, count: int) -> memoryview:
        if not 0 <= count <= self.remaining:
            raise self.damaged(f"is cut off or damaged: {count} bytes are announced where {self.remaining} remain")
        self._at += count
        return self._data[self._at - count : self._at]

    def integer(self, form: str = ">i") -> int:
        return int(struct.unpack(form, self.take(struct.calcsize(form)))[0])

    def double(self) -> float:
        return float(struct.unpack(">d", self.take(8))[0])

    def flag(self) -> bool:
        return self.integer("B") != 0

    def text(self) -> str:
        return bytes(self.take(self.integer(">H"))).decode(errors="replace")

    def array(self) -> SavedArray:
        """The next array, as a view of the stream's bytes."""
        if bytes(self._data[self._at : self._at + 2]) == b"\0\0":
            return self._oldest_array()
        mode, header = self.buffer()
        if header.dtype.kind != "i" or header.size < 4 or header.size != 2 * int(header[0]) + 4:
            raise self.damaged("has no valid shape")
        rank, *numbers = header.tolist()
        shape, strides, extras = numbers[:rank], numbers[rank : 2 * rank], numbers[2 * rank]
        empty = 0 in shape or (mode == "MIXED_DATA_TYPES" and extras & _EMPTY_BIT)
        elements = np.empty(0, np.float32) if empty and not self.remaining else self.buffer()[1]
        return SavedArray(self._arranged(elements, [0] if empty and 0 not in shape else shape, strides), mode)

    def _oldest_array(self) -> SavedArray:
        rank = self.integer()
        if rank > MAX_RANK:
            raise self.damaged("is not an ND4J array")
        shape, strides = ([self.integer() for _ in range(rank)] for _ in range(2))
        if self.text() not in ("float", "double") or self.text() != "real":
            raise self.damaged("is not an ND4J array of real numbers")
        return SavedArray(self._arranged(self.buffer()[1], shape, strides), OLDEST_FORM)

    def buffer(self, *, may_be_compressed: bool = True) -> tuple[str, Array]:
        size = self.integer(">H")
        mode = bytes(self.take(min(size, self.remaining))).decode(errors="replace")
        if mode not in _COUNT_FORMATS:
            raise self.damaged("is not an ND4J array")
        count, kind = self.integer(_COUNT_FORMATS[mode]), self.text()
        if kind == "COMPRESSED" and may_be_compressed:
            return mode, self._decompressed(mode)
        if kind not in _DTYPES:
            raise self.damaged(f"holds elements of the type {kind[:40]!r}, which are not numbers")
        dtype = np.dtype(_DTYPES[kind])
        elements = np.frombuffer(self.take(count * dtype.itemsize), dtype)
        return mode, stored(elements).view(ml_dtypes.bfloat16) if kind == "BFLOAT16" else elements

    def _decompressed(self, mode: str) -> Array:
        codec, size = self.text(), self.integer(">q")
        self.integer(">q")
        count = self.integer(">q")
        if mode == "MIXED_DATA_TYPES":
            self.integer()
        payload = self.take(size)
        if codec != "GZIP":
            raise ConversionError(
                f"{self.what} is compressed with {codec[:40]!r}, and only GZIP can be read",
                remedy="Decompress the array in ND4J and save it again.",
            )
        # Deflate expands by at most 1032 times; the announced count bounds it further.
        limit = min(max(count, 0) * 8, size * 1032) + 64
        check_expansion(limit, size)
        try:
            inflated = zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(payload, limit)
        except zlib.error as error:
            raise self.damaged(f"is damaged: {error}") from None
        return Stream(inflated, self.what).buffer(may_be_compressed=False)[1]

    def _arranged(self, elements: Array, shape: list[int], strides: list[int]) -> Array:
        count = math.prod(shape)
        if len(shape) > MAX_RANK or min(shape, default=0) < 0 or count > elements.size:
            raise self.damaged(f"has the shape {shape[:MAX_RANK]} but {elements.size} elements")
        if count == 0:
            if math.prod(size or 1 for size in shape) >= 2**48:
                raise self.damaged("has no valid shape")
            return elements[:0].reshape(shape)
        # Views were copied before they were written, but a row vector kept its parent's strides.
        if count == elements.size and sum(size > 1 for size in shape) <= 1:
            return elements.reshape(shape)
        steps = [stride if size > 1 else 0 for size, stride in zip(shape, strides, strict=True)]
        last = sum((size - 1) * step for size, step in zip(shape, steps, strict=True))
        if min(steps, default=0) < 0 or last >= elements.size:
            raise self.damaged(f"has strides {strides} that leave its {elements.size} elements")
        return np.lib.stride_tricks.as_strided(elements, shape, [s * elements.itemsize for s in steps], writeable=False)


def is_array(data: memoryview | bytes) -> bool:
    """Whether the data begin as an ND4J array does."""
    start = bytes(data[:512])
    if start.startswith(b"\0\0\0"):
        return b"\0\x04real" in start
    return start.startswith(tuple(len(mode).to_bytes(2, "big") + mode.encode() for mode in _COUNT_FORMATS))


def read_array(data: memoryview | bytes, what: str = "the array") -> Array:
    """The array that the data begin with. It is a big-endian view of them."""
    return Stream(data, what).array().array
