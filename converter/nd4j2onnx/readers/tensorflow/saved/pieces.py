"""A tensor that is stored in pieces: a partitioned variable, or one that is too large for a shard."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Array
from nd4j2onnx.host import mapping
from nd4j2onnx.lazy.arrays import loaded, part_of
from nd4j2onnx.lazy.blocks import Box, for_reading


class Pieces:
    def __init__(
        self, boxes: Sequence[Box], read: Callable[[int], Array], dtype: np.dtype[Any], misfit: ConversionError
    ) -> None:
        """`read` gives the piece for one of the boxes. `misfit` is raised where they leave a gap or overlap."""
        self._boxes, self._read, self._dtype, self._misfit = boxes, read, dtype, misfit
        self._starts = np.array([[cut.start for cut in box] for box in boxes], np.int64)
        self._stops = np.array([[cut.stop for cut in box] for box in boxes], np.int64)

    def part(self, box: Box) -> Array:
        """A view if it lies in one piece, and otherwise a copy: in a temporary file if it is large."""
        shape, overlaps = shape_of(box), self._overlaps(box)
        if sum(view.size for _, view in overlaps) != math.prod(shape):
            raise self._misfit
        if len(overlaps) == 1:
            return overlaps[0][1]
        if self._dtype.hasobject or math.prod(shape) * self._dtype.itemsize <= mapping.LARGE_BYTES:
            return self._joined(box)
        # Without a layout to heed, the blocks follow one another in row-major order.
        blocks = [_moved(block, [cut.start for cut in box]) for block in for_reading(shape, self._dtype.itemsize, [])]
        data = mapping.spilled(
            lambda spill: spill.writelines(self._joined(each).view(np.uint8).data for each in blocks)
        )
        return np.frombuffer(data, self._dtype).reshape(shape)

    def _joined(self, box: Box) -> Array:
        whole, filled = np.empty(shape_of(box), self._dtype), np.zeros(shape_of(box), bool)
        for place, view in self._overlaps(box):
            loaded(view, part_of(whole, place))
            part_of(filled, place)[...] = True
        if not filled.all():
            raise self._misfit
        return whole

    def _overlaps(self, box: Box) -> list[tuple[Box, Array]]:
        """What the pieces have of the box, each with its place in the box."""
        starts = np.maximum(self._starts, [cut.start for cut in box])
        stops = np.minimum(self._stops, [cut.stop for cut in box])
        overlaps = []
        for at in np.flatnonzero((starts < stops).all(1)).tolist():
            shared = tuple(map(slice, starts[at].tolist(), stops[at].tolist()))
            view = part_of(self._read(at), _moved(shared, [-cut.start for cut in self._boxes[at]]))
            overlaps.append((_moved(shared, [-cut.start for cut in box]), view))
        return overlaps


def box_in(shape: Sequence[int], extents: Sequence[tuple[int, int]]) -> Box | None:
    """The part with this start and length on each axis, where -1 is the whole axis. None if it does not fit."""
    if len(shape) != len(extents):
        return None
    box = tuple(
        slice(0, size) if length == -1 else slice(start, start + length)
        for size, (start, length) in zip(shape, extents, strict=True)
    )
    return box if all(0 <= cut.start <= cut.stop <= size for cut, size in zip(box, shape, strict=True)) else None


def shape_of(box: Box) -> tuple[int, ...]:
    return tuple(cut.stop - cut.start for cut in box)


def _moved(box: Box, offsets: Sequence[int]) -> Box:
    return tuple(slice(cut.start + offset, cut.stop + offset) for cut, offset in zip(box, offsets, strict=True))
