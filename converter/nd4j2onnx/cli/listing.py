"""Descriptions of ops as text, CSV, Markdown and HTML."""

from __future__ import annotations

import json
import os
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from nd4j2onnx.cli.text import columns, labelled
from nd4j2onnx.errors import printable

Op = Mapping[str, Any]
_HEADINGS = ("name", "ids", "tensorflow", "onnx", "status", "emits", "differentiable", "topic", "summary", "reason")


def _ids(op: Op, *, hashes: bool = True) -> str:
    shown = {family: None if family == "custom" and not hashes else number for family, number in op["ids"].items()}
    return ", ".join(family if number is None else f"{family} {number}" for family, number in shown.items())


def _row(op: Op) -> list[str]:
    cells = {**op, "ids": _ids(op, hashes=False), "differentiable": "yes" if op["differentiable"] else "no"}
    return [printable(", ".join(cells[key]) if isinstance(cells[key], list) else cells[key] or "") for key in _HEADINGS]


def coverage(ops: Sequence[Op]) -> str:
    counts = Counter(op["status"] for op in ops)
    return (
        f"{len(ops)} op{'' if len(ops) == 1 else 's'}: {counts['direct']} direct, {counts['composed']} composed, "
        f"{counts['unsupported']} unsupported; {sum(op['differentiable'] for op in ops)} differentiable; "
        f"{sum(not op['onnx'] for op in ops)} without an ONNX alias, "
        f"{sum(not op['tensorflow'] for op in ops)} without a TensorFlow alias"
    )


def one_op(op: Op) -> str:
    def argument(name: str, arg: Mapping[str, Any]) -> str:
        default = [f"default {arg['default']}"] if "default" in arg else []
        return ", ".join(
            [f"{name}: {arg['type']}", *([f"from {' or '.join(arg['sources'])}"] if arg["sources"] else []), *default]
        )

    refused = op["tensorflow_refused"]
    tensorflow = [
        f"{name} (refused: {refused[name]})" if name in refused and not op["reason"] else name
        for name in op["tensorflow"]
    ]
    sections = {
        "aliases": [", ".join(op["aliases"])],
        "ids": [_ids(op)],
        "topic": [op["topic"]],
        "inputs": [", ".join(op["inputs"])],
        "args": [argument(name, arg) for name, arg in op["args"].items()],
        "TensorFlow": [", ".join(tensorflow) or "none"],
        "ONNX alias": [op["onnx"] or "none"],
        "status": [f"{op['status']}: {op['reason'] or ', '.join(op['emits'])}"],
        "rule": [op["decomposition"] or ""],
        "gradient": [] if op["reason"] else _gradient(op["gradient"]),
        "notes": op["notes"],
    }
    lines = {label: [line for text in texts for line in text.splitlines()] for label, texts in sections.items()}
    return printable(f"{op['name']}: {op['summary']}") + "\n" + labelled(lines)


def _gradient(rules: Mapping[str, str] | None) -> list[str]:
    if not rules:
        return ["follows from the ops of its rule"]
    if set(rules.values()) in ({"zero"}, {"none"}):
        return ["zero" if "zero" in rules.values() else "none: a gradient through it is refused"]
    return [f"{name}: " + rule.replace("\n", "\n" + " " * (len(name) + 2)) for name, rule in rules.items()]


def _text(ops: Sequence[Op]) -> str:
    rows = [["name", "ids", "ONNX alias", "TensorFlow", "status", "emits"]]
    for name, ids, tensorflow, onnx, status, emitted, *_ in map(_row, ops):
        rows.append([name, ids, onnx or "none", _short(tensorflow or "none", 24), status, _short(emitted, 36)])
    return f"{columns(rows)}\n\n{coverage(ops)}"


def _short(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 3] + "..."


def _csv(ops: Sequence[Op]) -> str:
    import csv
    import io

    stream = io.StringIO()
    # A spreadsheet would run a cell that starts like a formula.
    rows = [[f"'{cell}" if cell.lstrip().startswith(tuple("=+-@")) else cell for cell in _row(op)] for op in ops]
    csv.writer(stream, lineterminator="\n").writerows([_HEADINGS, *rows])
    return stream.getvalue().removesuffix("\n")


def _markdown(ops: Sequence[Op]) -> str:
    def escaped(cell: str) -> str:
        return re.sub(r"[\\`*\[\]<>|&~!]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", cell)

    rows = [_HEADINGS, ["---"] * len(_HEADINGS), *([escaped(cell) for cell in _row(op)] for op in ops)]
    return "\n".join([*(f"| {' | '.join(row)} |" for row in rows), "", coverage(ops)])


def _html(ops: Sequence[Op]) -> str:
    with open(os.path.join(os.path.dirname(__file__), "listing.html"), encoding="utf-8") as stream:
        page = stream.read()
    data = {
        "coverage": coverage(ops),
        "ops": [{**op, "families": list(op["ids"]), "ids": _ids(op, hashes=False), "text": one_op(op)} for op in ops],
    }
    # Without "<" the data cannot close its element, and the page puts it on screen only as text.
    return page.replace("{{data}}", json.dumps(data).replace("<", "\\u003c"))


FORMATS: dict[str, Callable[[Sequence[Op]], str]] = {
    "text": _text,
    "json": lambda ops: json.dumps(ops, indent=1),
    "csv": _csv,
    "markdown": _markdown,
    "html": _html,
}
