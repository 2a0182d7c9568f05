"""Loops that become LSTM, GRU and RNN nodes, and some that only look as if they could."""

from __future__ import annotations

from unittest import mock

import keras
import numpy as np
import tensorflow as tf
from keras.src.backend.tensorflow import rnn as keras_rnn
from tensorflow_recording.functions import case

L = keras.layers
RANDOM = np.random.default_rng(0)
LAYERS = [
    L.LSTM(3, return_sequences=True, return_state=True, activation="softsign"),
    L.LSTM(3, return_sequences=True, zero_output_for_mask=True, go_backwards=True),
    L.GRU(3, return_sequences=True, return_state=True, reset_after=False, bias_initializer="random_normal"),
    L.GRU(3, bias_initializer="random_normal"),
    L.SimpleRNN(3, return_sequences=True, activation="relu", bias_initializer="random_normal"),
]
LSTM_SHAPES, GRU_SHAPES = [(2, 12), (3, 12), (12,)], [(2, 9), (3, 9), (2, 9)]
HARD_LAYERS = [kind(3, recurrent_activation="hard_sigmoid", kernel_initializer="ones") for kind in (L.LSTM, L.GRU)]
for layer in LAYERS + HARD_LAYERS:
    layer.build((None, None, 2))


def weights(*shape: int) -> tf.Tensor:
    return tf.constant(RANDOM.uniform(-1, 1, shape), tf.float32)


def lengths_of(x):
    """0 for the first example, then 1 more for each."""
    return tf.minimum(tf.range(tf.shape(x)[0]), tf.shape(x)[1])


@case((None, 6, 2), forms=("functional",))
def gaps_in_sequences(x):
    mask = (x[:, :, 0] > -0.3) & (lengths_of(x)[:, None] > 0)
    h = tf.tile(x[:, 0, :1], [1, 3])
    states = [[h, -h], None, [h], None, [h]]
    return tf.nest.flatten([each(x, mask=mask, initial_state=s) for each, s in zip(LAYERS, states, strict=True)])


@case((None, 5, 2), forms=("v1",))
def stacked_cells(x):
    """As dynamic_rnn unrolls a MultiRNNCell with sequence lengths: an LSTM with peepholes, then a hard GRU."""
    lengths, steps = lengths_of(x), tf.transpose(x, [1, 0, 2])
    zeros = tf.zeros([tf.shape(x)[0], 3])
    kernel, bias, peepholes = weights(5, 12), weights(12), [weights(3) for _ in range(3)]
    gates, candidate = weights(6, 6), weights(6, 3)

    def hard(value):
        return tf.clip_by_value(0.2 * value + 0.5, 0, 1)

    def body(time, outputs, c, h, top):
        i, j, f, o = tf.split(tf.concat([tf.gather(steps, time), h], 1) @ kernel + bias, 4, 1)
        next_c = tf.sigmoid(f + 1 + peepholes[0] * c) * c + tf.sigmoid(i + peepholes[1] * c) * tf.tanh(j)
        next_h = tf.sigmoid(o + peepholes[2] * next_c) * tf.tanh(next_c)
        r, z = tf.split(hard(tf.concat([next_h, top], 1) @ gates), 2, 1)
        next_top = z * top + (1 - z) * tf.tanh(tf.concat([next_h, r * top], 1) @ candidate)
        pairs = (zeros, next_top), (c, next_c), (h, next_h), (top, next_top)
        output, *state = (tf.compat.v1.where(time >= lengths, old, new) for old, new in pairs)
        return time + 1, outputs.write(time, output), *state

    first = [0, tf.TensorArray(tf.float32, 5), zeros + 0.5, zeros - 0.25, zeros]
    _, outputs, *state = tf.while_loop(lambda time, *_: time < 5, body, first)
    return [outputs.stack(), *state]


@case((None, 4, 2), forms=("functional",))
def nearly_a_cell(x):
    steps, zeros = tf.transpose(x, [1, 0, 2]), tf.zeros_like(x[:, 0])
    w, r, scale = weights(2, 2), weights(2, 2), weights(2)
    cells = [
        lambda step, h: tf.tanh(step @ w + h @ r + h * scale),
        lambda step, h: tf.tanh(step @ w + h @ r + step * h),
        lambda step, h: tf.tanh(step @ w + h @ r) * 2,
        lambda step, h: tf.tanh(step @ w + h @ r + (step @ r)[:, :1]),
        lambda step, h: tf.where(step > 0, tf.tanh(step @ w + h @ r), h),
    ]

    def run(cell):
        return tf.while_loop(lambda t, h: t < 4, lambda t, h: (t + 1, cell(tf.gather(steps, t), h)), [0, zeros])[1]

    return [run(cell) for cell in cells]


@case((None, 4, 2), forms=("functional",))
def hard_gates(x):
    return [each(3 * x) for each in HARD_LAYERS]


