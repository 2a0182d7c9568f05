"""An ONNX graph in plain objects, with every value typed."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
# A size, or a symbol for one that is known only at run time. Equal symbols are equal sizes.
Dim: TypeAlias = int | str
OnnxShape: TypeAlias = tuple[Dim, ...]

FLOATS = frozenset({"float16", "bfloat16", "float32", "float64"})
HALVES = frozenset({"float16", "bfloat16"})
INTEGERS = frozenset({"int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"})
RANDOM_OPS = frozenset(
    {"Bernoulli", "Dropout", "Multinomial", "RandomNormal", "RandomNormalLike", "RandomUniform", "RandomUniformLike"}
)
# They read only the sizes of their operand.
SIZE_OPS = frozenset({"Shape", "Size"})
# Rules are written for this opset or a later one. A late pass takes the result down to older ones.
BASE_OPSET = 18

_symbols = itertools.count()


def new_symbol() -> str:
    """A size that nothing else is known to equal. Such symbols are never written to a file."""
    return f"?{next(_symbols)}"


def is_anonymous(dim: Dim) -> bool:
    return isinstance(dim, str) and dim.startswith("?")


def dtype_of(array: Array) -> str:
    return _dtype_name(array.dtype)


# numpy works a name out anew each time, which costs as much as typing a node.
@functools.lru_cache(maxsize=64)
def _dtype_name(dtype: np.dtype[Any]) -> str:
    return "string" if dtype.kind in "OSU" else dtype.name


@dataclass(eq=False, slots=True)
class OnnxValue:
    dtype: str
    # None is an unknown rank. A sequence has the dtype and shape of its elements.
    shape: OnnxShape | None
    # A wish: the writer makes names unique.
    name: str = ""
    array: Array | None = field(default=None, repr=False)
    # For a partly known shape vector or size: an object array of sizes, symbols and None.
    sizes: Array | None = field(default=None, repr=False)
    producer: OnnxNode | None = field(default=None, repr=False)
    is_sequence: bool = False

    def like(self) -> OnnxValue:
        """A new value of the same type."""
        return OnnxValue(self.dtype, self.shape, self.name, sizes=self.sizes, is_sequence=self.is_sequence)


# A node's operands. None is an optional one that is absent.
Inputs: TypeAlias = list[OnnxValue | None]


@dataclass(eq=False, slots=True)
class OnnxNode:
    # ONNX's name, or `ml.Name` in the domain ai.onnx.ml.
    op: str
    inputs: Inputs
    # Lists are tuples, dtypes are their names, tensors are arrays and graphs are Blocks.
    attributes: dict[str, Any]
    outputs: list[OnnxValue]
    # The layer or op of the source that the node came from.
    origin: str = ""

    def blocks(self) -> list[Block]:
        if Block not in map(type, self.attributes.values()):
            return []
        return [attribute for attribute in self.attributes.values() if isinstance(attribute, Block)]

    def attributes_key(self) -> Hashable:
        """Equal for nodes whose attributes are equal."""
        if not self.attributes:
            return None
        return frozenset(
            [
                (name, (each.dtype, each.shape, each.tobytes()) if isinstance(each, np.ndarray) else each)
                for name, each in self.attributes.items()
            ]
        )

    def uses(self) -> Iterator[OnnxValue]:
        """The node's inputs, and every value that is read inside its blocks."""
        yield from filter(None, self.inputs)
        for block in self.blocks():
            yield from block.outputs
            for node in block.nodes:
                yield from node.uses()


@dataclass(eq=False, slots=True)
class Block:
    """A graph or subgraph. Its nodes are in order, and may read constants and the values of enclosing blocks."""

    inputs: list[OnnxValue] = field(default_factory=list)
    nodes: list[OnnxNode] = field(default_factory=list)
    outputs: list[OnnxValue] = field(default_factory=list)

    def all_nodes(self) -> Iterator[OnnxNode]:
        for node in self.nodes:
            yield node
            for block in node.blocks():
                yield from block.all_nodes()

    def outer_values(self) -> list[OnnxValue]:
        """What the block reads without defining it, constants included."""
        nodes = list(self.all_nodes())
        own = {*self.inputs, *(value for node in nodes for value in node.outputs)}
        own.update(value for node in nodes for block in node.blocks() for value in block.inputs)
        read = [*(value for node in self.nodes for value in node.uses()), *self.outputs]
        return [value for value in dict.fromkeys(read) if value not in own]

    def drop_dead_nodes(self) -> None:
        live, kept = set(self.outputs), []
        for node in reversed(self.nodes):
            if not live.isdisjoint(node.outputs):
                blocks = node.blocks()
                for block in blocks:
                    block.drop_dead_nodes()
                live.update(node.uses() if blocks else filter(None, node.inputs))
                kept.append(node)
        self.nodes = kept[::-1]


@dataclass(eq=False, slots=True)
class Program:
    block: Block
    opset: int
    input_names: list[str]
    output_names: list[str]
