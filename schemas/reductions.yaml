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

  # --- In the dtype of x

  - name: reduce_sum
    summary: the sum along axes
    ids: {reduce_same: 0, custom: null}
    inputs: [x]
    args: &reduction
      axes: axes = inputs[1] | dimensions | iArgs | None
      keep: bool = bArgs[0] | tArgs[0] | False
    # A legacy reduction's second flag marks the file format, and is always true.
    ignores: &format ["bArgs[1]"]
    tensorflow:
      - Sum(x, axes, *, keep_dims=False): sum_over(x, axes=axes, keep=keep_dims)
    onnx: Sum
    lower: sum_over(x, axes=axes, keep=keep)
    notes:
      - ONNX's Sum adds tensors to each other. This op is ReduceSum.
      - With a negative axis and keepDims, M2.1's legacy reductions return garbage. Here they follow the arguments.
    examples: &reduced ["op(floats(2, 3))", "op(floats(2, 3, 2), axes=[0, -1])", "op(floats(2, 3), axes=[1], keep=True)"]

  - name: reduce_prod
    summary: the product along axes
    ids: {reduce_same: 3, custom: null}
    inputs: [x]
    args: *reduction
    ignores: *format
    tensorflow:
      - Prod(x, axes, *, keep_dims=False): prod_over(x, axes=axes, keep=keep_dims)
    onnx: ReduceProd
    lower: prod_over(x, axes=axes, keep=keep)
    examples: *reduced

  - name: reduce_max
    summary: the maximum along axes
    ids: {reduce_same: 1, custom: null}
    inputs: [x]
    args: *reduction
    ignores: *format
    tensorflow:
      - Max(x, axes, *, keep_dims=False): max_over(x, axes=axes, keep=keep_dims)
    onnx: ReduceMax
    lower: max_over(x, axes=axes, keep=keep)
    notes: &ties
      - On a tie ND4J gives the whole gradient to the first element. Here the tied elements share it.
    examples: *reduced

  - name: reduce_min
    summary: the minimum along axes
    ids: {reduce_same: 2, custom: null}
    inputs: [x]
    args: *reduction
    ignores: *format
    tensorflow:
      - Min(x, axes, *, keep_dims=False): min_over(x, axes=axes, keep=keep_dims)
    onnx: ReduceMin
    lower: min_over(x, axes=axes, keep=keep)
    notes: *ties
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
    ids: {reduce_float: 0, custom: null}
    inputs: [x]
    args: &fractional
      <<: *reduction
      to: dtype = declared | None
    ignores: *format
    tensorflow:
      - Mean(x, axes, *, keep_dims=False): |
          if_integer = not is_float(x) and sum_over(tensor(x, "int64"), axes=axes, keep=keep_dims)
          count = prod(dims(x, entries(axes)))
          mean_over(x, axes=axes, keep=keep_dims) if is_float(x) else like(if_integer / greatest(count, 1), x)
    onnx: ReduceMean
    lower: mean_over(as_real(x, to=to), axes=axes, keep=keep)
    notes:
      - The mean of integers is a float. In ONNX and TensorFlow it is an integer.
    examples: *reduced

  - name: amean
    summary: the mean magnitude along axes
    ids: {reduce_float: 1}
    inputs: [x]
    args: *fractional
    ignores: *format
    tensorflow: null
    onnx: null
    lower: mean_over(abs(as_real(x, to=to)), axes=axes, keep=keep)
    examples: *reduced

  - name: reduce_norm1
    summary: the sum of magnitudes along axes, as a float
    ids: {reduce_float: 2, custom: null}
    inputs: [x]
    args: *fractional
    ignores: *format
    tensorflow: null
    onnx: null
    lower: asum(as_real(x, to=to), axes=axes, keep=keep)
    examples: *reduced

  - name: reduce_norm2
    summary: the Euclidean norm along axes
    ids: {reduce_float: 3, custom: null}
    inputs: [x]
    args: *fractional
    ignores: *format
    tensorflow:
      - EuclideanNorm(x, axes, *, keep_dims=False): like(reduce_norm2(x, axes=axes, keep=keep_dims), x) if entries(axes) else abs(x)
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
    ids: {reduce_float: 4, custom: null}
    inputs: [x]
    args: *fractional
    ignores: *format
    tensorflow: null
    onnx: null
    lower: amax(as_real(x, to=to), axes=axes, keep=keep)
    examples: *reduced

  - name: reduce_sqnorm
    summary: the sum of squares along axes
    ids: {reduce_float: 7, custom: null}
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
    ids: {custom: null}
    inputs: [x]
    args:
      axes: axes = inputs[1] | iArgs | None
      keep: bool = tArgs[0] | False
    tensorflow: null
    onnx: ReduceLogSumExp
    lower: ReduceLogSumExp(x, axes and wrap(axes, x), keepdims=keep)
    gradient:
      x: restore_axes(grad, x, axes=axes, keep=keep) * exp(x - restore_axes(result, x, axes=axes, keep=keep))
    notes:
      - ND4J shifts by the maximum of the whole tensor, so a row far below it gives -inf. Here it stays finite.
    examples: *reduced
