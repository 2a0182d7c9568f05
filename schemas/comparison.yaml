# Comparisons and logic, which give booleans.
version: 1
ops:
  - name: less
    summary: x < y
    ids: {custom: 5484196977525668316}
    inputs: [x, y]
    ignores: ["bArgs[0]", "dArgs[0]"]
    tensorflow: [Less]
    onnx: null
    lower: Less(x, y)
    gradient: zero

  - name: less_equal
    summary: x <= y
    ids: {custom: 8742441915772541318}
    inputs: [x, y]
    ignores: ["bArgs[0]", "dArgs[0]"]
    tensorflow: [LessEqual]
    onnx: LessEqual
    lower: LessOrEqual(x, y)
    gradient: zero

  - name: greater
    summary: x > y
    ids: {custom: 48145667459848535}
    inputs: [x, y]
    ignores: ["bArgs[0]", "dArgs[0]"]
    tensorflow: [Greater]
    onnx: null
    lower: Greater(x, y)
    gradient: zero

  - name: greater_equal
    summary: x >= y
    ids: {custom: -720876066727866115}
    inputs: [x, y]
    ignores: ["bArgs[0]", "dArgs[0]"]
    tensorflow: [GreaterEqual]
    onnx: GreaterEqual
    lower: GreaterOrEqual(x, y)
    gradient: zero

  - name: equals
    aliases: [equal]
    summary: x == y
    ids: {custom: -7275249071627601759}
    inputs: [x, y]
    ignores: ["bArgs[0]"]
    tensorflow:
      - Equal(x, y, *, incompatible_shape_error=True): x == y
      - ApproximateEqual(x, y, *, tolerance=1e-5): abs(x - y) <= tolerance
    onnx: Equal
    lower: Equal(x, y)
    gradient: zero

  - name: not_equals
    summary: x != y
    ids: {custom: -2979219751212264301}
    inputs: [x, y]
    ignores: ["bArgs[0]", "dArgs[0]"]
    tensorflow:
      - NotEqual(x, y, *, incompatible_shape_error=True): x != y
    onnx: LogicalNot
    lower: Not(Equal(x, y))
    gradient: zero

  - name: eps
    summary: whether x and y are within 1e-12 of each other
    ids: {transform_bool: 3, pairwise_bool: 3}
    inputs: [x, y]
    tensorflow: null
    onnx: null
    lower: abs(x - y) <= 1e-12 if is_float(x) else x == y
    gradient: zero
    notes:
      - In a graph M2.1 ignores y and runs isfinite, which has the same number. Here it compares, as beta7 does.

  - name: isnan
    summary: whether x is NaN
    ids: {transform_bool: 2}
    inputs: [x]
    tensorflow: [IsNan]
    onnx: IsNan
    lower: IsNaN(x) if is_float(x) else zeroslike(x, to="bool")
    gradient: zero
    examples: ["op(floats(2, 3))", "op(ints(2, 3))"]

  - name: isinf
    summary: whether x is infinite
    ids: {transform_bool: 1}
    inputs: [x]
    tensorflow: [IsInf]
    onnx: IsInf
    lower: IsInf(x) if is_float(x) else zeroslike(x, to="bool")
    gradient: zero
    examples: ["op(floats(2, 3))", "op(ints(2, 3))"]

  - name: isfinite
    summary: whether x is neither infinite nor NaN
    ids: {transform_bool: 3}
    inputs: [x]
    tensorflow: [IsFinite]
    onnx: IsFinite
    lower: abs(x) < inf if is_float(x) else ~zeroslike(x, to="bool")
    gradient: zero
    examples: ["op(floats(2, 3))", "op(ints(2, 3))"]

  - name: numbered_condition
    summary: whether x meets one of ND4J's Conditions, whose values are cast to the dtype of x
    internal: true
    inputs: [x, compare, epsilon]
    args:
      mode: int
    lower: |
      assert 0 <= mode <= 15, f"ND4J has no condition number {mode}"
      value, tolerance = like(compare, x), like(epsilon, x)
      (abs(x - value) <= tolerance if mode == 0 else
       abs(x - value) > tolerance if mode == 1 else
       x < value if mode == 2 else
       x > value if mode == 3 else
       x <= value if mode == 4 else
       x >= value if mode == 5 else
       abs(x) < value if mode == 6 else
       abs(x) > value if mode == 7 else
       isinf(x) if mode == 8 else
       isnan(x) if mode == 9 else
       x == value if mode == 10 else
       x != value if mode == 11 else
       abs(x) >= value if mode == 12 else
       abs(x) <= value if mode == 13 else
       isfinite(x) if mode == 14 else
       ~isfinite(x))
    gradient: zero
    examples: ["op(floats(2, 3), floats(3), 0.5, mode=1)"]

  - name: match_condition_transform
    summary: whether x meets one of ND4J's numbered conditions
    ids: {transform_bool: 5}
    inputs: [x]
    args:
      compare: float = tArgs[0] -- the number that the condition compares with
      epsilon: float = tArgs[1] -- the tolerance of conditions 0 and 1
      mode: int = tArgs[2]
        -- the condition, with c for `compare`. 0 is x within epsilon of c, 1 not so, 2 x < c, 3 x > c, 4 x <= c, 5 x >=
        c, 6 abs(x) < c, 7 abs(x) > c, 8 infinite, 9 NaN, 10 x == c, 11 x != c, 12 abs(x) >= c, 13 abs(x) <= c, 14
        finite, 15 not finite
    tensorflow: null
    onnx: null
    lower: numbered_condition(x, compare, epsilon, mode=mode)
    gradient: zero
    notes:
      - The conditions equals and notEquals have a tolerance, 1e-5 by default.
    examples: ["op(floats(2, 3), compare=0.5, epsilon=1e-5, mode=0)", "op(ints(2, 3), compare=2, epsilon=0, mode=7)"]

  - name: boolean_and
    summary: x and y
    ids: {custom: -6380517391066002718}
    inputs: [x, y]
    tensorflow: [LogicalAnd]
    onnx: null
    lower: And(x, y) if dtype(x) == "bool" else like(bitwise_and(tensor(x, "int32"), y), x)
    gradient: zero
    notes: &on_numbers
      - On numbers it works on the bits of their whole parts.
    examples: &two_masks ["op(bools(2, 3), bools(3))"]

  - name: boolean_or
    summary: x or y
    ids: {custom: 901077105853223589}
    inputs: [x, y]
    tensorflow: [LogicalOr]
    onnx: null
    lower: Or(x, y) if dtype(x) == "bool" else like(bitwise_or(tensor(x, "int32"), y), x)
    gradient: zero
    notes: *on_numbers
    examples: *two_masks

  - name: boolean_xor
    summary: x xor y
    ids: {custom: 5509381862960220554}
    inputs: [x, y]
    tensorflow: null
    onnx: null
    lower: Xor(x, y) if dtype(x) == "bool" else like(bitwise_xor(tensor(x, "int32"), y), x)
    gradient: zero
    notes: *on_numbers
    examples: *two_masks

  - name: boolean_not
    summary: not x
    ids: {custom: -7524569622878499801}
    inputs: [x]
    tensorflow: [LogicalNot]
    onnx: null
    lower: Not(x)
    gradient: zero
    examples: ["op(bools(2, 3))"]

  - name: bool_not
    summary: whether x is false or 0
    ids: {transform_bool: 7}
    inputs: [x]
    tensorflow: null
    onnx: null
    lower: ~tensor(x, "bool")
    gradient: zero
    examples: ["op(bools(2, 3))", "op(floats(2, 3))"]

  - name: and
    summary: whether x and y both differ from the value that stands for false
    ids: {pairwise_bool: 7}
    inputs: [x, y]
    args: &falsehood
      falsehood: float = tArgs[0] | 0 -- the value that stands for false
    tensorflow: null
    onnx: null
    lower: is_true(x, falsehood) & is_true(y, falsehood)
    gradient: zero
    examples: &two_operands ["op(bools(2, 3), bools(2, 3))", "op(ints(2, 3), ints(2, 3), falsehood=1)"]

  - name: or
    summary: whether x or y differs from the value that stands for false
    ids: {pairwise_bool: 8}
    inputs: [x, y]
    args: *falsehood
    tensorflow: null
    onnx: Or
    lower: is_true(x, falsehood) | is_true(y, falsehood)
    gradient: zero
    examples: *two_operands

  - name: xor
    summary: whether just one of x and y differs from the value that stands for false
    ids: {pairwise_bool: 9}
    inputs: [x, y]
    args: *falsehood
    tensorflow: null
    onnx: Xor
    lower: is_true(x, falsehood) ^ is_true(y, falsehood)
    gradient: zero
    examples: *two_operands

  - name: is_true
    summary: whether x differs from the number that stands for false
    internal: true
    inputs: [x, falsehood]
    lower: tensor(x, "bool") if falsehood == 0 else x != like(falsehood, x)
    gradient: zero
    examples: ["op(floats(2, 3), 0)"]

  - name: not
    summary: the legacy op for logical negation
    ids: {transform_bool: 10}
    inputs: [x]
    tensorflow: null
    onnx: Not
    unsupported: its number is that of a two-input kernel, so ND4J cannot run it on its one input; bool_not negates
