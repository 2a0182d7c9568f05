"""Finds weights that are NaN or infinite, as a training run that diverged leaves them."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from nd4j2onnx.advice import listed
from nd4j2onnx.emit.ir import FLOATS
from nd4j2onnx.errors import warn
from nd4j2onnx.graph import Array, Node


def count_non_finite(array: Array, dtype: str | None = None) -> int:
    """How many values are not finite, or would not be as `dtype`."""
    stored = _without_repeats(array)
    with np.errstate(all="ignore"):
        # A sum takes no memory, and nearly always settles it.
        if np.isfinite(stored.sum(dtype="float32")):
            return 0
        count = stored.size - int(np.count_nonzero(np.isfinite(stored.astype(dtype) if dtype else stored)))
    return count * (array.size // stored.size)


def warn_of_non_finite(nodes: Iterable[Node], *, float32: bool) -> None:
    counts = {
        value.name: count
        for value in dict.fromkeys(value for node in nodes for value in node.operands())
        # A scalar that is not trained is a setting, such as a bound.
        if value.array is not None and value.dtype in FLOATS and (value.trainable or value.array.ndim)
        if (count := count_non_finite(value.array, "float32" if float32 else None)) and not _is_mask(value.array)
    }
    if counts:
        places = listed([f"{count:,} in {name!r}" for name, count in counts.items()], 5)
        warn(
            f"the model has weights that are NaN or infinite{' as float32' if float32 else ''}: {places}. "
            "Its outputs may be NaN too; if training diverged, convert an earlier checkpoint"
        )


def _without_repeats(array: Array) -> Array:
    """A constant that is filled with one value is a view of it, of any size."""
    return np.asarray(array[tuple(slice(None if stride else 1) for stride in array.strides)])


def _is_mask(array: Array) -> bool:
    """Attention adds an array of 0 and minus infinity on purpose."""
    stored = _without_repeats(array)
    return bool(np.all((stored == 0) | (stored == -np.inf)))
