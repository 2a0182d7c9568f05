"""Rewrites that make a graph smaller and faster.

Each is an identity of real arithmetic on the graph's own constants, which are never matched within a tolerance.
Results can differ in their rounding and in the sign of a zero, and in nothing else. So a rewrite is left out where it
would round at a larger size than the result's, or where a step such as Floor would magnify its rounding.
"""

from __future__ import annotations

from nd4j2onnx.emit.ir import Program
from nd4j2onnx.passes.optimise.affine import fold_scales_and_shifts
from nd4j2onnx.passes.optimise.fusions import fuse
from nd4j2onnx.passes.optimise.layer_norms import fuse_layer_norms
from nd4j2onnx.passes.optimise.simplify import simplify
from nd4j2onnx.passes.optimise.transposes import move_transposes
from nd4j2onnx.target.target import Target


def optimise(program: Program, target: Target) -> Program:
    program.block.drop_dead_nodes()
    program = simplify(program, target, keep_transposes=True)
    if any(node.op == "Transpose" for node in program.block.all_nodes()):
        program = simplify(move_transposes(program), target)
    program = fuse_layer_norms(program, target)
    return fuse(fold_scales_and_shifts(program))
