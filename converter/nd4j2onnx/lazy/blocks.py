"""Cuts an array into boxes that are cheap to read and to write."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from nd4j2onnx.host import mapping

Box: TypeAlias = tuple[slice, ...]
Strides: TypeAlias = Sequence[int]

# A tile of a transposed matrix is a square. At this size its rows are long enough to be written one by one.
_BLOCKS_IN_A_TILE = 8


def for_reading(shape: Sequence[int], itemsize: int, layouts: Sequence[Strides]) -> Iterator[Box]:
    """Boxes that are small, and that each lie within a short stretch of every file that has one of these layouts."""
    steps = [max((abs(strides[axis]) for strides in layouts), default=0) for axis in range(len(shape))]
    sizes = list(shape)
    while span(sizes, steps) > mapping.BLOCK_BYTES:
        _halve_longest(sizes, steps)
    while math.prod(sizes) > max(mapping.BLOCK_BYTES // itemsize, 1):
        _halve_longest(sizes, row_major(shape, itemsize))
    return _boxes(shape, sizes)


def for_writing(shape: Sequence[int], itemsize: int, layouts: Sequence[Strides]) -> Iterator[Box]:
    """Tiles that consist of long runs, both in row-major order and in these layouts.

    Whole rows of a transposed matrix would each take something from every page of its file.
    """
    every = [row_major(shape, itemsize), *layouts]
    steps = [min(abs(strides[axis]) or math.inf for strides in every) for axis in range(len(shape))]
    count = 1 if all(_keeps_order(shape, strides) for strides in layouts) else _BLOCKS_IN_A_TILE
    sizes = list(shape)
    while math.prod(sizes) > max(count * mapping.BLOCK_BYTES // itemsize, 1):
        _halve_longest(sizes, steps)
    return _boxes(shape, sizes)


def span(shape: Sequence[int], strides: Strides) -> int:
    """The distance from the first element to the last."""
    return sum((size - 1) * abs(stride) for size, stride in zip(shape, strides, strict=True))


def row_major(shape: Sequence[int], itemsize: int) -> list[int]:
    return [itemsize * math.prod(shape[axis + 1 :]) for axis in range(len(shape))]


def _keeps_order(shape: Sequence[int], strides: Strides) -> bool:
    steps = [abs(stride) for size, stride in zip(shape, strides, strict=True) if size > 1 and stride]
    return steps == sorted(steps, reverse=True)


def _halve_longest(sizes: list[int], steps: Sequence[float]) -> None:
    axis = max(range(len(sizes)), key=lambda axis: (sizes[axis] - 1) * steps[axis])
    sizes[axis] = (sizes[axis] + 1) // 2


def _boxes(shape: Sequence[int], sizes: Sequence[int]) -> Iterator[Box]:
    cuts = [
        [slice(start, min(start + size, full)) for start in range(0, full, size or 1)]
        for full, size in zip(shape, sizes, strict=True)
    ]
    return itertools.product(*cuts)
