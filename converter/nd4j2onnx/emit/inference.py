"""Gives each new node's outputs their dtypes and shapes."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import onnx

from nd4j2onnx.emit import shapes
from nd4j2onnx.emit.ir import Array, Dim, OnnxNode, OnnxShape, OnnxValue, new_symbol
from nd4j2onnx.emit.protos import set_attribute, tensor_proto, type_proto
from nd4j2onnx.emit.signatures import DTYPE_NAMES, OpSignature, domain_version, require_text, split_domain
from nd4j2onnx.errors import ConversionError

UNARY = frozenset(
    """Abs Acos Acosh Asin Asinh Atan Atanh BitwiseNot Ceil Cos Cosh Elu Erf Exp Floor HardSigmoid HardSwish LeakyRelu
    Log Mish Neg Not Reciprocal Relu Round Selu Sigmoid Sign Sin Sinh Softplus Softsign Sqrt Swish Tan Tanh
    ThresholdedRelu""".split()
)
BROADCASTING = frozenset(
    "Add And BitShift BitwiseAnd BitwiseOr BitwiseXor Div Max Min Mod Mul Or Pow Sub Sum Xor".split()
)
COMPARISONS = frozenset({"Equal", "Greater", "GreaterOrEqual", "Less", "LessOrEqual"})
# Larger constants are weights, whose content never decides a shape.
SMALL = 256


class OutputType(NamedTuple):
    dtype: str
    # None for a size that is not known.
    sizes: tuple[Dim | None, ...] | None
    is_sequence: bool

    def new_value(self) -> OnnxValue:
        shape = None if self.sizes is None else tuple([new_symbol() if size is None else size for size in self.sizes])
        if any(isinstance(size, int) and size < 0 for size in shape or ()):
            raise ConversionError(f"its input is too small: the result would have the shape {shapes.describe(shape)}")
        return OnnxValue(self.dtype, shapes.checked(shape), is_sequence=self.is_sequence)


# What ONNX has answered at one opset. Asking is slow, and a network's blocks ask the same again and again.
Answers = dict[Hashable, list[OutputType]]


def infer(node: OnnxNode, signature: OpSignature, count: int, answers: Answers) -> list[OnnxValue]:
    _check_dtypes(node, signature)
    inputs = list(filter(None, node.inputs))
    if node.op in UNARY:
        return [OnnxValue(inputs[0].dtype, inputs[0].shape)]
    if node.op in BROADCASTING or node.op in COMPARISONS or node.op == "Where":
        dtype = "bool" if node.op in COMPARISONS else inputs[node.op == "Where"].dtype
        return [OnnxValue(dtype, shapes.checked(shapes.broadcast([value.shape for value in inputs])))]
    if node.op == "Cast":
        return [OnnxValue(node.attributes["to"], inputs[0].shape)]
    if node.op == "Transpose" and (shape := shapes.transposed(node)) is not None:
        return [OnnxValue(inputs[0].dtype, shape)]
    if node.op == "Reshape":
        return [OnnxValue(inputs[0].dtype, shapes.checked(shapes.reshaped(node)))]
    if inputs and inputs[0].shape is not None and node.attributes:
        _check_axes(node, inputs[0].shape)
    question = node.op, node.attributes_key(), count, *map(_seen_by_onnx, node.inputs)
    if (types := answers.get(question)) is None:
        types = answers[question] = _ask_onnx(node, signature, count)
    outputs = [each.new_value() for each in types]
    if node.op in shapes.REFINEMENTS and (known := shapes.REFINEMENTS[node.op](node)) is not None:
        outputs[0].shape = shapes.checked(shapes.merge(known, outputs[0].shape))
    return outputs


def _content(value: OnnxValue) -> Array | None:
    """That of a constant which may decide a shape."""
    return value.array if value.array is not None and value.array.size <= SMALL and value.dtype != "string" else None


def _seen_by_onnx(value: OnnxValue | None) -> Hashable:
    if value is None:
        return None
    content = None if (array := _content(value)) is None else (array.dtype, array.tobytes())
    return value.dtype, value.shape, value.is_sequence, content


def _check_axes(node: OnnxNode, shape: OnnxShape) -> None:
    """ONNX's inference cuts an axis to 32 bits, and takes a permutation that is too short."""
    axis, perm = node.attributes.get("axis", 0), node.attributes.get("perm")
    if abs(axis) > len(shape) + 1:
        raise ConversionError(f"axis {axis} is out of range for rank {len(shape)}")
    if perm is not None and sorted(perm) != list(range(len(shape))):
        raise ConversionError(f"{list(perm)} is not an order of the axes of {shapes.describe(shape)}")


