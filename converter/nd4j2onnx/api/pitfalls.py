"""Finds the nodes of a default result that another engine is known to compute wrongly."""

from __future__ import annotations

from collections.abc import Iterator

from nd4j2onnx.emit.ir import Block, Program
from nd4j2onnx.emit.signatures import signature
from nd4j2onnx.passes.legalise.narrow_integers import is_beyond_int32, needs_wide_integers
from nd4j2onnx.target.builtin import DEFAULT_TARGET, builtin_targets
from nd4j2onnx.target.files import load_target
from nd4j2onnx.target.quirks import Quirk
from nd4j2onnx.target.target import Target


def wrong_elsewhere(program: Program) -> dict[str, list[str]]:
    """The ONNX ops, by the target's name. What an engine lacks is left out, since the engine says that itself."""
    others = (load_target(name, program.opset) for name in builtin_targets() if name != DEFAULT_TARGET)
    return {target.name: ops for target in others if (ops := _wrong_ops(program, target))}


def _wrong_ops(program: Program, target: Target) -> list[str]:
    suspects = {op for gap in target.gaps if gap.effect == "wrong" for op in gap.ops}
    nodes = (node for node in program.block.all_nodes() if node.op in suspects)
    in_gaps = {node.op for node in nodes if target.gets_wrong(node, signature(node.op, program.opset))}
    return sorted(in_gaps.union(_wrong_by_quirk(program.block, target)))


def _wrong_by_quirk(block: Block, target: Target) -> Iterator[str]:
    if target.has(Quirk.INTEGERS_IN_32_BITS):
        yield from (node.op for node in block.all_nodes() if needs_wide_integers(node))
        if any(map(is_beyond_int32, block.outputs)):
            yield "Constant"
    if target.has(Quirk.EMPTY_CONSTANT_IS_SCALAR):
        yield from ("Constant" for value in block.outputs if value.array is not None and not value.array.size)
