"""Takes a user's class for the built-in one that its schema names under `same_as`."""

from __future__ import annotations

import difflib
from typing import Any

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.readers.dl4j.activations import is_built_in
from nd4j2onnx.readers.dl4j.layers import LAYERS
from nd4j2onnx.readers.dl4j.names import CONFIGURATION_PACKAGE
from nd4j2onnx.readers.dl4j.own.entries import bindings, names_class
from nd4j2onnx.readers.dl4j.preprocessors import PREPROCESSORS
from nd4j2onnx.readers.dl4j.settings import Settings
from nd4j2onnx.readers.dl4j.vertices import VERTICES
from nd4j2onnx.table.classes import ClassBinding
from nd4j2onnx.table.entry import Entry
from nd4j2onnx.table.table import Table

_KINDS = {"layer": list(LAYERS), "vertex": list(VERTICES), "preprocessor": list(PREPROCESSORS)}
# Their keys are the user's names for vertices, not classes.
_BY_NAME = ("vertices", "vertexInputs")


def with_built_in_classes(top: Settings, table: Table) -> Settings:
    """The configuration is rewritten, since a layer's class also bears on its neighbours, wrappers and release."""
    found = list(bindings(table))
    if not any(binding.same_as for _, binding in found):
        return top
    return Settings(top.kind, _rewritten(top.fields, found))


def _rewritten(item: Any, found: list[tuple[Entry, ClassBinding]], field: str = "") -> Any:
    if isinstance(item, list):
        return [_rewritten(each, found) for each in item]
    if not isinstance(item, dict):
        return item
    item = {key: _rewritten(value, found, key) for key, value in item.items()}
    tagged = "@class" in item
    stated, fields = (item["@class"], item) if tagged else next(iter(item.items()), ("", None))
    if field in _BY_NAME or not isinstance(fields, dict) or not (tagged or len(item) == 1):
        return item
    entry, binding = next((each for each in found if names_class(each[1], stated, tagged=tagged)), (None, None))
    if entry is None or binding is None or binding.same_as is None:
        return item
    kind, ignored = _built_in(entry, binding), {name.lower() for name in binding.ignores}
    fields = {key: value for key, value in fields.items() if key.lower() not in ignored}
    return fields | {"@class": CONFIGURATION_PACKAGE + kind} if tagged else {kind: fields}


def _built_in(entry: Entry, binding: ClassBinding) -> str:
    kind, known = str(binding.same_as).rpartition(".")[2], _KINDS.get(binding.role, [])
    # An unknown loss is refused where it is needed.
    if kind in known or binding.role == "loss" or (binding.role == "activation" and is_built_in(kind)):
        return kind
    close = difflib.get_close_matches(kind, known, n=1)
    raise ConversionError(
        f"same_as names {kind}, which is no {binding.role} that the converter knows",
        remedy=f"Did you mean {close[0]}?" if close else "Give the simple name of DL4J's class.",
        file=entry.place,
    )
