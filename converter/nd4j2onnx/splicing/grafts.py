"""A captured SameDiff graph, with a network's values in place of its placeholders and weights."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from dataclasses import replace

from nd4j2onnx.errors import ConversionError, located
from nd4j2onnx.graph import Graph, Node, Shape, Value, all_nodes, call
from nd4j2onnx.lowering.rehearsal import Rehearsal
from nd4j2onnx.options import FilePath, Options
from nd4j2onnx.readers import samediff
from nd4j2onnx.readers.captures import CAPTURE_AGAIN, Capture
from nd4j2onnx.readers.source import Source
from nd4j2onnx.splicing.manifest import Listed, read_manifest
from nd4j2onnx.table.table import Table


def load_captures(folder: FilePath, options: Options, table: Table) -> dict[str, Capture]:
    return {key: load_capture(listed, options, table) for key, listed in read_manifest(folder).items()}


def load_capture(listed: Listed, options: Options, table: Table) -> Capture:
    graph = _read(listed, table)
    shapes = [_named_axes(graph.named[name], index) for index, name in enumerate(listed.inputs)]
    parameters = {name: array for name in listed.parameters if (array := graph.named[name].array) is not None}
    splice = functools.partial(_splice, listed, table)
    inputs = [Value(name, graph.named[name].dtype, shape) for name, shape in zip(listed.inputs, shapes, strict=True)]
    result = splice("", inputs, [None] * len(inputs), {})
    # A graph that does not lower is refused later, where the network needs it.
    found = Rehearsal(inputs, [result], table, options).run({each.name: each.shape for each in inputs}).shapes
    return Capture(
        class_name=listed.class_name,
        input_shapes=shapes,
        result_shape=found[0] if found else None,
        parameters=parameters,
        splice=splice,
        fields=listed.fields,
        fingerprint=listed.fingerprint,
        result_masks=listed.result_masks,
    )


def _read(listed: Listed, table: Table) -> Graph:
    with located(file=str(listed.file)), Source(listed.file) as source:
        if not samediff.recognises(source):
            raise ConversionError("it is not a SameDiff graph", remedy=CAPTURE_AGAIN)
        graph = samediff.read(source, Options(outputs=[listed.output], saved_by=listed.release), table)
        if fault := _fault(listed, graph):
            raise ConversionError(f"it is not the graph that layers.json lists: {fault}", remedy=CAPTURE_AGAIN)
    return graph


def _fault(listed: Listed, graph: Graph) -> str | None:
    fed = [*listed.inputs, *listed.masks]
    for name in fed:
        if graph.named.get(name) not in graph.inputs or not graph.named[name].shape:
            return f"it has no input {name!r} with a shape"
    for name, shape in listed.parameters.items():
        if name not in graph.named or graph.named[name].array is None or graph.named[name].shape != tuple(shape):
            return f"it has no parameter {name!r} of the shape {shape}"
    if listed.output not in graph.named:
        return f"it has no value {listed.output!r}"
    needed = _needed_inputs(graph, listed.output)
    return next((f"it also needs {name!r}" for name in needed if name not in fed), None)


def needed_masks(listed: Listed, table: Table) -> list[str]:
    """The masks that the graph reads, of those that every input is offered."""
    offered = replace(listed, masks=[f"{name}_mask" for name in listed.inputs])
    return [name for name in _needed_inputs(_read(offered, table), listed.output) if name in offered.masks]


def _needed_inputs(graph: Graph, output: str) -> list[str]:
    used = {value for node in all_nodes([graph.named[output]]) for value in node.operands()}
    return [value.name for value in graph.inputs if value in used]


def _named_axes(placeholder: Value, index: int) -> Shape:
    sizes = enumerate(placeholder.shape or ())
    return tuple(size if size is not None else f"axis_{index}_{axis}" if axis else "batch" for axis, size in sizes)


def _splice(
    listed: Listed,
    table: Table,
    layer: str,
    inputs: Sequence[Value],
    masks: Sequence[Value | None],
    parameters: Mapping[str, Value],
) -> Value:
    # Each use changes a graph of its own, as the halves of a Bidirectional layer have different weights.
    graph = _read(listed, table)
    result = graph.named[listed.output]
    for node in all_nodes([result]):
        node.name = f"{layer}/{node.name}"
    for value in graph.named.values():
        # Whatever else the code made a variable of, DL4J does not train.
        value.name, value.trainable = f"{layer}/{value.name}", False
    for name, x, mask in zip(listed.inputs, inputs, masks, strict=True):
        sizes = [-1 if size is None else size for size in graph.named[name].shape or ()]
        _stand_for(graph.named[name], call("dl4j_captured_input", x, sizes=sizes, layer=layer, node=layer))
        if f"{name}_mask" in listed.masks:
            ones = call("dl4j_ones_mask", x, time_axis=listed.time_axis, node=layer)
            _stand_for(graph.named[f"{name}_mask"], mask or ones)
    for name, parameter in parameters.items():
        _stand_for(graph.named[name], parameter)
    return call("dl4j_same", result, node=layer)


def _stand_for(value: Value, source: Value) -> None:
    value.array, value.shape = None, None
    value.producer = Node("dl4j_same", [source], outputs=[value], name=value.name)
