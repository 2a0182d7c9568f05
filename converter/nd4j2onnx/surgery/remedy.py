"""Finds the cut that would cure a refusal. It is offered only if the rest of the graph then lowers."""

from __future__ import annotations

import copy
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from nd4j2onnx.advice import command, shape_option
from nd4j2onnx.errors import ConversionError, single_refusals
from nd4j2onnx.graph import Graph, Node, Shape, Value, all_nodes, schedule
from nd4j2onnx.lowering.ranks import fitting_ranks
from nd4j2onnx.lowering.rehearsal import Rehearsal
from nd4j2onnx.options import Options
from nd4j2onnx.surgery.cuts import detach, shapes_of, type_of
from nd4j2onnx.table.table import Table

_MOST_CUTS = 4
# A larger constant is a weight. A cut after one would drop a part of the network, and not just what feeds it.
_MOST_SETTINGS = 16


def offer_cut(error: ConversionError, graph: Graph, outputs: Sequence[Value], table: Table, options: Options) -> None:
    errors = single_refusals(error)
    names = {each.node for each in errors} - {""}
    refused = [node for node in schedule(outputs) if any(each.name in names for each in _with_inner(node))]
    cuts = [] if graph.problems else _frontier(outputs, refused + _list_readers(graph, outputs, refused))
    if not cuts or len(cuts) > _MOST_CUTS or any(graph.named.get(value.name) is not value for value in cuts):
        return
    types = {value: type_of(graph, value, table, options) for value in cuts}
    with _cut(types) as is_cut:
        shapes = _shapes_that_lower(graph, cuts, outputs, table, options) if is_cut else None
    if shapes is None:
        return
    listed = ",".join([*(options.cut_at or ()), *(value.name.replace(",", "\\,") for value in cuts)])
    flags = " ".join([command("--cut-at", listed), *(shape_option(*each) for each in shapes.items())])
    advice = f"Or do that step in your own code, and make its result the input: {flags}"
    for each in dict.fromkeys([error, errors[0]]):
        each.remedy = f"{each.remedy}\n{advice}" if each.remedy else advice.replace("Or do", "Do")


def _with_inner(node: Node) -> list[Node]:
    return [node, *all_nodes([value for body in node.bodies() for value in body.outputs])]


def _list_readers(graph: Graph, outputs: Sequence[Value], refused: Sequence[Node]) -> list[Node]:
    """A loop that decodes each image gives a list, which cannot be an input. The tensor that is made of it can."""
    loops = {node for node in refused if node.bodies()}
    return [
        node
        for node in schedule(outputs)
        if node.op.startswith(graph.list_ops) and any(value.producer in loops for value in node.operands())
    ]


def _frontier(outputs: Sequence[Value], refused: Sequence[Node]) -> list[Value]:
    """The values through which the refused nodes reach the rest of the graph."""
    before = schedule(value for node in refused for value in node.outputs)
    operands = (value for node in before for each in _with_inner(node) for value in each.operands())
    if any(value.trainable and value.array is not None and value.array.size > _MOST_SETTINGS for value in operands):
        return []
    spoilt: set[Node | None] = set(refused)
    for node in before:
        if any(value.producer in spoilt for value in node.operands()):
            spoilt.add(node)
    if any(value.producer in spoilt for value in outputs):
        return []
    later = (node for node in schedule(outputs) if node not in spoilt)
    return list(dict.fromkeys(value for node in later for value in node.operands() if value.producer in spoilt))


@contextmanager
def _cut(types: Mapping[Value, tuple[str | None, Shape | None]]) -> Iterator[bool]:
    """Cut the graph for the time being. Yields whether every value's dtype was known."""
    saved = [(value, copy.copy(value), list(value.producer.outputs)) for value in types if value.producer]
    try:
        for value, (dtype, shape) in types.items():
            detach(value, dtype or "", shape)
        yield all(value.dtype for value in types)
    finally:
        for value, old, siblings in saved:
            value.dtype, value.shape, value.producer = old.dtype, old.shape, old.producer
            assert value.producer is not None
            value.producer.outputs = siblings


def _shapes_that_lower(
    graph: Graph, cuts: Sequence[Value], outputs: Sequence[Value], table: Table, options: Options
) -> dict[str, Shape] | None:
    """The shapes that must be stated besides, or None if the cut cures nothing."""
    nodes = all_nodes(outputs)
    if any(node.problem or table.get(node.op) is None for node in nodes):
        return None
    needed = {value for node in nodes for value in node.operands()}
    inputs = [*cuts, *(value for value in graph.inputs if value in needed)]
    shapes = shapes_of(inputs, graph, options)
    rehearsal = Rehearsal(inputs, outputs, table, options)
    unranked = [name for name, shape in shapes.items() if shape is None]
    found = fitting_ranks(rehearsal, shapes, unranked, [value.name for value in cuts])
    return None if found is None else {name: found[name] or () for name in unranked}
