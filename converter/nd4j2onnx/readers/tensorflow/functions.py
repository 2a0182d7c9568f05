"""The function library of TensorFlow 2. Each function becomes one body, which all its callers share."""

from __future__ import annotations

import contextlib
import graphlib
from collections.abc import Iterable

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Body, Graph, Node, Value
from nd4j2onnx.limits import MAX_INLINED_NODES
from nd4j2onnx.readers import frames
from nd4j2onnx.readers.tensorflow.dialect import TENSORFLOW
from nd4j2onnx.readers.tensorflow.messages import DAMAGED, Message
from nd4j2onnx.readers.tensorflow.nodes import Context, Nodes


class Library:
    def __init__(self, functions: Iterable[Message]) -> None:
        self._written: dict[str, Message] = {}
        for function in functions:
            if self._written.setdefault(function.signature.name, function) != function:
                raise ConversionError(f"two different functions are named {function.signature.name!r}", remedy=DAMAGED)
        self._bodies: dict[str, Body] = {}

    def __contains__(self, name: object) -> bool:
        return name in self._written

    def read(self, context: Context) -> None:
        """Read the functions, each after those that it calls. Any that recurse are left out."""
        calls = {name: self._calls(function) for name, function in self._written.items()}
        order = graphlib.TopologicalSorter(calls)
        # The sorter still yields what no cycle blocks.
        with contextlib.suppress(graphlib.CycleError):
            order.prepare()
        sizes: dict[str, int] = {}
        while ready := order.get_ready():
            for name in ready:
                sizes[name] = len(self._written[name].node_def) + sum(sizes[callee] for callee in calls[name])
                if sizes[name] <= MAX_INLINED_NODES:
                    self._bodies[name] = _body(self._written[name], context)
            order.done(*ready)

    def body(self, name: str) -> Body:
        if name not in self._written:
            raise ConversionError(f"it calls the function {name!r}, which the file does not have", remedy=DAMAGED)
        if name not in self._bodies:
            raise ConversionError(
                f"the function {name!r} is recursive, or expands past the limit of {MAX_INLINED_NODES:,} nodes"
            )
        return self._bodies[name]

    def _calls(self, function: Message) -> list[str]:
        names = [node.op for node in function.node_def]
        for entry in (entry for node in function.node_def for entry in node.attr if not entry.key.startswith("_")):
            names += [reference.name for reference in (entry.value.func, *entry.value.list.func)]
        return [name for name in names if name in self._written]


def _body(function: Message, context: Context) -> Body:
    inputs = [Value(argument.name) for argument in function.signature.input_arg]
    nodes = Nodes(context, leaves={value.name: value for value in inputs})
    returned = {entry.key: entry.value for entry in function.ret}
    try:
        nodes.read(function.node_def)
        outputs = [nodes.value(returned.get(output.name, output.name)) for output in function.signature.output_arg]
    except ConversionError as error:
        broken = Node("identity", [], name=function.signature.name, problem=error.with_traceback(None))
        return Body(inputs, [broken.add_output() for _ in function.signature.output_arg])
    graph = Graph("", inputs, outputs, named=nodes.named())
    if nodes.has_frames:
        frames.structure(graph, nodes.after, TENSORFLOW)
    return Body(inputs, graph.outputs)
