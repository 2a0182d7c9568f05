"""The ops of schemas/normalisation.yaml that choose between forms."""

from __future__ import annotations

from nd4j2onnx.errors import ConversionError, warn
from nd4j2onnx.lowering.native import rule
from nd4j2onnx.lowering.tensor import Tensor
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.builtins import wrap

# ND4J has no epsilon. This one, near the least normal float, only keeps 0 / 0 out of a constant row.
_VANISHING_EPSILON = 1e-37
_LEAST_FUSED_EPSILON = 1.001e-5


@rule
def layer_norm(
    g: Tracer, x: Tensor, gain: Tensor, bias: Tensor | None, axes: list[int] | None, channels_first: bool
) -> Tensor:
    channels = wrap(1 if channels_first else -1, x)
    over_last_axis = wrap(axes, x) == [channels] == [x.ndim - 1]
    if over_last_axis and x.dtype == "float32" and g.opset >= 17 and not g.differentiated(x, gain, bias):
        vectors = [g.tensor(each, x.dtype) for each in (gain, bias) if each is not None]
        return g.LayerNormalization(x, *vectors, epsilon=_VANISHING_EPSILON)
    scaled = g.standardize(x, axes=axes) * g.along_axis(gain, x, axis=channels)
    return scaled if bias is None else scaled + g.along_axis(bias, x, axis=channels)


@rule
def clip_by_global_norm(g: Tracer, xs: list[Tensor], limit: float) -> list[Tensor]:
    norm = g.reduce_norm2(g.pile(*(g.reduce_norm2(x) for x in xs)))
    factor = g.where(norm > limit, limit / g.where(norm > limit, norm, 1), 1)
    return [*(x * factor for x in xs), norm]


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
