"""Evaluates a parsed rule."""

from __future__ import annotations

import ast
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Protocol

from nd4j2onnx.emit import shapes
from nd4j2onnx.errors import ConversionError, warn
from nd4j2onnx.rules import kinds, operators, promotion
from nd4j2onnx.rules.budget import check_length
from nd4j2onnx.rules.builtins import BUILTINS, Function, as_list
from nd4j2onnx.rules.context import Context
from nd4j2onnx.rules.parse import OPERATORS, Rule, RuleError, callee
from nd4j2onnx.rules.tensor import Tensor, as_constant, tensors_in

# Kinds are known only when a rule runs, so its author learns from these of a list given for a number, and the like.
# numpy raises SyntaxError for some names that are no dtype.
_MISTAKES = (AttributeError, LookupError, TypeError, ValueError, ArithmeticError, SyntaxError)


class Owner(Protocol):
    """The entry that a rule belongs to."""

    @property
    def name(self) -> str: ...

    @property
    def is_users(self) -> bool: ...

    def place_of(self, text: str, line: int) -> str: ...


def evaluate(
    g: Context, owner: Owner, rule: Rule, scope: Mapping[str, Any], functions: Mapping[str, Function] = BUILTINS
) -> Any:
    if rule.function:
        try:
            return g.run_function(rule.function, scope)
        except (*_MISTAKES, AssertionError) as error:
            if not owner.is_users:
                raise
            place = owner.place_of(rule.function, 1)
            cause = f"{rule.function} does not fit the op's inputs and args: {error}"
            raise RuleError(f"{cause} (in the rule of {owner.name}, {place})") from error
    evaluator = _Evaluator(g, owner, rule, scope, functions)
    try:
        for statement in rule.statements:
            result = evaluator.run(statement)
    except _MISTAKES as error:
        cause = f"`{ast.unparse(evaluator.current):.100}` fails: {evaluator.explain(error)}"
        raise evaluator.placed(RuleError(cause)) from error
    except ConversionError as error:
        # In a built-in rule the fault is the model's, and the rule's line would only distract.
        if owner.is_users:
            evaluator.placed(error)
        raise
    return promotion.in_dtype_of_inputs(g, result, list(scope.values())) if owner.is_users else result


