"""One op as `ops show` prints it."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator, Mapping
from typing import Any

from nd4j2onnx.cli.text import labelled
from nd4j2onnx.errors import printable

OpFacts = Mapping[str, Any]
_PROSE_WIDTH = 100
_MAX_NODE_LINES = 40
_INDENT = "    "
_STATUSES = {"direct": "direct (one ONNX op)", "composed": "composed (several ONNX ops)"}
_VERDICTS = {"node": "one node", "composed": "several nodes"}


def ids(op: OpFacts, *, hashes: bool = True) -> str:
    shown = {family: None if family == "custom" and not hashes else number for family, number in op["ids"].items()}
    return ", ".join(family if number is None else f"{family} {number}" for family, number in shown.items())


def one_op(op: OpFacts) -> str:
    status = _STATUSES.get(op["status"], op["status"])
    sections = {
        "aliases": [", ".join(op["aliases"])],
        "ids": [ids(op) or ("none: ND4J has no such op" if op["internal"] else "")],
        "topic": [op["topic"]],
        "inputs": [", ".join(op["inputs"])],
        "args": [line for name, arg in op["args"].items() for line in _argument(name, arg)],
        "TensorFlow": list(_tensorflow(op)) or ["none"],
        "DataVec": [op["datavec"] or ""],
        "ONNX alias": [op["onnx"] or "none"],
        "status": [f"{status}: {op['reason'] or ', '.join(op['emits']) or 'no example shows which'}"],
        "targets": [] if op["reason"] else list(_targets(op)),
        "example": _example(op["name"], op["example"]) if op["example"] else [],
        "rule": [op["decomposition"] or ""],
        "fused": [op["fused"] or ""],
        "gradient": [] if op["reason"] else _gradient(op["gradient"]),
        "notes": op["notes"],
    }
    lines = {label: [line for text in texts for line in text.splitlines()] for label, texts in sections.items()}
    return printable(f"{op['name']}: {op['summary']}") + "\n" + labelled(lines)


def _targets(op: OpFacts) -> Iterator[str]:
    groups: dict[tuple[str, str], list[str]] = {}
    for target, verdict in op["targets"].items():
        groups.setdefault((verdict, op["target_refusals"].get(target, "")), []).append(target)
    for (verdict, cause), targets in groups.items():
        yield f"{_VERDICTS.get(verdict, verdict)}: {', '.join(targets)}" + (f" ({cause})" if cause else "")


def _argument(name: str, arg: Mapping[str, Any]) -> list[str]:
    facts = [f"{name}: {arg['type']}"]
    if arg["sources"]:
        facts.append(f"from {' or '.join(arg['sources'])}")
    if "default" in arg:
        facts.append(f"default {arg['default']}")
    meaning = textwrap.wrap(arg["meaning"], _PROSE_WIDTH)
    return [", ".join(facts), *(_INDENT + line for line in meaning)]


def _tensorflow(op: OpFacts) -> Iterator[str]:
    """The names that pass their inputs to the op, and then those with a rule or a refusal of their own."""
    rules, refused = op["tensorflow_rules"], {} if op["reason"] else op["tensorflow_refused"]
    if plain := [name for name in op["tensorflow"] if name not in rules and name not in refused]:
        yield ", ".join(plain)
    for rule in rules.values():
        yield rule["signature"] + "\n" + textwrap.indent(rule["rule"], _INDENT)
    for name, reason in refused.items():
        yield f"{name} (refused: {reason})"


def _example(name: str, example: Mapping[str, Any]) -> list[str]:
    call = re.sub(r"\bop\(", lambda _: f"{name}(", example["call"])
    if "fault" in example:
        return [call, "It cannot be built, so give the entry `examples` that can:", example["fault"]]
    if "omitted" in example:
        return [call, f"It has {example['omitted']:,} nodes. `nd4j2onnx ops export {name}` writes them."]
    lines = list(_block(example))
    if (more := len(lines) - _MAX_NODE_LINES) > 1:
        lines[_MAX_NODE_LINES:] = [f"... and {more} more lines; --format json and `ops export` give them all"]
    return [call, *(_INDENT + line for line in lines)]


def _block(block: Mapping[str, Any]) -> Iterator[str]:
    for value in block["inputs"]:
        yield f"input {_typed(value)}"
    for node in block["nodes"]:
        operands = [*node["inputs"], *(f"{key}={setting}" for key, setting in node["attributes"].items())]
        yield f"{', '.join(map(_typed, node['outputs']))} = {node['op']}({', '.join(operands)})"
        for key, body in node["bodies"].items():
            yield f"  {key}:"
            yield from (_INDENT + line for line in _block(body))
    yield f"output {', '.join(block['outputs'])}"


def _typed(value: Mapping[str, Any]) -> str:
    sizes = ["..."] if value["shape"] is None else ["?" if size is None else str(size) for size in value["shape"]]
    return f"{value['name']}: {value['dtype']} [{', '.join(sizes)}]"


def _gradient(rules: Mapping[str, str] | None) -> list[str]:
    if not rules:
        return ["derived from the ops in its rule"]
    if set(rules.values()) in ({"zero"}, {"none"}):
        return ["zero" if "zero" in rules.values() else "none: a gradient through it is refused"]
    return [f"{name}: " + rule.replace("\n", "\n" + " " * (len(name) + 2)) for name, rule in rules.items()]
