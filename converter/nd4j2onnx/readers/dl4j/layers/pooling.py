"""Pooling over windows, and over whole axes."""

from __future__ import annotations

from dataclasses import replace

from nd4j2onnx.graph import Value
from nd4j2onnx.readers.dl4j.faults import Fault
from nd4j2onnx.readers.dl4j.layers.windows import (
    WindowSettings,
    checked_if_strict,
    volume_layout,
    window_of,
    with_shrunk_mask,
)
from nd4j2onnx.readers.dl4j.layouts import IMAGE, channels_first, pooled_sequence, stated
from nd4j2onnx.readers.dl4j.releases import Change
from nd4j2onnx.readers.dl4j.scope import Layer, Scope
from nd4j2onnx.readers.dl4j.settings import Settings
from nd4j2onnx.readers.dl4j.signals import Signal

_KINDS = {"MAX": "max", "AVG": "average", "SUM": "sum", "PNORM": "pnorm"}
_LAYOUTS_BY_AXES = {(2,): "NCW", (2, 3): "NCHW", (1, 2): "NHWC", (2, 3, 4): "NCDHW", (1, 2, 3): "NDHWC"}


def _kind_and_power(layer: Settings) -> tuple[str, int]:
    layer.ignore("pnorm", "eps")
    kind = _KINDS[layer.choice("poolingType", _KINDS)]
    return kind, layer.integer("pnorm") if kind == "pnorm" else 2


def _meet_dilation(scope: Scope, window: WindowSettings) -> None:
    if window.is_dilated and scope.build.parameters.dtype == "float32":
        scope.meet(Fault.DILATED_POOLING)


def _counts_padding(scope: Scope, layer: Settings, window: WindowSettings, kind: str) -> bool:
    name = "avgPoolIncludePadInDivisor"
    if not layer.flag(name, default=True) or kind != "average":
        return False
    return not (window.is_padded and scope.meet(Fault.IGNORED_DIVISOR if name in layer else Fault.UNCOUNTED_PADDING))


def _pooled(scope: Scope, layer: Settings, window: WindowSettings, x: Value) -> Value:
    x = checked_if_strict(scope, window, x)
    kind, power = _kind_and_power(layer)
    if kind in ("max", "average"):
        _meet_dilation(scope, window)
    args = {"kernel": window.kernel, **window.args()}
    pooled = scope.op("pool", x, kind=kind, count_padding=_counts_padding(scope, layer, window, kind), p=power, **args)
    if kind == "max" and window.is_padded and not scope.since(Change.MAX_POOL_SKIPS_PADDING):
        covered = scope.op("pool", scope.op("dl4j_ones_plane", x), kind="sum", **args)
        return scope.op("dl4j_with_zero_padding", pooled, covered, kernel=window.kernel)
    return pooled


def _subsampled(scope: Scope, layer: Settings, window: WindowSettings, x: Signal, layout: str) -> Signal:
    x, inner = x.expect(layout), channels_first(layout)
    if layer.raw("poolingType") == "NONE":
        layer.ignore("pnorm", "eps")
        return x
    pooled = scope.arranged(_pooled(scope, layer, window, scope.arranged(x.value, layout, inner)), inner, layout)
    spans = window.spans(layout)
    return with_shrunk_mask(scope, window, x, x.alike(pooled, spans).resized_from(x, spans), layout)


def _slides_along_channels(layer: Settings) -> bool:
    """A 1D layer states a second number for each setting, which is meant for an axis of size 1."""
    idle = {"kernelSize": 1, "stride": 1, "padding": 0}
    return any(layer.integers(name, default=[], least=0)[1:] not in ([], [number]) for name, number in idle.items())


