"""What an op becomes, and whether it has a gradient."""

from __future__ import annotations

from typing import Any, NamedTuple

from nd4j2onnx.rules.parse import Rule
from nd4j2onnx.table.entry import Entry


class Composition(NamedTuple):
    """What an op's examples become, under the keys that `ops show` gives it."""

    status: str
    emits: list[str]
    # The first example with its nodes, or with the `fault` that kept it from being built.
    example: dict[str, Any] | None
    # By built-in target: node, composed, partly refused or refused. Empty for an op of which no example builds.
    targets: dict[str, str]
    # By target: why it refuses an example.
    target_refusals: dict[str, str]


def differentiable(entry: Entry) -> bool:
    """Whether a gradient passes through the op, if only as zero."""
    rules = list((entry.gradient or {}).values())
    return not entry.unsupported and not ("none" in rules and not any(isinstance(rule, Rule) for rule in rules))
