"""Finds the changes that can be made to the table, and writes them into its records."""

from __future__ import annotations

import ast
import collections
import importlib
import inspect
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from mutating.probes import changed_literal

from nd4j2onnx.lowering import native
from nd4j2onnx.rules.parse import Rule
from nd4j2onnx.table.arguments import REQUIRED
from nd4j2onnx.table.entry import TENSORFLOW_PREFIX, Entry, tensorflow_name
from nd4j2onnx.table.files import Record
from nd4j2onnx.table.table import Table


@dataclass(frozen=True)
class Slot:
    """One rule, and where its entry keeps it."""

    op: str
    key: str
    # The input of a gradient, or the name of a TensorFlow alias.
    member: str
    text: str

    @property
    def name(self) -> str:
        if self.key == "tensorflow":
            return TENSORFLOW_PREFIX + self.member
        return f"{self.op} {self.key} {self.member}".strip()

    def rewritten(self, record: Record, text: str, defaults: dict[str, Any] | None = None) -> Record:
        """The record with another text in this place."""
        value: Any = text
        if self.key == "gradient":
            value = record.written["gradient"] | {self.member: text}
        elif self.key == "tensorflow":
            value = [
                {_signature(alias, defaults or {}): text} if tensorflow_name(alias) == self.member else alias
                for alias in record.written["tensorflow"]
            ]
        return record._replace(written=record.written | {self.key: value})


@dataclass(frozen=True)
class Change:
    slot: Slot
    kind: str
    what: str
    # A test can notice it only if it comes by here.
    site: str
    text: str
    defaults: dict[str, Any] | None = None

    @property
    def name(self) -> str:
        return f"{self.slot.name}: {self.what}"

    def records(self, records: dict[str, Record]) -> dict[str, Record]:
        return records | {self.slot.op: self.slot.rewritten(records[self.slot.op], self.text, self.defaults)}


@dataclass
class Arm:
    """One side of `a if c else b` or of `where(c, a, b)`."""

    node: ast.expr
    # The other side, if it can stand in for one that holds no numbers.
    other: ast.expr | None
    label: str


def every_change(table: Table) -> Iterator[Change]:
    for slot, entry in _slots(table):
        yield from _results(slot)
        yield from _arms_changed(slot)
        if slot.key == "tensorflow":
            yield from _bindings(slot, entry)


def traced_records(table: Table) -> dict[str, Record]:
    """The records, with every rule and arm reporting that it runs."""
    records = dict(table.records)
    for slot, _ in _slots(table):
        tree = ast.parse(slot.text)
        for arm in _arms(tree):
            visit = _expression(f"probe_visit(site={f'{slot.name} {arm.label}'!r})")
            _replace(tree, arm.node, ast.BoolOp(ast.And(), [visit, arm.node]))
        records[slot.op] = slot.rewritten(records[slot.op], f"probe_visit(site={slot.name!r})\n{ast.unparse(tree)}")
    return records


def _slots(table: Table) -> Iterator[tuple[Slot, Entry]]:
    for entry in table:
        rules = [("lower", "", entry.lower, entry), ("fused", "", entry.fused, entry)]
        rules += [("gradient", name, rule, entry) for name, rule in (entry.gradient or {}).items()]
        rules += [("tensorflow", name, alias.lower, alias) for name, alias in entry.tensorflow.items()]
        for key, member, rule, owner in rules:
            if isinstance(rule, Rule):
                extra = ["grad", "result"] if key == "gradient" else []
                yield Slot(entry.name, key, member, _as_text(rule, [*_parameters(owner), *extra])), owner


def _parameters(entry: Entry) -> list[str]:
    return [*(each.name for each in entry.inputs), *entry.args]


def _as_text(rule: Rule, known: list[str]) -> str:
    if not rule.function:
        return rule.text
    module, _, name = rule.function.partition(".")
    taken = inspect.signature(getattr(importlib.import_module(f"{native.__name__}.{module}"), name)).parameters
    names = [each for each in known if each in taken]
    return f"probe_python(function={rule.function!r}, names={names!r}, values=[{', '.join(names)}])"


def _results(slot: Slot) -> Iterator[Change]:
    for at in range(count := len(_outputs(ast.parse(slot.text)))):
        output = _outputs(tree := ast.parse(slot.text))[at]
        _replace(tree, output, _probe("probe_changed", output))
        yield Change(slot, "rule", f"result {at}" if count > 1 else "result", slot.name, ast.unparse(tree))


def _outputs(tree: ast.Module) -> list[ast.expr]:
    result = tree.body[-1].value
    is_several = isinstance(result, ast.Tuple) and not any(isinstance(each, ast.Starred) for each in result.elts)
    return result.elts if is_several else [result]


def _arms_changed(slot: Slot) -> Iterator[Change]:
    for at in range(len(_arms(ast.parse(slot.text)))):
        arm = _arms(tree := ast.parse(slot.text))[at]
        changed = _probe("probe_changed", arm.node)
        if arm.other:
            changed = ast.IfExp(_probe("probe_has_numbers", arm.node), changed, arm.other)
        _replace(tree, arm.node, changed)
        yield Change(slot, "arm", arm.label, f"{slot.name} {arm.label}", ast.unparse(tree))


def _arms(tree: ast.Module) -> list[Arm]:
    arms, seen = [], collections.Counter()
    for node in ast.walk(tree):
        match node:
            case ast.IfExp(test, first, second):
                form, sides = "if", [(first, second), (second, first)]
            case ast.Call(ast.Name("where" | "Where"), [test, first, second]):
                form, sides = "where", [(first, None), (second, None)]
            case _:
                continue
        for (arm, other), negation in zip(sides, ("", "not "), strict=True):
            label = f"`{ast.unparse(arm):.50}` {form} {negation}`{ast.unparse(test):.50}`"
            seen[label] += 1
            arms.append(Arm(arm, other, label + (f" ({seen[label]})" if seen[label] > 1 else "")))
    return arms


def _bindings(slot: Slot, alias: Entry) -> Iterator[Change]:
    """Each input and attribute that the alias reads."""
    read = {node.id for node in ast.walk(ast.parse(slot.text)) if isinstance(node, ast.Name)}
    for name in (name for name in _parameters(alias) if name in read):
        default = alias.args[name].default if name in alias.args else REQUIRED
        if default is REQUIRED:
            yield Change(slot, "binding", name, slot.name, f"{name} = probe_changed(value={name})\n{slot.text}")
            continue
        yield Change(slot, "binding", f"{name} ignored", slot.name, f"{name} = {default!r}\n{slot.text}")
        if (other := changed_literal(default)) != default:
            yield Change(slot, "binding", f"default of {name}", slot.name, slot.text, {name: other})


def _signature(alias: object, defaults: dict[str, Any]) -> str:
    written = next(iter(alias)) if isinstance(alias, dict) else alias
    if not defaults:
        return written
    parameters = ast.parse(f"def {written}: pass").body[0].args
    for at, parameter in enumerate(parameters.kwonlyargs):
        if parameter.arg in defaults:
            parameters.kw_defaults[at] = _expression(repr(defaults[parameter.arg]))
    return f"{tensorflow_name(alias)}({ast.unparse(parameters)})"


def _expression(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


def _probe(name: str, value: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(name), [], [ast.keyword("value", value)])


def _replace(tree: ast.Module, old: ast.expr, new: ast.expr) -> None:
    class Replacing(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> ast.AST:
            return new if node is old else self.generic_visit(node)

    Replacing().visit(tree)
