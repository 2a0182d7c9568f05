"""Evaluates a parsed rule."""

from __future__ import annotations

import ast
import math
import operator
import sys
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.lowering.budget import check_length
from nd4j2onnx.lowering.native import find_function
from nd4j2onnx.lowering.tensor import Tensor
from nd4j2onnx.rules.builtins import BUILTINS
from nd4j2onnx.rules.parse import OPERATORS, Rule, callee
from nd4j2onnx.table.entry import Entry

if TYPE_CHECKING:
    from nd4j2onnx.lowering.tracer import Tracer


def _multiply(x: Any, y: Any) -> Any:
    for items, times in ((x, y), (y, x)):
        if isinstance(items, list | str):
            check_length(len(items) * times)
    return x * y


def _remainder(x: Any, y: Any) -> Any:
    if isinstance(x, str):
        raise ConversionError("% does not format text in a rule")
    return x % y


def _power(x: Any, y: Any) -> Any:
    # Going through floats first turns an absurdly large integer into an error.
    approximate = math.pow(x, y)
    return x**y if isinstance(x, int) and isinstance(y, int) else approximate


def _bounded(value: Any) -> Any:
    """A few lines that each double a list, or square a number, would otherwise exhaust the memory."""
    if isinstance(value, list | str):
        pending, length = [value], 0
        while pending:
            check_length(length := length + len(items := pending.pop()))
            pending += [item for item in items if isinstance(item, list)]
    elif isinstance(value, int) and value.bit_length() > sys.float_info.max_exp:
        raise OverflowError
    return value


_ON_NUMBERS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: _multiply,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: _remainder,
    ast.Pow: _power,
    ast.MatMult: operator.matmul,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.USub: operator.neg,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
    ast.Not: operator.not_,
    ast.Invert: operator.not_,
    ast.In: lambda x, y: x in y,
    ast.NotIn: lambda x, y: x not in y,
}


def evaluate(
    g: Tracer,
    entry: Entry,
    rule: Rule,
    scope: Mapping[str, Any],
    functions: Mapping[str, Callable[..., Any]] = BUILTINS,
) -> Any:
    if rule.function:
        return find_function(rule.function)(g, scope)
    interpreter = _Interpreter(g, scope, functions)
    for statement in rule.statements:
        try:
            result = interpreter.run(statement)
        # The language has no static types, so a rule's author learns here of a list given for a number, and the like.
        except (AttributeError, LookupError, TypeError, ValueError, ArithmeticError) as error:
            cause = f"`{ast.unparse(statement):.100}` in the rule of {entry.name} ({entry.place}) fails: {error}"
            raise ConversionError(cause) from error
    return result


class _Interpreter:
    def __init__(self, g: Tracer, scope: Mapping[str, Any], functions: Mapping[str, Callable[..., Any]]) -> None:
        self.g, self.functions = g, functions
        self.names = {"opset": g.opset, "inf": math.inf, "nan": math.nan, "pi": math.pi, **scope}

    def run(self, statement: ast.stmt) -> Any:
        match statement:
            case ast.Assign(targets, value):
                result = self.value(value)
                for target in targets:
                    self._assign(target, result, value)
            case ast.Assert(test, message) if not self.value(test):
                raise ConversionError(str(self.value(message)) if message else f"it needs {ast.unparse(test)}")
            case ast.Expr(value):
                return self.value(value)
        return None

    def value(self, node: ast.expr) -> Any:
        match node:
            case ast.Name(name):
                return self.names[name]
            case ast.Constant(literal):
                return literal
            case ast.Call():
                return self._call(node)
            case ast.BinOp(left, op, right):
                return self._calculate(node, op, self.value(left), self.value(right))
            case ast.UnaryOp(op, operand):
                return self._operate(op, self.value(operand))
            case ast.IfExp(test, body, otherwise):
                return self.value(body if self.value(test) else otherwise)
            case ast.List(items) | ast.Tuple(items):
                return _bounded(self._items(items))
            case ast.Compare():
                return self._compare(node)
            case ast.BoolOp(op, values):
                for each in values[:-1]:
                    if bool(result := self.value(each)) == isinstance(op, ast.Or):
                        return result
                return self.value(values[-1])
            case ast.Subscript(items, index):
                return self._entry(items, self.value(index))
            case ast.Slice(start, stop, step):
                return slice(*(bound and self.value(bound) for bound in (start, stop, step)))
        raise TypeError(f"{ast.unparse(node)} is not a value")

    def _assign(self, target: ast.expr, value: Any, source: ast.expr) -> None:
        if isinstance(target, ast.Name):
            self.names[target.id] = value
        elif isinstance(target, ast.List | ast.Tuple):
            if not isinstance(value, list | tuple) or len(value) != len(target.elts):
                wanted = f"{len(target.elts)} entries, for {ast.unparse(target)}"
                raise ConversionError(f"`{ast.unparse(source)}` must have {wanted}, but is {value!r:.80}")
            for inner, item in zip(target.elts, value, strict=True):
                self._assign(inner, item, source)

    def _entry(self, source: ast.expr, index: Any) -> Any:
        items = self.value(source)
        is_list = isinstance(items, list | tuple | str)
        if not is_list or (isinstance(index, int) and not -len(items) <= index < len(items)):
            wanted = f"entry {index}" if is_list else "entries"
            raise ConversionError(f"it needs {wanted} of `{ast.unparse(source)}`, which is {items!r:.80}")
        return items[index]

    def _calculate(self, node: ast.expr, op: ast.AST, x: Any, y: Any) -> Any:
        if isinstance(x, Tensor) or isinstance(y, Tensor):
            return self._operate(op, x, y)
        try:
            return _bounded(_ON_NUMBERS[type(op)](x, y))
        except (ArithmeticError, ValueError):
            raise ConversionError(f"`{ast.unparse(node)}` has no finite value for {x!r:.40} and {y!r:.40}") from None

    def _items(self, nodes: list[ast.expr]) -> list[Any]:
        items: list[Any] = []
        for node in nodes:
            items += self.value(node.value) if isinstance(node, ast.Starred) else [self.value(node)]
            check_length(len(items))
        return items

    def _call(self, node: ast.Call) -> Any:
        name, operands = callee(node), self._items(node.args)
        keywords = {str(keyword.arg): self.value(keyword.value) for keyword in node.keywords}
        if name in self.functions:
            return self.functions[name](self.g, *operands, **keywords)
        return self.g.call(name, *operands, **keywords)

    def _compare(self, node: ast.Compare) -> Any:
        left = self.value(node.left)
        for op, comparator in zip(node.ops[:-1], node.comparators, strict=False):
            if not self._operate(op, left, left := self.value(comparator)):
                return False
        return self._operate(node.ops[-1], left, self.value(node.comparators[-1]))

    def _operate(self, op: ast.AST, *operands: Any) -> Any:
        if type(op) in OPERATORS and any(isinstance(operand, Tensor) for operand in operands):
            return self.g.call(OPERATORS[type(op)], *operands)
        return _ON_NUMBERS[type(op)](*operands)
