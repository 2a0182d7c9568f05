"""Convolutions of every kind, whose bias comes before their weights; locally connected layers; capsules."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial

from nd4j2onnx.graph import Value
from nd4j2onnx.limits import MAX_ROUTINGS
from nd4j2onnx.readers.dl4j.activations import activated, enumerated
from nd4j2onnx.readers.dl4j.faults import Fault
from nd4j2onnx.readers.dl4j.layers.windows import (
    MODES,
    WindowSettings,
    checked_if_strict,
    volume_layout,
    window_of,
    with_shrunk_mask,
)
from nd4j2onnx.readers.dl4j.layouts import IMAGE, SEQUENCE, channels_first, stated
from nd4j2onnx.readers.dl4j.releases import Change
from nd4j2onnx.readers.dl4j.scope import Layer, Scope
from nd4j2onnx.readers.dl4j.settings import Settings
from nd4j2onnx.readers.dl4j.signals import Signal

# From an input with its channels first to the weighted sums.
Sums = Callable[[Scope, Settings, WindowSettings, Value], Value]


def _bias(scope: Scope, layer: Settings, size: int | None = None) -> Value | None:
    return scope.vector("b", size or layer.integer("nOut")) if layer.flag("hasBias", default=True) else None


def _meet_dilation(scope: Scope, window: WindowSettings) -> None:
    if window.mode == "Same" and window.is_dilated and scope.build.parameters.dtype == "float32":
        scope.meet(Fault.DILATED_SAME_CONVOLUTION)


def _plain(scope: Scope, layer: Settings, window: WindowSettings, x: Value) -> Value:
    _meet_dilation(scope, window)
    bias = _bias(scope, layer)
    by_columns = not scope.since(Change.ROW_MAJOR_KERNELS) and scope.since(Change.COLUMN_MAJOR)
    shape = (layer.integer("nOut"), layer.integer("nIn"), *window.kernel)
    return scope.op("convolve", x, scope.parameter("W", shape, "F" if by_columns else "C"), bias, **window.args())


def _along_time(scope: Scope, layer: Settings, window: WindowSettings, x: Value) -> Value:
    _meet_dilation(scope, window)
    bias = _bias(scope, layer)
    shape = [layer.integer("nOut"), layer.integer("nIn"), *window.kernel]
    stored = scope.parameter("W", (*shape, 1))
    # Later releases reshape the weights where they meant to transpose them, and so learn them in that order.
    if sum(size > 1 for size in shape) > 1 and scope.since(Change.CONV1D_KERNEL_FIRST):
        weights = scope.op("reorder", scope.op("view", stored, shape[::-1]), perm=[2, 1, 0])
    else:
        weights = scope.op("view", stored, shape)
    return scope.op("convolve", x, weights, bias, **window.args())


def _transposed(scope: Scope, layer: Settings, window: WindowSettings, x: Value) -> Value:
    bias, inputs, outputs = _bias(scope, layer), layer.integer("nIn"), layer.integer("nOut")
    if window.mode == "Same":
        scope.meet(Fault.SAME_DECONVOLUTION)
    if len(window.kernel) == 2:
        weights = scope.parameter("W", (inputs, outputs, *window.kernel))
    else:
        weights = scope.op("reorder", scope.parameter("W", (*window.kernel, outputs, inputs)), perm=[4, 3, 0, 1, 2])
    return scope.op("convolve_transposed", x, weights, bias, **window.args())


def _per_channel(
    scope: Scope, layer: Settings, window: WindowSettings, x: Value, bias: Value | None, *, last: bool
) -> Value:
    """Channel c gives the outputs from c * depthMultiplier on. With `last`, the weights have the channels last."""
    channels, multiplier = layer.integer("nIn"), layer.integer("depthMultiplier", 1)
    shape = (*window.kernel, channels, multiplier) if last else (multiplier, channels, *window.kernel)
    weights = scope.op("reorder", scope.parameter("W", shape), perm=[2, 3, 0, 1] if last else [1, 0, 2, 3])
    weights = scope.op("view", weights, [channels * multiplier, 1, *window.kernel])
    return scope.op("convolve", x, weights, bias, groups=channels, **window.args())


def _depthwise(scope: Scope, layer: Settings, window: WindowSettings, x: Value) -> Value:
    bias = _bias(scope, layer, layer.integer("nIn") * layer.integer("depthMultiplier", 1))
    return _per_channel(scope, layer, window, x, bias, last=scope.since(Change.DEPTHWISE_KERNEL_FIRST))


def _separable(scope: Scope, layer: Settings, window: WindowSettings, x: Value) -> Value:
    bias, middle = _bias(scope, layer), _per_channel(scope, layer, window, x, None, last=False)
    shape = (layer.integer("nOut"), layer.integer("nIn") * layer.integer("depthMultiplier", 1), 1, 1)
    return scope.op("convolve", middle, scope.parameter("pW", shape), bias)


def _slid(scope: Scope, layer: Settings, x: Signal, sums: Sums, layout: str, *, activate_first: bool = False) -> Signal:
    window, inner = window_of(layer, len(layout) - 2), channels_first(layout)
    x = x.expect(layout, layer.integer("nIn"))
    image = scope.arranged(x.value, layout, inner)
    image = image if sums is _transposed else checked_if_strict(scope, window, image)
    result = x.becomes(sums(scope, layer, window, image), inner)
    if activate_first:
        result = activated(scope, layer, result)
    result = result.becomes(scope.arranged(result.value, inner, layout), layout)
    result = result if activate_first else activated(scope, layer, result)
    if sums is not _transposed:
        result = result.resized_from(x, window.spans(layout))
    return with_shrunk_mask(scope, window, x, result, layout)


def _convolution_1d(scope: Scope, layer: Settings, x: Signal) -> Signal:
    layer.ignore("cnn2dDataFormat")
    layout = stated(layer, "rnnDataFormat", SEQUENCE)
    # 1.0.0-beta7 activates before it moves the channels back, which a softmax notices.
    early = scope.build.releases.have(Change.CONV1D_KERNEL_FIRST) is False
    result = _slid(scope, layer, x, _along_time, layout, activate_first=early)
    return result.alike(scope.masked(result.value, x.held_mask and result.mask, layout))


def _convolution_2d(scope: Scope, layer: Settings, x: Signal, sums: Sums) -> Signal:
    return _slid(scope, layer, x, sums, stated(layer, "cnn2dDataFormat", IMAGE))


def _convolution_3d(scope: Scope, layer: Settings, x: Signal, sums: Sums) -> Signal:
    layer.ignore("cnn2dDataFormat", "mode")
    # 1.0.0-M1 loses a deconvolution's layout on loading, and takes the null that it then saves as channels-last.
    lost = sums is _transposed and "dataFormat" in layer and layer.raw("dataFormat") is None
    return _slid(scope, layer, x, sums, "NDHWC" if lost else volume_layout(scope, layer))


def _locally_connected(scope: Scope, layer: Settings, x: Signal, rank: int) -> Signal:
    def numbers(name: str, least: int = 1, default: list[int] | None = None) -> list[int]:
        if rank == 1:
            return [layer.integer(name, default[0] if default else None, least=least)]
        return layer.integers(name, 2, default, least=least)

    # Its dilation only shortens the output, whose size is stated.
    layer.ignore("dilation", "featureDim")
    layout = "NCW" if rank == 1 else stated(layer, "format", IMAGE)
    channels, size, inner = layer.integer("nIn"), layer.integer("nOut"), channels_first(layout)
    kernel, outputs, before = numbers("kernel"), numbers("outputSize"), numbers("padding", -(2**31))
    trailing = numbers("paddingR" if rank == 1 else "paddingBr", -(2**31), before)
    after = trailing if layer.choice("cm", MODES, "Truncate") == "Same" else before
    sizes = {layout.index(axis): n for axis, n in zip(inner[2:], numbers("inputSize", 0), strict=True) if n}
    x = x.expect(layout, channels, sizes)
    image = scope.arranged(x.value, layout, inner)
    if max(before + after) > 0:
        image = scope.op("pad_with", image, [0, 0, *before], [0, 0, *after])
    weights = scope.parameter("W", (math.prod(outputs), channels * math.prod(kernel), size))
    by_columns = rank == 2 and min(outputs) > 1 and scope.since(Change.PATCHES_BY_COLUMN)
    args = {"kernel": kernel, "strides": numbers("stride"), "sizes": outputs, "by_columns": by_columns}
    sums = scope.op("dl4j_locally_connected", image, weights, **args)
    if layer.flag("hasBias", default=True):
        bias = scope.parameter("b", (size,))
        if size > 1 and math.prod(outputs) > 1 and scope.meet(Fault.LOCAL_BIAS):
            sums = scope.op("view", scope.op("add", scope.op("view", sums, [-1, size]), bias), [-1, size, *outputs])
        else:
            sums = scope.op("biasadd", sums, bias, channels_first=True)
    return x.becomes(enumerated(scope, layer)(scope, scope.arranged(sums, inner, layout)), layout)


def _primary_capsules(scope: Scope, layer: Settings, x: Signal) -> Signal:
    window, inputs = window_of(layer, 2), layer.integer("inputChannels")
    _meet_dilation(scope, window)
    width = layer.integer("capsuleDimensions")
    channels = width * layer.integer("channels")
    weights = scope.op("reorder", scope.parameter("weight", (*window.kernel, inputs, channels)), perm=[3, 2, 0, 1])
    bias = scope.parameter("bias", (channels,)) if layer.flag("hasBias", default=True) else None
    sums = scope.op("convolve", x.expect("NCHW", inputs).value, weights, bias, **window.args())
    leak = layer.number("leak", 0)
    if layer.flag("useRelu", default=False):
        sums = scope.op("leakyrelu", sums, alpha=leak)
    capsules = scope.op("view", sums, [-1, layer.integer("capsules"), width])
    return x.becomes(scope.op("dl4j_squash", capsules), "NCW")


def _capsules(scope: Scope, layer: Settings, x: Signal) -> Signal:
    inputs, input_width = layer.integer("inputCapsules"), layer.integer("inputCapsuleDimensions")
    count, width = layer.integer("capsules"), layer.integer("capsuleDimensions")
    x = x.expect("NCW", inputs, {2: input_width})
    weights = scope.parameter("weight", (1, inputs, count * width, input_width, 1))
    bias = scope.parameter("bias", (1, 1, count, width, 1)) if layer.flag("hasBias", default=False) else None
    votes = scope.op("dl4j_votes", x.value, scope.op("drop_axes", weights, axes=[0, 4]))
    votes, bias = scope.op("view", votes, [-1, inputs, count, width]), bias and scope.op("view", bias, [count, width])
    turns = layer.integer("routings", most=MAX_ROUTINGS)
    if count > 1 and scope.meet(Fault.UNROUTED_CAPSULES):
        sums = scope.op("sum_over", votes, axes=[1])
        return x.becomes(scope.op("dl4j_squash", sums if bias is None else scope.op("add", sums, bias)), "NCW")
    return x.becomes(scope.op("dl4j_route", votes, bias, turns=turns), "NCW")


def _capsule_strength(scope: Scope, layer: Settings, x: Signal) -> Signal:
    return x.becomes(scope.op("reduce_norm2", x.expect("NCW").value, axes=[2]), "NC")


LAYERS: dict[str, Layer] = {
    "CapsuleLayer": _capsules,
    "CapsuleStrengthLayer": _capsule_strength,
    "Convolution1D": _convolution_1d,
    "Convolution1DLayer": _convolution_1d,
    "Convolution2D": partial(_convolution_2d, sums=_plain),
    "Convolution3D": partial(_convolution_3d, sums=_plain),
    "ConvolutionLayer": partial(_convolution_2d, sums=_plain),
    "Deconvolution2D": partial(_convolution_2d, sums=_transposed),
    "Deconvolution3D": partial(_convolution_3d, sums=_transposed),
    "DepthwiseConvolution2D": partial(_convolution_2d, sums=_depthwise),
    "LocallyConnected1D": partial(_locally_connected, rank=1),
    "LocallyConnected2D": partial(_locally_connected, rank=2),
    "PrimaryCapsules": _primary_capsules,
    "SeparableConvolution2D": partial(_convolution_2d, sums=_separable),
}
