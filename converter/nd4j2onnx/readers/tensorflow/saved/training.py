"""A checkpoint's graph usually trains. What nothing uses in it is then gradients and summaries, not its results."""

from __future__ import annotations

import re
from collections.abc import Iterable

from nd4j2onnx.advice import listed
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Graph, Node
from nd4j2onnx.readers.tensorflow.nodes import Nodes
from nd4j2onnx.readers.tensorflow.ops import Op

_MOST_OFFERED = 8
_OPTIMISER_STEP = re.compile(r"(Resource)?(Sparse)?Apply[A-Z]")
_BACKWARD = re.compile(r"(^|/)(gradients|save)(_\d+)?/")
_LAST_OPS = ("tf.Softmax", "tf.LogSoftmax", "tf.Sigmoid", "tf.ArgMax", "tf.TopKV2", "tf.Identity")
_UNNAMED_COPY = re.compile(r"(^|/)(read|Identity|ReadVariableOp|control_dependency|switch_[tf]|pred_id)(_\d+)?$")
_RESULT_NAME = re.compile(r"(?i)(output|predict|logits|probabilit|score)[^/]*$|(^|/)pred$")


def trains(ops: Iterable[Op]) -> bool:
    return any(_OPTIMISER_STEP.match(op.op) for op in ops)


def ask_for_outputs(graph: Graph, nodes: Nodes) -> None:
    names = [node.name for node in nodes.nodes.values() if _may_be_result(node)][-_MOST_OFFERED:]
    offer = f"Candidates are {listed(list(map(repr, names)), _MOST_OFFERED)}; " if names else ""
    graph.outputs = [graph.named[name] for name in names] or graph.inputs or graph.outputs
    graph.problems.append(
        ConversionError(
            "the graph trains a network, and does not say which values are its results",
            remedy=f"Name them with --outputs. {offer}`inspect --format json` lists all names.",
        )
    )


def _may_be_result(node: Node) -> bool:
    """By the kind of op that a network ends in, or by a name that its author gave."""
    if _BACKWARD.search(node.name) or _UNNAMED_COPY.search(node.name):
        return False
    return node.op in _LAST_OPS or _RESULT_NAME.search(node.name) is not None
