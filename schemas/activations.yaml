# Activation functions. ND4J rounds 1.702, 1.7159 and 1.41645 to float even for doubles, hence their odd digits here.
version: 1
ops:
  - name: relu
    summary: max(x, cutoff)
    ids: {scalar: 39, custom: -8365266244962726854}
    inputs: [x]
    args:
      cutoff: number = scalar | tArgs[0] | 0 -- the lower bound of the result
    tensorflow: [Relu]
    onnx: Relu
    lower: Relu(x) if cutoff == 0 and lowest(x) < 0 else Max(x, like(cutoff, x))
    gradient:
      x: where(x > like(cutoff, x), grad, 0)
    notes:
      - Values below the cutoff become the cutoff, although ND4J's documentation says 0.
    examples: ["op(floats(2, 3))", "op(floats(2, 3), cutoff=0.5)"]

  - name: leakyrelu
    aliases: [lrelu]
    summary: x, times alpha where it is negative
    ids: {scalar: 35, custom: 4953139312619219818}
    inputs: [x]
    args:
      alpha: number = scalar | tArgs[0] | 0.01 -- the slope where x is negative
    tensorflow:
      - LeakyRelu(x, *, alpha=0.2): leakyrelu(x, alpha=alpha)
    onnx: LeakyRelu
    lower: where(x < 0, multiply(x, alpha), x)
    fused: LeakyRelu(x, alpha=float(alpha))
    gradient:
      x: where(x < 0, grad * alpha, grad)
    examples: ["op(floats(2, 3), alpha=0.3)"]

  - name: sloped
    summary: x, times a slope that broadcasts to it where it is negative
    internal: true
    inputs: [x, slope]
    lower: where(x < 0, x * slope, x)
    fused: PRelu(x, slope)
    examples: ["op(floats(2, 3), floats(3, open=[]))"]

  - name: prelu
    summary: x, times a learnt alpha where it is negative; alpha has no batch axis
    ids: {custom: -3531835641877810394}
    inputs: [x, alpha]
    args:
      shared_axes: ints = iArgs | [] -- the axes of x along which alpha is the same
    tensorflow: null
    onnx: null
    lower: |
      # Unlike other ops, this one takes 0 for the last axis and -1 for the one before it.
      shared = [axis if axis > 0 else axis + ndim(x) - 1 for axis in shared_axes]
      fits = ndim(x) > 1 and every([0 < axis < ndim(x) for axis in shared])
      assert fits, f"the shared axes {shared_axes} do not fit an input of rank {ndim(x)}"
      sizes = [1 if axis in shared else dim(x, axis) for axis in span(1, ndim(x))]
      # A -1 for the only dynamic size keeps a constant alpha constant.
      dynamic = [at for at, size in enumerate(sizes) if not is_const(size)]
      sloped(x, view(like(alpha, x), replaced(sizes, dynamic[0], -1) if len(dynamic) == 1 else sizes))
    examples: ["op(floats(2, 3), floats(3, open=[]))", "op(floats(2, 3, 4), floats(3), shared_axes=[2])"]

  - name: thresholdedrelu
    summary: x where it is above the cutoff, and 0 elsewhere
    ids: {custom: -631880687182383987}
    inputs: [x]
    args:
      cutoff: float = tArgs[0] | 0 -- the threshold that x must pass
    tensorflow: null
    onnx: null
    lower: where(x > like(cutoff, x), x, 0)
    fused: ThresholdedRelu(x, alpha=float(like(cutoff, x)))
    gradient:
      x: where(x > like(cutoff, x), grad, 0)
    examples: ["op(floats(2, 3), cutoff=0.5)"]

  - name: crelu
    summary: relu(x) and relu(-x), joined along the last axis
    ids: {custom: -6749399855267266221}
    inputs: [x]
    tensorflow: null
    onnx: null
    lower: relu(join(x, -x, axis=-1))

  - name: elu
    summary: x, or alpha * (exp(x) - 1) where it is negative
    ids: {custom: 3838301240866306689}
    inputs: [x]
    args:
      alpha: float = tArgs[0] | 1 -- the scale of the negative part, which tends to -alpha
    tensorflow: [Elu]
    onnx: null
    lower: where(x < 0, alpha * expm1(x), x)
    fused: Elu(x, alpha=alpha)
    gradient:
      x: grad * where(x < 0, result + alpha, 1)
    examples: ["op(floats(2, 3))", "op(floats(2, 3), alpha=0.6)"]

  - name: selu
    summary: 1.0507 * elu(x) with an alpha of 1.6733
    ids: {transform_strict: 42, custom: 2121404824997199413}
    inputs: [x]
    tensorflow: [Selu]
    onnx: Selu
    lower: 1.0507009873554805 * elu(x, alpha=1.6732632423543772)
    fused: Selu(x)
    gradient:
      x: grad * seluderivative(x)

  - name: sigmoid
    summary: 1 / (1 + exp(-x))
    ids: {transform_strict: 26, custom: 1941084838819394691}
    inputs: [x]
    tensorflow: [Sigmoid]
    onnx: Sigmoid
    lower: Sigmoid(x)
    gradient:
      x: grad * result * (1 - result)

  - name: logsigmoid
    summary: log(sigmoid(x))
    ids: {transform_strict: 49}
    inputs: [x]
    tensorflow: [LogSigmoid]
    onnx: LogSigmoid
    lower: -softplus(-x)
    notes:
      - ND4J underflows to minus infinity below about -88 in float. This one stays finite.

  - name: hard_sigmoid
    aliases: [hardsigmoid]
    summary: 0.2 x + 0.5, kept between 0 and 1
    ids: {transform_strict: 36, custom: 1759289900759364}
    inputs: [x]
    tensorflow: [HardSigmoid]
    onnx: HardSigmoid
    lower: HardSigmoid(x)
    gradient:
      x: grad * hard_sigmoidderivative(x)
    examples: ["op(floats(3, 4, low=-4, high=4))"]

  - name: hardtanh
    summary: x kept between -1 and 1
    ids: {transform_strict: 33, custom: -4193414673740806261}
    inputs: [x]
    tensorflow: [HardTanh]
    onnx: HardTanh
    lower: clipbyvalue(x, -1, 1)

  - name: rational_tanh
    aliases: [rationaltanh]
    summary: a rational approximation of 1.7159 * tanh(2x / 3)
    ids: {transform_strict: 37, custom: 2694820893226205138}
    inputs: [x]
    tensorflow: [RationalTanh]
    onnx: null
    lower: |
      y = abs(x) * (2 / 3)
      1.71589994430542 * sign(x) * (1 - 1 / (1 + y + square(y) + 1.416450023651123 * square(square(y))))
    gradient:
      x: grad * rational_tanh_derivative(x)
    notes:
      - It is up to 0.025 from the function that it approximates.

  - name: softplus
    summary: log(1 + exp(x))
    ids: {transform_strict: 28, custom: -1426843362733467238}
    inputs: [x]
    tensorflow: [Softplus]
    onnx: Softplus
    lower: Softplus(x)
    gradient:
      x: grad * sigmoid(x)
    notes:
      - ND4J overflows to infinity above about 88 in float. This one stays finite.

  - name: softsign
    summary: x / (1 + abs(x))
    ids: {transform_strict: 34, custom: -2835697666404503731}
    inputs: [x]
    tensorflow: [Softsign]
    onnx: Softsign
    lower: Softsign(x)
    gradient:
      x: grad * softsignderivative(x)

  - name: mish
    summary: x * tanh(softplus(x))
    ids: {transform_strict: 57}
    inputs: [x]
    tensorflow: [Mish]
    onnx: null
    lower: x * tanh(softplus(x))
    fused: Mish(x)
    gradient:
      x: grad * _mishderivative(x)
    notes:
      - ND4J fails to differentiate it.

  - name: gelu
    summary: x * sigmoid(1.702 x)
    ids: {transform_strict: 53}
    inputs: [x]
    tensorflow: null
    onnx: null
    lower: x * sigmoid(x * 1.7020000219345093)
    notes:
      - This is not ONNX's Gelu. They are up to 0.020 apart.

  - name: precise_gelu
    summary: x / 2 * (1 + tanh(sqrt(2 / pi) * (x + (0.044715 x) ** 3)))
    ids: {transform_strict: 55}
    inputs: [x]
    tensorflow: null
    onnx: null
    lower: x * 0.5 * (1 + tanh((2 / pi) ** 0.5 * (x + cube(0.044715 * x))))
    notes:
      - ND4J cubes the constant along with x, so this is neither form of ONNX's Gelu. It is up to 0.034 from the exact one.
      - ND4J's gradient is not quite the derivative of this function. This one is.
