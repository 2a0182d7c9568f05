"""Makes a graph fit the opset that was asked for, and the target."""

from __future__ import annotations

from collections.abc import Mapping

from nd4j2onnx.emit.ir import Program
from nd4j2onnx.emit.signatures import signature
from nd4j2onnx.errors import warn
from nd4j2onnx.passes.legalise import dtypes, oldest
from nd4j2onnx.passes.legalise.captures import carry_captured
from nd4j2onnx.passes.legalise.edge_values import mend_edge_values
from nd4j2onnx.passes.legalise.finished import mend_finished
from nd4j2onnx.passes.legalise.fitting import Fitting, Replace, misfits, refusal
from nd4j2onnx.passes.legalise.older import Older
from nd4j2onnx.passes.legalise.text import refuse_text
from nd4j2onnx.target.quirks import Quirk
from nd4j2onnx.target.target import Target

# A form may itself use an op that the target lacks. Forms that go deeper than this lead back to one another.
_MAX_ROUNDS = 8


def legalise(program: Program, target: Target, replace: Replace) -> Program:
    if target.has(Quirk.NO_STRINGS):
        refuse_text(program, target.name)
    if target.has(Quirk.SCAN_READS_ONLY_ITS_INPUTS):
        program = carry_captured(program)
    program = mend_edge_values(program, target)
    if misfits(program, target):
        from nd4j2onnx.passes.legalise import doubles, windows

        compositions = {**dtypes.COMPOSITIONS, **doubles.COMPOSITIONS, **windows.COMPOSITIONS}
        program = _fit(program, target, compositions, replace)
    if target.opset < program.opset:
        # Older opsets allow fewer dtypes. The other compositions, and rules, are written for the newer opset.
        program = _fit(Older(program, max(target.opset, oldest.LAST_STEP)).run(), target, dtypes.COMPOSITIONS, None)
    if target.opset < program.opset:
        program = _fit(oldest.Oldest(program, target.opset).run(), target, oldest.COMPOSITIONS, None)
    return mend_finished(program, target)


def _fit(
    program: Program, target: Target, compositions: Mapping[str, dtypes.NodeForm], replace: Replace | None
) -> Program:
    for _ in range(_MAX_ROUNDS):
        if not misfits(program, target):
            return program
        rewriter = Fitting(program, target, compositions, replace)
        program = rewriter.run()
        for op, dtype, used in sorted(rewriter.casting.narrowed):
            warn(f"{target.name} cannot compute {op} in {dtype}, so that step runs in {used} and has its precision")
    for node in misfits(program, target):
        raise refusal(node, target.gap(node, signature(node.op, program.opset)), target, ruled=replace is not None)
    return program
