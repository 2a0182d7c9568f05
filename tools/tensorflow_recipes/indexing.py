"""Gathers, scatters, segments and searches."""

from tensorflow_recording.calls import N, bools, call, each, floats, given, ints

BOTH, TYPES = each(False, True), each("int32", "int64")
X, CUBE, POINTS = floats(4, 3), floats(N, 3, 4), given([[0, 1], [3, 2], [0, 1]])

call("Gather", X, given([[3, 0], [1, 1]]))
call("GatherV2", CUBE, given([[2, 0], [1, 1]]), each(1, -1), batch_dims=each(0, 1))
call("GatherV2", CUBE, ints(N, 3, 2, low=0, high=4), 2, batch_dims=each(2, -1))
call("GatherNd", X, each(POINTS, given([[2], [0]])))
call("GatherNd", X, ints(2, 0))
call("Where", each(bools(N, 4), ints(6, low=-1, high=2)))
call("InvertPermutation", given([2, 0, 3, 1]))
call("UnravelIndex", given([5, 0, 10]), [2, 2, 3])
call("DynamicPartition", X, given([2, 0, 2, 0]), num_partitions=3)
call("DynamicStitch ParallelDynamicStitch", [given([2, 0]), given([1])], [floats(2, 3), floats(1, 3)])

REPEATS = given([3, 1, 3, 7, 1, 3])
call("Unique UniqueWithCounts", REPEATS, out_idx=TYPES)
call("UniqueV2 UniqueWithCountsV2", given([[2, 1, 2], [0, 1, 0], [2, 1, 2]]), each([0], [1]), out_idx=TYPES)
call("ListDiff", REPEATS, given([1, 4]), out_idx=TYPES)
call("LowerBound UpperBound", given([[0, 1, 1, 3.0]]), given([[1, -1, 3, 2.0]]), out_type=TYPES)
call("Bucketize", each(given([-2, -1, 0.5, 3]), ints(N, 3)), boundaries=[-1, 0.5, 2])

call("ScatterAdd ScatterSub ScatterMul ScatterDiv ScatterMax ScatterMin", X, given([2, 0, 2]), floats(3, 3))
call("ScatterSub", ints(4, 3), given([2, 0, 2]), ints(3, 3))
call("ScatterUpdate", X, given([2, 0]), floats(2, 3))
call("ScatterNdAdd ScatterNdSub TensorScatterAdd TensorScatterSub", X, POINTS, floats(3))
call("TensorScatterMax TensorScatterMin", X, given([[2], [0], [2]]), floats(3, 3))
call("ScatterNdUpdate TensorScatterUpdate", X, given([[2], [0]]), floats(2, 3))
call("ScatterNd", POINTS, floats(3), [4, 3])
call("SparseToDense", given([[0, 1], [3, 2]]), [4, 3], each(floats(2), floats()), 9.0)
call("SparseToDense", given([0, 2]), [4], floats(2), 9.0)
call("SparseTensorDenseAdd", given([[0, 1], [3, 2]], "int64"), floats(2), [4, 3], X)

call("SegmentSum SegmentMean SegmentProd SegmentMax SegmentMin", X, given([0, 0, 2, 3]))
call("UnsortedSegmentSum UnsortedSegmentProd UnsortedSegmentMax UnsortedSegmentMin", X, given([2, -1, 0, 2]), 4)
call("UnsortedSegmentMax UnsortedSegmentMin", ints(2, 2), given([[2, 0], [0, 2]]), given(3))
call("SparseSegmentSum SparseSegmentMean SparseSegmentSqrtN", X, given([2, 0, 2, 1]), given([0, 0, 0, 2]))
