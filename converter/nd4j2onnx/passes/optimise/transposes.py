"""Moves transposes to where they cancel, by having the nodes between them work in another layout."""

from __future__ import annotations

from collections.abc import Sequence

from nd4j2onnx.emit.ir import Inputs, OnnxNode, OnnxValue, Program
from nd4j2onnx.emit.rewriter import Rewriter
from nd4j2onnx.passes.optimise.axes import Movable, renumbered
from nd4j2onnx.passes.optimise.layouts import choose_layouts, is_single
from nd4j2onnx.passes.optimise.patterns import (
    Permutation,
    blocks_within,
    inverse,
    permutation,
    permuted,
    required,
)
from nd4j2onnx.passes.optimise.views import transposed


def move_transposes(program: Program) -> Program:
    """Returns `program` itself if nothing is gained."""
    layouts = {node: choice for block in blocks_within(program.block) for node, choice in choose_layouts(block).items()}
    return _Mover(program, layouts).run() if layouts else program


class _Mover(Rewriter):
    """Puts a transpose before and after each moved node. Those between two such nodes cancel as they are made."""

    def __init__(self, program: Program, layouts: dict[OnnxNode, tuple[Movable, Permutation]]) -> None:
        super().__init__(program)
        self._layouts = layouts

    def rewrite(self, node: OnnxNode, inputs: Inputs) -> Sequence[OnnxValue] | None:
        b = self.builder
        if node.op == "Transpose" and (order := permutation(node)):
            return [transposed(b, required(inputs), order)]
        if node not in self._layouts:
            return None
        member, layout = self._layouts[node]
        inputs, attributes = renumbered(b, node, inputs, layout)
        for at in range(member.operands):
            inputs[at] = self._in_layout(required(inputs, at), member.operand_layout(layout))
        held = member.result_layout(layout)
        typed = [OnnxValue(old.dtype, permuted(old.shape or (), held), old.name) for old in node.outputs]
        return [transposed(b, result, inverse(held)) for result in b.add(node.op, inputs, attributes, typed)]

    def _in_layout(self, value: OnnxValue, layout: Permutation) -> OnnxValue:
        if is_single(value, len(layout)):
            return value
        if value.shape is not None and (missing := len(layout) - len(value.shape)):
            inputs = [value, self.builder.value(list(range(missing)))]
            value = self.builder.add("Unsqueeze", inputs, {}, [OnnxValue(value.dtype, (1,) * missing + value.shape)])[0]
        return transposed(self.builder, value, layout)
