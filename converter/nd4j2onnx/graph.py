"""A graph of ND4J ops: what every reader yields and what lowering takes."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from nd4j2onnx.errors import ConversionError

Array: TypeAlias = NDArray[Any]
# An axis is a size, a name, or None for unknown. Axes of the same name are promised to be equal.
Shape: TypeAlias = tuple[int | str | None, ...]
# A number takes its dtype from the op that uses it. A list of integers and scalar values is a vector.
Operand: TypeAlias = "Value | bool | int | float | Sequence[Operand] | None"


@dataclass(eq=False, slots=True)
class Value:
    """An input, a constant (it has an `array`) or an op's output (it has a `producer`)."""

    name: str = ""
    # numpy's name, "bfloat16" or "string". An op's result is cast to the dtype declared here.
    dtype: str | None = None
    # None is an unknown rank. On an op's output it is used only where inference lost the rank.
    shape: Shape | None = None
    # Any strides and byte order: weights stay views of the file's bytes until they are written.
    array: Array | None = field(default=None, repr=False)
    trainable: bool = False
    producer: Node | None = field(default=None, repr=False)


class Verbatim(str):
    """Text from a user's file, as an arg. It is never taken for the name of a dtype."""

    __slots__ = ()


@dataclass(eq=False, slots=True)
class Body:
    """A branch or a loop's body. It uses only its own inputs and constants."""

    inputs: list[Value]
    outputs: list[Value]


@dataclass(eq=False, slots=True)
class Node:
    """One use of an op of the table. An arg that is a Value must turn out to be constant."""

    op: str
    inputs: list[Operand]
    args: dict[str, Any] = field(default_factory=dict)
    outputs: list[Value] = field(default_factory=list)
    name: str = ""
    # Why the node cannot convert. It counts only if a wanted output needs the node.
    problem: ConversionError | None = None

    def operands(self) -> Iterator[Value]:
        return iter(_values_in([*self.inputs, *self.args.values()]))

    def bodies(self) -> list[Body]:
        if not self.args:
            return []
        listed = (item for arg in self.args.values() for item in (arg if isinstance(arg, list) else [arg]))
        return [item for item in listed if isinstance(item, Body)]

    def add_output(self, name: str = "", dtype: str | None = None) -> Value:
        self.outputs.append(Value(name, dtype, producer=self))
        return self.outputs[-1]


class Part(NamedTuple):
    """A layer or an op as the file has it, for `inspect`."""

    name: str
    kind: str
    parameters: int = 0


class OwnClass(NamedTuple):
    """A use of a user's class that neither a schema nor a capture describes."""

    name: str
    role: str
    layer: str
    # The layer's key in a folder of captures.
    key: str
    # "capture" or "schema".
    needs: str
    # None where the file does not tell.
    parameters: int | None
    fields: dict[str, Any]


class StatedSizes(NamedTuple):
    """The shape of one example, as a layer of a network states it for the value that it takes."""

    layer: str
    value: Value
    sizes: tuple[int, ...]
    # Whether the framework rejected any other. If not, the statement itself may be wrong.
    enforced: bool


