"""Arithmetic in double with a constant that is 1 or 0 only in float32. onnxruntime takes it for idle, and drops it."""

from __future__ import annotations

import numpy as np

from nd4j2onnx.emit.builder import Builder
from nd4j2onnx.emit.ir import Inputs, OnnxNode, OnnxValue

NEUTRAL = {"Add": 0, "Sub": 0, "Mul": 1, "Div": 1}


def is_nearly_idle(node: OnnxNode) -> bool:
    candidates = node.inputs if node.op in ("Add", "Mul") else node.inputs[1:]
    return any(_rounds_to(value, NEUTRAL[node.op]) for value in candidates)


def _rounds_to(value: OnnxValue | None, neutral: int) -> bool:
    if value is None or value.dtype != "float64" or value.array is None or value.array.size != 1:
        return False
    number = value.array.item()
    return bool(0 < abs(number - neutral) < 1 and np.float32(number) == neutral)


def kept(b: Builder, node: OnnxNode, inputs: Inputs) -> list[OnnxValue]:
    """Each form gives the same bits."""
    x, y = inputs
    if node.op in ("Add", "Sub"):
        return [b.Sum(x, y if node.op == "Add" else b.Neg(y))]
    x, y = (x, y) if _rounds_to(y, 1) else (y, x)
    return [b.Neg(b.emit(node.op, x, b.Neg(y))[0])]
