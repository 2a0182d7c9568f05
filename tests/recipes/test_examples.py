"""The bundled systems, in Python. tests/proof/test_runtimes.py runs them in Java and for the web."""

import numpy as np
import pytest

import nd4j2onnx
from tests.support.command import REPOSITORY, invoke
from tests.support.pages import PAGES, blocks
from tests.support.recipes import EXAMPLES, SYSTEMS


@pytest.mark.parametrize("name", SYSTEMS)
def test_it_converts_without_a_warning_and_gives_dl4js_answers(name, tmp_path):
    folder = EXAMPLES / name
    converted = invoke("convert", folder / "model.zip", "--recipe", folder / "recipe.yaml", "-o", tmp_path / "it.onnx")
    assert "warning" not in converted.output.lower()
    result = nd4j2onnx.verify(folder / "model.zip", onnx=tmp_path / "it.onnx", data=folder / "run.npz")
    assert [(each.name, each.matches) for each in result.outputs] == [("output", True), ("label", True)]
    assert len(set(np.load(folder / "run.npz")["out:label"])) > 1


@pytest.mark.parametrize("name", SYSTEMS)
def test_the_manual_shows_its_recipe(name):
    file = f"examples/{name}/recipe.yaml"
    shown = [each.code for page in PAGES for each in blocks(page.read_text("utf-8")) if each.file == file]
    assert shown == [(REPOSITORY / file).read_text("utf-8")]


@pytest.mark.parametrize(("name", "given"), [("table", "rows.csv"), ("text", None)])
def test_raw_inputs_and_labels_in_files_of_their_own(name, given, tmp_path):
    folder = EXAMPLES / name
    run = np.load(folder / "run.npz")
    (tmp_path / "labels.txt").write_text("\n".join(run["out:label"]), "utf-8")
    if given is None:
        (tmp_path / "texts.txt").write_text("\n".join(run["in:text"]), "utf-8")
    files = {
        "inputs": folder / given if given else tmp_path / "texts.txt",
        "expected": {"label": tmp_path / "labels.txt"},
    }
    result = nd4j2onnx.verify(folder / "model.zip", recipe=folder / "recipe.yaml", **files)
    assert [(each.name, each.matches) for each in result.outputs] == [("label", True)]
