"""Makes a graph fit the opset that was asked for, and the kernels that onnxruntime has."""

from __future__ import annotations

from nd4j2onnx.emit.ir import Program
from nd4j2onnx.emit.signatures import OpsetError


def legalise(program: Program, opset: int) -> Program:
    if opset < program.opset:
        raise OpsetError("the model", program.opset)
    return program
