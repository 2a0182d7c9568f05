"""Whole functions: control flow, tensor lists and Keras layers."""

from __future__ import annotations

from collections.abc import Callable

import keras
import numpy as np
import tensorflow as tf
from tensorflow.python.ops import list_ops
from tensorflow_recording.functions import FORMS, case

v1 = tf.compat.v1


def weights(*shape: int) -> tf.Tensor:
    return tf.constant(np.random.default_rng(len(shape)).uniform(-1, 1, shape), tf.float32)


@case((None, 2))
def cond_nested(x):
    def inner():
        return tf.cond(tf.shape(x)[0] > 2, lambda: (x * 2, tf.constant(1)), lambda: (x, tf.constant(2)))

    return tf.cond(tf.reduce_sum(x) > 0, inner, lambda: (x[:1], tf.constant(3)))


@case((None, 2), gradient=True)
def cond_twice(x):
    positive = tf.reduce_sum(x) > 0
    y = tf.cond(positive, lambda: tf.tanh(x), lambda: x * x)
    return tf.cond(positive, lambda: y + tf.stop_gradient(x), lambda: y * 3)


@case((None, 2))
def switch_case(x):
    branches = [lambda: x + 1, lambda: x * 2, lambda: -x, lambda: x * x]
    return [tf.switch_case(tf.shape(x)[0] - shift, branches) for shift in (1, 3, 4)]


@case((None, 2), forms=("lowered",))
def switch_case_nested(x):
    def inner():
        return tf.switch_case(tf.shape(x)[0] - 4, [lambda: (x, x * 3), lambda: (tf.ones([1, 2]), -x)])

    def turn(i, y):
        return i + 1, tf.switch_case(i, [lambda: y + x, lambda: y * 2, lambda: tf.sin(y)])

    pair = tf.switch_case(tf.shape(x)[0] - 3, [lambda: (x + 1, x), lambda: (x, x * x), inner])
    return *pair, tf.while_loop(lambda i, y: i < 4, turn, (0, x))[1]


@case((None, 2))
def gather_uneven_rows(x):
    def turn(i, rows):
        return i + 1, rows.write(i, tf.boolean_mask(x, x[:, 0] > x[i, 1]))

    rows = tf.TensorArray(tf.float32, tf.shape(x)[0], infer_shape=False)
    rows = tf.while_loop(lambda i, rows: i < tf.shape(x)[0], turn, (0, rows))[1]
    return rows.concat(), rows.size()


@case((None, 2), forms=("v1", "functional"))
def gather_and_stack(x):
    rows = tf.TensorArray(tf.float32, 3, infer_shape=False, clear_after_read=False)
    rows = tf.while_loop(lambda i, rows: i < 3, lambda i, rows: (i + 1, rows.write(i, x * x[i])), (0, rows))[1]
    return rows.concat(), rows.stack()


@case((None, None), forms=("functional", "lowered"))
def gather_uneven_sometimes(x):
    def turn(i, rows):
        return i + 1, tf.cond(i % 2 == 0, lambda: rows.write(rows.size(), x[:i] * 2), lambda: rows)

    rows = tf.TensorArray(tf.float32, 0, dynamic_size=True, infer_shape=False).write(0, x[:1])
    rows = tf.while_loop(lambda i, rows: i < tf.shape(x)[0], turn, (0, rows))[1]
    return rows.concat(), rows.read(2), rows.write(1, x).concat()


@case((None, 2), forms=("functional", "lowered"))
def complex_through_control_flow(x):
    z = tf.complex(x, x * x)
    chosen = tf.cond(x[0, 0] > 0, lambda: z * z, lambda: tf.signal.fft(z))
    last = tf.while_loop(lambda i, w: i < 3, lambda i, w: (i + 1, w * z + (1 - 2j)), (0, chosen))[1]
    return tf.math.real(last), tf.math.imag(last)


@case((None, 40), forms=("functional",), gradient=True)
def signal_features(x):
    spectra = tf.signal.stft(x, 12, 5, 16)
    again = tf.signal.inverse_stft(spectra * tf.cast(tf.abs(spectra), tf.complex64), 12, 5, 16)
    return again, tf.signal.mfccs_from_log_mel_spectrograms(tf.abs(spectra)), tf.signal.idct(x[:, :7], norm="ortho")


@case((None, 2))
def while_until_large(x):
    return tf.while_loop(lambda n, y: tf.reduce_sum(y) < 500, lambda n, y: (n + 1, y * y + 1), (0, x))


@case((None, 2))
def while_growing(x):
    invariants = tf.TensorShape([]), tf.TensorShape([None, 2])
    return tf.while_loop(
        lambda i, y: i + 8 > tf.shape(y)[0], lambda i, y: (i + 1, tf.concat([y, x], 0)), (0, x), invariants
    )


@case((None, 2))
def while_nested_with_cond(x):
    def row(i, total):
        def cell(j, part):
            return j + 1, tf.cond(x[i, j] > 0, lambda: part + x[i, j], lambda: part * 0.5)

        return i + 1, tf.while_loop(lambda j, _: j < 2, cell, (0, total))[1]

    return tf.while_loop(lambda i, _: i < tf.shape(x)[0], row, (1, 1.0))


