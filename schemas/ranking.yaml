# The places of the largest and smallest elements. Several axes are taken together, and indexed in C order.
version: 1
ops:
  - name: arg_over
    summary: the index of the first or the last maximum or minimum along axes
    internal: true
    inputs: [x]
    args:
      axes: axes = None
      keep: bool = False
      smallest: bool = False
      last: bool = False
    lower: |
      merged, axis, named = merge_axes(x, axes=axes)
      in_place = keep and len(named) == 1
      index = (ArgMin(merged, axis=axis, keepdims=in_place, select_last_index=last or None) if smallest else
               ArgMax(merged, axis=axis, keepdims=in_place, select_last_index=last or None))
      add_axes(index, axes=named) if keep and not in_place else index
    gradient: zero
    examples: ["op(floats(2, 3, 2), axes=[0, 2], keep=True, last=True)"]

  - name: argmax
    aliases: [imax]
    summary: the index of the first maximum along axes
    ids: {custom: -9118354311709293002, index_reduce: 0}
    inputs: [x]
    args: &index
      axes: axes = iArgs | inputs[1] | dimensions | None -- the axes to reduce, or None for all
      keep: bool = bArgs[0] | False -- whether the reduced axes stay, at size 1
      to: dtype = declared | dArgs[0] | "int64" -- the result's dtype
      family: str = family | "custom"
        -- the op family that the node was saved under; the custom op ignores `keep` when it reduces all axes
    # A legacy reduction's second flag marks the file format, and is always true.
    ignores: &format ["bArgs[1]"]
    tensorflow:
      - ArgMax(x, axis, *, output_type="int64"): |
          (argmax(x, axes=axis, to=output_type) if is_const(axis) else
           view(argmax(around_axis(x, axis), axes=[1], to=output_type), other_sizes(x, axis)))
    onnx: null
    lower: tensor(arg_over(x, axes=axes, keep=keep and (axes is not None or family != "custom")), to)
    gradient: zero
    notes: &scalar
      - Without axes the custom op gives a scalar, even with keepDims.
    examples: &reduced ["op(floats(2, 3))", "op(floats(2, 3, 2), axes=[0, -1])", "op(floats(2, 3), axes=[1], keep=True)"]

  - name: argmin
    aliases: [imin]
    summary: the index of the first minimum along axes
    ids: {custom: 5688141214554120868, index_reduce: 1}
    inputs: [x]
    args: *index
    ignores: *format
    tensorflow:
      - ArgMin(x, axis, *, output_type="int64"): |
          (argmin(x, axes=axis, to=output_type) if is_const(axis) else
           view(argmin(around_axis(x, axis), axes=[1], to=output_type), other_sizes(x, axis)))
    onnx: null
    lower: tensor(arg_over(x, axes=axes, keep=keep and (axes is not None or family != "custom"), smallest=True), to)
    gradient: zero
    notes: *scalar
    examples: *reduced

  - name: argamax
    aliases: [iamax]
    summary: the index of the first largest magnitude along axes
    ids: {custom: 3718031428373904046, index_reduce: 2}
    inputs: [x]
    args: *index
    ignores: *format
    tensorflow: null
    onnx: null
    lower: argmax(abs(x), axes=axes, keep=keep, to=to, family=family)
    gradient: zero
    notes:
      - &plain In M2.1, SDMath's iamax and iamin build plain argmax and argmin, and the file says so.
    examples: *reduced

  - name: argamin
    aliases: [iamin]
    summary: the index of the first smallest magnitude along axes
    ids: {custom: -530535302096945140, index_reduce: 3}
    inputs: [x]
    args: *index
    ignores: *format
    tensorflow: null
    onnx: null
    lower: |
      merged, axis, named = merge_axes(x, axes=axes)
      is_first = add_axes(iota(dim(merged, axis)), axes=span(1, ndim(merged) - axis)) == 0
      magnitudes = unmerge_axes(where(is_first, merged, abs(merged)), x, axes=named) if family == "custom" else abs(x)
      argmin(magnitudes, axes=axes, keep=keep, to=to, family=family)
    gradient: zero
    notes:
      - The custom op leaves the first element its sign, so the index is 0 whenever that is negative. beta7's iamin does not.
      - *plain
    examples: *reduced

  - name: first_index
    summary: the index of the first element along axes that meets one of ND4J's numbered conditions, or -1
    ids: {index_reduce: 4}
    inputs: [x]
    args: &condition
      axes: axes = inputs[1] | dimensions | None -- the axes to reduce, or None for all
      keep: bool = bArgs[0] | False -- whether the reduced axes stay, at size 1
      compare: float = tArgs[0] -- the number that the condition compares with
      epsilon: float = tArgs[1] -- the tolerance of conditions 0 and 1
      mode: int = tArgs[2] -- the condition's number, as match_condition_transform lists them
    ignores: *format
    tensorflow: null
    onnx: null
    lower: |
      met = match_condition_transform(x, compare=compare, epsilon=epsilon, mode=mode)
      where(any(met, axes=axes, keep=keep), arg_over(tensor(met, "int32"), axes=axes, keep=keep), -1)
    gradient: zero
    examples: &searched ["op(floats(4, 3), axes=[1], compare=1, epsilon=0, mode=3)"]

  - name: last_index
    summary: the index of the last element along axes that meets one of ND4J's numbered conditions, or -1
    ids: {index_reduce: 5}
    inputs: [x]
    args: *condition
    ignores: *format
    tensorflow: null
    onnx: null
    lower: |
      met = match_condition_transform(x, compare=compare, epsilon=epsilon, mode=mode)
      where(any(met, axes=axes, keep=keep), arg_over(tensor(met, "int32"), axes=axes, keep=keep, last=True), -1)
    gradient: zero
    examples: *searched

  - name: ismax
    aliases: [IsMax]
    summary: 1 at the first maximum along axes, and 0 elsewhere
    ids: {custom: -4891712725339708034}
    inputs: [x]
    args:
      axes: axes = iArgs | None -- the axes to reduce, or None for all
      to: dtype = declared | None -- the result's dtype
    tensorflow: null
    onnx: null
    lower: |
      merged, axis, named = merge_axes(x, axes=axes)
      first = arg_over(merged, axes=[axis], keep=True)
      places = add_axes(iota(dim(merged, axis)), axes=span(1, ndim(merged) - axis))
      tensor(unmerge_axes(first == places, x, axes=named), to or dtype(x))
    gradient: zero
    notes:
      - For a single row or column, ND4J reads only the first of the axes, and gives 1 everywhere if that has size 1.
        Here all the axes count.
    examples: ["op(floats(2, 3))", 'op(floats(2, 3, 2), axes=[0, 2], to="bool")', "op(floats(2, 3), axes=[0])"]

  - name: ranked
    summary: the indices of the k largest or smallest elements along the last axis, in order; the earlier wins a tie
    internal: true
    inputs: [x, k]
    args:
      smallest: bool = False
    lower: |
      count = view(tensor(k, "int64"), [1])
      full(dims(x)[:-1] + [0], to="int64") if same(k, 0) else TopK(x, count, largest=not smallest, outputs=2)[1]
    gradient: zero
    examples: ["op(floats(2, 4), 2)"]

  - name: top_k
    summary: the k largest elements along the last axis, and their indices
    ids: {custom: 6055899212189930910}
    inputs: [x]
    args:
      k: int = inputs[1] | None -- how many elements, where an input gives it
      integers: ints = iArgs | [1] -- [k], or [sorted, k], where no input gives k
      ordered: bool = bArgs[0] | None -- whether the largest comes first; if false, they stay in the order of x
    ignores: ["tArgs[0]"]
    tensorflow:
      - TopKV2(x, k, *, sorted=True, index_type="int32"): take_along(x, ranked(x, k), axis=-1), tensor(ranked(x, k), index_type)
      - TopK(x, *, k, sorted=True): take_along(x, ranked(x, k), axis=-1), tensor(ranked(x, k), "int32")
    onnx: null
    lower: {python: ranking.top_k}
    notes:
      - >-
        Ties follow ND4J, unless k is 1: a value that comes again after the first k elements is passed over, so the top 3 of
        [1, 5, 3, 5, 4, 2] are [5, 4, 3], and a sorted value has the index of its last occurrence. TensorFlow's op gives [5, 5, 4].
      - Unsorted, the elements stay in the order of x.
      - ND4J's TopK class stores (sorted, k), and the kernel reads k from the first. Here k is the one that was stated, with a warning.
    examples: ["op(floats(2, 5), k=3)", "op(floats(2, 5), k=2, ordered=False)", "op(floats(2, 5))"]

  - name: in_top_k
    summary: whether each row's target is among the indices that top_k gives
    ids: {custom: 6531916080428067904}
    inputs: [predictions, targets]
    args:
      k: int = iArgs[0] | inputs[2] -- how many of the best predictions count
    tensorflow:
      - InTopKV2(predictions, targets, k): &tensorflow_in_top_k |
          column = add_axes(tensor(targets, "int64"), axes=[1])
          exists = (column >= 0) & (column < dim(predictions, 1))
          # A sum, unlike a look-up, also works where there are no classes.
          own = sum_over(where(iota(dim(predictions, 1)) == column, predictions, 0), axes=[1], keep=True)
          decidable = all(exists, axes=[1]) & all(isfinite(predictions), axes=[1])
          decidable & (countNonZero(predictions > own, axes=[1]) < tensor(k, "int64"))
      - InTopK(predictions, targets, *, k): *tensorflow_in_top_k
    onnx: null
    lower: any(top_k(predictions, k=k)[1] == add_axes(tensor(targets, "int64"), axes=[1]), axes=[1])
    gradient: zero
    notes:
      - In TensorFlow all the classes that tie for the last place are in. In ND4J at most k classes are.
    examples: ["op(floats(3, 5), ints(3), k=2)"]

  - name: nth_element
    summary: the element at index n if the last axis were sorted
    ids: {custom: 7858149537324919803}
    inputs: [x, n]
    args:
      reverse: bool = iArgs[0] | False -- whether to count from the largest
    tensorflow:
      - NthElement(x, n, *, reverse=False): nth_element(x, n, reverse=reverse)
    onnx: null
    lower: take(take_along(x, ranked(x, n + 1, smallest=not reverse), axis=-1), -1, axis=-1)
    notes:
      - From a session's second run on, ND4J can mix the rows of a computed input. Here every run equals the first.
    examples: ["op(floats(2, 5), 1)", "op(floats(5), 3, reverse=True)"]

  - name: percentile
    summary: the element along axes at or near a percentile
    ids: {custom: -832180138476333257}
    inputs: [x]
    args:
      percent: float = tArgs[0] -- the percentile, from 0 to 100
      rounding: int = tArgs[1] | 2 -- between two elements, 0 takes the lower, 1 the higher and 2 the nearer
      keep: bool = tArgs[2] | False -- whether the reduced axes stay, at size 1
      axes: axes = iArgs | None -- the axes to reduce, or None for all
    tensorflow: null
    onnx: null
    lower: |
      is_valid = 0 <= percent <= 100 and rounding in [0, 1, 2]
      assert is_valid, "the percentile must be from 0 to 100, and the rounding 0, 1 or 2"
      merged, axis, named = merge_axes(x, axes=axes)
      # ND4J counts from the top, in float.
      place = tensor(dim(merged, axis) - 1, "float32") * (1 - percent / 100)
      rank = tensor(ceil(place) if rounding == 0 else floor(place) if rounding == 1 else round(place), "int64")
      result = nth_element(move_axis(merged, source=axis, to=-1), rank, reverse=True)
      add_axes(result, axes=named) if keep else result
    notes:
      - The rounding is 0 for the lower element, 1 for the higher and 2 for the nearest. It never interpolates.
    examples: ["op(floats(2, 6), percent=30, axes=[1])", "op(floats(2, 3), percent=50, rounding=0, keep=True)"]
