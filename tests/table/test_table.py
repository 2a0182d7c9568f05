"""The table as a whole: against ND4J's registry, and against the recorded cases."""

import json

import pytest

from nd4j2onnx import ops
from nd4j2onnx.emit.ir import RANDOM_OPS
from nd4j2onnx.table.table import builtin_table
from tests.support.cases import every
from tests.support.command import REPOSITORY

TABLE = builtin_table()
# What the op classes of nd4j-api and its native library declare, read by reflection.
REGISTRY = json.loads((REPOSITORY / "tests" / "registry" / "nd4j-1.0.0-M2.1.json").read_text())
BETA7_NAMES = """adjust_contrast iamax iamin imax imin mmul scatter_upd stridedslice tensorarrayconcatv3
    tensorarraygatherv3 tensorarrayreadv3 tensorarrayscatterv3 tensorarraysizev3 tensorarraysplitv3
    tensorarrayv3""".split()
FORWARD_FLOOR = 455


@pytest.mark.parametrize("name", REGISTRY)
def test_the_entry_agrees_with_nd4js_registry(name):
    entry, declared = TABLE[name], REGISTRY[name]
    assert not entry.internal
    assert entry.summary
    assert entry.onnx == declared["onnx"]
    assert set(declared["tensorflow"]) <= set(entry.tensorflow)
    assert set(declared["ids"]) <= set(entry.ids)
    if entry.name == name:
        assert not {family: n for family, n in declared["ids"].items() if n not in (None, entry.ids[family])}
    assert not [synonym for synonym in declared["synonyms"] if not TABLE.get(synonym)]


def test_older_spellings_are_known():
    assert not [name for name in BETA7_NAMES if not TABLE.get(name)]


def test_every_declared_tensorflow_name_converts_or_has_a_reason():
    names = {name for declared in REGISTRY.values() for name in declared["tensorflow"]}
    assert len(names) == 313
    assert not [
        name for name in names if not (alias := TABLE.get(f"tf.{name}")) or not (alias.lower or alias.unsupported)
    ]


def test_the_forward_ops_convert():
    forward = [name for name, declared in REGISTRY.items() if not declared["backward"]]
    assert (len(REGISTRY), len(forward)) == (631, 512)
    assert sum(not TABLE[name].unsupported for name in forward) >= FORWARD_FLOOR


def test_every_deterministic_op_has_a_recorded_case():
    recorded = {
        TABLE.owners.get(name)
        for case in every()
        if case.facts["producer"].startswith("nd4j")
        for name in case.facts["uses"]
    }
    unrecorded = [e.name for e in TABLE if not e.internal and not e.unsupported and e.name not in recorded]
    assert not [name for name in unrecorded if not RANDOM_OPS & set(ops.show(name)["emits"])]
