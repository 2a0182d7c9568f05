"""What a recipe of single TensorFlow ops is written in. See docs/recording.md."""

from __future__ import annotations

import itertools
import zlib
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np


class Dynamic(int):
    """An axis that the graph leaves open, with the size that it has in the recorded run."""


N, H, W = Dynamic(2), Dynamic(5), Dynamic(6)


@dataclass(frozen=True)
class Data:
    """A placeholder's content."""

    shape: tuple[int, ...]
    dtype: str
    low: float = 0
    high: float = 0
    content: Any = None
    is_constant: bool = False

    def name(self, position: int) -> str:
        """Equal data in the same position is one placeholder, which keeps the files small."""
        sizes = [f"{size}?" if isinstance(size, Dynamic) else size for size in self.shape]
        return f"x{zlib.crc32(repr((position, sizes, self.dtype, self.low, self.high, self.content)).encode()):08x}"

    def array(self, position: int) -> np.ndarray:
        if self.content is not None:
            return np.array(self.content, str if self.dtype == "string" else self.dtype)
        drawn = np.random.default_rng(list(self.name(position).encode())).uniform(self.low, self.high, self.shape)
        return np.asarray(drawn if "float" in self.dtype else np.floor(drawn)).astype(self.dtype)


def floats(*shape: int, low: float = -2, high: float = 2, dtype: str = "float32") -> Data:
    return Data(shape, dtype, low, high)


def positive(*shape: int) -> Data:
    return floats(*shape, low=0.2)


def ints(*shape: int, low: int = -5, high: int = 6, dtype: str = "int32") -> Data:
    return Data(shape, dtype, low, high)


def bools(*shape: int) -> Data:
    return Data(shape, "bool", 0, 2)


def given(content: Any, dtype: str | None = None) -> Data:
    array = np.array(content)
    usual = "string" if array.dtype.kind == "U" else array.dtype.name.replace("64", "32")
    return Data(array.shape, dtype or usual, content=array.tolist())


def constant(data: Data) -> Data:
    return replace(data, is_constant=True)


class each(tuple):
    """Alternatives for an input or an attribute. A call is recorded for every combination."""

    def __new__(cls, *alternatives: Any) -> each:
        return super().__new__(cls, alternatives)


@dataclass(eq=False)
class Node:
    op: str
    inputs: tuple[Any, ...]
    attributes: dict[str, Any]

    def __getitem__(self, index: int) -> Output:
        return Output(self, index)


@dataclass(frozen=True)
class Output:
    node: Node
    index: int


@dataclass
class Call:
    node: Node
    outputs: int | None
    saved_as: str | Node


@dataclass
class Recipe:
    calls: list[Call] = field(default_factory=list)
    # The GraphDef's version, for the ops that TensorFlow runs only in old graphs.
    version: int | None = None


RECIPE = Recipe()


def node(op: str, /, *inputs: Any, **attributes: Any) -> Node:
    """An op that only serves as another's input."""
    return Node(op, inputs, attributes)


def call(
    ops: str, /, *inputs: Any, outputs: int | None = None, saved_as: str | Node | None = None, **attributes: Any
) -> None:
    """Record each of the ops, whose names are separated by spaces, on these inputs and attributes."""
    choices = [value if isinstance(value, each) else [value] for value in (*inputs, *attributes.values())]
    for op, chosen in itertools.product(ops.split(), itertools.product(*choices)):
        called = Node(op, chosen[: len(inputs)], dict(zip(attributes, chosen[len(inputs) :], strict=True)))
        RECIPE.calls.append(Call(called, outputs, saved_as or op))


def graph_version(version: int) -> None:
    RECIPE.version = version
