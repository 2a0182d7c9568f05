"""Reads what Java's ObjectOutputStream wrote, as data: by the stream protocol's grammar, and with no class loaded."""

from __future__ import annotations

import struct
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.limits import MAX_STREAM_ITEMS, MAX_STREAM_NESTING

MAGIC = b"\xac\xed\x00\x05"
_FIRST_HANDLE = 0x7E0000
# A class's flags.
_WRITES_MORE, _EXTERNALIZABLE, _IN_BLOCKS = 0x01, 0x04, 0x08
_PRIMITIVES = {"B": ">b", "C": ">H", "D": ">d", "F": ">f", "I": ">i", "J": ">q", "S": ">h", "Z": ">?"}
# From 1.0.0-beta2 their writeObject leaves the declared fields out. The protocol forbids that, and has no mark for it.
NETWORK_CLASSES = ("org.deeplearning4j.nn.multilayer.MultiLayerNetwork", "org.deeplearning4j.nn.graph.ComputationGraph")
_BOXES = ("Boolean", "Byte", "Character", "Double", "Float", "Integer", "Long", "Short")
_LISTS = ("ArrayList", "LinkedList", "concurrent.CopyOnWriteArrayList", "CollSer")
_MAPS = ("HashMap", "TreeMap", "Hashtable", "concurrent.ConcurrentHashMap", "CollSer")
_VIEWS = ("java.util.Collections$Unmodifiable", "java.util.Collections$Synchronized")
_MOST_VIEWS = 4
_Made = TypeVar("_Made")


class _Tag(IntEnum):
    NULL, REFERENCE, CLASS_DESCRIPTION, OBJECT, STRING, ARRAY, CLASS, BLOCK, END = range(0x70, 0x79)
    RESET, LONG_BLOCK, EXCEPTION, LONG_STRING, PROXY_DESCRIPTION, ENUM = range(0x79, 0x7F)


@dataclass(eq=False)
class JavaClass:
    name: str
    flags: int = 0
    # Each field's name and type code, in the order of their values.
    fields: list[tuple[str, str]] = field(default_factory=list)
    # Its serialisable superclasses, the topmost first, and then itself. Empty until it has been read whole.
    lineage: list[JavaClass] = field(default_factory=list, repr=False)

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(each.name for each in self.lineage)


@dataclass(eq=False)
class JavaObject:
    """Objects can refer to each other in a circle, so whatever follows their fields must bound its walk."""

    java_class: JavaClass
    # A subclass's field hides a superclass's of the same name.
    fields: dict[str, Any] = field(default_factory=dict, repr=False)
    # By class, what its own writeObject or writeExternal added: values, and a bytearray for each run of raw data.
    written: dict[str, list[Any]] = field(default_factory=dict, repr=False)

    def is_a(self, name: str) -> bool:
        return name in self.java_class.names


@dataclass(frozen=True)
class JavaEnum:
    java_class: str
    name: str


def read_stream(data: bytes | memoryview) -> list[Any]:
    """What was written, in order.

    A value is None, a str, a JavaObject, a JavaEnum, a JavaClass, a list for an array of objects, or a numpy view for
    an array of primitives. A run of raw data is a bytearray.
    """
    if not is_stream(data):
        raise ConversionError("it is not a Java object stream")
    return _Reader(memoryview(data)).contents(nested=False)


def is_stream(data: bytes | memoryview) -> bool:
    return data[: len(MAGIC)] == MAGIC


def texts(value: Any) -> list[str] | None:
    """The strings of an array or of one of java.util's lists. None for anything else."""
    found = items(value)
    return found if found is not None and all(isinstance(item, str) for item in found) else None


def items(value: Any) -> list[Any] | None:
    """The items of an array of objects or of one of java.util's lists. None for anything else."""
    value = _viewed(value, "list")
    if not isinstance(value, JavaObject):
        return value if isinstance(value, list) else None
    # CollSer stands for List.of, but under other tags for Set.of and Map.of, which have no order.
    if (written := _written(value, _LISTS)) is not None and _tag(value) in (None, 1, 4):
        return written
    found: object = None
    count = value.fields.get("elementCount")
    if value.is_a("java.util.Collections$EmptyList"):
        found = []
    elif value.is_a("java.util.Collections$SingletonList"):
        found = [value.fields.get("element")]
    elif value.is_a("java.util.Arrays$ArrayList"):
        found = value.fields.get("a")
    elif value.is_a("java.util.Vector") and isinstance(count, int):
        found = spare[:count] if isinstance(spare := value.fields.get("elementData"), list) else None
    return found if isinstance(found, list) else None


