"""Puts the graphs that `nd4j2onnx capture` saved into the network that they came from."""

from __future__ import annotations

from nd4j2onnx.graph import Graph
from nd4j2onnx.options import Options
from nd4j2onnx.readers.detect import read_model
from nd4j2onnx.readers.source import Source
from nd4j2onnx.table.table import Table


def read_with_layers(source: Source, options: Options, table: Table) -> Graph:
    if options.layers is None:
        return read_model(source, options, table)
    from nd4j2onnx.splicing.grafts import load_captures

    return read_model(source, options, table, load_captures(options.layers, options, table))