@case((None, 4, 2), forms=("functional",))
def cells_without_steps(x):
    steps, first = tf.transpose(x, [1, 0, 2]), x[:, 0]
    count = tf.cast(tf.reduce_sum(x) > 1e9, tf.int32)
    w, r = [weights(2, 2) for _ in range(4)], [weights(2, 2) for _ in range(4)]

    def gate(at, t, h, activation=tf.sigmoid):
        return activation(steps[t] @ w[at] + h @ r[at])

    def rnn(t, h):
        return t + 1, gate(0, t, h, tf.tanh)

    def gru(t, h):
        z = gate(0, t, h)
        return t + 1, z * h + (1 - z) * gate(2, t, gate(1, t, h) * h, tf.tanh)

    def lstm(t, h, c):
        c = gate(0, t, h) * c + gate(1, t, h) * gate(2, t, h, tf.tanh)
        return t + 1, gate(3, t, h) * tf.tanh(c), c

    loops = (rnn, [first]), (gru, [first]), (lstm, [first, -first])
    return [each for body, state in loops for each in tf.while_loop(lambda t, *_: t < count, body, [0, *state])[1:]]


def fixed(*shapes: tuple[int, ...]) -> list[np.ndarray]:
    """The same weights in every trace, whichever cases are recorded."""
    return [np.random.default_rng([at, *each]).uniform(-1, 1, each).astype("f") for at, each in enumerate(shapes)]


@case((None, None, 2), gradient=True)
def cell_scanned_backwards(x):
    w, r, bias = fixed((2, 2), (2, 2), (2,))
    return tf.scan(lambda h, step: tf.tanh(step @ w + h @ r + bias), x, tf.zeros_like(x[0]), reverse=True)


@case((None, None, 2), forms=("v1", "functional"))
def scans_from_an_element(x):
    """Their loops start at the second element, and over x[:1] they take no turn."""
    w, r = fixed((2, 2), (2, 2))
    steps = (lambda h, step: tf.tanh(step @ w + h @ r), lambda total, step: total * 0.5 + step)
    return [tf.scan(step, each, reverse=reverse) for step in steps for each in (x, x[:1]) for reverse in (False, True)]


@case((None, 2), forms=("v1", "functional"))
def counters_and_bounds(x):
    """Each comparison, from either side, and a list of which a loop fills only the middle."""
    count = tf.shape(x)[0]
    loops = [
        (1, 1, lambda i: i <= count - 2),
        (1, 1, lambda i: count - 2 >= i),
        (count - 2, -1, lambda i: i > 0),
        (count - 1, -1, lambda i: tf.less_equal(4, i)),
        (count - 1, -1, lambda i: tf.logical_and(tf.less(0, i), i >= count - 3)),
        (count - 2, -1, lambda i: tf.logical_and(i < 2, i >= 0)),
    ]

    def run(first, stride, holds):
        def body(i, total, items):
            return i + stride, total * 0.5 + x[i], items.write(i, total)

        items = tf.TensorArray(tf.float32, count, element_shape=[2])
        last, total, items = tf.while_loop(lambda i, *_: holds(i), body, [first, x[0], items])
        return last, total, items.stack()

    return [each for loop in loops for each in run(*loop)]


@case((None, 5, 2), forms=("v1",))
def projected_cells(x):
    """TensorFlow 1's LSTMCell with num_proj: from zeros, from a state, and with a narrow projection."""
    lengths, steps = lengths_of(x), tf.transpose(x, [1, 0, 2])

    def run(width, start):
        kernel, bias, projection = fixed((2 + width, 16), (16,), (4, width))

        def body(time, outputs, c, h):
            i, j, f, o = tf.split(tf.concat([tf.gather(steps, time), h], 1) @ kernel + bias, 4, 1)
            next_c = tf.sigmoid(f + 1) * c + tf.sigmoid(i) * tf.tanh(j)
            next_h = (tf.sigmoid(o) * tf.tanh(next_c)) @ projection
            pairs = (zeros, next_h), (c, next_c), (h, next_h)
            output, *state = (tf.compat.v1.where(time >= lengths, old, new) for old, new in pairs)
            return time + 1, outputs.write(time, output), *state

        zeros = tf.zeros([tf.shape(x)[0], width])
        first = [0, tf.TensorArray(tf.float32, 5), tf.ones([tf.shape(x)[0], 4]), zeros + start if start else zeros]
        _, outputs, *state = tf.while_loop(lambda time, *_: time < 5, body, first)
        return [outputs.stack(), *state]

    return [*run(3, 0), *run(3, 0.5), *run(1, 0)]


def keras_layers(x, lstm, gru):
    """An LSTM and a GRU: with lengths and the batch first, and then twice with time first."""
    h, steps = tf.tile(x[:, 0, :1], [1, 3]), tf.transpose(x, [1, 0, 2])
    mask = tf.sequence_mask(lengths_of(x) % 4 + 1, 4)
    results = []
    for version, given, present in ((3, x, mask), (2, steps, None), (1, steps, None)):
        results += [lstm(version, given, present, h, -h, *fixed(*LSTM_SHAPES))]
        results += [gru(version, given, present, h, *fixed(*GRU_SHAPES))]
    return tf.nest.flatten(results)