def pairs(value: Any) -> list[tuple[Any, Any]] | None:
    """The keys and values of one of java.util's maps, in its order. None for anything else."""
    value = _viewed(value, "m")
    if not isinstance(value, JavaObject):
        return None
    if value.is_a("java.util.Collections$EmptyMap"):
        return []
    if value.is_a("java.util.Collections$SingletonMap"):
        return [(unboxed(value.fields.get("k")), value.fields.get("v"))]
    if (written := _written(value, _MAPS)) is None or len(written) % 2 or _tag(value) not in (None, 3):
        return None
    # A ConcurrentHashMap ends with a pair of nulls.
    end = -2 if value.is_a("java.util.concurrent.ConcurrentHashMap") else None
    return list(zip(map(unboxed, written[:end:2]), written[1:end:2], strict=True))


def unboxed(value: Any) -> Any:
    """The primitive of an Integer, a Double or the like. Anything else stays as it is."""
    boxed = isinstance(value, JavaObject) and value.java_class.name.removeprefix("java.lang.") in _BOXES
    return value.fields["value"] if boxed and isinstance(value.fields.get("value"), int | float) else value


def _viewed(value: Any, name: str) -> Any:
    """What lies behind Collections.unmodifiableList and the like, which hold it in the field of this name."""
    for _ in range(_MOST_VIEWS):
        if not isinstance(value, JavaObject) or not value.java_class.name.startswith(_VIEWS):
            break
        value = value.fields.get(name)
    return value


def _written(collection: JavaObject, classes: tuple[str, ...]) -> list[Any] | None:
    for name in classes:
        if (written := collection.written.get(f"java.util.{name}")) is not None:
            return [item for item in written if not isinstance(item, bytearray)]
    return None


def _tag(collection: JavaObject) -> int | None:
    tag = collection.fields.get("tag")
    return tag if isinstance(tag, int) and collection.is_a("java.util.CollSer") else None


def _damaged(cause: str) -> ConversionError:
    return ConversionError(f"the Java object stream is damaged: {cause}", remedy="Copy or save the file again.")


