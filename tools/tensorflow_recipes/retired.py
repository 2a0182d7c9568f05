"""Ops that TensorFlow runs only in a graph of an early version."""

from tensorflow_recording.calls import N, call, constant, each, floats, given, graph_version, ints, node, positive

graph_version(1)

BOTH, SQUARE, WIDE = each(False, True), floats(N, 3, 3), floats(N, 3, 4)
TIED, CHANNELS = given([[1, 3, 3, 0, 1.0], [2, 2, -1, 2, 5]]), floats(3)

call("AdjustContrast", each(floats(N, 2, 2, 3), ints(1, 2, 2, 3)), 1.7, -1.0, 1.5)
# TensorFlow 2.22 cannot find its kernel for TopK.
call("TopKV2", TIED, 3, saved_as=node("TopK", TIED, k=3))
call("InTopK", TIED, given([0, 0]), k=each(1, 3))
call("InTopK", given([[0, 0.1, -1]]), given([0]), k=1)
call("BatchMatrixInverse", SQUARE, adjoint=BOTH)
call("BatchMatrixDeterminant BatchMatrixDiag BatchMatrixDiagPart", SQUARE)
call("BatchMatrixSetDiag", WIDE, floats(N, 3))
call("BatchMatrixBandPart", WIDE, 0, 1)
call(
    "BatchNormWithGlobalNormalization",
    floats(N, 1, 2, 3),
    CHANNELS,
    positive(3),
    CHANNELS,
    CHANNELS,
    variance_epsilon=0.1,
    scale_after_normalization=BOTH,
)
call(
    "Conv3DBackpropInput",
    floats(1, 3, 5, 4, 2),
    floats(2, 3, 2, 2, 2),
    floats(1, 3, 3, 2, 2),
    strides=[1, 1, 2, 3, 1],
    padding="SAME",
)

X, ROW, FLOAT = floats(3, 2), floats(2), {"dtype": "float32"}
NONE = constant(ints(0))
for version in ("", "V2"):
    array = node(f"TensorArray{version}", 3, **FLOAT)
    flow = node(f"TensorArrayScatter{version}", array, given([2, 0, 1]), X, 0.0)
    call(f"TensorArrayGather{version}", array, given([1, 2]), flow, **FLOAT)
    array = node(f"TensorArray{version}", 1, **FLOAT, dynamic_size=True, element_shape=[2])
    flow = node(f"TensorArrayWrite{version}", array, 2, ROW, 0.0)
    call(f"TensorArrayRead{version}", array, each(0, 2), flow, **FLOAT)
    call(f"TensorArraySize{version}", array, flow)
    call(f"TensorArrayRead{version}", node(f"TensorArray{version}", 1, **FLOAT, element_shape=[2]), 0, 0.0, **FLOAT)
    call(
        f"TensorArrayGather{version}", node(f"TensorArray{version}", 0, **FLOAT), NONE, 0.0, **FLOAT, element_shape=[2]
    )
    array = node(f"TensorArray{version}", 2, **FLOAT)
    call(f"TensorArrayConcat{version}", array, node(f"TensorArraySplit{version}", array, X, [1, 2], 0.0), **FLOAT)
array = node("TensorArray", 3, **FLOAT)
call("TensorArrayPack", array, node("TensorArrayUnpack", array, X, 0.0), **FLOAT)
call("TensorArrayPack", node("TensorArray", 0, **FLOAT), 0.0, **FLOAT, element_shape=[2])

# Each write must keep those before it.
for version in ("", "V2"):
    array = node(f"TensorArray{version}", 4, **FLOAT)
    call(f"TensorArraySize{version}", array, 0.0)
    flow = node(f"TensorArrayWrite{version}", array, 0, ROW, 0.0)
    flow = node(f"TensorArrayScatter{version}", array, [2, 1], floats(2, 2), flow)
    flow = node(f"TensorArrayWrite{version}", array, 3, ROW, flow)
    call(f"TensorArrayGather{version}", array, [0, 1, 2, 3], flow, **FLOAT)
call("QuantizeAndDequantize", floats(N, 9), num_bits=4, range_given=each(False, True), input_min=-1.0, input_max=1.5)
