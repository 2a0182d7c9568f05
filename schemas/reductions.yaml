# Reductions of one tensor. The legacy form keeps its axes in `dimensions`, the custom form in iArgs.
version: 1
ops:
  - name: as_real
    summary: x in the dtype that a file declares for a fractional result; by default its own, or float32 for integers
    internal: true
    inputs: [x]
    args:
      to: dtype = None
    lower: tensor(x, to if to and is_float(to) else dtype(x) if is_float(x) else "float32")
    examples: ["op(ints(2, 3))", 'op(floats(2, 3), to="float64")']

  - name: count_over
    summary: how many elements a reduction along axes takes into each result; an axis that is named twice counts once
    internal: true
    inputs: [x]
    args:
      axes: ints = None
    lower: |
      kept = without(span(ndim(x)), wrap(axes, x))
      tensor(prod(dims(x, without(span(ndim(x)), kept))), "int64")
    gradient: zero
    examples: ["op(floats(2, 3, 4), axes=[0, -1, 2])"]

  # --- In the dtype of x

  - name: reduce_sum
    summary: the sum along axes
    ids: {reduce_same: 0, custom: 3909658894160647641}
    inputs: [x]
    args: &reduction
      axes: axes = inputs[1] | dimensions | iArgs | None -- the axes to reduce, or None for all
      keep: bool = bArgs[0] | tArgs[0] | False -- whether the reduced axes stay, at size 1
    # A legacy reduction's second flag marks the file format, and is always true.
    ignores: &format ["bArgs[1]"]
    tensorflow:
      - Sum(x, axes, *, keep_dims=False):
          sum_over(x, axes=axes, keep=keep_dims) if is_const(axes) else reduced_over(x, axes, how="sum", keep=keep_dims)
    onnx: Sum
    lower: sum_over(x, axes=axes, keep=keep)
    notes:
      - ONNX's Sum adds tensors to each other. This op is ReduceSum.
      - With keepDims and axes that are negative or out of order, M2.1's legacy reductions return garbage. Here they
        follow the arguments.
    examples: &reduced ["op(floats(2, 3))", "op(floats(2, 3, 2), axes=[0, -1])", "op(floats(2, 3), axes=[1], keep=True)"]

  - name: reduce_prod
    summary: the product along axes
    ids: {reduce_same: 3, custom: -4526257371180204737}
    inputs: [x]
    args: *reduction
    ignores: *format
    tensorflow:
      - Prod(x, axes, *, keep_dims=False):
          prod_over(x, axes=axes, keep=keep_dims) if is_const(axes) else reduced_over(x, axes, how="prod", keep=keep_dims)
    onnx: ReduceProd
    lower: prod_over(x, axes=axes, keep=keep)
    examples: *reduced

  - name: reduce_max
    summary: the maximum along axes
    ids: {reduce_same: 1, custom: 1296533695676013647}
    inputs: [x]
    args: *reduction
    ignores: *format
    tensorflow:
      - Max(x, axes, *, keep_dims=False):
          max_over(x, axes=axes, keep=keep_dims) if is_const(axes) else reduced_over(x, axes, how="max", keep=keep_dims)
    onnx: ReduceMax
    lower: |
      found = max_over(x, axes=axes, keep=keep)
      maximum(found, -highest(x)) if dtype(x) in ["float16", "int8", "int16", "int32", "int64"] else found
    notes:
      - &ties On a tie ND4J gives the whole gradient to the first element. Here the tied elements share it.
      - ND4J starts from the negated highest value, so the maximum of no int8 values is -127, and of no float16 values -65504.
      - For unsigned types that start overflows to 1, and ND4J never gives 0. Here the maximum of zeros is 0.
    examples: *reduced

  - name: reduce_min
    summary: the minimum along axes
    ids: {reduce_same: 2, custom: 7798600853895760829}
    inputs: [x]
    args: *reduction
    ignores: *format
    tensorflow:
      - Min(x, axes, *, keep_dims=False):
          min_over(x, axes=axes, keep=keep_dims) if is_const(axes) else reduced_over(x, axes, how="min", keep=keep_dims)
    onnx: ReduceMin
    lower: |
      found = min_over(x, axes=axes, keep=keep)
      minimum(found, highest(x)) if dtype(x) == "float16" else found
    notes: [*ties]
    examples: *reduced

  - name: asum
    summary: the sum of magnitudes along axes
    ids: {reduce_same: 4}
    inputs: [x]
    args: *reduction
    ignores: *format
    tensorflow: null
    onnx: null
    lower: sum_over(abs(x), axes=axes, keep=keep)
    examples: *reduced

  - name: amax
    summary: the largest magnitude along axes
    ids: {reduce_same: 5}
    inputs: [x]
    args: *reduction
    ignores: *format
    tensorflow: null
    onnx: null
    lower: max_over(abs(x), axes=axes, keep=keep)
    notes: &unsigned
      - The result is the magnitude. The pairwise form keeps the sign.
    examples: *reduced

  - name: amin
    summary: the smallest magnitude along axes
    ids: {reduce_same: 6}
    inputs: [x]
    args: *reduction
    ignores: *format
    tensorflow: null
    onnx: null
    lower: min_over(abs(x), axes=axes, keep=keep)
    notes: *unsigned
    examples: *reduced

  # --- In a floating dtype

  - name: reduce_mean
    summary: the mean along axes
    ids: {reduce_float: 0, custom: -71884378050285375}
    inputs: [x]
    args: &fractional
      <<: *reduction
      to: dtype = declared | None -- the result's dtype
    ignores: *format
    tensorflow:
      - Mean(x, axes, *, keep_dims=False): |
          (reduced_over(x, axes, how="mean", keep=keep_dims) if not is_const(axes) else
           x if not entries(axes) else
           reduce_mean(x, axes=axes, keep=keep_dims) if is_float(x) else
           integer_mean(x, axes=axes, keep=keep_dims))
    onnx: ReduceMean
    lower: |
      mean = mean_over(as_real(x, to=to), axes=axes, keep=keep)
      full_like(mean, nan) if same(count_over(x, axes=axes), 0) else mean
    notes:
      - The mean of no elements is NaN.
      - The mean of integers is a float. In ONNX and TensorFlow it is an integer.
    examples: *reduced

  - name: integer_mean
    summary: the mean of integers along axes, summed in 64 bits and rounded towards 0
    internal: true
    inputs: [x]
    args: *reduction
    lower: |
      wide = "uint64" if dtype(x) == "uint64" else "int64"
      count = tensor(greatest(count_over(x, axes=axes), 1), wide)
      like(divide(sum_over(tensor(x, wide), axes=axes, keep=keep), count), x)
    examples: ["op(ints(2, 3), axes=[1])"]

  - name: zero_of_none
    summary: a reduction of x along axes, or 0 if those hold no values
    internal: true
    inputs: [reduced, x]
    args:
      axes: axes = None
    lower: |
      count = prod(dims(x, axes))
      reduced if is_const(count) and count > 0 else where(tensor(count, "int64") == 0, 0, reduced)
    examples: ["op(floats(3), floats(2, 3, open=[0]), axes=[0])"]

  - name: amean
    summary: the mean magnitude along axes
    ids: {reduce_float: 1}
    inputs: [x]
    args: *fractional
    ignores: *format
    tensorflow: null
    onnx: null
    lower: zero_of_none(mean_over(abs(as_real(x, to=to)), axes=axes, keep=keep), x, axes=axes)
    examples: *reduced

  - name: reduce_norm1
    summary: the sum of magnitudes along axes, as a float
    ids: {reduce_float: 2, custom: -8019472151229085715}
    inputs: [x]
    args: *fractional
    ignores: *format
    tensorflow: null
    onnx: null
    lower: asum(as_real(x, to=to), axes=axes, keep=keep)
    examples: *reduced

  - name: reduce_norm2
    summary: the Euclidean norm along axes
    ids: {reduce_float: 3, custom: 1650635989191264220}
    inputs: [x]
    args: *fractional
    ignores: *format
    tensorflow:
      - EuclideanNorm(x, axes, *, keep_dims=False): |
          (reduced_over(x, axes, how="norm", keep=keep_dims) if not is_const(axes) else
           like(reduce_norm2(x, axes=axes, keep=keep_dims), x) if entries(axes) else abs(x))
    onnx: Norm
    lower: ReduceL2(as_real(x, to=to), axes and wrap(axes, x), keepdims=keep)
    gradient:
      x: like(restore_axes(grad / where(result > 0, result, 1), x, axes=axes, keep=keep), x) * x
    notes:
      - At zero ND4J's gradient is NaN. This one is 0.
    examples: *reduced

  - name: reduce_normmax
    aliases: [reduce_norm_max]
    summary: the largest magnitude along axes, as a float
    ids: {reduce_float: 4, custom: -2992123973128981101}
    inputs: [x]
    args: *fractional
    ignores: *format
    tensorflow: null
    onnx: null
    lower: zero_of_none(amax(as_real(x, to=to), axes=axes, keep=keep), x, axes=axes)
    examples: *reduced

  - name: reduce_sqnorm
    summary: the sum of squares along axes
    ids: {reduce_float: 7, custom: 5882414956739921898}
    inputs: [x]
    args: *fractional
    ignores: *format
    tensorflow: null
    onnx: null
    lower: ReduceSumSquare(as_real(x, to=to), axes and wrap(axes, x), keepdims=keep)
    gradient:
      x: like(restore_axes(2 * grad, x, axes=axes, keep=keep), x) * x
    examples: *reduced

  - name: reduce_logsumexp
    summary: log(sum(exp(x))) along axes
    ids: {custom: -409182134755804271}
    inputs: [x]
    args:
      axes: axes = inputs[1] | iArgs | None -- the axes to reduce, or None for all
      keep: bool = tArgs[0] | False -- whether the reduced axes stay, at size 1
    ignores: ["bArgs[0]"]
    tensorflow: null
    onnx: ReduceLogSumExp
    lower: ReduceLogSumExp(x, axes and wrap(axes, x), keepdims=keep)
    gradient:
      x: restore_axes(grad, x, axes=axes, keep=keep) * exp(x - restore_axes(result, x, axes=axes, keep=keep))
    notes:
      - ND4J shifts by the maximum of the whole tensor, so a row far below it gives -inf. Here it stays finite.
    examples: *reduced

  - name: entropy
    summary: -sum(x log x) along axes
    ids: {reduce_float: 8}
    inputs: [x]
    args: *fractional
    ignores: *format
    tensorflow: null
    onnx: null
    lower: |
      p = as_real(x, to=to)
      -sum_over(p * log(p), axes=axes, keep=keep)
    notes:
      - An element of 0 gives NaN, as it does in ND4J.
    examples: &shares ["op(floats(2, 3, low=0.1, high=0.9))", "op(floats(2, 3, low=0.1, high=0.9), axes=[1])"]

  - name: logentropy
    summary: the logarithm of entropy
    ids: {reduce_float: 9}
    inputs: [x]
    args: *fractional
    ignores: *format
    tensorflow: null
    onnx: null
    lower: log(entropy(x, axes=axes, keep=keep, to=to))
    examples: *shares

  - name: shannonentropy
    summary: -sum(x log2 x) along axes
    ids: {reduce_float: 10}
    inputs: [x]
    args:
      <<: *fractional
      release: str = release | "1.0.0-M2.1"
        -- the ND4J release that saved the file, since releases compute it differently
    ignores: *format
    tensorflow:
      - entropy_shannon: &not_in_tensorflow {unsupported: "ND4J declares this name, but TensorFlow has no such op"}
    onnx: null
    lower: |
      p = as_real(x, to=to)
      squares = "M2" not in release
      nats = entropy(p * p if squares else p, axes=axes, keep=keep)
      nats if squares else nats / 0.6931471805599453
    notes:
      - Before M2 it is -sum(x² ln x²), and files of those releases convert to that.
    examples: *shares

  # --- Counts and tests

  - name: countNonZero
    summary: the number of elements other than 0 along axes
    ids: {reduce_long: 0}
    inputs: [x]
    args: *reduction
    ignores: *format
    tensorflow: null
    onnx: null
    lower: sum_over(tensor(tensor(x, "bool"), "int64"), axes=axes, keep=keep)
    gradient: zero
    examples: &counted ["op(ints(2, 3))", "op(floats(2, 3), axes=[1], keep=True)"]

  - name: countZero
    summary: the number of zeros along axes
    ids: {reduce_long: 1}
    inputs: [x]
    args: *reduction
    ignores: *format
    tensorflow:
      - count_zero: *not_in_tensorflow
    onnx: null
    lower: countNonZero(~tensor(x, "bool"), axes=axes, keep=keep)
    gradient: zero
    examples: *counted

  - name: zero_fraction
    summary: the share of the elements that are 0
    ids: {custom: -5411433200032135527}
    inputs: [x]
    args:
      to: dtype = declared | "float64" -- the result's dtype
    tensorflow: null
    onnx: null
    lower: tensor(tensor(countZero(x), "float64") / prod(dims(x)), to)
    gradient: zero

  - name: match_condition
    summary: the number of elements along axes that meet one of ND4J's numbered conditions
    ids: {reduce_long: 2}
    inputs: [x]
    args:
      axes: axes = inputs[1] | dimensions | None -- the axes to reduce, or None for all
      keep: bool = bArgs[0] | False -- whether the reduced axes stay, at size 1
      compare: float = tArgs[0] -- the number that the condition compares with
      epsilon: float = tArgs[1] -- the tolerance of conditions 0 and 1
      mode: int = tArgs[2] -- the condition's number, as match_condition_transform lists them
    ignores: *format
    tensorflow: null
    onnx: null
    lower: countNonZero(match_condition_transform(x, compare=compare, epsilon=epsilon, mode=mode), axes=axes, keep=keep)
    gradient: zero
    examples: ["op(floats(2, 3), axes=[1], compare=0.5, epsilon=1e-5, mode=3)"]

  # Counting, unlike a maximum or a minimum, is right for an empty tensor too.
  - name: any
    summary: whether any element along axes is true, or other than 0
    ids: {reduce_bool: 0}
    inputs: [x]
    args: *reduction
    ignores: *format
    tensorflow:
      - Any(x, axes, *, keep_dims=False): |
          (reduced_over(x, axes, how="any", keep=keep_dims) if not is_const(axes) else
           any(x, axes=axes, keep=keep_dims) if entries(axes) else x)
    onnx: Any
    lower: countNonZero(x, axes=axes, keep=keep) > 0
    gradient: zero
    examples: &tested ["op(bools(2, 3))", "op(floats(2, 3), axes=[1], keep=True)"]

  - name: all
    summary: whether every element along axes is true, or other than 0
    ids: {reduce_bool: 1}
    inputs: [x]
    args: *reduction
    ignores: *format
    tensorflow:
      - All(x, axes, *, keep_dims=False): |
          (reduced_over(x, axes, how="all", keep=keep_dims) if not is_const(axes) else
           all(x, axes=axes, keep=keep_dims) if entries(axes) else x)
    onnx: All
    lower: countZero(x, axes=axes, keep=keep) == 0
    gradient: zero
    examples: *tested

  - name: hasnan
    summary: whether any element along axes is NaN
    ids: {reduce_bool: 4}
    inputs: [x]
    args: *reduction
    ignores: *format
    tensorflow: null
    onnx: hasNaNs
    lower: any(isnan(x), axes=axes, keep=keep)
    gradient: zero
    examples: *counted

  - name: hasinf
    summary: whether any element along axes is infinite
    ids: {reduce_bool: 5}
    inputs: [x]
    args: *reduction
    ignores: *format
    tensorflow: null
    onnx: HasInf
    lower: any(isinf(x), axes=axes, keep=keep)
    gradient: zero
    examples: *counted

  - name: is_non_decreasing
    summary: whether no element is less than the one before it, in C order
    ids: {custom: -5198179121452748191}
    inputs: [x]
    tensorflow: null
    onnx: null
    lower: ~any(narrow(view(x, [-1]), 1) < narrow(view(x, [-1]), 0, -1))
    gradient: zero

  - name: is_strictly_increasing
    summary: whether each element is greater than the one before it, in C order
    ids: {custom: 453009717043073334}
    inputs: [x]
    tensorflow: null
    onnx: null
    lower: ~any(narrow(view(x, [-1]), 1) <= narrow(view(x, [-1]), 0, -1))
    gradient: zero

  - name: is_numeric_tensor
    summary: whether x holds numbers, rather than booleans or strings
    ids: {custom: 4109881969721701853}
    inputs: [x]
    tensorflow: null
    onnx: null
    lower: tensor(is_float(x) or is_integer(x), "bool")
    gradient: zero

  - name: hashcode
    summary: a 64-bit hash of the bits of x
    ids: {custom: 7744838445903978372}
    tensorflow: null
    onnx: null
    unsupported: the hash relies on 64-bit integers wrapping round, which ONNX leaves undefined

  # --- Running reductions

  - name: cumsum
    summary: the running sum along axes, taken together in C order
    ids: {custom: -5772535596591667871}
    inputs: [x]
    args: &running
      exclusive: bool = iArgs[0] | False -- whether each element is left out of its own result
      reverse: bool = iArgs[1] | False -- whether to run from the end
      axes: axes = inputs[1] | iArgs[2:] | None -- the axes to run along, or None for all
    tensorflow:
      - Cumsum(x, axis, *, exclusive=False, reverse=False): |
          (cumsum(x, axes=axis, exclusive=exclusive, reverse=reverse) if is_const(axis) else
           view(cumsum(around_axis(x, axis), axes=[1], exclusive=exclusive, reverse=reverse), dims(x)))
    onnx: null
    lower: |
      merged, axis, named = merge_axes(x, axes=axes)
      unmerge_axes(running_sum(merged, axis=axis, exclusive=exclusive, reverse=reverse), x, axes=named)
    notes: &wrong_gradient
      - ND4J's gradient is wrong. This one is the derivative.
    examples: &run
      - op(floats(3, 2), axes=[0])
      - op(floats(2, 5), axes=[-1], exclusive=True, reverse=True)
      - op(floats(2, 2, 2), axes=[0, 2], exclusive=True)

  - name: cumprod
    summary: the running product along axes, taken together in C order
    ids: {custom: -1660000495874461641}
    inputs: [x]
    args: *running
    tensorflow:
      - Cumprod(x, axis, *, exclusive=False, reverse=False): |
          (cumprod(x, axes=axis, exclusive=exclusive, reverse=reverse) if is_const(axis) else
           view(cumprod(around_axis(x, axis), axes=[1], exclusive=exclusive, reverse=reverse), dims(x)))
    onnx: null
    lower: {python: reductions.cumprod}
    notes: *wrong_gradient
    examples: *run

  # --- What these ops share

  - name: merge_axes
    summary: x with these axes merged into one, in C order; that axis; and the merged axes, sorted
    internal: true
    inputs: [x]
    args:
      axes: ints = None
    # A single axis stays where it is.
    lower: |
      kept = without(span(ndim(x)), wrap(axes, x))
      named = without(span(ndim(x)), kept)
      moved = None if len(named) == 1 else reorder(x, perm=kept + named)
      ((x, named[0], named) if moved is None else
       (view(moved, [*dims(moved)[:len(kept)], prod(dims(moved)[len(kept):])]), len(kept), named))
    examples: ["op(floats(2, 3, 2), axes=[-1, 0])[0]"]

  - name: unmerge_axes
    summary: a tensor in the shape that merge_axes gave x, back in the shape of x; the axes are sorted
    internal: true
    inputs: [merged, x]
    args:
      axes: ints
    lower: |
      order = without(span(ndim(x)), axes) + axes
      merged if len(axes) == 1 else reorder(view(merged, dims(reorder(x, perm=order))), perm=inverse(order))
    examples: ["op(floats(3, 4), floats(2, 3, 2), axes=[0, 2])"]
