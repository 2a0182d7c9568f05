# A tensor and one stored number, which is cast to the tensor's dtype first: an integer times 0.5 is 0.
version: 1
ops:
  - name: add_scalar
    summary: x + value
    ids: {scalar: 0}
    inputs: [x]
    args: &value
      value: number = scalar -- the scalar operand
    tensorflow: null
    onnx: null
    lower: add(x, value)
    examples: &example ["op(floats(2, 3), value=0.7)", "op(ints(2, 3, low=1), value=2)"]

  - name: sub_scalar
    summary: x - value
    ids: {scalar: 1}
    inputs: [x]
    args: *value
    tensorflow: null
    onnx: null
    lower: subtract(x, value)
    examples: *example

  - name: rsub_scalar
    summary: value - x
    ids: {scalar: 5}
    inputs: [x]
    args: *value
    tensorflow: null
    onnx: null
    lower: like(value, x) - x
    examples: *example

  - name: mul_scalar
    summary: x * value
    ids: {scalar: 2}
    inputs: [x]
    args: *value
    tensorflow: null
    onnx: null
    lower: multiply(x, value)
    examples: *example

  - name: div_scalar
    summary: x / value
    ids: {scalar: 3}
    inputs: [x]
    args: *value
    tensorflow:
      - DivScalar(x, y): divide(x, y)
    onnx: DivScalar
    lower: divide(x, value)
    examples: *example

  - name: rdiv_scalar
    summary: value / x
    ids: {scalar: 4}
    inputs: [x]
    args: *value
    tensorflow:
      - RDiv(x, y): divide(y, x)
    onnx: RDiv
    lower: divide(like(value, x), x)
    examples: ["op(floats(2, 3, low=0.5), value=0.7)"]

  - name: fmod_scalar
    summary: the remainder of x / value, with the sign of x
    ids: {scalar: 18}
    inputs: [x]
    args: *value
    tensorflow: null
    onnx: null
    lower: fmod(x, value)
    notes:
      - SameDiff's scalarFloorMod builds this op, which truncates although it is documented to round down.
    examples: *example

  - name: remainder_scalar
    summary: IEEE's remainder of x / value, where the quotient is rounded to the nearest even
    ids: {scalar: 17}
    inputs: [x]
    args: *value
    tensorflow: null
    onnx: null
    lower: remainder(x, value)
    notes:
      - ND4J fails to differentiate it.
    examples: *example

  - name: max_scalar
    summary: the larger of x and value
    ids: {scalar: 6}
    inputs: [x]
    args: *value
    tensorflow: null
    onnx: null
    lower: maximum(x, value)
    examples: *example

  - name: scalar_min
    summary: the smaller of x and value
    ids: {scalar: 13}
    inputs: [x]
    args: *value
    tensorflow: null
    onnx: null
    lower: minimum(x, value)
    examples: *example

  - name: set_scalar
    summary: value in the shape of x
    ids: {scalar: 14}
    inputs: [x]
    args: *value
    tensorflow: null
    onnx: null
    lower: full_like(x, value)
    gradient: zero
    examples: *example

  - name: setvalorless_scalar
    summary: value in the shape of x
    ids: {scalar: 14}
    inputs: [x]
    args: *value
    tensorflow: null
    onnx: null
    lower: full_like(x, value)
    gradient: zero
    notes:
      - It shares its number with set_scalar and acts like it, whatever its name suggests.
    examples: *example

  - name: pow
    summary: x to the power value
    ids: {scalar: 31}
    inputs: [x]
    args: &repeated
      value: number = scalar | tArgs[0] -- the scalar operand
    tensorflow:
      - Pow: {same_as: Pow}
    onnx: Pow
    lower: square(x) if value == 2 else x ** like(value, x)
    examples: ["op(floats(2, 3, low=0.5), value=0.7)", "op(floats(2, 3), value=2)", "op(floats(2, 3), value=3)"]

  - name: log_x
    summary: the logarithm to the base value
    ids: {scalar: 38}
    inputs: [x]
    args: *repeated
    tensorflow: null
    onnx: null
    lower: log(x) / log(like(value, x))
    examples: ["op(floats(2, 3, low=0.5), value=10)"]

  - name: replace_nans
    summary: x, with value in place of NaN
    ids: {scalar: 37}
    inputs: [x]
    args: *repeated
    tensorflow: null
    onnx: null
    lower: where(isnan(x), like(value, x), x)
    examples: *example

  - name: step
    summary: 1 where x is above value, and 0 elsewhere
    ids: {scalar: 41}
    inputs: [x]
    args: *repeated
    tensorflow: null
    onnx: null
    lower: like(x > like(value, x), x)
    gradient: zero
    examples: *example

  - name: equals_scalar
    summary: x == value
    ids: {scalar_bool: 0}
    inputs: [x]
    args: *value
    tensorflow: null
    onnx: null
    lower: x == like(value, x)
    gradient: zero
    examples: *example

  - name: notequals_scalar
    summary: x != value
    ids: {scalar_bool: 6}
    inputs: [x]
    args: *value
    tensorflow: null
    onnx: null
    lower: x != like(value, x)
    gradient: zero
    examples: *example

  - name: lessthan_scalar
    summary: x < value
    ids: {scalar_bool: 2}
    inputs: [x]
    args: *value
    tensorflow: null
    onnx: Less
    lower: x < like(value, x)
    gradient: zero
    examples: *example

  - name: lessthanorequal_scalar
    summary: x <= value
    ids: {scalar_bool: 11}
    inputs: [x]
    args: *value
    tensorflow: null
    onnx: null
    lower: x <= like(value, x)
    gradient: zero
    examples: *example

  - name: greaterthan_scalar
    summary: x > value
    ids: {scalar_bool: 1}
    inputs: [x]
    args: *value
    tensorflow: null
    onnx: null
    lower: x > like(value, x)
    gradient: zero
    examples: *example

  - name: greaterthanorequal_scalar
    summary: x >= value
    ids: {scalar_bool: 4}
    inputs: [x]
    args: *value
    tensorflow: null
    onnx: null
    lower: x >= like(value, x)
    gradient: zero
    examples: *example

  - name: eps_scalar
    summary: whether x is within 1e-12 of value
    ids: {scalar_bool: 3}
    inputs: [x]
    args: *value
    tensorflow: null
    onnx: ScalarEps
    lower: eps(x, like(value, x))
    gradient: zero
    examples: *example

  - name: and_scalar
    summary: whether x and value are both other than 0
    ids: {scalar_bool: 7}
    inputs: [x]
    args: *value
    tensorflow: null
    onnx: AndScalar
    lower: tensor(x, "bool") & (value != 0)
    gradient: zero
    notes:
      - ND4J loads it as add_scalar. Here it is the op that was saved.
    examples: *example

  - name: or_scalar
    summary: whether x or value is other than 0
    ids: {scalar_bool: 8}
    inputs: [x]
    args: *value
    tensorflow: null
    onnx: OrScalar
    lower: tensor(x, "bool") | (value != 0)
    gradient: zero
    examples: *example

  - name: xor_scalar
    summary: whether just one of x and value is other than 0
    ids: {scalar_bool: 9}
    inputs: [x]
    args: *value
    tensorflow: null
    onnx: Xor_scalar
    lower: tensor(x, "bool") ^ (value != 0)
    gradient: zero
    examples: *example

  - name: not_scalar
    summary: x != value
    ids: {scalar_bool: 10}
    inputs: [x]
    args: *value
    tensorflow: null
    onnx: NotScalar
    lower: x != like(value, x)
    gradient: zero
    examples: *example