@dataclass(eq=False, repr=False)
class Graph:
    """A model as a reader yields it."""

    format: str
    inputs: list[Value] = field(default_factory=list)
    # The outputs that are kept when the user names none.
    outputs: list[Value] = field(default_factory=list)
    # Outputs that follow the chosen ones in any case, such as recurrent state.
    extra_outputs: list[Value] = field(default_factory=list)
    # Inputs that stay even if no output needs them, such as a mask that every layer ignores.
    kept_inputs: list[Value] = field(default_factory=list)
    # Everything that --outputs, --gradient-of and --wrt can name. One value may have several names.
    named: dict[str, Value] = field(default_factory=dict)
    # What blocks the model as a whole, though it could be read far enough to be inspected.
    problems: list[ConversionError] = field(default_factory=list)
    # For a named dynamic axis that only some sizes suit, one that does.
    fitting_sizes: dict[str, int] = field(default_factory=dict)
    # For such an axis, all the sizes that lead to the `stated_sizes`.
    fitting_ranges: dict[str, range] = field(default_factory=dict)
    stated_sizes: list[StatedSizes] = field(default_factory=list)
    # Whether the inputs' sizes follow from the layers, so that no other can suit. Otherwise the file declares them.
    sizes_from_layers: bool = False
    # The entries of the zip or folder that were not read, and may bear on how the model is used.
    left_out: list[str] = field(default_factory=list)
    # What the reader chose, a sentence each, for the summary.
    notes: list[str] = field(default_factory=list)
    # For `inspect`: the releases that could have written the file and why, and the layouts by input or output name.
    releases: list[str] = field(default_factory=list)
    evidence: list[str] = field(default_factory=list)
    # The later release whose values the graph gives, where the user named one.
    run_by: str | None = None
    layouts: dict[str, str] = field(default_factory=dict)
    normalizer: str | None = None
    parts: list[Part] = field(default_factory=list)
    own_classes: list[OwnClass] = field(default_factory=list)
    # A SavedModel's signatures by key, each with its inputs and outputs.
    signatures: dict[str, tuple[list[Value], list[Value]]] = field(default_factory=dict)
    # What the result's metadata gets, such as the labels.
    metadata: dict[str, str] = field(default_factory=dict)
    # The further files that were read, such as a recipe's, which must not be overwritten.
    companions: list[str] = field(default_factory=list)
    # What the names of the format's ops on tensor lists start with.
    list_ops: tuple[str, ...] = ()
    # The dtype and the shape that the file states for an op's output, where its reader can look them up.
    declared_type: Callable[[Value], tuple[str | None, Shape | None]] | None = None

    def find(self, name: str) -> Value:
        if name in self.named:
            return self.named[name]
        import difflib

        close = difflib.get_close_matches(name, self.named, n=5, cutoff=0.5)
        suggestion = f"Did you mean {', '.join(map(repr, close))}? " if close else ""
        raise ConversionError(
            f"the model has no value named {name!r}",
            remedy=f"{suggestion}`nd4j2onnx inspect --format json` lists them all under `names`.",
        )


def constant(array: Array, name: str = "", *, trainable: bool = False) -> Value:
    return Value(name, _dtype_name(array.dtype), array.shape, array, trainable)


# numpy works a name out anew each time, which costs more than the rest of a constant.
@functools.lru_cache(maxsize=64)
def _dtype_name(dtype: np.dtype[Any]) -> str:
    return "string" if dtype.kind in "OSU" else dtype.name


def call(op: str, /, *inputs: Operand, node: str = "", **args: Any) -> Value:
    """The first output of a new node. `node` names it in errors and in the ONNX graph."""
    return Node(op, list(inputs), args, name=node).add_output()


def call_many(op: str, count: int, /, *inputs: Operand, node: str = "", **args: Any) -> list[Value]:
    made = Node(op, list(inputs), args, name=node)
    return [made.add_output() for _ in range(count)]


def schedule(outputs: Iterable[Value]) -> list[Node]:
    """The nodes that `outputs` need, each after those that it uses. Bodies are not entered."""
    order: list[Node] = []
    finished: dict[Node, bool] = {}
    stack: list[tuple[Node | None, Iterator[Value]]] = [(None, iter(outputs))]
    while stack:
        node, pending = stack[-1]
        for value in pending:
            producer = value.producer
            if producer is None or finished.get(producer):
                continue
            if producer in finished:
                raise ConversionError(
                    "it depends on its own result, outside any loop",
                    remedy="The file is damaged; save the model again.",
                    node=producer.name,
                    op=producer.op,
                )
            finished[producer] = False
            stack.append((producer, producer.operands()))
            break
        else:
            stack.pop()
            if node is not None:
                finished[node] = True
                order.append(node)
    return order


def all_nodes(outputs: Iterable[Value]) -> list[Node]:
    """The nodes that `outputs` need, those in bodies included."""
    nodes = schedule(outputs)
    seen: set[Body] = set()
    for node in nodes:  # grows while it is walked
        for body in node.bodies():
            if body not in seen:
                seen.add(body)
                nodes.extend(schedule(body.outputs))
    return nodes


def _values_in(operands: Iterable[object]) -> list[Value]:
    values = []
    for operand in operands:
        if isinstance(operand, Value):
            values.append(operand)
        elif isinstance(operand, (list, tuple)):
            values += _values_in(operand)
    return values
