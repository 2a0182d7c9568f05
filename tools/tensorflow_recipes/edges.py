"""Values at the edge of a dtype or of an op's range, and empty tensors."""

from math import inf, nan

import numpy as np
from tensorflow_recording.calls import Dynamic, N, call, constant, each, floats, given, ints, node

NONE = Dynamic(0)

# The tail of a sigmoid, where something magnifies it.
LOGITS = given([[-60, -30, -20, -17, -13, 0, 5.0], [-41, -40, -42, -39, -45, -44, -43]])
SCORES = node("Sigmoid", LOGITS)
call("Log Rsqrt Reciprocal Sign", each(SCORES, node("Sigmoid", node("Cast", LOGITS, DstT="float64"))))
call("Log", each(node("AddV2", SCORES, 1e-12), node("Maximum", SCORES, 1e-20), node("Mean", SCORES, 1)))
call("Log", node("MatMul", SCORES, constant(floats(7, 2, low=0.1))))
call("Log", node("Neg", node("Mul", node("Sigmoid", given([-30, -20.0])), given([-30, -20.0]))))
call("RealDiv", SCORES, node("Sum", SCORES, 1, keep_dims=True))
call("Mul", SCORES, each(1e17, node("Exp", node("Neg", LOGITS))))
call("Pow", SCORES, 0.1)
call("Greater", SCORES, 1e-10)
call("ArgMax", SCORES, 1)

HOLES = [[1, nan, -3, 2], [4, 0, 5, nan], [inf, -inf, 1, 2], [nan, 1, 2, 3]]
call("Max Min", each(given(HOLES), given(HOLES, "float64"), given(HOLES, "float16")), each(0, 1))
call("Max Min", node("Sqrt", node("MatMul", given([[1, -1.0]]), constant(given([[2, 1, 3], [1, 2, 1.0]])))), 1)

call("Mean", each(floats(NONE, 3), floats(N, NONE), floats(NONE, 3, dtype="float16")), each(0, [0, 1]))
call("Mean", floats(N, NONE, 3, 2), [1, 2])
for mode in ({"is_training": True}, {"is_training": False}, {"exponential_avg_factor": 0.5}):
    call("FusedBatchNormV3", floats(NONE, 2, 2, 3), *[constant(floats(3, low=1))] * 4, outputs=3, **mode)
call("InTopKV2", each(floats(N, NONE), floats(N, 0)), ints(N, low=0, high=1), 1)
call(
    "Conv3DBackpropInputV2",
    [1, 1, 3, 3, 2],
    constant(floats(2, 2, 2, 2, 1)),
    floats(1, NONE, 2, 2, 1),
    strides=[1] * 5,
    padding="VALID",
)

# Integers wrap around.
for dtype in ("int8", "uint8", "int16", "int32", "int64"):
    large = {"low": np.iinfo(dtype).max // 2, "high": np.iinfo(dtype).max * 0.9, "dtype": dtype}
    call("Sum Prod", ints(Dynamic(5), 3, **large), each(0, 1, [0, 1]))
call("Prod", each(ints(NONE, 2), ints(0, 2), ints(Dynamic(1), 2), ints(Dynamic(4), 2)), 0, keep_dims=True)
for dtype in ("int32", "int64"):
    bases = given([[91], [-77], [3], [0], [1], [-1], [2]], dtype)
    call("Pow", bases, each(9, 39, 0, given([0, 1, 9, 39, 64, 1001], dtype)))

# Halves round after each op.
TENTHS = given([k / 10 for k in range(-90, 90, 3)], "float16")
DIVISORS = given([[0.1], [0.3], [0.6], [0.7], [1.1]], "float16")
call("FloorDiv TruncateDiv", TENTHS, DIVISORS)
call("Ceil Round", node("AddV2", node("RealDiv", TENTHS, DIVISORS), TENTHS))
call("Cast", node("RealDiv", TENTHS, DIVISORS), DstT="int32")
call("Equal", node("Mul", node("RealDiv", TENTHS, DIVISORS), DIVISORS), TENTHS)

# An image of int32 shows every bit of the float that it passes through.
PIXELS = node("Mul", node("Cast", ints(N, 4, 4, 3, low=0, high=2**31 - 1), DstT="float32"), 2.0**-31)
for turn in (0.2, -0.45, 1.0):
    call("Cast", node("Mul", node("AdjustHue", PIXELS, turn), 2.0**31), DstT="int64")

# What the optimiser must not fold.
STAMPS, IDENTITY = given([[1e6 + 2, 1e6 - 1.25], [1e6, 1e6 + 0.5]]), constant(given([[1, 0], [0, 1.0]]))
CENTRED = node("Sub", node("MatMul", STAMPS, IDENTITY), [1e6, 1e6])
call("RealDiv AddV2", CENTRED, [3.0, 0.7])
call("Floor", node("RealDiv", node("MatMul", given([[41, 47], [82, 94.0]]), IDENTITY), [41.0, 47.0]))
call("Floor", node("RealDiv", node("MatMul", given([[41, 82.0]]), given([[1, 0], [0, 1.0]])), 41.0))
STATISTICS = [constant(given(each_channel)) for each_channel in ([1, 2.0], [0.3, 0.1], [1e6, 1e6], [9, 0.5])]
call("FusedBatchNormV3", node("Reshape", STAMPS, [1, 1, 2, 2]), *STATISTICS, is_training=False, outputs=1)
