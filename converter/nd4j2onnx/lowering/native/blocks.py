"""Ops that trade blocks of cells for batch entries, or repeat cells."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.lowering.native import rule
from nd4j2onnx.lowering.native.windows import spatial
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.builtins import integers, sizes_of
from nd4j2onnx.rules.tensor import Size, Tensor


@rule
def enlarge(g: Tracer, x: Tensor, factors: list[int]) -> Tensor:
    if len(factors) != x.ndim - 2 or min(factors, default=0) < 1:
        raise ConversionError(f"the factors {factors} do not suit an input of rank {x.ndim}")
    if max(factors) == 1:
        return x
    shape = [x.dim(0), x.dim(1), *(size * factor for size, factor in zip(spatial(x), factors, strict=True))]
    scales = np.array([1, 1, *factors], "float32")
    settings = {"mode": "nearest", "coordinate_transformation_mode": "asymmetric", "nearest_mode": "floor"}
    if (fused := g.fuse("Resize", lambda: g.Resize(x, None, scales, **settings), x)) is not None:
        return g.assume(fused, shape)
    cells = g.add_axes(x, axes=_within_blocks(factors))
    return g.view(g.broadcast(cells, _interleaved([1] * len(factors), factors)), shape)


@rule
def enlarge_gradient(g: Tracer, x: Tensor, factors: list[int], grad: Tensor) -> Tensor:
    blocks = g.view(grad, [x.dim(0), x.dim(1), *_interleaved(spatial(x), factors)])
    return g.sum_over(blocks, axes=_within_blocks(factors))


@rule
def space_to_batch(g: Tracer, x: Tensor, sizes: Any, paddings: Any) -> Tensor:
    blocks = _blocks(sizes)
    count = len(blocks)
    x = g.pad_with(x, *_margins(g, x, paddings, count))
    batch, lengths, rest = x.dim(0), x.dims()[1 : count + 1], x.dims()[count + 1 :]
    shares = [_share(size, block) for size, block in zip(lengths, blocks, strict=True)]
    cut = g.view(x, [batch, *_interleaved(shares, blocks), *rest])
    end = 2 * count + 1
    moved = g.reorder(cut, perm=[*range(2, end, 2), 0, *range(1, end, 2), *range(end, cut.ndim)])
    return g.view(moved, [batch * math.prod(blocks), *shares, *rest])


@rule
def batch_to_space(g: Tracer, x: Tensor, sizes: Any, crops: Any) -> Tensor:
    blocks = _blocks(sizes)
    count = len(blocks)
    before, after = _margins(g, x, crops, count)
    batch, lengths, rest = _share(x.dim(0), math.prod(blocks)), x.dims()[1 : count + 1], x.dims()[count + 1 :]
    cut = g.view(x, [*blocks, batch, *lengths, *rest])
    end = 2 * count + 1
    moved = g.reorder(cut, perm=[count, *_interleaved(range(count + 1, end), range(count)), *range(end, cut.ndim)])
    result = g.view(moved, [batch, *(size * block for size, block in zip(lengths, blocks, strict=True)), *rest])
    for axis in range(1, count + 1):
        end_crop = after[axis]
        stop = (-end_crop or None) if isinstance(end_crop, int) else result.dim(axis) - end_crop
        result = g.narrow(result, before[axis], stop, axis=axis)
    return result


def _blocks(sizes: Any) -> list[int]:
    blocks = integers(sizes)
    if min(blocks, default=1) < 1:
        raise ConversionError(f"its blocks {blocks} must be positive")
    return blocks


def _margins(g: Tracer, x: Tensor, pairs: Any, count: int) -> tuple[list[Size], list[Size]]:
    amounts = sizes_of(g, pairs)
    if len(amounts) != 2 * count or x.ndim <= count:
        raise ConversionError(f"{count} blocks need {count} pairs of margins and an input of a higher rank")
    if any(isinstance(amount, int) and amount < 0 for amount in amounts):
        raise ConversionError(f"its margins {amounts} must not be negative")
    rest = [0] * (x.ndim - count - 1)
    return [0, *amounts[::2], *rest], [0, *amounts[1::2], *rest]


def _share(size: Size, parts: int) -> Size:
    if parts < 1 or (isinstance(size, int) and size % parts):
        raise ConversionError(f"an axis of {size} does not divide into blocks of {parts}")
    # A size is never negative, so the cheaper division that truncates will do.
    share: Size = size // parts if isinstance(size, int) else size.tracer.call("divide", size, parts)
    return share


def _interleaved(first: Any, second: Any) -> list[Any]:
    return [item for pair in zip(first, second, strict=True) for item in pair]


def _within_blocks(factors: list[int]) -> list[int]:
    return list(range(3, 2 * len(factors) + 2, 2))
