"""The order of the stages: read, select, lower and differentiate, optimise, legalise, export."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from nd4j2onnx.emit.export import Exported, export
from nd4j2onnx.emit.ir import Program
from nd4j2onnx.emit.signatures import OpsetError
from nd4j2onnx.errors import ConversionError, located
from nd4j2onnx.graph import Graph
from nd4j2onnx.lowering.program import Request, lower, problems, select
from nd4j2onnx.options import FilePath, Options
from nd4j2onnx.passes.legalise import legalise
from nd4j2onnx.passes.optimise import optimise
from nd4j2onnx.readers.detect import read_model
from nd4j2onnx.readers.source import Source
from nd4j2onnx.table.table import Table, load_table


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
        request = select(graph, options)
        if found := problems(request.nodes, table):
            raise _all_at_once(found)
        program = _compile(graph, request, table, options)
        metadata = {"source_format": graph.format, "source_sha256": source.sha256()}
        return Conversion(graph, request, table, program, export(program, metadata))


def _compile(graph: Graph, request: Request, table: Table, options: Options) -> Program:
    try:
        return finish(lower(graph, request, table, options), options)
    except OpsetError as error:
        # Another node may need a later opset still; if so, its error is the one to report.
        _compile(graph, request, table, replace(options, opset=error.needed))
        raise


def finish(program: Program, options: Options) -> Program:
    """From what the rules emitted to what a runtime can load."""
    return legalise(optimise(program) if options.optimize else program, options.opset)


def _all_at_once(found: Sequence[ConversionError]) -> ConversionError:
    remedy = "Choose --outputs that do not need it, or describe the op in a schema of your own (--schemas)."
    if len(found) == 1:
        found[0].remedy = found[0].remedy or remedy
        return found[0]
    alike = defaultdict(list)
    for problem in found:
        alike[problem.op, problem.cause].append(problem)
    lines = [
        f"  node {first.node!r}{f' and {len(others)} more' if others else ''} ({op}): {cause}"
        for (op, cause), (first, *others) in alike.items()
    ]
    remedies = dict.fromkeys(problem.remedy or remedy for problem in found)
    return ConversionError("\n".join([f"{len(found)} nodes cannot be converted:", *lines]), remedy="\n".join(remedies))
