"""The longer rules of schemas/losses.yaml."""

from __future__ import annotations

import math
from typing import Any

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.lowering.control import scan
from nd4j2onnx.lowering.native import rule
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.tensor import Tensor

# The logarithm of no probability. It is finite so that gradients stay finite.
_IMPOSSIBLE = -1e30


@rule
def mean_pairwise_squared_error(g: Tracer, predictions: Tensor, weights: Any, labels: Tensor, reduction: int) -> Tensor:
    if predictions.ndim == 1:
        return g.full([1, 1] if reduction == 0 else [], to=predictions.dtype)
    if predictions.ndim > 2 and reduction == 0:
        raise ConversionError("ND4J defines it without a reduction only for a matrix")
    errors, axes = predictions - labels, list(range(1, predictions.ndim))
    count = g.tensor(errors.dim(1), errors.dtype)
    spread = g.reduce_sqnorm(errors, axes=axes, keep=True) * count - g.square(g.sum_over(errors, axes=axes, keep=True))
    return g.weighted_loss(spread * (4 / (count * (count - 1))), weights, reduction=reduction)


@rule
def ctc(g: Tracer, labels: Tensor, scores: Tensor, label_lengths: Tensor, lengths: Tensor, blank: int) -> Tensor:
    """The forward algorithm. Its states are the labels, with a blank before, between and after them."""
    steps = g.minimum(g.tensor(lengths, "int64"), scores.dim(1))
    used = g.minimum(g.minimum(g.tensor(label_lengths, "int64"), labels.dim(1)), steps)
    states = g.iota(2 * labels.dim(1) + 1)
    last_state = g.add_axes(2 * used, axes=[1])
    is_label = g.equals(states % 2, 1) & (states < last_state)
    spread = g.take(g.tensor(labels, "int64"), (states - 1) // 2, axis=1)
    classes = g.where(is_label, spread, blank % scores.dim(2))
    may_skip = is_label & (states > 1) & g.not_equals(classes, g.take(classes, states - 2, axis=1))

    def step(state: list[Tensor], slices: list[Tensor]) -> tuple[list[Tensor], list[Tensor]]:
        (paths,), (frame, time) = state, slices
        advanced = g.where(states > 0, g.take(paths, states - 1, axis=1), _IMPOSSIBLE)
        skipped = g.where(may_skip, g.take(paths, states - 2, axis=1), _IMPOSSIBLE)
        reached = g.reduce_logsumexp(g.pile(paths, advanced, skipped), axes=[0]) + g.take_along(frame, classes, axis=1)
        return [g.assume(g.where(g.add_axes(time < steps, axes=[1]), reached, paths), paths.shape)], []

    frames = g.move_axis(g.widened(scores), source=1, to=0)
    start = g.broadcast_like(g.where(g.equals(states, 0), g.tensor(0, frames.dtype), _IMPOSSIBLE), classes)
    (paths,), _ = scan(g, step, [start], [frames, g.iota(scores.dim(1))])
    losses = -g.reduce_logsumexp(g.take_along(paths, g.maximum(last_state - g.iota(2), 0), axis=1), axes=[1])
    losses = g.where(losses > -_IMPOSSIBLE / 2, math.inf, losses)
    return g.tensor(g.where(used > 0, losses, -math.inf), scores.dtype)
