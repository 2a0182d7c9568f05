"""Ops whose axes are inputs of the model."""

from tensorflow_recording.calls import H, N, bools, call, each, floats, given, ints

x, flags = floats(N, 3, H), each(False, True)
axis, axes = each(given(0), given(-2), given(2)), each(given(1), given([-1, 0]), given([2, 1, 0]))
call("Sum Prod Max Min Mean EuclideanNorm", x, axes, keep_dims=flags)
call("Mean", ints(N, 3, 4), axes)
call("Any All", bools(N, 3, 2), axes, keep_dims=flags)
call("ArgMax ArgMin", x, axis)
call("Cumsum Cumprod", x, axis, exclusive=flags, reverse=True)
call("Transpose ConjugateTranspose", x, each(given([2, 0, 1]), given([0, 2, 1], "int64")))
call("ReverseV2", x, each(given([1]), given([-1, 0])))
call("Reverse", x, given([True, False, True]))
call("Roll", x, [1, 2], given([2, 0]))
call("ExpandDims", x, axis)
call("ConcatV2", [x, floats(N, 1, H)], given(-2))
call("Concat", given(2), [x, floats(N, 3, 2)])
call("Split", axis, floats(N, 4, 2), num_split=2)
call("SplitV", x, [1, -1], axis, num_split=2)
call("GatherV2", x, each(1, [[1, 0, 1]]), axis)
call("GatherV2", x, ints(N, 4, low=0, high=3), each(given(1), given(-1)), batch_dims=1)
