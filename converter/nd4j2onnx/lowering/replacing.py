"""Runs the rule that a target gives in place of a node."""

from __future__ import annotations

from collections.abc import Sequence

from nd4j2onnx.emit.builder import Builder
from nd4j2onnx.emit.ir import OnnxNode, OnnxValue
from nd4j2onnx.emit.shapes import contradict
from nd4j2onnx.emit.signatures import signature
from nd4j2onnx.errors import ConversionError, located
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.budget import Budget
from nd4j2onnx.rules.tensor import Tensor, tensors_in
from nd4j2onnx.table.entry import Entry
from nd4j2onnx.target.operands import named_attributes, named_inputs


def replace_node(
    g: Tracer, b: Builder, rule: Entry, node: OnnxNode, inputs: Sequence[OnnxValue | None]
) -> list[OnnxValue]:
    """The rule's results, which `g` emits into `b`."""
    g.builder, g.budget = b, Budget()
    formal = signature(node.op, b.opset)
    tensors = {name: _tensors(g, each) for name, each in named_inputs(inputs, formal).items()}
    operands = {name: each for name, each in (tensors | named_attributes(node, formal)).items() if name in rule.args}
    with located(file=rule.place, op=node.op):
        results = [each.value for each in tensors_in(g.apply(rule, [], operands))][: len(node.outputs)]
        if len(results) < len(node.outputs) or not all(map(_fits, results, node.outputs)):
            raise ConversionError(f"`instead` must give the outputs of {node.op}, in their dtypes and shapes")
    return results


def _tensors(g: Tracer, operand: OnnxValue | list[OnnxValue] | None) -> Tensor | list[Tensor] | None:
    if isinstance(operand, list):
        return [Tensor(g, each) for each in operand]
    return None if operand is None else Tensor(g, operand)


def _fits(new: OnnxValue, old: OnnxValue) -> bool:
    return new.dtype == old.dtype and not contradict(new.shape, old.shape)
