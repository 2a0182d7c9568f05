# TensorFlow takes axes as tensors, which a model may compute. A rank is known all the same, so these ops reshape x until
# the axis that matters has a fixed place.
version: 1
ops:
  - name: around_axis
    internal: true
    summary: x with three axes, which are all before the named one, that one, and all after it
    inputs: [x, axis]
    lower: |
      at, places, sizes = view(tensor(axis, "int64"), []) % ndim(x), iota(ndim(x)), tensor(dims(x), "int64")
      view(x, [prod_over(where(places < at, sizes, 1)), take(sizes, at), prod_over(where(places > at, sizes, 1))])
    examples: ["op(floats(2, 3, 2), given(-2))"]

  - name: back_from_axis
    internal: true
    summary: y, which was computed from around_axis(x, axis), in the shape of x with its own size on that axis
    inputs: [y, x, axis]
    lower: |
      is_named = iota(ndim(x)) == view(tensor(axis, "int64"), []) % ndim(x)
      view(y, where(is_named, dim(y, 1), tensor(dims(x), "int64")))
    examples: ["op(floats(1, 4, 3), floats(2, 3), given(0))"]

  - name: named_axes
    internal: true
    summary: for each axis of x, whether it is among these
    inputs: [x, axes]
    lower: sum_over(tensor(view(tensor(axes, "int64"), [-1, 1]) % ndim(x) == iota(ndim(x)), "int64"), axes=[0]) > 0
    gradient: zero
    examples: ["op(floats(2, 3), given([-1]))"]

  - name: other_sizes
    internal: true
    summary: the sizes of x without those of these axes
    inputs: [x, axes]
    lower: |
      assert None not in static(axes), "the number of its axes, and so the rank of its result, is known only at run time"
      others = assume(positions(~named_axes(x, axes)), [ndim(x) - prod(static(axes))])
      take(tensor(dims(x), "int64"), others)
    gradient: zero
    examples: ["op(floats(2, 3), given([-1]))"]

  - name: reduced_over
    internal: true
    summary: x reduced along computed axes, by sum, prod, max, min, mean, norm, any or all
    inputs: [x, axes]
    args:
      how: str
      keep: bool = False
    lower: |
      sizes, is_named = tensor(dims(x), "int64"), named_axes(x, axes)
      kept = where(is_named, 1, sizes)
      # Each axis becomes a pair, of which the second is reduced. One of the two has the size 1.
      pairs, odd = view(x, view(pile(kept, where(is_named, sizes, 1), axis=1), [-1])), span(1, 2 * ndim(x), 2)
      y = (sum_over(pairs, axes=odd) if how == "sum" else
           prod_over(pairs, axes=odd) if how == "prod" else
           max_over(pairs, axes=odd) if how == "max" else
           min_over(pairs, axes=odd) if how == "min" else
           any(pairs, axes=odd) if how == "any" else
           all(pairs, axes=odd) if how == "all" else
           like(reduce_norm2(pairs, axes=odd), x) if how == "norm" else
           reduce_mean(pairs, axes=odd) if is_float(x) else
           integer_mean(pairs, axes=odd))
      y if keep else view(y, other_sizes(x, axes))
    examples: ["op(floats(2, 3, 2), given([0, -1]), how='sum')", "op(floats(2, 3), given(1), how='mean', keep=True)"]

  - name: permuted
    internal: true
    summary: x with its axes in an order that may be computed
    inputs: [x, perm]
    lower: permute(x, perm) if is_const(perm) else gathered_in_order(x, tensor(perm, "int64") % ndim(x))
    examples: ["op(floats(2, 3), [1, 0])"]

  - name: gathered_in_order
    internal: true
    summary: x with its axes in a computed order, element by element
    inputs: [x, perm]
    lower: |
      axes, sizes = span(ndim(x)), take(tensor(dims(x), "int64"), perm)
      strides = take(tensor([prod(dims(x)[at + 1:]) for at in axes], "int64"), perm)
      offsets = [add_axes(iota(take(sizes, at)) * take(strides, at), axes=without(axes, [at])) for at in axes]
      take(view(x, [-1]), total(offsets))
    examples: ["op(floats(2, 3, 4), given([2, 0, 1], 'int64'))"]

  - name: reversed_along
    internal: true
    summary: x with those axes reversed whose flag is set
    inputs: [x, flags]
    lower: |
      axes, strides = span(ndim(x)), [prod(dims(x)[at + 1:]) for at in span(ndim(x))]
      places = [where(take(flags, at), size - 1 - iota(size), iota(size)) for at, size in enumerate(dims(x))]
      take(view(x, [-1]), total([add_axes(places[at] * strides[at], axes=without(axes, [at])) for at in axes]))
    examples: ["op(floats(2, 3), given([False, True]))"]

  - name: joined_along
    internal: true
    summary: tensors joined along an axis that may be computed
    inputs: [axis, xs...]
    lower: |
      (concat(*xs, axis=chosen_axis(axis)) if is_const(axis) else
       back_from_axis(join(*[around_axis(x, axis) for x in xs], axis=1), xs[0], axis))
    examples: ["op(given(-1), floats(2, 3), floats(2, 1))"]

  - name: gathered_along
    internal: true
    summary: the slices of x at these indices along a computed axis; the first axes of both go together
    inputs: [x, indices, axis]
    args:
      batch_dims: int = 0
    lower: |
      batch, rank = batch_dims + ndim(indices) if batch_dims < 0 else batch_dims, ndim(x)
      at, added = view(tensor(axis, "int64"), []) % rank, dims(indices)[batch:]
      rows, groups = around_axis(x, axis), prod(dims(x)[:batch])
      grouped = view(rows, [groups, dim(rows, 0) // greatest(groups, 1), *dims(rows)[1:]])
      picked = batched_gather(grouped, view(indices, [groups, prod(added)]), 2, batch_dims=1)
      places = iota(rank - 1 + len(added))
      sources = where(places < at, places, where(places < at + len(added), places - at + rank, places - len(added) + 1))
      view(picked, take(tensor(dims(x) + added, "int64"), sources))
    examples: ["op(floats(2, 3, 2), given([[2, 0]]), given(1))"]

  - name: batched_gather
    internal: true
    summary: the slices of x at these indices along a constant axis; the first axes of both go together
    inputs: [x, indices, axis]
    args:
      batch_dims: int = 0
    lower: {python: slicing.batched_gather}
    examples: ["op(floats(2, 3), given([[2], [0]]), 1, batch_dims=1)"]
