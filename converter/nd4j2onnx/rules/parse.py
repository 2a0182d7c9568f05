"""Parses rules. They are written in Python's syntax, but Python never runs them."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.limits import MAX_RULE_LENGTH, MAX_RULE_NESTING

# What a rule can ask during conversion; lowering/builtins.py defines them.
BUILTINS = frozenset(
    """assume bool const differentiated dim dims dtype entries float greatest highest int inverse is_const is_float
    is_integer least len like lowest ndim need_opset prod replaced same sorted span static tensor total warn without
    wrap""".split()
)
GLOBALS = frozenset({"opset", "inf", "nan", "pi"})

OPERATORS: dict[type[ast.AST], str] = {
    ast.Add: "add",
    ast.Sub: "subtract",
    ast.Mult: "multiply",
    ast.Div: "divide",
    ast.FloorDiv: "floor_quotient",
    ast.Mod: "floor_remainder",
    ast.Pow: "power",
    ast.MatMult: "product",
    ast.BitAnd: "boolean_and",
    ast.BitOr: "boolean_or",
    ast.BitXor: "boolean_xor",
    ast.Invert: "boolean_not",
    ast.USub: "neg",
    ast.Lt: "less",
    ast.LtE: "less_equal",
    ast.Gt: "greater",
    ast.GtE: "greater_equal",
    ast.Eq: "equals",
    ast.NotEq: "not_equals",
}
_ALLOWED = (
    *OPERATORS,
    *(ast.Assign, ast.Assert, ast.Expr, ast.Name, ast.Constant, ast.List, ast.Tuple, ast.Starred, ast.Load, ast.Store),
    *(ast.Call, ast.keyword, ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.Subscript, ast.Slice),
    *(ast.And, ast.Or, ast.Not, ast.Is, ast.IsNot, ast.In, ast.NotIn),
)
_FUNCTION_NAME = re.compile(r"[a-z][a-z0-9_]*\.[a-z][a-z0-9_]*")


@dataclass(frozen=True)
class Rule:
    """Statements, or the `module.function` in lowering/native that stands in for them."""

    text: str
    statements: tuple[ast.stmt, ...] = ()
    function: str | None = None

    def calls(self) -> Iterator[ast.Call]:
        for statement in self.statements:
            yield from (node for node in ast.walk(statement) if isinstance(node, ast.Call))


def callee(call: ast.Call) -> str:
    assert isinstance(call.func, ast.Name)
    return call.func.id


def is_onnx(name: str) -> bool:
    return name[0].isupper()


def parse_rule(written: object, names: Collection[str]) -> Rule:
    """Parse a rule in which `names` are defined."""
    if isinstance(written, dict):
        function = written.get("python")
        if len(written) != 1 or not isinstance(function, str) or not _FUNCTION_NAME.fullmatch(function):
            raise ConversionError("a rule is text, or {python: module.function}")
        return Rule(f"{{python: {function}}}", function=function)
    if not isinstance(written, str):
        raise ConversionError(f"a rule is text, not {written!r}")
    statements = parse_python(written).body
    if not statements or not isinstance(statements[-1], ast.Expr):
        raise ConversionError("a rule's last line must be its result")
    defined = {*names, *GLOBALS}
    for statement in statements:
        _check_depth(statement)
        _check(statement, defined)
    return Rule(written.strip(), tuple(statements))


def parse_python(text: str) -> ast.Module:
    if len(text) > MAX_RULE_LENGTH:
        raise ConversionError(f"a rule is limited to {MAX_RULE_LENGTH:,} characters")
    try:
        return ast.parse(text.strip())
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise ConversionError(f"cannot parse {text.strip()[:200]!r}: {getattr(error, 'msg', error)}") from None


def _check_depth(statement: ast.stmt) -> None:
    level: list[ast.AST] = [statement]
    for _ in range(MAX_RULE_NESTING):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if level:
        raise ConversionError(f"a rule is nested deeper than the limit of {MAX_RULE_NESTING} levels")


def _check(statement: ast.stmt, defined: set[str]) -> None:
    callees, assigned = set(), set()
    for node in ast.walk(statement):
        if not isinstance(node, _ALLOWED):
            raise ConversionError(f"{type(node).__name__} is not part of the rule language")
        if isinstance(node, ast.Call):
            if not isinstance(node.func, ast.Name) or any(keyword.arg is None for keyword in node.keywords):
                raise ConversionError("a call names an op and each of its keywords")
            callees.add(node.func)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            assigned.add(node.id)
        elif isinstance(node, ast.Name) and node not in callees and node.id not in defined:
            raise ConversionError(f"{node.id!r} is not an input, an arg or an earlier local")
        elif isinstance(node, ast.Subscript | ast.Starred) and isinstance(node.ctx, ast.Store):
            raise ConversionError("only names can be assigned")
    defined |= assigned
