"""Rewrites the nodes whose dtypes ONNX does not allow, or onnxruntime has no kernel for."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from nd4j2onnx.emit.builder import Builder
from nd4j2onnx.emit.ir import FLOATS, Node, Program, Value
from nd4j2onnx.emit.rewriter import Rewriter
from nd4j2onnx.emit.signatures import Parameter, signature
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.passes.legalise.kernels import LAST_OPSET, runs

# From the builder, the old node and its new inputs to the outputs. None where this form has no composition.
Composition = Callable[[Builder, Node, list[Value | None]], Sequence[Value] | None]

# Dtypes that hold every value of another, narrowest first.
_HOLDERS = {
    **dict.fromkeys(("bool", "int8", "uint8", "int16", "uint16"), ("int32", "int64", "float32")),
    **dict.fromkeys(("int32", "uint32"), ("int64", "float64")),
    **dict.fromkeys(("float16", "bfloat16"), ("float32",)),
    "float32": ("float64",),
}
# Their results have the same bits for uint64 as for int64.
_SIGN_BLIND = frozenset(
    "CumSum DepthToSpace Einsum Equal Gemm MatMul Neg NonZero Pad ReduceSum SpaceToDepth Trilu Where".split()
)


def gaps(node: Node, opset: int) -> dict[str, tuple[Parameter, str]]:
    """The node's type variables that are bound to a dtype that will not run."""
    formal = signature(node.op, opset)
    found = {}
    for index, value in enumerate(node.inputs):
        parameter = formal.input(index)
        if value and parameter.variable and not value.is_sequence and not runs(node.op, parameter, value.dtype):
            found[parameter.variable] = parameter, value.dtype
    return found


def is_illegal(node: Node, opset: int) -> bool:
    return bool(gaps(node, opset)) or opset > LAST_OPSET.get(node.op, opset) or _misbehaves(node)


def _misbehaves(node: Node) -> bool:
    dtype = node.outputs[0].dtype
    # onnxruntime fuses Relu into a Clip that follows it, and then fails to load unless they are floats.
    if node.op == "Clip":
        return dtype == "float64"
    # It can crash while fusing a Transpose of halves into the product that follows.
    if node.op == "MatMul":
        return any(map(_half_transpose, node.inputs))
    # It also sums int64 in double. That is exact for counts and other values that were widened from a narrower dtype.
    return node.op == "ReduceSum" and dtype == "int64" and not _is_widened(node.inputs[0])


def _half_transpose(value: Value | None) -> Node | None:
    """The Transpose of halves that gives the value, directly or through a Cast."""
    node = value.producer if value else None
    if node and node.op == "Cast" and node.inputs[0]:
        node = node.inputs[0].producer
    return node if node and node.op == "Transpose" and node.outputs[0].dtype == "float16" else None


def _product_of_widened(b: Builder, node: Node, inputs: list[Value | None]) -> list[Value]:
    dtype = node.outputs[0].dtype
    wide = "float32" if dtype == "float16" else dtype
    operands = [
        b.Transpose(b.Cast(moved.inputs[0], to=wide), **moved.attributes)
        if (moved := _half_transpose(value))
        else b.Cast(value, to=wide)
        for value in inputs
    ]
    return [b.Cast(b.MatMul(*operands), to=dtype)]


def _is_widened(value: Value | None) -> bool:
    source = value.producer.inputs[0] if value and value.producer and value.producer.op == "Cast" else None
    return source is not None and "int64" in _HOLDERS.get(source.dtype, ())


