"""Reads word vectors in the forms that DL4J's WordVectorSerializer writes or loads."""

from __future__ import annotations

from nd4j2onnx.graph import Graph
from nd4j2onnx.options import Options
from nd4j2onnx.readers.source import Source
from nd4j2onnx.readers.word_vectors.forms import form_of
from nd4j2onnx.table.table import Table


def recognises(source: Source) -> bool:
    return form_of(source) is not None


def read(source: Source, options: Options, table: Table) -> Graph:
    from nd4j2onnx.readers.word_vectors.files import read_vectors
    from nd4j2onnx.readers.word_vectors.lookup import lookup_graph

    return lookup_graph(read_vectors(source))
