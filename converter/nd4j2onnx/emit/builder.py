"""Builds an ONNX graph node by node: typing literals, inferring shapes, folding constants and sharing equal nodes."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from nd4j2onnx.emit.folding import Allowance, fold
from nd4j2onnx.emit.inference import SMALL, Answers, infer
from nd4j2onnx.emit.ir import FLOATS, INTEGERS, RANDOM_OPS, Array, Block, Inputs, OnnxNode, OnnxValue, dtype_of
from nd4j2onnx.emit.signatures import FormalParameter, OpSignature, check_setting, require_attribute, signature
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.lazy.arrays import in_memory, is_array, settled

_LISTS = (list, tuple)
_INT64 = frozenset({"int64"})


class Builder:
    """`builder.Add(x, 1)` emits a node and returns its first output; `emit` returns all of them.

    An operand is a Value, None, an array, a number, or a list of numbers and scalar Values. A keyword is an attribute,
    or an input if the op has an input of that name.
    """

    def __init__(self, opset: int) -> None:
        self.opset = opset
        self.origin = ""
        self.block = Block()
        self._shared: dict[Hashable, list[OnnxValue]] = {}
        self._constants: dict[Hashable, OnnxValue] = {}
        self._literals: dict[Hashable, OnnxValue] = {}
        self._answers: Answers = {}
        self._allowance = Allowance()
        # The values of the block that is being built. None in the outermost, which owns every value.
        self._own: set[OnnxValue] | None = None

    def __getattr__(self, op: str) -> Callable[..., OnnxValue]:
        if not op[0].isupper():
            raise AttributeError(op)
        return lambda *operands, **keywords: self.emit(op, *operands, **keywords)[0]

    def constant(self, array: Array, name: str = "") -> OnnxValue:
        array = settled(array)
        value = OnnxValue(dtype_of(array), array.shape, name, array)
        if array.size > SMALL or name or value.dtype == "string":
            return value
        return self._constants.setdefault((array.dtype.str, value.dtype, array.shape, array.tobytes()), value)

    def value(self, operand: Any, dtype: str | None = None) -> OnnxValue:
        """An operand as a value. `dtype` is that of its numbers; by default bool, int64 or float32."""
        if isinstance(operand, OnnxValue):
            return operand
        if is_array(operand):
            return self.constant(operand)
        if (key := _literal_key(operand, dtype)) is None:
            return self._new_value(operand, dtype)
        if (value := self._literals.get(key)) is None:
            value = self._literals[key] = self._new_value(operand, dtype)
        return value

    def _new_value(self, operand: Any, dtype: str | None) -> OnnxValue:
        if isinstance(operand, _LISTS) and OnnxValue in map(type, operand):
            return self._vector(operand, dtype)
        if dtype == "string" or _is_text(operand):
            return self._text(operand, dtype)
        array = np.asarray(operand)
        if array.dtype.kind == "O" and all(isinstance(item, int) for item in array.flat):
            raise ConversionError(f"{operand!r:.80} does not fit 64 bits")
        if array.dtype.kind not in "biuf":
            raise ConversionError(f"{operand!r:.80} is not a tensor")
        dtype = dtype or (
            "float32" if array.dtype.kind == "f" and array.size else "bool" if array.dtype.kind == "b" else "int64"
        )
        with np.errstate(all="ignore"):
            typed = array.astype(dtype)
        if dtype not in FLOATS and not np.array_equal(typed, array):
            raise ConversionError(f"{operand!r:.80} is not a value of {dtype}")
        return self.constant(typed)

    def emit(self, op: str, /, *operands: Any, outputs: int = 0, **keywords: Any) -> list[OnnxValue]:
        formal = signature(op, self.opset)
        operand_list, attributes = _sort_keywords(op, formal, operands, keywords)
        node = OnnxNode(op, self._typed_inputs(op, formal, operand_list), attributes, [], self.origin)
        if op == "Cast" and node.inputs[0] and node.inputs[0].dtype == attributes["to"]:
            return [node.inputs[0]]
        if op.startswith("Reduce") and len(node.inputs) == 2:
            node.inputs[1] = self._distinct_axes(*node.inputs)
        count = outputs or formal.least_outputs
        key = _key(node, count)
        if (results := self._shared.get(key)) is None:
            node.outputs = infer(node, formal, count, self._answers)
            results = self._shared[key] = self._fold_or_append(node)
        return results

    def add(
        self, op: str, inputs: Sequence[OnnxValue | None], attributes: dict[str, Any], outputs: list[OnnxValue]
    ) -> list[OnnxValue]:
        """Add a node whose outputs the caller has typed: control flow, or a copy of a node."""
        # ONNX has no branch or loop without results, and nothing could read one.
        if not outputs:
            return []
        node = OnnxNode(op, list(inputs), attributes, outputs, self.origin)
        key = _key(node, len(outputs))
        if (results := self._shared.get(key)) is None:
            results = self._shared[key] = self._fold_or_append(node)
        return results

    @contextmanager
    def nested(self, inputs: Sequence[OnnxValue] = ()) -> Iterator[Block]:
        """Emit into a new block. The caller sets its outputs."""
        outer, own, known = self.block, self._own, len(self._shared)
        self.block, self._own = Block(list(inputs)), set(inputs)
        try:
            yield self.block
        finally:
            self.block, self._own = outer, own
            # The block's own nodes are the newest entries, and cannot be read from outside it.
            while len(self._shared) > known:
                self._shared.popitem()

    def owns(self, value: OnnxValue) -> bool:
        """Whether `value` is of this block. What a body learns of any other holds only when that body runs."""
        return self._own is None or value in self._own

    def alias(self, value: OnnxValue) -> OnnxValue:
        """A copy of `value` that this block owns."""
        return self._append(OnnxNode("Identity", [value], {}, [value.like()], self.origin))[0]

    def _text(self, operand: Any, dtype: str | None) -> OnnxValue:
        # numpy's own dtype for text would drop a trailing NUL, and pad every item to the longest.
        array = np.array(operand, object)
        if dtype not in (None, "string"):
            raise ConversionError(f"it needs numbers, but is given the text {operand!r:.80}")
        if not all(isinstance(item, str | bytes) for item in array.flat):
            raise ConversionError(f"it needs numbers, but is given strings beside {operand!r:.80}")
        return self.constant(array)

    def _fold_or_append(self, node: OnnxNode) -> list[OnnxValue]:
        if (arrays := fold(node, self._allowance)) is not None:
            # A transposed or rescaled weight keeps its name.
            name = next((v.name for v in node.inputs if v is not None and v.array is not None and v.name), "")
            results = [self.constant(array, name) for array in arrays]
            self._allowance.counted.update(results)
            return results
        return self._append(node)

    def _append(self, node: OnnxNode) -> list[OnnxValue]:
        for output in node.outputs:
            output.producer = node
        if self._own is not None:
            self._own.update(node.outputs)
        self.block.nodes.append(node)
        return node.outputs

    def _typed_inputs(self, op: str, formal: OpSignature, operands: list[Any]) -> Inputs:
        inputs: Inputs = []
        for index, operand in enumerate(operands):
            parameter = formal.input(index)
            if operand is None:
                if not parameter.optional:
                    raise ConversionError(f"ONNX's {op} lacks its input {parameter.name}")
                inputs.append(None)
                continue
            if isinstance(operand, OnnxValue):
                value = operand
            elif is_array(operand):
                value = self.constant(operand)
            else:
                bound = _bound_dtype(formal, operands, parameter.variable)
                value = self.value(operand, bound or _literal_dtype(op, parameter, operand, operands[0]))
            # Shapes and axes are int32 as often as int64 in the sources, and always int64 in ONNX.
            if value.dtype != "int64" and value.dtype in INTEGERS and parameter.dtypes == _INT64:
                value = self.Cast(value, to="int64")
            inputs.append(value)
        return inputs

    def _distinct_axes(self, x: OnnxValue | None, axes: OnnxValue | None) -> OnnxValue | None:
        """An axis that is named twice is reduced once. The passes count the axes."""
        if x is None or not x.shape or axes is None or axes.array is None:
            return axes
        rank = len(x.shape)
        distinct = {axis % rank if -rank <= axis < rank else axis for axis in axes.array.ravel().tolist()}
        return axes if len(distinct) == axes.array.size else self.value(sorted(distinct), "int64")

    def _vector(self, items: Sequence[Any], dtype: str | None) -> OnnxValue:
        first = next(item.dtype for item in items if isinstance(item, OnnxValue))
        dtype = dtype or ("int64" if first in INTEGERS else first)
        parts = []
        for is_value, run in itertools.groupby(items, lambda item: isinstance(item, OnnxValue)):
            if not is_value:
                parts.append(self.value(list(run), dtype))
                continue
            for item in run:
                entry = self.Cast(item, to=dtype)
                parts.append(self.Unsqueeze(entry, [0]) if entry.shape == () else entry)
        return parts[0] if len(parts) == 1 else self.Concat(*parts, axis=0)


def _literal_key(operand: Any, dtype: str | None) -> tuple[object, ...] | None:
    """What tells the commonest literals apart. Python takes 1 for 1.0 and True, and 0.0 for -0.0."""
    kind = type(operand)
    if kind is int or (kind is float and operand):
        return dtype, kind, operand
    if kind in _LISTS and len(operand) <= SMALL and set(map(type, operand)) <= {int}:
        return dtype, list, *operand
    return None


def _bound_dtype(formal: OpSignature, operands: Sequence[Any], variable: str) -> str | None:
    for at in reversed(range(len(operands))):
        if isinstance(operand := operands[at], OnnxValue) and formal.input(at).variable == variable:
            return operand.dtype
    return None


def _is_text(operand: Any) -> bool:
    if isinstance(operand, _LISTS):
        return bool(operand) and _is_text(operand[0])
    return isinstance(operand, str | bytes)


def _literal_dtype(op: str, parameter: FormalParameter, literal: Any, first: Any) -> str | None:
    if len(parameter.dtypes) == 1:
        return next(iter(parameter.dtypes))
    if op == "Pow" and isinstance(first, OnnxValue) and first.dtype in FLOATS:
        return first.dtype
    items = literal if isinstance(literal, list | tuple) else [literal]
    if any(isinstance(item, float) for item in items):
        raise ConversionError(f"nothing gives {literal!r:.80} a dtype in {op}; write like(number, x)")
    return None


def _sort_keywords(
    op: str, formal: OpSignature, operands: Sequence[Any], keywords: dict[str, Any]
) -> tuple[list[Any], dict[str, Any]]:
    inputs, attributes = list(operands), {}
    for name, setting in keywords.items():
        if setting is None:
            continue
        if (index := formal.places.get(name)) is None:
            require_attribute(op, name, formal.opset)
            attributes[name] = _attribute(op, name, setting)
            check_setting(op, name, formal.attributes[name], attributes[name])
            continue
        inputs += [None] * (index + 1 - len(inputs))
        inputs[index] = setting
    while inputs and inputs[-1] is None:
        inputs.pop()
    if len(inputs) not in formal.input_counts:
        raise ConversionError(f"ONNX's {op} does not take {len(inputs)} inputs")
    return inputs, attributes


def _attribute(op: str, name: str, setting: Any) -> Any:
    if isinstance(setting, _LISTS):
        return tuple([_attribute(op, name, item) for item in setting])
    if isinstance(setting, OnnxValue):
        if setting.array is None:
            raise ConversionError(
                f"{op}'s {name} must be known during conversion", remedy="Give the input's sizes with --input-shape."
            )
        return in_memory(setting.array)
    if isinstance(setting, int) and not -(2**63) <= setting < 2**63:
        raise ConversionError(f"{op}'s {name} would be {setting}, which does not fit 64 bits")
    return int(setting) if isinstance(setting, bool) else setting


def _key(node: OnnxNode, count: int) -> Hashable:
    if node.op in RANDOM_OPS:
        return node
    return node.op, tuple(node.inputs), node.attributes_key(), count
