"""Imports only the parts of onnx that a conversion uses, which saves a twentieth of a short one's time.

The package's own first lines import all its tools, and look its version up among the installed distributions.
This changes `sys.modules`, so it is for the command's own process and not for the library.
"""

from __future__ import annotations

import contextlib
import importlib
import importlib.util
import sys

_PARTS = ("checker", "defs", "helper", "shape_inference")


def import_onnx_on_demand() -> None:
    """From now on `onnx` starts empty. The first name asked of it imports the parts, and any other name the rest."""
    if "onnx" in sys.modules or (spec := importlib.util.find_spec("onnx")) is None or (loader := spec.loader) is None:
        return
    package = sys.modules["onnx"] = importlib.util.module_from_spec(spec)
    names = vars(package)

    def from_parts(name: str) -> object:
        del names["__getattr__"]
        # A release that is laid out in another way is imported whole.
        with contextlib.suppress(ImportError, AttributeError):
            messages = vars(importlib.import_module("onnx.onnx_pb"))
            names.update({each: message for each, message in messages.items() if each.endswith("Proto")})
            for part in _PARTS:
                importlib.import_module(f"onnx.{part}")
        names["__getattr__"] = from_whole
        return getattr(package, name)

    def from_whole(name: str) -> object:
        del names["__getattr__"]
        loader.exec_module(package)
        return getattr(package, name)

    names["__getattr__"] = from_parts
