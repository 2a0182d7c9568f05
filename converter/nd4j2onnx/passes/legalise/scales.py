"""A division after a matrix product that stays a division, where a step such as Floor would show the difference.

onnxruntime multiplies the product by the reciprocal instead, so floor(41 / 41) is 0.
"""

from __future__ import annotations

from nd4j2onnx.emit.builder import Builder
from nd4j2onnx.emit.ir import Block, Inputs, OnnxNode, OnnxValue
from nd4j2onnx.passes.influence import before_steps, operands


def divided_products_before_steps(block: Block) -> list[OnnxNode]:
    divisions = [node for node in block.all_nodes() if node.op == "Div" and _divides_a_product(node)]
    decisive = before_steps(block) if divisions else set()
    return [node for node in divisions if node.outputs[0] in decisive]


def _divides_a_product(node: OnnxNode) -> bool:
    x, divisor = operands(node)
    is_product = x.producer is not None and x.producer.op == "MatMul"
    is_scalar = divisor.array is not None and divisor.array.size == 1
    return is_product and is_scalar and x.shape == node.outputs[0].shape


def unfused_division(b: Builder, node: OnnxNode, inputs: Inputs) -> list[OnnxValue]:
    """onnxruntime fuses only direct neighbours."""
    return [b.Squeeze(b.Div(b.Unsqueeze(inputs[0], [0]), inputs[1]), [0])]
