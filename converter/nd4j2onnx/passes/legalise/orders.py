"""Ops that only compare and pick 64-bit integers, computed on other numbers in the same order. A double would round."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from nd4j2onnx.emit.builder import Builder
from nd4j2onnx.emit.ir import Inputs, OnnxNode, OnnxValue, new_symbol
from nd4j2onnx.emit.signatures import signature
from nd4j2onnx.target.quirks import Quirk
from nd4j2onnx.target.target import Target

_LEAST = -(2**63)
_ORDERING = frozenset({"ArgMax", "ArgMin", "MaxPool", "ReduceMax", "ReduceMin", "TopK", "Unique"})


def in_same_order(b: Builder, target: Target, node: OnnxNode, inputs: Inputs) -> Sequence[OnnxValue] | None:
    if node.op not in _ORDERING or (x := inputs[0]) is None or not _computes_in_int64(target):
        return None
    if x.dtype == "uint64":
        return _signed(b, node, x, inputs[1:])
    return _pooled_ranks(b, target, node, x) if (node.op, x.dtype) == ("MaxPool", "int64") else None


def _computes_in_int64(target: Target) -> bool:
    """Before opset 15, nothing keeps an engine that takes an int64 for a size from doing so."""
    return not (target.has(Quirk.INTEGERS_IN_32_BITS) or (target.has(Quirk.INT64_TAKEN_FOR_SIZE) and target.opset < 15))


def _signed(b: Builder, node: OnnxNode, x: OnnxValue, settings: Inputs) -> list[OnnxValue]:
    """Flipping the top bit takes 0 to the least int64, and back."""
    flipped = b.Add(b.Cast(x, to="int64"), _LEAST)
    outputs = [OnnxValue("int64", each.shape) for each in node.outputs]
    results = b.add(node.op, [flipped, *settings], node.attributes, outputs)
    return [
        b.Cast(b.Add(result, _LEAST), to="uint64") if old.dtype == "uint64" else result
        for result, old in zip(results, node.outputs, strict=True)
    ]


def _pooled_ranks(b: Builder, target: Target, node: OnnxNode, x: OnnxValue) -> list[OnnxValue] | None:
    # The least value comes first, as the maximum of a window that holds only padding.
    cells = b.Concat(np.array([_LEAST]), b.Reshape(x, [-1]), axis=0)
    vectors = [OnnxValue("int64", (new_symbol(),)) for _ in range(3)]
    values, _, ranks = b.add("Unique", [cells], {}, vectors)
    if not (values.producer and target.runs(values.producer, signature("Unique", b.opset))) and values.array is None:
        return None
    ranks = b.Reshape(b.Slice(ranks, [1], [2**63 - 1]), b.Shape(x), allowzero=1)
    (planes,) = b.add("Cast", [ranks], {"to": "float64"}, [OnnxValue("float64", x.shape)])
    outputs = [OnnxValue("float64", node.outputs[0].shape), *(each.like() for each in node.outputs[1:])]
    maxima, *places = b.add("MaxPool", [planes], node.attributes, outputs)
    return [b.Gather(values, b.Cast(b.Max(maxima, 0), to="int64")), *places]
