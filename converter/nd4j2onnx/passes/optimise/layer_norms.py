"""Turns a layer normalisation that a framework spelled out into ONNX's own node.

The node is given the centred values, so their mean stays outside it. Some kernels take the variance as a difference of
squares, which a large mean would ruin. It also keeps onnxruntime from SkipLayerNormalization, which is slower on a CPU.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from nd4j2onnx.emit.ir import Inputs, OnnxNode, OnnxValue, Program
from nd4j2onnx.emit.rewriter import Rewriter
from nd4j2onnx.emit.signatures import signature
from nd4j2onnx.passes.influence import before_steps
from nd4j2onnx.passes.optimise.patterns import Uses, filling, made_by, numbers, required
from nd4j2onnx.target.target import Target

_FIRST_OPSET = 17


class _Norm(NamedTuple):
    centred: OnnxValue
    epsilon: float
    gain: OnnxValue | None = None
    bias: OnnxValue | None = None


def fuse_layer_norms(program: Program, target: Target) -> Program:
    nodes = list(program.block.all_nodes())
    if target.opset < _FIRST_OPSET or not any(_deviation(node.outputs[0]) for node in nodes if node.op == "Sqrt"):
        return program
    uses, decisive = Uses(program.block), before_steps(program.block)
    norms: dict[OnnxValue, _Norm] = {}
    for node in nodes:
        if node.op in ("Add", "Div", "Mul") and (result := node.outputs[0]) not in decisive:
            norm = _continued(node, norms, uses) or _standardised(node, uses) or _scaled_and_shifted(node, uses)
            if norm and norm.centred.shape == result.shape:
                norms[result] = norm
    return _NormFuser(program, target, norms).run() if norms else program


class _NormFuser(Rewriter):
    def __init__(self, program: Program, target: Target, norms: dict[OnnxValue, _Norm]) -> None:
        super().__init__(program)
        self._target, self._norms = target, norms

    def rewrite(self, node: OnnxNode, inputs: Inputs) -> Sequence[OnnxValue] | None:
        if not node.outputs or (norm := self._norms.get(node.outputs[0])) is None:
            return None
        b, width = self.builder, _width(norm.centred)
        gain, bias = (each and b.Reshape(each, [width]) for each in (norm.gain, norm.bias))
        operands = [self.new(norm.centred), gain or b.constant(np.ones(width, "float32")), *([bias] if bias else [])]
        outputs = b.add("LayerNormalization", operands, {"epsilon": norm.epsilon}, [node.outputs[0].like()])
        fused = outputs[0].producer
        return outputs if fused and self._target.runs(fused, signature(fused.op, b.opset)) else None


def _continued(node: OnnxNode, norms: dict[OnnxValue, _Norm], uses: Uses) -> _Norm | None:
    """A normalisation, times its gain or plus its bias."""
    for earlier, vector in _either_way(node, "Add", "Mul"):
        norm = norms.get(earlier)
        if norm and not norm.bias and uses.is_read_once(earlier) and _is_per_channel(vector, norm):
            if node.op == "Add":
                return norm._replace(bias=vector)
            return None if norm.gain else norm._replace(gain=vector)
    return None


def _standardised(node: OnnxNode, uses: Uses) -> _Norm | None:
    """centred / deviation, or centred * scale. A gradient reads these factors too, so they would not go."""
    if node.op == "Div":
        norm = _deviation(node.inputs[1])
        return norm if norm and norm.centred is node.inputs[0] and uses.is_read_once(required(node.inputs, 1)) else None
    for centred, scale in _either_way(node, "Mul"):
        if (norm := _scale(scale, uses)) and norm.centred is centred and uses.is_read_once(scale):
            return norm
    return None


def _scaled_and_shifted(node: OnnxNode, uses: Uses) -> _Norm | None:
    """x * scale + (bias - mean * scale), as tf.nn.batch_normalization has it."""
    for scaled, shift in _either_way(node, "Add"):
        if not (difference := uses.private_producer(shift, "Sub")):
            continue
        bias, scaled_mean = required(difference.inputs), required(difference.inputs, 1)
        for x, scale in _either_way(scaled.producer, "Mul"):
            norm = _scale(scale, uses)
            if norm and (centring := norm.centred.producer) and centring.inputs[0] is x and _is_per_channel(bias, norm):
                mean = required(centring.inputs, 1)
                if (mean, scale) in _either_way(scaled_mean.producer, "Mul"):
                    return norm._replace(bias=bias)
    return None


def _scale(value: OnnxValue, uses: Uses) -> _Norm | None:
    """1 / deviation, or that times a gain."""
    if reciprocal := made_by(value, "Reciprocal"):
        return _deviation(reciprocal.inputs[0])
    for inverse, gain in _either_way(value.producer, "Mul"):
        reciprocal = uses.private_producer(inverse, "Reciprocal")
        if reciprocal and (norm := _deviation(reciprocal.inputs[0])) and _is_per_channel(gain, norm):
            return norm._replace(gain=gain)
    return None


def _deviation(value: OnnxValue | None) -> _Norm | None:
    """sqrt(variance + epsilon)."""
    root = made_by(value, "Sqrt")
    for variance, epsilon in _either_way(root and required(root.inputs).producer, "Add"):
        if epsilon.shape == () and (filling(epsilon) or 0) > 0 and (centred := _of_variance(variance)):
            return _Norm(centred, filling(epsilon))
    return None


def _of_variance(variance: OnnxValue) -> OnnxValue | None:
    """The centred values. Keras 3 takes off the square of their own mean, which is 0 but for rounding."""
    hinge = made_by(variance, "Relu")
    correction = hinge and made_by(hinge.inputs[0], "Sub")
    centred = _of_square(_of_mean(correction.inputs[0] if correction else variance))
    if correction and _of_mean(_of_square(correction.inputs[1])) is not centred:
        return None
    centring = made_by(centred, "Sub")
    return centred if centring and _of_mean(centring.inputs[1]) is centring.inputs[0] else None


def _of_square(value: OnnxValue | None) -> OnnxValue | None:
    product = made_by(value, "Mul")
    return product.inputs[0] if product and product.inputs[0] is product.inputs[1] else None


def _of_mean(value: OnnxValue | None) -> OnnxValue | None:
    """The floats whose mean over the last axis this is, if that axis has a known size and stays."""
    mean = made_by(value, "ReduceMean")
    if not mean or len(mean.inputs) < 2 or not mean.attributes.get("keepdims", 1):
        return None
    x = required(mean.inputs)
    is_last = x.shape and numbers(mean.inputs[1]) in ([-1], [len(x.shape) - 1])
    return x if is_last and x.dtype == "float32" and _width(x) else None


def _width(x: OnnxValue) -> int:
    return x.shape[-1] if x.shape and isinstance(x.shape[-1], int) else 0


def _is_per_channel(vector: OnnxValue, norm: _Norm) -> bool:
    array = vector.array
    return array is not None and array.shape[-1:] == (array.size,) == (_width(norm.centred),)


def _either_way(node: OnnxNode | None, *ops: str) -> Iterator[tuple[OnnxValue, OnnxValue]]:
    if node and node.op in ops:
        first, second = required(node.inputs), required(node.inputs, 1)
        yield from ((first, second), (second, first))
