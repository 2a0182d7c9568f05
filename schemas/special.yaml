# Special functions. They are computed in double, whatever the input's dtype, unless --float32 rules that out.
version: 1
ops:
  - name: erfc
    summary: 1 - erf(x), accurate where it is tiny too
    ids: {transform_strict: 50}
    inputs: [x]
    tensorflow: [Erfc]
    onnx: null
    lower: {python: special.erfc}
    gradient:
      x: grad * (-2 / pi ** 0.5) * exp(-square(x))

  - name: erfc_of_gelu
    internal: true
    summary: the erfc in TensorFlow's GELU, which needs no more than 1e-7 of absolute accuracy
    inputs: [x]
    lower: 1 - erf(x)

  - name: lgamma
    summary: the logarithm of the gamma function's magnitude
    ids: {custom: 4077071332718273647}
    inputs: [x]
    tensorflow: [Lgamma]
    onnx: null
    lower: {python: special.lgamma}
    gradient:
      x: grad * digamma(x)
    notes:
      - ND4J fails to differentiate it.
    examples: ["op(floats(2, 3, low=0.3, high=9))", "op(floats(3, low=-1.8, high=-1.2))"]

  - name: digamma
    summary: the derivative of lgamma
    ids: {custom: 3531140823150611726}
    inputs: [x]
    tensorflow:
      - Digamma(x): where((x <= 0) & (x == floor(x)), where(x == 0, like(-inf, x), nan), digamma(x))
    onnx: null
    lower: {python: special.digamma}
    gradient:
      x: grad * zeta(like(2, x), x)
    notes:
      - At the poles ND4J gives infinity. TensorFlow gives minus infinity at 0 and NaN at the others.
      - ND4J fails to differentiate it.
    examples: ["op(floats(2, 3, low=0.5, high=9))", "op(floats(3, low=-1.7, high=-1.3))"]

  - name: zeta_argument
    internal: true
    summary: q, with a warning if TensorFlow's series for zeta may fail on it
    inputs: [q]
    tensorflow: null
    onnx: null
    lower: |
      is_safe = dtype(q) == "float64" or (is_const(q) and float(min_over(q)) >= -6)
      told = is_safe or warn("TensorFlow's Zeta and Polygamma are wrong in float32 for arguments below about -7. The converted model gives the true values there.")
      q
    examples: ['op(given([1.5, 2.5], dtype="float64"))']

  - name: polygamma
    aliases: [PolyGamma, polyGamma]
    summary: the nth derivative of digamma
    ids: {custom: 1861489000758254414}
    inputs: [n, x]
    tensorflow:
      - Polygamma(n, x): |
          is_digamma = is_const(n) and not bool(max_over(abs(n)) > 0)
          where((n == 0) & (x <= 0) & (x == floor(x)), nan, polygamma(n, x if is_digamma else zeta_argument(x)))
    onnx: null
    lower: {python: special.polygamma}
    gradient:
      n: zero
      x: unbroadcast(grad * polygamma(n + 1, x), x)
    examples: ["op(given([0.0, 1.0, 3.0]), floats(2, 3, low=1, high=5))", "op(2, floats(3, low=1, high=5))"]

  - name: zeta
    aliases: [Zeta]
    summary: Hurwitz's zeta function, the sum of (q + k) ** -s over k from 0
    ids: {custom: 4434497985969664697}
    inputs: [s, q]
    ignores: ["bArgs[0]"]
    tensorflow:
      - Zeta(s, q): zeta(s, zeta_argument(q))
    onnx: null
    lower: {python: special.zeta}
    examples: ["op(floats(2, 3, low=1.5, high=4), floats(2, 3, low=0.8, high=4))"]

  - name: igamma
    summary: the regularised lower incomplete gamma function, by a series that ND4J cuts short
    ids: {custom: 6204691472532723955}
    inputs: [a, x]
    tensorflow:
      - Igamma(a, x): incomplete_gamma(a, x)
    onnx: null
    lower: {python: special.truncated_igamma}
    notes: &cut_short
      - ND4J stops its series after about 15 terms, whatever x is, and so does the converter. For a = 1 the result is off by 7e-5 at x = 5 and by 0.05 at x = 10.
      - TensorFlow's op is the true function.
    examples: &shapes_and_bounds ["op(floats(2, 3, low=0.5, high=3), floats(3, low=0.5, high=3))"]

  - name: igammac
    summary: 1 - igamma(a, x)
    ids: {custom: 5157965941357840122}
    inputs: [a, x]
    tensorflow:
      - Igammac(a, x): incomplete_gamma(a, x, upper=True)
    onnx: null
    lower: 1 - igamma(a, x)
    notes: *cut_short
    examples: *shapes_and_bounds

  - name: incomplete_gamma
    summary: the regularised incomplete gamma function, lower or upper
    internal: true
    inputs: [a, x]
    args:
      upper: bool = False
    lower: {python: special.incomplete_gamma}
    gradient:
      a: none
      x: |
        power = (a - 1) * log(where(a == 1, 1, x))
        unbroadcast((-grad if upper else grad) * exp(power - x - lgamma(a)), x)
    examples:
      - op(given([0.5, 1.0, 6.0]), floats(2, 3, low=0.5, high=9))
      - op(given([0.5, 1.0, 6.0]), floats(2, 3, low=0.5, high=9), upper=True)

  - name: betainc
    aliases: [BetaInc, betaInc]
    summary: the regularised incomplete beta function
    ids: {custom: 7284831492991859408}
    inputs: [a, b, x]
    tensorflow: [Betainc]
    onnx: null
    lower: {python: special.betainc}
    gradient:
      a: none
      b: none
      x: |
        powers = (a - 1) * log(where(a == 1, 1, x)) + (b - 1) * log1p(where(b == 1, 0, -x))
        unbroadcast(grad * exp(powers + lgamma(a + b) - lgamma(a) - lgamma(b)), x)
    examples: ["op(given([0.5, 1.0, 4.0]), given([2.0, 1.0, 0.7]), floats(2, 3, low=0.1, high=0.9))"]
