"""Makes a graph fit the opset that was asked for, and the kernels that onnxruntime has."""

from __future__ import annotations

from collections.abc import Mapping

from nd4j2onnx.emit.ir import Program
from nd4j2onnx.errors import warn
from nd4j2onnx.passes.legalise import doubles, dtypes, windows
from nd4j2onnx.passes.legalise.older import Older

# A composition may itself use an op that lacks a kernel, but none goes deeper than this.
_MAX_ROUNDS = 4


def legalise(program: Program, opset: int) -> Program:
    program = _fit_dtypes(program, {**dtypes.COMPOSITIONS, **doubles.COMPOSITIONS, **windows.COMPOSITIONS})
    if opset < program.opset:
        # Older opsets allow fewer dtypes.
        program = _fit_dtypes(Older(program, opset).run(), dtypes.COMPOSITIONS)
    return program


def _fit_dtypes(program: Program, compositions: Mapping[str, dtypes.Composition]) -> Program:
    for _ in range(_MAX_ROUNDS):
        if not any(dtypes.is_illegal(node, program.opset) for node in program.block.all_nodes()):
            break
        rewriter = dtypes.Dtypes(program, compositions)
        program = rewriter.run()
        for op, dtype, used in sorted(rewriter.narrowed):
            warn(f"onnxruntime cannot compute {op} in {dtype}, so that step runs in {used} and has its precision")
    return program
