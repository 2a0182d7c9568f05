"""Decides whether a single ONNX node may stand in for an op's portable definition."""

from __future__ import annotations

from collections.abc import Sequence

import onnx

from nd4j2onnx.emit.ir import HALVES, OnnxNode, OnnxValue
from nd4j2onnx.emit.signatures import OpsetError, signature
from nd4j2onnx.target.target import Target

_FLOAT_ATTRIBUTES = {onnx.AttributeProto.FLOAT, onnx.AttributeProto.FLOATS}


class DeclinedError(Exception):
    """The node that was on trial may not stand in."""


def may_stand_in(node: OnnxNode, target: Target) -> bool:
    try:
        formal = signature(node.op, target.opset)
    except OpsetError:
        return False
    if not node.attributes.keys() <= formal.attributes.keys() or len(node.inputs) > formal.schema.max_input:
        return False
    # ONNX keeps attributes in float32, their defaults too, which would cost a double its precision.
    if _has_doubles(node.inputs) and not _FLOAT_ATTRIBUTES.isdisjoint(formal.attributes.values()):
        return False
    # The legaliser computes halves in float32 and rounds once, which is better than composing them.
    return target.gap(node, formal) is None and all(
        dtype in HALVES and variable == formal.output(0).variable and target.takes(node.op, parameter, "float32")
        for variable, (parameter, dtype) in target.refused_dtypes(node, formal).items()
    )


def _has_doubles(values: Sequence[OnnxValue | None]) -> bool:
    return any(value is not None and value.dtype == "float64" for value in values)
