# tract, on the CPU. docs/targets.md describes the format.
version: 1
name: tract
extends: onnxruntime
seen: 0.23.9

gaps:
  - ops: [Det, Loop, ReverseSequence, Unique]
  - ops: [LpPool]
    effect: fails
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
    when: None in static(input)
    effect: fails
  - ops: [Slice]
    when: steps is not None and const(steps) == [-1] and const(starts) == [-1] and const(ends)[0] < -2147483647 and static(data)[const(axes)[0]] is None
    effect: fails
    note: It cannot run backwards along an open axis.
    instead: |
      axis = const(axes)[0]
      take(data, dim(data, axis) - 1 - iota(dim(data, axis)), axis=axis)

quirks:
  - name: sizes_must_be_proved
