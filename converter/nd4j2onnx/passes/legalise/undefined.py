"""Reductions that give NaN where the mathematics does. onnxruntime gives a number that looks like an answer."""

from __future__ import annotations

import math

from nd4j2onnx.emit.builder import Builder
from nd4j2onnx.emit.inference import SMALL
from nd4j2onnx.emit.ir import FLOATS, Block, Inputs, OnnxNode, OnnxValue
from nd4j2onnx.passes.influence import operands
from nd4j2onnx.passes.legalise.volumes import follows_a_convolution

_LAYERS = frozenset({"Conv", "ConvTranspose", "GRU", "Gemm", "LSTM", "MatMul", "RNN"})
# These are undefined for some finite operands. Div, Mod and Pow are too, depending on their second.
_PARTIAL = frozenset({"Acos", "Acosh", "Asin", "Atanh", "Log", "Reciprocal", "Sqrt"})


def extremes_that_may_meet_nan(block: Block) -> list[OnnxNode]:
    """A NaN is followed from the inputs, and from where one can arise, up to the next layer with weights.

    So the pooling of a network stays one node.
    """
    clean: set[OnnxValue] = set()

    def is_clean(value: OnnxValue) -> bool:
        if value.array is not None and value.dtype in FLOATS:
            return value.array.size > SMALL or not (value.array != value.array).any()
        return value.dtype not in FLOATS or value in clean

    found = []
    for node in block.all_nodes():
        has_clean_operands = all(map(is_clean, operands(node)))
        if _has_weights(node) or (has_clean_operands and not _is_partial(node)):
            clean.update(node.outputs)
        elif node.op in ("ReduceMax", "ReduceMin"):
            found.append(node)
    return found


def _has_weights(node: OnnxNode) -> bool:
    return node.op in _LAYERS and any(value.array is not None for value in operands(node))


def _is_partial(node: OnnxNode) -> bool:
    if node.op not in ("Div", "Mod", "Pow"):
        return node.op in _PARTIAL or bool(node.blocks())
    second = list(operands(node))[1].array
    if second is None:
        return True
    return bool((second % 1).any() if node.op == "Pow" else (second == 0).any())


def extreme_or_nan(b: Builder, node: OnnxNode, inputs: Inputs) -> list[OnnxValue]:
    """A sum of magnitudes is NaN only if one of them is, even among infinities."""
    total, extreme = (b.add(op, inputs, node.attributes, [node.outputs[0].like()])[0] for op in ("ReduceL1", node.op))
    return [b.Where(b.IsNaN(total), total, extreme)]


def means_that_may_be_empty(block: Block) -> list[OnnxNode]:
    means = (node for node in block.all_nodes() if node.op == "ReduceMean" and node.outputs[0].dtype in FLOATS)
    return [node for node in means if _may_reduce_nothing(node)]


def _may_reduce_nothing(node: OnnxNode) -> bool:
    x, *listed = operands(node)
    sizes = x.shape
    if sizes and listed and listed[0].array is not None and listed[0].array.size:
        axes = [axis % len(sizes) for axis in listed[0].array.tolist()]
        sizes = tuple(sizes[axis] for axis in axes if axis < 2 or not follows_a_convolution(x))
    return sizes is None or any(isinstance(size, str) or size == 0 for size in sizes)


def mean_or_nan(b: Builder, node: OnnxNode, inputs: Inputs) -> list[OnnxValue]:
    """If the operand is empty and the result is not, each of its cells is the mean of nothing."""
    (mean,) = b.add(node.op, inputs, node.attributes, [node.outputs[0].like()])
    return [b.Where(b.Equal(b.Size(inputs[0]), 0), math.nan, mean)]
