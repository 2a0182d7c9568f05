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
    summary: a GRU along time, with the blocks reset, update and candidate; gives the outputs and the last h
    internal: true
    inputs: [x, w, r, bias=None, h0=None, mask=None, lengths=None]
    args:
      gate: any = "sigmoid"
      candidate: any = "tanh"
      reverse: bool = False
    lower: {python: recurrence.gru_steps}
    examples: ["op(floats(3, 2, 4), floats(4, 6), floats(2, 6), floats(6), floats(2, 2))"]
