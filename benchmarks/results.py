"""Converted models: whether they are right, how many nodes they have and how fast they run."""

from __future__ import annotations

import json
import statistics
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import onnxruntime

_ROUNDS, _ROUND_SECONDS = 5, 0.3


def recorded(case: Path, side: str) -> np.ndarray:
    """The case's one input (`in`) or output (`out`), for a batch of 1."""
    with np.load(case / "run0.npz") as run:
        return next(run[key] for key in run.files if key.startswith(f"{side}:"))


def batch_of(case: Path, size: int) -> np.ndarray:
    return np.repeat(recorded(case, "in"), size, axis=0)


def checked_session(model: Path, case: Path) -> onnxruntime.InferenceSession:
    """A session with default settings, which gives what the original framework recorded."""
    session = onnxruntime.InferenceSession(model, providers=["CPUExecutionProvider"])
    settings = json.loads((case / "case.json").read_text())
    (result,) = session.run(None, {session.get_inputs()[0].name: recorded(case, "in")})
    np.testing.assert_allclose(result, recorded(case, "out"), settings["rtol"], settings["atol"], err_msg=str(model))
    return session


def latencies(sessions: Sequence[onnxruntime.InferenceSession], x: np.ndarray) -> list[float]:
    """Each session's median. They take turns, so that a change in the machine's speed falls on all of them."""
    times: list[list[float]] = [[] for _ in sessions]
    for _ in range(_ROUNDS):
        for session, seconds in zip(sessions, times, strict=True):
            feed, end = {session.get_inputs()[0].name: x}, time.perf_counter() + _ROUND_SECONDS
            while (start := time.perf_counter()) < end:
                session.run(None, feed)
                seconds.append(time.perf_counter() - start)
            # A session's threads spin for a while after a run.
            time.sleep(0.1)
    return [statistics.median(seconds) for seconds in times]


def count_nodes(model: Path) -> int:
    graphs = [onnx.load(model, load_external_data=False).graph]
    for graph in graphs:  # grows while it is walked
        graphs += [each.g for node in graph.node for each in node.attribute if each.HasField("g")]
    return sum(len(graph.node) for graph in graphs)
