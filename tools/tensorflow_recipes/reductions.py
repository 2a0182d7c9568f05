"""Reductions, rankings and counts."""

from tensorflow_recording.calls import N, call, constant, each, floats, given, ints

BOTH, TYPES = each(False, True), each("int32", "int64")
CUBE, ROWS, TIED = floats(N, 3, 2), floats(N, 5), given([[1, 3, 3, 0, 1.0], [2, 2, -1, 2, 5]])
NO_AXES = constant(ints(0))

REDUCTIONS = "Sum Prod Max Min Mean EuclideanNorm"
call(REDUCTIONS, CUBE, each(1, [0, -1]), keep_dims=BOTH)
call(REDUCTIONS, CUBE, NO_AXES)
call(REDUCTIONS, ints(N, 3, low=-9, high=9), 1, keep_dims=BOTH)
FLAGS = given([[True, False, False], [True, True, False]])
call("Any All", FLAGS, each(0, [0, 1], NO_AXES), keep_dims=BOTH)
call("Mean", floats(0, 2), 0)
call("Cumsum Cumprod", CUBE, 1, exclusive=BOTH, reverse=BOTH)

call("ArgMax ArgMin", TIED, each(0, -1), output_type=TYPES)
call("TopKV2", TIED, each(3, 0, given(2)), index_type=TYPES)
call("InTopKV2", TIED, each(given([2, 0]), given([0, 2])), each(1, 2))
call("InTopKV2", given([[0, 0.1, -1]]), given([0]), 1)
call("NthElement", ROWS, 1, reverse=BOTH)

BINS = given([[1, 1, 5, 0], [2, 3, 2, 2]])
call("Bincount DenseBincount", BINS, 4, each(floats(2, 4), floats(0)))
call("DenseBincount", given([1, 1, 5, 0]), 4, floats(0), binary_output=BOTH)
call("HistogramFixedWidth", floats(N, 9), given([-1, 1.5]), 4, dtype=TYPES)