class Dtypes(Rewriter):
    def __init__(self, program: Program, compositions: Mapping[str, Composition]) -> None:
        super().__init__(program)
        self._compositions = compositions
        # The ops that lose precision, by their dtype and the one that they run in.
        self.narrowed: set[tuple[str, str, str]] = set()

    def rewrite(self, node: Node, inputs: list[Value | None]) -> Sequence[Value] | None:
        opset = self.builder.opset
        if not is_illegal(node, opset):
            return None
        if node.op == "MatMul" and _misbehaves(node):
            return _product_of_widened(self.builder, node, inputs)
        too_new = opset > LAST_OPSET.get(node.op, opset)
        # A half is better computed in float and rounded once than composed from ops that each round.
        if node.op in self._compositions and (too_new or node.outputs[0].dtype not in ("float16", "bfloat16")):
            dtype = next(value.dtype for value in inputs if value)
            if (dtype in FLOATS or node.op in COMPOSITIONS) and (
                composed := self._compositions[node.op](self.builder, node, inputs)
            ):
                return composed
        if too_new:
            raise ConversionError(
                f"onnxruntime has no kernel for {node.op} after opset {LAST_OPSET[node.op]}",
                remedy=f"Convert with --opset {LAST_OPSET[node.op]} or an earlier one.",
            )
        return self._through_other_dtypes(node, inputs)

    def _through_other_dtypes(self, node: Node, inputs: list[Value | None]) -> list[Value]:
        b, formal = self.builder, signature(node.op, self.builder.opset)
        chosen = {variable: self._stand_in(node.op, *gap) for variable, gap in gaps(node, b.opset).items()}

        def retyped(parameter: Parameter, value: Value) -> str:
            return chosen.get(parameter.variable, value.dtype)

        cast = [v and b.Cast(v, to=retyped(formal.input(at), v)) for at, v in enumerate(inputs)]
        outputs = [Value(retyped(formal.output(at), v), v.shape) for at, v in enumerate(node.outputs)]
        results = b.add(node.op, cast, node.attributes, outputs)
        return [b.Cast(result, to=old.dtype) for result, old in zip(results, node.outputs, strict=True)]

    def _stand_in(self, op: str, parameter: Parameter, dtype: str) -> str:
        exact = ("int64",) if dtype == "uint64" and op in _SIGN_BLIND else _HOLDERS.get(dtype, ())
        # An index of another integer type is only ever widened.
        if parameter.dtypes <= {"int32", "int64"} and dtype != "string":
            return max(parameter.dtypes)
        for candidate in exact:
            if runs(op, parameter, candidate):
                return candidate
        for candidate in ("float64", "float32") if dtype != "string" else ():
            if runs(op, parameter, candidate):
                self.narrowed.add((op, dtype, candidate))
                return candidate
        raise ConversionError(f"ONNX's {op} cannot be computed in {dtype}")


def _clip(b: Builder, node: Node, inputs: list[Value | None]) -> list[Value]:
    x, low, high = [*inputs, None, None][:3]
    assert x is not None
    x = x if low is None else b.Max(x, low)
    return [x if high is None else b.Min(x, high)]


def _sum(b: Builder, node: Node, inputs: list[Value | None]) -> list[Value] | None:
    """Sums the high and the low half of an int64 apart, each of which a double holds."""
    if node.outputs[0].dtype != "int64":
        return None
    high = b.Div(inputs[0], 2**32)
    halves = high, b.Sub(inputs[0], b.Mul(high, 2**32))
    sums = [
        b.Cast(b.ReduceSum(b.Cast(half, to="float64"), *inputs[1:], **node.attributes), to="int64") for half in halves
    ]
    return [b.Add(b.Mul(sums[0], 2**32), sums[1])]


def _where(b: Builder, node: Node, inputs: list[Value | None]) -> list[Value] | None:
    condition, x, y = inputs
    return [b.Or(b.And(condition, x), b.And(b.Not(condition), y))] if node.outputs[0].dtype == "bool" else None


def _one_hot(b: Builder, node: Node, inputs: list[Value | None]) -> list[Value] | None:
    indices, depth, values = inputs
    if indices is None or indices.shape is None:
        return None
    axis = node.attributes.get("axis", -1) % (len(indices.shape) + 1)
    count = b.Reshape(b.Cast(depth, to="int64"), np.empty(0, "int64"))
    places = b.Cast(indices, to="int64")
    places = b.Unsqueeze(b.Where(b.Less(places, 0), b.Add(places, count), places), [axis])
    ladder = b.Reshape(b.Range(0, count, 1), [-1] + [1] * (len(indices.shape) - axis))
    return [b.Where(b.Equal(places, ladder), b.Gather(values, 1), b.Gather(values, 0))]


# These hold for every dtype and every opset.
COMPOSITIONS: dict[str, Composition] = {
    "Clip": _clip,
    "NonZero": lambda b, node, inputs: [b.NonZero(b.Cast(inputs[0], to="bool"))],
    "OneHot": _one_hot,
    "ReduceSum": _sum,
    "Relu": lambda b, node, inputs: [b.Max(inputs[0], 0)],
    "Where": _where,
}
