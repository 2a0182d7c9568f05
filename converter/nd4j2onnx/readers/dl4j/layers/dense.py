"""Fully connected layers, embeddings, and the layers that work element by element."""

from __future__ import annotations

from nd4j2onnx.graph import Value
from nd4j2onnx.readers.dl4j.activations import activated, activation_of
from nd4j2onnx.readers.dl4j.faults import Fault
from nd4j2onnx.readers.dl4j.layouts import SEQUENCE, stated
from nd4j2onnx.readers.dl4j.scope import Layer, Scope
from nd4j2onnx.readers.dl4j.settings import Settings
from nd4j2onnx.readers.dl4j.signals import Signal, unknown_layout


def weighted_sums(scope: Scope, layer: Settings, x: Value) -> Value:
    """x W + b along the last axis."""
    size = layer.integer("nOut")
    sums = scope.op("matmul", x, scope.matrix("W", layer.integer("nIn"), size))
    bias = scope.vector("b", size) if layer.flag("hasBias", default=True) else None
    if layer.flag("hasLayerNorm", default=False):
        sums = scope.op("layer_norm", sums, scope.vector("g", size), axes=[1])
    return sums if bias is None else scope.op("add", sums, bias)


def _masked_around_activation(scope: Scope, layer: Settings, x: Signal, sums: Value) -> Signal:
    result = activation_of(scope, layer).on_rows(scope, scope.masked(sums, x.mask))
    return x.becomes(scope.masked(result, x.mask), "NC")


def _dense(scope: Scope, layer: Settings, x: Signal) -> Signal:
    x = x.expect("NC", layer.integer("nIn"))
    return _masked_around_activation(scope, layer, x, weighted_sums(scope, layer, x.value))


def _elementwise_multiplication(scope: Scope, layer: Settings, x: Signal) -> Signal:
    size = layer.integer("nIn")
    scaled = scope.op("multiply", x.expect("NC", size).value, scope.vector("W", size))
    return _masked_around_activation(scope, layer, x, scope.op("add", scaled, scope.vector("b", size)))


def _masking(scope: Scope, layer: Settings, x: Signal) -> Signal:
    return x.alike(scope.masked(x.value, x.mask, x.layout))


def _identity(scope: Scope, layer: Settings, x: Signal) -> Signal:
    """What the Keras importer puts inside a MaskZeroLayer for Masking."""
    return x


def _mask_layer(scope: Scope, layer: Settings, x: Signal) -> Signal:
    if x.mask is not None and x.layout == "NWC":
        scope.warn_of_channels_last("MaskLayer")
    if x.mask in scope.build.merged_masks and x.rank != 2:
        scope.meet(Fault.BOOLEAN_MASK)
    return _masking(scope, layer, x)


def _prelu(scope: Scope, layer: Settings, x: Signal) -> Signal:
    shape = layer.integers("inputShape")
    shared = layer.integers("sharedAxes", default=[])
    if not shape or max(shared, default=0) > len(shape):
        raise layer.invalid("sharedAxes", "axes of a non-empty inputShape")
    sizes = {axis: size for axis, size in enumerate(shape, 1) if axis not in shared}
    stored = [sizes.get(axis, 1) for axis in range(1, len(shape) + 1)]
    shuffled = sum(size > 1 for size in stored) > 1 and scope.meet(Fault.SHUFFLED_SLOPES)
    slopes = scope.parameter("W", stored, "F")
    # 1.0.0-beta2 flattens an image for this layer as for a dense one, and still states the image's shape.
    if x.rank == 2 and len(shape) > 1 and not shared:
        return x.alike(scope.op("prelu", x.value, scope.op("dl4j_reshape", slopes, sizes=[-1], by_columns=shuffled)))
    if shuffled:
        slopes = scope.op("dl4j_reshape", scope.op("view", slopes, [-1]), sizes=stored, by_columns=True)
    x = x.expect(unknown_layout(len(shape) + 1), sizes=sizes)
    return x.alike(scope.op("prelu", x.value, slopes, shared_axes=shared))


def _looked_up(scope: Scope, layer: Settings, indexes: Value, *, biased: bool) -> Value:
    size = layer.integer("nOut")
    rows = scope.op("take", scope.matrix("W", layer.integer("nIn"), size), scope.op("as_type", indexes, to="int64"))
    return scope.op("add", rows, scope.vector("b", size)) if layer.flag("hasBias", default=biased) else rows


def _embedding(scope: Scope, layer: Settings, x: Signal) -> Signal:
    indexes = scope.op("drop_axes", x.expect("NC", 1).value, axes=[1])
    result = activation_of(scope, layer).on_rows(scope, _looked_up(scope, layer, indexes, biased=True))
    return x.becomes(scope.masked(result, x.mask), "NC")


def _embedding_sequence(scope: Scope, layer: Settings, x: Signal) -> Signal:
    layer.ignore("inputLength", "inferInputLength")
    layout = stated(layer, "outputFormat", SEQUENCE)
    if x.rank in (1, 3):
        x = x.prefer("NCW", 1)
        indexes = scope.op("drop_axes" if x.rank == 3 else "add_axes", x.value, axes=[1])
    else:
        indexes = x.expect("NW").value
    rows = scope.arranged(_looked_up(scope, layer, indexes, biased=False), "NWC", layout)
    result = activated(scope, layer, x.becomes(rows, layout))
    return result.alike(scope.masked(result.value, x.mask, layout))


def _repeat(scope: Scope, layer: Settings, x: Signal) -> Signal:
    layer.ignore("repetitionFactor")
    layout, count = stated(layer, "dataFormat", SEQUENCE), layer.integer("n")
    column = scope.op("add_axes", x.expect("NC").value, axes=[layout.index("W")])
    return x.becomes(scope.op("broadcast", column, [count if axis == "W" else 1 for axis in layout]), layout)


LAYERS: dict[str, Layer] = {
    "ActivationLayer": activated,
    "DenseLayer": _dense,
    "DropoutLayer": _masking,
    "ElementWiseMultiplicationLayer": _elementwise_multiplication,
    "EmbeddingLayer": _embedding,
    "EmbeddingSequenceLayer": _embedding_sequence,
    "IdentityLayer": _identity,
    "MaskLayer": _mask_layer,
    "PReLULayer": _prelu,
    "RepeatVector": _repeat,
}
