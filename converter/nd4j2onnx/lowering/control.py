"""Branches and loops for rule functions. Bodies are Python callables, which may close over tensors."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from nd4j2onnx.emit import ir, shapes
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.lowering.autodiff import backward
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.tensor import Size, Tensor, untracked

Branch = Callable[[], Sequence[Tensor]]
# From the state and one slice of each sequence, to the next state and one slice of each result.
ScanBody = Callable[[list[Tensor], list[Tensor]], tuple[Sequence[Tensor], Sequence[Tensor]]]
# From the index of a turn and the state, to the next state.
Turn = Callable[[Tensor, list[Tensor]], Sequence[Tensor]]
Grads = list[Tensor | None]
Pairs = list[tuple[Tensor, Tensor]]


def cond(g: Tracer, predicate: Tensor, if_true: Branch, if_false: Branch) -> list[Tensor]:
    """The results of one of two branches. Differentiable."""
    if predicate.array is not None:
        return list((if_true if predicate.array.all() else if_false)())
    start = len(g.tape)
    blocks, results = {}, []
    for name, branch in (("then_branch", if_true), ("else_branch", if_false)):
        with g.builder.nested() as blocks[name]:
            results += (returned := list(branch()))
            blocks[name].outputs = [tensor.value for tensor in returned]
    captured = _take_captured(g, start, results)
    if len(blocks["then_branch"].outputs) != len(blocks["else_branch"].outputs):
        raise ConversionError("its branches give different numbers of results")
    types = [_either(a, b) for a, b in zip(*(block.outputs for block in blocks.values()), strict=True)]
    outputs = _tensors(g, g.builder.add("If", [g.scalar(predicate, "bool").value], dict(blocks), types))

    def pullback(grads: Grads) -> Pairs:
        def through(branch: Branch) -> Branch:
            return lambda: _recomputed_gradients(g, branch, grads, captured)

        return list(zip(captured, cond(g, predicate, through(if_true), through(if_false)), strict=True))

    return _recorded(g, captured, outputs, pullback)


def scan(
    g: Tracer, body: ScanBody, state: Sequence[Tensor], sequences: Sequence[Tensor], *, reverse: bool = False
) -> tuple[list[Tensor], list[Tensor]]:
    """Run `body` along axis 0 of `sequences`: the last state, and the results stacked. Differentiable.

    The state must keep its shape. With `reverse`, it runs from the end, and results stay in step with the sequences.
    """
    start, count = len(g.tape), len(state)
    formal = [ir.OnnxValue(each.dtype, each.value.shape) for each in state]
    formal += [ir.OnnxValue(each.dtype, each.shape[1:]) for each in sequences]
    given = [*state, *sequences]
    with g.builder.nested(formal) as block:
        inner = _tensors(g, formal)
        next_state, slices = body(inner[:count], inner[count:])
        for before, after in zip(state, next_state, strict=True):
            if shapes.contradict(before.value.shape, after.value.shape):
                first, second = (shapes.describe(each.value.shape) for each in (before, after))
                raise ConversionError(f"its state starts with the shape {first}, but a step gives {second}")
        captured = _take_captured(g, start, [*next_state, *slices])
        tracked = [each for each in (*given, *captured) if each.tracked]
        # The backward pass recomputes each step from the state before it.
        block.outputs = [each.value for each in (*next_state, *slices, *(inner[:count] if tracked else ()))]
    length = sequences[0].shape[0]
    types = [ir.OnnxValue(each.dtype, each.value.shape) for each in state]
    types += [ir.OnnxValue(v.dtype, None if v.shape is None else (length, *v.shape)) for v in block.outputs[count:]]
    attributes: dict[str, Any] = {"body": block, "num_scan_inputs": len(sequences)}
    if reverse:
        attributes["scan_input_directions"] = (1,) * len(sequences)
    if reverse and len(types) > count:
        attributes["scan_output_directions"] = (1,) * (len(types) - count)
    everything = _tensors(g, g.builder.add("Scan", [each.value for each in given], attributes, types))
    outputs, history = everything[: count + len(slices)], everything[count + len(slices) :]

    def pullback(grads: Grads) -> Pairs:
        return _scan_gradients(g, body, state, sequences, captured, history, grads, reverse=not reverse)

    results = _recorded(g, tracked, outputs, pullback)
    return results[:count], results[count:]


def loop(
    g: Tracer,
    body: Turn,
    state: Sequence[Tensor],
    *,
    times: Size | None = None,
    while_: Callable[[list[Tensor]], Tensor] | None = None,
) -> list[Tensor]:
    """The state after `body(index, state)` ran at most `times` times, while `while_(state)` held. No gradient.

    What the body returns beyond the state is stacked over the turns, and follows the state in the result.
    """
    types = [ir.OnnxValue(each.dtype, each.value.shape, is_sequence=each.value.is_sequence) for each in state]
    plain = untracked(state)
    first = g.scalar(while_(plain), "bool") if while_ else g.tensor(True)
    # A shape may change from one turn to the next, so the body is traced until its types hold for every turn.
    while True:
        start = len(g.tape)
        with g.builder.nested([ir.OnnxValue("int64", ()), ir.OnnxValue("bool", ()), *types]) as block:
            index, running, *inner = _tensors(g, block.inputs)
            everything = list(body(index, inner))
            returned = everything[: len(state)]
            again = g.scalar(while_(returned), "bool") if while_ else running
            block.outputs = [each.value for each in (again, *everything)]
        captured = _take_captured(g, start, everything)
        if all(_covers(kind, each.value) for kind, each in zip(types, returned, strict=True)):
            break
        types = [_widened(kind, each.value) for kind, each in zip(types, returned, strict=True)]
    limit = None if times is None else g.tensor(times, "int64").value
    finals = [_widened(first_value.value, kind) for first_value, kind in zip(state, types, strict=True)]
    turns = ir.new_symbol()
    for each in everything[len(state) :]:
        finals.append(ir.OnnxValue(each.dtype, None if each.value.shape is None else (turns, *each.shape)))
    values = g.builder.add("Loop", [limit, first.value, *(each.value for each in state)], {"body": block}, finals)
    return _recorded(g, [each for each in (*state, *captured) if each.tracked], _tensors(g, values), None)


def repeat(
    g: Tracer, turn: Turn, state: list[Tensor], times: Size, while_: Callable[[list[Tensor]], Tensor] | None = None
) -> list[Tensor]:
    """A loop whose state keeps its shapes."""

    def body(index: Tensor, before: list[Tensor]) -> list[Tensor]:
        return shaped_as(g, turn(index, before), before)

    return shaped_as(g, loop(g, body, state, times=times, while_=while_), state)


def shaped_as(g: Tracer, tensors: Sequence[Tensor], models: Sequence[Tensor]) -> list[Tensor]:
    return [g.assume(each, model.shape) for each, model in zip(tensors, models, strict=True)]


def _tensors(g: Tracer, values: Sequence[ir.OnnxValue]) -> list[Tensor]:
    return [Tensor(g, value) for value in values]


def _either(first: ir.OnnxValue, second: ir.OnnxValue) -> ir.OnnxValue:
    if (first.dtype, first.is_sequence) != (second.dtype, second.is_sequence):
        raise ConversionError(f"a value is {first.dtype} on one path and {second.dtype} on another")
    return ir.OnnxValue(first.dtype, shapes.common(first.shape, second.shape), is_sequence=first.is_sequence)


# Marks a size that differs between turns. Each use gets a symbol of its own.
_VARYING = "?varying"


def _varies(size: ir.Dim) -> bool:
    return isinstance(size, str) and size.startswith(_VARYING)


def _covers(kind: ir.OnnxValue, value: ir.OnnxValue) -> bool:
    if _either(kind, value).shape is None:
        return kind.shape is None
    return all(a == b or _varies(a) for a, b in zip(kind.shape or (), value.shape or (), strict=True))


def _widened(kind: ir.OnnxValue, value: ir.OnnxValue) -> ir.OnnxValue:
    widened = _either(kind, value)
    if widened.shape is not None:
        pairs = zip(kind.shape or (), value.shape or (), strict=True)
        widened.shape = tuple(a if a == b and not _varies(a) else _VARYING + ir.new_symbol() for a, b in pairs)
    return widened


def _take_captured(g: Tracer, start: int, results: Sequence[Tensor]) -> list[Tensor]:
    """Remove a body's steps from the tape, and return the tracked tensors that it took from outside."""
    steps = g.tape[start:]
    del g.tape[start:]
    inside = {output for step in steps for output in step.outputs}
    used = [*(each for step in steps for each in step.inputs), *results]
    return list(dict.fromkeys(each for each in used if each.tracked and each not in inside))


