"""What tools/differential.py found, each reduced to its smallest form."""

import numpy as np
from tensorflow_recording.calls import N, call, constant, each, floats, given, ints, node

call("Mod", given([-(2**31), 7, -7, 5]), given([-1, -2, -3, -(2**31)]))
call("Div FloorDiv FloorMod TruncateDiv", given([-(2**31), 7, -7, 5]), given([-1, -1, 2, -3]))
call("Div FloorDiv FloorMod", given([-(2**63), 7], "int64"), each(given(-1, "int64"), constant(given(-1, "int64"))))
call("Unique", given(np.array([2**64 - 1, 2, 2**64 - 2, 2**53 + 1, 2], "uint64"), "uint64"))

UNSIGNED = given(np.array([[2**64 - 2, 2, 2**64 - 1, 2**63], [2**63 - 1, 2**63 + 1, 0, 2**63]], "uint64"), "uint64")
call("TopKV2", UNSIGNED, 3)
call("ArgMax ArgMin Max Min", UNSIGNED, 1)
CLOSE = given(np.array([3, 1, 5, 5, -1, 0, 2, 7, 6]).reshape(1, 3, 3, 1) + 2**62, "int64")
call("MaxPool MaxPoolWithArgmax", CLOSE, ksize=[1, 2, 2, 1], strides=[1, 1, 2, 1], padding="SAME")
call("LRN", given([[[[12019.47, 7754.469, 0.3, 0.2, -0.5, 1.0, 0.1, 0.7]]]]), depth_radius=1, beta=1.2)
call("Softplus", given([-200, 1, 20, 189.5], "float16"))
call("Reshape", floats(2, N, 0), [0, 2, -1])
call("Max Min", each(*(ints(0, 2, dtype=dtype) for dtype in ("int8", "int16", "uint16", "uint64"))), 0)
call("LRN", given([[[[0.3, 0.2, -0.5, 1.0, 0.1, 0.7, 0.4, 1e19]]]]), depth_radius=each(1, 9))
call("Mean", UNSIGNED, each(0, given([0])))
call("Relu6", each(*(node("Relu", given([-3, 0, 4, 9], dtype)) for dtype in ("int8", "int16", "int32", "int64"))))
