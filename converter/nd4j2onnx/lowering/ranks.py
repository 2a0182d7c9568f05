"""Advice for inputs whose rank the file does not tell. A shape is offered only if the graph takes it."""

from __future__ import annotations

from collections.abc import Sequence

from nd4j2onnx.advice import listed, shape_option
from nd4j2onnx.emit.signatures import OpsetError
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Graph, Shape, schedule
from nd4j2onnx.lowering.rehearsal import Rehearsal, Shapes
from nd4j2onnx.options import Options

_LIKELIEST_RANKS = (2, 4, 3, 1, 5)
# How many nodes a search may lower in all: a few seconds' worth.
_BUDGET = 30_000
_FORM = "Write the sizes with commas between them. A name or ? is a dynamic axis, and a scalar has nothing after the =."


def unranked_refusal(graph: Graph, rehearsal: Rehearsal, shapes: Shapes) -> ConversionError | None:
    unranked = [value for value in rehearsal.inputs if shapes[value.name] is None]
    if not unranked:
        return None
    # A mask takes its rank from its input.
    names = [value.name for value in unranked if value not in graph.kept_inputs] or [unranked[0].name]
    # Beside an iterator or a queue, the only input is a setting and not the data.
    has_pipeline = any(rehearsal.table.get(node.op) is None and not node.inputs for node in rehearsal.nodes)
    is_data = (len(rehearsal.inputs) == 1 and not has_pipeline) or graph.sizes_from_layers
    first_guess = _open_shape(_LIKELIEST_RANKS[0] if is_data else 0)
    guesses = {value.name: first_guess for value in unranked}
    found = _search(rehearsal, {**shapes, **guesses}, list(guesses))
    inputs = "input" if len(names) == 1 else "inputs"
    return ConversionError(
        f"the file does not record the number of axes of the {inputs} {listed([repr(name) for name in names])}",
        remedy=f"Give the shape that you feed. {_offer(found, names)}\n{_FORM}",
    )


def advise_on_scalars(
    rehearsal: Rehearsal, shapes: Shapes, options: Options, refusals: Sequence[ConversionError]
) -> None:
    """Add to the remedy where an input that was taken for a scalar may be the cause."""
    failed = {each.node for each in refusals}
    outputs = [value for node in rehearsal.nodes if node.name in failed for value in node.outputs]
    read = {value for node in schedule(outputs) for value in node.operands()}
    scalars = [value.name for value in rehearsal.inputs if value in read and shapes[value.name] == ()]
    suspects = [name for name in scalars if name not in (options.input_shapes or {})]
    if not suspects or all(isinstance(each, OpsetError) for each in refusals):
        return
    found = _search(rehearsal, shapes, suspects)
    names = [name for name in suspects if found is None or found[name]]
    advice = (
        f"The file gives {listed([repr(name) for name in names])} no axes, which old files also do for an unknown "
        f"shape. If it is not a scalar, give the shape that you feed. {_offer(found, names)}"
    )
    refusals[0].remedy = "\n".join(filter(None, [refusals[0].remedy, advice]))


def fitting_ranks(rehearsal: Rehearsal, shapes: Shapes, unranked: Sequence[str], data: Sequence[str]) -> Shapes | None:
    """`shapes`, with a rank for each of those inputs at which the graph lowers. All but `data` are likely scalars."""
    guesses = {name: _open_shape(_LIKELIEST_RANKS[0] if name in data else 0) for name in unranked}
    return _search(rehearsal, {**shapes, **guesses}, unranked)


def _search(rehearsal: Rehearsal, shapes: Shapes, names: Sequence[str]) -> Shapes | None:
    """Change the rank of one input at a time, and keep each change that brings the lowering further."""
    attempts = _BUDGET // (len(rehearsal.nodes) + 100)
    best = rehearsal.run(shapes)
    # Inputs that are joined must change together.
    groups = [[name] for name in names] + ([list(names)] if len(names) > 1 else [])
    changes = [(group, rank) for group in groups for rank in (*_LIKELIEST_RANKS, 0)]
    for group, rank in (2 * changes)[:attempts]:
        if not best.refusals:
            break
        candidate = {**shapes, **dict.fromkeys(group, _open_shape(rank))}
        if (outcome := rehearsal.run(candidate)).lowered > best.lowered:
            best, shapes = outcome, candidate
    return None if best.refusals else shapes


def _open_shape(rank: int) -> Shape:
    return ("N", *[None] * rank)[:rank]


def _offer(shapes: Shapes | None, names: Sequence[str]) -> str:
    if shapes is None:
        return "The option is --input-shape NAME=SIZES."
    return "The graph takes, for example, " + " ".join(shape_option(name, shapes[name] or ()) for name in names)
