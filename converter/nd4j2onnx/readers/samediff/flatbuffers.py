"""FlatBuffers tables by slot number, with every offset checked."""

from __future__ import annotations

import struct
from typing import Any

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.host import mapping
from nd4j2onnx.limits import MAX_REREADING


def damaged(cause: str) -> ConversionError:
    return ConversionError(f"the SameDiff file is cut off or damaged: {cause}", remedy="Copy or save it again.")


def looks_like_root(data: memoryview) -> bool:
    """A FlatGraph has no identifier, but it begins with the offset of a table whose vtable lies just before it."""
    if len(data) < 16:
        return False
    (root,) = struct.unpack_from("<I", data)
    if not 8 <= root <= min(64, len(data) - 4):
        return False
    (back,) = struct.unpack_from("<i", data, root)
    return 10 <= back <= root - 4 and struct.unpack_from("<H", data, root - back) == (back,)


class _File:
    """Counts what is read, since tables that share one list would let a small file cause quadratic work."""

    def __init__(self, data: memoryview) -> None:
        self.data, self._unspent = data, MAX_REREADING * len(data)
        self._block = 0

    def visit(self, at: int) -> None:
        """Tables lie between the weights, and reading one brings in the pages around it."""
        if (block := at // mapping.BLOCK_BYTES) != self._block:
            self._block = block
            mapping.release(self.data[:0])

    def spend(self, size: int) -> None:
        self._unspent -= size
        if self._unspent < 0:
            raise damaged(f"its tables share content past the limit of {MAX_REREADING} times its size")


class FlatTable:
    __slots__ = ("_data", "_file", "_offsets", "_start")

    def __init__(self, file: _File, start: int) -> None:
        self._file, self._data, self._start = file, file.data, start
        file.visit(start)
        vtable = start - self._unpack("<i", start)[0]
        slots = min(max(self._unpack("<H", vtable)[0] - 4, 0) // 2, 64)
        self._offsets = self._unpack(f"<{slots}H", vtable + 4)

    @classmethod
    def root(cls, data: memoryview) -> FlatTable:
        if not looks_like_root(data):
            raise damaged("it does not begin with a graph")
        return cls(_File(data), struct.unpack_from("<I", data)[0])

    def slots(self) -> list[int]:
        """The slots that hold something."""
        return [slot for slot, offset in enumerate(self._offsets) if offset]

    def number(self, slot: int, code: str) -> int:
        field = self._field(slot)
        return int(self._unpack("<" + code, field)[0]) if field else 0

    def numbers(self, slot: int, code: str) -> list[Any]:
        start, count = self._vector(self._field(slot), struct.calcsize("<" + code))
        return list(self._unpack(f"<{count}{code}", start)) if count else []

    def raw(self, slot: int) -> memoryview:
        return self._bytes(self._field(slot))

    def text(self, slot: int) -> str:
        return self._text(self._field(slot))

    def texts(self, slot: int) -> list[str]:
        return [self._text(field) for field in self._elements(slot)]

    def table(self, slot: int) -> FlatTable | None:
        field = self._field(slot)
        return FlatTable(self._file, self._follow(field)) if field else None

    def tables(self, slot: int) -> list[FlatTable]:
        return [FlatTable(self._file, self._follow(field)) for field in self._elements(slot)]

    def _unpack(self, layout: str, at: int) -> tuple[Any, ...]:
        if not 0 <= at <= len(self._data) - struct.calcsize(layout):
            raise damaged("an offset points outside it")
        return struct.unpack_from(layout, self._data, at)

    def _field(self, slot: int) -> int:
        offset = self._offsets[slot] if slot < len(self._offsets) else 0
        return self._start + offset if offset else 0

    def _follow(self, field: int) -> int:
        return field + int(self._unpack("<I", field)[0])

    def _vector(self, field: int, item_size: int) -> tuple[int, int]:
        if not field:
            return 0, 0
        header = self._follow(field)
        self._file.visit(header)
        (count,) = self._unpack("<I", header)
        if header + 4 + count * item_size > len(self._data):
            raise damaged("a list runs past its end")
        self._file.spend(count * item_size)
        return header + 4, count

    def _elements(self, slot: int) -> range:
        start, count = self._vector(self._field(slot), 4)
        return range(start, start + 4 * count, 4)

    def _bytes(self, field: int) -> memoryview:
        start, count = self._vector(field, 1)
        return self._data[start : start + count]

    def _text(self, field: int) -> str:
        try:
            return str(self._bytes(field), "utf-8")
        except UnicodeDecodeError:
            raise damaged("a name is not text") from None
