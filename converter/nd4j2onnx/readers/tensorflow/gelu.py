"""Finds the Erfc of tf.nn.gelu, which is 0.5 * x * erfc(-x / sqrt(2)).

An Erfc by itself keeps its digits where it is tiny, which takes 28 nodes. In a GELU that tail is below 1e-6.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection

import numpy as np

from nd4j2onnx.graph import Node, Operand, Value


def mark_gelus(nodes: Collection[Node]) -> None:
    found = []
    for node in nodes:
        if node.op == "tf.Mul" and len(node.inputs) == 2 and (erfc := _made_by(node.inputs[1], "tf.Erfc", 1)):
            half, scaled = _made_by(node.inputs[0], "tf.Mul", 2), _made_by(erfc.inputs[0], "tf.Mul", 2)
            if half and scaled and _is_float(half.inputs[0], 0.5) and _is_float(scaled.inputs[1], 0.5**0.5):
                negation = _made_by(scaled.inputs[0], "tf.Neg", 1)
                if negation and negation.inputs[0] is half.inputs[1]:
                    found.append(erfc)
    # Another reader, such as a logarithm, may need the tail.
    readers = Counter(value.producer for node in (nodes if found else ()) for value in node.operands())
    for erfc in found:
        if readers[erfc] == 1:
            erfc.op = "erfc_of_gelu"


def _made_by(operand: Operand, op: str, inputs: int) -> Node | None:
    node = operand.producer if isinstance(operand, Value) else None
    return node if node and node.op == op and len(node.inputs) == inputs else None


def _is_float(operand: Operand, number: float) -> bool:
    if not isinstance(operand, Value) or operand.dtype != "float32" or operand.shape != ():
        return False
    return bool(operand.array == np.float32(number))
