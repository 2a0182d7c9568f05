"""Every entry of the table is built, run and differenced on its examples."""

import pytest

from nd4j2onnx.errors import located
from nd4j2onnx.proof.rules import check_gradients, check_values
from nd4j2onnx.table.entry import parse_entry
from nd4j2onnx.table.table import builtin_table

TABLE = builtin_table()
CONVERTED = [name for name, record in TABLE.records.items() if "unsupported" not in record.written]
DIFFERENTIABLE = [name for name in CONVERTED if TABLE.records[name].written.get("gradient") != "none"]


def label(name):
    return f"{TABLE.records[name].file.rpartition('/')[2].removesuffix('.yaml')}:{name}"


def test_every_rule_parses():
    # A conversion parses a built-in rule only when it runs it.
    for record in TABLE.records.values():
        with located(file=f"{record.file}:{record.line}"):
            parse_entry(record.written, "", "")


@pytest.mark.parametrize("name", CONVERTED, ids=label)
def test_examples_run(name):
    check_values(TABLE, TABLE[name])


@pytest.mark.parametrize("dynamic", [False, True], ids=["static", "dynamic"])
@pytest.mark.parametrize("name", DIFFERENTIABLE, ids=label)
def test_gradient_equals_central_differences(name, dynamic):
    check_gradients(TABLE, TABLE[name], dynamic=dynamic)
