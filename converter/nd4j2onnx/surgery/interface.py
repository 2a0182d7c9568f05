"""Gives the result's inputs and outputs other layouts (--layout) and names (--rename)."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from nd4j2onnx.advice import command, listed
from nd4j2onnx.emit.builder import Builder
from nd4j2onnx.emit.inference import BROADCASTING, UNARY
from nd4j2onnx.emit.ir import Inputs, OnnxNode, OnnxValue, Program
from nd4j2onnx.emit.rewriter import Rewriter
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Graph
from nd4j2onnx.options import Options

# The result's metadata has the changes under this key, so that `verify` can undo them.
METADATA_KEY = "source_interface"
_CHANNELS_FIRST = frozenset("AveragePool Conv ConvTranspose DepthToSpace LpPool MaxPool SpaceToDepth".split())
_KEEP_AXES = UNARY | BROADCASTING | set("Cast Clip Concat Expand Identity Pad Resize Slice Softmax Split Where".split())
_SPATIAL = {3: "W", 4: "HW", 5: "DHW"}


@dataclass
class Interface:
    """How the result's inputs and outputs differ from the source's. Keys are the source's names."""

    names: dict[str, str] = field(default_factory=dict)
    # The source's axes in the result's order, and the letters of that order.
    orders: dict[str, list[int]] = field(default_factory=dict)
    layouts: dict[str, str] = field(default_factory=dict)

    def metadata(self) -> dict[str, str]:
        changes = {"names": self.names, "orders": self.orders}
        return {METADATA_KEY: json.dumps(changes, sort_keys=True)} if self.names or self.orders else {}

    def result_layouts(self, graph: Graph) -> dict[str, str]:
        return {self.names.get(name, name): layout for name, layout in (graph.layouts | self.layouts).items()}


def rearranged(program: Program, graph: Graph, options: Options) -> tuple[Program, Interface]:
    interface = Interface()
    for asked, layout in (options.layout or {}).items():
        name = _name_in(program, asked, "--layout")
        source, _, wanted = layout.upper().rpartition(":")
        source = source or _source_layout(program, graph, name, wanted)
        rank = len(_value_named(program, name).shape or ())
        if sorted(source) != sorted(wanted) or len(set(wanted)) != rank:
            cause = f"{name!r} has {rank} axes, in the order {source}, which cannot become {wanted}"
            raise ConversionError(cause, remedy="Give the same letters in another order, one for each axis.")
        interface.layouts[name] = wanted
        if source != wanted:
            interface.orders[name] = [source.index(letter) for letter in wanted]
    interface.names = {_name_in(program, old, "--rename"): new for old, new in (options.rename or {}).items()}
    _note_unmoved(program, graph, interface)
    if interface.orders:
        program = _Transposing(program, interface.orders).run()
    return _renamed(program, interface.names), interface


def _note_unmoved(program: Program, graph: Graph, interface: Interface) -> None:
    """An input's gradient or next state is easily taken to have moved with it."""
    for name in interface.orders:
        for other in (f"{name}-grad", f"{name}_next"):
            if other in program.input_names + program.output_names and other not in interface.layouts:
                option = command("--layout", f"{other}={interface.layouts[name]}")
                _note(graph, f"{other!r} keeps the source's order of axes, unlike {name!r}. {option} moves it too.")


def _note(graph: Graph, note: str) -> None:
    # A model may be built more than once, at different opsets.
    graph.notes[:] = dict.fromkeys([*graph.notes, note])


def _name_in(program: Program, name: str, flag: str) -> str:
    names = list(dict.fromkeys(program.input_names + program.output_names))
    # TensorFlow's `node` and `node:0` are one tensor.
    if found := [each for each in (name, name.removesuffix(":0"), f"{name}:0") if each in names]:
        return found[0]
    raise ConversionError(
        f"{flag} names {name!r}, which is not an input or output of the result",
        remedy=f"They are {listed([repr(each) for each in names])}.",
    )


def _value_named(program: Program, name: str) -> OnnxValue:
    values = program.block.inputs + program.block.outputs
    return values[(program.input_names + program.output_names).index(name)]


def _renamed(program: Program, names: Mapping[str, str]) -> Program:
    every = dict.fromkeys(program.input_names + program.output_names)
    for name, count in Counter(names.get(each, each) for each in every).items():
        if count > 1 or not name:
            raise ConversionError(f"--rename would give {count} values the name {name!r}", remedy="Choose another.")
        if name.encode(errors="replace").decode() != name:
            raise ConversionError(f"the name {name!r} is not Unicode, as ONNX requires", remedy="Choose another.")
    inputs, outputs = ([names.get(each, each) for each in side] for side in (program.input_names, program.output_names))
    return Program(program.block, program.opset, inputs, outputs)


