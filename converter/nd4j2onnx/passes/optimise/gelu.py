"""Writes the erf of a GELU as 1 + erf(x / sqrt(2)), the one spelling that onnxruntime fuses."""

from __future__ import annotations

import numpy as np

from nd4j2onnx.emit.builder import Builder
from nd4j2onnx.emit.ir import Inputs, OnnxNode, OnnxValue
from nd4j2onnx.passes.optimise.patterns import Simplification, filling, made_by, required

_ROOT_OF_TWO, _ROOT_OF_A_HALF = float(np.float32(2**0.5)), float(np.float32(0.5**0.5))


def _erf(b: Builder, node: OnnxNode, inputs: Inputs) -> OnnxValue | None:
    product = made_by(inputs[0], "Mul")
    for x, factor in (product.inputs, product.inputs[::-1]) if product else ():
        if _is_float(factor, _ROOT_OF_A_HALF):
            return b.Erf(b.Div(x, _ROOT_OF_TWO))
    return None


def _complement(b: Builder, node: OnnxNode, inputs: Inputs) -> OnnxValue | None:
    """1 - erf(-x / sqrt(2))."""
    erf = made_by(inputs[1], "Erf")
    quotient = erf and made_by(erf.inputs[0], "Div")
    negation = quotient and _is_float(quotient.inputs[1], _ROOT_OF_TWO) and made_by(quotient.inputs[0], "Neg")
    if negation and _is_float(inputs[0], 1):
        return b.Add(b.Erf(b.Div(required(negation.inputs), _ROOT_OF_TWO)), 1)
    return None


def _is_float(value: OnnxValue | None, number: float) -> bool:
    return value is not None and value.dtype == "float32" and value.shape == () and filling(value) == number


RULES: dict[str, Simplification] = {"Erf": _erf, "Sub": _complement}
