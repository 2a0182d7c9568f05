"""Tensor arrays and tensor lists, outside loops."""

from tensorflow_recording.calls import call, constant, each, floats, given, ints, node

X, ROW, FLOAT = floats(3, 2), floats(2), {"dtype": "float32"}

array = node("TensorArrayV3", 3, **FLOAT, element_shape=[2], identical_element_shapes=True)
flow = node("TensorArrayScatterV3", array, given([2, 0, 1]), X, array[1])
call("TensorArrayGatherV3", array, given([1, 2]), flow, **FLOAT)
call("TensorArraySizeV3", array, flow)
array = node("TensorArrayV3", 1, **FLOAT, dynamic_size=True, element_shape=[2])
flow = node("TensorArrayWriteV3", array, 2, ROW, array[1])
call("TensorArrayReadV3", array, each(0, 2), flow, **FLOAT)
call("TensorArraySizeV3", array, flow)
array = node("TensorArrayV3", 2, **FLOAT)
flow = node("TensorArraySplitV3", array, X, [1, 2], array[1])
call("TensorArrayConcatV3", array, flow, **FLOAT)
call("TensorArrayReadV3", array, 1, flow, **FLOAT)
array = node("TensorArrayV3", 1, **FLOAT, element_shape=[2])
call("TensorArrayReadV3", array, 0, array[1], **FLOAT)
array = node("TensorArrayV3", 0, **FLOAT)
call("TensorArrayGatherV3", array, constant(ints(0)), array[1], **FLOAT, element_shape=[2])
array = node("TensorArrayV3", 3, **FLOAT)
flow = node("TensorArrayScatterV3", array, [2, 1], floats(2, 2), node("TensorArrayWriteV3", array, 0, ROW, array[1]))
call("TensorArrayGatherV3", array, [0, 1, 2], flow, **FLOAT)

FLOAT = {"element_dtype": "float32"}
rows = node("TensorListFromTensor", X, [2])
reserved = node("TensorListReserve", [2], 3, **FLOAT)
LISTS = each(
    rows,
    node("TensorListPushBack", node("EmptyTensorList", [2], -1, **FLOAT), ROW),
    node("TensorListSetItem", reserved, given(1), ROW),
    node("TensorListSetItem", rows, 4, ROW, resize_if_index_out_of_bounds=True),
    node("TensorListScatter", X, [3, 0, 1], [2]),
    node("TensorListScatterV2", X, given([3, 0, 1]), [2], 5),
    node("TensorListScatterIntoExistingList", rows, floats(2, 2), given([2, 0])),
    node("TensorListResize", rows, 2),
    node("TensorListPopBack", rows, [2], **FLOAT),
)
call("TensorListStack", LISTS, [2], **FLOAT)
call("TensorListLength", LISTS)
call("TensorListGetItem", rows, each(1, given(2)), [2], **FLOAT)
call("TensorListGather", rows, given([2, 2, 0]), [2], **FLOAT)
call("Identity", node("TensorListPopBack", rows, [2], **FLOAT)[1])
pieces = node("TensorListSplit", X, [-1, 2], [1, 2])
call("TensorListConcat", pieces, **FLOAT)
call("TensorListConcatV2", pieces, [-1, 2], constant(ints(0, dtype="int64")), **FLOAT)

# Elements that were never written are zeros, of the shape that the list or its reader states.
UNKNOWN = -1
call("TensorListStack", each(reserved, node("EmptyTensorList", [2], -1, **FLOAT)), UNKNOWN, **FLOAT)
shapeless = node("TensorListReserve", UNKNOWN, 3, **FLOAT)
call("TensorListStack", shapeless, [2], **FLOAT)
call("TensorListGather", shapeless, [1], [2], **FLOAT)
call("TensorListGetItem", shapeless, 1, [2], **FLOAT)
