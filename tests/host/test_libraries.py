"""Installed libraries that are older than a model needs."""

import tomllib

import onnx
import pytest

import nd4j2onnx
from nd4j2onnx import ConversionError
from tests.support.command import EXAMPLE, REPOSITORY, spawn

OLD_RUNTIME = """
    import onnx, onnxruntime

    onnxruntime.__version__, load = "1.23.2", onnxruntime.InferenceSession

    def load_as_of_old(content, *settings):
        model = onnx.load_from_string(content) if isinstance(content, bytes) else onnx.load(content)
        if {condition}:
            raise RuntimeError("[ONNXRuntimeError] : 9 : NOT_IMPLEMENTED : Could not find an implementation")
        return load(content, *settings)

    onnxruntime.InferenceSession = load_as_of_old
"""


def test_an_opset_that_onnx_lacks(monkeypatch):
    monkeypatch.setattr(onnx.defs, "onnx_opset_version", lambda: 24)
    with pytest.raises(ConversionError, match=r"knows opsets up to 24, not 25\n.*--opset 24"):
        nd4j2onnx.convert(EXAMPLE, opset=25)


@pytest.mark.parametrize("command", [["convert"], ["verify", "--data", EXAMPLE.with_suffix(".npz")]])
def test_an_opset_that_onnxruntime_lacks(tmp_path, every_python, command):
    every_python(OLD_RUNTIME.format(condition="model.opset_import[0].version > 22"))
    result = spawn(*command, EXAMPLE, "--opset", 24, cwd=tmp_path)
    assert "onnxruntime 1.23.2 runs opsets up to 22, not 24" in result.stderr
    assert (result.returncode, "bug" in result.stderr, list(tmp_path.iterdir())) == (1, False, [])


def test_a_kernel_that_an_old_onnxruntime_lacks(tmp_path, every_python):
    every_python(OLD_RUNTIME.format(condition="True"))
    message = spawn("convert", EXAMPLE, cwd=tmp_path).stderr
    assert ("Upgrade to onnxruntime 1.31" in message, "bug" in message) == (True, False)


def test_every_dependency_has_a_floor_for_ci_to_install():
    project = tomllib.loads((REPOSITORY / "pyproject.toml").read_text("utf-8"))["project"]
    assert [each for each in project["dependencies"] if ">=" not in each] == []
