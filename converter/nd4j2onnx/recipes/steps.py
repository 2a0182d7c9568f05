"""What a step of a recipe is, and what it can use. A step adds ops of the table to the network's graph."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from nd4j2onnx.advice import listed
from nd4j2onnx.emit.ir import is_anonymous
from nd4j2onnx.errors import warn
from nd4j2onnx.graph import Graph, Shape, Value
from nd4j2onnx.lowering.rehearsal import Rehearsal
from nd4j2onnx.options import Options
from nd4j2onnx.recipes.fields import StepSettings
from nd4j2onnx.table.table import Table


@dataclass(frozen=True)
class Port:
    """An input of the network, as far as its layers tell. Its own normalizer lies behind it."""

    name: str
    dtype: str
    shape: Shape | None
    # Such as NC, NCW, NWC, NCHW or NHWC.
    layout: str | None
    is_tensorflow: bool

    def has_channels_last(self, channels: int) -> bool:
        """Where the layers state no layout, the place of that many channels tells, or else the framework's habit."""
        if self.layout is not None:
            return len(self.layout) > 2 and self.layout.endswith("C")
        if self.shape and len(self.shape) <= 2:
            return False
        sizes = (self.shape[1], self.shape[-1]) if self.shape else (None, None)
        # An open axis could hold the channels, but one of their very size is likelier to.
        first, last = (2 if size == channels else 0 if isinstance(size, int) else 1 for size in sizes)
        if first == last == 2 and channels > 1:
            side = "last" if self.is_tensorflow else "first"
            warn(
                f"two axes of the input {self.name!r} have the size {channels}, so the channels are taken to be {side}"
            )
        return self.is_tensorflow if first == last else last > first


@dataclass(frozen=True)
class Feed:
    """What a step hands on, towards the network. The last one is cast to the network's dtype."""

    value: Value
    # It is checked against the network's, and the refusal has `remedy`.
    shape: Shape | None
    remedy: str = ""


@dataclass(frozen=True)
class Padding:
    """How a step made sequences of different lengths one tensor."""

    # For each example, the number of steps that were added at its end.
    counts: Value
    axis: int
    # Whether the network takes one length only, and so was trained with the padding.
    is_trained: bool


@dataclass(frozen=True)
class Result:
    """An output of the network, as the steps so far left it."""

    name: str
    value: Value
    # None where the network does not convert, which is reported later.
    shape: Shape | None
    layout: str | None
    # Whether a single channel is one class, as a detector's is, and not the chance of the second of two.
    names_every_class: bool = False


@dataclass
class System:
    """The network with the steps so far."""

    graph: Graph
    options: Options
    table: Table
    # What the steps before the network fed it, by the name of its input.
    feeds: dict[str, Feed] = field(default_factory=dict)
    paddings: dict[str, Padding] = field(default_factory=dict)
    # The inputs of the bare network by name, and the shapes that it will be fed.
    network_inputs: dict[str, Value] = field(default_factory=dict)
    shapes: dict[str, Shape | None] = field(default_factory=dict)

    def shapes_of(self, values: Sequence[Value]) -> Sequence[Shape | None]:
        """Found by lowering the bare network on trial, so only until the feeds have been connected to it."""
        found: Sequence[Shape | None] = ()
        if values and not self.graph.problems:
            rehearsal = Rehearsal(list(self.network_inputs.values()), values, self.table, self.options)
            found = rehearsal.run(self.shapes).shapes
        return found or [None] * len(values)

    def shape_of(self, value: Value) -> Shape | None:
        return self.shapes_of([value])[0]

    def free_name(self, usual: str, owner: str) -> str:
        """If the model has an input or an output of the usual name, that of `owner` goes before it."""
        is_taken = any(value.name == usual for value in (*self.graph.inputs, *self.graph.outputs))
        return f"{owner}_{usual}" if is_taken else usual

    def add_input(self, name: str, dtype: str, shape: Shape | None) -> Value:
        """Steps that ask for the same name share the input."""
        for value in self.graph.inputs:
            if (value.name, value.dtype, value.shape) == (name, dtype, shape):
                return value
        self.graph.inputs.append(Value(name, dtype, shape))
        self.graph.named[name] = self.graph.inputs[-1]
        return self.graph.inputs[-1]

    def add_output(self, name: str, value: Value, *, always: bool = False) -> None:
        """`value` is a new op's result. An output that is there `always` comes last, whatever --outputs says."""
        value.name, self.graph.named[name] = name, value
        (self.graph.extra_outputs if always else self.graph.outputs).append(value)

    def replace_output(self, old: Result, new: dict[str, Value]) -> None:
        """The new values, which are new ops' results, take the place of the old one among the outputs."""
        for name, value in new.items():
            value.name, self.graph.named[name] = name, value
        outputs = self.graph.outputs
        index = next((at for at, each in enumerate(outputs) if each.name == old.name), len(outputs))
        outputs[index : index + 1] = new.values()


class Step(ABC):
    """A subclass checks its settings and reads its files in `__init__`, before the network is read."""

    # Its settings, beside `input` or `output`.
    keys: ClassVar[tuple[str, ...]]

    def __init__(self, settings: StepSettings) -> None:
        self.settings = settings
        # The step's own line, for refusals.
        self.field = settings.owner

    def chosen(self, key: str, usual: Sequence[str], possible: Collection[str] = ()) -> str:
        """The input or output that a setting names, which may be left out where only one is usual."""
        names = listed([repr(name) for name in usual])
        if (given := self.settings.get(key)) is None:
            if len(usual) != 1:
                remedy = f"Say which with `{key}:`. They are {names}." if usual else "Leave the step out."
                raise self.field.refusal(f"the model has {len(usual)} {key}s", remedy)
            return usual[0]
        if given.text() not in usual and given.text() not in possible:
            raise given.refusal(f"the model has no {key} named {given.text()!r}", f"It has {names}.")
        return given.text()


class Before(Step):
    # Whether it takes the application's raw data, and so must be the first step of its input.
    is_first: ClassVar[bool] = True

    @abstractmethod
    def feed(self, system: System, port: Port, earlier: Feed | None) -> Feed:
        """`earlier` is None exactly if the step `is_first`."""

    def revert(self, value: Value) -> Value:
        """An autoencoder's reconstruction of what the step fed, in the units that the step took."""
        return value


class After(Step):
    @abstractmethod
    def finish(self, system: System, result: Result) -> Result | None:
        """Add or replace outputs. Returns what later steps take in place of `result`, or None for nothing."""


def shown(shape: Shape) -> str:
    return f"[{', '.join('?' if size is None or is_anonymous(size) else str(size) for size in shape)}]"


def fitting_sizes(graph: Graph, axes: Sequence[int | str | None]) -> str:
    """A sentence on the sizes that suit the open ones of these axes, if the layers tell."""
    fitting = [(axis, graph.fitting_ranges.get(axis)) for axis in axes if isinstance(axis, str)]
    spans = [f"{axis} {' to '.join(map(str, sorted({sizes[0], sizes[-1]})))}" for axis, sizes in fitting if sizes]
    return f"The layers fit {' and '.join(spans)}. " if spans else ""
