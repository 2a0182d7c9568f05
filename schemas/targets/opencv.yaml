# OpenCV's dnn module, on the CPU. docs/targets.md describes the format.
version: 1
name: opencv
extends: onnxruntime
seen: 5.1.0

gaps:
  - ops: [ReverseSequence]
  - ops: [GRU, LSTM, RNN]
    when: sequence_lens is not None
    effect: wrong
    note: It ignores the lengths.
  - ops: [GRU, LSTM, RNN]
    when: activations not in [None, ["Tanh"], ["Sigmoid", "Tanh"], ["Sigmoid", "Tanh", "Tanh"]]
    effect: fails
  - ops: [Resize]
    when: ndim(X) != 4
    effect: fails
  - ops: [Loop]
    effect: wrong
    note: It fails on most loops, and gives wrong values for some.
  - ops: [ScatterElements]
    when: static(indices)[axis] is None or static(data)[axis] is None or static(indices)[axis] > static(data)[axis]
    effect: fails
    note: It takes no more indices than there are rows.
