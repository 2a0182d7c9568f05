"""Turns the nodes of a GraphDef, or of one of its functions, into nodes of the table's TensorFlow aliases."""

from __future__ import annotations

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Body, Node, Value, constant
from nd4j2onnx.limits import MAX_OUTPUTS
from nd4j2onnx.readers.bodies import unchanged
from nd4j2onnx.readers.list_order import order_list_ops
from nd4j2onnx.readers.tensorflow.attributes import AttributeDecoder
from nd4j2onnx.readers.tensorflow.dialect import TENSORFLOW
from nd4j2onnx.readers.tensorflow.gelu import mark_gelus
from nd4j2onnx.readers.tensorflow.messages import DAMAGED, Message
from nd4j2onnx.readers.tensorflow.ops import Op, Reference
from nd4j2onnx.readers.tensorflow.summation import keep_order_of_sums
from nd4j2onnx.readers.tensorflow.tensors import HANDLES
from nd4j2onnx.table.entry import TENSORFLOW_PREFIX
from nd4j2onnx.table.table import Table

# The ops that readers/frames.py takes, and their names there.
FLAT_CONTROL = {
    "Enter": "enter",
    "Exit": "exit",
    "LoopCond": "loop_cond",
    "Merge": "merge",
    "NextIteration": "next_iteration",
    "Switch": "switch",
}
FLAT_CONTROL |= {f"Ref{name}": op for name, op in FLAT_CONTROL.items()} | {"_SwitchN": "switch_n"}
VARIABLES = frozenset("Variable VariableV2 VarHandleOp ReadVariableOp ResourceGather ResourceGatherNd".split())
# A graph from before this version writes an unknown shape as it writes a scalar's.
DISTINCT_SCALARS = 22
_UNKNOWN_OP = "Choose --outputs that do not need it, or define the op in a schema of your own (--schemas)."


@dataclass
class ReadingContext:
    """What the main graph and its functions share."""

    table: Table
    decoder: AttributeDecoder
    producer: int
    functions: Container[str]


