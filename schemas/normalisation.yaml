version: 1
ops:
  - name: along_axis
    summary: a vector shaped to broadcast along one axis of x, in the dtype of x
    internal: true
    inputs: [vector, x]
    args:
      axis: int
    lower: add_axes(like(vector, x), axes=span(1, ndim(x) - wrap(axis, x))) if ndim(vector) == 1 else like(vector, x)
    examples: ["op(floats(3), floats(2, 3, 4), axis=1)"]

  - name: widened
    summary: x in float32 if it is a 16-bit float, where an epsilon or a sum of squares would be lost
    internal: true
    inputs: [x]
    lower: tensor(x, "float32") if dtype(x) in ["float16", "bfloat16"] else x

  - name: softmax
    summary: exp(x), scaled to sum to 1 along an axis
    ids: {custom: null}
    inputs: [x]
    args: &axis
      axis: int = iArgs[0] | -1
    tensorflow: [Softmax]
    onnx: Softmax
    lower: Softmax(x, axis=wrap(axis, x))
    gradient:
      x: result * (grad - sum_over(grad * result, axes=[axis], keep=True))
    examples: &along ["op(floats(2, 3))", "op(floats(2, 3, 2), axis=1)"]

  - name: log_softmax
    summary: the logarithm of softmax
    ids: {custom: null}
    inputs: [x]
    args: *axis
    tensorflow: [LogSoftmax]
    onnx: null
    lower: LogSoftmax(x, axis=wrap(axis, x))
    gradient:
      x: grad - exp(result) * sum_over(grad, axes=[axis], keep=True)
    notes:
      - ND4J takes the logarithm last, so [0, -200] gives [0, -inf]. Here it gives [0, -200].
    examples: *along

  - name: softmax_bp
    summary: the gradient of softmax at x, given that of its output
    ids: {custom: null}
    inputs: [x, incoming]
    args: *axis
    tensorflow: null
    onnx: null
    lower: |
      shares = softmax(x, axis=axis)
      shares * (incoming - sum_over(shares * incoming, axes=[axis], keep=True))

  - name: batchnorm
    summary: (x - mean) / sqrt(variance + epsilon) * gamma + beta, with given statistics
    ids: {custom: null}
    inputs: [x, mean, variance, gamma=None, beta=None]
    args:
      epsilon: float = tArgs[0]
      scaled: bool = iArgs[0] | True
      shifted: bool = iArgs[1] | True
      axes: ints = iArgs[2:] | [-1]
    tensorflow:
      - FusedBatchNorm(x, scale, offset, mean, variance, *, epsilon=0.0001, exponential_avg_factor=1.0, data_format="NHWC", is_training=True):
          {python: normalisation.tensorflow_batch_norm}
      - BatchNormWithGlobalNormalization(x, mean, variance, beta, gamma, *, variance_epsilon, scale_after_normalization):
          batchnorm(x, mean, variance, gamma if scale_after_normalization else None, beta, epsilon=variance_epsilon)
    onnx: BatchNormalization
    # One scale and one shift, which are constants when the statistics are, and can fold into a convolution.
    lower: |
      offset = None if not shifted else beta if scaled else gamma
      gain = widened(gamma) if scaled and gamma is not None else 1
      scale = gain / sqrt(widened(variance) + epsilon)
      shift = -(scale * mean) if offset is None else like(offset, scale) - scale * mean
      wide = widened(x)
      like(wide * along_axis(scale, wide, axis=axes[0]) + along_axis(shift, wide, axis=axes[0]), x)
    notes:
      - The inputs are x, mean, variance, gamma, beta. ONNX and TensorFlow put gamma and beta first.
      - ND4J's gradient treats the statistics as those of the batch. This one is the derivative of the op.
    examples:
      - op(floats(2, 3, 2), floats(3), floats(3, low=0.5), floats(3), floats(3), epsilon=0.01, axes=[1])
      - op(floats(2, 3), floats(3), floats(3, low=0.5), floats(3), epsilon=0.01, scaled=False)

  - name: standardize
    summary: x less its mean, over its population deviation, along axes
    ids: {custom: null}
    inputs: [x]
    args:
      axes: axes = inputs[1] | iArgs
    tensorflow: null
    onnx: null
    # Taking off the maximum first leaves a constant row exactly 0, however its mean would round.
    lower: |
      shifted = widened(x) - detach(max_over(x, axes=axes, keep=True))
      centred = shifted - mean_over(shifted, axes=axes, keep=True)
      variance = mean_over(centred * centred, axes=axes, keep=True)
      like(centred / sqrt(where(variance > 0, variance, 1)), x)
    notes: &no_epsilon
      - There is no epsilon, unlike in ONNX's normalisations. A constant row is standardised to 0.
    examples: ["op(floats(2, 4), axes=[1])", "op(floats(2, 3, 2), axes=[0, -1])"]

  - name: layer_norm
    summary: x standardised along axes, with a gain and a bias for each channel
    ids: {custom: null}
    inputs: [x, gain, bias=None]
    args:
      axes: axes = iArgs
      channels_first: bool = bArgs[0] | True
    tensorflow: null
    onnx: null
    lower: |
      channels = 1 if channels_first else -1
      scaled = standardize(x, axes=axes) * along_axis(gain, x, axis=channels)
      scaled if bias is None else scaled + along_axis(bias, x, axis=channels)
    notes: *no_epsilon
    examples:
      - op(floats(2, 4), floats(4), floats(4), axes=[1])
      - op(floats(2, 3, 2), floats(3), axes=[1, 2])

  - name: lrn
    aliases: [local_response_normalization]
    summary: x / (bias + alpha * the sum of squares over 2 depth + 1 neighbouring channels) ** beta
    ids: {custom: null}
    inputs: [x]
    args:
      bias: float = tArgs[0]
      alpha: float = tArgs[1]
      beta: float = tArgs[2]
      depth: int = iArgs[0]
      axis: int = -1
    tensorflow:
      - LRN(x, *, depth_radius=5, bias=1.0, alpha=1.0, beta=0.5): lrn(x, bias=bias, alpha=alpha, beta=beta, depth=depth_radius)
    onnx: LRN
    lower: {python: normalisation.lrn}
    notes:
      - The channels are the last axis, and alpha is not divided by the window's size. ONNX's LRN differs in both.
      - ND4J's gradient is wrong. This one is the derivative.
    examples:
      - op(floats(2, 1, 2, 4), bias=1.5, alpha=0.3, beta=0.75, depth=1)
      - op(floats(2, 4, 1, 2), bias=1.5, alpha=0.3, beta=0.75, depth=2, axis=1)
