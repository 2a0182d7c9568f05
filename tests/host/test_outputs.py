"""What an output may replace, and what it keeps of the file before it."""

import gzip
import os
import shutil
import stat
import sys
import zipfile
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import onnx
import onnxruntime
import pytest

import nd4j2onnx
from nd4j2onnx import ConversionError, ConversionWarning
from nd4j2onnx.api import atomic
from nd4j2onnx.emit import export
from tests.support.cases import load
from tests.support.command import EXAMPLE, invoke

posix = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX permissions and links")
RECORDED = EXAMPLE.with_suffix(".npz")


def entry(name):
    with zipfile.ZipFile(EXAMPLE) as archive:
        return archive.read(name)


MODELS = {
    "network": EXAMPLE.read_bytes,
    "damaged network": lambda: EXAMPLE.read_bytes()[:500],
    "gzip": lambda: gzip.compress(EXAMPLE.read_bytes()),
    "configuration": lambda: entry("configuration.json"),
    "parameters": lambda: entry("coefficients.bin"),
    "samediff": lambda: load("samediff/swish").model.read_bytes(),
    "graphdef": lambda: load("graphdef/calls_functional").model.read_bytes(),
    "text graphdef": lambda: b'node { name: "x" op: "Placeholder" }',
    "keras": lambda: b"\x89HDF\r\n\x1a\n" + bytes(100),
}


def write(path, **options):
    return nd4j2onnx.convert_file(EXAMPLE, path, **({"check": False} | options))


