"""Lowers a while loop: as a counted one where its condition allows, with the lists that it fills as scan outputs."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from nd4j2onnx.emit import ir
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.lowering import control
from nd4j2onnx.lowering.lists import TensorList, resized, sizes_outside
from nd4j2onnx.lowering.recurrent_loops.replacing import fused_cells
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.lowering.walk import LoweredBody
from nd4j2onnx.rules.builtins import same
from nd4j2onnx.rules.tensor import Size, Tensor
from nd4j2onnx.target.quirks import Quirk

# Tensors by their position among the loop's variables.
State = dict[int, Tensor]
CountedBody = Callable[[Tensor, list[Tensor]], list[Tensor]]


@contextmanager
def trial(g: Tracer) -> Iterator[None]:
    """Trace only to look at the result. Nothing of it stays in the graph or on the tape."""
    start = len(g.tape)
    with g.builder.nested():
        yield
    del g.tape[start:]


@dataclass
class _Turn:
    """One trace of the body."""

    before: State = field(default_factory=dict)
    after: State = field(default_factory=dict)
    # The element that each filled list gets.
    items: State = field(default_factory=dict)

    def counters(self) -> list[int]:
        """The variables that go up by one."""
        return [at for at, value in self.before.items() if at in self.after and _is_successor(self.after[at], value)]


class WhileLoop:
    def __init__(
        self, g: Tracer, given: Sequence[Tensor], cond: LoweredBody, body: LoweredBody, unchanged: Sequence[int]
    ) -> None:
        self.g, self.given, self.cond, self.body = g, [g.tensor(each) for each in given], cond, body
        changing = {at: each for at, each in enumerate(self.given) if at not in unchanged}
        self.lists = {at: each for at, each in changing.items() if isinstance(each, TensorList)}
        # Carried from turn to turn. A list is carried as its stack, unless turn i only writes its element i.
        self.first: State = {at: each for at, each in changing.items() if at not in self.lists}
        self.filled: list[int] = []
        self.turn = _Turn()

    def results(self) -> list[Tensor]:
        if self.lists:
            self._sort_lists()
        start = len(self.g.tape)
        # Only the general form tells which shapes hold in every turn, so it is traced even where it is not kept.
        last, stacks = self._general()
        # A body reads constants without being given them, so only its trace tells whether a gradient passes.
        differentiated = self.g.differentiated([*last.values(), *stacks.values()])
        if (trips := self._trips()) is not None:
            del self.g.tape[start:]
            last, stacks = self._counted(trips, differentiated=differentiated)
        return self._variables(last, {at: self._completed(at, stack) for at, stack in stacks.items()})

    def _variables(self, state: State, lists: State) -> list[Tensor]:
        carried = {at: self.lists[at].holding(each) if at in self.lists else each for at, each in state.items()}
        return [(carried | lists).get(at, each) for at, each in enumerate(self.given)]

    def _run(self, variables: list[Tensor]) -> list[Tensor]:
        returned = self.body(variables)
        if len(returned) != len(variables):
            raise ConversionError(f"its body takes {len(variables)} values and returns {len(returned)}")
        if any(
            isinstance(a, TensorList) != isinstance(b, TensorList) for a, b in zip(variables, returned, strict=True)
        ):
            raise ConversionError("one of its variables is a list in one iteration and a tensor in another")
        return returned

    def _holds(self, variables: list[Tensor]) -> Tensor:
        results = self.cond(variables)
        if len(results) != 1:
            raise ConversionError(f"its condition gives {len(results)} values")
        return results[0]

    def _sort_lists(self) -> None:
        before = {at: Tensor(self.g, ir.OnnxValue(each.dtype, each.value.shape)) for at, each in self.first.items()}
        lists: State = {at: each.derived() for at, each in self.lists.items()}
        with trial(self.g):
            variables = self._variables(before, lists)
            self._holds(variables)
            after = dict(enumerate(self._run(variables)))
            self.filled = [at for at in lists if self._item(lists[at], after[at], _Turn(before, after)) is not None]
        for at, initial in self.lists.items():
            returned = after[at]
            assert isinstance(returned, TensorList)
            if returned.writes and initial.sample() is None:
                initial = self.lists[at] = initial.derived()
                initial.value = ir.OnnxValue(returned.writes[-1][1].dtype, None, is_sequence=True)
            if at not in self.filled:
                self.first[at] = initial.stacked(sizes_outside(returned.sample(), self.given))

    def _item(self, given: Tensor, returned: Tensor, turn: _Turn) -> Tensor | None:
        """The element that the turn wrote, if its index is the turn's and nothing else was done with the list."""
        assert isinstance(given, TensorList) and isinstance(returned, TensorList)
        if returned.parent is not given or given.used or returned.used or len(returned.writes) <= len(given.writes):
            return None
        index, item = returned.writes[-1]
        counters = [turn.before[at].value for at in turn.counters() if same(self.given[at], 0)]
        return item if isinstance(index, Tensor) and {index.value, _uncast(index.value)} & {*counters} else None

    def _step(self, before: State, *, check: bool) -> _Turn:
        lists: State = {at: self.lists[at].derived() for at in self.filled}
        returned = self._run(self._variables(before, lists))
        turn = _Turn(before, {at: _as_tensor(returned[at]) for at in before})
        for at in self.filled:
            written = returned[at]
            assert isinstance(written, TensorList)
            if check and self._item(lists[at], written, turn) is None:
                raise ConversionError("how it uses one of its lists depends on a shape that changes between iterations")
            turn.items[at] = written.writes[-1][1]
        return turn

    def _general(self) -> tuple[State, State]:
        def body(index: Tensor, state: list[Tensor]) -> list[Tensor]:
            self.turn = self._step(dict(zip(self.first, state, strict=True)), check=True)
            return [*self.turn.after.values(), *self.turn.items.values()]

        def holds(state: list[Tensor]) -> Tensor:
            return self._holds(self._variables(dict(zip(self.first, state, strict=True)), {}))

        return self._split(control.loop(self.g, body, list(self.first.values()), while_=holds), list(self.first))

    def _split(self, results: Sequence[Tensor], carried: list[int]) -> tuple[State, State]:
        return dict(zip(carried, results, strict=False)), dict(zip(self.filled, results[len(carried) :], strict=True))

    def _trips(self) -> Size | None:
        """How often the body runs, if the condition only compares counters with what the loop leaves alone."""
        g, block = self.g, self.g.builder.block
        stand_ins = {at: Tensor(g, each.value.like()) for at, each in self.turn.before.items()}
        start, steps = len(block.nodes), len(g.tape)
        pending: list[ir.OnnxValue | None] = [self._holds(self._variables(stand_ins, {})).value]
        del g.tape[steps:]
        varying = _remove_dependents(block, start, {each.value for each in stand_ins.values()})
        counters = {stand_ins[at].value: at for at in self.turn.counters()}
        counts: dict[tuple[ir.OnnxValue, ir.OnnxValue], Size] = {}
        seen = set()
        while pending:
            if (value := pending.pop()) in seen:
                continue
            seen.add(value)
            node = value.producer if value else None
            if node and node.op == "And":
                pending += node.inputs
                continue
            if node is None or node.op not in ("Less", "Greater"):
                return None
            counter, bound = node.inputs[:: 1 if node.op == "Less" else -1]
            if counter not in counters or bound is None or bound in varying or bound.shape != ():
                return None
            first = self.given[counters[counter]]
            counts[bound, first.value] = _distance(g, first, Tensor(g, bound))
        trips, *others = counts.values()
        for other in (each for each in others if not same(each, trips)):
            trips = (
                min(trips, other)
                if isinstance(trips, int) and isinstance(other, int)
                else g.minimum(g.tensor(trips), other)
            )
        return trips

    def _counted(self, trips: Size, *, differentiated: bool) -> tuple[State, State]:
        g, general, counters = self.g, self.turn, self.turn.counters()
        carried = [at for at in self.first if at not in counters]

        def counted(index: Size) -> State:
            indices = {at: g.tensor(index, self.first[at].dtype) for at in counters}
            return {at: each if same(self.first[at], 0) else each + self.first[at] for at, each in indices.items()}

        def body(index: Tensor, state: list[Tensor]) -> list[Tensor]:
            turn = self._step(counted(index) | dict(zip(carried, state, strict=True)), check=False)
            return [*(turn.after[at] for at in carried), *turn.items.values()]

        first = [self.first[at] for at in carried]
        if not carried and not self.filled:
            results = []
        elif not differentiated:
            steps = [general.before[at] for at in counters if same(self.first[at], 0)]
            before, after = ([state[at] for at in carried] for state in (general.before, general.after))
            fused = fused_cells(g, trips, steps, first, before, after, list(general.items.values()))
            results = fused or control.loop(g, body, first, times=trips)
        elif all(general.before[at].value.shape == self.first[at].value.shape for at in carried):
            results = self._scanned(body, first, trips, list(general.items.values()))
        else:
            results = control.loop(g, body, first, times=trips)
        last, stacks = self._split(results, carried)
        return last | counted(trips), {at: _with_length(g, stack, trips) for at, stack in stacks.items()}

    def _scanned(self, body: CountedBody, first: list[Tensor], trips: Size, items: list[Tensor]) -> list[Tensor]:
        """The differentiable form. Where a Scan fails on an empty sequence, a branch goes round that."""
        g = self.g

        def step(state: list[Tensor], indices: list[Tensor]) -> tuple[list[Tensor], list[Tensor]]:
            results = body(indices[0], state)
            return results[: len(first)], results[len(first) :]

        def some_turns() -> list[Tensor]:
            return [each for part in control.scan(g, step, first, [g.iota(trips)]) for each in part]

        def no_turn() -> list[Tensor]:
            shapes = [sizes_outside(item.shape, self.given) or [0] * item.ndim for item in items]
            return first + [g.full([0, *shape], to=item.dtype) for shape, item in zip(shapes, items, strict=True)]

        if not g.target.has(Quirk.SCAN_NEEDS_A_STEP):
            return some_turns()
        return control.cond(g, g.tensor(trips > 0), some_turns, no_turn)

    def _completed(self, at: int, stack: Tensor) -> Tensor:
        """The list, with the turns' elements in place of its first ones."""
        g, initial = self.g, self.lists[at]
        length, shape = initial.length(), stack.shape[1:]
        if same(length, stack.dim(0)) or (initial.grows and same(length, 0)):
            whole = stack
        elif initial.sample() is None:
            whole = resized(g, stack, g.maximum(g.tensor(length), stack.dim(0)) if initial.grows else length)
        else:
            whole = g.join(stack, g.narrow(initial.stacked(), stack.dim(0)))
        result = initial.holding(whole)
        result.may_be_ragged = sizes_outside(shape, self.given) is None and not initial.is_even
        return result


