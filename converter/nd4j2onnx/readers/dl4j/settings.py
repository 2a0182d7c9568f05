"""Typed access to an object of the configuration, which remembers the fields that nobody asked for."""

from __future__ import annotations

import math
import reprlib
from collections.abc import Collection, Iterator, Sequence
from typing import Any

import numpy as np

from nd4j2onnx.decoding import decode_configuration
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Array
from nd4j2onnx.readers.dl4j.names import INERT_FIELDS, INNER_FIELDS, kind_of_class, kind_of_wrapper
from nd4j2onnx.readers.json_text import check_json_size, parse_json

_MAX_INT = 2**31 - 1
DAMAGED = "The configuration is damaged or was edited; save the model again."


class Settings:
    """A layer, a vertex, an activation or the like. Field names are matched in any case; null is absent."""

    def __init__(self, kind: str, fields: object, *, stated: str = "") -> None:
        if not isinstance(fields, dict):
            raise ConversionError(f"{kind} is {reprlib.repr(fields)}, not an object", remedy=DAMAGED)
        # `kind` is the simple name of a built-in class. `stated` is the class as the file spells it.
        self.kind, self.stated = kind, stated or kind
        self.fields: dict[str, Any] = fields
        self._values = {name.lower(): value for name, value in fields.items()}
        self._read: set[str] = set()

    def __contains__(self, name: str) -> bool:
        """Whether the field is written, even as null."""
        return name.lower() in self._values

    def raw(self, name: str) -> Any:
        self._read.add(name.lower())
        return self._values.get(name.lower())

    def ignore(self, *names: str) -> None:
        """Mark fields as known to leave the result alone."""
        self._read.update(name.lower() for name in names)

    def unread(self) -> Iterator[str]:
        known = self._read | INERT_FIELDS
        return (name for name, value in self.fields.items() if value is not None and name.lower() not in known)

    def check_all_read(self) -> None:
        if unknown := list(self.unread()):
            raise ConversionError(
                f"{self.kind} has the field {unknown[0]!r}, which is unknown and may change the result",
                remedy="If it has no effect on inference, remove it from configuration.json.",
            )

    def invalid(self, name: str, wanted: str) -> ConversionError:
        value = self.raw(name)
        found = "missing" if value is None else reprlib.repr(value)
        return ConversionError(f"{name} of {self.kind} is {found}, but must be {wanted}", remedy=DAMAGED)

    def integer(self, name: str, default: int | None = None, *, least: int = 1, most: int = _MAX_INT) -> int:
        value = self._or(name, default)
        if not _is_integer(value, least) or value > most:
            raise self.invalid(name, f"a whole number from {least}" + (f" to {most}" if most < _MAX_INT else " up"))
        return int(value)

    def integers(
        self, name: str, count: int | None = None, default: Sequence[int] | None = None, *, least: int = 1
    ) -> list[int]:
        values = self._or(name, None if default is None else list(default))
        if not _is_list(values, count) or not all(_is_integer(value, least) for value in values):
            raise self.invalid(name, f"a list of {count or 'some'} whole numbers from {least} up")
        return list(values)

    def number(self, name: str, default: float | None = None) -> float:
        value = self._or(name, default)
        if not _is_number(value):
            raise self.invalid(name, "a finite number")
        return float(value)

    def _numbers(self, name: str, count: int | None = None) -> Array:
        values = self.raw(name)
        if not _is_list(values, count) or not all(map(_is_number, values)):
            raise self.invalid(name, f"a list of {count or 'some'} finite numbers")
        return np.array(values, np.float64)

    def array(self, name: str) -> Array:
        """An INDArray, in any of the three forms in which releases wrote one as JSON."""
        if not isinstance(self.raw(name), dict):
            return self._numbers(name)
        parts = self.section(name)
        data, shape = ("dataBuffer", "shapeField") if "dataBuffer" in parts else ("data", "shape")
        sizes = parts.integers(shape)
        if len(sizes) > 2:
            raise parts.invalid(shape, "that of a vector or a matrix")
        by_columns = parts.choice("orderingField", ("c", "f"), "c") == "f"
        return parts._numbers(data, math.prod(sizes)).reshape(sizes, order="F" if by_columns else "C")

    def flag(self, name: str, *, default: bool) -> bool:
        value = self._or(name, default)
        if not isinstance(value, bool):
            raise self.invalid(name, "true or false")
        return value

    def text(self, name: str, default: str | None = None) -> str:
        value = self._or(name, default)
        if not _is_text(value):
            raise self.invalid(name, "a string")
        return str(value)

    def texts(self, name: str, default: Sequence[str] | None = None) -> list[str]:
        values = self._or(name, None if default is None else list(default))
        if not _is_list(values, None) or not all(map(_is_text, values)):
            raise self.invalid(name, "a list of strings")
        return list(values)

    def choice(self, name: str, options: Collection[str], default: str | None = None) -> str:
        value = self._or(name, default)
        if not isinstance(value, str) or value not in options:
            raise self.invalid(name, f"one of {', '.join(options)}")
        return value

    def items(self, name: str) -> list[Any]:
        values = self.raw(name)
        if not _is_list(values, None):
            raise self.invalid(name, "a list")
        return list(values)

    def section(self, name: str) -> Settings:
        """An object without a class."""
        return Settings(name, self._or(name, {}))

    def child(self, name: str) -> Settings:
        """An object that states its class."""
        return self.tagged(self.raw(name), name)

    def unwrapped(self) -> list[Settings]:
        """This layer, and those that it wraps, from the outside in. Of two directions, the forward one."""
        layers = [self]
        while layers[-1].kind in INNER_FIELDS:
            layers.append(layers[-1].child(INNER_FIELDS[layers[-1].kind]))
        return layers

    def children(self, name: str) -> list[Settings]:
        return [self.tagged(item, name) for item in self.items(name)]

    def tagged(self, item: object, name: str) -> Settings:
        """From either way to state a class: an `@class` field, or to 1.0.0-alpha an object of one key around it."""
        if isinstance(item, dict) and _is_text(stated := item.get("@class")):
            return Settings(kind_of_class(str(stated)), item, stated=str(stated))
        if isinstance(item, dict) and len(item) == 1 and _is_text(wrapper := next(iter(item))):
            return Settings(kind_of_wrapper(wrapper), item[wrapper], stated=wrapper)
        found = "missing" if item is None else reprlib.repr(item)
        raise ConversionError(f"{name} of {self.kind} is {found}, but must be an object with a class", remedy=DAMAGED)

    def _or(self, name: str, default: object) -> Any:
        value = self.raw(name)
        return default if value is None else value


def parse(data: memoryview) -> Settings:
    check_json_size(len(data))
    return Settings("the configuration", parse_json(decode_configuration(data)))


def _is_integer(value: Any, least: int) -> bool:
    return type(value) is int and least <= value <= _MAX_INT


def _is_number(value: Any) -> bool:
    return (type(value) is int and abs(value) < 2**63) or (type(value) is float and math.isfinite(value))


def _is_list(value: Any, count: int | None) -> bool:
    return isinstance(value, list) and count in (None, len(value))


def _is_text(value: Any) -> bool:
    # JSON can spell half of a surrogate pair, which no ONNX name can hold.
    return isinstance(value, str) and not any("\ud800" <= letter <= "\udfff" for letter in value)
