"""Ops that lay out the cells of each window."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.lowering.native import rule
from nd4j2onnx.lowering.native.window_forms import spatial_entries, tensorflow_window
from nd4j2onnx.lowering.native.windows import Window, padded, spatial, window_over
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.builtins import limits
from nd4j2onnx.rules.tensor import Size, Tensor, untracked


@rule
def im2col(
    g: Tracer,
    x: Tensor,
    kernel: list[int],
    strides: list[int],
    pads: list[int],
    dilations: list[int],
    same: bool,
    value: float,
) -> Tensor:
    window = window_over(g, x, kernel, strides, dilations, pads * 2, same, clamped=False)
    return g.reorder(_patches(window, x, pads, value or None), perm=[0, 1, 2, 4, 3, 5])


@rule
def col2im(
    g: Tracer, columns: Tensor, strides: list[int], pads: list[int], sizes: list[int], dilations: list[int]
) -> Tensor:
    if columns.ndim != 6:
        raise ConversionError(f"it needs an input of rank 6, not {columns.ndim}")
    x, excess = g.reorder(columns, perm=[0, 1, 2, 4, 3, 5]), []
    for axis in range(2):
        kernel, count = columns.dim(axis + 2), columns.dim(axis + 4)
        length = (count - 1) * strides[axis] + (kernel - 1) * dilations[axis] + 1
        x = g.put_sum(x, _cells(g, kernel, dilations[axis], count, strides[axis]), length, axis=axis + 2)
        excess.append(sizes[axis] + pads[axis] - length)
    return g.assume(padded(g, x, [-pads[0], -pads[1], *excess]), [*columns.shape[:2], *sizes])


@rule
def image_patches(
    g: Tracer, x: Tensor, kernel: list[int], strides: list[int], rates: list[int], same: bool, centred: bool
) -> Tensor:
    if kernel == strides == [1, 1]:
        return x
    x = g.to_channels_first(x)
    window = window_over(g, x, kernel, strides, rates, None, same, clamped=True)
    before = window.padding(spatial(x))[:2]
    if same and not centred:
        before = [int(size * rate >= 3) for size, rate in zip(kernel, rates, strict=True)]
    patches = g.reorder(_patches(window, x, before), perm=[0, 3, 5, 2, 4, 1])
    return g.view(patches, [*patches.dims()[:3], x.dim(1) * (kernel[0] * kernel[1])])


@rule
def dilation(g: Tracer, x: Tensor, w: Tensor, rates: list[int], strides: list[int], same: bool) -> Tensor:
    if w.ndim != 3 or len(rates) != 4 or len(strides) != 4:
        raise ConversionError("it needs weights of rank 3, four rates and four strides")
    x = g.to_channels_first(x)
    window = window_over(g, x, w.dims()[:2], strides[1:3], rates[1:3], None, same, clamped=True)
    patches = _patches(window, x, window.padding(spatial(x))[:2], limits(x.dtype)[0])
    heights = g.add_axes(g.move_axis(w, source=2, to=0), axes=[2, 4])
    sums = patches + heights
    if same and isinstance(limits(x.dtype)[0], int):
        # The lowest integer wraps around.
        inside = _patches(window, g.full_like(untracked(x), 1), window.padding(spatial(x))[:2])
        sums = g.where(inside > 0, sums, limits(x.dtype)[0])
    return g.from_channels_first(g.max_over(sums, axes=[2, 4]))


@rule
def places_of_maxima(
    g: Tracer, x: Tensor, ksize: list[int], strides: list[int], padding: str, with_batch: bool
) -> Tensor:
    x, kernel = g.to_channels_first(untracked(x)), spatial_entries(ksize, last=True)
    window = window_over(g, x, kernel, **tensorflow_window(strides, None, padding, None, last=True))
    batch, channels, height, width = x.dims()
    before = window.padding([height, width])[:2]
    patches = g.reorder(_patches(window, x, before, limits(x.dtype)[0]), perm=[0, 3, 5, 1, 2, 4])
    cell = g.ArgMax(g.view(patches, [*patches.dims()[:4], kernel[0] * kernel[1]]), axis=4, keepdims=0)
    top, left = (g.iota(patches.dim(axis + 1)) * window.strides[axis] - before[axis] for axis in range(2))
    # Padding wins only a tie with the lowest value, and then the first real cell is as good.
    row = g.maximum(g.add_axes(top, axes=[1, 2]) + cell // kernel[1], 0)
    column = g.maximum(g.add_axes(left, axes=[1]) + cell % kernel[1], 0)
    if with_batch:
        row = row + g.add_axes(g.iota(batch) * height, axes=[1, 2, 3])
    return (row * width + column) * channels + g.iota(channels)


def _patches(window: Window, x: Tensor, before: Sequence[Size], value: Any = None) -> Tensor:
    """[batch, channels, kernel rows, window rows, kernel columns, window columns], starting `before` the corner."""
    g, counts = window.g, window.counts(x)
    # With Same, more than enough for any size, which keeps the amounts constant.
    after = [span - 1 for span in window.spans] if window.same else window.pads[2:]
    x = padded(g, x, [*before, *after], value)
    for axis in (1, 0):
        cells = _cells(g, window.kernel[axis], window.dilations[axis], counts[axis], window.strides[axis])
        x = g.take(x, cells, axis=axis + 2)
    return x


def _cells(g: Tracer, kernel: Size, dilation: int, count: Size, stride: int) -> Tensor:
    return g.add_axes(g.iota(kernel) * dilation, axes=[1]) + g.iota(count) * stride
