"""Recurrent layers whose weights are one buffer of cuDNN.

A layer in two directions counts as two, the forward one first. The buffer has each layer's weights of the input and of
the state, with a row for each unit. After all of those come each layer's two biases. NVIDIA does not document that
order. It is the one in which JAX and MXNet fill the buffer, and Keras for its one layer.
"""

from __future__ import annotations

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.limits import MAX_OUTPUTS
from nd4j2onnx.lowering.native import rule
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.builtins import same
from nd4j2onnx.rules.tensor import Tensor

_GATES = {"lstm": 4, "gru": 3, "rnn_tanh": 1, "rnn_relu": 1}
# The weights of the input and of the state, and the bias of each.
_Weights = tuple[Tensor, Tensor, Tensor, Tensor]


@rule
def stacked_layers(
    g: Tracer, x: Tensor, h0: Tensor, c0: Tensor, params: Tensor, lengths: Tensor | None, mode: str, directions: int
) -> list[Tensor]:
    count, units, width = h0.shape[0], h0.shape[2], x.shape[2]
    if not (isinstance(count, int) and isinstance(units, int) and isinstance(width, int)):
        raise ConversionError("the sizes of its input and of its state must be known during conversion")
    if mode not in _GATES:
        raise ConversionError(f"cuDNN has no mode {mode!r:.40}")
    if not 0 < 4 * count <= MAX_OUTPUTS or count % directions:
        raise ConversionError(f"a state of {count:,} rows does not fit its layers and directions")
    widths = [width] * directions + [directions * units] * (count - directions)
    weights = _unpacked(g, params, widths, units, _GATES[mode] * units)
    states = []
    for first in range(0, count, directions):
        outputs = []
        for at in range(first, first + directions):
            state = [g.take(each, at) for each in ([h0, c0] if mode == "lstm" else [h0])]
            output, *last = _layer(g, mode, x, weights[at], state, lengths, reverse=at > first)
            outputs.append(output)
            states.append(last)
        x = g.join(*outputs, axis=2)
    return [x, *(g.pile(*each) for each in zip(*states, strict=True))]


def _unpacked(g: Tracer, params: Tensor, widths: list[int], units: int, rows: int) -> list[_Weights]:
    columns = [each for width in widths for each in (width, units)]
    sizes = [rows * each for each in columns] + [rows] * len(columns)
    if not same(params.dim(0), sum(sizes)):
        raise ConversionError(f"its buffer does not hold the {sum(sizes):,} weights of its layers")
    parts = g.call("chop", params, sizes)
    matrices = [g.swap_last(g.view(part, [rows, each])) for part, each in zip(parts, columns, strict=False)]
    biases = parts[len(columns) :]
    return list(zip(matrices[::2], matrices[1::2], biases[::2], biases[1::2], strict=True))


def _layer(
    g: Tracer, mode: str, x: Tensor, weights: _Weights, state: list[Tensor], lengths: Tensor | None, *, reverse: bool
) -> list[Tensor]:
    w, r, bias, recurrent_bias = weights
    if mode == "gru":
        return list(g.call("gru_steps", x, w, r, bias, *state, None, lengths, recurrent_bias, reverse=reverse))
    bias = bias + recurrent_bias
    if mode == "lstm":
        return list(g.call("lstm_steps", x, w, r, bias, None, *state, None, lengths, reverse=reverse))
    return list(g.call("rnn_steps", x, w, r, bias, *state, None, lengths, activation=mode[4:], reverse=reverse))
