"""Runs a model file in an engine other than onnxruntime. Engines abort, so this is for a child process.

It imports little, so that the process starts quickly.
"""

from __future__ import annotations

import importlib
import importlib.util
import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from nd4j2onnx.proof.trial import limit_process, ran_out_of_memory

# From the package, the file, the inputs in the model's order and the outputs' names, to the outputs.
Runner = Callable[[Any, str, Mapping[str, Any], Sequence[str]], list[Any]]


def _openvino(openvino: Any, path: str, feed: Mapping[str, Any], outputs: Sequence[str]) -> list[Any]:
    # On a processor that has bfloat16 or float16, it would otherwise compute in that.
    settings = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": 2, "ENABLE_CPU_PINNING": False}
    compiled = openvino.Core().compile_model(path, "CPU", settings)
    used = {name for port in compiled.inputs for name in port.names}
    results = compiled({name: array for name, array in feed.items() if name in used})
    return [results[at] for at in range(len(outputs))]


def _opencv(cv2: Any, path: str, feed: Mapping[str, Any], outputs: Sequence[str]) -> list[Any]:
    cv2.setNumThreads(2)
    net = cv2.dnn.readNetFromONNX(path)
    for name, array in feed.items():
        net.setInput(array, name)
    return list(net.forward(list(outputs)))


def _tract(tract: Any, path: str, feed: Mapping[str, Any], outputs: Sequence[str]) -> list[Any]:
    runnable = tract.onnx().load(path).into_model().into_runnable()
    return [result.to_numpy() for result in runnable.run(list(feed.values()))]


class Engine(NamedTuple):
    package: str
    run: Runner


# By the name of the target, which is also that of the extra that installs the package.
ENGINES = {
    "opencv": Engine("cv2", _opencv),
    "openvino": Engine("openvino", _openvino),
    "tract": Engine("tract", _tract),
}


def is_installed(engine: str) -> bool:
    return engine in ENGINES and importlib.util.find_spec(ENGINES[engine].package) is not None


def run_saved(
    engine: str,
    path: str,
    inputs: list[str],
    outputs: list[str],
    feed: str,
    results: str,
    limits: tuple[int, float] | None = None,
) -> Iterator[tuple[str, str]]:
    """Yields `imported`, and then `ran`, or `memory` or `failed` with its message.

    `feed` and `results` are .npz files of arrays in the model's order. `limits` are bytes and seconds.
    """
    if limits:
        limit_process(*limits)
    # OpenVINO imports this tool if it can, and the tool then reports the import to Intel.
    sys.modules["openvino.tools.ovc"] = None  # type: ignore[assignment]
    # With this set, tract takes seconds over an error, and buries its cause.
    os.environ["RUST_BACKTRACE"] = "0"
    package = importlib.import_module(ENGINES[engine].package)
    yield "imported", ""
    with np.load(feed) as saved:
        arrays = dict(zip(inputs, saved.values(), strict=True))
    # The engines' errors have no base class in common.
    try:
        computed = ENGINES[engine].run(package, path, arrays, outputs)
    except Exception as error:
        yield "memory" if ran_out_of_memory(error) else "failed", " ".join(str(error).split())
        return
    np.savez(results, *computed)
    yield "ran", ""
