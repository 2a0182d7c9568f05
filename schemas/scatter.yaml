# Ops that write or accumulate at given indices. Any index may occur several times.
version: 1
ops:
  # --- Building blocks

  - name: leading_as_rows
    summary: x with this many leading axes, or all of them, merged into one
    internal: true
    inputs: [x]
    args:
      count: int = None
    lower: |
      count = ndim(x) if count is None else count
      assert count <= ndim(x), f"its indices address {count} axes of a tensor of rank {ndim(x)}"
      x if count == 1 else view(x, [prod(dims(x)[:count]), *dims(x)[count:]])
    examples: ["op(floats(2, 3, 2), count=2)"]

  - name: rows_addressed
    summary: one more than the largest of a vector of int64 indices, and 0 if there is none
    internal: true
    inputs: [indices]
    lower: entries(max_over(join(indices, tensor([-1]))) + 1)[0]
    examples: ["op(given([2, 0]))"]

  # ONNX leaves open which of two updates of one row wins.
  - name: last_writers
    summary: for each of so many rows, its own number or, counting on from there, that of the last index that names it
    internal: true
    inputs: [indices, length]
    lower: |
      rows, updates = iota(length), iota(dim(indices, 0)) + length
      known = const(indices) if is_const([rows, indices, updates]) else []
      assert every([0 <= index < length for index in known]), f"an index is out of range for {length} rows"
      put_along(rows, indices, updates, reduction="max")
    examples: ["op(given([2, 0, 2]), 4)"]

  - name: scatter_rows
    summary: x with updates combined into its rows by add, sub, mul, div, max, min or update
    internal: true
    inputs: [x, indices, updates]
    args:
      how: str
    lower: |
      indices, updates = leading_as_rows(tensor(indices, "int64")), like(updates, x)
      shape = [dim(indices, 0), *dims(x)[1:]]
      updates = broadcast(updates, shape) if ndim(updates) == 0 else view(updates, shape)
      places = None if how == "update" else broadcast_like(add_axes(indices, axes=span(1, ndim(x))), updates)
      (take(join(x, updates), last_writers(indices, dim(x, 0))) if how == "update" else
       put_along(x, places, updates) if how == "add" else
       put_along(x, places, -updates) if how == "sub" and is_float(x) else
       x - put_along(zeroslike(x), places, updates) if how == "sub" else
       put_product(x, places, updates) if how == "mul" else
       divide(x, put_product(ones_as(x), places, updates)) if how == "div" else
       put_extreme(x, places, updates, reduction=how))
    examples: ['op(floats(4, 2), given([[3, 0], [3, 1]]), floats(2, 2, 2), how="add")', 'op(floats(3), [2, 0], floats(), how="update")']

  - name: scatter_points
    summary: as scatter_rows, where the last axis of the indices holds coordinates on the leading axes of x
    internal: true
    inputs: [x, indices, updates]
    args:
      how: str
    lower: |
      indices = tensor(indices, "int64")
      depth = const(dim(indices, -1))
      table = leading_as_rows(x, count=depth)
      strides = [prod(dims(x, span(axis + 1, depth))) for axis in span(depth)]
      rows = (sum_over(indices * tensor(strides), axes=[-1]) if depth > 1 else
              indices if depth == 1 else
              full(dims(indices)[:-1], to="int64"))
      view(scatter_rows(table, rows, updates, how=how), dims(x))
    examples: ['op(floats(2, 3, 2), given([[1, 2], [0, 1], [1, 2]]), floats(3, 2), how="max")']

  - name: put_product
    summary: x multiplied by updates at these indices along its first axis
    internal: true
    inputs: [x, indices, updates]
    lower: put_along(x, indices, updates, reduction="mul")
    gradient:
      x: put_product(grad, indices, updates)
      indices: zero
      # The product of the other factors, found without dividing by a zero.
      updates: |
        safe, zeros = where(updates == 0, 1, updates), like(updates == 0, x)
        other_zeros = take_along(put_along(zeroslike(x), indices, zeros), indices) - zeros
        where(other_zeros > 0, 0, take_along(put_product(grad * x, indices, safe), indices) / safe)
    examples: ["op(floats(3), given([2, 0, 2]), floats(3))", "op(floats(3), given([2, 0, 2]), floats(3) * [0, 1, 1])"]

  - name: put_extreme
    summary: the max or min of x and the updates at these indices along its first axis; ties share the gradient
    internal: true
    inputs: [x, indices, updates]
    args:
      reduction: str
    lower: put_along(x, indices, updates, reduction=reduction)
    gradient:
      x: |
        kept, chosen = like(x == result, x), like(updates == take_along(result, indices), x)
        grad * kept / put_along(kept, indices, chosen)
      indices: zero
      updates: |
        kept, chosen = like(x == result, x), like(updates == take_along(result, indices), x)
        chosen * take_along(grad / put_along(kept, indices, chosen), indices)
    examples: ['op(floats(3), given([2, 0, 2]), floats(3), reduction="min")']

  - name: reduce_by_ids
    summary: as segments, for a vector of int64 ids that are all below the length
    internal: true
    inputs: [x, ids, length]
    args:
      how: str
      empty: number = None
    lower: |
      start = 1 if how == "mul" else lowest(x) if how == "max" else highest(x) if how == "min" else 0
      initial = full([length, *dims(x)[1:]], value=start, to=dtype(x))
      result = scatter_rows(initial, ids, x, how="add" if how in ["mean", "sqrt_n"] else how)
      members = add_axes(put_sum(ones_as(ids), ids, length), axes=span(1, ndim(x)))
      divisor, real = maximum(members, 1), dtype(x) if is_float(x) else "float64"
      (divide(result, divisor) if how == "mean" else
       like(tensor(result, real) / sqrt(tensor(divisor, real)), x) if how == "sqrt_n" else
       result if empty in [None, start] else
       where(members > 0, result, like(empty, x)))
    examples: ['op(floats(3, 2), given([2, 0, 2]), 4, how="mean")']

  - name: segments
    summary: the rows of x reduced by their ids, by add, mul, max, min, mean or sqrt_n; an empty segment can have a value of its own
    internal: true
    inputs: [x, ids, count=None]
    args:
      how: str
      empty: number = None
      drops_negative: bool = False
    lower: |
      x, ids = leading_as_rows(x, count=ndim(ids)), leading_as_rows(tensor(ids, "int64"))
      length = rows_addressed(ids) if count is None else entries(tensor(count))[0]
      # Rows with a negative id go to a spare last segment.
      has_spare = drops_negative and not same(sum_over(tensor(ids < 0, "int64")), 0)
      ids, slots = (where(ids < 0, length, ids), length + 1) if has_spare else (ids, length)
      result = reduce_by_ids(x, ids, slots, how=how, empty=empty)
      assume(narrow(result, 0, -1), [length, *known_shape(x)[1:]]) if has_spare else result
    examples: ['op(floats(2, 2, 3), given([[2, -1], [0, 2]]), 4, how="max", empty=0, drops_negative=True)']

  - name: without_lone_first
    summary: x, but a vector or column has a filler for its first element if no other shares that element's id
    internal: true
    inputs: [x, ids]
    args:
      filler: number
    lower: |
      first = view(ids, [-1] + [1] * (ndim(x) - 1)) == view(narrow(view(ids, [-1]), 0, 1, axis=0), [])
      lone = first & (sum_over(as_type(first, to="int64")) == 1)
      width = 1 if ndim(x) == 1 else dim(x, 1) if ndim(x) == 2 else 0
      (where(lone & (width == 1), like(filler, x), x) if not is_const(width) else
       where(lone, like(filler, x), x) if width == 1 else x)
    examples: ["op(floats(3), given([0, 1, 1]), filler=1)"]

  # --- Whole rows

  - name: scatter_add
    aliases: [ScatterAdd]
    summary: x with updates added to these rows
    ids: {custom: -8193522032543488415}
    inputs: &scattered [x, indices, updates]
    # Whether ND4J takes a lock, and whether it checks the indices.
    ignores: &checks ["bArgs[:2]"]
    tensorflow:
      - ScatterAdd(x, indices, updates, *, use_locking=False): scatter_add(x, indices, updates)
    onnx: null
    lower: scatter_rows(x, indices, updates, how="add")
    examples: ["op(floats(4, 2), given([3, 0, 3]), floats(3, 2))"]

  - name: scatter_sub
    aliases: [ScatterSub]
    summary: x with updates subtracted from these rows
    ids: {custom: -4334713813479001656}
    inputs: *scattered
    ignores: *checks
    tensorflow:
      - ScatterSub(x, indices, updates, *, use_locking=False): scatter_sub(x, indices, updates)
    onnx: null
    lower: scatter_rows(x, indices, updates, how="sub")
    examples: ["op(floats(4, 2), given([3, 0, 3]), floats(3, 2))"]

  - name: scatter_mul
    aliases: [ScatterMul]
    summary: x with these rows multiplied by updates
    ids: {custom: -6549358037758331447}
    inputs: *scattered
    ignores: *checks
    tensorflow:
      - ScatterMul(x, indices, updates, *, use_locking=False): scatter_mul(x, indices, updates)
    onnx: null
    lower: scatter_rows(x, indices, updates, how="mul")
    examples: ["op(floats(4, 2), given([3, 0, 3]), floats(3, 2))"]

  - name: scatter_div
    aliases: [ScatterDiv]
    summary: x with these rows divided by updates
    ids: {custom: 8721871973646254116}
    inputs: *scattered
    ignores: *checks
    tensorflow:
      - ScatterDiv(x, indices, updates, *, use_locking=False): scatter_div(x, indices, updates)
    onnx: null
    lower: scatter_rows(x, indices, updates, how="div")
    examples: ["op(floats(4, 2), given([3, 0, 3]), floats(3, 2, low=0.5))"]

  - name: scatter_max
    aliases: [ScatterMax]
    summary: x with these rows raised to at least the updates
    ids: {custom: 1367823083514702667}
    inputs: *scattered
    ignores: *checks
    tensorflow:
      - ScatterMax(x, indices, updates, *, use_locking=False): scatter_max(x, indices, updates)
      - TensorScatterMax(x, indices, updates): scatter_points(x, indices, updates, how="max")
    onnx: null
    lower: scatter_rows(x, indices, updates, how="max")
    examples: ["op(floats(4, 2), given([3, 0, 3]), floats(3, 2))"]

  - name: scatter_min
    aliases: [ScatterMin]
    summary: x with these rows lowered to at most the updates
    ids: {custom: 4516527432647381801}
    inputs: *scattered
    ignores: *checks
    tensorflow:
      - ScatterMin(x, indices, updates, *, use_locking=False): scatter_min(x, indices, updates)
      - TensorScatterMin(x, indices, updates): scatter_points(x, indices, updates, how="min")
    onnx: null
    lower: scatter_rows(x, indices, updates, how="min")
    examples: ["op(floats(4, 2), given([3, 0, 3]), floats(3, 2))"]

  - name: scatter_update
    aliases: [ScatterUpdate, scatter_upd, scatterupdate]
    summary: x with these rows replaced by updates; the last of a repeated index wins
    ids: {custom: -1739081156881933347}
    inputs: *scattered
    ignores: *checks
    tensorflow:
      - ScatterUpdate(x, indices, updates, *, use_locking=False): scatter_update(x, indices, updates)
    onnx: null
    lower: scatter_rows(x, indices, updates, how="update")
    notes:
      - This is the native scatter_upd, which beta7 saves. M2.1 saves the same three inputs under the name of another native op, and cannot run them.
    examples: ["op(floats(4, 2), given([3, 0, 3]), floats(3, 2))"]

  # --- Elements or slices at coordinates

  - name: scatter_nd
    summary: zeros of this shape with updates added at these coordinates
    ids: {custom: 162563885698815701}
    inputs: [indices, updates, shape]
    ignores: *checks
    tensorflow:
      - ScatterNd
      - SparseTensorDenseAdd(indices, values, shape, dense): scatter_nd_add(dense, indices, values)
    onnx: null
    lower: scatter_nd_add(full(tensor(shape, "int64"), to=dtype(updates)), indices, updates)
    notes:
      - ONNX's ScatterND replaces where this adds.
    examples: ["op(given([[2], [0], [2]]), floats(3, 2), [4, 2])"]

  - name: scatter_nd_add
    summary: x with updates added at these coordinates
    ids: {custom: 1216584917534298134}
    inputs: *scattered
    ignores: *checks
    tensorflow:
      - ScatterNdAdd(x, indices, updates, *, use_locking=False): scatter_nd_add(x, indices, updates)
      - TensorScatterAdd
    onnx: null
    lower: scatter_points(x, indices, updates, how="add")
    notes:
      - ND4J cannot differentiate it.
    examples: ["op(floats(3, 4), given([[2, 1], [0, 3], [2, 1]]), floats(3))"]

  - name: scatter_nd_sub
    summary: x with updates subtracted at these coordinates
    ids: {custom: 862045839243500727}
    inputs: *scattered
    ignores: *checks
    tensorflow:
      - ScatterNdSub(x, indices, updates, *, use_locking=False): scatter_nd_sub(x, indices, updates)
      - TensorScatterSub
    onnx: null
    lower: scatter_points(x, indices, updates, how="sub")
    notes:
      - ND4J cannot differentiate it.
    examples: ["op(floats(3, 4), given([[2, 1], [0, 3], [2, 1]]), floats(3))"]

  - name: scatter_nd_update
    summary: x with updates written at these coordinates; the last of a repeated one wins
    ids: {custom: 4782060450722710690}
    inputs: *scattered
    ignores: *checks
    tensorflow:
      - ScatterNdUpdate(x, indices, updates, *, use_locking=False): scatter_nd_update(x, indices, updates)
      - TensorScatterUpdate
    onnx: null
    lower: scatter_points(x, indices, updates, how="update")
    notes:
      - ND4J cannot differentiate it.
    examples: ["op(floats(3, 4), given([[2, 1], [0, 3], [2, 1]]), floats(3))"]

  - name: compat_sparse_to_dense
    summary: a tensor of this shape with values at these coordinates and a default elsewhere
    ids: {custom: 4966045546472271064}
    inputs: [indices, shape, values, default=None]
    ignores: ["dArgs[0]"]
    tensorflow:
      - SparseToDense(indices, shape, values, default, *, validate_indices=True): compat_sparse_to_dense(indices, shape, values, default)
    onnx: null
    lower: |
      dense = fill(shape, like(0 if default is None else default, values))
      scatter_nd_update(dense, view(indices, [-1, ndim(dense)]), values)
    examples: ["op(given([[0, 1], [2, 0]]), [3, 2], floats(2), floats())"]

  - name: dynamic_stitch
    summary: rows of several tensors placed by as many tensors of indices, which come first
    ids: {custom: 825118825046685070}
    inputs: [xs...]
    ignores: ["iArgs[0]"]
    tensorflow: [DynamicStitch, ParallelDynamicStitch]
    onnx: null
    lower: |
      assert xs and len(xs) % 2 == 0, "it needs as many tensors of indices as of data"
      indices, parts = xs[:len(xs) // 2], xs[len(xs) // 2:]
      data = join(*[leading_as_rows(part, count=ndim(places)) for places, part in zip(indices, parts)])
      flat = join(*[leading_as_rows(tensor(places, "int64")) for places in indices])
      scatter_update(full([rows_addressed(flat), *dims(data)[1:]], to=dtype(data)), flat, data)
    notes:
      - The last of a repeated index wins, and a row that no index names is 0.
      - ND4J's gradient is wrong. This one is the function's derivative.
    examples: ["op(given([0, 4]), given([[1], [4]]), floats(2, 3), floats(2, 1, 3))"]

  # --- Segments whose ids are sorted. The last id tells their number.

  - name: segment_sum
    summary: the sum of the rows with each id; 0 for an id that is absent
    ids: {custom: 4240052573607438880}
    inputs: [x, ids]
    tensorflow:
      - SegmentSum
      - SparseSegmentSum(x, indices, ids, *, sparse_gradient=False): segment_sum(gather(x, indices), ids)
      - SparseSegmentSumWithNumSegments(x, indices, ids, count, *, sparse_gradient=False):
          segments(gather(x, indices), ids, count, how="add")
    onnx: null
    lower: segments(x, ids, how="add")
    notes:
      - ND4J takes a matrix of one row for a vector, and reads only its first element; so do the other segment ops. Here
        the whole row counts.
    examples: &sorted ["op(floats(4, 2), given([0, 0, 2, 3]))"]

  - name: segment_mean
    summary: the mean of the rows with each id; 0 for an id that is absent
    ids: {custom: 8594464569173451992}
    inputs: [x, ids]
    tensorflow:
      - SegmentMean
      - SparseSegmentMean(x, indices, ids, *, sparse_gradient=False): segment_mean(gather(x, indices), ids)
      - SparseSegmentMeanWithNumSegments(x, indices, ids, count, *, sparse_gradient=False):
          segments(gather(x, indices), ids, count, how="mean")
    onnx: null
    lower: segments(x, ids, how="mean")
    examples: *sorted

  - name: segment_prod
    summary: the product of the rows with each id; 1 for an id that is absent
    ids: {custom: -5711506511083683282}
    inputs: [x, ids]
    tensorflow:
      - SegmentProd(x, ids): segments(x, ids, how="mul")
    onnx: null
    lower: segments(without_lone_first(x, ids, filler=1), ids, how="mul")
    notes:
      - In a vector or a column, ND4J loses a first segment that has only one element, and gives 1 for it. That is kept.
        A TensorFlow graph gets the element.
    examples: *sorted

  - name: segment_max
    summary: the maximum of the rows with each id; 0 for an id that is absent
    ids: {custom: -998578239979670530}
    inputs: [x, ids]
    tensorflow:
      - SegmentMax(x, ids): segments(x, ids, how="max", empty=0)
    onnx: null
    lower: segments(without_lone_first(x, ids, filler=0), ids, how="max", empty=0)
    notes:
      - In a vector or a column, ND4J loses a first segment that has only one element, and gives 0 for it. That is kept.
        A TensorFlow graph gets the element.
    examples: *sorted

  - name: segment_min
    summary: the minimum of the rows with each id; 0 for an id that is absent
    ids: {custom: 7888544307832674108}
    inputs: [x, ids]
    tensorflow:
      - SegmentMin(x, ids): segments(x, ids, how="min", empty=0)
    onnx: null
    lower: segments(without_lone_first(x, ids, filler=0), ids, how="min", empty=0)
    notes:
      - In a vector or a column, ND4J loses a first segment that has only one element, and gives 0 for it. That is kept.
        A TensorFlow graph gets the element.
    examples: *sorted

  # --- Segments in any order. TensorFlow drops the rows whose id is negative.

  - name: unsorted_segment_sum
    summary: the sum of the rows with each id; 0 for an id that is absent
    ids: {custom: -1643970295245004027}
    inputs: &segmented [x, ids, number=None]
    args: &counted
      count: int = iArgs[0] | None -- the number of segments, unless a third input gives it
    ignores: ["dArgs[0]"]
    tensorflow:
      - UnsortedSegmentSum(x, ids, count): segments(x, ids, count, how="add", drops_negative=True)
    onnx: null
    lower: segments(x, ids, count if number is None else number, how="add")
    examples: &unsorted ["op(floats(4, 2), given([2, 0, 2, 1]), count=3)", "op(floats(3), given([1, 0, 1]), given(2))"]

  - name: unsorted_segment_mean
    summary: the mean of the rows with each id; 0 for an id that is absent
    ids: {custom: -3238875755143339395}
    inputs: *segmented
    args: *counted
    ignores: ["dArgs[0]"]
    tensorflow: null
    onnx: null
    lower: segments(x, ids, count if number is None else number, how="mean")
    examples: *unsorted

  - name: unsorted_segment_prod
    summary: the product of the rows with each id; 1 for an id that is absent
    ids: {custom: 6219811240320859539}
    inputs: *segmented
    args: *counted
    ignores: ["dArgs[0]"]
    tensorflow:
      - UnsortedSegmentProd(x, ids, count): segments(x, ids, count, how="mul", drops_negative=True)
    onnx: null
    lower: segments(x, ids, count if number is None else number, how="mul")
    examples: *unsorted

  - name: unsorted_segment_max
    summary: the maximum of the rows with each id; the lowest value for an id that is absent
    ids: {custom: 1039034604723734611}
    inputs: *segmented
    args: *counted
    ignores: ["dArgs[0]"]
    tensorflow:
      - UnsortedSegmentMax(x, ids, count): segments(x, ids, count, how="max", drops_negative=True)
    onnx: null
    lower: segments(x, ids, count if number is None else number, how="max", empty=-highest(x) if lowest(x) else 1)
    notes:
      - For an absent id ND4J negates the highest value, so int32 gives -2147483647 and unsigned types 1. A TensorFlow graph gets the lowest value.
    examples: *unsorted

  - name: unsorted_segment_min
    summary: the minimum of the rows with each id; the highest value for an id that is absent
    ids: {custom: -169379392821978687}
    inputs: *segmented
    args: *counted
    ignores: ["dArgs[0]"]
    tensorflow:
      - UnsortedSegmentMin(x, ids, count): segments(x, ids, count, how="min", drops_negative=True)
    onnx: null
    lower: segments(x, ids, count if number is None else number, how="min")
    examples: *unsorted

  - name: unsorted_segment_sqrt_n
    summary: the sum of the rows with each id, over the square root of their number; 0 for an id that is absent
    ids: {custom: 8969367711144208216}
    inputs: *segmented
    args: *counted
    ignores: ["dArgs[0]"]
    tensorflow:
      - SparseSegmentSqrtN(x, indices, ids, *, sparse_gradient=False): segments(gather(x, indices), ids, how="sqrt_n")
      - SparseSegmentSqrtNWithNumSegments(x, indices, ids, count, *, sparse_gradient=False):
          segments(gather(x, indices), ids, count, how="sqrt_n")
    onnx: null
    lower: segments(x, ids, count if number is None else number, how="sqrt_n")
    examples: *unsorted
