"""Integer sums, products and powers that are exact, and wrap around as the frameworks' do.

onnxruntime takes them through double, which rounds beyond 2 ** 53, and then clamps them to the dtype.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from nd4j2onnx.emit.builder import Builder
from nd4j2onnx.emit.ir import INTEGERS, Inputs, OnnxNode, OnnxValue, new_symbol
from nd4j2onnx.passes.influence import operands
from nd4j2onnx.passes.legalise.dtypes import HOLDERS

_END = 2**63 - 1


def _dtype_before_cast(value: OnnxValue | None) -> str:
    node = value.producer if value else None
    return next(operands(node)).dtype if node and node.op == "Cast" else ""


def sums_wide_integers(node: OnnxNode) -> bool:
    """A sum in double is exact for counts and other values that were widened from a narrower dtype."""
    return node.outputs[0].dtype == "int64" and "int64" not in HOLDERS.get(_dtype_before_cast(node.inputs[0]), ())


def sum_by_halves(b: Builder, node: OnnxNode, inputs: Inputs) -> list[OnnxValue]:
    """Sums the high and the low half of an int64 apart, each of which a double holds."""
    high = b.Div(inputs[0], 2**32)
    halves = high, b.Sub(inputs[0], b.Mul(high, 2**32))
    sums = [
        b.Cast(b.ReduceSum(b.Cast(half, to="float64"), *inputs[1:], **node.attributes), to="int64") for half in halves
    ]
    return [b.Add(b.Mul(sums[0], 2**32), sums[1])]


def sums_narrow_integers(node: OnnxNode) -> bool:
    """A count of booleans does not overflow."""
    is_narrow = node.outputs[0].dtype in INTEGERS - {"int64", "uint64"}
    return is_narrow and _dtype_before_cast(node.inputs[0]) != "bool"


def widened_sum(b: Builder, node: OnnxNode, inputs: Inputs) -> list[OnnxValue]:
    old = node.outputs[0]
    (total,) = b.add(
        node.op, [b.Cast(inputs[0], to="int64"), *inputs[1:]], node.attributes, [OnnxValue("int64", old.shape)]
    )
    return [b.Cast(total, to=old.dtype)]


def multiplies_integers(node: OnnxNode) -> bool:
    x = next(operands(node))
    return x.dtype in INTEGERS and bool(_axes(node)) and not _holds_sizes(x)


def _axes(reduction: OnnxNode) -> list[int]:
    """None are given where they are not known."""
    x, *listed = operands(reduction)
    if not x.shape or (listed and listed[0].array is None):
        return []
    if listed and listed[0].array is not None and listed[0].array.size:
        return [axis % len(x.shape) for axis in listed[0].array.tolist()]
    return [] if reduction.attributes.get("noop_with_empty_axes") else list(range(len(x.shape)))


def _holds_sizes(value: OnnxValue) -> bool:
    """The product of a tensor's sizes always fits."""
    while value.sizes is None and value.producer and value.producer.op in ("Cast", "Gather", "Slice"):
        value = next(operands(value.producer))
    return value.sizes is not None or (value.producer is not None and value.producer.op == "Shape")


def product_by_pairs(b: Builder, node: OnnxNode, inputs: Inputs) -> list[OnnxValue]:
    x, axes = inputs[0], _axes(node)
    for axis in axes:
        assert x is not None
        x = _product_along(b, x, axis)
    assert x is not None
    return [x if node.attributes.get("keepdims", 1) else b.Squeeze(x, axes)]


def _product_along(b: Builder, x: OnnxValue, axis: int) -> OnnxValue:
    """Multiplies neighbours until one cell is left."""
    shape = x.shape or ()

    def sized(length: int | str) -> OnnxValue:
        return OnnxValue(x.dtype, (*shape[:axis], length, *shape[axis + 1 :]))

    def padded(value: OnnxValue) -> OnnxValue:
        pads = [0] * len(shape) + [int(at == axis) for at in range(len(shape))]
        return b.Pad(value, pads, 1)

    def paired(value: OnnxValue) -> OnnxValue:
        # The 1 at the end is the partner of an odd cell, and is otherwise left out.
        even = padded(value)
        return b.Mul(b.Slice(even, [0], [-1], [axis], [2]), b.Slice(even, [1], [_END], [axis], [2]))

    if isinstance(length := shape[axis], int):
        for _ in range((length - 1).bit_length() if length else 0):
            x = paired(x)
        return x if length else padded(x)

    def is_long(value: OnnxValue) -> OnnxValue:
        return b.Greater(b.Gather(b.Shape(value), axis), 1)

    # The extra 1 is the product of an empty axis.
    (result,) = _repeat(b, [padded(x)], [sized(new_symbol())], lambda state: [paired(state[0])], is_long)
    return b.add("Identity", [result], {}, [sized(1)])[0]


def raises_integers(node: OnnxNode) -> bool:
    return all(value.dtype in INTEGERS for value in operands(node))


def power_by_squaring(b: Builder, node: OnnxNode, inputs: Inputs) -> list[OnnxValue]:
    x, exponent = (value for value in inputs if value)
    if exponent.array is not None and exponent.shape == () and (left := int(exponent.array)) > 0:
        factors = []
        for bit in range(left.bit_length()):
            factors += [x] if left >> bit & 1 else []
            x = b.Mul(x, x)
        for factor in factors[1:]:
            factors[0] = b.Mul(factors[0], factor)
        return factors[:1]
    # Every dtype's power is that of int64, cut to its width.
    base, count = (b.Cast(value, to="int64") for value in (x, exponent))
    one = b.Expand(b.Expand(np.ones((), "int64"), b.Shape(base)), b.Shape(count))

    def turn(state: list[OnnxValue]) -> list[OnnxValue]:
        rest, square, power = state
        half = b.Div(rest, 2)
        return [half, b.Mul(square, square), b.Where(b.Equal(rest, b.Mul(half, 2)), power, b.Mul(power, square))]

    def is_unfinished(rest: OnnxValue) -> OnnxValue:
        return b.Greater(b.ReduceSum(b.Cast(b.Cast(rest, to="bool"), to="int64"), keepdims=0), 0)

    start = [count, base, one]
    power = _repeat(b, start, [OnnxValue("int64", value.shape) for value in start], turn, is_unfinished)[2]
    # A negative power is a fraction, which rounds to 0, unless the base is 1 or -1.
    is_fraction = b.And(b.Less(count, 0), b.Not(b.Equal(b.Abs(base), 1)))
    return [b.Cast(b.Where(is_fraction, 0, power), to=x.dtype)]


def _repeat(
    b: Builder,
    start: list[OnnxValue],
    types: list[OnnxValue],
    turn: Callable[[list[OnnxValue]], list[OnnxValue]],
    goes_on: Callable[[OnnxValue], OnnxValue],
) -> Sequence[OnnxValue]:
    """Takes turns while `goes_on` holds for the first of the state."""
    state = [each.like() for each in types]
    with b.nested([OnnxValue("int64", ()), OnnxValue("bool", ()), *state]) as body:
        changed = turn(state)
        body.outputs = [goes_on(changed[0]), *changed]
    return b.add("Loop", [None, goes_on(start[0]), *start], {"body": body}, [each.like() for each in types])
