"""Compares the converted model's values with the original's."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from nd4j2onnx.emit.ir import Array
from nd4j2onnx.errors import printable

# Relative and absolute, by the narrower of the two dtypes. Integers and booleans must be equal.
TOLERANCES = {"float16": (1e-2, 1e-2), "bfloat16": (5e-2, 5e-2), "float32": (1e-4, 1e-5), "float64": (1e-6, 1e-7)}


@dataclass(frozen=True)
class Comparison:
    name: str
    matches: bool
    max_absolute: float
    max_relative: float
    # The tolerance that was met, or what differs and where.
    detail: str

    def __str__(self) -> str:
        errors = f"largest absolute error {self.max_absolute:.3g}, relative {self.max_relative:.3g}"
        return printable(f"{self.name}: {'matches' if self.matches else 'MISMATCH'}; {errors}; {self.detail}")


def compare(name: str, got: Array, expected: Array, rtol: float | None, atol: float | None) -> Comparison:
    if got.shape != expected.shape:
        # Old releases have no arrays below rank 2, so axes of size 1 tell nothing.
        if got.squeeze().shape != expected.squeeze().shape:
            return Comparison(
                name, False, np.nan, np.nan, f"its shape is {list(got.shape)}, not {list(expected.shape)}"
            )
        expected = expected.reshape(got.shape)
    if got.dtype.kind in "OSU" or expected.dtype.kind in "OSU":
        return Comparison(
            name, bool(np.all(got.astype(str) == expected.astype(str))), np.nan, np.nan, "compared as text"
        )
    default_rtol, default_atol = TOLERANCES.get(got.dtype.name, (0.0, 0.0))
    if default_rtol:
        default_rtol, default_atol = max((default_rtol, default_atol), TOLERANCES.get(expected.dtype.name, (0.0, 0.0)))
    actual, wanted = got.astype("float64"), expected.astype("float64")
    # Rounding grows with the values that were summed, which the largest output stands in for.
    scale = max(1.0, float(np.abs(wanted[np.isfinite(wanted)]).max(initial=0)))
    rtol = default_rtol if rtol is None else rtol
    atol = default_atol * min(scale, 100) if atol is None else atol
    close = np.isclose(actual, wanted, rtol, atol, equal_nan=True) if rtol or atol else got == expected
    with np.errstate(all="ignore"):
        same = (actual == wanted) | (np.isnan(actual) & np.isnan(wanted))
        absolute = np.where(same, 0, np.nan_to_num(np.abs(actual - wanted), nan=np.inf, posinf=np.inf))
        relative = np.where(np.isfinite(wanted) & (wanted != 0), absolute / np.abs(wanted), 0)
    detail = f"within rtol {rtol:.3g} and atol {atol:.3g}"
    if not np.all(close):
        at = np.unravel_index(np.argmax(np.where(close, -1, absolute)), got.shape)
        worst = f"at {[int(each) for each in at]} it is {actual[at]:.7g}, not {wanted[at]:.7g}"
        detail = f"{np.size(close) - np.count_nonzero(close)} of {got.size} values are not {detail}; {worst}"
    return Comparison(name, bool(np.all(close)), float(absolute.max(initial=0)), float(relative.max(initial=0)), detail)


def weakness(expected: Array) -> str | None:
    """Why agreeing with these values proves little."""
    if expected.dtype.kind != "f" or expected.size < 2:
        return "is empty" if expected.size == 0 else None
    values, tolerance = expected.astype("float64"), TOLERANCES["float32"][1]
    if not np.isfinite(values).any():
        return "is not finite"
    rows = values if values.ndim > 1 and len(values) > 1 else values.reshape(-1)
    if np.allclose(rows, rows[0], 0, tolerance, equal_nan=True):
        return "is constant: it is the same for every input"
    at_a_bound = (np.abs(values) < tolerance) | (np.abs(np.abs(values) - 1) < tolerance)
    return "is saturated: nearly all of its values are 0, 1 or -1" if at_a_bound.mean() > 0.95 else None
