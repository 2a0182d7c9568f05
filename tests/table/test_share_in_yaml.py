"""Most ops are defined by the table alone, so that `ops show` tells all that they do."""

import ast
import functools
import re
from pathlib import Path

from nd4j2onnx.lowering import native
from nd4j2onnx.rules.parse import OPERATORS, callee
from nd4j2onnx.table.table import builtin_table
from tests.support.command import REPOSITORY

TABLE = builtin_table()
CONVERTED = [entry for entry in TABLE if not entry.internal and not entry.unsupported]


def forward_rules(entry):
    return [rule for rule in (entry.lower, entry.fused) if rule]


@functools.cache
def ops_called(entry):
    """By name or through an operator, in any branch."""
    nodes = [node for rule in forward_rules(entry) for line in rule.statements for node in ast.walk(line)]
    names = {callee(node) if isinstance(node, ast.Call) else OPERATORS.get(type(node)) for node in nodes}
    return {TABLE[name] for name in names if name and name[0].islower() and TABLE.get(name)}


def names_python(entry):
    return any(rule.function for rule in forward_rules(entry))


def is_wholly_yaml(entry):
    reached, found = set(), {entry}
    while found:
        reached |= found
        found = {called for each in found for called in ops_called(each)} - reached
    return not any(map(names_python, reached))


WHOLLY_YAML = [entry.name for entry in CONVERTED if is_wholly_yaml(entry)]
NAMING_PYTHON = [entry.name for entry in CONVERTED if names_python(entry)]


def test_an_op_that_calls_python_through_another_does_not_count():
    assert "reshape" in WHOLLY_YAML
    assert "conv2d" not in WHOLLY_YAML + NAMING_PYTHON


def test_two_thirds_of_the_ops_are_wholly_yaml():
    assert len(WHOLLY_YAML) >= max(310, 0.65 * len(CONVERTED))


def test_few_ops_name_python():
    assert len(NAMING_PYTHON) <= 75


def test_the_python_behind_the_rules_stays_small():
    modules = Path(native.__file__).parent.glob("*.py")
    assert sum(len(path.read_bytes().splitlines()) for path in modules) <= 4000


def test_the_manual_states_the_counts():
    manual = " ".join((REPOSITORY / "docs" / "ops.md").read_text(encoding="utf-8").split())
    # A floor, so that a new op needs no edit of the manual.
    (stated,) = re.findall(r"at least (\d+) are written wholly in YAML", manual)
    assert int(stated) <= len(WHOLLY_YAML)
    assert f"{len(NAMING_PYTHON)} name a Python function" in manual