def write_in_two_files(path, **options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(export, "MAX_FILE_BYTES", 100)
        patch.setattr(export, "SMALL", 0)
        return write(path, **options)


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def assert_gives_dl4js_values(path):
    onnx.load(path)
    with np.load(RECORDED) as recorded:
        (output,) = onnxruntime.InferenceSession(path).run(None, {"input": recorded["in:input"]})
        np.testing.assert_allclose(output, recorded["out:output"], atol=1e-5)


@pytest.mark.parametrize("kind", MODELS)
def test_another_model_is_not_replaced(tmp_path, kind):
    (tmp_path / "a").write_bytes(content := MODELS[kind]())
    assert "would replace this file" in invoke("convert", "-o", tmp_path / "a", EXAMPLE, status=1).stderr
    assert contents(tmp_path) == {"a": content}


@pytest.mark.parametrize(
    "command",
    [
        ["inspect", EXAMPLE, "--weights"],
        ["verify", EXAMPLE, "--data", RECORDED, "--save"],
        ["ops", "export", "relu", "-o"],
    ],
    ids=lambda command: command[0],
)
def test_every_command_spares_a_model_and_replaces_its_own_result(tmp_path, command):
    shutil.copyfile(EXAMPLE, tmp_path / "a.zip")
    assert "would replace this file" in invoke(*command, tmp_path / "a.zip", status=1).stderr
    assert (tmp_path / "a.zip").read_bytes() == EXAMPLE.read_bytes()
    for _ in range(2):
        invoke(*command, tmp_path / "result")


def test_a_batch_spares_a_model_that_is_not_in_it(tmp_path):
    shutil.copyfile(EXAMPLE, tmp_path / "spirals.onnx")
    (result,) = nd4j2onnx.convert_files([EXAMPLE], tmp_path)
    assert "would replace this file" in str(result)


def test_a_large_earlier_result_is_not_taken_for_a_model(tmp_path):
    """Its first bytes, read as a FlatBuffer's offset, point 152 MB into it."""
    write(tmp_path / "m.onnx")
    os.truncate(tmp_path / "m.onnx", 160_000_000)
    write(tmp_path / "m.onnx")
    assert_gives_dl4js_values(tmp_path / "m.onnx")


def test_a_read_only_file_is_not_replaced(tmp_path):
    (tmp_path / "m.onnx").write_bytes(b"earlier")
    (tmp_path / "m.onnx").chmod(0o444)
    with pytest.raises(ConversionError, match="is read-only"):
        write(tmp_path / "m.onnx")
    assert contents(tmp_path) == {"m.onnx": b"earlier"}


@posix
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_permissions_are_kept_and_pass_to_new_external_data(tmp_path, mode):
    (tmp_path / "m.onnx").touch()
    (tmp_path / "m.onnx").chmod(mode)
    os.utime(tmp_path / "m.onnx", (0, 0))
    write_in_two_files(tmp_path / "m.onnx")
    assert [stat.S_IMODE(path.stat().st_mode) for path in tmp_path.iterdir()] == [mode, mode]
    assert all(path.stat().st_mtime > 0 for path in tmp_path.iterdir())


@pytest.mark.skipif(sys.platform == "win32" or os.geteuid(), reason="only the administrator gives files away")
def test_the_owner_is_kept(tmp_path):
    (tmp_path / "m.onnx").touch()
    os.chown(tmp_path / "m.onnx", 1234, 5678)
    write(tmp_path / "m.onnx")
    assert ((tmp_path / "m.onnx").stat().st_uid, (tmp_path / "m.onnx").stat().st_gid) == (1234, 5678)


def test_on_windows_the_staging_folder_inherits_its_access_list(tmp_path, monkeypatch):
    """There os.mkdir turns the mode 0o700 into an owner-only list, and ignores every other."""
    modes, mkdir = [], os.mkdir
    monkeypatch.setattr(atomic, "sys", SimpleNamespace(platform="win32"), raising=False)
    monkeypatch.setattr(os, "mkdir", lambda path, mode: (modes.append(mode), mkdir(path, mode)))
    with atomic.staged(tmp_path / "m.onnx") as path:
        path.touch()
    assert modes == [0o777]


@pytest.mark.parametrize("name", ["m.onnx", "m"])
def test_stale_external_data_is_removed(tmp_path, name):
    write_in_two_files(tmp_path / name)
    write(tmp_path / name)
    assert list(contents(tmp_path)) == [name]


def test_a_file_that_only_has_the_name_of_external_data_stays(tmp_path):
    (tmp_path / "iris.data").write_text("5.1,3.5")
    write(tmp_path / "iris")
    assert (tmp_path / "iris.data").read_text() == "5.1,3.5"


def test_the_external_data_of_a_renamed_model_stays(tmp_path):
    write_in_two_files(tmp_path / "m.onnx")
    (tmp_path / "m.onnx").rename(tmp_path / "old.onnx")
    write(tmp_path / "m.onnx")
    with pytest.raises(ConversionError, match=r"holds the weights of old\.onnx"):
        write_in_two_files(tmp_path / "m.onnx", outputs=["hidden1"])
    assert_gives_dl4js_values(tmp_path / "old.onnx")


@posix
@pytest.mark.parametrize("target", ["real.onnx", "store/real.onnx"])
def test_external_data_written_through_a_link_loads_by_both_names(tmp_path, target):
    (tmp_path / "store").mkdir()
    (tmp_path / "link.onnx").symlink_to(target)
    for _ in range(2):
        summary = write_in_two_files(tmp_path / "link.onnx")
    assert (tmp_path / "link.onnx").is_symlink()
    assert all(map(os.path.isfile, summary.files))
    assert_gives_dl4js_values(tmp_path / "link.onnx")
    assert_gives_dl4js_values(tmp_path / target)
    write(tmp_path / "link.onnx")
    assert not list(tmp_path.rglob("*.data"))


@pytest.mark.parametrize("earlier", [write, write_in_two_files])
def test_a_model_that_is_in_use_keeps_its_own_data(tmp_path, monkeypatch, earlier):
    """Windows refuses to replace a file that a program has open."""
    earlier(tmp_path / "m.onnx")
    before, replace = contents(tmp_path), os.replace

    def replace_unless_open(source, destination):
        if Path(destination) == tmp_path / "m.onnx":
            raise PermissionError(13, "Access is denied")
        replace(source, destination)

    monkeypatch.setattr(os, "replace", replace_unless_open)
    with pytest.raises(ConversionError, match="no program has the file open"):
        write_in_two_files(tmp_path / "m.onnx", outputs=["hidden1"])
    assert contents(tmp_path) == before


def test_a_name_that_onnxruntime_misreads_is_written_with_a_warning(tmp_path):
    with pytest.warns(ConversionWarning, match=r"Rename it to \.onnx"):
        assert "runs in onnxruntime" in write(tmp_path / "a.ort", check=True).check
    assert nd4j2onnx.verify(EXAMPLE, data=RECORDED, onnx=tmp_path / "a.ort")


def test_a_name_that_onnx_takes_for_a_text_format(tmp_path):
    write(tmp_path / "a.json")
    assert nd4j2onnx.verify(EXAMPLE, data=RECORDED, onnx=tmp_path / "a.json")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such names")
@pytest.mark.parametrize(("name", "writer"), [(b"mod\xe8le.onnx", write), (b"m.onnx", write_in_two_files)])
def test_a_working_folder_with_a_latin_1_name(tmp_path, monkeypatch, name, writer):
    folder, name = tmp_path / os.fsdecode(b"donn\xe9es"), os.fsdecode(name)
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setattr("tempfile.tempdir", str(folder))
    assert "runs in onnxruntime" in writer(name, check=True).check
    assert nd4j2onnx.verify(EXAMPLE, data=RECORDED, onnx=folder / name)
    assert nd4j2onnx.verify(EXAMPLE, data=RECORDED, onnx=name)
    assert nd4j2onnx.verify(EXAMPLE, data=RECORDED)
    with pytest.raises(ConversionError, match="not UTF-8"):
        write_in_two_files(os.fsdecode(b"\xe9.onnx"))
