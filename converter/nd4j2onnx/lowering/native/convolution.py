"""Convolution with channels first and any number of spatial axes, its adjoint, and their gradients."""

from __future__ import annotations

from typing import Any

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.lowering.native import rule
from nd4j2onnx.lowering.native.windows import Ints, Window, are_fixed, padded, spatial, split_padding, window_over
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.builtins import entries
from nd4j2onnx.rules.tensor import Size, Tensor


@rule
def convolve(
    g: Tracer,
    x: Tensor,
    w: Tensor,
    bias: Tensor | None,
    strides: Ints,
    dilations: Ints,
    pads: Ints,
    same: bool,
    clamped: bool,
    groups: int,
) -> Tensor:
    window = window_over(g, x, spatial(w), strides, dilations, pads, same, clamped)
    _check_channels(x, w.dim(1) * groups, bias, w.dim(0))
    if groups < 1 or (isinstance(w.shape[0], int) and w.shape[0] % groups):
        raise ConversionError(f"{w.shape[0]} filters do not make {groups} groups")
    shape = [x.dim(0), w.dim(0), *window.counts(x)]
    if 0 in (*shape, x.shape[1], *w.shape):
        return _biased(g, g.full(shape, to=x.dtype), bias)
    amounts = window.padding(spatial(x))
    attributes = _attributes(window, groups)
    if are_fixed(amounts):
        attributes["pads"] = amounts if any(amounts) else None
    elif window.suits_auto_pad:
        attributes["auto_pad"] = "SAME_UPPER"
    else:
        x = padded(g, x, amounts)
    return g.assume(g.Conv(x, w, bias, **attributes), shape)


@rule
def convolve_transposed(
    g: Tracer,
    x: Tensor,
    w: Tensor,
    bias: Tensor | None,
    sizes: Any,
    strides: Ints,
    dilations: Ints,
    pads: Ints,
    same: bool,
    clamped: bool,
    groups: int,
) -> Tensor:
    window = window_over(g, x, spatial(w), strides, dilations, pads, same, clamped)
    channels = w.dim(1) * groups
    _check_channels(x, w.dim(0), bias, channels)
    wanted: list[Any] = [None] * window.rank if sizes is None else entries(g, sizes)
    if len(wanted) != window.rank:
        raise ConversionError(f"it is given {len(wanted)} output sizes for {window.rank} axes")
    before, after, lengths = zip(
        *(_crop(window, axis, x.dim(axis + 2), size) for axis, size in enumerate(wanted)), strict=True
    )
    shape = [x.dim(0), channels, *lengths]
    if 0 in (*shape, *x.shape, *w.shape):
        return _biased(g, g.full(shape, to=x.dtype), bias)
    attributes = _attributes(window, groups)
    if are_fixed([*before, *(cut + stride - 1 for cut, stride in zip(after, window.strides, strict=True))]):
        cuts, extra = [*before, *(max(cut, 0) for cut in after)], [max(-cut, 0) for cut in after]
        attributes |= {"pads": cuts if any(cuts) else None, "output_padding": extra if any(extra) else None}
        return g.assume(g.ConvTranspose(x, w, bias, **attributes), shape)
    whole = g.ConvTranspose(x, w, **attributes)
    return _biased(g, g.assume(padded(g, whole, [-cut for cut in (*before, *after)]), shape), bias)


@rule
def weights_gradient(
    g: Tracer,
    x: Tensor,
    w: Tensor,
    grad: Tensor,
    strides: Ints,
    dilations: Ints,
    pads: Ints,
    same: bool,
    clamped: bool,
    groups: int,
) -> Tensor:
    """x convolved with the gradient: the batch takes the place of the channels, and strides that of dilations."""
    if 0 in (*x.shape, *grad.shape):
        return g.zeroslike(w)
    window = window_over(g, x, spatial(w), strides, dilations, pads, same, clamped)
    x = padded(g, x, window.padding(spatial(x)))
    swap = [1, 0, *range(2, x.ndim)]
    if groups == 1:
        images = g.reorder(x, perm=swap)
    else:
        grouped = g.view(x, [x.dim(0), groups, w.dim(1), *spatial(x)])
        images = g.reorder(grouped, perm=[2, 1, 0, *range(3, grouped.ndim)])
        images = g.view(images, [w.dim(1), x.dim(0) * groups, *spatial(x)])
    filters = g.reorder(grad, perm=swap)
    result = g.convolve(images, filters, strides=window.dilations, dilations=window.strides, groups=groups)
    for axis, (size, stride) in enumerate(zip(window.kernel, window.strides, strict=True), start=2):
        if stride > 1:
            result = g.narrow(result, 0, size, axis=axis)
    return g.assume(g.reorder(result, perm=swap), w.shape)


@rule
def transposed_weights_gradient(
    g: Tracer,
    x: Tensor,
    w: Tensor,
    grad: Tensor,
    strides: Ints,
    dilations: Ints,
    pads: Ints,
    same: bool,
    clamped: bool,
    groups: int,
) -> Tensor:
    return weights_gradient(g, grad, w, x, strides, dilations, pads, same, clamped, groups)


def _crop(window: Window, axis: int, count: Size, size: Size | None) -> tuple[Size, Size, Size]:
    """What to cut before and after all that `count` windows cover along an axis, and the size that is left."""
    span, stride = window.spans[axis], window.strides[axis]
    covered = (count - 1) * stride + span
    before: Size
    after: Size
    if window.same:
        before, _ = split_padding(window.g, span - stride, clamped=window.clamped)
        after, usual = span - stride - before, count * stride
    else:
        before, after = window.pads[axis], window.pads[axis + window.rank]
        usual = covered - (before + after)
    if size is None:
        if isinstance(usual, int) and usual < 0:
            raise ConversionError("its padding is larger than its result")
        return before, after, usual
    if (
        isinstance(size, int)
        and isinstance(usual, int)
        and not 0 <= (usual - size if window.same else size - usual) < stride
    ):
        raise ConversionError(f"an axis of {size} does not give {count} windows")
    if stride == 1:
        return before, after, size
    if window.same:
        before, _ = split_padding(window.g, covered - size, clamped=window.clamped)
    return before, covered - size - before, size


def _attributes(window: Window, groups: int) -> dict[str, Any]:
    kernel = window.kernel if are_fixed(window.kernel) else None
    return window.attributes() | {"kernel_shape": kernel, "group": groups if groups > 1 else None}


def _biased(g: Tracer, x: Tensor, bias: Tensor | None) -> Tensor:
    return x if bias is None else x + g.view(bias, [-1] + [1] * (x.ndim - 2))


def _check_channels(x: Tensor, taken: Size, bias: Tensor | None, made: Size) -> None:
    if isinstance(x.shape[1], int) and isinstance(taken, int) and x.shape[1] != taken:
        raise ConversionError(f"its input has {x.shape[1]} channels, but its weights take {taken}")
    if bias is not None and (bias.ndim != 1 or (are_fixed([bias.dim(0), made]) and bias.shape[0] != made)):
        raise ConversionError(f"its bias has the shape {list(bias.shape)}, but it makes {made} channels")