def _subsampling_1d(scope: Scope, layer: Settings, x: Signal) -> Signal:
    window, layout = window_of(layer, 1), pooled_sequence(layer)
    # DL4J pads for the Same mode only, and the layers that follow were built for that length.
    window = replace(window, mode="Truncate") if window.mode == "Causal" else window
    if layout == "NWC" and _slides_along_channels(layer) and scope.meet(Fault.POOLED_CHANNELS):
        plane = scope.op("add_axes", x.expect(layout).value, axes=[1])
        both = replace(window_of(layer, 2, is_1d=True), mode=window.mode)
        pooled = scope.op("drop_axes", _pooled(scope, layer, both, plane), axes=[1])
        result = with_shrunk_mask(scope, window, x, x.alike(pooled, [1, 2]), layout)
    else:
        result = _subsampled(scope, layer, window, x, layout)
    return result.alike(scope.masked(result.value, x.held_mask and result.mask, layout))


def _subsampling_2d(scope: Scope, layer: Settings, x: Signal) -> Signal:
    return _subsampled(scope, layer, window_of(layer, 2), x, stated(layer, "cnn2dDataFormat", IMAGE))


def _subsampling_3d(scope: Scope, layer: Settings, x: Signal) -> Signal:
    window, layout = window_of(layer, 3), volume_layout(scope, layer)
    kind = layer.choice("poolingType", _KINDS)
    if kind not in ("MAX", "AVG"):
        scope.warn(f"DL4J averages where a Subsampling3DLayer is set to {kind}, and so does the conversion")
    _meet_dilation(scope, window)
    volume = checked_if_strict(scope, window, scope.arranged(x.value, layout, "NCDHW"))
    pooled = scope.op("pool", volume, kind="max" if kind == "MAX" else "average", kernel=window.kernel, **window.args())
    x, spans = x.expect(layout), window.spans(layout)
    return x.alike(scope.arranged(pooled, "NCDHW", layout), spans).resized_from(x, spans)


def _global_pooling(scope: Scope, layer: Settings, x: Signal) -> Signal:
    (kind, power), axes = _kind_and_power(layer), layer.integers("poolingDimensions", default=[], least=-8)
    keep = not layer.flag("collapseDimensions", default=True)
    # Under a mask DL4J pools a sequence's last axis, whatever is stated. Only for channels-last data is that a fault.
    if x.mask is not None and axes == [1] and x.rank in (None, 3) and x.layout != "NWC":
        axes = [2]
    if x.rank is None and tuple(axes) in _LAYOUTS_BY_AXES:
        x = x.expect(_LAYOUTS_BY_AXES[tuple(axes)])
    layout = x.layout
    if layout is not None:
        if len(layout) < 3 or not all(-len(layout) <= axis < len(layout) for axis in axes):
            raise layer.invalid(
                "poolingDimensions", f"axes of its input, which has rank {len(layout)} and needs 3 or more"
            )
        gone = () if keep else {axis % len(layout) for axis in axes} or range(2, len(layout))
        layout = "".join(letter for axis, letter in enumerate(layout) if axis not in gone)
    if 1 in axes and (keep or x.mask is not None):
        scope.warn_of_channels_last("global pooling that keeps its axes" if keep else "masked global pooling")
    if x.mask is not None and x.is_view_of_rows and x.rank == 3:
        scope.meet(Fault.POOLED_ROWS)
    if x.mask is not None and x.whole_mask is not None and scope.meet(Fault.MISALIGNED_MASK):
        pooled = scope.op("dl4j_misaligned_pool", x.value, x.whole_mask, kind=kind, p=power, keep=keep)
    else:
        pooled = scope.op("dl4j_global_pool", x.value, x.mask, kind=kind, axes=axes, p=power, keep=keep)
    return Signal(pooled, "NC" if len(layout or "") == 2 else layout)


LAYERS: dict[str, Layer] = {
    "GlobalPoolingLayer": _global_pooling,
    "Pooling1D": _subsampling_1d,
    "Pooling2D": _subsampling_2d,
    "Subsampling1DLayer": _subsampling_1d,
    "Subsampling3DLayer": _subsampling_3d,
    "SubsamplingLayer": _subsampling_2d,
}
