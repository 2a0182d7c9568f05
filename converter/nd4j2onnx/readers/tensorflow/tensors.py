"""TensorFlow's dtypes, shapes and constants."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterable
from typing import Any

import ml_dtypes
import numpy as np
from numpy.typing import DTypeLike

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Array
from nd4j2onnx.limits import MAX_ELEMENTS, MAX_IMPLIED_BYTES, MAX_RANK
from nd4j2onnx.readers.tensorflow.large import LargeValues
from nd4j2onnx.readers.tensorflow.messages import DAMAGED, DATA_TYPES, REFERENCE, Message

_RENAMED = {"FLOAT": "float32", "DOUBLE": "float64", "HALF": "float16"}
# A quantised tensor is its integers. Its range is in tensors of its own.
_RENAMED |= {f"Q{name.upper()}": name for name in ("int8", "uint8", "int16", "uint16", "int32")}
# Where a tensor without raw content lists its values. The 16-bit floats are listed as their bits.
_VALUE_FIELDS = {
    "float32": "float_val",
    "float64": "double_val",
    "complex64": "scomplex_val",
    "complex128": "dcomplex_val",
    "int64": "int64_val",
    "uint32": "uint32_val",
    "uint64": "uint64_val",
    "bool": "bool_val",
    "string": "string_val",
    **dict.fromkeys(("float16", "bfloat16"), "half_val"),
    **dict.fromkeys(("int8", "int16", "int32", "uint8", "uint16"), "int_val"),
}
# Tensor lists and tensor arrays have these.
HANDLES = ("variant", "resource")


@functools.lru_cache
def dtype_name(number: int) -> str:
    index = number - REFERENCE if number > REFERENCE else number
    if not 0 < index < len(DATA_TYPES):
        raise ConversionError(f"TensorFlow's dtype number {number} is not known")
    name = _RENAMED.get(DATA_TYPES[index], DATA_TYPES[index].lower())
    if name not in _VALUE_FIELDS and name not in HANDLES:
        raise ConversionError(f"the dtype {name} is not supported: onnxruntime does not compute with it")
    return name


def sizes(shape: Message) -> list[int] | None:
    """An unknown size is -1, and an unknown rank is None."""
    return None if shape.unknown_rank else [dim.size for dim in shape.dim]


@functools.cache
def stored_dtype(name: str) -> np.dtype[np.generic]:
    if name in HANDLES:
        raise ConversionError(f"a constant of the dtype {name} is not supported")
    dtype: np.dtype[np.generic] = np.dtype({"bfloat16": ml_dtypes.bfloat16, "string": object}.get(name, name))
    return dtype


def stored_shape(stated: Message) -> list[int]:
    shape = sizes(stated)
    if shape is None or min(shape, default=0) < 0:
        raise ConversionError(f"a constant cannot have the shape {shape!s:.80}", remedy=DAMAGED)
    if len(shape) > MAX_RANK or math.prod(filter(None, shape)) > MAX_ELEMENTS:
        limit = f"{MAX_RANK} axes or {MAX_ELEMENTS:,} elements"
        raise ConversionError(f"a constant of the shape {shape!s:.80} passes the limit of {limit}", remedy=DAMAGED)
    return shape


def decoded(strings: Iterable[bytes]) -> Array:
    try:
        return np.fromiter(map(bytes.decode, strings), object)
    except UnicodeDecodeError:
        raise ConversionError("a string constant is not UTF-8, which ONNX requires") from None


class Constants:
    """Decodes the tensors of one file."""

    def __init__(self, large: LargeValues) -> None:
        self._large = large
        self._implied = 0

    def array(self, tensor: Message) -> Array:
        name, shape = dtype_name(tensor.dtype), stored_shape(tensor.tensor_shape)
        dtype = stored_dtype(name)
        if not len(content := self._large.field_of(tensor, "tensor_content")):
            return self._completed(self._listed(tensor, name, dtype), shape)
        if name == "string":
            raise ConversionError("a constant of packed strings is not supported")
        if len(content) != math.prod(shape) * dtype.itemsize:
            raise ConversionError(f"a {name} constant of the shape {shape} has {len(content):,} bytes", remedy=DAMAGED)
        return np.frombuffer(content, dtype).reshape(shape)

    def _listed(self, tensor: Message, name: str, dtype: np.dtype[np.generic]) -> Array:
        field = _VALUE_FIELDS[name]
        values = self._large.field_of(tensor, field)
        if name == "string":
            return decoded(values)
        if dtype.kind == "c":
            return _as_array(values, f"f{dtype.itemsize // 2}")[: len(values) // 2 * 2].view(dtype)
        if field == "half_val":
            return _as_array(values, np.int32).astype(np.uint16).view(dtype)
        return _as_array(values, np.int32).astype(dtype) if field == "int_val" else _as_array(values, dtype)

    def _completed(self, values: Array, shape: list[int]) -> Array:
        """The last value stands for all that are left out; none at all means zeros."""
        missing = math.prod(shape) - len(values)
        if missing <= 0:
            return values[: math.prod(shape)].reshape(shape)
        if self._implied + missing * values.itemsize > MAX_IMPLIED_BYTES:
            raise ConversionError(
                f"with its shape {shape}, the constants that repeat a value pass "
                f"the limit of {MAX_IMPLIED_BYTES >> 30} GiB",
                remedy="Build so large a tensor with tf.fill from an input's shape.",
            )
        self._implied += missing * values.itemsize
        if len(values) > 1:
            return np.pad(values, (0, missing), "edge").reshape(shape)
        value = values[0] if len(values) else "" if values.dtype == object else 0
        return np.broadcast_to(np.array(value, values.dtype), shape)


def _as_array(values: Any, dtype: DTypeLike) -> Array:
    return values if isinstance(values, np.ndarray) else np.fromiter(values, dtype, len(values))
