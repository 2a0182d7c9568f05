"""Compares the converted model's values with the original's."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from nd4j2onnx.emit.ir import Array
from nd4j2onnx.errors import printable
from nd4j2onnx.proof.tolerance import column_scales, default_tolerance

_AT_A_BOUND = 1e-5


@dataclass(frozen=True)
class Comparison:
    name: str
    matches: bool
    max_absolute: float
    max_relative: float
    # The tolerance that was met, or what differs and where.
    detail: str
    # Why a match proves little, if it does.
    doubt: str | None = None

    def __str__(self) -> str:
        errors = f"largest absolute error {self.max_absolute:.3g}, relative {self.max_relative:.3g}"
        # Texts, and arrays of different shapes, have no errors to measure.
        facts = self.detail if np.isnan(self.max_absolute) else f"{errors}; {self.detail}"
        return printable(f"{self.name}: {'matches' if self.matches else 'MISMATCH'}; {facts}")


def compare(name: str, got: Array, expected: Array, rtol: float | None, atol: float | None) -> Comparison:
    if got.shape != expected.shape:
        # Old releases have no arrays below rank 2, so axes of size 1 tell nothing.
        if got.squeeze().shape != expected.squeeze().shape:
            return Comparison(
                name, False, np.nan, np.nan, f"its shape is {list(got.shape)}, not {list(expected.shape)}"
            )
        expected = expected.reshape(got.shape)
    if got.dtype.kind in "OSU" or expected.dtype.kind in "OSU":
        return _compare_texts(name, got.astype(str), expected.astype(str))
    default = default_tolerance(got, expected)
    actual, wanted = got.astype("float64"), expected.astype("float64")
    rtol = default.relative if rtol is None else rtol
    allowed = default.for_each(wanted) if atol is None else np.asarray(atol)
    with np.errstate(all="ignore"):
        same = (actual == wanted) | (np.isnan(actual) & np.isnan(wanted))
        absolute = np.where(same, 0, np.nan_to_num(np.abs(actual - wanted), nan=np.inf, posinf=np.inf))
        relative = np.where(np.isfinite(wanted) & (wanted != 0), absolute / np.abs(wanted), 0)
        within = np.isfinite(wanted) & (absolute <= allowed + rtol * np.abs(wanted))
    close = same | within if rtol or allowed.any() else got == expected
    bounds = dict.fromkeys(f"{bound:.3g}" for bound in ((allowed.min(), allowed.max()) if allowed.size else (0,)))
    detail = f"within rtol {rtol:.3g} and atol {' to '.join(bounds)}"
    if not np.all(close):
        at = np.unravel_index(np.argmax(np.where(close, -1, absolute)), got.shape)
        worst = f"at {[int(each) for each in at]} it is {actual[at]:.7g}, not {wanted[at]:.7g}"
        detail = f"{np.size(close) - np.count_nonzero(close)} of {got.size} values are not {detail}; {worst}"
        doubt = None
    else:
        doubt = weakness(expected) or _lost_in_tolerance(absolute, wanted, max(default.share, rtol, 0.01))
    errors = float(absolute.max(initial=0)), float(relative.max(initial=0))
    return Comparison(name, bool(np.all(close)), *errors, detail, doubt)


def _compare_texts(name: str, got: Array, expected: Array) -> Comparison:
    differing = np.argwhere(got != expected)
    if not len(differing):
        return Comparison(name, True, np.nan, np.nan, "compared as text")
    at = tuple(differing[0].tolist())
    first = f"at {list(at)} it is {str(got[at])[:80]!r}, not {str(expected[at])[:80]!r}"
    advice = ". Another order of the labels would match" if _is_renaming(got, expected) else ""
    return Comparison(name, False, np.nan, np.nan, f"{len(differing)} of {got.size} texts differ; {first}{advice}")


def _is_renaming(got: Array, expected: Array) -> bool:
    """Each text stands for one other text of the same set. That shows little unless some text recurs."""
    pairs, names = set(zip(got.flat, expected.flat, strict=True)), set(got.flat)
    return len(pairs) == len(names) < got.size and names == set(expected.flat)


def _lost_in_tolerance(absolute: Array, wanted: Array, share: float) -> str | None:
    scales = column_scales(wanted)
    if count := np.count_nonzero((absolute > share * scales) & (scales > 0)):
        return f"has {count} of {wanted.size} values too small to tell from rounding, which differ by over {share:.0%}"
    return None


def weakness(expected: Array) -> str | None:
    """Why agreeing with these values proves little."""
    if expected.size == 0:
        return "is empty"
    if expected.dtype.kind != "f" and expected.dtype.name != "bfloat16":
        return None
    values = expected.astype("float64")
    lost = values.size - np.count_nonzero(np.isfinite(values))
    # A few infinities may be meant, as in masked scores.
    if np.isnan(values).any() or 2 * lost > values.size:
        return f"is NaN or infinite in {lost} of its {values.size} values"
    if values.size < 2:
        return None
    rows = values if values.ndim > 1 and len(values) > 1 else values.reshape(-1)
    if np.allclose(rows, rows[0], _AT_A_BOUND, 0):
        return "is constant: it is the same for every input"
    # Small values are at a bound only beside large ones.
    at_zero = np.abs(values) < _AT_A_BOUND * min(column_scales(values).max(), 1)
    at_a_bound = at_zero | (np.abs(np.abs(values) - 1) < _AT_A_BOUND)
    return "is saturated: nearly all of its values are 0, 1 or -1" if at_a_bound.mean() > 0.95 else None
