# Ops that make a tensor from a few numbers.
version: 1
ops:
  - name: fill
    summary: a tensor of this shape, filled with one value
    ids: {custom: null}
    inputs: [shape, filler=None]
    args:
      value: number = tArgs[0] | iArgs[0] | None
      to: dtype = declared | dArgs[0] | None
    tensorflow:
      - Fill(shape, filler, *, index_type="int32"): fill(shape, filler)
    onnx: ConstantFill
    lower: |
      assert filler is not None or value is not None, "it has no value to fill with"
      one = view(tensor(filler, to), []) if filler is not None else like(value, tensor(0, to or "float32"))
      sizes = view(tensor(shape, "int64"), [-1])
      full(sizes, value=one, to=dtype(one)) if is_const(one) and dtype(one) != "string" else broadcast(one, sizes)
    examples: ["op(given([2, 3]), value=1.5)", "op([2, 3], floats())"]

  - name: ones_as
    summary: ones in the shape of x
    ids: {custom: null}
    inputs: [x]
    args:
      to: dtype = declared | dArgs[0] | None
    tensorflow: [OnesLike, Ones]
    onnx: null
    lower: full(Shape(x), value=1, to=to or dtype(x))
    gradient: zero

  - name: create
    summary: zeros of this shape
    ids: {custom: null}
    inputs: [shape]
    args:
      to: dtype = declared | iArgs[1] | dArgs[0] | "float32"
    # The order in memory, and whether to clear it. ND4J's constructors write both twice.
    ignores: [iArgs, bArgs, dArgs]
    tensorflow:
      - Empty(shape, *, dtype, init=False): create(shape, to=dtype)
    onnx: null
    lower: full(view(tensor(shape, "int64"), [-1]), to=to)
    gradient: zero
    notes:
      - Where ND4J and TensorFlow are told to leave the memory as it is, the result is zeros too.
    examples: ["op(given([2, 3]))"]

  - name: range
    summary: start, start + delta, ... up to a limit
    ids: {custom: null}
    inputs: [bounds...]
    args:
      listed: any = iArgs | tArgs | None
      to: dtype = declared | dArgs[0] | None
    tensorflow:
      - Range(start, limit, delta): {python: creation.steps_up_to}
    onnx: Range
    lower: {python: creation.nd4j_range}
    notes:
      - ND4J adds the element of a last, partial step only if it is nearer to 0 than the limit, so range(5, 0, -2) is [5, 3]. That is kept. A TensorFlow graph gets [5, 3, 1].
    examples: ["op(listed=[3.9, -1.0, -0.75])", "op(given(1), given(8), given(2))", "op(given(4))"]

  - name: onehot
    summary: a new axis that is on at each index and off elsewhere
    ids: {custom: null}
    inputs: [indices, length=None, on_input=None, off_input=None]
    args:
      axis: int = iArgs[0] | -1
      depth: int = iArgs[1] | None
      on_value: number = tArgs[0] | 1
      off_value: number = tArgs[1] | 0
      to: dtype = declared | dArgs[0] | None
    tensorflow:
      - OneHot(indices, depth, on, off, *, axis=-1): onehot(indices, depth, on, off, axis=axis)
    onnx: null
    lower: {python: creation.onehot}
    notes:
      - A negative index gives a row that is all off, where ONNX's OneHot counts from the end.
    examples: ["op(ints(2, 3, low=-1), depth=4)", "op(ints(2, 3), given(4), floats(), floats(), axis=1)"]
