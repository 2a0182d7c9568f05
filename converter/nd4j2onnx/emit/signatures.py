"""What ONNX's specification says of an op, and its names for dtypes."""

from __future__ import annotations

import functools
from dataclasses import dataclass

import onnx
from onnx import TensorProto

from nd4j2onnx.errors import ConversionError

DTYPE_CODES: dict[str, int] = {
    "float16": TensorProto.FLOAT16,
    "bfloat16": TensorProto.BFLOAT16,
    "float32": TensorProto.FLOAT,
    "float64": TensorProto.DOUBLE,
    "int8": TensorProto.INT8,
    "int16": TensorProto.INT16,
    "int32": TensorProto.INT32,
    "int64": TensorProto.INT64,
    "uint8": TensorProto.UINT8,
    "uint16": TensorProto.UINT16,
    "uint32": TensorProto.UINT32,
    "uint64": TensorProto.UINT64,
    "bool": TensorProto.BOOL,
    "string": TensorProto.STRING,
}
DTYPE_NAMES = {code: name for name, code in DTYPE_CODES.items()}
_BY_TYPE_STRING = {f"tensor({TensorProto.DataType.Name(code).lower()})": name for name, code in DTYPE_CODES.items()}


class OpsetError(ConversionError):
    """The model needs a later opset than the one asked for."""

    def __init__(self, what: str, needed: int) -> None:
        super().__init__(f"{what} needs opset {needed}", remedy=f"Convert with --opset {needed} or later.")
        self.needed = needed


@dataclass(frozen=True)
class Parameter:
    name: str
    # Parameters that share a variable share a dtype. Empty where each entry of a variadic one is free.
    variable: str
    dtypes: frozenset[str]
    optional: bool


@dataclass(frozen=True)
class Signature:
    schema: onnx.defs.OpSchema
    opset: int
    inputs: tuple[Parameter, ...]
    outputs: tuple[Parameter, ...]
    attributes: dict[str, int]

    def input(self, index: int) -> Parameter:
        return self.inputs[min(index, len(self.inputs) - 1)]

    def output(self, index: int) -> Parameter:
        return self.outputs[min(index, len(self.outputs) - 1)]


def require_installed_opset(opset: int) -> None:
    if opset > (newest := onnx.defs.onnx_opset_version()):
        raise ConversionError(
            f"the installed onnx {onnx.__version__} knows opsets up to {newest}, not {opset}",
            remedy=f"Upgrade onnx, or convert with --opset {newest} or lower.",
        )


def require_attribute(op: str, name: str, opset: int) -> None:
    if name not in signature(op, opset).attributes:
        later = range(opset, onnx.defs.onnx_opset_version() + 1)
        if needed := next((version for version in later if name in signature(op, version).attributes), None):
            raise OpsetError(f"ONNX's {op} with {name}", needed)
        raise ConversionError(f"ONNX's {op} has no attribute or input {name!r}")


@functools.cache
def signature(op: str, opset: int) -> Signature:
    try:
        schema = onnx.defs.get_schema(op, opset)
    except onnx.defs.SchemaError:
        later = range(opset, onnx.defs.onnx_opset_version() + 1)
        if needed := next((version for version in later if onnx.defs.has(op, version)), None):
            raise OpsetError(f"ONNX's {op}", needed) from None
        raise ConversionError(f"ONNX has no op {op!r}") from None
    allowed = {constraint.type_param_str: constraint.allowed_type_strs for constraint in schema.type_constraints}

    def parameter(formal: onnx.defs.OpSchema.FormalParameter) -> Parameter:
        types = allowed.get(formal.type_str, [formal.type_str])
        dtypes = frozenset(_BY_TYPE_STRING[each] for each in types if each in _BY_TYPE_STRING)
        optional = formal.option == onnx.defs.OpSchema.FormalParameterOption.Optional
        return Parameter(formal.name, formal.type_str if formal.is_homogeneous else "", dtypes, optional)

    attributes = {name: int(attribute.type) for name, attribute in schema.attributes.items()}  # type: ignore[call-overload]
    return Signature(
        schema, opset, tuple(map(parameter, schema.inputs)), tuple(map(parameter, schema.outputs)), attributes
    )
