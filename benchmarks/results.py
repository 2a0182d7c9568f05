"""Converted models: whether they are right, how many nodes they have and how fast they run."""

from __future__ import annotations

import json
import statistics
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import onnx
import onnxruntime

_ROUNDS = 5


def recorded(case: Path, side: str) -> dict[str, np.ndarray]:
    """The case's inputs (`in`) or its output (`out`), for a batch of 1."""
    with np.load(case / "run0.npz") as run:
        return {key.removeprefix(f"{side}:"): run[key] for key in run.files if key.startswith(f"{side}:")}


def batch_of(case: Path, size: int) -> dict[str, np.ndarray]:
    return {name: np.repeat(array, size, axis=0) for name, array in recorded(case, "in").items()}


def _feed(session: onnxruntime.InferenceSession, inputs: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """tf2onnx keeps TensorFlow's `:0` in a name."""
    return {each.name: inputs[each.name.removesuffix(":0")] for each in session.get_inputs()}


def checked_session(model: Path, case: Path) -> onnxruntime.InferenceSession:
    """A session with default settings, which gives what the original framework recorded."""
    session = onnxruntime.InferenceSession(model, providers=["CPUExecutionProvider"])
    settings = json.loads((case / "case.json").read_text())
    (result,), (expected,) = session.run(None, _feed(session, recorded(case, "in"))), recorded(case, "out").values()
    np.testing.assert_allclose(result, expected, settings["rtol"], settings["atol"], err_msg=str(model))
    return session


def latencies(
    sessions: Sequence[onnxruntime.InferenceSession], inputs: Mapping[str, np.ndarray], seconds: float = 1.5
) -> list[float]:
    """Each session's median. They take turns, so that a change in the machine's speed falls on all of them."""
    times: list[list[float]] = [[] for _ in sessions]
    for _ in range(_ROUNDS):
        for session, taken in zip(sessions, times, strict=True):
            feed, end = _feed(session, inputs), time.perf_counter() + seconds / _ROUNDS
            while (start := time.perf_counter()) < end:
                session.run(None, feed)
                taken.append(time.perf_counter() - start)
            # A session's threads spin for a while after a run.
            time.sleep(0.1)
    return [statistics.median(seconds) for seconds in times]


def count_nodes(model: Path) -> int:
    graphs = [onnx.load(model, load_external_data=False).graph]
    for graph in graphs:  # grows while it is walked
        graphs += [each.g for node in graph.node for each in node.attribute if each.HasField("g")]
    return sum(len(graph.node) for graph in graphs)
