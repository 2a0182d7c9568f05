# Ops that choose, element by element, between tensors or bounds.
version: 1
ops:
  - name: select
    summary: x where the condition holds and y elsewhere; a vector of conditions chooses whole rows
    ids: {custom: null}
    inputs: [condition, x, y]
    tensorflow:
      - Select
      - SelectV2(condition, x, y): where(condition, x, y)
    onnx: null
    lower: |
      mask = tensor(condition, "bool")
      by_rows = ndim(mask) not in [0, ndim(x)]
      where(view(mask, [-1] + [1] * (ndim(x) - 1)) if by_rows else mask, x, like(y, x))
    examples: ["op(bools(2, 3), floats(2, 3), floats(2, 3))", "op(bools(2), floats(2, 3), floats(2, 3))"]

  - name: ClipByValue
    aliases: [clipbyvalue]
    summary: x kept between two bounds
    ids: {custom: null}
    inputs: [x, low=None, high=None]
    args:
      bounds: floats = tArgs[0:2] | None
    tensorflow:
      - ClipByValue(x, low, high): maximum(minimum(x, high), low)
    onnx: null
    lower: {python: elementwise.clip}
    examples: ["op(floats(3, 4), bounds=[-1, 0.5])", "op(floats(3, 4), floats(high=-0.5), floats(low=0.5))"]

  - name: assign
    summary: y in the dtype of x, broadcast against x
    ids: {custom: null}
    inputs: [x, y]
    tensorflow: [Assign]
    onnx: GivenTensorFill
    lower: broadcast_like(like(y, x), x)
    examples: ["op(floats(2, 3), floats(3))"]

  - name: copy
    summary: y in the dtype of x, or x alone
    ids: {transform_same: 1, pairwise: 1, custom: null}
    inputs: [x, y=None]
    tensorflow: [Copy]
    onnx: null
    lower: x if y is None else assign(x, y)
    examples: ["op(floats(2, 3), floats(2, 3))"]

  - name: cas
    summary: x, with a value wherever it meets a condition, or with y wherever y meets it
    ids: {transform_same: 13}
    inputs: [x, y=None]
    args: &condition
      compare: float = tArgs[0]
      value: float = tArgs[1]
      epsilon: float = tArgs[2]
      mode: int = tArgs[3]
    tensorflow: null
    onnx: null
    lower: |
      assert mode < 14, "ND4J does not implement this condition for replacing"
      # In two of the modes ND4J tests x all the same.
      tested = x if y is None or mode in [12, 13] else y
      chosen = match_condition_transform(tested, compare=compare, epsilon=epsilon, mode=mode)
      where(chosen, like(value if y is None else y, x), x)
    examples: ["op(floats(2, 3), compare=0.5, value=4, epsilon=0, mode=2)"]

  - name: car
    summary: x, with y wherever x meets a condition
    ids: {transform_same: 13, pairwise: 13}
    inputs: [x, y]
    args: *condition
    tensorflow: null
    onnx: null
    lower: |
      assert mode < 14, "ND4J does not implement this condition for replacing"
      where(match_condition_transform(x, compare=compare, epsilon=epsilon, mode=mode), like(y, x), x)
    examples: ["op(floats(2, 3), floats(2, 3), compare=0.5, value=0, epsilon=0, mode=3)"]
