"""The parts of TensorFlow's protobuf messages that a conversion reads, described at run time."""

from __future__ import annotations

import functools
from typing import Any, TypeAlias

from google.protobuf import descriptor_pb2, descriptor_pool, message, message_factory

from nd4j2onnx.decoding import decode_text
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.readers.tensorflow.large import KEY_FIELD, KEY_NUMBER, LargeValues
from nd4j2onnx.readers.tensorflow.recognition import is_text_message
from nd4j2onnx.readers.tensorflow.wire import without_large_tensors

Message: TypeAlias = Any
DAMAGED = "The file is damaged; copy it or save the model again."

# In the order of their numbers. Each has a twin for references to variables, 100 higher.
DATA_TYPES = """INVALID FLOAT DOUBLE INT32 UINT8 INT16 INT8 STRING COMPLEX64 INT64 BOOL QINT8 QUINT8 QINT32 BFLOAT16
QINT16 QUINT16 UINT16 COMPLEX128 HALF RESOURCE VARIANT UINT32 UINT64 FLOAT8_E5M2 FLOAT8_E4M3FN FLOAT8_E4M3FNUZ
FLOAT8_E4M3B11FNUZ FLOAT8_E5M2FNUZ INT4 UINT4 INT2 UINT2 FLOAT4_E2M1FN""".split()
REFERENCE = 100

# Fields are name:number:type, with * for a list. A map is a list of entries, in binary and in text alike.
_MESSAGES = {
    "Graph": "node:1:Node* library:2:Library versions:4:Versions",
    "Versions": "producer:1:int32",
    "Library": "function:1:Function*",
    "Function": "signature:1:Signature node_def:3:Node* ret:4:Return*",
    "Signature": "name:1:string input_arg:2:Argument* output_arg:3:Argument* attr:4:Default*",
    "Argument": "name:1:string",
    "Default": "name:1:string default_value:3:Attribute",
    "Return": "key:1:string value:2:string",
    "Node": "name:1:string op:2:string input:3:string* attr:5:Entry*",
    "Entry": "key:1:string value:2:Attribute",
    "Attribute": "list:1:List s:2:bytes i:3:int64 f:4:float b:5:bool type:6:DataType shape:7:Shape tensor:8:Tensor"
    " placeholder:9:string func:10:Reference",
    "List": "s:2:bytes* i:3:int64* f:4:float* b:5:bool* type:6:DataType* shape:7:Shape* tensor:8:Tensor*"
    " func:9:Reference*",
    "Reference": "name:1:string",
    "Shape": "dim:2:Dim* unknown_rank:3:bool",
    "Dim": "size:1:int64",
    "Tensor": "dtype:1:DataType tensor_shape:2:Shape tensor_content:4:bytes float_val:5:float* double_val:6:double*"
    " int_val:7:int32* string_val:8:bytes* int64_val:10:int64* bool_val:11:bool* half_val:13:int32*"
    " scomplex_val:9:float* dcomplex_val:12:double* uint32_val:16:uint32* uint64_val:17:uint64*"
    f" {KEY_FIELD}:{KEY_NUMBER}:bytes",
    "SavedModel": "meta_graphs:2:MetaGraph*",
    "MetaGraph": "meta_info_def:1:MetaInfo graph_def:2:Graph saver_def:3:Saver collection_def:4:CollectionEntry*"
    " signature_def:5:ServingEntry* asset_file_def:6:Asset* object_graph_def:7:Unread",
    "MetaInfo": "stripped_op_list:2:Ops tags:4:string* tensorflow_version:5:string",
    "Ops": "op:1:Signature*",
    "Saver": "restore_op_name:3:string",
    "Unread": "",
    "CollectionEntry": "key:1:string value:2:Collection",
    "Collection": "node_list:1:Names bytes_list:2:Blobs any_list:5:Packed",
    "Names": "value:1:string*",
    "Blobs": "value:1:bytes*",
    "Packed": "value:1:Any*",
    "Any": "type_url:1:string value:2:bytes AssetFileDef:3:Asset",
    "Asset": "tensor_info:1:TensorInfo filename:2:string",
    "ServingEntry": "key:1:string value:2:Serving",
    "Serving": "inputs:1:TensorEntry* outputs:2:TensorEntry*",
    "TensorEntry": "key:1:string value:2:TensorInfo",
    "TensorInfo": "name:1:string dtype:2:DataType tensor_shape:3:Shape coo_sparse:4:Sparse"
    " composite_tensor:5:Composite",
    "Sparse": "values_tensor_name:1:string indices_tensor_name:2:string dense_shape_tensor_name:3:string",
    "Composite": "components:2:TensorInfo*",
    "CheckpointState": "model_checkpoint_path:1:string",
    "BundleHeader": "num_shards:1:int32 endianness:2:int32",
    "BundleEntry": "dtype:1:DataType shape:2:Shape shard_id:3:int32 offset:4:int64 size:5:int64 crc32c:6:fixed32"
    " slices:7:Slice*",
    "Slice": "extent:1:Extent*",
    "Extent": "start:1:int64 length:2:int64*",
}


def parse(data: memoryview, kind: str, called: str, large: LargeValues | None = None) -> Message:
    """A file that holds a message of this kind, binary or text. Refusals call it `called`.

    With `large`, the values of large tensors go there, and not into the message.
    """
    if is_text_message(data):
        return _parse_text(data, kind, called, large)
    return parse_binary(data, kind, called, large)


def parse_binary(data: bytes | memoryview, kind: str, called: str, large: LargeValues | None = None) -> Message:
    parsed = _message_class(kind)()
    try:
        parsed.ParseFromString(without_large_tensors(memoryview(data), parsed.DESCRIPTOR, large) if large else data)
    except message.DecodeError:
        raise ConversionError(f"the {called} is cut off or damaged", remedy=DAMAGED) from None
    return parsed


def _parse_text(data: memoryview, kind: str, called: str, large: LargeValues | None) -> Message:
    from nd4j2onnx.readers.tensorflow.text import parse_text

    parsed = _message_class(kind)()
    try:
        parse_text(decode_text(data), parsed, large)
    except (ValueError, RecursionError) as error:
        raise ConversionError(f"the text is not a valid {called}: {error!s:.200}", remedy=DAMAGED) from None
    return parsed


@functools.cache
def _message_class(kind: str) -> Any:
    return message_factory.GetMessageClass(_pool().FindMessageTypeByName(kind))


@functools.cache
def _pool() -> Any:
    file = descriptor_pb2.FileDescriptorProto(name="graphdef.proto", syntax="proto3")
    types = file.enum_type.add(name="DataType")
    for number, name in enumerate(DATA_TYPES):
        types.value.add(name=f"DT_{name}", number=number)
        types.value.add(name=f"DT_{name}_REF", number=number + REFERENCE)
    for name, fields in _MESSAGES.items():
        described = file.message_type.add(name=name)
        for text in fields.split():
            _describe_field(described.field.add(), text)
        if name == "Attribute":
            described.oneof_decl.add(name="value")
            for field in described.field:
                field.oneof_index = 0
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return pool


def _describe_field(field: Message, text: str) -> None:
    field.name, number, kind = text.removesuffix("*").split(":")
    field.number = int(number)
    field.label = field.LABEL_REPEATED if text.endswith("*") else field.LABEL_OPTIONAL
    if kind[0].isupper():
        field.type, field.type_name = field.TYPE_ENUM if kind == "DataType" else field.TYPE_MESSAGE, f".{kind}"
    else:
        field.type = getattr(field, f"TYPE_{kind.upper()}")
