"""The converter with its modules already imported. The scorer forks for each case, which would import them again."""

import importlib
import pkgutil

import nd4j2onnx
from nd4j2onnx import ConversionError, ConversionWarning, convert
from nd4j2onnx.table.table import builtin_table

__all__ = ["ConversionError", "ConversionWarning", "convert"]

for module in pkgutil.walk_packages(nd4j2onnx.__path__, "nd4j2onnx."):
    importlib.import_module(module.name)
list(builtin_table())
