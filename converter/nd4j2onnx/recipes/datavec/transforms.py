"""Applies a transform to the columns. Its entry in the table gives the values; the columns are placed here."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Value, call
from nd4j2onnx.recipes.datavec import casing, cells, replacing, times
from nd4j2onnx.recipes.datavec.cells import DTYPES, Cell, cell_of, cells_of_matrix, read_writable
from nd4j2onnx.recipes.datavec.columns import KINDS, Column, ColumnType, check_width
from nd4j2onnx.recipes.datavec.conditions import condition, is_valid
from nd4j2onnx.recipes.datavec.process import Process
from nd4j2onnx.recipes.datavec.saved import SAVE_AGAIN, Saved, as_integer
from nd4j2onnx.table.datavec import DataVecAlias

_TRUE_OR_FALSE = ColumnType("Categorical", states=("true", "false"))
_ZERO_OR_ONE = ColumnType("Integer").limited(0, 1)
_SCALAR_MATH = {f"{name}MathOpTransform" for name in ("Double", "Float", "Integer", "Long")}


def apply_transform(process: Process, saved: Saved) -> None:
    alias = process.entry(saved).datavec
    if alias and alias.reads and alias.gives != "condition":
        _apply_alias(process, saved, alias)
    elif saved.kind in _TRANSFORMS:
        _TRANSFORMS[saved.kind](process, saved)
    else:
        raise ConversionError(f"{saved.kind} is no transform", remedy="Its schema needs `reads` and a type in `gives`.")


def _apply_alias(process: Process, saved: Saved, alias: DataVecAlias) -> None:
    value, (first, *_) = process.apply_alias(saved, alias)
    kind = KINDS[alias.gives]
    value.dtype = DTYPES[kind]
    cell = cell_of(kind, value, first.cell.width if kind == "array" else 1)
    new_type = _result_type(process, saved, alias, first.type)
    if alias.into:
        process.columns.append(Column(saved.text(alias.into), new_type, cell))
    else:
        process.columns.update(Column(first.name, new_type, cell))


def _result_type(process: Process, saved: Saved, alias: DataVecAlias, old: ColumnType) -> ColumnType:
    plain = ColumnType(alias.gives, zone=old.zone, is_misshapen=old.is_misshapen)
    if saved.kind == "MinMaxNormalizer":
        return plain.limited(saved.real("newMin"), saved.real("newMax"))
    if saved.kind == "Log2Normalizer":
        return plain.limited(0, None)
    if saved.kind in _SCALAR_MATH and old.name == alias.gives:
        # DataVec applies the arithmetic to the limits too, whether or not that gives the new range.
        scalar = saved.real("scalar") if old.name in ("Double", "Float") else saved.integer("scalar")
        low, high = (
            limit and process.apply(saved, limit, mathOp=saved.text("mathOp"), scalar=scalar)
            for limit in (old.low, old.high)
        )
        if low and high:
            swapped = call("greater", low, high)
            low, high = call("where", swapped, high, low), call("where", swapped, low, high)
        return replace(plain, low=low, high=high)
    return old if alias.keeps_limits and old.name == alias.gives else plain


def _column(process: Process, saved: Saved, key: str = "columnName") -> Column:
    return process.columns[saved.text(key)]


def _paired(saved: Saved, first: str, second: str) -> tuple[list[str], list[str]]:
    lists = saved.texts(first), saved.texts(second)
    if len(lists[0]) != len(lists[1]):
        raise ConversionError(f"its {first} and {second} differ in length", remedy=SAVE_AGAIN)
    return lists


# Whole columns


def _remove(process: Process, saved: Saved) -> None:
    for name in saved.texts("columnsToRemove"):
        process.columns.remove(name)


def _keep(process: Process, saved: Saved) -> None:
    kept = {process.columns[name].name for name in saved.texts("columnsToKeep")}
    for column in process.columns:
        if column.name not in kept:
            process.columns.remove(column.name)


def _rename(process: Process, saved: Saved) -> None:
    # Of a name that is listed twice, the first counts. 0.9.1 passes over a name that no column has.
    pairs = reversed(list(zip(*_paired(saved, "oldNames", "newNames"), strict=True)))
    process.columns.rename({old: new for old, new in pairs if old in process.columns})


def _reorder(process: Process, saved: Saved) -> None:
    process.columns.move_to_front(saved.texts("newOrder"))


def _duplicate(process: Process, saved: Saved) -> None:
    old, new = _paired(saved, "columnsToDuplicate", "newColumnNames")
    for column, name in zip(process.columns.in_order(old), new, strict=False):
        process.columns.insert_after(column.name, [replace(column, name=name)])


def _add_constant(process: Process, saved: Saved) -> None:
    kind, scalar = read_writable(saved.child("fixedValue"))
    if (name := saved.text("newColumnType")) not in KINDS:
        raise ConversionError(f"DataVec has no constant column of the type {name}", remedy=SAVE_AGAIN)
    value = process.apply(saved, cells.scalar(scalar, DTYPES[kind]), process.rows)
    new_type = _TRUE_OR_FALSE if name == "Boolean" else ColumnType(name)
    process.columns.append(Column(saved.text("newColumnName"), new_type, cell_of(kind, value)))


# Cells that are replaced in some rows


def _choose(process: Process, saved: Saved, rows: Value, new: Cell, old: Cell) -> Cell:
    return cells.chosen(rows, new, old, functools.partial(process.apply, saved))


def _constant(process: Process, saved: Saved, key: str) -> Cell:
    return process.constant(*read_writable(saved.child(key)))


def _replace_if(process: Process, saved: Saved) -> None:
    column = _column(process, saved, "columnToReplace")
    if saved.kind == "ConditionalCopyValueTransform":
        new, old = _column(process, saved, "sourceColumn").cell, column.cell
    elif saved.kind == "ConditionalReplaceValueTransform":
        new, old = _constant(process, saved, "newValue"), column.cell
    else:
        new, old = _constant(process, saved, "yesVal"), _constant(process, saved, "noVal")
    rows = condition(process, saved.child("condition"))
    process.columns.update(replace(column, cell=_choose(process, saved, rows, new, old)))


def _replace_with_integer(process: Process, saved: Saved) -> None:
    def is_empty(kind: str, value: Value) -> Value:
        return call("java_compare_text", value, op="Equal", value="") if kind == "text" else no_row

    column, no_row = _column(process, saved), process.filled(False, "bool")
    process.doubt(column)
    if saved.kind == "ReplaceInvalidWithIntegerTransform":
        rows = cells.negated(is_valid(process, column))
    else:
        rows = column.cell.merged(is_empty)
    new = process.constant("int", saved.integer("value"))
    process.columns.update(replace(column, cell=_choose(process, saved, rows, new, column.cell)))


def _parse_doubles(process: Process, saved: Saved) -> None:
    for column in process.columns:
        cell = column.cell
        if text := cell.parts.get("text"):
            with process.only_in(text.rows):
                number = process.read(replace(column, cell=cell_of("text", text.value)), "double")
            parsed = cell_of("double", process.apply(saved, number))
            rest = Cell({kind: part for kind, part in cell.parts.items() if kind != "text"})
            cell = cells.chosen(text.rows, parsed, rest, functools.partial(call, "where")) if text.rows else parsed
        new_type = ColumnType("Double") if column.type.name == "String" else column.type
        process.columns.update(Column(column.name, new_type, cell))


# Categories


def _last_places(keys: Sequence[str]) -> list[str | None]:
    """Of equal keys, a Java map keeps the last."""
    places = {key: at for at, key in enumerate(keys)}
    return [key if places[key] == at else None for at, key in enumerate(keys)]


def _states(column: Column) -> Sequence[str]:
    if column.type.name != "Categorical":
        raise ConversionError(f"column {column.name!r} is {column.type.name}, not Categorical", remedy=SAVE_AGAIN)
    return column.type.states


def _encoded(process: Process, saved: Saved, column: Column) -> Value:
    value, unknown = process.apply_many(
        saved, 2, process.read(column, "text"), stateNames=_last_places(_states(column))
    )
    process.fail(unknown, f"{column.name}: unknown category")
    return value


def _category_index(process: Process, saved: Saved) -> None:
    column = _column(process, saved)
    cell = cell_of("int", _encoded(process, saved, column))
    process.columns.update(Column(column.name, ColumnType("Integer").limited(0, len(_states(column)) - 1), cell))


def _spread(process: Process, column: Column, states: Sequence[object], matrix: Value) -> None:
    pairs = zip(states, cells_of_matrix("int", matrix, len(states)), strict=True)
    new = [Column(f"{column.name}[{state}]", _ZERO_OR_ONE, cell) for state, cell in pairs]
    process.columns.put_in_place_of(column.name, new)


def _category_one_hot(process: Process, saved: Saved) -> None:
    column = _column(process, saved)
    _spread(process, column, _states(column), _encoded(process, saved, column))


def _integer_one_hot(process: Process, saved: Saved) -> None:
    column, low, high = _column(process, saved), saved.integer("minValue"), saved.integer("maxValue")
    check_width(high - low + 1)
    matrix, outside = process.apply_many(saved, 2, process.read(column, "int"), minValue=low, maxValue=high)
    process.fail(outside, f"{column.name}: it is not from {low} to {high}")
    _spread(process, column, range(low, high + 1), matrix)


def _integer_to_category(process: Process, saved: Saved) -> None:
    column, pairs = _column(process, saved), saved.pairs("map")
    if not pairs:
        raise ConversionError("its map is empty", remedy=SAVE_AGAIN)
    numbers, states = [as_integer(number, "map") for number, _ in pairs], [state for _, state in pairs]
    text, unknown = process.apply_many(saved, 2, process.read(column, "int"), numbers=numbers, stateNames=states)
    process.fail(unknown, f"{column.name}: no category has that number")
    process.columns.update(Column(column.name, ColumnType("Categorical", states=states), cell_of("text", text)))


def _declare_categories(process: Process, saved: Saved) -> None:
    new_type = ColumnType("Categorical", states=saved.texts("stateNames"))
    process.columns.update(replace(_column(process, saved), type=new_type))


def _first_digit(process: Process, saved: Saved) -> None:
    def digit(kind: str, value: Value) -> Value:
        source = value if kind in ("double", "float") else process.converted(kind, value, "text")[0]
        text, lacking = process.apply_many(saved, 2, source)
        if mode == "EXCEPTION_ON_INVALID":
            process.fail(cells.both(lacking, column.cell.parts[kind].rows), f"{column.name}: it starts with no digit")
        return text

    column, mode = _column(process, saved, "inputColumn"), saved.text("mode")
    if mode not in ("EXCEPTION_ON_INVALID", "INCLUDE_OTHER_CATEGORY"):
        raise ConversionError(f"it has no mode {mode}", remedy=SAVE_AGAIN)
    states = [*"0123456789", *(["Other"] if mode == "INCLUDE_OTHER_CATEGORY" else [])]
    cell = cell_of("text", column.cell.merged(digit))
    new = Column(saved.text("outputColumn"), ColumnType("Categorical", states=states), cell)
    if new.name == column.name:
        process.columns.update(new)
    else:
        process.columns.insert_after(column.name, [new])


def _pivot(process: Process, saved: Saved) -> None:
    key, source = _column(process, saved, "keyColumn"), _column(process, saved, "valueColumn")
    default, states = _constant(process, saved, "defaultValue"), _states(key)
    index = call("look_up", process.read(key, "text"), keys=_last_places(states))
    process.fail(call("less", index, 0), f"{key.name}: unknown category")
    chosen = [_choose(process, saved, call("equals", index, at), source.cell, default) for at in range(len(states))]
    process.columns.remove(source.name)
    new = [Column(f"{key.name}[{state}]", source.type, cell) for state, cell in zip(states, chosen, strict=True)]
    process.columns.put_in_place_of(key.name, new)


# Text


def _replace_strings(process: Process, saved: Saved) -> None:
    column = _column(process, saved)
    text = process.read(column, "text")
    for pattern, new in saved.pairs("map") if saved.has("map") else ():
        text = replacing.replace_all(process, saved, column, text, pattern, new)
    process.columns.update(Column(column.name, ColumnType("String"), cell_of("text", text)))


def _count(process: Process, saved: Saved, column: Column, words: list[str], **args: Any) -> Value:
    if not words:
        raise ConversionError("it lists no words", remedy=SAVE_AGAIN)
    text, delimiter = replacing.with_one_delimiter(process.read(column, "text"), saved.text("delimiter"))
    matrix, unknown = process.apply_many(saved, 2, text, delimiter=delimiter, words=_last_places(words), **args)
    if not saved.flag("ignoreUnknown"):
        process.fail(unknown, f"{column.name}: unknown word in the list")
    return matrix


def _list_to_set(process: Process, saved: Saved) -> None:
    column, (names, words) = _column(process, saved), _paired(saved, "newColumnNames", "categoryTokens")
    pairs = zip(names, cells_of_matrix("text", _count(process, saved, column, words), len(words)), strict=True)
    process.columns.put_in_place_of(column.name, [Column(name, _TRUE_OR_FALSE, cell) for name, cell in pairs])


def _list_to_counts(process: Process, saved: Saved) -> None:
    column, words = _column(process, saved), saved.texts("vocabulary")
    cell = cell_of("array", _count(process, saved, column, words, binary=saved.flag("binary")), len(words))
    # DataVec declares the shape [n], and makes arrays of [1, n].
    new = Column(saved.text("newColumnName"), ColumnType("NDArray", is_misshapen=True), cell)
    process.columns.put_in_place_of(column.name, [new])


_TRANSFORMS: dict[str, Callable[[Process, Saved], None]] = {
    "AddConstantColumnTransform": _add_constant,
    "CategoricalToIntegerTransform": _category_index,
    "CategoricalToOneHotTransform": _category_one_hot,
    "ChangeCaseStringTransform": casing.change_case,
    "ConditionalCopyValueTransform": _replace_if,
    "ConditionalReplaceValueTransform": _replace_if,
    "ConditionalReplaceValueTransformWithDefault": _replace_if,
    "DeriveColumnsFromTimeTransform": times.derive_columns,
    "DuplicateColumnsTransform": _duplicate,
    "FirstDigitTransform": _first_digit,
    "IntegerToCategoricalTransform": _integer_to_category,
    "IntegerToOneHotTransform": _integer_one_hot,
    "ParseDoubleTransform": _parse_doubles,
    "PivotTransform": _pivot,
    "RemoveAllColumnsExceptForTransform": _keep,
    "RemoveColumnsTransform": _remove,
    "RenameColumnsTransform": _rename,
    "ReorderColumnsTransform": _reorder,
    "ReplaceEmptyIntegerWithValueTransform": _replace_with_integer,
    "ReplaceInvalidWithIntegerTransform": _replace_with_integer,
    "ReplaceStringTransform": _replace_strings,
    "StringListToCategoricalSetTransform": _list_to_set,
    "StringListToCountsNDArrayTransform": _list_to_counts,
    "StringToCategoricalTransform": _declare_categories,
    "StringToTimeTransform": times.parse_times,
}
