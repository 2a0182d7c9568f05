# Ragged and sparse tensors, which TensorFlow passes as several plain ones. A row's splits are where it starts and ends.
version: 1
ops:
  - name: ragged_lengths
    internal: true
    summary: the length of each row, from the splits
    inputs: [splits]
    lower: tensor(narrow(splits, 1) - narrow(splits, 0, -1), "int64")
    examples: ["op(given([0, 2, 2, 3]))"]

  - name: ragged_splits
    internal: true
    summary: the splits of rows of these lengths
    inputs: [lengths]
    lower: running_sum(join(tensor([0]), lengths))
    examples: ["op(given([2, 0, 1], 'int64'))"]

  - name: ragged_places
    internal: true
    summary: for each element of rows of these lengths, its row and its place in that row
    inputs: [lengths]
    # An element's row is the number of rows that have ended before it.
    lower: |
      splits = ragged_splits(lengths)
      count = take(splits, -1)
      rows = running_sum(narrow(put_sum(full_like(lengths, 1), narrow(splits, 1), count + 1), 0, -1))
      rows, iota(dim(rows, 0)) - take(splits, rows)
    examples: ["op(given([2, 0, 1], 'int64'))"]

  - name: longest_row
    internal: true
    summary: the greatest of some lengths, or 0 if there are none
    inputs: [lengths]
    lower: max_over(join(lengths, tensor([0])))
    examples: ["op(given([2, 0, 1], 'int64'))"]

  - name: ragged_padded
    internal: true
    summary: rows of these lengths, cut or filled up to one width; a negative width is that of the longest
    inputs: [values, default, lengths, wanted]
    lower: |
      is_stated = is_const(wanted) and int(wanted) >= 0
      places = iota(int(wanted) if is_stated else where(wanted < 0, longest_row(lengths), wanted))
      starts = add_axes(running_sum(lengths, exclusive=True), axes=[1])
      chosen = where(places < add_axes(lengths, axes=[1]), starts + places, dim(values, 0))
      take(join(values, broadcast(like(default, values), [1] + dims(values)[1:])), chosen)
    examples: ["op(floats(3), tensor(0.5), given([2, 0, 1], 'int64'), tensor(-1))"]

  - name: ragged_nested
    internal: true
    summary: ragged_padded for each level, from the innermost
    inputs: [values, default, widths, lengths...]
    lower: |
      padded = ragged_padded(values, default, lengths[-1], take(widths, len(lengths) - 1))
      ragged_nested(padded, default, widths, *lengths[:-1]) if len(lengths) > 1 else padded
    examples: ["op(floats(3), tensor(0.5), tensor([-1, 2]), given([1, 1], 'int64'), given([2, 1], 'int64'))"]

  - name: ragged_to_dense
    internal: true
    summary: a ragged tensor cut or filled up to a shape, where a negative size is that of the longest row
    inputs: [shape, values, default, partitions...]
    args:
      kinds: any -- for each partition ROW_SPLITS or VALUE_ROWIDS; FIRST_DIM_SIZE comes before the latter
    tensorflow:
      - RaggedTensorToTensor(shape, values, default, *partitions, row_partition_types, num_row_partition_tensors=1): |
          ragged_to_dense(shape, values, default, *partitions, kinds=row_partition_types)
    lower: |
      first = 1 if kinds[0] == "FIRST_DIM_SIZE" else 0
      assert kinds[0] != "VALUE_ROWIDS" and not without(kinds[first:], ["ROW_SPLITS", "VALUE_ROWIDS"]), f"TensorFlow has no partitions {kinds}"
      parts = [tensor(each, "int64") for each in partitions]
      sizes = [view(part, []) if kind == "FIRST_DIM_SIZE" else take(part, -1) if kind == "ROW_SPLITS" else dim(part, 0)
               for kind, part in zip(kinds, parts)]
      lengths = [ragged_lengths(part) if kinds[at] == "ROW_SPLITS" else put_sum(full_like(part, 1), part, sizes[at - 1])
                 for at, part in enumerate(parts)[first:]]
      wanted = tensor(shape, "int64") if ndim(shape) else tensor([-1] * (len(lengths) + 1))
      dense = ragged_nested(values, default, narrow(wanted, 1), *lengths)
      keeps_rows = is_const(wanted) and integers(wanted)[0] < 0
      dense if keeps_rows else drop_axes(ragged_padded(dense, default, tensor([dim(dense, 0)], "int64"), take(wanted, 0)), axes=[0])
    examples: ["op(tensor([-1, 2]), floats(3), tensor(0.5), given([0, 2, 3], 'int64'), kinds=['ROW_SPLITS'])"]

  - name: ragged_coordinates
    internal: true
    summary: the coordinates of each element of a ragged tensor, from the lengths of the rows at each level
    inputs: [lengths...]
    tensorflow:
      - RaggedTensorToSparse(*parts, RAGGED_RANK=1): |
          lengths, values = [ragged_lengths(each) for each in parts[:-1]], parts[-1]
          inner = [full([dim(values, 0) * prod(dims(values)[1:axis])], to="int64") + dim(values, axis) for axis in span(1, ndim(values))]
          shape = [dim(lengths[0], 0), *[longest_row(each) for each in lengths], *dims(values)[1:]]
          ragged_coordinates(*lengths, *inner), view(values, [-1]), tensor(shape, "int64")
    lower: |
      rows, places = ragged_places(lengths[-1])
      outer = take(ragged_coordinates(*lengths[:-1]), rows) if len(lengths) > 1 else add_axes(rows, axes=[1])
      join(outer, add_axes(places, axes=[1]), axis=1)
    examples: ["op(given([1, 1], 'int64'), given([2, 1], 'int64'))"]

  - name: ragged_rows
    internal: true
    summary: the splits at each level, and the values, of these rows of a ragged tensor
    inputs: [indices, values, splits...]
    tensorflow:
      - RaggedGather(*parts, PARAMS_RAGGED_RANK=1, OUTPUT_RAGGED_RANK=0): |
          splits, values, indices = parts[:-2], parts[-2], parts[-1]
          assert ndim(indices) > 0, "its indices are a scalar, for which TensorFlow's own functions slice"
          outer = [iota(prod(dims(indices)[:axis]) + 1) * dim(indices, axis) for axis in span(1, ndim(indices))]
          [*[like(each, splits[0]) for each in outer], *ragged_rows(view(indices, [-1]), values, *splits)]
    lower: |
      lengths = take(ragged_lengths(splits[0]), indices)
      rows, places = ragged_places(lengths)
      inner = take(take(tensor(splits[0], "int64"), indices), rows) + places
      rest = ragged_rows(inner, values, *splits[1:]) if len(splits) > 1 else [take(values, inner)]
      [like(ragged_splits(lengths), splits[0]), *rest]
    examples: ["op(given([1, 0]), floats(3), given([0, 2, 3], 'int64'))"]

  - name: count_in_rows
    internal: true
    summary: for each row how often it has each integer below a size, or the sum of its weights, or whether it has it
    inputs: [values, rows, count, size, weights]
    args:
      binary: bool = False -- whether to give 1 for any count above 0
    tensorflow:
      - RaggedBincount(splits, values, size, weights, *, binary_output=False): |
          rows = ragged_places(ragged_lengths(splits))[0]
          count_in_rows(view(values, [-1]), rows, dim(splits, 0) - 1, size, weights, binary=binary_output)
      - SparseBincount(indices, values, shape, size, weights, *, binary_output=False): |
          is_vector = dim(shape, 0) == 1
          rows = take(indices, 0, axis=1) * (0 if is_vector else 1)
          counts = count_in_rows(values, rows, 1 if is_vector else take(shape, 0), size, weights, binary=binary_output)
          drop_axes(counts, axes=[0]) if is_vector else counts
    # Without weights TensorFlow passes an empty tensor, so each value then takes the 1 that follows it.
    lower: |
      width, height = int(size) if is_const(size) else view(tensor(size, "int64"), []), tensor(count, "int64")
      given_weights = join(view(weights, [-1]), like([1], weights))
      amounts = take(given_weights, full_like(rows, -1) if binary else least(iota(dim(rows, 0)), dim(given_weights, 0) - 1))
      places = where(values < width, rows * width + values, height * width)
      sums = view(narrow(put_sum(amounts, places, height * width + 1), 0, -1), [height, width])
      assume(like(sums > 0, weights) if binary else sums, [None, int(size) if is_const(size) else None])
    examples: ["op(given([1, 0, 1]), given([0, 0, 1], 'int64'), tensor(2), tensor(3), floats(3))"]

  - name: sparse_reshaped
    internal: true
    summary: the coordinates of a sparse tensor in another shape, and that shape with its -1 worked out
    inputs: [indices, shape, wanted]
    tensorflow: [SparseReshape]
    lower: |
      old, stated = entries(shape), entries(wanted)
      missing = prod(old) // greatest(-prod(stated), 1)
      new = where(wanted < 0, tensor(missing, "int64"), wanted)
      flat = total([take(indices, at, axis=1) * prod(old[at + 1:]) for at in span(len(old))])
      sizes = entries(new)
      strides = tensor([prod(sizes[at + 1:]) for at in span(len(sizes))], "int64")
      add_axes(flat, axes=[1]) // greatest(strides, 1) % greatest(new, 1), new
    examples: ["op(given([[0, 1], [1, 2]], 'int64'), given([2, 3], 'int64'), given([-1, 2], 'int64'))"]

  - name: sparse_filled_rows
    internal: true
    summary: a sparse tensor with a default at the start of each empty row, which rows those are, and where each entry went
    inputs: [indices, values, shape, default]
    tensorflow: [SparseFillEmptyRows]
    # The entries are put in the order of their rows, and keep their order within a row.
    lower: |
      rows, count = take(indices, 0, axis=1), dim(indices, 0)
      is_empty = put_sum(full_like(rows, 1), rows, take(shape, 0)) == 0
      added = positions(is_empty)
      starts = add_axes(added, axes=[1]) * tensor(iota(dim(shape, 0)) == 0, "int64")
      every_row = join(rows, added)
      keys, order, places = Unique(every_row * dim(every_row, 0) + iota(dim(every_row, 0)), outputs=3)
      filled = join(values, broadcast(like(default, values), dims(added)))
      take(join(indices, starts), order), take(filled, order), is_empty, narrow(assume(places, dims(every_row)), 0, count)
    examples: ["op(given([[2, 1], [0, 2]], 'int64'), floats(2), given([4, 3], 'int64'), tensor(0.5))"]

  - name: ragged_variant
    internal: true
    summary: a ragged tensor packed into a variant
    tensorflow:
      - RaggedTensorToVariant: &variant
          unsupported: It packs ragged tensors into variants, as tf.map_fn over ragged rows does, and ONNX has no such type.
      - RaggedTensorFromVariant: *variant
    unsupported: ONNX has no such type.
