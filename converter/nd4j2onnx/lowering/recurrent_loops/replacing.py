"""Gives a loop's results from recurrent nodes, if its body is nothing but cells, one feeding the next, and a mask."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence

from nd4j2onnx.emit.ir import Array, OnnxValue
from nd4j2onnx.lowering.recurrent_loops.cells import RecurrentCell, read_cell
from nd4j2onnx.lowering.recurrent_loops.empty import Spare
from nd4j2onnx.lowering.recurrent_loops.gates import inputs_of, plain, width_of
from nd4j2onnx.lowering.recurrent_loops.masks import Mask, read_choice
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.builtins import same
from nd4j2onnx.rules.tensor import Size, Tensor
from nd4j2onnx.target.quirks import Quirk

_REPACKING = ("Cast", "Gather", "Reshape", "Unsqueeze")


class _OtherLoopError(Exception):
    """The body does something that the recurrent nodes cannot. What was emitted so far is read by nothing."""


def fused_cells(
    g: Tracer,
    trips: Size,
    counters: Mapping[OnnxValue, tuple[Tensor, int]],
    first: Sequence[Tensor],
    before: Sequence[Tensor],
    after: Sequence[Tensor],
    items: Sequence[Tensor],
) -> list[Tensor] | None:
    """The last state and the stacked items of the loop, or None if the target runs no such nodes for it.

    `counters`, `before`, `after` and `items` are one trace of the body. A counter has its first value and its stride.
    """
    if same(trips, 0):
        return None
    variables = [each.value for each in before]
    following = {variable: plain(each.value) or each.value for variable, each in zip(variables, after, strict=True)}
    try:
        loop = _Loop(g, trips, counters, dict(zip(variables, first, strict=True)), following)
        return [*map(loop.last, variables), *(loop.sequence(plain(each.value) or each.value) for each in items)]
    except _OtherLoopError:
        return None


class _Loop:
    def __init__(
        self,
        g: Tracer,
        trips: Size,
        counters: Mapping[OnnxValue, tuple[Tensor, int]],
        first: dict[OnnxValue, Tensor],
        following: dict[OnnxValue, OnnxValue],
    ) -> None:
        self._g, self._trips, self._counters, self._first, self._following = g, trips, counters, first, following
        holding = {v: c for v, each in following.items() if (c := read_choice(each)) and c.otherwise is v}
        # What each variable becomes at a step that is not masked.
        unmasked = following | {variable: choice.taken for variable, choice in holding.items()}
        self._cells = {unmasked[h]: cell for h in following if (cell := read_cell(h, unmasked))}
        state = [each for cell in self._cells.values() for each in cell.state]
        conditions = {holding[each].mask if each in holding else None for each in state}
        if len(conditions) != 1:
            raise _OtherLoopError
        (self._condition,) = conditions
        self._mask = self._read_mask(self._condition) if self._condition else None
        self._results: dict[OnnxValue, list[Tensor] | None] = {}

    def last(self, variable: OnnxValue) -> Tensor:
        g = self._g
        for output, cell in self._cells.items():
            if variable in cell.state:
                state = self._run(output)[1 + cell.state.index(variable)]
                return self._mask.last(state, self._first[variable]) if self._mask else state
        value = self._following[variable]
        # A layer that returns only its last output keeps that in a list of one.
        if (inner := inputs_of(value, "Unsqueeze")) and value.shape == (1, *(inner[0].shape or ())):
            return g.pile(self._at_last_step(inner[0]))
        return self._at_last_step(value)

    def sequence(self, value: OnnxValue) -> Tensor:
        """A result of the body at every step."""
        if self._mask is None:
            return self._packed(value)
        choice = read_choice(value)
        if choice is None or choice.mask is not self._condition:
            raise _OtherLoopError
        packed = self._packed(choice.taken)
        if self._following.get(choice.otherwise) is value:
            return self._mask.held(packed, self._first[choice.otherwise])
        if not _is_zero(choice.otherwise):
            raise _OtherLoopError
        return self._g.where(self._mask.present, self._mask.held(packed, self._g.tensor(0, packed.dtype)), 0)

    def _at_last_step(self, value: OnnxValue) -> Tensor:
        if self._mask is None and value in self._cells:
            return self._run(value)[1]
        return self._g.take(self.sequence(value), -1)

    def _packed(self, value: OnnxValue) -> Tensor:
        """An input or a cell's output at the steps that are not masked."""
        if value in self._cells:
            return self._run(value)[0]
        steps = self._stepped(value)
        return self._mask.packed(steps) if self._mask else steps

    def _stepped(self, value: OnnxValue) -> Tensor:
        """The tensor from outside the loop of which each step takes one slice."""
        match inputs_of(value, "Gather"):
            case [whole, index] if (
                (counter := self._counter(index)) and value.producer and not value.producer.attributes.get("axis")
            ):
                if _counts_turns(*counter):
                    return self._g.narrow(self._outside(whole), 0, self._trips)
                return self._g.take(self._outside(whole), self._indices(*counter))
        raise _OtherLoopError

    def _counter(self, index: OnnxValue) -> tuple[Tensor, int] | None:
        if index.shape != ():
            return None
        # x[t] packs the counter into a vector of one entry, and takes it out again.
        while index.dtype in ("int32", "int64") and (inner := inputs_of(index, *_REPACKING)):
            index = inner[0]
        return self._counters.get(index)

    def _indices(self, first: Tensor, stride: int) -> Tensor:
        return self._g.tensor(first, "int64") + self._g.iota(self._trips) * stride

    def _outside(self, value: OnnxValue) -> Tensor:
        is_variable = value in self._following or value in self._counters
        if is_variable or value.shape is None or (value.producer and value.producer not in self._g.builder.block.nodes):
            raise _OtherLoopError
        return Tensor(self._g, value)

    def _read_mask(self, condition: OnnxValue) -> Mask:
        g = self._g
        match inputs_of(condition, "GreaterOrEqual", "Less"):
            case [step, lengths] if (
                (at := self._counter(step)) and _counts_turns(*at) and len(lengths.shape or ()) == 1
            ):
                present = g.view(g.iota(self._trips), [-1, 1, 1]) < g.add_axes(self._outside(lengths), axes=[1])
                return Mask(g, present, self._trips, is_prefix=True)
        present = self._stepped(condition)
        return Mask(g, g.add_axes(present, axes=[2]) if present.ndim == 2 else present, self._trips, is_prefix=False)

    def _run(self, output: OnnxValue) -> list[Tensor]:
        """The cell's output at each step, and its last state."""
        if output not in self._results:
            # A cell that is asked for while it is being built feeds itself.
            self._results[output] = None
            cell = self._cells[output]
            x, first = self._in_one_batch(self._packed(cell.x), [self._first[each] for each in cell.state])
            # The node knows no h but that from before the projection.
            if cell.projection is not None and not _is_zero(self._first[cell.state[0]].value):
                raise _OtherLoopError
            self._results[output] = self._g.fuse(cell.op, functools.partial(self._emit, cell, x, first), [])
        if (results := self._results[output]) is None:
            raise _OtherLoopError
        return results

    def _in_one_batch(self, x: Tensor, first: Sequence[Tensor]) -> tuple[Tensor, list[Tensor]]:
        """The loop would broadcast a batch of 1, and the node would not."""
        g = self._g
        if x.ndim != 3 or any(len(each.value.shape or ()) != 2 for each in first):
            raise _OtherLoopError
        batches = [x.dim(1), *(each.dim(0) for each in first)]
        batch = next((size for size in batches if not same(size, 1)), 1)
        if self._mask and same(self._mask.present.dim(1), 1) != same(batch, 1):
            raise _OtherLoopError
        x = g.broadcast(x, [batch, 1]) if same(x.dim(1), 1) else x
        return x, [g.broadcast(each, [batch, 1]) if same(each.dim(0), 1) else each for each in first]

    def _emit(self, cell: RecurrentCell, x: Tensor, first: Sequence[Tensor]) -> list[Tensor]:
        g, units = self._g, cell.recurrent.shape[1]

        def weights(array: Array | None) -> Array | None:
            return None if array is None else array[None].astype(x.dtype, copy=False)

        arrays = map(weights, (cell.weights, cell.recurrent, cell.bias if cell.bias.any() else None))
        fails_if_empty = g.target.has(Quirk.EMPTY_RECURRENCE_FAILS)
        rows = Spare(g, x.dim(1), is_needed=fails_if_empty and cell.op != "RNN")
        steps = Spare(g, self._trips, is_needed=fails_if_empty and cell.op == "GRU")
        initial = [None if _is_zero(each.value) else g.pile(rows.added(each, 0)) for each in first]
        lengths = self._mask and rows.added(self._mask.lengths, 0)
        inputs = [steps.added(rows.added(x, 1), 0), *arrays, lengths, *initial, weights(cell.peepholes)]
        sequence, *last = g.call(cell.op, *inputs, hidden_size=units, outputs=1 + len(first), **cell.attributes)
        sequence = steps.removed(rows.removed(g.drop_axes(sequence, axes=[1]), 1), 0)
        last = [rows.removed(g.drop_axes(each, axes=[0]), 0) for each in last]
        if cell.projection is not None:
            sequence, last[0] = (each @ g.tensor(cell.projection) for each in (sequence, last[0]))
        for at, start in enumerate(first):
            # Without steps the state comes back as zeros, or as the spare step left it.
            is_zero = _is_zero(start.value)
            if fails_if_empty and (cell.op == "GRU" or not is_zero):
                last[at] = g.where(g.tensor(self._trips) < 1, 0 if is_zero else start, last[at])
        shapes = [[x.shape[1], width_of(each)] for each in cell.state]
        return [g.assume(sequence, [self._trips, *shapes[0]]), *map(g.assume, last, shapes)]


def _counts_turns(first: Tensor, stride: int) -> bool:
    return stride == 1 and same(first, 0)


def _is_zero(value: OnnxValue) -> bool:
    node = value.producer
    if node and node.op == "ConstantOfShape":
        return not node.attributes["value"].any() if "value" in node.attributes else True
    value = next(iter(inputs_of(value, "Expand")), value)
    return value.array is not None and not value.array.any()
