"""Chooses the layout in which each node of a block works, so that few transposes are left.

Neighbouring nodes that can work in any layout form a region. A region changes its layout only if that lowers the cost
of the transposes around it, so a graph never gets worse.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from nd4j2onnx.emit.inference import SMALL
from nd4j2onnx.emit.ir import Block, OnnxNode, OnnxValue
from nd4j2onnx.passes.optimise.axes import SOFTMAXES, Movable, movable, runs_in
from nd4j2onnx.passes.optimise.patterns import (
    Permutation,
    inverse,
    is_ascending,
    moves_no_data,
    permutation,
    permuted,
    required,
)

_TRANSPOSE = 1000
_RESHAPE = 300
# A transpose right after one of these stands in the way of a fusion.
_FUSING, _IN_THE_WAY = frozenset({"Conv", "ConvTranspose", "Pad"}), 100
# Runtimes transpose for themselves around a softmax that is not over the last axis.
_INNER_SOFTMAX = 900
# These want one axis last, which should not bind the nodes before them.
_ON_THE_LAST_AXIS = SOFTMAXES | {"MatMul"}
# One region's move can make its neighbour's worthwhile.
_SWEEPS = 3
_CANDIDATES = 3
# Stands for the identity of any rank.
_PLAIN: Permutation = ()


@dataclass(eq=False)
class _Region:
    layout: Permutation
    members: list[Movable] = field(default_factory=list)
    # For each operand: its reader, the value that it is a transpose of, and that transpose.
    reads: list[tuple[Movable, OnnxValue, Permutation]] = field(default_factory=list)


def choose_layouts(block: Block) -> dict[OnnxNode, tuple[Movable, Permutation]]:
    """The nodes that had better work in another layout."""
    if not any(node.op == "Transpose" for node in block.nodes):
        return {}
    plan = _Plan(block)
    for _ in range(_SWEEPS):
        if not sum(plan.improve(region) for region in plan.regions):
            break
    moved = (region for region in plan.regions if not is_ascending(region.layout))
    return {member.node: (member, region.layout) for region in moved for member in region.members}


class _Plan:
    def __init__(self, block: Block) -> None:
        self._origins: dict[OnnxValue, tuple[OnnxValue, Permutation]] = {}
        self._held: dict[OnnxValue, Permutation] = {}
        self._wanted: defaultdict[OnnxValue, Counter[Permutation]] = defaultdict(Counter)
        members, fixed = {}, list(block.outputs)
        for node in block.nodes:
            if node.op == "Transpose" and (order := permutation(node)):
                source, first = self._origin(required(node.inputs), len(order))
                self._origins[node.outputs[0]] = source, permuted(first, order)
            elif member := movable(node):
                members[node] = member
                fixed += [value for value in node.inputs[member.operands :] if value]
            elif node.op != "Shape":
                fixed += node.uses()
        for value in fixed:
            source, order = self._origins.get(value, (value, _PLAIN))
            self._wanted[source][_plain(order)] += 1
        self.regions = _regions(members)
        for region in self.regions:
            region.reads = [read for member in region.members for read in self._reads(member)]
            self._count(region, 1)

    def improve(self, region: _Region) -> bool:
        current = region.layout
        candidates = Counter(layout for layout in self._suggestions(region) if layout != current)
        if not candidates:
            return False
        costs = {current: self._cost(region)}
        for layout, _ in candidates.most_common(_CANDIDATES):
            self._move(region, layout)
            costs[layout] = self._cost(region)
        self._move(region, min(costs, key=costs.__getitem__))
        return region.layout != current

    def _origin(self, value: OnnxValue, rank: int) -> tuple[OnnxValue, Permutation]:
        if value in self._origins and len(self._origins[value][1]) == rank:
            return self._origins[value]
        return value, tuple(range(rank))

    def _reads(self, member: Movable) -> Iterator[tuple[Movable, OnnxValue, Permutation]]:
        for value in member.node.inputs[: member.operands]:
            if value and not is_single(value, member.rank - len(member.added)):
                yield member, *self._origin(value, member.rank - len(member.added))

    def _suggestions(self, region: _Region) -> Iterator[Permutation]:
        """The layouts that would each spare a transpose."""
        for member, source, order in region.reads:
            held = self._held.get(source) or tuple(range(len(order)))
            if source.array is None and not member.added and len(source.shape or ()) == len(order):
                yield permuted(inverse(order), held)
        for member in region.members:
            for result in () if member.dropped else member.node.outputs:
                yield from (layout for layout in self._wanted[result] if len(layout) == member.rank)

    def _move(self, region: _Region, layout: Permutation) -> None:
        if layout != region.layout:
            self._count(region, -1)
            region.layout = layout
            self._count(region, 1)
            for member in region.members:
                self._held.update(dict.fromkeys(member.node.outputs, _plain(member.result_layout(layout))))

    def _count(self, region: _Region, change: int) -> None:
        for member, source, order in region.reads:
            wanted, layout = self._wanted[source], _plain(permuted(order, member.operand_layout(region.layout)))
            wanted[layout] += change
            if not wanted[layout]:
                del wanted[layout]

    def _cost(self, region: _Region) -> float:
        nodes, layout = [member.node for member in region.members], region.layout
        if not is_ascending(layout) and not all(runs_in(node, layout) for node in nodes):
            return math.inf
        values = {source for _, source, _ in region.reads}.union(*(node.outputs for node in nodes))
        axes = [node.attributes.get("axis", -1) % len(layout) for node in nodes if node.op in SOFTMAXES]
        return sum(map(self._cost_of_value, values)) + _INNER_SOFTMAX * sum(axis != layout[-1] for axis in axes)

    def _cost_of_value(self, value: OnnxValue) -> int:
        wanted, held = self._wanted[value], self._held.get(value, _PLAIN)
        if value.array is not None:
            # Constants are transposed for free, but the file holds each layout of them.
            return _TRANSPOSE * len(wanted) if value.array.size > SMALL else 0
        extra = _IN_THE_WAY if value.producer and value.producer.op in _FUSING else 0
        return sum(extra + _cost_of_change(value, held, layout) for layout in wanted if layout != held)


def is_single(value: OnnxValue, rank: int) -> bool:
    """Whether `value` is one number that is broadcast to `rank` axes, and so suits every layout."""
    return value.shape is not None and len(value.shape) < rank and all(size == 1 for size in value.shape)


def _cost_of_change(value: OnnxValue, held: Permutation, wanted: Permutation) -> int:
    rank = max(len(held), len(wanted))
    if value.shape is None or (held and len(held) != rank):
        return _TRANSPOSE
    shape = (1,) * (rank - len(value.shape)) + value.shape
    held, wanted = held or tuple(range(rank)), wanted or tuple(range(rank))
    is_reshape = moves_no_data(permuted(shape, held), permuted(inverse(held), wanted))
    # Ties go to the smaller tensor, and to the lower rank: that draws transposes through Squeeze and Unsqueeze.
    cells = math.prod(size for size in shape if isinstance(size, int))
    return (_RESHAPE if is_reshape else _TRANSPOSE) + rank + cells.bit_length()


def _plain(layout: Permutation) -> Permutation:
    return _PLAIN if is_ascending(layout) else layout


def _regions(members: dict[OnnxNode, Movable]) -> list[_Region]:
    leaders = {node: node for node in members}

    def leader(node: OnnxNode) -> OnnxNode:
        while leaders[node] is not node:
            leaders[node] = leaders[leaders[node]]
            node = leaders[node]
        return node

    for node, member in members.items():
        for value in () if member.added or node.op in _ON_THE_LAST_AXIS else node.inputs[: member.operands]:
            earlier = members.get(value.producer) if value and value.producer else None
            if earlier and earlier.rank == member.rank and not earlier.dropped:
                leaders[leader(node)] = leader(earlier.node)
    regions: dict[OnnxNode, _Region] = {}
    for node, member in members.items():
        if (first := leader(node)) not in regions:
            regions[first] = _Region(tuple(range(member.rank)))
        regions[first].members.append(member)
    return list(regions.values())
