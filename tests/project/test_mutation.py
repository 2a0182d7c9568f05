"""tools/mutate.py makes changes that load, and that alter what they claim to and nothing else."""

import importlib

import pytest

from nd4j2onnx.table.files import read_builtin
from nd4j2onnx.table.table import Table, builtin_table
from tests.support import cases
from tests.support.command import REPOSITORY

pytest.importorskip("resource", reason="the tool forks")
TABLE = Table(read_builtin())
MEAN = cases.Case(cases.ROOT / "tensorflow" / "reductions", "Mean")


@pytest.fixture
def tool(monkeypatch):
    """The tool's package. The table that it tampers with is put back."""
    monkeypatch.syspath_prepend(REPOSITORY / "tools")
    for name, value in vars(builtin_table()).items():
        monkeypatch.setattr(builtin_table(), name, value)
    importlib.import_module("mutating.changes")
    importlib.import_module("mutating.trials")
    return importlib.import_module("mutating")


def test_every_change_is_distinct_and_loads(tool):
    changes = list(tool.changes.every_change(TABLE))
    assert len({change.name for change in changes}) == len(changes)
    for change in changes:
        record = change.records(TABLE.records)[change.slot.op]
        assert record != TABLE.records[change.slot.op]
        assert Table([record]).get(change.slot.op)


def test_tracing_finds_the_rules_that_run_and_keeps_the_values(tool):
    tool.trials.install(tool.changes.traced_records(TABLE), TABLE)
    tool.probes.VISITED.clear()
    MEAN.check(MEAN.convert())
    assert {"tf.Mean", "reduce_mean lower"} <= tool.probes.VISITED
    assert "tf.Sum" not in tool.probes.VISITED


@pytest.mark.parametrize(
    "name", ["tf.Mean: result", "tf.Mean: x", "tf.Mean: keep_dims ignored", "tf.Mean: default of keep_dims"]
)
def test_a_change_gives_wrong_values_only_where_its_rule_runs(tool, name):
    (change,) = (each for each in tool.changes.every_change(TABLE) if each.name == name)
    tool.trials.install(change.records(TABLE.records), TABLE)
    other = cases.Case(MEAN.folder, "Sum")
    other.check(other.convert())
    model = MEAN.convert()
    with pytest.raises(AssertionError):
        MEAN.check(model)
