"""The check and `verify` in the target's own engine, and what the summary says of other engines."""

import re
import sys
import textwrap

import pytest

from nd4j2onnx.proof.engines import ENGINES, is_installed
from tests.support.command import EXAMPLE, REPOSITORY, invoke
from tests.support.targets import onnxruntime_with

CASES = REPOSITORY / "tests" / "cases" / "dl4j"
PEEPHOLES = CASES / "masked_start_graves_bidirectional"
RUN = EXAMPLE.with_suffix(".npz")
each_engine = pytest.mark.parametrize(
    "engine",
    [pytest.param(name, marks=pytest.mark.skipif(not is_installed(name), reason="not installed")) for name in ENGINES],
)


@pytest.fixture
def fake_tract(tmp_path, monkeypatch):
    """Installs a package whose `run` has the given body."""

    def install(body, on_import=""):
        code = f"""
            import os, numpy
            {on_import}
            class onnx:
                load = into_model = into_runnable = lambda self, *_: self
                to_numpy = lambda self: numpy.zeros_like(self.x)
                def run(self, inputs):
                    self.x = inputs[0]
                    {body}
        """
        (tmp_path / "tract.py").write_text(textwrap.dedent(code))
        monkeypatch.syspath_prepend(tmp_path)
        monkeypatch.delitem(sys.modules, "tract", raising=False)

    return install


def test_the_summary_names_the_engines_that_get_a_default_result_wrong(tmp_path):
    convert = ["convert", PEEPHOLES / "model.zip", "-o", tmp_path / "m.onnx", "--no-check"]
    (line,) = re.findall(r"  engines +(.*)", invoke(*convert).stdout)
    assert re.search(r"openvino \(.*LSTM.*--target openvino", line)
    assert "  engines" not in invoke(*convert, "--target", "openvino").stdout
    assert "  engines" not in invoke("convert", EXAMPLE, *convert[2:]).stdout


@each_engine
def test_the_check_runs_in_the_engine(engine, tmp_path):
    result = invoke("convert", EXAMPLE, "-o", tmp_path / "m.onnx", "--target", engine)
    assert f"runs in onnxruntime and {engine} on sample inputs, with the same values" in result.stdout


@each_engine
def test_verify_runs_in_the_engine_under_other_names(engine):
    result = invoke(
        "verify", EXAMPLE, "--data", RUN, "--target", engine, "--rename", "input=x", "--layout", "output=CN"
    )
    assert f"The model ran in {engine}.\nThe values match." in result.stdout


def test_an_engine_that_is_not_installed(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "tract", None)
    converted = invoke("convert", EXAMPLE, "-o", tmp_path / "m.onnx", "--target", "tract")
    verified = invoke("verify", EXAMPLE, "--data", RUN, "--target", "tract")
    assert "runs in onnxruntime on sample inputs; not run in tract" in converted.stdout
    assert "The model ran in onnxruntime, not in tract." in verified.stdout
    assert "nd4j2onnx[tract]" in converted.stderr
    assert "nd4j2onnx[tract]" in verified.stderr


def test_a_users_own_target_is_not_run(tmp_path):
    result = invoke("convert", EXAMPLE, "-o", tmp_path / "m.onnx", "--target", onnxruntime_with(tmp_path))
    assert "not run in mine" in result.stdout


@pytest.mark.parametrize(
    ("body", "cause"), [("os._exit(134)", "status 134"), ("raise ValueError('no Gemm')", "no Gemm")]
)
def test_an_engine_that_fails_leaves_an_error_and_no_file(fake_tract, tmp_path, body, cause):
    fake_tract(body)
    for command in (["convert", "-o", tmp_path / "m.onnx"], ["verify", "--data", RUN]):
        assert re.search(f"tract cannot run.*{cause}", invoke(*command, EXAMPLE, "--target", "tract", status=1).stderr)
    assert not (tmp_path / "m.onnx").exists()


def test_an_engine_that_gives_other_values(fake_tract, tmp_path):
    fake_tract("return [self]")
    converted = invoke("convert", EXAMPLE, "-o", tmp_path / "m.onnx", "--target", "tract")
    assert "DIFFERENT values" in converted.stdout
    assert "verify --target tract" in converted.stderr
    assert "do not match" in invoke("verify", EXAMPLE, "--data", RUN, "--target", "tract", status=1).stdout


def test_a_broken_installation_does_not_stop_a_conversion(fake_tract, tmp_path):
    fake_tract("pass", on_import="raise ImportError('libGL is missing')")
    result = invoke("convert", EXAMPLE, "-o", tmp_path / "m.onnx", "--target", "tract")
    assert "not run in tract" in result.stdout
    assert "libGL is missing" in result.stderr