class _Evaluator:
    __slots__ = ("current", "functions", "g", "is_users", "names", "operands", "owner", "rule", "scope")

    def __init__(
        self, g: Context, owner: Owner, rule: Rule, scope: Mapping[str, Any], functions: Mapping[str, Function]
    ) -> None:
        self.g, self.owner, self.rule, self.scope, self.functions = g, owner, rule, scope, functions
        self.is_users = owner.is_users
        self.names = {"opset": g.opset, "inf": math.inf, "nan": math.nan, "pi": math.pi, **scope}
        # The call or operator that is being applied, and its operands.
        self.current: ast.stmt | ast.expr = rule.statements[0]
        self.operands: Sequence[Any] = ()

    def run(self, statement: ast.stmt) -> Any:
        self.current, self.operands = statement, ()
        if isinstance(statement, ast.Expr):
            return self.value(statement.value)
        if isinstance(statement, ast.Assign):
            result = self.value(statement.value)
            for target in statement.targets:
                self._assign(target, result, statement.value)
        elif isinstance(statement, ast.Assert) and not self._holds(statement.test):
            cause = _text(self.value(statement.msg)) if statement.msg else f"it needs {ast.unparse(statement.test)}"
            self.current = statement
            raise ConversionError(cause)
        return None

    def value(self, node: ast.expr) -> Any:
        # Most nodes are names, so those are spared a call.
        return self.names[node.id] if type(node) is ast.Name else _FORMS[type(node)](self, node)

    def placed(self, error: ConversionError) -> ConversionError:
        """The error, with the rule's line unless it has that of a rule which this one called."""
        if not getattr(error, "has_rule_line", False):
            error.cause += f" (in the rule of {self.owner.name}, {self._place()})"
            error.has_rule_line = True  # type: ignore[attr-defined]
        return error

    def explain(self, error: Exception) -> str:
        """A Python error in the language's own words."""
        from nd4j2onnx.rules.check import call_fault, function_parameters

        match self.current:
            case ast.Call() as call if function := self.functions.get(callee(call)):
                if fault := call_fault(call, function_parameters(function)):
                    return fault.cause
        if isinstance(error, AttributeError | TypeError) and self.operands:
            return f"it cannot take {' and '.join(map(kinds.describe, self.operands[:4]))}"
        return str(error)

    def _place(self) -> str:
        return self.owner.place_of(self.rule.text, self.current.lineno)

    def _assign(self, target: ast.expr, value: Any, source: ast.expr) -> None:
        if isinstance(target, ast.Name):
            self.names[target.id] = value
        elif isinstance(target, ast.List | ast.Tuple):
            if not isinstance(value, list | tuple) or len(value) != len(target.elts):
                wanted = f"{len(target.elts)} entries, for {ast.unparse(target)}"
                raise ConversionError(f"`{ast.unparse(source)}` must have {wanted}, but is {_text(value):.80}")
            for inner, item in zip(target.elts, value, strict=True):
                self._assign(inner, item, source)

    def _holds(self, node: ast.expr) -> bool:
        return self._decide(node, self.value(node))

    def _decide(self, node: ast.expr, condition: Any) -> bool:
        if self.is_users and isinstance(condition, Tensor) and (condition.array is None or condition.tracked):
            self.current = node
            raise ConversionError(
                f"`{ast.unparse(node):.100}` is known only when the model runs, so it cannot decide a branch",
                remedy="Write where(condition, a, b), and join conditions with &, | and ~.",
            )
        return bool(condition)

    def _items(self, nodes: list[ast.expr]) -> list[Any]:
        items: list[Any] = []
        for node in nodes:
            if type(node) is ast.Name:
                items.append(self.names[node.id])
            elif type(node) is ast.Starred:
                items += as_list(self.value(node.value))
                check_length(len(items))
            else:
                items.append(_FORMS[type(node)](self, node))
        return items

    def _operate(self, node: ast.expr, op: ast.AST, *operands: Any) -> Any:
        self.current, self.operands = node, operands
        if (name := OPERATORS.get(type(op))) is None:
            return self._test(op, *operands)
        if self.is_users and (result := self._operate_for_user(node, op, operands)) is not None:
            return result
        try:
            return kinds.plain(operators.operate(self.g, name, *operands))
        except (ArithmeticError, ValueError):
            if tensors_in(operands):
                raise
            given = " and ".join(f"{each!r:.40}" for each in operands)
            raise ConversionError(f"`{ast.unparse(node)}` has no finite value for {given}") from None

    def _test(self, op: ast.AST, left: Any, right: Any) -> Any:
        """`is` and `in`, and their opposites."""
        if type(op) in (ast.Is, ast.IsNot):
            return (left is right) == (type(op) is ast.Is)
        found = operators.contains(self.g, right, left)
        return found if type(op) is ast.In else operators.operate(self.g, "boolean_not", found)

    def _operate_for_user(self, node: ast.expr, op: ast.AST, operands: Sequence[Any]) -> Any:
        """The result where a user's rule has a meaning of its own, and otherwise None."""
        match op:
            case ast.Div() if self._is_integer_division(operands):
                warn(
                    f"{self._place()}: `{ast.unparse(node):.100}` truncates, because this op is given only integers. "
                    "Write divide(x, y) if that is meant, // to round down, or 1.0 * x / y to keep the fraction."
                )
                return self.g.call("divide", *operands)
            case ast.BitAnd() | ast.BitOr() | ast.BitXor() | ast.Invert():
                if doubt := promotion.doubt_of_logic(operands):
                    warn(f"{self._place()}: `{ast.unparse(node):.100}` {doubt}")
            case ast.Pow() if promotion.inverts_integers(*operands):
                return promotion.call_promoting(self.g, "power", operands, {}, integers=self._is_given_integers())
        return None

    def _is_integer_division(self, operands: Sequence[Any]) -> bool:
        """Stored schemas rely on `/` being ND4J's division in an op on integers."""
        given = [*operands, *tensors_in(list(self.scope.values()))]
        return kinds.category_of(given) == kinds.Category.INTEGER and not all(map(kinds.is_number, operands))

    def _is_given_integers(self) -> bool:
        return kinds.category_of(tensors_in(list(self.scope.values()))) == kinds.Category.INTEGER

    def _call_for_user(self, node: ast.Call, operands: Sequence[Any], keywords: dict[str, Any]) -> Any:
        op = callee(node)
        result = promotion.call_promoting(self.g, op, operands, keywords, integers=self._is_given_integers())
        if promotion.drops_fraction(op, operands, result):
            warn(
                f"{self._place()}: `{ast.unparse(node):.100}` drops the fraction of its second input, because ND4J's "
                f"{op} computes in the dtype of its first. An operator, such as + or *, keeps the fraction."
            )
        return result

    def constant(self, node: ast.Constant) -> Any:
        return node.value

    def call(self, node: ast.Call) -> Any:
        name, operands = callee(node), self._items(node.args)
        keywords: dict[Any, Any] = {}
        for keyword in node.keywords:
            keywords[keyword.arg] = self.value(keyword.value)
        self.current, self.operands = node, operands
        if self.is_users and (op := self.g.users_op(name)):
            result = self.g.call(op, *operands, **keywords)
        elif function := self.functions.get(name):
            result = (
                function.run(self.g, *operands, **keywords)
                if function.takes_context
                else function.run(*operands, **keywords)
            )
        elif self.is_users:
            result = self._call_for_user(node, operands, keywords)
        else:
            result = self.g.call(name, *operands, **keywords)
        return kinds.plain(result)

    def binary(self, node: ast.BinOp) -> Any:
        return self._operate(node, node.op, self.value(node.left), self.value(node.right))

    def unary(self, node: ast.UnaryOp) -> Any:
        operand = self.value(node.operand)
        if isinstance(node.op, ast.Not):
            if kinds.is_number(operand):
                return operators.operate(self.g, "boolean_not", operators.truth(self.g, operand))
            return not self._decide(node.operand, operand)
        return operand if isinstance(node.op, ast.UAdd) else self._operate(node, node.op, operand)

    def comparison(self, node: ast.Compare) -> Any:
        left = self.value(node.left)
        if len(node.ops) == 1:
            return self._operate(node, node.ops[0], left, self.value(node.comparators[0]))
        for op, comparator in zip(node.ops[:-1], node.comparators, strict=False):
            if not self._decide(node, self._operate(node, op, left, left := self.value(comparator))):
                return False
        return self._operate(node, node.ops[-1], left, self.value(node.comparators[-1]))

    def either(self, node: ast.BoolOp) -> Any:
        for each in node.values[:-1]:
            if self._decide(each, result := self.value(each)) == isinstance(node.op, ast.Or):
                return result
        return self.value(node.values[-1])

    def choice(self, node: ast.IfExp) -> Any:
        return self.value(node.body if self._holds(node.test) else node.orelse)

    def listing(self, node: ast.List | ast.Tuple) -> Any:
        return operators.bounded(self._items(node.elts))

    def comprehension(self, node: ast.ListComp | ast.GeneratorExp) -> Any:
        outer, self.names = self.names, dict(self.names)
        items = []
        for _ in self._rounds(node.generators):
            items.append(self.value(node.elt))
            check_length(len(items))
        self.names = outer
        return operators.bounded(items)

    def _rounds(self, loops: Sequence[ast.comprehension]) -> Iterator[None]:
        loop, *inner = loops
        items = as_list(self.value(loop.iter))
        self.g.budget.spend(1 + len(items) // 4)
        for item in items:
            self._assign(loop.target, item, loop.iter)
            if all(map(self._holds, loop.ifs)):
                yield from self._rounds(inner) if inner else [None]

    def entry(self, node: ast.Subscript) -> Any:
        items, index = self.value(node.value), as_constant(self.value(node.slice))
        self.current, self.operands = node, (items, index)
        is_list = isinstance(items, list | tuple | str)
        if not is_list or (isinstance(index, int) and not -len(items) <= index < len(items)):
            wanted = f"entry {index}" if is_list else "entries"
            raise ConversionError(
                f"it needs {wanted} of `{ast.unparse(node.value)}`, which is {_text(items):.80}",
                remedy="take and narrow index a tensor." if self.is_users and isinstance(items, Tensor) else "",
            )
        return items[index]

    def bounds(self, node: ast.Slice) -> slice:
        return slice(*[bound and as_constant(self.value(bound)) for bound in (node.lower, node.upper, node.step)])

    def joined(self, node: ast.JoinedStr) -> Any:
        parts = (part.value if isinstance(part, ast.FormattedValue) else part for part in node.values)
        return operators.bounded("".join(_text(self.value(part)) for part in parts))


_FORMS: dict[type[ast.expr], Callable[[_Evaluator, Any], Any]] = {
    ast.Constant: _Evaluator.constant,
    ast.Call: _Evaluator.call,
    ast.BinOp: _Evaluator.binary,
    ast.UnaryOp: _Evaluator.unary,
    ast.Compare: _Evaluator.comparison,
    ast.BoolOp: _Evaluator.either,
    ast.IfExp: _Evaluator.choice,
    ast.List: _Evaluator.listing,
    ast.Tuple: _Evaluator.listing,
    ast.ListComp: _Evaluator.comprehension,
    ast.GeneratorExp: _Evaluator.comprehension,
    ast.Subscript: _Evaluator.entry,
    ast.Slice: _Evaluator.bounds,
    ast.JoinedStr: _Evaluator.joined,
}


def _text(value: Any) -> str:
    """A value in a message: `?` for a size that is not known, and a tensor as its dtype and shape."""
    if isinstance(value, Tensor):
        return "?" if kinds.is_number(value) else f"{value.dtype}{shapes.describe(value.value.shape)}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(repr(item) if isinstance(item, str) else _text(item) for item in value)}]"
    return str(value)
