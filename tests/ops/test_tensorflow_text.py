"""TensorFlow's ops on strings: the forms that are refused, and the cuts behind the ops that read binary data."""

import numpy as np
import onnx
import pytest

import nd4j2onnx
from nd4j2onnx import ConversionError
from tests.support.cases import run
from tests.support.command import invoke, offered
from tests.support.graphdefs import const, node, placeholder

TEXT = placeholder("x", "DT_STRING", "dim { size: -1 }")


def text(name, value):
    return const(name, [], f'string_val: "{value}"', "DT_STRING")


def replacing(pattern, rewrite=""):
    return node("y", "StaticRegexReplace", "x", pattern=f's: "{pattern}"', rewrite=f's: "{rewrite}"')


def parsing(op, **counts):
    features = {"sparse_types": "list {}", "Tdense": "list { type: DT_INT64 }"}
    return node("read", op, "x", **features, **counts, dense_shapes="list { shape { dim { size: 1 } } }")


@pytest.fixture
def saved(tmp_path):
    def save(graph):
        (path := tmp_path / "model.pbtxt").write_text(TEXT + graph, encoding="utf-8")
        return path

    return save


@pytest.mark.parametrize(
    ("graph", "cause"),
    [
        *[
            (replacing(each), "cannot replace by a pattern")
            for each in ["a|b", "^a", "[a][b]", "a*", "a+?", "(?i)a", ""]
        ],
        (replacing("[ab]+", r"\\0"), "refers to a run"),
        (replacing("[ab]", r"\\1"), "or to a group"),
        (node("y", "RegexReplace", "x", "x", "x"), "needs it constant"),
        (node("y", "StringLower", "x", encoding='s: "utf-8"'), "only the default"),
        (text("at", "é") + node("y", "StringSplit", "x", "at"), "not ASCII"),
        (text("at", "") + node("y", "StringSplitV2", "x", "at", maxsplit="i: 1"), "maxsplit and no separator"),
        (placeholder("f") + node("y", "AsString", "f"), "how a float is printed"),
        (placeholder("i", "DT_INT32") + node("y", "AsString", "i", width="i: 4"), "up to a width"),
        (node("y", "UnicodeDecode", "x", input_encoding='s: "UTF-16"'), "strings are UTF-8"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_form_without_an_exact_equal_is_refused(saved, graph, cause):
    with pytest.raises(ConversionError, match=cause):
        nd4j2onnx.convert(saved(graph), outputs=["y"])


@pytest.mark.filterwarnings("ignore::nd4j2onnx.errors.ConversionWarning")
@pytest.mark.parametrize("wrong", ["2.5x", "", "1 2"])
def test_text_that_is_no_number_fails_the_run(saved, wrong):
    model = nd4j2onnx.convert(saved(node("y", "StringToNumber", "x")))
    with pytest.raises(Exception, match="Cast"):
        run(model, {"x": np.array(["1", wrong])})


@pytest.mark.parametrize(
    ("reader", "dtype"),
    [
        (node("read", "DecodeWav", "x"), "float32"),
        (parsing("ParseExample", Nsparse="i: 0"), "int64"),
        (parsing("ParseExampleV2", num_sparse="i: 0"), "int64"),
    ],
    ids=["DecodeWav", "ParseExample", "ParseExampleV2"],
)
def test_reading_binary_data_is_refused_with_a_cut_that_works(saved, tmp_path, reader, dtype):
    graph = reader + const("rows", [2], "int_val: 1 int_val: 0", "DT_INT32") + node("y", "Transpose", "read", "rows")
    command = ["convert", saved(graph), "--outputs", "y", "-o", tmp_path / "out.onnx"]
    refusal = invoke(*command, status=1).output
    assert "only UTF-8" in refusal
    invoke(*command, *offered("--cut-at", refusal))
    read = np.array([[1], [2]], dtype)
    np.testing.assert_array_equal(run(onnx.load(tmp_path / "out.onnx"), {"read": read})["y"], read.T)
