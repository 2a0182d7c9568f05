# Functions of one tensor, element by element.
version: 1
ops:
  - name: identity
    aliases: [linear]
    summary: x itself
    ids: {custom: 1117335895801582653}
    inputs: [x]
    ignores: ["bArgs[0]", "dArgs[0]"]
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
    lower: Neg(x) if lowest(x) < 0 else 0 - x
    gradient:
      x: -grad
    examples:
      - op(floats(2, 3))
      - op(ints(2, 3, dtype="uint8"))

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
    notes:
      - ND4J maps NaN to 0. Here it stays NaN.

  - name: floor
    aliases: [Floor]
    summary: x rounded down
    ids: {transform_same: 18, custom: -6903507052433975138}
    inputs: [x]
    tensorflow: [Floor]
    onnx: Floor
    lower: Floor(x) if is_float(x) else x
    gradient: zero

  - name: ceil
    summary: x rounded up
    ids: {transform_same: 17}
    inputs: [x]
    tensorflow: [Ceil]
    onnx: Ceil
    lower: Ceil(x) if is_float(x) else x
    gradient: zero

  - name: rint
    summary: x rounded to the nearest integer; halves go to the even one
    ids: {transform_strict: 48, custom: -468183778566884910}
    inputs: [x]
    tensorflow: [Rint]
    onnx: Rint
    lower: Round(x) if is_float(x) else x
    gradient: zero
    notes:
      - ND4J fails to differentiate it.

  - name: round
    summary: x rounded to the nearest integer; halves go away from zero
    ids: {transform_same: 4}
    inputs: [x]
    tensorflow:
      - Round(x): rint(x) if is_float(x) else x
    onnx: null
    # Not floor(x + 0.5), whose sum rounds up just below a half.
    lower: where(abs(x - rint(x)) == 0.5, x + 0.5 * sign(x), rint(x)) if is_float(x) else x
    gradient: zero
    notes:
      - ONNX's and TensorFlow's Round take halves to the even neighbour, which is ND4J's rint.

  - name: whole_part
    summary: x rounded towards zero
    internal: true
    inputs: [x]
    lower: where(x < 0, ceil(x), floor(x)) if is_float(x) else x
    gradient: zero

  - name: square
    summary: x * x
    ids: {transform_same: 12, custom: 1457700267894736042}
    inputs: [x]
    tensorflow: [Square]
    onnx: Square
    lower: Mul(x, x)
    gradient:
      x: grad * (2 * x)

  - name: cube
    summary: x * x * x
    ids: {transform_same: 6, custom: 6613447600440211624}
    inputs: [x]
    tensorflow: null
    onnx: null
    lower: square(x) * x

  - name: oneminus
    summary: 1 - x
    ids: {transform_same: 7}
    inputs: [x]
    tensorflow: null
    onnx: null
    lower: 1 - x
    notes:
      - ND4J fails to differentiate it.

  - name: timesoneminus
    summary: x * (1 - x)
    ids: {transform_same: 5}
    inputs: [x]
    tensorflow: null
    onnx: null
    lower: x * (1 - x)
    notes:
      - ND4J fails to differentiate it.

  - name: Reciprocal
    summary: 1 / x
    ids: {transform_same: 11}
    inputs: [x]
    tensorflow:
      - Reciprocal(x): divide(like(1, x), x)
      - Inv(x): divide(like(1, x), x)
    onnx: null
    lower: Reciprocal(x) if is_float(x) else divide(like(1, x), x)
    gradient:
      x: -grad * square(result)
    examples: ["op(floats(2, 3, low=0.5))"]

  - name: sqrt
    summary: the square root; of integers, in float
    ids: {transform_float: 1}
    inputs: [x]
    tensorflow: [Sqrt]
    onnx: Sqrt
    lower: Sqrt(x if is_float(x) else tensor(x, "float32"))
    gradient:
      x: grad / (2 * result)
    examples: ["op(floats(2, 3, low=0.2))", "op(ints(2, 3))"]

  - name: rsqrt
    summary: 1 / sqrt(x)
    ids: {transform_float: 3}
    inputs: [x]
    tensorflow: [Rsqrt]
    onnx: Rsqrt
    lower: Reciprocal(sqrt(x))
    gradient:
      x: -0.5 * grad * result / x
    examples: ["op(floats(2, 3, low=0.2))"]

  - name: exp
    summary: e to the power x
    ids: {transform_strict: 23}
    inputs: [x]
    tensorflow: [Exp]
    onnx: Exp
    lower: Exp(x)
    gradient:
      x: grad * result

  - name: expm1
    summary: exp(x) - 1
    ids: {transform_strict: 51}
    inputs: [x]
    tensorflow: [Expm1]
    onnx: null
    # This form does not cancel near 0.
    lower: tanh(x * 0.5) * (exp(x) + 1)
    gradient:
      x: grad * exp(x)
    notes:
      - ND4J subtracts, and so loses the digits of a tiny x. Here they are kept, as in TensorFlow.

  - name: log
    summary: the natural logarithm
    ids: {transform_strict: 24}
    inputs: [x]
    tensorflow:
      - Log
      - Xlogy(x, y): where(x == 0, 0, x * log(where((x == 0) & ~(y > 0), 1, y)))
    onnx: Log
    lower: Log(x)
    gradient:
      x: grad / x
    examples: ["op(floats(2, 3, low=0.2))"]

  - name: log1p
    aliases: [Log1p]
    summary: log(1 + x)
    ids: {transform_strict: 44, custom: -6491681167113803984}
    inputs: [x]
    tensorflow:
      - Log1p
      - Xlog1py(x, y): where(x == 0, 0, x * log1p(where((x == 0) & ~(y > -1), 0, y)))
    onnx: null
    # The second term makes up for what the sum rounded away.
    lower: |
      near = x + 1
      log(near) + where(abs(x) < 0.5, (x - (near - 1)) / near, 0)
    gradient:
      x: grad / (x + 1)
    notes:
      - ND4J adds first, and so loses the digits of a tiny x. Here they are kept, as in TensorFlow.
    examples: ["op(floats(2, 3, low=-0.8))"]

  - name: sin
    summary: the sine
    ids: {transform_strict: 27}
    inputs: [x]
    tensorflow: [Sin]
    onnx: null
    lower: Sin(x)
    gradient:
      x: grad * cos(x)

  - name: cos
    summary: the cosine
    ids: {transform_strict: 22}
    inputs: [x]
    tensorflow: [Cos]
    onnx: null
    lower: Cos(x)
    gradient:
      x: -grad * sin(x)

  - name: tan
    summary: the tangent
    ids: {transform_strict: 41}
    inputs: [x]
    tensorflow: [Tan]
    onnx: null
    lower: Tan(x)
    gradient:
      x: grad * (1 + square(result))
    examples: ["op(floats(2, 3, low=-1, high=1))"]

  - name: asin
    summary: the inverse sine
    ids: {transform_strict: 31}
    inputs: [x]
    tensorflow: [Asin]
    onnx: null
    lower: Asin(x)
    gradient:
      x: grad / sqrt((1 - x) * (1 + x))
    examples: ["op(floats(2, 3, low=-0.8, high=0.8))"]

  - name: acos
    summary: the inverse cosine
    ids: {transform_strict: 30}
    inputs: [x]
    tensorflow: [Acos]
    onnx: null
    lower: Acos(x)
    gradient:
      x: -grad / sqrt((1 - x) * (1 + x))
    examples: ["op(floats(2, 3, low=-0.8, high=0.8))"]

  - name: atan
    summary: the inverse tangent
    ids: {transform_strict: 32}
    inputs: [x]
    tensorflow: [Atan]
    onnx: null
    lower: Atan(x)
    gradient:
      x: grad / (1 + square(x))

  - name: sinh
    summary: the hyperbolic sine
    ids: {transform_strict: 39}
    inputs: [x]
    tensorflow: [Sinh]
    onnx: null
    lower: Sinh(x)
    gradient:
      x: grad * cosh(x)

  - name: cosh
    summary: the hyperbolic cosine
    ids: {transform_strict: 40}
    inputs: [x]
    tensorflow: [Cosh]
    onnx: null
    lower: Cosh(x)
    gradient:
      x: grad * sinh(x)

  - name: tanh
    summary: the hyperbolic tangent
    ids: {transform_strict: 29, custom: 3650719384812330172}
    inputs: [x]
    tensorflow: [Tanh]
    onnx: Tanh
    lower: Tanh(x)
    gradient:
      x: grad * (1 - result * result)

  - name: asinh
    summary: the inverse hyperbolic sine
    ids: {transform_strict: 47}
    inputs: [x]
    tensorflow: [Asinh]
    onnx: null
    lower: Asinh(x)
    gradient:
      x: grad / cosh(result)

  - name: acosh
    summary: the inverse hyperbolic cosine
    ids: {transform_strict: 46}
    inputs: [x]
    tensorflow: [Acosh]
    onnx: null
    lower: Acosh(x)
    gradient:
      x: grad / (sqrt(x - 1) * sqrt(x + 1))
    examples: ["op(floats(2, 3, low=1.3, high=4))"]

  - name: atanh
    summary: the inverse hyperbolic tangent
    ids: {transform_strict: 52}
    inputs: [x]
    tensorflow: [Atanh]
    onnx: null
    lower: Atanh(x)
    gradient:
      x: grad / ((1 - x) * (1 + x))
    examples: ["op(floats(2, 3, low=-0.8, high=0.8))"]

  - name: erf
    summary: the error function
    ids: {transform_strict: 45}
    inputs: [x]
    tensorflow: [Erf]
    onnx: null
    lower: Erf(x)
    gradient:
      x: grad * (2 / pi ** 0.5) * exp(-square(x))
