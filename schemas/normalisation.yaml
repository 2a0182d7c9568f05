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
    ids: {custom: -7532944577593734819}
    inputs: [x]
    args: &axis
      axis: int = iArgs[0] | -1 -- the axis of the classes
    ignores: ["bArgs[0]"]
    tensorflow: [Softmax]
    onnx: Softmax
    lower: Softmax(x, axis=wrap(axis, x))
    gradient:
      x: result * (grad - sum_over(grad * result, axes=[axis], keep=True))
    examples: &along ["op(floats(2, 3))", "op(floats(2, 3, 2), axis=1)"]

  - name: log_softmax
    summary: the logarithm of softmax
    ids: {custom: -4897760860932462347}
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
    ids: {custom: -1074562517128469990}
    inputs: [x, incoming]
    args: *axis
    tensorflow: null
    onnx: null
    lower: |
      shares = softmax(x, axis=axis)
      shares * (incoming - sum_over(shares * incoming, axes=[axis], keep=True))

  - name: channel_statistics
    summary: each channel's mean, its variance, and its variance with Bessel's correction
    internal: true
    inputs: [x]
    args:
      axis: int
    lower: |
      others = without(span(ndim(x)), [axis])
      mean_over(x, axes=others), var(x, axes=others, corrected=False), var(x, axes=others, corrected=True)
    examples: ["op(floats(3, 2), axis=1)"]

  - name: batchnorm
    summary: (x - mean) / sqrt(variance + epsilon) * gamma + beta, with given statistics
    ids: {custom: -786897392139953973}
    inputs: [x, mean, variance, gamma=None, beta=None]
    args:
      epsilon: float = tArgs[0] -- added to the variance
      scaled: bool = iArgs[0] | True -- whether gamma is given
      shifted: bool = iArgs[1] | True -- whether beta is given
      axes: ints = iArgs[2:] | [-1] -- the first axis of x that the statistics run along, and any that follow
    tensorflow:
      - FusedBatchNorm(x, scale, offset, mean, variance, *, epsilon=0.0001, exponential_avg_factor=1.0, data_format="NHWC", is_training=True): &tensorflow_batch_norm |
          channels = 1 if data_format[:2] == "NC" else ndim(x) - 1
          statistics = channel_statistics(like(x, scale), axis=channels) if is_training else [mean, variance, variance]
          used, latest, share = statistics[:2], statistics[::2], exponential_avg_factor
          # With a share of 1 the given statistics may be empty.
          running = (latest if not is_training or share == 1 else
                     [old * (1 - share) + new * share for old, new in zip([mean, variance], latest)])
          is_empty = tensor(prod(dims(x)) == 0)
          reported = [where(is_empty, nan, each) for each in running]
          # The sixth result, which only V3 has, is working space for a GPU.
          batchnorm(x, *used, scale, offset, epsilon=epsilon, axes=[channels]), *reported, *used, like(0, scale)
      - BatchNormWithGlobalNormalization(x, mean, variance, beta, gamma, *, variance_epsilon, scale_after_normalization):
          batchnorm(x, mean, variance, gamma if scale_after_normalization else None, beta, epsilon=variance_epsilon)
    onnx: BatchNormalization
    # One scale and one shift spare a node. But they round at the size of the mean, so a large one is subtracted first.
    lower: |
      offset = None if not shifted else beta if scaled else gamma
      gain = widened(gamma) if scaled and gamma is not None else 1
      scale = gain / sqrt(widened(variance) + epsilon)
      reach = max_over(abs(scale * mean))
      merged = is_const(reach) and float(reach) <= 64
      shift = like(0 if offset is None else offset, scale) - (scale * mean if merged else zeroslike(scale))
      wide = widened(x) if merged else widened(x) - along_axis(like(mean, scale), x, axis=axes[0])
      like(wide * along_axis(scale, wide, axis=axes[0]) + along_axis(shift, wide, axis=axes[0]), x)
    notes:
      - The inputs are x, mean, variance, gamma, beta. ONNX and TensorFlow put gamma and beta first.
      - ND4J's gradient treats the statistics as those of the batch. This one is the derivative of the op.
    examples:
      - op(floats(2, 3, 2), floats(3), floats(3, low=0.5), floats(3), floats(3), epsilon=0.01, axes=[1])
      - op(floats(2, 3), floats(3), floats(3, low=0.5), floats(3), epsilon=0.01, scaled=False)

  - name: fused_batch_norm
    summary: batch normalisation of images, with the batch's own statistics or given ones; also yields the batch's
    ids: {custom: -211332493528605752}
    inputs: [x, scale, offset, mean=None, variance=None]
    args:
      channels_first: bool = iArgs[0] | False -- whether the channels are the second axis, not the last
      training: bool = iArgs[1] | False -- whether to use the batch's own statistics
      epsilon: float = tArgs[0] | 0.001 -- added to the variance
      release: str = release | "1.0.0-M2.1"
        -- the ND4J release that saved the file, since releases compute it differently
    # The dtype of the outputs, which the file declares as well.
    ignores: ["dArgs"]
    tensorflow:
      - FusedBatchNormV2(x, scale, offset, mean, variance, *, U=None, epsilon=0.0001, exponential_avg_factor=1.0, data_format="NHWC", is_training=True): *tensorflow_batch_norm
      - FusedBatchNormV3(x, scale, offset, mean, variance, *, U=None, epsilon=0.0001, exponential_avg_factor=1.0, data_format="NHWC", is_training=True): *tensorflow_batch_norm
    onnx: null
    lower: |
      caveat = "fused_batch_norm gives wrong values in ND4J 1.0.0-beta7. It is converted to a true batch normalisation."
      warn(caveat) if "beta" in release else None
      assert training or (mean is not None and variance is not None), "it is not training, yet has no mean and variance"
      channels = 1 if channels_first else ndim(x) - 1
      mean, variance, corrected = (channel_statistics(like(x, scale), axis=channels) if training else
                                   (mean, variance, None))
      reported = [mean, corrected] if training else [zeroslike(scale)] * 2
      batchnorm(x, mean, variance, scale, offset, epsilon=greatest(epsilon, 1.001e-5), axes=[channels]), *reported
    notes:
      - ND4J raises epsilon to at least 1.001e-5, and yields zeros for the statistics unless it is training.
      - beta7 multiplies by the offset and mistakes the layout of NCHW. Its files convert to M2.1's values, with a warning.
    examples:
      - op(floats(2, 2, 2, 3), floats(3), floats(3), floats(3), floats(3, low=0.5))
      - op(floats(2, 3, 2, 2), floats(3), floats(3), channels_first=True, training=True)

  - name: standardize
    summary: x less its mean, over its population deviation, along axes
    ids: {custom: -9212205573650101765}
    inputs: [x]
    args:
      axes: axes = inputs[1] | iArgs -- the axes of the mean and the deviation, or None for all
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
    ids: {custom: 7807402651421255526}
    inputs: [x, gain, bias=None]
    args:
      axes: axes = iArgs -- the axes of the mean and the deviation, or None for all
      channels_first: bool = bArgs[0] | True -- whether the channels are the second axis, not the last
    tensorflow: null
    onnx: null
    lower: |
      channels = 1 if channels_first else -1
      scaled = standardize(x, axes=axes) * along_axis(gain, x, axis=channels)
      scaled if bias is None else scaled + along_axis(bias, x, axis=channels)
    # ND4J has no epsilon. This one, near the least normal float, only keeps 0 / 0 out of a constant row.
    fused: |
      over_last_axis = wrap(axes, x) == [wrap(1 if channels_first else -1, x)] == [ndim(x) - 1]
      offset = None if bias is None else like(bias, x)
      LayerNormalization(x, like(gain, x), offset, epsilon=1e-37) if over_last_axis else None
    notes: *no_epsilon
    examples:
      - op(floats(2, 4), floats(4), floats(4), axes=[1])
      - op(floats(2, 3, 2), floats(3), axes=[1, 2])

  - name: lrn
    aliases: [local_response_normalization]
    summary: x / (bias + alpha * the sum of squares over 2 depth + 1 neighbouring channels) ** beta
    ids: {custom: -4453248085755629418}
    inputs: [x]
    args:
      bias: float = tArgs[0] -- added to the scaled sum of squares
      alpha: float = tArgs[1] -- the factor of the sum of squares
      beta: float = tArgs[2] -- the exponent of the divisor
      depth: int = iArgs[0] -- how many channels on each side count
      axis: int = -1 -- the axis of the channels
    ignores: ["bArgs[0]"]
    tensorflow:
      - LRN(x, *, depth_radius=5, bias=1.0, alpha=1.0, beta=0.5): lrn(x, bias=bias, alpha=alpha, beta=beta, depth=depth_radius)
    onnx: LRN
    lower: |
      wide = widened(x)
      like(wide * (neighbour_sums(wide * wide, depth=depth, axis=axis) * alpha + bias) ** -beta, x)
    fused: |
      size = 2 * depth + 1
      planes = move_axis(x, source=axis, to=1) if ndim(x) > 2 else None
      y = None if planes is None else LRN(planes, size=size, alpha=alpha * size, beta=beta, bias=bias)
      None if y is None else move_axis(y, source=1, to=axis)
    notes:
      - The channels are the last axis, and alpha is not divided by the window's size. ONNX's LRN differs in both.
      - ND4J's gradient is wrong. This one is the derivative.
    examples:
      - op(floats(2, 1, 2, 4), bias=1.5, alpha=0.3, beta=0.75, depth=1)
      - op(floats(2, 4, 1, 2), bias=1.5, alpha=0.3, beta=0.75, depth=2, axis=1)

  - name: neighbour_sums
    summary: the sum of each element and the depth elements on each side of it along an axis
    internal: true
    inputs: [x]
    args:
      depth: int
      axis: int = -1
    lower: |
      size, is_near = dim(x, axis), 0 <= depth and depth <= 8
      margins = [depth if at == axis % ndim(x) else 0 for at in span(ndim(x))]
      padded = pad_with(x, margins, margins) if is_near else None
      shifts = [narrow(padded, at, at - 2 * depth or size + at, axis=axis) for at in span(2 * depth + 1 if is_near else 0)]
      # A wide window is a product with a band matrix, in which an infinity makes every sum NaN.
      band = None if is_near else like(abs(add_axes(iota(size), axes=[1]) - iota(size)) <= depth, x)
      mergeadd(*shifts) if is_near else move_axis(move_axis(x, source=axis, to=-1) @ band, source=-1, to=axis)
    examples: ["op(floats(2, 4, 2), depth=1, axis=1)", "op(floats(2, 12), depth=9)"]

  - name: clipbynorm
    summary: x scaled down, where its Euclidean norm along axes is above a limit, to that norm
    ids: {custom: -4514435096782337961}
    inputs: [x]
    args: &clip
      limit: float = tArgs[0] -- the largest norm that stays as it is
      axes: axes = iArgs | None -- the axes of the norm, or None for all
    tensorflow: null
    onnx: null
    lower: |
      norm = reduce_norm2(x, axes=axes, keep=True)
      x * where(norm > limit, limit / where(norm > limit, norm, 1), 1)
    examples: &clipped ["op(floats(2, 3), limit=0.3)", "op(floats(4, 3), limit=0.7, axes=[1])", "op(floats(2), limit=9)"]

  - name: clipbyavgnorm
    summary: clipbynorm, where the limit is on the norm divided by the number of elements
    ids: {custom: -7153096527346282288}
    inputs: [x]
    args: *clip
    tensorflow: null
    onnx: null
    lower: |
      norm = reduce_norm2(x, axes=axes, keep=True) / count_over(x, axes=axes)
      x * where(norm > limit, limit / where(norm > limit, norm, 1), 1)
    examples: *clipped

  - name: clip_by_global_norm
    summary: tensors scaled down alike so that their joint norm is at most a limit, and then that norm
    ids: {custom: -2312812400457700169}
    inputs: [xs...]
    args:
      limit: float = tArgs[0] -- the largest norm that stays as it is
    tensorflow: null
    onnx: null
    lower: |
      norm = reduce_norm2(pile(*[reduce_norm2(x) for x in xs]))
      factor = where(norm > limit, limit / where(norm > limit, norm, 1), 1)
      [x * factor for x in xs] + [norm]
    examples: ["op(floats(2, 3), floats(4), limit=1)"]

  - name: maxout
    summary: a maxout activation that ND4J declares but never implemented
    tensorflow: null
    onnx: null
    unsupported: ND4J gives it no op number and no kernel, so it can be neither run nor saved
