"""A matrix of numbers from CSV as people and spreadsheets save it."""

from __future__ import annotations

import csv
import io
import re

import numpy as np

from nd4j2onnx.decoding import decode_text
from nd4j2onnx.emit.ir import Array
from nd4j2onnx.errors import ConversionError

Rows = list[tuple[int, list[str]]]
# How many rows may stand above the data.
TITLE_ROWS = 20
_NUMBER = re.compile(r"[+-]?(([0-9]+([.,][0-9]*)?|[.,][0-9]+)(e[+-]?[0-9]+)?|nan|inf|infinity)", re.IGNORECASE)
_WHOLE = re.compile(r"[+-]?[0-9]{1,18}")
_GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_TRUTH = {"true": "1", "false": "0"}


def read_csv(content: bytes, columns: int | None) -> Array:
    """`columns` is how many a row should have, where the model tells. It settles whether 1,5 is one number or two."""
    # Only a heading can hold what is not ASCII, and it is not read.
    text = decode_text(content, errors="replace").replace("\N{MINUS SIGN}", "-")
    readings = {delimiter: rows for delimiter in ",;\t| " if (rows := _rows(text, delimiter, columns))}
    if not readings:
        raise ConversionError("it holds no row of numbers", remedy="Give an .npy, ND4J array or CSV file.")
    delimiter = max(readings, key=lambda delimiter: _fit(readings[delimiter], columns))
    rows = _without_index(_without_titles(readings[delimiter]), columns)
    for line, cells in rows:
        if bad := [cell for cell in cells if not _NUMBER.fullmatch(cell)]:
            raise ConversionError(
                f"line {line}: {bad[0][:40]!r} is not a number",
                remedy="Below the heading, every cell is a plain number, without a unit or thousands separators.",
            )
        if len(cells) != len(rows[0][1]):
            raise ConversionError(f"line {line} has {len(cells)} numbers, but line {rows[0][0]} has {len(rows[0][1])}")
    _refuse_thousands(rows, delimiter)
    return np.array([[float(cell.replace(",", ".")) for cell in cells] for _, cells in rows])


def column_of_numbers(rows: Rows, column: int, delimiter: str, name: str) -> list[float]:
    """Whole numbers stay exact, as a time in milliseconds needs."""
    cells = [(line, "".join(_cells([row[column].replace("\N{MINUS SIGN}", "-")]))) for line, row in rows]
    for line, cell in cells:
        if not _NUMBER.fullmatch(cell):
            raise ConversionError(
                f"line {line}: {cell[:40]!r} in the column {name!r} is not a number",
                remedy="Give a plain number, without a unit or thousands separators.",
            )
    _refuse_thousands([(line, [cell]) for line, cell in cells], delimiter)
    return [int(cell) if _WHOLE.fullmatch(cell) else float(cell.replace(",", ".")) for _, cell in cells]


def _rows(text: str, delimiter: str, columns: int | None) -> Rows:
    """From the first row of numbers on; none where the delimiter cannot be the file's."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [(reader.line_num, cells) for row in reader if (cells := _cells(row)) and not _is_comment(cells[0])]
    except csv.Error:
        return []
    margin = min((next(at for at, cell in enumerate(cells) if cell) for _, cells in rows), default=0)
    first = next((at for at, (_, cells) in enumerate(rows) if _is_mostly_numeric(cells[margin:])), len(rows))
    rows = [(line, cells[margin:]) for line, cells in rows[first:]]
    # 1,5 alone in its row is one number only for a model that wants one.
    return rows if delimiter == "," or columns == 1 or any(len(cells) > 1 for _, cells in rows) else []


def _cells(row: list[str]) -> list[str]:
    cells = [_TRUTH.get(cell.strip().lower(), cell.strip().strip("\x1a\ufeff")) for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _is_comment(cell: str) -> bool:
    """A spreadsheet's errors, such as #N/A, begin alike."""
    return cell.startswith("#") and not re.fullmatch(r"#[A-Z/0]+[!?]?|#{3,}", cell)


def _fit(rows: Rows, columns: int | None) -> tuple[int, int]:
    """The right delimiter makes the most rows numeric; on a tie, it is the one that suits the model."""
    return sum(_is_numeric(cells) for _, cells in rows), sum(len(cells) == columns for _, cells in rows)


def _is_numeric(cells: list[str]) -> bool:
    return all(map(_NUMBER.fullmatch, cells))


def _is_mostly_numeric(cells: list[str]) -> bool:
    """A first row with a typo or a unit in it must be reported, not taken for a heading."""
    return 2 * sum(bool(_NUMBER.fullmatch(cell.strip("'$€£%() "))) for cell in cells) >= len(cells)


def _without_titles(rows: Rows) -> Rows:
    """Drops a short title such as `Run 3`, and the heading 0,1,2 that pandas writes above fractions or an index."""
    for _ in range(TITLE_ROWS):
        if not _is_numeric(rows[0][1]) and len(rows[0][1]) != len(rows[-1][1]):
            rows = rows[1:]
    heading, counting = rows[0][1], [str(column) for column in range(len(rows[0][1]))]
    above_fractions = len(rows) > 1 and heading == counting and not any(cell.isdigit() for cell in rows[1][1])
    return rows[1:] if len(rows) > 1 and (above_fractions or heading == ["", *counting[:-1]]) else rows


def _without_index(rows: Rows, columns: int | None) -> Rows:
    """Drops one column too many that counts the rows, as pandas and R write it."""
    counts = any(all(cells[0] == str(at) for at, (_, cells) in enumerate(rows, start)) for start in (0, 1))
    is_index = counts and len(rows) > 1 and len(rows[0][1]) - 1 == columns
    return [(line, cells[1:]) for line, cells in rows] if is_index else rows


def _refuse_thousands(rows: Rows, delimiter: str) -> None:
    marked = [(mark, line, cell) for line, cells in rows for cell in cells for mark in ".," if mark in cell]
    firsts = {mark: f"{cell!r} on line {line}" for mark, line, cell in reversed(marked)}
    # Files with semicolons come from where the point groups digits.
    groups = list(firsts) == ["." if delimiter == ";" else ","] and all(_GROUPED.fullmatch(m[2]) for m in marked)
    if len(firsts) > 1 or groups:
        raise ConversionError(
            f"it has {' and '.join(firsts.values())}, where a mark may separate thousands",
            remedy="Save it with commas between cells, a decimal point, and no thousands separators.",
        )
