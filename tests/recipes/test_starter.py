"""The recipe that `inspect` writes."""

import re

import pytest

import nd4j2onnx
from nd4j2onnx import ConversionError
from tests.support import cases
from tests.support.command import EXAMPLE, invoke
from tests.support.edited import text
from tests.support.recipes import EXAMPLES
from tests.support.zips import MEMBERS, zipped

pytestmark = pytest.mark.filterwarnings("ignore::nd4j2onnx.errors.ConversionWarning")


def starter(model, folder):
    """What was found, the recipe, and the outputs of the model that it gives as it was written."""
    facts = nd4j2onnx.inspect(model, starter_recipe=folder / "first.yaml")
    outputs = cases.names(nd4j2onnx.convert(model, recipe=folder / "first.yaml").graph.output)
    return facts["for_recipe"], (folder / "first.yaml").read_text("utf-8"), outputs


def test_an_image_whose_size_only_the_user_knows(tmp_path):
    found, recipe, outputs = starter(EXAMPLES / "image" / "model.zip", tmp_path)
    assert (found, outputs) == (["an image input"], ["output"])
    assert "The layers fit height 16 to 17 and width 16 to 17." in recipe
    filled = re.sub("HEIGHT|WIDTH", "16", recipe).replace("FIRST, SECOND", "stop, go, yield").replace("#-", "-")
    (tmp_path / "filled.yaml").write_text(filled)
    example = EXAMPLES / "image"
    assert nd4j2onnx.verify(example / "model.zip", recipe=tmp_path / "filled.yaml", data=example / "run.npz")


def test_a_detector(tmp_path):
    found, recipe, _ = starter(cases.load("systems/detector").model, tmp_path)
    assert found == ["a Yolo2OutputLayer"]
    assert "#- boxes: {threshold" in recipe
    assert "its 2 classes" in recipe


def test_a_variational_autoencoder(tmp_path):
    found, _, outputs = starter(cases.load("systems/variational_losses").model, tmp_path)
    assert (found, outputs) == (["a layer of the kind VariationalAutoencoder"], ["reconstruction"])


def test_what_the_zip_holds(tmp_path):
    transform = b"\xac\xed\x00\x05t" + text('{"actionList": []}')
    attached = {"objects/la: bels #1": "a\u2028after: x\nb", "objects/steps": transform, "objects/other": b"\xff\x00"}
    (tmp_path / "my model.zip").write_bytes(zipped(MEMBERS | attached))
    (tmp_path / "recipes").mkdir()
    found, recipe, outputs = starter(tmp_path / "my model.zip", tmp_path / "recipes")
    assert (found, outputs) == (["a TransformProcess", "labels"], ["output", "label"])
    assert '#- table: {transform: "../my model.zip:objects/steps", label_column: COLUMN}' in recipe


@pytest.mark.parametrize("name", ["dl4j/sample_graph", "dl4j/sample_stepped", "systems/rows", "samediff/swish"])
def test_a_starter_changes_nothing_that_it_is_not_sure_of(name, tmp_path):
    case = cases.load(name)
    assert starter(case.model, tmp_path)[2] == cases.names(nd4j2onnx.convert(case.model).graph.output)


def test_an_edited_recipe_is_not_overwritten(tmp_path):
    (tmp_path / "mine.yaml").write_text("mine")
    with pytest.raises(ConversionError, match="exists already"):
        nd4j2onnx.inspect(EXAMPLE, starter_recipe=tmp_path / "mine.yaml")
    assert (tmp_path / "mine.yaml").read_text() == "mine"


def test_inspect_says_what_it_found():
    assert "has an image input. --starter-recipe" in invoke("inspect", EXAMPLES / "image" / "model.zip").output
    assert "recipe" not in invoke("inspect", EXAMPLE).output.partition("\n")[2]


def test_a_convolution_over_words_is_offered_text(tmp_path):
    _, recipe, _ = starter(cases.load("systems/text_two_convolutions").model, tmp_path)
    assert "#- text: {vectors: FILE, tokenizer: TOKENIZER, feed: image}" in recipe


def test_a_recipe_without_a_normalizer_is_noted(tmp_path):
    image = "version: 1\nbefore:\n  - image: {height: 16, width: 16, channels: 3}\n"
    example, recipe, result = EXAMPLES / "image", tmp_path / "recipe.yaml", tmp_path / "m.onnx"
    given = (example / "model.zip", "--recipe", recipe)
    recipe.write_text(image)
    assert "No normalizer is applied" in invoke("convert", *given, "-o", result).stdout
    recipe.write_text((example / "recipe.yaml").read_text())
    assert "No normalizer" not in invoke("convert", *given, "-o", tmp_path / "right.onnx").stdout


def test_a_mismatch_says_that_an_edited_recipe_did_not_count(tmp_path):
    example, result = EXAMPLES / "image", tmp_path / "m.onnx"
    (tmp_path / "earlier.yaml").write_text((example / "recipe.yaml").read_text().replace("[0, 1]", "[0, 2]"))
    invoke("convert", example / "model.zip", "--recipe", tmp_path / "earlier.yaml", "-o", result)
    options = ("--recipe", example / "recipe.yaml", "--onnx", result, "--data", example / "run.npz")
    assert "convert again" in invoke("verify", example / "model.zip", *options, status=1).stderr
