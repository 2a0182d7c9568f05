import os
import shutil
import subprocess
import sys

import onnx
import pytest

import nd4j2onnx
from nd4j2onnx.api.batch import destinations
from tests.support.cases import load
from tests.support.command import COMMAND, EXAMPLE, invoke


def test_many_models_go_on_past_a_failure(tmp_path):
    (tmp_path / "broken.zip").write_bytes(b"PK\3\4")
    case = load("samediff/model_mlp_adam")
    result = invoke(
        "convert", EXAMPLE, tmp_path / "broken.zip", case.model, "-o", tmp_path / "out", "--no-check", status=1
    )
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["model.onnx", "spirals.onnx"]
    assert "2 converted, 1 refused" in result.stdout
    assert "broken.zip: the zip is cut off" in result.stderr
    case.check(onnx.load(tmp_path / "out" / "model.onnx"))


def test_python_gets_the_same_summary_as_for_one_model(tmp_path):
    (summary,) = nd4j2onnx.convert_files([EXAMPLE], tmp_path, check=False, outputs=["hidden1"])
    assert summary == nd4j2onnx.convert_file(EXAMPLE, tmp_path / "spirals.onnx", check=False, outputs=["hidden1"])


def test_models_of_one_name_do_not_overwrite_each_other():
    paths = destinations(["a/model.zip", "b/model.zip", "b/Model.fb", "c.pb.gz"], "out")
    assert [path.name for path in paths] == ["a-model.onnx", "b-model.onnx", "b-Model-2.onnx", "c.onnx"]


def test_no_model_of_the_batch_is_overwritten(tmp_path):
    model = shutil.copy(EXAMPLE, tmp_path / "a.onnx")
    (result,) = nd4j2onnx.convert_files([model], tmp_path)
    assert "would overwrite" in str(result)


@pytest.mark.skipif(sys.platform == "win32", reason="uses a pseudo-terminal")
def test_a_terminal_sees_progress(tmp_path):
    ours, theirs = os.openpty()
    subprocess.run([*COMMAND, "convert", *[EXAMPLE] * 3, "-j", "1", "-o", tmp_path], stderr=theirs, check=True)
    assert b" of 3 done" in os.read(ours, 1 << 16)
    os.close(ours)
    os.close(theirs)
