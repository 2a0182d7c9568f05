"""Parses rules. They are written in Python's syntax, but Python never runs them."""

from __future__ import annotations

import ast
import contextlib
import functools
import re
import threading
from collections.abc import Collection, Iterable, Iterator

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.limits import MAX_NUMBER_LENGTH, MAX_RULE_LENGTH, MAX_RULE_NESTING

GLOBALS = frozenset({"opset", "inf", "nan", "pi"})
# In a user's rule, a user's op hides any function but these. So a new function never changes a stored file's meaning.
FUNCTIONS_OF_VERSION_1 = frozenset(
    """assume bool const differentiated dim dims dtype entries float greatest highest int inverse is_const is_float
    is_integer least len like lowest ndim need_opset prod replaced same sorted span static tensor total warn without
    wrap""".split()
)
# `ml.LabelEncoder` is an op of the domain ai.onnx.ml.
_ML_PREFIX = "ml."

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
_PLAIN = (
    *(ast.Expr, ast.Assert, ast.List, ast.Tuple, ast.Starred, ast.keyword, ast.JoinedStr),
    *(ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.Subscript, ast.Slice),
)
# What people write out of habit, and what the language has in its place.
_INSTEAD: dict[type[ast.AST], str] = {
    ast.Attribute: "Call a function or an op, such as dims(x) for x.shape, or exp(x) for np.exp(x).",
    ast.If: "Write `a if condition else b`, or where(condition, a, b) for tensors.",
    ast.For: "Write a list comprehension.",
    ast.AugAssign: "Write `x = x + y`.",
    ast.Return: "The last line is the result, with no `return`.",
}
_LEAST_TOO_LONG = 10**MAX_NUMBER_LENGTH
_FUNCTION_NAME = re.compile(r"[a-z][a-z0-9_]*\.[a-z][a-z0-9_]*")
_PARSING, _PARSE_ATTEMPTS = threading.Lock(), 20


class Rule:
    """Statements, or the `module.function` in lowering/native that stands in for them."""

    def __init__(self, text: str, names: Collection[str] = (), function: str | None = None) -> None:
        self.text, self._names, self.function = text.strip(), names, function

    @functools.cached_property
    def statements(self) -> tuple[ast.stmt, ...]:
        if self.function:
            return ()
        statements = parse_python(self.text).body
        grammar, defined = _Grammar(self.text), {*self._names, *GLOBALS}
        for statement in statements:
            grammar.check(statement, defined)
        if not statements or not isinstance(statements[-1], ast.Expr):
            line = statements[-1].lineno if statements else 1
            raise RuleError("a rule's last line must be its result").at(self.text, line)
        return tuple(statements)

    @functools.cached_property
    def onnx_ops(self) -> frozenset[str]:
        """The ONNX ops that the rule itself calls."""
        return frozenset(name for call in self.calls() if is_onnx(name := callee(call)))

    def check(self) -> None:
        """Raises RuleError if the text is no rule."""
        _ = self.statements

    def calls(self) -> Iterator[ast.Call]:
        for statement in self.statements:
            yield from (node for node in ast.walk(statement) if isinstance(node, ast.Call))


class RuleError(ConversionError):
    """A mistake in a rule, which knows the rule's text and the line within it."""

    text, line = "", 1

    def at(self, text: str, line: int) -> RuleError:
        self.text, self.line = text.strip(), line
        return self


def callee(call: ast.Call) -> str:
    if isinstance(call.func, ast.Attribute):
        return _ML_PREFIX + call.func.attr
    assert isinstance(call.func, ast.Name)
    return call.func.id


@functools.lru_cache(maxsize=4096)
def is_onnx(name: str) -> bool:
    return name[:1].isupper() or name.startswith(_ML_PREFIX)


def nearest(name: str, known: Iterable[str]) -> str:
    """A remedy that offers the most similar name, if one is similar at all."""
    import difflib

    by_lower_case = {each.lower(): each for each in sorted(known, key=lambda each: is_onnx(each) == is_onnx(name))}
    close = difflib.get_close_matches(name.lower(), by_lower_case, n=1)
    return f"Did you mean {by_lower_case[close[0]]!r}?" if close else ""


def parse_rule(written: object, names: Collection[str]) -> Rule:
    """Parse a rule in which `names` are defined."""
    rule = unparsed_rule(written, names)
    rule.check()
    return rule


def unparsed_rule(written: object, names: Collection[str]) -> Rule:
    """A rule that is parsed on first use, and so must be known to be right."""
    if isinstance(written, dict):
        function = written.get("python")
        if len(written) != 1 or not isinstance(function, str) or not _FUNCTION_NAME.fullmatch(function):
            raise ConversionError("a rule is text, or {python: module.function}")
        return Rule(f"{{python: {function}}}", function=function)
    if not isinstance(written, str):
        raise ConversionError(f"a rule is text, not {written!r}")
    return Rule(written, names)


