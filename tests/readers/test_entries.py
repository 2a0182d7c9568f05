"""What else a zip or a folder holds, beside one model."""

import hashlib
import shutil
import warnings
from pathlib import Path

import pytest

import nd4j2onnx
from nd4j2onnx import ConversionError, ConversionWarning
from tests.support import cases
from tests.support.command import EXAMPLE, invoke, offered
from tests.support.zips import MEMBERS, zipped

pytestmark = pytest.mark.filterwarnings("error::nd4j2onnx.ConversionWarning")


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def packed(members):
    Path("model.zip").write_bytes(zipped(members))
    return "model.zip"


def unpacked(members, folder="model"):
    for name, content in members.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return folder


@pytest.mark.parametrize("form", [packed, unpacked])
def test_entries_that_are_left_out_are_named(form):
    extra = ["mean.bin", "objects/analysis", "objects/labels", "preprocessor.bin"]
    path = form(MEMBERS | dict.fromkeys(extra, b"\xac\xed\x00\x05"))
    with pytest.warns(ConversionWarning, match=f"also holds {', '.join(extra)}, which"):
        summary = str(nd4j2onnx.convert_file(path, "m.onnx", check=False))
    with pytest.warns(ConversionWarning):
        assert nd4j2onnx.inspect(path)["left_out"] == extra
    for text in (summary, invoke("inspect", path).stdout):
        assert ", ".join(extra) in text
        assert "There is no normalizer" not in text


def test_the_entries_of_a_samediff_zip_are_named_too():
    path = packed({"samediff.fb": cases.load("samediff/model_mlp_adam").model.read_bytes(), "labels.txt": b"cat"})
    with pytest.warns(ConversionWarning, match="also holds labels.txt"):
        nd4j2onnx.convert(path)


def test_what_cannot_bear_on_the_answer_is_not_named():
    extra = dict.fromkeys(["updaterState.bin", "updater.bin", "README.md", "old.onnx", "normalizer.bin"], b"1")
    assert nd4j2onnx.inspect(packed(MEMBERS | extra), normalizer=False)["left_out"] == []
    folder = unpacked(MEMBERS | {"better.bin": MEMBERS["coefficients.bin"]})
    assert nd4j2onnx.inspect(folder, params=Path(folder, "better.bin"))["left_out"] == []


@pytest.mark.parametrize("result", ["m.onnx", "a/result.bin"])
def test_a_result_saved_inside_a_model_leaves_its_checksum(result):
    warnings.filterwarnings("ignore", "the folder also holds a/result.bin")
    folder = unpacked(MEMBERS | {"a/README": b"text"})
    nd4j2onnx.convert_file(folder, Path(folder, result), check=False)
    digest = hashlib.sha256(b"".join(content for _, content in sorted(MEMBERS.items()))).hexdigest()
    assert nd4j2onnx.inspect(folder)["sha256"] == digest
    assert nd4j2onnx.verify(folder, onnx=Path(folder, result), data=EXAMPLE.with_suffix(".npz")).matches


def test_a_folder_of_models_gets_a_command_that_works():
    unpacked({"notes.txt": b"hello", "labels.json": b'{"0": "cat"}'}, "my models/2019")
    shutil.copy(EXAMPLE, "my models/2019/a b.zip")
    shutil.copy(cases.load("samediff/model_mlp_adam").model, "my models/2019/c.fb")
    message = invoke("convert", "my models", status=1).stderr
    assert "the folder holds 2 models: a b.zip, c.fb" in message
    invoke(*offered("convert ", message), "--no-check")
    assert sorted(path.name for path in Path("converted").iterdir()) == ["a b.onnx", "c.onnx"]


def test_a_folder_of_unpacked_models_gets_one_too():
    unpacked(MEMBERS, "all/runs/a"), unpacked(MEMBERS, "all/runs/b")
    message = invoke("convert", "all", status=1).stderr
    invoke(*offered("convert ", message), "--no-check")
    assert sorted(path.name for path in Path("converted").iterdir()) == ["a.onnx", "b.onnx"]


def test_a_zip_of_models_is_to_be_unpacked():
    with pytest.raises(ConversionError, match=r"it holds a.zip, b.zip\n.*unpack the zip"):
        nd4j2onnx.convert(packed(dict.fromkeys(["a.zip", "b.zip"], EXAMPLE.read_bytes())))


def test_an_option_without_effect_is_pointed_out():
    with pytest.warns(ConversionWarning, match="--saved-by .* no effect"):
        nd4j2onnx.convert(cases.load("graphdef/scan_v1").model, saved_by="1.0.0-M2.1")