def _recorded(
    g: Tracer, inputs: list[Tensor], outputs: list[Tensor], pullback: Callable[[Grads], Pairs] | None
) -> list[Tensor]:
    return list(g.record(inputs, outputs, pullback)) if inputs else outputs


def _recomputed_gradients(g: Tracer, run: Branch, grads: Grads, wrt: Sequence[Tensor]) -> list[Tensor]:
    """Trace a body again, here, and pull the gradients of its results back to `wrt`."""
    if g.higher_order:
        raise ConversionError("a second derivative through a branch or a loop is not supported")
    start = len(g.tape)
    seeds = [(result, grad) for result, grad in zip(run(), grads, strict=True) if grad is not None]
    found = backward(g, g.tape[start:], seeds)
    del g.tape[start:]
    results = [found[each] if each in found else g.zeroslike(each) for each in wrt]
    if _draws_again(g.builder.block, results):
        raise ConversionError(
            "its body draws random numbers, and the gradient would be that of another draw",
            remedy="Draw them before the branch or the loop, or make its condition a constant.",
        )
    return results


def _draws_again(block: ir.Block, results: Sequence[Tensor]) -> bool:
    if not any(node.op in ir.RANDOM_OPS for node in block.all_nodes()):
        return False
    needed = ir.Block([], list(block.nodes), [each.value for each in results])
    needed.drop_dead_nodes()
    return any(node.op in ir.RANDOM_OPS for node in needed.all_nodes())


