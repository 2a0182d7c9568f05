"""The rules of schemas/layers.yaml that need a loop or more than a few lines."""

from __future__ import annotations

import math

import numpy as np

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.lowering.control import scan
from nd4j2onnx.lowering.native import rule
from nd4j2onnx.lowering.native.recurrence import GateFunction, Timeline, activate, scanned
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.tensor import STATE_SHAPES, Tensor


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
    places = g.tensor(np.ravel_multi_index(tuple(cells), spatial), "int64")
    products = g.dl4j_patch_products(g.view(x, [-1, x.dim(1), math.prod(spatial)]), places, w)
    result = g.view(products, [-1, w.dim(2), *sizes])
    return g.assume(result, [x.shape[0], w.shape[2], *sizes])


@rule
def route(g: Tracer, votes: Tensor, bias: Tensor | None, turns: int) -> Tensor:
    # As [batch, capsules, voters, width], both the sums and the agreements are matrix products.
    votes = g.reorder(votes, perm=[0, 2, 1, 3])
    agreement = g.full([votes.dim(1), votes.dim(2), 1], to=votes.dtype)
    for _ in range(turns):
        capsules, agreement = g.call("dl4j_routing_turn", votes, agreement, bias)
    return g.drop_axes(capsules, axes=[2])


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
    # All that does not depend on the state is computed once.
    keys, values, r, *wq = g.call("dl4j_attention_memory", x, r, *projections)
    penalty = None if mask is None else g.attention_penalty(mask, keys)

    def step(state: list[Tensor], slices: list[Tensor]) -> tuple[list[Tensor], list[Tensor]]:
        sums, attends = slices
        attended = g.dl4j_attend(state[0] @ wq[0] if wq else state[0], keys, values, penalty)
        h = g.assume(activate(g, activation, sums + (attends * attended) @ r), state[0].shape)
        return [h], [h]

    projected = g.reorder(x, perm=[2, 0, 1]) @ w
    # The first step has no earlier output to attend with.
    after_first = g.tensor(g.iota(x.dim(2)) > 0, x.dtype)
    start = g.full([x.dim(0), r.dim(1)], to=x.dtype)
    _, (outputs,) = scan(g, step, [start], [projected if bias is None else projected + bias, after_first])
    return g.reorder(outputs, perm=[1, 2, 0])
