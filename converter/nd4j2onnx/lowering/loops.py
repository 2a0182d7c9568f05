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
Carried = dict[int, Tensor]
CountedBody = Callable[[Tensor, list[Tensor]], list[Tensor]]
_MOST_TRIPS = 2**63 - 1
# For each comparison of a counter with a bound: the stride that leads to the bound, and whether the bound is reached.
_COMPARISONS = {"Less": (1, False), "LessOrEqual": (1, True), "Greater": (-1, False), "GreaterOrEqual": (-1, True)}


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

    before: Carried = field(default_factory=dict)
    after: Carried = field(default_factory=dict)
    # The element that each filled list gets.
    items: Carried = field(default_factory=dict)

    def counters(self) -> dict[int, int]:
        """The variables that go up or down by one, each with its stride."""
        strides = {at: _stride(self.after[at], value) for at, value in self.before.items() if at in self.after}
        return {at: stride for at, stride in strides.items() if stride}


class WhileLoop:
    def __init__(
        self, g: Tracer, given: Sequence[Tensor], cond: LoweredBody, body: LoweredBody, unchanged: Sequence[int]
    ) -> None:
        self.g, self.given, self.cond, self.body = g, [g.tensor(each) for each in given], cond, body
        changing = {at: each for at, each in enumerate(self.given) if at not in unchanged}
        self.lists = {at: each for at, each in changing.items() if isinstance(each, TensorList)}
        # Carried from turn to turn. A list is carried as its stack, unless a turn only writes the element at a counter.
        self.first: Carried = {at: each for at, each in changing.items() if at not in self.lists}
        # Each such list with its counter.
        self.filled: dict[int, int] = {}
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

    def _variables(self, state: Carried, lists: Carried) -> list[Tensor]:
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
        lists: Carried = {at: each.derived() for at, each in self.lists.items()}
        with trial(self.g):
            variables = self._variables(before, lists)
            self._holds(variables)
            after = dict(enumerate(self._run(variables)))
            counters = {at: self._index(lists[at], after[at], _Turn(before, after)) for at in lists}
            self.filled = {at: counter for at, counter in counters.items() if counter is not None}
        for at, initial in self.lists.items():
            returned = after[at]
            assert isinstance(returned, TensorList)
            if returned.writes and initial.sample() is None:
                initial = self.lists[at] = initial.derived()
                initial.value = ir.OnnxValue(returned.writes[-1][1].dtype, None, is_sequence=True)
            if at not in self.filled:
                self.first[at] = initial.stacked(sizes_outside(returned.sample(), self.given))

    def _index(self, given: Tensor, returned: Tensor, turn: _Turn) -> int | None:
        """The counter at which the turn wrote an element, if nothing else was done with the list."""
        assert isinstance(given, TensorList) and isinstance(returned, TensorList)
        if returned.parent is not given or given.used or returned.used or len(returned.writes) <= len(given.writes):
            return None
        index = returned.writes[-1][0]
        written = {index.value, _uncast(index.value)} if isinstance(index, Tensor) else set()
        for at, stride in turn.counters().items():
            if turn.before[at].value in written and (self._counts_turns(at, stride) or not given.grows):
                return at
        return None

    def _counts_turns(self, counter: int, stride: int) -> bool:
        return stride == 1 and same(self.given[counter], 0)

    def _step(self, before: Carried, *, check: bool) -> _Turn:
        lists: Carried = {at: self.lists[at].derived() for at in self.filled}
        returned = self._run(self._variables(before, lists))
        turn = _Turn(before, {at: _as_tensor(returned[at]) for at in before})
        for at in self.filled:
            written = returned[at]
            assert isinstance(written, TensorList)
            if check and self._index(lists[at], written, turn) != self.filled[at]:
                raise ConversionError("how it uses one of its lists depends on a shape that changes between iterations")
            turn.items[at] = written.writes[-1][1]
        return turn

    def _general(self) -> tuple[Carried, Carried]:
        def body(index: Tensor, state: list[Tensor]) -> list[Tensor]:
            self.turn = self._step(dict(zip(self.first, state, strict=True)), check=True)
            return [*self.turn.after.values(), *self.turn.items.values()]

        def holds(state: list[Tensor]) -> Tensor:
            return self._holds(self._variables(dict(zip(self.first, state, strict=True)), {}))

        return self._split(control.loop(self.g, body, list(self.first.values()), while_=holds), list(self.first))

    def _split(self, results: Sequence[Tensor], carried: list[int]) -> tuple[Carried, Carried]:
        return dict(zip(carried, results, strict=False)), dict(zip(self.filled, results[len(carried) :], strict=True))

    def _trips(self) -> Size | None:
        """How often the body runs, if the condition only compares counters with what the loop leaves alone."""
        g, block = self.g, self.g.builder.block
        stand_ins = {at: Tensor(g, each.value.like()) for at, each in self.turn.before.items()}
        start, steps = len(block.nodes), len(g.tape)
        pending: list[ir.OnnxValue | None] = [self._holds(self._variables(stand_ins, {})).value]
        del g.tape[steps:]
        varying = _remove_dependents(block, start, {each.value for each in stand_ins.values()})
        counters = {stand_ins[at].value: (at, stride) for at, stride in self.turn.counters().items()}
        counts: dict[tuple[object, ...], Size] = {}
        seen = set()
        while pending:
            if (value := pending.pop()) in seen:
                continue
            seen.add(value)
            node = value.producer if value else None
            if node and node.op == "And":
                pending += node.inputs
                continue
            if node is None or node.op not in _COMPARISONS:
                return None
            (towards, is_reached), (counter, bound) = _COMPARISONS[node.op], node.inputs
            if counter not in counters:
                towards, counter, bound = -towards, bound, counter
            if counter not in counters or bound is None or bound in varying or bound.shape != ():
                return None
            at, stride = counters[counter]
            if stride != towards:
                return None
            low, high = (self.given[at], Tensor(g, bound))[::stride]
            counts[low.value, high.value, is_reached] = _distance(g, low, high, inclusive=is_reached)
        trips, *others = counts.values()
        for other in (each for each in others if not same(each, trips)):
            trips = (
                min(trips, other)
                if isinstance(trips, int) and isinstance(other, int)
                else g.minimum(g.tensor(trips), other)
            )
        return trips

    def _counted(self, trips: Size, *, differentiated: bool) -> tuple[Carried, Carried]:
        g, general, counters = self.g, self.turn, self.turn.counters()
        carried = [at for at in self.first if at not in counters]

        def counted(index: Size) -> Carried:
            return {at: _counter(g, self.first[at], stride, index) for at, stride in counters.items()}

        def body(index: Tensor, state: list[Tensor]) -> list[Tensor]:
            turn = self._step(counted(index) | dict(zip(carried, state, strict=True)), check=False)
            return [*(turn.after[at] for at in carried), *turn.items.values()]

        first = [self.first[at] for at in carried]
        if not carried and not self.filled:
            results = []
        elif not differentiated:
            steps = {general.before[at].value: (self.first[at], stride) for at, stride in counters.items()}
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
        """The list, with the turns' elements in their places."""
        g, initial, counter = self.g, self.lists[at], self.filled[at]
        length, shape, stride = initial.length(), stack.shape[1:], self.turn.counters()[counter]
        is_even = initial.is_even or sizes_outside(shape, self.given) is not None
        if not self._counts_turns(counter, stride):
            whole = _inserted(g, initial, stack, g.scalar(self.given[counter], "int64"), stride, self.given)
            is_even |= initial.sample() is not None
        elif same(length, stack.dim(0)) or (initial.grows and same(length, 0)):
            whole = stack
        elif initial.sample() is None:
            whole = resized(g, stack, g.maximum(g.tensor(length), stack.dim(0)) if initial.grows else length)
        else:
            whole = g.join(stack, g.narrow(initial.stacked(), stack.dim(0)))
        result = initial.holding(whole)
        result.may_be_ragged = not is_even
        return result


