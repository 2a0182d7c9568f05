"""A small ONNX graph as plain data, to be read by a person."""

from __future__ import annotations

import itertools
from typing import Any

import numpy as np

from nd4j2onnx.emit import ir

# A constant with more elements is shown by its dtype and shape.
_MAX_SPELLED = 8


def describe_program(program: ir.Program) -> dict[str, Any]:
    block = program.block
    names = dict(zip(block.outputs, program.output_names, strict=True))
    return _Describer(names | dict(zip(block.inputs, program.input_names, strict=True))).block(block)


def describe_ends(program: ir.Program) -> dict[str, Any]:
    """The inputs and outputs of a graph that is too large to read, and the number of nodes between them."""
    return describe_program(program) | {"nodes": [], "omitted": sum(1 for _ in program.block.all_nodes())}


class _Describer:
    def __init__(self, names: dict[ir.OnnxValue, str]) -> None:
        self._names = names
        self._numbers = itertools.count(1)

    def block(self, block: ir.Block) -> dict[str, Any]:
        return {
            "inputs": [self._define(value) for value in block.inputs],
            "nodes": [self._node(node) for node in block.nodes],
            "outputs": [self._use(value) for value in block.outputs],
        }

    def _node(self, node: ir.OnnxNode) -> dict[str, Any]:
        settings = sorted(node.attributes.items())
        return {
            "op": node.op,
            "inputs": [self._use(value) for value in node.inputs],
            "attributes": {key: _literal(each) for key, each in settings if not isinstance(each, ir.Block)},
            "outputs": [self._define(value) for value in node.outputs],
            "bodies": {key: self.block(each) for key, each in settings if isinstance(each, ir.Block)},
        }

    def _define(self, value: ir.OnnxValue) -> dict[str, Any]:
        if value not in self._names:
            self._names[value] = f"t{next(self._numbers)}"
        shape = None if value.shape is None else [None if ir.is_anonymous(size) else size for size in value.shape]
        return {"name": self._names[value], "dtype": value.dtype, "shape": shape}

    def _use(self, value: ir.OnnxValue | None) -> str:
        if value is None:
            return "None"
        return self._names[value] if value.array is None else _literal(value.array)


def _literal(setting: Any) -> str:
    """As text, because JSON has no infinity."""
    if isinstance(setting, np.ndarray):
        if setting.size > _MAX_SPELLED:
            return f"<constant {ir.dtype_of(setting)} {list(setting.shape)}>"
        return _literal(setting.tolist())
    if isinstance(setting, list | tuple):
        return f"[{', '.join(map(_literal, setting))}]"
    return f"{setting:g}" if isinstance(setting, float) else str(setting)
