"""A sigmoid whose small values are accurate, for where they matter.

onnxruntime's Sigmoid is right to about 1e-7 of 1, not of its result, so it is 0 at -20. That does no harm in a gate or
before a layer. It does before a logarithm, a division or a ranking.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from nd4j2onnx.emit.builder import Builder
from nd4j2onnx.emit.inference import COMPARISONS
from nd4j2onnx.emit.ir import FLOATS, HALVES, Array, Block, Inputs, OnnxNode, OnnxValue
from nd4j2onnx.lazy.arrays import blocks, everywhere, without_repeats
from nd4j2onnx.passes.influence import operands, upstream

# Beside a term of this size, or divided by it, the error stays near 1e-4 of the result.
_SAFE_SIZE = 1e-3
# These tell small numbers apart.
_DISCERNING = frozenset(
    "ArgMax ArgMin Det Hardmax LpNormalization MeanVarianceNormalization NonZero ReduceLogSum Sign TopK Unique".split()
)
# What these give for a small number is not small, or does not depend on it.
_FORGETTING = frozenset(
    "Cos Cosh Exp GRU HardSigmoid LSTM LogSoftmax RNN ReduceLogSumExp Sigmoid Softmax Softplus".split()
)
_LAYERS = frozenset({"Conv", "ConvTranspose", "Gemm", "MatMul"})
# How many nodes back a size is traced.
_DEPTH = 4


def sigmoids_whose_tail_matters(block: Block) -> list[OnnxNode]:
    seeds = [value for node in block.all_nodes() for value in _magnified(node)]
    delicate = upstream(block, seeds, _keeps_small)
    return [node for node in block.all_nodes() if node.op in ("Sigmoid", "Swish") and node.outputs[0] in delicate]


def accurate_sigmoid(b: Builder, node: OnnxNode, inputs: Inputs) -> list[OnnxValue]:
    dtype = node.outputs[0].dtype
    # In a half, the exponential overflows while the result is still above 0.
    x = b.Cast(inputs[0], to="float32" if dtype in HALVES else dtype)
    denominator = b.Add(b.Exp(b.Mul(x, -node.attributes.get("alpha", 1.0))), 1)
    return [b.Cast(b.Div(x if node.op == "Swish" else 1, denominator), to=dtype)]


def _magnified(node: OnnxNode) -> Iterator[OnnxValue]:
    """The operands in which an error of 1e-7 can show in the node's result."""
    given = list(operands(node))
    if node.op == "Mul":
        yield from (value for value, factor in (given, given[::-1]) if _may_be_large(factor))
    elif node.op in COMPARISONS:
        yield from given if max(map(_least, given)) < _SAFE_SIZE else ()
    elif node.op in _DISCERNING or _divides_by_little(node):
        yield from given
    elif node.op == "Cast" and node.outputs[0].dtype not in FLOATS:
        yield from given if node.outputs[0].dtype in ("bool", "string") else ()


def _divides_by_little(node: OnnxNode) -> bool:
    """Whether the node, or its slope, has a divisor that can be near 0."""
    given = list(operands(node))
    if node.op == "Sqrt":
        return _least(node.outputs[0]) < _SAFE_SIZE
    if node.op == "Pow":
        exponent = given[1].array
        if exponent is None or exponent.size != 1:
            return _least(given[0]) < _SAFE_SIZE
        return float(exponent.item()) < 1 and _least(given[0]) ** min(abs(float(exponent.item())), 1) < _SAFE_SIZE
    if node.op in ("InstanceNormalization", "LayerNormalization"):
        return bool(node.attributes.get("epsilon", 1e-5) < _SAFE_SIZE**2)
    return node.op in ("Div", "Log", "Reciprocal") and _least(given[-1]) < _SAFE_SIZE


def _may_be_large(factor: OnnxValue) -> bool:
    if factor.array is not None:
        return factor.dtype in FLOATS and bool(np.max([0, *_sizes(np.max, factor.array)]) > 1 / _SAFE_SIZE)
    node = factor.producer
    return node is not None and (node.op == "Exp" or (node.op != "Sqrt" and _divides_by_little(node)))


def _least(value: OnnxValue, depth: int = _DEPTH) -> float:
    """The size below which the value does not fall, short of cancelling. 0 where none is known."""
    node = value.producer
    if value.dtype not in FLOATS:
        return 1
    if value.array is not None:
        return float(np.min(_sizes(np.min, value.array))) if value.array.size else 0
    if node is None or depth == 0:
        return 0
    if node.op in ("Add", "Sub"):
        return max(_least(term, depth - 1) for term in operands(node))
    if node.op in ("Clip", "Max"):
        bounds = node.inputs[1:2] if node.op == "Clip" else node.inputs
        arrays = [bound.array for bound in bounds if bound and bound.array is not None and bound.array.size]
        return max([0, *(float(array.min()) for array in arrays)])
    if node.op == "Sqrt":
        return math.sqrt(_least(next(operands(node)), depth - 1))
    return _least(next(operands(node)), depth - 1) if node.op == "Cast" else 0


def _sizes(extreme: Callable[[Array], Any], array: Array) -> list[float]:
    """The least or the greatest size in each block."""
    return [float(extreme(np.abs(block))) for _, block in blocks(without_repeats(array)) if block.size]


def _keeps_small(node: OnnxNode) -> bool:
    if node.op in _LAYERS:
        # Weights of both signs cancel, which loses as much as the sigmoid does.
        return all(
            value.array is None or everywhere(lambda block: ~(block < 0), value.array) for value in operands(node)
        )
    return node.op not in _FORGETTING and _least(node.outputs[0]) < _SAFE_SIZE
