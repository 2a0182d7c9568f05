# TensorFlow ops that have no counterpart in ND4J.
version: 1
ops:
  - name: hand_on
    internal: true
    summary: x, for the ops that only instruct TensorFlow's runtime
    inputs: [x]
    tensorflow:
      - GuaranteeConst
      - Snapshot
      # These leave real numbers alone.
      - Conj
      - ConjugateTranspose(x, perm): permuted(x, perm)
      - EnsureShape(x, *, shape): x if shape is None else with_shape(x, shape=shape)
      - PlaceholderWithDefault(x, *, dtype=None, shape=None): x
      # What one branch returns in place of a value that only the other one has.
      - FakeParam(*, dtype, shape): full([0] * len(shape or []), to=dtype)
      - ToBool(x): as_type(x, to="bool") if ndim(x) == 0 else Size(x) > 0
    lower: x

  - name: with_shape
    internal: true
    summary: x, which is known to have this shape, where -1 is any size
    inputs: [x]
    args:
      shape: ints
    lower: {python: tensorflow.with_shape}
    examples: ["op(floats(2, 3), shape=[-1, 3])"]

  - name: search_sorted
    internal: true
    summary: for each value, how many entries of its sorted row are below it, or with `right` not above it
    inputs: [rows, values]
    args:
      right: bool = False -- whether entries equal to the value count too
    tensorflow:
      - LowerBound(rows, values, *, out_type="int32"): as_type(search_sorted(rows, values), to=out_type)
      - UpperBound(rows, values, *, out_type="int32"): as_type(search_sorted(rows, values, right=True), to=out_type)
      - Bucketize(x, *, boundaries): |
          compared = x if is_float(x) else as_type(x, to="float32")
          counts = search_sorted(like([boundaries], compared), view(compared, [1, prod(dims(x))]), right=True)
          as_type(view(counts, dims(x)), to="int32")
    lower: |
      row, value = add_axes(rows, axes=[1]), add_axes(values, axes=[2])
      sum_over(as_type(~(value < row) if right else row < value, to="int64"), axes=[2])
    gradient: zero
    examples:
      - op(given([[-1.0, 0.0, 1.0]]), given([[0.0, 0.5]]))
      - op(tensor([[-1.0, 0.0, 1.0]]), tensor([[0.0, 0.5]]), right=True)

  - name: unravel_index
    internal: true
    summary: the coordinates of flat indices in a tensor of these sizes
    inputs: [indices, sizes]
    tensorflow: [UnravelIndex]
    lower: {python: tensorflow.unravel_index}
    gradient: zero
    examples: ["op(ints(4, low=0, high=6), tensor([2, 3], 'int32'))"]

  - name: count_by_row
    internal: true
    summary: how often each integer below `size` occurs along the last axis, or the sum of its weights
    inputs: [x, size, weights]
    tensorflow:
      - DenseBincount(x, size, weights, *, binary_output=False): |
          unweighted = binary_output or 0 in static(weights)
          counts = count_by_row(x, size, broadcast_like(like(1, weights), x) if unweighted else weights)
          as_type(counts > 0, to=dtype(weights)) if binary_output else counts
    lower: |
      bins = view(tensor(size, "int64"), [])
      # One more bin takes what is too large.
      spacious = full(dims(x)[:-1] + [bins + 1], to=dtype(weights))
      narrow(put_along(spacious, minimum(tensor(x, "int64"), bins), weights, axis=-1, reduction="add"), 0, bins, axis=-1)
    examples: ["op(ints(2, 5, low=0, high=5), tensor(3), floats(2, 5))"]
