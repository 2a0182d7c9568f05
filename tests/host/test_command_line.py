"""The command on Windows, and with streams or temporary space that fail it."""

import errno
import gzip
import os
import shutil
import subprocess
import sys
import tempfile

import pytest

import nd4j2onnx
from nd4j2onnx import ConversionError
from tests.support.command import COMMAND, EXAMPLE, invoke, spawn

linux = pytest.mark.skipif(sys.platform != "linux", reason="uses /dev/full and a POSIX shell")
RECORDED = EXAMPLE.with_suffix(".npz")
# Only click and the command line are deceived: the other libraries would look for Windows's own modules.
ON_WINDOWS = """
import importlib, os, sys, click.core, nd4j2onnx, nd4j2onnx.cli.main

class Posing:
    def __init__(self, module, **claims):
        vars(self).update(claims, _module=module)

    def __getattr__(self, name):
        return getattr(self._module, name)

    def __setattr__(self, name, value):
        setattr(self._module, name, value)

click.core.os = Posing(os, name="nt")
for name, module in list(sys.modules.items()):
    if name.startswith("nd4j2onnx.cli."):
        module.sys = Posing(sys, platform="win32")
if sys.argv[1] == "verify":
    nd4j2onnx.verify = lambda model, **options: sys.exit(f"{model} {options['classpath']}")
sys.stdout.reconfigure(encoding="cp1252")
nd4j2onnx.cli.main.main()
"""


def on_windows(folder, *arguments):
    command = [sys.executable, "-c", ON_WINDOWS, *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", timeout=120)


def test_windows_expands_a_models_pattern_but_not_the_classpath(tmp_path):
    (tmp_path / "lib").mkdir()
    for name in ("lib/a.jar", "lib/b.jar", "model.zip"):
        (tmp_path / name).touch()
    assert on_windows(tmp_path, "verify", "*.zip", "--classpath", "lib/*").stderr == "model.zip lib/*\n"


def test_on_windows_a_name_with_brackets_means_that_file(tmp_path):
    for name in ("model[1].zip", "model1.zip"):
        (tmp_path / name).touch()
    assert on_windows(tmp_path, "verify", "model[1].zip", "--classpath", "lib").stderr == "model[1].zip lib\n"


def test_on_windows_redirected_results_are_utf_8(tmp_path):
    shutil.copyfile(EXAMPLE, tmp_path / "模型.zip")
    assert "模型.onnx" in on_windows(tmp_path, "convert", "模型.zip", "--no-check").stdout


def redirected(redirection, *arguments, **settings):
    command = ["sh", "-c", f'exec "$@" {redirection}', "sh", *COMMAND, *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **settings)


@linux
@pytest.mark.parametrize("redirection", ["2>&-", "2>/dev/full", "<&- >&- 2>&-"])
def test_a_conversion_that_warns_needs_no_standard_stream(tmp_path, redirection):
    assert redirected(redirection, "convert", EXAMPLE, "-o", tmp_path / "warned.ort").returncode == 0
    assert nd4j2onnx.verify(EXAMPLE, data=RECORDED, onnx=tmp_path / "warned.ort")


@linux
@pytest.mark.parametrize("arguments", [["ops", "show", "relu"], ["--help"]])
def test_results_that_cannot_be_printed_are_a_plain_error(arguments):
    result = redirected(">/dev/full", *arguments)
    assert (result.returncode, result.stderr) == (1, f"error: cannot write to standard output: {os.strerror(28)}\n")


def test_a_reader_that_has_left_does_not_change_the_status():
    reading, writing = os.pipe()
    os.close(reading)
    result = subprocess.run([*COMMAND, "ops", "show", "relu"], stdout=writing, stderr=subprocess.PIPE, timeout=120)
    os.close(writing)
    assert (result.returncode, result.stderr) == (0, b"")


@linux
@pytest.mark.parametrize("command", ["inspect", "verify"])
def test_a_full_temporary_folder_is_named(tmp_path, command):
    import resource

    (tmp_path / "m.gz").write_bytes(gzip.compress(EXAMPLE.read_bytes()))
    arguments = [tmp_path / "m.gz"] if command == "inspect" else [EXAMPLE, "--data", RECORDED]
    # The table's cache and byte code would be cut short too.
    settings = {"XDG_CACHE_HOME": str(tmp_path), "PYTHONDONTWRITEBYTECODE": "1", "TMPDIR": str(tmp_path)}
    result = spawn(
        command,
        *arguments,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200)),
        env=os.environ | settings,
    )
    assert (result.returncode, "TMPDIR" in result.stderr, "bug" in result.stderr) == (1, True, False)


def test_no_temporary_folder_at_all(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", None)
    monkeypatch.setattr(tempfile, "_candidate_tempdir_list", lambda: [str(tmp_path / "absent")])
    with pytest.raises(ConversionError, match="TMPDIR"):
        nd4j2onnx.verify(EXAMPLE, data=RECORDED)
    assert "runs in onnxruntime" in nd4j2onnx.convert_file(EXAMPLE, tmp_path / "m.onnx").check


def test_an_exhausted_system_is_not_called_our_bug(monkeypatch):
    def fail(*arguments, **options):
        raise OSError(errno.EMFILE, "Too many open files")

    monkeypatch.setattr("nd4j2onnx.api.inspect", fail)
    assert invoke("inspect", EXAMPLE, status=1).stderr == "error: the system reports: Too many open files\n"


@linux
def test_a_removed_working_folder_is_not_called_our_bug(tmp_path, monkeypatch):
    (tmp_path / "gone").mkdir()
    monkeypatch.chdir(tmp_path / "gone")
    (tmp_path / "gone").rmdir()
    assert "bug" not in invoke("convert", "model.zip", status=1).stderr


@linux
def test_jars_in_a_folder_that_java_cannot_name(tmp_path, monkeypatch):
    (folder := tmp_path / os.fsdecode(b"donn\xe9es")).mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setattr("nd4j2onnx.proof.java.jdk_tool", lambda name: name)
    assert "Copy the jars" in invoke("verify", EXAMPLE, "--classpath", "lib/*", status=1).stderr
