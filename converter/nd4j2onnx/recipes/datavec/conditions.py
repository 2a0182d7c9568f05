"""Conditions and filters, and which cells a type of column allows."""

from __future__ import annotations

from collections.abc import Callable

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Value, Verbatim, call, call_many
from nd4j2onnx.recipes.datavec.cells import DTYPES, both, negated
from nd4j2onnx.recipes.datavec.columns import KINDS, Column, ColumnType
from nd4j2onnx.recipes.datavec.patterns import MAX_REPEATS, for_re2
from nd4j2onnx.recipes.datavec.process import Process, Removal
from nd4j2onnx.recipes.datavec.saved import SAVE_AGAIN, Saved, tagged

_LOGIC = {"AND": None, "OR": None, "XOR": 2, "NOT": 1}
# The characters that Java's String.length counts twice.
_HAS_PAIR = r"(?s).*[\x{10000}-\x{10ffff}].*"


def condition(process: Process, saved: Saved) -> Value:
    """The rows that meet it."""
    alias = process.entry(saved).datavec
    if alias and alias.gives == "condition":
        result = process.apply_alias(saved, alias)[0]
    elif saved.kind in _CONDITIONS:
        result = _CONDITIONS[saved.kind](process, saved)
    else:
        raise ConversionError(f"{saved.kind} is no condition", remedy="Its schema needs `gives: condition`.")
    saved.check_read()
    return result


def apply_filter(process: Process, saved: Saved) -> None:
    if saved.kind == "ConditionFilter":
        process.events.append(Removal(process.apply(saved, condition(process, saved.child("condition")))))
    elif saved.kind == "InvalidNumColumns":
        process.events.append(Removal(process.apply(saved, process.rows)))
    elif saved.kind == "FilterInvalidValues":
        _filter_invalid(process, saved)
    else:
        process.events.append(Removal(condition(process, saved)))


def _filter_invalid(process: Process, saved: Saved) -> None:
    is_any = saved.flag("filterAnyInvalid")
    named = [] if is_any else [process.columns[name] for name in saved.texts("columnsToFilterIfInvalid")]
    for column in process.columns if is_any else named:
        if not is_any or column.type.low or column.type.high:
            process.doubt(column)
        process.events.append(Removal(process.apply(saved, is_valid(process, column)), checks_validity=True))


def _logic(process: Process, saved: Saved) -> Value:
    kind, items = saved.text("type"), [tagged(item, "conditions") for item in saved.items("conditions")]
    if kind not in _LOGIC or not items or _LOGIC[kind] not in (None, len(items)):
        raise ConversionError(f"a BooleanCondition cannot be {kind} of {len(items)} conditions", remedy=SAVE_AGAIN)
    result = condition(process, items[0])
    for item in items[1:]:
        with process.only_in(result if kind == "AND" else negated(result) if kind == "OR" else None):
            result = process.apply(saved, result, condition(process, item), type=kind)
    return process.apply(saved, result, type=kind) if kind == "NOT" else result


def _column(process: Process, saved: Saved) -> Column:
    return process.columns[saved.text("columnName")]


def _matches(process: Process, saved: Saved) -> Value:
    return process.apply(saved, process.read(_column(process, saved), "text"), pattern=for_re2(saved.text("regex")))


def _is_true(process: Process, saved: Saved) -> Value:
    return process.apply(saved, process.read(_column(process, saved), "bool"))


def _is_invalid(process: Process, saved: Saved) -> Value:
    process.doubt(column := _column(process, saved))
    return process.apply(saved, is_valid(process, column))


def _is_null(process: Process, saved: Saved) -> Value:
    process.doubt(column := _column(process, saved))
    return process.apply(saved, column.cell.merged(lambda kind, _: process.filled(kind == "null", "bool")))


def _always(process: Process, saved: Saved) -> Value:
    saved.skip(["columnName", "name"])
    return process.apply(saved, process.rows)


_CONDITIONS: dict[str, Callable[[Process, Saved], Value]] = {
    "BooleanColumnCondition": _is_true,
    "BooleanCondition": _logic,
    "InvalidValueColumnCondition": _is_invalid,
    "NullWritableColumnCondition": _is_null,
    "StringRegexColumnCondition": _matches,
    "TrivialColumnCondition": _always,
}


def is_valid(process: Process, column: Column) -> Value:
    """ColumnMetaData.isValid."""

    def valid(kind: str, value: Value) -> Value:
        with process.only_in(column.cell.parts[kind].rows):
            answer = _is_valid(process, column, kind, value)
        return process.filled(answer, "bool") if isinstance(answer, bool) else answer

    return column.cell.merged(valid)


def _is_valid(process: Process, column: Column, kind: str, value: Value) -> Value | bool:
    wanted = KINDS[column.type.name]
    if wanted in ("bool", "bytes"):
        return True
    if "array" in (wanted, kind):
        return wanted == kind and not column.type.is_misshapen
    if column.type.name == "Categorical":
        index = call("look_up", process.converted(kind, value, "text")[0], keys=[*dict.fromkeys(column.type.states)])
        return call("greater_equal", index, 0)
    if wanted == "text":
        return _is_valid_text(process, column, process.converted(kind, value, "text")[0])
    if wanted in ("double", "float"):
        number, thrown = process.converted(kind, value, wanted)
        return _within_limits(column.type, number, thrown and negated(thrown))
    # Integers are judged by their text, and that of a real number has a point.
    if kind == "text":
        return _within_limits(column.type, *call_many("java_parse_integer", 2, value, to=DTYPES[wanted]))
    if kind not in ("int", "long"):
        return False
    fits = call("java_within_limits", value, -(2**31), 2**31 - 1) if (kind, wanted) == ("long", "int") else None
    return _within_limits(column.type, process.converted(kind, value, wanted)[0], fits)


def _within_limits(limits: ColumnType, number: Value, is_number: Value | None) -> Value | bool:
    if limits.low is None and limits.high is None:
        return is_number or True
    return both(call("java_within_limits", number, limits.low, limits.high, infinite=limits.allows_infinity), is_number)


def _is_valid_text(process: Process, column: Column, text: Value) -> Value | bool:
    def has_length(least: int, most: int | None) -> Value:
        if most is not None and most < least:
            return process.filled(False, "bool")
        return call("matches_text", text, pattern=Verbatim(f"(?s).{{{least},{'' if most is None else most}}}"))

    pattern = column.type.pattern
    matches = None if pattern is None else call("matches_text", text, pattern=for_re2(pattern))
    least, most = max(column.type.lengths[0] or 0, 0), column.type.lengths[1]
    if not least and most is None:
        return matches or True
    if max(least, most or 0) > MAX_REPEATS:
        raise ConversionError(
            f"column {column.name!r} limits its length, and ONNX can count only {MAX_REPEATS:,} characters",
            remedy="Remove its minLength and maxLength from the file, if no text is that long.",
        )
    unsure = both(has_length((least + 1) // 2, most), negated(has_length(least, most and most // 2)))
    reason = "its length in Java is unsure, since it has characters that count twice"
    process.fail(both(unsure, call("matches_text", text, pattern=_HAS_PAIR)), f"{column.name}: {reason}")
    return both(has_length(least, most), matches)
