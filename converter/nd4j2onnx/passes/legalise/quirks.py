"""The forms that mend a target's named quirks."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from nd4j2onnx.emit.builder import Builder
from nd4j2onnx.emit.ir import Node, Value
from nd4j2onnx.passes.legalise.dtypes import HOLDERS
from nd4j2onnx.target.quirks import Quirk
from nd4j2onnx.target.target import Target


class Mend(NamedTuple):
    quirk: Quirk
    # False for the nodes that the form emits, or they would be mended again.
    affects: Callable[[Node], bool]
    form: Callable[[Builder, Node, list[Value | None]], Sequence[Value]]


def find_mend(node: Node, target: Target) -> Mend | None:
    return next((mend for mend in _MENDS.get(node.op, ()) if target.has(mend.quirk) and mend.affects(node)), None)


def _half_transpose(value: Value | None) -> Node | None:
    """The Transpose of halves that gives the value, directly or through a Cast."""
    node = value.producer if value else None
    if node and node.op == "Cast" and node.inputs[0]:
        node = node.inputs[0].producer
    return node if node and node.op == "Transpose" and node.outputs[0].dtype == "float16" else None


def _follows_half_transpose(node: Node) -> bool:
    return any(map(_half_transpose, node.inputs))


def _product_of_widened(b: Builder, node: Node, inputs: list[Value | None]) -> list[Value]:
    dtype = node.outputs[0].dtype
    wide = "float32" if dtype == "float16" else dtype
    operands = [
        b.Transpose(b.Cast(moved.inputs[0], to=wide), **moved.attributes)
        if (moved := _half_transpose(value))
        else b.Cast(value, to=wide)
        for value in inputs
    ]
    return [b.Cast(b.MatMul(*operands), to=dtype)]


def _sums_wide_integers(node: Node) -> bool:
    """A sum in double is exact for counts and other values that were widened from a narrower dtype."""
    value = node.inputs[0]
    source = value.producer.inputs[0] if value and value.producer and value.producer.op == "Cast" else None
    is_widened = source is not None and "int64" in HOLDERS.get(source.dtype, ())
    return node.outputs[0].dtype == "int64" and not is_widened


def _sum_by_halves(b: Builder, node: Node, inputs: list[Value | None]) -> list[Value]:
    """Sums the high and the low half of an int64 apart, each of which a double holds."""
    high = b.Div(inputs[0], 2**32)
    halves = high, b.Sub(inputs[0], b.Mul(high, 2**32))
    sums = [
        b.Cast(b.ReduceSum(b.Cast(half, to="float64"), *inputs[1:], **node.attributes), to="int64") for half in halves
    ]
    return [b.Add(b.Mul(sums[0], 2**32), sums[1])]


_MENDS: dict[str, list[Mend]] = {
    "MatMul": [Mend(Quirk.HALF_TRANSPOSE_BEFORE_PRODUCT, _follows_half_transpose, _product_of_widened)],
    "ReduceSum": [Mend(Quirk.INT64_SUMS_IN_DOUBLE, _sums_wide_integers, _sum_by_halves)],
}
