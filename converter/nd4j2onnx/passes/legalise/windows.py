"""Convolution and pooling from Pad, Slice, Gather, MatMul and reductions, for a target that lacks them.

Every size may be dynamic, the kernel's too. A composition gives None for a form that it does not cover.
"""

from __future__ import annotations

import functools
import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from nd4j2onnx.emit.builder import Builder
from nd4j2onnx.emit.ir import INTEGERS, Inputs, OnnxNode, OnnxValue
from nd4j2onnx.emit.windows import MAX_SLICES, window_cells

Extent: TypeAlias = int | OnnxValue
WindowForm: TypeAlias = Callable[[Builder, OnnxNode, Inputs], list[OnnxValue] | None]


def _arithmetic(op: str, on_ints: Callable[[int, int], int], neutral: int | None) -> Callable[..., Extent]:
    def pair(b: Builder, x: Extent, y: Extent) -> Extent:
        if isinstance(x, int) and isinstance(y, int):
            return on_ints(x, y)
        return x if y == neutral else b.emit(op, x, y)[0]

    return lambda b, *sizes: functools.reduce(functools.partial(pair, b), sizes)


_add, _subtract = _arithmetic("Add", operator.add, 0), _arithmetic("Sub", operator.sub, 0)
_multiply, _divide = _arithmetic("Mul", operator.mul, 1), _arithmetic("Div", operator.floordiv, 1)
_larger = _arithmetic("Max", max, None)


@dataclass(frozen=True)
class _Axis:
    """How a window moves along one axis."""

    kernel: Extent
    stride: int
    dilation: int
    before: Extent
    after: Extent


def _conv(b: Builder, node: OnnxNode, x: OnnxValue, w: OnnxValue, bias: OnnxValue | None = None) -> OnnxValue:
    return _correlate(b, x, w, bias, _axes(b, node, x, _sizes(b, w)[2:]), node.attributes.get("group", 1))


def _conv_transpose(
    b: Builder, node: OnnxNode, x: OnnxValue, w: OnnxValue, bias: OnnxValue | None = None
) -> OnnxValue | None:
    """A convolution of x, with zeros between its cells, by the mirrored kernel."""
    if "output_shape" in node.attributes or node.attributes.get("auto_pad", "NOTSET") != "NOTSET":
        return None
    taken, made, *kernel = _sizes(b, w)
    rank, groups = len(kernel), node.attributes.get("group", 1)
    axes = _axes(b, node, x, kernel)
    grouped = _reshape(b, w, [groups, _divide(b, taken, groups), made, *kernel])
    swapped = b.Transpose(grouped, perm=[0, 2, 1, *range(3, rank + 3)])
    filters = _reshape(b, swapped, [_multiply(b, made, groups), _divide(b, taken, groups), *kernel])
    mirrored = b.Slice(filters, [-1] * rank, [np.iinfo(np.int64).min] * rank, list(range(2, rank + 2)), [-1] * rank)
    plain = []
    for axis, extra in zip(axes, node.attributes.get("output_padding", [0] * rank), strict=True):
        reach = _reach(b, axis.kernel, axis.dilation)
        after = _subtract(b, reach, axis.after, axis.stride - 1 - extra)
        plain.append(_Axis(axis.kernel, 1, axis.dilation, _subtract(b, reach, axis.before), after))
    return _correlate(b, _spaced(b, x, [axis.stride for axis in axes]), mirrored, bias, plain, groups)


def _max_pool(b: Builder, node: OnnxNode, x: OnnxValue) -> OnnxValue:
    lowest = int(np.iinfo(x.dtype).min) if x.dtype in INTEGERS else -math.inf
    return _reduce(b, "ReduceMax", x, _axes(b, node, x), lowest)


def _average_pool(b: Builder, node: OnnxNode, x: OnnxValue) -> OnnxValue:
    axes = _axes(b, node, x)
    sums = _reduce(b, "ReduceSum", x, axes)
    if node.attributes.get("count_include_pad") or all(axis.before == axis.after == 0 for axis in axes):
        return b.Div(sums, math.prod(node.attributes["kernel_shape"]))
    ones = b.Expand(b.value(1, x.dtype), [1, 1, *_sizes(b, x)[2:]])
    return b.Div(sums, b.Max(_reduce(b, "ReduceSum", ones, axes), 1))


