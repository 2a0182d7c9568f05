"""Finds the values in which a small error does not stay small."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from nd4j2onnx.emit.inference import COMPARISONS
from nd4j2onnx.emit.ir import FLOATS, Block, OnnxNode, OnnxValue

# On whole numbers and other round ones, these give round results.
_EXACT = frozenset(
    """Abs Add Cast Clip Concat Div Expand Flatten Gather Identity Max Min Mul Neg Relu Reshape Slice Split Squeeze Sub
    Sum Tile Transpose Unsqueeze Where""".split()
)


def upstream(block: Block, seeds: Iterable[OnnxValue], passes_on: Callable[[OnnxNode], bool]) -> set[OnnxValue]:
    """The seeds, and the floats that reach one through control flow and through nodes that pass an error on."""
    owners = {value: node for node in block.all_nodes() for inner in node.blocks() for value in inner.inputs}
    found: set[OnnxValue] = set()
    visited: set[OnnxNode] = set()
    pending = list(seeds)
    while pending:
        value = pending.pop()
        if value in found or value.dtype not in FLOATS:
            continue
        found.add(value)
        node = value.producer or owners.get(value)
        if node and node not in visited and (node.blocks() or passes_on(node)):
            visited.add(node)
            pending += operands(node)
            pending += (result for inner in node.blocks() for result in inner.outputs)
    return found


def operands(node: OnnxNode) -> Iterator[OnnxValue]:
    return (value for value in node.inputs if value)


def steps(block: Block) -> list[OnnxNode]:
    """The nodes whose result jumps, so that the last bit of an operand can decide it."""
    readers: defaultdict[OnnxValue, set[str]] = defaultdict(set)
    for node in block.all_nodes():
        for value in operands(node):
            readers[value].add(node.op)
    return [node for node in block.all_nodes() if _jumps(node) and not _is_hinge(node, readers[node.outputs[0]])]


def before_steps(block: Block) -> set[OnnxValue]:
    """The values that reach a step through arithmetic alone."""
    seeds = [value for node in steps(block) for value in operands(node)]
    return upstream(block, seeds, lambda node: node.op in _EXACT) if seeds else set()


def _jumps(node: OnnxNode) -> bool:
    if node.op == "Cast":
        return node.outputs[0].dtype not in FLOATS
    return node.op in COMPARISONS or node.op in ("Ceil", "Floor", "Mod", "Round", "Sign")


def _is_hinge(node: OnnxNode, readers: set[str]) -> bool:
    """A choice by the sign, which is how the two halves of an activation are joined."""
    has_zero = any(value.shape == () and value.array is not None and value.array == 0 for value in operands(node))
    return node.op in COMPARISONS and has_zero and readers == {"Where"}
