"""Convert Deeplearning4j, ND4J SameDiff and frozen TensorFlow models to ONNX."""

from nd4j2onnx.api import convert
from nd4j2onnx.errors import ConversionError, ConversionWarning

__version__ = "0.1.0"
__all__ = ["ConversionError", "ConversionWarning", "convert"]
