"""One sweep of the rewrites that look at a node and at what feeds it. The builder folds constants and shares nodes."""

from __future__ import annotations

import functools
from collections.abc import Hashable, Mapping, Sequence

from nd4j2onnx.emit.inference import SMALL
from nd4j2onnx.emit.ir import INTEGERS, Block, Inputs, OnnxNode, OnnxValue, Program
from nd4j2onnx.emit.rewriter import Rewriter
from nd4j2onnx.passes.optimise import arithmetic, gelu, views
from nd4j2onnx.passes.optimise.patterns import Simplification, numbers
from nd4j2onnx.passes.optimise.sizes import Sizes
from nd4j2onnx.target.quirks import Quirk
from nd4j2onnx.target.target import Target


def simplify(program: Program, target: Target, *, keep_transposes: bool = False) -> Program:
    """A transpose that moves no data becomes a reshape, unless it is kept so that it may yet cancel another."""
    mean = functools.partial(views.spatial_mean, only_small=target.has(Quirk.POOLING_ONLY_FOR_SMALL_IMAGES))
    of_views: dict[str, Simplification] = {**views.RULES, "ReduceMean": mean}
    if keep_transposes:
        of_views["Transpose"] = views.merged_transpose
    return _Simplifier(program, [gelu.RULES, arithmetic.RULES, of_views]).run()


class _Simplifier(Rewriter):
    def __init__(self, program: Program, rule_sets: Sequence[Mapping[str, Simplification]]) -> None:
        super().__init__(program)
        self._rule_sets = rule_sets
        self._sizes = Sizes(self.builder)
        self._literals: dict[Hashable, OnnxValue] = {}

    def new(self, old: OnnxValue) -> OnnxValue:
        value = self.replacements.get(old, old)
        array = value.array
        if array is None or value.dtype == "string" or array.size > (SMALL if value.dtype in INTEGERS else 1):
            return value
        # Nodes are equal only if their inputs are the same values, and a source names each copy of a literal anew.
        return self._literals.setdefault((array.dtype, array.shape, array.tobytes()), value)

    def rebuild(self, block: Block) -> Block:
        with self._sizes.scope(block.inputs):
            return super().rebuild(block)

    def rewrite(self, node: OnnxNode, inputs: Inputs) -> Sequence[OnnxValue]:
        outputs = self._simpler(node, inputs) or self.keep(node, inputs)
        outputs = [self._sizes.canonical(value) for value in outputs]
        self._sizes.offer(outputs)
        return outputs

    def _simpler(self, node: OnnxNode, inputs: Inputs) -> Sequence[OnnxValue] | None:
        if node.op == "If" and (condition := numbers(inputs[0])):
            branch = node.attributes["then_branch" if condition[0] else "else_branch"]
            for inner in branch.nodes:
                self.visit(inner)
            return [self.new(value) for value in branch.outputs]
        for rules in self._rule_sets:
            if (rule := rules.get(node.op)) and (result := rule(self.builder, node, inputs)):
                return [result]
        return None
