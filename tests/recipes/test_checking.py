"""A recipe is checked against the network, and each mistake is told with its line."""

import json
import shutil
import warnings
import zipfile

import jsonschema
import pytest
import yaml

import nd4j2onnx
from nd4j2onnx import ConversionError
from nd4j2onnx.limits import MAX_YAML_BYTES
from nd4j2onnx.recipes.autoencoder import Autoencoder
from nd4j2onnx.recipes.recipe import AFTER, BEFORE
from tests.support import cases
from tests.support.command import EXAMPLE, REPOSITORY, invoke
from tests.support.recipes import EXAMPLES, converted, refusal, written
from tests.support.zips import MEMBERS, zipped

SCHEMA = json.loads((REPOSITORY / "schemas" / "recipe.json").read_text("utf-8"))
SIGNS = EXAMPLES / "image" / "model.zip"


@pytest.mark.parametrize(
    ("steps", "line", "words"),
    [
        ("befor: []", 2, "Did you mean 'before'?"),
        ("version: 1", 2, "'version' is given twice"),
        ("after:\n  - label: {names: [a, b]}", 3, "Did you mean 'labels'?"),
        ("after:\n  - labels:\n      nams: [a, b]", 4, "Did you mean 'names'?"),
        ("after:\n  - labels:\n    names: [a, b]", 4, "Indent it further"),
        ("after:\n  labels: {names: [a, b]}", 2, "with a dash"),
        ("before:\n  - labels: {names: [a, b]}", 3, "belongs under `after`"),
        ("after:\n  - labels: {names: [a, b], file: c}", 3, "but has names and file"),
        ("after:\n  - labels:\n      names: [a, b, c]", 4, "3 labels, but 'output' has 2 classes"),
        ("after:\n  - labels: {names: [a, '']}", 3, "label 2 is empty"),
        ("after:\n  - labels: {file: absent.txt}", 3, "relative to the recipe's folder"),
        (f"after:\n  - labels: {{file: '{EXAMPLE}:objects/x'}}", 3, "It holds configuration.json"),
        ("after:\n  - labels: {names: [a, b], output: y}", 3, "no output named 'y'"),
        ("after:\n  - boxes: {threshold: 50}", 3, "a number from 0 to 1"),
        ("after:\n  - boxes: {threshold: 0.5}", 3, "not the output of a Yolo2OutputLayer"),
        ("after:\n  - boxes: {threshold:0.5}", 3, "space after the colon"),
        ("before:\n  - image: {height: 4, channels: 3}", 3, "image lacks width"),
        ("before:\n  - image: {height: 4, width: 4, channels: 3}", 3, "gives [batch, 48], but the input 'input' takes"),
        ("before:\n  - scale: {means: [1, 2, 3]}", 3, "for 3 features or channels, but the input 'input' has 2"),
        ("before:\n  - scale: {range: [1, 1]}", 3, "is empty"),
        ("before:\n  - scale: {range: [0, 1], to: [0, 1]}", 3, "to goes with minmax only"),
        ("before:\n  - scale: {standardize: [recipe.yaml, recipe.yaml]}", 3, "not a vector of numbers"),
        ("before:\n  - scale: {range: [0, 1]}\n  - image: {height: 1, width: 2, channels: 1}", 4, "Put it first"),
        ("after:\N{NO-BREAK SPACE}[]\nbefore: []", 3, "no-break spaces"),
        ("autoencoder: encode", 2, "reconstruct, error or decode"),
        ("after:\n\t- labels: {}", 3, "not valid YAML"),
    ],
)
def test_a_mistake_is_told_with_its_line(steps, line, words, tmp_path):
    found, message = refusal(EXAMPLE, tmp_path, steps)
    assert words in message
    assert found == line


@pytest.mark.parametrize(("size", "words"), [(20, "The layers fit height 16 to 17"), (8, "cannot take")])
def test_an_image_size_that_the_layers_cannot_take(size, words, tmp_path):
    line, message = refusal(SIGNS, tmp_path, f"before:\n  - image: {{height: {size}, width: 16, channels: 3}}")
    assert line == 3
    assert words in message


