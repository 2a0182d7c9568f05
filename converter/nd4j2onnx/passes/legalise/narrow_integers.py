"""Refuses, or warns of, the integers that an engine with 32-bit arithmetic would get wrong."""

from __future__ import annotations

import numpy as np

from nd4j2onnx.emit.ir import FLOATS, INTEGERS, Block, OnnxNode, OnnxValue, Program
from nd4j2onnx.errors import ConversionError, warn
from nd4j2onnx.passes.influence import data_operands, downstream, operands, upstream

_WIDE = frozenset({"int64", "uint32", "uint64"})
# In these a huge constant is only a limit, and stays one when it is clamped.
_TAKE_LIMITS = frozenset({"Clip", "Loop", "Max", "Min", "NonMaxSuppression", "Slice", "Where"})
_GROWING = frozenset({"Add", "CumSum", "Einsum", "Mul", "Pow", "Sub"})
_THROUGH_FLOAT32 = frozenset(
    {"Div", "MatMul", "Mod", "ReduceMax", "ReduceMean", "ReduceMin", "ReduceProd", "ReduceSum"}
)
# Their results are sizes and places, which always fit.
_COUNTING = frozenset({"ArgMax", "ArgMin", "NonMaxSuppression", "NonZero", "Shape", "Size"})
_INT32 = np.iinfo(np.int32)


def check_integers(program: Program, engine: str) -> None:
    cause, remedy = f"{engine} computes integers in 32 bits", "Choose another --target."
    block = program.block
    for node in block.all_nodes():
        if needs_wide_integers(node):
            raise ConversionError(f"{cause}, and this {node.op} needs more", remedy=remedy, node=node.origin)
    for name, value in zip(program.output_names, block.outputs, strict=True):
        if is_beyond_int32(value):
            raise ConversionError(f"{cause}, and the output {name!r} needs more", remedy=remedy)
    for name, value in zip(program.input_names, block.inputs, strict=True):
        if value.dtype in _WIDE:
            warn(f"{cause}, so the {value.dtype} input {name!r} and what is computed from it must stay within int32")
    unbounded = _of_any_size(block)
    if rounded := next((node for node in unbounded if node.op in _THROUGH_FLOAT32), None):
        warn(f"{engine} divides and reduces integers in float32, so {_named(rounded)} is exact only up to 2^24")
    used = _used_as_numbers(block) if unbounded else set()
    if growing := next((node for node in unbounded if node.outputs[0] in used and _may_outgrow_int32(node)), None):
        warn(f"{cause}, so the result of {_named(growing)} must stay within int32")


def needs_wide_integers(node: OnnxNode) -> bool:
    shifts_wide = node.op == "BitShift" and node.outputs[0].dtype in _WIDE
    return shifts_wide or (node.op not in _TAKE_LIMITS and any(map(is_beyond_int32, node.inputs)))


def _named(node: OnnxNode) -> str:
    return f"the {node.op} of {node.origin!r}" if node.origin else f"a {node.op}"


def is_beyond_int32(value: OnnxValue | None) -> bool:
    if value is None or value.array is None or value.dtype not in _WIDE or not value.array.size:
        return False
    return int(value.array.min()) < _INT32.min or int(value.array.max()) > _INT32.max


def _makes_any_size(node: OnnxNode) -> bool:
    if node.op == "Cast":
        return next(operands(node)).dtype in FLOATS
    return node.op in ("Max", "Min", "Where") and any(map(is_beyond_int32, node.inputs))


def _of_any_size(block: Block) -> list[OnnxNode]:
    """The nodes whose integers are as large as the data make them, unlike sizes, places and counts of booleans."""
    seeds = [*block.inputs, *(node.outputs[0] for node in block.all_nodes() if _makes_any_size(node))]
    # A table of large numbers is a hash's, whatever chooses from it.
    seeds += (each for node in block.all_nodes() for each in operands(node) if _is_large_table(node, each))
    integers = [value for value in seeds if value.dtype in INTEGERS]
    reached = downstream(block, integers, lambda node: data_operands(node) if _passes_integers_on(node) else ())
    return [node for node in block.all_nodes() if node.outputs[0] in reached and not node.blocks()]


def _is_large_table(node: OnnxNode, value: OnnxValue) -> bool:
    if node.op in _TAKE_LIMITS or value.array is None or value.dtype not in INTEGERS or not value.array.size:
        return False
    return max(int(value.array.max()), -int(value.array.min())) > 2**24


def _passes_integers_on(node: OnnxNode) -> bool:
    return node.outputs[0].dtype in INTEGERS and node.op not in _COUNTING


def _used_as_numbers(block: Block) -> set[OnnxValue]:
    """An integer that is only an index needs no warning: one that overflows was out of range anyway."""
    sinks = list(block.outputs)
    for node in block.all_nodes():
        if node.op in ("Div", "Equal", "Mod") or (node.op == "Cast" and node.outputs[0].dtype in FLOATS):
            sinks += operands(node)
    return upstream(block, sinks, _passes_integers_on, dtypes=INTEGERS, reads=data_operands)


def _may_outgrow_int32(node: OnnxNode) -> bool:
    return node.outputs[0].dtype in _WIDE and (node.op in _GROWING or _makes_any_size(node))
