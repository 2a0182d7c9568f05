"""Finds input sizes that suit a model's weights.

A dense layer after convolutions or a merge takes only one width, and a reader cannot always tell which input gives it.
That width grows with the input, so bisection over ONNX's shape inference finds the size without running anything.
"""

from __future__ import annotations

import bisect
import math
from collections.abc import Iterator, Mapping, Sequence

import onnx

# Sizes by the symbols of open axes.
AxisSizes = dict[str, int]
_LARGEST, _USUAL = 4096, 8
# How many nodes the search may infer in all: a few seconds' worth.
_BUDGET = 300_000


def suitable_sizes(model: onnx.ModelProto, known: AxisSizes) -> Iterator[AxisSizes]:
    """Sizes for the open axes but the batch and the known ones, likeliest first."""
    probe = _Probe(model, known)
    channels = [symbol for symbol in probe.symbols if symbol.endswith("channels")]
    others = [symbol for symbol in probe.symbols if symbol not in channels]
    sides = []
    for count in (1, 3) if channels else (1,):
        fixed = dict.fromkeys(channels, count)
        side = probe.least(fixed, others)
        sides.append((fixed, side))
        yield from probe.if_suitable(fixed | dict.fromkeys(others, side))
    if channels:
        fixed = dict.fromkeys(others, _USUAL)
        yield from probe.if_suitable(fixed | dict.fromkeys(channels, probe.least(fixed, channels)))
    for fixed, side in sides if len(others) > 1 else ():
        yield from _oblong(probe, fixed, others, side)


def _oblong(probe: _Probe, fixed: AxisSizes, symbols: Sequence[str], side: int) -> Iterator[AxisSizes]:
    seen = set()
    for height in sorted(range(1, 4 * side), key=lambda height: abs(height - side)):
        if probe.spent > _BUDGET:
            return
        tall = fixed | dict.fromkeys(symbols[:-1], height)
        if (width := probe.least(tall, symbols[-1:])) not in seen:
            for sizes in probe.if_suitable(tall | {symbols[-1]: width}):
                seen.add(width)
                yield sizes


class _Probe:
    def __init__(self, model: onnx.ModelProto, known: AxisSizes) -> None:
        graph, self.spent, self._known = model.graph, 0, known
        self._model = onnx.ModelProto(ir_version=model.ir_version, opset_import=model.opset_import)
        self._model.graph.node.extend(graph.node)
        self._model.graph.input.extend(graph.input)
        self._weights = {each.name: list(each.dims) for each in graph.initializer}
        for each in graph.initializer:
            # Inference reads shapes and axes, but not weights.
            if math.prod(each.dims) <= 64:
                self._model.graph.initializer.append(each)
            else:
                self._model.graph.input.append(onnx.helper.make_tensor_value_info(each.name, each.data_type, each.dims))
        self._open = [
            (dim, dim.dim_param if axis else "")
            for each in self._model.graph.input
            for axis, dim in enumerate(each.type.tensor_type.shape.dim)
            if not dim.HasField("dim_value")
        ]
        self.symbols = list(dict.fromkeys(symbol for _, symbol in self._open if symbol and symbol not in known))

    def least(self, fixed: AxisSizes, symbols: Sequence[str]) -> int:
        """The least size of these axes that is not too small, unless the usual one suits."""

        def excess(size: int) -> int:
            return self._excess(fixed | dict.fromkeys(symbols, size))

        return _USUAL if excess(_USUAL) == 0 else bisect.bisect_left(range(_LARGEST), 0, lo=1, key=excess)

    def if_suitable(self, sizes: AxisSizes) -> list[AxisSizes]:
        return [sizes] if sizes and max(sizes.values()) < _LARGEST and self._excess(sizes) == 0 else []

    def _excess(self, sizes: Mapping[str, int]) -> int:
        """By how much the first layer that does not fit gets more features than it has weights for."""
        for dim, symbol in self._open:
            dim.dim_value = sizes.get(symbol) or self._known.get(symbol, 1)
        self.spent += len(self._model.graph.node) + 10
        graph = onnx.shape_inference.infer_shapes(self._model, data_prop=True).graph
        shapes = {each.name: each.type.tensor_type.shape.dim for each in (*graph.input, *graph.value_info)}
        for node in graph.node:
            given = [dim.dim_value if dim.HasField("dim_value") else None for dim in shapes.get(_first(node), ())]
            if any(size is not None and size <= 0 for size in given):
                return -1
            if len(given) > 1 and len(node.input) > 1 and len(weights := self._weights.get(node.input[1], [])) > 1:
                axis, wanted = _features(node, weights)
                if wanted and (size := given[axis]) and size != wanted:
                    return size - wanted
        return 0


def _first(node: onnx.NodeProto) -> str:
    return node.input[0] if node.input else ""


def _features(node: onnx.NodeProto, weights: Sequence[int]) -> tuple[int, int]:
    """The axis of the node's input that its weights fix, and its size; 0 where they fix none."""
    numbers = {each.name: each.i for each in node.attribute}
    return {
        "Gemm": (1 - bool(numbers.get("transA")), weights[bool(numbers.get("transB"))]),
        "MatMul": (-1, weights[-2]),
        "Conv": (1, weights[1] * numbers.get("group", 1)),
        **dict.fromkeys(("LSTM", "GRU", "RNN"), (-1, weights[-1])),
    }.get(node.op_type, (0, 0))
