"""Writes a model's file, streaming the weights instead of copying them into one message."""

from __future__ import annotations

from pathlib import Path

import onnx

from nd4j2onnx.emit.export import Exported
from nd4j2onnx.emit.ir import Array
from nd4j2onnx.emit.protos import tensor_header
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.host.paths import is_utf8
from nd4j2onnx.lazy.storing import write_array

# Runtimes map large external tensors, which must then start on a boundary that every system allows.
_MAPPED_BYTES, _MAPPED_ALIGNMENT, _ALIGNMENT = 1 << 20, 1 << 16, 64
# The fields that lead from a model to its weights.
GRAPH, INITIALIZER, RAW_DATA = 7, 5, 9


def write(exported: Exported, path: Path, data_name: str = "") -> list[Path]:
    """Write the model. Returns the files, the model last.

    If one file cannot hold the weights, they go beside it under `data_name`, by default PATH.data.
    """
    if not exported.fits_one_file():
        return _write_with_external_data(exported, path, path.with_name(data_name or f"{path.name}.data"))
    model = onnx.ModelProto()
    model.CopyFrom(exported.skeleton)
    graph = model.graph.SerializeToString()
    model.ClearField("graph")
    prefixes = {name: _initializer_prefix(name, array) for name, array in exported.weights.items()}
    graph_bytes = len(graph) + sum(len(prefixes[name]) + array.nbytes for name, array in exported.weights.items())
    head = model.SerializeToString() + _field(GRAPH, graph_bytes)
    with path.open("wb") as stream:
        stream.write(head + graph)
        for name, array in exported.weights.items():
            stream.write(prefixes[name])
            write_array(stream, array)
    return [path]


def _write_with_external_data(exported: Exported, path: Path, data: Path) -> list[Path]:
    if not is_utf8(data.name):
        raise ConversionError(
            f"ONNX cannot refer to weights in {data.name!r}, a name that is not UTF-8", remedy="Choose another output."
        )
    model = onnx.ModelProto()
    model.CopyFrom(exported.skeleton)
    with data.open("wb") as stream:
        for name, array in exported.weights.items():
            stream.write(bytes(-stream.tell() % (_MAPPED_ALIGNMENT if array.nbytes >= _MAPPED_BYTES else _ALIGNMENT)))
            tensor = tensor_header(array, name)
            refer_to(tensor, data.name, stream.tell(), array.nbytes)
            model.graph.initializer.append(tensor)
            write_array(stream, array)
    path.write_bytes(model.SerializeToString())
    return [data, path]


def refer_to(tensor: onnx.TensorProto, file_name: str, offset: int, length: int) -> None:
    """Make the tensor's values external data."""
    tensor.data_location = onnx.TensorProto.EXTERNAL
    for key, value in (("location", file_name), ("offset", offset), ("length", length)):
        tensor.external_data.add(key=key, value=str(value))


def _field(number: int, length: int) -> bytes:
    """What precedes the content of a length-delimited protobuf field."""
    encoded = bytearray([number << 3 | 2])
    while length >= 0x80:
        encoded.append(length & 0x7F | 0x80)
        length >>= 7
    return bytes([*encoded, length])


def _initializer_prefix(name: str, array: Array) -> bytes:
    tensor = tensor_header(array, name).SerializeToString() + _field(RAW_DATA, array.nbytes)
    return _field(INITIALIZER, len(tensor) + array.nbytes) + tensor
