"""A bundle's .index file, which is a sorted table in LevelDB's format."""

from __future__ import annotations

from collections.abc import Iterator

import google_crc32c
import numpy as np

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.host import mapping
from nd4j2onnx.limits import MAX_INDEX_BYTES
from nd4j2onnx.readers.tensorflow.recognition import INDEX_END
from nd4j2onnx.readers.tensorflow.saved.files import WHOLE_FOLDER

_FOOTER_BYTES = 48
_PLAIN, _SNAPPY = 0, 1


def checksum(*parts: bytes | memoryview) -> int:
    """CRC-32C, masked as LevelDB stores it."""
    crc = 0
    for part in parts:
        for piece in mapping.pieces(memoryview(part)):
            crc = google_crc32c.extend(crc, np.frombuffer(piece, np.uint8))
    return ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF


class Cursor:
    """Reads on through some bytes. `name` is what a refusal calls them."""

    def __init__(self, data: memoryview, name: str) -> None:
        self.rest, self._name = data, name

    def take(self, count: int) -> memoryview:
        if count > len(self.rest):
            raise damaged(self._name, "is cut off or damaged")
        taken, self.rest = self.rest[:count], self.rest[count:]
        return taken

    def varint(self) -> int:
        number = 0
        for shift in range(0, 64, 7):
            byte = self.take(1)[0]
            number |= (byte & 0x7F) << shift
            if byte < 0x80:
                return number
        raise damaged(self._name, "is damaged")

    def uint32(self) -> int:
        return int.from_bytes(self.take(4), "little")


def damaged(name: str, fault: str) -> ConversionError:
    return ConversionError(f"{name} {fault}", remedy=WHOLE_FOLDER)


def read_index(data: memoryview, name: str) -> dict[bytes, memoryview]:
    if len(data) < _FOOTER_BYTES or data[-len(INDEX_END) :] != INDEX_END:
        raise damaged(name, "is cut off, or is no checkpoint index")
    return dict(_Index(data, name).entries())


class _Index:
    def __init__(self, data: memoryview, name: str) -> None:
        self._data, self._name = data, name
        self._spent = 0

    def entries(self) -> Iterator[tuple[bytes, memoryview]]:
        footer = Cursor(self._data[-_FOOTER_BYTES:], self._name)
        # The first place is that of the filters, which TensorFlow leaves empty.
        footer.varint(), footer.varint()
        for _, place in self._block_entries(footer):
            yield from self._block_entries(Cursor(place, self._name))

    def _block_entries(self, place: Cursor) -> Iterator[tuple[bytes, memoryview]]:
        block = self._block(place.varint(), place.varint())
        restarts = Cursor(block[-4:], self._name).uint32()
        if 4 * restarts + 4 > len(block):
            raise damaged(self._name, "is damaged")
        cursor, key = Cursor(block[: -4 * restarts - 4], self._name), b""
        while cursor.rest:
            shared, fresh, size = cursor.varint(), cursor.varint(), cursor.varint()
            key = key[:shared] + cursor.take(fresh)
            self._spend(len(key))
            yield key, cursor.take(size)

    def _block(self, offset: int, size: int) -> memoryview:
        self._spend(size)
        cursor = Cursor(self._data[offset:], self._name)
        content, compression = cursor.take(size), cursor.take(1)
        if cursor.uint32() != checksum(content, compression):
            raise damaged(self._name, "fails its checksum")
        if compression[0] not in (_PLAIN, _SNAPPY):
            raise damaged(self._name, f"has the unknown compression {compression[0]}")
        return self._decompressed(content) if compression[0] == _SNAPPY else content

    def _decompressed(self, content: memoryview) -> memoryview:
        import cramjam

        self._spend(Cursor(content, self._name).varint())
        try:
            return memoryview(bytes(cramjam.snappy.decompress_raw(bytes(content))))
        except cramjam.DecompressionError:
            raise damaged(self._name, "is damaged") from None

    def _spend(self, size: int) -> None:
        """Blocks can be compressed or listed many times, and keys share their beginnings."""
        self._spent += size
        if self._spent > MAX_INDEX_BYTES:
            raise damaged(self._name, f"expands past the limit of {MAX_INDEX_BYTES >> 20} MiB")
