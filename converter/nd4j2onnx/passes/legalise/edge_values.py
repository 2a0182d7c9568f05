"""Mends the quirks that show only at the edge of an op's range, and only in the nodes where that edge can matter."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from nd4j2onnx.emit.builder import Builder
from nd4j2onnx.emit.ir import Block, Inputs, OnnxNode, OnnxValue, Program
from nd4j2onnx.emit.rewriter import Rewriter
from nd4j2onnx.passes.legalise import halves, quotients, scales, tails, undefined, volumes
from nd4j2onnx.target.quirks import Quirk
from nd4j2onnx.target.target import Target

EdgeForm = Callable[[Builder, OnnxNode, Inputs], Sequence[OnnxValue]]


class _Edge(NamedTuple):
    quirk: Quirk
    # A graph without one of these ops is not searched. None for any op.
    ops: tuple[str, ...] | None
    affected: Callable[[Block], Iterable[OnnxNode]]
    form: EdgeForm


_EDGES = (
    _Edge(Quirk.SIGMOID_LOSES_TAIL, ("Sigmoid", "Swish"), tails.sigmoids_whose_tail_matters, tails.accurate_sigmoid),
    _Edge(
        Quirk.EXTREMES_DROP_NAN,
        ("ReduceMax", "ReduceMin"),
        undefined.extremes_that_may_meet_nan,
        undefined.extreme_or_nan,
    ),
    _Edge(Quirk.EMPTY_MEAN_IS_ZERO, ("ReduceMean",), undefined.means_that_may_be_empty, undefined.mean_or_nan),
    _Edge(
        Quirk.EMPTY_VOLUME_CRASHES, ("ConvTranspose",), volumes.volumes_that_may_be_empty, volumes.with_a_spare_slice
    ),
    _Edge(Quirk.DIVISOR_FUSED_INTO_PRODUCT, ("Div",), scales.divided_products_before_steps, scales.unfused_scale),
    _Edge(Quirk.CHAINED_SCALES_FAIL, ("MatMul",), scales.chained_scales_before_products, scales.unfused_scale),
    _Edge(Quirk.QUOTIENT_OVERFLOW_TRAPS, ("Div",), quotients.divisions_that_may_overflow, quotients.wrapping_division),
    _Edge(Quirk.HALVES_ROUND_ONCE, None, halves.halves_before_steps, halves.rounded),
)


def mend_edge_values(program: Program, target: Target) -> Program:
    present = {node.op for node in program.block.all_nodes()}
    for edge in _EDGES:
        applies = target.has(edge.quirk) and (edge.ops is None or not present.isdisjoint(edge.ops))
        if applies and (nodes := set(edge.affected(program.block))):
            program = _Mender(program, nodes, edge.form).run()
    return program


class _Mender(Rewriter):
    def __init__(self, program: Program, nodes: set[OnnxNode], form: EdgeForm) -> None:
        super().__init__(program)
        self._nodes, self._form = nodes, form

    def rewrite(self, node: OnnxNode, inputs: Inputs) -> Sequence[OnnxValue] | None:
        return self._form(self.builder, node, inputs) if node in self._nodes else None
