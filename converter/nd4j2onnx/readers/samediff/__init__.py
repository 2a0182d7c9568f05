"""Reads the FlatBuffers file that SameDiff's `save` and `asFlatFile` write."""

from __future__ import annotations

from nd4j2onnx.graph import Graph
from nd4j2onnx.options import Options
from nd4j2onnx.readers.json_text import check_json_size
from nd4j2onnx.readers.samediff.flatbuffers import looks_like_root
from nd4j2onnx.readers.source import Source
from nd4j2onnx.table.table import Table

# What saveWithTrainingConfig put in its zip.
_GRAPH, _TRAINING = "samediff.fb", "trainingConfig.json"


def recognises(source: Source) -> bool:
    return _GRAPH in source.members if source.members else looks_like_root(source.data)


def read(source: Source, options: Options, table: Table) -> Graph:
    from nd4j2onnx.readers.samediff.reader import read_graph

    training = b""
    if _TRAINING in source.members:
        check_json_size(source.size(_TRAINING))
        training = bytes(source.read(_TRAINING))
    return read_graph(source.read(_GRAPH) if source.members else source.data, training, options, table)