@case((None, 2))
def while_in_cond(x):
    def repeated():
        return tf.while_loop(lambda i, y: i < tf.shape(x)[0] - 3, lambda i, y: (i + 1, y + x), (0, x))[1]

    return tf.cond(tf.reduce_sum(x * x) > 0, repeated, lambda: x)


@case((None, None, 2), gradient=True)
def scan(x):
    return tf.scan(lambda h, item: tf.tanh(h @ weights(2, 2) + item), x, tf.zeros_like(x[0]))


@case((None, 2))
def scan_reversed(x):
    return tf.scan(lambda total, item: total * 0.5 + item, x, reverse=True)


@case((None, 3))
def map_nested(x):
    return tf.map_fn(lambda row: tf.map_fn(tf.exp, row) * tf.reduce_sum(row), x)


@case((None, 2))
def map_nothing(x):
    return tf.map_fn(tf.exp, tf.zeros([tf.shape(x)[0] - 3, 2]))


@case((None, 2), gradient=True)
def list_read_back(x):
    first = tf.TensorArray(tf.float32, 5, clear_after_read=False).write(0, x)
    return tf.while_loop(lambda i, _: i < 5, lambda i, a: (i + 1, a.write(i, tf.sin(a.read(i - 1)))), (1, first))[
        1
    ].stack()


@case((None, 2))
def list_growing_in_cond(x):
    def keep(i, n, kept):
        return i + 1, *tf.cond(x[i, 0] > x[0, 0] - 0.1, lambda: (n + 1, kept.write(n, x[i])), lambda: (n, kept))

    empty = tf.TensorArray(tf.float32, 0, dynamic_size=True)
    kept = tf.while_loop(lambda i, *_: i < tf.shape(x)[0], keep, (0, 0, empty))[2]
    return kept.stack(), kept.size()


@case((None, 2), forms=("v1", "functional"))
def list_filled_until(x):
    def step(i, y, seen):
        return i + 1, y * y + 1, seen.write(i, y)

    empty = tf.TensorArray(tf.float32, 0, dynamic_size=True)
    seen = tf.while_loop(lambda i, y, _: tf.reduce_sum(y) < 500, step, (0, x, empty))[2]
    return seen.concat()


@case((4, 2), forms=("v1", "functional"))
def list_pieces(x):
    pieces = tf.TensorArray(tf.float32, 2, infer_shape=False, clear_after_read=False).split(x, [1, 3])
    shuffled = tf.TensorArray(tf.float32, 4, clear_after_read=False).scatter(tf.argsort(x[:, 0]), x)
    return pieces.read(1), pieces.concat(), shuffled.gather([3, 0]), shuffled.stack()


@case((None, 2), forms=("functional",))
def list_as_stack(x):
    def push(i, pushed):
        return i + 1, list_ops.tensor_list_push_back(pushed, x[i] * 2)

    pushed = tf.while_loop(lambda i, _: i < tf.shape(x)[0], push, (0, list_ops.empty_tensor_list([2], tf.float32)))[1]
    rest, last = list_ops.tensor_list_pop_back(pushed, tf.float32)
    return last, list_ops.tensor_list_stack(list_ops.tensor_list_resize(rest, 4), tf.float32)


@case((None, 4), forms=("functional",), gradient=True)
def calls(x):
    halves = tf.function(lambda y: tf.split(y, 2, axis=1)[::-1])
    largest = tf.function(lambda y: tf.math.top_k(halves(y)[0], 1))
    values, indices = largest(x)
    return values * halves(tf.tanh(x))[1], indices


@case((None, 2), forms=("v1",))
def checks_and_defaults(x):
    scale = v1.placeholder_with_default(2.0, [], "scale")
    with tf.control_dependencies([v1.assert_less(x, 9.0)]):
        return tf.ensure_shape(tf.debugging.check_numerics(tf.stop_gradient(x) * scale, "x"), [None, 2])


@case((2, 3), forms=("v1",))
def short_constants(x):
    dtypes = tf.float16, tf.float64, tf.int8, tf.uint16, tf.int64, tf.uint32, tf.bool
    listed = [v1.constant([True, False] if dtype == tf.bool else [7, 3], dtype, [2, 3]) for dtype in dtypes]
    return [x + v1.constant(0.5, shape=[2, 3]), tf.zeros([0, 3]), *listed]


@case((None, 3), forms=("v1",))
def searching(x):
    rows, rounded = tf.sort(tf.round(x * 2)), tf.round(x * 3)
    found = [
        tf.searchsorted(rows, rounded, side, out_type) for side, out_type in (("left", tf.int32), ("right", tf.int64))
    ]
    buckets = [
        tf.raw_ops.Bucketize(input=each, boundaries=[-1, 0.5, 2]) for each in (rounded, tf.cast(rounded, tf.int32))
    ]
    return [*found, *buckets, tf.unravel_index(tf.reshape(found[0], [-1]) * 3, [2, 2, 3])]


