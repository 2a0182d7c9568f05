"""The import rules of docs/architecture.md."""

import ast
import re
from pathlib import Path

import pytest

import nd4j2onnx
from tests.support.command import REPOSITORY

PACKAGE = Path(nd4j2onnx.__file__).parent
BASE = {"advice", "decoding", "errors", "host", "limits", "options", "progress", "reach"}
# What each part may import of the package, and of the heavy libraries.
MAY_IMPORT = {
    "rules": {"emit", "numpy", "ml_dtypes"},
    "table": {"rules", "yaml"},
    "graph": {"numpy"},
    "lazy": {"numpy"},
    "readers": {"lazy", "graph", "table", "numpy", "ml_dtypes", "google", "google_crc32c", "cramjam"},
    "splicing": {"graph", "table", "readers", "lowering"},
    "recipes": {"lazy", "graph", "table", "readers", "splicing", "lowering", "emit", "numpy", "yaml"},
    "emit": {"lazy", "__version__", "numpy", "onnx"},
    "lowering": {"lazy", "graph", "table", "rules", "target", "emit", "onnx", "numpy", "ml_dtypes"},
    "target": {"table", "rules", "emit", "numpy", "onnx"},
    "surgery": {"graph", "table", "lowering", "emit", "numpy"},
    "passes": {"lazy", "target", "table", "emit", "numpy", "onnx"},
    **{name: set() for name in sorted(BASE)},
}
LIBRARIES = {"click", "google", "ml_dtypes", "numpy", "onnx", "onnxruntime", "yaml", "tensorflow", "pickle"}
FORMATS = {"dl4j", "samediff", "tensorflow"}
MODULES = {
    path.relative_to(PACKAGE).with_suffix("").parts: ast.parse(path.read_bytes()) for path in PACKAGE.rglob("*.py")
}


def imports(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "imports are absolute"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def parts_imported(module):
    return {
        path[1] if path[0] == "nd4j2onnx" and len(path) > 1 else path[0]
        for path in imports(MODULES[module])
        if path[0] in {"nd4j2onnx", *LIBRARIES}
    }


@pytest.mark.parametrize("part", MAY_IMPORT)
def test_a_part_imports_only_what_lies_below_it(part):
    excess = {
        module: parts_imported(module) - {part, *BASE, *MAY_IMPORT[part]} for module in MODULES if module[0] == part
    }
    assert excess
    assert not any(excess.values()), excess


def test_no_format_imports_another():
    for module in (module for module in MODULES if module[0] == "readers" and module[1] in FORMATS):
        readers = {path[2] for path in imports(MODULES[module]) if path[:2] == ["nd4j2onnx", "readers"]}
        assert not readers & FORMATS - {module[1]}


@pytest.mark.parametrize(("library", "parts"), [("onnxruntime", {"proof"}), ("click", {"cli"}), ("pickle", set())])
def test_a_library_stays_in_its_part(library, parts):
    assert {module[0] for module in MODULES if library in parts_imported(module)} == parts


def test_only_tensorflows_reader_names_its_ops():
    # As the table spells them, in a text or a pattern. A remedy may still quote Python, such as tf.io.write_graph.
    spelling = re.compile(r"\btf\\?\.[A-Z({]|^tf\.$")
    for module in (module for module in MODULES if module[0] in ("readers", "surgery") and module[1] != "tensorflow"):
        texts = [str(node.value) for node in ast.walk(MODULES[module]) if isinstance(node, ast.Constant)]
        assert not list(filter(spelling.search, texts)), module
        assert "TENSORFLOW_PREFIX" not in {path[-1] for path in imports(MODULES[module])}, module


def test_the_public_calls_lie_in_one_package_above_the_stages():
    assert {("api", name) for name in ("atomic", "batch", "inspection", "saving", "summary")} <= set(MODULES)
    assert {module[0] for module in MODULES if "api" in parts_imported(module)} <= {"__init__", "api", "cli", "proof"}


def test_only_the_entry_point_imports_the_command_line():
    assert {module[0] for module in MODULES if "cli" in parts_imported(module)} == {"cli", "__main__"}


def test_nothing_runs_text_as_python():
    called = {
        node.func.id
        for tree in MODULES.values()
        for node in ast.walk(tree)
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)
    }
    assert not called & {"eval", "exec", "compile"}


def test_only_one_module_tells_the_encoding_of_a_file():
    signs = {"codecs", "detect_encoding", "utf-8-sig", "cp1252"}
    for module in MODULES.keys() - {("decoding",)}:
        words = {
            getattr(node, field, None) for node in ast.walk(MODULES[module]) for field in ("name", "attr", "value")
        }
        assert not words & signs, module


def test_tests_share_code_only_through_support():
    for file in (REPOSITORY / "tests").rglob("*.py"):
        shared = {path[1] for path in imports(ast.parse(file.read_bytes())) if path[0] == "tests"}
        assert shared <= {"support"}, file


def test_every_test_lies_in_the_folder_of_a_subject():
    assert not list((REPOSITORY / "tests").glob("test_*.py"))
