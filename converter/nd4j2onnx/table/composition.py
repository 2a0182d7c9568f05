"""What an op becomes and whether it has a gradient, read from its rules without running them."""

from __future__ import annotations

import ast
import functools
from collections.abc import Iterable
from typing import NamedTuple

from nd4j2onnx.rules.parse import BUILTINS, OPERATORS, Rule, callee, is_onnx
from nd4j2onnx.table.entry import Entry
from nd4j2onnx.table.table import Table

# The built-in functions that give a tensor.
_TENSOR_BUILTINS = frozenset({"assume", "like", "tensor"})


class Emission(NamedTuple):
    ops: frozenset[str] = frozenset()
    # The most nodes that any choice of arguments gives.
    nodes: int = 0


def status(table: Table, entry: Entry) -> str:
    if entry.unsupported:
        return "unsupported"
    found = emission(table, entry)
    return "direct" if len(found.ops) <= 1 and found.nodes <= 1 else "composed"


def emits(table: Table, entry: Entry) -> list[str]:
    """The ONNX ops that the op can become, leaving aside casts and arithmetic on dynamic sizes."""
    return [] if entry.unsupported else sorted(emission(table, entry).ops) or ["Identity"]


def differentiable(entry: Entry) -> bool:
    """Whether a gradient passes through the op, if only as zero."""
    rules = list((entry.gradient or {}).values())
    return not entry.unsupported and not ("none" in rules and not any(isinstance(rule, Rule) for rule in rules))


@functools.cache
def _reader(table: Table) -> _Reader:
    return _Reader(table)


def emission(table: Table, entry: Entry) -> Emission:
    return _reader(table).of_entry(entry)


def _together(parts: Iterable[Emission]) -> Emission:
    listed = list(parts)
    return Emission(frozenset().union(*(part.ops for part in listed)), sum(part.nodes for part in listed))


class _Reader:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._known: dict[Entry, Emission] = {}

    def of_entry(self, entry: Entry) -> Emission:
        if entry.emits is not None:
            return Emission(frozenset(entry.emits), len(entry.emits))
        if entry not in self._known:
            # A rule may call its own op, on other arguments.
            self._known[entry] = Emission()
            self._known[entry] = self._of_rule(entry.lower, {each.name for each in entry.inputs})
        return self._known[entry]

    def _of_rule(self, rule: Rule | None, tensors: set[str]) -> Emission:
        parts = []
        for statement in rule.statements if rule else ():
            if isinstance(statement, ast.Assign | ast.Expr):
                parts.append(self._of_expression(statement.value, tensors))
            if isinstance(statement, ast.Assign):
                names = {n.id for target in statement.targets for n in ast.walk(target) if isinstance(n, ast.Name)}
                tensors = tensors | names if _is_tensor(statement.value, tensors) else tensors - names
        return _together(parts)

    def _of_expression(self, node: ast.AST, tensors: set[str]) -> Emission:
        if isinstance(node, ast.IfExp):
            sides = [self._of_expression(side, tensors) for side in (node.body, node.orelse)]
            return Emission(_together(sides).ops, max(side.nodes for side in sides))
        parts = [self._of_expression(child, tensors) for child in ast.iter_child_nodes(node)]
        name = callee(node) if isinstance(node, ast.Call) else _operator(node) if _is_tensor(node, tensors) else None
        if name and is_onnx(name):
            parts.append(Emission(frozenset({name}), 1))
        elif name and name not in BUILTINS and (called := self._table.get(name)):
            parts.append(self.of_entry(called))
        return _together(parts)


def _operator(node: ast.AST) -> str | None:
    if isinstance(node, ast.BinOp | ast.UnaryOp):
        return OPERATORS.get(type(node.op))
    return OPERATORS.get(type(node.ops[0])) if isinstance(node, ast.Compare) else None


def _is_tensor(node: ast.AST, tensors: set[str]) -> bool:
    match node:
        case ast.Name(name):
            return name in tensors
        case ast.Call():
            return callee(node) not in BUILTINS or callee(node) in _TENSOR_BUILTINS
        case ast.IfExp(_, body, otherwise):
            return _is_tensor(body, tensors) or _is_tensor(otherwise, tensors)
        case ast.Subscript(items):
            return _is_tensor(items, tensors)
        case ast.BinOp() | ast.UnaryOp() | ast.Compare() if _operator(node):
            return any(_is_tensor(child, tensors) for child in ast.iter_child_nodes(node))
    return False
