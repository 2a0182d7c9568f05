"""A convolution or a pooling takes over the Pad before it."""

from __future__ import annotations

import math

from nd4j2onnx.emit.builder import Builder
from nd4j2onnx.emit.ir import Inputs, OnnxNode, OnnxValue
from nd4j2onnx.passes.optimise.patterns import filling, is_never_negative, made_by, numbers, operand, required

WINDOWS = ("AveragePool", "Conv", "LpPool", "MaxPool")


def absorbed(b: Builder, node: OnnxNode, inputs: Inputs) -> list[OnnxValue] | None:
    pad, attributes = made_by(inputs[0], "Pad"), node.attributes
    if pad is None or (amounts := _spatial_amounts(pad)) is None or len(node.outputs) > 1:
        return None
    if attributes.get("auto_pad", "NOTSET") != "NOTSET" or attributes.get("ceil_mode"):
        return None
    own = attributes.get("pads", [0] * len(amounts))
    pads = tuple(first + second for first, second in zip(amounts, own, strict=True))
    x, value = required(pad.inputs), 0 if operand(pad.inputs, 2) is None else filling(pad.inputs[2])
    if x.shape is None or 0 in x.shape or (node.op != "Conv" and not _every_window_meets_the_image(node, pads)):
        return None
    if not _pads_alike(node, x, value):
        return None
    if node.op == "AveragePool":
        attributes = attributes | {"count_include_pad": 1}
    return b.add(node.op, [x, *inputs[1:]], attributes | {"pads": pads}, [node.outputs[0].like()])


def _pads_alike(node: OnnxNode, x: OnnxValue, value: float | None) -> bool:
    """Whether the node's own padding acts as cells of `value` do."""
    if node.op == "MaxPool":
        return value == -math.inf or (value == 0 and is_never_negative(x))
    if node.op == "AveragePool" and any(node.attributes.get("pads", ())):
        return value == 0 and bool(node.attributes.get("count_include_pad"))
    return value == 0


def _spatial_amounts(pad: OnnxNode) -> list[int] | None:
    amounts = numbers(pad.inputs[1])
    if (
        not amounts
        or min(amounts) < 0
        or operand(pad.inputs, 3)
        or pad.attributes.get("mode", "constant") != "constant"
    ):
        return None
    before, after = amounts[: len(amounts) // 2], amounts[len(amounts) // 2 :]
    return None if any(before[:2] + after[:2]) else before[2:] + after[2:]


def _every_window_meets_the_image(pool: OnnxNode, pads: tuple[int, ...]) -> bool:
    kernel = pool.attributes["kernel_shape"]
    is_dense = all(step == 1 for step in pool.attributes.get("dilations", ()))
    return is_dense and all(amount < size for amount, size in zip(pads, 2 * kernel, strict=True))