@case((None, 6), forms=("v1",))
def counting(x):
    bins = tf.cast(tf.abs(x) * 4, tf.int32)
    settings = {"axis": -1}, {"axis": -1, "binary_output": True}, {"weights": x}
    return [tf.math.bincount(bins, maxlength=4, **each) for each in settings]


@case((None, 2), forms=("functional",), gradient=True)
def while_maybe_never(x):
    return tf.while_loop(lambda i, y: i < tf.shape(x)[0] - 3, lambda i, y: (i + 1, tf.sin(y) * x), (0, x))[1]


@case((None, 2), forms=("functional",))
def stateful_bodies(x):
    def checked(y):
        with tf.control_dependencies([tf.raw_ops.Assert(condition=tf.size(y) > 0, data=[y])]):
            return y * 2

    chosen = tf.cond(x[0, 0] > 0, lambda: checked(x), lambda: x + 1)
    switched = tf.switch_case(tf.shape(x)[0] - 3, [lambda: checked(x), lambda: -x])
    repeated = tf.while_loop(lambda y: tf.reduce_sum(y * y) < 99, lambda y: [checked(y)], [x])
    return chosen, switched, repeated, tf.function(checked)(x)


@case((None, 2), forms=("functional",))
def cond_with_fake_parameter(x):
    def fake():
        return x, tf.raw_ops.FakeParam(dtype=tf.float32, shape=[None, 2])

    return tf.cond(x[0, 0] > 0, lambda: (x * 2, tf.sin(x)), fake)[0]


def recurrent(name: str, layers: Callable[[], list], steps: int | None = 4, forms: tuple[str, ...] = FORMS[1:]) -> None:
    def function(x):
        if not built:
            with tf.init_scope():
                built.append(keras.Sequential([keras.Input((steps, 2)), *layers()]))
        return built[0](x)

    built: list[keras.Model] = []
    function.__name__ = name
    case((None, steps, 2), forms=forms)(function)


L = keras.layers
recurrent("lstm", lambda: [L.LSTM(3, return_sequences=True), L.LSTM(2, use_bias=False)])
recurrent("lstm_bidirectional", lambda: [L.Bidirectional(L.LSTM(3, return_sequences=True))], None, ("functional",))
recurrent("lstm_relu", lambda: [L.LSTM(3, activation="relu")], None, ("functional",))
recurrent("lstm_masked", lambda: [L.ReLU(), L.Masking(), L.LSTM(3, return_sequences=True)], None, ("functional",))
recurrent("gru", lambda: [L.GRU(3, return_sequences=True), L.SimpleRNN(2)], None)


@case((None, 37, 16), (None, 19, 3), (None, 11), forms=("functional",))
def sums_that_decide_levels(cube, narrow, rows):
    """Only the last bits of each sum are quantised, so any other order of its terms gives other levels."""
    sums = [tf.reduce_sum(cube, 1), tf.reduce_mean(cube, [0, 1], keepdims=True), tf.reduce_sum(narrow, 1)]
    sums += [tf.reduce_sum(rows, 0), tf.reduce_sum(tf.reshape(cube, [-1, 16])[:30, :11], 0)]
    last_bits = [each * 2.0**18 - tf.floor(each * 2.0**18) for each in sums]
    quantised = [tf.quantization.quantize(each, 0.0, 1.0, tf.quint8) for each in last_bits]
    return [tf.quantization.dequantize(*each) for each in quantised]


@case((None, 3, 8), forms=("functional",))
def transformer_idioms(x):
    """Each spelling of GELU, and of layer normalisation on values with a large mean."""
    gain, bias, raised = weights(8), weights(2, 8)[1], x + 30
    mean, variance = tf.nn.moments(raised, [-1], keepdims=True)
    keras_mean, keras_variance = keras.ops.moments(2 * raised, [2], keepdims=True)
    return [
        tf.nn.gelu(5 * x),
        -tf.nn.gelu(4 * x, approximate=True),
        x * 0.5 * (1 + tf.math.erf(x * 0.5**0.5)),
        tf.nn.batch_normalization(raised, mean, variance, bias, gain, 1e-12),
        (raised - mean) / tf.sqrt(variance + 1e-5) * gain + bias,
        (2 * raised - keras_mean) * (tf.math.rsqrt(keras_variance + 1e-3) * gain),
    ]


@case((None, 2), forms=("functional",))
def gelu_with_a_shared_tail(x):
    tail = tf.math.erfc(-(far := x * 5) * 0.5**0.5)
    return 0.5 * far * tail, tf.math.log(tail)


@case((None, 2), forms=("functional",))
def while_to_extreme_bounds(x):
    """The distance from each counter to its bound does not fit in int64."""
    size = tf.shape(x, tf.int64)[0]
    most = tf.int64.max - size // 100

    def run(first, stride, holds):
        return tf.while_loop(holds, lambda i, y: (i + stride, y * 2 + 1), (first, x), maximum_iterations=4)

    return [
        run(tf.constant(0, tf.int64), 1, lambda i, y: i <= most),
        run(size, -1, lambda i, y: i > tf.int64.min),
        run(-size, -1, lambda i, y: i >= most),
        run(-size, 1, lambda i, y: i < most),
        run(size, -1, lambda i, y: i >= 3),
    ]
