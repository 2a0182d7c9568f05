"""Cuts the network's one flat vector into the layers' parameters."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Array, Node, Value

MemoryOrder = Literal["C", "F"]


@dataclass(frozen=True)
class Slot:
    """A parameter, whose value gets its array once every layer has asked for its own."""

    value: Value
    owner: str
    shape: tuple[int, ...]
    order: MemoryOrder
    # Some releases saved it and some did not, which only the total length shows.
    optional: bool = False

    @property
    def size(self) -> int:
        return math.prod(self.shape)


class Parameters:
    def __init__(self, dtype: str) -> None:
        self.dtype = dtype
        self.slots: list[Slot] = []
        # Where among the slots an unknown number of parameters lie, such as those of a custom layer.
        self._gaps: list[int] = []
        # Neighbouring layers share a gap.
        self.skipped_layers = 0

    def add(
        self,
        name: str,
        owner: str,
        shape: Sequence[int],
        order: MemoryOrder,
        *,
        trainable: bool,
        optional: bool = False,
    ) -> Value:
        value = Value(name, self.dtype, tuple(shape), trainable=trainable)
        self.slots.append(Slot(value, owner, tuple(shape), order, optional))
        return value

    def skip_unknown(self, start: int | None = None) -> None:
        """Leave a gap of unknown length, in place of the slots from `start` on."""
        if start is not None:
            del self.slots[start:]
            self._gaps = [gap for gap in self._gaps if gap < start]
        self._gaps.append(len(self.slots))
        self.skipped_layers += 1

    def left_over(self, total: int) -> int | None:
        """How many of a flat vector's parameters no slot takes. None if that depends on the release."""
        return None if any(slot.optional for slot in self.slots) else total - sum(slot.size for slot in self.slots)

    def bind(self, flat: Array) -> None:
        """Give each parameter its view of `flat`. Those after the last gap are counted from the end."""
        expected = sum(slot.size for slot in self.slots)
        optional = sum(slot.size for slot in self.slots if slot.optional)
        if self._gaps and expected - optional <= flat.size:
            self._bind_around_gaps(flat)
        elif flat.size in (expected, expected - optional):
            self.slots = [slot for slot in self.slots if flat.size == expected or not slot.optional]
            _fill(self.slots, flat)
        else:
            raise ConversionError(
                f"the configuration needs {'at least ' if self._gaps else ''}{expected:,} parameters, "
                f"but {flat.size:,} were found",
                remedy="The parameters belong to another configuration; save the model again.",
            )

    def _bind_around_gaps(self, flat: Array) -> None:
        doubtful = [at for at, slot in enumerate(self.slots) if slot.optional]
        first, last = min(self._gaps + doubtful), max(self._gaps + [at + 1 for at in doubtful])
        before, after = self.slots[:first], self.slots[last:]
        _fill(before, flat)
        _fill(after, flat[flat.size - sum(slot.size for slot in after) :])
        for slot in self.slots[first:last]:
            cause = "its parameters cannot be located, because they lie between those of layers that cannot be read"
            slot.value.producer = Node("parameters", [], {}, [slot.value], slot.owner, ConversionError(cause))
            slot.value.trainable = False


def _fill(slots: Sequence[Slot], flat: Array) -> None:
    start = 0
    for slot in slots:
        slot.value.array = flat[start : start + slot.size].reshape(slot.shape, order=slot.order)
        start += slot.size
