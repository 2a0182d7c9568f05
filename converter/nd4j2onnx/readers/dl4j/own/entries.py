"""Finds the entry that describes a user's class, and gives it the class's fields as args."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.readers.dl4j.own.fields import holds_array, own_fields
from nd4j2onnx.readers.dl4j.settings import Settings
from nd4j2onnx.table.arguments import REQUIRED
from nd4j2onnx.table.classes import ClassBinding
from nd4j2onnx.table.entry import Entry
from nd4j2onnx.table.table import Table


def bindings(table: Table) -> Iterator[tuple[Entry, ClassBinding]]:
    """Each class that a schema describes. The latest comes first, and so wins."""
    for name, record in reversed(table.records.items()):
        if "dl4j" in record.written:
            yield table[name], ClassBinding(role="activation", names=table[name].dl4j)
        if "dl4j_class" in record.written and (binding := table[name].dl4j_class):
            yield table[name], binding


def names_class(binding: ClassBinding, stated: str, *, tagged: bool) -> bool:
    """To 1.0.0-alpha the file has the simple name only, which for a nested class is what follows the $."""
    if tagged:
        return stated in binding.names
    simple = [name.rpartition(".")[2] for name in binding.names]
    return stated in simple or stated in (name.rpartition("$")[2] for name in simple)


def describing(table: Table, role: str, settings: Settings) -> tuple[Entry, ClassBinding] | None:
    found = [each for each in bindings(table) if names_class(each[1], settings.stated, tagged="@class" in settings)]
    fitting = next((each for each in found if each[1].role == role), None)
    if found and not fitting:
        entry, binding = found[0]
        raise ConversionError(
            f"the {role} {settings.stated} is described as a class of another kind: {binding.role}",
            remedy=f"Name it under `dl4j_class: {{{role}: ...}}` in {entry.place}.",
        )
    return fitting


def args_from_fields(
    entry: Entry, binding: ClassBinding, settings: Settings, activation: Callable[[str], Any], used: set[str]
) -> dict[str, Any]:
    """`activation` reads the field of that name. `used` has the fields that sizes were taken from, in lower case."""
    # Jackson writes nIn as nin.
    by_lower = {key.lower(): key for key in settings.fields}
    keys = {name: name if name in settings.fields else by_lower.get(name.lower(), name) for name in entry.args}
    ignored = used | {name.lower() for name in binding.ignores}
    for key in own_fields(binding.role, settings):
        if key not in keys.values() and key.lower() not in ignored:
            raise ConversionError(
                f"the {binding.role} {settings.stated} has the field {key!r}, which is not an arg of {entry.name}",
                remedy=f"Add {key} to the args in {entry.place}, or to `ignores` of `dl4j_class` if it has no effect.",
            )
    args = {}
    for name, argument in entry.args.items():
        value = settings.fields.get(keys[name])
        if value is None:
            if argument.default is REQUIRED:
                raise ConversionError(
                    f"the {binding.role} {settings.stated} has no field {name!r}, which the op {entry.name} needs",
                    remedy=f"Correct the arg's name in {entry.place}, or give it a default.",
                )
        elif argument.type == "activation":
            args[name] = activation(keys[name])
        elif argument.type != "any" and holds_array(value):
            args[name] = settings.array(keys[name]).tolist()
        else:
            args[name] = value
    return args
