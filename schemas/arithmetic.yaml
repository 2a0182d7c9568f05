# The ops behind the rule language's operators, and the functions that most rules need.
version: 1
ops:
  - name: add
    summary: x + y
    ids: {custom: null}
    inputs: [x, y]
    tensorflow: [Add, AddV2]
    onnx: Add
    lower: Add(x, like(y, x))
    gradient:
      x: unbroadcast(grad, x)
      y: unbroadcast(grad, y)
    examples: ["op(floats(2, 3), floats(3))"]

  - name: subtract
    summary: x - y
    ids: {custom: null}
    inputs: [x, y]
    tensorflow: [Sub]
    onnx: Sub
    lower: Sub(x, like(y, x))
    gradient:
      x: unbroadcast(grad, x)
      y: unbroadcast(-grad, y)
    examples: ["op(floats(2, 3), floats(3))"]

  - name: multiply
    summary: x * y
    ids: {custom: null}
    inputs: [x, y]
    tensorflow: [Mul]
    onnx: Mul
    lower: Mul(x, like(y, x))
    gradient:
      x: unbroadcast(grad * y, x)
      y: unbroadcast(grad * x, y)
    examples: ["op(floats(2, 3), floats(3))"]

  - name: divide
    summary: x / y; integers are truncated
    ids: {custom: null}
    inputs: [x, y]
    tensorflow: [Div]
    onnx: Div
    lower: Div(x, like(y, x))
    gradient:
      x: unbroadcast(grad / y, x)
      y: unbroadcast(-grad * result / y, y)
    examples: ["op(floats(2, 3), floats(3, low=0.5))"]

  - name: maximum
    summary: the larger of x and y
    ids: {custom: null}
    inputs: [x, y]
    tensorflow: [Maximum]
    onnx: Max
    lower: Max(x, like(y, x))
    gradient:
      x: unbroadcast(where(x >= y, grad, 0), x)
      y: unbroadcast(where(x >= y, 0, grad), y)
    examples: ["op(floats(2, 3), floats(3))"]

  - name: minimum
    summary: the smaller of x and y
    ids: {custom: null}
    inputs: [x, y]
    tensorflow: [Minimum]
    onnx: Min
    lower: Min(x, like(y, x))
    gradient:
      x: unbroadcast(where(x <= y, grad, 0), x)
      y: unbroadcast(where(x <= y, 0, grad), y)
    examples: ["op(floats(2, 3), floats(3))"]

  - name: identity
    summary: x itself
    ids: {custom: null}
    inputs: [x]
    tensorflow: [Identity, DeepCopy, CopyHost]
    onnx: Constant
    lower: x
    gradient:
      x: grad

  - name: neg
    summary: -x
    ids: {transform_same: 3}
    inputs: [x]
    tensorflow: [Neg]
    onnx: Neg
    lower: Neg(x)
    gradient:
      x: -grad

  - name: abs
    summary: the magnitude of x
    ids: {transform_same: 0}
    inputs: [x]
    tensorflow: [Abs]
    onnx: Abs
    lower: Abs(x)
    gradient:
      x: grad * sign(x)

  - name: sign
    summary: -1, 0 or 1
    ids: {transform_same: 1}
    inputs: [x]
    tensorflow: [Sign]
    onnx: null
    lower: Sign(x)
    gradient: zero

  - name: floor
    summary: x rounded down
    ids: {transform_same: 18}
    inputs: [x]
    tensorflow: [Floor]
    onnx: Floor
    lower: Floor(x) if is_float(x) else x
    gradient: zero

  - name: exp
    summary: e to the power x
    ids: {transform_strict: 23}
    inputs: [x]
    tensorflow: [Exp]
    onnx: Exp
    lower: Exp(x)
    gradient:
      x: grad * result

  - name: log
    summary: the natural logarithm
    ids: {transform_strict: 24}
    inputs: [x]
    tensorflow: [Log]
    onnx: Log
    lower: Log(x)
    gradient:
      x: grad / x
    examples: ["op(floats(2, 3, low=0.2))"]

  - name: sqrt
    summary: the square root
    ids: {transform_float: 1}
    inputs: [x]
    tensorflow: [Sqrt]
    onnx: Sqrt
    lower: Sqrt(x)
    gradient:
      x: grad / (2 * result)
    examples: ["op(floats(2, 3, low=0.2))"]

  - name: tanh
    summary: the hyperbolic tangent
    ids: {transform_strict: 29}
    inputs: [x]
    tensorflow: [Tanh]
    onnx: Tanh
    lower: Tanh(x)
    gradient:
      x: grad * (1 - result * result)

  - name: sigmoid
    summary: 1 / (1 + exp(-x))
    ids: {transform_strict: 26}
    inputs: [x]
    tensorflow: [Sigmoid]
    onnx: Sigmoid
    lower: Sigmoid(x)
    gradient:
      x: grad * result * (1 - result)

  - name: less
    summary: x < y
    ids: {custom: null}
    inputs: [x, y]
    tensorflow: [Less]
    onnx: null
    lower: Less(x, y)
    gradient: zero

  - name: less_equal
    summary: x <= y
    ids: {custom: null}
    inputs: [x, y]
    tensorflow: [LessEqual]
    onnx: LessEqual
    lower: LessOrEqual(x, y)
    gradient: zero

  - name: greater
    summary: x > y
    ids: {custom: null}
    inputs: [x, y]
    tensorflow: [Greater]
    onnx: null
    lower: Greater(x, y)
    gradient: zero

  - name: greater_equal
    summary: x >= y
    ids: {custom: null}
    inputs: [x, y]
    tensorflow: [GreaterEqual]
    onnx: GreaterEqual
    lower: GreaterOrEqual(x, y)
    gradient: zero

  - name: equals
    summary: x == y
    ids: {custom: null}
    inputs: [x, y]
    tensorflow: [Equal]
    onnx: Equal
    lower: Equal(x, y)
    gradient: zero

  - name: not_equals
    summary: x != y
    ids: {custom: null}
    inputs: [x, y]
    tensorflow: [NotEqual]
    onnx: LogicalNot
    lower: Not(Equal(x, y))
    gradient: zero

  - name: boolean_and
    summary: x and y
    ids: {custom: null}
    inputs: [x, y]
    tensorflow: [LogicalAnd]
    onnx: null
    lower: And(x, y)
    gradient: zero
    examples: ["op(bools(2, 3), bools(3))"]

  - name: boolean_or
    summary: x or y
    ids: {custom: null}
    inputs: [x, y]
    tensorflow: [LogicalOr]
    onnx: null
    lower: Or(x, y)
    gradient: zero
    examples: ["op(bools(2, 3), bools(3))"]

  - name: boolean_xor
    summary: x xor y
    ids: {custom: null}
    inputs: [x, y]
    tensorflow: null
    onnx: null
    lower: Xor(x, y)
    gradient: zero
    examples: ["op(bools(2, 3), bools(3))"]

  - name: boolean_not
    summary: not x
    ids: {custom: null}
    inputs: [x]
    tensorflow: [LogicalNot]
    onnx: null
    lower: Not(x)
    gradient: zero
    examples: ["op(bools(2, 3))"]
