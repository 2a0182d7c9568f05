"""Attention over sequences, all with their channels first."""

from __future__ import annotations

from collections.abc import Sequence

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Value
from nd4j2onnx.readers.dl4j.activations import enumerated
from nd4j2onnx.readers.dl4j.scope import Layer, Scope
from nd4j2onnx.readers.dl4j.settings import Settings
from nd4j2onnx.readers.dl4j.signals import Signal


def _projections(scope: Scope, layer: Settings, widths: Sequence[int]) -> list[Value]:
    """The weights for queries, keys and values of these widths, and for the output; none if it does not project."""
    layer.ignore("nHeads", "headSize")
    if not layer.flag("projectInput", default=False):
        return []
    heads, size = layer.integer("nHeads"), layer.integer("headSize")
    weights = [scope.parameter(f"W{key}", (heads, size, width)) for key, width in zip("qkv", widths, strict=True)]
    return [*weights, scope.parameter("Wo", (heads * size, layer.integer("nOut")))]


def _attended(scope: Scope, inputs: Sequence[Value], projections: Sequence[Value], mask: Value | None) -> Value:
    op = "multi_head_dot_product_attention" if projections else "dot_product_attention"
    return scope.op(op, *inputs, *projections, mask)


def _self_attention(scope: Scope, layer: Settings, x: Signal) -> Signal:
    width = layer.integer("nIn")
    inputs = [x.expect("NCW", width).value] * 3
    return x.becomes(_attended(scope, inputs, _projections(scope, layer, [width] * 3), x.mask), "NCW")


def _learned_attention(scope: Scope, layer: Settings, x: Signal) -> Signal:
    width = layer.integer("nIn")
    steps, queries = x.expect("NCW", width).value, scope.parameter("Q", (1, width, layer.integer("nQueries")))
    inputs = [scope.op("broadcast", queries, [scope.op("dl4j_size", steps, axis=0), 1, 1]), steps, steps]
    return Signal(_attended(scope, inputs, _projections(scope, layer, [width] * 3), x.mask), "NCW")


def _recurrent_attention(scope: Scope, layer: Settings, x: Signal) -> Signal:
    layer.ignore("timeSteps")
    width, size = layer.integer("nIn"), layer.integer("nOut")
    w, r = scope.parameter("W", (width, size)), scope.parameter("RW", (size, size))
    projections = _projections(scope, layer, [size, width, width])
    bias = scope.parameter("b", (size,)) if layer.flag("hasBias", default=True) else None
    inputs = [x.expect("NCW", width).value, w, r, bias, x.mask, *projections]
    return x.becomes(scope.op("dl4j_recurrent_attention", *inputs, activation=enumerated(scope, layer).as_arg()), "NCW")


def attention_vertex(scope: Scope, vertex: Settings, sources: list[Signal]) -> Signal:
    vertex.ignore("name", "dataType")
    if len(sources) != 3:
        raise ConversionError(f"it takes queries, keys and values, but has {len(sources)} inputs")
    widths = [vertex.integer(f"nIn{role}", least=0) for role in ("Queries", "Keys", "Values")]
    projections = _projections(scope, vertex, widths)
    inputs = [
        each.expect("NCW", width if projections else None).value for each, width in zip(sources, widths, strict=True)
    ]
    queries, keys, values = (each.mask for each in sources)
    mask = scope.op("minimum", keys, values) if keys and values else keys or values
    return Signal(scope.masked(_attended(scope, inputs, projections, mask), queries), "NCW", queries)


LAYERS: dict[str, Layer] = {
    "LearnedSelfAttentionLayer": _learned_attention,
    "RecurrentAttentionLayer": _recurrent_attention,
    "SelfAttentionLayer": _self_attention,
}
