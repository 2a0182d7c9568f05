"""Runs the rule that a target gives in place of a node."""

from __future__ import annotations

from collections.abc import Sequence

from nd4j2onnx.emit.builder import Builder
from nd4j2onnx.emit.ir import Node, Value
from nd4j2onnx.emit.shapes import contradict
from nd4j2onnx.emit.signatures import signature
from nd4j2onnx.errors import ConversionError, located
from nd4j2onnx.lowering.tensor import Tensor, tensors_in
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.options import Options
from nd4j2onnx.table.arguments import Argument
from nd4j2onnx.table.entry import Entry, Input
from nd4j2onnx.table.table import builtin_table
from nd4j2onnx.target.operands import named_attributes, named_inputs, operand_names
from nd4j2onnx.target.target import Gap


def replace_node(options: Options, b: Builder, gap: Gap, node: Node, inputs: Sequence[Value | None]) -> list[Value]:
    # What an ONNX node means does not change with the user's schemas.
    g = Tracer(builtin_table(), options)
    g.builder = b
    formal = signature(node.op, b.opset)
    tensors = {name: _tensors(g, each) for name, each in named_inputs(inputs, formal).items()}
    settings = dict.fromkeys(operand_names(node.op) - tensors.keys()) | named_attributes(node, formal)
    entry = Entry(
        name=node.op,
        inputs=tuple(Input(name, optional=True) for name in tensors),
        args={name: Argument(name, "any", default=setting) for name, setting in settings.items()},
        lower=gap.instead,
        place=gap.place,
    )
    with located(file=gap.place, op=node.op):
        results = [each.value for each in tensors_in(g.apply(entry, [], tensors))][: len(node.outputs)]
        if len(results) < len(node.outputs) or not all(map(_fits, results, node.outputs)):
            raise ConversionError(f"`instead` must give the outputs of {node.op}, in their dtypes and shapes")
    return results


def _tensors(g: Tracer, operand: Value | list[Value] | None) -> Tensor | list[Tensor] | None:
    return [Tensor(g, each) for each in operand] if isinstance(operand, list) else operand and Tensor(g, operand)


def _fits(new: Value, old: Value) -> bool:
    return new.dtype == old.dtype and not contradict(new.shape, old.shape)
