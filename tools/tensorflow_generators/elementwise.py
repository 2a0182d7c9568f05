"""Ops that work element by element, and control flow."""

import tensorflow as tf
from tensorflow_generators.steps import ANY, BOOL, INTEGERS, NUMBER, REAL, SIGNED, WHOLE, Draw, step

ops = tf.raw_ops


@step(REAL, weight=2)
def smooth(s: Draw):
    return s.of(tf.math, "sin cos atan sinh cosh tanh asinh erf erfc exp expm1 sigmoid softplus log_sigmoid")(s.x)


@step(REAL, weight=2)
def activation(s: Draw):
    if s.chance(0.3):
        return tf.nn.gelu(s.x, s.coin()) if s.coin() else tf.nn.leaky_relu(s.x, s.uniform(-1, 2))
    return s.of(tf.nn, "elu selu softsign silu sigmoid tanh")(s.x)


@step(NUMBER, exact=True, weight=2)
def relu(s: Draw):
    return s.of(tf.nn, "relu relu6")(s.x)


@step(REAL)
def of_positive(s: Draw):
    return s.of(tf.math, "log log1p sqrt rsqrt reciprocal reciprocal_no_nan lgamma digamma")(s.positive())


@step(REAL)
def of_small(s: Draw):
    return s.of(tf.math, "asin acos atanh tan log1p")(s.small()) if s.chance(0.8) else tf.acosh(s.positive() + 1)


@step(SIGNED, exact=True)
def sign(s: Draw):
    return s.of(tf.math, "abs negative sign")(s.x)


@step(REAL, exact=True)
def rounding(s: Draw):
    return s.of(tf.math, "floor ceil round rint is_finite is_nan is_inf")(s.x)


@step(NUMBER, weight=6)
def arithmetic(s: Draw):
    return s.of(tf.math, "add add subtract multiply multiply squared_difference")(*s.operands())


@step(NUMBER, weight=2)
def division(s: Draw):
    divisor = s.like(s.broadcastable(), *((1, 4) if s.known.kind == "u" or s.coin() else (-4, -1)))
    names = "Div FloorDiv FloorMod TruncateDiv TruncateMod Mod" + " RealDiv RealDiv" * (s.known.kind == "f")
    return s.of(ops, names)(x=s.x, y=divisor)


@step(REAL)
def guarded(s: Draw):
    if s.chance(0.3):
        return s.of(tf.math, "xlogy xlog1py")(s.twin(), s.positive())
    return s.of(tf.math, "divide_no_nan multiply_no_nan xdivy atan2 divide")(*s.operands())


@step(SIGNED)
def power(s: Draw):
    if s.known.kind == "f" and s.coin():
        return tf.pow(s.positive(), s.number() if s.coin() else s.like(s.broadcastable()))
    return tf.square(s.x) if s.chance(0.3) else tf.pow(s.x, s.randint(0, 4))


@step(NUMBER, exact=True, weight=2)
def bound(s: Draw):
    if s.chance(0.3):
        return s.of(tf, "clip_by_value")(s.x, s.like([], -2, 0), s.like([], 1, 2))
    return s.of(tf, "maximum minimum")(*s.operands())


@step(NUMBER)
def add_n(s: Draw):
    return tf.add_n([s.x, *(s.twin() for _ in range(s.randint(1, 3)))])


@step(NUMBER, 2)
def bias(s: Draw):
    first = s.coin()
    return ops.BiasAdd(value=s.x, bias=s.like([s.shape[1 if first else -1]]), data_format="NCHW" if first else "NHWC")


@step(NUMBER, exact=True, weight=2)
def comparison(s: Draw):
    return s.of(tf, "less less_equal greater greater_equal equal not_equal")(*s.operands())


@step(BOOL, exact=True, weight=2)
def logic(s: Draw):
    return ~s.x if s.chance(0.2) else s.of(tf.math, "logical_and logical_or logical_xor equal")(*s.operands())


@step(ANY, exact=True, weight=2)
def select(s: Draw):
    if s.coin():
        return tf.where(s.like(s.shape if s.coin() else s.shape[-1:], dtype="bool"), *s.operands())
    return ops.Select(condition=s.like(s.shape[: s.pick(0, 1, s.rank)], dtype="bool"), x=s.x, y=s.twin())


@step(BOOL, exact=True)
def choose(s: Draw):
    dtype = s.word(f"float16 float32 float64 {INTEGERS}")
    return tf.where(s.x, s.like(s.shape, dtype=dtype), s.like(s.broadcastable(), dtype=dtype))


@step(WHOLE, exact=True)
def bits(s: Draw):
    if s.chance(0.4):
        return s.of(tf.bitwise, "left_shift right_shift")(s.x, s.like(s.broadcastable(), 0, s.pick(7, 70)))
    return ~s.x if s.chance(0.2) else s.of(tf.bitwise, "bitwise_and bitwise_or bitwise_xor")(*s.operands())


@step(ANY, weight=4)
def cast(s: Draw):
    dtype = s.word(f"float16 float32 float32 float32 float32 float64 bool {INTEGERS}")
    # C++ leaves a float outside an integer's range undefined.
    if (
        s.known.kind == "f"
        and "int" in dtype
        and not s.known.within(max(tf.as_dtype(dtype).min, -2e9), min(tf.as_dtype(dtype).max, 2e9))
    ):
        return None
    return tf.cast(s.x, dtype)


@step(REAL)
def in_bfloat16(s: Draw):
    narrow = tf.cast(s.x, tf.bfloat16)
    return tf.cast(s.of(tf.math, "abs negative square floor")(narrow) if s.coin() else narrow, s.dtype)


@step(REAL)
def in_complex(s: Draw):
    number = s.of(tf.math, "multiply add subtract")(tf.complex(s.x, s.twin()), tf.complex(s.twin(), s.x))
    return s.of(tf.math, "abs real imag")(tf.math.conj(number) if s.coin() else number)


@step(ANY, exact=True)
def alike(s: Draw):
    return s.of(ops, "ZerosLike OnesLike")(x=s.x) if s.coin() else s.of(tf, "identity stop_gradient")(s.x)


@step(REAL)
def fake_quant(s: Draw):
    low, high = s.uniform(-3, 0.3), s.uniform(0.5, 3)
    return tf.quantization.fake_quant_with_min_max_args(s.x, low, high, s.randint(2, 8), s.coin())


@step(REAL)
def condition(s: Draw):
    test, other = s.like([], dtype="bool") if s.coin() else tf.reduce_sum(s.x) > s.number(), s.twin()
    return tf.cond(test, lambda: tf.tanh(s.x) + other, lambda: s.x * other)


@step(REAL)
def loop(s: Draw):
    turns, other = s.listed(s.randint(0, 3)), s.twin()
    return tf.while_loop(lambda turn, _: turn < turns, lambda turn, y: (turn + 1, tf.tanh(y) + other), (0, s.x))[1]


@step(REAL, 1)
def scan(s: Draw):
    if not s.least(0):
        return None
    return tf.map_fn(tf.tanh, s.x) if s.coin() else tf.scan(lambda total, row: total * 0.5 + row, s.x, reverse=s.coin())
