"""Hands a Scan's body the values that it reads from outside, as states that never change."""

from __future__ import annotations

from collections.abc import Sequence

from nd4j2onnx.emit.ir import Inputs, OnnxNode, OnnxValue, Program
from nd4j2onnx.emit.rewriter import Rewriter


def carry_captured(program: Program) -> Program:
    return _Carrier(program).run() if any(map(_captured, program.block.all_nodes())) else program


def _captured(node: OnnxNode) -> list[OnnxValue]:
    return (
        [value for value in node.attributes["body"].outer_values() if value.array is None] if node.op == "Scan" else []
    )


class _Carrier(Rewriter):
    def rewrite(self, node: OnnxNode, inputs: Inputs) -> Sequence[OnnxValue] | None:
        if not (captured := _captured(node)):
            return None
        outside = [self.new(value) for value in captured]
        inside = [value.like() for value in outside]
        self.replacements.update(zip(captured, inside, strict=True))
        body = self.rebuild(node.attributes["body"])
        self.replacements.update(zip(captured, outside, strict=True))
        body.inputs[:0] = body.outputs[:0] = inside
        self.builder.origin = node.origin
        outputs = [value.like() for value in (*outside, *node.outputs)]
        return self.builder.add("Scan", [*outside, *inputs], node.attributes | {"body": body}, outputs)[len(outside) :]
