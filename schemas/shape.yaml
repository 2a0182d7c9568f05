# Ops that report a shape, or rearrange all the elements of their inputs.
version: 1
ops:
  # --- Sizes

  - name: shape_of
    aliases: [shape]
    summary: the shape of x as a vector
    ids: {custom: 2143541193762479137}
    inputs: [x]
    args:
      to: dtype = declared | iArgs[0] | dArgs[0] | "int64" -- the result's dtype
    ignores: ["bArgs[0]"]
    tensorflow:
      - Shape(x, *, out_type="int32"): shape_of(x, to=out_type)
    onnx: null
    lower: tensor(Shape(x), to)
    gradient: zero

  - name: shapes_of
    aliases: [shape_n]
    summary: the shape of each input
    ids: {custom: -7811050214456474635}
    inputs: [xs...]
    args:
      to: dtype = declared | "int64" -- the result's dtype
    ignores: ["bArgs[0]"]
    tensorflow:
      - ShapeN(*xs, out_type="int32"): shapes_of(*xs, to=out_type)
    onnx: null
    lower: |
      [shape_of(x, to=to) for x in xs]
    gradient: zero
    examples: ["op(floats(2, 3), floats(4))"]

  - name: size
    summary: the number of elements
    ids: {custom: -75345778418677111}
    inputs: [x]
    args:
      to: dtype = declared | dArgs[0] | "int64" -- the result's dtype
    tensorflow:
      - Size(x, *, out_type="int32"): size(x, to=out_type)
    onnx: null
    lower: tensor(Size(x), to)
    gradient: zero

  - name: size_at
    summary: the size of one axis
    ids: {custom: 4378408147070923538}
    inputs: [x]
    args:
      axis: int = iArgs[0] -- the axis to measure
    tensorflow: null
    onnx: null
    lower: Gather(Shape(x), axis)
    gradient: zero
    examples: ["op(floats(2, 3), axis=0)", "op(floats(2, 3), axis=-1)"]

  - name: rank
    summary: the number of axes
    ids: {custom: 3402386919082903651}
    inputs: [x]
    ignores: ["bArgs[0]"]
    tensorflow: [Rank]
    onnx: null
    lower: tensor(Size(Shape(x)), "int32")
    gradient: zero

  - name: broadcast_dynamic_shape
    summary: the shape that two shapes broadcast to
    ids: {custom: -8782906387528083697}
    inputs: [first, second]
    tensorflow: [BroadcastArgs]
    onnx: null
    lower: |
      length = greatest(dim(first, 0), dim(second, 0))
      a = pad_with(first, [length - dim(first, 0)], [0], 1)
      b = pad_with(like(second, first), [length - dim(second, 0)], [0], 1)
      where(a == 1, b, a)
    gradient: zero
    examples: ["op(given([4, 1]), given([2, 1, 0]))"]

  - name: evaluate_reduction_shape
    summary: the shape that reducing along axes leaves of a shape
    ids: {custom: 301583329748959739}
    inputs: [shape, axes]
    args:
      keep: bool = bArgs[0] | False -- whether the reduced axes stay, at size 1
      at_least_matrix: bool = bArgs[1] | False -- whether a shape of fewer than two axes is filled up with ones
    tensorflow: null
    onnx: null
    lower: |
      sizes = entries(tensor(shape))
      reduced = wrap(integers(axes) or None, len(sizes))
      left = [1 if axis in reduced else size for axis, size in enumerate(sizes) if keep or axis not in reduced]
      ones = [1] * (2 - len(left)) if at_least_matrix else []
      tensor(ones + left if 0 in reduced else left + ones, "int64")
    gradient: zero
    examples: ["op(given([2, 3, 4]), [1], keep=True)", "op(given([2, 3, 4]), [0, -1])"]

  # --- The same elements in the same order

  - name: reshape
    summary: x in another shape, where -1 is what remains
    ids: {custom: -299234276746112594}
    inputs: [x, shape=None]
    args:
      sizes: ints = iArgs | []
        -- the new shape, unless a second input gives it. A leading -99 or -102 is ND4J's mark of C or Fortran order
    ignores: ["dArgs[0]"]
    tensorflow: [Reshape]
    onnx: Reshape
    lower: |
      # The first size may be the code of an order, 'c' or 'f', negated.
      stated = shape if shape is not None else sizes[1:] if sizes[:1] in [[-99], [-102]] else sizes
      given = tensor(stated, "int64")
      target = given if len(known_shape(given) or []) == 1 else view(given, [-1])
      known = const(target) if is_const(target) else []
      # Beside a 0, ONNX cannot tell what remains. ND4J and TensorFlow leave the zeros of both shapes out.
      rest = prod([size or 1 if is_const(size) else maximum(size, 1) for size in dims(x)]) // prod(without(known, [0, -1])) if 0 in known and -1 in known else None
      view(x, target if rest is None else [rest if size == -1 else size for size in known])
    notes:
      - A size of 0 is literal, where ONNX's Reshape copies the input's size by default.
      - The order marker that may lead the sizes, -99 for C or -102 for Fortran, has no effect on the values.
    examples: ["op(floats(2, 3, 2), sizes=[-99, -1, 6])", "op(floats(2, 3), given([3, -1]))"]

  - name: reshapeas
    aliases: [reshape_as]
    summary: x in the shape of another tensor
    ids: {custom: -6292733106667028438}
    inputs: [x, model]
    tensorflow: null
    onnx: null
    lower: view(x, Shape(model))
    examples: ["op(floats(2, 6), floats(2, 3, 2))"]

  - name: flatten_2d
    summary: x as a matrix whose columns are the axes from this one on
    ids: {custom: 2973169810598020602}
    inputs: [x]
    args:
      axis: int = iArgs[0] -- the first axis that goes into the columns
    tensorflow: null
    onnx: Flatten
    lower: Flatten(x, axis=axis)
    gradient:
      x: view(grad, Shape(x))
    examples: ["op(floats(2, 3, 2), axis=1)", "op(floats(2, 3, 2), axis=-1)"]

  - name: expand_dims
    summary: x with a new axis of size 1
    ids: {custom: -8080222229918371936}
    inputs: [x, place=None]
    args:
      axis: int = iArgs[0] | None -- the place of the new axis in the result
    tensorflow: [ExpandDims]
    onnx: null
    lower: |
      (add_computed_axis(x, place) if axis is None and not is_const(place) else
       add_axes(x, axes=[0 if known_shape(x) == [] else chosen_axis(place, axis=axis)]))
    notes:
      - ND4J returns a 1 x 1 matrix as it is. Here it gets its third axis like any other.
    examples: ["op(floats(2, 3), axis=1)", "op(floats(2, 3), -1)", "op(floats(2, 3), given(-2))"]

  - name: squeeze
    summary: x without these axes of size 1, or without all such
    ids: {custom: -4185894553452368588}
    inputs: [x, places=None]
    args:
      axes: ints = iArgs | [] -- the axes to remove, unless a second input gives them
    tensorflow:
      - Squeeze(x, *, squeeze_dims=[]): squeeze(x, axes=squeeze_dims)
    onnx: null
    lower: {python: layout.squeeze}
    notes:
      - An axis longer than 1 stays, as in ND4J. A dynamic axis that is named must be 1 when the model runs.
    examples: ["op(floats(2, 1, 3, 1), axes=[1, 2, -1])"]

  # --- Axes in another order

  - name: permute
    summary: x with its axes in this order, or reversed
    ids: {custom: 3578359525807851459}
    inputs: &permuted [x, order=None]
    args: &permutation
      perm: ints = iArgs | None
        -- for each axis of the result, the axis of x that it is, unless a second input gives them
    tensorflow: null
    onnx: null
    lower: reorder(x, perm=order if order is not None else perm or span(ndim(x))[::-1])
    examples: ["op(floats(2, 3, 4), perm=[2, 0, 1])", "op(floats(2, 3), [1, 0])"]

  - name: transpose
    summary: x with its axes reversed, or in a given order
    ids: {custom: 8782090717916368722}
    inputs: *permuted
    args: *permutation
    ignores: ["dArgs[0]"]
    tensorflow:
      - Transpose(x, perm): permuted(x, perm)
    onnx: Transpose
    lower: permute(x, order, perm=perm)
    examples: ["op(floats(2, 3, 4))"]

  # --- Joining and splitting

  - name: concat
    aliases: [concat_v2, concatv2]
    summary: tensors joined along an axis
    ids: {custom: 1715560391506571477}
    inputs: [xs...]
    args:
      axis: int = iArgs[0] | 0 -- the axis to join along
      axis_is_last_input: bool = bArgs[0] | False -- whether the last input is the axis, not a tensor to join
    ignores: ["dArgs[0]"]
    tensorflow:
      - Concat(axis, *xs): joined_along(axis, *xs)
      - ConcatV2(*xs): joined_along(xs[-1], *xs[:-1])
    onnx: Concat
    lower: |
      parts = xs[:-1] if axis_is_last_input else xs
      assert parts, "it has nothing to join"
      along = chosen_axis(xs[-1]) if axis_is_last_input else axis
      parts = [add_axes(x, axes=[0]) if known_shape(x) == [] else tensor(x) for x in parts]
      # ND4J's empty array has no shape of its own, and arrives as an empty vector.
      filled = [x for x in parts if known_shape(x) is None or (static(x) != [0] and static(x)[wrap(along, x)] != 0)]
      join(*(filled or parts[:1]), axis=along)
    notes:
      - A scalar counts as a vector of one element.
    examples: ["op(floats(2, 3), floats(2, 1), axis=-1)", "op(floats(), floats(2), 0, axis_is_last_input=True)"]

  - name: ParallelConcat
    summary: tensors joined along their first axis
    ids: {custom: 1715560391506571477}
    inputs: [xs...]
    args:
      axis: int = iArgs[0] | 0 -- the axis to join along
    tensorflow:
      - ParallelConcat(*xs, shape=None): concat(*xs)
    onnx: null
    lower: concat(*xs, axis=axis)
    examples: ["op(floats(1, 3), floats(1, 3))"]

  - name: stack
    aliases: [pack, Pack]
    summary: tensors joined along a new axis
    ids: {custom: 9101379130389407332}
    inputs: [xs...]
    args:
      axis: int = iArgs[0] | 0 -- the place of the new axis in the result
    ignores: ["dArgs[0]"]
    tensorflow:
      - Pack(*xs, axis=0): pile(*xs, axis=axis)
      - Stack(*xs, axis=0): pile(*xs, axis=axis)
      - stack: {unsupported: "ND4J declares this name, but it is a Python function that TensorFlow saves as Pack"}
    onnx: null
    lower: pile(*xs, axis=axis)
    examples: ["op(floats(2, 3), floats(2, 3), axis=-1)"]

  - name: parallel_stack
    summary: tensors joined along a new first axis
    ids: {custom: 8911945170400196024}
    inputs: [xs...]
    tensorflow: null
    onnx: null
    lower: pile(*xs)
    examples: ["op(floats(2, 3), floats(2, 3))"]

  - name: flatten
    summary: the elements of every input in one vector, in C or Fortran order
    ids: {custom: 8755413861808033354}
    inputs: [xs...]
    args:
      order: int = iArgs[0] | 99 -- 99 for C order and 102 for Fortran order, the codes of c and f
    tensorflow: null
    onnx: null
    lower: |
      assert order in [99, 102], f"its order is {order}, which is the code of neither 'c' nor 'f'"
      concat(*[view(permute(x) if order == 102 else x, [-1]) for x in xs])
    notes:
      - ONNX's Flatten gives a matrix, and is ND4J's flatten_2d.
    examples: ["op(floats(2, 3), floats(2))", "op(floats(2, 3, 2), floats(2, 2), order=102)"]

  - name: unstack
    aliases: [unpack]
    summary: the slices of x along an axis
    ids: {custom: 4588445601148041552}
    inputs: [x]
    args:
      axis: int = iArgs[0] | 0 -- the axis to take apart
      count: int = outputs | None -- the number of slices, where the axis is dynamic
    ignores: ["iArgs[1]"]
    tensorflow:
      - Unpack(x, *, num, axis=0): unpile(x, axis=axis, count=num)
      - Unstack(x, *, num, axis=0): unpile(x, axis=axis, count=num)
    onnx: null
    lower: unpile(x, axis=axis, count=static(x)[axis] or count)
    examples: ["op(floats(2, 3), axis=1)"]

  - name: split
    summary: x cut along an axis into equal pieces
    ids: {custom: -6503169550824489376}
    inputs: [x, place=None]
    args:
      count: int = iArgs[0] -- the number of pieces
      axis: int = iArgs[1] | None -- the axis to cut, unless an input gives it
    tensorflow:
      - Split(axis, x, *, num_split): |
          (split(x, count=num_split, axis=axis) if is_const(axis) else
           [back_from_axis(each, x, axis) for each in split(around_axis(x, axis), count=num_split, axis=1)])
    onnx: null
    lower: |
      # ND4J takes the two inputs in either order.
      x, place = (place, x) if place is not None and known_shape(x) in [[], [1], [1, 1]] else (x, place)
      along = chosen_axis(place, axis=axis)
      length = dim(x, along)
      check_count(count, "pieces")
      divides = count > 0 and (not is_const(length) or length % count == 0)
      assert divides, f"axis {along} of {known_shape(x)} does not divide into {count} equal pieces"
      chop(tensor(x), [length // count if is_const(length) else Div(length, count)] * count, axis=along)
    notes:
      - Of two inputs, the first that has a single element is the axis.
    examples: ["op(floats(2, 6), count=3, axis=1)", "op(floats(4, 2), 0, count=2)"]

  - name: split_v
    summary: x cut along an axis into pieces of these sizes, where -1 is what remains
    ids: {custom: 6685109673265229343}
    inputs: [x, sizes, place=None]
    args:
      axis: int = iArgs[0] | None -- the axis to cut, unless an input gives it
    # The number of pieces, which the sizes tell.
    ignores: ["iArgs[1:3]"]
    tensorflow:
      - SplitV(x, sizes, axis, *, num_split): |
          lengths = assume(sizes, [num_split])
          (split_v(x, lengths, axis=axis) if is_const(axis) else
           [back_from_axis(each, x, axis) for each in split_v(around_axis(x, axis), lengths, axis=1)])
    onnx: null
    lower: {python: layout.split_v}
    notes:
      - Sizes that add up to less than the axis leave its end out.
      - ND4J cannot differentiate it.
    examples:
      - op(floats(2, 6), [1, -1, 2], axis=1)
      - op(floats(5, 2), [1, 2])
      - op(floats(2, 6), given([-1, 2]), -1)

  # --- Copies

  - name: broadcast_to
    summary: x broadcast to a shape
    ids: {custom: 5141070553064678996}
    inputs: [x, shape]
    tensorflow: [BroadcastTo]
    onnx: null
    lower: broadcast(x, view(shape, [-1]))
    notes:
      - ND4J cannot differentiate it.
    examples: ["op(floats(3, 1), [2, 3, 4])"]

  - name: tile_to_shape
    summary: x repeated as a whole until it has this shape
    ids: {custom: -376100478170097319}
    inputs: [x]
    args:
      shape: ints = iArgs -- the result's shape
    tensorflow: null
    onnx: null
    lower: |
      ranked = add_axes(x, axes=span(len(shape) - ndim(x)))
      view(tile(ranked, divide(tensor(shape), Shape(ranked))), shape)
    examples: ["op(floats(2, 3), shape=[2, 4, 3])"]

  - name: tile
    summary: x repeated as a whole along each axis
    ids: {custom: 7414662159914840920}
    inputs: [x, multiples=None]
    args:
      repeats: ints = iArgs | [] -- the number of copies along each axis, unless a second input gives them
    ignores: ["bArgs[0]"]
    tensorflow: [Tile]
    onnx: Tile
    lower: |
      given = repeats if multiples is None or (repeats and len(repeats) == ndim(x)) else multiples
      vector = view(tensor(given, "int64"), [-1])
      count = static(vector)[0]
      fits = known_shape(x) is None or count in [ndim(x), None]
      assert fits, f"it has {count} repeats for a tensor of rank {ndim(x)}"
      x if is_const(vector) and const(vector) == [1] * count else Tile(x, vector)
    gradient:
      x: |
        given = repeats if multiples is None or len(repeats) == ndim(x) else multiples
        counts = entries(assume(view(tensor(given, "int64"), [-1]), [ndim(x)]))
        copies = view(grad, [size for pair in zip(counts, dims(x)) for size in pair])
        sum_over(copies, axes=span(0, 2 * ndim(x), 2))
      multiples: zero
    examples: ["op(floats(2, 3), repeats=[2, 3])", "op(floats(2, 3), given([1, 2]))"]

  - name: repeat
    summary: each slice of x along an axis repeated, all alike or each by its own count
    ids: {custom: 3532399240321599531}
    inputs: [x]
    args:
      repeats: ints = iArgs[:-1] -- one count for all slices, or one for each
      axis: int = iArgs[-1] -- the axis of the slices
    tensorflow: null
    onnx: Repeat
    lower: |
      assert repeats and least(*repeats) >= 0, "a number of repeats is missing or negative"
      length = dim(x, axis)
      fits = len(repeats) == 1 or not is_const(length) or length == len(repeats)
      assert fits, f"it has {len(repeats)} repeats for an axis of size {length}"
      sources = (Div(iota(length * repeats[0]), repeats[0]) if len(repeats) == 1 else
                 join(*[full([count], value=at, to="int64") for at, count in enumerate(repeats)]))
      take(x, sources, axis=axis)
    examples: ["op(floats(2, 3), repeats=[2], axis=0)", "op(floats(2, 3), repeats=[1, 3, 2], axis=-1)"]

  - name: meshgrid
    summary: each vector spread over the grid of all; cartesian swaps the first two axes
    ids: {custom: -9046274688859278403}
    inputs: [xs...]
    args:
      cartesian: bool = iArgs[0] | True -- whether the first two axes are swapped, as by numpy's indexing="xy"
    tensorflow: null
    onnx: null
    lower: |
      vectors = [view(like(x, xs[0]), [-1]) for x in xs]
      places = [1, 0, *span(2, len(xs))] if cartesian and len(xs) > 1 else span(len(xs))
      grid = [dim(vectors[place], 0) for place in places]
      [broadcast(add_axes(vector, axes=without(places, [place])), grid) for vector, place in zip(vectors, places)]
    notes:
      - ND4J's gradient is wrong for a cartesian grid. This one is the function's derivative.
    examples: ["op(floats(2), floats(3), floats(4))", "op(floats(2), floats(3), cartesian=False)"]

  # --- Padding

  - name: pad
    summary: x extended on each axis by a constant (mode 0), a reflection (1) or a symmetric copy (2)
    ids: {custom: 3562692701058070261}
    inputs: [x, paddings, filler=None]
    args:
      mode: int = iArgs[0] | 0
        -- 0 pads with a constant, 1 with a reflection and 2 with a reflection that repeats the edge
      value: number = tArgs[0] | 0 -- the constant, unless a third input gives it
    tensorflow: [Pad, PadV2]
    onnx: null
    lower: {python: layout.pad}
    notes:
      - The paddings are a row of (before, after) for each axis, where ONNX lists all the befores first.
      - ND4J's gradient is wrong in modes 1 and 2. This one is the function's derivative.
    examples:
      - op(floats(2, 3), [[1, 0], [2, 1]], value=1.5)
      - op(floats(2, 3), given([[1, 0], [2, 1]]), floats())
      - op(floats(3, 4), [[1, 2], [3, 0]], mode=1)
      - op(floats(2, 3), given([[2, 1], [0, 3]]), mode=2)

  - name: mirror_pad
    summary: x extended on each axis by a reflection, or by a symmetric copy that repeats the edge
    ids: {custom: -4328164048363110460}
    inputs: [x, paddings]
    args:
      symmetric: bool = iArgs[0] | False -- whether the reflection repeats the edge
    ignores: ["bArgs[0]"]
    tensorflow:
      - MirrorPad(x, paddings, *, mode): mirror_pad(x, paddings, symmetric=mode == "SYMMETRIC")
    onnx: null
    lower: pad(x, paddings, mode=2 if symmetric else 1)
    notes:
      - Its modes are 0 and 1, where pad's are 1 and 2.
    examples: ["op(floats(3, 4), [[1, 2], [3, 0]])", "op(floats(2, 3), [[2, 1], [0, 3]], symmetric=True)"]

  # --- Ops that ND4J declares but cannot compute

  - name: set_shape
    summary: x, meant to be given another shape in place
    ids: {custom: -4566770203844992070}
    inputs: [x, shape]
    tensorflow: null
    onnx: null
    unsupported: in a graph, ND4J returns only as many elements of x as the shape has entries; use reshape

  - name: broadcastgradientargs
    aliases: [BroadcastGradientArgs]
    summary: the axes along which each of two shapes is broadcast
    ids: {broadcast: 0, custom: -8895701919772096501}
    inputs: [first, second]
    tensorflow: null
    onnx: null
    unsupported: ND4J's native op is not implemented, and its Java class cannot be saved

  # --- What these ops share

  - name: chosen_axis
    summary: the axis that an arg names, or else the first entry of a constant input, or else 0
    internal: true
    inputs: [place=None]
    args:
      axis: int = None
    lower: |
      named = [axis] if axis is not None else [0] if place is None else integers(place)
      assert named, "it needs an axis, but is given an empty array"
      named[0]
    examples: ["ints(2) + op([1])"]

  - name: add_computed_axis
    summary: x with a new axis of size 1, at a place that is known only at run time
    internal: true
    inputs: [x, place]
    lower: |
      at, axes = view(tensor(place, "int64"), []) % (ndim(x) + 1), iota(ndim(x) + 1)
      view(x, where(axes < at, tensor([*dims(x), 1]), where(axes > at, [1, *dims(x)], 1)))
    examples: ["op(floats(2, 3), given(-2))"]
