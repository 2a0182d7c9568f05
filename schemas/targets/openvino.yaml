# OpenVINO's CPU device, at its precision f32. docs/targets.md describes the format.
# It extends onnxruntime, so that a result runs there too.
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
    when: sequence_lens is not None
    effect: wrong
    note: Its results differ where an example is shorter than the batch.
  - ops: [GRU, LSTM, RNN]
    when: activations not in [None, ["Tanh"], ["Relu"], ["Sigmoid", "Tanh"], ["Sigmoid", "Tanh", "Tanh"]]
    effect: fails
    note: It lacks some activations, such as Softsign.
  - ops: [LRN]
    effect: wrong
    note: Some settings give other values.
  - ops: [Mish]
    effect: fails
    note: It does not load one of fixed shape.
  - ops: [Pad]
    when: mode == "constant" and constant_value is not None and not is_const(constant_value)
    effect: wrong
    note: It pads with 0 unless the value is a constant.
    instead: where(Pad(full_like(data, 1), pads, None, axes) == 1, Pad(data, pads, None, axes), constant_value)
  - ops: [NonMaxSuppression]
    when: const(max_output_boxes_per_class) in [0, [0]]
    effect: fails
    note: A limit of 0 boxes can kill the process.
    remedy: Make the limit a constant above 0. If it is an input, --set does that.
  - ops: [Tanh]
    when: source(input) == "Softplus"
    effect: fails
    note: It fuses Softplus, Tanh and Mul into Mish again. Abs changes no softplus, and keeps them apart.
    instead: Tanh(Abs(input))
  - ops: [RegexFullMatch, StringConcat, StringSplit]

quirks:
  - name: doubles_in_float32
  - name: empty_constant_is_scalar
  - name: integers_in_32_bits
