"""Batch and local response normalization. Neither applies its activation."""

from __future__ import annotations

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.readers.dl4j.faults import Fault
from nd4j2onnx.readers.dl4j.layouts import IMAGE, stated
from nd4j2onnx.readers.dl4j.releases import Change
from nd4j2onnx.readers.dl4j.scope import Layer, Scope
from nd4j2onnx.readers.dl4j.settings import Settings
from nd4j2onnx.readers.dl4j.signals import Signal


def _batch_normalization(scope: Scope, layer: Settings, x: Signal) -> Signal:
    layer.ignore("decay", "minibatch", "isMinibatch", "gamma", "beta")
    size, locked = layer.integer("nOut"), layer.flag("lockGammaBeta", default=False)
    gamma, beta = (None, None) if locked else (scope.vector("gamma", size), scope.vector("beta", size))
    if "useBatchMean" in layer:
        layer.ignore(*layer.fields)
        cause = "releases before 0.6.0 did not save the mean and variance that batch normalization needs"
        scope.problems.append(ConversionError(cause, remedy="Train the network again with a later release."))
        return x
    mean = scope.vector("mean", size, learned=False)
    if _stores_logarithm(scope, layer):
        deviation = scope.op("power", 10.0, scope.vector("log10stdev", size, learned=False))
        variance = scope.op("square", deviation)
    else:
        variance = scope.vector("var", size, learned=False)
    epsilon = layer.number("eps", 1e-5) * scope.since(Change.EPSILON_AT_INFERENCE)
    axis = -1 if stated(layer, "cnn2DFormat", IMAGE) == "NHWC" else 1
    result = scope.op("batchnorm", x.value, mean, variance, gamma, beta, epsilon=epsilon, axes=[axis])
    if x.rank in (None, 3) and (warning := scope.meet_later(Fault.SEQUENCE_BATCH_NORM)["warning"]):
        result = scope.op("dl4j_warn_if_sequence", result, warning=warning)
    # DL4J applies the fixed pair only if both differ from their defaults.
    if locked and layer.number("gamma", 1) != 1 and layer.number("beta", 0) != 0:
        result = scope.op("add", scope.op("multiply", result, layer.number("gamma")), layer.number("beta"))
    return x.with_size(axis, size).alike(result)


def _stores_logarithm(scope: Scope, layer: Settings) -> bool:
    """As in DL4J's loader, the list of variables overrides the setting."""
    stated_logarithm, variables = layer.flag("useLogStd", default=False), scope.conf.texts("variables", [])
    return stated_logarithm and "var" not in variables


def _local_response(scope: Scope, layer: Settings, x: Signal) -> Signal:
    layout, width = stated(layer, "dataFormat", IMAGE), layer.number("n")
    if not 1 <= width < 2**16:
        raise layer.invalid("n", "a number of channels")
    args = {"bias": layer.number("k"), "alpha": layer.number("alpha"), "beta": layer.number("beta")}
    return x.expect(layout).alike(scope.op("lrn", x.value, depth=int(width) // 2, axis=layout.index("C"), **args))


LAYERS: dict[str, Layer] = {
    "BatchNormalization": _batch_normalization,
    "LocalResponseNormalization": _local_response,
}
