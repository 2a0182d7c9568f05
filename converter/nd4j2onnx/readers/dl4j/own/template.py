"""The schema that a user fills in for a class: all of it but the formula."""

from __future__ import annotations

import json
import keyword
import re
from typing import Any

from nd4j2onnx.readers.dl4j.own.fields import (
    declaration,
    declared_parameters,
    holds_activation,
    holds_array,
    own_fields,
)
from nd4j2onnx.readers.dl4j.scope import Unknown

FORMULA = "FORMULA"
_PLAIN = re.compile(r"[A-Za-z_][A-Za-z0-9_.$]*")
# YAML would read these as something other than text.
_YAML_WORDS = ("true", "false", "null", "yes", "no", "on", "off")
_TYPES = {bool: "bool", int: "int", float: "float", str: "str"}


def schema_for(unknown: Unknown, name: str, count: int | None) -> list[str]:
    role, settings = unknown.role, unknown.settings
    data = ["x"] if unknown.inputs == 1 else [f"x{index}" for index in range(unknown.inputs)]
    parameters, stated = _parameters(unknown, count, data)
    inputs = [*data, *parameters]
    fields = own_fields(role, settings)
    args = {key: value for key, value in fields.items() if _is_name(key) and key not in (*inputs, "mask")}
    lines = [
        f"summary: {_quoted(settings.stated)}",
        f"inputs: [{', '.join(inputs + ['mask=None'] * (role == 'layer'))}]",
    ]
    if args:
        lines += ["args:", *(f"  {key}: {_type(role, key, value)}  # {_shown(value)}" for key, value in args.items())]
    lines += ["dl4j_class:", f"  {role}: {_quoted(settings.stated)}"]
    if others := [key for key in fields if key not in args]:
        lines.append(f"  ignores: [{', '.join(map(_quoted, others))}]  # no rule can name these")
    if stated:
        lines += ["  parameters:  # in the order of params()", *(f"    {line}" for line in stated)]
    if count is not None and count == dense_count(unknown):
        lines += ["  takes: NC", "  channels: nIn", "  gives: NC"]
    elif role != "activation":
        lines.append("  gives: same  # the shape of its input; or the axes of the result, such as NC, NCW or NCHW")
    if role != "activation":
        lines.append("  mask: keep  # or drop, if it passes no mask on")
    return ["version: 1", "ops:", f"  - name: {name}", *(f"    {line}" for line in [*lines, f"lower: {FORMULA}"])]


def dense_count(unknown: Unknown) -> int | None:
    """The number of its parameters, if it lists those of a DenseLayer."""
    rows, columns = unknown.settings.raw("nIn"), unknown.settings.raw("nOut")
    listed = _variables(unknown)
    if type(rows) is not int or type(columns) is not int or listed not in (["W", "b"], ["W"]):
        return None
    return (rows + len(listed) - 1) * columns


def _variables(unknown: Unknown) -> list[str]:
    """DL4J's names for the layer's parameters."""
    listed, prefix = unknown.scope.conf.raw("variables"), unknown.scope.direction
    names = map(str, listed) if isinstance(listed, list) and unknown.role == "layer" else []
    return [name.removeprefix(prefix) for name in names if name.startswith(prefix)]


def _parameters(unknown: Unknown, count: int | None, data: list[str]) -> tuple[list[str], list[str]]:
    """Their names, and the lines that state their shapes."""
    if declaration(unknown.settings) is not None:
        declared = declared_parameters(unknown.settings)
        if all(_is_name(key) and key not in (*data, "mask", *unknown.settings.fields) for key in declared):
            return list(declared), []
        lines = [
            f"p{at}: {{shape: {shape}, order: c}}  # {_shown(key)}" for at, (key, shape) in enumerate(declared.items())
        ]
        return [f"p{at}" for at in range(len(declared))], lines
    listed = _variables(unknown)
    if count == 0 or (count is None and not listed):
        return [], []
    if dense_count(unknown) is not None and count in (None, dense_count(unknown)):
        return listed, ["W: {shape: [nIn, nOut], order: f}", "b: [nOut]"][: len(listed)]
    known_as = f"; DL4J lists {_shown(listed)}" if listed else ""
    return ["params"], [f"params: [{count or 'COUNT'}]  # split it into one entry for each array{known_as}"]


def _is_name(key: str) -> bool:
    return key.isascii() and key.isidentifier() and not keyword.iskeyword(key) and key.lower() not in _YAML_WORDS


def _quoted(text: str) -> str:
    return text if _PLAIN.fullmatch(text) and text.lower() not in _YAML_WORDS else json.dumps(text)


def _shown(value: object) -> str:
    if isinstance(value, dict) and isinstance(stated := value.get("@class"), str):
        value = stated.rpartition(".")[2]
    text = json.dumps(value)
    return text if len(text) <= 60 else f"{text[:57]}..."


def _type(role: str, key: str, value: Any) -> str:
    if holds_activation(role, key, value):
        return "activation"
    if holds_array(value):
        return "array"
    if isinstance(value, list):
        kinds = {type(item) for item in value}
        if kinds == {list}:
            return "array"
        return "floats" if kinds <= {float} else f"{_TYPES[kinds.pop()]}s" if kinds in ({int}, {bool}) else "any"
    return _TYPES.get(type(value), "any")
