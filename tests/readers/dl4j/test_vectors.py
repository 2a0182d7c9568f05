"""--params in each of its forms. 1.0.0-M2.1 wrote params.txt and params.npy."""

import json

import numpy as np
import pytest

import nd4j2onnx
from nd4j2onnx import ConversionError, ConversionWarning
from nd4j2onnx.readers.dl4j.vectors import read_vector
from tests.support import cases
from tests.support.edited import Edited, read
from tests.support.java import library

CASE = cases.load("dl4j/sample_dense")
TEXT, NPY = CASE.folder / "params.txt", CASE.folder / "params.npy"
# As 0.9.1 wrote it.
EARLY = """{
"filefrom:" "dl4j",
"ordering:" "c",
"shape":\t[1, 4],
"data":
[0.12 ,   -1,234.57 ,   25,000.00 ,     -∞]
}
"""


@pytest.fixture
def configuration(tmp_path):
    path = tmp_path / "conf.json"
    path.write_text(json.dumps(Edited("sample_dense", tmp_path).configuration))
    return path


@pytest.mark.parametrize("params", [TEXT, NPY], ids=["text", "npy"])
def test_files_that_nd4j_wrote(configuration, params):
    CASE.check(nd4j2onnx.convert(configuration, params=params))
    assert {"1.0.0-beta7", "1.0.0-M2.1"} <= set(read(configuration, params=params).releases)


@pytest.mark.parametrize(("shape", "dtype"), [((1, -1), "<f4"), ((-1, 1), ">f4")])
def test_a_row_or_a_column_from_numpy(configuration, tmp_path, shape, dtype):
    np.save(tmp_path / "params.npy", np.load(NPY).reshape(shape).astype(dtype))
    CASE.check(nd4j2onnx.convert(configuration, params=tmp_path / "params.npy"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_text_that_windows_saved_again(configuration, tmp_path, encoding):
    (tmp_path / "params.txt").write_text(TEXT.read_text(), encoding=encoding, newline="\r\n")
    CASE.check(nd4j2onnx.convert(configuration, params=tmp_path / "params.txt"))


def test_text_takes_the_dtype_of_the_configuration(configuration):
    configuration.write_text(configuration.read_text().replace('"FLOAT"', '"DOUBLE"'))
    assert read(configuration, params=TEXT).named["0_W"].array.dtype == np.float64


def test_early_text_groups_its_thousands_and_warns_of_rounding():
    with pytest.warns(ConversionWarning, match="rounded"):
        stored = read_vector(memoryview(EARLY.encode()))
    assert stored.array.tolist() == [[0.12, -1234.57, 25000, -np.inf]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (TEXT.read_bytes()[:-9], "cut off"),
        (TEXT.read_bytes().replace(b".", b","), "numbers"),
        (TEXT.read_bytes().replace(b"E-1", b"x"), "damaged"),
        (NPY.read_bytes()[:-4], "not a plain NumPy array"),
        (b"0.5, 0.25", "Nd4j.writeTxt"),
    ],
    ids=["cut text", "decimal commas", "not a number", "cut npy", "bare numbers"],
)
def test_a_damaged_file_is_refused(content, cause):
    with pytest.raises(ConversionError, match=cause):
        read_vector(memoryview(content))


@pytest.mark.parametrize(("array", "cause"), [(np.ones((2, 3)), "one vector"), (np.array(["1"]), "floating-point")])
def test_an_array_that_is_no_parameters_is_refused(configuration, tmp_path, array, cause):
    np.save(tmp_path / "params.npy", array)
    with pytest.raises(ConversionError, match=cause):
        nd4j2onnx.convert(configuration, params=tmp_path / "params.npy")


def test_verify_hands_text_to_java(configuration):
    assert nd4j2onnx.verify(configuration, params=TEXT, classpath=library("1.0.0-M2.1") / "*")
