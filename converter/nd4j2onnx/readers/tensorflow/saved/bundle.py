"""The tensors of a checkpoint: an index, and the shards that hold their bytes."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence

import numpy as np

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Array
from nd4j2onnx.lazy.arrays import part_of
from nd4j2onnx.lazy.blocks import Box
from nd4j2onnx.limits import MAX_REREADING
from nd4j2onnx.readers.tensorflow.messages import Message, parse_binary
from nd4j2onnx.readers.tensorflow.saved.files import ModelFiles
from nd4j2onnx.readers.tensorflow.saved.index import checksum, damaged, read_index
from nd4j2onnx.readers.tensorflow.saved.pieces import Pieces, box_in, shape_of
from nd4j2onnx.readers.tensorflow.tensors import decoded, dtype_name, stored_dtype, stored_shape

_MOST_LENGTH_BYTES = 5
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
        self._types: dict[str, tuple[str, list[int]]] = {}
        self._tensors: dict[str, Array | Pieces] = {}
        self._bytes_read = self._shard_bytes = 0

    def __contains__(self, key: str) -> bool:
        return key.encode() in self._entries

    def type_of(self, key: str) -> tuple[str, list[int]]:
        if key not in self._types:
            entry = self._entry(key.encode(), key)
            self._types[key] = dtype_name(entry.dtype), stored_shape(entry.shape)
        return self._types[key]

    def tensor(self, key: str, box: Box) -> Array:
        """That part of the tensor, checked. It is a view of its shard, unless it lies in several pieces."""
        if key not in self._tensors:
            entry = self._entry(key.encode(), key)
            self._tensors[key] = self._pieces(entry, key) if entry.slices else self._whole(entry, key)
        stored = self._tensors[key]
        return stored.part(box) if isinstance(stored, Pieces) else part_of(stored, box)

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
            self._shard_bytes += len(self._shards[entry.shard_id])
        shard, end = self._shards[entry.shard_id], entry.offset + entry.size
        if end > len(shard):
            raise damaged(f"the shard {name!r}", f"is cut off: it has {len(shard):,} bytes, and {key!r} needs {end:,}")
        self._bytes_read += entry.size
        if self._bytes_read > MAX_REREADING * self._shard_bytes:
            raise damaged(self._name, "gives the same bytes to many tensors")
        return shard[entry.offset : end]

    def _shard_name(self, number: int) -> str:
        return f"{self._prefix}.data-{number:05}-of-{self._header.num_shards:05}"

    def _pieces(self, entry: Message, key: str) -> Pieces:
        shape, dtype = stored_shape(entry.shape), stored_dtype(dtype_name(entry.dtype))
        misfit = damaged(self._name, f"has pieces that do not make up the tensor {key!r}")
        # No length stands for the whole axis.
        extents = [[(cut.start, cut.length[-1] if cut.length else -1) for cut in each.extent] for each in entry.slices]
        boxes = [box for each in extents if (box := box_in(shape, each)) is not None]
        if len(boxes) < len(extents):
            raise misfit

        @functools.cache
        def read(at: int) -> Array:
            piece = self._whole(self._entry(_piece_key(key, extents[at]), key), key)
            if piece.shape != shape_of(boxes[at]) or piece.dtype != dtype:
                raise misfit
            return piece

        return Pieces(boxes, read, dtype, misfit)


def _strings(content: memoryview, count: int, expected: int, called: str) -> Array:
    lengths, rest = _lengths(content, count, called)
    if int(lengths.sum()) + 4 != len(rest):
        raise damaged(called, "is damaged")
    # The checksum covers the lengths as they lie in memory, and then a checksum of those alone.
    if checksum(lengths.astype("<u4").tobytes(), rest) != expected:
        raise damaged(called, "fails its checksum")
    joined, edges = bytes(rest[4:]), [0, *np.cumsum(lengths).tolist()]
    return decoded(map(joined.__getitem__, map(slice, edges, edges[1:])))


def _lengths(content: memoryview, count: int, called: str) -> tuple[Array, memoryview]:
    """The varints that a tensor of strings starts with, read all at once, and what follows them."""
    head = np.frombuffer(content[: count * _MOST_LENGTH_BYTES], np.uint8)
    edges = np.append(0, np.flatnonzero(head < 0x80)[:count] + 1)
    widths = np.diff(edges)
    if len(widths) < count or widths.max(initial=0) > _MOST_LENGTH_BYTES:
        raise damaged(called, "is damaged")
    lengths = np.zeros(count, np.int64)
    for at in range(widths.max(initial=0)):
        longer = widths > at
        lengths[longer] |= (head[edges[:-1][longer] + at] & 0x7F).astype(np.int64) << 7 * at
    return lengths, content[edges[-1] :]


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