def _as_tensor(variable: Tensor) -> Tensor:
    return variable.stacked() if isinstance(variable, TensorList) else variable


def _uncast(value: ir.OnnxValue) -> ir.OnnxValue | None:
    return value.producer.inputs[0] if value.producer and value.producer.op == "Cast" else None


def _stride(after: Tensor, before: Tensor) -> int:
    """1 or -1, or else 0 for what is no counter."""
    node = after.value.producer
    if before.dtype not in ("int32", "int64") or before.value.shape != () or node is None:
        return 0
    match node.op, node.inputs:
        case "Add", [first, second] if before.value in (first, second):
            added, sign = first if second is before.value else second, 1
        case "Sub", [first, added] if first is before.value:
            sign = -1
        case _:
            return 0
    stride = added.array.tolist() if added is not None and added.array is not None else 0
    return sign * stride if stride in (1, -1) else 0


def _counter(g: Tracer, first: Tensor, stride: int, turns: Size) -> Tensor:
    """Its value after so many turns."""
    passed = g.tensor(turns, first.dtype)
    return first - passed if stride < 0 else passed if same(first, 0) else passed + first


def _inserted(
    g: Tracer, initial: TensorList, stack: Tensor, first: Tensor, stride: int, outside: Sequence[Tensor]
) -> Tensor:
    """The list's elements, with those of the stack from the index `first` upwards or downwards."""
    count, element = stack.dim(0), sizes_outside(stack.shape[1:], outside)
    before = initial.stacked(stack.dims()[1:] if element is None and initial.element is None else element)
    start = first if stride > 0 else first - count + 1
    run = g.narrow(stack, step=stride)
    # After no turn, a Loop's stack has 0 for every size that is not fixed.
    if not all(isinstance(size, int) for size in stack.shape[1:]):
        run = g.view(run, [count, *before.dims()[1:]])
    joined = g.join(g.narrow(before, 0, start), run, g.narrow(before, start + count))
    return g.assume(joined, before.shape)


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


def _distance(g: Tracer, low: Tensor, high: Tensor, *, inclusive: bool) -> Size:
    if low.array is not None and high.array is not None:
        return min(max(int(high.array) - int(low.array) + inclusive, 0), _MOST_TRIPS)
    limit = g.tensor(high, "int64")
    # A tensor's size is never negative.
    if same(low, 0) and not inclusive and high.value.sizes is not None and high.value.sizes.item() is not None:
        return limit
    start = g.tensor(low, "int64")
    distance = limit - start
    if low.dtype != "int64" or (same(low, 0) and not inclusive):
        return g.maximum(distance + 1 if inclusive else distance, 0)
    # The greatest or least int64 may stand for no bound. The distance to it wraps round.
    is_endless = (distance < 0) | g.equals(distance, _MOST_TRIPS)
    return g.where(limit < start, 0, g.where(is_endless, _MOST_TRIPS, distance + 1 if inclusive else distance))


def _with_length(g: Tracer, stack: Tensor, length: Size) -> Tensor:
    return g.assume(stack, [length, *stack.shape[1:]])
