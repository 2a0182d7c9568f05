"""A division of the least integer by -1 that wraps around. In onnxruntime it traps, which ends the process."""

from __future__ import annotations

import numpy as np

from nd4j2onnx.emit.builder import Builder
from nd4j2onnx.emit.inference import SMALL
from nd4j2onnx.emit.ir import SIZE_OPS, Block, Inputs, OnnxNode, OnnxValue
from nd4j2onnx.lazy.arrays import in_memory
from nd4j2onnx.passes.influence import operands

# Narrower integers are widened before they are divided.
_TRAPPING = ("int32", "int64")
# These give counts if their first operand holds counts, and the next if all their operands do.
_OF_FIRST = frozenset("Cast Expand Gather ReduceProd Reshape Slice Split Squeeze Unsqueeze".split())
_OF_ALL = frozenset("Add Concat Div Max Min Mul Range".split())


def divisions_that_may_overflow(block: Block) -> list[OnnxNode]:
    divisions = [node for node in block.all_nodes() if node.op == "Div" and _may_overflow(node)]
    counts = _counts(block) if divisions else set()
    return [node for node in divisions if counts.isdisjoint(operands(node))]


def _may_overflow(node: OnnxNode) -> bool:
    x, divisor = operands(node)
    return x.dtype in _TRAPPING and _may_hold(divisor, -1) and _may_hold(x, int(np.iinfo(x.dtype).min))


def _may_hold(value: OnnxValue, number: int) -> bool:
    return value.array is None or bool((in_memory(value.array) == number).any())


def _counts(block: Block) -> set[OnnxValue]:
    """What is computed from sizes and is never negative."""
    counts: set[OnnxValue] = set()

    def is_count(value: OnnxValue) -> bool:
        if value.array is None:
            return value in counts
        return value.dtype in _TRAPPING and value.array.size <= SMALL and bool((in_memory(value.array) >= 0).all())

    for node in block.all_nodes():
        if (
            node.op in SIZE_OPS
            or (node.op in _OF_FIRST and next(operands(node)) in counts)
            or (node.op in _OF_ALL and all(map(is_count, operands(node))))
        ):
            counts.update(node.outputs)
    return counts


def wrapping_division(b: Builder, node: OnnxNode, inputs: Inputs) -> list[OnnxValue]:
    """Divides by 1 in place of -1, and negates."""
    x, divisor = inputs
    dtype = node.outputs[0].dtype
    sign = b.Where(b.Equal(divisor, -1), np.array(-1, dtype), np.array(1, dtype))
    return [b.Mul(b.Div(x, b.Mul(divisor, sign)), sign)]
