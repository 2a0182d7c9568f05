"""The rules of schemas/layers.yaml that need a loop or more than a few lines."""

from __future__ import annotations

import functools
import math

import numpy as np

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.lowering.control import scan
from nd4j2onnx.lowering.native import rule
from nd4j2onnx.lowering.native.recurrence import GateFunction, Timeline, activate, scanned
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.tensor import STATE_SHAPES, Tensor


@rule
def stack(g: Tracer, xs: list[Tensor], padded_rank: int) -> Tensor:
    if {x.ndim for x in xs} == {padded_rank} and len({x.shape[-1] for x in xs}) > 1:
        longest = functools.reduce(g.maximum, (g.tensor(x.dim(-1), "int64") for x in xs))
        zeros = [0] * padded_rank
        xs = [g.pad_with(x, zeros, [*zeros[1:], longest - x.dim(-1)]) for x in xs]
    return g.join(*xs, axis=0)


@rule
def thin_mask(g: Tracer, mask: Tensor, original: Tensor) -> Tensor:
    for axis in (2, 3):
        is_thin = g.equals(g.tensor(original.dim(axis), "int64"), 1)
        mask = g.narrow(mask, 0, g.where(is_thin, 1, g.tensor(mask.dim(axis), "int64")), axis=axis)
    return mask


def _kept(g: Tracer, mask: Tensor) -> Tensor:
    return g.tensor(g.not_equals(mask, 0), "int64")


@rule
def last_step(g: Tracer, x: Tensor, mask: Tensor | None, axis: int) -> Tensor:
    if mask is None:
        return g.take(x, -1, axis=axis)
    last = g.max_over(_kept(g, mask) * g.iota(mask.dim(1)), axes=[1], keep=True)
    shape = [1 if at == axis else size for at, size in enumerate(x.dims())]
    return g.drop_axes(g.take_along(x, g.broadcast(g.add_axes(last, axes=[2]), shape), axis=axis), axes=[axis])


@rule
def reverse_steps(g: Tracer, x: Tensor, mask: Tensor | None) -> Tensor:
    if mask is None:
        return g.narrow(x, axis=2, step=-1)
    kept = _kept(g, mask)
    # The n-th kept step from the end takes the n-th from the start. Dropped steps all write to place 0.
    from_start, from_end = (g.running_sum(kept, axis=1, reverse=reverse) * kept for reverse in (False, True))
    places = g.pad_with(g.zeroslike(kept), [0, 0], [0, 1])
    places = g.put_along(places, from_start, g.iota(mask.dim(1)) * kept, axis=1, reduction="none")
    sources = g.add_axes(g.take_along(places, from_end, axis=1), axes=[1])
    return g.take_along(x, g.broadcast_like(sources, x), axis=2) * g.add_axes(g.tensor(kept, x.dtype), axes=[1])


@rule
def global_pool(g: Tracer, x: Tensor, mask: Tensor | None, kind: str, axes: list[int], p: int, keep: bool) -> Tensor:
    if x.ndim < 3:
        raise ConversionError(f"global pooling takes an array of rank 3 or more, but gets one of rank {x.ndim}")
    over = {"axes": axes or list(range(2, x.ndim)), "keep": keep}
    if mask is not None:
        if mask.ndim < x.ndim:
            mask = g.add_axes(mask, axes=[2 if axes == [1] else 1] if x.ndim == 3 else list(range(2, x.ndim)))
        x = g.where(g.equals(mask, 0), -math.inf, x) if kind == "max" else x * mask
    if kind == "pnorm":
        return g.sum_over(g.abs(x) ** p, **over) ** (1 / p)
    if kind == "average" and mask is not None:
        # DL4J counts the mask's own cells, also where one of them stands for a whole row of an image.
        total = g.sum_over(x, **over)
        return total / g.view(g.sum_over(mask, axes=list(range(1, mask.ndim))), [-1] + [1] * (total.ndim - 1))
    return {"max": g.max_over, "average": g.mean_over, "sum": g.sum_over}[kind](x, **over)


