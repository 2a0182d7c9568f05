"""The order of the stages: read, join the recipe, cut, select, lower, rearrange, optimise, legalise, export."""

from __future__ import annotations

import functools
from dataclasses import replace
from typing import NamedTuple

import onnx

from nd4j2onnx import progress
from nd4j2onnx.emit.export import Exported, export
from nd4j2onnx.emit.ir import Program
from nd4j2onnx.emit.signatures import OpsetError
from nd4j2onnx.errors import ConversionError, collected_warnings, located, single_refusals, warn
from nd4j2onnx.graph import Graph, schedule
from nd4j2onnx.host.mapping import unmapping
from nd4j2onnx.limits import DEFAULT_OPSET, NEWEST_OPSET
from nd4j2onnx.lowering.program import Request, lower, select
from nd4j2onnx.lowering.replacing import replace_node
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.options import FilePath, Options
from nd4j2onnx.passes.legalise import legalise
from nd4j2onnx.passes.optimise import optimise
from nd4j2onnx.readers.source import Source
from nd4j2onnx.splicing import read_with_layers
from nd4j2onnx.surgery.interface import Interface, rearranged
from nd4j2onnx.table.table import Table, builtin_table, load_table


class Conversion(NamedTuple):
    graph: Graph
    request: Request
    table: Table
    program: Program
    exported: Exported
    # By the names of the result's inputs and outputs.
    layouts: dict[str, str]


def run(path: FilePath, options: Options) -> Conversion:
    table = load_table(options.schemas)
    with located(file=str(path)), Source(path) as source:
        source.start_sha256()
        return convert_graph(read_graph(source, options, table), table, options, source)


@unmapping
def whole_model(path: FilePath, options: Options) -> onnx.ModelProto:
    return run(path, options).exported.whole()


def read_graph(source: Source, options: Options, table: Table) -> Graph:
    """The model, with the steps of its recipe, and cut where the options say."""
    if not (options.cut_at or options.constants):
        return _read_with_recipe(source, options, table)
    from nd4j2onnx.surgery import cuts

    graph = _read_with_recipe(source, cuts.for_reader(options), table)
    cuts.operate(graph, table, options)
    return graph


def _read_with_recipe(source: Source, options: Options, table: Table) -> Graph:
    if options.recipe is None:
        return read_with_layers(source, options, table)
    from nd4j2onnx.recipes.joining import join
    from nd4j2onnx.recipes.recipe import load_recipe

    return join(source, load_recipe(options.recipe, source), options, table)


def convert_graph(graph: Graph, table: Table, options: Options, source: Source | None = None) -> Conversion:
    """With a `source`, the result's metadata says what it was made from."""
    progress.report("converting")
    if graph.problems and not graph.named:
        raise graph.problems[0]
    request = select(graph, options)
    compiled = _compile if options.opset else _compile_at_lowest_opset
    try:
        program, interface = compiled(graph, request, table, options)
    except ConversionError as error:
        from nd4j2onnx.surgery.remedy import offer_cut

        offer_cut(error, graph, list(request.outputs.values()), table, options)
        raise
    metadata = {"source_format": graph.format, "source_sha256": source.sha256()} if source else {}
    exported = export(program, {**metadata, **graph.metadata, **interface.metadata()})
    return Conversion(graph, request, table, program, exported, interface.result_layouts(graph))


def computed_names(graph: Graph, options: Options) -> set[str]:
    """The names of the values that are computed on the way to the outputs."""
    nodes = set(schedule(select(graph, options).outputs.values()))
    return {name for name, value in graph.named.items() if value.producer in nodes}


def _build(graph: Graph, request: Request, table: Table, options: Options) -> tuple[Program, Interface]:
    program, interface = rearranged(lower(graph, request, table, options), graph, options)
    progress.report("optimising" if options.optimize else "finishing")
    return finish(program, options), interface


def _compile(graph: Graph, request: Request, table: Table, options: Options) -> tuple[Program, Interface]:
    try:
        return _build(graph, request, table, options)
    except OpsetError as error:
        # Another node may need a later opset still; if so, its error is the one to report.
        _compile(graph, request, table, replace(options, opset=error.needed))
        raise


def _compile_at_lowest_opset(
    graph: Graph, request: Request, table: Table, options: Options
) -> tuple[Program, Interface]:
    opset, notes = DEFAULT_OPSET, list(graph.notes)
    while True:
        attempt = replace(options, opset=opset)
        try:
            # Each attempt would repeat the warnings of the one before.
            with collected_warnings() as warnings:
                built = _build(graph, request, table, attempt)
        except ConversionError as error:
            errors = single_refusals(error)
            later = [each for each in errors if isinstance(each, OpsetError) and opset < each.needed <= NEWEST_OPSET]
            if not later:
                _repeat(warnings)
                raise
            latest = max(later, key=lambda each: each.needed)
            opset = latest.needed
            graph.notes[:] = [*notes, f"The opset is {opset}, not {DEFAULT_OPSET}: {latest.cause}."]
        else:
            _repeat(warnings)
            return built


def _repeat(warnings: list[str]) -> None:
    for message in warnings:
        warn(message)


def finish(program: Program, options: Options) -> Program:
    """From what the rules emitted to what the target can load."""
    # What an ONNX node means does not change with the user's schemas.
    g = Tracer(builtin_table(), options)
    program = optimise(program, g.target) if options.optimize else program
    return legalise(program, g.target, functools.partial(replace_node, g))
