"""Lowers the nodes of a graph in order."""

from __future__ import annotations

import functools
from collections.abc import Callable, Collection, Sequence
from typing import Any

import numpy as np

from nd4j2onnx import progress
from nd4j2onnx.emit import ir
from nd4j2onnx.errors import ConversionError, Refusals, single_refusals
from nd4j2onnx.graph import Body, Node, Value, Verbatim, constant, schedule
from nd4j2onnx.lazy.arrays import converted
from nd4j2onnx.lowering.complex_values import ComplexTensor, apply_to_complex, concerns_complex
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.lowering.uneven_lists import as_uneven, joined_later
from nd4j2onnx.rules.tensor import LISTS, Tensor

# What a Body is when it reaches a rule function.
LoweredBody = Callable[[Sequence[Tensor]], list[Tensor]]
_OTHER_FLOATS = ir.FLOATS - {"float32"}


class Origin(str):
    """The name that ONNX nodes bear, with the op that they came from. One object stands for one use of that op."""

    __slots__ = ("op",)
    op: str


class Walk:
    def __init__(self, g: Tracer, tracked: Sequence[Value] = (), blocked: Collection[Node] = ()) -> None:
        self.g = g
        # Inputs and constants, which every body can see.
        self.leaves: dict[Value, Tensor] = {}
        self._tracked = set(tracked)
        # Nodes whose refusals the caller already knows.
        self._blocked = blocked
        # The variables of loops that are lists of elements whose lengths may differ.
        self._uneven: set[tuple[Node, int]] = set()

    def dtype(self, declared: str) -> str:
        return "float32" if self.g.options.float32 and declared in _OTHER_FLOATS else declared

    def define(self, value: Value, lowered: ir.OnnxValue) -> None:
        self.leaves[value] = self._handle(value, Tensor(self.g, lowered))

    def lower(self, outputs: Sequence[Value], given: dict[Value, Tensor] | None = None) -> list[Tensor]:
        known = dict(given or {})
        origin = self.g.builder.origin
        failed: set[Node | None] = set()
        errors = []
        nodes = schedule(outputs)
        # Only a stack has a gradient.
        if not self._tracked:
            self._uneven |= joined_later(nodes)
        # A body's nodes count as the one node that holds them.
        for node in nodes if given else progress.counted("converting op", nodes):
            if node in self._blocked or (failed and any(value.producer in failed for value in node.operands())):
                failed.add(node)
                continue
            use = self.g.builder.origin = Origin(node.name or origin)
            use.op = node.op
            try:
                self._lower_node(node, known)
            except ConversionError as error:
                error.locate(node=node.name, op=node.op)
                # The other nodes are still tried, so that the user learns of every refusal at once.
                errors += single_refusals(error)
                failed.add(node)
                if self.g.budget.is_spent:
                    break
        self.g.builder.origin = origin
        if failed:
            raise Refusals(errors)
        return [self._operand(value, known) for value in outputs]

    def _lower_node(self, node: Node, known: dict[Value, Tensor]) -> None:
        operands = [self._operand(each, known) for each in node.inputs]
        if self._uneven:
            operands = [as_uneven(self.g, x) if (node, at) in self._uneven else x for at, x in enumerate(operands)]
        args = {name: self._operand(each, known) for name, each in node.args.items()}
        entry = self.g.table.called(node.op) or self.g.table[node.op]
        if concerns_complex(operands, args):
            result = apply_to_complex(self.g, entry, operands, args)
        else:
            result = self.g.apply(entry, operands, args)
        results = result if isinstance(result, LISTS) else [result]
        if len(results) < len(node.outputs):
            raise ConversionError(f"the file gives it {len(node.outputs)} outputs, but the op has {len(results)}")
        for value, each in zip(node.outputs, results, strict=False):
            if each is not None:
                known[value] = self._handle(value, self._as_declared(value, self.g.tensor(each)))

    def _as_declared(self, value: Value, tensor: Tensor) -> Tensor:
        if value.dtype and not tensor.value.is_sequence:
            tensor = self.g.tensor(tensor, self.dtype(value.dtype))
        if value.shape is not None and tensor.value.shape is None:
            tensor = self.g.assume(tensor, value.shape)
        if tensor.value.producer is not None:
            tensor.value.name = tensor.value.name or value.name
        return tensor

    def _handle(self, value: Value, tensor: Tensor) -> Tensor:
        if value not in self._tracked:
            return tensor
        # A value of its own, even where its op handed an input through.
        return self.g.identity(tensor) if tensor.tracked else self.g.track(tensor)

    def _operand(self, operand: Any, known: dict[Value, Tensor]) -> Any:
        if isinstance(operand, Value):
            return known[operand] if operand in known else self._leaf(operand)
        if isinstance(operand, LISTS):
            return [self._operand(item, known) for item in operand]
        if isinstance(operand, Body):
            return functools.partial(self._lower_body, operand)
        if isinstance(operand, Verbatim):
            return str(operand)
        return self.dtype(operand) if isinstance(operand, str) else operand

    def _lower_body(self, body: Body, tensors: Sequence[Tensor]) -> list[Tensor]:
        if len(tensors) != len(body.inputs):
            raise ConversionError(f"its body takes {len(body.inputs)} values, but is given {len(tensors)}")
        with self.g.budget.body():
            return self.lower(body.outputs, dict(zip(body.inputs, tensors, strict=True)))

    def _leaf(self, value: Value) -> Tensor:
        if value not in self.leaves and value.array is not None and value.array.dtype.kind == "c":
            parts = (self._leaf(constant(np.array(part))) for part in (value.array.real, value.array.imag))
            self.leaves[value] = ComplexTensor(self.g, *parts)
        if value not in self.leaves:
            if value.array is None:
                source = (
                    f"this output of {value.producer.op} is not supported" if value.producer else "it is not defined"
                )
                raise ConversionError(f"{value.name!r} has no value: {source}")
            dtype = ir.dtype_of(value.array)
            # A weight that overflows gets a warning of its own.
            array = value.array if self.dtype(dtype) == dtype else converted(value.array, self.dtype(dtype))
            self.define(value, self.g.builder.constant(array, value.name))
        return self.leaves[value]
