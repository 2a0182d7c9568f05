"""Takes a graph from opset 13 down to 12 or 11."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence

import numpy as np

from nd4j2onnx.emit.builder import Builder
from nd4j2onnx.emit.ir import FLOATS, Inputs, OnnxNode, OnnxValue
from nd4j2onnx.emit.rewriter import Rewriter
from nd4j2onnx.emit.signatures import OpsetError
from nd4j2onnx.passes.legalise import dtypes
from nd4j2onnx.passes.legalise.older import require_as_it_is, with_attributes

# The opset that `Older` stops at.
LAST_STEP = 13
_END = 2**62


class Oldest(Rewriter):
    def rewrite(self, node: OnnxNode, inputs: Inputs) -> Sequence[OnnxValue] | None:
        b, values = self.builder, [value for value in (*inputs, *node.outputs) if value]
        if any(value.dtype == "bfloat16" for value in values):
            raise OpsetError("bfloat16", LAST_STEP)
        if node.blocks() and any(value.is_sequence for value in values):
            raise OpsetError("a list of tensors that passes through a loop or a branch", LAST_STEP)
        if node.op in _FORMS and b.opset < _FORMS[node.op][0] and (result := _FORMS[node.op][1](b, node, inputs)):
            return result
        require_as_it_is(node, b.opset)
        return None


def _axes_as_attribute(b: Builder, node: OnnxNode, inputs: Inputs) -> list[OnnxValue]:
    listed = inputs[1] if len(inputs) > 1 else None
    if listed is not None and listed.array is None:
        raise OpsetError(f"{node.op} over axes that are computed at run time", LAST_STEP)
    axes = tuple(listed.array.reshape(-1).tolist()) if listed is not None and listed.array is not None else ()
    if not axes and (node.op == "Unsqueeze" or node.attributes.get("noop_with_empty_axes")):
        return [b.Identity(inputs[0])]
    return with_attributes(b, node, inputs[:1], "noop_with_empty_axes", **({"axes": axes} if axes else {}))


def _split(b: Builder, node: OnnxNode, inputs: Inputs) -> list[OnnxValue] | None:
    if len(inputs) < 2 or inputs[1] is None:
        return None
    if inputs[1].array is not None:
        return with_attributes(b, node, inputs[:1], split=tuple(inputs[1].array.tolist()))
    ends = b.CumSum(b.Concat([0], inputs[1], axis=0), 0)
    bounds = [b.Gather(ends, [at]) for at in range(len(node.outputs) + 1)]
    axis = node.attributes.get("axis", 0)
    return [b.Slice(inputs[0], start, end, [axis]) for start, end in itertools.pairwise(bounds)]


def _along_one_axis(b: Builder, node: OnnxNode, inputs: Inputs) -> list[OnnxValue]:
    """Softmax and its kin used to take every axis from `axis` on as one."""
    (x,) = inputs
    axis = node.attributes.get("axis", -1)
    if axis == -1 or (x and x.shape and axis == len(x.shape) - 1):
        return with_attributes(b, node, inputs, axis=axis)
    if x is None or x.shape is None:
        raise OpsetError(f"ONNX's {node.op} on a tensor of unknown rank", LAST_STEP)
    swapped = list(range(len(x.shape)))
    swapped[axis], swapped[-1] = swapped[-1], swapped[axis]
    return [b.Transpose(b.emit(node.op, b.Transpose(x, perm=swapped), axis=-1)[0], perm=swapped)]


def _resize(b: Builder, node: OnnxNode, inputs: Inputs) -> list[OnnxValue]:
    """The region and the scales could be empty, but not absent."""
    x, region, scales = [*inputs, None, None][:3]
    empty = b.constant(np.empty(0, "float32"))
    return with_attributes(b, node, [x, region or empty, scales or empty, *inputs[3:]])


def _or_equal(strictly: str) -> Callable[[Builder, OnnxNode, Inputs], list[OnnxValue]]:
    # Not the negation of the opposite, which would be true for NaN.
    return lambda b, node, inputs: [b.Or(b.emit(strictly, *inputs)[0], b.Equal(*inputs))]


def _last_extreme(b: Builder, node: OnnxNode, inputs: Inputs) -> list[OnnxValue]:
    if not node.attributes.get("select_last_index"):
        return with_attributes(b, node, inputs, "select_last_index")
    axis = node.attributes.get("axis", 0)
    (from_end,) = with_attributes(b, node, [b.Slice(inputs[0], [-1], [-_END], [axis], [-1])], "select_last_index")
    return [b.Sub(b.Sub(b.Gather(b.Shape(inputs[0]), axis), 1), from_end)]


def _power(b: Builder, node: OnnxNode, inputs: Inputs) -> list[OnnxValue] | None:
    base, exponent = inputs
    if base is None or exponent is None or base.dtype == exponent.dtype:
        return None
    if base.dtype not in FLOATS:
        raise OpsetError("an integer to a power of another dtype", 12)
    return [b.Pow(base, b.Cast(exponent, to=base.dtype))]


def _integer_extreme(b: Builder, node: OnnxNode, inputs: Inputs) -> list[OnnxValue] | None:
    """Max and Min took only floats, in which large integers would be rounded."""
    if node.outputs[0].dtype in FLOATS:
        return None
    result, *others = inputs
    for other in others:
        result = b.Where(b.emit("Greater" if node.op == "Max" else "Less", result, other)[0], result, other)
    assert result is not None
    return [result]


# By op: the opset that brought its later form, and how to do without it.
_FORMS: dict[str, tuple[int, dtypes.NodeForm]] = {
    **dict.fromkeys(("ArgMax", "ArgMin"), (12, _last_extreme)),
    **dict.fromkeys(("Hardmax", "LogSoftmax", "Softmax"), (13, _along_one_axis)),
    **dict.fromkeys(("ReduceSum", "Squeeze", "Unsqueeze"), (13, _axes_as_attribute)),
    "GreaterOrEqual": (12, _or_equal("Greater")),
    "LessOrEqual": (12, _or_equal("Less")),
    "Pow": (12, _power),
    "Resize": (13, _resize),
    "Split": (13, _split),
}
# For the dtypes that these opsets lack. OneHot's is written for a later one.
COMPOSITIONS: dict[str, dtypes.NodeForm] = {
    **{op: each for op, each in dtypes.COMPOSITIONS.items() if op != "OneHot"},
    **dict.fromkeys(("Max", "Min"), _integer_extreme),
}
