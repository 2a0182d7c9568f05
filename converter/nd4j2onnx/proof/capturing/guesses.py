"""Shapes to run a network at. The file fixes some sizes; the others are tried, likeliest first."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any

from nd4j2onnx.graph import Graph, Shape, Value
from nd4j2onnx.limits import MAX_SEEDED_ELEMENTS
from nd4j2onnx.options import Options
from nd4j2onnx.readers.dl4j.network import NetworkGraph
from nd4j2onnx.readers.dl4j.own.classes import own_class
from nd4j2onnx.readers.dl4j.own.fields import can_be_captured, declared_parameters
from nd4j2onnx.readers.dl4j.scope import Scope
from nd4j2onnx.readers.dl4j.settings import Settings
from nd4j2onnx.readers.dl4j.signals import Signal

# A shape for each input.
FeedShapes = list[list[int]]
# Pairs of sizes for a length, a height or a width. They are far enough apart to stay apart after pooling.
_LENGTHS = ((12, 20), (32, 48), (28, 44), (64, 96), (224, 256))
_BATCHES = (3, 2, 5)
_LIKELIEST_RANKS = (2, 3, 4)
_MOST_COMBINATIONS, _MOST_WIDTHS, _WIDEST_MARGIN, _LONGEST_SEARCHED = 120, 12, 6, 40


def guesses(graph: NetworkGraph, presumed: NetworkGraph) -> list[list[FeedShapes]]:
    """Each guess is a first run, the same with another batch size, and runs with other sizes on the open axes.

    `presumed` is the network as read with `keeping_shapes`, through which the later layers tell more of its inputs.
    """
    widths = _widths(graph)
    hinted = _input_shapes(presumed, widths)[:_MOST_WIDTHS]
    certain = _input_shapes(graph, widths)
    trials = [
        *((presumed, shapes, _LENGTHS[0]) for shapes in hinted),
        *((graph, shapes, _LENGTHS[0]) for shapes in certain),
        *((presumed, _grown(hinted[0], margin), _LENGTHS[0]) for margin in range(1, _WIDEST_MARGIN + 1)),
        *((graph, shapes, lengths) for lengths in _LENGTHS[1:] for shapes in (hinted[0], *certain[:_MOST_WIDTHS])),
        *((graph, hinted[0], (length, 2 * length)) for length in range(1, _LONGEST_SEARCHED + 1)),
    ]
    found = []
    for runs in itertools.starmap(_runs, trials):
        if runs not in found and all(math.prod(shape) <= MAX_SEEDED_ELEMENTS for shape in runs[0]):
            found.append(runs)
    return found


def keeping_shapes(scope: Scope, role: str, settings: Settings, sources: Sequence[Signal]) -> Signal:
    """Reads a user's SameDiff class as one whose result has the shape of its input, as many have."""
    result = own_class(scope, role, settings, sources)
    return sources[0].alike(result.value) if can_be_captured(settings) else result


def _widths(graph: NetworkGraph) -> list[int]:
    """The sizes that the layers name, from the first layer on. An input's untold width is likely among them."""
    named: list[Any] = []
    for vertex in graph.network.vertices:
        layer = vertex.settings.unwrapped()[-1]
        named += [layer.raw("nIn"), *(size for shape in declared_parameters(layer).values() for size in shape)]
        named += [size for each in graph.own_classes if each.key == vertex.key for size in each.fields.values()]
    widths = list(dict.fromkeys(width for width in named if type(width) is int and width > 1))
    return list(dict.fromkeys([*widths[:_MOST_WIDTHS], 3, 1]))


def _input_shapes(graph: NetworkGraph, widths: Sequence[int]) -> list[tuple[Shape, ...]]:
    """A shape for each input, in each of several ways. Those in which the inputs are alike come first."""
    choices = [
        list(_choices(_known_shape(graph.named[name], graph.build.options), graph.layouts.get(name), widths))
        for name in graph.network.inputs
    ]
    alike = zip(*choices, strict=False)
    return list(itertools.islice(itertools.chain(alike, itertools.product(*choices)), _MOST_COMBINATIONS))


def _grown(shapes: Sequence[Shape], margin: int) -> tuple[Shape, ...]:
    """For a layer that takes a margin off an image, as a convolution without padding does."""
    return tuple((*shape[:2], *(n + margin if isinstance(n, int) else n for n in shape[2:])) for shape in shapes)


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


def _runs(graph: Graph, shapes: Sequence[Shape], lengths: tuple[int, int]) -> list[FeedShapes]:
    def sized(size: int | str | None, *, other: bool) -> int:
        if isinstance(size, int):
            return size
        if fitting := graph.fitting_ranges.get(size or ""):
            return fitting[-1] if other else fitting[0]
        return lengths[other]

    def feed(batch: int, varied: Sequence[int]) -> FeedShapes:
        return [
            [batch, *(sized(size, other=axis in varied) for axis, size in enumerate(shape[1:], 1))] for shape in shapes
        ]

    axes = [axis for axis in range(1, max(map(len, shapes))) if feed(1, [axis]) != feed(1, [])]
    # The network may take another size on one axis alone, or on several only together.
    changes = [[axis] for axis in axes] + [axes] * (len(axes) > 1)
    return [feed(_BATCHES[0], []), feed(_BATCHES[1], []), *(feed(_BATCHES[2], varied) for varied in changes)]
