"""The function library of TensorFlow 2. Each function becomes one body, which all its callers share."""

from __future__ import annotations

import contextlib
import graphlib
import math
from collections.abc import Iterable, Sequence

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Body, Graph, Node, Value
from nd4j2onnx.limits import MAX_INLINED_NODES
from nd4j2onnx.readers import frames
from nd4j2onnx.readers.tensorflow.dialect import TENSORFLOW
from nd4j2onnx.readers.tensorflow.large import LargeValues
from nd4j2onnx.readers.tensorflow.messages import DAMAGED, Message
from nd4j2onnx.readers.tensorflow.nodes import Nodes, ReadingContext
from nd4j2onnx.readers.tensorflow.ops import Op, Reference


class Library:
    def __init__(self, functions: Iterable[Message], large: LargeValues) -> None:
        self._written: dict[str, Message] = {}
        for function in functions:
            first = self._written.setdefault(function.signature.name, function)
            if first is not function and not large.are_same_functions(first, function):
                raise ConversionError(f"two different functions are named {function.signature.name!r}", remedy=DAMAGED)
        self._bodies: dict[str, Body] = {}
        self._sizes: dict[str, float] = {}

    def __contains__(self, name: object) -> bool:
        return name in self._written

    def read(self, context: ReadingContext) -> None:
        """Read the functions, each after those that it calls. Any that recurse are left out."""
        self._measure(self._written)
        for name, size in self._sizes.items():
            if size <= MAX_INLINED_NODES:
                self._bodies[name] = _body(self._written[name], context)

    def body(self, name: str) -> Body:
        self.function(name)
        if name not in self._bodies:
            raise ConversionError(f"it calls the function {name!r} in a way that is not supported")
        return self._bodies[name]

    def function(self, name: str) -> Message:
        """The function as it is written, if its calls can be written out."""
        if name not in self._written:
            raise ConversionError(f"it calls the function {name!r}, which the file does not have", remedy=DAMAGED)
        self._measure([name])
        if self._sizes[name] > MAX_INLINED_NODES:
            raise ConversionError(
                f"the function {name!r} is recursive, or expands past the limit of {MAX_INLINED_NODES:,} nodes"
            )
        return self._written[name]

    def _measure(self, names: Iterable[str]) -> None:
        """Count the nodes of these functions and of those that they call, callees first."""
        calls: dict[str, list[str]] = {}
        pending = list(names)[::-1]
        while pending:
            if (name := pending.pop()) not in calls and name not in self._sizes:
                calls[name] = self._calls(self._written[name])
                pending += calls[name]
        order = graphlib.TopologicalSorter(calls)
        # The sorter still yields what no cycle blocks.
        with contextlib.suppress(graphlib.CycleError):
            order.prepare()
        while ready := order.get_ready():
            for name in (name for name in ready if name in calls):
                self._sizes[name] = len(self._written[name].node_def) + sum(self._sizes[each] for each in calls[name])
            order.done(*ready)
        self._sizes |= {name: math.inf for name in calls if name not in self._sizes}

    def _calls(self, function: Message) -> list[str]:
        names = [node.op for node in function.node_def]
        for entry in (entry for node in function.node_def for entry in node.attr if not entry.key.startswith("_")):
            names += callees(entry.value)
        return [name for name in names if name in self._written]


def callees(attribute: Message) -> list[str]:
    """The functions that an attribute names."""
    match attribute.WhichOneof("value"):
        case "func" if attribute.func.name:
            return [attribute.func.name]
        case "list":
            return [each.name for each in attribute.list.func]
    return []


def _body(function: Message, context: ReadingContext) -> Body:
    return body_of(function, map(Op.of, function.node_def), results_of(function), context)


def results_of(function: Message) -> list[str]:
    returned = {entry.key: entry.value for entry in function.ret}
    return [returned.get(output.name, output.name) for output in function.signature.output_arg]


def body_of(function: Message, ops: Iterable[Op], results: Sequence[Reference], context: ReadingContext) -> Body:
    inputs = [Value(argument.name) for argument in function.signature.input_arg]
    nodes = Nodes(context, leaves={value.name: value for value in inputs})
    try:
        nodes.read(ops)
        outputs = [nodes.value(each) for each in results]
    except ConversionError as error:
        broken = Node("identity", [], name=function.signature.name, problem=error.with_traceback(None))
        return Body(inputs, [broken.add_output() for _ in results])
    graph = Graph("", inputs, outputs, named=nodes.named())
    if nodes.has_frames:
        frames.structure(graph, nodes.after, TENSORFLOW)
    return Body(inputs, graph.outputs)
