"""A user's schema file with one op, `mine`, whose rule a test supplies."""

import nd4j2onnx
from nd4j2onnx import ConversionError

ENTRY = "version: 1\nops:\n  - name: mine\n    summary: é\n    inputs: [x]\n    tensorflow: null\n    onnx: null\n"


def checked(folder, content):
    (folder / "mine.yaml").write_bytes(content if isinstance(content, bytes) else content.encode())
    if fault := nd4j2onnx.ops.check(schemas=folder)["mine"]:
        raise ConversionError(fault)
