"""The key `dl4j_class`: how an entry stands for a user's DL4J class."""

from __future__ import annotations

import ast
import operator
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.rules.parse import parse_python

# For each part that a class can play, the further keys that it takes.
_KEYS = {
    "layer": ("parameters", "takes", "channels", "gives", "mask"),
    "vertex": ("parameters", "takes", "channels", "gives", "mask"),
    "preprocessor": ("takes", "channels", "gives", "mask"),
    "activation": (),
    "loss": (),
}
SAME_SHAPE = "same"
_MASKS = ("keep", "drop", "any")
_LAYOUT = re.compile(r"N[CDHW?]{0,7}")
_ARITHMETIC: dict[type, Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
}
_MOST_SIZE_LETTERS = 200


@dataclass(frozen=True)
class SizeFormula:
    """A whole number that follows from the class's fields, such as `4 * nOut` or `kernel[0]`."""

    text: str
    tree: ast.expr

    def value(self, field: Callable[[str], Any]) -> int:
        try:
            size = _evaluate(self.tree, field)
        except (TypeError, LookupError, ZeroDivisionError):
            size = None
        if type(size) is not int or size < 1:
            raise ConversionError(
                f"its schema has the size {self.text}, which its fields do not make a whole number from 1 up",
                remedy="Check the names of the fields in the schema.",
            )
        return size


@dataclass(frozen=True)
class Parameter:
    name: str
    shape: tuple[SizeFormula, ...]
    by_columns: bool
    # The field that tells whether the layer has it, such as hasBias.
    condition: str | None


@dataclass(frozen=True, kw_only=True)
class ClassBinding:
    role: str
    names: tuple[str, ...]
    # The built-in class that computes the same.
    same_as: str | None = None
    ignores: tuple[str, ...] = ()
    # In the order of the flat vector. None leaves them to what a SameDiff class declares in the file.
    parameters: tuple[Parameter, ...] | None = None
    takes: str | None = None
    channels: SizeFormula | None = None
    gives: str = SAME_SHAPE
    mask: str | None = None


def parse_binding(written: Mapping[str, Any], inputs: Collection[str]) -> ClassBinding:
    roles = [role for role in _KEYS if role in written]
    if len(roles) != 1:
        raise ConversionError(f"dl4j_class names the class under one of {', '.join(_KEYS)}")
    role, same_as = roles[0], written.get("same_as")
    keys = (role, "same_as", "ignores", *(() if same_as else _KEYS[role]))
    if unknown := [key for key in written if key not in keys]:
        raise ConversionError(f"dl4j_class cannot have the key {unknown[0]!r} here; it takes {', '.join(keys)}")
    if not isinstance(same_as, str | None) or (role == "loss" and not same_as):
        raise ConversionError("same_as of dl4j_class names a built-in class, such as DenseLayer or LossMSE")
    if "gives" in keys and "gives" not in written:
        raise ConversionError(f"dl4j_class needs `gives`: the axes of the result, such as NC, or `{SAME_SHAPE}`")
    if written.get("mask") not in (None, *_MASKS):
        raise ConversionError(f"mask of dl4j_class is one of {', '.join(_MASKS)}")
    takes, gives = _layout(written, "takes"), written.get("gives", SAME_SHAPE)
    if "channels" in written and "C" not in (takes or ""):
        raise ConversionError("channels of dl4j_class is the size of the axis C, which `takes` must name")
    return ClassBinding(
        role=role,
        names=_names(written, role),
        same_as=same_as,
        ignores=_names(written, "ignores"),
        parameters=_parameters(written["parameters"], inputs) if "parameters" in written else None,
        takes=takes,
        channels=_size(written["channels"]) if "channels" in written else None,
        gives=SAME_SHAPE if gives == SAME_SHAPE else str(_layout(written, "gives")),
        mask=written.get("mask"),
    )


def _names(written: Mapping[str, Any], key: str) -> tuple[str, ...]:
    given = written.get(key, [])
    names = given if isinstance(given, list) else [given]
    if not all(isinstance(name, str) for name in names):
        raise ConversionError(f"{key} of dl4j_class is a name or a list of names, not {given!r:.80}")
    return tuple(names)


def _layout(written: Mapping[str, Any], key: str) -> str | None:
    if key in written and not _LAYOUT.fullmatch(str(written[key])):
        raise ConversionError(f"{key} of dl4j_class has a letter for each axis, such as NC, NCW or NCHW")
    return written.get(key)


def _parameters(written: object, inputs: Collection[str]) -> tuple[Parameter, ...]:
    if not isinstance(written, dict):
        raise ConversionError("parameters of dl4j_class maps each name to a shape")
    if absent := [name for name in written if name not in inputs]:
        raise ConversionError(f"the parameter {absent[0]} is not among the inputs")
    return tuple(_parameter(name, each) for name, each in written.items())


def _parameter(name: str, written: object) -> Parameter:
    parts = written if isinstance(written, dict) else {"shape": written}
    shape, order, condition = parts.get("shape"), parts.get("order"), parts.get("if")
    if not isinstance(shape, list) or not isinstance(condition, str | None) or set(parts) - {"shape", "order", "if"}:
        raise ConversionError(f"the parameter {name} is written as [nOut], or as {{shape: [nIn, nOut], order: f}}")
    # Either order fits the count, so a default would be silently wrong for the other.
    if order not in ("c", "f") and (order is not None or sum(size != 1 for size in shape) > 1):
        raise ConversionError(
            f"the parameter {name} needs `order: c` or `order: f`",
            remedy="Take the order that its ParamInitializer gives to reshape. DefaultParamInitializer's is f.",
        )
    return Parameter(name, tuple(map(_size, shape)), order == "f", condition)


def _size(written: object) -> SizeFormula:
    text = str(written)
    body = parse_python(text).body if len(text) <= _MOST_SIZE_LETTERS else []
    allowed = (ast.BinOp, ast.Constant, ast.Name, ast.Subscript, ast.Load, *_ARITHMETIC)
    match body:
        case [ast.Expr(value=tree)] if all(isinstance(node, allowed) for node in ast.walk(tree)):
            return SizeFormula(text, tree)
    raise ConversionError(f"a size is made of fields, whole numbers and + - * //, which {text!r:.80} is not")


def _evaluate(node: ast.expr, field: Callable[[str], Any]) -> Any:
    match node:
        case ast.Name(id=name):
            return field(name)
        case ast.Subscript(value=items, slice=index):
            return _evaluate(items, field)[_evaluate(index, field)]
        case ast.BinOp(left=left, op=op, right=right):
            return _ARITHMETIC[type(op)](*(operator.index(_evaluate(each, field)) for each in (left, right)))
    return ast.literal_eval(node)
