"""Plain tables for the terminal."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from nd4j2onnx.errors import printable

CLEAR_LINE = "\r\x1b[K"


def columns(rows: Sequence[Sequence[object]]) -> str:
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def labelled(sections: Mapping[str, Sequence[str]]) -> str:
    """Each label beside the first of its lines. A label without lines is left out."""
    return "\n".join(
        f"  {'' if at else label:<12}{printable(line)}"
        for label, lines in sections.items()
        for at, line in enumerate(lines)
    )
