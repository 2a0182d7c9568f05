"""A gap's `when`: the part of the rule language that only asks about a node, and so adds nothing to the graph."""

from __future__ import annotations

import ast
import math
import operator
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

from nd4j2onnx.emit.ir import RANDOM_OPS, SIZE_OPS, Block, OnnxNode, OnnxValue
from nd4j2onnx.emit.signatures import OpSignature
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.limits import MAX_RULE_NESTING
from nd4j2onnx.rules.parse import parse_python
from nd4j2onnx.target.operands import named_operands


class _UnknownError(Exception):
    """The answer depends on a rank or a content that is not known during conversion."""


def _static(x: OnnxValue) -> list[int | None]:
    if x.shape is None:
        raise _UnknownError
    return [size if isinstance(size, int) else None for size in x.shape]


def _const(x: OnnxValue) -> Any:
    if x.array is None:
        raise _UnknownError
    return x.array.tolist()


def _known_product(sizes: list[int | None]) -> int:
    return math.prod(size for size in sizes if size is not None and size > 0)


def _outer_sizes(body: Block) -> list[int | None]:
    return [size for value in body.outer_values() for size in _static(value)]


def _from_data(x: OnnxValue) -> bool:
    """Whether its content depends on what an input holds, or on chance, and not on sizes alone."""
    seen, pending = {x}, [x]
    while pending:
        value = pending.pop()
        node = value.producer
        if value.array is not None or (node and node.op in SIZE_OPS):
            continue
        if node is None or node.op in RANDOM_OPS or node.blocks():
            return True
        unseen = {each for each in node.inputs if each} - seen
        seen |= unseen
        pending += unseen
    return False


def _least(numbers: Any) -> Any:
    return min(numbers) if isinstance(numbers, list) else numbers


_FUNCTIONS: dict[str, Callable[[Any], Any]] = {
    "const": _const,
    "dtype": lambda x: x.dtype,
    "from_data": _from_data,
    "inner_ops": lambda body: [node.op for node in body.all_nodes()],
    "is_const": lambda x: x.array is not None,
    "known_product": _known_product,
    "least": _least,
    "len": len,
    "ndim": lambda x: len(_static(x)),
    "outer_sizes": _outer_sizes,
    "source": lambda x: x.producer and x.producer.op,
    "static": _static,
}
_COMPARISONS: dict[type[ast.AST], Callable[[Any, Any], bool]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
    ast.In: lambda item, items: item in items,
    ast.NotIn: lambda item, items: item not in items,
}


class Condition(NamedTuple):
    expression: ast.expr

    def holds(self, node: OnnxNode, formal: OpSignature) -> bool:
        """A node that may meet the condition counts as meeting it."""
        try:
            return bool(_value(self.expression, named_operands(node, formal)))
        except _UnknownError:
            return True
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
            raise ConversionError(
                f"`{ast.unparse(self.expression):.100}` fails on a {node.op} node: {error}",
                remedy="Test first for what may be absent, as in `steps is not None and -1 in const(steps)`.",
            ) from None


def parse_condition(text: str, names: Collection[str]) -> Condition:
    match parse_python(text).body:
        case [ast.Expr(expression)]:
            _check(expression, names, depth=0)
            return Condition(expression)
    raise ConversionError("a condition is one expression")


def _check(node: ast.expr, names: Collection[str], depth: int) -> None:
    if depth > MAX_RULE_NESTING:
        raise ConversionError(f"a condition is nested deeper than the limit of {MAX_RULE_NESTING} levels")
    if isinstance(node, ast.Name) and node.id not in names:
        raise ConversionError(f"{node.id!r} is not an input or an attribute; they are {', '.join(sorted(names))}")
    for part in _parts(node):
        _check(part, names, depth + 1)


def _parts(node: ast.expr) -> list[ast.expr]:
    match node:
        case ast.Name() | ast.Constant():
            return []
        case ast.List(parts) | ast.Tuple(parts) | ast.BoolOp(_, parts):
            return parts
        case ast.UnaryOp(ast.Not() | ast.USub(), operand):
            return [operand]
        case ast.Call(ast.Name(name), [operand], []) if name in _FUNCTIONS:
            return [operand]
        case ast.Compare(left, _, others):
            return [left, *others]
        case ast.BinOp(left, ast.Mod(), right):
            return [left, right]
        case ast.Subscript(items, index):
            return [items, index]
    raise ConversionError(
        f"a condition cannot hold `{ast.unparse(node):.100}`",
        remedy=f"It has comparisons, and, or, not, %, lists, indices and the functions {', '.join(_FUNCTIONS)}.",
    )


def _value(node: ast.expr, names: Mapping[str, Any]) -> Any:
    match node:
        case ast.Name(name):
            # Another opset may lack the name.
            return names.get(name)
        case ast.Constant(literal):
            return literal
        case ast.BoolOp(op, parts):
            return (all if isinstance(op, ast.And) else any)(_value(part, names) for part in parts)
    values = [_value(part, names) for part in _parts(node)]
    match node:
        case ast.UnaryOp(sign):
            return not values[0] if isinstance(sign, ast.Not) else -values[0]
        case ast.Call(ast.Name(name)):
            return _FUNCTIONS[name](values[0])
        case ast.Compare(_, ops):
            return all(_COMPARISONS[type(op)](values[at], values[at + 1]) for at, op in enumerate(ops))
        case ast.BinOp():
            # On text, % would format.
            return operator.index(values[0]) % values[1]
        case ast.Subscript():
            return values[0][values[1]]
    return values
