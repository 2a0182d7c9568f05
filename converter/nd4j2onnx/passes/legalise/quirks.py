"""The forms that mend a target's named quirks."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from nd4j2onnx.emit.builder import Builder
from nd4j2onnx.emit.ir import FLOATS, Inputs, OnnxNode, OnnxValue
from nd4j2onnx.passes.legalise import integers, near_identities
from nd4j2onnx.target.quirks import Quirk
from nd4j2onnx.target.target import Target


class Mend(NamedTuple):
    quirk: Quirk
    # False for the nodes that the form emits, or they would be mended again.
    affects: Callable[[OnnxNode], bool]
    form: Callable[[Builder, OnnxNode, Inputs], Sequence[OnnxValue]]


def find_mend(node: OnnxNode, target: Target) -> Mend | None:
    return next((mend for mend in _MENDS.get(node.op, ()) if _needs(target, mend.quirk) and mend.affects(node)), None)


def _needs(target: Target, quirk: Quirk) -> bool:
    # Where integers must stay within 32 bits, a sum in double is exact, and there is no high half to sum.
    return target.has(quirk) and not (quirk is Quirk.INT64_SUMS_IN_DOUBLE and target.has(Quirk.INTEGERS_IN_32_BITS))


def _half_transpose(value: OnnxValue | None) -> OnnxNode | None:
    """The Transpose of halves that gives the value, directly or through a Cast."""
    node = value.producer if value else None
    if node and node.op == "Cast" and node.inputs[0]:
        node = node.inputs[0].producer
    return node if node and node.op == "Transpose" and node.outputs[0].dtype == "float16" else None


def _follows_half_transpose(node: OnnxNode) -> bool:
    return any(map(_half_transpose, node.inputs))


def _product_of_widened(b: Builder, node: OnnxNode, inputs: Inputs) -> list[OnnxValue]:
    dtype = node.outputs[0].dtype
    wide = "float32" if dtype == "float16" else dtype
    operands = [
        b.Transpose(b.Cast(moved.inputs[0], to=wide), **moved.attributes)
        if (moved := _half_transpose(value))
        else b.Cast(value, to=wide)
        for value in inputs
    ]
    return [b.Cast(b.MatMul(*operands), to=dtype)]


def _widens_a_scalar(node: OnnxNode) -> bool:
    """Whether the result has its axis only from a constant, which a fusion would take for a scalar."""
    (result,) = node.outputs
    is_scalar = [each.shape == () for each in node.inputs if each and each.array is None]
    return result.dtype in FLOATS and result.shape == (1,) and is_scalar == [True]


def _widened_first(b: Builder, node: OnnxNode, inputs: Inputs) -> list[OnnxValue]:
    return b.emit(node.op, *(b.Unsqueeze(each, [0]) if each and each.shape == () else each for each in inputs))


_IDLE = Mend(Quirk.DOUBLES_NEAR_IDENTITY_DROPPED, near_identities.is_nearly_idle, near_identities.kept)
_WIDENING = Mend(Quirk.FUSIONS_DROP_AN_AXIS, _widens_a_scalar, _widened_first)
_MENDS: dict[str, list[Mend]] = {
    **{op: [_IDLE, _WIDENING] for op in near_identities.NEUTRAL},
    "MatMul": [Mend(Quirk.HALF_TRANSPOSE_BEFORE_PRODUCT, _follows_half_transpose, _product_of_widened)],
    "Pow": [Mend(Quirk.INTEGERS_SATURATE, integers.raises_integers, integers.power_by_squaring)],
    "ReduceProd": [Mend(Quirk.INTEGERS_SATURATE, integers.multiplies_integers, integers.product_by_pairs)],
    "ReduceSum": [
        Mend(Quirk.INT64_SUMS_IN_DOUBLE, integers.sums_wide_integers, integers.sum_by_halves),
        Mend(Quirk.INTEGERS_SATURATE, integers.sums_narrow_integers, integers.widened_sum),
    ],
}
