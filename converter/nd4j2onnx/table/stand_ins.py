"""The built-in rules that stand in for Python functions which a user's schema may still name."""

from __future__ import annotations

import dataclasses
from typing import Any, NamedTuple

from nd4j2onnx.rules.parse import Rule
from nd4j2onnx.table.arguments import REQUIRED, Argument
from nd4j2onnx.table.entry import Entry
from nd4j2onnx.table.released import released_functions
from nd4j2onnx.table.table import builtin_table


class StandIn(NamedTuple):
    # An op with the rule alone, which takes everything by keyword.
    entry: Entry
    # The inputs and args that the function took. Those that the op has gained since keep their defaults.
    takes: list[str]


def stand_in(function: str) -> StandIn | None:
    if (listed := released_functions().get(function)) is None:
        return None
    op, _, input_name = listed["rule"].partition("/")
    owner = builtin_table()[op]
    rule = (owner.gradient or {})[input_name] if input_name else owner.lower
    assert isinstance(rule, Rule)
    defaults: dict[str, Any] = {each.name: [] if each.variadic else None for each in owner.inputs}
    defaults |= {name: each.default for name, each in owner.args.items() if each.default is not REQUIRED}
    defaults |= dict.fromkeys(listed["takes"], REQUIRED)
    args = {name: Argument(name, "any", default=default) for name, default in defaults.items()}
    fused = None if input_name else owner.fused
    entry = dataclasses.replace(owner, inputs=(), args=args, lower=rule, fused=fused, gradient=None)
    return StandIn(entry, listed["takes"])
