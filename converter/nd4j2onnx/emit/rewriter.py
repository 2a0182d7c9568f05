"""The base of every pass over an ONNX graph. A pass builds a new graph and leaves the old one as it was."""

from __future__ import annotations

from collections.abc import Sequence

from nd4j2onnx.emit import shapes
from nd4j2onnx.emit.builder import Builder
from nd4j2onnx.emit.ir import Block, Inputs, OnnxNode, OnnxValue, Program
from nd4j2onnx.errors import ConversionError


class Rewriter:
    def __init__(self, program: Program, opset: int | None = None) -> None:
        self.program = program
        self.builder = Builder(opset or program.opset)
        self.replacements: dict[OnnxValue, OnnxValue] = {}

    def rewrite(self, node: OnnxNode, inputs: Inputs) -> Sequence[OnnxValue] | None:
        """New outputs for `node`, built from its inputs in the new graph. None keeps the node."""
        raise NotImplementedError

    def run(self) -> Program:
        block = self.rebuild(self.program.block)
        block.drop_dead_nodes()
        return Program(block, self.builder.opset, self.program.input_names, self.program.output_names)

    def new(self, old: OnnxValue) -> OnnxValue:
        return self.replacements.get(old, old)

    def rebuild(self, block: Block) -> Block:
        with self.builder.nested(block.inputs) as rebuilt:
            for node in block.nodes:
                self.visit(node)
            rebuilt.outputs = [self.new(value) for value in block.outputs]
        return rebuilt

    def keep(self, node: OnnxNode, inputs: Sequence[OnnxValue | None]) -> list[OnnxValue]:
        attributes = dict(node.attributes)
        for name, each in node.attributes.items():
            if isinstance(each, Block):
                attributes[name] = self.rebuild(each)
        self.builder.origin = node.origin
        return self.builder.add(node.op, inputs, attributes, [output.like() for output in node.outputs])

    def visit(self, node: OnnxNode) -> None:
        self.builder.origin = node.origin
        inputs = [value and self.new(value) for value in node.inputs]
        try:
            outputs = self.rewrite(node, inputs) or self.keep(node, inputs)
        except ConversionError as error:
            error.locate(node=node.origin)
            raise
        for old, new in zip(node.outputs, outputs, strict=True):
            self.replacements[old] = new
            if new.producer is not None:
                new.name = new.name or old.name
                if old.shape != new.shape and self.builder.owns(new):
                    new.shape = shapes.merge(old.shape, new.shape)
