"""NumPy's .npy files."""

from __future__ import annotations

import io

import numpy as np

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Array
from nd4j2onnx.readers.archives import COPY_AGAIN

_AS_STRINGS = "Save text as x.astype(str), or a TensorFlow tensor of text as np.char.decode(x.numpy().astype(bytes))."


def is_npy(content: memoryview) -> bool:
    return bytes(content[:6]) == b"\x93NUMPY"


def read_npy(content: bytes) -> Array:
    try:
        array: Array = np.lib.format.read_array(io.BytesIO(content), allow_pickle=False)
    # A header can claim any size or dtype. numpy parses it as a Python literal, and passes on whatever that raises.
    except Exception as error:
        remedy = _AS_STRINGS if "allow_pickle" in str(error) else COPY_AGAIN
        raise ConversionError(f"it is not a plain NumPy array: {error!s:.200}", remedy=remedy) from None
    if array.dtype.kind not in "biufUS":
        raise ConversionError(f"it holds {array.dtype}, not numbers or text")
    return array
