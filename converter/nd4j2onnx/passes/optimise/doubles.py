"""Quicker forms in float64, for which onnxruntime has only plain kernels."""

from __future__ import annotations

import functools
import math

from nd4j2onnx.emit.builder import Builder
from nd4j2onnx.emit.ir import Inputs, OnnxNode, OnnxValue
from nd4j2onnx.emit.windows import MAX_SLICES, window_cells
from nd4j2onnx.passes.optimise.patterns import Uses, made_by, operand, required
from nd4j2onnx.passes.optimise.views import transposed

# With fewer rows or columns of weights, the two transposes cost more than is saved.
_LEAST_SIDE = 96


def weights_first(b: Builder, x: OnnxValue, w: OnnxValue) -> list[OnnxValue] | None:
    """A product packs its second operand anew in each run. That had better be a few rows than all the weights."""
    if w.dtype != "float64" or w.array is None or min(w.array.shape) < _LEAST_SIDE:
        return None
    product = b.MatMul(b.constant(w.array.T, w.name), transposed(b, x, (1, 0)))
    return [transposed(b, product, (1, 0))]


def maximum_of_slices(b: Builder, node: OnnxNode, inputs: Inputs, uses: Uses) -> list[OnnxValue] | None:
    """MaxPool visits a cell at a time, and Max takes whole rows."""
    settings, kernel = node.attributes, node.attributes["kernel_shape"]
    is_plain = settings.keys() <= {"kernel_shape", "strides", "dilations"} and len(node.outputs) == 1
    if node.outputs[0].dtype != "float64" or not is_plain or math.prod(kernel) > MAX_SLICES:
        return None
    # A bias and a Relu keep the order of the cells, so they wait until there are fewer.
    relu = uses.private_producer(node.inputs[0], "Relu")
    x = required(inputs)
    if rectified := relu and made_by(x, "Relu"):
        x = required(rectified.inputs)
    convolution = uses.private_producer((relu or node).inputs[0], "Conv") and made_by(x, "Conv")
    bias = operand(convolution.inputs, 2) if convolution else None
    if convolution and bias:
        x = b.add("Conv", convolution.inputs[:2], convolution.attributes, [x.like()])[0]
    strides, dilations = (settings.get(name, [1] * len(kernel)) for name in ("strides", "dilations"))
    for axis, (size, stride, dilation) in enumerate(zip(kernel, strides, dilations, strict=True), start=2):
        x = functools.reduce(b.Max, window_cells(b, x, axis, size, stride, dilation))
    if bias:
        x = b.Add(x, b.Unsqueeze(bias, list(range(1, len(kernel) + 1))))
    return [b.Relu(x) if rectified else x]
