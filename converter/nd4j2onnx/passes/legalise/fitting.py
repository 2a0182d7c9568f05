"""Rewrites each node that ONNX does not allow, or that the target does not compute."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from nd4j2onnx.emit.builder import Builder
from nd4j2onnx.emit.ir import FLOATS, HALVES, Inputs, OnnxNode, OnnxValue, Program
from nd4j2onnx.emit.rewriter import Rewriter
from nd4j2onnx.emit.signatures import signature
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.limits import NEWEST_OPSET, OLDEST_OPSET
from nd4j2onnx.passes.legalise import dtypes, oldest
from nd4j2onnx.passes.legalise.orders import in_same_order
from nd4j2onnx.passes.legalise.quirks import find_mend
from nd4j2onnx.table.entry import Entry
from nd4j2onnx.target.target import Gap, Target

# Runs a gap's `instead` rule on a node and its new inputs.
Replace = Callable[[Builder, Entry, OnnxNode, Inputs], Sequence[OnnxValue]]

_VERBS = {"missing": "has no kernel for", "fails": "fails on", "wrong": "gives wrong values for"}


def misfits(program: Program, target: Target) -> list[OnnxNode]:
    return [
        node
        for node in program.block.all_nodes()
        if not target.runs(node, signature(node.op, program.opset)) or find_mend(node, target)
    ]


def refusal(node: OnnxNode, gap: Gap | None, target: Target, *, ruled: bool = False) -> ConversionError:
    """`ruled` says that the gaps' rules have been applied, and the node is still there."""
    if gap is None:
        return ConversionError(f"no form of ONNX's {node.op} was found that {target.name} runs", node=node.origin)
    cause = f"{target.name} {_VERBS[gap.effect]} {'this form of ' if gap.when else ''}{node.op}"
    if gap.dtypes:
        cause += f" in {next(each.dtype for each in node.inputs if each and each.dtype in gap.dtypes)}"
    if gap.instead and ruled:
        remedy = f"The `instead` rule of the gap at {gap.place} leads back to such a node. Write it with other ops."
        return ConversionError(cause, remedy=remedy, node=node.origin)
    if gap.opsets.start > OLDEST_OPSET:
        cause += f" after opset {gap.opsets.start - 1}"
        remedy = f"Convert with --opset {gap.opsets.start - 1} or an earlier one."
    elif gap.opsets.stop <= NEWEST_OPSET:
        cause += f" before opset {gap.opsets.stop}"
        remedy = f"Convert with --opset {gap.opsets.stop} or a later one."
    else:
        remedy = f"Choose another --target, or give the gap at {gap.place} an `instead` rule in a target of your own."
    return ConversionError(cause, remedy=f"{gap.note} {gap.remedy or remedy}".lstrip(), node=node.origin)


class Fitting(Rewriter):
    def __init__(
        self, program: Program, target: Target, compositions: Mapping[str, dtypes.NodeForm], replace: Replace | None
    ) -> None:
        super().__init__(program)
        self._target, self._compositions, self._replace = target, compositions, replace
        self.casting = dtypes.Casting(self.builder, target)

    def rewrite(self, node: OnnxNode, inputs: Inputs) -> Sequence[OnnxValue] | None:
        b, formal = self.builder, signature(node.op, self.builder.opset)
        if mend := find_mend(node, self._target):
            return mend.form(b, node, inputs)
        if gap := self._target.gap(node, formal):
            if gap.instead and self._replace:
                return self._replace(b, gap.instead(), node, inputs)
            if composed := self._composed(node, inputs):
                return composed
            raise refusal(node, gap, self._target)
        if not self._target.refused_dtypes(node, formal):
            return None
        # A half is better computed in float and rounded once than composed from ops that each round.
        composed = None if node.outputs[0].dtype in HALVES else self._composed(node, inputs)
        exact = composed or in_same_order(b, self._target, node, inputs)
        return exact or self.casting.through_other_dtypes(node, inputs)

    def _composed(self, node: OnnxNode, inputs: Inputs) -> Sequence[OnnxValue] | None:
        if node.op not in self._compositions:
            return None
        dtype = next(value.dtype for value in inputs if value)
        applies = dtype in FLOATS or node.op in dtypes.COMPOSITIONS or node.op in oldest.COMPOSITIONS
        return self._compositions[node.op](self.builder, node, inputs) if applies else None
