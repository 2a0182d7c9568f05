"""Tells TensorFlow's files apart by their first bytes."""

from __future__ import annotations

import os
import re
from typing import Literal

from nd4j2onnx.decoding import decode_text
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.readers.source import Source

_HEAD = 1 << 16
_LENGTH = rb"[\x80-\xff]{0,4}[\x00-\x7f]"
# A first node that starts with its name. ONNX and most other protobuf files start with a number instead.
_BINARY_GRAPH = re.compile(rb"\x0a" + _LENGTH + rb"\x0a" + _LENGTH + rb"[\w.^][ -~]*\x12")
# A version number, then a MetaGraphDef: its meta_info_def, or its graph_def.
_META_GRAPH = rb"\x0a" + _LENGTH + rb"(?:\x0a[\x00-\x7f][ -~]*)?\x12" + _LENGTH + rb"\x0a" + _LENGTH + rb"\x0a"
_BINARY_META_GRAPH = re.compile(_META_GRAPH)
_BINARY_SAVED_MODEL = re.compile(rb"\x08\x01\x12" + _LENGTH + rb"[\x0a\x12]")
_FIRST_FIELD = re.compile(r"(?:\s|#[^\r\n]*[\r\n])*+(\w+)\s*[:{<]")
INDEX_END = bytes.fromhex("57fb808b247547db")
SHARD = re.compile(r"\.data-\d{5}-of-\d{5}$")

_HDF5 = b"\x89HDF\r\n\x1a\n"

FileKind = Literal["graph", "saved model", "meta graph", "checkpoint state", "index", "shard"]
_BY_FIRST_FIELD: dict[str | None, FileKind] = {
    **dict.fromkeys(("node", "library", "versions"), "graph"),
    **dict.fromkeys(("saved_model_schema_version", "meta_graphs"), "saved model"),
    **dict.fromkeys(("meta_info_def", "graph_def"), "meta graph"),
    "model_checkpoint_path": "checkpoint state",
}
SAVED_MODEL_FILES = ("saved_model.pb", "saved_model.pbtxt")
_EXPORT_KERAS = """\
Export it as a SavedModel with Keras, and convert the folder `exported`:
  import keras
  keras.models.load_model("MODEL_FILE").export("exported")"""


def kind_of(source: Source) -> FileKind | None:
    """What a file is, or which model a folder or an archive holds."""
    if source.members:
        if any(name in SAVED_MODEL_FILES for name in source.members):
            return "saved model"
        beside = [name for name in source.members if "/" not in name]
        return "meta graph" if any(name.endswith(".meta") or SHARD.search(name) for name in beside) else None
    head = bytes(source.data[:_HEAD])
    # The shards of a checkpoint are bare numbers, so only their name tells.
    if SHARD.search(source.path):
        return "shard"
    if is_binary_graph(source.data):
        return "graph"
    if _BINARY_SAVED_MODEL.match(head) or os.path.basename(source.path) == SAVED_MODEL_FILES[0]:
        return "saved model"
    if _BINARY_META_GRAPH.match(head):
        return "meta graph"
    return "index" if source.data[-len(INDEX_END) :] == INDEX_END else _BY_FIRST_FIELD.get(_first_field(head))


def is_binary_graph(data: memoryview) -> bool:
    return _BINARY_GRAPH.match(bytes(data[:_HEAD])) is not None


def is_text_message(data: memoryview) -> bool:
    return not is_binary_graph(data) and _first_field(bytes(data[:_HEAD])) in _BY_FIRST_FIELD


def refuse_keras(source: Source) -> None:
    """Keras's own files name layers, and hold no graph."""
    if source.data[: len(_HDF5)] == _HDF5:
        raise ConversionError("this is an HDF5 file, as Keras writes them, and holds no graph", remedy=_EXPORT_KERAS)
    if any(name.rpartition("/")[2] == "model.weights.h5" for name in source.members):
        raise ConversionError("this is a Keras model, which holds no graph", remedy=_EXPORT_KERAS)


def _first_field(head: bytes) -> str | None:
    match = _FIRST_FIELD.match(decode_text(head, errors="replace"))
    return match[1] if match else None
