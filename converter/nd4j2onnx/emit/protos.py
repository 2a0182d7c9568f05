"""Single types, tensors and attributes as ONNX's protobuf messages."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

import numpy as np
from onnx import AttributeProto, TensorProto, TypeProto

from nd4j2onnx.emit.ir import Array, OnnxValue, dtype_of
from nd4j2onnx.emit.signatures import dtype_code
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.lazy.storing import little_endian


def type_proto(value: OnnxValue, symbols: Collection[str] | None = None, dtype: str | None = None) -> TypeProto:
    """The value's type. Symbols that are not among `symbols` become unnamed axes."""
    proto = TypeProto()
    tensor = proto.sequence_type.elem_type.tensor_type if value.is_sequence else proto.tensor_type
    tensor.elem_type = dtype_code(dtype or value.dtype)
    if value.shape is not None:
        tensor.shape.SetInParent()
        for size in value.shape:
            dim = tensor.shape.dim.add()
            if isinstance(size, int):
                dim.dim_value = size
            elif symbols is None or size in symbols:
                dim.dim_param = size
    return proto


def tensor_header(array: Array, name: str = "") -> TensorProto:
    return TensorProto(name=name, dims=array.shape, data_type=dtype_code(dtype_of(array)))


def tensor_proto(array: Array, name: str = "") -> TensorProto:
    proto = tensor_header(array, name)
    if proto.data_type == TensorProto.STRING:
        proto.string_data.extend(map(_utf8, array.flat))
    else:
        proto.raw_data = little_endian(array).tobytes()
    return proto


def _utf8(text: Any) -> bytes:
    """A rule's `byte` gives a lone byte as Python's escape for it."""
    return text if isinstance(text, bytes) else str(text).encode("utf-8", "surrogateescape")


def set_attribute(proto: AttributeProto, name: str, kind: int, value: Any) -> None:
    """Fill in any attribute but a graph, which only the writer can name."""
    proto.name, proto.type = name, kind  # type: ignore[assignment]
    match kind:
        case AttributeProto.INT:
            proto.i = dtype_code(value) if isinstance(value, str) else int(value)
        case AttributeProto.FLOAT:
            proto.f = value
        case AttributeProto.STRING:
            proto.s = _utf8(value)
        case AttributeProto.INTS:
            proto.ints.extend(map(int, value))
        case AttributeProto.FLOATS:
            proto.floats.extend(value)
        case AttributeProto.STRINGS:
            proto.strings.extend(map(_utf8, value))
        case AttributeProto.TENSOR:
            if not isinstance(value, np.ndarray):
                raise ConversionError(f"the attribute {name} is a tensor", remedy="Write tensor(values, dtype).")
            proto.t.CopyFrom(tensor_proto(value))
