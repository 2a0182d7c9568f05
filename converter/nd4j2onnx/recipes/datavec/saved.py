"""The objects in a TransformProcess file, as JSON or YAML of any release."""

from __future__ import annotations

import base64
import contextlib
import functools
import re
from collections.abc import Iterable, Mapping
from typing import Any

import yaml

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Verbatim
from nd4j2onnx.limits import MAX_LIST_LENGTH, MAX_YAML_BYTES
from nd4j2onnx.readers.json_text import parse_json
from nd4j2onnx.table.safe_yaml import compose_nodes

SAVE_AGAIN = "Save it again with TransformProcess.toJson()."
_CLASS = "@class"
_OWN_PACKAGE = "org.datavec.api."
_YAML_TYPES = "tag:yaml.org,2002:"
# What 0.9.1 calls the classes that it does not call by their names.
_OLD_NAMES = {"ConvertToStringTransform": "ConvertToString", "InvalidNumCols": "InvalidNumColumns"}
# Some steps save what they worked out from the schema. It is worked out again here.
_DERIVED = frozenset(
    "inputSchema schema columnNumber columnIdx columnIdxs filterColIdx leftOverColumns sequenceMode".split()
)
_INTEGER = re.compile(r"[-+]?[0-9]{1,19}")
_REAL = re.compile(r"[-+]?(NaN|Infinity|([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?)")


class Saved:
    """A Java object: its class, and fields that get their types when they are read."""

    def __init__(self, kind: str, fields: Mapping[str, Any]) -> None:
        self.kind = kind
        self._fields = {key: value for key, value in fields.items() if value is not None and key != _CLASS}
        self._unread = set(self._fields) - _DERIVED

    def has(self, key: str) -> bool:
        return key in self._fields

    def raw(self, key: str) -> Any:
        if key not in self._fields:
            raise ConversionError(f"{self.kind} lacks its field {key}", remedy=SAVE_AGAIN)
        self._unread.discard(key)
        return self._fields[key]

    def text(self, key: str) -> str:
        return as_text(self.raw(key), key)

    def texts(self, key: str) -> list[str]:
        return [as_text(item, key) for item in self.items(key)]

    def integer(self, key: str) -> int:
        return as_integer(self.raw(key), key)

    def real(self, key: str) -> float:
        return as_real(self.raw(key), key)

    def flag(self, key: str) -> bool:
        value = str(self.raw(key)).lower() if self.has(key) else "false"
        if value not in ("true", "false"):
            raise _mistyped(key, value, "true or false")
        return value == "true"

    def items(self, key: str) -> list[Any]:
        if not isinstance(items := self.raw(key), list):
            raise _mistyped(key, items, "a list")
        return _limited(items, key)

    def pairs(self, key: str) -> list[tuple[str, str]]:
        if not isinstance(mapping := self.raw(key), dict):
            raise _mistyped(key, mapping, "a mapping")
        return _limited([(as_text(old, key), as_text(new, key)) for old, new in mapping.items()], key)

    def child(self, key: str) -> Saved:
        return tagged(self.raw(key), key)

    def binary(self, key: str) -> bytes:
        try:
            return base64.b64decode("".join(self.text(key).split()), validate=True)
        except ValueError:
            raise _mistyped(key, self.raw(key), "base64") from None

    @functools.cached_property
    def all_texts(self) -> set[str]:
        """Every text in it at any depth, the keys of maps and the content of constants included."""
        texts, pending = set[str](), list[Any]([self._fields])
        while pending:
            item = pending.pop()
            if isinstance(item, dict):
                pending += [*item, *item.values()]
                if item.keys() >= {"bytes", "length"}:
                    with contextlib.suppress(ConversionError):
                        texts.add(Saved("Text", item).binary("bytes").decode(errors="replace"))
            elif isinstance(item, list):
                pending += item
            elif isinstance(item, str):
                texts.add(item)
        return texts

    def skip(self, keys: Iterable[str]) -> None:
        self._unread.difference_update(keys)

    def check_read(self) -> None:
        if self._unread:
            raise ConversionError(
                f"{self.kind} has fields that could change the result: {', '.join(sorted(self._unread)):.200}",
                remedy="Describe them in a schema of your own (--schemas).",
            )