def _source_layout(program: Program, graph: Graph, name: str, wanted: str) -> str:
    # A gradient has the axes of its value.
    if name.removesuffix("-grad") in program.input_names + program.output_names:
        name = name.removesuffix("-grad")
    if name in graph.layouts:
        return graph.layouts[name]
    value = _value_named(program, name)
    spatial = _SPATIAL.get(len(value.shape or ()), "")
    found = set(_channel_axes(program, value, forwards=name in program.input_names)) if spatial else set()
    if found == {1}:
        return f"NC{spatial}"
    if spatial and found == {len(spatial) + 1}:
        return f"N{spatial}C"
    if spatial and not found and graph.format.startswith("TensorFlow"):
        _note(graph, f"No convolution shows the layout of {name!r}, so it is taken to be TensorFlow's N{spatial}C.")
        return f"N{spatial}C"
    raise ConversionError(
        f"the model does not record in which order {name!r} has its axes",
        remedy=f"Give that order first, as in --layout NAME=NHWC:NCHW, with {wanted} after the colon.",
    )


def _channel_axes(program: Program, start: OnnxValue, *, forwards: bool) -> Iterator[int | None]:
    """The axes of `start` that the nearest convolutions and poolings take for the channels."""
    users: dict[OnnxValue | None, list[OnnxNode]] = {}
    for node in program.block.nodes if forwards else ():
        for each in node.inputs:
            users.setdefault(each, []).append(node)
    seen = {start}
    # Each value that is reached, with the axis of `start` that each of its own axes is.
    pending: list[tuple[OnnxValue, list[int | None]]] = [(start, list(range(len(start.shape or ()))))]
    while pending:
        value, axes = pending.pop()
        for node in users.get(value, ()) if forwards else filter(None, [value.producer]):
            if node.op in _CHANNELS_FIRST and (not forwards or node.inputs[0] is value):
                yield axes[1]
            elif (moved := _axes_beyond(node, axes, forwards=forwards)) is not None:
                reached = [each for each in (node.outputs if forwards else node.inputs) if each and each not in seen]
                seen.update(reached)
                pending += [(each, moved) for each in reached if len(each.shape or ()) == len(moved)]


def _axes_beyond(node: OnnxNode, axes: list[int | None], *, forwards: bool) -> list[int | None] | None:
    """The same axes on the node's other side, with None for a new one."""
    if node.op == "Transpose":
        order = node.attributes["perm"]
        return [axes[at] if forwards else axes[order.index(at)] for at in (order if forwards else range(len(axes)))]
    # TensorFlow makes a convolution of one axis from that of two.
    if node.op in ("Squeeze", "Unsqueeze") and (given := node.inputs[-1]) and given.array is not None:
        adds = (node.op == "Unsqueeze") == forwards
        rank = len(axes) + given.array.size * adds
        changed, old = {int(at) % rank for at in given.array.flat}, iter(axes)
        if adds:
            return [None if at in changed else next(old) for at in range(rank)]
        return [axis for at, axis in enumerate(axes) if at not in changed]
    return axes if node.op in _KEEP_AXES else None


class _Transposing(Rewriter):
    """The optimiser then cancels these transposes against those around the convolutions."""

    def __init__(self, program: Program, orders: Mapping[str, Sequence[int]]) -> None:
        super().__init__(program)
        self._orders = orders

    def rewrite(self, node: OnnxNode, inputs: Inputs) -> None:
        return None

    def run(self) -> Program:
        b, old = self.builder, self.program
        for name, value in zip(old.input_names, old.block.inputs, strict=True):
            b.block.inputs.append(self._input(b, value, self._orders[name]) if name in self._orders else value)
        for node in old.block.nodes:
            self.visit(node)
        for name, value in zip(old.output_names, map(self.new, old.block.outputs), strict=True):
            b.origin = name
            if name in old.input_names:
                value = b.block.inputs[old.input_names.index(name)]
            elif name in self._orders:
                value = b.Transpose(value, perm=self._orders[name])
            b.block.outputs.append(value)
        return Program(b.block, old.opset, old.input_names, old.output_names)

    def _input(self, b: Builder, old: OnnxValue, order: Sequence[int]) -> OnnxValue:
        assert old.shape is not None
        new = OnnxValue(old.dtype, tuple(old.shape[axis] for axis in order), old.name)
        b.origin = old.name
        self.replacements[old] = b.Transpose(new, perm=[order.index(axis) for axis in range(len(order))])
        return new
