"""The ops that can work on transposed operands, and how their axes are then renumbered.

A layout is a permutation: a value in it is held as `value.transpose(layout)`.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from nd4j2onnx.emit.builder import Builder
from nd4j2onnx.emit.inference import BROADCASTING, COMPARISONS, UNARY
from nd4j2onnx.emit.ir import Inputs, OnnxNode, OnnxValue
from nd4j2onnx.passes.optimise.patterns import MAX_RUNNING_SUM, Permutation, inverse, numbers, operand, required

SOFTMAXES = frozenset({"LogSoftmax", "Softmax"})
_ON_ALL_OPERANDS = BROADCASTING | COMPARISONS | {"Concat", "PRelu", "Where"}
_POINTWISE = UNARY | {"Cast", "Clip", "Gelu", "IsInf", "IsNaN"}
_REDUCTIONS = frozenset(f"Reduce{kind}" for kind in "L1 L2 LogSum LogSumExp Max Mean Min Prod Sum SumSquare".split())
_SUMS = _REDUCTIONS - {"ReduceMax", "ReduceMin"}
# The default of the attribute `axis`.
_AXIS_ATTRIBUTE = {**dict.fromkeys(SOFTMAXES, -1), "ArgMax": 0, "ArgMin": 0, "Concat": 0, "Gather": 0, "Split": 0}
# Which input lists axes.
_AXES_INPUT = {**dict.fromkeys(_REDUCTIONS, 1), "CumSum": 1, "Pad": 3, "Slice": 3, "Squeeze": 1, "Unsqueeze": 1}
# Which inputs have an entry for each axis, or two runs of them.
_PER_AXIS_INPUTS = {"Pad": (1,), "Resize": (1, 2, 3), "Tile": (1,)}
_MOVABLE = _ON_ALL_OPERANDS | _POINTWISE | {*_AXIS_ATTRIBUTE, *_AXES_INPUT, *_PER_AXIS_INPUTS}


@dataclass(frozen=True, eq=False, slots=True)
class Movable:
    """A node that can work in any layout of `rank` axes. Its result may lack some of them, or its operand."""

    node: OnnxNode
    rank: int
    # How many of its first inputs are tensors in that layout.
    operands: int = 1
    dropped: tuple[int, ...] = ()
    added: tuple[int, ...] = ()

    def operand_layout(self, layout: Permutation) -> Permutation:
        return _without(layout, self.added)

    def result_layout(self, layout: Permutation) -> Permutation:
        return _without(layout, self.dropped)


def movable(node: OnnxNode) -> Movable | None:
    if node.op == "MatMul":
        x, weights = required(node.inputs).shape, required(node.inputs, 1).shape
        return Movable(node, len(x)) if x and weights and len(x) > len(weights) == 2 else None
    if node.op not in _MOVABLE:
        return None
    count = len(node.inputs) if node.op in _ON_ALL_OPERANDS else 1
    ranks = [
        -1 if value is None or value.shape is None else len(value.shape)
        for value in (*node.inputs[:count], *node.outputs)
    ]
    rank, listed = max(ranks), _axes_input(node)
    if min(ranks) < 0 or rank < 2 or (listed is not None and not numbers(listed)):
        return None
    if node.op == "Gather" and ranks[-1] > ranks[0]:
        return None
    if any(required(node.inputs, at).shape is None for at in _per_axis_inputs(node)) or "axes" in node.attributes:
        return None
    if ranks[0] == ranks[-1] or node.op in _ON_ALL_OPERANDS:
        return Movable(node, rank, count)
    if node.op == "Squeeze" and listed is None:
        return None
    named = [node.attributes.get("axis", 0)] if node.op in _AXIS_ATTRIBUTE else numbers(listed) or range(rank)
    axes = tuple(axis % rank for axis in named)
    return Movable(node, rank, added=axes) if node.op == "Unsqueeze" else Movable(node, rank, dropped=axes)


def runs_in(node: OnnxNode, layout: Permutation) -> bool:
    if node.op == "MatMul":
        return layout[-1] == len(layout) - 1
    if node.op in _SUMS:
        return _sums_as_accurately(node, layout)
    if node.op != "Resize":
        return True
    # Runtimes resize only some axes. All of them take the ones after the first two.
    before, after, scales = required(node.inputs).shape, node.outputs[0].shape, numbers(operand(node.inputs, 2))
    assert before is not None and after is not None
    return len(layout) == 4 and all(scales[at] == 1 if scales else before[at] == after[at] for at in layout[:2])


def _sums_as_accurately(node: OnnxNode, layout: Permutation) -> bool:
    """A long sum over the last axis stays there. One open axis is taken for a sequence, and two for a large image."""
    shape = required(node.inputs).shape or ()
    axes = [axis % len(shape) for axis in numbers(_axes_input(node)) or range(len(shape))]
    fixed = [size for axis in axes if isinstance(size := shape[axis], int)]
    is_long = math.prod(fixed) > MAX_RUNNING_SUM or len(axes) - len(fixed) > 1
    return not is_long or len(shape) - 1 not in axes or layout[-1] in axes


def renumbered(b: Builder, node: OnnxNode, inputs: Inputs, layout: Permutation) -> tuple[Inputs, dict[str, Any]]:
    """The inputs and attributes with which `node` works on operands that are in `layout`."""
    inputs, attributes, place = list(inputs), dict(node.attributes), inverse(layout)
    if node.op in _AXIS_ATTRIBUTE:
        attributes["axis"] = place[attributes.get("axis", _AXIS_ATTRIBUTE[node.op])]
    listed = _axes_input(node)
    if listed is not None and listed.array is not None:
        inputs[_AXES_INPUT[node.op]] = b.constant(np.asarray(np.array(place, listed.dtype)[listed.array]))
    elif node.op == "Slice":
        starts = required(inputs, 1)
        inputs[3:4] = [b.Slice(b.value(place, starts.dtype), [0], b.Shape(starts))]
    for at in _per_axis_inputs(node):
        runs = 2 if at == 1 and node.op != "Tile" else 1
        inputs[at] = b.Gather(inputs[at], [run * len(layout) + axis for run in range(runs) for axis in layout])
    return inputs, attributes


def _axes_input(node: OnnxNode) -> OnnxValue | None:
    return operand(node.inputs, _AXES_INPUT[node.op]) if node.op in _AXES_INPUT else None


def _per_axis_inputs(node: OnnxNode) -> list[int]:
    places = () if _axes_input(node) else _PER_AXIS_INPUTS.get(node.op, ())
    return [at for at in places if (value := operand(node.inputs, at)) and value.shape != (0,)]


def _without(layout: Permutation, axes: tuple[int, ...]) -> Permutation:
    if not axes:
        return layout
    return tuple(axis - sum(gone < axis for gone in axes) for axis in layout if axis not in axes)
