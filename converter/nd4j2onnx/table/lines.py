"""Finds the line of a file on which a line of a rule stands. Only a message needs it, so the file is read again."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from nd4j2onnx.errors import ConversionError

if TYPE_CHECKING:
    import yaml


def place_of_rule(place: str, text: str, line: int) -> str:
    """FILE:LINE for a line of a rule with this text, in the entry that starts at `place`."""
    from nd4j2onnx.table.safe_yaml import compose

    path, _, start = place.rpartition(":")
    try:
        with open(path, "rb") as stream:
            root = compose(path, stream.read())[1]
    except (OSError, ConversionError):
        return place
    found = [node for node in _scalars(root) if node.value.strip() == text]
    if not found:
        return place
    # Through a YAML alias, the rule stands before its entry.
    node = next((each for each in found if each.start_mark.line + 1 >= int(start)), found[0])
    first = node.start_mark.line + 1
    if node.style in ("|", ">"):
        first += 1 + node.value[: len(node.value) - len(node.value.lstrip())].count("\n")
    return f"{path}:{first + line - 1 if node.style == '|' else first}"


def _scalars(node: yaml.Node | None) -> Iterator[Any]:
    if node is not None and isinstance(node.value, str):
        yield node
    elif node is not None:
        for child in node.value:
            yield from _scalars(child[1] if isinstance(child, tuple) else child)
