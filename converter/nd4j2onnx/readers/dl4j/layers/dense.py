"""Fully connected layers, embeddings, autoencoders, and the layers that work element by element."""

from __future__ import annotations

import itertools

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Value
from nd4j2onnx.readers.dl4j.activations import Activation, activated, activation_of
from nd4j2onnx.readers.dl4j.eras import GRAPH_FORMAT
from nd4j2onnx.readers.dl4j.faults import Fault
from nd4j2onnx.readers.dl4j.layouts import SEQUENCE, stated
from nd4j2onnx.readers.dl4j.releases import Change
from nd4j2onnx.readers.dl4j.scope import Layer, Scope
from nd4j2onnx.readers.dl4j.settings import Settings
from nd4j2onnx.readers.dl4j.signals import Signal, unknown_layout

_HIDDEN_UNITS = {"BINARY": "sigmoid", "IDENTITY": "dl4j_same", "RECTIFIED": "relu", "SOFTMAX": "softmax"}
# How many numbers describe each reconstructed value.
_DISTRIBUTION_WIDTHS = {"Bernoulli": 1, "Exponential": 1, "Gaussian": 2, "LossFunctionWrapper": 1, "LossWrapper": 1}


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


def _encoded(scope: Scope, layer: Settings, x: Signal, activation: Activation) -> Signal:
    """The hidden units of an autoencoder or a restricted Boltzmann machine."""
    sums = weighted_sums(scope, layer, x.expect("NC", layer.integer("nIn")).value)
    always_saved = scope.build.releases.all_wrote_with(Change.VISIBLE_BIAS_SAVED)
    scope.vector("vb", layer.integer("nIn"), learned=False, optional=not always_saved)
    return x.becomes(activation.on_rows(scope, sums), "NC")


def _autoencoder(scope: Scope, layer: Settings, x: Signal) -> Signal:
    if scope.build.graph.format == GRAPH_FORMAT:
        scope.meet(Fault.GRAPH_AUTOENCODER)
    return _encoded(scope, layer, x, activation_of(scope, layer))


def _boltzmann_machine(scope: Scope, layer: Settings, x: Signal) -> Signal:
    layer.ignore("k", "visibleUnit")
    units = layer.choice("hiddenUnit", [*_HIDDEN_UNITS, "GAUSSIAN"])
    if units == "GAUSSIAN":
        remedy = "For their mean, set hiddenUnit to IDENTITY in configuration.json."
        scope.problems.append(ConversionError("Gaussian hidden units are random at inference", remedy=remedy))
    return _encoded(scope, layer, x, Activation(_HIDDEN_UNITS.get(units, "dl4j_same")))


def _variational_autoencoder(scope: Scope, layer: Settings, x: Signal) -> Signal:
    """Its output is the mean of the latent distribution. The decoder is only skipped."""
    layer.ignore("numSamples")
    visible, latent = layer.integer("nIn"), layer.integer("nOut")
    encoder = [visible, *layer.integers("encoderLayerSizes")]
    decoder = [latent, *layer.integers("decoderLayerSizes")]

    def affine(prefix: str, value: Value, rows: int, columns: int) -> Value:
        product = scope.op("matmul", value, scope.matrix(f"{prefix}W", rows, columns))
        return scope.op("add", product, scope.vector(f"{prefix}b", columns))

    hidden, activation = x.expect("NC", visible).value, activation_of(scope, layer)
    for index, sizes in enumerate(itertools.pairwise(encoder)):
        hidden = activation.on_rows(scope, affine(f"e{index}", hidden, *sizes))
    mean = affine("pZXMean", hidden, encoder[-1], latent)
    affine("pZXLogStd2", hidden, encoder[-1], latent)
    for index, sizes in enumerate(itertools.pairwise(decoder)):
        affine(f"d{index}", mean, *sizes)
    if width := _reconstruction_width(layer.child("outputDistribution"), visible):
        affine("pXZ", mean, decoder[-1], width)
    else:
        scope.build.parameters.skip_unknown()
    return x.becomes(activation_of(scope, layer, "pzxActivationFn", "identity").on_rows(scope, mean), "NC")


def _reconstruction_width(distribution: Settings, size: int) -> int | None:
    """None for a custom distribution."""
    kind = distribution.kind.removesuffix("ReconstructionDistribution")
    if kind != "Composite":
        return _DISTRIBUTION_WIDTHS[kind] * size if kind in _DISTRIBUTION_WIDTHS else None
    parts = distribution.children("reconstructionDistributions")
    widths = list(map(_reconstruction_width, parts, distribution.integers("distributionSizes", len(parts))))
    return None if None in widths else sum(filter(None, widths))


def _repeat(scope: Scope, layer: Settings, x: Signal) -> Signal:
    layer.ignore("repetitionFactor")
    layout, count = stated(layer, "dataFormat", SEQUENCE), layer.integer("n")
    column = scope.op("add_axes", x.expect("NC").value, axes=[layout.index("W")])
    return x.becomes(scope.op("broadcast", column, [count if axis == "W" else 1 for axis in layout]), layout)


LAYERS: dict[str, Layer] = {
    "ActivationLayer": activated,
    "AutoEncoder": _autoencoder,
    "DenseLayer": _dense,
    "DropoutLayer": _masking,
    "ElementWiseMultiplicationLayer": _elementwise_multiplication,
    "EmbeddingLayer": _embedding,
    "EmbeddingSequenceLayer": _embedding_sequence,
    "IdentityLayer": _identity,
    "MaskLayer": _mask_layer,
    "PReLULayer": _prelu,
    "RBM": _boltzmann_machine,
    "RepeatVector": _repeat,
    "VariationalAutoencoder": _variational_autoencoder,
}
