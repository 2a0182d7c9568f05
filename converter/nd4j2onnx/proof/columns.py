"""Raw columns and texts, from a CSV file with a header or from a file of lines."""

from __future__ import annotations

import csv
import functools
import io
import itertools
import math
import os
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nd4j2onnx.advice import listed
from nd4j2onnx.api.summary import TensorInfo
from nd4j2onnx.decoding import decode_text
from nd4j2onnx.emit.ir import Array
from nd4j2onnx.errors import ConversionError, located
from nd4j2onnx.options import FilePath
from nd4j2onnx.proof.spreadsheets import TITLE_ROWS, Rows, column_of_numbers
from nd4j2onnx.readers.source import read_file

# The output that says which rows passed a table's filters. The other outputs have only those.
_KEPT = "kept"


@dataclass(frozen=True)
class _Sheet:
    delimiter: str
    header: list[str]
    rows: Rows

    def places(self, tensor: TensorInfo, side: str) -> list[int]:
        """The column NAME, or those from NAME[0] on. `side` is in or out, which may stand before the name."""
        for name in (f"{side}:{tensor.name}", tensor.name):
            numbered = itertools.takewhile(bool, (self._place(f"{name}[{at}]") for at in itertools.count()))
            if found := self._place(name) or [at for (at,) in numbered]:
                return found
        return []

    @functools.cached_property
    def _by_name(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for at, cell in enumerate(self.header):
            places.setdefault(cell.casefold(), []).append(at)
        return places

    def _place(self, name: str) -> list[int]:
        alike = self._by_name.get(name.casefold(), [])
        found = [at for at in alike if self.header[at] == name] or alike
        if len(found) > 1:
            raise ConversionError(f"the header has {name!r} twice", remedy="Rename one of the two columns.")
        return found


def read_columns(
    path: FilePath, inputs: Sequence[TensorInfo], outputs: Sequence[TensorInfo]
) -> tuple[dict[str, Array], dict[str, Array]]:
    """Those of the inputs and outputs that the header names. Other columns are passed over."""
    with located(file=os.fspath(path)):
        sheet = _sheet(_text(path), inputs, outputs, TITLE_ROWS)
        if sheet is None:
            raise ConversionError(
                "it is not an .npz file, nor a CSV file whose header names the model's inputs or outputs",
                remedy=f"The names are {listed([each.name for each in (*inputs, *outputs)])}. "
                "A file for one of them goes to --input NAME=FILE or --expected NAME=FILE. "
                "If you convert with --recipe, give it here too.",
            )
        given = {each.name: _array(sheet, sheet.rows, each, at) for each in inputs if (at := sheet.places(each, "in"))}
        places = {each.name: at for each in outputs if (at := sheet.places(each, "out"))}
        is_filtered = any(each.name == _KEPT and each.dtype == "bool" for each in outputs)
        expected = {}
        for each in (each for each in outputs if each.name in places):
            rows = _kept(sheet, places, each.name) if is_filtered and each.name != _KEPT else sheet.rows
            expected[each.name] = _array(sheet, rows, each, places[each.name])
    return given, expected


def read_texts(path: FilePath, wanted: TensorInfo) -> Array:
    """The column with the tensor's name, or else a text for each line."""
    with located(file=os.fspath(path)):
        text = _text(path)
        if sheet := _sheet(text, [wanted], [wanted], 1):
            return _array(sheet, sheet.rows, wanted, sheet.places(wanted, "in") or sheet.places(wanted, "out"))
    return np.array([line.rstrip("\n") for line in io.StringIO(text.rstrip("\r\n"), newline=None)], object)


def _text(path: FilePath) -> str:
    content = read_file(path)
    try:
        return decode_text(content)
    except ConversionError as error:
        remedy = "Save a CSV file as UTF-8. Give an array with --input or --expected."
        raise ConversionError(f"it is not an .npz file, and {error.cause}", remedy=remedy) from None


def _sheet(text: str, inputs: Sequence[TensorInfo], outputs: Sequence[TensorInfo], lines: int) -> _Sheet | None:
    """The reading whose header, which is one of the first `lines`, has the most names."""
    sides = [*((each, "in") for each in inputs), *((each, "out") for each in outputs)]
    best, most = None, 0
    for delimiter in ",;\t|":
        for line, heading in zip(range(lines), io.StringIO(text, newline=None), strict=False):
            header = [cell.strip() for _, row in _rows(heading, delimiter, spaced=True, strict=False) for cell in row]
            candidate = _Sheet(delimiter, header, [])
            count = sum(bool(candidate.places(*side)) for side in sides)
            if count > most:
                # Spaces belong to a cell, as in DataVec, unless the header too has one after each delimiter.
                best, most = (delimiter, header, line + 1, f"{delimiter} " in heading), count
    if best is None:
        return None
    delimiter, header, start, spaced = best
    body = "".join(io.StringIO(text, newline="").readlines()[start:])
    rows = [(start + line, cells) for line, cells in _rows(body, delimiter, spaced=spaced, strict=True)]
    for line, cells in rows:
        if any(cells[len(header) :]) or any(header[len(cells) :]):
            raise ConversionError(
                f"line {line} has {len(cells)} cells, but the header has {len(header)}",
                remedy=f"Put double quotes around a cell that holds {delimiter!r}.",
            )
    if not rows:
        raise ConversionError("it has no rows below its header", remedy="Add some.")
    return _Sheet(delimiter, header, rows)


def _rows(text: str, delimiter: str, *, spaced: bool, strict: bool) -> Rows:
    """Without blank rows. A text that is empty and alone in its row is written as two quotes."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=spaced, strict=strict)
    try:
        return [(reader.line_num, row) for row in reader if row == [""] or any(cell.strip() for cell in row)]
    except csv.Error as error:
        raise ConversionError(f"it is not valid CSV: {error}", remedy="Check its double quotes.") from None


def _kept(sheet: _Sheet, places: dict[str, list[int]], name: str) -> Rows:
    if _KEPT not in places:
        return [(line, cells) for line, cells in sheet.rows if cells[places[name][0]].strip()]
    flags = column_of_numbers(sheet.rows, places[_KEPT][0], sheet.delimiter, _KEPT)
    return [row for row, flag in zip(sheet.rows, flags, strict=True) if flag]


def _array(sheet: _Sheet, rows: Rows, tensor: TensorInfo, places: list[int]) -> Array:
    if tensor.dtype == "string":
        matrix = np.array([[cells[at] for _, cells in rows] for at in places], object).T
    else:
        matrix = np.array([column_of_numbers(rows, at, sheet.delimiter, sheet.header[at]) for at in places]).T
    sizes = [size if isinstance(size, int) else -1 for size in (tensor.shape or ())[1:]]
    if -1 not in sizes and math.prod(sizes) != len(places):
        remedy = f"Give it the columns {tensor.name}[0] to {tensor.name}[{math.prod(sizes) - 1}]."
        raise ConversionError(f"{len(places)} columns do not fit {tensor}", remedy=remedy)
    try:
        return matrix.reshape(len(rows), *sizes)
    except ValueError:
        raise ConversionError(f"{len(places)} columns do not fit {tensor}", remedy="Give it in an .npz.") from None
