"""Convolutions, pooling, normalisation and recurrent cells."""

from tensorflow_recording.calls import H, N, W, call, constant, each, floats, given, positive

BOTH, PADDINGS = each(False, True), each("SAME", "VALID")
IMAGE, PLANES = floats(N, H, W, 2), floats(N, 2, H, W)
VOLUME, VOLUMES = floats(1, 3, H, 4, 2), floats(1, 2, 3, H, 4)
KERNEL, KERNEL_3D = constant(floats(2, 3, 2, 2)), constant(floats(2, 3, 2, 2, 2))
LAST, FIRST = [0, 0, 1, 0, 1, 2, 0, 0], [0, 0, 0, 0, 1, 0, 1, 2]

CONVOLUTIONS = "Conv2D DepthwiseConv2dNative"
call(CONVOLUTIONS, IMAGE, KERNEL, strides=[1, 2, 2, 1], padding=PADDINGS)
call(CONVOLUTIONS, IMAGE, KERNEL, strides=[1, 2, 2, 1], padding="EXPLICIT", explicit_paddings=LAST)
call(
    CONVOLUTIONS, PLANES, KERNEL, strides=[1, 1, 2, 2], padding="EXPLICIT", explicit_paddings=FIRST, data_format="NCHW"
)
call(CONVOLUTIONS, PLANES, KERNEL, strides=[1] * 4, padding="VALID", dilations=[1, 1, 3, 2], data_format="NCHW")
call("Conv2D", IMAGE, floats(2, 3, 2, 1), strides=[1] * 4, padding="SAME", dilations=[1, 3, 2, 1])
call("Conv2D", floats(N, 3, 4, 4), KERNEL, strides=[1, 1, 2, 1], padding="VALID")
call("Conv3D", VOLUME, KERNEL_3D, strides=[1, 1, 2, 3, 1], padding=PADDINGS)
call("Conv3D", VOLUMES, KERNEL_3D, strides=[1] * 5, dilations=[1, 1, 2, 2, 1], padding="VALID", data_format="NCDHW")

BACK, SIZE = "Conv2DBackpropInput", [2, 5, 6, 2]
call(BACK, SIZE, KERNEL, floats(N, 3, 2, 2), strides=[1, 2, 3, 1], padding="SAME")
call(BACK, given(SIZE), KERNEL, floats(N, 2, 2, 2), strides=[1, 2, 2, 1], padding="VALID")
call(BACK, SIZE, KERNEL, floats(N, 3, 4, 2), strides=[1, 2, 2, 1], padding="EXPLICIT", explicit_paddings=LAST)
call(
    BACK,
    [2, 2, 5, 6],
    KERNEL,
    floats(N, 2, 2, 2),
    strides=[1] * 4,
    dilations=[1, 1, 3, 2],
    padding="VALID",
    data_format="NCHW",
)
BACK = "Conv3DBackpropInputV2"
call(BACK, [1, 3, 5, 4, 2], KERNEL_3D, floats(1, 3, 3, 2, 2), strides=[1, 1, 2, 3, 1], padding="SAME")
call(
    BACK,
    [1, 2, 3, 5, 4],
    KERNEL_3D,
    floats(1, 2, 1, 1, 3),
    strides=[1] * 5,
    dilations=[1, 1, 2, 2, 1],
    padding="VALID",
    data_format="NCDHW",
)
call("Dilation2D", IMAGE, floats(2, 3, 2), strides=[1, 2, 3, 1], rates=each([1] * 4, [1, 2, 2, 1]), padding=PADDINGS)

