"""Arithmetic in float16 that rounds after each op, where a step such as Floor would show the difference.

onnxruntime computes a run of such ops in float and rounds once, so floor(3 / 0.3) is 9 where it should be 10.
"""

from __future__ import annotations

from nd4j2onnx.emit.builder import Builder
from nd4j2onnx.emit.inference import BROADCASTING, UNARY
from nd4j2onnx.emit.ir import Block, Inputs, OnnxNode, OnnxValue
from nd4j2onnx.passes.influence import before_steps, operands, steps

_COMPUTING = UNARY | BROADCASTING | {"Clip", "CumSum", "Gemm", "MatMul", "Where"}


def halves_before_steps(block: Block) -> list[OnnxNode]:
    halves = [node for node in block.all_nodes() if any(value.dtype == "float16" for value in operands(node))]
    if not halves:
        return []
    decisive, jumping = before_steps(block), set(steps(block))
    return [
        node
        for node in halves
        if (node in jumping and node.op != "Cast")
        or (node.outputs[0] in decisive and (node.op in _COMPUTING or node.op.startswith("Reduce")))
    ]


def rounded(b: Builder, node: OnnxNode, inputs: Inputs) -> list[OnnxValue]:
    """onnxruntime drops the casts that it adds itself, but keeps these."""
    old = node.outputs[0]
    wide = [b.Cast(value, to="float32") if value and value.dtype == "float16" else value for value in inputs]
    result = OnnxValue("float32" if old.dtype == "float16" else old.dtype, old.shape)
    return [b.Cast(b.add(node.op, wide, node.attributes, [result])[0], to=old.dtype)]
