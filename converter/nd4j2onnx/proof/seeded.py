"""Seeded inputs that a model accepts."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

import numpy as np
import onnx

from nd4j2onnx.emit.ir import Array
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.limits import MAX_SEEDED_ELEMENTS
from nd4j2onnx.proof.runtime import Session
from nd4j2onnx.summary import TensorInfo

_BATCH = 4
_OTHER_SIZES = (12, 32, 28, 64, 224, 1)
# These hand on the values of their first input.
_MOVES = frozenset("Cast Flatten Identity Reshape Slice Squeeze Transpose Unsqueeze".split())


def seeded_inputs(session: Session, graph: onnx.GraphProto, seed: int) -> dict[str, Array]:
    """The first inputs on which the model runs, preferring those that give finite outputs."""
    names = {each.name for each in session.inputs}
    rows = _table_rows(graph)
    runnable, failure = None, None
    for size, signed in itertools.product(_OTHER_SIZES, (True, False)):
        random = np.random.default_rng(seed)
        feed = {}
        for each in session.inputs:
            is_mask = each.name.endswith("_mask") and each.name.removesuffix("_mask") in names
            shape = _shape(each.shape or (), size)
            feed[each.name] = (
                _mask(shape) if is_mask else _values(random, each, shape, rows.get(each.name), signed)
            ).astype(each.dtype)
        try:
            results = session.run(feed).values()
        except ConversionError as error:
            failure = failure or error
            continue
        if all(np.isfinite(each).all() for each in results if each.dtype.kind == "f"):
            return feed
        runnable = runnable or feed
        if not signed:
            break
    if runnable is None:
        raise ConversionError(
            f"no seeded inputs suit the model ({failure and failure.cause})",
            remedy="State its sizes with --input-shape, or give your own inputs with --input or --data.",
        )
    return runnable


def _shape(declared: Sequence[int | str | None], other: int) -> list[int]:
    shape = [size if isinstance(size, int) else other if axis else _BATCH for axis, size in enumerate(declared)]
    if np.prod(shape, dtype=object) > MAX_SEEDED_ELEMENTS:
        raise ConversionError(f"an input of shape {shape} passes the limit of {MAX_SEEDED_ELEMENTS:,} seeded values")
    return shape


def _mask(shape: list[int]) -> Array:
    """Every other example ends early."""
    mask = np.ones(shape)
    if len(shape) == 2 and shape[1] > 1:
        mask[1::2, shape[1] // 2 :] = 0
    return mask


def _values(random: np.random.Generator, wanted: TensorInfo, shape: list[int], rows: int | None, signed: bool) -> Array:
    if rows or "float" not in wanted.dtype:
        return np.asarray(random.integers(0, rows or (4 if signed and wanted.dtype != "bool" else 2), shape))
    return np.asarray(random.standard_normal(shape) if signed else random.random(shape))


def _table_rows(graph: onnx.GraphProto) -> dict[str, int]:
    """For each input that indexes an embedding, the number of rows."""
    origins = {each.name: each.name for each in graph.input}
    tables = {each.name: each.dims[0] for each in graph.initializer if each.dims}
    rows: dict[str, int] = {}
    for node in graph.node:
        if node.op_type in _MOVES and node.input[0] in origins:
            origins[node.output[0]] = origins[node.input[0]]
        elif node.op_type == "Gather" and node.input[0] in tables and node.input[1] in origins:
            name, count = origins[node.input[1]], tables[node.input[0]]
            rows[name] = min(count, rows.get(name, count))
    return rows
