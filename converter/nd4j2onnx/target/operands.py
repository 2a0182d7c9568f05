"""A node's inputs and attributes under ONNX's names, as a gap's `when` and `instead` see them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx

from nd4j2onnx.emit.ir import BASE_OPSET, OnnxNode, OnnxValue, dtype_of
from nd4j2onnx.emit.signatures import OpSignature, signature, split_domain
from nd4j2onnx.limits import NEWEST_OPSET


def operand_names(op: str) -> set[str]:
    """The names of the op's inputs and attributes in any opset that rules are written for."""
    names: set[str] = set()
    (domain, name), opset = split_domain(op), NEWEST_OPSET
    while opset >= BASE_OPSET and onnx.defs.has(name, opset, domain):
        schema = onnx.defs.get_schema(name, opset, domain)
        names.update(schema.attributes, (each.name for each in schema.inputs))
        opset = schema.since_version - 1
    return names


def exists(op: str) -> bool:
    domain, name = split_domain(op)
    return name.isascii() and name.isidentifier() and onnx.defs.has(name, NEWEST_OPSET, domain)


def named_inputs(inputs: Sequence[OnnxValue | None], formal: OpSignature) -> dict[str, Any]:
    """An absent input is None, and a variadic one a list."""
    named: dict[str, Any] = {}
    for at, parameter in enumerate(formal.schema.inputs):
        is_variadic = parameter.option == onnx.defs.OpSchema.FormalParameterOption.Variadic
        named[parameter.name] = list(inputs[at:]) if is_variadic else inputs[at] if at < len(inputs) else None
    return named


def named_attributes(node: OnnxNode, formal: OpSignature) -> dict[str, Any]:
    """An absent attribute has ONNX's default, or is None."""
    defaults = {
        name: onnx.helper.get_attribute_value(each.default_value) if each.default_value.name else None
        for name, each in formal.schema.attributes.items()
    }
    return {name: _plain(setting) for name, setting in (defaults | node.attributes).items()}


def named_operands(node: OnnxNode, formal: OpSignature) -> dict[str, Any]:
    """Also under the names that the node's opset lacks, since a gap is written for the opset of rules."""
    later = signature(node.op, max(formal.opset, BASE_OPSET))
    named = named_inputs([], later) | named_attributes(node, later) | named_inputs(node.inputs, formal)
    # Axes and sizes were attributes before they became inputs.
    for name in node.attributes.keys() & {each.name for each in later.inputs}:
        array = np.asarray(node.attributes[name])
        named[name] = OnnxValue(dtype_of(array), array.shape, array=array)
    return named


def _plain(setting: Any) -> Any:
    if isinstance(setting, list | tuple):
        return [_plain(item) for item in setting]
    return setting.decode() if isinstance(setting, bytes) else setting
