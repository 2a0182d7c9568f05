"""Reductions, rankings, normalisations and products."""

import tensorflow as tf
from tensorflow_generators.steps import BOOL, NUMBER, REAL, SIGNED, WHOLE, Draw, step

ops = tf.raw_ops


def _reduce(s: Draw, names: str):
    return s.of(tf.math, names)(s.x, None if s.chance(0.15) else s.axes(s.pick(0, 1, 1)), keepdims=s.coin())


@step(NUMBER, weight=3)
def total(s: Draw):
    return _reduce(s, "reduce_sum reduce_sum reduce_mean reduce_mean reduce_prod")


@step(NUMBER, exact=True, weight=2)
def extreme(s: Draw):
    return _reduce(s, "reduce_max reduce_min count_nonzero")


@step(BOOL, exact=True, weight=2)
def truth(s: Draw):
    return _reduce(s, "reduce_any reduce_all")


@step(REAL, 1, weight=2)
def statistic(s: Draw):
    if s.chance(0.2):
        return tf.nn.moments(s.x, s.axes(), keepdims=s.coin()) if s.coin() else tf.nn.l2_loss(s.x)
    return _reduce(s, "reduce_logsumexp reduce_std reduce_variance reduce_euclidean_norm")


@step(NUMBER, 1)
def running(s: Draw):
    return s.of(tf.math, "cumsum cumprod")(s.x, s.axis(), s.coin(), s.coin())


@step(NUMBER, 1, exact=True)
def position(s: Draw):
    return s.of(tf, "argmax argmin")(s.x, s.axis(), s.pick(tf.int32, tf.int64))


@step(NUMBER, 1, exact=True)
def top(s: Draw):
    if s.chance(0.2):
        return ops.NthElement(input=s.x, n=s.randint(0, max(s.least(-1) - 1, 0)), reverse=s.coin())
    return list(tf.math.top_k(s.x, s.listed(s.randint(0, s.least(-1)))))


@step(NUMBER, 1, exact=True)
def sort(s: Draw):
    return s.of(tf, "sort argsort")(s.x, s.axis(), s.word("ASCENDING DESCENDING"))


@step(REAL, 2, 2, exact=True)
def in_top(s: Draw):
    return tf.math.in_top_k(s.indices(max(s.least(1), 1), s.shape[0]), s.x, s.randint(0, 3))


@step(SIGNED, 1, exact=True)
def buckets(s: Draw):
    edges = sorted(s.randint(-4, 4) / 2 for _ in range(s.randint(1, 4)))
    if s.coin():
        return ops.Bucketize(input=s.x, boundaries=edges)
    return tf.searchsorted(tf.sort(s.twin()), s.x, s.word("left right"))


@step(WHOLE, 1, 2, exact=True)
def bincount(s: Draw):
    if not s.known.within(-9, 9):
        return None
    return tf.math.bincount(tf.abs(s.x), minlength=s.pick(None, 4), maxlength=s.pick(None, 5), axis=s.pick(None, -1))


@step(NUMBER, 1)
def segments(s: Draw):
    kind = s.word("sum mean prod max min")
    if s.coin():
        return getattr(tf.math, f"segment_{kind}")(s.x, tf.sort(s.indices(4, s.shape[0])))
    ids = s.like(s.shape[: s.randint(1, s.rank)], -(kind != "mean"), 2, s.word("int32 int64"))
    return getattr(tf.math, f"unsorted_segment_{kind}")(s.x, ids, s.listed(s.randint(3, 4)))


@step(REAL, 1, weight=2)
def softmax(s: Draw):
    return s.of(tf.nn, "softmax log_softmax")(s.x, s.axis() if s.coin() else None)


@step(REAL, 1)
def normalise(s: Draw):
    return tf.math.l2_normalize(s.x, s.axes()) if s.coin() else tf.clip_by_norm(s.x, s.uniform(0.2, 3), s.axes())


@step(REAL, 2, weight=2)
def layer_norm(s: Draw):
    """Written out, as Keras does it."""
    channels = s.shape[-1:]
    own = tf.nn.moments(s.x, s.pick([-1], s.axes()), keepdims=True) if s.coin() else None
    mean, variance = own or (s.like(channels), s.like(channels, 0.3))
    offset, scale = (s.like(channels) if s.chance(0.8) else None for _ in range(2))
    return tf.nn.batch_normalization(s.x, mean, variance, offset, scale, s.pick(1e-12, 1e-5, 1e-3))


@step(REAL, 2, 3)
def cross_entropy(s: Draw):
    if s.chance(0.3):
        return tf.nn.sparse_softmax_cross_entropy_with_logits(s.indices(max(s.least(-1), 1), *s.shape[:-1]), s.x)
    return s.of(tf.nn, "softmax_cross_entropy_with_logits sigmoid_cross_entropy_with_logits")(
        s.like(s.shape, 0, 1), s.x
    )


@step(NUMBER, 2, 4, weight=4)
def matmul(s: Draw):
    turn_x, turn_y = s.chance(0.25), s.chance(0.25)
    sizes = [s.shape[-2 if turn_x else -1], s.pick(0, 1, 2, 3, 3, 4, 4)]
    batch = [1 if s.chance(0.3) else size for size in s.shape[:-2]] * s.coin()
    product = tf.matmul(s.x, s.weights(*batch, *(sizes[::-1] if turn_y else sizes)), turn_x, turn_y)
    return product + s.weights(sizes[1]) if s.coin() else product


@step(NUMBER, 1, 4)
def tensordot(s: Draw):
    axes = [axis % s.rank for axis in s.axes()]
    return tf.tensordot(s.x, s.weights(*(s.shape[axis] for axis in axes), 2), [axes, list(range(len(axes)))])


@step(SIGNED, 1, 4)
def einsum(s: Draw):
    sizes = dict(zip("abcd", s.shape, strict=False)) | {"z": s.randint(1, 3)}
    theirs, kept = ("".join(s.sample(list(sizes), s.randint(0, len(sizes)))) for _ in range(2))
    mine = "abcd"[: s.rank]
    result = "".join(letter for letter in kept if letter in mine + theirs)
    return tf.einsum(f"{mine},{theirs}->{result}", s.x, s.weights(*map(sizes.get, theirs)))


@step(REAL, 2, 3)
def solver(s: Draw):
    if not s.known.fixed(-1) or s.shape[-1] > 6:
        return None
    unit = tf.tanh(s.x) * 0.5
    matrix = tf.matmul(unit, unit, transpose_a=True) + tf.eye(s.shape[-1], dtype=s.dtype)
    if s.coin():
        return s.of(tf.linalg, "cholesky inv det logdet")(matrix)
    return s.of(tf.linalg, "solve triangular_solve")(matrix, s.like([*s.shape[:-2], s.shape[-1], 2]), adjoint=s.coin())


@step(REAL, 1, 3)
def spectrum(s: Draw):
    return s.of(tf.math, "abs real imag")(tf.signal.rfft(s.x, [s.randint(1, 9)])) if s.least(-1) else None
