"""The values of large tensors, which are kept out of the parsed message. The tensor gets a key to them instead."""

from __future__ import annotations

import hashlib
import os
from typing import Any

import numpy as np

from nd4j2onnx.graph import Array
from nd4j2onnx.lazy.arrays import blocks

# Shorter values are not worth keeping out.
LARGE_BYTES = 4096
# A field of our own, with the highest number that protobuf allows.
KEY_FIELD, KEY_NUMBER = "nd4j2onnx_key", (1 << 29) - 1


class LargeValues:
    def __init__(self) -> None:
        self._kept: dict[bytes, tuple[str, Array]] = {}

    def add(self, field: str, values: Array) -> bytes:
        """The key is random, so that no file can hold it."""
        key = os.urandom(16).hex().encode()
        self._kept[key] = field, values
        return key

    def field_of(self, tensor: Any, field: str) -> Any:
        """A tensor's field as the file has it: an array if it was kept out, and otherwise what protobuf read."""
        kept_field, values = self._kept.get(getattr(tensor, KEY_FIELD), ("", None))
        return values if kept_field == field else getattr(tensor, field)

    def are_same_functions(self, first: Any, second: Any) -> bool:
        return bool(self._with_digests(first) == self._with_digests(second))

    def _with_digests(self, function: Any) -> Any:
        """A copy in which equal values have equal keys."""
        copy = type(function)()
        copy.CopyFrom(function)
        for attribute in (entry.value for node in copy.node_def for entry in node.attr):
            for tensor in (attribute.tensor, *attribute.list.tensor):
                if kept := self._kept.get(getattr(tensor, KEY_FIELD)):
                    setattr(tensor, KEY_FIELD, kept[0].encode() + _digest(kept[1]))
        return copy


def _digest(values: Array) -> bytes:
    digest = hashlib.sha256()
    for _, block in blocks(values):
        digest.update(block.view(np.uint8).data)
    return digest.digest()
