"""Questions that several rewrites ask of a graph."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeAlias, TypeVar

from nd4j2onnx.emit.builder import Builder
from nd4j2onnx.emit.inference import SMALL
from nd4j2onnx.emit.ir import FLOATS, Block, Inputs, OnnxNode, OnnxValue
from nd4j2onnx.lazy.arrays import everywhere, in_memory, part_of

Permutation: TypeAlias = tuple[int, ...]
# From a node and its inputs in the new graph to its simpler result. None where there is none.
Simplification: TypeAlias = Callable[[Builder, OnnxNode, Inputs], OnnxValue | None]
T = TypeVar("T")

RESHAPES = frozenset({"Flatten", "Reshape", "Squeeze", "Unsqueeze"})
# Changing a weight may copy it. Above this size, the copy costs more than the node that is saved.
MAX_COPIED_BYTES = 64 << 20
# A pooling, and a reduction that leaves the last axis, add their terms one by one. A million of them can be 1% off.
MAX_RUNNING_SUM = 128 * 128


def blocks_within(block: Block) -> Iterator[Block]:
    yield block
    for node in block.nodes:
        for inner in node.blocks():
            yield from blocks_within(inner)


class Uses:
    """Who reads each value."""

    def __init__(self, main: Block) -> None:
        self._counts: Counter[OnnxValue | None] = Counter()
        self._readers: dict[OnnxValue, OnnxNode] = {}
        for block in blocks_within(main):
            local = set(block.nodes)
            self._counts.update(block.outputs)
            for node in block.nodes:
                self._counts.update(node.inputs)
                self._readers.update((value, node) for value in node.inputs if value and value.producer in local)

    def only_reader(self, value: OnnxValue) -> OnnxNode | None:
        """The one node that reads `value`. It is in the same block: fusing the two moves no work into a loop."""
        return self._readers.get(value) if self.is_read_once(value) else None

    def private_producer(self, value: OnnxValue | None, *ops: str) -> OnnxNode | None:
        """The node that makes `value`, if it is one of `ops` and would go when its only reader does."""
        return made_by(value, *ops) if value and self.only_reader(value) else None

    def is_read_once(self, value: OnnxValue) -> bool:
        return self._counts[value] == 1

    def can_change(self, weight: OnnxValue) -> bool:
        """Whether a changed copy of `weight` is cheap, in memory and in the file."""
        if weight.array is None or weight.array.nbytes > MAX_COPIED_BYTES:
            return False
        return self.is_read_once(weight) or weight.array.size <= SMALL


def made_by(value: OnnxValue | None, *ops: str) -> OnnxNode | None:
    return value.producer if value and value.producer and value.producer.op in ops else None


def operand(inputs: Sequence[OnnxValue | None], index: int) -> OnnxValue | None:
    return inputs[index] if index < len(inputs) else None


def required(inputs: Sequence[OnnxValue | None], index: int = 0) -> OnnxValue:
    value = inputs[index]
    assert value is not None
    return value


def numbers(value: OnnxValue | None) -> list[Any] | None:
    """The entries of a small constant."""
    if value is None or value.array is None or value.array.size > SMALL:
        return None
    return list(value.array.reshape(-1).tolist())


def filling(value: OnnxValue | None) -> Any:
    """The number in every cell of `value`, if there is one."""
    while node := made_by(value, "Expand", "Transpose", *RESHAPES):
        value = node.inputs[0]
    if node := made_by(value, "ConstantOfShape"):
        return node.attributes["value"].item() if "value" in node.attributes else 0.0
    if value is None or value.array is None or value.array.size == 0 or value.dtype == "string":
        return None
    first = in_memory(part_of(value.array, (slice(1),) * value.array.ndim))
    return first.item() if value.array.size == 1 or everywhere(lambda block: block == first, value.array) else None


def is_never_negative(x: OnnxValue | None) -> bool:
    if clip := made_by(x, "Clip"):
        bounds = [filling(value) for value in clip.inputs[1:]]
        return bool(bounds) and all(bound is not None and bound >= 0 for bound in bounds)
    return x is not None and x.dtype in FLOATS and made_by(x, "Abs", "Relu", "Sigmoid") is not None


def permutation(transpose: OnnxNode) -> Permutation | None:
    if "perm" in transpose.attributes:
        return tuple(transpose.attributes["perm"])
    shape = transpose.outputs[0].shape
    return None if shape is None else tuple(reversed(range(len(shape))))


def permuted(items: Sequence[T], order: Sequence[int]) -> tuple[T, ...]:
    """`permuted(first, second)` is also the permutation of two transposes in a row."""
    return tuple(items[at] for at in order)


def inverse(order: Sequence[int]) -> Permutation:
    return tuple(sorted(range(len(order)), key=order.__getitem__))


def is_ascending(order: Sequence[int]) -> bool:
    return list(order) == sorted(order)


def moves_no_data(shape: Sequence[Any], order: Sequence[int]) -> bool:
    """Whether a transpose only moves axes of size 1."""
    return is_ascending([axis for axis in order if shape[axis] != 1])
