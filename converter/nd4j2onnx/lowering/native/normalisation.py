"""The ops of schemas/normalisation.yaml that choose between forms."""

from __future__ import annotations

from nd4j2onnx.errors import ConversionError, warn
from nd4j2onnx.lowering.native import rule
from nd4j2onnx.lowering.tensor import Tensor
from nd4j2onnx.lowering.tracer import Tracer

_LEAST_FUSED_EPSILON = 1.001e-5


@rule
def clip_by_global_norm(g: Tracer, xs: list[Tensor], limit: float) -> list[Tensor]:
    norm = g.reduce_norm2(g.pile(*(g.reduce_norm2(x) for x in xs)))
    factor = g.where(norm > limit, limit / g.where(norm > limit, norm, 1), 1)
    return [*(x * factor for x in xs), norm]


@rule
def fused_batch_norm(
    g: Tracer,
    x: Tensor,
    scale: Tensor,
    offset: Tensor,
    mean: Tensor | None,
    variance: Tensor | None,
    channels_first: bool,
    training: bool,
    epsilon: float,
    release: str,
) -> list[Tensor]:
    if "beta" in release:
        warn("fused_batch_norm gives wrong values in ND4J 1.0.0-beta7. It is converted to a true batch normalisation.")
    channels = 1 if channels_first else x.ndim - 1
    reported = [g.zeroslike(scale)] * 2
    if training:
        mean, variance, corrected = _batch_statistics(g, g.tensor(x, scale.dtype), channels)
        reported = [mean, corrected]
    elif mean is None or variance is None:
        raise ConversionError("it is not training, yet has no mean and variance")
    epsilon = max(epsilon, _LEAST_FUSED_EPSILON)
    return [g.batchnorm(x, mean, variance, scale, offset, epsilon=epsilon, axes=[channels]), *reported]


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
        batch_mean, batch_variance, corrected = _batch_statistics(g, g.tensor(x, scale.dtype), channels)
        running, used = [batch_mean, corrected], [batch_mean, batch_variance]
        # With a factor of 1 the given statistics may be empty.
        if exponential_avg_factor != 1:
            pairs = zip((mean, variance), running, strict=True)
            running = [old * (1 - exponential_avg_factor) + new * exponential_avg_factor for old, new in pairs]
    return [g.batchnorm(x, *used, scale, offset, epsilon=epsilon, axes=[channels]), *running, *used]


def _batch_statistics(g: Tracer, x: Tensor, channels: int) -> tuple[Tensor, Tensor, Tensor]:
    """Each channel's mean, its variance, and its variance with Bessel's correction."""
    others = [axis for axis in range(x.ndim) if axis != channels]
    return g.mean_over(x, axes=others), g.var(x, axes=others, corrected=False), g.var(x, axes=others, corrected=True)
