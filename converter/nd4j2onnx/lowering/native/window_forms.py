"""From the layouts and padding modes of ND4J and TensorFlow to the ops of schemas/windows.yaml."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from nd4j2onnx.errors import ConversionError, warn
from nd4j2onnx.lowering.native import rule
from nd4j2onnx.lowering.native.windows import spatial, window_over
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.builtins import entries
from nd4j2onnx.rules.tensor import Size, Tensor, as_constant

VALID, SAME, CAUSAL = range(3)


@rule
def stored_convolution(
    g: Tracer,
    x: Tensor,
    w: Tensor,
    bias: Tensor | None,
    shape: Any,
    kind: str,
    window: list[int],
    channels_last: bool,
    layout: int,
) -> Tensor:
    """`window` is ND4J's run of kernel, strides, pads and dilations, and then the padding mode."""
    rank = w.ndim - 2
    if rank < 1 or len(window) != 4 * rank + 1:
        raise ConversionError(f"its arguments {window} do not suit weights of rank {w.ndim}")
    stated, strides, pads, dilations = (window[at * rank : (at + 1) * rank] for at in range(4))
    mode, filters = window[-1], _filters(g, w, layout)
    if any(isinstance(size, int) and 0 < told != size for told, size in zip(stated, filters.shape[2:], strict=True)):
        raise ConversionError(f"its kernel is {stated}, but its weights have the shape {list(w.shape)}")
    if mode not in (VALID, SAME) and (mode != CAUSAL or kind != "plain"):
        raise ConversionError(f"ND4J does not define the padding mode {mode} for this op")
    pads = pads * 2
    if mode == CAUSAL:
        kernel = as_constant(spatial(filters))
        pads = [(size - 1) * step for size, step in zip(kernel, dilations, strict=True)] + [0] * rank
    x = g.to_channels_first(g.tensor(x, w.dtype), last=channels_last)
    vector = None if bias is None else g.view(g.tensor(bias, w.dtype), [-1])
    settings = {"strides": strides, "dilations": dilations, "pads": pads, "same": mode == SAME}
    result = _convolve(g, kind, x, filters, vector, shape, channels_last, settings)
    return g.from_channels_first(result, last=channels_last)


