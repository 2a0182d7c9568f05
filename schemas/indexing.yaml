# Ops that pick elements by their position.
version: 1
ops:
  - name: slice
    summary: the block of x with these begins and sizes, where a size of -1 reaches the end
    ids: {custom: 7753518659999361253}
    inputs: [x, begin=None, size=None]
    args:
      # All the begins, then all the sizes.
      bounds: ints = iArgs | [] -- each axis's begin and then each axis's size, unless inputs give them
    tensorflow: [Slice]
    onnx: null
    lower: {python: slicing.block}
    notes:
      - ONNX's Slice takes ends rather than sizes.
    examples: ["op(floats(3, 4), bounds=[1, 1, -1, 2])", "op(floats(3, 4), given([1, 2]), given([2, -1]))"]

  - name: strided_slice
    aliases: [stridedslice]
    summary: x[begin:end:stride] on each axis as in numpy, with masks for open ends, an ellipsis, new axes and indices
    ids: {custom: 1604988366995123901}
    inputs: [x, begin=None, end=None, strides=None]
    args:
      begin_mask: int = iArgs[0] | 0 -- where bit i is set, entry i starts at the very beginning
      ellipsis_mask: int = iArgs[1] | 0 -- where bit i is set, entry i stands for all the axes that are not named
      end_mask: int = iArgs[2] | 0 -- where bit i is set, entry i runs to the very end
      new_axis_mask: int = iArgs[3] | 0 -- where bit i is set, entry i adds an axis of size 1
      shrink_axis_mask: int = iArgs[4] | 0 -- where bit i is set, entry i is a single index and its axis goes
      # All the begins, then all the ends, then all the strides.
      bounds: ints = iArgs[5:] | [] -- the begins, then the ends, then the strides, unless inputs give them
    ignores: ["dArgs[0]"]
    tensorflow:
      - StridedSlice(x, begin, end, strides, *, begin_mask=0, end_mask=0, ellipsis_mask=0, new_axis_mask=0, shrink_axis_mask=0): |
          strided_slice(x, begin, end, strides, begin_mask=begin_mask, end_mask=end_mask, ellipsis_mask=ellipsis_mask,
                        new_axis_mask=new_axis_mask, shrink_axis_mask=shrink_axis_mask)
    onnx: null
    lower: {python: slicing.strided_slice}
    notes:
      - With a negative stride, or an ellipsis that stands for several axes, ND4J mostly fails or gives an empty array. Here they mean what they do in numpy.
      - Where the ends are a tensor and one is negative, M2.1 gives the result a wrong size. Here it counts from the
        end, as it does in ND4J when the ends are arguments.
    examples:
      - op(floats(3, 4, 5), bounds=[0, 1, 0, 0, 4, 5, 1, 1, 2], begin_mask=1, end_mask=1)
      - op(floats(3, 4, 5), [0, 0, -1], [0, 0, 0], [1, 1, 1], new_axis_mask=1, ellipsis_mask=2, shrink_axis_mask=4)
      - op(floats(3, 4), given([-1, 0]), given([0, 0]), given([-1, -2]), begin_mask=2, end_mask=2)

  - name: gather
    summary: the slices of x at these indices along an axis
    ids: {custom: 815645875345456061}
    inputs: [x, indices=None, place=None]
    args:
      axis: int = iArgs[0] | 0 -- the axis that the indices count along, unless a third input gives it
      listed: ints = iArgs[1:] | None -- the indices, unless a second input gives them
    # Whether ND4J checks the indices, which a runtime always does.
    ignores: ["bArgs[0]"]
    tensorflow:
      - Gather(x, indices, *, validate_indices=True): gather(x, indices)
      - GatherV2(x, indices, axis, *, batch_dims=0): |
          (batched_gather(x, indices, axis, batch_dims=batch_dims) if is_const(axis) else
           gathered_along(x, indices, axis, batch_dims=batch_dims))
    onnx: Gather
    lower: |
      assert indices is not None or listed, "it has no indices"
      chosen = tensor(indices if indices is not None else listed if len(listed) > 1 else listed[0])
      take(x, chosen if dtype(chosen) == "int32" else tensor(chosen, "int64"), axis=axis if place is None else place)
    notes:
      - ND4J reads outside x at a negative index. Here it counts from the end.
      - ND4J's gradient fails on any axis but the first, and is wrong for a matrix of indices. This one is the function's derivative.
    examples: ["op(floats(3, 4), given([[2, 0], [2, 3]]), axis=-1)", "op(floats(3, 2), listed=[1])"]

  - name: reverse
    summary: x with these axes reversed
    ids: {custom: -7955104617638660508}
    inputs: &reversed [x, places=None]
    args: &reversal
      axes: ints = iArgs | [] -- the axes to reverse, unless a second input gives them
    tensorflow:
      - Reverse(x, flags): |
          (reverse(x, axes=[axis for axis, flag in enumerate(integers(flags)) if flag]) if is_const(flags) else
           reversed_along(x, flags))
    onnx: null
    lower: {python: slicing.reverse}
    gradient:
      x: reverse(grad, places, axes=axes)
      places: zero
    examples: ["op(floats(2, 3, 2), axes=[0, -1])", "op(floats(2, 3), given([1]))"]

  - name: reverse_v2
    summary: x with the axes of its second input reversed
    ids: {custom: -7955104617638660508}
    inputs: *reversed
    args: *reversal
    tensorflow:
      - ReverseV2(x, axes): reverse_v2(x, axes) if is_const(axes) else reversed_along(x, named_axes(x, axes))
    onnx: null
    lower: reverse(x, places, axes=axes)
    examples: ["op(floats(2, 3), [1])"]

  - name: reverse_sequence
    summary: x with the first steps of each sequence reversed, as many as its length
    ids: {custom: 762619061627735354}
    inputs: [x, lengths]
    args:
      time_axis: int = iArgs[0] -- the axis of the steps
      batch_axis: int = iArgs[1] | 0 -- the axis of the sequences
    tensorflow:
      - ReverseSequence(x, lengths, *, seq_dim, batch_dim=0): reverse_sequence(x, lengths, time_axis=seq_dim, batch_axis=batch_dim)
    onnx: null
    lower: |
      time, batch = wrap([time_axis, batch_axis], x)
      at = add_axes(iota(dim(x, time)), axes=span(1, ndim(x) - time))
      ends = add_axes(least(tensor(lengths, "int64"), dim(x, time)), axes=span(1, ndim(x) - batch))
      take_along(x, broadcast_like(where(at < ends, ends - 1 - at, at), x), axis=time)
    # A length of 0 reverses no more than one of 1, and not every engine copies such a sequence.
    fused: |
      time, batch = wrap([time_axis, batch_axis], x)
      perm = sorted([time, batch]) + without(span(ndim(x)), [time, batch])
      steps = least(greatest(tensor(lengths, "int64"), 1), dim(x, time))
      turned = ReverseSequence(reorder(x, perm=perm), steps, time_axis=time > batch, batch_axis=time < batch)
      reorder(turned, perm=inverse(perm))
    gradient:
      x: reverse_sequence(grad, lengths, time_axis=time_axis, batch_axis=batch_axis)
      lengths: zero
    notes:
      - In a batch of one vector, ND4J takes a length of 0 for the whole length. Here it reverses nothing, as in any
        batch.
      - ND4J takes a matrix of one column for a single sequence, whatever the axes. So a first length of 0 reverses a
        batch of one-step sequences. Here the axes hold.
    examples: ["op(floats(3, 4), given([4, 0, 2]), time_axis=1)", "op(floats(4, 2, 2), given([3, 2]), time_axis=0, batch_axis=2)"]

  - name: roll
    summary: x shifted in a circle along axes, or as one vector if there are none
    ids: {custom: 687250058127873231}
    inputs: [x, shifts=None, places=None]
    args:
      shift: int = iArgs[0] | None -- by how many places, unless an input gives it
      axes: ints = iArgs[1:] | [] -- the axes to shift along, unless an input gives them
    tensorflow: [Roll]
    onnx: null
    lower: {python: slicing.roll}
    notes:
      - For many shifts ND4J moves the elements by another amount, or scrambles them. Here the result is always that of numpy's roll.
    examples: ["op(floats(2, 3), shift=-4)", "op(floats(3, 4), given([1, -6]), [0, -1])", "op(floats(3, 4), 2, given(-1))"]

  - name: create_view
    summary: x indexed by one encoded point, interval, whole axis or new axis after another
    ids: {custom: -6201726597031682680}
    inputs: [x, codes...]
    tensorflow: null
    onnx: null
    lower: {python: slicing.view_of}
    notes:
      - The result is a copy, so nothing written to it reaches x. The bounds of an interval must not be negative.
    examples: ["op(floats(3, 5, 2), [0, 1, 1, 1, 1], [3, 1, 10, 1], [1, 2, 1, 1, 3, 2, 1])"]

  - name: gather_nd
    summary: the elements or slices of x at the coordinates along the last axis of the indices
    ids: {custom: -2811445229162210430}
    inputs: [x, indices]
    ignores: ["bArgs[0]"]
    tensorflow: [GatherNd]
    onnx: GatherND
    lower: broadcast(x, dims(indices)[:-1] + dims(x)) if same(dim(indices, -1), 0) else GatherND(x, indices)
    gradient:
      x: scatter_nd_add(zeroslike(x), indices, grad)
      indices: zero
    notes:
      - ND4J cannot differentiate it.
    examples: ["op(floats(3, 4), given([[2, 1], [0, 3], [2, 1]]))", "op(floats(3, 2), given([[[2], [0]]]))"]

  - name: embedding_lookup
    summary: the rows of a table at these indices, or whole tables out of several
    ids: {custom: -1029769240829521192}
    inputs: [xs...]
    # The partition mode, which ND4J never reads.
    ignores: ["iArgs[0]"]
    tensorflow: null
    onnx: null
    lower: gather(*xs) if len(xs) == 2 else gather(pile(*xs[:-1]), view(xs[-1], [-1]))
    notes:
      - ND4J cannot differentiate it.
    examples: ["op(floats(4, 2), given([3, 0, 3]))", "op(floats(2, 2), floats(2, 2), given([1, 0]))"]

  - name: invert_permutation
    aliases: [InvertPermutation]
    summary: the permutation that undoes x
    ids: {custom: 6942628097117973111}
    inputs: [x]
    ignores: ["bArgs[0]", "dArgs[0]"]
    tensorflow: [InvertPermutation]
    onnx: null
    lower: |
      order = view(tensor(x, "int64"), [-1])
      undone = inverse(const(order)) if is_const(x) else put_along(order, order, iota(dim(order, 0)), reduction="none")
      view(like(undone, x), dims(x))
    gradient: zero
    examples: ["op(given([2, 0, 3, 1]))", "op(tensor([1, 2, 0]))"]

  # --- By value, so that the size of the result shows only at run time

  - name: positions
    summary: the indices at which the flattened mask holds
    internal: true
    inputs: [mask]
    lower: {python: picking.positions}
    gradient: zero
    examples: ["op(bools(2, 3))"]

  - name: coordinates
    summary: a row of coordinates for each element at which the mask holds
    internal: true
    inputs: [mask]
    lower: {python: picking.coordinates}
    gradient: zero
    examples: ["op(bools(2, 3))", "op(bools())"]

  - name: Where
    summary: the coordinates of the true elements; with x and y, a choice between them as in select
    ids: {custom: 2175035507961022884}
    inputs: [condition, x=None, y=None]
    tensorflow:
      - Where(condition): coordinates(condition)
    onnx: null
    lower: coordinates(condition) if x is None else select(condition, x, y)
    notes:
      - With nothing true, ND4J gives an empty array that has no shape. Here it has no rows.
      - ND4J cannot differentiate it.
    examples: ["op(bools(2, 3))", "op(bools(2), floats(2, 3), floats(2, 3))"]

  - name: where_np
    summary: a vector of coordinates of the true elements for each axis; with x and y, x whose true places take the elements of y in turn
    ids: {custom: 8463084455713362485}
    inputs: [condition, x=None, y=None]
    tensorflow: null
    onnx: null
    lower: {python: picking.where_np}
    notes:
      - With three inputs this is numpy's place, not its where. Only a vector of conditions for the rows of x chooses x where it holds.
    examples: ["op(bools(2, 3))", "op(bools(2, 3), floats(2, 3), floats(2, 3))", "op(bools(2, 3), floats(2, 3), floats())"]

  - name: choose
    summary: the elements that meet one of ND4J's numbered conditions, and their number
    ids: {custom: 2566640763474771376}
    inputs: [x, other=None]
    args:
      mode: int = iArgs[0] -- the condition's number, as match_condition_transform lists them
      compare: float = tArgs[0] | None -- the number that the condition compares with, unless a second input gives it
    tensorflow: null
    onnx: null
    lower: |
      assert other is not None or compare is not None, "it has nothing to compare with"
      x, other = (other, x) if other is not None and static(x) in [[], [1], [1, 1]] else (x, other)
      flat = view(x, [-1])
      places = positions(numbered_condition(flat, compare if other is None else view(other, [-1]), 1e-5, mode=mode))
      take(flat, places), size_at(places, axis=0)
    examples: ["op(floats(2, 3), mode=3, compare=0.1)", "op(floats(2, 3), floats(2, 3), mode=2)"]

  - name: dynamic_partition
    summary: the slices of x sorted into a tensor for each id
    ids: {custom: -3541744451245244552}
    inputs: [x, ids]
    args:
      count: int = iArgs[0] -- the number of results
    tensorflow:
      - DynamicPartition(x, ids, *, num_partitions): dynamic_partition(x, ids, count=num_partitions)
    onnx: Dynamic partitioning currently not supported by ONNX
    lower: |
      check_count(count, "partitions")
      assert count, "it has no partitions"
      rows = leading_as_rows(x, count=ndim(ids))
      [take(rows, positions(ids == part)) for part in span(count)]
    examples: ["op(floats(2, 2, 3), given([[0, 2], [2, 2]]), count=3)"]

  - name: distinct
    summary: the distinct elements, or slices along an axis; which of them each one is; and their counts
    internal: true
    inputs: [x, axis=None]
    args:
      to: dtype = "int64"
    lower: |
      axes = [] if axis is None else integers(axis)
      table, along = (x, axes[0]) if axes else (view(x, [-1]), None)
      values, firsts, numbers, counts = Unique(detach(table), axis=along, sorted=0, outputs=4)
      values = take(table, firsts, axis=along or 0) if differentiated(table) else values
      values, tensor(assume(numbers, [dim(table, along or 0)]), to), tensor(counts, to)
    examples: ["op(ints(6, 2, high=2), [0])"]

  - name: unique
    summary: the distinct elements in order of appearance, and which of them each element is
    ids: {custom: -5572525129786417555}
    inputs: [x]
    tensorflow:
      - Unique(x, *, out_idx="int32"): distinct(x, to=out_idx)[:2]
      - UniqueV2(x, axis, *, out_idx="int32"): distinct(x, axis, to=out_idx)[:2]
    onnx: null
    lower: distinct(x)[:2]
    notes:
      - ONNX's Unique sorts by default.
    examples: ["op(floats(2, 3))", "op(ints(8))"]

  - name: unique_with_counts
    summary: as unique, and how often each distinct element occurs
    ids: {custom: -657415404635589396}
    inputs: [x]
    tensorflow:
      - UniqueWithCounts(x, *, out_idx="int32"): distinct(x, to=out_idx)
      - UniqueWithCountsV2(x, axis, *, out_idx="int32"): distinct(x, axis, to=out_idx)
    onnx: null
    lower: distinct(x)
    examples: ["op(ints(8))"]

  - name: listdiff
    summary: the elements of x that are not in y, and their indices
    ids: {custom: 5595700258814415229}
    inputs: [x, y]
    args:
      to: dtype = "int64" -- the dtype of the indices
    tensorflow:
      - ListDiff(x, y, *, out_idx="int32"): listdiff(x, y, to=out_idx)
    onnx: null
    lower: |
      matches = sum_over(tensor(add_axes(x, axes=[1]) == y, "int32"), axes=[1])
      kept = positions(matches == 0)
      take(x, kept), tensor(kept, to)
    examples: ["op(ints(6), ints(2))", "op(floats(4), floats(2))"]
