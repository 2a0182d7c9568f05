"""The tensors of a checkpoint: an index, and the shards that hold their bytes."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Array
from nd4j2onnx.limits import MAX_REREADING
from nd4j2onnx.readers.tensorflow.messages import Message, parse_binary
from nd4j2onnx.readers.tensorflow.saved.files import ModelFiles
from nd4j2onnx.readers.tensorflow.saved.index import Cursor, checksum, damaged, read_index
from nd4j2onnx.readers.tensorflow.tensors import decoded, dtype_name, stored_dtype, stored_shape

# A part of a tensor: a range on each axis.
Box: TypeAlias = Sequence[range]
_OLD_FORMAT = """\
Save it again with TensorFlow, and convert new.ckpt.meta:
  import tensorflow.compat.v1 as tf
  with tf.Session(graph=tf.Graph()) as session:
      tf.train.import_meta_graph("CHECKPOINT.meta").restore(session, "CHECKPOINT")
      tf.train.Saver().save(session, "./new.ckpt")"""


class Bundle:
    def __init__(self, files: ModelFiles, prefix: str) -> None:
        self._files, self._prefix = files, prefix
        self._name = f"the index '{prefix}.index'"
        if f"{prefix}.index" not in files and prefix in files:
            raise ConversionError("the checkpoint is in the format from before TensorFlow 0.12", remedy=_OLD_FORMAT)
        self._entries = read_index(files.read(f"{prefix}.index"), self._name)
        if b"" not in self._entries:
            raise damaged(self._name, "has no header")
        self._header = parse_binary(self._entries[b""], "BundleHeader", "checkpoint's index")
        if self._header.endianness:
            raise ConversionError(
                "the checkpoint was written on a big-endian machine", remedy="Save it on a little-endian one."
            )
        self._shards: dict[int, memoryview] = {}
        self._tensors: dict[str, Array] = {}
        self._bytes_read = 0

    def __contains__(self, key: str) -> bool:
        return key.encode() in self._entries

    def type_of(self, key: str) -> tuple[str, list[int]]:
        entry = self._entry(key.encode(), key)
        return dtype_name(entry.dtype), stored_shape(entry.shape)

    def tensor(self, key: str) -> Array:
        """The tensor, checked. It is a view of its shard, unless it is stored in pieces."""
        if key not in self._tensors:
            entry = self._entry(key.encode(), key)
            self._tensors[key] = self._assembled(entry, key) if entry.slices else self._whole(entry, key)
        return self._tensors[key]

    def _entry(self, stored_key: bytes, key: str) -> Message:
        if not key or stored_key not in self._entries:
            raise ConversionError(
                f"the checkpoint has no tensor {key!r}, which the graph restores",
                remedy="The graph and the weights do not belong together. Take both from one save.",
            )
        return parse_binary(self._entries[stored_key], "BundleEntry", "checkpoint's index")

    def _whole(self, entry: Message, key: str) -> Array:
        name, shape = dtype_name(entry.dtype), stored_shape(entry.shape)
        dtype, content = stored_dtype(name), self._content(entry, key)
        called = f"the tensor {key!r} in {self._shard_name(entry.shard_id)!r}"
        if name == "string":
            return _strings(content, math.prod(shape), entry.crc32c, called).reshape(shape)
        if len(content) != math.prod(shape) * dtype.itemsize:
            raise damaged(called, f"has {len(content):,} bytes, which is wrong for {name} {shape}")
        if checksum(content) != entry.crc32c:
            raise damaged(called, "fails its checksum")
        return np.frombuffer(content, dtype).reshape(shape)

    def _content(self, entry: Message, key: str) -> memoryview:
        if not 0 <= entry.shard_id < self._header.num_shards or min(entry.offset, entry.size) < 0:
            raise damaged(self._name, f"has no valid place for the tensor {key!r}")
        name = self._shard_name(entry.shard_id)
        if entry.shard_id not in self._shards:
            self._shards[entry.shard_id] = self._files.read(name)
        shard, end = self._shards[entry.shard_id], entry.offset + entry.size
        if end > len(shard):
            raise damaged(f"the shard {name!r}", f"is cut off: it has {len(shard):,} bytes, and {key!r} needs {end:,}")
        self._bytes_read += entry.size
        if self._bytes_read > MAX_REREADING * sum(map(len, self._shards.values())):
            raise damaged(self._name, "gives the same bytes to many tensors")
        return shard[entry.offset : end]

    def _shard_name(self, number: int) -> str:
        return f"{self._prefix}.data-{number:05}-of-{self._header.num_shards:05}"

    def _assembled(self, entry: Message, key: str) -> Array:
        shape, dtype = stored_shape(entry.shape), stored_dtype(dtype_name(entry.dtype))
        misfit = damaged(self._name, f"has pieces that do not make up the tensor {key!r}")
        pieces = []
        for each in entry.slices:
            # No length stands for the whole axis.
            extents = [(extent.start, extent.length[-1] if extent.length else -1) for extent in each.extent]
            piece = self._whole(self._entry(_piece_key(key, extents), key), key)
            box = box_in(shape, extents)
            if box is None or piece.shape != tuple(map(len, box)) or piece.dtype != dtype:
                raise misfit
            pieces.append((box, piece))
        if sum(piece.size for _, piece in pieces) != math.prod(shape):
            raise misfit
        whole, filled = np.empty(shape, dtype), np.zeros(shape, bool)
        for box, piece in pieces:
            part_of(whole, box)[...], part_of(filled, box)[...] = piece, True
        if not filled.all():
            raise misfit
        return whole


def box_in(shape: Sequence[int], extents: Sequence[tuple[int, int]]) -> Box | None:
    """The part with this start and length on each axis, where -1 is the whole axis. None if it does not fit."""
    if len(shape) != len(extents):
        return None
    box = [
        range(size) if length == -1 else range(start, start + length)
        for size, (start, length) in zip(shape, extents, strict=True)
    ]
    return box if all(0 <= each.start <= each.stop <= size for each, size in zip(box, shape, strict=True)) else None


def part_of(array: Array, box: Box) -> Array:
    return array[tuple(slice(each.start, each.stop) for each in box)] if box else array


def _strings(content: memoryview, count: int, expected: int, called: str) -> Array:
    cursor = Cursor(content, called)
    lengths = [cursor.varint() for _ in range(count)]
    if sum(lengths) + 4 != len(cursor.rest):
        raise damaged(called, "is damaged")
    # The checksum covers the lengths as they lie in memory, and then a checksum of those alone.
    if checksum(np.array(lengths, "<u4").tobytes(), cursor.rest) != expected:
        raise damaged(called, "fails its checksum")
    cursor.take(4)
    return decoded(bytes(cursor.take(length)) for length in lengths)


def _piece_key(key: str, extents: Sequence[tuple[int, int]]) -> bytes:
    """TensorFlow's OrderedCode of 0, the name, the rank, and each start and length."""
    rank = bytes([1, len(extents) % 256]) if extents else b"\0"
    numbers = b"".join(_ordered(number) for extent in extents for number in extent)
    return b"\0" + key.encode().replace(b"\0", b"\0\xff") + b"\0\x01" + rank + numbers


def _ordered(number: int) -> bytes:
    """As many leading ones as there are bytes, then the number. A negative one has all bits flipped."""
    if number < 0:
        return bytes(0xFF - byte for byte in _ordered(~number))
    count = number.bit_length() // 7 + 1
    return (((1 << count) - 1) << (7 * count) | number).to_bytes(count, "big")
