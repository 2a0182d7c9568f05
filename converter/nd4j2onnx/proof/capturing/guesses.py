"""Shapes to run a network at. The file fixes some sizes; the others are tried, likeliest first."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence

from nd4j2onnx.graph import Graph, Shape, Value
from nd4j2onnx.limits import MAX_SEEDED_ELEMENTS
from nd4j2onnx.options import Options

# A shape for each input.
Feed = list[list[int]]
# Pairs of sizes for a length, a height or a width. They are far enough apart to stay apart after pooling.
_LENGTHS = ((12, 20), (32, 48), (28, 44), (64, 96), (224, 256))
_BATCHES = (3, 2, 5)
_LIKELIEST_RANKS = (2, 3, 4)
_MOST_GUESSES, _MOST_WIDTHS = 150, 12


def guesses(graph: Graph, inputs: Sequence[Value], options: Options, widths: Sequence[int]) -> list[list[Feed]]:
    """Each guess is a first run, the same with another batch size, and runs with other sizes on the open axes.

    `widths` are the sizes that the network names anywhere, one of which an input's untold width is likely to be.
    """
    widths = list(dict.fromkeys([*(width for width in widths[:_MOST_WIDTHS] if width > 1), 3, 1]))
    choices = [list(_choices(_known_shape(each, options), graph.layouts.get(each.name), widths)) for each in inputs]
    found = []
    for lengths in _LENGTHS:
        for shapes in itertools.islice(itertools.product(*choices), _MOST_GUESSES):
            runs = _runs(graph, shapes, lengths)
            if runs not in found and all(math.prod(shape) <= MAX_SEEDED_ELEMENTS for shape in runs[0]):
                found.append(runs)
    return found[:_MOST_GUESSES]


def _known_shape(value: Value, options: Options) -> Shape | None:
    stated = (options.input_shapes or {}).get(value.name)
    if stated is None or value.shape is None:
        return value.shape
    return tuple(size if isinstance(size, int) else known for size, known in zip(stated, value.shape, strict=True))


def _choices(shape: Shape | None, layout: str | None, widths: Sequence[int]) -> Iterator[Shape]:
    if shape is None:
        for rank in _LIKELIEST_RANKS:
            yield from _choices((None,) * rank, None, widths)
        return
    axis = 1 if layout is None else layout.find("C")
    yield shape
    if 0 < axis < len(shape) and not isinstance(shape[axis], int):
        yield from ((*shape[:axis], width, *shape[axis + 1 :]) for width in widths)


def _runs(graph: Graph, shapes: Sequence[Shape], lengths: tuple[int, int]) -> list[Feed]:
    def sized(size: int | str | None, *, other: bool) -> int:
        if isinstance(size, int):
            return size
        if fitting := graph.fitting_ranges.get(size or ""):
            return fitting[-1] if other else fitting[0]
        return lengths[other]

    def feed(batch: int, varied: Sequence[int]) -> Feed:
        return [
            [batch, *(sized(size, other=axis in varied) for axis, size in enumerate(shape[1:], 1))] for shape in shapes
        ]

    axes = [axis for axis in range(1, max(map(len, shapes))) if feed(1, [axis]) != feed(1, [])]
    # The network may take another size on one axis alone, or on several only together.
    changes = [[axis] for axis in axes] + [axes] * (len(axes) > 1)
    return [feed(_BATCHES[0], []), feed(_BATCHES[1], []), *(feed(_BATCHES[2], varied) for varied in changes)]
