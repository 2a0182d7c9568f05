"""Converts a saved graph by itself, and compares it with what DL4J's own layer computed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from nd4j2onnx import pipeline
from nd4j2onnx.errors import ConversionError, collected_warnings
from nd4j2onnx.graph import Array, Graph, Shape, Value
from nd4j2onnx.options import Options
from nd4j2onnx.proof.comparison import compare
from nd4j2onnx.proof.runtime import Session
from nd4j2onnx.readers.captures import Capture
from nd4j2onnx.readers.dl4j.arrays import read_array
from nd4j2onnx.readers.source import read_file
from nd4j2onnx.table.table import Table


class MismatchError(ConversionError):
    """The graph converts, but does not compute what DL4J does."""


def check_runs(capture: Capture, runs: Sequence[Mapping[str, Any]], folder: Path, table: Table) -> None:
    """Each run is one of Capturer.java's."""
    sessions: dict[bool, Session] = {}
    compared = False
    for run in runs:
        feed = {f"x{at}": _array(folder / name) for at, name in enumerate(run["inputs"])}
        feed |= {f"mask{at}": _array(folder / name) for at, name in enumerate(run["masks"] or ())}
        expected, masked = _array(folder / run["output"]), run["masks"] is not None
        if masked not in sessions:
            sessions[masked] = _session(capture, feed, table)
        session = sessions[masked]
        shapes = ", ".join(str(list(feed[f"x{at}"].shape)) for at in range(len(run["inputs"])))
        given = f"on an input of the shape {shapes}{' with a mask' if masked else ''}"
        try:
            (got,) = session.run({each.name: feed[each.name] for each in session.inputs}).values()
        except ConversionError as error:
            raise MismatchError(f"{given} its graph fails: {error.cause}") from None
        if got.shape != expected.shape:
            raise MismatchError(f"{given} its graph gives the shape {list(got.shape)}, not {list(expected.shape)}")
        if not (comparison := compare("", got, expected, None, None)).matches:
            raise MismatchError(f"{given} its graph differs from DL4J by up to {comparison.max_absolute:.3g}")
        compared = compared or bool(np.isfinite(expected.astype("float64")).any())
    if not compared:
        raise MismatchError("DL4J gives no finite value for it on sample inputs, so its graph cannot be checked")


def _array(path: Path) -> Array:
    array = read_array(read_file(path))
    return array.astype(array.dtype.newbyteorder("="), order="C")


def _session(capture: Capture, feed: Mapping[str, Array], table: Table) -> Session:
    def placeholder(name: str, shape: Shape) -> Value:
        return Value(name, feed[name].dtype.name, shape)

    inputs = [placeholder(f"x{at}", shape) for at, shape in enumerate(capture.input_shapes)]
    masks = [
        placeholder(name, ("batch", *[None] * (feed[name].ndim - 1))) if (name := f"mask{at}") in feed else None
        for at in range(len(inputs))
    ]
    result = capture.splice("layer", inputs, masks, {})
    result.name = "result"
    graph = Graph("SameDiff", [*inputs, *filter(None, masks)], [result])
    # The network's conversion warns of the same things, under the layer's name.
    with collected_warnings():
        return Session(pipeline.convert_graph(graph, table, Options()).exported.whole())
