# tract, on the CPU. docs/targets.md describes the format.
# It extends onnxruntime, so that a result runs there too.
version: 1
name: tract
extends: onnxruntime
seen: 0.23.9

gaps:
  - ops: [Det, Loop, ReverseSequence, Unique]
  - ops: [LpPool]
  - ops: [GRU, LSTM, RNN]
    when: direction != "forward"
    effect: wrong
    note: It runs the steps forwards.
  - ops: [GRU, LSTM, RNN]
    when: activations not in [None, ["Tanh"], ["Sigmoid", "Tanh"], ["Sigmoid", "Tanh", "Tanh"]]
    effect: wrong
    note: It uses the default activations.
  - ops: [GRU, LSTM, RNN]
    when: initial_h is None and static(X)[1] is None
    effect: fails
    note: It aborts the process when it makes a state for an open batch.
  - ops: [GRU, LSTM, RNN]
    when: sequence_lens is not None or not is_const(W) or not is_const(R)
    effect: fails
    note: It takes no lengths, and can fail on weights that are not constants.
  - ops: [ConstantOfShape]
    when: from_data(input)
    effect: fails
    note: Only Range gives it a size that depends on the data. This repeats along one axis, and leaves the others.
    instead: |
      sizes = entries(input)
      axis = [at for at, size in enumerate(sizes) if not is_const(size)][0]
      take(ConstantOfShape(replaced(sizes, axis, 1), value=value), Min(iota(sizes[axis]), 0), axis=axis)
  - ops: [RandomNormalLike, RandomUniformLike]
    when: source(input) == "ConstantOfShape" and from_data(input)
    effect: fails
    note: A shape may follow from the sizes of the inputs, but not from their content.
    remedy: Make the sizes constants. If they are an input, --set does that.
  - ops: [Expand, Reshape]
    when: from_data(shape)
    effect: fails
    note: A shape may follow from the sizes of the inputs, but not from their content.
    remedy: Make the sizes constants. If they are an input, --set does that.
  - ops: [Tile]
    when: from_data(repeats)
    effect: fails
    note: A shape may follow from the sizes of the inputs, but not from their content.
    remedy: Make the counts constants. If they are an input, --set does that.
  - ops: [Split]
    when: split is not None and not is_const(split)
    effect: fails
    note: It needs the sizes of the pieces when it loads the model.
    remedy: Make the sizes constants. --set does that for an input, and --input-shape for an open axis.
  - ops: [Gemm]
    when: transA == 0 and static(A)[1] is None and None not in static(B)
    effect: fails
    note: It loads a product only if it can prove that the inner sizes agree.
    remedy: State the inputs' sizes with --input-shape. The batch may stay open.
  - ops: [MatMul]
    when: ndim(A) == 1 and ndim(B) == 1
    effect: fails
    instead: sum_over(A * B)
  - ops: [MatMul]
    when: static(A)[-1] is None and None not in static(B)
    effect: fails
    note: It loads a product only if it can prove that the inner sizes agree.
    remedy: State the inputs' sizes with --input-shape. The batch may stay open.
  - ops: [Reshape]
    when: is_const(shape) and None in static(data) and known_product(static(data)) % known_product(const(shape)) != 0
    effect: fails
    note: It cannot divide an open size.
    remedy: State the inputs' sizes with --input-shape.
  - ops: [Pad]
    when: not is_const(pads)
    effect: fails
    note: It needs the amounts when it loads the model.
    remedy: State the inputs' sizes with --input-shape. If the amounts are an input, fix it with --set.
  - ops: [Pad]
    when: least(const(pads)) < 0
    effect: fails
    note: A negative amount aborts the process.
    instead: |
      amounts = const(pads)
      count = len(amounts) // 2
      grown = Pad(data, [greatest([each, 0]) for each in amounts], constant_value, axes, mode=mode)
      along = span(count) if axes is None else const(axes)
      cuts = [[-amounts[at] if amounts[at] < 0 else 0, amounts[count + at], along[at]]
              for at in span(count) if amounts[at] < 0 or amounts[count + at] < 0]
      Slice(grown, [cut[0] for cut in cuts], [cut[1] if cut[1] < 0 else 2 ** 63 - 1 for cut in cuts], [cut[2] for cut in cuts])
  - ops: [DepthToSpace, SpaceToDepth]
    when: None in [static(input)[2], static(input)[3]]
    effect: fails
    note: It needs the height and the width when it loads the model.
  - ops: [Reshape]
    when: not is_const(shape) and ndim(data) == 4 and static(shape) == [6] and None in [static(data)[2], static(data)[3]]
    effect: fails
    note: It cannot cut an open axis into blocks.
    remedy: State the inputs' sizes with --input-shape. The batch may stay open.
  - ops: [Slice]
    when: steps is not None and axes is not None and const(steps)[0] < 0 and static(data)[const(axes)[0]] is None
    effect: fails
    note: It cannot run backwards along an open axis. This takes the first axis, and leaves the others to a Slice.
    instead: |
      advice = "tract can only reverse the whole of an open axis; state the sizes with --input-shape"
      assert every([is_const(each) for each in [starts, ends, axes, steps]]), f"{advice}"
      first, last, along, step = const(starts), const(ends), const(axes), const(steps)
      assert step[0] == -1 and first[0] == -1 and last[0] <= -2 ** 31, f"{advice}"
      count = dim(data, along[0])
      flipped = take(data, count - 1 - iota(count), axis=along[0])
      Slice(flipped, first[1:], last[1:], along[1:], step[1:]) if along[1:] else flipped
  - ops: [Slice]
    when: >-
      steps is not None and axes is not None and is_const(steps) and is_const(axes) and is_const(starts) and
      is_const(ends) and len(const(steps)) > 1 and least(const(steps)) < 0 and None in static(data)
    effect: fails
    note: A later axis may be the open one. This takes the first axis alone, so that the gap above sees the next.
    instead: |
      first, last, along, step = const(starts), const(ends), const(axes), const(steps)
      Slice(Slice(data, first[:1], last[:1], along[:1], step[:1]), first[1:], last[1:], along[1:], step[1:])
  - ops: [Slice]
    when: from_data(starts) or from_data(ends)
    effect: fails
    note: It does not clamp such bounds, nor count them from the end. This takes the first axis, and leaves the others to a Slice.
    instead: |
      advice = "tract needs the axes of a Slice as constants, and its steps as 1, where its bounds depend on the data"
      assert axes is not None and is_const(axes) and (steps is None or (is_const(steps) and every([each == 1 for each in const(steps)]))), f"{advice}"
      along = const(axes)
      count = dim(data, along[0])
      bounds = [tensor(take(each, 0), "int64") for each in (starts, ends)]
      first, last = [minimum(maximum(where(each < 0, each + count, each), 0), count) for each in bounds]
      taken = take(data, Range(first, last, 1), axis=along[0])
      Slice(taken, Slice(starts, [1], [len(along)]), Slice(ends, [1], [len(along)]), along[1:]) if along[1:] else taken
  - ops: [Equal]
    dtypes: [bool]
    effect: fails
    instead: Not(Xor(A, B))
  - ops: [IsNaN]
    effect: fails
    note: It fails where it tries to reuse the input's memory.
    instead: Not(Equal(X, X))
  - ops: [Pad]
    when: mode == "constant" and constant_value is not None and not is_const(constant_value)
    effect: fails
    note: It needs the value as a constant.
    instead: where(Pad(full_like(data, 1), pads, None, axes) == 1, Pad(data, pads, None, axes), constant_value)
  - ops: [Pad]
    dtypes: [bool]
  - ops: [Round]
    dtypes: [float64]
  - ops: [NonMaxSuppression]
    when: const(max_output_boxes_per_class) in [0, [0]]
    effect: wrong
    note: It takes a limit of 0 boxes for no limit.
    instead: |
      assert is_const(max_output_boxes_per_class), "tract needs NonMaxSuppression's limit as a constant"
      full([0, 3], to="int64")
  - ops: [CumSum]
    dtypes: [int64]
    to_opset: 14
    when: source(x) == "Cast"
    effect: fails
    note: It takes the result of a Cast to int64 for a size, which it cannot sum. This form is exact up to 2^53.
    instead: Cast(CumSum(Cast(x, to="float64"), axis, exclusive=exclusive, reverse=reverse), to="int64")
  - ops: [CumSum]
    dtypes: [int64]
    to_opset: 14
    effect: fails
    note: Any int64 may stem from such a Cast. The converter sums these in float64, and warns.
  - ops: [AveragePool, MaxPool]
    when: static(X)[1] is None
    effect: fails
    note: It needs the number of channels when it loads the model.
    remedy: State the inputs' sizes with --input-shape. The batch may stay open.
  - ops: [If]
    when: '"Scan" in inner_ops(else_branch) and "LSTM" in inner_ops(else_branch)'
    effect: wrong
    note: The branch of a masked LSTM that takes a step at a time gives other values.
  - ops: [Scan]
    when: None in outer_sizes(body)
    effect: wrong
    note: A body that reads a tensor of open size from outside gives other values, as in recurrent attention.
    remedy: State all the inputs' sizes with --input-shape, the batch too.
  - ops: [Scan]
    when: is_const(initial_state_and_scan_inputs[-1]) and dtype(initial_state_and_scan_inputs[-1]) == "int64"
    effect: fails
    note: Its optimiser can fail on a body that steps through constant indices, as in a QR decomposition.
  - ops: [Mod]
    dtypes: [int8, int16, int32, int64]
    from_opset: 15
    when: fmod == 0 and (from_data(A) or from_data(B))
    effect: wrong
    note: It gives the sign of the dividend. Abs spares Div the least integer over -1.
    instead: |
      rest = Sub(A, Mul(Div(A, Abs(B)), Abs(B)))
      where((rest != 0) & ((rest < 0) != (B < 0)), Add(rest, B), rest)
  - ops: [Mod]
    dtypes: [int8, int16, int32, int64]
    when: fmod == 0
    effect: wrong
    note: It gives the sign of the dividend. An int64 may be an open size, which it cannot compare.
    instead: |
      rest = Sub(A, Mul(Div(A, B), B))
      shifted = Add(rest, B)
      Sub(shifted, Mul(Div(shifted, B), B)) if dtype(A) == "int64" else where((rest != 0) & ((rest < 0) != (B < 0)), shifted, rest)
  - ops: [Expand]
    dtypes: [float32]
    when: not is_const(input) and ndim(input) == 3 and static(shape) == [3]
    effect: fails
    note: Its optimiser fails on a repeated vector that feeds a product, as in a decoder.
    instead: |
      sizes = entries(shape)
      grown = [at for at in span(3) if not same(sizes[at], 1) and not same(sizes[at], dim(input, at))]
      by_gather = len(grown) == 1 and static(input)[grown[0]] == 1
      take(input, full([sizes[grown[0]]], to="int64"), axis=grown[0]) if by_gather else input + full(shape, to="float32")
  - ops: [ml.LabelEncoder]

quirks:
  - name: int64_taken_for_size
  - name: no_strings
    note: It has hardly an op for them, and its Python package can neither take nor give them.
  - name: sizes_must_be_proved
