"""The transforms between times and text or fields."""

from __future__ import annotations

import functools

import numpy as np

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Value, call, constant
from nd4j2onnx.recipes.datavec.cells import both, cell_of, negated
from nd4j2onnx.recipes.datavec.columns import Column, ColumnType, read_time_type
from nd4j2onnx.recipes.datavec.process import Process
from nd4j2onnx.recipes.datavec.saved import SAVE_AGAIN, Saved, untagged
from nd4j2onnx.recipes.datavec.time_formats import FIELDS, Token, refusal, tokens_of
from nd4j2onnx.recipes.datavec.time_parsing import parse_time
from nd4j2onnx.recipes.datavec.zones import ZONE_YEARS, find_zone

# What DataVec tries in turn where a step has no format. It first removes the fractions of seconds, so those
# of its formats that have them never match.
_USUAL_FORMATS = (
    "YYYY-MM-dd'T'HH:mm:ss",
    "YYYY-MM-dd",
    "YYYY-MM-dd'T'HH:mm:ss'Z'",
    "YYYY-MM-dd'T'HH:mm:ssZ",
    "YYYY-MM-dd HH:mm:ss",
    "MM/dd/YYYY HH:mm:ss",
    "MM/dd/YYYY'T'HH:mm:ssZ",
    "MM/dd/YYYY'T'HH:mm:ss",
    "YYYY:MM:dd HH:mm:ss",
    "YYYYMMdd",
    "MM/dd/YYYY HH:mm",
)
_OUTSIDE = f"its zone's rules are known only from {ZONE_YEARS[0]} to {ZONE_YEARS[1] - 1}"


def parse_times(process: Process, saved: Saved) -> None:
    column, new_type = process.columns[saved.text("columnName")], read_time_type(saved)
    text, zone = process.read(column, "text"), find_zone(new_type.zone)
    patterns = [saved.text("timeFormat")] if saved.has("timeFormat") else _USUAL_FORMATS
    locale = saved.text("locale") if saved.has("locale") else "en"
    if locale.partition("_")[0] not in ("en", "") and any(token.names for token in tokens_of(patterns[0])):
        raise refusal(patterns[0], f"names are read in English, and its locale is {locale}")
    if not saved.has("timeFormat"):
        text = call("drop_fraction", text)
    results = [parse_time(process, saved, text, each, zone, trims=not process.is_early) for each in patterns]
    time, unread = process.filled(0, "long"), process.filled(True, "bool")
    for result in results:
        if result.unknown:
            process.fail(both(result.unknown, unread), f"{column.name}: {_OUTSIDE}")
        time, unread = call("where", unread, result.time, time), both(unread, negated(result.is_valid))
    process.fail(unread, f"{column.name}: it is no time in the step's format")
    process.columns.update(Column(column.name, new_type, cell_of("long", time)))


def derive_columns(process: Process, saved: Saved) -> None:
    column = process.columns[saved.text("columnName")]
    time = process.read(column, "long")
    input_zone = saved.text("inputTimeZone") if saved.has("inputTimeZone") else column.type.zone

    @functools.cache
    def local(name: str) -> Value:
        zone = find_zone(name)
        if outside := zone.lacks(time):
            process.fail(outside, f"{column.name}: {_OUTSIDE}")
        return call("add", time, zone.offset_at(time))

    new = []
    for item in saved.items("derivedColumns"):
        derived = untagged(item, "DerivedColumn")
        if (kind := derived.text("columnType")) == "Integer":
            field = untagged(derived.raw("fieldType"), "fieldType").text("fieldType")
            cell = cell_of("int", process.apply(saved, local(input_zone), field=field))
        elif kind == "String":
            cell = cell_of(
                "text", _printed(process, saved, local(derived.text("dateTimeZone")), derived.text("format"))
            )
        else:
            raise ConversionError(f"DataVec derives no {kind} column from a time", remedy=SAVE_AGAIN)
        # 0.9.1 also saves the formatter that it made from the format.
        derived.skip(["dateTimeFormatter"])
        new.append(Column(derived.text("columnName"), ColumnType(kind), cell))
        derived.check_read()
    process.columns.insert_after(saved.text("insertAfter"), new)


def _printed(process: Process, saved: Saved, local: Value, pattern: str) -> Value:
    def piece(token: Token) -> Value:
        if not token.letter:
            return process.filled(token.text, "text")
        if token.letter not in FIELDS or token.count > 9:
            raise refusal(pattern, f"its field {token.letter * token.count} is not printed here")
        is_short_year = token.letter in "yYx" and token.count == 2
        number = process.apply(
            saved, local, field=FIELDS["y" if is_short_year and token.letter == "Y" else token.letter]
        )
        if token.names:
            names = [name if token.count > 3 else name[:3] for name in token.names]
            return call("take", constant(np.array(names if token.letter == "a" else ["", *names], object)), number)
        if is_short_year:
            number = call("floor_remainder", call("abs", number), 100)
        elif token.letter == "S":
            number = call(
                "floor_quotient", call("multiply", number, 10 ** max(token.count - 3, 0)), 10 ** max(3 - token.count, 0)
            )
        return call("java_integer_text", number, digits=token.count)

    return call("concatenate_texts", *map(piece, tokens_of(pattern)))
