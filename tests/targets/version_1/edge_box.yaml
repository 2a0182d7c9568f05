# A user's target in format version 1. Never edit it: every later release must open it as it is.
version: 1
name: edge-box
extends: onnxruntime
seen: 2.10

gaps:
  - ops: [LRN, Mish]
  - ops: [Sqrt]
    dtypes: [float16]
  - all_ops_but: [Cast]
    dtypes: [uint16]
    from_opset: 21
    to_opset: 22
  - ops: [LSTM]
    when: P is not None or direction != "forward"
    effect: wrong
    seen: 2.9
    note: It ignores the peepholes.
  - ops: [Softsign]
    instead: input / (1 + abs(input))
  - ops: [Tanh]
    when: source(input) == "Softplus" and ndim(input) > 0 and dtype(input) == "float32"
    instead: |
      positive = Abs(input)
      Tanh(positive)
  - ops: [Pow]
    when: not is_const(Y) or const(Y) > 3 or len(static(X)) > 8 or known_product(static(X)) % 1000 == 0
    effect: fails
    remedy: Raise only to a power of at most 3.

quirks:
  - name: scan_needs_a_step
    seen: 2.8
    note: It hangs.
  - name: sizes_must_be_proved
