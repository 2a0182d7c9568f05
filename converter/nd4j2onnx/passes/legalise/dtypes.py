"""Gets round a dtype that ONNX does not allow an op, or that the target has no kernel for."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from nd4j2onnx.emit.builder import Builder
from nd4j2onnx.emit.ir import Inputs, OnnxNode, OnnxValue
from nd4j2onnx.emit.signatures import FormalParameter, signature
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.passes.legalise.text import WITHOUT_TEXT
from nd4j2onnx.target.target import Target

# From the builder, the old node and its new inputs to the outputs. None where this form has no composition.
NodeForm = Callable[[Builder, OnnxNode, Inputs], Sequence[OnnxValue] | None]

# Dtypes that hold every value of another, narrowest first.
HOLDERS = {
    **dict.fromkeys(("bool", "int8", "uint8", "int16", "uint16"), ("int32", "int64", "float32")),
    **dict.fromkeys(("int32", "uint32"), ("int64", "float64")),
    **dict.fromkeys(("float16", "bfloat16"), ("float32",)),
    "float32": ("float64",),
}
# Their results have the same bits for uint64 as for int64.
_SIGN_BLIND = frozenset(
    "CumSum DepthToSpace Einsum Equal Gemm MatMul Neg NonZero Pad ReduceSum SpaceToDepth Trilu Where".split()
)
_EXTREMES = frozenset({"ReduceMax", "ReduceMin"})
_RANGES = {"bool": (0, 1), "int8": (-(2**7), 2**7 - 1), "int16": (-(2**15), 2**15 - 1)}


def _may_be_empty(x: OnnxValue | None) -> bool:
    return x is None or x.shape is None or not all(isinstance(size, int) and size for size in x.shape)


class Casting:
    def __init__(self, builder: Builder, target: Target) -> None:
        self._builder, self._target = builder, target
        # The ops that lose precision, by their dtype and the one that they run in.
        self.narrowed: set[tuple[str, str, str]] = set()

    def through_other_dtypes(self, node: OnnxNode, inputs: Inputs) -> list[OnnxValue]:
        b, formal = self._builder, signature(node.op, self._builder.opset)
        refused = self._target.refused_dtypes(node, formal)
        chosen = {variable: self._stand_in(node.op, *each) for variable, each in refused.items()}

        def retyped(parameter: FormalParameter, value: OnnxValue) -> str:
            return chosen.get(parameter.variable, value.dtype)

        cast = [v and b.Cast(v, to=retyped(formal.input(at), v)) for at, v in enumerate(inputs)]
        outputs = [OnnxValue(retyped(formal.output(at), v), v.shape) for at, v in enumerate(node.outputs)]
        results = b.add(node.op, cast, node.attributes, outputs)
        if node.op in _EXTREMES and (dtype := node.outputs[0].dtype) in _RANGES and _may_be_empty(node.inputs[0]):
            # The extreme of no values is the end of the wider dtype's range, which a cast would wrap.
            results = [b.Min(b.Max(results[0], _RANGES[dtype][0]), _RANGES[dtype][1])]
        return [b.Cast(result, to=old.dtype) for result, old in zip(results, node.outputs, strict=True)]

    def _stand_in(self, op: str, parameter: FormalParameter, dtype: str) -> str:
        exact = ("int64",) if dtype == "uint64" and op in _SIGN_BLIND else HOLDERS.get(dtype, ())
        # An index of another integer type is only ever widened.
        if parameter.dtypes <= {"int32", "int64"} and dtype != "string":
            return max(parameter.dtypes)
        for candidate in exact:
            if self._target.takes(op, parameter, candidate):
                return candidate
        if dtype == "string":
            raise ConversionError(f"{self._target.name} cannot compute {op} on text", remedy=WITHOUT_TEXT)
        for candidate in ("float64", "float32"):
            if self._target.takes(op, parameter, candidate):
                self.narrowed.add((op, dtype, candidate))
                return candidate
        if dtype in parameter.dtypes and (gap := self._target.dtype_gap(op, dtype)):
            remedy = f"{gap.note} {gap.remedy or f'Choose another --target. The gap is at {gap.place}.'}".lstrip()
            raise ConversionError(f"{self._target.name} cannot compute {op} in {dtype}", remedy=remedy)
        raise ConversionError(f"ONNX's {op} cannot be computed in {dtype}")


def _clip(b: Builder, node: OnnxNode, inputs: Inputs) -> list[OnnxValue]:
    x, low, high = [*inputs, None, None][:3]
    assert x is not None
    x = x if low is None else b.Max(x, low)
    return [x if high is None else b.Min(x, high)]


def _where(b: Builder, node: OnnxNode, inputs: Inputs) -> list[OnnxValue] | None:
    condition, x, y = inputs
    return [b.Or(b.And(condition, x), b.And(b.Not(condition), y))] if node.outputs[0].dtype == "bool" else None


def _one_hot(b: Builder, node: OnnxNode, inputs: Inputs) -> list[OnnxValue] | None:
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
COMPOSITIONS: dict[str, NodeForm] = {
    "Clip": _clip,
    "NonZero": lambda b, node, inputs: [b.NonZero(b.Cast(inputs[0], to="bool"))],
    "OneHot": _one_hot,
    "Relu": lambda b, node, inputs: [b.Max(inputs[0], 0)],
    "Where": _where,
}
