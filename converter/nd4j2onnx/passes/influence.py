"""Finds the values that influence others, such as those in which a small error does not stay small."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator

from nd4j2onnx.emit.inference import COMPARISONS
from nd4j2onnx.emit.ir import FLOATS, Block, OnnxNode, OnnxValue
from nd4j2onnx.reach import reachable

# On whole numbers and other round ones, these give round results.
_EXACT = frozenset(
    """Abs Add Cast Clip Concat Div Expand Flatten Gather Identity Max Min Mul Neg Relu Reshape Slice Split Squeeze Sub
    Sum Tile Transpose Unsqueeze Where""".split()
)
_TAKE_LISTS = frozenset({"Expand", "Pad", "Reshape", "Resize", "Slice", "Split", "Squeeze", "Tile", "Unsqueeze"})

# The operands of a node that an analysis follows.
Reads = Callable[[OnnxNode], Iterable[OnnxValue]]


def operands(node: OnnxNode) -> Iterator[OnnxValue]:
    return (value for value in node.inputs if value)


def count_before_lists(node: OnnxNode) -> int:
    """How many of the first inputs are not lists of sizes or axes."""
    if node.op == "ConstantOfShape":
        return 0
    return 1 if node.op in _TAKE_LISTS or node.op.startswith("Reduce") else len(node.inputs)


def data_operands(node: OnnxNode) -> list[OnnxValue]:
    """The operands whose elements go into the result, unlike sizes, axes and indices."""
    if node.op.startswith("Scatter"):
        chosen = node.inputs[::2]
    elif node.op == "Pad":
        chosen = node.inputs[:3:2]
    else:
        chosen = node.inputs[: 1 if node.op.startswith(("Gather", "CumSum", "TopK")) else count_before_lists(node)]
    return [value for value in chosen if value]


def downstream(block: Block, seeds: Iterable[OnnxValue], reads: Reads) -> set[OnnxValue]:
    """The seeds, and what is computed from them. Control flow passes anything on to all its results."""
    readers: defaultdict[OnnxValue, list[OnnxNode]] = defaultdict(list)
    for node in block.all_nodes():
        results = [value for inner in node.blocks() for value in inner.outputs]
        for value in (*operands(node), *results) if results else reads(node):
            readers[value].append(node)

    def made_from(value: OnnxValue) -> Iterator[OnnxValue]:
        for node in readers[value]:
            yield from (*node.outputs, *(each for inner in node.blocks() for each in inner.inputs))

    return reachable(seeds, made_from)


def upstream(
    block: Block,
    seeds: Iterable[OnnxValue],
    passes_on: Callable[[OnnxNode], bool],
    *,
    dtypes: Collection[str] = FLOATS,
    reads: Reads = operands,
) -> set[OnnxValue]:
    """The seeds, and the values of those dtypes that reach one through control flow and nodes that pass an error on."""
    owners = {value: node for node in block.all_nodes() for inner in node.blocks() for value in inner.inputs}
    found: set[OnnxValue] = set()
    visited: set[OnnxNode] = set()
    pending = list(seeds)
    while pending:
        value = pending.pop()
        if value in found or value.dtype not in dtypes:
            continue
        found.add(value)
        node = value.producer or owners.get(value)
        if node and node not in visited and (node.blocks() or passes_on(node)):
            visited.add(node)
            pending += reads(node)
            pending += (result for inner in node.blocks() for result in inner.outputs)
    return found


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
