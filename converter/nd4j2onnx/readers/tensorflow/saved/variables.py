"""The ops on a variable, as ordinary ops on its value."""

from __future__ import annotations

import re

import numpy as np

from nd4j2onnx.graph import constant
from nd4j2onnx.readers.tensorflow.ops import Op
from nd4j2onnx.readers.tensorflow.saved.handles import WRITES_REFERENCE
from nd4j2onnx.readers.tensorflow.saved.inlining import FunctionScope

_WRITES_RESOURCE = re.compile(
    r"Assign(Add|Sub)?VariableOp|Resource((Sparse)?Apply\w+|Scatter\w+|StridedSliceAssign|CountUpTo)"
    r"|RngReadAndSkip|RngSkip|Stateful(?!PartitionedCall)\w+|DestroyResourceOp"
)
_READS = {"ReadVariableOp": "Identity", "ResourceGatherNd": "GatherNd", "VariableShape": "Shape"}
IGNORE_THE_VALUE = ("DisableCopyOnRead", "VarIsInitializedOp")
_SCATTER = re.compile(r"(?:Resource)?Scatter(Nd)?(Update|Add|Sub|Min|Max)")
_SLICE_MASKS = ("begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask")


def is_write(op: Op) -> bool:
    return bool(_WRITES_RESOURCE.fullmatch(op.op) or WRITES_REFERENCE.fullmatch(op.op))


def is_read(op: Op) -> bool:
    return op.op in _READS or op.op == "ResourceGather"


def only_looks(op: Op) -> bool:
    return is_read(op) or op.op in IGNORE_THE_VALUE


def rewrite_read(op: Op) -> None:
    if op.op == "ResourceGather":
        batch_axes = op.attribute("batch_dims")
        axis = constant(np.array(batch_axes.i if batch_axes else 0))
        op.become("GatherV2", [*op.operands, axis], keep=["batch_dims"])
    elif op.op in _READS:
        op.become(_READS[op.op], op.operands, keep=["out_type"])
    elif op.op in ("VarIsInitializedOp", "IsVariableInitialized"):
        op.become("Identity", [constant(np.array(True))])
    elif op.op == "DisableCopyOnRead":
        op.become("NoOp", [])


def can_rewrite_write(op: Op) -> bool:
    kind = _kind(op)
    return kind in ("Assign", "AssignAdd", "AssignSub", "StridedSliceAssign") or bool(_SCATTER.fullmatch(kind))


def rewrite_write(op: Op, scope: FunctionScope) -> None:
    """Make it compute the variable's next value."""
    kind, operands = _kind(op), op.operands
    if scatter := _SCATTER.fullmatch(kind):
        if not scatter[1] and len(operands) > 1:
            rows = Op(f"{op.name}/rows", "ExpandDims", [operands[1], constant(np.array(-1))])
            operands[1] = scope.add(rows)
        op.become(f"TensorScatter{scatter[2]}", operands)
    elif kind == "StridedSliceAssign":
        op.become("TensorStridedSliceUpdate", operands, keep=_SLICE_MASKS)
    elif kind == "Assign":
        op.become("Identity", operands[1:])
    else:
        op.become("AddV2" if kind == "AssignAdd" else "Sub", operands)


def _kind(op: Op) -> str:
    return op.op.removeprefix("Resource").removesuffix("VariableOp")
