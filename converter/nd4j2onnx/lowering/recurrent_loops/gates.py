"""Reads a value of a loop's body as a gate: an activation of a weighted sum, however that was joined and split."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from nd4j2onnx.emit.ir import Array, OnnxNode, OnnxValue
from nd4j2onnx.lazy.arrays import elementwise

_ACTIVATIONS = frozenset({"Relu", "Sigmoid", "Softsign", "Tanh"})
# A cell's sums are shallow. The limit keeps a long chain of additions, or one that branches at each step, cheap.
_DEEPEST = 12


@dataclass
class Sum:
    bias: Array
    # A matrix for each value that is multiplied by one, and a vector for each that is scaled, as in a peephole.
    matrices: dict[OnnxValue, Array] = field(default_factory=dict)
    scales: dict[OnnxValue, Array] = field(default_factory=dict)
    # The products of two computed values.
    products: list[OnnxValue] = field(default_factory=list)

    def plus(self, other: Sum) -> Sum | None:
        if self.matrices.keys() & other.matrices.keys() or self.scales.keys() & other.scales.keys():
            return None
        matrices, scales = self.matrices | other.matrices, self.scales | other.scales
        return Sum(self.bias + other.bias, matrices, scales, self.products + other.products)

    def times(self, factor: Array) -> Sum | None:
        if self.scales or self.products:
            return None
        matrices = {value: elementwise(np.multiply, matrix, factor) for value, matrix in self.matrices.items()}
        return Sum(self.bias * factor, matrices)


@dataclass
class Gate:
    # ONNX's name. HardSigmoid is a clip to [0, 1], with its slope and offset in the sum.
    activation: str
    sum: Sum


def plain(value: OnnxValue | None) -> OnnxValue | None:
    while value and value.producer and value.producer.op == "Identity":
        value = value.producer.inputs[0]
    return value


def inputs_of(value: OnnxValue | None, *ops: str) -> list[OnnxValue]:
    """The inputs of the node that made the value, if it is one of these ops."""
    node = (value := plain(value)) and value.producer
    return [each for each in map(plain, node.inputs) if each] if node and node.op in ops else []


def either_order(value: OnnxValue | None, op: str) -> Iterator[tuple[OnnxValue, OnnxValue]]:
    if len(operands := inputs_of(value, op)) == 2:
        yield operands[0], operands[1]
        yield operands[1], operands[0]


def is_number(value: OnnxValue, number: float) -> bool:
    return value.array is not None and value.array.size == 1 and value.array.item() == number


def width_of(value: OnnxValue) -> int | None:
    width = value.shape[1] if value.shape and len(value.shape) == 2 else None
    return width if isinstance(width, int) else None


def activation_of(value: OnnxValue) -> tuple[str, OnnxValue] | None:
    """The activation that gave the value, and what it took."""
    node = value.producer
    if node and node.op in _ACTIVATIONS and (operand := plain(node.inputs[0])):
        return node.op, operand
    return ("HardSigmoid", operand) if (operand := _clipped(value, 1)) else None


def _clipped(value: OnnxValue, limit: float) -> OnnxValue | None:
    """What was clipped to [0, limit] to give the value."""
    match inputs_of(value, "Clip"):
        case [operand, low, high] if is_number(low, 0) and is_number(high, limit):
            return operand
    for capped, low in either_order(value, "Max"):
        for operand, high in either_order(capped, "Min"):
            if is_number(low, 0) and is_number(high, limit):
                return operand
    return None


def read_gate(value: OnnxValue) -> Gate | None:
    if (width := width_of(value)) is None:
        return None
    whole, start = _uncut(value, 0)
    # Keras 3 writes its hard sigmoid as relu6(x + 3) / 6.
    match inputs_of(whole, "Div"):
        case [capped, six] if is_number(six, 6) and (operand := _clipped(capped, 6)):
            total = _sum(operand, start, width, 0)
            total = total and total.times(np.array(1 / 6, value.dtype))
            return Gate("HardSigmoid", total) if total else None
    found = activation_of(whole)
    total = found and _sum(found[1], start, width, 0)
    return Gate(found[0], total) if found and total else None


def read_sum(value: OnnxValue) -> Sum | None:
    width = width_of(value)
    return _sum(value, 0, width, 0) if width else None


def _uncut(value: OnnxValue, start: int) -> tuple[OnnxValue, int]:
    """The matrix that the value is a run of columns of, and where column `start` of the value lies in it."""
    while (
        (node := value.producer) and (offset := _offset(node, value)) is not None and (whole := plain(node.inputs[0]))
    ):
        value, start = whole, start + offset
    return value, start


def _offset(node: OnnxNode, piece: OnnxValue) -> int | None:
    whole = node.inputs[0] if node.inputs else None
    if whole is None or (width := width_of(whole)) is None:
        return None
    if node.op == "Split" and node.attributes.get("axis", 0) in (1, -1):
        earlier = [width_of(each) for each in node.outputs[: node.outputs.index(piece)]]
        return None if None in earlier else sum(filter(None, earlier))
    if node.op != "Slice":
        return None
    match [each.array.tolist() if each and each.array is not None else None for each in node.inputs[1:]]:
        case [[start], [_], [1 | -1]] | [[start], [_], [1 | -1], [1]]:
            return int(slice(start, None).indices(width)[0])
    return None


def _row(constant: OnnxValue, start: int, width: int) -> Array | None:
    """Those columns of a constant that is the same for every example."""
    array = constant.array
    if array is None or array.ndim > 2 or array.shape[:-1] not in ((), (1,)):
        return None
    row = array.reshape(-1)
    return np.broadcast_to(row, width) if row.size == 1 else row[start : start + width]


def _sum(value: OnnxValue, start: int, width: int, depth: int) -> Sum | None:
    if value.array is not None:
        return None if (bias := _row(value, start, width)) is None else Sum(bias)
    value, start = _uncut(value, start)
    # A column that is broadcast has no run of columns to take.
    if depth > _DEEPEST or (width_of(value) or 0) < start + width:
        return None
    if len(terms := inputs_of(value, "Add")) == 2:
        first = _sum(terms[0], start, width, depth + 1)
        second = first and _sum(terms[1], start, width, depth + 1)
        return first.plus(second) if first and second else None
    if factors := inputs_of(value, "MatMul"):
        return _product(factors[0], factors[1], slice(start, start + width))
    zeros, is_whole = np.zeros(width, value.dtype), width_of(value) == width
    for constant, other in either_order(value, "Mul"):
        if (factor := _row(constant, start, width)) is not None:
            if (inner := _sum(other, start, width, depth + 1)) and (scaled := inner.times(factor)):
                return scaled
            return Sum(zeros, scales={other: factor}) if is_whole else None
    return Sum(zeros, products=[value]) if is_whole and inputs_of(value, "Mul") else None


def _product(rows: OnnxValue, weights: OnnxValue, columns: slice) -> Sum | None:
    node = rows.producer
    is_joined = node and node.op == "Concat" and node.attributes["axis"] in (1, -1)
    pieces = inputs_of(rows, "Concat") if is_joined else [rows]
    widths = [width for piece in pieces if (width := width_of(piece))]
    if weights.array is None or weights.array.ndim != 2 or len(widths) < len(pieces) or len({*pieces}) < len(pieces):
        return None
    matrices = [weights.array[start:end, columns] for start, end in itertools.pairwise([0, *np.cumsum(widths)])]
    return Sum(np.zeros(matrices[0].shape[1], rows.dtype), dict(zip(pieces, matrices, strict=True)))
