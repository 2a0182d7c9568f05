"""What the first release let a user's schema name, and later ones must therefore keep."""

from __future__ import annotations

import functools
import os
from typing import Any

from nd4j2onnx.table.files import builtin_folder


@functools.cache
def released_functions() -> dict[str, dict[str, Any]]:
    return dict(_read("functions.yaml"))


@functools.cache
def released_hidden_ops() -> frozenset[str]:
    return frozenset(_read("hidden_ops.yaml"))


def _read(name: str) -> Any:
    from nd4j2onnx.table.safe_yaml import compose

    path = os.path.join(builtin_folder(), "compatibility", name)
    with open(path, "rb") as stream:
        return compose(path, stream.read())[0]
