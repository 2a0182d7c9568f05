"""What a conversion made, for people and for programs."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from nd4j2onnx.errors import printable

_MAX_LISTED = 12
_SEQUENCE_AXES = {"N": "batch", "C": "features", "W": "time"}
_IMAGE_AXES = {"N": "batch", "C": "channels", "D": "depth", "H": "height", "W": "width"}


def default_name(source: str | os.PathLike[str]) -> str:
    path = Path(os.path.abspath(source))
    return (Path(path.stem) if path.suffix.lower() == ".gz" else path).stem + ".onnx"


@dataclass(frozen=True)
class TensorInfo:
    name: str
    dtype: str
    # A string is a named dynamic axis and None an unnamed one. A shape of None has an unknown rank.
    shape: tuple[int | str | None, ...] | None
    layout: str | None = None

    def __str__(self) -> str:
        sizes = "..." if self.shape is None else ", ".join("?" if size is None else str(size) for size in self.shape)
        return printable(f"{self.name}: {self.dtype} [{sizes}]" + (f" ({_axes(self.layout)})" if self.layout else ""))


def _axes(layout: str) -> str:
    """A layout in words. Its letters stay where another order is common, since --layout takes them."""
    meanings = _IMAGE_AXES if "H" in layout else _SEQUENCE_AXES
    words = ", ".join(meanings.get(letter, letter) for letter in layout)
    return f"{layout}: {words}" if len(layout) > 2 else words


@dataclass(frozen=True, kw_only=True)
class Summary:
    source: str
    format: str
    # The model, then its external data if it has any.
    files: tuple[str, ...]
    opset: int
    nodes: int
    inputs: tuple[TensorInfo, ...]
    outputs: tuple[TensorInfo, ...]
    # The ND4J ops that became several nodes of this model, leaving aside casts and transposes.
    composed: tuple[str, ...]
    notes: tuple[str, ...]
    # What the check established, or None without one. It never compares values with the original's.
    check: str | None
    # For a default result: each engine that is known to compute some of its nodes wrongly, with their ONNX ops.
    wrong_in: Mapping[str, Sequence[str]] = field(default_factory=dict, hash=False)

    def __str__(self) -> str:
        compared = "Outputs were not compared with the original's; `nd4j2onnx verify` does that."
        rows = [
            *(("input", line) for line in _listed(self.inputs)),
            *(("output", line) for line in _listed(self.outputs)),
            *([("ops", f"These became several ONNX nodes: {', '.join(self.composed)}.")] if self.composed else []),
            *(("note", note) for note in self.notes),
            *([("engines", _caution(self.wrong_in))] if self.wrong_in else []),
            ("check", self.check or "skipped"),
            ("", compared),
        ]
        title = f"{self.source} ({self.format}) -> {' + '.join(self.files)} (opset {self.opset}, {self.nodes} nodes)"
        return "\n".join([printable(title), *(f"  {label:<9}{printable(text)}" for label, text in rows)])


def _caution(wrong_in: Mapping[str, Sequence[str]]) -> str:
    engines = " or ".join(f"{engine} ({', '.join(ops)})" for engine, ops in wrong_in.items())
    flags = " or ".join(f"--target {engine}" for engine in wrong_in)
    return f"Only if you will run it in {engines}: convert with {flags}, or the values can be wrong there."


def _listed(tensors: Sequence[TensorInfo]) -> list[str]:
    more = len(tensors) - _MAX_LISTED
    return [*map(str, tensors[:_MAX_LISTED]), *([f"and {more} more"] if more > 0 else [])]
