# The derivatives of activations, which ND4J offers as ops of their own.
version: 1
ops:
  - name: _sigmoidderivative
    summary: the derivative of sigmoid
    ids: {transform_strict: 6}
    inputs: [x]
    tensorflow: null
    onnx: null
    lower: timesoneminus(sigmoid(x))

  - name: sigmoid_bp
    summary: the incoming gradient times the derivative of sigmoid at x
    ids: {custom: -3032164775318927188}
    inputs: [x, incoming]
    tensorflow: null
    onnx: null
    lower: _sigmoidderivative(x) * incoming

  - name: _tanhderivative
    summary: the derivative of tanh
    ids: {transform_strict: 4}
    inputs: [x]
    tensorflow: null
    onnx: null
    lower: 1 - square(tanh(x))

  - name: tanh_bp
    aliases: [TanhGrad]
    summary: the incoming gradient times the derivative of tanh at x
    ids: {custom: 9144514622100906339}
    inputs: [x, incoming]
    tensorflow: null
    onnx: null
    lower: _tanhderivative(x) * incoming

  - name: tanderivative
    summary: the derivative of tan
    ids: {transform_strict: 8}
    inputs: [x]
    tensorflow: null
    onnx: null
    lower: 1 / square(cos(x))
    notes:
      - ND4J loads it as the derivative of tanh. Here it is the op that was saved.
    examples: ["op(floats(2, 3, low=-1, high=1))"]

  - name: cubederivative
    summary: the derivative of cube
    ids: {transform_strict: 21}
    inputs: [x]
    tensorflow: null
    onnx: null
    lower: 3 * square(x)

  - name: _powderivative
    summary: the derivative of x to a fixed power
    ids: {scalar: 32}
    inputs: [x]
    args:
      exponent: number = scalar | tArgs[0] -- the fixed power
    tensorflow: null
    onnx: null
    lower: exponent * x ** (exponent - 1)
    examples: ["op(floats(2, 3, low=0.5), exponent=1.5)"]

  - name: leakyreluderivative
    summary: alpha where x is negative, and 1 elsewhere
    ids: {scalar: 36}
    inputs: [x]
    args:
      alpha: number = scalar | tArgs[0] | 0.01 -- the slope where x is negative
    tensorflow: null
    onnx: null
    lower: where(x >= 0, 1, like(alpha, x))
    gradient: zero

  - name: seluderivative
    summary: the derivative of selu
    ids: {transform_strict: 9}
    inputs: [x]
    tensorflow: null
    onnx: null
    lower: where(x > 0, 1.0507009873554805, 1.7580993408473766 * exp(minimum(x, 0)))

  - name: hard_sigmoidderivative
    summary: 0.2 from -2.5 to 2.5, and 0 elsewhere
    ids: {transform_strict: 10}
    inputs: [x]
    tensorflow: null
    onnx: null
    lower: where(abs(x) > 2.5, 0, like(0.20000000298023224, x))
    gradient: zero

  - name: hardtanhderivative
    summary: 1 from -1 to 1, and 0 elsewhere
    ids: {transform_strict: 5}
    inputs: [x]
    tensorflow: null
    onnx: null
    lower: like(abs(x) <= 1, x)
    gradient: zero

  - name: softsignderivative
    summary: the derivative of softsign
    ids: {transform_strict: 7}
    inputs: [x]
    tensorflow: null
    onnx: null
    lower: 1 / square(1 + abs(x))

  - name: rational_tanh_derivative
    summary: the derivative of rational_tanh
    ids: {transform_strict: 11}
    inputs: [x]
    tensorflow: null
    onnx: null
    lower: |
      y = abs(x) * (2 / 3)
      below = 1 + y + square(y) + 1.416450023651123 * square(square(y))
      1.71589994430542 * 2 / 3 * (1 + 2 * y + 4 * 1.416450023651123 * cube(y)) / below / below

  - name: rectified_tanh_derivative
    summary: the derivative of rectified_tanh
    ids: {transform_strict: 12}
    inputs: [x]
    tensorflow: null
    onnx: null
    lower: where(x > 0, _tanhderivative(x), 0)

  - name: _swishderivative
    summary: the derivative of swish
    ids: {transform_strict: 13}
    inputs: [x]
    tensorflow: null
    onnx: null
    lower: sigmoid(x) * (1 + x * (1 - sigmoid(x)))
    notes:
      - ND4J overflows to NaN from x = 45 in float. This one stays finite.

  - name: _mishderivative
    summary: the derivative of mish
    ids: {transform_strict: 58}
    inputs: [x]
    tensorflow: null
    onnx: null
    lower: |
      gate = tanh(softplus(x))
      gate + x * sigmoid(x) * (1 - square(gate))
    notes:
      - ND4J overflows for large x. This one stays finite.

  - name: _geluderivative
    summary: the derivative of gelu
    ids: {transform_strict: 54}
    inputs: [x]
    tensorflow: null
    onnx: null
    lower: _swishderivative(x * 1.7020000219345093)
    notes:
      - ND4J overflows for large x. This one stays finite.

  - name: _precise_geluderivative
    summary: ND4J's formula for the derivative of precise_gelu
    ids: {transform_strict: 56}
    inputs: [x]
    tensorflow: null
    onnx: null
    lower: |
      gate = tanh(0.797885 * x + cube(0.0356774 * x))
      0.5 + (0.398942 * x + cube(0.0535161 * x)) * (1 - square(gate)) + 0.5 * gate
    notes:
      - Its constants are inside the cubes, so it is not quite the derivative of precise_gelu.
