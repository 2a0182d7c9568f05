"""Takes the large tensors out of a binary message, which protobuf would copy, and leaves them as views of the file.

Only the plain form is taken, which is the one that TensorFlow writes. Anything else, such as a field that is given
twice, stays as it is, so protobuf still decides what it means.
"""

from __future__ import annotations

import functools
from typing import Any, NamedTuple

import numpy as np
from google.protobuf.descriptor import Descriptor
from google.protobuf.message import DecodeError

from nd4j2onnx.host import mapping
from nd4j2onnx.readers.tensorflow.large import KEY_NUMBER, LARGE_BYTES, LargeValues

_VARINT, _SIZED = 0, 2
_FIXED_BYTES = {1: 8, 5: 4}
_MOST_TAG_BYTES, _MOST_VARINT_BYTES = 5, 10
# The fields of a tensor whose bytes are an array as they lie. Integers are listed with varying lengths.
_ARRAYS: dict[str, np.dtype[Any]] = {
    "tensor_content": np.dtype("u1"),
    **dict.fromkeys(("float_val", "scomplex_val"), np.dtype("<f4")),
    **dict.fromkeys(("double_val", "dcomplex_val"), np.dtype("<f8")),
}
# A message that is given twice is merged. Only these merge two tensors into one; the others join their lists.
_MERGING = ("Attribute", "Tensor")


class _Span(NamedTuple):
    """A field with a length: where its tag starts, and where its content starts and ends."""

    number: int
    tag: int
    start: int
    end: int


def without_large_tensors(data: memoryview, kind: Descriptor, large: LargeValues) -> bytes | memoryview:
    found = _large_fields(data) if _holds_tensors(kind) else None
    if found is None:
        return data
    spans, is_repeated = found
    if kind.name == "Tensor":
        return _without_values(data, [span for span in spans if not is_repeated[span.number]], kind, large)
    pieces: list[bytes | memoryview] = []
    done = 0
    for span in spans:
        field = kind.fields_by_number.get(span.number)
        if field is None or field.message_type is None:
            continue
        is_merged = is_repeated[span.number] and field.message_type.name in _MERGING and kind.name != "List"
        if not is_merged:
            content = without_large_tensors(data[span.start : span.end], field.message_type, large)
            pieces += [data[done : span.tag], _header(span.number, len(content)), content]
            done = span.end
    return b"".join([*pieces, data[done:]])


def _without_values(data: memoryview, spans: list[_Span], kind: Descriptor, large: LargeValues) -> bytes | memoryview:
    for span in spans:
        field = kind.fields_by_number.get(span.number)
        if field and field.name in _ARRAYS and (span.end - span.start) % _ARRAYS[field.name].itemsize == 0:
            key = large.add(field.name, np.frombuffer(data[span.start : span.end], _ARRAYS[field.name]))
            return b"".join([data[: span.tag], data[span.end :], _header(KEY_NUMBER, len(key)), key])
    return data


@functools.cache
def _holds_tensors(kind: Descriptor) -> bool:
    # TensorInfo holds itself, and no tensor.
    inner = (field.message_type for field in kind.fields if field.message_type and kind.name != "TensorInfo")
    return kind.name == "Tensor" or any(map(_holds_tensors, inner))


def _large_fields(data: memoryview) -> tuple[list[_Span], dict[int, bool]] | None:
    """The large fields, and whether each number is given twice. None for a form that is left to protobuf."""
    spans: list[_Span] = []
    is_repeated: dict[int, bool] = {}
    end = 0
    while end < len(data):
        at = end
        tag, end = varint(data, at)
        number, wire_type = divmod(tag, 8)
        if not number:
            raise DecodeError
        if end - at > _MOST_TAG_BYTES:
            return None
        if wire_type == _SIZED:
            size, start = varint(data, end)
            if start - end > _MOST_TAG_BYTES and start + size <= len(data):
                return None
            end = start + size
            if size >= LARGE_BYTES:
                spans.append(_Span(number, at, start, end))
                mapping.release(data[at:start])
        elif wire_type == _VARINT:
            end = varint(data, end)[1]
        elif wire_type in _FIXED_BYTES:
            end += _FIXED_BYTES[wire_type]
        else:
            return None
        is_repeated[number] = number in is_repeated
    if end > len(data):
        raise DecodeError
    return spans, is_repeated


def varint(data: memoryview, start: int) -> tuple[int, int]:
    """The number, and where it ends."""
    number = shift = 0
    try:
        while (byte := data[start]) >= 0x80:
            number |= (byte & 0x7F) << shift
            start, shift = start + 1, shift + 7
            if shift == 7 * _MOST_VARINT_BYTES:
                raise DecodeError
    except IndexError:
        raise DecodeError from None
    return number | byte << shift, start + 1


def _header(number: int, size: int) -> bytes:
    encoded = bytearray()
    for rest in (number * 8 + _SIZED, size):
        while rest >= 0x80:
            encoded.append(rest & 0x7F | 0x80)
            rest >>= 7
        encoded.append(rest)
    return bytes(encoded)
