"""What a conversion from the command line imports."""

import re
import subprocess
import sys

import pytest

import nd4j2onnx
from tests.support.command import EXAMPLE

UNUSED = {
    "importlib.metadata",
    "numpy.ma",
    "onnx.compose",
    "onnxruntime",
    "yaml",
    "nd4j2onnx.readers.dl4j.wrapped.streams",
    "nd4j2onnx.readers.tensorflow.model",
    "nd4j2onnx.recipes",
    "nd4j2onnx.surgery.cuts",
}


def test_a_plain_conversion_leaves_out_what_it_does_not_use(tmp_path):
    # This also fills the caches of the table and the targets.
    nd4j2onnx.convert_file(EXAMPLE, tmp_path / "library.onnx", check=False)
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "nd4j2onnx",
        "convert",
        EXAMPLE,
        "-o",
        tmp_path / "command.onnx",
    ]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = set(re.findall(r"\| +(\S+)$", result.stderr, re.M))
    assert "numpy" in imported
    assert not imported & UNUSED
    assert (tmp_path / "command.onnx").read_bytes() == (tmp_path / "library.onnx").read_bytes()


@pytest.mark.parametrize("parts", ["partial_onnx._PARTS", "('renamed',)"])
def test_the_rest_of_onnx_comes_when_it_is_asked_for(parts):
    script = f"""if True:
        from nd4j2onnx.cli import partial_onnx

        partial_onnx._PARTS = {parts}
        partial_onnx.import_onnx_on_demand()
        import onnx

        model = onnx.helper.make_model(onnx.GraphProto(name="empty"))
        assert onnx.load_from_string(model.SerializeToString()) == model
        assert all(hasattr(onnx, name) for name in onnx.__all__) and onnx.__version__[0].isdigit()
        assert not hasattr(onnx, "absent")
    """
    subprocess.run([sys.executable, "-c", script], check=True)
