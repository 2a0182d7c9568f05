"""A matrix of numbers from CSV as people and spreadsheets save it."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Iterator

import numpy as np

from nd4j2onnx.emit.ir import Array
from nd4j2onnx.errors import ConversionError

Rows = list[tuple[int, list[str]]]
_NUMBER = re.compile(r"[+-]?(([0-9]+[.,]?[0-9]*|[.,][0-9]+)(e[+-]?[0-9]+)?|nan|inf|infinity)", re.IGNORECASE)
_TRUTH = {"true": "1", "false": "0"}


def read_csv(content: bytes, columns: int | None) -> Array:
    """`columns` is how many a row should have, where the model tells. It settles whether 1,5 is one number or two."""
    # Only a heading can hold what is not ASCII, so a wrong guess at its encoding costs nothing.
    text = content.decode(json.detect_encoding(content), "replace").replace("\N{MINUS SIGN}", "-")
    readings = [rows for rows in _readings(text, columns) if rows]
    if not readings:
        raise ConversionError("it holds no row of numbers", remedy="Give an .npz, .npy, ND4J array or CSV file.")
    # The right delimiter is the one that makes the most rows numeric; on a tie, the one that fits the model.
    rows = max(readings, key=lambda rows: (sum(_is_numeric(cells) for _, cells in rows), len(rows[-1][1]) == columns))
    rows = _without_titles(rows)
    for line, cells in rows:
        if bad := [cell for cell in cells if not _NUMBER.fullmatch(cell)]:
            raise ConversionError(
                f"line {line}: {bad[0][:40]!r} is not a number",
                remedy="Below the heading, every cell is a plain number.",
            )
        if len(cells) != len(rows[0][1]):
            raise ConversionError(f"line {line} has {len(cells)} numbers, but line {rows[0][0]} has {len(rows[0][1])}")
    _refuse_mixed_marks(rows)
    return np.array([[float(cell.replace(",", ".")) for cell in cells] for _, cells in rows])


def _readings(text: str, columns: int | None) -> Iterator[Rows]:
    # Without a delimiter a row is one number, whose comma is a decimal one.
    for delimiter in ",;\t| " + "\x1f" * (columns == 1):
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
        try:
            rows = [(reader.line_num, _cells(row)) for row in reader]
        except csv.Error:
            continue
        rows = _without_margin([(line, cells) for line, cells in rows if cells and not cells[0].startswith("#")])
        first = next((at for at, (_, cells) in enumerate(rows) if _is_mostly_numeric(cells)), len(rows))
        yield rows[first:]


def _cells(row: list[str]) -> list[str]:
    cells = [_TRUTH.get(cell.strip().lower(), cell.strip(" \t\xa0\x1a\ufeff")) for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _without_margin(rows: Rows) -> Rows:
    margin = min((next(at for at, cell in enumerate(cells) if cell) for _, cells in rows), default=0)
    return [(line, cells[margin:]) for line, cells in rows]


def _is_numeric(cells: list[str]) -> bool:
    return all(map(_NUMBER.fullmatch, cells))


def _is_mostly_numeric(cells: list[str]) -> bool:
    """A first row with a typo in it must be reported, not taken for a heading."""
    return 2 * sum(bool(_NUMBER.fullmatch(cell)) for cell in cells) >= len(cells)


def _without_titles(rows: Rows) -> Rows:
    """Drops a short title such as `Run 3`, and the heading 0,1,2 that pandas writes above fractions."""
    while len(rows) > 1 and not _is_numeric(rows[0][1]) and len(rows[0][1]) != len(rows[-1][1]):
        rows = rows[1:]
    heading = rows[0][1] == [str(column) for column in range(len(rows[0][1]))]
    return (
        rows[1:]
        if heading and len(rows) > 1 and not any(cell.isdigit() for cell in rows[1][1]) and len(rows[0][1]) > 1
        else rows
    )


def _refuse_mixed_marks(rows: Rows) -> None:
    marks = {mark: (line, cell) for line, cells in reversed(rows) for cell in cells for mark in ".," if mark in cell}
    if len(marks) > 1:
        found = " and ".join(f"{cell!r} on line {line}" for line, cell in marks.values())
        raise ConversionError(
            f"it has {found}, so one mark may separate thousands", remedy="Use one decimal mark, and no other."
        )
