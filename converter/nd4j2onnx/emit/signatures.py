"""What ONNX's specification says of an op, and its names for dtypes."""

from __future__ import annotations

import functools
from typing import NamedTuple

import onnx
from onnx import AttributeProto, TensorProto

from nd4j2onnx.emit.ir import BASE_OPSET
from nd4j2onnx.errors import ConversionError

ML_DOMAIN, _ML_PREFIX = "ai.onnx.ml", "ml."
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
_DTYPES_REMEDY = f"The dtypes are {', '.join(DTYPE_CODES)}."
_ONE_NUMBER = (AttributeProto.INT, AttributeProto.FLOAT)
DTYPE_NAMES = {code: name for name, code in DTYPE_CODES.items()}
_BY_TYPE_STRING = {f"tensor({TensorProto.DataType.Name(code).lower()})": name for name, code in DTYPE_CODES.items()}


class OpsetError(ConversionError):
    """The model needs a later opset than the one asked for."""

    def __init__(self, what: str, needed: int) -> None:
        super().__init__(f"{what} needs opset {needed}", remedy=f"Convert with --opset {needed} or later.")
        self.needed = needed


class FormalParameter(NamedTuple):
    name: str
    # Parameters that share a variable share a dtype. Empty where each entry of a variadic one is free.
    variable: str
    dtypes: frozenset[str]
    optional: bool


class OpSignature(NamedTuple):
    schema: onnx.defs.OpSchema
    opset: int
    inputs: tuple[FormalParameter, ...]
    outputs: tuple[FormalParameter, ...]
    attributes: dict[str, int]
    # Each input's place, by its name.
    places: dict[str, int]
    input_counts: range
    least_outputs: int

    def input(self, index: int) -> FormalParameter:
        return self.inputs[index if index < len(self.inputs) else -1]

    def output(self, index: int) -> FormalParameter:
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


def check_setting(op: str, name: str, kind: int, setting: object) -> None:
    """Refuse text or a list where an attribute is one number. ONNX is not asked about the simplest ops."""
    if name == "to" and op == "Cast":
        if setting not in DTYPE_CODES:
            raise ConversionError(f"Cast's to is the name of a dtype, not {setting!r:.80}", remedy=_DTYPES_REMEDY)
    elif kind in _ONE_NUMBER and isinstance(setting, str | tuple):
        is_dtype = kind == AttributeProto.INT and setting in DTYPE_CODES
        if not is_dtype:
            raise ConversionError(f"{op}'s {name} is one number, not {setting!r:.80}")


def dtype_code(dtype: str) -> int:
    if dtype not in DTYPE_CODES:
        raise ConversionError(f"{dtype!r:.80} is not a supported dtype", remedy=_DTYPES_REMEDY)
    return DTYPE_CODES[dtype]


def require_text(op: str, index: int, opset: int) -> None:
    """Refuse text as an input of an op that does not take it."""
    if "string" not in signature(op, opset).input(index).dtypes:
        if later := [each for each in signatures_of(op) if "string" in each.input(index).dtypes]:
            raise OpsetError(f"ONNX's {op} on text", later[0].opset)
        raise ConversionError(f"it needs numbers, but is given text, which ONNX's {op} does not take")


def split_domain(op: str) -> tuple[str, str]:
    """An op's domain and its name there. `ml.LabelEncoder` is LabelEncoder of ai.onnx.ml."""
    return (ML_DOMAIN, op.removeprefix(_ML_PREFIX)) if op.startswith(_ML_PREFIX) else ("", op)


def domain_version(domain: str, opset: int) -> int:
    """The version of a domain that came out with an opset, so that whatever runs the one runs the other."""
    if not domain:
        return opset
    return min(
        (row[3] for row in onnx.helper.VERSION_TABLE if row[2] >= opset), default=onnx.defs.onnx_ml_opset_version()
    )


def known_ops() -> list[str]:
    prefixes = {"": "", ML_DOMAIN: _ML_PREFIX}
    return [prefixes[each.domain] + each.name for each in onnx.defs.get_all_schemas() if each.domain in prefixes]


def signatures_of(op: str) -> list[OpSignature]:
    """The op at each opset that a rule may be written for."""
    opsets = range(BASE_OPSET, onnx.defs.onnx_opset_version() + 1)
    return [signature(op, opset) for opset in opsets if _schema(op, opset)]


def _schema(op: str, opset: int) -> onnx.defs.OpSchema | None:
    domain, name = split_domain(op)
    try:
        return onnx.defs.get_schema(name, domain_version(domain, opset), domain)
    except onnx.defs.SchemaError:
        return None


@functools.cache
def signature(op: str, opset: int) -> OpSignature:
    if (schema := _schema(op, opset)) is None:
        later = range(opset, onnx.defs.onnx_opset_version() + 1)
        if needed := next((version for version in later if _schema(op, version)), None):
            raise OpsetError(f"ONNX's {op}", needed)
        raise ConversionError(f"ONNX has no op {op!r}")
    allowed = {constraint.type_param_str: constraint.allowed_type_strs for constraint in schema.type_constraints}

    def parameter(formal: onnx.defs.OpSchema.FormalParameter) -> FormalParameter:
        types = allowed.get(formal.type_str, [formal.type_str])
        dtypes = frozenset(_BY_TYPE_STRING[each] for each in types if each in _BY_TYPE_STRING)
        optional = formal.option == onnx.defs.OpSchema.FormalParameterOption.Optional
        return FormalParameter(formal.name, formal.type_str if formal.is_homogeneous else "", dtypes, optional)

    attributes = {name: int(attribute.type) for name, attribute in schema.attributes.items()}  # type: ignore[call-overload]
    inputs, outputs = tuple(map(parameter, schema.inputs)), tuple(map(parameter, schema.outputs))
    places = {each.name: at for at, each in enumerate(inputs)}
    counts = range(schema.min_input, schema.max_input + 1)
    return OpSignature(schema, opset, inputs, outputs, attributes, places, counts, max(schema.min_output, 1))
