"""Takes a graph from the opset that rules are written for down to an older one, as far as 13."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import onnx

from nd4j2onnx.emit import shapes
from nd4j2onnx.emit.builder import Builder
from nd4j2onnx.emit.ir import BASE_OPSET, Inputs, OnnxNode, OnnxValue
from nd4j2onnx.emit.rewriter import Rewriter
from nd4j2onnx.emit.signatures import OpsetError, require_attribute, signature

_COMBINE = {"add": "Add", "mul": "Mul", "max": "Max", "min": "Min"}


class Older(Rewriter):
    def rewrite(self, node: OnnxNode, inputs: Inputs) -> Sequence[OnnxValue] | None:
        b = self.builder
        if node.op.startswith("Reduce") and node.op != "ReduceSum":
            return _reduce(b, node, inputs)
        if node.op in _FORMS and b.opset < _FORMS[node.op][0] and (result := _FORMS[node.op][1](b, node, inputs)):
            return result
        require_as_it_is(node, b.opset)
        return None


def require_as_it_is(node: OnnxNode, opset: int) -> None:
    """Refuse a node whose op, attributes or inputs the opset lacks."""
    for name in node.attributes:
        require_attribute(node.op, name, opset)
    if len(node.inputs) > signature(node.op, opset).schema.max_input:
        raise OpsetError(f"this form of ONNX's {node.op}", BASE_OPSET)


def with_attributes(
    b: Builder, node: OnnxNode, inputs: Sequence[OnnxValue | None], *dropped: str, **added: Any
) -> list[OnnxValue]:
    """The node on other inputs, with some attributes dropped and others added."""
    attributes = {name: each for name, each in node.attributes.items() if name not in dropped} | added
    return b.add(node.op, inputs, attributes, [output.like() for output in node.outputs])


def _known(value: OnnxValue | None, what: str) -> list[int]:
    if value is None or value.array is None:
        raise OpsetError(f"{what} that are computed at run time", BASE_OPSET)
    return [int(each) for each in value.array.flat]


def _rank(value: OnnxValue | None, node: OnnxNode) -> int:
    if value is None or value.shape is None:
        raise OpsetError(f"ONNX's {node.op} on a tensor of unknown rank", BASE_OPSET)
    return len(value.shape)


def _reduce(b: Builder, node: OnnxNode, inputs: Inputs) -> list[OnnxValue]:
    axes = _known(inputs[1], f"{node.op} over axes") if len(inputs) > 1 else []
    if not axes and node.attributes.get("noop_with_empty_axes"):
        if node.op not in ("ReduceMax", "ReduceMean", "ReduceMin", "ReduceProd"):
            raise OpsetError(f"{node.op} over no axes", BASE_OPSET)
        return [b.Identity(inputs[0])]
    return with_attributes(b, node, inputs[:1], "noop_with_empty_axes", **({"axes": tuple(axes)} if axes else {}))


def _reshape(b: Builder, node: OnnxNode, inputs: Inputs) -> list[OnnxValue]:
    # A size of 0 now means "as before". For a size that is 0 only at run time, that is the same or an error.
    if node.attributes.get("allowzero") and 0 in (shapes.contents(inputs[1]) or ()):
        raise OpsetError("a reshape to an empty tensor", 14)
    return with_attributes(b, node, inputs, "allowzero")


def _shape(b: Builder, node: OnnxNode, inputs: Inputs) -> list[OnnxValue] | None:
    if not node.attributes:
        return None
    return [b.Slice(b.Shape(inputs[0]), [node.attributes.get("start", 0)], [node.attributes.get("end", 2**62)])]


def _pad(b: Builder, node: OnnxNode, inputs: Inputs) -> list[OnnxValue] | None:
    if len(inputs) < 4:
        return None
    rank, axes = _rank(inputs[0], node), _known(inputs[3], "pads on axes")
    # Each full entry is picked from the given pads, or from a zero put after them.
    picks = [2 * len(axes)] * (2 * rank)
    for at, axis in enumerate(axes):
        picks[axis % rank], picks[rank + axis % rank] = at, len(axes) + at
    pads = b.Gather(b.Concat(inputs[1], [0], axis=0), picks)
    return with_attributes(b, node, [inputs[0], pads, *filter(None, inputs[2:3])])


def _triangle(b: Builder, node: OnnxNode, inputs: Inputs) -> list[OnnxValue]:
    rows, columns = (b.Range(0, b.Gather(b.Shape(inputs[0]), axis), 1) for axis in (-2, -1))
    diagonal = b.Sub(columns, b.Unsqueeze(rows, [1]))
    compare = b.GreaterOrEqual if node.attributes.get("upper", 1) else b.LessOrEqual
    return [b.Where(compare(diagonal, inputs[1] if len(inputs) > 1 else 0), inputs[0], 0)]


def _scatter(b: Builder, node: OnnxNode, inputs: Inputs) -> list[OnnxValue] | None:
    """Combine one slice of the updates at a time: within a slice no two share a place."""
    reduction = node.attributes.get("reduction", "none")
    if reduction == "none":
        return with_attributes(b, node, inputs, "reduction")
    if b.opset >= 16 and reduction in ("add", "mul"):
        return None
    data, indices, updates = inputs
    assert data is not None
    needed = 16 if reduction in ("add", "mul") else BASE_OPSET
    if node.op == "ScatterND":
        raise OpsetError(f"ScatterND with the reduction {reduction}", needed)
    if data.dtype == "string":
        raise OpsetError("joining strings", needed)
    axis = node.attributes.get("axis", 0)
    turn, running, current = OnnxValue("int64", ()), OnnxValue("bool", ()), OnnxValue(data.dtype, data.shape)
    with b.nested([turn, running, current]) as body:
        places, news = (b.Gather(each, [turn], axis=axis) for each in (indices, updates))
        combined = b.emit(_COMBINE[reduction], b.GatherElements(current, places, axis=axis), news)[0]
        body.outputs = [running, b.ScatterElements(current, places, combined, axis=axis)]
    turns = b.Gather(b.Shape(indices), axis)
    return b.add("Loop", [turns, b.value(True), data], {"body": body}, [node.outputs[0].like()])


def _layer_normalization(b: Builder, node: OnnxNode, inputs: Inputs) -> list[OnnxValue] | None:
    if len(node.outputs) > 1:
        return None
    rank = _rank(inputs[0], node)
    axes = list(range(node.attributes.get("axis", -1) % rank, rank))
    centred = b.Sub(inputs[0], b.ReduceMean(inputs[0], axes=axes))
    variance = b.ReduceMean(b.Mul(centred, centred), axes=axes)
    scaled = b.Mul(b.Div(centred, b.Sqrt(b.Add(variance, node.attributes.get("epsilon", 1e-5)))), inputs[1])
    return [b.Add(scaled, inputs[2]) if len(inputs) > 2 else scaled]


def _defaults_dropped(b: Builder, node: OnnxNode, inputs: Inputs) -> list[OnnxValue] | None:
    """The node without those newer attributes that only state what used to be the only behaviour."""
    known, schema = signature(node.op, b.opset).attributes, signature(node.op, BASE_OPSET).schema
    dropped = []
    for name in node.attributes.keys() - known.keys():
        default = schema.attributes[name].default_value
        stated = node.attributes[name]
        is_default = default.name and onnx.helper.get_attribute_value(default) in (stated, str(stated).encode())
        if not is_default and not (name == "dilations" and set(stated) == {1}):
            return None
        dropped.append(name)
    return with_attributes(b, node, inputs, *dropped)


# By op: the opset that brought today's form, and how to do without it.
_FORMS: dict[str, tuple[int, Callable[[Builder, OnnxNode, Inputs], list[OnnxValue] | None]]] = {
    **dict.fromkeys(("BatchNormalization", "GRU", "LSTM", "LpPool", "RNN", "Resize"), (18, _defaults_dropped)),
    "HardSwish": (14, lambda b, node, inputs: [b.Mul(inputs[0], b.HardSigmoid(inputs[0], alpha=1 / 6))]),
    "LayerNormalization": (17, _layer_normalization),
    "Mish": (18, lambda b, node, inputs: [b.Mul(inputs[0], b.Tanh(b.Softplus(inputs[0])))]),
    "Pad": (18, _pad),
    "Reshape": (14, _reshape),
    "ScatterElements": (18, _scatter),
    "ScatterND": (18, _scatter),
    "Shape": (15, _shape),
    "Split": (18, lambda b, node, inputs: with_attributes(b, node, inputs, "num_outputs")),
    "Trilu": (14, _triangle),
}
