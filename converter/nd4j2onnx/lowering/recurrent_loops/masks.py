"""A mask makes a cell skip steps. ONNX's nodes only stop early, so each example's steps are moved to the front."""

from __future__ import annotations

from typing import NamedTuple

from nd4j2onnx.emit.ir import OnnxValue
from nd4j2onnx.lowering.recurrent_loops.gates import inputs_of
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.tensor import Size, Tensor


class Choice(NamedTuple):
    """`where(mask, taken, otherwise)`, where the mask has one entry for each example."""

    mask: OnnxValue
    taken: OnnxValue
    otherwise: OnnxValue


def read_choice(value: OnnxValue) -> Choice | None:
    match inputs_of(value, "Where"):
        case [mask, taken, otherwise] if len(mask.shape or ()) == 2:
            while inputs := inputs_of(mask, "Expand", "Tile"):
                mask = inputs[0]
            if (mask.shape or ())[1:] != (1,):
                return None
            if (inputs := inputs_of(mask, "Reshape", "Unsqueeze")) and len(inputs[0].shape or ()) == 1:
                mask = inputs[0]
            # TensorFlow 1 asks whether the sequence has ended.
            return (
                Choice(mask, otherwise, taken) if inputs_of(mask, "GreaterOrEqual") else Choice(mask, taken, otherwise)
            )
    return None


class Mask:
    def __init__(self, g: Tracer, present: Tensor, trips: Size, *, is_prefix: bool) -> None:
        """`present` is [steps, batch, 1]. With `is_prefix`, no step follows a masked one."""
        self._g, self.present, self._is_prefix = g, present, is_prefix
        self._steps = g.view(g.iota(trips), [-1, 1, 1])
        self._counts = g.running_sum(g.tensor(present, "int64"))
        self._totals = g.take(self._counts, -1)
        # A length of 0 would leave the node's state undefined.
        self.lengths = g.tensor(g.drop_axes(g.maximum(self._totals, 1), axes=[1]), "int32")

    def packed(self, sequence: Tensor) -> Tensor:
        g = self._g
        if self._is_prefix:
            return sequence
        places = g.where(self.present, self._counts - 1, self._totals + self._steps - self._counts)
        return g.put_along(sequence, g.broadcast_like(places, sequence), sequence, reduction="none")

    def held(self, packed: Tensor, first: Tensor) -> Tensor:
        """At each step, the result of the latest one that was not masked."""
        g = self._g
        history = g.join(g.pile(g.broadcast(first, packed.dims()[1:])), packed)
        return g.assume(g.take_along(history, g.broadcast_like(self._counts, packed)), packed.shape)

    def last(self, state: Tensor, first: Tensor) -> Tensor:
        return self._g.assume(self._g.where(self._totals > 0, state, first), state.shape)
