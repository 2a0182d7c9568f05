"""Copies a part of a graph into a body, which may use only its own inputs and constants."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Container, Sequence
from typing import Any

from nd4j2onnx.graph import Body, Node, Value
from nd4j2onnx.readers.dialect import Dialect

# Inside a body these hand their first input on.
_MOVES = frozenset({"switch", "switch_n", "enter", "next_iteration", "loop_cond"})


def source_of(value: Value, dialect: Dialect) -> Value:
    """The value that this one is a copy of."""
    seen = set()
    while (node := value.producer) and node.op in dialect.identities and not node.problem and node not in seen:
        seen.add(node)
        value = next(node.operands(), value)
    return value


def unchanged(body: Body, dialect: Dialect) -> list[int]:
    """The positions that a loop's body returns as it got them."""
    pairs = zip(body.inputs, body.outputs, strict=False)
    return [at for at, (given, returned) in enumerate(pairs) if source_of(returned, dialect) is given]


class Extraction:
    """Copies of the values for which `inside` holds. What they take from outside becomes an input."""

    def __init__(self, inside: Callable[[Value], bool], captured: dict[Value, Value] | None = None) -> None:
        self._inside = inside
        # Values that become inputs although they are inside.
        self.boundary: Container[Value] = ()
        # From a value outside to the input that stands for it, and the order in which they were reached.
        self.captured = {} if captured is None else captured
        self.reached: list[Value] = []
        self._copies: dict[Value, Value] = {}

    def copy(self, values: Sequence[Value]) -> list[Value]:
        pending = list(reversed(values))
        while pending:
            value = pending[-1]
            node = value.producer
            if value in self._copies:
                pending.pop()
            elif node is None or value in self.boundary or not self._inside(value):
                self._copies[value] = value if value.array is not None else self._capture(value)
            elif missing := [each for each in _needed_by(node) if each not in self._copies]:
                pending += missing
            elif _is_move(node):
                self._copies[value] = self._copies[next(node.operands())]
            else:
                self._copy_node(node)
        return [self._copies[value] for value in values]

    def _capture(self, value: Value) -> Value:
        if value not in self.captured:
            self.captured[value] = Value(value.name)
            self.reached.append(value)
        return self.captured[value]

    def _copy_node(self, node: Node) -> None:
        args = {name: self._operand(arg) for name, arg in node.args.items()}
        copy = dataclasses.replace(node, inputs=self._operand(node.inputs), args=args, outputs=[])
        for value in node.outputs:
            self._copies[value] = dataclasses.replace(value, producer=copy)
            copy.outputs.append(self._copies[value])

    def _operand(self, operand: Any) -> Any:
        if isinstance(operand, list | tuple):
            return [self._operand(item) for item in operand]
        return self._copies[operand] if isinstance(operand, Value) else operand


def _is_move(node: Node) -> bool:
    return node.op in _MOVES and not node.problem


def _needed_by(node: Node) -> list[Value]:
    return list(node.operands())[: 1 if _is_move(node) else None]
