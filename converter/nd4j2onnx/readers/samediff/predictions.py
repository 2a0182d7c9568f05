"""Finds a graph's outputs. The file names none, and a trained one still holds its loss and labels."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Graph, Node, Value
from nd4j2onnx.reach import reachable
from nd4j2onnx.readers.json_text import parse_json
from nd4j2onnx.table.table import Table

_WITHOUT_RESULT = frozenset({"switch", "enter", "next_iteration", "loop_cond", "noop", "Assert"})


def choose_outputs(
    graph: Graph, nodes: Sequence[Node], losses: Sequence[str], training_config: bytes, table: Table
) -> tuple[list[str], str]:
    """The outputs' names, and a sentence on what was left out."""
    consumers: defaultdict[Value, list[Node]] = defaultdict(list)
    for node in nodes:
        for value in node.operands():
            consumers[value].append(node)

    def after(values: Iterable[Value]) -> set[Value]:
        return reachable(values, lambda value: (out for node in consumers[value] for out in node.outputs))

    # M2.1 gives each loop a counter that feeds itself and no result.
    counters = after(out for node in nodes for out in node.outputs if node in consumers[out])
    ends = dict.fromkeys(
        node for node in nodes if node.op not in _WITHOUT_RESULT and not any(consumers[out] for out in node.outputs)
    )
    # The counter of a loop whose result is used, and TensorFlow's guard around an assertion, are no results either.
    used_loops = {_loop_of(node) for node in nodes if node.op == "exit" and node not in ends} - {None}
    ends = {node: None for node in ends if _loop_of(node) not in used_loops and "/AssertGuard/" not in node.name}
    leaves = [out for node in ends for out in node.outputs if out not in counters]
    labels = dict.fromkeys(graph.named[name] for name in _label_names(training_config) if name in graph.named)
    marked = [graph.named[name] for name in losses if name in graph.named]
    loss_ops = [out for node in nodes if _is_loss(node, table) for out in node.outputs]
    training = after([*labels, *loss_ops, *marked])
    computed = after(value for value in graph.inputs if value not in labels) - training
    predictions = [value for value in leaves if value not in training and (value in computed or not training)]
    if labels or loss_ops:
        behind = reachable(predictions, lambda value: value.producer.operands() if value.producer else ())
        scored = [
            v for node in nodes if not training.isdisjoint(node.outputs) for v in node.operands() if v in computed
        ]
        predictions += dict.fromkeys(_named_by_author(v) for v in scored if v.producer and v not in behind)
    if not predictions:
        return [value.name for value in leaves], ""
    left_out = ", ".join(value.name for value in [*leaves, *labels] if value in training)
    return list(dict.fromkeys(value.name for value in predictions)), left_out


def _loop_of(node: Node) -> Value | None:
    """For an exit, the condition of its loop."""
    switch = next((value.producer for value in node.operands()), None) if node.op == "exit" else None
    return [None, *switch.operands()][-1] if switch else None


def _is_loss(node: Node, table: Table) -> bool:
    entry = table.get(node.op)
    return entry is not None and entry.role == "loss"


def _named_by_author(scored: Value) -> Value:
    """A hand-written loss takes log(prediction). Step back over such unnamed one-input ops, if a name lies behind."""
    value, seen = scored, set()
    while value.producer and value not in seen:
        seen.add(value)
        if not re.fullmatch(rf"(.*/)?{re.escape(value.producer.op)}(_\d+)?(:\d+)?", value.name):
            return value
        operands = list(value.producer.operands())
        if len(operands) != 1 or value.producer.op not in ("log", "add_scalar", "ClipByValue", "rsub_scalar"):
            break
        value = operands[0]
    return scored


def _label_names(training_config: bytes) -> list[str]:
    # The configuration only guides the default choice of outputs, so an unreadable one blocks nothing.
    try:
        config = parse_json(memoryview(training_config))
    except ConversionError:
        return []
    if not isinstance(config, dict):
        return []
    mappings = [config.get(key) for key in ("dataSetLabelMapping", "dataSetLabelMaskMapping")]
    return [name for mapping in mappings if isinstance(mapping, list) for name in mapping if isinstance(name, str)]
