"""Convert Deeplearning4j, ND4J SameDiff and TensorFlow models to ONNX."""

import importlib
from typing import TYPE_CHECKING

from nd4j2onnx.errors import ConversionError, ConversionWarning

if TYPE_CHECKING:
    from nd4j2onnx import ops
    from nd4j2onnx.api import capture, convert, convert_file, convert_files, copy_examples, inspect, verify

__version__ = "0.1.0"
__all__ = [
    "ConversionError",
    "ConversionWarning",
    "capture",
    "convert",
    "convert_file",
    "convert_files",
    "copy_examples",
    "inspect",
    "ops",
    "verify",
]


def __getattr__(name: str) -> object:
    """The functions are imported on first use, so that a query on the command line starts quickly."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if name == "ops":
        return importlib.import_module("nd4j2onnx.ops")
    return getattr(importlib.import_module("nd4j2onnx.api"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
