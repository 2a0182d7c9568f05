"""An entry as plain data: what `ops show --format json` prints, but for its composition."""

from __future__ import annotations

from typing import Any

from nd4j2onnx.rules.parse import Rule
from nd4j2onnx.table.arguments import REQUIRED, Argument
from nd4j2onnx.table.composition import differentiable
from nd4j2onnx.table.entry import Entry, Input, tensorflow_name
from nd4j2onnx.table.table import Table


def describe(table: Table, entry: Entry) -> dict[str, Any]:
    gradient = {name: rule.text if isinstance(rule, Rule) else rule for name, rule in (entry.gradient or {}).items()}
    return {
        "name": entry.name,
        "aliases": list(entry.aliases),
        "summary": entry.summary,
        "internal": entry.internal,
        "topic": entry.topic,
        "ids": dict(entry.ids),
        "inputs": [_input(each) for each in entry.inputs],
        "args": {name: _argument(each) for name, each in entry.args.items()},
        "tensorflow": list(entry.tensorflow),
        "tensorflow_rules": _tensorflow_rules(table, entry),
        "tensorflow_refused": {name: each.unsupported for name, each in entry.tensorflow.items() if each.unsupported},
        "onnx": entry.onnx,
        "datavec": entry.datavec and entry.datavec.name,
        "decomposition": entry.lower and entry.lower.text,
        "fused": entry.fused and entry.fused.text,
        "differentiable": differentiable(entry),
        "gradient": gradient or None,
        "reason": entry.unsupported,
        "notes": list(entry.notes),
    }


def _tensorflow_rules(table: Table, entry: Entry) -> dict[str, dict[str, str]]:
    """The TensorFlow aliases that have a rule of their own, which need not call the op."""
    rules = {}
    for alias in table.records[entry.name].written.get("tensorflow") or []:
        name = tensorflow_name(alias)
        if isinstance(alias, dict) and (rule := entry.tensorflow[name].lower):
            rules[name] = {"signature": str(next(iter(alias))), "rule": rule.text}
    return rules


def _input(each: Input) -> str:
    return each.name + ("..." if each.variadic else " (optional)" if each.optional else "")


def _argument(argument: Argument) -> dict[str, Any]:
    described: dict[str, Any] = {
        "type": argument.type,
        "meaning": argument.meaning,
        "sources": [source.text for source in argument.sources],
    }
    # As text, because JSON has no infinity.
    return described if argument.default is REQUIRED else described | {"default": repr(argument.default)}
