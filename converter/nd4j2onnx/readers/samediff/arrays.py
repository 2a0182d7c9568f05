"""A FlatArray as a numpy view of the file."""

from __future__ import annotations

import itertools
import math

import ml_dtypes
import numpy as np

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Array
from nd4j2onnx.lazy.arrays import converted, elementwise
from nd4j2onnx.limits import MAX_RANK
from nd4j2onnx.readers.samediff.flatbuffers import FlatTable, damaged
from nd4j2onnx.table.arguments import DTYPES

_SHAPE_INFO, _BUFFER, _DTYPE, _BYTE_ORDER = range(4)
_EMPTY_FLAG = 8


def dtype_name(code: int) -> str:
    if code not in DTYPES:
        raise ConversionError(f"ND4J's dtype number {code} has no counterpart in ONNX")
    return DTYPES[code]


def read_array(flat: FlatTable) -> Array:
    info, dtype = flat.numbers(_SHAPE_INFO, "q"), dtype_name(flat.number(_DTYPE, "b"))
    if not info or not 0 <= info[0] <= MAX_RANK or len(info) < 2 * info[0] + 4:
        raise damaged(f"an array has no valid shape, or a rank above the limit of {MAX_RANK}")
    rank = info[0]
    shape, strides = info[1 : 1 + rank], info[1 + rank : 1 + 2 * rank]
    if min(shape + strides, default=0) < 0 or math.prod(size or 1 for size in shape) >= 2**59:
        raise damaged(f"an array has the shape {shape}")
    if info[-3] & _EMPTY_FLAG or 0 in shape:
        return np.empty(shape if 0 in shape else 0, object if dtype == "string" else dtype)
    count, payload = math.prod(shape), flat.raw(_BUFFER)
    elements = (
        _strings(payload, count) if dtype == "string" else _numbers(payload, dtype, flat.number(_BYTE_ORDER, "b"))
    )
    if count > len(elements):
        raise damaged(f"an array of shape {shape} holds only {len(elements)} elements")
    strides = [stride if size > 1 else 0 for size, stride in zip(shape, strides, strict=True)]
    if sum((size - 1) * stride for size, stride in zip(shape, strides, strict=True)) >= len(elements):
        raise damaged(f"the strides of an array of shape {shape} lead outside its data")
    steps = [stride * elements.itemsize for stride in strides]
    array = np.lib.stride_tricks.as_strided(elements, shape, steps, writeable=False)
    if dtype == "bfloat16":
        return elementwise(lambda block: block.astype("uint16").view(ml_dtypes.bfloat16), array)
    return converted(array, bool) if dtype == "bool" else array


def _numbers(payload: memoryview, dtype: str, byte_order: int) -> Array:
    stored = np.dtype({"bfloat16": "uint16", "bool": "uint8"}.get(dtype, dtype)).newbyteorder(
        ">" if byte_order else "<"
    )
    return np.frombuffer(payload, stored, len(payload) // stored.itemsize)


def _strings(payload: memoryview, count: int) -> Array:
    header = 8 * (count + 1)
    if header > len(payload):
        raise damaged("an array of strings is shorter than its index")
    # The offsets are little-endian whatever the array's byte order says.
    offsets = np.frombuffer(payload, "<i8", count + 1).tolist()
    text = payload[header:]
    if offsets != sorted(offsets) or offsets[0] < 0:
        raise damaged("an array of strings has no valid index")
    return np.array([str(text[start:end], "utf-8", "replace") for start, end in itertools.pairwise(offsets)], object)
