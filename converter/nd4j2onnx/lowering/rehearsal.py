"""Lowers a graph on trial, to learn whether it takes inputs of some shapes. The result is never written."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from nd4j2onnx.emit import ir
from nd4j2onnx.emit.shapes import checked
from nd4j2onnx.errors import ConversionError, collected_warnings, located, single_refusals
from nd4j2onnx.graph import Node, Shape, Value, all_nodes
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.lowering.walk import Walk
from nd4j2onnx.options import Options
from nd4j2onnx.table.table import Table

# By the names of the inputs. None is an unknown rank.
Shapes = Mapping[str, Shape | None]


class Rehearsed(NamedTuple):
    emitted: list[ir.OnnxNode]
    refusals: list[ConversionError]
    # How many nodes of the graph neither were refused nor follow one that was.
    lowered: int
    # Of the outputs, if nothing was refused.
    shapes: Sequence[Shape | None] = ()
    dtypes: Sequence[str] = ()
    values: Sequence[ir.OnnxValue] = ()


class Rehearsal:
    def __init__(self, inputs: Sequence[Value], outputs: Sequence[Value], table: Table, options: Options) -> None:
        self.inputs, self.table = inputs, table
        # The plain forms show best which sizes must agree.
        self._outputs, self._options = outputs, replace(options, optimize=False)

    @functools.cached_property
    def nodes(self) -> list[Node]:
        return all_nodes(self._outputs)

    def run(self, shapes: Shapes) -> Rehearsed:
        """Nodes that cannot convert at any shape are passed over, with all that follows them."""
        g = Tracer(self.table, self._options, len(self.nodes))
        walk = Walk(g, blocked={node for node in self.nodes if node.problem or self.table.get(node.op) is None})
        try:
            for value in self.inputs:
                if (shape := shapes[value.name]) is not None:
                    define_input(walk, value, shape)
            with collected_warnings():
                results = walk.lower(self._outputs)
        except ConversionError as error:
            refusals = single_refusals(error)
            return Rehearsed(g.builder.block.nodes, refusals, self._count_before(refusals))
        found = [each.value for each in results]
        types = [v.shape for v in found], [v.dtype for v in found]
        return Rehearsed(g.builder.block.nodes, [], len(self.nodes), *types, found)

    def takes(self, shapes: Shapes) -> bool:
        return not self.run(shapes).refusals

    def _count_before(self, refusals: Sequence[ConversionError]) -> int:
        names = {each.node for each in refusals}
        failed: set[Node | None] = set()
        for node in self.nodes:
            if node.name in names or any(value.producer in failed for value in node.operands()):
                failed.add(node)
        return len(self.nodes) - len(failed)


def unnamed_axis(name: str, axis: int) -> str:
    """Unnamed axes get a symbol each: nothing says that two inputs have the same batch size."""
    return f"{name}_{axis}"


def define_input(walk: Walk, value: Value, shape: Shape) -> ir.OnnxValue:
    sizes = (unnamed_axis(value.name, axis) if size is None else size for axis, size in enumerate(shape))
    with located(node=value.name):
        lowered = ir.OnnxValue(walk.dtype(value.dtype or "float32"), checked(tuple(sizes)), value.name)
    walk.define(value, lowered)
    return lowered
