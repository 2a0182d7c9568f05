"""The quirks that concern the finished model as a whole. They come last, since any rewrite would fold their forms."""

from __future__ import annotations

import numpy as np

from nd4j2onnx.emit.ir import Block, OnnxNode, OnnxValue, Program
from nd4j2onnx.errors import warn
from nd4j2onnx.passes.influence import count_before_lists
from nd4j2onnx.passes.legalise.narrow_integers import check_integers
from nd4j2onnx.passes.legalise.plain_integers import with_plain_integers
from nd4j2onnx.target.quirks import Quirk
from nd4j2onnx.target.target import Target


def mend_finished(program: Program, target: Target) -> Program:
    if target.has(Quirk.DOUBLES_IN_FLOAT32) and "float64" in _dtypes_computed(program):
        warn(f"{target.name} computes float64 in float32, so the results have float32's precision and range")
    if target.has(Quirk.INTEGERS_IN_32_BITS):
        check_integers(program, target.name)
    if target.has(Quirk.INT64_TAKEN_FOR_SIZE):
        program = with_plain_integers(program)
    if target.has(Quirk.EMPTY_CONSTANT_IS_SCALAR):
        _compute_empty_constants(program.block)
    return program


def _dtypes_computed(program: Program) -> set[str]:
    return {value.dtype for node in program.block.all_nodes() for value in node.outputs}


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
        count = count_before_lists(node)
        node.inputs[:count] = [each and computed(each) for each in node.inputs[:count]]
        for body in node.blocks():
            _compute_empty_constants(body)
    block.outputs = [computed(value) for value in block.outputs]
    block.nodes[:0] = fills
