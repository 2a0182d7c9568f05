# Ops that choose, element by element, between tensors or bounds.
version: 1
ops:
  - name: select
    summary: x where the condition holds and y elsewhere; a vector of conditions chooses whole rows
    ids: {custom: 7831589806115581057}
    inputs: [condition, x, y]
    tensorflow:
      - Select
      - SelectV2(condition, x, y): where(condition, x, y)
    onnx: null
    lower: |
      mask = tensor(condition, "bool")
      by_rows = ndim(mask) not in [0, ndim(x)]
      where(view(mask, [-1] + [1] * (ndim(x) - 1)) if by_rows else mask, x, like(y, x))
    notes:
      - ND4J fails to differentiate it.
    examples: ["op(bools(2, 3), floats(2, 3), floats(2, 3))", "op(bools(2), floats(2, 3), floats(2, 3))"]

  - name: kept_between
    summary: x kept between two scalars of its dtype
    internal: true
    inputs: [x, low, high]
    lower: minimum(maximum(x, low), high)
    fused: Clip(x, low, high)
    examples: ["op(floats(3, 4), floats(high=-0.5), floats(low=0.5))"]

  - name: ClipByValue
    aliases: [clipbyvalue]
    summary: x kept between two bounds
    ids: {custom: -997229855857974735}
    inputs: [x, low=None, high=None]
    args:
      bounds: floats = tArgs[0:2] | None -- the lower and the upper bound, unless inputs give them
    ignores: ["bArgs[0]"]
    tensorflow:
      - ClipByValue(x, low, high): maximum(minimum(x, high), low)
    onnx: null
    lower: |
      given = bounds if low is None or high is None else [low, high]
      assert given is not None and len(given) == 2, "it needs a lower and an upper bound"
      bottom, top = like(given[0], x), like(given[1], x)
      bottom = take(view(bottom, [-1]), 0) if ndim(bottom) else bottom
      top = take(view(top, [-1]), 0) if ndim(top) else top
      kept_between(x, bottom, top)
    notes:
      - Of bounds that are tensors ND4J reads only the first element. TensorFlow applies each.
    examples: ["op(floats(3, 4), bounds=[-1, 0.5])", "op(floats(3, 4), floats(high=-0.5), floats(low=0.5))"]

  - name: assign
    summary: y in the dtype of x, broadcast against x
    ids: {custom: -4191230803216205182}
    inputs: [x, y]
    tensorflow:
      - Assign(x, y, *, validate_shape=True, use_locking=True): y
    onnx: GivenTensorFill
    lower: broadcast_like(like(y, x), x)
    notes:
      - M2.1's session skips the op unless both operands are computed, and returns one of them as it is. Otherwise it
        also overwrites x. Here the result is always y, broadcast, and x is left alone.
    examples: ["op(floats(2, 3), floats(3))"]

  - name: copy
    summary: y in the dtype of x, or x alone
    ids: {transform_same: 1, pairwise: 1, custom: -4191230803216205182}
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
      compare: float = tArgs[0] -- the number that the condition compares with
      value: float = tArgs[1] -- the replacement, where there is no y
      epsilon: float = tArgs[2] -- the tolerance of conditions 0 and 1
      mode: int = tArgs[3] -- the condition's number, as match_condition_transform lists them
    tensorflow: null
    onnx: null
    lower: |
      assert mode < 14, "ND4J does not implement this condition for replacing"
      # In two of the modes ND4J tests x all the same.
      tested = x if y is None or mode in [12, 13] else y
      chosen = match_condition_transform(tested, compare=compare, epsilon=epsilon, mode=mode)
      where(chosen, like(value if y is None else y, x), x)
    notes:
      - ND4J fails to differentiate it.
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

  - name: old_assign
    summary: x in the dtype of the output
    ids: {transform_any: 0}
    inputs: [x]
    tensorflow: null
    onnx: null
    lower: x
    notes:
      - Stock beta7 and M2.1 can save it in a SameDiff graph but not run it there. The values are the native kernel's.

  - name: set
    summary: the legacy op that overwrites a tensor
    ids: {transform_any: 1, custom: -4191230803216205182}
    inputs: [x]
    tensorflow: null
    onnx: null
    unsupported: in a graph it has one input, and the native library has no such transform, so ND4J cannot run it

  - name: setrange
    summary: x where it is between two bounds, and floor(x * (high - low)) + low elsewhere
    ids: {transform_strict: 25}
    inputs: [x]
    args:
      low: float = tArgs[0] -- the lower bound
      high: float = tArgs[1] -- the upper bound
    tensorflow: null
    onnx: null
    lower: |
      bottom, top = like(low, x), like(high, x)
      spread = sigmoid(x) if low == 0 and high == 1 else x
      where((x >= bottom) & (x <= top), x, floor(spread * (top - bottom)) + bottom)
    notes:
      - It does not keep x within the bounds. For the bounds 0 and 1 it takes the sigmoid of an x outside them first.
    examples:
      - op(floats(3, 4), low=-1, high=0.5)
      - op(floats(3, 4), low=0, high=1)

  - name: stabilize
    summary: x, limited so that x * k is within 3.793 of 0
    ids: {transform_strict: 19}
    inputs: [x]
    args:
      k: float = tArgs[0] | props.k -- the factor that x is about to be multiplied by
    tensorflow: null
    onnx: null
    lower: |
      scaled, limit = x * k, like(3.792977809906006, x)
      where(abs(scaled) > limit, sign(scaled) * limit / k, x)
    notes:
      - In a SameDiff graph ND4J does not pass k on to its kernel, and fails. Here the stored k applies.
    examples: ["op(floats(3, 4), k=3)"]
