"""An entry as plain data: what `ops show --format json` prints."""

from __future__ import annotations

from typing import Any

from nd4j2onnx.rules.parse import Rule
from nd4j2onnx.table.arguments import REQUIRED, Argument
from nd4j2onnx.table.composition import differentiable, emits, status
from nd4j2onnx.table.entry import Entry, Input
from nd4j2onnx.table.table import Table


def describe(table: Table, entry: Entry) -> dict[str, Any]:
    gradient = {name: rule.text if isinstance(rule, Rule) else rule for name, rule in (entry.gradient or {}).items()}
    return {
        "name": entry.name,
        "aliases": list(entry.aliases),
        "summary": entry.summary,
        "topic": entry.topic,
        "ids": dict(entry.ids),
        "inputs": [_input(each) for each in entry.inputs],
        "args": {name: _argument(each) for name, each in entry.args.items()},
        "tensorflow": list(entry.tensorflow),
        "tensorflow_refused": {name: each.unsupported for name, each in entry.tensorflow.items() if each.unsupported},
        "onnx": entry.onnx,
        "status": status(table, entry),
        "emits": emits(table, entry),
        "decomposition": entry.lower and entry.lower.text,
        "differentiable": differentiable(entry),
        "gradient": gradient or None,
        "reason": entry.unsupported,
        "notes": list(entry.notes),
    }


def _input(each: Input) -> str:
    return each.name + ("..." if each.variadic else " (optional)" if each.optional else "")


def _argument(argument: Argument) -> dict[str, Any]:
    described: dict[str, Any] = {"type": argument.type, "sources": [source.text for source in argument.sources]}
    # As text, because JSON has no infinity.
    return described if argument.default is REQUIRED else described | {"default": repr(argument.default)}
