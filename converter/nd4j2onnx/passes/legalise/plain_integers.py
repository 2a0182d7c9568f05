"""Keeps int64 data apart from sizes, for an engine that has a symbolic type for those.

tract gives that type to the result of a Shape, and of any Cast to int64. Few of its ops take it, and its Python
package cannot return it. CastLike gives a plain int64.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from nd4j2onnx.emit.ir import RANDOM_OPS, SIZE_OPS, Inputs, OnnxNode, OnnxValue, Program
from nd4j2onnx.emit.rewriter import Rewriter
from nd4j2onnx.passes.influence import data_operands, downstream, operands

_CAST_LIKE_OPSET = 15


def with_plain_integers(program: Program) -> Program:
    return _PlainIntegers(program).run() if program.opset >= _CAST_LIKE_OPSET else program


class _PlainIntegers(Rewriter):
    def __init__(self, program: Program) -> None:
        super().__init__(program)
        block = program.block
        drawn = [node.outputs[0] for node in block.all_nodes() if node.op in RANDOM_OPS]
        stepped = [value for node in block.all_nodes() for body in node.blocks() for value in body.inputs]
        seeds = [*block.inputs, *drawn, *stepped]
        self._data = downstream(block, seeds, lambda node: () if node.op in SIZE_OPS else operands(node))

    def run(self) -> Program:
        with self.builder.nested(self.program.block.inputs) as block:
            for node in self.program.block.nodes:
                self.visit(node)
            block.outputs = [self._plain(value) for value in self.program.block.outputs]
        return Program(block, self.program.opset, self.program.input_names, self.program.output_names)

    def rewrite(self, node: OnnxNode, inputs: Inputs) -> Sequence[OnnxValue] | None:
        if node.outputs[0] not in self._data:
            return None
        if node.op == "Cast" and node.outputs[0].dtype == "int64":
            return [self._cast(self.new(next(operands(node))))]
        data = set(data_operands(node))
        return self.keep(node, [old and (self._plain(old) if old in data else self.new(old)) for old in node.inputs])

    def _plain(self, old: OnnxValue) -> OnnxValue:
        is_size = old.dtype == "int64" and old.array is None and old not in self._data
        return self._cast(self.new(old)) if is_size else self.new(old)

    def _cast(self, x: OnnxValue) -> OnnxValue:
        like = self.builder.constant(np.zeros((), "int64"))
        return self.builder.add("CastLike", [x, like], {}, [OnnxValue("int64", x.shape)])[0]
