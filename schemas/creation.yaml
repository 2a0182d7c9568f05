# Ops that make a tensor from a few numbers.
version: 1
ops:
  - name: fill
    summary: a tensor of this shape, filled with one value
    ids: {custom: 4728028352487367199}
    inputs: [shape, filler=None]
    args:
      value: number = tArgs[0] | iArgs[0] | None -- the value, unless a second input gives it
      to: dtype = declared | dArgs[0] | None -- the result's dtype
    tensorflow:
      - Fill(shape, filler, *, index_type="int32"): fill(shape, filler)
    onnx: ConstantFill
    lower: |
      assert filler is not None or value is not None, "it has no value to fill with"
      one = view(tensor(filler, to), []) if filler is not None else like(value, tensor(0, to or "float32"))
      sizes = view(tensor(shape, "int64"), [-1])
      full(sizes, value=one, to=dtype(one)) if is_const(one) and dtype(one) != "string" else broadcast(one, sizes)
    examples: ["op(given([2, 3]), value=1.5)", "op([2, 3], floats())"]

  - name: fill_as
    aliases: [fill_like, filllike]
    summary: one value in the shape and dtype of x
    ids: {custom: -5345578850253395664}
    inputs: [x]
    args:
      value: number = tArgs[0] | iArgs[0] -- the value of every element
    tensorflow: null
    onnx: null
    lower: full_like(x, like(value, x))
    gradient: zero
    examples: ["op(floats(2, 3), value=1.5)"]

  - name: ones_as
    summary: ones in the shape of x
    ids: {custom: 5179517524149332758}
    inputs: [x]
    args:
      to: dtype = declared | dArgs[0] | None -- the result's dtype
    tensorflow: [OnesLike, Ones]
    onnx: null
    lower: full(Shape(x), value=1, to=to or dtype(x))
    gradient: zero

  - name: create
    summary: zeros of this shape
    ids: {custom: 966861051037548366}
    inputs: [shape]
    args:
      to: dtype = declared | iArgs[1] | dArgs[0] | "float32" -- the result's dtype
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
    ids: {custom: -2908151965930864627}
    inputs: [bounds...]
    args:
      listed: any = iArgs | tArgs | None -- [limit], [start, limit] or [start, limit, delta], unless inputs give them
      to: dtype = declared | dArgs[0] | None -- the result's dtype
    tensorflow:
      - Range(start, limit, delta): {python: creation.steps_up_to}
      - RaggedRange(start, limit, delta, *, Tsplits="int64"): |
          extent = view(limit - start, [-1])
          counts = maximum(tensor(Ceil(extent / delta) if is_float(extent) else -(-extent // delta), "int64"), 0)
          splits = running_sum(join(tensor([0]), counts))
          length = take(splits, -1)
          # A value's row is the number of rows that have ended before it.
          endings = put_sum(ones_as(counts), narrow(splits, 1), length + 1)
          row = running_sum(narrow(endings, 0, -1))
          steps = like(iota(length) - take(splits, row), extent)
          first, step = [take(broadcast_like(each, counts), row) for each in (start, delta)]
          tensor(splits, Tsplits), first + steps * step
    onnx: Range
    lower: {python: creation.nd4j_range}
    notes:
      - ND4J adds the element of a last, partial step only if it is nearer to 0 than the limit, so range(5, 0, -2) is [5, 3]. That is kept. A TensorFlow graph gets [5, 3, 1].
    examples: ["op(listed=[3.9, -1.0, -0.75])", "op(given(1), given(8), given(2))", "op(given(4))"]

  - name: lin_space
    summary: evenly spaced numbers from start to stop, both included
    ids: {custom: -6905312940393000269}
    inputs: [start=None, stop=None, number=None]
    args:
      ends: floats = tArgs[:2] | None -- the first and the last number, unless inputs give them
      count: int = iArgs[0] | None -- how many numbers, unless an input gives it
      to: dtype = declared | dArgs[0] | None -- the result's dtype
    tensorflow: [LinSpace]
    onnx: null
    lower: |
      is_stated = ends is not None and len(ends) == 2 and count is not None
      assert number is not None or is_stated, "it needs a start, a stop and a number of elements"
      start, stop, number = (*ends, count) if number is None else (start, stop, number)
      to = to or dtype(start)
      real = "float32" if is_float(to) and to != "float64" and not is_const([start, stop, number]) else "float64"
      first, last = [view(tensor(each, real), []) for each in (start, stop)]
      length = view(tensor(number, "int64"), [])
      step = (last - first) / tensor(maximum(length - 1, 1), real)
      tensor(first + tensor(iota(length), real) * step, to)
    examples: ["op(ends=[1, 2.5], count=4)", "op(floats(), floats(), given(5))", "op(floats(), floats(), 1)"]

  - name: linspace_random
    summary: evenly spaced numbers, by their ends or by a step; nothing about it is random
    ids: {random: 4}
    inputs: []
    args:
      start: float = tArgs[0] -- the first number
      stop: float = tArgs[1] -- the last number, if the step is 0
      step: float = tArgs[2] | 0 -- the distance between the numbers, or 0 to end at `stop`
      count: int = props.length -- how many numbers
      to: dtype = declared | "float32" -- the result's dtype
    tensorflow: null
    onnx: null
    lower: lin_space(ends=[start, start + step * (count - 1) if step else stop], count=count, to=to)
    examples: ["op(start=1, stop=3, count=5)", "op(start=1, stop=1, step=0.5, count=3)"]

  - name: eye
    summary: identity matrices; the sizes are the rows, the columns, and then the batch axes
    ids: {custom: 2721386255603005257}
    inputs: [vectors...]
    args:
      sizes: ints = iArgs | [] -- the rows, the columns and the batch axes, unless inputs give them
      to: dtype = declared | tArgs[0] | dArgs[0] | "float32" -- the result's dtype
    tensorflow: null
    onnx: null
    lower: |
      given = [size for vector in vectors for size in entries(tensor(vector))] or sizes
      # The first may be the code of an order, 'c' or 'f', negated.
      given = given[1:] if same(given[:1], [-99]) or same(given[:1], [-102]) else given
      assert given, "it has no size"
      rows, columns = given[:2] if len(given) > 1 else given * 2
      matrix = tensor(add_axes(iota(rows), axes=[1]) == iota(columns), to)
      broadcast(matrix, [*given[2:], rows, columns]) if len(given) > 2 else matrix
    gradient: zero
    examples: ["op(sizes=[3])", "op(given([2, 3]), given([2]))"]

  - name: tri
    summary: a matrix of ones on and below a diagonal
    ids: {custom: -3786110957201783957}
    inputs: []
    args:
      rows: int = iArgs[0] -- the number of rows
      columns: int = iArgs[1] | None -- the number of columns, or None for a square
      diagonal: int = iArgs[2] | 0 -- which diagonal, where 0 is the main one and 1 the next above it
      to: dtype = declared | dArgs[0] | "float32" -- the result's dtype
    tensorflow: null
    onnx: null
    lower: tensor(iota(rows if columns is None else columns) <= add_axes(iota(rows) + diagonal, axes=[1]), to)
    notes:
      - M2.1 leaves the zeros unwritten, so from a graph's second run on they hold earlier values. Here they are zeros.
    examples: ["op(rows=3, columns=4, diagonal=-1)"]

  - name: min_max_datatype
    summary: the minimum (0) or the maximum (1) of a dtype
    ids: {custom: -6216523480755883646}
    inputs: []
    args:
      of: dtype = iArgs[0] -- the dtype that is asked about
      is_maximum: bool = iArgs[1] -- whether to give the maximum, not the minimum
    tensorflow: null
    onnx: null
    lower: {python: creation.dtype_limit}
    notes:
      - As in ND4J, the minimum of float16, float32 and float64 is the smallest positive normal number, and that of int64 is 1.
    examples: ['op(of="float32", is_maximum=False)', 'op(of="int32", is_maximum=True)']

  - name: sequence_mask
    summary: for each length, a row whose first that many entries are true
    ids: {custom: 6785941878278885726}
    inputs: [lengths, width=None]
    args:
      # Beside a width input, the first integer is a dtype, which the file declares anyway.
      stated: int = iArgs[0] | 0 -- the least width of the rows, unless a second input gives it
      to: dtype = declared | dArgs[0] | iArgs[1] | "bool" -- the result's dtype
    tensorflow: null
    onnx: null
    lower: |
      counts = tensor(lengths, "int64")
      longest = max_over(join(view(counts, [-1]), view(tensor(stated if width is None else width, "int64"), [1])))
      tensor(iota(longest) < add_axes(counts, axes=[-1]), to)
    gradient: zero
    notes:
      - The rows are as long as the longest length if that exceeds the stated width, so their size is dynamic.
      - ND4J scrambles the mask when a width input does not exceed the longest length. Here it is always the mask.
    examples: ["op(given([1, 4, 0]), stated=2)", "op(given([[1], [2]]), 3)"]

  - name: onehot
    summary: a new axis that is on at each index and off elsewhere
    ids: {custom: 4246906727757770108}
    inputs: [indices, length=None, on_input=None, off_input=None]
    args:
      axis: int = iArgs[0] | -1 -- the place of the new axis in the result
      depth: int = iArgs[1] | None -- the size of the new axis, unless an input gives it
      on_value: number = tArgs[0] | 1 -- the value at each index, unless an input gives it
      off_value: number = tArgs[1] | 0 -- the value elsewhere, unless an input gives it
      to: dtype = declared | dArgs[0] | None -- the result's dtype
    tensorflow:
      - OneHot(indices, depth, on, off, *, axis=-1): onehot(indices, depth, on, off, axis=axis)
    onnx: null
    lower: {python: creation.onehot}
    notes:
      - A negative index gives a row that is all off, where ONNX's OneHot counts from the end.
    examples: ["op(ints(2, 3, low=-1), depth=4)", "op(ints(2, 3), given(4), floats(), floats(), axis=1)"]
