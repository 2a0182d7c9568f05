"""Plain tables for the terminal."""

from __future__ import annotations

from collections.abc import Sequence

from nd4j2onnx.errors import printable


def columns(rows: Sequence[Sequence[object]]) -> str:
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
