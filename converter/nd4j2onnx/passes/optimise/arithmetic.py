"""Drops elementwise steps that change nothing, and names the clamps that runtimes fuse."""

from __future__ import annotations

import numpy as np

from nd4j2onnx.emit import shapes
from nd4j2onnx.emit.builder import Builder
from nd4j2onnx.emit.inference import BROADCASTING, COMPARISONS
from nd4j2onnx.emit.ir import INTEGERS, Inputs, OnnxNode, OnnxValue
from nd4j2onnx.passes.optimise.noise import settled
from nd4j2onnx.passes.optimise.patterns import Simplification, filling, is_never_negative, made_by, required

# An op's neutral number, and the operands at which it is neutral. x * 0 is not here: it is NaN at infinity.
_NEUTRAL = {
    "Add": (0, (1, 0)),
    "Sub": (0, (1,)),
    "Mul": (1, (1, 0)),
    "Div": (1, (1,)),
    "Pow": (1, (1,)),
    "And": (True, (1, 0)),
    "Or": (False, (1, 0)),
}
_FLOAT_WIDTHS = {"float16": 1, "bfloat16": 1, "float32": 2, "float64": 3}


def _broadcasting(b: Builder, node: OnnxNode, inputs: Inputs) -> OnnxValue | None:
    shape = node.outputs[0].shape
    neutral, places = _NEUTRAL.get(node.op, (None, ()))
    for place in places:
        other = required(inputs, 1 - place)
        fits = required(inputs, place).shape == () or (shape is not None and other.shape == shape)
        if fits and filling(inputs[place]) == neutral:
            return other
    if node.op in ("Max", "Min") and (clamped := _clamp(b, node, inputs)):
        return clamped
    return _without_expansions(b, node, inputs)


def _without_expansions(b: Builder, node: OnnxNode, inputs: Inputs) -> OnnxValue | None:
    """An operand need not be expanded to a shape that the others already give the result."""
    shape, operands = node.outputs[0].shape, [value for value in inputs if value]
    for place, value in enumerate(operands):
        if shape is not None and (small := _unexpanded(b, value)):
            trial = [*operands[:place], small, *operands[place + 1 :]]
            if shapes.broadcast([each.shape for each in trial]) == shape:
                operands = trial
    return None if operands == inputs else b.add(node.op, operands, node.attributes, [node.outputs[0].like()])[0]


def _unexpanded(b: Builder, value: OnnxValue) -> OnnxValue | None:
    if (node := made_by(value, "ConstantOfShape")) and "value" in node.attributes:
        return b.constant(node.attributes["value"].reshape(()))
    return node.inputs[0] if (node := made_by(value, "Expand")) else None


def _clamp(b: Builder, node: OnnxNode, inputs: Inputs) -> OnnxValue | None:
    if node.outputs[0].dtype != "float32" or (outer := _bounded(inputs)) is None:
        return None
    x, bound = outer
    earlier = made_by(x, "Min") if node.op == "Max" else made_by(x, "Max", "Relu")
    if earlier and (inner := (required(earlier.inputs), 0.0) if earlier.op == "Relu" else _bounded(earlier.inputs)):
        low, high = (bound, inner[1]) if node.op == "Max" else (inner[1], bound)
        if low <= high:
            return b.Clip(inner[0], low, high)
    return b.Relu(x) if node.op == "Max" and bound == 0 else None


def _bounded(inputs: Inputs) -> tuple[OnnxValue, float] | None:
    """The tensor and the finite scalar, if those are the operands."""
    if len(inputs) == 2:
        for x, bound in (inputs, inputs[::-1]):
            if x and bound and bound.array is not None and bound.shape == () and np.isfinite(bound.array):
                return x, float(bound.array)
    return None


def _cast(b: Builder, node: OnnxNode, inputs: Inputs) -> OnnxValue | None:
    x, to = required(inputs), node.attributes["to"]
    if (earlier := made_by(x, "Cast")) and to != "string" and _widens(required(earlier.inputs).dtype, x.dtype):
        return b.Cast(earlier.inputs[0], to=to)
    if x.dtype == "bool" and to != "string" and (full := made_by(x, "ConstantOfShape")):
        return b.ConstantOfShape(full.inputs[0], value=full.attributes["value"].astype(to))
    return x if x.dtype == to else None


def _widens(source: str, to: str) -> bool:
    """Whether a cast keeps every value and its kind, so that a further cast may as well start from the source."""
    if source in INTEGERS and to in INTEGERS:
        return bool(np.can_cast(source, to))
    if source in _FLOAT_WIDTHS and to in _FLOAT_WIDTHS:
        return _FLOAT_WIDTHS[source] < _FLOAT_WIDTHS[to]
    return source == "bool" and to != "string"


def _involution(b: Builder, node: OnnxNode, inputs: Inputs) -> OnnxValue | None:
    return earlier.inputs[0] if (earlier := made_by(inputs[0], node.op)) else None


def _where(b: Builder, node: OnnxNode, inputs: Inputs) -> OnnxValue | None:
    shape, condition = node.outputs[0].shape, filling(inputs[0])
    if (
        condition is not None
        and shape is not None
        and (chosen := required(inputs, 1 if condition else 2)).shape == shape
    ):
        return chosen
    return _without_expansions(b, node, inputs)


RULES: dict[str, Simplification] = {
    **dict.fromkeys(BROADCASTING | COMPARISONS, _broadcasting),
    "Cast": _cast,
    "Floor": settled,
    "GreaterOrEqual": lambda b, node, inputs: settled(b, node, inputs) or _broadcasting(b, node, inputs),
    "Neg": _involution,
    "Not": _involution,
    "Relu": lambda b, node, inputs: inputs[0] if is_never_negative(inputs[0]) else None,
    "Where": _where,
}
