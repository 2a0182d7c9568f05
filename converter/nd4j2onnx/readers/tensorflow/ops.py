"""A node as the file has it, in a form that can be rewritten before it is read."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Value
from nd4j2onnx.reach import reachable
from nd4j2onnx.readers.tensorflow.messages import Message
from nd4j2onnx.readers.tensorflow.outputs import output_ranges

# `node`, `node:1`, `^node` for a control input, or a value that exists already.
Reference: TypeAlias = str | Value
TABLE_OP = re.compile(r"(Anonymous)?(Mutable(Dense)?)?HashTable(OfTensors)?(V2)?")


@dataclass(eq=False, slots=True)
class Op:
    name: str
    op: str
    inputs: list[Reference] = field(default_factory=list)
    attributes: dict[str, Message] = field(default_factory=dict)
    # The op's default attributes, which a SavedModel leaves out of its nodes.
    defaults: Mapping[str, Message] = field(default_factory=dict)
    # What a rewrite decided: the value that the node is, or the op of the table that computes it, and ready args.
    leaf: Value | None = None
    entry: str = ""
    args: dict[str, Any] = field(default_factory=dict)
    output_count: int | None = None
    problem: ConversionError | None = None

    @staticmethod
    def of(node: Message) -> Op:
        return Op(node.name, node.op, list(node.input), {entry.key: entry.value for entry in node.attr})

    def attribute(self, name: str) -> Message | None:
        return self.attributes.get(name, self.defaults.get(name))

    def output_ranges(self) -> dict[str, range] | None:
        if self.output_count is not None:
            return {"output": range(self.output_count)}
        return output_ranges(self.op, {**self.defaults, **self.attributes})

    @property
    def operands(self) -> list[Reference]:
        return [each for each in self.inputs if not is_control(each)]

    @property
    def controls(self) -> list[Reference]:
        return [each for each in self.inputs if is_control(each)]

    def sources(self) -> list[str]:
        """The names of the nodes that run before it."""
        return [node_name(each) for each in self.inputs if isinstance(each, str)]

    def become(self, op: str, operands: Iterable[Reference], keep: Iterable[str] = ()) -> None:
        """Turn into another op, at the same place in the order of execution."""
        kept = {name: attribute for name in keep if (attribute := self.attribute(name)) is not None}
        self.op, self.inputs, self.attributes, self.defaults = op, [*operands, *self.controls], kept, {}
        self.output_count = None


def is_control(reference: Reference) -> bool:
    return isinstance(reference, str) and reference.startswith("^")


def node_name(reference: str) -> str:
    return reference.removeprefix("^").partition(":")[0]


def output_index(reference: str) -> int:
    """A malformed reference counts as output 0 here, and is refused when it is read."""
    index = reference.partition(":")[2]
    return int(index) if index.isdecimal() and len(index) < 9 else 0


def tensor_name(node: str, index: int) -> str:
    return f"{node}:{index}" if index else node


def ancestors(ops: Mapping[str, Op], roots: Iterable[str]) -> dict[str, Op]:
    """The ops that run when `roots` are asked for, in the order that `ops` has them."""
    found = reachable(map(node_name, roots), lambda name: ops[name].sources() if name in ops else ())
    return {name: op for name, op in ops.items() if name in found}
