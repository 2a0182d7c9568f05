"""The step `labels`."""

import json
import struct

import numpy as np
import pytest

import nd4j2onnx
from tests.support import cases
from tests.support.command import EXAMPLE
from tests.support.edited import Edited, text
from tests.support.recipes import converted, refusal
from tests.support.zips import MEMBERS, zipped

RUN = np.load(EXAMPLE.with_suffix(".npz"))
STREAM = b"\xac\xed\x00\x05"


def java_string(content):
    return b"t" + text(content)


def java_array(*items):
    description = b"r" + text("[Ljava.lang.String;") + bytes.fromhex("add256e7e91d7b47 02 0000") + b"xp"
    return b"u" + description + struct.pack(">i", len(items)) + b"".join(map(java_string, items))


def assert_labelled(model, names):
    labels = cases.run(model, {"input": RUN["in:input"]})["label"]
    assert labels.tolist() == [names[best] for best in RUN["out:output"].argmax(1)]
    assert set(labels) == set(names)
    assert json.loads({each.key: each.value for each in model.metadata_props}["labels"]) == names


@pytest.mark.parametrize("names", [["no", "on"], ["007", "1.50"], ["null", "~"], ["2024-01-02", "1e3"], ["=", "猫"]])
def test_a_label_stays_the_text_that_was_typed(names, tmp_path):
    assert_labelled(converted(EXAMPLE, tmp_path, f"after:\n  - labels: {{names: [{', '.join(names)}]}}"), names)


@pytest.mark.parametrize(
    "content",
    [
        b"no, really\n007\n",
        b"\xef\xbb\xbf no, really \r\n007\r\n\r\n",
        "no, really\r007".encode("utf-16"),
        b'[\n "no, really",\n "007"\n]',
        b'"no, really",007\n',
        STREAM + java_string("no, really\n007"),
        STREAM + java_array("no, really", "007"),
    ],
)
def test_labels_from_a_file_or_a_zip(content, tmp_path):
    (tmp_path / "labels").write_bytes(content)
    (tmp_path / "model.zip").write_bytes(zipped(MEMBERS | {"objects/labels": content}))
    for model, name in ((EXAMPLE, "labels"), (tmp_path / "model.zip", "model.zip:objects/labels")):
        assert_labelled(converted(model, tmp_path, f"after: [labels: {{file: '{name}'}}]"), ["no, really", "007"])


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"a\n\nb", "label 2 is empty"),
        (b'{"0": "a", "1": "b"}', "not a list of strings"),
        ("é\nb".encode("cp1252"), "Save the file as UTF-8"),
        (b'["a", "\\ud800"]', "not text"),
        (b'// classes\n["a", "b"]', "other lines around"),
        (STREAM + b"p", "not text"),
    ],
)
def test_a_file_that_holds_no_labels(content, words, tmp_path):
    (tmp_path / "labels").write_bytes(content)
    assert words in refusal(EXAMPLE, tmp_path, "after: [labels: {file: labels}]")[1]


def test_a_row_with_nan_has_no_label(tmp_path):
    edited = Edited("sample_dense", tmp_path)
    x, scores = edited.case.inputs()["input"], edited.case.expected()["output"]
    x[0] = np.nan
    names = list("abcdefgh"[: scores.shape[1]])
    labels = cases.run(converted(edited.save(), tmp_path, f"after: [labels: {{names: {names}}}]"), {"input": x})[
        "label"
    ]
    assert labels.tolist() == ["", *(names[best] for best in scores.argmax(1)[1:])]


@pytest.mark.parametrize("name", ["sample_stepped", "depthwise_nhwc_same_multiplier"])
def test_each_step_or_pixel_gets_a_label(name, tmp_path):
    case, axis = cases.load(f"dl4j/{name}"), -1 if "nhwc" in name else 1
    scores = case.expected()["output"]
    names = [f"class{index}" for index in range(scores.shape[axis])]
    labels = cases.run(converted(case.model, tmp_path, f"after: [labels: {{names: {names}}}]"), case.inputs())["label"]
    assert labels.ndim > 1
    np.testing.assert_array_equal(labels, np.array(names, object)[scores.argmax(axis)])


def test_one_unit_stands_for_two_classes(tmp_path):
    case = cases.load("systems/one_unit")
    assert set(case.expected()["label"]) == {"low", "high"}
    assert (
        "The label is 'high' where 'output' is above 0.5." in nd4j2onnx.inspect(case.model, **case.options())["notes"]
    )


def test_one_label_is_too_few_for_one_unit(tmp_path):
    assert "takes two labels" in refusal("systems/one_unit", tmp_path, "after:\n  - labels: {names: [spam]}")[1]


def test_scores_without_an_axis_of_classes(tmp_path):
    case = next(each for each in cases.every("dl4j/*") if "OCNNOutputLayer" in each.facts["uses"])
    assert "without an axis of classes" in refusal(case.model, tmp_path, "after: [labels: {names: [a, b]}]")[1]
