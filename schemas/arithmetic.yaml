# Arithmetic on tensors that broadcast. Where their dtypes differ, the first operand's wins.
version: 1
ops:
  - name: add
    summary: x + y
    ids: {custom: -5176033361941572836}
    inputs: [x, y]
    ignores: ["bArgs[0]", "dArgs[0]"]
    tensorflow:
      - Add(x, y): x + y if dtype(x) == "string" else add(x, y)
      - AddV2
    onnx: Add
    lower: Add(x, like(y, x))
    gradient:
      x: unbroadcast(grad, x)
      y: like(unbroadcast(grad, y), y)
    examples: ["op(floats(2, 3), floats(3))"]

  - name: subtract
    aliases: [Sub, sub]
    summary: x - y
    ids: {custom: -5932061311180979177}
    inputs: [x, y]
    ignores: ["bArgs[0]", "dArgs[0]"]
    tensorflow: [Sub]
    onnx: Sub
    lower: Sub(x, like(y, x))
    gradient:
      x: unbroadcast(grad, x)
      y: like(-unbroadcast(grad, y), y)
    examples: ["op(floats(2, 3), floats(3))"]

  - name: multiply
    aliases: [Mul]
    summary: x * y
    ids: {custom: 5466510734739611169}
    inputs: [x, y]
    ignores: ["bArgs[0]", "dArgs[0]"]
    tensorflow:
      - Mul
      - MulNoNan(x, y): where(y == 0, 0, x * y)
    onnx: Mul
    lower: Mul(x, like(y, x))
    gradient:
      x: unbroadcast(grad * y, x)
      y: like(unbroadcast(grad * x, y), y)
    examples: ["op(floats(2, 3), floats(3))"]

  - name: divide
    aliases: [Div]
    summary: x / y; integers are truncated
    ids: {custom: 1712336655213191864}
    inputs: [x, y]
    ignores: ["bArgs[0]", "dArgs[0]"]
    tensorflow: [Div]
    onnx: Div
    lower: Div(x, like(y, x))
    gradient:
      x: unbroadcast(grad / y, x)
      y: like(unbroadcast(-grad * result / y, y), y)
    examples: ["op(floats(2, 3), floats(3, low=0.5))"]

  - name: realdiv
    aliases: [RealDiv]
    summary: x / y; integers are truncated
    ids: {custom: -5703288138645919278}
    inputs: [x, y]
    ignores: ["bArgs[0]", "dArgs[0]"]
    tensorflow: [RealDiv]
    onnx: RealDiv
    lower: divide(x, y)
    examples: ["op(floats(2, 3), floats(3, low=0.5))"]

  - name: reversesubtract
    aliases: [RSub]
    summary: y - x
    ids: {custom: 1398547444856614423}
    inputs: [x, y]
    tensorflow: null
    onnx: null
    lower: like(y, x) - x

  - name: reversedivide
    aliases: [RDiv]
    summary: y / x; integers are truncated
    ids: {custom: -7721916716092201800}
    inputs: [x, y]
    tensorflow: null
    onnx: null
    lower: divide(like(y, x), x)
    examples: ["op(floats(2, 3, low=0.5), floats(3))"]

  - name: divide_no_nan
    summary: x / y, and 0 where y is 0
    ids: {custom: -165247604925879887}
    inputs: [x, y]
    tensorflow:
      - DivNoNan
      - Xdivy(x, y): where(x == 0, 0, x / where((x == 0) & (y == 0), 1, y))
    onnx: null
    lower: |
      divisor = like(y, x)
      where(divisor == 0, 0, divide(x, where(divisor == 0, 1, divisor)))
    examples: ["op(floats(2, 3), floats(3, low=0.5))", "op(floats(2, 3), given([0.0, 1.0, -2.0]))"]

  - name: squaredsubtract
    aliases: [squareddifference]
    summary: the square of x - y
    ids: {custom: 2810175394132026204}
    inputs: [x, y]
    ignores: ["bArgs[0]", "dArgs[0]"]
    tensorflow: [SquaredDifference]
    onnx: null
    lower: square(subtract(x, y))
    examples: ["op(floats(2, 3), floats(3))"]

  - name: floordiv
    summary: x / y rounded down; integers are truncated
    ids: {custom: 2603274044686747213}
    inputs: [x, y]
    ignores: ["bArgs[0]", "dArgs[0]"]
    tensorflow:
      # The operator subtracts the remainder first, which can overflow.
      - FloorDiv(x, y): floor(x / y) if is_float(x) else divide(x, y) - like(mod(x, y) != x % y, x)
    onnx: FloorDiv
    lower: floor(divide(x, y))
    gradient: zero
    notes:
      - ND4J rounds the quotient of integers towards zero. TensorFlow's FloorDiv rounds it down.
    examples: ["op(floats(2, 3), floats(3, low=0.5))", "op(ints(2, 3, low=-9), ints(3, low=1))"]

  - name: truncatediv
    summary: the quotient of the whole parts of x and y, rounded towards zero
    ids: {custom: 931168896899171175}
    inputs: [x, y]
    ignores: ["bArgs[0]", "dArgs[0]"]
    tensorflow:
      - TruncateDiv(x, y): whole_part(divide(x, y))
    onnx: null
    lower: whole_part(divide(whole_part(x), whole_part(y)))
    gradient: zero
    notes:
      - ND4J truncates floats before it divides, so 7.5 by 2.5 is 3 and 5.5 by 1.9 is 5. TensorFlow truncates only the quotient.
      - ND4J passes both operands through int32. Here larger ones do not overflow.
    examples: ["op(floats(2, 3, low=-9, high=9), floats(3, low=1, high=4))", "op(ints(2, 3, low=-9), ints(3, low=1))"]

  - name: floormod
    summary: the remainder of x / y, with the sign of y
    ids: {custom: 3391814397790410640}
    inputs: [x, y]
    ignores: ["bArgs[0]", "dArgs[0]"]
    tensorflow: [FloorMod]
    onnx: FloorMod
    lower: x % like(y, x)
    notes:
      - ND4J takes integers through float, which rounds them beyond 2 ** 24. Here they are exact.
      - ND4J's gradient is wrong. This one follows calculus.
    examples: ["op(floats(2, 3), floats(3, low=0.3, high=1))", "op(ints(2, 3, low=-9), ints(3, low=1))"]

  - name: mod
    summary: the remainder of x / y, with the sign of y for floats and of x for integers
    ids: {custom: 7689286348866816828}
    inputs: [x, y]
    ignores: ["bArgs[0]", "dArgs[0]"]
    tensorflow:
      - Mod(x, y): fmod(x, y)
      - TruncateMod(x, y): fmod(x, y)
    onnx: Mod
    lower: x - multiply(floordiv(x, y), y)
    notes:
      - TensorFlow's Mod has the sign of x for floats too.
      - ND4J's gradient is wrong. This one follows calculus.
    examples: ["op(floats(2, 3), floats(3, low=0.3, high=1))", "op(ints(2, 3, low=-9), ints(3, low=1))"]

  - name: fmod
    summary: the remainder of x / y, with the sign of x
    ids: {transform_same: 15, pairwise: 15}
    inputs: [x, y]
    tensorflow:
      - FloorMod: {same_as: floormod}
    onnx: null
    lower: Mod(x, like(y, x), fmod=1)
    gradient:
      x: unbroadcast(grad, x)
      y: like(unbroadcast(-grad * rint((x - result) / y), y), y)
    notes:
      - It declares TensorFlow's FloorMod, whose result has the sign of y.
    examples:
      - op(floats(2, 3), floats(2, 3, low=0.3, high=1))
      - op(ints(2, 3, low=-9, high=9, dtype="int64"), ints(2, 3, low=1, dtype="int64"))

  - name: remainder
    summary: IEEE's remainder, where the quotient is rounded to the nearest even
    ids: {transform_any: 14, pairwise: 14}
    inputs: [x, y]
    tensorflow: null
    onnx: null
    # Taking out multiples of 2y is exact, and keeps the quotient's parity.
    lower: |
      real = x if is_float(x) else tensor(x, "float64")
      divisor = like(like(y, x), real)
      rest = fmod(real, 2 * divisor)
      like(rest - rint(rest / divisor) * divisor, x)
    examples: ["op(floats(2, 3), floats(2, 3, low=0.3, high=1))", "op(ints(2, 3, low=-9), ints(2, 3, low=1))"]

  - name: Pow
    summary: x to the power y
    ids: {custom: -3164944494647988086}
    inputs: [x, y]
    tensorflow:
      - Pow(x, y): x ** y
    onnx: null
    lower: x ** like(y, x)
    notes:
      - ND4J takes integers through float, which rounds them beyond 2 ** 24. Here they are exact, and wrap around.
    examples: ["op(floats(2, 3, low=0.5), floats(3))"]

  - name: pow_pairwise
    summary: x to the power y
    ids: {transform_any: 4, pairwise: 4}
    inputs: [x, y]
    tensorflow: null
    onnx: null
    lower: x ** like(y, x)
    examples: ["op(floats(2, 3, low=0.5), floats(2, 3))"]

  - name: tf_atan2
    summary: the angle of the point (x, y)
    ids: {custom: -1612811903677013297}
    inputs: [y, x]
    ignores: ["bArgs[0]", "dArgs[0]"]
    tensorflow: [Atan2]
    onnx: null
    # The reciprocal shows the sign of a zero.
    lower: |
      across = like(x, y)
      left, below = (across < 0) | (1 / across < 0), (y < 0) | (1 / y < 0)
      slope = where(abs(y) == abs(across), where(left, -sign(y), sign(y)), y / across)
      Atan(slope) + where(left, where(below, like(-pi, y), pi), 0)
    gradient:
      y: unbroadcast(grad * x / (y * y + x * x), y)
      x: like(unbroadcast(-grad * y / (y * y + x * x), x), x)
    examples: ["op(floats(2, 3), floats(3))"]

  - name: maximum
    summary: the larger of x and y
    ids: {custom: 3046868255897160103}
    inputs: [x, y]
    ignores: ["bArgs[0]", "dArgs[0]"]
    tensorflow: [Maximum]
    onnx: Max
    lower: Max(x, like(y, x))
    gradient:
      x: unbroadcast(where(x >= like(y, x), grad, 0), x)
      y: like(unbroadcast(where(x >= like(y, x), 0, grad), y), y)
    notes:
      - On a tie ND4J gives the whole gradient to both operands. Here it goes to x.
      - ND4J's gradient is wrong where the operands broadcast.
    examples: ["op(floats(2, 3), floats(3))"]

  - name: minimum
    summary: the smaller of x and y
    ids: {custom: -9156069580352960523}
    inputs: [x, y]
    tensorflow: [Minimum]
    onnx: Min
    lower: Min(x, like(y, x))
    gradient:
      x: unbroadcast(where(x <= like(y, x), grad, 0), x)
      y: like(unbroadcast(where(x <= like(y, x), 0, grad), y), y)
    notes:
      - On a tie ND4J gives the whole gradient to both operands. Here it goes to x.
      - ND4J's gradient is wrong where the operands broadcast.
    examples: ["op(floats(2, 3), floats(3))"]

  - name: max_pairwise
    summary: the larger of x and y
    ids: {transform_same: 7, pairwise: 7}
    inputs: [x, y]
    tensorflow: null
    onnx: null
    lower: maximum(x, y)

  - name: min_pairwise
    summary: the smaller of x and y
    ids: {transform_same: 8, pairwise: 8}
    inputs: [x, y]
    tensorflow: null
    onnx: null
    lower: minimum(x, y)

  - name: amin_pairwise
    summary: whichever of x and y is smaller in magnitude; y on a tie
    ids: {transform_same: 35, pairwise: 35}
    inputs: [x, y]
    tensorflow: null
    onnx: null
    lower: where(abs(x) < abs(y), x, y)

  - name: mergeadd
    aliases: [accumulate_n, accumulaten, add_n, addn]
    summary: the sum of several tensors
    ids: {custom: -3548136363327170343}
    inputs: [xs...]
    ignores: ["bArgs[0]"]
    tensorflow:
      - add_n
      - AccumulateNV2(*xs, shape=None): mergeadd(*xs)
    onnx: mergeadd
    lower: total(xs)
    fused: Sum(*xs) if len(xs) > 2 else None
    examples: ["op(floats(2, 3), floats(2, 3), floats(2, 3))", "op(ints(2))"]

  - name: mergesum
    summary: the sum of several tensors
    ids: {custom: -3548136363327170343}
    inputs: [xs...]
    tensorflow: [AddN]
    onnx: null
    lower: mergeadd(*xs)
    examples:
      - op(floats(2, 3), floats(2, 3))
      - op(floats(2, 3), floats(2, 3), floats(2, 3))

  - name: mergeavg
    summary: the mean of several tensors
    ids: {custom: 1903178052521620910}
    inputs: [xs...]
    tensorflow: null
    onnx: null
    lower: divide(mergeadd(*xs), len(xs))
    examples:
      - op(floats(2, 3), floats(2, 3))
      - op(floats(2, 3), floats(2, 3), floats(2, 3))

  - name: mergemax
    aliases: [MergeMax]
    summary: the largest of several tensors, element by element
    ids: {custom: -3076831965923070109}
    inputs: [xs...]
    tensorflow: null
    onnx: null
    lower: greatest(*xs)

  - name: mergemaxindex
    aliases: [MergeMaxIndex]
    summary: which of several tensors is largest, element by element; the first on a tie
    ids: {custom: -3464089156937013300}
    inputs: [xs...]
    args:
      to: dtype = iArgs[0] | "int32" -- the result's dtype
    tensorflow: null
    onnx: null
    lower: tensor(ArgMax(pile(*xs), axis=0, keepdims=0), to)
    gradient: zero

  - name: axpy
    summary: alpha * x + y; in the custom op, x + alpha * y
    ids: {transform_same: 10, pairwise: 10, custom: -7095530123049052662}
    inputs: [x, y, factor=None]
    args:
      alpha: float = tArgs[0] | props.p | 1 -- the factor, unless a third input gives it
      family: str = family | "custom"
        -- the op family that the node was saved under, which decides whether x or y is scaled
    ignores: ["tArgs[1]"]
    tensorflow: null
    onnx: null
    lower: |
      scaled, added = (y, x) if family == "custom" else (x, y)
      add(multiply(scaled, alpha if factor is None else factor), added)
    notes:
      - The custom op ignores a third input that gives alpha. Here it applies.
    examples: ["op(floats(2, 3), floats(2, 3), alpha=0.5)", "op(floats(2, 3), floats(2, 3), floats())"]

  - name: RelativeError
    summary: abs(x - y) / (abs(x) + abs(y))
    ids: {transform_same: 26}
    inputs: [x, y]
    tensorflow: null
    onnx: null
    unsupported: ND4J cannot save it, and its number selects the native kernel of another op

  - name: BinaryRelativeError
    summary: whether the relative error is above a threshold
    ids: {transform_same: 27}
    inputs: [x, y]
    tensorflow: null
    onnx: null
    unsupported: ND4J cannot save it, and its number selects the native kernel of another op

  - name: BinaryMinimalRelativeError
    summary: whether both the relative and the absolute error are above thresholds
    ids: {transform_same: 28}
    inputs: [x, y]
    tensorflow: null
    onnx: null
    unsupported: ND4J cannot save it, and its number selects the native kernel of another op
