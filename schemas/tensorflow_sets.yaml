# Sets, which are the last axis of a dense or a sparse tensor. A result is sparse: coordinates, values and a shape.
version: 1
ops:
  - name: combine_sets
    internal: true
    summary: the union, intersection or difference of each pair of sets, in order; each element comes with the number of its set
    inputs: [a, a_sets, b, b_sets, sizes]
    args:
      how: str -- union, intersection, a-b or b-a
    tensorflow:
      - DenseToDenseSetOperation(a, b, *, set_operation): |
          combine_sets(*dense_members(a), *dense_members(b), tensor(dims(a)[:-1], "int64"), how=set_operation)
      - DenseToSparseSetOperation(a, indices, values, shape, *, set_operation): |
          combine_sets(*dense_members(a), values, set_numbers(indices, shape), tensor(dims(a)[:-1], "int64"), how=set_operation)
      - SparseToSparseSetOperation(a_indices, a, a_shape, b_indices, b, b_shape, *, set_operation): |
          numbers = set_numbers(a_indices, a_shape), set_numbers(b_indices, b_shape)
          combine_sets(a, numbers[0], b, numbers[1], narrow(a_shape, 0, -1), how=set_operation)
      - SetSize(indices, values, shape): |
          sets, sizes = distinct_members(values, set_numbers(indices, shape))[1], entries(shape)[:-1]
          tensor(view(put_sum(full_like(sets, 1), sets, prod(sizes)), sizes), "int32")
    lower: |
      assert how in ["union", "intersection", "a-b", "b-a"], f"TensorFlow has no set operation {how}"
      values, sets, which = distinct_members(join(a, b), join(a_sets, b_sets))
      in_a, in_b = [put_sum(full_like(each, 1), each, dim(sets, 0)) > 0 for each in chop(which, [dim(a, 0), dim(b, 0)])]
      kept = positions(in_a | in_b if how == "union" else in_a & in_b if how == "intersection" else
                       ~in_b if how == "a-b" else ~in_a)
      sets = take(sets, kept)
      counts = put_sum(full_like(sets, 1), sets, prod(entries(sizes)))
      places = iota(dim(sets, 0)) - take(running_sum(counts, exclusive=True), sets)
      indices = swap_last(join(unravel_index(sets, sizes), add_axes(places, axes=[0])))
      indices, take(values, kept), join(sizes, max_over(pad_with(counts, [0], [1]), keep=True))
    gradient: zero
    examples: ["op(ints(4), given([0, 0, 1, 1], 'int64'), ints(2), given([0, 1], 'int64'), tensor([2], 'int64'), how='union')"]

  - name: distinct_members
    internal: true
    summary: the distinct pairs of a value and the number of its set, in order, and which of them each given pair is
    inputs: [values, sets]
    lower: |
      ordered, firsts, ranks = Unique(values, outputs=3)
      count = greatest(dim(ordered, 0), 1)
      keys, firsts, which = Unique(sets * count + assume(ranks, [dim(values, 0)]), outputs=3)
      take(ordered, keys % count), keys // count, assume(which, [dim(values, 0)])
    gradient: zero
    examples: ["op(ints(4), given([0, 0, 1, 1], 'int64'))"]

  - name: dense_members
    internal: true
    summary: the elements of x as a vector, and the number of the row that each is in
    inputs: [x]
    lower: view(x, [-1]), iota(prod(dims(x))) // greatest(dim(x, -1), 1)
    examples: ["op(ints(2, 3))"]

  - name: set_numbers
    internal: true
    summary: for coordinates in a tensor of this shape, the number of the row that each is in
    inputs: [indices, shape]
    lower: |
      sizes = entries(shape)[:-1]
      sum_over(indices * tensor([prod(sizes[at + 1:]) for at in span(len(sizes))] + [0], "int64"), axes=[1])
    gradient: zero
    examples: ["op(given([[0, 1, 2], [1, 1, 0]], 'int64'), [2, 2, 3])"]