WINDOW = {"ksize": [1, 2, 3, 1], "strides": [1, 2, 2, 1]}
call("MaxPool AvgPool", IMAGE, **WINDOW, padding=PADDINGS)
call("MaxPool AvgPool", PLANES, ksize=[1, 1, 2, 3], strides=[1, 1, 3, 2], padding="SAME", data_format="NCHW")
call("MaxPool", IMAGE, **WINDOW, padding="EXPLICIT", explicit_paddings=LAST)
call("MaxPoolV2", IMAGE, [1, 2, 3, 1], [1, 3, 2, 1], padding=PADDINGS)
call("MaxPoolV2", PLANES, [1, 1, 2, 3], [1, 1, 3, 2], padding="SAME", data_format="NCHW")
call("MaxPool3D AvgPool3D", VOLUME, ksize=[1, 2, 3, 2, 1], strides=[1, 1, 2, 3, 1], padding=PADDINGS)
call(
    "MaxPool3D AvgPool3D", VOLUMES, ksize=[1, 1, 2, 3, 2], strides=[1, 1, 1, 2, 3], padding="SAME", data_format="NCDHW"
)
call("MaxPoolWithArgmax", IMAGE, **WINDOW, padding=PADDINGS, include_batch_in_index=BOTH)
call("MaxPoolWithArgmax", IMAGE, **WINDOW, padding="VALID", Targmax="int32")
call(
    "ExtractImagePatches",
    floats(N, H, W, 1),
    ksizes=[1, 2, 3, 1],
    strides=[1, 2, 3, 1],
    rates=each([1] * 4, [1, 2, 2, 1]),
    padding=PADDINGS,
)

call("SpaceToDepth", floats(N, 2, 4, 2), block_size=2)
call("SpaceToDepth", floats(N, 2, 3, 3), block_size=3, data_format="NCHW")
call("DepthToSpace", floats(N, 1, 2, 8), block_size=2)
call("DepthToSpace", floats(N, 8, 1, 2), block_size=2, data_format="NCHW")
call("SpaceToBatch", floats(N, 3, 4, 1), [[1, 0], [0, 2]], block_size=2)
call("BatchToSpace", floats(4, 2, 3, 1), [[1, 0], [0, 2]], block_size=2)
call("SpaceToBatchND", floats(N, 3, 4, 1), [2, 3], [[1, 0], [0, 2]])
call("BatchToSpaceND", floats(6, 2, 2, 1), [2, 3], [[1, 0], [0, 2]])

SQUARE, CHANNELS = floats(N, 2, 2, 2), floats(2)
call("BiasAdd", SQUARE, CHANNELS, data_format=each("NHWC", "NCHW"))
call("BiasAddV1", SQUARE, CHANNELS)
NORMS, STATISTICS = "FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3", [CHANNELS, CHANNELS, CHANNELS, positive(2)]
call(NORMS, floats(N, 2, 2, 2, low=0, high=0.05), *STATISTICS, outputs=3)
call(NORMS, SQUARE, *STATISTICS, epsilon=0.1, exponential_avg_factor=0.3, data_format="NCHW", outputs=3)
call(NORMS, SQUARE, *STATISTICS, epsilon=0.1, is_training=False, data_format=each("NHWC", "NCHW"), outputs=3)
call(NORMS, floats(0, 2, 2, 2), *STATISTICS, outputs=3)
call("LRN", floats(N, 1, 2, 8))
call("LRN", floats(N, 1, 2, 8), depth_radius=each(0, 2), bias=2.0, alpha=0.3, beta=0.75)
call("Softmax LogSoftmax L2Loss", floats(N, 2, 3))
call("SoftmaxCrossEntropyWithLogits", floats(N, 3), given([[0.2, 0.3, 0.5], [0, 1, 0]]))
call("SparseSoftmaxCrossEntropyWithLogits", floats(N, 3), given([2, 0]))

STATE, CELLS = floats(N, 2), floats(N, 2, low=2, high=9)
LSTM = [CELLS, STATE, constant(floats(5, 8)), CHANNELS, CHANNELS, CHANNELS, floats(8)]
call("LSTMBlockCell", floats(N, 3), *LSTM)
call("LSTMBlockCell", floats(N, 3), *LSTM, forget_bias=0.3, cell_clip=0.7, use_peephole=True)
call("BlockLSTM BlockLSTMV2", 3, floats(3, N, 3), *LSTM)
call("BlockLSTM", 3, floats(3, N, 3), *LSTM, forget_bias=0.3, cell_clip=0.7, use_peephole=True)
call("BlockLSTMV2", 3, floats(3, N, 3), *LSTM, cell_clip=0.7, use_peephole=True)
call("GRUBlockCell", floats(N, 3), STATE, floats(5, 4), floats(5, 2), floats(4), CHANNELS)
