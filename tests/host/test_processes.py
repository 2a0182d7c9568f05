"""The child processes of the check and of a batch, on other platforms and inside other programs."""

import contextlib
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import nd4j2onnx
from nd4j2onnx import ConversionError, ConversionWarning
from nd4j2onnx.api.batch import destinations
from nd4j2onnx.host import child
from nd4j2onnx.proof import check
from tests.support.cases import load
from tests.support.command import COMMAND, EXAMPLE, spawn

posix = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX limits and signals")
MACOS = """
    import resource

    def refuse(*arguments):
        raise ValueError("current limit exceeds maximum limit")

    resource.setrlimit = refuse
"""


def checked(folder):
    return nd4j2onnx.convert_file(EXAMPLE, folder / "m.onnx").check


@posix
def test_the_check_runs_where_memory_cannot_be_limited(tmp_path, every_python):
    every_python(MACOS)
    assert "runs in onnxruntime" in spawn("convert", EXAMPLE, "-o", tmp_path / "m.onnx").stdout


@posix
def test_there_the_check_watches_its_memory(tmp_path, every_python, monkeypatch):
    every_python(MACOS)
    monkeypatch.setattr(check, "CHECK_MEMORY_BYTES", 1 << 20)
    with pytest.warns(ConversionWarning, match="GiB of memory"):
        assert "not run" in checked(tmp_path)


@pytest.mark.parametrize("refused", [False, True])
def test_the_check_takes_over_the_process_that_was_started_ahead(tmp_path, monkeypatch, refused):
    started, start = [], subprocess.Popen
    monkeypatch.setattr(
        subprocess, "Popen", lambda *args, **named: started.append(start(*args, **named)) or started[-1]
    )
    with pytest.raises(ConversionError) if refused else contextlib.nullcontext():
        nd4j2onnx.convert_file(EXAMPLE, tmp_path / "m.onnx", outputs=["absent"] if refused else None)
    assert [process.poll() is not None for process in started] == [True]


def test_a_broken_onnxruntime_is_named(tmp_path, monkeypatch):
    (tmp_path / "onnxruntime.py").write_text("raise ImportError('DLL load failed')")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.warns(ConversionWarning, match="ImportError: DLL load failed"):
        assert "not run" in checked(tmp_path)


def test_a_crash_in_loading_is_reported_with_its_last_words(tmp_path, monkeypatch):
    (tmp_path / "onnxruntime.py").write_text("import sys\nSessionOptions = lambda: sys.exit('no AVX here')")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(ConversionError, match=r"status 1 \(no AVX here\)"):
        checked(tmp_path)


def test_what_else_a_child_prints_is_not_taken_for_its_answer(tmp_path, every_python):
    every_python("import atexit; print('Welcome', end='', flush=True); atexit.register(print, 'Goodbye')")
    (summary,) = nd4j2onnx.convert_files([EXAMPLE], tmp_path)
    assert "runs in onnxruntime" in summary.check


def test_a_path_object_on_the_import_path(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path, Path("plugins")])
    assert "runs in onnxruntime" in checked(tmp_path)
    assert nd4j2onnx.convert_files([EXAMPLE], tmp_path, check=False)[0].files


@pytest.fixture
def host_program(tmp_path):
    """It must never be started."""
    program = tmp_path / "uwsgi"
    program.write_text(f"#!/bin/sh\ntouch '{tmp_path}/started'\n")
    program.chmod(0o755)
    yield str(program)
    assert not (tmp_path / "started").exists()


@pytest.mark.parametrize("executable", ["", None, "host"])
def test_an_embedded_python_finds_its_interpreter(tmp_path, monkeypatch, host_program, executable):
    monkeypatch.setattr(sys, "executable", executable and host_program)
    assert "runs in onnxruntime" in checked(tmp_path)


@pytest.mark.parametrize("host", ["frozen", "bare", "broken"])
def test_without_an_interpreter_the_work_is_done_with_a_warning(tmp_path, monkeypatch, host_program, host):
    (tmp_path / "python").write_text("#!/bin/sh\necho 'no standard library' >&2\nexit 3\n")
    (tmp_path / "python").chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(tmp_path / "python") if host == "broken" else host_program)
    monkeypatch.setattr(sys, "frozen", host == "frozen", raising=False)
    for prefix in ("exec_prefix", "base_exec_prefix") if host == "bare" else ():
        monkeypatch.setattr(sys, prefix, str(tmp_path))
    with pytest.warns(ConversionWarning, match="was not run: .*Python"):
        assert checked(tmp_path) == "valid ONNX; not run in onnxruntime"
    with pytest.warns(ConversionWarning, match="not converted in a process of its own"):
        good, bad = nd4j2onnx.convert_files([EXAMPLE, tmp_path / "python"], tmp_path / "out", check=False)
    assert Path(good.files[0]).read_bytes() == (tmp_path / "m.onnx").read_bytes()
    assert isinstance(bad, ConversionError)


def test_a_worker_that_is_killed_leaves_nothing_and_says_why(tmp_path, every_python):
    every_python("""
        import os, sys

        def die_before_renaming(event, arguments):
            if event == "os.rename" and str(arguments[1]).endswith(".onnx"):
                os.write(2, b"out of luck")
                os._exit(9)

        sys.addaudithook(die_before_renaming)
    """)
    (result,) = nd4j2onnx.convert_files([EXAMPLE], tmp_path, check=False)
    assert "status 9 (out of luck)" in str(result)
    assert not list(tmp_path.iterdir())


def test_names_that_macos_takes_for_one_are_told_apart():
    first, second = destinations(["a/caf\u00e9.zip", "b/cafe\u0301.zip"], "out")
    assert (first.name[:2], second.name[:2]) == ("a-", "b-")


def hang_up(folder, models, disposition):
    """Send SIGHUP to a conversion as soon as it has begun its output. Returns its status."""
    command = [*COMMAND, "convert", *models, "-o", f"{folder}/" if models[1:] else folder / "m.onnx"]
    with subprocess.Popen(command, preexec_fn=lambda: signal.signal(signal.SIGHUP, disposition)) as process:
        while not list(folder.iterdir()) and process.poll() is None:
            time.sleep(0.002)
        process.send_signal(signal.SIGHUP)
    return process.returncode


@posix
@pytest.mark.parametrize("models", [[EXAMPLE], [EXAMPLE, load("samediff/swish").model]], ids=["one", "batch"])
def test_a_terminal_that_closes_leaves_no_staging_folder(tmp_path, models):
    # CPython ends by SIGINT if the interruption, though handled, came while it ran a dataclass's generated code.
    assert hang_up(tmp_path, models, signal.SIG_DFL) in (1, -signal.SIGINT)
    assert not list(tmp_path.glob(".*"))


@posix
def test_nohup_is_heeded(tmp_path):
    assert hang_up(tmp_path, [EXAMPLE], signal.SIG_IGN) == 0


def test_a_spare_process_that_has_died_is_replaced(tmp_path, monkeypatch):
    real = child._start

    def start(modules):
        process = real(modules)
        if modules:
            process.kill()
            process.wait()
        return process

    monkeypatch.setattr(child, "_start", start)
    assert "runs in onnxruntime" in checked(tmp_path)