@rule
def tensorflow_convolution(
    g: Tracer,
    x: Tensor,
    w: Tensor,
    shape: Any,
    kind: str,
    strides: list[int],
    dilations: list[int] | None,
    padding: str,
    explicit: list[int] | None,
    data_format: str,
) -> Tensor:
    last = is_channels_last(data_format)
    x, filters = g.to_channels_first(x, last=last), _filters(g, w, 0)
    settings = tensorflow_window(strides, dilations, padding, explicit, last=last)
    channels = x.dim(1)
    if kind == "transposed":
        sizes = entries(g, shape)
        channels = sizes[-1 if last else 1] if len(sizes) == x.ndim else filters.dim(1)
    else:
        _warn_if_kernels_disagree(g, x, spatial(filters), settings)
    if kind != "depthwise" and isinstance(channels, int) and isinstance(taken := filters.shape[1], int) and taken:
        settings["groups"] = max(channels // taken, 1)
    return g.from_channels_first(_convolve(g, kind, x, filters, None, shape, last, settings), last=last)


@rule
def tensorflow_pooling(
    g: Tracer,
    x: Tensor,
    kind: str,
    ksize: list[int],
    strides: list[int],
    padding: str,
    explicit: list[int] | None,
    data_format: str,
) -> Tensor:
    last = is_channels_last(data_format)
    if kind == "max" and last and ksize == strides and ksize[-1] > 1 and set(ksize[:-1]) == {1}:
        return g.max_over(g.view(x, [*x.dims()[:-1], x.dim(-1) // ksize[-1], ksize[-1]]), axes=[-1])
    settings = tensorflow_window(strides, None, padding, explicit, last=last)
    x, kernel = g.to_channels_first(x, last=last), spatial_entries(ksize, last=last)
    _warn_if_kernels_disagree(g, x, kernel, settings)
    return g.from_channels_first(g.pool(x, kind=kind, kernel=kernel, **settings), last=last)


def _warn_if_kernels_disagree(g: Tracer, x: Tensor, kernel: Sequence[Size], settings: dict[str, Any]) -> None:
    """In three dimensions, TensorFlow's plain kernels skip half of the cells that the strides leave over."""
    if len(kernel) != 3 or not settings["same"]:
        return
    window = window_over(g, x, kernel, settings["strides"], settings["dilations"], None, True, True)
    for size, span, stride in zip(x.shape[2:], window.spans, window.strides, strict=True):
        last_window = (size - 1) % stride + 1 if isinstance(size, int) and size else stride
        if isinstance(span, int) and last_window - span >= 2:
            warn(
                f"A 3D window of {list(kernel)} with SAME padding and strides {window.strides} has two results in "
                "TensorFlow. With oneDNN it starts at the first cell, as the converted model does. Without oneDNN it "
                "skips some cells first. Compare the model with yours."
            )
            return


def is_channels_last(data_format: str) -> bool:
    if data_format not in ("NHWC", "NCHW", "NDHWC", "NCDHW"):
        raise ConversionError(f"the data format {data_format!r} is not supported")
    return data_format.endswith("C")


def tensorflow_window(
    strides: list[int], dilations: list[int] | None, padding: str, explicit: list[int] | None, *, last: bool
) -> dict[str, Any]:
    if padding not in ("VALID", "SAME", "EXPLICIT") or (padding == "EXPLICIT") != bool(explicit):
        raise ConversionError(f"the padding {padding!r} with the amounts {explicit} is not one of TensorFlow's")
    halves = (explicit[::2], explicit[1::2]) if explicit else ()
    return {
        "strides": spatial_entries(strides, last=last),
        "dilations": spatial_entries(dilations, last=last) if dilations else None,
        "pads": [amount for half in halves for amount in spatial_entries(half, last=last, others=0)],
        "same": padding == "SAME",
        "clamped": True,
    }


def spatial_entries(setting: list[int], *, last: bool, others: int = 1) -> list[int]:
    """TensorFlow gives a window's settings for the batch and the channels too."""
    if len(setting) < 3 or (setting[0], setting[-1 if last else 1]) != (others, others):
        raise ConversionError(f"the setting {setting} must be {others} for the batch and the channels")
    return setting[1:-1] if last else setting[2:]


def _filters(g: Tracer, w: Tensor, layout: int) -> Tensor:
    """Weights as [out, in, kernel...], from [kernel..., in, out], [out, in, kernel...] or [out, kernel..., in]."""
    if layout not in (0, 1, 2):
        raise ConversionError(f"ND4J has no weights format {layout}")
    if layout == 0:
        return g.reorder(w, perm=[-1, -2, *range(w.ndim - 2)])
    return w if layout == 1 else g.move_axis(w, source=-1, to=1)


def _convolve(
    g: Tracer,
    kind: str,
    x: Tensor,
    filters: Tensor,
    bias: Tensor | None,
    shape: Any,
    last: bool,
    settings: dict[str, Any],
) -> Tensor:
    if kind == "transposed":
        sizes = None if shape is None else entries(g, shape)
        if sizes is not None and len(sizes) == x.ndim:
            sizes = sizes[1:-1] if last else sizes[2:]
        return g.convolve_transposed(x, filters, bias, sizes, **settings)
    if kind == "depthwise":
        channels = as_constant(x.dim(1) if isinstance(x.shape[1], int) else filters.dim(1))
        by_channel = g.move_axis(filters, source=0, to=1)
        filters = g.view(by_channel, [filters.dim(0) * filters.dim(1), 1, *spatial(filters)])
        settings = settings | {"groups": channels}
    return g.convolve(x, filters, bias, **settings)
