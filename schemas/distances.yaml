# Reductions of two tensors.
version: 1
ops:
  - name: is_one_slice
    summary: whether part has the size of one slice of the whole along axes, and not the shape of the whole
    internal: true
    inputs: [part, whole]
    args: &slice
      axes: axes = None
    lower: |
      may_be = ndim(part) <= ndim(whole) and known_shape(part) != known_shape(whole)
      own = without(static(part), [1])
      due = without([static(whole)[axis] for axis in wrap(axes, whole)], [1]) if may_be else []
      may_be and (ndim(part) < ndim(whole) and len(own) == len(due) if None in own + due else prod(own) == prod(due))
    examples: ["bools(2) & op(ints(3), ints(3, 2), axes=[0])"]

  - name: shaped_as_slice
    summary: part, shaped to broadcast as a slice of the whole along axes
    internal: true
    inputs: [part, whole]
    args: *slice
    lower: view(part, [dim(whole, axis) if axis in wrap(axes, whole) else 1 for axis in span(ndim(whole))])
    examples: ["op(floats(3), floats(3, 2), axes=[0])"]

  - name: paired
    summary: x and y as floats that broadcast; one that is a single slice along the axes meets every slice of the other
    internal: true
    inputs: [x, y]
    args:
      axes: axes = None
      to: dtype = None
      all_pairs: bool = False
    lower: |
      assert not all_pairs, "the form that pairs every slice with every other (isComplex) is not supported"
      x = as_real(x, to=to)
      y = like(y, x)
      x, y = ((x, shaped_as_slice(y, x, axes=axes)) if is_one_slice(y, x, axes=axes) else
              (shaped_as_slice(x, y, axes=axes), y) if is_one_slice(x, y, axes=axes) else
              (x, y))
      assert ndim(x) == ndim(y), f"its inputs, of ranks {ndim(x)} and {ndim(y)}, do not pair up along its axes"
      x, y
    examples: ["op(floats(3, 2), floats(3), axes=[0])"]

  - name: dot
    summary: the sum of x * y along axes
    ids: {reduce3: 3}
    inputs: [x, y]
    args: &pair
      axes: axes = inputs[2] | dimensions | None -- the axes to reduce, or None for all
      keep: bool = props.keepDims | False -- whether the reduced axes stay, at size 1
      to: dtype = declared | None -- the result's dtype
      all_pairs: bool = props.isComplex | False -- whether every slice of x meets every slice of y
    # Room for the kernel's partial sums.
    ignores: &scratch ["tArgs[0:2]"]
    tensorflow: null
    onnx: null
    lower: |
      a, b = paired(x, y, axes=axes, to=to, all_pairs=all_pairs)
      sum_over(a * b, axes=axes, keep=keep)
    notes:
      - The native library also knows matmul by this name. No Java class builds that op under it.
    examples: &pairs ["op(floats(2, 3), floats(2, 3))", "op(floats(2, 3), floats(3), axes=[1], keep=True)"]

  - name: manhattan
    summary: the sum of abs(x - y) along axes
    ids: {reduce3: 0}
    inputs: [x, y]
    args: *pair
    ignores: *scratch
    tensorflow: null
    onnx: null
    lower: asum(subtract(*paired(x, y, axes=axes, to=to, all_pairs=all_pairs)), axes=axes, keep=keep)
    examples: *pairs

  - name: euclidean
    summary: the Euclidean distance along axes
    ids: {reduce3: 1}
    inputs: [x, y]
    args: *pair
    ignores: *scratch
    tensorflow: null
    onnx: null
    lower: reduce_norm2(subtract(*paired(x, y, axes=axes, to=to, all_pairs=all_pairs)), axes=axes, keep=keep)
    notes:
      - Where x is one slice and y has many, ND4J returns only the first distance. Here every slice of y gets one.
    examples: *pairs

  - name: cosinesimilarity
    summary: the cosine of the angle between x and y along axes
    ids: {reduce3: 2}
    inputs: [x, y]
    args: *pair
    ignores: *scratch
    tensorflow: null
    onnx: null
    lower: |
      a, b = paired(x, y, axes=axes, to=to, all_pairs=all_pairs)
      sum_over(a * b, axes=axes, keep=keep) / (reduce_norm2(a, axes=axes, keep=keep) * reduce_norm2(b, axes=axes, keep=keep))
    notes:
      - There is no epsilon, so a slice of zeros gives NaN, as it does in ND4J.
      - Two empty arrays give NaN too, as in the cosine, Jaccard and Hamming distances. Over all axes ND4J then gives 0.
    examples: *pairs

  - name: cosinedistance
    summary: 1 - cosinesimilarity
    ids: {reduce3: 5}
    inputs: [x, y]
    args: *pair
    ignores: *scratch
    tensorflow: null
    onnx: null
    lower: 1 - cosinesimilarity(x, y, axes=axes, keep=keep, to=to, all_pairs=all_pairs)
    examples: *pairs

  - name: jaccarddistance
    summary: 1 - sum(min(x, y)) / sum(max(x, y)) along axes
    ids: {reduce3: 6}
    inputs: [x, y]
    args: *pair
    ignores: *scratch
    tensorflow: null
    onnx: null
    lower: |
      a, b = paired(x, y, axes=axes, to=to, all_pairs=all_pairs)
      1 - sum_over(minimum(a, b), axes=axes, keep=keep) / sum_over(maximum(a, b), axes=axes, keep=keep)
    examples: ["op(floats(2, 3, low=0.1), floats(2, 3, low=0.1), axes=[1])"]

  - name: hammingdistance
    summary: the share of the elements along axes where x and y differ
    ids: {reduce3: 7}
    inputs: [x, y]
    args: *pair
    ignores: *scratch
    tensorflow: null
    onnx: null
    # Doubles keep large integers apart.
    lower: |
      a, b = paired(x, y, axes=axes, to=None if is_float(x) else "float64", all_pairs=all_pairs)
      mean_over(like(a != b, as_real(x, to=to)), axes=axes, keep=keep)
    gradient: zero
    notes:
      - It is a fraction, not a count.
    examples: *pairs

  - name: equals_with_eps
    summary: the number of elements along axes where x and y differ by more than epsilon, both absolutely and relatively
    ids: {reduce3: 4}
    inputs: [x, y]
    args:
      <<: *pair
      epsilon: float = tArgs[2] | props.eps | 0 -- the largest difference that counts as equal
    ignores: *scratch
    tensorflow: null
    onnx: null
    lower: |
      a, b = paired(x, y, axes=axes, to=to, all_pairs=all_pairs)
      close = (a == b) | (abs(a - b) <= maximum(maximum(abs(a), abs(b)), 1) * greatest(epsilon, -epsilon))
      like(countZero(close, axes=axes, keep=keep), a)
    gradient: zero
    notes:
      - Despite the name, 0 means equal.
      - In a SameDiff graph ND4J never passes epsilon to the kernel. Here the file's setting holds.
    examples: ["op(floats(2, 3), floats(2, 3), axes=[1], epsilon=0.5)"]

  - name: knn_mindistance
    summary: the distance measure from a point to a box that ND4J's k-d tree uses
    ids: {custom: 3151087651452266855}
    inputs: [point, lows, highs]
    tensorflow: null
    onnx: null
    lower: |
      p = view(point, [-1])
      reduce_norm2(where((p < view(lows, [-1])) & (p < view(highs, [-1])), p - 1, 0))
    notes:
      - It is not the true distance. ND4J counts only coordinates below the box, and measures them from 1.
    examples: ["op(floats(6), floats(6, low=0), floats(6, low=1))"]
