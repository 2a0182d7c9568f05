"""The converter with its modules already imported. The scorer forks for each case, which would import them again."""

import gc
import importlib
import pkgutil
from pathlib import Path

import nd4j2onnx
from nd4j2onnx import ConversionError, ConversionWarning, convert
from nd4j2onnx.table.table import builtin_table

__all__ = ["ConversionError", "ConversionWarning", "convert"]

for module in pkgutil.walk_packages(nd4j2onnx.__path__, "nd4j2onnx."):
    importlib.import_module(module.name)
list(builtin_table())
# What a first conversion loads: the target, and ONNX's descriptions of its ops.
convert(Path(__file__).parents[1] / "examples" / "spirals.zip")
# A collection in the child would touch, and so copy, every page.
gc.freeze()
