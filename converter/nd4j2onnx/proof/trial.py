"""Runs a model file on made-up inputs, as a process of its own: a model can ask for any amount of time and memory.

Usage: python trial.py MODEL MEMORY_BYTES SIZES, where SIZES is JSON that gives some open axes a size by their symbol.
It prints `loaded`, then `ran`; or what went wrong and its message.
It imports nothing from the package, so that it starts quickly.
"""

from __future__ import annotations

import json
import sys
from typing import Any

# The sizes tried for a dynamic first axis and for other dynamic axes, and the value of integer inputs.
_GUESSES = ((2, 8, 0), (1, 28, 1), (1, 32, 1), (1, 224, 1), (1, 1, 0))
_DTYPES = {"float": "float32", "double": "float64", "string": "object"}


def _limit_memory(limit: int) -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if soft == resource.RLIM_INFINITY or limit < soft:
            resource.setrlimit(resource.RLIMIT_DATA, (limit, hard))


def _made_up(inputs: list[Any], sizes: dict[str, int], batch: int, other: int, integer: int) -> dict[str, Any]:
    import numpy as np

    random, feed = np.random.default_rng(0), {}
    for each in inputs:
        shape = [
            size if isinstance(size, int) else sizes.get(size, other if axis else batch)
            for axis, size in enumerate(each.shape)
        ]
        name = each.type.removeprefix("tensor(").removesuffix(")")
        dtype = np.dtype(_DTYPES.get(name, name))
        if dtype.kind == "f":
            feed[each.name] = np.asarray(random.random(shape, "float32"), dtype)
        else:
            feed[each.name] = np.full(shape, "" if dtype.kind == "O" else integer, dtype)
    return feed


def _verdict(path: str, sizes: dict[str, int]) -> str:
    import onnxruntime

    settings = onnxruntime.SessionOptions()
    settings.log_severity_level, settings.intra_op_num_threads = 4, 2
    # onnxruntime's errors have no base class of their own.
    try:
        session = onnxruntime.InferenceSession(path, settings, ["CPUExecutionProvider"])
    except Exception as error:
        return f"{_kind(error, 'unloadable')} {error}"
    print("loaded", flush=True)
    failures = []
    for guess in _GUESSES:
        try:
            session.run(None, _made_up(session.get_inputs(), sizes, *guess))
        except Exception as error:
            failures.append(f"{_kind(error, 'failed')} {error}")
        else:
            return "ran"
    return failures[0]


def _kind(error: Exception, otherwise: str) -> str:
    if isinstance(error, MemoryError) or any(sign in str(error) for sign in ("bad_alloc", "allocate", "too big")):
        return "memory"
    return "unloadable" if "NOT_IMPLEMENTED" in str(error) else otherwise


if __name__ == "__main__":
    _limit_memory(int(sys.argv[2]))
    print(ascii(_verdict(sys.argv[1], json.loads(sys.argv[3])))[1:-1])