def _as_tensor(variable: Tensor) -> Tensor:
    return variable.stacked() if isinstance(variable, TensorList) else variable


def _uncast(value: ir.OnnxValue) -> ir.OnnxValue | None:
    return value.producer.inputs[0] if value.producer and value.producer.op == "Cast" else None


def _is_successor(after: Tensor, before: Tensor) -> bool:
    node = after.value.producer
    if before.dtype not in ("int32", "int64") or before.value.shape != () or node is None or node.op != "Add":
        return False
    others = [value for value in node.inputs if value is not before.value]
    return len(others) == 1 and others[0] is not None and others[0].array is not None and others[0].array.tolist() == 1


def _remove_dependents(block: ir.Block, start: int, varying: set[ir.OnnxValue]) -> set[ir.OnnxValue]:
    """Take the nodes that depend on stand-ins out of the block again, and return all that depends on those."""
    kept = []
    for node in block.nodes[start:]:
        if varying.isdisjoint(node.uses()) and node.op not in ir.RANDOM_OPS:
            kept.append(node)
        else:
            varying.update(node.outputs)
    block.nodes[start:] = kept
    return varying


def _distance(g: Tracer, first: Tensor, bound: Tensor) -> Size:
    if first.array is not None and bound.array is not None:
        return max(int(bound.array) - int(first.array), 0)
    limit = g.tensor(bound, "int64")
    # A tensor's size is never negative.
    if same(first, 0) and bound.value.sizes is not None and bound.value.sizes.item() is not None:
        return limit
    return g.maximum(limit - g.tensor(first, "int64"), 0)


def _with_length(g: Tracer, stack: Tensor, length: Size) -> Tensor:
    return g.assume(stack, [length, *stack.shape[1:]])
