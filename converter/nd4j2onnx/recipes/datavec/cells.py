"""The cells of a column. DataVec types each cell by itself, so one column can hold an int here and text there."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Node, Value, call, call_many, constant
from nd4j2onnx.recipes.datavec.saved import SAVE_AGAIN, Saved

# The kinds of Writable. The values of a null one mean nothing.
DTYPES = {
    "double": "float64",
    "float": "float32",
    "int": "int32",
    "long": "int64",
    "text": "string",
    "bool": "bool",
    "array": "float32",
    "null": "bool",
}
_WRITABLES = {
    "DoubleWritable": "double",
    "FloatWritable": "float",
    "IntWritable": "int",
    "ByteWritable": "int",
    "LongWritable": "long",
    "BooleanWritable": "bool",
}


@dataclass(frozen=True)
class CellPart:
    """The cells of one kind."""

    value: Value
    # The rows that have this kind, or None for all.
    rows: Value | None = None


@dataclass(frozen=True)
class Cell:
    parts: dict[str, CellPart]
    # The numbers in each array.
    width: int = 1
    # The matrix that it is a column of, and its index, so that neighbours can be taken together.
    matrix: tuple[Value, int] | None = None
    # The input that it may still hold unchanged.
    origin: str | None = None

    def merged(self, compute: Callable[[str, Value], Value]) -> Value:
        """What `compute` gives for each kind, in the rows of that kind."""
        (first_kind, first), *others = self.parts.items()
        result = compute(first_kind, first.value)
        for kind, part in others:
            result = call("where", part.rows, compute(kind, part.value), result)
        return result


def cell_of(kind: str, value: Value, width: int = 1) -> Cell:
    return Cell({kind: CellPart(value)}, width)


def cells_of_matrix(kind: str, matrix: Value, width: int) -> list[Cell]:
    return [Cell({kind: CellPart(call("take", matrix, at, axis=1))}, matrix=(matrix, at)) for at in range(width)]


def scalar(value: Any, dtype: str) -> Value:
    with np.errstate(over="ignore"):
        return constant(np.array(value, object) if dtype == "string" else np.array(value).astype(dtype))


def filled(value: Any, dtype: str, rows: Value) -> Value:
    return call("broadcast_like", scalar(value, dtype), rows)


def read_writable(saved: Saved) -> tuple[str, Any]:
    """A constant's kind and value."""
    kind = _WRITABLES.get(saved.kind)
    if saved.kind == "NullWritable":
        return "null", False
    if saved.kind == "Text":
        # The array is a buffer, which may be longer than the text.
        return "text", saved.binary("bytes")[: saved.integer("length")].decode(errors="replace")
    if kind is None:
        raise ConversionError(f"a constant that is a {saved.kind} does not convert", remedy=SAVE_AGAIN)
    read = saved.flag if kind == "bool" else saved.integer if kind in ("int", "long") else saved.real
    return kind, read("value")


def chosen(condition: Value, new: Cell, old: Cell, where: Callable[[Value, Value, Value], Value]) -> Cell:
    """`new` in the rows that meet the condition, and `old` in the others."""
    kinds = [*dict.fromkeys([*old.parts, *new.parts])]
    if "array" in kinds:
        if len(kinds) > 1 or new.width != old.width:
            raise ConversionError("it would give a column cells of different widths", remedy="Leave that step out.")
        condition = call("add_axes", condition, axes=[1])
    parts = {}
    for kind in kinds:
        one, other = new.parts.get(kind), old.parts.get(kind)
        values = [part.value for part in (one, other) if part]
        rows = [both(condition, one.rows)] if one else []
        rows += [both(negated(condition), other.rows)] if other else []
        value = where(condition, *values) if len(values) == 2 else values[0]
        parts[kind] = CellPart(value, any_of(rows) if len(kinds) > 1 else None)
    return Cell(parts, old.width, origin=old.origin or new.origin)


def converted(kind: str, value: Value, view: str, rows: Value, *, hexadecimal: bool) -> tuple[Value, Value | None]:
    """Writable's toDouble, toString and so on, and the rows in which that throws."""
    if kind == view:
        return value, None
    if "array" in (kind, view):
        return refused("it mixes arrays and single values", "Leave that step out.", value), None
    if view == "text":
        return _text(kind, value, rows), None
    if kind == "null" or view == "bool":
        return filled(0, DTYPES[view], rows), filled(True, "bool", rows)
    if kind != "text":
        return call("java_cast", value, to=DTYPES[view]), None
    op = "java_parse_real" if view in ("double", "float") else "java_parse_integer"
    number, is_number = call_many(op, 2, value, to=DTYPES[view], hexadecimal=hexadecimal)
    return number, negated(is_number)


def _text(kind: str, value: Value, rows: Value) -> Value:
    if kind == "null":
        return filled("NullWritable", "string", rows)
    if kind in ("double", "float"):
        remedy = "If the application read that column as text, as CSVRecordReader does, list it in text_columns."
        return refused(f"it needs the text of a {kind}, and ONNX cannot print one as Java does", remedy, value)
    return call("java_integer_text", value)


def refused(cause: str, remedy: str, *sources: Value) -> Value:
    """A value that blocks the conversion only if an output needs it."""
    return Node("identity", [*sources], problem=ConversionError(cause, remedy=remedy)).add_output()


def negated(condition: Value) -> Value:
    return call("boolean_not", condition)


def both(first: Value, second: Value | None) -> Value:
    return first if second is None else call("boolean_and", first, second)


def any_of(conditions: list[Value]) -> Value:
    result, *others = conditions
    for other in others:
        result = call("boolean_or", result, other)
    return result
