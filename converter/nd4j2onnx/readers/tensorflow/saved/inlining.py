"""Writes out the calls of functions, so that each use of a variable or a table is seen with its handle."""

from __future__ import annotations

import dataclasses
from collections import deque
from collections.abc import Iterable, Mapping, Sequence

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.limits import MAX_INLINED_NODES, MAX_NESTING
from nd4j2onnx.readers.tensorflow.functions import Library, results_of
from nd4j2onnx.readers.tensorflow.messages import DAMAGED, Message
from nd4j2onnx.readers.tensorflow.ops import Op, Reference, node_name, output_index, tensor_name

_CALLS = ("PartitionedCall", "StatefulPartitionedCall")


class Inliner:
    def __init__(self, library: Library, definitions: Iterable[Message]) -> None:
        self.library = library
        self._defaults = {
            op.name: {each.name: each.default_value for each in op.attr if each.HasField("default_value")}
            for op in definitions
        }
        self._count = 0

    def ops(self, nodes: Iterable[Message]) -> dict[str, Op]:
        ops: dict[str, Op] = {}
        for node in nodes:
            op = Op.of(node)
            op.defaults = self._defaults.get(op.op, op.defaults)
            if ops.setdefault(op.name, op) is not op:
                raise ConversionError("two nodes have this name", remedy=DAMAGED, node=op.name)
        self._count += len(ops)
        if self._count > MAX_INLINED_NODES:
            raise ConversionError(f"the functions expand past the limit of {MAX_INLINED_NODES:,} nodes")
        return ops

    def function(self, function: Message, arguments: Sequence[Reference], prefix: str = "") -> FunctionScope:
        """A function's own nodes, which refer to one another as those of a graph do."""
        names = [each.name for each in function.signature.input_arg]
        if len(names) != len(arguments):
            raise ConversionError(f"its function takes {len(names)} values, but is given {len(arguments)}")
        given, ops = dict(zip(names, arguments, strict=True)), self.ops(function.node_def)
        for op in ops.values():
            op.name = prefix + op.name
            op.inputs = [_in_graph(str(each), ops, given, prefix) for each in op.inputs]
        results = [_in_graph(each, ops, given, prefix) for each in results_of(function)]
        return FunctionScope({op.name: op for op in ops.values()}, results)

    def flatten(self, scope: FunctionScope) -> FunctionScope:
        """A copy without calls. An inner node is named CALL/NODE, as TensorFlow's own inliner names it."""
        flat = FunctionScope({}, list(scope.results))
        results: dict[str, Reference] = {}
        pending = deque((dataclasses.replace(op, args=dict(op.args)), 0) for op in scope.ops.values())
        while pending:
            op, depth = pending.popleft()
            if flat.ops.setdefault(op.name, op) is not op:
                raise ConversionError("two nodes have this name", remedy=DAMAGED, node=op.name)
            if op.op in _CALLS or op.op in self.library:
                try:
                    pending.extendleft((each, depth + 1) for each in reversed(self._expand(op, depth, results)))
                except ConversionError as error:
                    op.problem = error.with_traceback(None)
        flat.replace(results)
        return flat

    def _expand(self, call: Op, depth: int, aliases: dict[str, Reference]) -> list[Op]:
        """The call stays as a NoOp that ends it, for the nodes that must run after it."""
        if depth >= MAX_NESTING:
            raise ConversionError(f"functions call one another deeper than the limit of {MAX_NESTING}")
        name = call.attributes["f"].func.name if call.op in _CALLS and "f" in call.attributes else call.op
        inner = self.function(self.library.function(name), call.operands, f"{call.name}/")
        start = Op(f"{call.name}/(start)", "NoOp", [f"^{each}" for each in dict.fromkeys(call.sources())])
        computed = [op for op in inner.ops.values() if op.op != "Const"]
        for op in computed:
            if not any(each in inner.ops and inner.ops[each].op != "Const" for each in op.sources()):
                op.inputs.append(f"^{start.name}")
        used = {each for op in computed for each in op.sources()}
        call.inputs = [f"^{op.name}" for op in (start, *computed) if op.name not in used]
        call.become("NoOp", [])
        results = [
            Op(f"{call.name}/(result {at})", "Identity", [each, f"^{call.name}"])
            for at, each in enumerate(inner.results)
        ]
        aliases |= {tensor_name(call.name, at): op.name for at, op in enumerate(results)}
        return [start, *inner.ops.values(), *results]


@dataclasses.dataclass
class FunctionScope:
    """The nodes of a graph or a function, and what it returns."""

    ops: dict[str, Op]
    results: list[Reference]
    # What stands for a tensor that is gone, such as the result of a call.
    aliases: dict[str, Reference] = dataclasses.field(default_factory=dict)

    def reference(self, reference: Reference) -> Reference:
        if not isinstance(reference, str) or reference.startswith("^"):
            return reference
        return self.aliases.get(reference.removesuffix(":0"), reference)

    def replace(self, tensors: Mapping[str, Reference]) -> None:
        self.aliases = {name: tensors.get(str(each), each) for name, each in self.aliases.items()} | dict(tensors)
        if tensors:
            self.results = [self.reference(each) for each in self.results]
            for op in self.ops.values():
                op.inputs = [self.reference(each) for each in op.inputs]

    def producer(self, reference: Reference) -> Op | None:
        return self.ops.get(node_name(reference)) if isinstance(reference, str) else None

    def add(self, op: Op) -> str:
        while op.name in self.ops:
            op.name += "_"
        self.ops[op.name] = op
        return op.name


def _in_graph(reference: str, ops: Mapping[str, Op], given: Mapping[str, Reference], prefix: str) -> Reference:
    """From `argument` or `node:output:1`, as a function writes them."""
    if reference.startswith("^"):
        return f"^{prefix}{reference[1:]}"
    name, *parts = reference.split(":")
    if name in given and parts in ([], ["0"]):
        return given[name]
    if name not in ops or len(parts) != 2:
        return prefix + reference
    ranges, index = ops[name].output_ranges(), output_index(f":{parts[1]}")
    if ranges is None:
        return tensor_name(prefix + name, index)
    positions = ranges.get(parts[0], range(0))
    return tensor_name(prefix + name, positions[index]) if index < len(positions) else prefix + reference
