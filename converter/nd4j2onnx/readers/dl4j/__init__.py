"""Reads a MultiLayerNetwork or a ComputationGraph of any release."""

from __future__ import annotations

from nd4j2onnx.decoding import decode_text
from nd4j2onnx.graph import Graph
from nd4j2onnx.options import Options
from nd4j2onnx.readers.captures import Captures
from nd4j2onnx.readers.java_stream import is_stream
from nd4j2onnx.readers.source import Source
from nd4j2onnx.table.table import Table

KNIME_ENTRIES, RL4J_ENTRY = ("mln_model", "cg_model", "mln_config", "isTrained"), "dqn.bin"


def recognises(source: Source) -> bool:
    if is_stream(source.data) or any(name in (*KNIME_ENTRIES, RL4J_ENTRY) for name in source.members):
        return True
    if source.members:
        return any(name.rpartition("/")[2] in ("configuration.json", "coefficients.bin") for name in source.members)
    # A FlatBuffer can begin with a brace too, but a quote never follows it.
    return "".join(decode_text(source.data[:256], errors="replace").split()).startswith('{"')


def input_names(source: Source, options: Options) -> list[str]:
    from nd4j2onnx.readers.dl4j.eras import describe
    from nd4j2onnx.readers.dl4j.files import NetworkFiles

    return describe(NetworkFiles(source, options).configuration()).inputs


def read(source: Source, options: Options, table: Table, captures: Captures | None = None) -> Graph:
    from nd4j2onnx.readers.dl4j.network import read_network

    return read_network(source, options, table, captures or {})
