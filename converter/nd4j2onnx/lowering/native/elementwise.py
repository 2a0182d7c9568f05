"""The elementwise ops whose rules need a loop or a table."""

from __future__ import annotations

from collections.abc import Callable

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.lowering.native import rule
from nd4j2onnx.lowering.tensor import Tensor
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.builtins import like


@rule
def meets_condition(g: Tracer, x: Tensor, compare: float, epsilon: float, mode: int) -> Tensor:
    """ND4J's `Conditions`, by their numbers. It casts their values to the dtype of x."""
    value, tolerance = like(g, compare, x), like(g, epsilon, x)
    conditions: list[Callable[[], Tensor]] = [
        lambda: g.abs(x - value) <= tolerance,
        lambda: g.abs(x - value) > tolerance,
        lambda: x < value,
        lambda: x > value,
        lambda: x <= value,
        lambda: x >= value,
        lambda: g.abs(x) < value,
        lambda: g.abs(x) > value,
        lambda: g.isinf(x),
        lambda: g.isnan(x),
        lambda: g.equals(x, value),
        lambda: g.not_equals(x, value),
        lambda: g.abs(x) >= value,
        lambda: g.abs(x) <= value,
        lambda: g.isfinite(x),
        lambda: ~g.isfinite(x),
    ]
    if not 0 <= mode < len(conditions):
        raise ConversionError(f"ND4J has no condition number {mode}")
    return conditions[mode]()


@rule
def prelu(g: Tracer, x: Tensor, alpha: Tensor, shared_axes: list[int]) -> Tensor:
    # Unlike other ops, this one takes 0 for the last axis and -1 for the one before it.
    shared = {axis if axis > 0 else axis + x.ndim - 1 for axis in shared_axes}
    if x.ndim < 2 or not shared <= set(range(1, x.ndim)):
        raise ConversionError(f"the shared axes {shared_axes} do not fit an input of rank {x.ndim}")
    sizes = [1 if axis in shared else x.dim(axis) for axis in range(1, x.ndim)]
    if sum(not isinstance(size, int) for size in sizes) == 1:
        # This keeps a constant alpha constant.
        sizes = [size if isinstance(size, int) else -1 for size in sizes]
    slope = g.view(g.tensor(alpha, x.dtype), sizes)
    return g.sloped(x, slope)


@rule
def quantised(
    g: Tracer, x: Tensor, low: Tensor, high: Tensor, bits: int, narrow_range: bool, multiplies: bool
) -> Tensor:
    if not 2 <= bits <= 16:
        raise ConversionError(f"it quantises to between 2 and 16 bits, not {bits}")
    first, last = int(narrow_range), (1 << bits) - 1
    scale = (high - low) / (last - first)
    # Bounds that are both 0 give zeros, as in TensorFlow.
    divisor = g.where(g.equals(scale, 0), 1, scale)
    zero_level = g.round(g.clipbyvalue(first - low / divisor, first, last))
    bottom, top = (first - zero_level) * scale, (last - zero_level) * scale
    height = g.minimum(g.maximum(x, bottom), top) - bottom
    if multiplies:
        inverse = (last - first) / g.where(g.equals(scale, 0), 1, high - low)
        return g.floor(height * inverse - (zero_level - first) + 0.5) * scale
    return g.floor(height / divisor + 0.5) * scale + bottom