def read_process(text: str, file: str) -> Saved:
    # A slash begins a comment, which JSON's refusal explains.
    document = parse_json(text) if text.lstrip()[:1] in "{[/" else _parse_yaml(text, file)
    if not isinstance(document, dict) or not {"initialSchema", "actionList"} <= document.keys():
        raise ConversionError("it is not a TransformProcess, which has initialSchema and actionList", remedy=SAVE_AGAIN)
    return Saved("TransformProcess", document)


def names_packages(process: Saved) -> bool:
    """Whether the file has the full names of classes. 0.9.1 writes short ones."""
    return "." in str(process.raw("initialSchema").get(_CLASS, ""))


def tagged(value: Any, key: str) -> Saved:
    """An object that names its class: under @class, or as the one key around it."""
    if isinstance(value, dict) and _CLASS in value:
        name, fields = as_text(value[_CLASS], _CLASS), value
    elif isinstance(value, dict) and len(value) == 1 and isinstance(next(iter(value.values())), dict):
        ((name, fields),) = value.items()
    else:
        raise _mistyped(key, value, "an object with its class")
    name = name.rpartition(".")[2] if name.startswith(_OWN_PACKAGE) else name
    return Saved(_OLD_NAMES.get(name, name), fields)


def untagged(value: Any, kind: str) -> Saved:
    if not isinstance(value, dict):
        raise _mistyped(kind, value, "an object")
    return Saved(kind, value)


def as_text(value: Any, key: str) -> str:
    if not isinstance(value, str | int):
        raise _mistyped(key, value, "text")
    text = str(value).lower() if isinstance(value, bool) else str(value)
    if re.search("[\ud800-\udfff]", text):
        raise _mistyped(key, value, "whole characters")
    return Verbatim(text)


def as_integer(value: Any, key: str) -> int:
    if not _INTEGER.fullmatch(str(value)) or not -(2**63) <= int(value) < 2**63:
        raise _mistyped(key, value, "an integer")
    return int(value)


def as_real(value: Any, key: str) -> float:
    if not isinstance(value, float) and not _REAL.fullmatch(str(value)):
        raise _mistyped(key, value, "a number")
    return float(str(value))


def _mistyped(key: str, value: Any, wanted: str) -> ConversionError:
    return ConversionError(f"{key} must be {wanted}, not {value!r:.80}", remedy=SAVE_AGAIN)


def _limited(items: list[Any], key: str) -> list[Any]:
    if len(items) > MAX_LIST_LENGTH:
        raise ConversionError(f"{key} has {len(items):,} items, and the limit is {MAX_LIST_LENGTH:,}")
    return items


def _parse_yaml(text: str, file: str) -> Any:
    if len(text) > MAX_YAML_BYTES:
        raise ConversionError(f"its YAML is larger than the limit of {MAX_YAML_BYTES >> 20} MiB", remedy=SAVE_AGAIN)
    root = compose_nodes(file, text)
    return root and _plain(root)


def _plain(node: yaml.Node) -> Any:
    """Scalars stay the text that was typed, so that a category such as no or 007 is not changed."""
    if isinstance(node, yaml.SequenceNode):
        return [_plain(item) for item in node.value]
    if isinstance(node, yaml.ScalarNode):
        return None if node.tag == _YAML_TYPES + "null" else node.value
    fields = {} if node.tag.startswith(_YAML_TYPES) else {_CLASS: node.tag}
    for key, value in node.value:
        name = as_text(key.value, "a key")
        if name in fields:
            raise ConversionError(f"line {key.start_mark.line + 1} gives {name!r} twice", remedy="Remove one.")
        fields[name] = _plain(value)
    return fields
