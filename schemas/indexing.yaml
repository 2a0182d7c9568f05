# Ops that pick elements by their position.
version: 1
ops:
  - name: slice
    summary: the block of x with these begins and sizes, where a size of -1 reaches the end
    ids: {custom: null}
    inputs: [x, begin=None, size=None]
    args:
      # All the begins, then all the sizes.
      bounds: ints = iArgs | []
    tensorflow: [Slice]
    onnx: null
    lower: {python: slicing.block}
    notes:
      - ONNX's Slice takes ends rather than sizes.
    examples: ["op(floats(3, 4), bounds=[1, 1, -1, 2])", "op(floats(3, 4), given([1, 2]), given([2, -1]))"]

  - name: strided_slice
    aliases: [stridedslice]
    summary: x[begin:end:stride] on each axis as in numpy, with masks for open ends, an ellipsis, new axes and indices
    ids: {custom: null}
    inputs: [x, begin=None, end=None, strides=None]
    args:
      begin_mask: int = iArgs[0] | 0
      ellipsis_mask: int = iArgs[1] | 0
      end_mask: int = iArgs[2] | 0
      new_axis_mask: int = iArgs[3] | 0
      shrink_axis_mask: int = iArgs[4] | 0
      # All the begins, then all the ends, then all the strides.
      bounds: ints = iArgs[5:] | []
    ignores: ["dArgs[0]"]
    tensorflow:
      - StridedSlice(x, begin, end, strides, *, begin_mask=0, end_mask=0, ellipsis_mask=0, new_axis_mask=0, shrink_axis_mask=0): |
          strided_slice(x, begin, end, strides, begin_mask=begin_mask, end_mask=end_mask, ellipsis_mask=ellipsis_mask,
                        new_axis_mask=new_axis_mask, shrink_axis_mask=shrink_axis_mask)
    onnx: null
    lower: {python: slicing.strided_slice}
    notes:
      - With a negative stride, or an ellipsis that stands for several axes, ND4J mostly fails or gives an empty array. Here they mean what they do in numpy.
    examples:
      - op(floats(3, 4, 5), bounds=[0, 1, 0, 0, 4, 5, 1, 1, 2], begin_mask=1, end_mask=1)
      - op(floats(3, 4, 5), [0, 0, -1], [0, 0, 0], [1, 1, 1], new_axis_mask=1, ellipsis_mask=2, shrink_axis_mask=4)
      - op(floats(3, 4), given([-1, 0]), given([0, 0]), given([-1, -2]), begin_mask=2, end_mask=2)

  - name: gather
    summary: the slices of x at these indices along an axis
    ids: {custom: null}
    inputs: [x, indices=None, place=None]
    args:
      axis: int = iArgs[0] | 0
      listed: ints = iArgs[1:] | None
    # Whether ND4J checks the indices, which a runtime always does.
    ignores: ["bArgs[0]"]
    tensorflow:
      - Gather(x, indices, *, validate_indices=True): gather(x, indices)
      - GatherV2(x, indices, axis, *, batch_dims=0): {python: slicing.batched_gather}
    onnx: Gather
    lower: |
      assert indices is not None or listed, "it has no indices"
      chosen = tensor(indices if indices is not None else listed if len(listed) > 1 else listed[0])
      take(x, chosen if dtype(chosen) == "int32" else tensor(chosen, "int64"), axis=axis if place is None else place)
    notes:
      - ND4J reads outside x at a negative index. Here it counts from the end.
      - ND4J's gradient is wrong for some axes and for repeated indices. This one is the function's derivative.
    examples: ["op(floats(3, 4), given([[2, 0], [2, 3]]), axis=-1)", "op(floats(3, 2), listed=[1])"]

  - name: reverse
    summary: x with these axes reversed
    ids: {custom: null}
    inputs: &reversed [x, places=None]
    args: &reversal
      axes: ints = iArgs | []
    tensorflow:
      - Reverse(x, flags): {python: slicing.reverse_flagged}
    onnx: null
    lower: {python: slicing.reverse}
    gradient:
      x: reverse(grad, places, axes=axes)
      places: zero
    examples: ["op(floats(2, 3, 2), axes=[0, -1])", "op(floats(2, 3), given([1]))"]

  - name: reverse_v2
    summary: x with the axes of its second input reversed
    ids: {custom: null}
    inputs: *reversed
    args: *reversal
    tensorflow: [ReverseV2]
    onnx: null
    lower: reverse(x, places, axes=axes)
    examples: ["op(floats(2, 3), [1])"]
