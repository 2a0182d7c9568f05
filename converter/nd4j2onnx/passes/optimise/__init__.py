"""Exact rewrites that make a graph smaller and faster."""

from __future__ import annotations

from nd4j2onnx.emit.ir import Program


def optimise(program: Program) -> Program:
    program.block.drop_dead_nodes()
    return program
