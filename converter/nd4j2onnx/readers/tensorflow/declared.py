"""What a graph's attributes tell of an inner tensor, for a cut behind nodes that do not convert."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Shape, Value
from nd4j2onnx.readers.tensorflow.messages import Message
from nd4j2onnx.readers.tensorflow.nodes import VARIABLES
from nd4j2onnx.readers.tensorflow.ops import Op, node_name, output_index
from nd4j2onnx.readers.tensorflow.tensors import HANDLES, dtype_name

# The dtype and the rank of each output, for the ops that read files and have no attribute for them.
_DECODED: dict[str, list[tuple[str, int]]] = {
    **{op: [("uint8", 3)] for op in ("DecodeJpeg", "DecodeAndCropJpeg", "DecodeBmp", "DecodePng")},
    "DecodeGif": [("uint8", 4)],
    "DecodeWav": [("float32", 2), ("int32", 0)],
    "AudioSpectrogram": [("float32", 3)],
    "Mfcc": [("float32", 3)],
    "ReadFile": [("string", 0)],
}
_PARSERS = frozenset({"ParseExample", "ParseExampleV2", "ParseSingleExample"})
# The attribute that lists the dtypes of each of their outputs. The indices and shapes of sparse features are int64.
_PARSED_TYPES = {
    "sparse_values": "sparse_types",
    "dense_values": "Tdense",
    "ragged_values": "ragged_value_types",
    "ragged_row_splits": "ragged_split_types",
}
_INT64 = 9
# Their attribute T, or SrcT, is the dtype of their first input.
_TYPED_BY_FIRST_INPUT = frozenset(
    """Add AddV2 AvgPool BatchMatMulV2 BiasAdd Cast ConcatV2 Conv2D DepthwiseConv2dNative ExpandDims Identity MatMul
    MaxPool Mean Mul Pack Pad RealDiv Relu Reshape ResizeBilinear ResizeNearestNeighbor Shape Slice Squeeze StridedSlice
    Sub Sum Transpose Unpack""".split()
)


def declared_type(ops: Sequence[Op], value: Value) -> tuple[str | None, Shape | None]:
    from nd4j2onnx.readers.tensorflow.saved.variables import is_write

    node = value.producer
    op = next((each for each in ops if node and each.name == node.name), None)
    if node is None or op is None or op.op in VARIABLES or is_write(op):
        return None, None
    index, dtype = node.outputs.index(value), None
    known = _DECODED.get(op.op, [])[index : index + 1]
    with contextlib.suppress(ConversionError):
        code = _own_dtype(op, index) or _dtype_from_users(ops, op.name, index)
        dtype = dtype_name(code) if code else known[0][0] if known else None
    return None if dtype in HANDLES else dtype, _shape(op, index, known[0][1] if known else None)


def _own_dtype(op: Op, index: int) -> int | None:
    if op.op in _PARSERS:
        return _parsed_dtype(op, index)
    for name in ("output_types", "component_types", "dtypes", "Tout", "OUT_TYPE"):
        if (listed := op.attribute(name)) is not None and index < len(listed.list.type):
            return int(listed.list.type[index])
    single = (op.attribute(name) for name in ("dtype", "element_dtype", "out_type", "DstT") if index == 0)
    return next((int(each.type) for each in single if each is not None), None)


def _parsed_dtype(op: Op, index: int) -> int | None:
    for output, places in (op.output_ranges() or {}).items():
        if index in places:
            if output not in _PARSED_TYPES:
                return _INT64
            listed = op.attribute(_PARSED_TYPES[output])
            return next(iter(listed.list.type[places.index(index) :]), None) if listed is not None else None
    return None


def _dtype_from_users(ops: Sequence[Op], name: str, index: int) -> int | None:
    for user in (each for each in ops if each.op in _TYPED_BY_FIRST_INPUT):
        first = next(iter(user.operands), None)
        typed = user.attribute("SrcT" if user.op == "Cast" else "T")
        if isinstance(first, str) and (node_name(first), output_index(first)) == (name, index) and typed is not None:
            return int(typed.type)
    return None


def _shape(op: Op, index: int, rank: int | None) -> Shape | None:
    stated: list[Message] = []
    for name in ("output_shapes", "shapes", "_output_shapes"):
        if (listed := op.attribute(name)) is not None:
            stated += listed.list.shape[index : index + 1]
    if op.op == "PlaceholderWithDefault" and (own := op.attribute("shape")) is not None:
        stated.insert(0, own.shape)
    if known := [shape for shape in stated if not shape.unknown_rank]:
        return tuple(dim.size if dim.size >= 0 else None for dim in known[0].dim)
    if rank is None:
        return None
    last = op.attribute("channels") or op.attribute("dct_coefficient_count")
    return (*[None] * (rank - 1), last.i) if last is not None and last.i > 0 and rank else (None,) * rank
