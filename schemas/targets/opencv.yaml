# OpenCV's dnn module, on the CPU. docs/targets.md describes the format.
# It extends onnxruntime, so that a result runs there too.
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
    when: axis < 0
    effect: fails
    note: It does not count an axis from the end.
    instead: ScatterElements(data, indices, updates, axis=wrap([axis], data)[0], reduction=reduction)
  - ops: [ScatterElements]
    when: >-
      source(data) != "Concat" and
      (None in [static(indices)[axis], static(data)[axis]] or static(indices)[axis] > static(data)[axis])
    effect: fails
    note: It takes no more indices than there are rows. So it gets spare rows, which are then cut off.
    instead: |
      rows = dim(data, axis)
      spare = full(replaced(dims(data), wrap([axis], data)[0], dim(indices, axis)), to=dtype(data))
      places = where(indices < 0, indices + rows, indices)
      longer = ScatterElements(Concat(data, spare, axis=axis), places, updates, axis=axis, reduction=reduction)
      narrow(longer, 0, rows, axis=axis)
  - ops: [NonMaxSuppression]
    when: const(max_output_boxes_per_class) in [0, [0]]
    effect: wrong
    note: It takes a limit of 0 boxes for no limit.
    instead: |
      assert is_const(max_output_boxes_per_class), "opencv needs NonMaxSuppression's limit as a constant"
      full([0, 3], to="int64")
  - ops: [NonMaxSuppression]
    when: score_threshold is None or least(const(score_threshold)) < 0
    effect: wrong
    note: It drops scores that are not above 0, and rejects a threshold below 0. So it gets the scores' ranks.
    instead: |
      count = dim(scores, 2)
      order = TopK(scores, [count], axis=2, outputs=2)[1]
      ranks = ScatterElements(scores, order, broadcast_like(like(count - iota(count), scores), scores), axis=2)
      kept = ranks if score_threshold is None else where(scores > score_threshold, ranks, 0)
      NonMaxSuppression(boxes, kept, max_output_boxes_per_class, iou_threshold, like([0.5], scores),
                        center_point_box=center_point_box)
  - ops: [IsNaN]
    when: ndim(X) == 0
    effect: wrong
    note: It takes a scalar for NaN.
    instead: Not(Equal(X, X))
  - ops: [IsInf]
    when: ndim(X) == 0
    note: A precaution, since IsNaN is wrong on a scalar.
    instead: ((X == inf) & bool(detect_positive)) | ((X == -inf) & bool(detect_negative))
  - ops: [Tanh]
    when: source(input) == "Softplus"
    effect: wrong
    note: It fuses Softplus, Tanh and any Mul that follows into Mish. Abs changes no softplus, and keeps them apart.
    instead: Tanh(Abs(input))
  - ops: [Cast]
    when: to in ["uint32", "uint64"]
    effect: fails
    note: It has no uint32 or uint64, which bit shifts and bit casts need.
  - ops: [Cast]
    dtypes: [int8, int16, int32, int64, uint8, uint16]
    when: to in ["int8", "int16", "uint8", "uint16"]
    effect: wrong
    note: It clamps an integer that does not fit, where ONNX keeps the low bits. Every such result is exact in float32.
    instead: |
      count = 256 if to in ["int8", "uint8"] else 65536
      low = -count // 2 if to in ["int8", "int16"] else 0
      Cast(Cast((tensor(input, "int64") - low) % count + low, to="float32"), to=to)
  - ops: [Bernoulli, Multinomial, RandomNormal, RandomNormalLike, RandomUniform, RandomUniformLike]
  - ops: [ml.LabelEncoder]

quirks:
  - name: no_strings
