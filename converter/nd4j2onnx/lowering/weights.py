"""Finds weights that are NaN or infinite, as a training run that diverged leaves them."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from nd4j2onnx.advice import listed
from nd4j2onnx.emit.ir import FLOATS
from nd4j2onnx.errors import warn
from nd4j2onnx.graph import Array, Node
from nd4j2onnx.lazy.arrays import count_non_finite, everywhere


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


def _is_mask(array: Array) -> bool:
    """Attention adds an array of 0 and minus infinity on purpose."""
    return everywhere(lambda block: (block == 0) | (block == -np.inf), array)
