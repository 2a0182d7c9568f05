"""The built-in targets' files. It imports neither numpy nor onnx, so a query of the op table may ask."""

from __future__ import annotations

import functools
import os

from nd4j2onnx.table.files import builtin_folder

DEFAULT_TARGET = "onnxruntime"


@functools.cache
def builtin_targets() -> dict[str, str]:
    """Each file's path, by the target's name."""
    folder = os.path.join(builtin_folder(), "targets")
    names = sorted(name for name in os.listdir(folder) if name.endswith(".yaml") and name[0] != ".")
    return {name.removesuffix(".yaml"): os.path.join(folder, name) for name in names}
