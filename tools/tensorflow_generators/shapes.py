"""Ops that move, pick or make elements."""

import math

import tensorflow as tf
from tensorflow_generators.samples import Dynamic
from tensorflow_generators.steps import ANY, NUMBER, SIGNED, WHOLE, Draw, step

ops = tf.raw_ops


@step(ANY, 2, exact=True, weight=4)
def transpose(s: Draw):
    return tf.transpose(s.x, s.sample(range(s.rank), s.rank))


@step(ANY, exact=True, weight=3)
def reshape(s: Draw):
    fixed = [size for size in s.shape if not isinstance(size, Dynamic)]
    if s.coin():
        s.shuffle(fixed)
    cut = s.randint(0, len(fixed))
    sizes = [math.prod(fixed[:cut]), *fixed[cut:]]
    if not s.known.fixed() or s.coin():
        sizes[0] = -1
    return tf.reshape(s.x, s.listed(sizes if s.chance(0.7) else sizes[::-1], s.word("int32 int64")))


@step(ANY, 1, exact=True, weight=2)
def reshape_by_shape(s: Draw):
    shape, cut = tf.shape(s.x), s.randint(0, s.rank)
    if s.coin():
        return tf.reshape(s.x, [shape[axis] for axis in s.sample(range(s.rank), s.rank)])
    return tf.reshape(s.x, tf.concat([shape[:cut], [tf.reduce_prod(shape[cut:]) if s.coin() else -1]], 0))


@step(ANY, 0, 4, exact=True)
def expand(s: Draw):
    return tf.expand_dims(s.x, s.randint(-s.rank - 1, s.rank))


@step(ANY, 1, exact=True)
def squeeze(s: Draw):
    ones = [axis - s.rank * s.coin() for axis in range(s.rank) if s.shape[axis] == 1]
    return tf.squeeze(s.x, s.sample(ones, s.randint(1, len(ones)))) if ones else None


@step(ANY, 1, exact=True)
def tile(s: Draw):
    return tf.tile(s.x, s.listed([s.pick(1, 1, 1, 2, 2, 3, 0) for _ in s.shape]))


@step(ANY, 1, 4, exact=True)
def repeat(s: Draw):
    axis = s.axis()
    return tf.repeat(s.x, s.randint(0, 3) if s.coin() else s.like([s.shape[axis]], 0, 2, "int32"), axis)


@step(ANY, 0, 4, exact=True)
def broadcast(s: Draw):
    return tf.broadcast_to(s.x, tf.broadcast_dynamic_shape(tf.shape(s.x), tf.shape(s.like(s.broadcastable()))))


@step(ANY, 1, exact=True)
def reverse(s: Draw):
    axes = s.axes(0)
    return tf.reverse(s.x, axes) if s.coin() else tf.roll(s.x, s.listed(s.several(len(axes), -7, 7)), axes)


@step(ANY, 2, exact=True)
def reverse_sequence(s: Draw):
    time, batch = s.sample(range(s.rank), 2)
    return tf.reverse_sequence(s.x, s.indices(s.least(time) + 1, s.shape[batch]), time, batch)


@step(ANY, 1, exact=True, weight=2)
def pad(s: Draw):
    mode = s.word("CONSTANT CONSTANT REFLECT SYMMETRIC")
    room = [2 if mode == "CONSTANT" else min(2, s.least(axis) - (mode == "REFLECT")) for axis in range(s.rank)]
    margins = s.listed([s.several(2, 0, max(most, 0) * s.coin()) for most in room])
    return tf.pad(s.x, margins, mode, s.number() if mode == "CONSTANT" and s.coin() else 0)


@step(ANY, 1, exact=True, weight=2)
def concat(s: Draw):
    axis = s.axis()
    others = [s.twin() if s.coin() else s.like(s.resized(axis, s.randint(0, 3))) for _ in range(s.randint(1, 2))]
    return tf.concat(s.sample([s.x, *others], len(others) + 1), axis)


@step(ANY, 0, 4, exact=True)
def stack(s: Draw):
    return tf.stack([s.x, *(s.twin() for _ in range(s.randint(0, 2)))], s.randint(-s.rank - 1, s.rank))


@step(ANY, 1, exact=True)
def split(s: Draw):
    axis = s.axis()
    if s.known.fixed(axis) and 0 < s.shape[axis] < 5 and s.coin():
        return tf.unstack(s.x, s.shape[axis], axis)
    sizes = s.sample([s.randint(0, s.least(axis)), -1], 2)
    return tf.split(s.x, s.randint(1, 3) if s.coin() else s.listed(sizes), axis)


@step(ANY, 1, exact=True)
def box(s: Draw):
    begin = [s.randint(0, s.least(axis)) * s.coin() for axis in range(s.rank)]
    sizes = [-1 if s.coin() else s.randint(0, s.least(axis) - start) for axis, start in enumerate(begin)]
    return tf.slice(s.x, s.listed(begin), s.listed(sizes))


