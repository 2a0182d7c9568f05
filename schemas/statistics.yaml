# Variances, moments and histograms.
version: 1
ops:
  - name: var
    summary: the variance along axes
    ids: {summary_stats: 0}
    inputs: [x]
    args: &legacy
      axes: axes = inputs[1] | dimensions | None -- the axes to reduce, or None for all
      keep: bool = props.keepDims | False -- whether the reduced axes stay, at size 1
      corrected: bool = props.biasCorrected | True -- whether to divide by the count less one
    tensorflow: null
    onnx: null
    lower: |
      wide = widened(as_real(x))
      centred = wide - mean_over(wide, axes=axes, keep=True)
      count = count_over(x, axes=axes)
      like(reduce_sqnorm(centred, axes=axes, keep=keep) / (greatest(count - 1, 1) if corrected else count), as_real(x))
    notes:
      - M2.1 loads a variance without bias correction as one with it. Here the file's setting holds.
      - The corrected variance of one element is 0.
      - ND4J has no kernel for integers. Here they give a float.
    examples: &spread
      - op(floats(2, 3))
      - op(floats(2, 3, 2), axes=[0, -1], corrected=False)
      - op(floats(2, 3), axes=[1], keep=True, corrected=True)
      - op(floats(2, 1), axes=[1], corrected=False)

  - name: std
    summary: the standard deviation along axes
    ids: {summary_stats: 1}
    inputs: [x]
    args: *legacy
    tensorflow: null
    onnx: null
    lower: like(sqrt(var(widened(x), axes=axes, keep=keep, corrected=corrected)), as_real(x))
    gradient:
      # Where all are equal, as along an axis of size 1, it is 0 and not 0 / 0.
      x: |
        wide, count = widened(x), count_over(x, axes=axes)
        rate = restore_axes(widened(grad) / widened(where(result > 0, result, 1)), x, axes=axes, keep=keep)
        like(rate * (wide - mean_over(wide, axes=axes, keep=True)) / (greatest(count - 1, 1) if corrected else count), x)
    examples: *spread

  - name: reduce_variance
    summary: the variance along axes, by default without bias correction
    ids: {custom: 699033599466792630}
    inputs: [x]
    args: &custom
      axes: axes = inputs[1] | iArgs | None -- the axes to reduce, or None for all
      keep: bool = bArgs[0] | tArgs[0] | False -- whether the reduced axes stay, at size 1
      corrected: bool = bArgs[1] | tArgs[1] | False -- whether to divide by the count less one
    tensorflow: null
    onnx: null
    lower: var(x, axes=axes, keep=keep, corrected=corrected)
    examples: *spread

  - name: reduce_stdev
    summary: the standard deviation along axes, by default without bias correction
    ids: {custom: -2168467771532634792}
    inputs: [x]
    args: *custom
    tensorflow: null
    onnx: null
    lower: std(x, axes=axes, keep=keep, corrected=corrected)
    examples: *spread

  - name: moments
    summary: the mean and the population variance along axes
    ids: {custom: -8597923382466180063}
    inputs: [x]
    args:
      axes: axes = iArgs | inputs[1] | None -- the axes to reduce, or None for all
      keep: bool = bArgs[0] | tArgs[0] | False -- whether the reduced axes stay, at size 1
    tensorflow: null
    onnx: null
    lower: reduce_mean(x, axes=axes, keep=keep), var(x, axes=axes, keep=keep, corrected=False)
    examples: ["op(floats(2, 3))", "op(floats(2, 3, 2), axes=[0, 1], keep=True)"]

  - name: sufficient_statistics
    summary: the count, the sum and the sum of squares along axes, and a shift if one is given
    ids: {custom: -8325629605563113325}
    inputs: [x]
    args:
      axes: axes = inputs[1] | None -- the axes to reduce, or None for all
      shift: float = tArgs[0] | None -- a number that is handed on as a fourth result
    tensorflow: null
    onnx: null
    lower: |
      sums = [like(count_over(x, axes=axes), x), sum_over(x, axes=axes), like(reduce_sqnorm(x, axes=axes), x)]
      sums if shift is None else sums + [like(shift, x)]
    notes:
      - The shift is passed on, but not taken off x as it is in TensorFlow.
    examples: ["op(floats(2, 3), axes=[0])"]

  - name: normalize_moments
    summary: the mean and the variance, from a count, a sum and a sum of squares
    ids: {custom: -957762476058536404}
    inputs: [count, sums, squares]
    args:
      shift: float = tArgs[0] | 0 -- what is added to the mean
    tensorflow: null
    onnx: null
    lower: |
      mean = as_real(sums) / view(count, [])
      mean + shift if shift else mean, like(squares, mean) / view(count, []) - mean * mean
    examples: ["op(floats(low=2, high=6), floats(3), floats(3), shift=0.5)"]

  - name: first_size
    summary: a number, or the first element of a tensor, as an int64 scalar
    internal: true
    inputs: [x]
    lower: take(view(tensor(x, "int64"), [-1]), 0)
    examples: ["op(ints(2))"]

  - name: tally
    summary: a vector of this length that adds up the weights, broadcast to the indices, at each index below it
    internal: true
    inputs: [indices, weights, length]
    # Larger indices go to a spare last place.
    lower: |
      places = minimum(view(tensor(indices, "int64"), [-1]), length)
      narrow(put_sum(view(broadcast_like(weights, indices), [-1]), places, length + 1), 0, -1)
    examples: ["op(given([0, 2, 2, 7]), floats(4), 3)"]

  - name: bincount
    summary: how often each integer from 0 up occurs, or the sum of its weights
    ids: {custom: 4139409059981466380}
    inputs: [x, others...]
    args:
      shortest: int = iArgs[0] | 0 -- the least length of the result, unless an input gives it
      longest: int = iArgs[1] | None -- the greatest length of the result, unless an input gives it
      to: dtype = declared | iArgs[2] | None -- the result's dtype
    ignores: ["dArgs[0]"]
    tensorflow:
      - Bincount(x, size, weights): tally(x, like(1, weights) if 0 in static(weights) else weights, view(tensor(size, "int64"), []))
    onnx: null
    lower: |
      assert len(others) <= 3, f"it takes at most 4 inputs, not {len(others) + 1}"
      # The importer keeps TensorFlow's order: the length, and then the weights.
      is_imported = len(others) == 2 and static(others[1]) not in [[], [1], [1, 1]]
      caveat = "ND4J takes the first weight of an imported Bincount for a length. Here the weights apply."
      warn(caveat) if is_imported and 0 not in static(others[1]) else None
      others = [others[1], others[0], others[0]] if is_imported else others
      weights = others[0] if len(others) % 2 else None
      low, high = others[-2:] if len(others) > 1 else (shortest, longest)
      needed = maximum(max_over(tensor(x, "int64")) + 1, first_size(low))
      length = (needed if high is None else
                first_size(high) if same(first_size(low), first_size(high)) else
                minimum(needed, first_size(high)))
      to = to or ("int32" if weights is None else dtype(weights))
      # A graph imported from TensorFlow has empty weights for none.
      tally(x, tensor(1 if weights is None or 0 in static(weights) else weights, to), length)
    notes:
      - After x come the weights, or the least and the greatest length, or all three.
      - >-
        ND4J's TensorFlow importer stores the length and then the weights. ND4J is right only if those are empty; here they
        apply, with a warning.
    examples: ["op(ints(6))", "op(given([0, 3, 3, 1]), floats(4), shortest=2, longest=3)", "op(ints(6), 7, 9)"]

  - name: histogram
    summary: the counts in equal bins from the least element to the greatest
    ids: {custom: -2219374269413251232}
    inputs: [x]
    args:
      bins: int = iArgs[0] -- the number of bins
    tensorflow: null
    onnx: null
    lower: |
      wide = tensor(x, "float64")
      width = like(like((max_over(wide) - min_over(wide)) / bins, x), wide)
      places = where(width > 0, (wide - min_over(wide)) / width, 0)
      tally(minimum(places, bins - 1), tensor(1, "int64"), bins)
    gradient: zero
    notes:
      - For integers the width of a bin is rounded down, and the last bin takes the rest.
    examples: ["op(floats(2, 5), bins=3)", "op(ints(2, 5, high=20), bins=3)"]

  - name: histogram_fixed_width
    summary: the counts in equal bins over a range; the outer bins take what lies beyond it
    ids: {custom: -2444423689493732436}
    inputs: [x, limits, count=None]
    args:
      bins: int = iArgs[0] | 100 -- the number of bins, unless a third input gives it
    tensorflow:
      - HistogramFixedWidth(x, limits, bins, *, dtype="int32"): |
          low, high = unpile(limits, count=2)
          count = view(tensor(bins, "int64"), [])
          places = tensor(maximum(x, low) - low, "float64") / (tensor(high - low, "float64") / count)
          tally(minimum(places, count - 1), tensor(1, dtype), count)
    onnx: null
    lower: |
      length = first_size(bins if count is None else count)
      low, high = unpile(view(tensor(limits, dtype(x)), [2]), count=2)
      width = divide(high - low, length)
      # The outer bins are found by comparison, as in ND4J, which decides the elements on their edges.
      inner = tensor(divide(x - low, where(width > 0, width, 1)), "int64")
      places = where(x < low + width, 0, where(x >= high - width, length - 1, inner))
      tally(places, tensor(1, "int64"), length)
    gradient: zero
    notes:
      - For integers ND4J rounds the width of a bin down. TensorFlow does not.
    examples: ["op(floats(2, 5), [-1.0, 1.0], 4)"]

  - name: is_last_of_its_value
    summary: whether each of a vector of int64 indices below a length does not occur again after it
    internal: true
    inputs: [indices, length]
    lower: |
      order = iota(dim(indices, 0))
      take(put_along(full([length], to="int64"), indices, order, reduction="max"), indices) == order
    examples: ["op(given([2, 0, 2]), 3)"]

  - name: confusion_matrix
    summary: for each label and each prediction, how often the pair occurs, or the sum of its weights
    ids: {custom: -1753118917708790255}
    inputs: [labels, predictions, weights=None]
    args:
      classes: int = iArgs[0] | None -- the number of classes, or None for as many as occur
      to: dtype = declared | dArgs[0] | "int64" -- the result's dtype
      release: str = release | "1.0.0-M2.1"
        -- the ND4J release that saved the file, since releases compute it differently
    tensorflow:
      - ConfusionMatrix: {unsupported: "ND4J declares this name, but TensorFlow has no such op"}
    onnx: null
    lower: |
      rows, columns = [view(tensor(each, "int64"), [-1]) for each in (labels, predictions)]
      side = max_over(maximum(rows, columns)) + 1 if classes is None else tensor(classes, "int64")
      cells = rows * side + columns
      amounts = tensor(1, to) if weights is None else view(tensor(weights, to), [-1])
      counted = amounts if "M2" in release else where(is_last_of_its_value(cells, side * side), amounts, 0)
      view(tally(cells, counted, side * side), [side, side])
    notes:
      - Before M2 a pair that occurs again replaces its entry, rather than adding to it. Files of those releases convert to that.
    examples:
      - op(ints(6), ints(6))
      - op(given([0, 1, 1]), given([2, 0, 0]), floats(3), classes=3, to="float64")
      - op(given([0, 1, 1]), given([2, 0, 0]), floats(3), to="float64", release="1.0.0-beta7")
