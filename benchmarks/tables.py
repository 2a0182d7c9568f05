"""Prints Markdown tables."""

from __future__ import annotations

import statistics
from collections.abc import Iterable, Sequence


class Ratio(float):
    """How many times one figure is another. A column of them ends in its geometric mean."""


def geometric_mean(ratios: Iterable[float]) -> Ratio:
    return Ratio(statistics.geometric_mean(ratios))


def print_table(header: Sequence[str], rows: Sequence[Sequence[str | float]], *, mean: bool = False) -> None:
    if mean:
        columns = list(zip(*rows, strict=True))[1:]
        means = [geometric_mean(each) if isinstance(each[0], Ratio) else "" for each in columns]
        rows = [*rows, ["geometric mean", *means]]
    lines = [header, ["---", *["--:"] * (len(header) - 1)], *([cell(each) for each in row] for row in rows)]
    print("".join(f"| {' | '.join(line)} |\n" for line in lines), flush=True)


def cell(content: str | float) -> str:
    if isinstance(content, str):
        return content
    digits = 0 if isinstance(content, int) or content >= 100 else 1 if content >= 10 else 2
    return f"{content:,.{digits}f}{'x' if isinstance(content, Ratio) else ''}"
