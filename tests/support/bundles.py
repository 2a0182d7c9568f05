"""Writes the index of a checkpoint, in the forms that TensorFlow reads."""

import struct

import cramjam

from nd4j2onnx.readers.tensorflow.recognition import INDEX_END
from nd4j2onnx.readers.tensorflow.saved.index import checksum


def varint(number):
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + varint(number >> 7)


def block(entries):
    listed = b"".join(b"\0" + varint(len(key)) + varint(len(value)) + key + bytes(value) for key, value in entries)
    return listed + struct.pack("<II", 0, 1)


def index_of(blocks, snappy=False):
    """`blocks` has each block's last key and its content."""
    data = bytearray()

    def add(content):
        stored = bytes(cramjam.snappy.compress_raw(content)) + b"\1" if snappy else content + b"\0"
        place = varint(len(data)) + varint(len(stored) - 1)
        data.extend(stored + struct.pack("<I", checksum(stored)))
        return place

    places = [(key, add(content)) for key, content in blocks]
    footer = add(block([])) + add(block(places))
    return bytes(data) + footer.ljust(40, b"\0") + INDEX_END


def index(entries, per_block=100, snappy=False):
    items = sorted(entries.items())
    groups = [items[at : at + per_block] for at in range(0, len(items), per_block)]
    return index_of([(group[-1][0], block(group)) for group in groups], snappy)
