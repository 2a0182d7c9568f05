"""Finds the open axes of the inputs that can have only one size, or only the size of another axis."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence

from nd4j2onnx.emit import ir
from nd4j2onnx.graph import Graph, Shape
from nd4j2onnx.lowering.rehearsal import Rehearsal, Shapes, unnamed_axis
from nd4j2onnx.options import Options

_ELEMENTWISE = frozenset("Add Div Max Mean Min Mul Sub Sum Where".split())


def with_implied_sizes(graph: Graph, rehearsal: Rehearsal, shapes: Shapes, options: Options, *, strict: bool) -> Shapes:
    """`strict` is for an engine that loads a model only if it can prove that its sizes agree.

    Then an open axis is also taken not to be a 1 that is broadcast, in a product or in a network's layers.
    """
    if not (strict or (graph.sizes_from_layers and _may_imply(graph, shapes))):
        return shapes
    named = {name: None if shape is None else _named(name, shape) for name, shape in shapes.items()}
    symbols = [size for shape in named.values() for size in shape or () if isinstance(size, str)]
    if not symbols or (outcome := rehearsal.run(shapes)).refusals:
        return shapes
    block = ir.Block(nodes=outcome.emitted, outputs=list(outcome.values))
    block.drop_dead_nodes()
    chosen = [size for shape in (options.input_shapes or {}).values() for size in shape if isinstance(size, str)]
    sizes = _Sizes(list(dict.fromkeys(chosen + symbols)))
    broadcasting = {"MatMul", *(_ELEMENTWISE if graph.sizes_from_layers else ())} if strict else set()
    if strict and graph.sizes_from_layers:
        for pair in _masked_steps(graph, named):
            sizes.equate(pair)
    sizes.solve(block.nodes, broadcasting)
    found = {symbol: size for symbol in symbols if symbol not in chosen and (size := sizes.find(symbol)) != symbol}
    implied = {name: shape and tuple(found.get(str(size), size) for size in shape) for name, shape in named.items()}
    return implied if found and not sizes.contradictory else shapes


def _named(name: str, shape: Shape) -> ir.OnnxShape:
    return tuple(unnamed_axis(name, axis) if size is None else size for axis, size in enumerate(shape))


def _may_imply(graph: Graph, shapes: Shapes) -> bool:
    """A single input with no open axes but its batch, time and space is not worth a rehearsal."""
    letters = [_open_letters(shape, graph.layouts.get(name)) for name, shape in shapes.items() if shape]
    return sum(map(bool, letters)) > 1 or any(each & {"C", "?"} for each in letters)


def _open_letters(shape: Shape, layout: str | None) -> set[str]:
    pairs = zip(layout or "N" + "?" * len(shape), shape, strict=False)
    return {letter for letter, size in pairs if not isinstance(size, int)} - {"N"}


def _masked_steps(graph: Graph, shapes: Mapping[str, ir.OnnxShape | None]) -> Iterator[list[ir.Dim]]:
    """The length of each sequence that has a mask, and that of its mask."""
    for name, layout in graph.layouts.items():
        shape, mask = shapes.get(name) or (), shapes.get(f"{name}_mask") or ()
        if "W" in layout and len(shape) == len(layout) == 3 and len(mask) == 2:
            yield [shape[layout.index("W")], mask[1]]


class _Sizes:
    """Classes of equal sizes. Each is known by its number, or else by the first of its names."""

    def __init__(self, names: Sequence[str]) -> None:
        self._ranks: dict[ir.Dim, int] = {name: rank for rank, name in enumerate(names)}
        self._better: dict[ir.Dim, ir.Dim] = {}
        self.contradictory = False

    def find(self, size: ir.Dim) -> ir.Dim:
        while size in self._better:
            size = self._better[size]
        return size

    def solve(self, nodes: Sequence[ir.OnnxNode], broadcasting: Collection[str]) -> None:
        nodes = [node for node in nodes if all(each.shape is not None for each in _operands(node))]
        for node in nodes:
            for sizes in (*_equal_sizes(node), *(_broadcast_sizes(node) if node.op in broadcasting else ())):
                self.equate(sizes)
        joins = [node for node in nodes if node.op == "Concat"]
        # Sums go forwards, and what a layer takes goes back through them.
        for node in (*joins, *reversed(joins)):
            *parts, whole = (_size(each, node.attributes["axis"]) for each in _operands(node))
            self._equate_sum([self.find(part) for part in parts], self.find(whole))

    def equate(self, sizes: Collection[ir.Dim]) -> None:
        best, *others = sorted(dict.fromkeys(map(self.find, sizes)), key=self._rank)
        for size in others:
            if isinstance(size, int):
                self.contradictory = True
            else:
                self._better[size] = best

    def _rank(self, size: ir.Dim) -> int:
        return -1 if isinstance(size, int) else self._ranks.get(size, len(self._ranks))

    def _equate_sum(self, parts: Sequence[ir.Dim], whole: ir.Dim) -> None:
        unknown = [part for part in parts if isinstance(part, str)]
        known = sum(part for part in parts if isinstance(part, int))
        if not unknown:
            self.equate([whole, known])
        elif len(set(unknown)) == 1 and isinstance(whole, int) and whole > known and not (whole - known) % len(unknown):
            self.equate([unknown[0], (whole - known) // len(unknown)])


def _operands(node: ir.OnnxNode) -> list[ir.OnnxValue]:
    return [each for each in (*node.inputs, *node.outputs) if each]


def _size(value: ir.OnnxValue, axis: int) -> ir.Dim:
    return (value.shape or ())[axis]


def _equal_sizes(node: ir.OnnxNode) -> Iterator[list[ir.Dim]]:
    """The sizes that ONNX requires to be equal, so that no input that runs is left out."""
    values, settings = _operands(node), node.attributes
    match node.op:
        case "Concat":
            rank = len(values[0].shape or ())
            for axis in sorted(set(range(rank)) - {settings["axis"] % rank}):
                yield [_size(each, axis) for each in values]
        case "Scan" if "scan_input_axes" not in settings:
            yield [_size(each, 0) for each in node.inputs[-settings["num_scan_inputs"] :] if each]
        case "MatMul":
            yield [_size(values[0], -1), (values[1].shape or ())[-2:][0]]
        case "Gemm":
            yield [_size(values[0], 1 - settings.get("transA", 0)), _size(values[1], settings.get("transB", 0))]
        case "GRU" | "LSTM" | "RNN" if not settings.get("layout"):
            yield [_size(values[0], 2), _size(values[1], 2)]
            lengths, states = node.inputs[4:5], node.inputs[5:7]
            yield [_size(values[0], 1), *(_size(v, 0) for v in lengths if v), *(_size(v, 1) for v in states if v)]
        case "Conv" if isinstance(channels := _size(values[1], 1), int):
            yield [_size(values[0], 1), channels * settings.get("group", 1)]


def _broadcast_sizes(node: ir.OnnxNode) -> Iterator[list[ir.Dim]]:
    shapes = [each.shape or () for each in _operands(node)]
    if node.op == "MatMul":
        shapes = [shape[:-2] for shape in shapes] if min(map(len, shapes)) > 1 else [()]
    for axis in range(-len(shapes[-1]), 0):
        if sizes := [shape[axis] for shape in shapes if len(shape) >= -axis and shape[axis] != 1]:
            yield sizes