@step(ANY, 1, exact=True, weight=4)
def index(s: Draw):
    def end():
        return None if s.coin() else s.listed(s.randint(-7, 7)) if s.chance(0.3) else s.randint(-4, 4)

    def item(axis):
        if s.least(axis) and s.chance(0.25):
            return s.randint(-s.least(axis), s.least(axis) - 1)
        return slice(None) if s.chance(0.3) else slice(end(), end(), s.pick(None, None, 2, 3, -1, -2))

    before = s.randint(0, s.rank)
    after = s.randint(0, s.rank - before) * s.coin()
    items = [*map(item, range(before)), *[...] * (after > 0), *map(item, range(-after, 0))]
    if s.rank < 5 and s.chance(0.25):
        items.insert(s.randint(0, len(items)), None)
    return s.x[tuple(items)]


@step(ANY, 1, 4, exact=True, weight=2)
def gather(s: Draw):
    axis = s.randrange(s.rank)
    # Every index is out of range there. TensorFlow lets that pass if the result is empty.
    if not s.least(axis):
        return None
    batch = s.randint(0, axis) * s.coin()
    where = s.indices(s.least(axis), *s.shape[:batch], *s.several(s.randint(0, 2), s.pick(0, 1, 1), 3))
    return tf.gather(s.x, where, axis=axis - s.rank * s.coin(), batch_dims=batch)


def _points(s: Draw, depth: int, count: int):
    """Distinct, since the last of several writes to one place need not win."""
    points = {tuple(s.randrange(max(s.least(axis), 1)) for axis in range(depth)) for _ in range(count)}
    return s.sample(sorted(points), len(points))


@step(ANY, 1, exact=True)
def gather_nd(s: Draw):
    return tf.gather_nd(s.x, s.listed(_points(s, s.randint(1, s.rank), 3), s.word("int32 int64")))


@step(NUMBER, 1)
def scatter(s: Draw):
    depth, kind = s.randint(1, s.rank), s.word("add sub min max update")
    points = _points(s, depth, 3) * (1 if kind == "update" else s.randint(1, 2))
    updates = s.like([len(points), *s.shape[depth:]])
    return getattr(tf, f"tensor_scatter_nd_{kind}")(s.x, s.listed(points, s.word("int32 int64")), updates)


@step(NUMBER, 1)
def scatter_into_zeros(s: Draw):
    return tf.scatter_nd(s.like([s.shape[0], 1], 0, 3, "int32"), s.x, tf.concat([[4], tf.shape(s.x)[1:]], 0))


@step(ANY, 1, exact=True)
def mask(s: Draw):
    if s.coin():
        return tf.where(s.x)
    axis = s.randrange(s.rank)
    return tf.boolean_mask(s.x, s.like([s.shape[axis]], dtype="bool"), axis)


@step(ANY, 1, exact=True)
def partition(s: Draw):
    return tf.dynamic_partition(s.x, s.like(s.shape[: s.randint(1, s.rank)], 0, 1, "int32"), 2)


@step(NUMBER, 1, 1, exact=True, weight=2)
def unique(s: Draw):
    return list(s.of(tf, "unique unique_with_counts")(s.x) if s.chance(0.7) else ops.ListDiff(x=s.x, y=s.like([3])))


@step(ANY, 2, exact=True)
def band(s: Draw):
    return tf.linalg.band_part(s.x, s.listed(s.randint(-1, s.least(-2))), s.listed(s.randint(-1, s.least(-1))))


@step(NUMBER, 1, 4, exact=True)
def diagonal(s: Draw):
    if s.rank == 1 or s.chance(0.3):
        return tf.linalg.diag(s.x, k=s.randint(-2, 2), padding_value=s.number())
    part = tf.linalg.diag_part(s.x, k=(offset := s.randint(-1, 1)))
    return part if s.coin() else tf.linalg.set_diag(s.x, part + part, k=offset)


@step(ANY, exact=True)
def measure(s: Draw):
    return (
        tf.fill(tf.shape(s.x), s.number()) if s.chance(0.3) else s.of(tf, "shape size")(s.x, s.pick(tf.int32, tf.int64))
    )


@step(SIGNED, 1)
def ramp(s: Draw):
    return s.x * tf.cast(tf.range(tf.shape(s.x)[-1]), s.dtype)


@step(WHOLE, 0, 3, exact=True)
def one_hot(s: Draw):
    dtype = s.word("float16 float32 float64 int32 int64 uint8")
    on, off = s.like([], dtype=dtype), s.like([], dtype=dtype)
    return tf.one_hot(s.x, s.randint(0, 5), on, off, s.randint(-1, s.rank))


@step(WHOLE, 1, 2, exact=True)
def sequence_mask(s: Draw):
    return tf.sequence_mask(s.x, s.pick(None, 4)) if s.known.within(-9, 9) else None
