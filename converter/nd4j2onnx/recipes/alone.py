"""Keeps the padding of a batch of texts out of their results.

A mask is not enough: convolutions read past it, and some layers and releases ignore it. So the network runs on each
text by itself, as it did in Java, unless no result can depend on the padding.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Body, Node, Value, call_many, constant, schedule
from nd4j2onnx.options import rejoined
from nd4j2onnx.recipes.steps import System

# The layers whose result at a step depends on no later step.
_CAUSAL = frozenset(
    {"LSTM", "GravesLSTM", "SimpleRnn", "RnnOutputLayer", "RnnLossLayer", "EmbeddingSequenceLayer", "DropoutLayer"}
)


def run_texts_alone(system: System) -> None:
    graph, options = system.graph, system.options
    fed = {name: system.network_inputs[name] for name in system.feeds}
    paddings = {fed[name]: each for name, each in system.paddings.items() if not each.is_trained}
    _check_cuts(system, set(paddings))
    names = [*rejoined(options.outputs or (), graph.named), *filter(None, [options.gradient_of])]
    usual = [] if options.outputs else graph.outputs
    wanted = list(dict.fromkeys([*usual, *map(graph.find, names), *graph.extra_outputs]))
    steps = set(schedule(fed.values()))
    network = [node for node in schedule(wanted) if node not in steps]
    affected = _following(network, set(paddings))
    outputs = [value for value in wanted if value in affected and value not in paddings]
    if not outputs or _ignores_padding(system, network, set(paddings), outputs):
        return
    if options.loss:
        raise ConversionError("a loss over a batch of texts is not supported", remedy="Leave out --loss or the recipe.")
    batched = [value for value in graph.inputs if value.shape and not isinstance(value.shape[0], int)]
    read = {value for node in network for value in node.operands()}
    given = list(dict.fromkeys([*paddings, *(value for value in (*fed.values(), *batched) if value in read)]))
    copies = {value: Value() for value in given}
    copies |= {each.counts: constant(np.zeros(1, np.int64)) for each in paddings.values()}
    _copy(network, copies)
    _check_wrt(system, set(copies) - set(given))
    body = Body([copies[value] for value in given], [copies[value] for value in outputs])
    args = {"paddings": [each.counts for each in paddings.values()], "axes": [each.axis for each in paddings.values()]}
    results = call_many("each_alone", len(outputs), *given, node="each_text", body=body, **args)
    _substitute(system, dict(zip(outputs, results, strict=True)))


def _check_cuts(system: System, padded: set[Value]) -> None:
    graph, options = system.graph, system.options
    names = [*rejoined(options.cut_at or (), graph.named), *(options.constants or ())]
    for name, value in zip(names, map(graph.find, names), strict=True):
        if value in _following(schedule([value]), padded):
            raise ConversionError(
                f"{name!r} follows from texts of different lengths, so --cut-at and --set cannot replace it",
                remedy="Take the text step out of the recipe.",
            )


def _following(nodes: Sequence[Node], start: set[Value]) -> set[Value]:
    reached = set(start)
    for node in nodes:
        if not reached.isdisjoint(node.operands()):
            reached.update(node.outputs)
    return reached


def _ignores_padding(system: System, network: Sequence[Node], padded: set[Value], outputs: Sequence[Value]) -> bool:
    """Whether the network only looks back, and every output is read at the last word."""
    kinds = {part.kind for part in system.graph.parts}
    stepwise = _following([node for node in network if node.op != "dl4j_last_word"], padded)
    return system.graph.sizes_from_layers and kinds <= _CAUSAL and stepwise.isdisjoint(outputs)


def _copy(nodes: Sequence[Node], copies: dict[Value, Value]) -> None:
    """Add a copy of every value that follows from those in `copies`."""

    def copied(operand: object) -> object:
        if isinstance(operand, list | tuple):
            return [copied(each) for each in operand]
        return copies.get(operand, operand) if isinstance(operand, Value) else operand

    for node in nodes:
        if any(value in copies for value in node.operands()):
            args = {name: copied(each) for name, each in node.args.items()}
            copy = replace(node, inputs=copied(node.inputs), args=args)  # type: ignore[arg-type]
            copy.outputs = [replace(value, producer=copy) for value in node.outputs]
            copies |= zip(node.outputs, copy.outputs, strict=True)


def _check_wrt(system: System, inner: set[Value]) -> None:
    for name in rejoined(system.options.wrt or (), system.graph.named):
        if system.graph.find(name) in inner:
            raise ConversionError(
                f"the network runs on each text by itself, so no gradient reaches {name!r} for the whole batch",
                remedy="Choose a parameter or the network's input as --wrt, or convert without the recipe.",
            )


def _substitute(system: System, results: Mapping[Value, Value]) -> None:
    graph = system.graph
    for old, new in results.items():
        new.name = old.name
    graph.named = {name: results.get(value, value) for name, value in graph.named.items()}
    for outputs in (graph.outputs, graph.extra_outputs):
        outputs[:] = [results.get(value, value) for value in outputs]
