"""A small model to check in place of a large one. Its weights are external data: the bytes of the large file itself.

ONNX's checker and onnxruntime each take twice the size of a file that they parse, but leave external data in its file.
"""

from __future__ import annotations

from pathlib import Path

import onnx

from nd4j2onnx.emit.writer import GRAPH, INITIALIZER, RAW_DATA, refer_to
from nd4j2onnx.host import mapping
from nd4j2onnx.readers.tensorflow.wire import varint

# A smaller file is checked as it is.
_LARGE_FILE_BYTES = 256 << 20
_LARGE_TENSOR_BYTES = 64 << 10
_SIZED = 2


def write_stand_in(file: Path) -> Path | None:
    """Beside the file, if that is large. It is made by reading the file, so a fault in its framing still shows."""
    if file.stat().st_size <= _LARGE_FILE_BYTES:
        return None
    with file.open("rb") as stream:
        data = mapping.mapped(stream)
    rest, (graph,) = _without(GRAPH, data, slice(0, len(data)))
    model = onnx.ModelProto.FromString(rest)
    rest, tensors = _without(INITIALIZER, data, graph)
    model.graph.MergeFromString(rest)
    for place in tensors:
        rest, contents = _without(RAW_DATA, data, place)
        tensor = model.graph.initializer.add()
        tensor.MergeFromString(rest)
        for content in contents:
            if (size := content.stop - content.start) < _LARGE_TENSOR_BYTES:
                tensor.raw_data = bytes(data[content])
            else:
                refer_to(tensor, file.name, content.start, size)
    stand_in = file.with_name(f"stand-in-{file.name}")
    stand_in.write_bytes(model.SerializeToString())
    return stand_in


def _without(number: int, data: memoryview, message: slice) -> tuple[bytes, list[slice]]:
    """A message's other fields, and where the contents of this one lie. These messages have no fixed-size fields."""
    rest, contents, end = bytearray(), [], message.start
    while (at := end) < message.stop:
        tag, start = varint(data, at)
        size, start = varint(data, start)
        end = start + size if tag % 8 == _SIZED else start
        if tag // 8 == number:
            contents.append(slice(start, end))
            mapping.release(data[at:start])
        else:
            rest += data[at:end]
    assert end == message.stop
    return bytes(rest), contents
