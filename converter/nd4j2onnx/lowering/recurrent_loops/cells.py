"""Recognises the cells that ONNX has a node for, and gives their weights in ONNX's order."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from nd4j2onnx.emit.ir import Array, OnnxValue
from nd4j2onnx.lazy.storing import concatenated
from nd4j2onnx.lowering.recurrent_loops.gates import (
    Gate,
    activation_of,
    either_order,
    inputs_of,
    is_number,
    read_gate,
    read_sum,
    width_of,
)

_DEFAULTS = {"RNN": ["Tanh"], "GRU": ["Sigmoid", "Tanh"], "LSTM": ["Sigmoid", "Tanh", "Tanh"]}
_MOST_NARROWING = 2


@dataclass
class RecurrentCell:
    op: str
    # What it takes at each step, and its state variables: h, and for an LSTM c.
    x: OnnxValue
    state: list[OnnxValue]
    # ONNX's W, R, B and P.
    weights: Array
    recurrent: Array
    bias: Array
    peepholes: Array | None = None
    attributes: dict[str, Any] = field(default_factory=dict)
    # The matrix that turns the node's h into the cell's. R has it as a factor.
    projection: Array | None = None


def read_cell(h: OnnxValue, following: Mapping[OnnxValue, OnnxValue]) -> RecurrentCell | None:
    """The cell whose output is the variable `h`. `following` has each variable's value after the step."""
    return next(_lstms(h, following), None) or next(_grus(h, following[h]), None) or _rnn(h, following[h])


def _rnn(h: OnnxValue, next_h: OnnxValue) -> RecurrentCell | None:
    gate = read_gate(next_h)
    if gate is None or gate.activation == "HardSigmoid" or gate.sum.scales or gate.sum.products:
        return None
    return _cell("RNN", [gate], [h], [h], [gate.activation])


def _lstms(h: OnnxValue, following: Mapping[OnnxValue, OnnxValue]) -> Iterator[RecurrentCell]:
    """h = o * act(c), or a projection of that, where c = f * c + i * g."""
    shown, projection = _unprojected(following[h])
    for o, squashed in either_order(shown, "Mul"):
        last, next_c = activation_of(squashed) or ("", None)
        for kept, added in either_order(next_c, "Add"):
            for f, c in either_order(kept, "Mul"):
                for i, g in either_order(added, "Mul") if following.get(c) is next_c and next_c else ():
                    gates = [gate for each in (i, o, f, g) if (gate := read_gate(each))]
                    if len(gates) == 4 and (cell := _lstm(gates, h, c, next_c, last)):
                        yield from [cell] if projection is None else _projected(cell, projection)


def _unprojected(h: OnnxValue) -> tuple[OnnxValue, Array | None]:
    match inputs_of(h, "MatMul"):
        case [shown, matrix] if matrix.array is not None and matrix.array.ndim == 2:
            return shown, matrix.array
    return h, None


def _projected(cell: RecurrentCell, projection: Array) -> Iterator[RecurrentCell]:
    """ONNX's LSTM feeds back what it has before the projection, so R grows by as much as the projection narrows."""
    units, width = projection.shape
    if units <= _MOST_NARROWING * width:
        yield replace(
            cell, recurrent=np.asarray(cell.recurrent, float) @ np.asarray(projection, float).T, projection=projection
        )


def _lstm(
    gates: Sequence[Gate], h: OnnxValue, c: OnnxValue, next_c: OnnxValue | None, last: str
) -> RecurrentCell | None:
    i, o, f, g = gates
    peeked = list(zip(gates, (c, next_c, c, None), strict=True))
    if not i.activation == o.activation == f.activation or "HardSigmoid" in (g.activation, last):
        return None
    if any(gate.sum.products or gate.sum.scales.keys() - {seen} for gate, seen in peeked):
        return None
    cell = _cell("LSTM", gates, [h] * 4, [h, c], [i.activation, g.activation, last])
    if cell and any(gate.sum.scales for gate in gates):
        vectors = [next(iter(gate.sum.scales.values()), np.zeros_like(gate.sum.bias)) for gate in (i, o, f)]
        cell.peepholes = np.concatenate(vectors)
    return cell


def _grus(h: OnnxValue, next_h: OnnxValue) -> Iterator[RecurrentCell]:
    """h = z * h + (1 - z) * n."""
    for kept, added in either_order(next_h, "Add"):
        for z, old in either_order(kept, "Mul"):
            for rest, n in either_order(added, "Mul") if old is h else ():
                match inputs_of(rest, "Sub"), read_gate(z), read_gate(n):
                    case [one, same], Gate() as update, Gate() as new if same is z and is_number(one, 1):
                        yield from filter(None, _resets(update, new, h))


def _resets(update: Gate, new: Gate, h: OnnxValue) -> Iterator[RecurrentCell | None]:
    """The reset gate scales h before its product, as in TensorFlow 1, or after it, as in Keras."""
    for scaled in () if new.sum.products else new.sum.matrices:
        for r, old in either_order(scaled, "Mul"):
            if old is h:
                yield _gru([update, read_gate(r), new], h, scaled)
    for r, inner in either_order(new.sum.products[0], "Mul") if len(new.sum.products) == 1 else ():
        late = read_sum(inner)
        if late and late.matrices.keys() == {h} and not (late.scales or late.products) and h not in new.sum.matrices:
            joined = Gate(new.activation, replace(new.sum, matrices=new.sum.matrices | late.matrices, products=[]))
            if cell := _gru([update, read_gate(r), joined], h, h):
                cell.bias[-len(late.bias) :] = late.bias
                cell.attributes["linear_before_reset"] = 1
                yield cell


def _gru(found: Sequence[Gate | None], h: OnnxValue, scaled: OnnxValue) -> RecurrentCell | None:
    gates = [gate for gate in found if gate and not (gate.sum.scales or gate.sum.products)]
    if len(gates) < 3 or gates[0].activation != gates[1].activation or gates[2].activation == "HardSigmoid":
        return None
    return _cell("GRU", gates, [h, h, scaled], [h], [gates[0].activation, gates[2].activation])


def _cell(
    op: str, gates: Sequence[Gate], fed_back: Sequence[OnnxValue], state: list[OnnxValue], names: list[str]
) -> RecurrentCell | None:
    """Each gate must take one and the same input, and its value of `fed_back`."""
    pairs = list(zip((gate.sum.matrices for gate in gates), fed_back, strict=True))
    x = next((value for value in pairs[0][0] if value is not pairs[0][1]), None)
    if x is None or any(matrices.keys() != {x, back} for matrices, back in pairs):
        return None
    if any(matrices[back].shape != (width_of(state[0]), width_of(state[-1])) for matrices, back in pairs):
        return None
    bias = np.concatenate([gate.sum.bias for gate in gates])
    attributes: dict[str, Any] = {} if names == _DEFAULTS[op] else {"activations": names}
    if names[0] == "HardSigmoid":
        attributes |= {"activation_alpha": [1.0], "activation_beta": [0.0]}
    weights = concatenated([matrices[x].T for matrices, _ in pairs], 0)
    recurrent = concatenated([matrices[back].T for matrices, back in pairs], 0)
    return RecurrentCell(
        op, x, state, weights, recurrent, np.concatenate([bias, np.zeros_like(bias)]), None, attributes
    )
