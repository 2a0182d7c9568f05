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
  - ops: [Add, Mul, Sub]
    dtypes: [int8, uint8]
    effect: wrong
    note: It clamps a result that does not fit, where ONNX keeps the low bits.
  - ops: [RandomUniform]
    when: dtype == "float64"
    effect: fails
    instead: Cast(RandomUniform(shape=shape, low=low, high=high, seed=seed, dtype="float32"), to="float64")
  - ops: [RandomUniformLike]
    when: dtype == "float64" or (dtype is None and dtype(input) == "float64")
    effect: fails
    instead: Cast(RandomUniformLike(input, low=low, high=high, seed=seed, dtype="float32"), to="float64")
  - ops: [DFT]
    when: static(input)[-1] == 1
    effect: fails
    note: It takes the last axis of a real signal for one of the signal's own.
  - ops: [DFT]
    dtypes: [float64]
  - ops: [Slice]
    when: axes is not None and not is_const(axes)
    effect: fails
    note: Axes that are not a constant can kill the process.
    remedy: Make the axes a constant. If they are an input, --set does that.
  - ops: [ml.LabelEncoder, RegexFullMatch, StringConcat, StringNormalizer, StringSplit]
    remedy: Do the steps on text in your own code, and leave them out of the model, as with --cut-at or --outputs.
  - ops: [Cast]
    when: to == "string"
    remedy: Do the steps on text in your own code, and leave them out of the model, as with --cut-at or --outputs.
  - dtypes: [string]
    all_ops_but: [Concat, Flatten, Gather, Reshape, Shape, Squeeze, Transpose, Unsqueeze]

quirks:
  - name: doubles_in_float32
  - name: empty_constant_is_scalar
  - name: integers_in_32_bits
  - name: scan_reads_only_its_inputs
