"""The order of the stages: read, select, lower and differentiate, optimise, legalise, export."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from dataclasses import dataclass, replace

from nd4j2onnx import progress
from nd4j2onnx.emit.export import Exported, export
from nd4j2onnx.emit.ir import Program
from nd4j2onnx.emit.signatures import OpsetError
from nd4j2onnx.errors import located
from nd4j2onnx.graph import Graph, schedule
from nd4j2onnx.lowering.program import Request, lower, select
from nd4j2onnx.lowering.replacing import replace_node
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.options import FilePath, Options
from nd4j2onnx.passes.legalise import legalise
from nd4j2onnx.passes.optimise import optimise
from nd4j2onnx.readers.detect import read_model
from nd4j2onnx.readers.source import Source
from nd4j2onnx.table.table import Table, builtin_table, load_table


@dataclass
class Conversion:
    graph: Graph
    request: Request
    table: Table
    program: Program
    exported: Exported


def run(path: FilePath, options: Options) -> Conversion:
    table = load_table(options.schemas)
    with located(file=str(path)), Source(path) as source:
        graph = read_model(source, options, table)
        return convert_graph(graph, table, options, {"source_format": graph.format, "source_sha256": source.sha256()})


def convert_graph(graph: Graph, table: Table, options: Options, metadata: Mapping[str, str]) -> Conversion:
    progress.report("converting")
    request = select(graph, options)
    program = _compile(graph, request, table, options)
    return Conversion(graph, request, table, program, export(program, metadata))


def computed_names(graph: Graph, options: Options) -> set[str]:
    """The names of the values that are computed on the way to the outputs."""
    nodes = set(schedule(select(graph, options).outputs.values()))
    return {name for name, value in graph.named.items() if value.producer in nodes}


def _compile(graph: Graph, request: Request, table: Table, options: Options) -> Program:
    try:
        return finish(lower(graph, request, table, options), options)
    except OpsetError as error:
        # Another node may need a later opset still; if so, its error is the one to report.
        _compile(graph, request, table, replace(options, opset=error.needed))
        raise


def finish(program: Program, options: Options) -> Program:
    """From what the rules emitted to what the target can load."""
    # What an ONNX node means does not change with the user's schemas.
    g = Tracer(builtin_table(), options)
    program = optimise(program, g.target) if options.optimize else program
    return legalise(program, g.target, functools.partial(replace_node, g))
