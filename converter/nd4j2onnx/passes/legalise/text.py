"""Refuses text for an engine that has no strings at all."""

from __future__ import annotations

from nd4j2onnx.emit.ir import Program
from nd4j2onnx.errors import ConversionError

WITHOUT_TEXT = "Do the steps on text in your own code, and leave them out of the model, as with --cut-at or --outputs."


def refuse_text(program: Program, engine: str) -> None:
    block, cause = program.block, f"{engine} does not support strings"
    ends = (("input", program.input_names, block.inputs), ("output", program.output_names, block.outputs))
    for kind, names, values in ends:
        for name, value in zip(names, values, strict=True):
            if value.dtype == "string":
                raise ConversionError(f"{cause}, and the {kind} {name!r} is text", remedy=WITHOUT_TEXT)
    for node in block.all_nodes():
        if any(value and value.dtype == "string" for value in (*node.inputs, *node.outputs)):
            raise ConversionError(f"{cause}, and this {node.op} works on text", remedy=WITHOUT_TEXT, node=node.origin)
