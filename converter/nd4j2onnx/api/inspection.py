"""What a model file holds, and what would stop it from converting."""

from __future__ import annotations

import dataclasses
import os
import re
from collections.abc import Iterable, Mapping
from typing import Any

from nd4j2onnx import pipeline
from nd4j2onnx.api.atomic import refuse_to_overwrite, staged
from nd4j2onnx.api.saving import describe
from nd4j2onnx.api.summary import TensorInfo
from nd4j2onnx.emit.ir import FLOATS
from nd4j2onnx.errors import ConversionError, located, single_refusals
from nd4j2onnx.graph import Array, Graph, Value
from nd4j2onnx.host.mapping import unmapping
from nd4j2onnx.lazy.arrays import count_non_finite
from nd4j2onnx.options import FilePath, Options
from nd4j2onnx.proof.recordings import save_arrays
from nd4j2onnx.readers.detect import find_reader
from nd4j2onnx.readers.source import Source
from nd4j2onnx.recipes.starter import starter_text, suggest
from nd4j2onnx.table.table import load_table


@unmapping
def inspect(
    path: FilePath, options: Options, weights_file: FilePath | None, starter_file: FilePath | None
) -> dict[str, Any]:
    if starter_file and options.recipe:
        raise ConversionError("--starter-recipe and --recipe exclude each other", remedy="Leave one out.")
    if starter_file and os.path.lexists(starter_file):
        raise ConversionError("it exists already", remedy="Name a new file.", file=os.fspath(starter_file))
    table = load_table(options.schemas)
    blockers: list[ConversionError] = []
    with located(file=str(path)), Source(path) as source:
        graph, conversion = Graph(find_reader(source)[0]), None
        try:
            graph = pipeline.read_graph(source, options, table)
            conversion = pipeline.convert_graph(graph, table, options)
        except ConversionError as error:
            blockers = single_refusals(error)
        digest = source.sha256()
        if conversion:
            program = conversion.program
            inputs = describe(program.input_names, program.block.inputs, conversion.layouts)
            outputs = describe(program.output_names, program.block.outputs, conversion.layouts)
        else:
            inputs, outputs = _as_declared(graph.inputs, graph), _as_declared(graph.outputs, graph)
        own = {each.name for each in graph.outputs}
        shapes = {each.name: each.shape for each in outputs if each.name in own}
        folder = os.path.dirname(os.path.abspath(starter_file or path))
        suggestions = [] if options.recipe else suggest(source, graph, shapes, folder)
    weights = _weights(graph)
    if weights_file:
        refuse_to_overwrite(weights_file, [path, *options.companions(), *graph.companions])
        if not weights:
            raise blockers[0] if blockers else ConversionError("the model has no weights to write", file=str(path))
        save_arrays(weights_file, _harmless_names(weights))
    if starter_file:
        with staged(starter_file) as staging:
            staging.write_text(starter_text(suggestions), "utf-8")
    return {
        "file": str(path),
        "format": graph.format,
        "sha256": digest,
        "releases": graph.releases,
        "evidence": graph.evidence,
        "inputs": [dataclasses.asdict(each) for each in inputs],
        "outputs": [dataclasses.asdict(each) for each in outputs],
        "signatures": {
            key: {"inputs": _as_facts(taken, graph), "outputs": _as_facts(given, graph)}
            for key, (taken, given) in graph.signatures.items()
        },
        "normalizer": graph.normalizer,
        "parts": [part._asdict() for part in graph.parts],
        "own_classes": [each._asdict() for each in graph.own_classes],
        "names": list(graph.named),
        "parameters": _parameter_count(graph),
        "non_finite": {name: count for name, array in weights.items() if (count := count_non_finite(array))},
        "left_out": graph.left_out,
        "for_recipe": list(dict.fromkeys(each.found for each in suggestions if each.found)),
        "notes": graph.notes,
        "converts": not blockers,
        "blockers": [{key: getattr(each, key) for key in ("node", "op", "cause", "remedy")} for each in blockers],
    }


def _as_declared(values: Iterable[Value], graph: Graph) -> tuple[TensorInfo, ...]:
    return tuple(TensorInfo(each.name, each.dtype or "?", each.shape, graph.layouts.get(each.name)) for each in values)


def _as_facts(values: Iterable[Value], graph: Graph) -> list[dict[str, Any]]:
    return [dataclasses.asdict(each) for each in _as_declared(values, graph)]


def _weights(graph: Graph) -> dict[str, Array]:
    values = dict.fromkeys(graph.named.values())
    return {value.name: value.array for value in values if value.array is not None and value.dtype in FLOATS}


def _parameter_count(graph: Graph) -> int:
    """A layer counts what its share of the file holds. Ops can share a weight, so there the weights are counted."""
    if graph.format.startswith("DL4J"):
        return sum(part.parameters for part in graph.parts)
    return sum(each.array.size for each in set(graph.named.values()) if each.trainable and each.array is not None)


def _harmless_names(weights: Mapping[str, Array]) -> dict[str, Array]:
    """An .npz is a zip, whose names become paths when it is unpacked."""
    renamed: dict[str, Array] = {}
    for name, array in weights.items():
        safe = re.sub(r"^/|\.\.|[\\\x00-\x1f]|(?<=^.):", "_", name)
        while safe in renamed or (safe != name and safe in weights):
            safe += "_"
        renamed[safe] = array
    return renamed
