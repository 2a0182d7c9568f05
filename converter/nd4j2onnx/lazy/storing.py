"""Writes an array into a file a tile at a time. Large copies that cannot be avoided go to temporary files that way."""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Sequence
from typing import IO, Any

import numpy as np

from nd4j2onnx.host import mapping
from nd4j2onnx.lazy.arrays import Array, Pending, corner, file_views, is_lazy, loaded
from nd4j2onnx.lazy.blocks import Box, for_writing, row_major

_MOST_RUNS = 1000


def little_endian(array: Array) -> Array:
    """The values in memory, in row-major order."""
    dtype = _little(array.dtype)
    return loaded(array, np.empty(array.shape, dtype)) if is_lazy(array) else np.asarray(array, dtype, order="C")


def write_array(stream: IO[bytes], array: Array) -> None:
    """Append the values, little-endian and in row-major order."""
    if array.nbytes <= mapping.BLOCK_BYTES:
        stream.write(little_endian(array).reshape(-1).view(np.uint8).data)
    else:
        _write_joined(stream, [array], 0)


def stored(array: Array) -> Array:
    """A copy with its axes in the same order: in a temporary file if it is large, and otherwise in memory."""
    return concatenated([array], 0)


def by_rows(array: Array) -> Array:
    """As `stored`, but in row-major order."""
    return _joined([array], 0)


def reshaped(array: Array, shape: Sequence[int]) -> Array:
    """`array.reshape(shape)`, without -1."""
    if not is_lazy(array):
        return array.reshape(shape)
    if not _reshapes_in_place(array, shape):
        return by_rows(array).reshape(shape)
    return array.viewed(lambda each: reshaped(each, shape)) if isinstance(array, Pending) else array.reshape(shape)


def concatenated(arrays: Sequence[Array], axis: int) -> Array:
    """`np.concatenate` for numbers of one dtype. A large result is in a temporary file."""
    axis %= arrays[0].ndim
    strides = np.concatenate([corner(each) for each in arrays], axis).strides
    order = sorted(range(len(strides)), key=lambda each: -strides[each])
    return _joined([each.transpose(order) for each in arrays], order.index(axis)).transpose(np.argsort(order))


def taken(array: Array, indices: Array, axis: int = 0) -> Array | None:
    """`np.take`, if the indices are a few ascending runs, as those are that reorder a recurrent layer's gates."""
    size = array.shape[axis]
    if indices.ndim > 1 or not indices.size or indices.min() < -size or indices.max() >= size:
        return None
    places, before = indices.reshape(-1).astype(np.int64) % size, [slice(None)] * (axis % array.ndim)
    if len(breaks := np.flatnonzero(np.diff(places) != 1) + 1) > _MOST_RUNS:
        return None
    joined = _joined([array[(*before, slice(run[0], run[-1] + 1))] for run in np.split(places, breaks)], len(before))
    return joined if indices.ndim else joined.squeeze(axis)


def kept_rows(table: Array, rows: Array) -> Array:
    """`table[rows]` for a matrix and any number of rows that ascend."""
    if len(rows) == len(table):
        return table
    step = 1 + mapping.BLOCK_BYTES // (table.shape[1] * table.itemsize)

    def write(spill: IO[bytes]) -> None:
        for start in range(0, len(table), step):
            first, last = np.searchsorted(rows, [start, start + step])
            spill.write(little_endian(table[start : start + step])[rows[first:last] - start].tobytes())

    return np.frombuffer(mapping.spilled(write), _little(table.dtype)).reshape(len(rows), -1)


def _joined(arrays: Sequence[Array], axis: int) -> Array:
    shape, dtype = _joined_shape(arrays, axis), _little(arrays[0].dtype)
    if math.prod(shape) * dtype.itemsize <= mapping.LARGE_BYTES:
        return _tile(arrays, axis, tuple(slice(0, size) for size in shape))
    return np.frombuffer(mapping.spilled(lambda spill: _write_joined(spill, arrays, axis)), dtype).reshape(shape)


def _write_joined(stream: IO[bytes], arrays: Sequence[Array], axis: int) -> None:
    start, shape = stream.tell(), _joined_shape(arrays, axis)
    layouts = [view.strides for each in arrays for view in file_views(each)]
    for box in for_writing(shape, arrays[0].itemsize, layouts):
        _write_tile(stream, start, shape, box, _tile(arrays, axis, box))


def _joined_shape(arrays: Sequence[Array], axis: int) -> tuple[int, ...]:
    shape = arrays[0].shape
    return (*shape[:axis], sum(each.shape[axis] for each in arrays), *shape[axis + 1 :])


def _tile(arrays: Sequence[Array], axis: int, box: Box) -> Array:
    """One box of the arrays' concatenation."""
    tile = np.empty([cut.stop - cut.start for cut in box], _little(arrays[0].dtype))
    # Where on the tile's axis each array starts.
    offset = -box[axis].start
    for array in arrays:
        first, last = max(offset, 0), min(offset + array.shape[axis], tile.shape[axis])
        if first < last:
            part = array[(*box[:axis], slice(first - offset, last - offset), *box[axis + 1 :])]
            loaded(part, tile[(*[slice(None)] * axis, slice(first, last))])
        offset += array.shape[axis]
    return tile


def _write_tile(stream: IO[bytes], start: int, shape: tuple[int, ...], box: Box, tile: Array) -> None:
    # From the last axis that the tile does not fill, its values follow one another in the file.
    outer = max((axis for axis, size in enumerate(shape) if tile.shape[axis] != size), default=0)
    strides = row_major(shape, tile.itemsize)
    places = np.array(start + sum(cut.start * stride for cut, stride in zip(box, strides, strict=True)), np.int64)
    for size, stride in zip(tile.shape[:outer], strides, strict=False):
        places = np.add.outer(places, np.arange(size, dtype=np.int64) * stride)
    for place, run in zip(places.reshape(-1).tolist(), tile.reshape(places.size, -1).view(np.uint8), strict=True):
        stream.seek(place)
        stream.write(run.data)


def _reshapes_in_place(array: Array, shape: Sequence[int]) -> bool:
    """Whether the new axes only split the old ones, or merge those that follow one another in the file."""
    if isinstance(array, Pending):
        return all(_reshapes_in_place(each, shape) for each in array.operands)
    axes = [(size, stride) for size, stride in zip(array.shape, array.strides, strict=True) if size != 1]
    new_edges, edge = set(itertools.accumulate(shape, operator.mul)), 1
    for (size, stride), (inner_size, inner_stride) in itertools.pairwise(axes):
        edge *= size
        if stride != inner_size * inner_stride and edge not in new_edges:
            return False
    return True


def _little(dtype: np.dtype[Any]) -> np.dtype[Any]:
    return dtype.newbyteorder("<") if dtype.byteorder == ">" else dtype
