"""Checks an entry's rules against the table and against ONNX."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from nd4j2onnx.errors import ConversionError, warn
from nd4j2onnx.rules.builtins import BUILTINS
from nd4j2onnx.rules.check import CallParameters, faults
from nd4j2onnx.rules.parse import RuleError, callee, is_onnx
from nd4j2onnx.table.arguments import REQUIRED
from nd4j2onnx.table.entry import Entry
from nd4j2onnx.table.table import Table


def entry_parameters(entry: Entry) -> CallParameters:
    fixed = [each for each in entry.inputs if not each.variadic]
    required = [each.name for each in fixed if not each.optional]
    required += [name for name, each in entry.args.items() if each.default is REQUIRED]
    return CallParameters(
        tuple(each.name for each in fixed),
        len(fixed) if len(fixed) == len(entry.inputs) else None,
        frozenset({*(each.name for each in fixed), *entry.args}),
        tuple(required),
    )


def rule_faults(table: Table, entry: Entry) -> list[ConversionError]:
    """The mistakes in the entry's rules, each with its own line."""
    return [fault for _, fault in _faults(table, entry)]


def check_on_loading(table: Table, entry: Entry) -> None:
    """Refuse a name that the table lacks. Other mistakes warn, since a model may never reach them."""
    for call, fault in _faults(table, entry):
        if _names_what_the_table_lacks(table, call):
            raise fault
        warn(" ".join(str(fault).split("\n")))


def _names_what_the_table_lacks(table: Table, call: ast.Call) -> bool:
    if is_onnx(name := callee(call)) or name in BUILTINS:
        return False
    called = table.get(name)
    return called is None or any(
        each.arg not in {*called.args, *(i.name for i in called.inputs)} for each in call.keywords
    )


def _faults(table: Table, entry: Entry) -> Iterator[tuple[ast.Call, RuleError]]:
    def parameters(name: str) -> CallParameters | None:
        own = table.users_op(name) if entry.is_users else None
        called = None if name in BUILTINS and not own else table.called(own or name)
        return entry_parameters(called) if called else None

    for rule in entry.rules():
        for call, fault in faults(rule, parameters, BUILTINS, table.owners):
            fault.file, fault.op = entry.place_of(fault.text, fault.line), entry.name
            yield call, fault
