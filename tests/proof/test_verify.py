import io
import json
import re
import struct

import numpy as np
import pytest

import nd4j2onnx
from nd4j2onnx import ConversionError, ConversionWarning
from nd4j2onnx.proof.comparison import compare, weakness
from nd4j2onnx.proof.spreadsheets import read_csv
from tests.support.cases import load
from tests.support.command import EXAMPLE, invoke

RUN = EXAMPLE.with_suffix(".npz")
X, Y = np.load(RUN)["in:input"][:4], np.load(RUN)["out:output"][:4]


def npy(array):
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()


def nd4j(array):
    """As Nd4j.write writes a Fortran-ordered matrix."""

    def buffer(kind, values):
        texts = [struct.pack(">H", len(text)) + text for text in (b"MIXED_DATA_TYPES", kind)]
        return texts[0] + struct.pack(">q", values.size) + texts[1] + values.tobytes("F")

    return buffer(b"LONG", np.array([2, *array.shape, 1, len(array), 0, 1, 102], ">i8")) + buffer(
        b"FLOAT", array.astype(">f4")
    )


def csv(delimiter=",", mark=".", head="", newline="\n", cell="{}", end="", encoding="utf-8"):
    def write(array):
        rows = [delimiter.join(cell.format(repr(float(x)).replace(".", mark)) for x in row) + end for row in array]
        return (head + newline.join(rows) + newline).encode(encoding)

    return write


FORMS = {
    "npy": npy,
    "npy in double": lambda array: npy(array.astype(">f8")),
    "nd4j": nd4j,
    "plain": csv(),
    "header and BOM": csv(head="größe,y\r\n", newline="\r\n", encoding="utf-8-sig"),
    "Windows-1252": csv(head="größe,y\n", encoding="cp1252"),
    "semicolons and decimal commas": csv(";", ",", head="sep=;\nx;y\n"),
    "quoted decimal commas": csv(",", ",", cell='"{}"'),
    "tabs in UTF-16": csv("\t", encoding="utf-16"),
    "spaces": csv("  "),
    "title, blank rows and columns": csv(head="Run 3,,\n\nx,y,\n", newline="\n,,\n", end=","),
    "pandas heading": csv(head="0,1\n"),
    "old Mac": csv(newline="\r"),
    "pandas index": lambda array: b",0,1\n" + csv(cell="{}")(np.c_[range(len(array)), array]).replace(b".0,", b","),
}


def files(folder, inputs, expected):
    (folder / "x").write_bytes(inputs)
    (folder / "y").write_bytes(expected)
    return {"inputs": folder / "x", "expected": {"output": folder / "y"}}


