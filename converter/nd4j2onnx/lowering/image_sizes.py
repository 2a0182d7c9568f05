"""Holds the sizes that a network states for its images against those that its layers really give and take."""

from __future__ import annotations

import math
from collections.abc import Mapping

from nd4j2onnx.emit import ir
from nd4j2onnx.emit.shapes import describe, static
from nd4j2onnx.errors import warn
from nd4j2onnx.graph import Graph, StatedSizes
from nd4j2onnx.lowering.rehearsal import Rehearsal, Shapes

# By how many positions of the last feature map a stated size is searched to be off.
_ERRORS = sorted(range(-8, 9), key=abs)


def warn_of_other_sizes(stated: StatedSizes, shape: ir.OnnxShape | None) -> None:
    """Sizes that DL4J did not enforce may be wrong themselves, so there only another arrangement of as many counts."""
    found = (shape or ())[1:]
    if len(found) != len(stated.sizes):
        return
    if all(isinstance(size, str) or size == due for size, due in zip(found, stated.sizes, strict=True)):
        return
    rearranged = (sizes := static(found)) is not None and math.prod(sizes) == math.prod(stated.sizes)
    if stated.enforced or rearranged:
        effect = "DL4J rejects that" if stated.enforced else "the values are then in another order than it expects"
        warn(
            f"layer {stated.layer!r} expects examples of shape {describe(stated.sizes)}, but with this --input-shape "
            f"it gets {describe(found)}; {effect}. Check the order of channels, height and width"
        )


def note_fitting_sizes(graph: Graph, rehearsal: Rehearsal, shapes: Shapes) -> None:
    """Tell which sizes suit the axes that are still open. `rehearsal` is that of the whole network."""
    ranges = graph.fitting_ranges
    # DL4J did not always check what the ranges come from, and the weights may take other sizes.
    if not all(stated.enforced for stated in graph.stated_sizes):
        if any(node.problem for node in rehearsal.nodes):
            return
        candidates = ({symbol: _shifted(sizes, error) for symbol, sizes in ranges.items()} for error in _ERRORS)
        ranges = next((each for each in candidates if _fit(graph, rehearsal, shapes, each)), {})
    for value in graph.inputs:
        fitting = {
            str(size or symbol): ranges[symbol]
            for symbol, size in zip(value.shape or (), shapes[value.name] or (), strict=False)
            if isinstance(symbol, str) and symbol in ranges and not isinstance(size, int)
        }
        graph.fitting_sizes |= {symbol: sizes.start for symbol, sizes in fitting.items()}
        spans = [f"{symbol} {' to '.join(map(str, sorted({n[0], n[-1]})))}" for symbol, n in fitting.items()]
        if spans:
            graph.notes.append(f"The layers fit an input {value.name!r} of {' and '.join(spans)}.")


def _shifted(sizes: range, error: int) -> range:
    """As many sizes lead to each size of a feature map."""
    return range(sizes.start + error * len(sizes), sizes.stop + error * len(sizes))


def _fit(graph: Graph, rehearsal: Rehearsal, shapes: Shapes, ranges: Mapping[str, range]) -> bool:
    least = {symbol: sizes.start for symbol, sizes in ranges.items()}
    fixed = {
        value.name: tuple(least.get(size, size) if isinstance(size, str) else size for size in value.shape)
        for value in graph.inputs
        if value.shape
    }
    return min(least.values()) > 0 and rehearsal.takes({**shapes, **fixed})