@rule
def locally_connected(
    g: Tracer, x: Tensor, w: Tensor, kernel: list[int], strides: list[int], sizes: list[int], by_columns: bool
) -> Tensor:
    spatial = [size for size in x.shape[2:] if isinstance(size, int)]
    if len(spatial) != len(sizes):
        raise ConversionError("a locally connected layer needs an input of a known size", remedy=STATE_SHAPES)
    if any((n - 1) * stride + k > size for n, stride, k, size in zip(sizes, strides, kernel, spatial, strict=True)):
        raise ConversionError(f"its input of size {spatial} is too small for an output of size {sizes}")
    corners = np.indices(sizes).reshape(len(sizes), -1, order="F" if by_columns else "C") * np.array(strides)[:, None]
    cells = corners[:, :, None] + np.indices(kernel).reshape(len(kernel), 1, -1)
    flat = g.view(x, [-1, x.dim(1), math.prod(spatial)])
    patches = g.take(flat, g.tensor(np.ravel_multi_index(tuple(cells), spatial), "int64"), axis=2)
    rows = g.view(g.reorder(patches, perm=[2, 0, 1, 3]), [math.prod(sizes), -1, w.dim(1)])
    result = g.view(g.reorder(rows @ w, perm=[1, 2, 0]), [-1, w.dim(2), *sizes])
    return g.assume(result, [x.shape[0], w.shape[2], *sizes])


@rule
def route(g: Tracer, votes: Tensor, bias: Tensor | None, turns: int) -> Tensor:
    agreement = g.zeroslike(g.narrow(votes, 0, 1, axis=3))
    for _ in range(turns):
        sums = g.sum_over(g.softmax(agreement, axis=2) * votes, axes=[1], keep=True)
        capsules = g.dl4j_squash(sums if bias is None else sums + bias)
        agreement = agreement + g.sum_over(votes * capsules, axes=[3], keep=True)
    return g.drop_axes(capsules, axes=[1])


@rule
def normalized_rnn(
    g: Tracer,
    x: Tensor,
    w: Tensor,
    r: Tensor,
    bias: Tensor,
    gains: Tensor,
    h0: Tensor | None,
    mask: Tensor | None,
    activation: GateFunction,
    reverse: bool,
) -> list[Tensor]:
    input_gain, state_gain = g.call("chop", gains, [r.dim(0), r.dim(0)])

    def cell(projected: Tensor, state: list[Tensor]) -> tuple[list[Tensor], list[Tensor]]:
        h = activate(g, activation, projected + g.standardize(state[0] @ r, axes=[1]) * state_gain)
        return [h], [h]

    projected = g.standardize(x @ w, axes=[2]) * input_gain + bias
    return scanned(g, cell, Timeline(x, mask, None, reverse), projected, [h0], r.dim(0))


@rule
def recurrent_attention(
    g: Tracer,
    x: Tensor,
    w: Tensor,
    r: Tensor,
    bias: Tensor | None,
    mask: Tensor | None,
    projections: list[Tensor],
    activation: GateFunction,
) -> Tensor:
    op = "multi_head_dot_product_attention" if projections else "dot_product_attention"

    def step(state: list[Tensor], slices: list[Tensor]) -> tuple[list[Tensor], list[Tensor]]:
        sums, attends = slices
        attended = g.call(op, g.add_axes(state[0], axes=[2]), x, x, *projections, mask)
        h = activate(g, activation, sums + attends * (g.drop_axes(attended, axes=[2]) @ r))
        return [h], [h]

    projected = g.reorder(x, perm=[2, 0, 1]) @ w
    # The first step has no earlier output to attend with.
    after_first = g.tensor(g.iota(x.dim(2)) > 0, x.dtype)
    start = g.full([x.dim(0), r.dim(0)], to=x.dtype)
    _, (outputs,) = scan(g, step, [start], [projected if bias is None else projected + bias, after_first])
    return g.reorder(outputs, perm=[1, 2, 0])
