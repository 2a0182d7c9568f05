"""Layers that hold another layer."""

from __future__ import annotations

from dataclasses import replace

from nd4j2onnx.graph import Value
from nd4j2onnx.readers.dl4j.faults import Fault
from nd4j2onnx.readers.dl4j.layers.recurrent import LAYERS as RECURRENT
from nd4j2onnx.readers.dl4j.layers.recurrent import REVERSIBLE, refuse_state
from nd4j2onnx.readers.dl4j.layouts import SEQUENCE, stated
from nd4j2onnx.readers.dl4j.names import INNER_FIELDS
from nd4j2onnx.readers.dl4j.releases import Change
from nd4j2onnx.readers.dl4j.scope import Layer, Scope
from nd4j2onnx.readers.dl4j.settings import Settings
from nd4j2onnx.readers.dl4j.signals import Signal, unknown_layout

_JOINS = {"ADD": "add", "AVERAGE": "add", "MUL": "multiply", "CONCAT": "join"}


def _sequence_layout(layer: Settings) -> str:
    """That of the innermost layer."""
    layer.ignore("rnnDataFormat")
    stating = next(
        each for each in layer.unwrapped() if each.kind == "TimeDistributed" or each.kind not in INNER_FIELDS
    )
    return stated(stating, "outputFormat" if "outputFormat" in stating else "rnnDataFormat", SEQUENCE)


def _frozen(scope: Scope, layer: Settings, x: Signal) -> Signal:
    return replace(scope, frozen=True).apply(layer.child(INNER_FIELDS[layer.kind]), x)


def _bidirectional(scope: Scope, layer: Settings, x: Signal) -> Signal:
    refuse_state(scope)
    mode, layout = layer.choice("mode", _JOINS), _sequence_layout(layer)
    forward = replace(scope, direction="f").apply(layer.child("fwd"), x)
    backward = _backward(replace(scope, direction="b"), layer.child("bwd"), x, layout.index("W"))
    args = {"axis": layout.index("C") if forward.rank == 3 else 1} if mode == "CONCAT" else {}
    joined = scope.op(_JOINS[mode], forward.value, backward, **args)
    return forward.becomes(scope.op("multiply", joined, 0.5) if mode == "AVERAGE" else joined, forward.layout)


def _backward(scope: Scope, layer: Settings, x: Signal, time: int) -> Value:
    if layer.kind in REVERSIBLE:
        result = REVERSIBLE[layer.kind](scope, layer, x, reverse=True)
        layer.check_all_read()
        return result.value

    def turned(value: Value, axis: int) -> Value:
        return scope.op("narrow", value, axis=axis, step=-1)

    mask, held = (each and turned(each, 1) for each in (x.mask, x.held_mask))
    result = scope.apply(layer, replace(x, value=turned(x.value, time), mask=mask, held_mask=held))
    return turned(result.value, time) if result.rank == 3 else result.value


def _last_time_step(scope: Scope, layer: Settings, x: Signal) -> Signal:
    layout = _sequence_layout(layer)
    if x.mask is not None and scope.since(Change.LAST_STEP_IMPOSES_MASK):
        x = replace(x, held_mask=x.mask)
    steps = scope.apply(layer.child("underlying"), x).expect(layout)
    last = scope.op("dl4j_last_step", steps.value, steps.held_mask, axis=layout.index("W"))
    # Those releases search a boolean mask the wrong way round, and throw if they find no masked step.
    if _is_from_mask_zero(steps.held_mask) and scope.meet(Fault.LAST_MASKED_STEP):
        last = scope.masked(last, scope.op("reduce_min", steps.held_mask, axes=[1], keep=True))
    return Signal(last, "NC", held_mask=steps.held_mask)


def _is_from_mask_zero(mask: Value | None) -> bool:
    return mask is not None and mask.producer is not None and mask.producer.op == "dl4j_mask_of"


def _mask_zero(scope: Scope, layer: Settings, x: Signal) -> Signal:
    layout = _sequence_layout(layer)
    # Keras's Masking: this layer does not use the mask, and DL4J hands it to no other.
    if layer.child("underlying").kind == "IdentityLayer":
        layer.ignore("maskingValue")
        return scope.apply(layer.child("underlying"), x.expect(unknown_layout(3))).with_mask(None)
    if layout == "NWC" and layer.child("underlying").kind not in RECURRENT:
        scope.warn_of_channels_last("MaskZeroLayer around anything but a recurrent layer")
    args = {"value": layer.number("maskingValue", 0), "axis": layout.index("C")}
    mask = scope.op("dl4j_mask_of", x.value, **args)
    return scope.apply(layer.child("underlying"), replace(x.expect(layout), mask=mask, held_mask=mask)).with_mask(None)


def _time_distributed(scope: Scope, layer: Settings, x: Signal) -> Signal:
    """Every step is an example for the layer inside. The rows run example by example, but their mask step by step."""
    if "timeAxis" in layer:
        time = layer.integer("timeAxis", most=8)
    else:
        time = stated(layer, "rnnDataFormat", SEQUENCE).index("W")
    x = x.prefer("NWC" if time == 1 else "NCW")
    steps = scope.op("move_axis", x.value, source=time, to=1)
    mask = x.mask and scope.op("view", scope.op("swap_last", x.mask), [-1, 1])
    if mask is not None:
        scope.warn("DL4J's TimeDistributed masks the wrong steps of a batch of several, and so does the conversion")
    rows = Signal(scope.op("dl4j_merge_leading", steps), unknown_layout((x.rank or 3) - 1), mask)
    inner = scope.apply(layer.child("underlying"), rows)
    result = scope.op("move_axis", scope.op("dl4j_split_like", inner.value, steps), source=1, to=time)
    layout = x.layout if inner.rank == 2 and x.rank == 3 else unknown_layout((inner.rank or 2) + 1)
    return Signal(result, layout, inner.mask and x.mask)


LAYERS: dict[str, Layer] = {
    "Bidirectional": _bidirectional,
    "FrozenLayer": _frozen,
    "FrozenLayerWithBackprop": _frozen,
    "LastTimeStep": _last_time_step,
    "MaskZeroLayer": _mask_zero,
    "TimeDistributed": _time_distributed,
}