def _lp_pool(b: Builder, node: OnnxNode, x: OnnxValue) -> OnnxValue | None:
    if x.dtype in INTEGERS:
        return None
    p = node.attributes.get("p", 2)
    return b.Pow(_reduce(b, "ReduceSum", b.Pow(b.Abs(x), p), _axes(b, node, x)), 1 / p)


def _global(op: str) -> Callable[[Builder, OnnxNode, OnnxValue], OnnxValue]:
    return lambda b, node, x: b.emit(op, x, list(range(2, len(_sizes(b, x)))), keepdims=1)[0]


def _correlate(
    b: Builder, x: OnnxValue, w: OnnxValue, bias: OnnxValue | None, axes: Sequence[_Axis], groups: int
) -> OnnxValue:
    batch, (made, taken, *kernel) = _sizes(b, x)[0], _sizes(b, w)
    patches, counts = _patches(b, x, axes)
    depth, rank = _multiply(b, taken, *kernel), len(axes)
    columns = _reshape(b, patches, [batch, groups, depth, _multiply(b, *counts)])
    rows = _reshape(
        b, _transposed(b, w, [0, 1, rank + 1, *range(2, rank + 1)]), [groups, _divide(b, made, groups), depth]
    )
    result = _reshape(b, b.MatMul(rows, columns), [batch, made, *counts])
    return result if bias is None else b.Add(result, b.Unsqueeze(bias, list(range(1, rank + 1))))


def _reduce(b: Builder, op: str, x: OnnxValue, axes: Sequence[_Axis], padding: float = 0) -> OnnxValue:
    x = _padded(b, x, axes, padding)
    sizes = _sizes(b, x)
    # The last axis goes first: its Gather copies single cells, and the tensor grows with each step.
    for at, axis in reversed(list(enumerate(axes, start=2))):
        x = _gathered(b, x, at, axis, sizes[at])
    return b.emit(op, x, list(range(2, 2 * len(axes) + 2, 2)), keepdims=0)[0]


def _patches(b: Builder, x: OnnxValue, axes: Sequence[_Axis]) -> tuple[OnnxValue, list[Extent]]:
    """x as [batch, channels, last kernel axis, other kernel axes..., windows...], and the numbers of windows.

    In that order an image needs no transpose, and no step copies single cells.
    """
    x = _padded(b, x, axes)
    sizes, rank, last = _sizes(b, x)[2:], len(axes), axes[-1]
    if isinstance(last.kernel, int) and last.kernel <= MAX_SLICES:
        cells = window_cells(b, b.Unsqueeze(x, [2]), rank + 2, last.kernel, last.stride, last.dilation)
        x = b.Concat(*cells, axis=2) if len(cells) > 1 else cells[0]
    else:
        x = _transposed(b, _gathered(b, x, rank + 1, last, sizes[-1]), [0, 1, rank + 1, *range(2, rank + 1), rank + 2])
    for at in reversed(range(rank - 1)):
        x = _gathered(b, x, at + 3, axes[at], sizes[at])
    order = [0, 1, 2, *range(3, 2 * rank + 1, 2), *range(4, 2 * rank + 1, 2), 2 * rank + 1]
    return _transposed(b, x, order), [_count(b, axis, size) for axis, size in zip(axes, sizes, strict=True)]


def _padded(b: Builder, x: OnnxValue, axes: Sequence[_Axis], padding: float = 0) -> OnnxValue:
    pads = [0, 0, *(axis.before for axis in axes), 0, 0, *(axis.after for axis in axes)]
    return b.Pad(x, pads, padding or None) if any(amount != 0 for amount in pads) else x


def _gathered(b: Builder, x: OnnxValue, at: int, axis: _Axis, size: Extent) -> OnnxValue:
    """x with [kernel, windows] in place of an axis."""
    if axis.kernel == axis.stride == 1:
        return b.Unsqueeze(x, [at])
    offsets = b.Unsqueeze(_multiples(b, axis.kernel, axis.dilation), [1])
    return b.Gather(x, b.Add(offsets, _multiples(b, _count(b, axis, size), axis.stride)), axis=at)


