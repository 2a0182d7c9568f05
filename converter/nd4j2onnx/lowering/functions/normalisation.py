"""The ops of schemas/normalisation.yaml that choose between forms."""

from __future__ import annotations

import math

from nd4j2onnx.lowering.functions import rule
from nd4j2onnx.lowering.tensor import Tensor
from nd4j2onnx.lowering.tracer import Tracer


@rule
def lrn(g: Tracer, x: Tensor, bias: float, alpha: float, beta: float, depth: int, axis: int) -> Tensor:
    # onnxruntime's kernel takes nothing else.
    if x.dtype == "float32" and x.ndim == 4 and alpha > 0 and beta > 0 and not g.differentiated(x):
        size = 2 * depth + 1
        result = g.LRN(g.move_axis(x, source=axis, to=1), size=size, alpha=alpha * size, beta=beta, bias=bias)
        return g.move_axis(result, source=1, to=axis)
    last = g.move_axis(g.widened(x), source=axis, to=-1)
    channels = g.iota(x.dim(axis))
    neighbours = g.tensor(g.abs(g.add_axes(channels, axes=[1]) - channels) <= depth, last.dtype)
    result = last * (((last * last) @ neighbours) * alpha + bias) ** -beta
    return g.tensor(g.move_axis(result, source=-1, to=axis), x.dtype)


@rule
def tensorflow_batch_norm(
    g: Tracer,
    x: Tensor,
    scale: Tensor,
    offset: Tensor,
    mean: Tensor,
    variance: Tensor,
    epsilon: float,
    exponential_avg_factor: float,
    data_format: str,
    is_training: bool,
) -> list[Tensor]:
    """The result, the running mean and variance, and the mean and variance that were used."""
    channels = 1 if data_format.startswith("NC") else x.ndim - 1
    running = used = [mean, variance]
    if is_training:
        others = [axis for axis in range(x.ndim) if axis != channels]
        used = g.call("moments", g.tensor(x, scale.dtype), axes=others)
        count = g.tensor(math.prod(x.dim(axis) for axis in others), scale.dtype)
        running = [used[0], used[1] * (count / g.maximum(count - 1, 1))]
        # With a factor of 1 the given statistics may be empty.
        if exponential_avg_factor != 1:
            pairs = zip((mean, variance), running, strict=True)
            running = [old * (1 - exponential_avg_factor) + new * exponential_avg_factor for old, new in pairs]
    return [g.batchnorm(x, *used, scale, offset, epsilon=epsilon, axes=[channels]), *running, *used]
