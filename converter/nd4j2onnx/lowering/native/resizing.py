"""Resizing of channels-last images, one axis at a time: each new cell is a weighted sum of a few old ones.

Positions are computed in float32 and in the frameworks' order of operations, since rounding decides which cells count.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from typing import Any

from nd4j2onnx.emit import ir
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.lowering.native import rule
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.builtins import entries
from nd4j2onnx.rules.tensor import Size, Tensor

# For an axis's old and new size: the old cells and their weights, both as [new cells, taps].
Taps = Callable[[Size, Size], tuple[Tensor, Tensor]]
# The cubic weights come from a table with this many entries to a cell.
TABLE_STEPS = 1024
# image_resize's numbers for its settings.
METHODS = ("triangle", "nearest", "keyscubic", "area", "gaussian", "lanczos3", "lanczos5", "mitchellcubic")
GRIDS = ("corner", "centre", "middle")


@rule
def nearest(g: Tracer, x: Tensor, size: Any, grid: str, rounding: str) -> Tensor:
    sizes = _sizes(g, x, size)
    factors = [_whole_factor(old, new) for old, new in zip(x.shape[-3:-1], sizes, strict=True)]
    if x.ndim == 4 and all(factors) and rounding == "floor" and grid in ("corner", "middle"):
        return g.from_channels_first(g.enlarge(g.to_channels_first(x), factors=factors))
    result = x
    for axis, new in zip((-3, -2), sizes, strict=True):
        old = x.dim(axis)
        cells = _ROUNDINGS[rounding](g, _positions(g, old, new, grid))
        result = g.take(result, _within(g, cells, old), axis=axis)
    return _shaped(g, result, x, sizes)


@rule
def bilinear(g: Tracer, x: Tensor, size: Any, grid: str) -> Tensor:
    def taps(old: Size, new: Size) -> tuple[Tensor, Tensor]:
        positions = g.add_axes(_positions(g, old, new, grid), axes=[1])
        start = g.floor(positions)
        share = g.tensor(positions - start, x.dtype)
        return start + g.tensor([0.0, 1.0]), g.join(1 - share, share, axis=1)

    def resized() -> Tensor:
        mode = {"corner": "asymmetric", "aligned": "align_corners", "centre": "half_pixel"}[grid]
        planes = g.to_channels_first(x)
        shape = [*planes.dims()[:2], *sizes]
        result = g.Resize(planes, sizes=shape, mode="linear", coordinate_transformation_mode=mode)
        return _shaped(g, g.from_channels_first(result), x, sizes)

    x, sizes = _as_float(g, x), _sizes(g, x, size)
    fused = g.fuse("Resize", resized, x) if x.ndim == 4 and 0 not in x.shape else None
    return _resample(g, x, sizes, taps, taps) if fused is None else fused


@rule
def bicubic(g: Tracer, x: Tensor, size: Any, grid: str, slope: float, exclude_outside: bool) -> Tensor:
    def taps(old: Size, new: Size) -> tuple[Tensor, Tensor]:
        positions = g.add_axes(_positions(g, old, new, grid), axes=[1])
        start, offsets = g.floor(positions), g.tensor([-1.0, 0.0, 1.0, 2.0])
        share = g.Round((positions - start) * TABLE_STEPS) / TABLE_STEPS
        weights = _keys(g, g.abs(offsets - share), slope)
        return start + offsets, _normalised(g, weights, start + offsets, old) if exclude_outside else weights

    return _resample(g, _as_float(g, x), _sizes(g, x, size), taps, taps)


@rule
def area(g: Tracer, x: Tensor, size: Any, stated: list[int] | None, aligned: bool) -> Tensor:
    def taps(old: Size, new: Size) -> tuple[Tensor, Tensor]:
        step = _step(g, old, new, aligned)
        counted = g.add_axes(_counted(g, new), axes=[1])
        start, end = counted * step, (counted + 1) * step
        cells = g.floor(start) + _counted(g, g.tensor(g.Ceil(step), "int64") + 1)
        return cells, g.maximum(g.minimum(cells + 1, end) - g.maximum(cells, start), 0) / step

    return _resample(g, _as_float(g, x), _sizes(g, x, stated if size is None else size), taps, taps)


@rule
def filtered(
    g: Tracer, x: Tensor, size: Any, scale: Any, shift: Any, kernel: str, antialias: bool, slope: float = -0.5
) -> Tensor:
    if kernel not in _KERNELS:
        raise ConversionError(f"the kernel {kernel!r} is not one of {', '.join(_KERNELS)}")
    radius, weigh = _KERNELS[kernel]
    if kernel == "keyscubic":
        weigh = functools.partial(_keys, a=slope)

    def taps(axis: int, old: Size, new: Size) -> tuple[Tensor, Tensor]:
        zoom = _float(g, new) / _float(g, old) if scale is None else g.take(g.detach(scale), axis)
        step = 1 / zoom
        positions = (g.add_axes(_counted(g, new), axes=[1]) + 0.5) * step
        if shift is not None:
            positions = positions - step * g.take(g.detach(shift), axis)
        width = g.maximum(step, 1) if antialias else g.tensor(1.0)
        reach = width * radius
        cells = g.Ceil(positions - reach - 0.5) + _counted(g, g.tensor(g.Ceil(reach), "int64") * 2 + 1)
        weights = weigh(g, g.abs((cells + 0.5 - positions) * (1 / width)))
        inside = (positions >= 0) & (positions <= _float(g, old))
        return cells, _normalised(g, g.where(inside, weights, 0), cells, old)

    return _resample(g, _as_float(g, x), _sizes(g, x, size), functools.partial(taps, 0), functools.partial(taps, 1))


@rule
def image_resize(
    g: Tracer,
    x: Tensor,
    size: Any,
    method: int,
    grid: int | None,
    rounding: int,
    keep_ratio: bool,
    antialias: bool,
    exclude_outside: bool,
    slope: float,
    saved_by: str | None,
) -> Tensor:
    if saved_by and "beta" in saved_by:
        raise ConversionError(
            "the releases before 1.0.0-M1 number its methods differently, and leave the result unwritten for most",
            remedy="If 1.0.0-M1 or 1.0.0-M1.1 saved the file, say so with --saved-by. Otherwise use resize_bilinear.",
        )
    kind, sizes = _numbered(METHODS, method, "method"), _sizes(g, x, size)
    if keep_ratio:
        height, old_height, old_width = (g.tensor(each, "float64") for each in (sizes[0], x.dim(-3), x.dim(-2)))
        sizes = entries(g, g.tensor([sizes[0], g.tensor(g.Ceil(height / (old_height / old_width)), "int64")]))
    layout = ("middle" if kind == "nearest" else "centre") if grid is None else _numbered(GRIDS, grid, "grid")
    if kind == "nearest":
        return nearest(g, x, sizes, layout, _numbered(tuple(_ROUNDINGS), rounding, "rounding"))
    if kind == "keyscubic" and not antialias:
        return bicubic(g, x, sizes, layout, slope, exclude_outside)
    if layout != "centre" or not exclude_outside:
        raise ConversionError("ND4J runs this method only with half-pixel centres and the outside excluded")
    if kind == "area":
        return area(g, x, sizes, None, aligned=False)
    if kind == "triangle" and not antialias:
        return bilinear(g, x, sizes, layout)
    return filtered(g, x, sizes, None, None, kind, antialias, slope)


@rule
def crop_and_resize(
    g: Tracer, x: Tensor, boxes: Tensor, indices: Tensor, size: Any, nearest: bool, outside: float
) -> Tensor:
    if x.ndim != 4 or x.dtype not in ir.FLOATS:
        raise ConversionError(f"it needs images of floats and of rank 4, not {x.dtype} of rank {x.ndim}")
    sizes, x = _sizes(g, x, size), _as_float(g, x)
    batch, height, width, channels = x.dims()
    corners = g.call("chop", g.tensor(boxes, x.dtype), [1] * 4, axis=1)
    # As [boxes, rows, 1] and [boxes, 1, columns].
    rows = g.add_axes(_along_box(g, corners[0], corners[2], height, sizes[0]), axes=[2])
    columns = g.add_axes(_along_box(g, corners[1], corners[3], width, sizes[1]), axes=[1])
    inside = (rows >= 0) & (rows <= g.tensor(height - 1, x.dtype))
    inside = inside & ((columns >= 0) & (columns <= g.tensor(width - 1, x.dtype)))
    pixels = g.view(x, [batch * height * width, channels])
    first_row = g.add_axes(g.tensor(indices, "int64") * height, axes=[1, 2])

    def at(row: Tensor, column: Tensor) -> Tensor:
        return g.take(pixels, (first_row + _within(g, row, height)) * width + _within(g, column, width))

    def between(position: Tensor, value_at: Callable[[Tensor], Tensor]) -> Tensor:
        start = g.floor(position)
        low = value_at(start)
        return low + (value_at(start + 1) - low) * g.add_axes(position - start, axes=[3])

    if nearest:
        result = at(g.floor(rows + 0.5), g.floor(columns + 0.5))
    else:
        result = between(rows, lambda row: between(columns, functools.partial(at, row)))
    result = g.where(g.add_axes(inside, axes=[3]), result, outside)
    return g.assume(result, [boxes.shape[0], *sizes, channels])


def _along_box(g: Tracer, start: Tensor, end: Tensor, old: Size, new: Size) -> Tensor:
    last, steps = g.tensor(old - 1, start.dtype), g.tensor(new - 1, start.dtype)
    counted = g.tensor(g.iota(new), start.dtype)
    spread = start * last + counted * ((end - start) * last / g.maximum(steps, 1))
    if isinstance(new, int) and new > 1:
        return spread
    return g.where(steps > 0, spread, (start + end) * 0.5 * last)


def _resample(g: Tracer, x: Tensor, sizes: list[Size], row_taps: Taps, column_taps: Taps) -> Tensor:
    result = x
    for axis, new, taps in zip((x.ndim - 3, x.ndim - 2), sizes, (row_taps, column_taps), strict=True):
        old = x.dim(axis)
        cells, weights = taps(old, new)
        weights = g.add_axes(g.tensor(weights, x.dtype), axes=list(range(2, x.ndim - axis + 1)))
        result = g.sum_over(g.take(result, _within(g, cells, old), axis=axis) * weights, axes=[axis + 1])
    return _shaped(g, result, x, sizes)


def _positions(g: Tracer, old: Size, new: Size, grid: str) -> Tensor:
    """Where the new cells lie among the old ones."""
    counted, step = _counted(g, new), _step(g, old, new, grid == "aligned")
    if grid in ("corner", "aligned"):
        return counted * step
    return (counted + 0.5) * step if grid == "middle" else (counted + 0.5) * step - 0.5


def _step(g: Tracer, old: Size, new: Size, aligned: bool) -> Tensor:
    before, after = _float(g, old), _float(g, new)
    if not aligned:
        return before / after
    return g.where(after > 1, (before - 1) / g.maximum(after - 1, 1), before)


def _normalised(g: Tracer, weights: Tensor, cells: Tensor, old: Size) -> Tensor:
    """Weights that are zero outside the image and sum to one."""
    weights = g.where((cells >= 0) & (cells < _float(g, old)), weights, 0)
    total = g.sum_over(weights, axes=[1], keep=True)
    return weights / g.where(g.equals(total, 0), 1, total)


def _within(g: Tracer, cells: Tensor, size: Size) -> Tensor:
    return g.minimum(g.maximum(g.tensor(cells, "int64"), 0), size - 1)


def _sizes(g: Tracer, x: Tensor, size: Any) -> list[Size]:
    sizes = entries(g, size)
    if x.ndim not in (3, 4) or len(sizes) != 2:
        raise ConversionError("it needs images of rank 3 or 4, and a height and a width")
    if any(isinstance(each, int) and each < 1 for each in (*sizes, *x.shape[-3:-1])):
        raise ConversionError(f"it cannot resize {list(x.shape)} to {sizes}")
    return sizes


def _numbered(names: tuple[str, ...], number: int, setting: str) -> str:
    if not 0 <= number < len(names):
        raise ConversionError(f"ND4J has no {setting} {number} for it")
    return names[number]


def _whole_factor(old: ir.Dim, new: Size) -> int:
    return new // old if isinstance(old, int) and isinstance(new, int) and new % old == 0 else 0


def _shaped(g: Tracer, result: Tensor, x: Tensor, sizes: list[Size]) -> Tensor:
    return g.assume(result, [*x.shape[:-3], *sizes, x.shape[-1]])


def _as_float(g: Tracer, x: Tensor) -> Tensor:
    return x if x.dtype == "float64" else g.tensor(x, "float32")


def _float(g: Tracer, size: Size) -> Tensor:
    return g.tensor(size, "float32")


def _counted(g: Tracer, count: Size) -> Tensor:
    return g.tensor(g.iota(count), "float32")


def _cubic(g: Tracer, x: Tensor, near: tuple[float, ...], far: tuple[float, ...]) -> Tensor:
    """One polynomial up to a distance of 1 and another up to 2, with the highest power first."""
    inner, outer = (((x * a + b) * x + c) * x + d for a, b, c, d in (near, far))
    return g.where(x < 1, inner, g.where(x < 2, outer, 0))


def _keys(g: Tracer, x: Tensor, a: float = -0.5) -> Tensor:
    return _cubic(g, x, (a + 2, -a - 3, 0, 1), (a, -5 * a, 8 * a, -4 * a))


def _lanczos(radius: int, g: Tracer, x: Tensor) -> Tensor:
    angle = g.maximum(x, 1e-3) * math.pi
    wave = g.Sin(angle) * g.Sin(angle / radius) * radius / (angle * angle)
    return g.where(x > radius, 0, g.where(x <= 1e-3, 1, wave))


_KERNELS: dict[str, tuple[float, Callable[[Tracer, Tensor], Tensor]]] = {
    "box": (1, lambda g, x: (g.sign(0.5 - x) + 1) / 2),
    "triangle": (1, lambda g, x: g.maximum(1 - x, 0)),
    "gaussian": (1.5, lambda g, x: g.where(x < 1.5, g.exp(x * x * -2), 0)),
    "keyscubic": (2, _keys),
    "mitchellcubic": (2, lambda g, x: _cubic(g, x, (7 / 6, -2, 0, 8 / 9), (-7 / 18, 2, -10 / 3, 16 / 9))),
    "lanczos1": (1, functools.partial(_lanczos, 1)),
    "lanczos3": (3, functools.partial(_lanczos, 3)),
    "lanczos5": (5, functools.partial(_lanczos, 5)),
}
_ROUNDINGS: dict[str, Callable[[Tracer, Tensor], Tensor]] = {
    "floor": lambda g, x: g.Floor(x),
    "half_down": lambda g, x: g.Ceil(x - 0.5),
    "half_up": lambda g, x: g.Floor(x + 0.5),
    "ceil": lambda g, x: g.Ceil(x),
}
