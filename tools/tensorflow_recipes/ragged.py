"""Ops on ragged and sparse tensors."""

from tensorflow_recording.calls import H, call, constant, each, floats, given, ints

flags = each(False, True)
splits, outer = given([0, 3, 3, 5], "int64"), given([0, 1, 3], "int64")
row_ids, words = given([0, 0, 0, 2, 2], "int64"), given(["a", "b", "", "é", "c"])


def sizes(content):
    return constant(given(content, "int64"))


shapes = each(sizes(-1), sizes([-1, 2]), sizes([5, 4]), sizes([2, -1]), given([-1, 4], "int64"))
by_ids = ["FIRST_DIM_SIZE", "VALUE_ROWIDS"]
call("RaggedTensorToTensor", shapes, floats(H), 0.5, [splits], row_partition_types=["ROW_SPLITS"])
call("RaggedTensorToTensor", shapes, words, "?", [given(4, "int64"), row_ids], row_partition_types=by_ids)
call(
    "RaggedTensorToTensor", sizes(-1), floats(H, 2), [1.0, 2.0], [outer, splits], row_partition_types=["ROW_SPLITS"] * 2
)
nested = [given(2, "int64"), given([0, 1, 1], "int64"), row_ids]
call("RaggedTensorToTensor", sizes([-1, 3, 2]), floats(H), 0.0, nested, row_partition_types=[*by_ids, "VALUE_ROWIDS"])
call("RaggedTensorToSparse", each([splits], [outer, splits]), each(words, floats(H, 2, 3)))
call("RaggedGather", [splits], each(words, floats(H, 2)), given([2, 1, 0, 2]), OUTPUT_RAGGED_RANK=1)
call("RaggedGather", [outer, splits], floats(H), given([[1, 0], [1, 1]]), OUTPUT_RAGGED_RANK=3)

values, weights = given([1, 1, 7, 0, 3]), each(floats(0), floats(H))
call("RaggedBincount", splits, values, each(4, given(2)), weights, binary_output=flags)
indices, shape = given([[0, 0], [0, 2], [3, 1], [1, 0], [0, 1]], "int64"), given([5, 3], "int64")
call("SparseBincount", indices, values, shape, 4, weights, binary_output=flags)
call("SparseBincount", given([[0], [1], [2], [4], [5]], "int64"), values, given([6], "int64"), 4, weights)
call("SparseReshape", indices, shape, each(given([-1], "int64"), sizes([3, -1, 1]), given([1, 15], "int64")))
call("SparseFillEmptyRows", indices, values, shape, -1)
call("SparseFillEmptyRows", indices, words, shape, "?")
call("SparseToDense", indices, shape, words, "?", validate_indices=False)

no_indices, no_words = ints(0, 2, dtype="int64"), given([], "string")
call("SparseFillEmptyRows", no_indices, no_words, shape, "?")
call("SparseReshape", no_indices, given([2, 0], "int64"), given([2, -1], "int64"))
for no_rows in given([0], "int64"), given([0, 0, 0], "int64"):
    call("RaggedBincount", no_rows, ints(0), 4, floats(0))
    call("RaggedTensorToTensor", sizes(-1), no_words, "?", [no_rows], row_partition_types=["ROW_SPLITS"])
