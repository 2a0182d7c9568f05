# Internal ops with numpy's meaning and no quirks. ND4J's ops are composed from them and so inherit their gradients.
# They come in adjoint pairs, which keeps gradients of gradients inside the table.
# A shape or a size can be an int, a scalar, a list of both, or a vector.
version: 1
ops:
  # --- Dtypes and new tensors

  - name: as_type
    summary: x in another dtype
    internal: true
    role: primitive
    inputs: [x]
    args:
      to: dtype -- the result's dtype
    lower: Cast(x, to=to)
    gradient:
      x: as_type(grad, to=dtype(x))
    examples: ['op(floats(2, 3), to="float64")']

  - name: detach
    summary: x, with no gradient passing through it
    internal: true
    role: primitive
    inputs: [x]
    lower: x
    gradient: zero
    examples: ["floats(2) * op(given([1.0, 2.0]))"]

  - name: full
    summary: a tensor of one number
    internal: true
    role: primitive
    inputs: [shape]
    args:
      value: number = 0 -- the value of every element
      to: dtype -- the result's dtype
    lower: ConstantOfShape(shape, value=like([value], tensor(0, to)))
    gradient: zero
    examples: ['op([2, 3], value=1.5, to="float32")']

  - name: full_like
    summary: one number in the shape and dtype of x
    internal: true
    role: primitive
    inputs: [x, value]
    lower: full(Shape(x), value=value, to=dtype(x))
    gradient: zero
    examples: ["op(floats(2, 3), 1.5)"]

  - name: iota
    summary: 0, 1, ... up to n, in int64
    internal: true
    role: primitive
    inputs: [n]
    lower: Range(0, tensor(n, "int64"), 1)
    gradient: zero
    examples: [op(given(4))]

  # --- Moving elements

  - name: view
    summary: x in another shape, where -1 is what remains
    internal: true
    role: primitive
    inputs: [x, shape]
    lower: |
      x, target = tensor(x), tensor(shape, "int64")
      # Without allowzero, ONNX reads a size of 0 as "the same as before".
      result = Reshape(x, target, allowzero=None if is_const(target) and 0 not in integers(target) else 1)
      x if known_shape(x) is not None and known_shape(x) == known_shape(result) else result
    gradient:
      x: view(grad, Shape(x))
      shape: zero
    examples: ["op(floats(2, 3), [3, -1])"]

  - name: add_axes
    summary: x with axes of size 1 at these places of the result
    internal: true
    role: primitive
    inputs: [x]
    args:
      axes: ints -- the places of the new axes in the result
    lower: Unsqueeze(tensor(x), axes) if axes else x
    gradient:
      x: drop_axes(grad, axes=axes)
    examples: ["op(floats(2, 3), axes=[0, -1])"]

  - name: drop_axes
    summary: x without these axes of size 1
    internal: true
    role: primitive
    inputs: [x]
    args:
      axes: ints -- the axes to remove
    lower: Squeeze(x, axes) if axes else x
    gradient:
      x: add_axes(grad, axes=axes)
    examples: ["op(floats(2, 1, 3), axes=[1])"]

  - name: reorder
    summary: x with its axes permuted
    internal: true
    role: primitive
    inputs: [x]
    args:
      perm: ints -- for each axis of the result, the axis of x that it is
    lower: |
      order = wrap(perm, len(perm))
      x if order == span(len(perm)) else Transpose(x, perm=order)
    gradient:
      x: reorder(grad, perm=inverse(wrap(perm, len(perm))))
    examples: ["op(floats(2, 3, 4), perm=[2, 0, 1])"]

  - name: move_axis
    summary: x with one axis moved and the others in order
    internal: true
    role: primitive
    inputs: [x]
    args:
      source: int -- the axis to move
      to: int -- its place in the result
    lower: |
      moved = wrap([source], x)
      others, place = without(span(ndim(x)), moved), wrap(to, x)
      reorder(x, perm=others[:place] + moved + others[place:])
    examples: ["op(floats(2, 3, 4), source=-1, to=1)"]

  - name: swap_last
    summary: x with its last two axes swapped
    internal: true
    role: primitive
    inputs: [x]
    lower: move_axis(x, source=-1, to=-2)

  - name: broadcast
    summary: x broadcast against a shape
    internal: true
    role: primitive
    inputs: [x, shape]
    lower: |
      x = tensor(x)
      result = Expand(x, shape)
      x if known_shape(x) is not None and known_shape(x) == known_shape(result) else result
    gradient:
      x: unbroadcast(grad, x)
      shape: zero
    examples: ["op(floats(2, 1), [4, 1, 3])"]

  - name: broadcast_like
    summary: x broadcast against the shape of another tensor
    internal: true
    role: primitive
    inputs: [x, model]
    lower: broadcast(x, Shape(model))
    examples: ["op(floats(1, 3), floats(2, 3))"]

  - name: unbroadcast
    summary: x summed down to the shape of a tensor that was broadcast to it
    internal: true
    role: primitive
    inputs: [x, model]
    lower: {python: primitives.unbroadcast}
    gradient:
      x: broadcast_like(grad, x)
      model: zero
    examples: ["op(floats(4, 2, 3), floats(1, 3))"]

  - name: join
    summary: tensors concatenated along an axis
    internal: true
    role: primitive
    inputs: [xs...]
    args:
      axis: int = 0 -- the axis to work along
    lower: Concat(*xs, axis=axis) if len(xs) > 1 else xs[0]
    gradient:
      xs: chop(grad, [dim(x, axis) for x in xs], axis=axis)
    examples: ["op(floats(2, 3), floats(1, 3), floats(3, 3))"]

  - name: chop
    summary: x cut along an axis into a list of pieces of these sizes
    internal: true
    role: primitive
    inputs: [x, sizes]
    args:
      axis: int = 0 -- the axis to work along
    lower: |
      lengths = entries(sizes)
      check_count(len(lengths), "pieces")
      assert lengths, "it cannot cut a tensor into no pieces"
      parts = Split(x, lengths, axis=wrap(axis, x), outputs=len(lengths)) if len(lengths) > 1 else None
      [assume(part, replaced(known_shape(x), axis, n)) for part, n in zip(parts, lengths)] if parts else [x]
    gradient:
      x: join(*grad, axis=axis)
      sizes: zero
    examples: ["op(floats(2, 5), [2, 3], axis=1)"]

  - name: pile
    summary: tensors stacked along a new axis
    internal: true
    role: primitive
    inputs: [xs...]
    args:
      axis: int = 0 -- the place of the new axis in the result
    lower: join(*[add_axes(x, axes=[axis]) for x in xs], axis=axis)

  - name: unpile
    summary: the list of x's slices along an axis
    internal: true
    role: primitive
    inputs: [x]
    args:
      axis: int = 0 -- the axis to work along
      count: int = None -- the number of slices, where the axis is dynamic
    lower: |
      length = const(dim(x, axis)) if count is None else count
      check_count(length, "pieces")
      parts = chop(x, [1] * length, axis=axis) if length else []
      [drop_axes(part, axes=[axis]) for part in parts]
    examples: ["op(floats(2, 3), axis=1)"]

  - name: narrow
    summary: x[start:stop:step] along one axis, as in Python
    internal: true
    role: primitive
    inputs: [x, start=None, stop=None]
    args:
      axis: int = 0 -- the axis to work along
      step: int = 1 -- the distance between the entries that are taken; a negative one runs backwards
    lower: |
      first = start if start is not None else 0 if step > 0 else -1
      last = stop if stop is not None else highest("int64") if step > 0 else lowest("int64")
      whole = step == 1 and same(first, 0) and (stop is None or same(stop, dim(x, axis)))
      x if whole else Slice(x, [first], [last], [axis], None if step == 1 else [step])
    gradient:
      x: put_sum(grad, narrow(iota(dim(x, axis)), start, stop, step=step), dim(x, axis), axis=axis)
      start: zero
      stop: zero
    examples: ["op(floats(2, 5), 1, -1, axis=1)", "op(floats(5, 2), step=-2)"]

  - name: pad_with
    summary: x with a constant before and after it on each axis; negative amounts crop
    internal: true
    role: primitive
    inputs: [x, before, after, value=None]
    lower: |
      pads = entries(before) + entries(after)
      x if same(pads, [0] * len(pads)) else Pad(x, pads, value)
    gradient:
      x: pad_with(grad, [-size for size in entries(before)], [-size for size in entries(after)])
      before: zero
      after: zero
      value: view(sum_over(grad * pad_with(zeroslike(x), before, after, 1)), Shape(value))
    examples: ["op(floats(2, 3), [1, 0], [2, -1], floats())"]

  # --- Indexing. Negative indices count from the end.

  - name: take
    summary: the slices of x at these indices along an axis
    internal: true
    role: primitive
    inputs: [x, indices]
    args:
      axis: int = 0 -- the axis to work along
    lower: Gather(x, indices, axis=axis)
    gradient:
      x: put_sum(grad, indices, dim(x, axis), axis=wrap(axis, x))
      indices: zero
    examples: ["op(floats(2, 4), given([[3, 0], [3, -2]]), axis=1)", "op(floats(3, 2), 1)"]

  - name: put_sum
    summary: the adjoint of take, where slices with the same index add up along an axis of this length
    internal: true
    role: primitive
    inputs: [slices, indices, length]
    args:
      axis: int = 0 -- the axis to work along
    lower: |
      at = wrap(axis, slices) if axis < 0 else axis
      outer, inner = dims(slices)[:at], dims(slices)[at + ndim(indices):]
      flat = view(slices, outer + [prod(dims(indices))] + inner)
      places = broadcast_like(view(tensor(indices), [-1] + [1] * len(inner)), flat)
      put_along(full(outer + [length] + inner, to=dtype(slices)), places, flat, axis=at, reduction="add")
    gradient:
      slices: take(grad, indices, axis=axis)
      indices: zero
      length: zero
    examples: ["op(floats(3, 2), given([1, 0, 1]), 4)"]

  - name: take_along
    summary: for each element of indices, the element of x at that index along an axis
    internal: true
    role: primitive
    inputs: [x, indices]
    args:
      axis: int = 0 -- the axis to work along
    lower: GatherElements(x, indices, axis=axis)
    gradient:
      x: put_along(zeroslike(x), indices, grad, axis=axis, reduction="add")
      indices: zero
    examples: ["op(floats(2, 3), given([[2, 2], [0, 1]]), axis=1)"]

  - name: put_along
    summary: x with updates added at these indices along an axis, or combined by another of ONNX's reductions
    internal: true
    role: primitive
    inputs: [x, indices, updates]
    args:
      axis: int = 0 -- the axis to work along
      reduction: str = "add" -- add, mul, max, min, or none to replace
    lower: ScatterElements(x, indices, updates, axis=axis, reduction=None if reduction == "none" else reduction)
    gradient:
      x: |
        assert reduction in ["add", "none"], "it has no gradient for this reduction"
        grad if reduction == "add" else put_along(grad, indices, zeroslike(updates), axis=axis, reduction="none")
      indices: zero
      updates: |
        assert reduction in ["add", "none"], "it has no gradient for this reduction"
        take_along(grad, indices, axis=axis)
    examples: ["op(floats(2, 3), given([[2, 2], [0, 1]]), floats(2, 2), axis=1)"]

  - name: where
    summary: x where the condition holds and y elsewhere, all three broadcast
    internal: true
    role: primitive
    inputs: [condition, x, y]
    lower: Where(condition, x, y)
    gradient:
      condition: zero
      x: unbroadcast(where(condition, grad, 0), x)
      y: unbroadcast(where(condition, 0, grad), y)
    examples: ["op(bools(2, 3), floats(2, 3), floats(3))"]

  # --- Reductions. Axes of None are every axis, and an empty list is none.

  - name: restore_axes
    summary: a reduction's result with the reduced axes of x back, at size 1
    internal: true
    role: primitive
    inputs: [reduced, x]
    args: &reduction
      axes: ints = None -- the axes to reduce, or None for all
      keep: bool = False -- whether the reduction kept its axes
    lower: reduced if keep or axes is None else add_axes(reduced, axes=wrap(axes, x))
    examples: ["op(floats(2), floats(2, 3), axes=[1])"]

  - name: sum_over
    summary: the sum along axes
    internal: true
    role: primitive
    inputs: [x]
    args: *reduction
    lower: x if axes == [] else ReduceSum(x, axes and wrap(axes, x), keepdims=keep)
    gradient:
      x: broadcast_like(restore_axes(grad, x, axes=axes, keep=keep), x)
    examples: &reduced ["op(floats(2, 3))", "op(floats(2, 3, 2), axes=[0, -1])", "op(floats(2, 3), axes=[1], keep=True)"]

  - name: mean_over
    summary: the mean along axes
    internal: true
    role: primitive
    inputs: [x]
    args: *reduction
    lower: x if axes == [] else ReduceMean(x, axes and wrap(axes, x), keepdims=keep)
    gradient:
      x: broadcast_like(restore_axes(grad / like(prod(dims(x, axes)), x), x, axes=axes, keep=keep), x)
    examples: *reduced

  - name: max_over
    summary: the maximum along axes; tied elements share its gradient
    internal: true
    role: primitive
    inputs: [x]
    args: *reduction
    lower: x if axes == [] else ReduceMax(x, axes and wrap(axes, x), keepdims=keep)
    gradient: &to_the_chosen
      x: |
        chosen = like(x == restore_axes(result, x, axes=axes, keep=keep), x)
        restore_axes(grad, x, axes=axes, keep=keep) * chosen / sum_over(chosen, axes=axes, keep=True)
    examples: *reduced

  - name: min_over
    summary: the minimum along axes; tied elements share its gradient
    internal: true
    role: primitive
    inputs: [x]
    args: *reduction
    lower: x if axes == [] else ReduceMin(x, axes and wrap(axes, x), keepdims=keep)
    gradient: *to_the_chosen
    examples: *reduced

  - name: prod_over
    summary: the product along axes
    internal: true
    role: primitive
    inputs: [x]
    args: *reduction
    lower: x if axes == [] else ReduceProd(x, axes and wrap(axes, x), keepdims=keep)
    gradient:
      x: |
        # The product of the other elements, found without dividing by a zero.
        safe, zeros = where(x == 0, 1, x), like(x == 0, x)
        other_zeros = sum_over(zeros, axes=axes, keep=True) - zeros
        others = where(other_zeros > 0, 0, prod_over(safe, axes=axes, keep=True) / safe)
        restore_axes(grad, x, axes=axes, keep=keep) * others
    examples: *reduced

  - name: running_sum
    summary: the cumulative sum along an axis
    internal: true
    role: primitive
    inputs: [x]
    args:
      axis: int = 0 -- the axis to work along
      exclusive: bool = False -- whether each element is left out of its own result
      reverse: bool = False -- whether to run from the end
    lower: CumSum(x, axis, exclusive=exclusive, reverse=reverse)
    gradient:
      x: running_sum(grad, axis=axis, exclusive=exclusive, reverse=not reverse)
    examples: ["op(floats(2, 3), axis=1, exclusive=True)"]

  # --- The operators that ND4J has no plain op for

  - name: product
    summary: the matrix product x @ y, as in numpy
    internal: true
    role: primitive
    inputs: [x, y]
    lower: MatMul(x, y)
    gradient:
      x: {python: primitives.product_gradient_x}
      y: {python: primitives.product_gradient_y}
    examples:
      - op(floats(2, 2, 3), floats(3, 4))
      - op(floats(1, 2, 3), floats(2, 3, 2))
      - op(floats(3), floats(2, 3, 2))
      - op(floats(2, 3), floats(3))

  - name: power
    summary: x ** y
    internal: true
    role: primitive
    inputs: [x, y]
    lower: Pow(like(x, y), y) if is_const(x) and ndim(x) == 0 else Pow(x, like(y, x))
    gradient:
      x: unbroadcast(where(like(y, x) == 0, 0, grad * y * x ** (y - 1)), x)
      y: |
        base = like(x, result)
        unbroadcast(grad * result * log(where(base > 0, base, 1)), y)
    examples: ["op(floats(2, 3, low=0.5), floats(3))", "op(floats(2, 3), 3)"]

  - name: floor_remainder
    summary: x % y, with the sign of y
    internal: true
    role: primitive
    inputs: [x, y]
    lower: |
      rest = Mod(x, y, fmod=is_float(x) or is_float(y))
      where((rest != 0) & ((rest < 0) ^ (like(y, rest) < 0)), rest + y, rest) if is_float(rest) else rest
    gradient:
      x: unbroadcast(grad, x)
      y: unbroadcast(-grad * (x // y), y)
    examples: ["op(floats(2, 3), floats(3, low=0.3, high=1))"]

  - name: floor_quotient
    summary: x // y, rounded down
    internal: true
    role: primitive
    inputs: [x, y]
    lower: |
      q = divide(x, y)
      Floor(q) if is_float(q) else q - like(x - q * y != x % y, q)
    gradient: zero
    examples: ["op(floats(2, 3), floats(3, low=0.3, high=1))", "op(ints(2, 3, low=-9), 2)"]

  - name: apply_activation
    summary: the activation that a field of a DL4J class holds, applied to x
    internal: true
    role: primitive
    inputs: [x]
    args:
      activation: activation -- an arg of that type, or the name of an op
    lower: {python: recurrence.apply_activation}
