"""Converts a model into a file: write, check, and only then replace what was there."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path

from nd4j2onnx import pipeline, progress
from nd4j2onnx.api.atomic import refuse_to_overwrite, staged
from nd4j2onnx.api.summary import Summary, TensorInfo
from nd4j2onnx.emit.ir import Value, is_anonymous
from nd4j2onnx.emit.writer import write
from nd4j2onnx.errors import located
from nd4j2onnx.options import FilePath, Options
from nd4j2onnx.proof.check import check as check_files
from nd4j2onnx.table.composition import status


def save(source: FilePath, destination: FilePath, options: Options, *, check: bool) -> Summary:
    for written in (destination, f"{destination}.data"):
        refuse_to_overwrite(written, [source, *options.companions()])
    with staged(destination) as path, located(file=str(source)):
        conversion = pipeline.run(source, options)
        progress.report("writing")
        files = write(conversion.exported, path)
        established = check_files(files, conversion.graph.fitting_sizes) if check else None
    graph, program = conversion.graph, conversion.program
    return Summary(
        source=str(source),
        format=graph.format,
        files=(str(destination), *(str(Path(destination).with_name(file.name)) for file in files[:-1])),
        opset=program.opset,
        nodes=sum(1 for _ in program.block.all_nodes()),
        inputs=describe(program.input_names, program.block.inputs, graph.layouts),
        outputs=describe(program.output_names, program.block.outputs, graph.layouts),
        composed=_composed(conversion),
        notes=tuple(graph.notes),
        check=established,
    )


def describe(names: Iterable[str], values: Iterable[Value], layouts: Mapping[str, str]) -> tuple[TensorInfo, ...]:
    def shape(value: Value) -> tuple[int | str | None, ...] | None:
        return value.shape and tuple(None if is_anonymous(size) else size for size in value.shape)

    pairs = zip(names, values, strict=True)
    return tuple(TensorInfo(name, value.dtype, shape(value), layouts.get(name)) for name, value in pairs)


def _composed(conversion: pipeline.Conversion) -> tuple[str, ...]:
    table = conversion.table
    entries = {table[table.owners[op]] for op in {node.op for node in conversion.request.nodes}}
    return tuple(sorted(each.name for each in entries if not each.internal and status(table, each) == "composed"))
