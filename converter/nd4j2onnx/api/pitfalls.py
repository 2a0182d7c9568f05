"""Finds the nodes of a default result that another engine is known to compute wrongly."""

from __future__ import annotations

from nd4j2onnx.emit.ir import Program
from nd4j2onnx.emit.signatures import signature
from nd4j2onnx.target.builtin import DEFAULT_TARGET, builtin_targets
from nd4j2onnx.target.files import load_target
from nd4j2onnx.target.target import Target


def wrong_elsewhere(program: Program) -> dict[str, list[str]]:
    """The ONNX ops, by the target's name. What an engine lacks is left out, since the engine says that itself."""
    others = (load_target(name, program.opset) for name in builtin_targets() if name != DEFAULT_TARGET)
    return {target.name: ops for target in others if (ops := _wrong_ops(program, target))}


def _wrong_ops(program: Program, target: Target) -> list[str]:
    suspects = {op for gap in target.gaps if gap.effect == "wrong" for op in gap.ops}
    nodes = (node for node in program.block.all_nodes() if node.op in suspects)
    return sorted({node.op for node in nodes if target.gets_wrong(node, signature(node.op, program.opset))})