def on_a_gpu(build):
    """The graph that Keras builds where it finds one of NVIDIA's, with the op in the stated version."""
    newest = tf.raw_ops.CudnnRNNV3

    def layer(version, x, mask, *operands):
        def op(sequence_lengths, time_major, **inputs):
            if version == 3:
                return newest(sequence_lengths=sequence_lengths, time_major=time_major, **inputs)
            return *(tf.raw_ops.CudnnRNN if version == 1 else tf.raw_ops.CudnnRNNV2)(**inputs)[:3], None, None

        nvidia = {"is_cuda_build": True, "is_rocm_build": False}
        with (
            mock.patch.object(tf.sysconfig, "get_build_info", lambda: nvidia),
            mock.patch.object(tf.raw_ops, "CudnnRNNV3", op),
        ):
            return build(x, *map(tf.convert_to_tensor, operands), mask, version < 3, False, True)[1:]

    return layer


def on_the_processor(kind, *shapes):
    made = kind(3, return_sequences=True, return_state=True, zero_output_for_mask=True)
    made.build((None, None, 2))
    made.set_weights(fixed(*shapes))

    def layer(version, x, mask, *operands):
        def swapped(sequence):
            return tf.transpose(sequence, [1, 0, 2]) if version < 3 else sequence

        outputs, *state = made(swapped(x), mask=mask, initial_state=list(operands[:-3]))
        return swapped(outputs), state

    return layer


PLAIN_LAYERS = on_the_processor(L.LSTM, *LSTM_SHAPES), on_the_processor(L.GRU, *GRU_SHAPES)


@case(
    (None, 4, 2),
    forms=("functional",),
    saved_as=lambda x: keras_layers(x, on_a_gpu(keras_rnn._cudnn_lstm), on_a_gpu(keras_rnn._cudnn_gru)),
)
def cudnn_layers(x):
    return keras_layers(x, *PLAIN_LAYERS)


def stack_of(kind, layers, directions, **settings):
    """Keras's layers with seeded weights, as a list of directions for each layer."""
    random, stack = np.random.default_rng(layers), []
    for width in [2] + [3 * directions] * (layers - 1):
        shown = {"return_sequences": True, "return_state": True}
        stack.append([kind(3, go_backwards=bool(at), **shown, **settings) for at in range(directions)])
        for made in stack[-1]:
            made.build((None, None, width))
            made.set_weights([random.uniform(-1, 1, each.shape) for each in made.get_weights()])
    return stack


STACKS = {
    "lstm": stack_of(L.LSTM, 2, 2, zero_output_for_mask=True),
    "gru": stack_of(L.GRU, 3, 2),
    "rnn_tanh": stack_of(L.SimpleRNN, 2, 1),
    "rnn_relu": stack_of(L.SimpleRNN, 1, 2, activation="relu"),
}


def stacks(x, run):
    """Each row of the state starts at another value. Only the LSTM has lengths."""
    results = []
    for mode, stack in STACKS.items():
        h = tf.stack([tf.tile(x[:, 0, :1], [1, 3]) / (at + 1) for at in range(len(stack) * len(stack[0]))])
        results += run(mode, stack, x, [h, -h] if mode == "lstm" else [h], lengths_of(x) % 4 + 1)
    return results


def stack_on_the_processor(mode, stack, x, first, lengths):
    mask, states = tf.sequence_mask(lengths, 4) if mode == "lstm" else None, []
    for directions in stack:
        outputs = []
        for made in directions:
            output, *last = made(x, mask=mask, initial_state=[each[len(states)] for each in first])
            outputs.append(output[:, ::-1] if made.go_backwards else output)
            states.append(last)
        x = tf.concat(outputs, 2)
    return [x, *map(tf.stack, zip(*states, strict=True))]


def stack_on_a_gpu(mode, stack, x, first, lengths):
    """The buffer has all matrices and then all biases, as in JAX and MXNet. A GRU's reset gate comes first."""
    columns = [3, 4, 5, 0, 1, 2, 6, 7, 8] if mode == "gru" else slice(None)
    with tf.init_scope():
        weights = [[each[..., columns] for each in made.get_weights()] for layer in stack for made in layer]
    biases = [bias if mode == "gru" else np.stack([bias / 4, bias * 0.75]) for _, _, bias in weights]
    params = np.concatenate([each.T.ravel() for layer in weights for each in layer[:2]] + list(map(np.ravel, biases)))
    inputs = {"input": tf.transpose(x, [1, 0, 2]), "input_h": first[0], "input_c": first[-1], "params": params}
    inputs |= {"rnn_mode": mode, "direction": "bidirectional" if len(stack[0]) == 2 else "unidirectional"}
    if mode == "lstm":
        outputs, *last = tf.raw_ops.CudnnRNNV3(sequence_lengths=lengths, **inputs)
    else:
        outputs, *last = tf.raw_ops.CudnnRNN(dropout=0.5, is_training=False, **inputs)
    return [tf.transpose(outputs, [1, 0, 2]), *last[: len(first)]]


@case((None, 4, 2), forms=("functional",), saved_as=lambda x: stacks(x, stack_on_a_gpu))
def cudnn_stacks(x):
    return stacks(x, stack_on_the_processor)
