"""The nodes that TensorFlow's graph optimisers make."""

from tensorflow_recording.calls import H, N, W, call, constant, each, floats, node, positive

x, y, bias = floats(N, 4, low=-4, high=4), floats(4, 3), floats(3)
for activation in ([], ["Relu"], ["Relu6"], ["Elu"], ["LeakyRelu"], ["Tanh"], ["Sigmoid"]):
    call("_FusedMatMul", x, y, [bias], fused_ops=["BiasAdd", *activation])
flags = each(False, True)
square, leaky = floats(3, 3), {"fused_ops": ["BiasAdd", "LeakyRelu"], "leakyrelu_alpha": 0.4}
call("_FusedMatMul", square, square, [bias], transpose_a=flags, transpose_b=flags, **leaky)

images, filters = floats(N, H, W, 2), constant(floats(3, 2, 2, 3))
window = {"strides": [1, 2, 1, 1], "padding": "SAME"}
statistics = [floats(3), floats(3), floats(3), positive(3)]
for activation in ([], ["Relu"], ["Relu6"], ["Elu"], ["LeakyRelu"]):
    call("_FusedConv2D", images, filters, [bias], [], num_args=1, fused_ops=["BiasAdd", *activation], **window)
    steps = ["FusedBatchNorm", *activation]
    call("_FusedConv2D", images, filters, statistics, [], num_args=4, fused_ops=steps, epsilon=0.1, **window)
dilated = {"strides": [1, 1, 1, 1], "dilations": [1, 2, 1, 1], "padding": "EXPLICIT"}
call(
    "_FusedConv2D",
    images,
    filters,
    [bias],
    [],
    num_args=1,
    explicit_paddings=[0, 0, 1, 2, 0, 1, 0, 0],
    **dilated,
    **leaky,
)

# TensorFlow's own kernels for a CPU lack these, so the ops that they were made of are run.
biased = node("BiasAdd", node("MatMul", x, y), bias)
side = floats(N, 3)
call("AddV2", biased, side, saved_as=node("_FusedMatMul", x, y, [bias, side], fused_ops=["BiasAdd", "Add"]))
exact = node("AddV2", node("Erf", node("Mul", biased, 0.5**0.5)), 1.0)
inner = node("AddV2", biased, node("Mul", node("Pow", biased, 3.0), 0.044715))
approximate = node("AddV2", node("Tanh", node("Mul", inner, 0.7978845608)), 1.0)
for name, factor in (("GeluExact", exact), ("GeluApproximate", approximate)):
    fused = node("_FusedMatMul", x, y, [bias], fused_ops=["BiasAdd", name])
    call("Mul", node("Mul", biased, 0.5), factor, saved_as=fused)
window, bias = {"strides": [1, 2, 2, 1], "padding": "SAME"}, floats(6)
fused = node("_FusedDepthwiseConv2dNative", images, filters, [bias], fused_ops=["BiasAdd", "Relu6"], **window)
call("Relu6", node("BiasAdd", node("DepthwiseConv2dNative", images, filters, **window), bias), saved_as=fused)

# TensorFlow gets every image but the first wrong.
images = floats(1, H, W, 2)
mirror, strides = [[0, 0], [1, 2], [2, 0], [0, 0]], each([1, 1, 1, 1], [1, 2, 3, 1], [1, 6, 4, 1])
window = {"mode": each("REFLECT", "SYMMETRIC"), "strides": strides, "padding": each("SAME", "VALID")}
call("FusedPadConv2D", images, mirror, filters, **window)
window |= {"strides": [1, 2, 2, 1]}
call("FusedResizeAndPadConv2D", images, [7, 4], mirror, filters, resize_align_corners=flags, **window)

# All six results, of which the last three are working space.
call("FusedBatchNormV3", floats(N, 2, 2, 3), *statistics)
