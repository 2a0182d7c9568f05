# Internal ops for what DL4J's layers do in Java rather than with an op of ND4J.
version: 1
ops:
  # --- Plumbing

  - name: dl4j_same
    summary: x itself, where a layer needs a value of its own
    internal: true
    inputs: [x]
    lower: x

  - name: dl4j_each_same
    summary: the list of a vertex's inputs; the reader hangs a refusal on this node
    internal: true
    inputs: [xs...]
    lower: xs
    examples: ["op(floats(2, 3), floats(2))"]

  - name: dl4j_captured_input
    summary: x itself, which must have the sizes that a layer was captured for
    internal: true
    inputs: [x]
    args:
      sizes: ints -- -1 for an open axis
      layer: str = ""
    lower: |
      due = ["?" if size < 0 else size for size in sizes]
      assert ndim(x) == len(sizes), f"it was captured for an input of the shape {due}, but gets one of rank {ndim(x)}"
      fits = every([size < 0 or found in [None, size] for size, found in zip(sizes, static(x))])
      assert fits, f"it was captured for an input of the shape {due}, but gets {static(x)}"
      unsure = some([size >= 0 and found == None for size, found in zip(sizes, static(x))])
      warned = warn(f"layer '{layer}' was captured for an input of the shape {due}, and takes no other") if unsure else None
      # The graph may hold those sizes as numbers. A reshape makes any other fail, instead of giving wrong values.
      view(x, [found if size < 0 else size for size, found in zip(sizes, dims(x))]) if unsure else x
    examples: ["op(floats(2, 3), sizes=[-1, 3])"]

  - name: dl4j_ones_mask
    summary: the mask that DL4J gives a SameDiff layer when there is none
    internal: true
    inputs: [x]
    args:
      time_axis: int = 2
    lower: |
      rest = [dim(x, time_axis)] if ndim(x) == 3 else [1] * (ndim(x) - 1)
      full([dim(x, 0)] + rest, value=1, to=dtype(x))
    gradient: zero
    examples: ["op(floats(2, 3, 4))", "op(floats(2, 3))"]

  - name: dl4j_warn_if_sequence
    summary: x itself, with a warning if it has rank 3
    internal: true
    inputs: [x]
    args:
      warning: str = ""
      or_image: bool = False -- whether a higher rank warns too
    lower: |
      warned = warn(warning) if ndim(x) == 3 or (or_image and ndim(x) > 3) else None
      x
    examples: ["op(floats(2, 3))"]

  - name: dl4j_size
    summary: the size of an axis, as an int64 scalar
    internal: true
    inputs: [x]
    args:
      axis: int
    lower: tensor(dim(x, axis), "int64")
    gradient: zero
    examples: ["op(floats(2, 3), axis=0)"]

  - name: dl4j_per_channel
    summary: a vector, shaped to run along axis 1 of x
    internal: true
    inputs: [vector, x]
    lower: |
      assert ndim(x) > 1, "the normalizer needs data with a batch axis and a feature axis"
      assert static(x)[1] in [None, dim(vector, 0)], "the normalizer was fitted on another number of features"
      view(vector, [-1] + [1] * (ndim(x) - 2))
    examples: ["op(floats(3, open=[]), given([[[1.0], [2.0], [3.0]]]))"]

  # --- Shapes

  - name: dl4j_flatten
    summary: each example as one row
    internal: true
    inputs: [x]
    lower: x if ndim(x) == 2 else Flatten(x, axis=1)
    gradient:
      x: view(grad, Shape(x))
    examples: ["op(floats(2, 3, 2))"]

  - name: dl4j_unflatten
    summary: each row in the shape of an example
    internal: true
    inputs: [x]
    args:
      sizes: ints
    lower: |
      assert static(x)[1] in [None, prod(sizes)], "its preprocessor's sizes do not fit the length of the rows"
      assume(view(x, [-1] + sizes), [dim(x, 0)] + sizes)
    examples: ["op(floats(2, 6), sizes=[3, 2])"]

  - name: dl4j_merge_leading
    summary: x with its first two axes as one
    internal: true
    inputs: [x]
    lower: view(x, [-1] + dims(x)[2:])
    examples: ["op(floats(2, 3, 2))"]

  - name: dl4j_split_leading
    summary: rows that run time step by time step, as [time, batch, features]
    internal: true
    inputs: [x, batch]
    lower: view(x, [-1, batch, dim(x, 1)])
    examples: ["op(floats(6, 2), 3)"]

  - name: dl4j_split_like
    summary: x with its first axis split into the first two of another tensor
    internal: true
    inputs: [x, model]
    lower: view(x, dims(model)[:2] + dims(x)[1:])
    examples: ["op(floats(2, 3), given([[1.0], [2.0]]))"]

  - name: dl4j_reshape
    summary: x in another shape, with its elements taken by rows or by columns
    internal: true
    inputs: [x]
    args:
      sizes: ints
      by_columns: bool = False
    lower: |
      turned = view(reorder(x, perm=span(ndim(x))[::-1]), sizes[::-1]) if by_columns else None
      reorder(turned, perm=span(len(sizes))[::-1]) if by_columns else view(x, sizes)
    examples: ["op(floats(2, 6), sizes=[-1, 2, 3], by_columns=True)"]

  - name: dl4j_stack
    summary: batches one after another; at this rank, the shorter are first padded with zeros along the last axis
    internal: true
    inputs: [xs...]
    args:
      padded_rank: int
    lower: |
      uneven = every([ndim(x) == padded_rank for x in xs]) and some([not same(dim(x, -1), dim(xs[0], -1)) for x in xs])
      longest = max_over(tensor([dim(x, -1) for x in xs], "int64")) if uneven else None
      zeros = [0] * padded_rank
      join(*[pad_with(x, zeros, zeros[1:] + [longest - dim(x, -1)]) if uneven else x for x in xs], axis=0)
    examples: ["op(floats(2, 3, 2, open=[2]), floats(2, 3, 4, open=[2]), padded_rank=3)"]

  - name: dl4j_unstack
    summary: one of `count` equal parts of the batch
    internal: true
    inputs: [x]
    args:
      index: int
      count: int
    lower: |
      size = dim(x, 0) // count
      narrow(x, index * size, (index + 1) * size)
    examples: ["op(floats(4, 3), index=1, count=2)"]

  # --- Masks: [batch, 1] for rows, [batch, time] for sequences, and for images their own rank, with axes of size 1

  - name: dl4j_masked
    summary: x times its mask
    internal: true
    inputs: [x, mask]
    args:
      time_axis: int = 2
    lower: |
      missing = [3 - time_axis] if ndim(x) == 3 else span(2, ndim(x))
      x * (add_axes(mask, axes=missing) if ndim(mask) < ndim(x) else mask)
    examples: ["op(floats(2, 3, 2), given([[1.0, 0.0], [1.0, 1.0]]))"]

  - name: dl4j_masked_sequence
    summary: x times its mask if it is a sequence, as a normalizer leaves it
    internal: true
    inputs: [x, mask]
    lower: dl4j_masked(x, mask) if ndim(x) == 3 else x
    examples: ["op(floats(2, 3, 2), given([[1.0, 0.0], [1.0, 1.0]]))"]

  - name: dl4j_nonzero
    summary: 1 where x is not 0, in the dtype of x
    internal: true
    inputs: [x]
    lower: like(x != 0, x)
    gradient: zero

  - name: dl4j_mask_of
    summary: 1 for the steps of a sequence at which any channel differs from the value
    internal: true
    inputs: [x]
    args:
      value: float = 0
      axis: int = 1
    lower: max_over(like(x != value, x), axes=[axis])
    gradient: zero
    examples: ["op(floats(2, 3, 2))"]

  - name: dl4j_spread_mask
    summary: an image's mask at the image's height and width
    internal: true
    inputs: [mask, x]
    lower: broadcast(mask, [1, 1] + dims(x)[2:])
    examples: ["op(floats(1, 1, 2, 1), given([[[[1.0, 2.0], [3.0, 4.0]]]]))"]

  - name: dl4j_thin_mask
    summary: a spread mask with a height or width of 1 again where the original has one
    internal: true
    inputs: [mask, original]
    lower: |
      ends = [where(tensor(dim(original, at), "int64") == 1, 1, tensor(dim(mask, at), "int64")) for at in [2, 3]]
      narrow(narrow(mask, 0, ends[0], axis=2), 0, ends[1], axis=3)
    examples: ["op(floats(1, 1, 2, 2), given([[[[1.0], [0.0]]]]))"]

  - name: dl4j_last_step
    summary: each sequence's last step, or the last that its mask keeps
    internal: true
    inputs: [x, mask=None]
    args:
      axis: int = 2
    lower: |
      last = None if mask is None else max_over(tensor(mask != 0, "int64") * iota(dim(mask, 1)), axes=[1], keep=True)
      places = None if mask is None else broadcast(add_axes(last, axes=[2]), replaced(dims(x), axis, 1))
      take(x, -1, axis=axis) if mask is None else drop_axes(take_along(x, places, axis=axis), axes=[axis])
    examples: ["op(floats(2, 3, 2))", "op(floats(2, 2, 3), given([[1.0, 0.0], [1.0, 1.0]]), axis=1)"]

  - name: dl4j_reverse_steps
    summary: sequences from their end; under a mask only the kept steps trade places, and the others are 0
    internal: true
    inputs: [x, mask=None]
    lower: narrow(x, axis=2, step=-1) if mask is None else dl4j_reverse_kept(x, tensor(mask != 0, "int64"))
    examples: ["op(floats(2, 3, 2))", "op(floats(2, 2, 3), given([[1.0, 0.0, 1.0], [1.0, 1.0, 0.0]]))"]

  - name: dl4j_reverse_kept
    summary: dl4j_reverse_steps under a mask of integers that are 0 or 1
    internal: true
    inputs: [x, kept]
    # The n-th kept step from the end takes the n-th from the start. Dropped steps all write to place 0.
    lower: |
      from_start, from_end = [running_sum(kept, axis=1, reverse=each) * kept for each in [False, True]]
      blank = pad_with(zeroslike(kept), [0, 0], [0, 1])
      places = put_along(blank, from_start, iota(dim(kept, 1)) * kept, axis=1, reduction="none")
      sources = add_axes(take_along(places, from_end, axis=1), axes=[1])
      take_along(x, broadcast_like(sources, x), axis=2) * add_axes(like(kept, x), axes=[1])
    examples: ['op(floats(1, 2, 3, open=[]), ints(1, 3, low=0, high=2, dtype="int64"))']

  # --- Layers

  - name: dl4j_relu
    summary: x from the threshold up and slope * (x - threshold) below, capped at a limit
    internal: true
    inputs: [x]
    args:
      threshold: float = 0
      slope: float = 0
      limit: float = None
    lower: |
      leaky = leakyrelu(x, alpha=slope) if slope else relu(x)
      uncapped = where(x >= threshold, x, (x - threshold) * slope) if threshold else leaky
      uncapped if limit is None else minimum(uncapped, limit)
    examples: ["op(floats(2, 3), threshold=0.5, slope=0.2, limit=1.5)", "op(floats(2, 3), slope=0.2)"]

  - name: dl4j_ones_plane
    summary: ones in the spatial shape of x, for one example and one channel
    internal: true
    inputs: [x]
    lower: full([1, 1] + dims(x)[2:], value=1, to="float32")
    gradient: zero
    examples: ["op(floats(2, 3, 4))"]

  - name: dl4j_with_zero_padding
    summary: pooled maxima as if the padding were 0, given how many cells of the input each window covered
    internal: true
    inputs: [maxima, covered]
    args:
      kernel: ints
    lower: where(covered < prod(kernel) - 0.5, relu(maxima), maxima)
    examples: ["op(floats(2, 3), given([1.0, 2.0, 2.0]), kernel=[2])"]

  - name: dl4j_global_pool
    summary: the max, average, sum or pnorm along axes, by default those after the channels, of what a mask keeps
    internal: true
    inputs: [x, mask=None]
    args:
      kind: str
      axes: ints = []
      p: int = 2
      keep: bool = False
    lower: |
      assert ndim(x) > 2, f"global pooling takes an array of rank 3 or more, but gets one of rank {ndim(x)}"
      assert kind in ["max", "average", "sum", "pnorm"], f"there is no global pooling of the kind {kind}"
      over = axes or span(2, ndim(x))
      missing = [2 if axes == [1] else 1] if ndim(x) == 3 else span(2, ndim(x))
      cells = add_axes(mask, axes=missing) if mask is not None and ndim(mask) < ndim(x) else mask
      kept = x if mask is None else where(cells == 0, -inf, x) if kind == "max" else x * cells
      pooled = (max_over(kept, axes=over, keep=keep) if kind == "max"
                else sum_over(abs(kept) ** p, axes=over, keep=keep) ** (1 / p) if kind == "pnorm"
                else mean_over(kept, axes=over, keep=keep) if kind == "average" and mask is None
                else sum_over(kept, axes=over, keep=keep))
      # DL4J counts the mask's own cells, also where one of them stands for a whole row of an image.
      counts = sum_over(cells, axes=span(1, ndim(cells))) if kind == "average" and mask is not None else None
      pooled if counts is None else pooled / view(counts, [-1] + [1] * (ndim(pooled) - 1))
    examples:
      - op(floats(2, 3, 2, 2), kind="pnorm", p=3)
      - op(floats(2, 3, 2), given([[1.0, 0.0], [1.0, 1.0]]), kind="max", keep=True)
      - op(floats(2, 3, 2), given([[1.0, 0.0], [1.0, 1.0]]), kind="average")

  - name: dl4j_misaligned_pool
    summary: global pooling of a sequence that is shorter than its mask, whose cells are dealt out row by row
    internal: true
    inputs: [x, mask]
    args:
      kind: str
      p: int = 2
      keep: bool = False
    lower: |
      cells = view(narrow(view(mask, [-1]), 0, dim(x, 0) * dim(x, 2)), [dim(x, 0), dim(x, 2)])
      pooled = dl4j_global_pool(x, cells, kind="sum" if kind == "average" else kind, p=p, keep=keep)
      counts = view(sum_over(mask, axes=[1]), [-1] + [1] * (ndim(pooled) - 1))
      pooled / counts if kind == "average" else pooled
    examples: ['op(floats(2, 3, 2), given([[1.0, 0.0, 1.0], [1.0, 1.0, 0.0]]), kind="average")']

  - name: dl4j_row_softmax
    summary: a softmax along an axis; if that has size 1, with a warning, and if `faulty` over all of x
    internal: true
    inputs: [x]
    args:
      axis: int = -1
      faulty: bool = False
      warning: str = None
    lower: |
      single = static(x)[axis] == 1
      warned = warn(warning) if single and warning else None
      whole, rows = view(softmax(view(x, [-1])), dims(x)), softmax(x, axis=axis)
      rows if not faulty else whole if single else rows if is_const(dim(x, axis)) else where(dim(x, axis) == 1, whole, rows)
    examples: ["op(floats(2, 3))", "op(floats(3, 1, open=[0]), faulty=True)"]

  - name: dl4j_unit_norm
    summary: x over its Euclidean norm along axes, by default all but the batch, or over `least` if that is more
    internal: true
    inputs: [x]
    args:
      axes: ints = []
      least: float
    lower: x / maximum(reduce_norm2(x, axes=axes or span(1, ndim(x)), keep=True), least)
    examples: ["op(floats(2, 3, 2), least=0.001)"]

  # The releases that have this step lessen the sum of squares by a skewness term, with an integer square root.
  - name: dl4j_batch_standardize
    summary: x less its batch's mean, over its batch's sample deviation, or only one of the two
    internal: true
    inputs: [x]
    args:
      centre: bool = True
      scale: bool = True
    lower: |
      centred = x - mean_over(x, axes=[0], keep=True)
      count = like(dim(x, 0), x)
      second = sum_over(centred * centred, axes=[0], keep=True)
      third = sum_over(cube(centred), axes=[0], keep=True)
      skew = where(second > 0, square(floor(sqrt(count)) * third) / cube(second), 0)
      corrected = (second - skew / count) / (count - 1)
      y = centred if centre else x
      y / (sqrt(where(corrected < 0, second / count, corrected)) + 0.00001) if scale else y
    examples: ["op(floats(3, 2))"]

  - name: dl4j_locally_connected
    summary: each patch of x times its own matrix of w[patches, channels * kernel, out], for an output of these sizes
    internal: true
    inputs: [x, w]
    args:
      kernel: ints
      strides: ints
      sizes: ints
      # The patches are taken column by column, though the results are laid down row by row.
      by_columns: bool = False
    lower: {python: layers.locally_connected}
    examples:
      - op(floats(2, 2, 4, 3), floats(4, 8, 2, open=[]), kernel=[2, 2], strides=[2, 1], sizes=[2, 2], by_columns=True)

  - name: dl4j_patch_products
    summary: x[batch, channels, cells] at places[patches, kernel], each patch times its matrix; gives [batch, out, patches]
    internal: true
    inputs: [x, places, w]
    # With the channels last, Gather copies a run of them at a time.
    lower: |
      rows = view(take(swap_last(x), places, axis=1), [-1, dim(places, 0), dim(w, 1)])
      by_channel = view(w, [dim(w, 0), -1, dim(places, 1), dim(w, 2)])
      reorder(reorder(rows, perm=[1, 0, 2]) @ view(reorder(by_channel, perm=[0, 2, 1, 3]), dims(w)), perm=[1, 2, 0])
    examples: ["op(floats(2, 2, 3), [[0, 1], [1, 2]], floats(2, 4, 3, open=[]))"]

  - name: dl4j_squash
    summary: capsules along the last axis, shrunk to a length below 1
    internal: true
    inputs: [x]
    lower: |
      squared = sum_over(x * x, axes=[-1], keep=True)
      x * (squared / ((squared + 1) * sqrt(squared + 0.00001)))

  - name: dl4j_votes
    summary: each capsule of x[batch, voters, width] through its own matrix of w[voters, votes, width]
    internal: true
    inputs: [x, w]
    # One product for each voter, whatever the batch.
    lower: reorder(reorder(x, perm=[1, 0, 2]) @ swap_last(w), perm=[1, 0, 2])
    examples: ["op(floats(2, 3, 2), floats(3, 4, 2, open=[]))"]

  - name: dl4j_routing_turn
    summary: the capsules and the next agreement, from votes[batch, capsules, voters, width] and the agreement with each
    internal: true
    inputs: [votes, agreement, bias=None]
    # Softmax itself is slow on a short inner axis.
    lower: |
      shares = exp(agreement - detach(max_over(agreement, axes=[-3], keep=True)))
      sums = swap_last(shares / sum_over(shares, axes=[-3], keep=True)) @ votes
      capsules = dl4j_squash(sums if bias is None else sums + add_axes(bias, axes=[-2]))
      capsules, agreement + votes @ swap_last(capsules)
    examples: ["op(floats(2, 2, 3, 2), floats(2, 2, 3, 1))"]

  - name: dl4j_route
    summary: routing by agreement, from votes[batch, voters, capsules, width] to capsules
    internal: true
    inputs: [votes, bias=None]
    args:
      turns: int
    lower: {python: layers.route}
    examples: ["op(floats(2, 3, 2, 2), floats(2, 2, open=[]), turns=2)"]

  - name: dl4j_yolo
    summary: YOLOv2's activations of each prior box's centre, size, confidence and classes
    internal: true
    inputs: [x, priors]
    lower: |
      boxes = dim(priors, 0)
      width = dim(x, 1) // boxes
      assert static(x)[1] is None or (width >= 5 and width * boxes == dim(x, 1)), "its channels do not fit its boxes"
      cells = view(x, [dim(x, 0), boxes, width] + dims(x)[2:])
      centre, size, confidence, classes = chop(cells, [2, 2, 1, width - 5], axis=2)
      sized = exp(size) * add_axes(priors, axes=[2, 3])
      view(join(sigmoid(centre), sized, sigmoid(confidence), softmax(classes, axis=2), axis=2), dims(x))
    examples: ["op(floats(1, 14, 2, 1), floats(2, 2, open=[]))"]

  - name: dl4j_one_class_chances
    summary: y, which is dl4j_yolo of x; if that has one class, with a warning, and if `faulty` with a softmax over all boxes
    internal: true
    inputs: [y, x, priors]
    args:
      faulty: bool = False
      warning: str = None
    lower: |
      single = same(dim(x, 1), 6 * dim(priors, 0))
      warned = warn(warning) if single and warning else None
      sizes = [dim(x, 0), dim(priors, 0), 6] + dims(x)[2:]
      chances = dl4j_row_softmax(narrow(view(x, sizes), 5, axis=2), axis=2, faulty=True) if single and faulty else None
      y if chances is None else view(join(narrow(view(y, sizes), 0, 5, axis=2), chances, axis=2), dims(x))
    examples: ["op(floats(1, 12, 2, 1), floats(1, 12, 2, 1), floats(2, 2, open=[]), faulty=True)"]

  - name: dl4j_strictly_tiled
    summary: x, with a warning if windows of these extents and strides leave a rest on an axis whose size is known
    internal: true
    inputs: [x]
    args:
      extents: ints
      strides: ints
      warning: str
    lower: |
      rests = [(size - extent) % stride for size, extent, stride in zip(static(x)[2:], extents, strides) if size]
      warned = warn(warning) if some(rests) else None
      x
    examples: ["op(floats(1, 2, 6), extents=[2], strides=[2], warning='a rest')"]

  - name: dl4j_normalized_rnn
    summary: rnn_steps with a layer norm on each of its two products, whose gains are the halves of `gains`
    internal: true
    inputs: [x, w, r, bias, gains, h0=None, mask=None]
    args:
      activation: any = "tanh"
      reverse: bool = False
    lower: {python: layers.normalized_rnn}
    examples:
      - op(floats(2, 2, 1), floats(1, 3, open=[]), floats(3, 3, open=[]), floats(3), floats(6, open=[]), floats(2, 3))

  - name: dl4j_attention_memory
    summary: the scaled keys and the values for dl4j_attend, r with the output's projection, and that of the queries, if any
    internal: true
    inputs: [x, r, projections...]
    lower: |
      keys, values = [project_heads(x, projections[at]) if projections else add_axes(x, axes=[1]) for at in [1, 2]]
      memory = [keys / sqrt(like(dim(keys, 2), keys)), swap_last(values)]
      memory + ([projections[3] @ r, swap_last(dl4j_merge_leading(projections[0]))] if projections else [r])
    examples: ["op(floats(2, 2, 3), floats(2, 2, open=[]))"]

  - name: dl4j_attend
    summary: one query[batch, heads * size] over keys[batch, heads, size, steps] and values[batch, heads, steps, size]
    internal: true
    inputs: [query, keys, values, penalty=None]
    lower: |
      heads = dim(keys, 1)
      scores = view(query, [-1, heads, 1, dim(query, 1) // heads]) @ keys
      view(softmax(scores if penalty is None else scores + penalty) @ values, [-1, dim(query, 1)])
    examples: ["op(floats(2, 4), floats(2, 2, 2, 3, open=[]), floats(2, 2, 3, 2, open=[]))"]

  - name: dl4j_recurrent_attention
    summary: an RNN over x[batch, channels, time] whose last output attends to the whole of x
    internal: true
    inputs: [x, w, r, bias=None, mask=None, projections...]
    args:
      activation: any = "tanh"
    lower: {python: layers.recurrent_attention}
    examples: ["op(floats(2, 2, 3), floats(2, 2, open=[]), floats(2, 2, open=[]), floats(2, open=[]))"]

  # --- Losses, element by element. Probabilities are clipped to [clip, 1 - clip].

  - name: dl4j_cross_entropy
    summary: -labels * log(output)
    internal: true
    inputs: [output, labels]
    args:
      clip: float = 0
    lower: -labels * log(clipbyvalue(output, bounds=[clip, 1 - clip]) if clip else output)
    examples: &probabilities ["op(floats(2, 3, low=0.1, high=0.9), floats(2, 3), clip=0.01)"]

  - name: dl4j_binary_cross_entropy
    summary: -labels * log(output) - (1 - labels) * log(1 - output)
    internal: true
    inputs: [output, labels]
    args:
      clip: float = 0
    lower: |
      p = clipbyvalue(output, bounds=[clip, 1 - clip]) if clip else output
      -labels * log(p) - (1 - labels) * log(1 - p)
    examples: *probabilities

  - name: dl4j_squared_error
    summary: the square of output - labels
    internal: true
    inputs: [output, labels]
    lower: square(output - labels)

  - name: dl4j_absolute_error
    summary: the magnitude of output - labels
    internal: true
    inputs: [output, labels]
    lower: abs(output - labels)

  - name: dl4j_score
    summary: the sum of the losses over the batch size, and if `averaged` also over the size of the last axis
    internal: true
    inputs: [losses, batch=None]
    args:
      averaged: bool = False
    lower: |
      summed = sum_over(mean_over(losses, axes=[-1]) if averaged else losses)
      summed if batch is None else summed / like(batch, summed)
    examples: ["op(floats(2, 3), 2, averaged=True)"]