def parse_python(text: str) -> ast.Module:
    if len(text) > MAX_RULE_LENGTH:
        raise RuleError(f"a rule is limited to {MAX_RULE_LENGTH:,} characters").at(text, 1)
    try:
        module = _parse_in_any_thread(text.strip())
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        faulty = (getattr(error, "text", None) or text).strip()
        cause = f"cannot parse {faulty[:200]!r}: {getattr(error, 'msg', error)}"
        raise RuleError(cause).at(text, getattr(error, "lineno", None) or 1) from None
    for node in ast.walk(module) if len(text) > MAX_NUMBER_LENGTH or "\\" in text else ():
        if isinstance(node, ast.Constant) and (fault := _fault_of_literal(node.value)):
            raise RuleError(fault).at(text, node.lineno)
    return module


def _fault_of_literal(value: object) -> str | None:
    if isinstance(value, int) and value >= _LEAST_TOO_LONG:
        return f"a number is limited to {MAX_NUMBER_LENGTH:,} digits"
    # Those from U+DC80 to U+DCFF stand for lone bytes.
    if isinstance(value, str) and re.search("[\ud800-\udc7f\udd00-\udfff]", value):
        return "a text has half of a surrogate pair. Write the character itself, or \\U and its eight digits"
    return None


def _parse_in_any_thread(text: str) -> ast.Module:
    """Early releases of Python 3.11 and 3.12 fail where two threads parse at once (CPython's issue 106905)."""
    with _PARSING:
        # The lock does not hold back the threads of the host program.
        for _ in range(_PARSE_ATTEMPTS):
            with contextlib.suppress(SystemError):
                return ast.parse(text)
        return ast.parse(text)


def parse_literal(text: str) -> object:
    """A number, a text or a list of them. Raises ValueError for anything else."""
    try:
        (statement,) = parse_python(text).body
        if isinstance(statement, ast.Expr):
            return ast.literal_eval(statement.value)
    except (RuleError, TypeError, RecursionError):
        pass
    raise ValueError(text)


class _Grammar:
    """Refuses the parts of Python that rules lack, and names that are not defined."""

    def __init__(self, text: str) -> None:
        self._text = text

    def check(self, node: ast.AST, defined: set[str], depth: int = 0) -> None:
        if depth >= MAX_RULE_NESTING:
            raise self._fault(node, f"a rule is nested deeper than the limit of {MAX_RULE_NESTING} levels")
        children: Iterable[ast.AST] = ()
        match node:
            case ast.Name(name):
                if name not in defined:
                    cause = f"{name!r} is not an input, an arg or an earlier local"
                    raise self._fault(node, cause, nearest(name, defined))
            case ast.Constant(bool() | int() | float() | str() | None):
                pass
            case ast.Call():
                children = self._arguments(node)
            case ast.Assign(targets, value):
                self.check(value, defined, depth + 1)
                defined.update(name for target in targets for name in self._assigned(target))
            case ast.ListComp(item, loops) | ast.GeneratorExp(item, loops):
                defined, children, depth = set(defined), [item], depth + len(loops)
                for loop in loops:
                    self.check(loop.iter, defined, depth)
                    defined.update(self._assigned(loop.target))
                    for condition in loop.ifs:
                        self.check(condition, defined, depth)
            case ast.FormattedValue(value, -1, None):
                children = [value]
            case _ if isinstance(node, _PLAIN) and not isinstance(getattr(node, "op", None), ast.LShift | ast.RShift):
                children = (child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr))
            case _:
                cause = f"`{self._source(node)}` is not part of the rule language"
                raise self._fault(node, cause, _INSTEAD.get(type(node), ""))
        for child in children:
            self.check(child, defined, depth + 1)

    def _arguments(self, call: ast.Call) -> list[ast.AST]:
        match call.func:
            case ast.Name() | ast.Attribute(ast.Name("ml")):
                if all(keyword.arg for keyword in call.keywords):
                    return [*call.args, *call.keywords]
            case ast.Attribute():
                return [call.func]
        raise self._fault(call, "a call names an op and each of its keywords")

    def _assigned(self, target: ast.expr) -> Iterator[str]:
        if isinstance(target, ast.Name):
            yield target.id
        elif isinstance(target, ast.List | ast.Tuple):
            for each in target.elts:
                yield from self._assigned(each)
        else:
            raise self._fault(target, "only names can be assigned")

    def _source(self, node: ast.AST) -> str:
        return (ast.get_source_segment(self._text.strip(), node) or "").partition("\n")[0][:80]

    def _fault(self, node: ast.AST, cause: str, remedy: str = "") -> RuleError:
        return RuleError(cause, remedy=remedy).at(self._text, getattr(node, "lineno", 1))
