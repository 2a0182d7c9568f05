"""Tells a GraphDef from TensorFlow's other files by their first bytes, and says how to freeze those."""

from __future__ import annotations

import codecs
import os
import re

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
_CHECKPOINT_INDEX_END = bytes.fromhex("57fb808b247547db")
_CHECKPOINT_DATA = re.compile(r"\.data-\d{5}-of-\d{5}$")

_FREEZE = """\
  from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2
  frozen = convert_variables_to_constants_v2(function)
  tf.io.write_graph(frozen.graph, ".", "frozen.pb", as_text=False)"""
FREEZE_SAVED_MODEL = f"""\
Freeze it with TensorFlow, and convert frozen.pb:
  import tensorflow as tf
  model = tf.saved_model.load("SAVED_MODEL_FOLDER")
  function = model.signatures["serving_default"]
{_FREEZE}"""
FREEZE_KERAS = f"""\
Freeze it with TensorFlow, and convert frozen.pb:
  import tensorflow as tf
  model = tf.keras.models.load_model("MODEL_FILE")
  inputs = [tf.TensorSpec(each.shape, each.dtype, each.name) for each in model.inputs]
  function = tf.function(lambda *x: model(x[0] if len(x) == 1 else x)).get_concrete_function(*inputs)
{_FREEZE}"""
FREEZE_CHECKPOINT = """\
Freeze the graph and its checkpoint with TensorFlow, and convert frozen.pb:
  import tensorflow.compat.v1 as tf
  with tf.Session(graph=tf.Graph()) as session:
      tf.train.import_meta_graph("CHECKPOINT.meta").restore(session, "CHECKPOINT")
      frozen = tf.graph_util.convert_variables_to_constants(session, session.graph_def, ["OUTPUT_NODE"])
  tf.io.write_graph(frozen, ".", "frozen.pb", as_text=False)
Without a .meta file, restore the checkpoint into the model's code, save that as a SavedModel, and freeze it."""


def is_binary_graph(data: memoryview) -> bool:
    return _BINARY_GRAPH.match(bytes(data[:_HEAD])) is not None


def text_encoding(data: memoryview) -> str | None:
    """The encoding of a GraphDef in text form; None for any other file."""
    head = bytes(data[:_HEAD])
    return _encoding(head) if _first_field(head) in ("node", "library", "versions") else None


def refuse_unfrozen(path: str | os.PathLike[str]) -> None:
    """Raise if the file or folder is a SavedModel, a checkpoint or a Keras model. Meant for what no reader takes."""
    with Source(path) as source:
        found = _listing_kind(source.members) if source.members else _file_kind(source)
    if found:
        raise ConversionError(f"this is {found[0]}, not a frozen graph", remedy=found[1], file=os.fspath(path))


_SAVED_MODEL = "a TensorFlow SavedModel", FREEZE_SAVED_MODEL
_CHECKPOINT = "a TensorFlow checkpoint", FREEZE_CHECKPOINT
_KERAS = "a Keras model", FREEZE_KERAS


def _listing_kind(paths: list[str]) -> tuple[str, str] | None:
    names = {path.rpartition("/")[2] for path in paths}
    if names & {"saved_model.pb", "saved_model.pbtxt"}:
        return _SAVED_MODEL
    if "model.weights.h5" in names:
        return _KERAS
    return _CHECKPOINT if any(map(_CHECKPOINT_DATA.search, names)) else None


def _file_kind(source: Source) -> tuple[str, str] | None:
    head, tail = bytes(source.data[:_HEAD]), bytes(source.data[-len(_CHECKPOINT_INDEX_END) :])
    field = _first_field(head)
    if head.startswith(b"\x89HDF\r\n\x1a\n"):
        return "an HDF5 file, as Keras writes them", FREEZE_KERAS
    if _BINARY_SAVED_MODEL.match(head) or field in ("saved_model_schema_version", "meta_graphs"):
        return _SAVED_MODEL
    if _BINARY_META_GRAPH.match(head) or field in ("meta_info_def", "graph_def", "model_checkpoint_path"):
        return _CHECKPOINT
    # The shards of a checkpoint are bare numbers, so only their name tells.
    return _CHECKPOINT if tail == _CHECKPOINT_INDEX_END or _CHECKPOINT_DATA.search(source.path) else None


def _encoding(head: bytes) -> str:
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if head[1:2] == b"\0":
        return "utf-16-le"
    return "utf-16-be" if head[:1] == b"\0" else "utf-8-sig"


def _first_field(head: bytes) -> str | None:
    match = _FIRST_FIELD.match(head.decode(_encoding(head), "replace"))
    return match[1] if match else None
