# TensorFlow's lookup tables. The reader finds what a table holds, and gives it to each lookup as constants.
version: 1
ops:
  - name: map_keys
    summary: for each string or integer the int64 that stands beside it in two constant vectors; the keys are distinct
    internal: true
    inputs: [x, keys, values]
    args:
      default: int -- what other keys give
    lower: |
      assert is_const(keys) and is_const(values), "the keys of its table are computed, and ONNX needs them constant"
      is_text = dtype(x) == "string" or dim(keys, 0) == 0
      assert is_text or is_integer(x), f"the keys of its table are {dtype(x)}, and must be strings or integers"
      map_text(x, keys, values, default=default) if is_text else ml.LabelEncoder(tensor(x, "int64"), keys_int64s=tensor(keys, "int64"), values_int64s=values, default_int64=default)
    examples:
      - op(given([3, 9]), tensor([9, 5]), tensor([0, 1]), default=-1)
      - op(given(["b", "z"]), tensor(["a", "b"]), tensor([4, 7]), default=-1)

  - name: find_in_table
    summary: for each key its row of values, or the default; places is 0, 1, 2 and so on, one for each key
    internal: true
    inputs: [x, default, keys, values, places=None]
    lower: |
      is_plain = dtype(values) == "int64" and ndim(values) == 1 and is_const(values) and is_const(default) and ndim(default) == 0
      map_keys(x, keys, values, default=int(default)) if is_plain else find_rows(map_keys(x, keys, iota(dim(keys, 0)) if places is None else places, default=dim(keys, 0)), default, values)
    examples:
      - op(given(["b", "z"]), tensor(-1), tensor(["a", "b"]), tensor([4, 7]))
      - op(given([7, 0]), tensor("?"), tensor([4, 7]), tensor(["a", "b"]), tensor([0, 1]))

  - name: find_rows
    summary: the rows of values at these places, and the default for the place after the last
    internal: true
    inputs: [places, default, values]
    # A mutable table may take a default for each key.
    lower: |
      row = dims(values)[1:]
      is_shared = ndim(default) <= len(row)
      spare = Expand(default, [1] + row) if is_shared else Reshape(default, [-1] + row)
      own = places if is_shared else where(places < dim(values, 0), places, places + Reshape(iota(dim(spare, 0)), dims(places)))
      Gather(Concat(values, spare, axis=0), own)
    examples:
      - op(given([2, 0]), tensor([0.5, 0.5]), tensor([[1.0, 2.0], [3.0, 4.0]]))
      - op(given([2, 0, 2]), given([5, 6, 7]), tensor([1, 2]))
