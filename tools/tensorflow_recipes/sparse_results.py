"""Ops whose results have sizes that depend on the values: sets, decoded labels, boxes and segments."""

from tensorflow_recording.calls import H, N, call, each, floats, given, ints

flags, operations = each(False, True), each("union", "intersection", "a-b", "b-a")
a = given([[0, 0, 0], [0, 0, 1], [0, 0, 2], [1, 1, 0]], "int64"), given([3, -1, 3, 2]), given([2, 2, 3], "int64")
b = given([[0, 0, 0], [1, 0, 0], [1, 1, 0]], "int64"), given([3, 1, 4]), given([2, 2, 1], "int64")
call("DenseToDenseSetOperation", ints(N, 2, H), ints(N, 2, 4, low=-2), set_operation=operations)
call("DenseToDenseSetOperation", given([[1, 2]], "int64"), given([[3]], "int64"), set_operation="intersection")
call("DenseToDenseSetOperation", ints(N, 0), ints(N, 0, low=1), set_operation="union")
call(
    "DenseToDenseSetOperation", ints(N, 4, low=0, dtype="uint8"), ints(N, 2, low=0, dtype="uint8"), set_operation="a-b"
)
call("DenseToSparseSetOperation", ints(N, 2, H), *a, set_operation=operations)
call("SparseToSparseSetOperation", *a, *b, set_operation=operations)
call("SetSize", *a)

scores = floats(H, 3, 3)
call("CTCGreedyDecoder", scores, given([5, 0, 3]), merge_repeated=flags, blank_index=each(-1, 0, -2))
call("CTCGreedyDecoder", given([[[0.0, 1.0]], [[0.5, 0.6]]]), given([2]))

boxes, scores = each(floats(N, 9, 1, 4, low=-0.2, high=1.2), floats(N, 9, 3, 4)), floats(N, 9, 3, low=0, high=1)
call("CombinedNonMaxSuppression", boxes, scores, 3, each(4, 40), 0.2, 0.4, pad_per_class=flags, clip_boxes=flags)
call("CombinedNonMaxSuppression", boxes, scores, given(2), given(7), given(0.1), each(given(0.0), 2.0))

segments = "SparseSegmentSumWithNumSegments SparseSegmentMeanWithNumSegments SparseSegmentSqrtNWithNumSegments"
call(segments, floats(H, 2), given([4, 0, 0, 2]), given([0, 2, 2, 2]), each(3, 5, given(4)))
