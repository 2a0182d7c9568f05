"""Raw columns and texts as the data of `verify`."""

import numpy as np
import pytest

import nd4j2onnx
from nd4j2onnx import ConversionError
from nd4j2onnx.api.summary import TensorInfo
from nd4j2onnx.proof.columns import read_columns, read_texts
from tests.support.command import EXAMPLE
from tests.support.recipes import written

INPUTS = [
    TensorInfo(name, dtype, ("rows",)) for name, dtype in [("amount", "float64"), ("code", "string"), ("at", "int64")]
]
LABEL, KEPT = TensorInfo("label", "string", (None,)), TensorInfo("kept", "bool", ("rows",))
RUN = np.load(EXAMPLE.with_suffix(".npz"))


def read(folder, content, outputs=(LABEL,)):
    (folder / "rows.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return [
        {name: array.tolist() for name, array in side.items()}
        for side in read_columns(folder / "rows.csv", INPUTS, outputs)
    ]


@pytest.mark.parametrize(
    "content",
    [
        "amount,code,at,label\n1.5,007,9007199254740993,no\n-2,,3,é\n",
        "\ufeffExport\r\n\r\nAT;Code;other;Amount;label\r\n9007199254740993;007;x;1,5;no\r\n;;;;\r\n3;;y;-2;é",
        "amount, code, at, label\n1.5, 007, 9007199254740993, no\n-2, , 3, é\n",
        '"in:amount"\t"in:code"\t"in:at"\t"out:label"\n1.5\t"007"\t9007199254740993\tno\n-2\t""\t3\té\n'.encode(
            "utf-16"
        ),
    ],
)
def test_columns_go_by_their_names_and_text_stays_text(content, tmp_path):
    inputs = {"amount": [1.5, -2], "code": ["007", ""], "at": [9007199254740993, 3]}
    assert read(tmp_path, content) == [inputs, {"label": ["no", "é"]}]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("1,2,3\n", "nor a CSV file whose header names"),
        ("amount,code\n", "no rows below"),
        ("amount,code\n1,a\n,b\n", "line 3: '' in the column 'amount' is not a number"),
        ("amount,code\n1,a,b\n", "line 2 has 3 cells"),
        ("amount,code,amount\n1,a,2\n", "'amount' twice"),
        ('amount,code\n1,"a\n2,b\n', "not valid CSV"),
        ("amount;code\n1.500;a\n", "may separate thousands"),
        ("code\né\n".encode("cp1252"), "UTF-8"),
    ],
)
def test_what_is_ambiguous_is_refused(content, words, tmp_path):
    with pytest.raises(ConversionError, match=words):
        read(tmp_path, content)


@pytest.mark.parametrize("content", ["code,label,kept\na,x,true\nb,-,false\nc,y,true", "code,label\na,x\nb,\nc,y"])
def test_outputs_have_only_the_rows_that_a_filter_kept(content, tmp_path):
    assert read(tmp_path, content, [LABEL, KEPT])[1]["label"] == ["x", "y"]


@pytest.mark.parametrize(
    "content", ['good, very good\r\n\r\nsay "no"\r\n', 'id,text\n1,"good, very good"\n2,\n3,"say ""no"""']
)
def test_texts_are_lines_or_a_column(content, tmp_path):
    (tmp_path / "texts").write_bytes(content.encode())
    assert read_texts(tmp_path / "texts", TensorInfo("text", "string", ("batch",))).tolist() == [
        "good, very good",
        "",
        'say "no"',
    ]


def test_one_csv_holds_a_whole_run(tmp_path):
    recipe = written(tmp_path, "after: [labels: {names: [no, 007]}]")
    labels = [["no", "007"][best] for best in RUN["out:output"].argmax(1)]

    def verified(labels):
        rows = zip(RUN["in:input"].tolist(), RUN["out:output"].tolist(), labels, strict=True)
        lines = [",".join(map(str, [*x, *y, label])) for x, y, label in rows]
        (tmp_path / "run.csv").write_text("\n".join(["input[0],input[1],output[0],output[1],label", *lines]))
        return nd4j2onnx.verify(EXAMPLE, recipe=recipe, data=tmp_path / "run.csv")

    assert [(each.name, each.matches) for each in verified(labels).outputs] == [("output", True), ("label", True)]
    wrong = verified([labels[0], "7", *labels[2:]])
    assert not wrong
    assert f"label: MISMATCH; 1 of 32 texts differ; at [1] it is {labels[1]!r}, not '7'" in str(wrong)


def test_java_cannot_run_a_recipe(tmp_path):
    with pytest.raises(ConversionError, match="runs the network alone"):
        nd4j2onnx.verify(EXAMPLE, recipe=written(tmp_path, ""), classpath=tmp_path)
