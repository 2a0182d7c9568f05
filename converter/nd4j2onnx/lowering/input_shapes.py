"""Gives the inputs the shapes that the user states, as far as the graph allows."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from nd4j2onnx.advice import shape_option
from nd4j2onnx.emit import ir
from nd4j2onnx.errors import ConversionError, warn
from nd4j2onnx.graph import Graph, Shape, Value
from nd4j2onnx.lowering.rehearsal import Rehearsal, Shapes, unnamed_axis
from nd4j2onnx.options import Options


class _Opening(NamedTuple):
    """An axis that has a size in the file, and that the user wants dynamic."""

    input: str
    axis: int
    size: int
    symbol: str | None

    @property
    def name(self) -> str:
        return self.symbol or unnamed_axis(self.input, self.axis)


def input_shapes(graph: Graph, rehearsal: Rehearsal, options: Options) -> Shapes:
    shapes = {value.name: value.shape for value in (*graph.inputs, *rehearsal.inputs)}
    # Axes of one name change together, and so do the unnamed ones in one position.
    groups: dict[str | int, list[_Opening]] = {}
    for name, sizes in (options.input_shapes or {}).items():
        value, stated = _input_named(graph, name), tuple(sizes)
        # A file cannot tell a scalar from an input without a shape, so a scalar yields to any stated shape.
        shapes[value.name] = _refined(value, stated) if value.shape else stated
        for axis, (size, wish) in enumerate(zip(value.shape or (), stated, strict=False)):
            if isinstance(size, int) and not isinstance(wish, int):
                groups.setdefault(wish or axis, []).append(_Opening(value.name, axis, size, wish))
    if graph.sizes_from_layers:
        for group in groups.values():
            _keep(group, "the network's layers take no other size")
        return shapes
    # A graph that fails at its own sizes is refused for that.
    if not groups or not rehearsal.takes(shapes):
        return shapes
    return _opened(graph, rehearsal, shapes, groups.values())


def _input_named(graph: Graph, name: str) -> Value:
    value = graph.named.get(name)
    if value is None or value not in graph.inputs:
        names = ", ".join(repr(each.name) for each in graph.inputs)
        remedy = f"Its inputs are {names}." if names else "It has no inputs."
        raise ConversionError(f"the model has no input named {name!r}", remedy=remedy)
    return value


def _refined(value: Value, stated: Shape) -> Shape:
    declared = value.shape or ()
    pairs = list(zip(declared, stated, strict=False))
    if len(declared) != len(stated) or any(isinstance(a, int) and isinstance(b, int) and a != b for a, b in pairs):
        described = [["?" if size is None else size for size in shape] for shape in (declared, stated)]
        raise ConversionError(
            f"the input {value.name!r} has the shape {described[0]}, which {described[1]} contradicts",
            remedy="Correct --input-shape.",
        )
    return tuple(a if isinstance(a, int) or b is None else b for a, b in pairs)


def _opened(graph: Graph, rehearsal: Rehearsal, declared: Shapes, groups: Iterable[list[_Opening]]) -> Shapes:
    shapes = declared
    for group in groups:
        opened = _changed(shapes, {each: each.symbol for each in group})
        doubled = _changed(declared, {each: 2 * each.size or 1 for each in group})
        obstacle = _obstacle(rehearsal, group, opened, doubled)
        if obstacle is None:
            shapes = opened
            # The check and `verify` make up inputs, and the size in the file is sure to suit.
            graph.fitting_sizes |= {each.name: each.size for each in group if each.axis}
        elif batch := next((each for each in group if each.axis == 0), None):
            raise ConversionError(
                f"it fixes axis 0 of the input {batch.input!r} at {batch.size}: {obstacle.cause}",
                remedy=_keep_batch(batch, declared, rehearsal),
                node=obstacle.node,
                op=obstacle.op,
            )
        else:
            _keep(group, f"node {obstacle.node!r} ({obstacle.op}) takes no other size")
    return shapes


def _changed(shapes: Shapes, sizes: dict[_Opening, int | str | None]) -> Shapes:
    by_axis = {(each.input, each.axis): size for each, size in sizes.items()}
    return {
        name: shape and tuple(by_axis.get((name, axis), size) for axis, size in enumerate(shape))
        for name, shape in shapes.items()
    }


def _obstacle(rehearsal: Rehearsal, group: list[_Opening], opened: Shapes, doubled: Shapes) -> ConversionError | None:
    """The first node that needs the axes to keep their sizes."""
    outcome = rehearsal.run(opened)
    sources = {node.name: node.op for node in rehearsal.nodes}
    for node in outcome.emitted:
        is_reshape = rehearsal.table.owners.get(sources.get(node.origin, "")) == "reshape"
        if cause := _unchecked_need(node, group, is_reshape=is_reshape):
            return ConversionError(cause, node=node.origin, op=sources.get(node.origin, ""))
    return next(iter(outcome.refusals or rehearsal.run(doubled).refusals), None)


def _unchecked_need(node: ir.OnnxNode, group: list[_Opening], *, is_reshape: bool) -> str | None:
    """The ways to depend on a size that shape inference does not object to."""
    x, second = [*node.inputs, None, None][:2]
    if x is None or not x.shape or second is None or second.array is None:
        return None
    for each in group:
        # A reshape to [1, -1] takes any batch, but makes one example of it.
        takes_batch = is_reshape and node.op == "Reshape" and each.axis == 0 and x.shape[0] == each.name
        if takes_batch and second.array.tolist()[:1] == [each.size]:
            return f"it reshapes to {second.array.tolist()}"
        if node.op in ("Conv", "ConvTranspose") and x.shape[1] == each.name:
            return f"its weights are for {each.size} channels"
    return None


def _keep_batch(batch: _Opening, declared: Shapes, rehearsal: Rehearsal) -> str:
    together = " If other inputs share this axis, give it the same name in each." if len(rehearsal.inputs) > 1 else ""
    return (
        f"Keep the size with {shape_option(batch.input, declared[batch.input] or ())}, or choose --outputs before "
        f"this node, or export the model again with a dynamic batch.{together}"
    )


def _keep(group: list[_Opening], reason: str) -> None:
    """A `?` may only mean that the user does not know the size, so it goes without a warning."""
    for each in group:
        if each.symbol:
            warn(f"axis {each.axis} of the input {each.input!r} stays {each.size}, not {each.symbol}: {reason}")
