"""Autoencoder layers. Each gives its code, and leaves its decoder for a recipe to ask for."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from dataclasses import replace

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Value
from nd4j2onnx.readers.dl4j.activations import Activation, activation_of
from nd4j2onnx.readers.dl4j.decoders import Decoder, distribution_error, distribution_mean, distribution_width
from nd4j2onnx.readers.dl4j.eras import GRAPH_FORMAT
from nd4j2onnx.readers.dl4j.faults import Fault
from nd4j2onnx.readers.dl4j.releases import Change
from nd4j2onnx.readers.dl4j.scope import Layer, Scope
from nd4j2onnx.readers.dl4j.settings import Settings
from nd4j2onnx.readers.dl4j.signals import Signal

_HIDDEN_UNITS = {"BINARY": "sigmoid", "IDENTITY": "dl4j_same", "RECTIFIED": "relu", "SOFTMAX": "softmax"}
_VISIBLE_UNITS = {"BINARY": "sigmoid", "IDENTITY": "dl4j_same", "LINEAR": "dl4j_same", "SOFTMAX": "softmax"}


def _tied(scope: Scope, layer: Settings, x: Signal, hidden: Activation, visible: Callable[[], Activation]) -> Signal:
    """An autoencoder or a restricted Boltzmann machine, which decodes with its weights transposed."""
    size, code_size = layer.integer("nIn"), layer.integer("nOut")
    data, weights = x.expect("NC", size).value, scope.matrix("W", size, code_size)
    sums = scope.op("matmul", data, weights)
    if layer.flag("hasBias", default=True):
        sums = scope.op("add", sums, scope.vector("b", code_size))
    always_saved = scope.build.releases.all_wrote_with(Change.VISIBLE_BIAS_SAVED)
    visible_bias = scope.vector("vb", size, learned=False, optional=not always_saved)
    bias_slot = scope.build.parameters.slots[-1]

    def decode(code: Value) -> Value:
        if bias_slot.value.array is None:
            raise ConversionError("the file lacks the layer's visible bias", remedy="Leave autoencoder out.")
        product = scope.op("matmul", code, scope.op("swap_last", weights))
        return visible().on_rows(scope, scope.op("add", product, visible_bias))

    code = hidden.on_rows(scope, sums)
    scope.build.decoders[scope.key] = Decoder(scope, code, decode)
    return x.becomes(code, "NC")


def _autoencoder(scope: Scope, layer: Settings, x: Signal) -> Signal:
    if scope.build.graph.format == GRAPH_FORMAT:
        scope.meet(Fault.GRAPH_AUTOENCODER)
    activation = activation_of(scope, layer)
    return _tied(scope, layer, x, activation, lambda: activation)


def _boltzmann_machine(scope: Scope, layer: Settings, x: Signal) -> Signal:
    layer.ignore("k", "visibleUnit")
    units = layer.choice("hiddenUnit", [*_HIDDEN_UNITS, "GAUSSIAN"])
    if units == "GAUSSIAN":
        remedy = "For their mean, set hiddenUnit to IDENTITY in configuration.json."
        scope.problems.append(ConversionError("Gaussian hidden units are random at inference", remedy=remedy))

    def visible() -> Activation:
        if layer.raw("visibleUnit") == "GAUSSIAN":
            remedy = "For their mean, set visibleUnit to IDENTITY in configuration.json."
            raise ConversionError("Gaussian visible units are random", remedy=remedy)
        return Activation(_VISIBLE_UNITS[layer.choice("visibleUnit", _VISIBLE_UNITS)])

    return _tied(scope, layer, x, Activation(_HIDDEN_UNITS.get(units, "dl4j_same")), visible)


def _affine(scope: Scope, prefix: str, rows: int, columns: int) -> Callable[[Value], Value]:
    """Takes its parameters at once, whether or not it is applied."""
    weights, bias = scope.matrix(f"{prefix}W", rows, columns), scope.vector(f"{prefix}b", columns)
    return lambda x: scope.op("add", scope.op("matmul", x, weights), bias)


def _variational_autoencoder(scope: Scope, layer: Settings, x: Signal) -> Signal:
    """Its code is the mean of the latent distribution."""
    layer.ignore("numSamples")
    size, latent = layer.integer("nIn"), layer.integer("nOut")
    encoder = [size, *layer.integers("encoderLayerSizes")]
    decoder = [latent, *layer.integers("decoderLayerSizes")]
    distribution, activation = layer.child("outputDistribution"), activation_of(scope, layer)
    data = hidden = x.expect("NC", size).value
    for index, sizes in enumerate(itertools.pairwise(encoder)):
        hidden = activation.on_rows(scope, _affine(scope, f"e{index}", *sizes)(hidden))
    mean = _affine(scope, "pZXMean", encoder[-1], latent)(hidden)
    _affine(scope, "pZXLogStd2", encoder[-1], latent)
    stages = [_affine(scope, f"d{index}", *sizes) for index, sizes in enumerate(itertools.pairwise(decoder))]
    width = distribution_width(distribution, size)
    last = _affine(scope, "pXZ", decoder[-1], width) if width else None
    if last is None:
        scope.build.parameters.skip_unknown()
    # What blocks the decoder does not block the code.
    own = replace(scope, problems=[])

    def decode(value: Value) -> Value:
        if last is None:
            cause = f"the distribution {distribution.stated} is custom, and its code is not in the file"
            raise ConversionError(cause, remedy="Leave autoencoder out; the model then gives the encoding.")
        for stage in stages:
            value = activation.on_rows(own, stage(value))
        return distribution_mean(own, distribution, last(value), size)

    code = activation_of(scope, layer, "pzxActivationFn", "identity").on_rows(scope, mean)
    scope.build.decoders[scope.key] = Decoder(
        own, code, decode, lambda reconstruction: distribution_error(own, distribution, reconstruction, data)
    )
    return x.becomes(code, "NC")


LAYERS: dict[str, Layer] = {
    "AutoEncoder": _autoencoder,
    "RBM": _boltzmann_machine,
    "VariationalAutoencoder": _variational_autoencoder,
}
