"""A product of matrices takes over the transposes before it and the sum after it."""

from __future__ import annotations

import math

from nd4j2onnx.emit import shapes
from nd4j2onnx.emit.builder import Builder
from nd4j2onnx.emit.inference import SMALL
from nd4j2onnx.emit.ir import Inputs, OnnxNode, OnnxValue
from nd4j2onnx.lazy import storing
from nd4j2onnx.passes.optimise import doubles
from nd4j2onnx.passes.optimise.patterns import RESHAPES, Uses, inverse, made_by, permutation, permuted, required
from nd4j2onnx.passes.optimise.views import reshaped


def product(b: Builder, node: OnnxNode, inputs: Inputs, uses: Uses) -> list[OnnxValue] | None:
    x, w = required(inputs), required(inputs, 1)
    if not _is_matrix(x) or not _is_matrix(w):
        return None
    is_private = uses.is_read_once(w)
    if uses.can_change(w):
        x, w = _reordered_features(b, x, w) or (x, w)
    if is_private and (turned := doubles.weights_first(b, x, w)):
        return turned
    attributes = {}
    if x.dtype == "float32":
        if earlier := _swap(x):
            x, attributes["transA"] = earlier, 1
        if earlier := _swap(w):
            w, attributes["transB"] = earlier, 1
        elif is_private and w.array is not None and w.array.size > SMALL and w.array.strides[0] < w.array.strides[1]:
            # Weights that were stored by columns are written as they lie.
            w, attributes["transB"] = b.constant(w.array.T, w.name), 1
    return b.add("Gemm" if attributes else "MatMul", [x, w], attributes, [node.outputs[0].like()])


def biased(b: Builder, node: OnnxNode, inputs: Inputs, uses: Uses) -> list[OnnxValue] | None:
    result = node.outputs[0]
    if result.dtype != "float32":
        return None
    for place in (0, 1):
        earlier, term = made_by(inputs[place], "Gemm", "MatMul"), required(inputs, 1 - place)
        if not earlier or len(earlier.inputs) > 2 or not uses.private_producer(node.inputs[place], "Gemm", "MatMul"):
            continue
        fits = earlier.outputs[0].shape == result.shape and _broadcasts_to(term, result)
        if fits and all(map(_is_matrix, earlier.inputs)) and earlier.attributes.get("beta", 1) == 1:
            b.origin = earlier.origin
            return b.add("Gemm", [*earlier.inputs, term], earlier.attributes, [result.like()])
    return None


def _is_matrix(value: OnnxValue | None) -> bool:
    return value is not None and value.shape is not None and len(value.shape) == 2 and 0 not in value.shape


def _broadcasts_to(term: OnnxValue, result: OnnxValue) -> bool:
    if term.shape is None or result.shape is None:
        return False
    return all(size in (1, full) for size, full in zip(term.shape[::-1], result.shape[::-1], strict=False))


def _swap(value: OnnxValue) -> OnnxValue | None:
    node = made_by(value, "Transpose")
    return node.inputs[0] if node and permutation(node) == (1, 0) else None


def _reordered_features(b: Builder, x: OnnxValue, w: OnnxValue) -> tuple[OnnxValue, OnnxValue] | None:
    """Where x is a flattened transpose: x flattened as it was before, and w with its rows in that order."""
    flatten = made_by(x, *RESHAPES)
    transpose = flatten and made_by(flatten.inputs[0], "Transpose")
    if not transpose or not (order := permutation(transpose)) or order[0] != 0 or w.array is None:
        return None
    source = required(transpose.inputs)
    features = shapes.static(source.shape and permuted(source.shape, order)[1:])
    if not features or math.prod(features) != len(w.array) or (flat := reshaped(b, source, x.shape)) is None:
        return None
    back = [axis - 1 for axis in inverse(order)[1:]]
    rows = storing.reshaped(w.array, (*features, w.array.shape[1])).transpose(*back, len(back))
    return flat, b.constant(storing.reshaped(rows, w.array.shape), w.name)
