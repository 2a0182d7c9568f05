"""Recorded networks, taken apart so that a test can change them."""

import json
import struct
import zipfile

import numpy as np

import nd4j2onnx
from nd4j2onnx.options import Options
from nd4j2onnx.readers.detect import read_model
from nd4j2onnx.readers.source import Source
from nd4j2onnx.table.table import load_table
from tests.support import cases


class Edited:
    """A copy of a case's zip. Change `configuration` and `entries`, then convert or read it."""

    def __init__(self, name, folder):
        self.case, self.path = cases.load(f"dl4j/{name}"), folder / "model.zip"
        with zipfile.ZipFile(self.case.model) as archive:
            self.entries = {entry: archive.read(entry) for entry in archive.namelist()}
        self.configuration = json.loads(self.entries.pop("configuration.json"))

    def layer(self, index):
        return self.configuration["confs"][index]["layer"]

    def save(self):
        with zipfile.ZipFile(self.path, "w") as archive:
            for entry, content in {"configuration.json": json.dumps(self.configuration), **self.entries}.items():
                archive.writestr(entry, content)
        return self.path

    def convert(self, **options):
        return nd4j2onnx.convert(self.save(), **options)

    def read(self, **options):
        return read(self.save(), **options)


def read(path, **options):
    with Source(path) as source:
        return read_model(source, Options(**options), load_table())


def shapes(model):
    return {v.name: [d.dim_value or d.dim_param for d in v.type.tensor_type.shape.dim] for v in model.graph.input}


def text(word):
    """As Java's writeUTF writes it."""
    return struct.pack(">H", len(word)) + word.encode()


def buffer(elements, kind, mode="MIXED_DATA_TYPES"):
    count = struct.pack(">q" if mode in ("MIXED_DATA_TYPES", "LONG_SHAPE") else ">i", elements.size)
    return text(mode) + count + text(kind) + elements.astype(elements.dtype.newbyteorder(">")).tobytes()


def header(shape, strides, mode="MIXED_DATA_TYPES"):
    wide = mode in ("MIXED_DATA_TYPES", "LONG_SHAPE")
    numbers = np.array([len(shape), *shape, *strides, 0, 1, 99], np.int64 if wide else np.int32)
    return buffer(numbers, "LONG" if wide else "INT", mode)
