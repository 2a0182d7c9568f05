"""Typed access to a serialised object. A stream can hold any value in any field, so each is checked."""

from __future__ import annotations

import math
from typing import Any, TypeVar

import numpy as np

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Array
from nd4j2onnx.limits import MAX_RANK, MAX_STREAM_ITEMS
from nd4j2onnx.readers import java_stream
from nd4j2onnx.readers.dl4j.arrays import SavedArray, Stream
from nd4j2onnx.readers.java_stream import JavaObject

# What an INDArray writes in its own place.
ARRAY_CLASS = "org.nd4j.linalg.api.ndarray.BaseNDArrayProxy"
_SAVE_AGAIN = "Load the file with the program that wrote it, and save the network with ModelSerializer.writeModel."
_Kind = TypeVar("_Kind")


class Fields:
    def __init__(self, java_object: JavaObject) -> None:
        self.java_object, self.class_name = java_object, java_object.java_class.name
        self.simple_name = self.class_name.rpartition(".")[2][:200]

    def __contains__(self, name: str) -> bool:
        return name in self.java_object.fields

    def raw(self, name: str) -> Any:
        return self.java_object.fields.get(name)

    def invalid(self, name: str, wanted: str) -> ConversionError:
        return ConversionError(f"{name} of the serialised {self.simple_name} is not {wanted}", remedy=_SAVE_AGAIN)

    def flag(self, name: str) -> bool:
        """False in a release that lacks the field."""
        return name in self and self._typed(name, self.raw(name), bool, "true or false")

    def integer(self, name: str) -> int:
        return self._typed(name, self.raw(name), int, "a whole number")

    def number(self, name: str) -> float:
        if not math.isfinite(value := self._typed(name, self.raw(name), float, "a number")):
            raise self.invalid(name, "a finite number")
        return value

    def text(self, name: str) -> str:
        return self._typed(name, self.raw(name), str, "a string")

    def numbers(self, name: str, kind: str) -> Array:
        """An array of Java's primitives, of numpy's kind "i" or "f"."""
        values = self._typed(name, self.raw(name), np.ndarray, "an array of numbers")
        if values.dtype.kind != kind:
            raise self.invalid(name, "an array of the right type")
        return values

    def child(self, name: str) -> Fields:
        return Fields(self._typed(name, self.raw(name), JavaObject, "an object"))

    def items(self, name: str) -> list[Any]:
        return self._typed(name, java_stream.items(self.raw(name)), list, "one of Java's own lists")

    def children(self, name: str) -> list[Fields]:
        return [Fields(self._typed(name, item, JavaObject, "a list of objects")) for item in self.items(name)]

    def pairs(self, name: str) -> list[tuple[Any, Any]]:
        return self._typed(name, java_stream.pairs(self.raw(name)), list, "one of Java's own maps")

    def by_index(self, name: str) -> dict[int, Fields]:
        """A map from integers to objects, without its nulls."""
        wanted = "a map from indexes to objects"
        return {
            self._typed(name, key, int, wanted): Fields(self._typed(name, item, JavaObject, wanted))
            for key, item in ([] if self.raw(name) is None else self.pairs(name))
            if item is not None
        }

    def array(self, name: str) -> SavedArray:
        """An INDArray of floating-point numbers."""
        if not is_array(self.raw(name)):
            raise self.invalid(name, "an array in the form of ND4J 0.5.0 or later")
        stored = read_array(self.raw(name))
        if stored.array.dtype.kind in "iub":
            raise self.invalid(name, "an array of floating-point numbers")
        return stored

    def _typed(self, name: str, value: object, kind: type[_Kind], wanted: str) -> _Kind:
        if not isinstance(value, kind):
            raise self.invalid(name, wanted)
        return value


def check_count(count: int) -> None:
    """A stream can refer to one object many times, so a walk through it counts what it meets."""
    if count > MAX_STREAM_ITEMS:
        raise ConversionError(f"the Java object stream expands to more than the limit of {MAX_STREAM_ITEMS:,} values")


def is_array(value: object) -> bool:
    return isinstance(value, JavaObject) and value.java_class.name == ARRAY_CLASS


def read_array(java_object: JavaObject) -> SavedArray:
    """As a view of the stream's bytes."""
    proxy, written = Fields(java_object), java_object.written.get(ARRAY_CLASS, [])
    if len(written) != 1 or not isinstance(written[0], bytearray):
        raise proxy.invalid("the data", "a buffer")
    mode, elements = Stream(memoryview(written[0]), "a serialised array").buffer()
    shape = proxy.numbers("arrayShape", "i")
    if shape.size > MAX_RANK or (shape < 1).any() or math.prod(shape.tolist()) != elements.size:
        raise proxy.invalid("arrayShape", f"the shape of its {elements.size:,} numbers")
    by_columns = proxy.integer("arrayOrdering") == ord("f")
    return SavedArray(elements.reshape(shape.tolist(), order="F" if by_columns else "C"), mode)
