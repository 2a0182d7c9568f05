"""What a conversion from the command line imports."""

import re
import subprocess
import sys

import nd4j2onnx
from tests.support.command import EXAMPLE

UNUSED = {
    "numpy.ma",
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