class _Reader:
    def __init__(self, data: memoryview) -> None:
        self._data, self._at = data, len(MAGIC)
        self._handles: list[Any] = []
        self._depth = self._items = 0

    def contents(self, *, nested: bool) -> list[Any]:
        """Values and raw data, up to the end of the stream or, if nested, up to the mark that ends them."""
        found: list[Any] = []
        while nested or self._at < len(self._data):
            tag = self._number(">B")
            if tag == _Tag.END and nested:
                break
            if tag in (_Tag.BLOCK, _Tag.LONG_BLOCK):
                if not found or not isinstance(found[-1], bytearray):
                    found.append(bytearray())
                block = self._take(self._number(">B" if tag == _Tag.BLOCK else ">i"))
                # Weights come in blocks of a kilobyte, however many there are.
                self._count(len(block) < 256)
                found[-1] += block
            elif tag == _Tag.RESET and not nested:
                self._count()
                self._handles.clear()
            else:
                found.append(self._value(tag))
        return found

    def _value(self, tag: int | None = None) -> Any:
        tag = self._number(">B") if tag is None else tag
        if tag not in _READERS:
            raise _damaged(f"byte {self._at - 1:,} is {tag:#04x}, where a value is due")
        self._count()
        self._depth += 1
        if self._depth > MAX_STREAM_NESTING:
            raise ConversionError(f"the Java object stream nests deeper than the limit of {MAX_STREAM_NESTING} levels")
        value = _READERS[tag](self)
        self._depth -= 1
        return value

    def reference(self) -> Any:
        index = self._number(">i") - _FIRST_HANDLE
        if not 0 <= index < len(self._handles):
            raise _damaged("it refers to an object that it does not hold")
        return self._handles[index]

    def description(self) -> JavaClass:
        described = self._remember(JavaClass(self._text(">H")))
        self._take(8)  # its serialVersionUID
        described.flags = self._number(">B")
        for _ in range(self._length(">h")):
            code, name = chr(self._number(">B")), self._text(">H")
            if code not in _PRIMITIVES and (code not in "L[" or not isinstance(self._value(), str)):
                raise _damaged(f"the field {name!r:.80} has no type")
            described.fields.append((name, code))
        return self._with_lineage(described)

    def proxy_description(self) -> JavaClass:
        described = self._remember(JavaClass("a proxy"))
        for _ in range(self._length(">i")):
            self._text(">H")
        return self._with_lineage(described)

    def instance(self) -> JavaObject:
        made = self._remember(JavaObject(self._class()))
        if made.java_class.flags & _EXTERNALIZABLE:
            if not made.java_class.flags & _IN_BLOCKS:
                raise ConversionError(f"{made.java_class.name} was written in a form that only that class can read")
            made.written[made.java_class.name] = self.contents(nested=True)
            return made
        for level in made.java_class.lineage:
            self._count(1 + len(level.fields))
            omits_fields = level.flags & _WRITES_MORE and level.name in NETWORK_CLASSES
            for name, code in [] if omits_fields else level.fields:
                made.fields[name] = self._number(_PRIMITIVES[code]) if code in _PRIMITIVES else self._value()
            if level.flags & _WRITES_MORE:
                made.written[level.name] = self.contents(nested=True)
        return made

    def array(self) -> Any:
        if layout := _PRIMITIVES.get(self._class().name.removeprefix("[")):
            return self._remember(np.frombuffer(self._take(self._number(">i") * struct.calcsize(layout)), layout))
        found: list[Any] = self._remember([])
        for _ in range(self._length(">i")):
            found.append(self._value())
        return found

    def constant(self) -> JavaEnum:
        java_class, handle = self._class(), len(self._handles)
        self._remember(None)
        if not isinstance(name := self._value(), str):
            raise _damaged(f"a constant of {java_class.name:.200} has no name")
        constant = self._handles[handle] = JavaEnum(java_class.name, name)
        return constant

    def string(self) -> str:
        return self._remember(self._text(">H"))

    def long_string(self) -> str:
        return self._remember(self._text(">q"))

    def class_object(self) -> JavaClass:
        return self._remember(self._class())

    def failure(self) -> None:
        raise ConversionError("Java failed while it wrote this stream, and left it unfinished", remedy="Save it again.")

    def _with_lineage(self, described: JavaClass) -> JavaClass:
        self.contents(nested=True)  # what the writer noted about the class
        parent = self._value()
        above = [] if parent is None else self._whole(parent).lineage
        self._count(len(above))
        described.lineage = [*above, described]
        return described

    def _class(self) -> JavaClass:
        return self._whole(self._value())

    def _whole(self, value: Any) -> JavaClass:
        if not isinstance(value, JavaClass):
            raise _damaged("a class is due where it holds something else")
        if not value.lineage:
            raise _damaged(f"the class {value.name:.200} is used inside its own description")
        return value

    def _remember(self, value: _Made) -> _Made:
        self._handles.append(value)
        return value

    def _count(self, count: int = 1) -> None:
        self._items += count
        if self._items > MAX_STREAM_ITEMS:
            raise ConversionError(f"the Java object stream holds more than the limit of {MAX_STREAM_ITEMS:,} values")

    def _length(self, layout: str) -> int:
        """A count of things that each take a byte at least."""
        length: int = self._number(layout)
        self._require(length)
        self._count(length)
        return length

    def _text(self, length_layout: str) -> str:
        # Java's "modified UTF-8" writes NUL in two bytes, and each half of a surrogate pair as a character.
        encoded = bytes(self._take(self._number(length_layout))).replace(b"\xc0\x80", b"\0")
        try:
            return encoded.decode(errors="surrogatepass").encode("utf-16", "surrogatepass").decode("utf-16")
        except UnicodeError:
            raise _damaged("a string is not valid text") from None

    def _number(self, layout: str) -> Any:
        return struct.unpack(layout, self._take(struct.calcsize(layout)))[0]

    def _take(self, size: int) -> memoryview:
        self._require(size)
        self._at += size
        return self._data[self._at - size : self._at]

    def _require(self, size: int) -> None:
        if not 0 <= size <= len(self._data) - self._at:
            raise _damaged("it ends early" if size > 0 else "it has a negative length")


_READERS: dict[int, Callable[[_Reader], Any]] = {
    _Tag.NULL: lambda reader: None,
    _Tag.REFERENCE: _Reader.reference,
    _Tag.CLASS_DESCRIPTION: _Reader.description,
    _Tag.PROXY_DESCRIPTION: _Reader.proxy_description,
    _Tag.OBJECT: _Reader.instance,
    _Tag.STRING: _Reader.string,
    _Tag.LONG_STRING: _Reader.long_string,
    _Tag.ARRAY: _Reader.array,
    _Tag.CLASS: _Reader.class_object,
    _Tag.ENUM: _Reader.constant,
    _Tag.EXCEPTION: _Reader.failure,
}
