"""Shifts, and the bit patterns of numbers."""

from __future__ import annotations

import math

import ml_dtypes
import numpy as np

from nd4j2onnx.emit import ir
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.lowering.native import rule
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.tensor import Tensor


def _width(dtype: str) -> int:
    return 8 * np.dtype(dtype).itemsize


@rule
def hamming_distance(g: Tracer, x: Tensor, y: Tensor) -> Tensor:
    first, second = (g.tensor(g.view(each, [-1]), "int64") for each in (x, y))
    octets = _split(g, g.tensor(g.bitwise_xor(first, second), "uint64"), 8)
    ones = g.tensor([octet.bit_count() for octet in range(256)])
    return g.sum_over(g.take(ones, g.tensor(octets, "int64")))


@rule
def bitcast(g: Tracer, x: Tensor, to: str) -> Tensor:
    if g.options.float32 and {x.dtype, to} & ir.FLOATS:
        raise ConversionError(
            "it depends on the width of a float type, which --float32 may have changed",
            remedy="Convert without --float32.",
        )
    if "string" in (x.dtype, to):
        raise ConversionError("a string has no fixed bit pattern")
    if x.dtype == to:
        return x
    bits, width = _to_bits(g, x), _width(to)
    if width != _width(x.dtype):
        bits = (_split if width < _width(x.dtype) else _joined)(g, bits, width)
    if to not in ir.FLOATS:
        return g.tensor(bits, to)
    fused = g.fuse("BitCast", lambda: g.BitCast(bits, to=to), [])
    return _decoded(g, bits, to) if fused is None else fused


def _to_bits(g: Tracer, x: Tensor) -> Tensor:
    """The bit pattern, as the unsigned type of the same width."""
    unsigned = f"uint{_width(x.dtype)}"
    if x.dtype not in ir.FLOATS:
        return g.tensor(x, unsigned)
    fused = g.fuse("BitCast", lambda: g.BitCast(x, to=unsigned), [])
    return g.tensor(_encoded(g, x), unsigned) if fused is None else fused


def _split(g: Tracer, bits: Tensor, width: int) -> Tensor:
    """Narrower pieces along a new last axis, the lowest first."""
    places = list(range(0, _width(bits.dtype), width))
    wide = g.add_axes(g.tensor(bits, "uint64"), axes=[-1])
    return g.tensor(g.BitShift(wide, places, direction="RIGHT"), f"uint{width}")


def _joined(g: Tracer, bits: Tensor, width: int) -> Tensor:
    places = list(range(0, width, _width(bits.dtype)))
    if not bits.ndim or (isinstance(bits.shape[-1], int) and bits.shape[-1] != len(places)):
        raise ConversionError(f"it needs a last axis of size {len(places)} to make a wider type")
    shifted = g.tensor(g.BitShift(g.tensor(bits, "uint64"), places, direction="LEFT"), "int64")
    # Not ReduceSum, which a runtime may take through double.
    lowest, *others = g.call("unpile", shifted, axis=-1, count=len(places))
    return g.tensor(sum(others, lowest), f"uint{width}")


def _layout(dtype: str) -> tuple[int, int]:
    """The bits in a float's fraction, and its exponent's bias."""
    info = ml_dtypes.finfo(dtype)  # type: ignore[no-untyped-call]
    return int(info.nmant), int(info.maxexp) - 1


def _encoded(g: Tracer, x: Tensor) -> Tensor:
    """A float's bit pattern, in int64."""
    fraction_bits, bias = _layout(x.dtype)
    real, two = g.tensor(x, "float64"), g.tensor(2, "float64")
    finite = g.isfinite(real)
    size = g.where(finite, g.abs(real), 0)
    # The logarithm can be off by a rounding, so the nearest power of two is only a candidate.
    nearest = g.clipbyvalue(g.rint(g.log(g.maximum(size, 2.0 ** (1 - bias))) / math.log(2)), 1 - bias, bias)
    exponent = g.maximum(nearest - g.tensor(size < two**nearest, "float64"), 1 - bias)
    # The leading 1 of a normal number carries into the exponent's field, and a subnormal one has none.
    significand = g.tensor(size / two**exponent * 2.0**fraction_bits, "int64")
    magnitude = g.tensor(exponent + (bias - 1), "int64") * 2**fraction_bits + significand
    infinity = (2 * bias + 1) << fraction_bits
    special = g.tensor(g.isnan(real), "int64") * 2 ** (fraction_bits - 1) + infinity
    negative = g.tensor((real < 0) | (1 / real < 0), "int64")
    return g.where(finite, magnitude, special) + negative * -(1 << (_width(x.dtype) - 1))


def _decoded(g: Tracer, bits: Tensor, dtype: str) -> Tensor:
    fraction_bits, bias = _layout(dtype)
    wide = g.tensor(bits, "uint64")

    def field(start: int, length: int) -> Tensor:
        return g.tensor(g.Mod(g.BitShift(wide, start, direction="RIGHT"), 2**length), "float64")

    sign_bit = _width(dtype) - 1
    fraction = field(0, fraction_bits) / 2.0**fraction_bits
    exponent = field(fraction_bits, sign_bit - fraction_bits)
    size = (fraction + g.minimum(exponent, 1)) * g.tensor(2, "float64") ** (g.maximum(exponent, 1) - bias)
    special = g.where(fraction > 0, math.nan, g.tensor(math.inf, "float64"))
    return g.tensor(g.where(exponent > 2 * bias, special, size) * (1 - 2 * field(sign_bit, 1)), dtype)