@pytest.mark.parametrize("form", FORMS)
def test_recorded_values_in_every_form(tmp_path, form):
    (output,) = nd4j2onnx.verify(EXAMPLE, **files(tmp_path, FORMS[form](X), FORMS[form](Y))).outputs
    assert output.matches
    assert output.max_absolute < 1e-5


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"a,b\n", "no row of numbers"),
        (b"1,2\n3,x\n", "line 2: 'x' is not a number"),
        (b"1,2x\n3,4\n5,6\n", "line 1: '2x' is not a number"),
        (b"1,2,cat\n" * 30 + b"3,4\n", "'cat' is not a number"),
        (b"1,2\n3\n", "line 2 has 1 numbers"),
        (b"1,2\n,4\n", "line 2: '' is not a number"),
        (b"1.234;2,5\n", "may separate thousands"),
        (b"1.234;2.500\n", "may separate thousands"),
        (b'"1,234",2\n', "may separate thousands"),
        (b"1,2\n#N/A,4\n", "line 2: '#N/A' is not a number"),
        (b"10%,20%\n3,4\n", "line 1: '10%' is not a number"),
        (b"1,2,3\n", "do not fit input"),
        (npy(np.zeros((2, 3))), "do not fit the input"),
        (npy(np.array([{}], object)), "(?s)not a plain NumPy array.*astype"),
        (npy(np.zeros(2, "<f4")).replace(b"'<f4'", b"(   )"), "not a plain NumPy array"),
        (npy(X)[:-5], "not a plain NumPy array"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_unclear_data_are_refused(tmp_path, content, cause):
    with pytest.raises(ConversionError, match=cause):
        nd4j2onnx.verify(EXAMPLE, **files(tmp_path, content, npy(Y)))


@pytest.mark.filterwarnings("ignore::nd4j2onnx.ConversionWarning")
@pytest.mark.parametrize(
    "name", ["dl4j/sample_graph", "dl4j/sample_masked", "dl4j/sample_normalized", "samediff/model_mlp_adam"]
)
def test_a_run_brings_its_outputs_and_masks(name):
    case = load(name)
    result = nd4j2onnx.verify(case.model, data=case.folder / "run0.npz")
    assert result.matches
    assert [each.name for each in result.outputs] == case.facts["outputs"]


def test_a_mismatch_exits_with_1_and_shows_the_errors(tmp_path):
    wrong = Y.copy()
    wrong[2, 1] += 0.25
    np.savez(tmp_path / "run.npz", input=X, output=wrong)
    text = invoke("verify", EXAMPLE, "--data", tmp_path / "run.npz", status=1).stdout
    for expected in ("MISMATCH", "largest absolute error 0.25, relative", "1 of 8 values", "at [2, 1]"):
        assert expected in text
    assert json.loads(
        invoke("verify", EXAMPLE, "--data", tmp_path / "run.npz", "--atol", "0.3", "--format", "json").stdout
    )["matches"]


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        ({"in:input": X}, "no expected outputs"),
        ({"in:input": X, "out:y": Y}, "'y', which is not an output"),
        ({"out:output": Y}, "no values are given for the input"),
        ({"in:input": X[:0], "out:output": Y[:0]}, "nothing was compared"),
        ({"in:input": X * np.nan, "out:output": Y * np.nan}, "nothing was compared|values do not match"),
        ({"input": X, "outputs": Y}, "no expected outputs"),
    ],
)
def test_an_incomplete_run_never_passes(tmp_path, arrays, cause):
    np.savez(tmp_path / "run.npz", **arrays)
    assert re.search(cause, invoke("verify", EXAMPLE, "--data", tmp_path / "run.npz", status=1).output)


def test_plain_keys_bring_their_masks_too(tmp_path):
    case = load("dl4j/sample_masked")
    np.savez(tmp_path / "run.npz", **case.inputs(), **case.expected())
    assert nd4j2onnx.verify(case.model, data=tmp_path / "run.npz").matches


def test_a_model_with_one_column_takes_decimal_commas():
    assert read_csv(b"price\n1,5\n2\n", 1).tolist() == [[1.5], [2]]
    assert read_csv(b"1,5\n2,0\n", 2).tolist() == [[1, 5], [2, 0]]


def test_what_counts_as_equal():
    def matches(got, expected):
        return compare("y", np.array(got), np.array(expected), None, None).matches

    assert matches([np.nan, np.inf, 1.0], [np.nan, np.inf, 1.0])
    assert not matches([np.nan], [1.0])
    assert not matches([1.0], [np.inf])
    assert not matches([2**60], [2**60 + 1])
    assert not matches([[1.0, 1.0]], [[1.0, 1.0], [1.0, 1.0]])


def test_weak_evidence_is_named():
    assert "saturated" in weakness(np.eye(4))
    assert "constant" in weakness(np.tile([0.3, 0.7], (4, 1)))
    assert weakness(np.array([[0.3, 0.7], [0.6, 0.4]])) is None


def test_an_onnx_file_from_another_model_is_pointed_out(tmp_path):
    nd4j2onnx.convert_file(EXAMPLE, tmp_path / "m.onnx", check=False)
    with pytest.warns(ConversionWarning, match="converted from another file"):
        nd4j2onnx.verify(load("dl4j/sample_dense").model, onnx=tmp_path / "m.onnx", data=RUN)
    assert (
        "not an ONNX model"
        in invoke("verify", EXAMPLE, "--onnx", RUN.parent / "Spirals.java", "--data", RUN, status=1).stderr
    )
