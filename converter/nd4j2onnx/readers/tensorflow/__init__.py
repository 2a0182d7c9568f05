"""Frozen TensorFlow graphs, binary or text, read without TensorFlow."""

from __future__ import annotations

from nd4j2onnx.graph import Graph
from nd4j2onnx.options import Options
from nd4j2onnx.readers.source import Source
from nd4j2onnx.readers.tensorflow.recognition import is_binary_graph, refuse_unfrozen, text_encoding
from nd4j2onnx.table.table import Table

__all__ = ["read", "recognises", "refuse_unfrozen"]


def recognises(source: Source) -> bool:
    return not source.members and (is_binary_graph(source.data) or text_encoding(source.data) is not None)


def read(source: Source, options: Options, table: Table) -> Graph:
    from nd4j2onnx.readers.tensorflow.model import read_graph

    return read_graph(source.data, options, table)
