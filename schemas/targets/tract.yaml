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
  - ops: [Gemm]
    when: transA == 0 and static(A)[1] is None and None not in static(B)
    effect: fails
    note: It loads a product only if it can prove that the inner sizes agree.
    remedy: State the inputs' sizes with --input-shape. The batch may stay open.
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
    remedy: State the inputs' sizes with --input-shape.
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
  - ops: [IsNaN]
    effect: fails
    note: It fails where it tries to reuse the input's memory.
    instead: Not(Equal(X, X))
  - ops: [Pad]
    when: mode == "constant" and constant_value is not None and not is_const(constant_value)
    effect: fails
    note: It needs the value as a constant.
    instead: where(Pad(full_like(data, 1), pads, None, axes) == 1, Pad(data, pads, None, axes), constant_value)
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
    when: source(x) == "Cast"
    effect: fails
    note: It takes the result of a Cast to int64 for a size, which it cannot sum. This form is exact up to 2^53.
    instead: Cast(CumSum(Cast(x, to="float64"), axis, exclusive=exclusive, reverse=reverse), to="int64")
  - ops: [CumSum]
    dtypes: [int64]
    effect: fails
    note: Any int64 may stem from such a Cast. The converter sums these in float64, and warns.
  - ops: [AveragePool, MaxPool]
    when: static(X)[1] is None
    effect: fails
    note: It needs the number of channels when it loads the model.
    remedy: State the inputs' sizes with --input-shape. The batch may stay open.
  - ops: [Scan]
    when: None in outer_sizes(body)
    effect: wrong
    note: A body that reads a tensor of open size from outside gives other values, as in recurrent attention.
    remedy: State all the inputs' sizes with --input-shape, the batch too.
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
  - ops: [StringSplit]

quirks:
  - name: sizes_must_be_proved