@pytest.mark.filterwarnings("ignore:.*applies after this step")
def test_several_inputs_need_a_name(tmp_path):
    case = cases.load("dl4j/sample_graph")
    first = case.facts["inputs"][0]
    assert (
        f"Say which with `input:`. They are {first!r}"
        in refusal(case.model, tmp_path, "before: [scale: {means: [0]}]")[1]
    )
    model = converted(case.model, tmp_path, f"before: [scale: {{range: [0, 1], bits: 1, input: {first}}}]")
    assert cases.names(model.graph.input) == case.facts["inputs"]
    case.check(model)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "empty"),
        ("# nothing", "empty"),
        ("version: 2\nnovelty: 1", "version 1 only"),
        ("after: []", "lacks version"),
        ("#" * (MAX_YAML_BYTES + 1), "limit of 4 MiB"),
        ("version: " + "[" * 200 + "]" * 200, "levels of nesting"),
    ],
    ids=lambda each: each[:20],
)
def test_what_is_no_recipe(content, words, tmp_path):
    (tmp_path / "recipe.yaml").write_text(content)
    with pytest.raises(ConversionError, match=words) as caught:
        nd4j2onnx.convert(EXAMPLE, recipe=tmp_path / "recipe.yaml")
    assert caught.value.file.startswith(str(tmp_path / "recipe.yaml"))


def test_nothing_is_written_after_a_mistake(tmp_path):
    recipe = written(tmp_path, "after: [labels: {names: [a]}]")
    invoke("convert", EXAMPLE, "--recipe", recipe, "-o", tmp_path / "model.onnx", status=1)
    assert list(tmp_path.iterdir()) == [recipe]


@pytest.mark.parametrize("name", ["recipe.yaml", "labels.txt"])
def test_its_files_are_not_overwritten(name, tmp_path):
    (tmp_path / "labels.txt").write_text("a\nb\n")
    recipe = written(tmp_path, "after: [labels: {file: labels.txt}]")
    with pytest.raises(ConversionError, match="would overwrite an input"):
        nd4j2onnx.convert_file(EXAMPLE, tmp_path / name, recipe=recipe, check=False)
    assert (tmp_path / "labels.txt").read_text() == "a\nb\n"


@pytest.mark.parametrize("unpacked", [False, True])
def test_what_it_uses_is_not_reported_as_left_out(unpacked, tmp_path):
    model = tmp_path / "model.zip"
    model.write_bytes(zipped(MEMBERS | {"objects/labels": "a\nb"}))
    folder, name = tmp_path, "model.zip:objects/labels"
    if unpacked:
        zipfile.ZipFile(model).extractall(tmp_path / "model")
        model, folder, name = tmp_path / "model", tmp_path / "model", "objects/labels"
    with warnings.catch_warnings(action="error"):
        assert "label" in cases.names(converted(model, folder, f"after: [labels: {{file: '{name}'}}]").graph.output)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_recipe_from_windows(encoding, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "labels.txt").write_text("gauche\r\ndroité\r\n", encoding, newline="")
    text = "version: 1\r\nafter:\r\n  - labels: {file: data\\labels.txt}\r\n"
    (tmp_path / "recipe.yaml").write_text(text, encoding, newline="")
    model = nd4j2onnx.convert(EXAMPLE, recipe=tmp_path / "recipe.yaml")
    assert {each.key: each.value for each in model.metadata_props}["labels"] == '["gauche", "droité"]'


def test_paths_do_not_depend_on_the_working_folder(tmp_path, monkeypatch):
    case = cases.load("systems/standardize_with_labels")
    shutil.copytree(case.folder, tmp_path / "elsewhere")
    monkeypatch.chdir(tmp_path)
    case.check(nd4j2onnx.convert(case.model, recipe="elsewhere/recipe.yaml"))


@pytest.mark.parametrize(
    "path",
    sorted(
        [
            *cases.ROOT.glob("*/*/recipe.yaml"),
            *EXAMPLES.glob("*/recipe.yaml"),
            *REPOSITORY.glob("tests/recipes/*/*.yaml"),
        ]
    ),
    ids=lambda path: f"{path.parent.name}/{path.name}",
)
def test_the_json_schema_accepts(path):
    jsonschema.validate(yaml.safe_load(path.read_bytes()), SCHEMA)


@pytest.mark.parametrize("steps", ["befor: []", "after: [labels: {}]", "before: [scale: {range: [0, 1], to: [0, 1]}]"])
def test_the_json_schema_rejects(steps):
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(yaml.safe_load(f"version: 1\n{steps}"), SCHEMA)


def test_the_json_schema_knows_what_the_loader_knows():
    for section, kinds, end in (("before", BEFORE, "input"), ("after", AFTER, "output")):
        steps = SCHEMA["properties"][section]["items"]["properties"]
        known = {name: SCHEMA["$defs"][step["$ref"].rpartition("/")[2]]["properties"] for name, step in steps.items()}
        assert {name: set(keys) for name, keys in known.items()} == {n: {*k.keys, end} for n, k in kinds.items()}
    assert set(SCHEMA["properties"]["autoencoder"]["oneOf"][1]["properties"]) == set(Autoencoder.keys)
