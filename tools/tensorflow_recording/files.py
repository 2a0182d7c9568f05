"""Writes a case's folder."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf


def ops_in(graph: tf.compat.v1.GraphDef) -> list[str]:
    nodes = [*graph.node, *(node for body in graph.library.function for node in body.node_def)]
    return sorted({node.op for node in nodes})


def write(folder: Path, graph: tf.compat.v1.GraphDef, runs: list[dict[str, np.ndarray]], facts: dict[str, Any]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "model.pb").write_bytes(graph.SerializeToString(deterministic=True))
    for number, arrays in enumerate(runs):
        np.savez_compressed(folder / f"run{number}.npz", **arrays)
    facts = {"producer": f"tensorflow {tf.__version__}", "rtol": 1e-4, "atol": 1e-5} | facts
    # A line for each part, so that a diff shows which changed.
    (folder / "case.json").write_text(json.dumps(facts).replace('{"name"', '\n{"name"') + "\n")
