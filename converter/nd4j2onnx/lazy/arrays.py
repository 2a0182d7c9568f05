"""Arrays that are not in memory: numpy's views of a large file, and `Pending` arithmetic on those.

Transposing, slicing and reversing either kind reads nothing. All else that numpy can do with an array still works, but
takes the whole array's memory for as long as it runs.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeAlias, TypeGuard, cast

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import DTypeLike, NDArray

from nd4j2onnx.host import mapping
from nd4j2onnx.lazy.blocks import Box, for_reading, span

Array: TypeAlias = NDArray[Any]

# A smaller result is computed at once.
PENDING_BYTES = 1 << 14


class Pending(NDArrayOperatorsMixin):
    """An elementwise function of arrays of one shape, yet to be applied. It stands in for the result."""

    def __init__(self, function: Callable[..., Array], operands: Sequence[Array]) -> None:
        self.function, self.operands = function, operands
        self.shape, self.ndim, self.size = operands[0].shape, operands[0].ndim, operands[0].size
        # An operand that is used twice is computed twice, so it counts twice.
        self.steps: int = 1 + sum(getattr(each, "steps", 0) for each in operands)
        with np.errstate(all="ignore"):
            self.corner: Array = np.asarray(function(*map(corner, operands)))
        # The corner has the result's dtype, and its strides rank the axes as the result's would.
        self.dtype, self.itemsize, self.strides = self.corner.dtype, self.corner.itemsize, self.corner.strides
        self.nbytes = self.size * self.itemsize

    def viewed(self, view: Callable[[Array], Array]) -> Array:
        return elementwise(self.function, *map(view, self.operands))

    def transpose(self, *order: Any) -> Array:
        return self.viewed(lambda each: each.transpose(*order))

    @property
    def T(self) -> Array:
        return self.transpose()

    def __getitem__(self, index: Any) -> Array:
        return self.viewed(lambda each: each[index])

    def __len__(self) -> int:
        return int(self.shape[0])

    def __bool__(self) -> bool:
        return bool(np.asarray(self))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        return np.asarray(in_memory(cast(Array, self)), dtype)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *operands: Any, **settings: Any) -> Any:
        arrays = (np.asarray(each) if isinstance(each, Pending) else each for each in operands)
        return getattr(ufunc, method)(*arrays, **settings)

    def __getattr__(self, name: str) -> Any:
        # numpy would take an attribute such as __array_interface__ for the address of data that last.
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(np.asarray(self), name)


def elementwise(function: Callable[..., Array], *operands: Array) -> Array:
    """`function(*operands)`, left pending if it is large and an operand is lazy."""
    if any(map(is_lazy, operands)):
        shape = np.broadcast_shapes(*(each.shape for each in operands))
        if shape and math.prod(shape) * max(each.itemsize for each in operands) > PENDING_BYTES:
            return cast(Array, Pending(function, [broadcast(each, shape) for each in operands]))
        operands = tuple(map(in_memory, operands))
    with np.errstate(all="ignore"):
        return function(*operands)


def converted(array: Array, dtype: DTypeLike) -> Array:
    return elementwise(lambda block: block.astype(dtype), array)


def broadcast(array: Array, shape: tuple[int, ...]) -> Array:
    if array.shape == shape:
        return array
    return (
        array.viewed(lambda each: broadcast(each, shape))
        if isinstance(array, Pending)
        else np.broadcast_to(array, shape)
    )


def part_of(array: Array, box: Box) -> Array:
    """A view, even of rank 0, where a plain index would give a number."""
    index: Any = (*box, ...)
    part: Array = array[index]
    return part


def corner(array: Array) -> Array:
    """A small array of the same dtype and rank whose axes lie in the same order. None of the values is read."""
    if isinstance(array, Pending):
        return array.corner
    first = part_of(array, (slice(2),) * array.ndim)
    return np.broadcast_to(np.zeros_like(without_repeats(first)), first.shape)


def without_repeats(array: Array) -> Array:
    """A constant that is filled with one value is a view of it, of any size."""
    return part_of(array, tuple(slice(None if stride else 1) for stride in array.strides))


def is_array(operand: object) -> TypeGuard[Array]:
    return isinstance(operand, (np.ndarray, Pending))


def is_lazy(array: Array) -> bool:
    return isinstance(array, Pending) or _file_of(array) is not None


def file_views(array: Array) -> list[Array]:
    """The views of large files that the array is made from."""
    if isinstance(array, Pending):
        return [view for each in array.operands for view in file_views(each)]
    return [array] if is_lazy(array) else []


def release(*arrays: Array) -> None:
    """Say that the arrays have been read, so that their files' pages need not stay in memory."""
    for array in arrays:
        for view in file_views(array):
            if file := _file_of(view):
                file.release(span(view.shape, view.strides))


def blocks(array: Array) -> Iterator[tuple[Box, Array]]:
    """Any array's values as small plain arrays, each with its place. Each is released when the next is asked for."""
    layouts = [view.strides for view in file_views(array)]
    if not layouts and array.nbytes <= mapping.BLOCK_BYTES:
        yield (slice(None),) * array.ndim, _computed(array)
        return
    for box in for_reading(array.shape, array.itemsize, layouts):
        part = part_of(array, box)
        try:
            yield box, _computed(part)
        finally:
            release(part)


def everywhere(test: Callable[[Array], Array], array: Array) -> bool:
    """Whether an elementwise test holds for all values."""
    return all(test(block).all() for _, block in blocks(without_repeats(array)))


def count_non_finite(array: Array, dtype: str | None = None) -> int:
    """How many values are not finite, or would not be as `dtype`."""
    distinct = without_repeats(array)
    with np.errstate(all="ignore"):
        finite = sum(
            np.count_nonzero(np.isfinite(each.astype(dtype) if dtype else each)) for _, each in blocks(distinct)
        )
    return array.size and (distinct.size - int(finite)) * (array.size // distinct.size)


def settled(array: Array) -> Array:
    """A small part of a large file as a plain array, so that reading it brings in no more pages."""
    if not 0 < array.nbytes <= PENDING_BYTES or not is_lazy(array):
        return array
    copy = in_memory(array)
    # The passes tell from the strides how an array lies, even on an axis of one entry.
    strides = [
        old if size == 1 else new for size, old, new in zip(copy.shape, array.strides, copy.strides, strict=True)
    ]
    return np.ndarray(copy.shape, copy.dtype, copy.ravel("K"), strides=strides)


def loaded(array: Array, into: Array) -> Array:
    """`into`, filled with the array's values."""
    for box, block in blocks(array):
        into[box] = block
    return into


def in_memory(array: Array) -> Array:
    """The values as a plain array, with the axes in the same order."""
    return loaded(array, np.empty_like(corner(array), shape=array.shape)) if is_lazy(array) else array


def _computed(array: Array) -> Array:
    if not isinstance(array, Pending):
        return array
    with np.errstate(all="ignore"):
        return array.function(*map(_computed, array.operands))


def _file_of(array: Array) -> mapping.LargeFile | None:
    owner: Any = array
    while owner is not None and not isinstance(owner, mapping.LargeFile):
        owner = owner.obj if isinstance(owner, memoryview) else getattr(owner, "base", None)
    return owner
