"""The values that a model keeps outside its graph. Each is read only when something needs it."""

from __future__ import annotations

import contextlib
import functools
import re
from collections.abc import Callable, Iterable

import numpy as np

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Array, Value, all_nodes, constant
from nd4j2onnx.lazy.blocks import Box
from nd4j2onnx.readers.bodies import source_of
from nd4j2onnx.readers.tensorflow.dialect import TENSORFLOW
from nd4j2onnx.readers.tensorflow.messages import DAMAGED
from nd4j2onnx.readers.tensorflow.saved.bundle import Bundle
from nd4j2onnx.readers.tensorflow.saved.files import ModelFiles
from nd4j2onnx.readers.tensorflow.saved.pieces import box_in, shape_of

MISMATCH = "The graph and the weights do not belong together. Take both from one save."
# The whole shape, and then a start and a length, or a dash, for each axis.
_SLICE = re.compile(r"((?:\d{1,18} )+)((?:-|\d{1,18},\d{1,18})(?::(?:-|\d{1,18},\d{1,18}))*)")


class StoredTensors:
    def __init__(self, files: ModelFiles | None = None, prefix: str = "") -> None:
        """A bare GraphDef has no files."""
        self._files, self._prefix = files, prefix
        self._unread: dict[Value, Callable[[], Array]] = {}
        self._assets: dict[Value, str] = {}

    @functools.cached_property
    def _opened(self) -> Bundle | ConversionError:
        if self._files is None:
            return ConversionError(
                "the graph is not frozen: the file holds no value for its variables",
                remedy="Give the SavedModel's folder, or the checkpoint's .meta file, in place of the bare graph.",
            )
        try:
            return Bundle(self._files, self._prefix)
        except ConversionError as error:
            return error

    @property
    def bundle(self) -> Bundle:
        if isinstance(self._opened, ConversionError):
            raise self._opened.with_traceback(None)
        return self._opened

    def __contains__(self, value: Value) -> bool:
        return value in self._unread

    def tensor(self, key: str, part: str = "") -> Value:
        """A tensor of the bundle, or the part of it that a restore op states. Its faults show when it is read."""
        value = Value()
        with contextlib.suppress(ConversionError):
            value.dtype, value.shape = self.bundle.type_of(key)[0], shape_of(self._box(key, part))
        self._unread[value] = lambda: self.bundle.tensor(key, self._box(key, part))
        return value

    def asset(self, name: str) -> Value:
        path = constant(np.array(f"assets/{name}", object))
        self._assets[path] = f"assets/{name}"
        return path

    def array_of(self, value: Value) -> Array | None:
        """The contents of a constant, or of a copy of one."""
        value = source_of(value, TENSORFLOW)
        if value.array is None and value in self._unread:
            value.array = self._unread[value]()
        return value.array

    def file_of(self, path: Value) -> tuple[str, memoryview]:
        name = self._assets.get(source_of(path, TENSORFLOW))
        if name is None or self._files is None:
            written = self.array_of(path)
            called = repr(written.item()) if written is not None and written.size == 1 else "a file"
            raise ConversionError(
                f"its table is read from {called}, which is not one of the model's assets",
                remedy="Export a SavedModel with that file among its assets.",
            )
        return name, self._files.asset(name)

    def read_for(self, outputs: Iterable[Value]) -> None:
        outputs = list(outputs)
        nodes = all_nodes(outputs)
        returned = (value for node in nodes for body in node.bodies() for value in body.outputs)
        for value in dict.fromkeys([*outputs, *(value for node in nodes for value in node.operands()), *returned]):
            if value in self._unread:
                self.array_of(value)

    def _box(self, key: str, part: str) -> Box:
        shape = self.bundle.type_of(key)[1]
        if not part:
            return tuple(slice(0, size) for size in shape)
        if not (match := _SLICE.fullmatch(part)):
            raise ConversionError(f"the graph restores {key!r} by the malformed slice {part!r:.80}", remedy=DAMAGED)
        pairs = [("0,-1" if each == "-" else each).split(",") for each in match[2].split(":")]
        box = box_in(shape, [(int(start), int(length)) for start, length in pairs])
        if box is None or list(map(int, match[1].split())) != shape:
            cause = f"the checkpoint's {key!r} has the shape {shape}, but the graph restores {part!r:.80}"
            raise ConversionError(cause, remedy=MISMATCH)
        return box
