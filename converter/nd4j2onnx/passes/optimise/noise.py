"""Drops the noise of a dropout that keeps everything, as one does whose rate was fixed with --set."""

from __future__ import annotations

import numpy as np

from nd4j2onnx.emit.builder import Builder
from nd4j2onnx.emit.ir import Inputs, OnnxNode, OnnxValue
from nd4j2onnx.passes.optimise.patterns import filling, made_by


def settled(b: Builder, node: OnnxNode, inputs: Inputs) -> OnnxValue | None:
    """For noise in [0, 1), `floor(1 + noise)` is 1 and `noise >= 0` is true."""
    result = node.outputs[0]
    if node.op == "Floor" and (total := made_by(inputs[0], "Add")):
        forms = [(noise, filling(other) == 1) for noise, other in (total.inputs, total.inputs[::-1])]
    else:
        forms = [(inputs[0], filling(inputs[1]) == 0)] if node.op == "GreaterOrEqual" else []
    for noise, is_settled in forms:
        drawn = made_by(noise, "RandomUniform", "RandomUniformLike")
        if (
            is_settled
            and drawn
            and not drawn.attributes.keys() & {"low", "high"}
            and noise
            and noise.shape == result.shape
        ):
            return b.ConstantOfShape(_shape_of(b, drawn), value=np.ones(1, result.dtype))
    return None


def _shape_of(b: Builder, drawn: OnnxNode) -> OnnxValue:
    if drawn.op == "RandomUniform":
        return b.value(list(drawn.attributes["shape"]), "int64")
    model = made_by(drawn.inputs[0], "ConstantOfShape")
    return (model and model.inputs[0]) or b.Shape(drawn.inputs[0])
