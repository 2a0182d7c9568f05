"""How far a converted value may lie from the original's, by default."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from nd4j2onnx.emit.ir import Array

# A column with fewer values than this, zeros aside, may be small by chance.
_ENOUGH_VALUES = 4


@dataclass(frozen=True, order=True)
class Tolerance:
    relative: float
    # For values of about 1.
    absolute: float

    @property
    def share(self) -> float:
        """Of its column's scale, the most that an error may be."""
        return 10 * self.relative

    @property
    def noise(self) -> float:
        """What is left of a difference of two values near 1 that should cancel."""
        return self.absolute / 40

    def for_each(self, expected: Array) -> Array:
        """The absolute tolerance of each value."""
        magnitudes = _magnitudes(expected)
        # Rounding grows with the values that were summed, which the largest output stands in for.
        most = self.absolute * np.clip(magnitudes.max(initial=0), 1, 100)
        by_axis = (self._for_columns(magnitudes, axis) for axis in _column_axes(expected))
        return np.broadcast_to(np.minimum(most, np.minimum(*by_axis)), expected.shape)

    def _for_columns(self, magnitudes: Array, axis: int) -> Array:
        others = _other_axes(magnitudes, axis)
        scales = magnitudes.max(others, keepdims=True, initial=0)
        # A column that does not show its scale takes that of the typical column.
        typical = np.quantile(scales[scales > 0], 0.5, method="lower") if scales.any() else 0
        borrowed = self.absolute * min(typical, 1)
        unsure = (np.count_nonzero(magnitudes, others, keepdims=True) < _ENOUGH_VALUES) | (scales < borrowed)
        return np.asarray(np.maximum(np.maximum(self.share * scales, self.noise), np.where(unsure, borrowed, 0)))


_BY_DTYPE = {
    "float16": Tolerance(1e-2, 1e-2),
    "bfloat16": Tolerance(5e-2, 5e-2),
    "float32": Tolerance(1e-4, 1e-5),
    "float64": Tolerance(1e-6, 1e-7),
}
_EXACT = Tolerance(0, 0)


def default_tolerance(got: Array, expected: Array) -> Tolerance:
    """That of the narrower dtype. Integers and booleans must be equal."""
    if got.dtype.name not in _BY_DTYPE:
        return _EXACT
    return max(_BY_DTYPE[got.dtype.name], _BY_DTYPE.get(expected.dtype.name, _EXACT))


def column_scales(expected: Array) -> Array:
    """For each value, the largest finite magnitude in its column."""
    magnitudes = _magnitudes(expected)
    by_axis = (magnitudes.max(_other_axes(expected, axis), keepdims=True, initial=0) for axis in _column_axes(expected))
    return np.asarray(np.minimum(*by_axis))


def _magnitudes(values: Array) -> Array:
    return np.where(np.isfinite(values), np.abs(values), 0)


def _column_axes(values: Array) -> tuple[int, int]:
    """Features lie along axis 1 or along the last axis. A vector is taken for one row."""
    return min(1, values.ndim - 1), values.ndim - 1


def _other_axes(values: Array, axis: int) -> tuple[int, ...]:
    return tuple(each for each in range(values.ndim) if each != axis)
