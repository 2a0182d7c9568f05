"""What the queries say that an op becomes, and how they remember it."""

import os
import shutil

import pytest

import nd4j2onnx
from nd4j2onnx import ops
from nd4j2onnx.ops import deriving, store
from nd4j2onnx.table.files import builtin_folder
from nd4j2onnx.table.table import builtin_table
from tests.support.command import EXAMPLE
from tests.support.graphdefs import const, node, placeholder
from tests.support.schemas import ENTRY
from tools import primitives


@pytest.fixture
def derived(tmp_path, monkeypatch):
    """The names of the ops whose examples get built, starting with an empty cache."""
    names, derive = [], deriving.derive
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(deriving, "derive", lambda table, entry: names.append(entry.name) or derive(table, entry))
    return names


def mine(folder, lines):
    (folder / "mine.yaml").write_text(ENTRY + lines, encoding="utf-8")
    return ops.show("mine", schemas=folder)


@pytest.mark.parametrize(
    ("name", "status", "emits"),
    [
        ("detach", "direct", ["Identity"]),  # its example multiplies
        ("reshape", "direct", ["Reshape"]),
        ("cast", "direct", ["Cast"]),
        ("zeroslike", "composed", ["ConstantOfShape", "Shape"]),  # a constant, for fixed sizes
        ("rectified_tanh", "composed", ["Relu", "Tanh"]),
        ("If", "direct", ["If"]),
        ("conv2d_bp", "unsupported", []),
    ],
)
def test_what_an_op_becomes(name, status, emits):
    op = ops.show(name)
    assert (op["status"], op["emits"]) == (status, emits)


def test_a_fused_node_counts_whatever_its_opset():
    assert {"Swish", "Sigmoid"} <= set(ops.show("swish")["emits"])


def test_every_op_that_converts_shows_an_example():
    converted = [op for op in ops.find() if not op["reason"]]
    assert not [op["name"] for op in converted if not op["emits"] or "nodes" not in (op["example"] or {})]


@pytest.mark.parametrize("name", ["conv2d", "lstmLayer", "top_k"])
def test_the_example_is_the_exported_model(name):
    example, graph = ops.show(name)["example"], ops.export(name).graph
    assert [each["op"] for each in example["nodes"]] == [each.op_type for each in graph.node]
    shapes = {value["name"]: value["shape"] for each in example["nodes"] for value in each["outputs"]}
    for output in graph.output:
        assert shapes[output.name] == [size.dim_value for size in output.type.tensor_type.shape.dim]


def test_no_built_in_entry_states_what_it_emits():
    assert not [entry.name for entry in builtin_table() if entry.emits is not None]


def test_a_stated_list_counts_only_where_no_example_builds(tmp_path):
    assert mine(tmp_path, "    lower: tanh(x)\n    emits: [Abs]\n")["emits"] == ["Tanh"]
    op = mine(tmp_path, "    lower: x @ x\n    emits: [MatMul]\n")
    assert (op["status"], op["emits"]) == ("direct", ["MatMul"])
    assert "MatMul" in op["example"]["fault"]


def test_a_required_number_needs_no_example(tmp_path):
    op = mine(tmp_path, "    args: {scale: float, axis: int}\n    lower: scale * softmax(x, axis=axis)\n")
    assert op["emits"] == ["Mul", "Softmax"]


def test_a_replaced_op_changes_those_composed_from_it(tmp_path):
    replacement = ENTRY.replace("mine", "softplus") + "    lower: Erf(x)\n"
    (tmp_path / "mine.yaml").write_text(replacement, encoding="utf-8")
    assert ops.show("logsigmoid", schemas=tmp_path)["emits"] == ["Erf", "Neg"]
    assert "Softplus" in ops.show("logsigmoid")["emits"]


def test_only_what_is_asked_for_is_built_and_only_once(derived):
    assert ops.show("Einsum") == ops.show("Einsum") == ops.find(tensorflow="Einsum")[0]
    assert derived == ["einsum"]


def test_a_changed_source_is_noticed(derived, tmp_path, monkeypatch):
    schemas = shutil.copytree(builtin_folder(), tmp_path / "schemas")
    monkeypatch.setattr(store, "builtin_folder", lambda: schemas)
    ops.show("tanh")
    os.utime(schemas / "targets" / "onnxruntime.yaml", ns=(0, 0))
    ops.show("tanh")
    assert derived == ["tanh", "tanh"]


def test_a_damaged_cache_is_passed_over(derived, tmp_path):
    expected = ops.show("tanh")
    (cache,) = (tmp_path / "cache" / "nd4j2onnx").glob("ops-*")
    cache.write_bytes(cache.read_bytes().replace(b"Tanh", b"Sinh"))
    assert ops.show("tanh") == expected


def test_what_a_wheel_carries_is_not_built_again(derived, tmp_path, monkeypatch):
    (tmp_path / "packaged").write_bytes(b'"tanh"\t["direct",["Packaged"],null,{},{}]\n')
    monkeypatch.setattr(store, "_PACKAGED", tmp_path / "packaged")
    assert (ops.show("tanh")["emits"], derived) == (["Packaged"], [])


def test_the_summary_names_only_what_became_several_nodes(tmp_path):
    assert nd4j2onnx.convert_file(EXAMPLE, tmp_path / "a.onnx", check=False).composed == ("rectified_tanh",)
    graph = placeholder(shape="dim { size: 2 } dim { size: 2 }") + const("w", [2, 2], "float_val: 2")
    graph += node("product", "MatMul", "x", "w") + node("a", "Relu6", "product") + node("y", "Log1p", "a")
    (tmp_path / "model.pbtxt").write_text(graph)
    assert nd4j2onnx.convert_file(tmp_path / "model.pbtxt", tmp_path / "b.onnx", check=False).composed == ("log1p",)


def test_the_manual_lists_the_primitives_as_they_are():
    assert primitives.PAGE.read_text(encoding="utf-8") == primitives.page(), "run `python tools/primitives.py`"
