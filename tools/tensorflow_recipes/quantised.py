"""The quantised ops. Their results are whole levels, so they must be met exactly."""

from tensorflow_recording.calls import H, N, W, call, constant, each, floats, given, ints, node

LIMITS = {"uint8": (0, 256), "int8": (-128, 128), "uint16": (0, 65536), "int16": (-32768, 32768)}
LIMITS["int32"] = -(2**30), 2**30


def levels(*shape, dtype="uint8", is_constant=False):
    data = ints(*shape, low=LIMITS[dtype][0], high=LIMITS[dtype][1], dtype=dtype)
    return node("Bitcast", constant(data) if is_constant else data, type=f"q{dtype}")


x, low, high = floats(N, 40, low=-3, high=4), given(-1.7), given(3.1)
lows, highs = given([-1.0, 0.5, -3.0]), given([2.0, 1.5, -1.0])
MODES = each("MIN_COMBINED", "MIN_FIRST", "SCALED")

call("QuantizeV2", x, low, high, T=each("quint8", "qint8", "quint16", "qint16"), mode=MODES)
call("QuantizeV2", x, -5.0, 5.0, T="qint32", mode=MODES)
call("QuantizeV2", x, each(0.0, -2.0), each(0.0, 0.001), T="quint8", mode=MODES, ensure_minimum_range=0.5)
call("QuantizeV2", floats(N, 3, 4), lows, highs, T=each("quint8", "qint8"), mode=each("MIN_COMBINED", "SCALED"), axis=1)
halves = given([-2.5, -1.5, -0.5, 0.5, 1.5, 2.5, -200.0])
roundings = each("HALF_AWAY_FROM_ZERO", "HALF_TO_EVEN")
call("QuantizeV2", halves, -127.0, 127.0, T="qint8", mode="SCALED", round_mode=roundings, narrow_range=True)
for dtype in LIMITS:
    call("Dequantize", levels(N, 9, dtype=dtype), low, high, mode=MODES)
call("Dequantize", levels(4, 3, is_constant=True), 0.5, each(0.5, 2.0), mode=MODES)
call("Dequantize", levels(N, 3, 2, dtype="int8"), lows, highs, mode=each("MIN_COMBINED", "SCALED"), axis=1)
call("Dequantize", levels(N, 9, dtype="int8"), -3.0, 1.0, mode="SCALED", narrow_range=True)

wide = levels(N, 40, dtype="int32")
call("RequantizationRange", wide, each(low, 1.0), high)
call("QuantizeDownAndShrinkRange", wide, each(low, -3.1), high, out_type="quint8")
call("Requantize", wide, each(low, -3.1), high, each(given(-0.4), 0.0), given(1.2), out_type="quint8")
call("Requantize", levels(20000, dtype="int32"), -3.1, high, -1.5, 1.5, out_type="quint8")
call("Requantize", wide, low, high, 0.0, 0.0, out_type="quint8")

flags = each(False, True)
call("QuantizeAndDequantizeV2", x, low, high, signed_input=flags, range_given=flags, num_bits=5, narrow_range=flags)
call("QuantizeAndDequantizeV2", floats(N, 3, 4), lows, highs, axis=1)
call("QuantizeAndDequantizeV3", floats(N, 3, 4), lows, highs, 6, axis=1)
roundings = each("HALF_UP", "HALF_TO_EVEN")
call("QuantizeAndDequantizeV2 QuantizeAndDequantizeV4", halves, -128.0, 127.0, range_given=True, round_mode=roundings)
call("QuantizeAndDequantizeV2", given([0.0, 0.0]), 0.0, 0.0)
call("QuantizeAndDequantizeV3", x, low, high, each(8, given(3)), range_given=flags)

ranges = low, high, -0.3, 0.9
call("QuantizedMatMul", levels(N, 7), levels(7, 3, is_constant=True), *ranges)
call("QuantizedMatMul", levels(4, 4), levels(4, 4), 0.5, 2.0, -3.0, -1.0, transpose_a=flags, transpose_b=flags)
images, paddings = levels(N, H, W, 3), each("SAME", "VALID")
strides = each([1, 1, 1, 1], [1, 2, 2, 1], [1, 4, 4, 1])
filters = each(levels(3, 2, 3, 2, is_constant=True), levels(1, 1, 3, 2))
call("QuantizedConv2D", images, filters, *ranges, strides=strides, padding=paddings)
call("QuantizedConv2D", images, levels(3, 3, 3, 2), 0.5, 2.0, 0.1, 0.9, strides=[1, 1, 1, 1], padding=paddings)
call("QuantizedAdd QuantizedMul", each(levels(N, 5), levels(1)), each(levels(N, 5), levels(5), levels()), *ranges)
for dtype in ("uint8", "int8"):
    call("QuantizedBiasAdd", levels(N, 9, dtype=dtype), levels(9, dtype=dtype), *ranges, out_type="qint32")
    window = {"ksize": [1, 3, 2, 1], "strides": [1, 2, 1, 1], "padding": paddings}
    call("QuantizedMaxPool QuantizedAvgPool", levels(N, H, W, 2, dtype=dtype), low, high, **window)
for dtype in ("uint8", "int32"):
    rows = levels(N, 9, dtype=dtype)
    call("QuantizedRelu QuantizedRelu6", rows, each(low, 0.5, -20.0), 20.0, out_type=f"q{dtype}")
    call("QuantizedReshape", rows, [-1, 3], low, high)
    call("QuantizedConcat", 1, [rows, levels(N, 2, dtype=dtype)], each([low, -0.5], [0.2, 0.4]), [high, 2.0])
for pixels in (images, floats(N, H, W, 1), levels(N, H, W, 1, dtype="int32")):
    call("QuantizedResizeBilinear", pixels, [7, 4], low, high, align_corners=flags)
    call("QuantizedResizeBilinear", pixels, [7, 4], low, high, half_pixel_centers=True)
call("QuantizedInstanceNorm", images, low, high)
call(
    "QuantizedInstanceNorm",
    images,
    low,
    high,
    output_range_given=True,
    given_y_min=-1.0,
    given_y_max=each(1.5, -0.9999),
)
call(
    "QuantizedBatchNormWithGlobalNormalization",
    *(images, low, high, levels(3), -1.0, 1.0, levels(3), 0.5, 2.0, levels(3), -1.0, 2.0, levels(3), 0.0, 1.5),
    out_type="qint32",
    variance_epsilon=0.01,
    scale_after_normalization=flags,
)
