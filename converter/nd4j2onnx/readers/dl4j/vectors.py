"""A network's flat vector of parameters, as Nd4j.write, Nd4j.writeTxt or NumPy saved it."""

from __future__ import annotations

import math
import re

import numpy as np

from nd4j2onnx.decoding import decode_text
from nd4j2onnx.errors import ConversionError, warn
from nd4j2onnx.graph import Array
from nd4j2onnx.readers.dl4j.arrays import SavedArray, Stream, is_array
from nd4j2onnx.readers.npy import is_npy, read_npy

# The modes of arrays whose header does not date them. Text does not state a dtype either.
NUMPY_FORM, TEXT_FORM = "NUMPY", "TEXT"
_AGAIN = "Save the network's params() again with Nd4j.write."
# Before 1.0.0-alpha the colon is inside the quotes. Neither form is JSON, since both can hold NaN.
_TEXT_HEAD = re.compile(
    r'\s*\{\s*"filefrom(?P<early>:?)".*?"shape":\s*\[(?P<shape>[\d,\s]{0,200})\].*?"data":', re.DOTALL
)
_HEAD_LENGTH = 1024
_THOUSANDS_MARK = re.compile(r"(?<=\d),(?=\d{3})")
_SEPARATORS = str.maketrans(",;[]}", "     ")


def read_embedded_vector(data: memoryview, what: str) -> SavedArray:
    return checked_vector(Stream(data, what).array(), what)


def read_vector(data: memoryview) -> SavedArray:
    """From a file of its own, whose form is told from the content."""
    what = "the parameter file"
    if is_array(data):
        return read_embedded_vector(data, what)
    if is_npy(data):
        return checked_vector(SavedArray(read_npy(bytes(data)), NUMPY_FORM), what)
    text = decode_text(data, errors="replace")
    if head := _TEXT_HEAD.match(text[:_HEAD_LENGTH]):
        return checked_vector(SavedArray(_from_text(head, text[head.end() :]), TEXT_FORM), what)
    raise ConversionError(
        f"{what} is not an ND4J array or a .npy file",
        remedy="Give the file that Nd4j.write, Nd4j.writeTxt or Nd4j.writeAsNumpy made of the network's params().",
    )


def _from_text(head: re.Match[str], body: str) -> Array:
    shape = [int(size) for size in re.findall(r"\d+", head["shape"])]
    if not body.rstrip().endswith("}"):
        raise ConversionError("the parameter file is cut off, or goes on after its closing brace", remedy=_AGAIN)
    ungrouped = _THOUSANDS_MARK.sub("", body) if head["early"] else body
    words = ungrouped.translate(_SEPARATORS).replace("∞", "inf").split()
    if len(words) != math.prod(shape):
        raise ConversionError(f"the parameter file has the shape {shape} but {len(words):,} numbers", remedy=_AGAIN)
    try:
        numbers = np.array(words, np.float64).reshape(shape)
    except ValueError as error:
        raise ConversionError(f"the parameter file is damaged: {str(error)[:100]}", remedy=_AGAIN) from None
    if head["early"]:
        warn(
            "before 1.0.0-alpha Nd4j.writeTxt rounded its numbers, by default to 2 decimals, so the model may differ "
            "from the network that was trained. If you still have that network, save its params() with Nd4j.write"
        )
    return numbers


def checked_vector(stored: SavedArray, what: str) -> SavedArray:
    array, remedy = stored.array, "Check that it is the right file, or save it again."
    if array.dtype.name not in ("float16", "bfloat16", "float32", "float64"):
        raise ConversionError(f"{what} holds {array.dtype.name}, but parameters are floating-point", remedy=remedy)
    if sum(size > 1 for size in array.shape) > 1:
        raise ConversionError(f"{what} has the shape {list(array.shape)}, but parameters are one vector", remedy=remedy)
    return stored