def _scan_gradients(
    g: Tracer,
    body: ScanBody,
    state: Sequence[Tensor],
    sequences: Sequence[Tensor],
    captured: list[Tensor],
    history: list[Tensor],
    grads: Grads,
    *,
    reverse: bool,
) -> Pairs:
    count = len(state)
    seeded = [at for at in range(count, len(grads)) if grads[at] is not None]
    wanted = [at for at, each in enumerate(sequences) if each.tracked]

    def step(carried: list[Tensor], slices: list[Tensor]) -> tuple[list[Tensor], list[Tensor]]:
        before = [g.track(each) for each in slices[:count]]
        items = [
            g.track(each) if at in wanted else each for at, each in enumerate(slices[count : count + len(sequences)])
        ]
        incoming = dict(zip(seeded, slices[count + len(sequences) :], strict=True))
        seeds: Grads = [*carried[:count], *(incoming.get(at) for at in range(count, len(grads)))]
        wrt = [*before, *captured, *(items[at] for at in wanted)]
        found = _recomputed_gradients(g, lambda: [t for part in body(before, items) for t in part], seeds, wrt)
        sums = [total + share for total, share in zip(carried[count:], found[count : len(carried)], strict=True)]
        return found[:count] + sums, found[len(carried) :]

    initial = [g.zeroslike(each) if grad is None else grad for each, grad in zip(state, grads, strict=False)]
    initial += [g.zeroslike(each) for each in captured]
    walked = [*history, *untracked(sequences), *(grad for grad in grads[count:] if grad is not None)]
    finals, stacked = scan(g, step, initial, walked, reverse=reverse)
    return [
        *zip([*state, *captured], finals, strict=True),
        *zip((sequences[at] for at in wanted), stacked, strict=True),
    ]
