"""The quirks that concern the finished model as a whole. They come last, since any rewrite would fold their forms."""

from __future__ import annotations

import numpy as np

from nd4j2onnx.emit.ir import Block, OnnxNode, OnnxValue, Program
from nd4j2onnx.errors import ConversionError, warn
from nd4j2onnx.target.quirks import Quirk
from nd4j2onnx.target.target import Target

_WIDE_INTEGERS = frozenset({"int64", "uint32", "uint64"})
# In these a huge constant is only a limit, and stays one when it is clamped.
_TAKE_LIMITS = frozenset({"Clip", "Loop", "Max", "Min", "NonMaxSuppression", "Slice", "Where"})
_TAKE_LISTS = frozenset({"Expand", "Pad", "Reshape", "Resize", "Slice", "Split", "Squeeze", "Tile", "Unsqueeze"})
_INT32 = np.iinfo(np.int32)


def mend_finished(program: Program, target: Target) -> Program:
    if target.has(Quirk.DOUBLES_IN_FLOAT32) and "float64" in _dtypes_computed(program):
        warn(f"{target.name} computes float64 in float32, so the results have float32's precision and range")
    if target.has(Quirk.INTEGERS_IN_32_BITS):
        _check_integers(program, target)
    if target.has(Quirk.EMPTY_CONSTANT_IS_SCALAR):
        _compute_empty_constants(program.block)
    return program


def _dtypes_computed(program: Program) -> set[str]:
    return {value.dtype for node in program.block.all_nodes() for value in node.outputs}


def _check_integers(program: Program, target: Target) -> None:
    cause = f"{target.name} computes integers in 32 bits"
    remedy = "Choose another --target."
    for node in program.block.all_nodes():
        shifts_wide = node.op == "BitShift" and node.outputs[0].dtype in _WIDE_INTEGERS
        if shifts_wide or (node.op not in _TAKE_LIMITS and any(map(_is_beyond_int32, node.inputs))):
            raise ConversionError(f"{cause}, and this {node.op} needs more", remedy=remedy, node=node.origin)
    for name, value in zip(program.output_names, program.block.outputs, strict=True):
        if _is_beyond_int32(value):
            raise ConversionError(f"{cause}, and the output {name!r} needs more", remedy=remedy)
    for name, value in zip(program.input_names, program.block.inputs, strict=True):
        if value.dtype in _WIDE_INTEGERS:
            warn(f"{cause}, so the {value.dtype} input {name!r} and what is computed from it must stay within int32")


def _is_beyond_int32(value: OnnxValue | None) -> bool:
    if value is None or value.array is None or value.dtype not in _WIDE_INTEGERS or not value.array.size:
        return False
    return int(value.array.min()) < _INT32.min or int(value.array.max()) > _INT32.max


def _compute_empty_constants(block: Block) -> None:
    """An empty list of sizes or axes stays a constant: the engine reads those as they are meant."""
    fills: list[OnnxNode] = []

    def computed(value: OnnxValue) -> OnnxValue:
        if value.array is None or value.array.size or value.dtype == "string":
            return value
        sizes = np.array(value.array.shape, "int64")
        result, zero = OnnxValue(value.dtype, value.shape), np.zeros(1, value.array.dtype)
        result.producer = OnnxNode(
            "ConstantOfShape", [OnnxValue("int64", sizes.shape, array=sizes)], {"value": zero}, [result]
        )
        fills.append(result.producer)
        return result

    for node in block.nodes:
        count = _data_inputs(node)
        node.inputs[:count] = [each and computed(each) for each in node.inputs[:count]]
        for body in node.blocks():
            _compute_empty_constants(body)
    block.outputs = [computed(value) for value in block.outputs]
    block.nodes[:0] = fills


def _data_inputs(node: OnnxNode) -> int:
    """How many of the first inputs hold data, and not lists."""
    if node.op == "ConstantOfShape":
        return 0
    return 1 if node.op in _TAKE_LISTS or node.op.startswith("Reduce") else len(node.inputs)