@dataclass
class Nodes:
    """The nodes of one graph or function, by name."""

    context: ReadingContext
    # The placeholders with a default that are to be inputs all the same.
    fed: frozenset[str] = frozenset()
    # Inputs and constants.
    leaves: dict[str, Value] = field(default_factory=dict)
    nodes: dict[str, Node] = field(default_factory=dict)
    inputs: list[Value] = field(default_factory=list)
    # Control inputs. They order the ops on a list, and tell which branch or loop a node is in.
    after: dict[Node, list[Value]] = field(default_factory=dict)
    has_frames: bool = False
    # What stands for the tensors that a rewrite took out.
    aliases: Mapping[str, Reference] = field(default_factory=dict)
    _ranges: dict[str, dict[str, range] | None] = field(default_factory=dict)

    def read(self, written: Iterable[Op]) -> None:
        written = list(written)
        self.has_frames = any(each.op in FLAT_CONTROL for each in written)
        for each in written:
            if each.name in self.leaves or each.name in self.nodes or not (each.name and each.op):
                cause = "two nodes have this name" if each.name and each.op else "a node lacks its name or its op"
                raise ConversionError(cause, remedy=DAMAGED, node=each.name)
            self._add(each)
        for each in written:
            if each.name in self.nodes:
                self._connect(self.nodes[each.name], each.inputs)
        order_list_ops(list(self.nodes.values()), self.after, self.context.table, TENSORFLOW)
        keep_order_of_sums(written, self.nodes)
        mark_gelus(self.nodes.values())

    def value(self, reference: Reference) -> Value:
        """The value that `node`, `node:1` or, in a function, `node:output:1` names."""
        if isinstance(reference, str):
            reference = self.aliases.get(reference.removesuffix(":0"), reference)
        if isinstance(reference, Value):
            return reference
        name, *parts = reference.split(":")
        index = parts[-1] if parts else "0"
        if len(parts) <= 2 and index.isdecimal() and len(index) < 9:
            if name in self.leaves and int(index) == 0:
                return self.leaves[name]
            if name in self.nodes and int(index) < len(positions := self._positions(name, parts[:-1])):
                return self._output(self.nodes[name], positions[int(index)])
        raise ConversionError(f"it takes {reference!r}, which the graph does not have", remedy=DAMAGED)

    def all_outputs(self, node: Node) -> list[Value]:
        count = sum(map(len, (self._ranges[node.name] or {}).values()))
        self._output(node, max(count - 1, 0))
        return node.outputs

    def named(self) -> dict[str, Value]:
        return self.leaves | {value.name: value for node in self.nodes.values() for value in node.outputs}

    def _positions(self, name: str, output: list[str]) -> range:
        ranges = self._ranges[name]
        if ranges is None:
            # An op of a user's schema, or a function that is called by its name, may have any number.
            return range(MAX_OUTPUTS)
        return ranges.get(output[0], range(0)) if output else range(sum(map(len, ranges.values())))

    def _output(self, node: Node, index: int) -> Value:
        """Outputs are added as they are used, since an alias need not compute those that nothing takes."""
        while len(node.outputs) <= index:
            node.add_output(f"{node.name}:{len(node.outputs)}" if node.outputs else node.name)
        return node.outputs[index]

    def _add(self, written: Op) -> None:
        node = Node(written.entry or TENSORFLOW_PREFIX + written.op, [], name=written.name)
        try:
            leaf = written.leaf or self._leaf(written, written.attributes)
            if written.problem or written.entry:
                node.problem, node.args = written.problem, dict(written.args)
            elif leaf is None:
                self._bind(node, written)
            elif self.has_frames and written.inputs and leaf.array is not None:
                node.op, node.inputs = "identity", [leaf]
            else:
                self.leaves[written.name] = leaf
                return
        except ConversionError as error:
            node.problem = error.with_traceback(None)
        self._ranges[node.name] = written.output_ranges()
        self.nodes[node.name] = node
        self._output(node, 0)

    def _leaf(self, written: Op, attributes: Mapping[str, Message]) -> Value | None:
        if written.op in ("Const", "HostConst"):
            stored = self._required(attributes, "value", "tensor")
            # A scalar is a setting, such as an epsilon, far more often than a parameter.
            learnt = "float" in str(stored.dtype) and stored.array.ndim > 0
            return constant(stored.array, written.name, trainable=learnt)
        is_fed = written.op == "PlaceholderWithDefault" and written.name in self.fed
        if written.op not in ("Placeholder", "PlaceholderV2") and not is_fed:
            return None
        dtype = self._required(attributes, "dtype", "type")
        if dtype in HANDLES:
            raise _unfrozen() if dtype == "resource" else ConversionError("a tensor list cannot be an input")
        self.inputs.append(Value(written.name, dtype, self._input_shape(attributes)))
        return self.inputs[-1]

    def _required(self, attributes: Mapping[str, Message], name: str, kind: str) -> Any:
        if name not in attributes or not attributes[name].HasField(kind):
            raise ConversionError(f"it lacks its attribute {name}", remedy=DAMAGED)
        return self.context.decoder.value(attributes[name])

    def _input_shape(self, attributes: Mapping[str, Message]) -> tuple[int | None, ...] | None:
        stated = [attributes["shape"].shape] if "shape" in attributes else []
        if stated and not stated[0].dim and 0 < self.context.producer < DISTINCT_SCALARS:
            stated = []
        stated += attributes["_output_shapes"].list.shape[:1] if "_output_shapes" in attributes else []
        known = next((shape for shape in stated if not shape.unknown_rank), None)
        return None if known is None else tuple(dim.size if dim.size >= 0 else None for dim in known.dim)

    def _bind(self, node: Node, written: Op) -> None:
        op, attributes = written.op, written.attributes
        if op in FLAT_CONTROL:
            node.op = FLAT_CONTROL[op]
            if node.op == "enter":
                node.args = {"frame": self._required(attributes, "frame_name", "s")}
            elif node.op == "switch_n":
                node.args = {"count": self._required(attributes, "num_outs", "i")}
        elif op in VARIABLES:
            raise _unfrozen()
        elif op in self.context.functions:
            node.op, node.args = "tf.PartitionedCall", {"f": self.context.decoder.function(op)}
        elif (entry := self.context.table.get(node.op)) is None:
            raise ConversionError("the converter does not know this TensorFlow op", remedy=_UNKNOWN_OP)
        elif not entry.unsupported:
            defaults = {name: each for name, each in written.defaults.items() if name in entry.args}
            node.args = self.context.decoder.args(defaults | attributes, entry.args) | written.args
            if "unchanged" in entry.args and isinstance(node.args.get("body"), Body):
                node.args["unchanged"] = unchanged(node.args["body"], TENSORFLOW)

    def _connect(self, node: Node, references: Iterable[Reference]) -> None:
        try:
            for reference in references:
                if isinstance(reference, Value) or not reference.startswith("^"):
                    node.inputs.append(self.value(reference))
                elif reference[1:] in self.nodes:
                    self.after.setdefault(node, []).append(self.nodes[reference[1:]].outputs[0])
        except ConversionError as error:
            node.problem = node.problem or error.with_traceback(None)


def _unfrozen() -> ConversionError:
    return ConversionError(
        "the graph is not frozen: the file holds no value for this variable",
        remedy="Give the SavedModel's folder, or the checkpoint's .meta file, in place of the bare graph.",
    )