def _check_dtypes(node: OnnxNode, signature: OpSignature) -> None:
    bound: dict[str, str] = {}
    for index, value in enumerate(node.inputs):
        if value is None:
            continue
        variable = signature.input(index).variable
        if value.dtype == "string" and not value.is_sequence:
            require_text(node.op, index, signature.opset)
        elif signature.input(index).dtypes == {"string"} and not value.is_sequence:
            raise ConversionError(f"it needs text, but is given {value.dtype}")
        if variable and bound.setdefault(variable, value.dtype) != value.dtype:
            raise ConversionError(f"ONNX's {node.op} cannot mix {bound[variable]} and {value.dtype}")


def _stand_ins(inputs: Sequence[OnnxValue | None], signature: OpSignature) -> dict[int, str]:
    """Inputs of a dtype that the op does not take are typed as another. Legalising casts them later."""
    replaced = {}
    for index, value in enumerate(inputs):
        if value is not None and not value.is_sequence:
            allowed = signature.input(index).dtypes
            if allowed and value.dtype not in allowed:
                replaced[index] = next((each for each in ("float32", "int64") if each in allowed), min(allowed))
    return replaced


def _ask_onnx(node: OnnxNode, signature: OpSignature, count: int) -> list[OutputType]:
    domain, op_type = split_domain(node.op)
    proto = onnx.NodeProto(op_type=op_type, domain=domain, output=[f"o{index}" for index in range(count)])
    for name, attribute in node.attributes.items():
        set_attribute(proto.attribute.add(), name, signature.attributes[name], attribute)
    stand_ins = _stand_ins(node.inputs, signature)
    types, data, real_dtypes = {}, {}, {}
    for index, value in enumerate(node.inputs):
        proto.input.append("" if value is None else f"i{index}")
        if value is None:
            continue
        types[f"i{index}"] = type_proto(value, dtype=stand_ins.get(index))
        if index in stand_ins and not signature.input(index).variable.startswith("tensor("):
            real_dtypes[signature.input(index).variable] = value.dtype
        if (array := _content(value)) is not None:
            data[f"i{index}"] = tensor_proto(array.astype(stand_ins[index]) if index in stand_ins else array)
    try:
        inferred = onnx.shape_inference.infer_node_outputs(
            signature.schema,
            proto,
            types,
            data,
            opset_imports=[onnx.OperatorSetIdProto(domain=domain, version=domain_version(domain, signature.opset))],
        )
    except (onnx.shape_inference.InferenceError, onnx.checker.ValidationError, RuntimeError) as error:
        given = ", ".join(f"{value.dtype}{shapes.describe(value.shape)}" for value in node.inputs if value is not None)
        raise ConversionError(f"ONNX's {node.op} does not take {given}: {error}") from None
    return [
        _output_type(inferred[name], real_dtypes.get(signature.output(index).variable))
        for index, name in enumerate(proto.output)
    ]


def _output_type(proto: onnx.TypeProto, dtype: str | None) -> OutputType:
    is_sequence = proto.HasField("sequence_type")
    tensor = proto.sequence_type.elem_type.tensor_type if is_sequence else proto.tensor_type
    sizes = None
    if tensor.HasField("shape"):
        sizes = tuple(
            [dim.dim_value if dim.HasField("dim_value") else dim.dim_param or None for dim in tensor.shape.dim]
        )
    return OutputType(dtype or DTYPE_NAMES[tensor.elem_type], sizes, is_sequence)
