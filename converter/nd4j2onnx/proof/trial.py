"""Runs a model file on sample inputs, in a child process: a model can ask for any amount of time and memory.

It imports nothing from the package, so that it starts quickly.
"""

from __future__ import annotations

import faulthandler
import os
import sys
import threading
import time
from collections.abc import Iterator
from typing import Any

# The status with which the process ends itself when it has passed its limit of memory.
OUT_OF_MEMORY = 77
# The sizes tried for a dynamic first axis and for other dynamic axes, and the value of integer inputs.
_GUESSES = ((2, 8, 0), (1, 28, 1), (1, 32, 1), (1, 224, 1), (1, 1, 0))
_DTYPES = {"float": "float32", "double": "float64", "string": "object"}
_WATCH_SECONDS = 0.01


def trial(
    path: str, sizes: dict[str, int], memory: int, seconds: float, record: str | None = None
) -> Iterator[tuple[str, str]]:
    """Yields `imported`, `loaded` and `ran` in turn; or what went wrong, with its message.

    `sizes` gives some open axes a size by their symbol. `record` is an .npz file for the inputs and then the outputs.
    """
    limit_process(memory, seconds)
    import onnxruntime

    yield "imported", ""
    settings = onnxruntime.SessionOptions()
    settings.log_severity_level, settings.intra_op_num_threads = 4, 2
    # onnxruntime's errors have no base class of their own.
    try:
        session = onnxruntime.InferenceSession(path, settings, ["CPUExecutionProvider"])
    except Exception as error:
        yield _kind(error, "unloadable"), str(error)
        return
    yield "loaded", ""
    yield _run(session, sizes, record)


def limit_process(memory: int, seconds: float) -> None:
    # The parent holds it to the time, but a parent can be killed.
    faulthandler.dump_traceback_later(2 * seconds, exit=True)
    _limit_memory(memory)


def _limit_memory(limit: int) -> None:
    if sys.platform == "win32":
        return
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    if soft != resource.RLIM_INFINITY and soft <= limit:
        return

    def watch() -> None:
        unit = 1 if sys.platform == "darwin" else 1024
        while resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit <= limit:
            time.sleep(_WATCH_SECONDS)
        os._exit(OUT_OF_MEMORY)

    try:
        resource.setrlimit(resource.RLIMIT_DATA, (limit, hard))
    except (ValueError, OSError):
        # macOS rejects the limit.
        threading.Thread(target=watch, daemon=True).start()


def _run(session: Any, sizes: dict[str, int], record: str | None) -> tuple[str, str]:
    failures = []
    for guess in _GUESSES:
        try:
            feed = _made_up(session.get_inputs(), sizes, *guess)
            results = session.run(None, feed)
        except Exception as error:
            failures.append((_kind(error, "failed"), str(error)))
        else:
            if record:
                import numpy as np

                np.savez(record, *map(storable, [*feed.values(), *results]))
            return "ran", ""
    return failures[0]


def storable(array: Any) -> Any:
    """Text as numpy's own strings, which an .npz file holds without pickling."""
    return array.astype(str) if array.dtype.kind == "O" else array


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


def ran_out_of_memory(error: Exception) -> bool:
    return isinstance(error, MemoryError) or any(sign in str(error) for sign in ("bad_alloc", "allocate", "too big"))


def _kind(error: Exception, otherwise: str) -> str:
    if ran_out_of_memory(error):
        return "memory"
    return "unloadable" if "NOT_IMPLEMENTED" in str(error) else otherwise
