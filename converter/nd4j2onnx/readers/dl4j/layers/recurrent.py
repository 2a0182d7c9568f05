"""LSTMs and the simple RNN, with their masks and their state."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Value
from nd4j2onnx.readers.dl4j.activations import activation_of
from nd4j2onnx.readers.dl4j.faults import Fault
from nd4j2onnx.readers.dl4j.layouts import SEQUENCE, stated
from nd4j2onnx.readers.dl4j.releases import Change
from nd4j2onnx.readers.dl4j.scope import Layer, Scope
from nd4j2onnx.readers.dl4j.settings import Settings
from nd4j2onnx.readers.dl4j.signals import Signal, Span


def refuse_state(scope: Scope) -> None:
    if scope.build.options.state:
        cause = "a bidirectional layer needs the whole sequence, so it cannot be stepped"
        scope.problems.append(ConversionError(cause, remedy="Leave --state out."))


def _initial_state(scope: Scope, part: str, size: int) -> Value | None:
    if not scope.build.options.state or scope.direction:
        return None
    return scope.build.add_input(Value(f"{scope.name}_{part}", scope.build.parameters.dtype, ("batch", size)))


def _keep_state(scope: Scope, initial: list[Value | None], final: list[Value]) -> None:
    for before, after in zip(initial, final, strict=True):
        if before is not None:
            after.name = f"{before.name}_next"
            scope.build.graph.extra_outputs.append(after)


def _time_major(scope: Scope, layer: Settings, x: Signal) -> tuple[Value, str]:
    layout = stated(layer, "rnnDataFormat", SEQUENCE)
    return scope.arranged(x.expect(layout, layer.integer("nIn")).value, layout, "WNC"), layout


def _as_long_as(x: Signal, outputs: Value, layout: str) -> Signal:
    return x.becomes(outputs, layout).resized_from(x, {layout.index("W"): Span()})


def _passed_mask(scope: Scope, x: Signal) -> Value | None:
    return x.mask if x.mask is not None and scope.since(Change.MASKS_PASS_RECURRENCES) else None


def _lstm_steps(
    scope: Scope,
    layer: Settings,
    steps: Value,
    mask: Value | None,
    state: list[Value | None],
    *,
    peepholes: bool,
    reverse: bool,
    suffix: str = "",
) -> list[Value]:
    size = layer.integer("nOut")
    w = scope.matrix(f"W{suffix}", layer.integer("nIn"), 4 * size)
    r, seen = scope.matrix(f"RW{suffix}", size, 4 * size + 3 * peepholes), None
    if peepholes:
        r, columns = scope.ops("chop", 2, r, [4 * size, 3], axis=1)
        seen = scope.op("view", scope.op("swap_last", columns), [3 * size])
    bias = scope.vector(f"b{suffix}", 4 * size)
    cell = activation_of(scope, layer).for_rows(scope).as_arg()
    gate = activation_of(scope, layer, "gateActivationFn", "sigmoid").for_rows(scope).as_arg()
    args = {"order": "cfoi", "gate": gate, "candidate": cell, "output": cell, "reverse": reverse}
    return scope.ops("lstm_steps", 3, steps, w, r, bias, seen, *state, mask and scope.op("swap_last", mask), **args)


def lstm(scope: Scope, layer: Settings, x: Signal, *, reverse: bool = False) -> Signal:
    """It passes a feature mask on without using it, but obeys one that a wrapper imposes."""
    steps, layout = _time_major(scope, layer, x)
    state = [_initial_state(scope, part, layer.integer("nOut")) for part in "hc"]
    peepholes = layer.kind == "GravesLSTM"
    outputs, *final = _lstm_steps(scope, layer, steps, x.held_mask, state, peepholes=peepholes, reverse=reverse)
    _keep_state(scope, state, final)
    return _as_long_as(x, scope.arranged(outputs, "WNC", layout), layout).with_mask(_passed_mask(scope, x))


def _graves_bidirectional(scope: Scope, layer: Settings, x: Signal) -> Signal:
    refuse_state(scope)
    (steps, layout), mask = _time_major(scope, layer, x), _passed_mask(scope, x)
    half = partial(_lstm_steps, scope, layer, steps, mask, [None, None], peepholes=True)
    outputs = scope.op("add", half(reverse=False, suffix="F")[0], half(reverse=True, suffix="B")[0])
    return Signal(scope.arranged(outputs, "WNC", layout), layout, mask, held_mask=mask)


def simple_rnn(scope: Scope, layer: Settings, x: Signal, *, reverse: bool = False) -> Signal:
    (steps, layout), size = _time_major(scope, layer, x), layer.integer("nOut")
    weights = scope.matrix("W", layer.integer("nIn"), size), scope.matrix("RW", size, size), scope.vector("b", size)
    clears_state = x.mask is not None and scope.since(Change.SIMPLE_RNN_MASKS_STATE)
    state, mask = _initial_state(scope, "h", size), scope.op("swap_last", x.mask) if clears_state else None
    if state is not None and layout == "NWC":
        scope.meet(Fault.CHANNEL_AS_STATE)
    args = {"activation": activation_of(scope, layer).for_rows(scope).as_arg(), "reverse": reverse}
    if layer.flag("hasLayerNorm", default=False):
        outputs, final = scope.ops(
            "dl4j_normalized_rnn", 2, steps, *weights, scope.vector("g", 2 * size), state, mask, **args
        )
    else:
        outputs, final = scope.ops("rnn_steps", 2, steps, *weights, state, mask, **args)
    _keep_state(scope, [state], [final])
    outputs = scope.masked(scope.arranged(outputs, "WNC", layout), None if clears_state else x.mask, layout)
    return replace(_as_long_as(x, outputs, layout), held_mask=x.mask)


# The layers that can run from the end of a sequence themselves.
REVERSIBLE = {"GravesLSTM": lstm, "LSTM": lstm, "SimpleRnn": simple_rnn}
LAYERS: dict[str, Layer] = {**REVERSIBLE, "GravesBidirectionalLSTM": _graves_bidirectional}
