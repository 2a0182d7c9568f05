"""Scalar factors and divisors that onnxruntime must not fuse into a matrix product.

It multiplies by a divisor's reciprocal, so floor(41 / 41) is 0. Of two scales in a row that both feed products, it
removes the first while the second's product still reads it, and then fails to load the model.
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
    x = _scaled(node)
    return x is not None and x.producer is not None and x.producer.op == "MatMul"


def chained_scales_before_products(block: Block) -> list[OnnxNode]:
    """The second of each such pair."""
    products = [node for node in block.all_nodes() if node.op == "MatMul"]
    factors = {_untransposed(value) for node in products for value in operands(node)}
    scales = {value: x for value in factors if value.producer and (x := _scaled(value.producer))}
    return [value.producer for value, x in scales.items() if value.producer and x in scales]


def _untransposed(value: OnnxValue) -> OnnxValue:
    """onnxruntime first fuses a Transpose into the product."""
    return next(operands(value.producer)) if value.producer and value.producer.op == "Transpose" else value


def _scaled(node: OnnxNode) -> OnnxValue | None:
    """The operand that the node multiplies or divides by a scalar constant."""
    pairs = {"Div": [node.inputs], "Mul": [node.inputs, node.inputs[::-1]]}
    for x, scale in pairs.get(node.op, ()):
        if x and scale and scale.array is not None and scale.array.size == 1 and x.shape == node.outputs[0].shape:
            return x
    return None


def unfused_scale(b: Builder, node: OnnxNode, inputs: Inputs) -> list[OnnxValue]:
    """onnxruntime fuses only direct neighbours."""
    apart = [
        b.Unsqueeze(new, [0]) if old is _scaled(node) else new for old, new in zip(node.inputs, inputs, strict=True)
    ]
    return [b.Squeeze(b.emit(node.op, *apart)[0], [0])]
