"""Protobuf's text form. Its own parser reads it, after two edits that change no result.

That parser takes 100 bytes of memory for each byte of a string. So a long one is cut into several, which it joins
again. It also takes a slow step for each number, so a tensor's long list of numbers is read here.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from google.protobuf import text_format

from nd4j2onnx.graph import Array
from nd4j2onnx.readers.tensorflow.large import KEY_FIELD, LARGE_BYTES, LargeValues

_MOST_QUOTED = 100
# A packed message is written out under its type's address. That is read as a field of the type's name.
_PACKED_TYPE = re.compile(r"(?m)^[ \t]*\[type\.googleapis\.com/[\w.]*\.(\w+)\]")
_DTYPES = {
    **dict.fromkeys(("float_val", "scomplex_val"), "float32"),
    **dict.fromkeys(("double_val", "dcomplex_val"), "float64"),
    **dict.fromkeys(("int_val", "half_val"), "int32"),
    **{f"{name}_val": name for name in ("int64", "uint32", "uint64")},
}
# A comment, a string's opening quote, or a tensor as TensorFlow writes it, up to its list of numbers.
_START = re.compile(
    r"""\#.*|(?P<quote>["'])|tensor\s*\{\s*dtype:\s*\w+\s+"""
    r"tensor_shape\s*\{\s*(?:dim\s*\{\s*size:\s*\d+\s*\}\s*){0,32}\}\s*"
    rf"(?=(?P<field>{'|'.join(_DTYPES)}):)"
)
# Each repeat is bounded, since `re` takes memory for every turn of one.
_PIECES = {quote: re.compile(rf"[^{quote}\\\n]*(?:\\.[^{quote}\\\n]*){{0,1024}}") for quote in "\"'"}
# Only the spellings that Python reads as protobuf does. To protobuf, 010 is octal.
_INTEGER = r"-?(?:0|[1-9][0-9]{0,19})"
_FLOAT = r"-?(?:(?:0|[1-9][0-9]*)(?:\.[0-9]*)?(?:[eE][+-]?[0-9]+)?|inf)|nan"
_OPENING, _CLOSING = re.compile(r"\w+:\s*\[\s*"), re.compile(r"\]\s*")


class _Edit(NamedTuple):
    start: int
    end: int
    text: str


def parse_text(text: str, message: Any, large: LargeValues | None) -> None:
    """Raises a ValueError that tells the place in `text`."""
    text = _PACKED_TYPE.sub(r"\1", text.replace("\r\n", "\n").replace("\r", "\n"))
    edits = list(_edits(text, large))
    try:
        text_format.Parse(_edited(text, edits), message, allow_unknown_field=True)
    except text_format.ParseError as error:
        raise ValueError(_described(error, text, edits)) from None


def _edits(text: str, large: LargeValues | None) -> Iterator[_Edit]:
    end = 0
    while found := _START.search(text, end):
        start = end = found.end()
        if quote := found["quote"]:
            pieces = list(_pieces(text, start, quote))
            end += sum(map(len, pieces))
            if len(pieces) > 1:
                yield _Edit(start, end, f"{quote}\n{quote}".join(pieces))
            end += 1
        elif found["field"] and large is not None and (listed := _numbers(text, start, found["field"])):
            values, end = listed
            yield _Edit(start, end, f'{KEY_FIELD}: "{large.add(found["field"], values).decode()}"\n')


def _pieces(text: str, start: int, quote: str) -> Iterator[str]:
    """A string's content, cut only where an escape starts."""
    while (piece := _PIECES[quote].match(text, start)) and piece.end() > start:
        yield piece[0]
        start = piece.end()


def _numbers(text: str, start: int, field: str) -> tuple[Array, int] | None:
    """A long list and where it ends, if it is plain and the last thing in its tensor."""
    dtype = np.dtype(_DTYPES[field])
    number = _FLOAT if dtype.kind == "f" else _INTEGER
    if opening := _OPENING.match(text, start):
        end, separator, item = opening.end(), ",", rf"(?:{number})\s*(?:,\s*(?![\s\]])|(?=\]))"
    else:
        end, separator, item = start, f"{field}:", rf"{field}:\s*(?:{number})(?:\s+|(?=\}}))"
    items, parts = re.compile(f"(?:{item}){{1,1024}}"), []
    while found := items.match(text, end):
        if (part := _array(found[0].replace(separator, " ").split(), dtype)) is None:
            return None
        parts.append(part)
        end = found.end()
    if opening:
        end = closing.end() if (closing := _CLOSING.match(text, end)) else start
    is_taken = parts and end - start >= LARGE_BYTES and text.startswith("}", end)
    return (np.concatenate(parts), end) if is_taken else None


def _array(words: list[str], dtype: np.dtype[Any]) -> Array | None:
    if dtype.kind == "f":
        with np.errstate(over="ignore"):
            return np.array(list(map(float, words))).astype(dtype)
    numbers, bounds = list(map(int, words)), np.iinfo(dtype)
    return np.array(numbers, dtype) if bounds.min <= min(numbers) and max(numbers) <= bounds.max else None


def _edited(text: str, edits: list[_Edit]) -> str:
    pieces, done = [], 0
    for edit in edits:
        pieces += [text[done : edit.start], edit.text]
        done = edit.end
    return "".join([*pieces, text[done:]])


def _described(error: text_format.ParseError, text: str, edits: list[_Edit]) -> str:
    """The parser's words, with the line and the column as they were before the edits."""
    row, column = error.GetLine(), error.GetColumn()
    if row is None or column is None:
        return str(error)
    lines = _edited(text, edits).split("\n")
    place = sum(len(line) + 1 for line in lines[: row - 1]) + column - 1
    for edit in edits:
        if place < edit.start + len(edit.text):
            # A string's faults are reported at its opening quote.
            place = min(place, edit.start - 1)
            break
        place += edit.end - edit.start - len(edit.text)
    first = text.rfind("\n", 0, place) + 1
    shown = text[first : first + _MOST_QUOTED].partition("\n")[0]
    cause = str(error).partition(" : ")[2].replace(f"'{lines[row - 1]}': ", f"'{shown}': ", 1)
    row = text.count("\n", 0, place) + 1
    return f"{row}:{place - first + 1} : {cause}"
