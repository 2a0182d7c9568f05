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
