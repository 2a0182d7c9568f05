"""Sums whose last bit matters.

Where a graph quantises a value that follows from a sum, the order of the terms can move the value by a whole level.
Such a sum is taken in TensorFlow's order, which is slower than the engine's own.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from nd4j2onnx.graph import Node
from nd4j2onnx.reach import reachable
from nd4j2onnx.readers.tensorflow.ops import Op

_IS_MEAN = {"Sum": False, "Mean": True}
_FLOAT32 = 1


def keep_order_of_sums(ops: Sequence[Op], nodes: Mapping[str, Node]) -> None:
    quantising = [node for node in nodes.values() if node.op == "tf.QuantizeV2"]
    deciding = reachable(quantising, lambda node: (value.producer for value in node.operands() if value.producer))
    for op in ops if deciding else ():
        node = nodes.get(op.name)
        if node and node in deciding and op.op in _IS_MEAN and _is_float32(op):
            node.op, node.args = "sum_as_tensorflow", {**node.args, "mean": _IS_MEAN[op.op]}


def _is_float32(op: Op) -> bool:
    return "T" in op.attributes and op.attributes["T"].type == _FLOAT32
