"""Pooling with channels first and any number of spatial axes, and its gradients."""

from __future__ import annotations

import math
import operator
from typing import Any

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.lowering.native import rule
from nd4j2onnx.lowering.native.windows import Ints, Window, are_fixed, padded, spatial, window_over
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.builtins import limits
from nd4j2onnx.rules.tensor import Size, Tensor, untracked
from nd4j2onnx.target.quirks import Quirk

KINDS = ("max", "average", "sum", "pnorm")


@rule
def pool(
    g: Tracer,
    x: Tensor,
    kind: str,
    kernel: list[int],
    strides: Ints,
    dilations: Ints,
    pads: Ints,
    same: bool,
    clamped: bool,
    count_padding: bool,
    p: int,
) -> Tensor:
    if kind not in KINDS:
        raise ConversionError(f"the pooling {kind!r} is not one of {', '.join(KINDS)}")
    if kind == "pnorm" and p < 1:
        raise ConversionError(f"p-norm pooling needs a positive p, not {p}")
    window = window_over(g, x, kernel, strides, dilations, pads, same, clamped)
    shape = [x.dim(0), x.dim(1), *window.counts(x)]
    if 0 in shape:
        return g.full(shape, to=x.dtype)
    fused = _fused_attributes(window, x)
    if kind == "max":
        x, attributes = _for_max_pool(window, x)
        return g.MaxPool(x, **attributes)
    if kind == "pnorm":
        if fused is None or window.is_dilated:
            return _sums(window, g.abs(x) ** p) ** (1 / p)
        return g.LpPool(x, p=p, **fused)
    if fused is None or (window.is_dilated and g.opset < 19):
        return _sums(window, x) if kind == "sum" else _sums(window, x) / _divisor(window, x, count_padding)
    mean = g.AveragePool(x, count_include_pad=1 if count_padding or kind == "sum" else None, **fused)
    return mean * math.prod(kernel) if kind == "sum" else mean


@rule
def pool_gradient(
    g: Tracer,
    x: Tensor,
    result: Tensor,
    grad: Tensor,
    kind: str,
    kernel: list[int],
    strides: Ints,
    dilations: Ints,
    pads: Ints,
    same: bool,
    clamped: bool,
    count_padding: bool,
    p: int,
) -> Tensor:
    if 0 in result.shape:
        return g.zeroslike(x)
    window = window_over(g, x, kernel, strides, dilations, pads, same, clamped)
    if kind == "max":
        return _to_first_maximum(window, x, grad)
    if kind == "pnorm":
        scaled = grad / g.where(result > 0, result, 1) ** (p - 1)
        return g.sign(x) * g.abs(x) ** (p - 1) * _spread(window, scaled, x)
    return _spread(window, grad if kind == "sum" else grad / _divisor(window, x, count_padding), x)


def _fused_attributes(window: Window, x: Tensor) -> dict[str, Any] | None:
    """The attributes of an ONNX pooling op, if the target takes the padding as one."""
    pads = window.padding(spatial(x))
    attributes = window.attributes() | {"kernel_shape": window.kernel}
    is_limited = window.g.target.has(Quirk.POOL_PADS_ONLY_BELOW_KERNEL)
    if are_fixed(pads) and not (is_limited and any(map(operator.ge, pads, window.kernel * 2))):
        return attributes | {"pads": pads if any(pads) else None}
    return attributes | {"auto_pad": "SAME_UPPER"} if window.suits_auto_pad else None


def _for_max_pool(window: Window, x: Tensor) -> tuple[Tensor, dict[str, Any]]:
    if (fused := _fused_attributes(window, x)) is not None:
        return x, fused
    x = padded(window.g, x, window.padding(spatial(x)), limits(x.dtype)[0])
    return x, window.attributes() | {"kernel_shape": window.kernel}


def _to_first_maximum(window: Window, x: Tensor, grad: Tensor) -> Tensor:
    g, plain = window.g, untracked(x)
    source, attributes = _for_max_pool(window, plain)
    maxima, places = g.call("MaxPool", source, outputs=2, **attributes)
    if source is not plain or window.is_dilated:
        # A window that holds nothing but padding has no place.
        found = maxima > limits(x.dtype)[0]
        grad, places = g.where(found, grad, 0), g.where(found, places, 0)
    flat = g.put_along(g.full([g.Size(source)], to=x.dtype), g.view(places, [-1]), g.view(grad, [-1]))
    result = g.view(flat, g.Shape(source))
    if source is not plain:
        result = padded(g, result, [-amount for amount in window.padding(spatial(x))])
    return g.assume(result, x.shape)


def _sums(window: Window, x: Tensor) -> Tensor:
    """A convolution with ones, which takes the pads and dilations that the pooling ops do not."""
    sums = window.g.convolve(_as_planes(window.g, x), _ones(window, x), **window.arguments())
    return window.g.view(sums, [x.dim(0), x.dim(1), *spatial(sums)])


def _spread(window: Window, grad: Tensor, x: Tensor) -> Tensor:
    """The adjoint of `_sums`."""
    g = window.g
    planes = g.convolve_transposed(_as_planes(g, grad), _ones(window, x), None, spatial(x), **window.arguments())
    return g.view(planes, x.dims())


def _divisor(window: Window, x: Tensor, count_padding: bool) -> Size:
    """How many cells each window's mean is over."""
    g, sizes = window.g, spatial(x)
    pads, counts = window.padding(sizes), window.counts(x)
    if count_padding or (are_fixed(pads) and not any(pads)):
        return math.prod(window.kernel)
    cells = g.tensor(1, x.dtype)
    for axis, size in enumerate(sizes):
        starts = g.iota(counts[axis]) * window.strides[axis] - pads[axis]
        places = g.add_axes(starts, axes=[1]) + g.iota(window.kernel[axis]) * window.dilations[axis]
        inside = g.sum_over(g.tensor((places >= 0) & (places < size), x.dtype), axes=[1])
        cells = g.add_axes(cells, axes=[-1]) * inside
    return g.maximum(cells, 1)


def _as_planes(g: Tracer, x: Tensor) -> Tensor:
    return g.view(x, [x.dim(0) * x.dim(1), 1, *spatial(x)])


def _ones(window: Window, x: Tensor) -> Tensor:
    return window.g.full([1, 1, *window.kernel], value=1, to=x.dtype)
