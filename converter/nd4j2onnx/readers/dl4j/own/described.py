"""A layer, a vertex or a preprocessor that a schema describes."""

from __future__ import annotations

import functools
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Value
from nd4j2onnx.readers.dl4j.activations import activation_in_field
from nd4j2onnx.readers.dl4j.own.entries import args_from_fields
from nd4j2onnx.readers.dl4j.own.fields import declaration, declared_parameters
from nd4j2onnx.readers.dl4j.scope import Described, Scope
from nd4j2onnx.readers.dl4j.settings import Settings
from nd4j2onnx.readers.dl4j.signals import Signal, any_unmasked
from nd4j2onnx.table.classes import SAME_SHAPE, ClassBinding
from nd4j2onnx.table.entry import Entry


class _Fields:
    """Reads the fields that sizes and conditions name, and remembers which."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.used: set[str] = set()

    def __call__(self, name: str) -> Any:
        self.used.add(name.lower())
        return self._settings.raw(name)

    def flag(self, name: str) -> bool:
        if not isinstance(value := self(name), bool):
            raise ConversionError(f"its schema has `if: {name}`, but it has no such field that is true or false")
        return value


def described(
    scope: Scope, entry: Entry, binding: ClassBinding, settings: Settings, sources: Sequence[Signal]
) -> Signal:
    fields = _Fields(settings)
    parameters = _parameters(scope, entry, binding, settings, fields)
    if binding.takes:
        channels = binding.channels.value(fields) if binding.channels else None
        sources = [each.expect(binding.takes, channels) for each in sources]
    activation = functools.partial(activation_in_field, scope, settings)
    args = args_from_fields(entry, binding, settings, activation, fields.used)
    value = scope.op(scope.build.table.graph_name(entry), *_operands(entry, parameters, sources))
    # An arg may be called `node`, which `op` would take for its own.
    assert value.producer is not None
    value.producer.args = args
    x = sources[0]
    result = x.alike(value) if binding.gives == SAME_SHAPE else x.becomes(value, binding.gives)
    return replace(result, mask=_mask_after(scope, entry, binding, sources), held_mask=x.held_mask or x.mask)


def _parameters(
    scope: Scope, entry: Entry, binding: ClassBinding, settings: Settings, fields: _Fields
) -> dict[str, Value | None]:
    declared, first = declared_parameters(settings), len(scope.build.parameters.slots)
    if binding.parameters is None:
        values: dict[str, Value | None] = {key: scope.parameter(key, shape) for key, shape in declared.items()}
    else:
        values = dict.fromkeys(each.name for each in binding.parameters)
        for each in binding.parameters:
            if each.condition is None or fields.flag(each.condition):
                shape = [size.value(fields) for size in each.shape]
                values[each.name] = scope.parameter(each.name, shape, "F" if each.by_columns else "C")
    count = sum(slot.size for slot in scope.build.parameters.slots[first:])
    if declaration(settings) is None:
        if binding.role != "preprocessor":
            scope.build.described.append(Described(scope.name, settings.stated, entry.place, count))
    elif count != (due := sum(map(math.prod, declared.values()))):
        raise ConversionError(
            f"the schema gives {settings.stated} {count:,} parameters, but it must own {due:,}",
            remedy=f"Correct `parameters` in {entry.place}, or leave it out to take those that the class declares.",
        )
    _check_order(scope, [name for name, value in values.items() if value], entry)
    return values


def _check_order(scope: Scope, names: list[str], entry: Entry) -> None:
    listed = scope.conf.raw("variables")
    if isinstance(listed, list) and listed != names and sorted(map(str, listed)) == sorted(names):
        scope.warn(
            f"{entry.place} takes its parameters in the order {', '.join(names)}, but DL4J lists them as "
            f"{', '.join(listed)}. The schema's order must be that of params()"
        )


def _operands(entry: Entry, parameters: Mapping[str, Value | None], sources: Sequence[Signal]) -> list[Value | None]:
    """An input of the entry is a parameter, a mask, or else the next input of the layer."""
    names = [each.name for each in entry.inputs]
    if absent := [name for name in parameters if name not in names]:
        remedy = f"Add it to the inputs in {entry.place}, or list the parameters under names of your own."
        raise ConversionError(f"its parameter {absent[0]!r} is no input of the op {entry.name}", remedy=remedy)
    mask_names = {"mask", *(f"{name}_mask" for name in names)}
    data = [each for each in entry.inputs if each.name not in parameters and each.name not in mask_names]
    least = sum(not each.optional for each in data)
    if len(sources) < least or (len(sources) > len(data) and not any(each.variadic for each in data)):
        raise ConversionError(
            f"it has {len(sources)} inputs, but beside parameters and masks the op {entry.name} takes "
            f"{', '.join(each.name for each in data) or 'none'}",
            remedy=f"Correct `inputs` or `parameters` in {entry.place}.",
        )
    operands = {"mask": sources[0].mask, **parameters}
    for each, source in zip(data, sources, strict=False):
        operands |= {each.name: source.value, f"{each.name}_mask": source.mask}
    return [*map(operands.get, names), *(source.value for source in sources[len(data) :])]


def _mask_after(scope: Scope, entry: Entry, binding: ClassBinding, sources: Sequence[Signal]) -> Value | None:
    masks = [each.mask for each in sources]
    if binding.mask is None and any(masks):
        remedy = f"Add `mask: keep` or `mask: drop` to `dl4j_class` in {entry.place}."
        scope.problems.append(ConversionError("its schema does not say whether it passes a mask on", remedy=remedy))
    if binding.mask == "any":
        return any_unmasked(masks, scope.name)
    return None if binding.mask == "drop" else masks[0]
