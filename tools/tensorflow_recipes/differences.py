"""What tools/differential.py found, each reduced to its smallest form."""

import numpy as np
from tensorflow_recording.calls import call, constant, each, given

call("Mod", given([-(2**31), 7, -7, 5]), given([-1, -2, -3, -(2**31)]))
call("Div FloorDiv FloorMod TruncateDiv", given([-(2**31), 7, -7, 5]), given([-1, -1, 2, -3]))
call("Div FloorDiv FloorMod", given([-(2**63), 7], "int64"), each(given(-1, "int64"), constant(given(-1, "int64"))))
call("Unique", given(np.array([2**64 - 1, 2, 2**64 - 2, 2**53 + 1, 2], "uint64"), "uint64"))
