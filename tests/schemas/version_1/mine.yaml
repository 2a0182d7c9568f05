# A user's file in format version 1. Never edit it: every release must open it as it is.
version: 1
ops:
  - name: swish
    summary: a steeper swish
    ids: {transform_strict: 43}
    inputs: [x]
    tensorflow: [Swish]
    onnx: null
    lower: x * Sigmoid(x * pi)
    gradient:
      x: |
        s = sigmoid(x * pi)
        grad * s + grad * pi * result * (1 - s)

  - name: scaled_sum
    aliases: [scaledsum]
    summary: a weighted sum along axes
    ids: {custom: null}
    inputs: [x, weights=None]
    args:
      scale: float = tArgs[0] | props.scale | 1.0
      axes: axes = dimensions | iArgs[0:] | None
      to: dtype = dArgs[0] | declared | None
    ignores: ["bArgs[0]"]
    tensorflow:
      - ScaledSum(x, axes, *, scale=1.0): scaled_sum(x, scale=scale, axes=axes)
      - ScaledSumGrad: {unsupported: it is a backward op}
    onnx: null
    dl4j: [com.example.ScaledSum]
    lower: |
      assert is_float(x), "it takes floats"
      tensor(sum_over(x if weights is None else x * weights, axes=axes) * scale, to)
    notes: [A note.]
    examples: ["op(floats(2, 3), floats(3), scale=2.5, axes=[1])"]

  - name: halves
    summary: the two halves of the joined inputs
    internal: true
    inputs: [xs...]
    lower: |
      whole = join(*xs, axis=-1)
      middle = dim(whole, -1) // 2
      narrow(whole, 0, middle, axis=-1), narrow(whole, middle, axis=-1)
    emits: [Concat, Slice]

  - name: every_primitive
    summary: calls each op that users' rules can rely on
    internal: true
    inputs: [x]
    lower: |
      a = drop_axes(add_axes(view(x, [-1, 3]), axes=[0]), axes=[0])
      b = swap_last(move_axis(reorder(a, perm=[1, 0]), source=0, to=1))
      c = pile(*unpile(join(*chop(b, [1, 2], axis=0), axis=0), axis=0), axis=1)
      d = take(pad_with(c, [0, 1], [0, 0], 0), iota(3), axis=1) + put_sum(c, iota(3), 3, axis=1)
      places = full(dims(x), value=1, to="int64")
      e = put_along(d, places, take_along(d, places, axis=1), axis=1, reduction="add")
      f = unbroadcast(broadcast(broadcast_like(running_sum(e, axis=1), x), [2, 1, 1]), x)
      g = restore_axes(mean_over(f, axes=[1]), f, axes=[1]) + max_over(x) + min_over(x) + prod_over(x, keep=True)
      where(x > 0, g, full_like(x, 2)) ** 2 + as_type(detach(x) * 0, to=dtype(x)) + x % 5 + x // 5 + x @ take(x, 0) @ g
