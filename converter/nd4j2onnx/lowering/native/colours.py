"""Conversions between RGB and hue, saturation and value."""

from __future__ import annotations

from typing import Any

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.lowering.native import rule
from nd4j2onnx.lowering.tensor import Tensor
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.builtins import like


@rule
def rgb_to_hsv(g: Tracer, x: Tensor, axis: int, tensorflow: bool) -> Tensor:
    sector, chroma, value = _analyse(g, x, axis)
    return g.join(sector / 6, _saturation(g, chroma, value, tensorflow), value, axis=axis)


@rule
def hsv_to_rgb(g: Tracer, x: Tensor, axis: int, tensorflow: bool) -> Tensor:
    hue, saturation, value = _channels(g, x, axis)
    sector = hue * 6
    red, green, blue = _lacks(g, sector)
    if not tensorflow:
        blue = g.where((sector < 0) | (sector >= 6), sector - 5, blue)
    return value - value * saturation * g.join(red, green, blue, axis=axis)


@rule
def adjust_hue(g: Tracer, x: Tensor, amount: Any, stated: float | None, axis: int, tensorflow: bool) -> Tensor:
    sector, chroma, value = _analyse(g, x, axis)
    turned = sector + _amount(g, x, amount, stated) * 6
    if not tensorflow:
        chroma = g.where(g.equals(value, 0), 0, chroma)
    return value - chroma * g.join(*_lacks(g, turned - g.floor(turned / 6) * 6), axis=axis)


@rule
def adjust_saturation(g: Tracer, x: Tensor, amount: Any, stated: float | None, axis: int, tensorflow: bool) -> Tensor:
    sector, chroma, value = _analyse(g, x, axis)
    saturation = _saturation(g, chroma, value, tensorflow) * _amount(g, x, amount, stated)
    return value - value * _clipped(g, saturation) * g.join(*_lacks(g, sector), axis=axis)


def _analyse(g: Tracer, x: Tensor, axis: int) -> tuple[Tensor, Tensor, Tensor]:
    """The hue from 0 to 6, the chroma and the value."""
    red, green, blue = _channels(g, x, axis)
    value = g.max_over(x, axes=[axis], keep=True)
    chroma = value - g.min_over(x, axes=[axis], keep=True)
    divisor = g.where(chroma > 0, chroma, 1)
    reddish = (green - blue) / divisor + g.tensor(green < blue, x.dtype) * 6
    other = g.where(g.equals(value, green), (blue - red) / divisor + 2, (red - green) / divisor + 4)
    return g.where(g.equals(value, red), reddish, other), chroma, value


def _saturation(g: Tracer, chroma: Tensor, value: Tensor, tensorflow: bool) -> Tensor:
    defined = value > 0 if tensorflow else g.not_equals(value, 0)
    return g.where(defined, chroma / g.where(defined, value, 1), 0)


def _lacks(g: Tracer, sector: Tensor) -> list[Tensor]:
    """How much of the chroma each of red, green and blue lacks to the value."""
    return [_clipped(g, each) for each in (2 - g.abs(sector - 3), g.abs(sector - 2) - 1, g.abs(sector - 4) - 1)]


def _clipped(g: Tracer, x: Tensor) -> Tensor:
    return g.minimum(g.maximum(x, 0), 1)


def _channels(g: Tracer, x: Tensor, axis: int) -> list[Tensor]:
    if isinstance(count := x.dim(axis), int) and count != 3:
        raise ConversionError(f"it needs 3 channels, not {count}")
    return list(g.call("chop", x, [1, 1, 1], axis=axis))


def _amount(g: Tracer, x: Tensor, amount: Any, stated: float | None) -> Tensor:
    if amount is None and stated is None:
        raise ConversionError("it is not told how much to adjust")
    return g.view(like(g, stated if amount is None else amount, x), [])
