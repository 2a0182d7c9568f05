"""A network that Java wrote object by object, as it does with DL4J 1.0.0-beta and before.

Its configuration is put in the form of DL4J's JSON, field for field, so that the same code checks and reads both.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Array
from nd4j2onnx.limits import MAX_JSON_BYTES, MAX_NESTING
from nd4j2onnx.readers import java_stream
from nd4j2onnx.readers.dl4j.arrays import SavedArray
from nd4j2onnx.readers.dl4j.releases import FIRST, releases_from
from nd4j2onnx.readers.dl4j.settings import Settings
from nd4j2onnx.readers.dl4j.wrapped.objects import Fields, check_count, is_array, read_array
from nd4j2onnx.readers.java_stream import JavaClass, JavaEnum, JavaObject

# About what a value takes in DL4J's JSON, with its name and indentation.
_VALUE_BYTES = 16
# Where a layer that wraps others keeps them, and where a layer keeps its parameters by name.
_INNER_LAYERS, _TABLES = ("insideLayer", "underlying", "fwd", "bwd"), ("params", "paramTable")


def configuration(network: Fields) -> Settings:
    is_graph = "configuration" in network
    saved = network.child("configuration" if is_graph else "layerWiseConfigurations")
    # A map of an unknown class would pass for one whose keys are that class's fields.
    for name in ("vertices", "vertexInputs") if is_graph else ("inputPreProcessors",):
        if saved.raw(name) is not None:
            saved.pairs(name)
    fields = _Translator().members(saved.java_object, 0)
    if is_graph and network.raw("topologicalOrder") is not None:
        fields["topologicalOrderStr"] = _vertex_order(network)
    return Settings("the configuration", fields)


def releases(network: Fields) -> tuple[str, ...]:
    """Those that could have written it."""
    return ("1.0.0-beta",) if "WS_LAYER_ACT_X_CONFIG" in network else releases_from(FIRST, "1.0.0-alpha")


def parameters(network: Fields) -> SavedArray | None:
    layers = [] if network.raw("layers") is None else network.items("layers")
    own = list(_own_parameters(layers))
    if "flattenedParams" in network and network.raw("flattenedParams") is None and not own:
        return None
    flat = network.array("flattenedParams")
    # Early releases leave an autoencoder's visible bias out of the vector.
    sums = [sum(_checksum(array) for key, array in own if key != left_out) for left_out in ("", "vb")]
    if _checksum(flat.array) not in sums:
        raise ConversionError(
            "the network's layers hold other weights than its params(). Java separates the two when it loads a "
            "serialised network, and further training then changes only one",
            remedy="Load it with the DL4J that wrote it, and save it with ModelSerializer.writeModel. "
            "That keeps params(), so compare the outputs before and after.",
        )
    return flat


def _vertex_order(network: Fields) -> list[str]:
    """The order that the parameters were laid out in."""
    names = [vertex.text("vertexName") for vertex in network.children("vertices")]
    order = network.numbers("topologicalOrder", "i")
    if order.size != len(names) or not all(0 <= index < len(names) for index in order.tolist()):
        raise network.invalid("topologicalOrder", "an order of its vertices")
    return [names[index] for index in order.tolist()]


def _own_parameters(layers: list[Any]) -> Iterator[tuple[object, Array]]:
    """The copies that the layers compute with."""
    pending, seen, count = list(layers), set[JavaObject](), 0
    while pending:
        if not isinstance(layer := pending.pop(), JavaObject) or layer in seen:
            continue
        seen.add(layer)
        pending += [layer.fields[name] for name in _INNER_LAYERS if name in layer.fields]
        for key, value in (pair for name in _TABLES for pair in java_stream.pairs(layer.fields.get(name)) or ()):
            check_count(count := count + 1)
            if is_array(value) and value not in seen:
                seen.add(value)
                yield key if isinstance(key, str) else None, read_array(value).array


def _checksum(array: Array) -> int:
    """The same for the same numbers in any order."""
    return int(array.ravel("K").view(f">u{array.itemsize}").sum(dtype=np.uint64)) % 2**64


class _Translator:
    """Objects can be shared and can form circles, so the result is held to the limits of a JSON configuration."""

    def __init__(self) -> None:
        self._size = 0

    def members(self, value: JavaObject, depth: int) -> dict[str, Any]:
        self._spend(sum(map(len, value.fields)) + len(value.written))
        members = {name: self._value(item, depth + 1) for name, item in value.fields.items()}
        # As a field that nothing reads, this refuses an object that the result depends on.
        return members | ({"writeObject": True} if any(value.written.values()) else {})

    def _value(self, value: Any, depth: int) -> Any:
        if depth > MAX_NESTING:
            raise ConversionError(
                f"its configuration refers to itself, or nests deeper than the limit of {MAX_NESTING} levels"
            )
        value = java_stream.unboxed(value)
        value = value.name if isinstance(value, JavaEnum | JavaClass) else value
        self._spend(_VALUE_BYTES + (len(value) if isinstance(value, str) else 0))
        if is_array(value):
            array = read_array(value).array
            return {"shape": list(array.shape), "data": self._value(array.ravel().astype(np.float64), depth + 1)}
        if isinstance(value, np.ndarray):
            self._spend(value.size)
            value = value.tolist()
        if (items := java_stream.items(value)) is not None:
            return [self._value(item, depth + 1) for item in items]
        if (pairs := java_stream.pairs(value)) is not None:
            return {str(self._value(key, depth + 1)): self._value(item, depth + 1) for key, item in pairs}
        if isinstance(value, JavaObject):
            return self.members(value, depth) | {"@class": self._value(value.java_class.name, depth)}
        if isinstance(value, float) and not math.isfinite(value):
            return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
        return value

    def _spend(self, size: int) -> None:
        self._size += size
        if self._size > MAX_JSON_BYTES:
            raise ConversionError(f"as JSON, its configuration is larger than the limit of {MAX_JSON_BYTES >> 20} MiB")
