"""Tells a file's format from its content, and hands it to that format's reader."""

from __future__ import annotations

import importlib
import importlib.util
from typing import Protocol, cast

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Graph
from nd4j2onnx.options import Options
from nd4j2onnx.readers import near_misses, tensorflow
from nd4j2onnx.readers.source import Source
from nd4j2onnx.table.table import Table

_FORMATS = ("dl4j", "samediff", "tensorflow")


class Reader(Protocol):
    """The package of one format. It imports the bulk of its code only in `read`."""

    def recognises(self, source: Source) -> bool: ...

    def read(self, source: Source, options: Options, table: Table) -> Graph: ...


def read_model(source: Source, options: Options, table: Table) -> Graph:
    near_misses.refuse_by_start(source)
    for name in _FORMATS:
        if importlib.util.find_spec(f"nd4j2onnx.readers.{name}") is None:
            continue
        reader = cast(Reader, importlib.import_module(f"nd4j2onnx.readers.{name}"))
        if reader.recognises(source):
            return reader.read(source, options, table)
    tensorflow.refuse_unfrozen(source.path)
    near_misses.refuse_by_likeness(source)
    raise ConversionError(
        "this is not a DL4J network, a SameDiff graph or a frozen TensorFlow graph",
        remedy="Give the file that ModelSerializer.writeModel or SameDiff.save wrote, or a frozen GraphDef.",
    )
