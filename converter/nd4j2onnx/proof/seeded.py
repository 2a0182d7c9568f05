"""Seeded inputs that a model accepts, and on which its outputs tell something."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import onnx

from nd4j2onnx.api.summary import TensorInfo
from nd4j2onnx.emit.ir import Array
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Graph, all_nodes
from nd4j2onnx.limits import MAX_SEEDED_ELEMENTS
from nd4j2onnx.proof.comparison import weakness
from nd4j2onnx.proof.runtime import Session
from nd4j2onnx.proof.sizes import AxisSizes, suitable_sizes

STATE_SIZES = "Give its sizes with --input-shape, or give your own inputs with --input or --data."
_MOST_ALTERNATIVES = 12
# The sizes tried for an open first axis and for the other open axes.
_SIZES = ((4, 12), (4, 32), (4, 28), (2, 64), (2, 224), (1, 12), (1, 1))
# Whether values have both signs, and their magnitude.
_RANGES = ((True, 1.0), (False, 1.0), (True, 0.1), (False, 0.1), (True, 0.01))
# These hand on the values of their first input.
_MOVES = frozenset("Cast Flatten Gather Identity Reshape Slice Squeeze Transpose Unsqueeze".split())


@dataclass(frozen=True)
class _Hints:
    """What the model tells about the values of its inputs, by input name."""

    table_rows: dict[str, int]
    # A normalizer's statistics, along axis 1.
    offsets: dict[str, Array]
    spreads: dict[str, Array]
    layouts: dict[str, str]


def seeded_inputs(session: Session, model: onnx.ModelProto, original: Graph, seed: int) -> Iterator[dict[str, Array]]:
    """Inputs on which the converted model runs: at least one, and then others for a library that is stricter."""
    hints = _Hints(
        _table_rows(model.graph), _statistics(original, "offset"), _statistics(original, "spread"), original.layouts
    )
    known = {
        symbol: hints.spreads[each.name].size
        for each in session.inputs
        for symbol in (each.shape or ())[1:2]
        if isinstance(symbol, str) and each.name in hints.spreads and hints.spreads[each.name].ndim
    }
    feeds: list[dict[str, Array]] = []
    failures: list[ConversionError] = []

    def running(attempts: Iterable[tuple[tuple[int, int], AxisSizes]]) -> Iterator[dict[str, Array]]:
        for sizes, symbols in attempts:
            try:
                feeds.append(_most_telling(session, hints, seed, sizes, known | symbols))
            except ConversionError as error:
                failures.append(error)
            else:
                yield feeds[-1]

    yield from islice(running((sizes, original.fitting_sizes) for sizes in _SIZES), 1)
    yield from islice(running((_SIZES[0], symbols) for symbols in suitable_sizes(model, known)), _MOST_ALTERNATIVES)
    if not feeds:
        raise ConversionError(
            f"no valid random inputs were found for the model ({failures[0].cause})", remedy=STATE_SIZES
        )


def _most_telling(
    session: Session, hints: _Hints, seed: int, sizes: tuple[int, int], symbols: AxisSizes
) -> dict[str, Array]:
    """Inputs in the range that leaves the fewest outputs saturated or not finite."""
    tried = []
    for signed, magnitude in _RANGES:
        random = np.random.default_rng(seed)
        feed = _feed(session.inputs, hints, random, sizes, dict(symbols), signed, magnitude)
        try:
            tried.append((_faults(list(session.run(feed).values())), feed))
        except ConversionError:
            # Only the second range differs from the first in more than magnitude.
            if not signed and not tried:
                raise
        if tried and tried[-1][0] == (0, 0):
            break
    return min(tried, key=lambda each: each[0])[1]


def _faults(outputs: Sequence[Array]) -> tuple[int, int]:
    not_finite = sum(not np.isfinite(each).all() for each in outputs if each.dtype.kind == "f")
    return not_finite, sum(weakness(each) is not None for each in outputs)


def _feed(
    inputs: Sequence[TensorInfo],
    hints: _Hints,
    random: np.random.Generator,
    sizes: tuple[int, int],
    symbols: AxisSizes,
    signed: bool,
    magnitude: float,
) -> dict[str, Array]:
    feed: dict[str, Array] = {}
    for each in inputs:
        if each.dtype == "string":
            raise ConversionError(f"the input {each} takes text")
        shape, masked = _shape(each.shape or (), sizes, symbols), each.name.removesuffix("_mask")
        if masked in feed:
            values = _mask(each.shape or (), feed[masked].shape, hints.layouts.get(masked, ""))
        elif each.name in hints.table_rows or "float" not in each.dtype:
            few = 4 if signed and each.dtype != "bool" else 2
            values = random.integers(0, hints.table_rows.get(each.name) or few, shape)
        else:
            values = np.asarray(magnitude * (random.standard_normal(shape) if signed else random.random(shape)))
            values = _raw(values, hints.offsets.get(each.name), hints.spreads.get(each.name))
        feed[each.name] = np.asarray(values).astype(each.dtype)
    return feed


def _shape(declared: Sequence[int | str | None], sizes: tuple[int, int], symbols: AxisSizes) -> list[int]:
    shape = []
    for axis, size in enumerate(declared):
        guess = sizes[axis > 0]
        shape.append(guess if size is None else size if isinstance(size, int) else symbols.setdefault(size, guess))
    if math.prod(shape) > MAX_SEEDED_ELEMENTS:
        raise ConversionError(f"an input of shape {shape} passes the limit of {MAX_SEEDED_ELEMENTS:,} random values")
    return shape


def _mask(declared: Sequence[int | str | None], masked: Sequence[int], layout: str) -> Array:
    """Sized as the input that it masks. Every other sequence ends early."""
    if len(declared) != len(masked):
        masked = [masked[0], masked[1 if layout == "NWC" else -1], *[1] * len(declared)]
    mask = np.ones([size if isinstance(size, int) else masked[axis] for axis, size in enumerate(declared)])
    if mask.ndim == 2 and mask.shape[1] > 1:
        mask[1::2, mask.shape[1] // 2 :] = 0
    return mask


def _raw(values: Array, offset: Array | None, spread: Array | None) -> Array:
    """The data that a normalizer turns into these values."""
    if spread is None or values.ndim < 2 or spread.size not in (1, values.shape[1]):
        return values
    along = (-1, *[1] * (values.ndim - 2))
    return np.asarray(values * spread.reshape(along) + (0 if offset is None else offset.reshape(along)))


def _statistics(graph: Graph, kind: str) -> dict[str, Array]:
    nodes = all_nodes(graph.outputs) if graph.normalizer else []
    arrays = {each.name: each.array for node in nodes for each in node.operands() if each.array is not None}
    return {each.name: arrays[name] for each in graph.inputs if (name := f"{each.name}_{kind}") in arrays}


def _table_rows(graph: onnx.GraphProto) -> dict[str, int]:
    """For each input that indexes an embedding, the number of rows."""
    origins = {each.name: each.name for each in graph.input}
    tables = {each.name: each.dims for each in graph.initializer if each.dims}
    rows: dict[str, int] = {}
    for node in graph.node:
        if node.op_type in _MOVES and node.input[0] in origins:
            origins[node.output[0]] = origins[node.input[0]]
        elif node.op_type == "Gather" and node.input[0] in tables and node.input[1] in origins:
            axis = next((each.i for each in node.attribute if each.name == "axis"), 0)
            name, count = origins[node.input[1]], tables[node.input[0]][axis]
            rows[name] = min(count, rows.get(name, count))
    return rows
