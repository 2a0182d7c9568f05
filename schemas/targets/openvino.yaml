# OpenVINO's CPU device, at its precision f32. docs/targets.md describes the format.
version: 1
name: openvino
extends: onnxruntime
seen: 2026.5.1

gaps:
  - ops: [Det]
  - ops: [LSTM]
    when: P is not None
    effect: wrong
    note: It ignores the peepholes.
  - ops: [GRU, LSTM, RNN]
    when: direction != "forward"
    effect: wrong
    note: With fixed shapes it can run the steps in the wrong order.
  - ops: [GRU, LSTM, RNN]
    when: activations not in [None, ["Tanh"], ["Relu"], ["Sigmoid", "Tanh"], ["Sigmoid", "Tanh", "Tanh"]]
    effect: fails
  - ops: [LRN]
    effect: wrong
  - ops: [Mish]
    effect: fails
