"""What a layer can use while it turns itself into ops."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from nd4j2onnx.errors import ConversionError, warn
from nd4j2onnx.graph import Graph, Operand, Value, call, call_many
from nd4j2onnx.options import Options
from nd4j2onnx.readers.captures import Captures
from nd4j2onnx.readers.dl4j.faults import Fault
from nd4j2onnx.readers.dl4j.parameters import MemoryOrder, Parameters
from nd4j2onnx.readers.dl4j.releases import Change, Releases
from nd4j2onnx.readers.dl4j.settings import Settings
from nd4j2onnx.readers.dl4j.signals import Signal
from nd4j2onnx.table.table import Table

if TYPE_CHECKING:
    from nd4j2onnx.readers.dl4j.decoders import Decoder
    from nd4j2onnx.readers.dl4j.losses import Head

Layer = Callable[["Scope", Settings, Signal], Signal]
# Converts a class that is not built in, given its role and its inputs.
OwnClassHandler = Callable[["Scope", str, Settings, Sequence[Signal]], Signal]


@dataclass(frozen=True)
class Unknown:
    """A use of a class that nothing describes."""

    scope: Scope
    role: str
    settings: Settings
    inputs: int
    problem: ConversionError


@dataclass(frozen=True)
class Described:
    """A layer whose number of parameters only its schema states."""

    layer: str
    class_name: str
    place: str
    count: int


@dataclass(frozen=True)
class Spliced:
    """A use of a capture."""

    key: str
    layer: str
    parameters: Mapping[str, Value]
    # The backward half of a Bidirectional layer has the graph of the forward one, with other weights.
    is_backward: bool


@dataclass
class Build:
    """What all the layers of a network share."""

    graph: Graph
    options: Options
    table: Table
    releases: Releases
    parameters: Parameters
    layers: Mapping[str, Layer]
    own_class: OwnClassHandler
    captures: Captures
    unknown: list[Unknown] = field(default_factory=list)
    described: list[Described] = field(default_factory=list)
    spliced: list[Spliced] = field(default_factory=list)
    inputs: dict[str, Signal] = field(default_factory=dict)
    # The output layers, by their vertex's key.
    heads: dict[str, Head] = field(default_factory=dict)
    # Those of the autoencoder layers, likewise.
    decoders: dict[str, Decoder] = field(default_factory=dict)
    # The masks that a MergeVertex joined, which DL4J leaves as booleans.
    merged_masks: set[Value] = field(default_factory=set)

    def batch(self) -> Value:
        """The size of the minibatch, which DL4J takes from the first input."""
        return call("dl4j_size", next(iter(self.inputs.values())).value, axis=0)

    def add_input(self, value: Value) -> Value:
        if value.name in self.graph.named:
            raise ConversionError(
                f"the input {value.name!r} cannot be added, because the network already uses that name",
                remedy="Rename that layer or input in the configuration.",
            )
        self.graph.inputs.append(value)
        self.graph.named[value.name] = value
        return value


@dataclass(frozen=True)
class Scope:
    """One vertex. A wrapper hands a changed copy to the layer inside."""

    build: Build
    key: str
    name: str
    # The NeuralNetConfiguration around the layer.
    conf: Settings
    # Why it cannot convert, although the number of its parameters is known.
    problems: list[ConversionError] = field(default_factory=list)
    frozen: bool = False
    # "f" or "b" in a half of a Bidirectional layer.
    direction: str = ""

    def op(self, op: str, /, *inputs: Operand, **args: Any) -> Value:
        return call(op, *inputs, node=self.name, **args)

    def ops(self, op: str, count: int, /, *inputs: Operand, **args: Any) -> list[Value]:
        return call_many(op, count, *inputs, node=self.name, **args)

    def apply(self, layer: Settings, x: Signal) -> Signal:
        if layer.kind not in self.build.layers:
            return self.build.own_class(self, "layer", layer, [x])
        result = self.build.layers[layer.kind](self, layer, x)
        layer.check_all_read()
        return result

    def parameter(
        self, key: str, shape: Sequence[int], order: MemoryOrder = "C", *, learned: bool = True, optional: bool = False
    ) -> Value:
        """The next parameter of the flat vector."""
        name, trainable = f"{self.key}_{self.direction}{key}", learned and not self.frozen
        return self.build.parameters.add(name, self.name, shape, order, trainable=trainable, optional=optional)

    def matrix(self, key: str, rows: int, columns: int) -> Value:
        return self.parameter(key, (rows, columns), "F" if self.since(Change.COLUMN_MAJOR) else "C")

    def vector(self, key: str, size: int, *, learned: bool = True, optional: bool = False) -> Value:
        """A parameter of rank 1. All releases but the last keep it as a row."""
        if self.build.releases.have(Change.FLAT_VECTORS):
            return self.parameter(key, (size,), learned=learned, optional=optional)
        return self.op("view", self.parameter(key, (1, size), learned=learned, optional=optional), [size])

    def since(self, change: Change) -> bool:
        """Whether the release that wrote the file had the change. Where it cannot be told, the layer is refused."""
        answer = self.build.releases.have(change)
        if answer is None:
            self.problems.append(self.build.releases.undecided(change))
        return bool(answer)

    def note_for_inputs(self, x: Signal, remark: str) -> None:
        """Tell the user which rank was chosen for the inputs behind x, where DL4J takes several."""
        self.build.graph.notes.extend(f"The input {each.value.name!r} {remark}." for each in x.ties)

    def warn(self, message: str) -> None:
        warn(f"layer {self.name!r}: {message}")

    def meet(self, fault: Fault) -> bool:
        """The layer has the settings that a fault concerns. Warns if that is due, and tells whether to follow it."""
        verdict = fault.verdict(self.build.releases)
        if verdict.warning:
            self.warn(verdict.warning)
        return verdict.followed

    def meet_later(self, fault: Fault) -> dict[str, Any]:
        """As `meet`, for a fault that depends on a size: the args of an op that decides once the size is known."""
        verdict = fault.verdict(self.build.releases)
        return {"faulty": verdict.followed, "warning": verdict.warning and f"layer {self.name!r}: {verdict.warning}"}

    def meet_beyond_rows(self, fault: Fault, x: Signal) -> Signal:
        """x, for a fault that concerns sequences and images. Only a later layer may reveal the rank."""
        if x.rank is None and (warning := self.meet_later(fault)["warning"]):
            return x.alike(self.op("dl4j_warn_if_sequence", x.value, warning=warning, or_image=True))
        if (x.rank or 0) > 2:
            self.meet(fault)
        return x

    def warn_of_channels_last(self, what: str) -> None:
        self.warn(f"DL4J's {what} takes channels-last data as channels-first; the conversion follows the layout")

    def arranged(self, x: Value, layout: str, wanted: str) -> Value:
        """x with its axes moved from one layout to another."""
        return x if layout == wanted else self.op("reorder", x, perm=[layout.index(axis) for axis in wanted])

    def masked(self, x: Value, mask: Value | None, layout: str | None = None) -> Value:
        return x if mask is None else self.op("dl4j_masked", x, mask, time_axis=1 if layout == "NWC" else 2)
