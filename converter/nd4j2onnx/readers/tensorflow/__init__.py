"""TensorFlow's frozen graphs, SavedModels and checkpoints, read without TensorFlow."""

from __future__ import annotations

from nd4j2onnx.graph import Graph
from nd4j2onnx.options import Options
from nd4j2onnx.readers.source import Source
from nd4j2onnx.readers.tensorflow.recognition import kind_of, refuse_keras
from nd4j2onnx.table.table import Table

STATEFUL_FORMATS = ("TensorFlow SavedModel", "TensorFlow checkpoint")
__all__ = ["STATEFUL_FORMATS", "read", "recognises", "refuse_keras"]


def recognises(source: Source) -> bool:
    return kind_of(source) is not None


def read(source: Source, options: Options, table: Table) -> Graph:
    if kind_of(source) != "graph":
        from nd4j2onnx.readers.tensorflow.saved.loading import read_saved

        return read_saved(source, options, table)
    from nd4j2onnx.readers.tensorflow.model import read_graph

    return read_graph(source.data, options, table)
