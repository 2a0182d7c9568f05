"""Converts a model into a file: write, check, and only then replace what was there."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

from nd4j2onnx import pipeline, progress
from nd4j2onnx.api.atomic import data_files, refuse_to_overwrite, staged
from nd4j2onnx.api.pitfalls import wrong_elsewhere
from nd4j2onnx.api.summary import Summary, TensorInfo
from nd4j2onnx.emit.ir import OnnxValue, is_anonymous
from nd4j2onnx.emit.writer import write
from nd4j2onnx.errors import located, warn
from nd4j2onnx.host.mapping import unmapping
from nd4j2onnx.lowering.walk import Origin
from nd4j2onnx.options import FilePath, Options
from nd4j2onnx.target.builtin import DEFAULT_TARGET
from nd4j2onnx.target.files import load_target

# The passes put these wherever a dtype or a layout must change, so they say nothing of the op beside them.
_ADAPTERS = frozenset({"Cast", "Identity", "Transpose"})


@unmapping
def save(source: FilePath, destination: FilePath, options: Options, *, check: bool) -> Summary:
    data = data_files(destination)
    for written in (destination, *data):
        refuse_to_overwrite(written, [source, *options.companions()])
    with staged(destination, with_data=True) as path, located(file=str(source)):
        conversion = pipeline.run(source, options)
        for written in (destination, *data):
            refuse_to_overwrite(written, conversion.graph.companions)
        graph, program = conversion.graph, conversion.program
        target = load_target(options.target, program.opset).name
        progress.report("writing")
        files = write(conversion.exported, path, data[0].name)
        established = None
        if check:
            from nd4j2onnx.proof.check import check as check_files

            established = check_files(files, graph.fitting_sizes, program, target)
    if Path(destination).suffix.lower() == ".ort":
        warn(f"{destination} holds ONNX, but onnxruntime reads a file named .ort as its own format. Rename it to .onnx")
    return Summary(
        source=str(source),
        format=graph.format,
        files=(os.fspath(destination), *map(str, data if len(files) > 1 else ())),
        opset=program.opset,
        nodes=sum(1 for _ in program.block.all_nodes()),
        inputs=describe(program.input_names, program.block.inputs, conversion.layouts),
        outputs=describe(program.output_names, program.block.outputs, conversion.layouts),
        composed=_composed(conversion),
        notes=tuple(graph.notes),
        check=established,
        wrong_in=wrong_elsewhere(program) if target == DEFAULT_TARGET else {},
    )


def describe(names: Iterable[str], values: Iterable[OnnxValue], layouts: Mapping[str, str]) -> tuple[TensorInfo, ...]:
    def shape(value: OnnxValue) -> tuple[int | str | None, ...] | None:
        return value.shape and tuple(None if is_anonymous(size) else size for size in value.shape)

    pairs = zip(names, values, strict=True)
    return tuple(TensorInfo(name, value.dtype, shape(value), layouts.get(name)) for name, value in pairs)


def _composed(conversion: pipeline.Conversion) -> tuple[str, ...]:
    """The ops of which some use left several nodes in this model."""
    table, nodes = conversion.table, conversion.program.block.all_nodes()
    origins = [node.origin for node in nodes if isinstance(node.origin, Origin) and node.op not in _ADAPTERS]
    counts = Counter(map(id, origins))
    entries = {table[table.owners[origin.op]] for origin in origins if counts[id(origin)] > 1}
    return tuple(sorted(entry.name for entry in entries if not entry.internal))
