# Recurrent layers and cells.
version: 1
ops:
  # --- The recurrences that DL4J's layers and ND4J's ops share.
  #
  # x is [time, batch, inputs], w [inputs, gates * units], r [units, gates * units], bias [gates * units], and a state
  # [batch, units]. The results are the outputs, [time, batch, units], and the state after the last step taken.
  # An activation is the name of an op, or [name, {arg: value}].
  # A mask, [time, batch], multiplies each step's output and state.
  # Steps beyond an example's length are skipped and give zeros, and an example of length 0 ends in a state of zeros.

  - name: rnn_steps
    summary: h = activation(x w + h r + bias) along time; gives the outputs and the last h
    internal: true
    inputs: [x, w, r, bias=None, h0=None, mask=None, lengths=None]
    args:
      activation: any = "tanh"
      reverse: bool = False
    lower: {python: recurrence.rnn_steps}
    examples:
      - op(floats(3, 2, 4, open=[0, 1]), floats(4, 2, open=[]), floats(2, 2, open=[]))
      - op(floats(3, 2, 1), floats(1, 2), floats(2, 2), floats(2), floats(2, 2), bools(3, 2), reverse=True)

  - name: lstm_steps
    summary: an LSTM along time; gives the outputs, the last h and the last cell
    internal: true
    # The peepholes are 3 * units values, for the gates i, f and o as they come in `order`.
    inputs: [x, w, r, bias=None, peepholes=None, h0=None, c0=None, mask=None, lengths=None]
    args:
      # The blocks of w, r and bias: input gate, forget gate, candidate and output gate. DL4J's are "cfoi".
      order: str = "ifco"
      gate: any = "sigmoid"
      candidate: any = "tanh"
      output: any = "tanh"
      # The cell's greatest magnitude; 0 for no limit.
      clip: float = 0
      reverse: bool = False
    lower: {python: recurrence.lstm_steps}
    examples:
      - op(floats(3, 2, 4, open=[0, 1]), floats(4, 8, open=[]), floats(2, 8, open=[]))
      - op(floats(3, 2, 1), floats(1, 8), floats(2, 8), floats(8), floats(6), floats(2, 2), floats(2, 2), order="cfoi")
      - op(floats(3, 2, 1), floats(1, 8), floats(2, 8), lengths=given([2, 3]), reverse=True, clip=0.5)

  - name: gru_steps
    summary: a GRU along time; gives the outputs and the last h
    internal: true
    # The blocks are reset, update and candidate. The reset gate applies after the recurrent product and its bias.
    inputs: [x, w, r, bias=None, h0=None, mask=None, lengths=None, recurrent_bias=None]
    args:
      gate: any = "sigmoid"
      candidate: any = "tanh"
      reverse: bool = False
    lower: {python: recurrence.gru_steps}
    examples: ["op(floats(3, 2, 4), floats(4, 6), floats(2, 6), floats(6), floats(2, 2))"]

  # --- ONNX's nodes take no mask. But most masks only pad an example at its ends, and leave one run of steps.

  - name: mask_runs
    summary: each example's first step that a mask [time, batch] keeps, and how many it keeps; both as [1, batch]
    internal: true
    inputs: [mask]
    lower: |
      counts = tensor(sum_over(like(mask != 0, mask), axes=[0], keep=True), "int64")
      ArgMax(mask, axis=0, keepdims=1), counts
    gradient: zero
    examples: ["op(given([[0.0, 1.0], [1.0, 1.0]]))"]

  - name: mask_is_runs
    summary: whether a mask is 1 on those runs and 0 elsewhere, keeps any step, and has the sizes of x[time, batch, inputs]
    internal: true
    inputs: [mask, x]
    lower: |
      starts, counts = mask_runs(mask)
      steps = add_axes(iota(dim(mask, 0)), axes=[1])
      differences = sum_over(abs(mask - like((steps >= starts) & (steps < starts + counts), mask)))
      runs = (differences == 0) & (sum_over(mask) > 0)
      fit = [tensor(dim(mask, at)) == tensor(dim(x, at)) for at in [0, 1] if not same(dim(mask, at), dim(x, at))]
      runs & fit[0] & fit[1] if len(fit) == 2 else runs & fit[0] if fit else runs
    gradient: zero
    examples: ["op(given([[0.0, 1.0], [1.0, 1.0]]), floats(2, 2, 3))"]

  - name: own_steps
    summary: x[time, batch, features] at steps [any, batch], which differ between examples
    internal: true
    inputs: [x, steps]
    # Whole rows are copied much faster than cells.
    lower: take(view(x, [-1, dim(x, 2)]), steps * dim(x, 1) + iota(dim(x, 1)))
    examples: ["op(floats(3, 2, 2), ints(4, 2, low=0, high=3, dtype='int64'))"]

  - name: gather_runs
    summary: each example's run, in the order in which it is taken; one that is shorter than the longest repeats its end
    internal: true
    inputs: [x, mask]
    args: &direction
      reverse: bool = False
    lower: |
      starts, counts = mask_runs(mask)
      last = maximum(counts - 1, 0)
      turns = minimum(add_axes(iota(max_over(counts)), axes=[1]), last)
      own_steps(x, starts + last - turns if reverse else starts + turns)
    examples: &runs ["op(floats(2, 2, 3), given([[0.0, 1.0], [1.0, 1.0]]), reverse=True)"]

  - name: spread_runs
    summary: the results of gathered runs back at their steps, with zeros at the others
    internal: true
    inputs: [x, mask]
    args: *direction
    lower: |
      starts, counts = mask_runs(mask)
      last = maximum(counts - 1, 0)
      steps = add_axes(iota(dim(mask, 0)), axes=[1])
      turns = starts + last - steps if reverse else steps - starts
      own_steps(x, minimum(maximum(turns, 0), last)) * add_axes(mask, axes=[2])
    examples: *runs

  # --- lstmLayer's activations

  - name: lstm_activation
    summary: one of lstmLayer's activations, by its number
    internal: true
    inputs: [x]
    args:
      kind: int
      alpha: float = 0
      beta: float = 0
    lower: |
      assert kind in span(11), "an activation's number is from 0 to 10"
      (tanh(x) if kind == 0 else relu(x) if kind == 1 else sigmoid(x) if kind == 2
       else x * alpha + beta if kind == 3 else leakyrelu(x, alpha=alpha) if kind == 4
       else where(x > alpha, x, 0) if kind == 5 else tanh(x * beta) * alpha if kind == 6
       else hard_sigmoid(x) if kind == 7 else elu(x, alpha=alpha) if kind == 8
       else softsign(x) if kind == 9 else softplus(x))
    examples: ["op(floats(2, 3), kind=6, alpha=0.5, beta=2)"]

  # --- LSTM

  - name: lstmLayer
    summary: an LSTM over a sequence, in one direction or both
    ids: {custom: 4755755275599605151}
    # `present` says which of the bias, the lengths, the initial h, the initial cell and the peepholes follow.
    inputs: [x, w, r, optional...]
    args:
      # 0 is [time, batch, features], 1 [batch, time, features], 2 [batch, features, time], and 3 ONNX's layout.
      layout: int = iArgs[0]
        -- the axes of x. 0 is [time, batch, features], 1 [batch, time, features] and 2 [batch, features, time]. 3 is as
        0, with the result as [time, directions, batch, units]
      # 0 is forward, 1 backward; both are summed with 2, concatenated with 3, and stacked with 4.
      direction: int = iArgs[1]
        -- 0 is forward and 1 backward. Both ways, 2 sums the results, 3 concatenates them and 4 stacks them
      # Those of the gates, the candidate and the output, and then the alphas and betas of those that have any.
      activations: ints = iArgs[2:5] | [2, 0, 0]
        -- those of the gates, the cell and the output. 0 is tanh, 1 relu, 2 sigmoid, 3 affine, 4 leaky relu, 5
        thresholded relu, 6 scaled tanh, 7 hard sigmoid, 8 elu, 9 softsign and 10 softplus
      parameters: floats = tArgs[1:] | [] -- the alphas and betas of the activations that take any, in their order
      clip: float = tArgs[0] | 0 -- the largest magnitude of the cell state, or 0 for no limit
      present: bools = bArgs[0:5] | [False, False, False, False, False]
        -- which optional inputs follow, of the bias, the lengths, the first output, the first cell state and the
        peepholes
      # Which of the sequence, the last h and the last cell it gives.
      returns: bools = bArgs[5:8] | [True, False, False]
        -- which results it gives, of the whole sequence, the last output and the last cell state
    tensorflow: null
    onnx: null
    lower: {python: cells.lstm_layer}
    notes:
      - LSTMLayerConfig's outAct is applied to the candidate and its cellAct to the output, here as in ND4J.
      - With lengths, a backward layer reads an example's last steps, but the backward half of a bidirectional one its first.
      - The clip limits the cell. That of ONNX's LSTM limits the activations' inputs, so a clipped layer becomes a Scan.
      - ND4J's gradient fails in beta7, and with lengths in M2.1. M2.1 cannot load a file with this op.
    examples:
      - op(floats(2, 3, 4), floats(4, 8), floats(2, 8), layout=1, direction=0)
      - op(floats(3, 2, 1), floats(2, 1, 8), floats(2, 2, 8), layout=3, direction=4, returns=[True, True, True])
      - op(floats(2, 1, 3), floats(1, 8), floats(2, 8), given([1, 3]), layout=2, direction=1, present=[0, 1, 0, 0, 0])

  - name: lstmBlock
    summary: an LSTM over a sequence, giving every gate at every step
    ids: {custom: -3835637044371497674}
    inputs: [max_length, x, c0, h0, w, peephole_i, peephole_f, peephole_o, bias]
    args:
      peephole: bool = iArgs[0] | False -- whether the gates also see the cell state
      # 0 is [time, batch, features], 1 [batch, features, time], and 2 [batch, time, features].
      layout: int = iArgs[1] | 0
        -- the axes of x. 0 is [time, batch, features], 1 [batch, features, time] and 2 [batch, time, features]
      forget_bias: float = tArgs[0] | 0 -- added to the forget gate before its sigmoid
      clip: float = tArgs[1] | 0 -- the largest magnitude of the cell state, or 0 for no limit
      order: str = "icfo" -- the order of the gates in the weights, by the initials of input, cell, forget and output
      stop_at_max_length: bool = False -- whether the steps past max_length are left out, as in TensorFlow
    tensorflow:
      - BlockLSTM(n, x, c, h, w, i, f, o, b, *, forget_bias=1.0, cell_clip=3.0, use_peephole=False): >-
          lstmBlock(n, x, c, h, w, i, f, o, b, peephole=use_peephole, forget_bias=forget_bias, clip=cell_clip,
          stop_at_max_length=True)
      - BlockLSTMV2(n, x, c, h, w, i, f, o, b, *, cell_clip=0.0, use_peephole=False):
          lstmBlock(n, x, c, h, w, i, f, o, b, peephole=use_peephole, clip=cell_clip, order="ifco", stop_at_max_length=True)
    onnx: null
    lower: {python: cells.lstm_block}
    notes:
      - ND4J takes every step whatever the maximum length. TensorFlow gives zeros beyond it. Each gets its own values.
    examples:
      - >-
        op(2, floats(3, 2, 1), floats(2, 2), floats(2, 2), floats(3, 8), floats(2), floats(2), floats(2), floats(8),
        peephole=True, forget_bias=1, stop_at_max_length=True)

  - name: lstmBlockCell
    summary: one step of an LSTM, giving every gate
    ids: {custom: 2387737062817907509}
    inputs: [x, c0, h0, w, peephole_i, peephole_f, peephole_o, bias]
    args:
      peephole: bool = iArgs[0] | False -- whether the gates also see the cell state
      forget_bias: float = tArgs[0] | 0 -- added to the forget gate before its sigmoid
      clip: float = tArgs[1] | 0 -- the largest magnitude of the cell state, or 0 for no limit
    tensorflow:
      - LSTMBlockCell(x, c, h, w, i, f, o, b, *, forget_bias=1.0, cell_clip=3.0, use_peephole=False):
          lstmBlockCell(x, c, h, w, i, f, o, b, peephole=use_peephole, forget_bias=forget_bias, clip=cell_clip)
    onnx: null
    lower: {python: cells.lstm_block_cell}
    examples:
      - op(floats(2, 1), floats(2, 2), floats(2, 2), floats(3, 8), floats(2), floats(2), floats(2), floats(8), peephole=True)

  - name: lstmCell
    summary: one step of an LSTM whose output may be projected; gives h and the cell
    ids: {custom: -4409216176545189154}
    inputs: [x, h0, c0, w, r, peepholes, projection, bias]
    args:
      peephole: bool = iArgs[0] | False -- whether the gates also see the cell state
      projected: bool = iArgs[1] | False -- whether the output is multiplied by the projection
      clip: float = tArgs[0] | 0 -- the largest magnitude of the cell state, or 0 for no limit
      projection_clip: float = tArgs[1] | 0 -- the largest magnitude of the projected output, or 0 for no limit
      forget_bias: float = tArgs[2] | 0 -- added to the forget gate before its sigmoid
    tensorflow: null
    onnx: LSTM
    lower: {python: cells.lstm_cell}
    notes:
      - ONNX's LSTM runs a whole sequence and has no projection.
    examples:
      - >-
        op(floats(2, 1), floats(2, 3), floats(2, 2), floats(1, 8), floats(3, 8), floats(6), floats(2, 3), floats(8),
        peephole=True, projected=True, projection_clip=0.4)

  # --- GRU

  - name: gru
    summary: a GRU over a time-major sequence
    ids: {custom: 1571072191035265473}
    inputs: [x, h0, w, r, bias]
    tensorflow: null
    onnx: null
    lower: gru_steps(x, w, r, bias, h0)[0]
    notes:
      - The reset gate applies after the recurrent product, unlike in gruCell.
      - ND4J's gradient is wrong.
    examples: ["op(floats(3, 2, 4), floats(2, 2), floats(4, 6), floats(2, 6), floats(6))"]

  - name: gruCell
    summary: one step of a GRU; gives the reset gate, the update gate, the candidate and h
    ids: {custom: 8023881466631575882}
    inputs: [x, h0, w_gates, w_candidate, bias_gates, bias_candidate]
    tensorflow: [GRUBlockCell]
    onnx: GRU
    lower: |
      gates = sigmoid(join(x, h0, axis=1) @ w_gates + bias_gates)
      gate = chop(gates, [dim(w_candidate, 1)] * 2, axis=1)
      candidate = tanh(join(x, gate[0] * h0, axis=1) @ w_candidate + bias_candidate)
      gate[0], gate[1], candidate, gate[1] * h0 + (1 - gate[1]) * candidate
    notes:
      - ONNX's GRU runs a whole sequence.
      - ND4J's gradient fails.
      - With one input feature ND4J multiplies wrongly or fails. Here the formula holds.
    examples: ["op(floats(2, 1), floats(2, 2), floats(3, 4), floats(3, 2), floats(4), floats(2))"]

  # --- SRU

  - name: sru
    summary: a simple recurrent unit over [batch, features, time]; gives h and the cell at every step
    ids: {custom: 7312157262594547214}
    inputs: [x, w, bias, c0, mask=None]
    tensorflow: null
    onnx: null
    lower: {python: cells.sru}
    examples: ["op(floats(2, 2, 3), floats(6, 2), floats(4), floats(2, 2), floats(2, 2))"]

  - name: sruCell
    summary: one step of a simple recurrent unit; gives h and the cell
    ids: {custom: -812621040661630435}
    inputs: [x, c0, w, bias]
    tensorflow: null
    onnx: null
    lower: {python: cells.sru_cell}
    examples: ["op(floats(3, 2), floats(3, 2), floats(2, 6), floats(4))"]