def _count(b: Builder, axis: _Axis, size: Extent) -> Extent:
    room = _subtract(b, size, _reach(b, axis.kernel, axis.dilation))
    return _divide(b, _add(b, room, axis.stride - 1), axis.stride)


def _transposed(b: Builder, x: OnnxValue, order: list[int]) -> OnnxValue:
    return x if order == sorted(order) else b.Transpose(x, perm=order)


def _spaced(b: Builder, x: OnnxValue, strides: Sequence[int]) -> OnnxValue:
    """x with stride - 1 zeros after each cell."""
    if max(strides) == 1:
        return x
    batch, channels, *sizes = _sizes(b, x)
    cells = b.Unsqueeze(x, list(range(3, 2 * len(sizes) + 2, 2)))
    after = [0, 0, *(amount for stride in strides for amount in (0, stride - 1))]
    lengths = [_multiply(b, size, stride) for size, stride in zip(sizes, strides, strict=True)]
    return _reshape(b, b.Pad(cells, [0] * len(after) + after), [batch, channels, *lengths])


def _axes(b: Builder, node: OnnxNode, x: OnnxValue, kernel: Sequence[Extent] = ()) -> list[_Axis]:
    kernel = kernel or node.attributes["kernel_shape"]
    rank, sizes = len(kernel), _sizes(b, x)[2:]
    strides, dilations = (node.attributes.get(name, [1] * rank) for name in ("strides", "dilations"))
    pads = list(node.attributes.get("pads", [0] * 2 * rank))
    if node.attributes.get("auto_pad") == "SAME_UPPER":
        for at, (size, stride) in enumerate(zip(sizes, strides, strict=True)):
            last = _multiply(b, _divide(b, _subtract(b, size, 1), stride), stride)
            total = _larger(b, _subtract(b, _add(b, last, _reach(b, kernel[at], dilations[at]), 1), size), 0)
            pads[at] = _divide(b, total, 2)
            pads[at + rank] = _subtract(b, total, pads[at])
    return [_Axis(*each) for each in zip(kernel, strides, dilations, pads[:rank], pads[rank:], strict=True)]


def _reach(b: Builder, kernel: Extent, dilation: int) -> Extent:
    """From a window's first cell to its last."""
    return _multiply(b, _subtract(b, kernel, 1), dilation)


def _multiples(b: Builder, count: Extent, step: int) -> OnnxValue:
    numbers = b.Range(0, b.value(count, "int64"), 1)
    return numbers if step == 1 else b.Mul(numbers, step)


def _sizes(b: Builder, x: OnnxValue) -> list[Extent]:
    assert x.shape is not None
    return [size if isinstance(size, int) else b.Gather(b.Shape(x), at) for at, size in enumerate(x.shape)]


def _reshape(b: Builder, x: OnnxValue, sizes: list[Extent]) -> OnnxValue:
    return b.Reshape(x, sizes, allowzero=None if all(isinstance(size, int) and size for size in sizes) else 1)


def _composition(compose: Callable[..., Any]) -> WindowForm:
    def run(b: Builder, node: OnnxNode, inputs: Inputs) -> list[OnnxValue] | None:
        unusual = node.attributes.get("ceil_mode") or node.attributes.get("auto_pad") == "SAME_LOWER"
        if unusual or len(node.outputs) > 1 or any(value and value.shape is None for value in inputs):
            return None
        result = compose(b, node, *inputs)
        return result and [result]

    return run


COMPOSITIONS: dict[str, WindowForm] = {
    "AveragePool": _composition(_average_pool),
    "Conv": _composition(_conv),
    "ConvTranspose": _composition(_conv_transpose),
    "GlobalAveragePool": _composition(_global("ReduceMean")),
    "GlobalMaxPool": _composition(_global("ReduceMax")),
    "LpPool": _composition(_lp_pool),
    "MaxPool": _composition(_max_pool),
}
