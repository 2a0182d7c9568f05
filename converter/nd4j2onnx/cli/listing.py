"""Descriptions of ops as text, CSV, Markdown and HTML."""

from __future__ import annotations

import json
import os
import re
from collections import Counter
from collections.abc import Callable, Sequence

from nd4j2onnx.cli import op_text
from nd4j2onnx.cli.op_text import OpFacts
from nd4j2onnx.cli.text import columns
from nd4j2onnx.errors import printable
from nd4j2onnx.target.builtin import DEFAULT_TARGET, builtin_targets

_FACTS = ("name", "ids", "tensorflow", "onnx", "status", "emits", "differentiable", "topic", "summary", "reason")
_HEADINGS = (*_FACTS, *builtin_targets())


def _row(op: OpFacts) -> list[str]:
    cells = {**op, "ids": op_text.ids(op, hashes=False), "differentiable": "yes" if op["differentiable"] else "no"}
    cells |= {target: op["targets"].get(target) for target in builtin_targets()}
    return [printable(", ".join(cells[key]) if isinstance(cells[key], list) else cells[key] or "") for key in _HEADINGS]


def coverage(ops: Sequence[OpFacts]) -> str:
    counts = Counter(op["status"] for op in ops)
    lacking = sum(op["internal"] and not op["datavec"] for op in ops)
    return (
        f"{len(ops)} op{'' if len(ops) == 1 else 's'}: {counts['direct']} direct (one ONNX op), "
        f"{counts['composed']} composed (several), {counts['unsupported']} unsupported; "
        f"{sum(op['differentiable'] for op in ops)} differentiable; "
        f"{sum(not op['onnx'] for op in ops)} without an ONNX alias, "
        f"{sum(not op['tensorflow'] for op in ops)} without a TensorFlow alias"
        + (f"; {lacking} for TensorFlow ops that ND4J lacks" if lacking else "")
    )


def _text(ops: Sequence[OpFacts]) -> str:
    rows = [["name", "ids", "ONNX alias", "TensorFlow", "status", "emits", "targets"]]
    for op in ops:
        name, ids, tensorflow, onnx, status, emitted, *_ = _row(op)
        rows.append(
            [name, ids, onnx or "none", _short(tensorflow or "none", 24), status, _short(emitted, 36), _fares(op)]
        )
    return f"{columns(rows)}\n\n{coverage(ops)}"


def _fares(op: OpFacts) -> str:
    """The default target's verdict, and then each that differs from it."""
    usual = op["targets"].get(DEFAULT_TARGET, "")
    return "; ".join([usual, *(f"{target}: {each}" for target, each in op["targets"].items() if each != usual)])


def _short(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 3] + "..."


def _csv(ops: Sequence[OpFacts]) -> str:
    import csv
    import io

    stream = io.StringIO()
    # A spreadsheet would run a cell that starts like a formula.
    rows = [[f"'{cell}" if cell.lstrip().startswith(tuple("=+-@")) else cell for cell in _row(op)] for op in ops]
    csv.writer(stream, lineterminator="\n").writerows([_HEADINGS, *rows])
    return stream.getvalue().removesuffix("\n")


def _markdown(ops: Sequence[OpFacts]) -> str:
    def escaped(cell: str) -> str:
        return re.sub(r"[\\`*\[\]<>|&~!]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", cell)

    rows = [_HEADINGS, ["---"] * len(_HEADINGS), *([escaped(cell) for cell in _row(op)] for op in ops)]
    return "\n".join([*(f"| {' | '.join(row)} |" for row in rows), "", coverage(ops)])


def _for_the_page(op: OpFacts) -> OpFacts:
    derived = {"families": list(op["ids"]), "ids": op_text.ids(op, hashes=False), "text": op_text.one_op(op)}
    # The text holds the example already.
    return {**op, **derived, "example": None}


def _html(ops: Sequence[OpFacts]) -> str:
    with open(os.path.join(os.path.dirname(__file__), "listing.html"), encoding="utf-8") as stream:
        page = stream.read()
    data = {
        "coverage": coverage(ops),
        "targets": list(builtin_targets()),
        "ops": [_for_the_page(op) for op in ops],
    }
    # Without "<" the data cannot close its element, and the page puts it on screen only as text.
    return page.replace("{{data}}", json.dumps(data).replace("<", "\\u003c"))


FORMATS: dict[str, Callable[[Sequence[OpFacts]], str]] = {
    "text": _text,
    "json": lambda ops: json.dumps(ops, indent=1),
    "csv": _csv,
    "markdown": _markdown,
    "html": _html,
}
