# The eight-bit layers of TensorFlow 1. They compute on the levels of tensorflow_levels.yaml, and give the result's range.
version: 1
ops:
  - name: level_of_zero
    internal: true
    summary: the level of quint8 that stands for zero, in int32, since the range may leave it out
    inputs: [low, high]
    lower: tensor(level_of(0, view(low, []), view(high, []), to="uint8"), "int32")
    gradient: zero
    examples: ["op(given(-1.0), given(2.0))"]

  - name: range_of_product
    internal: true
    summary: the range of int32 in which one level is the product of two steps of quint8
    inputs: [x, y, x_low, x_high, y_low, y_high]
    tensorflow:
      - QuantizedMul(x, y, x_low, x_high, y_low, y_high, *, Toutput="int32"): |
          levels = (tensor(x, "int32") - level_of_zero(x_low, x_high)) * (tensor(y, "int32") - level_of_zero(y_low, y_high))
          levels, *range_of_product(x, y, x_low, x_high, y_low, y_high)
      - QuantizedMatMul(x, y, x_low, x_high, y_low, y_high, *, Toutput="int32", transpose_a=False, transpose_b=False): |
          bounds = range_of_product(x, y, x_low, x_high, y_low, y_high)
          left, right = swap_last(x) if transpose_a else x, swap_last(y) if transpose_b else y
          level_matmul(left, right, level_of_zero(x_low, x_high), level_of_zero(y_low, y_high)), *bounds
      - QuantizedConv2D(x, w, x_low, x_high, w_low, w_high, *, out_type="int32", strides, padding, dilations=[1, 1, 1, 1]): |
          assert dilations == [1, 1, 1, 1], "TensorFlow does not dilate a quantised convolution"
          assert padding in ["SAME", "VALID"], f"TensorFlow has no padding {padding} for a quantised convolution"
          bounds = range_of_product(x, w, x_low, x_high, w_low, w_high)
          zeros = level_of_zero(x_low, x_high), level_of_zero(w_low, w_high)
          level_convolution(x, w, *zeros, strides=strides[1:3], pads=padding == "SAME"), *bounds
    lower: |
      assert dtype(x) == dtype(y) == "uint8", "without oneDNN, TensorFlow multiplies only quint8 by quint8"
      step = view((x_high - x_low) / 255, []) * view((y_high - y_low) / 255, [])
      step * lowest("int32"), step * highest("int32")
    examples: ["op(ints(2, dtype='uint8'), ints(2, dtype='uint8'), given(-1.0), given(2.0), given(0.0), given(2.0))"]

  # ONNX's own zero points must be levels of the dtype, which TensorFlow's need not be. So these two multiply them out.

  - name: level_matmul
    internal: true
    summary: the matrix product of x and y, each less its level of zero
    inputs: [x, y, x_zero, y_zero]
    lower: |
      rows, columns = sum_over(tensor(x, "int32"), axes=[1], keep=True), sum_over(tensor(y, "int32"), axes=[0])
      MatMulInteger(x, y) - y_zero * rows - x_zero * (columns - y_zero * dim(y, 0))
    gradient: zero
    examples: ["op(ints(2, 3, dtype='uint8'), ints(3, 2, dtype='uint8'), given(2), given(300))"]

  - name: level_convolution
    internal: true
    summary: the convolution of channels-last images with filters, each less its level of zero
    inputs: [x, w, x_zero, w_zero]
    args:
      strides: ints
      pads: bool = False -- whether the padding is SAME
    lower: |
      images, filters, sizes, kernel = move_axis(x, source=3, to=1), reorder(w, perm=[3, 2, 0, 1]), dims(x)[1:3], dims(w)[:2]
      before, after = centred_padding(x, w, strides=strides, pads=pads)
      padded, inside = [pad_with(each, [0, 0, *before], [0, 0, *after])
                        for each in (images, full([1, 1, *sizes], value=1, to="float32"))]
      window_sums = ConvInteger(padded, full([1, dim(w, 2), *kernel], value=1, to="uint8"), strides=strides)
      by_cell = sum_over(tensor(filters, "int32"), axes=[1], keep=True) - w_zero * dim(w, 2)
      weight_sums = tensor(Conv(inside, tensor(by_cell, "float32"), strides=strides), "int32")
      levels = ConvInteger(padded, filters, strides=strides) - w_zero * window_sums - x_zero * weight_sums
      move_axis(levels, source=1, to=3)
    gradient: zero
    examples:
      - op(ints(2, 4, 5, 2, dtype='uint8'), ints(2, 3, 2, 2, dtype='uint8'), given(2), given(3), strides=[2, 2], pads=True)

  - name: widened_levels
    internal: true
    summary: levels of quint8 as levels of int32 from -reach to reach
    inputs: [x, low, high, reach]
    args:
      stepwise: bool = False -- whether only the levels 0 and 1 are converted, and the others follow from their distance
    tensorflow:
      - QuantizedAdd(x, y, x_low, x_high, y_low, y_high, *, Toutput="int32"): |
          reach = view(maximum(abs(minimum(x_low, y_low)), abs(maximum(x_high, y_high))), []) * 2 ** 14
          x_exact, y_exact = widened_levels(x, x_low, x_high, reach), widened_levels(y, y_low, y_high, reach)
          x_stepped = widened_levels(x, x_low, x_high, reach, stepwise=True)
          y_stepped = widened_levels(y, y_low, y_high, reach, stepwise=True)
          # TensorFlow converts a single number by itself.
          x_is_one, y_is_one = [tensor(prod(dims(each)) == 1) for each in (x, y)]
          where(x_is_one, x_exact, x_stepped) + where(y_is_one & ~x_is_one, y_exact, y_stepped), -reach, reach
      - QuantizedBiasAdd(x, bias, x_low, x_high, bias_low, bias_high, *, out_type="int32"): |
          reach = view(maximum(maximum(x_high, -x_low), maximum(bias_high, -bias_low)), []) * 2 ** 17
          reals = from_levels(x, x_low, x_high), from_levels(bias, bias_low, bias_high)
          terms = [to_aligned_levels(each, -reach, reach, to="int32") for each in reals]
          terms[0] + (terms[1] + saturated(level_of(0, -reach, reach, to="int32"), to="int32")), -reach, reach
    lower: |
      reals = real_of(tensor([0, 1], "uint8") if stepwise else x, view(low, []), view(high, []))
      levels = tensor(level_of(reals, -reach, reach, to="int32"), "int64")
      saturated(take(levels, 0) + tensor(x, "int64") * (take(levels, 1) - take(levels, 0)) if stepwise else levels, to="int32")
    gradient: zero
    examples: ["op(ints(2, 3, dtype='uint8'), given(-1.0), given(2.0), given(100.0), stepwise=True)"]

  - name: level_batch_norm
    internal: true
    summary: quint8 times a real scale plus a real shift, as int32 with its range
    inputs: [x, low, high, scale, shift]
    tensorflow:
      - QuantizedBatchNormWithGlobalNormalization(x, low, high, *statistics, out_type="int32", variance_epsilon, scale_after_normalization): |
          mean, variance, beta, gamma = [real_of(*statistics[at:at + 3]) for at in span(0, 12, 3)]
          scale = 1 / sqrt(variance + variance_epsilon) * (gamma if scale_after_normalization else 1)
          level_batch_norm(x, low, high, scale, -mean * scale + beta)
    lower: |
      reach = like(2 ** 20, low)
      one, gain, offset = [saturated(level_of(each, -reach, reach, to="int32"), to="int32") for each in (1, scale, shift)]
      Div(widened_levels(x, low, high, reach) * gain, one) + offset, -reach, reach
    examples: ["op(ints(2, 3, dtype='uint8'), given(-1.0), given(2.0), floats(3), floats(3))"]

  - name: level_instance_norm
    internal: true
    summary: each channel of each quantised image with the mean 0 and the variance 1, in real numbers
    inputs: [x, low, high]
    args:
      epsilon: float -- what is added to the variance
    tensorflow:
      - QuantizedInstanceNorm(x, low, high, *, output_range_given=False, given_y_min=0.0, given_y_max=0.0, variance_epsilon=1.0e-5, min_separation=0.001): |
          y = level_instance_norm(x, low, high, epsilon=variance_epsilon)
          bottom, top = [like(given_y_min, y), like(given_y_max, y)] if output_range_given else [min_over(y), max_over(y)]
          top = where(top - bottom < min_separation, bottom + min_separation, top)
          to_aligned_levels(y, bottom, top, to="uint8"), bottom, top
    lower: |
      centred = (high - low) / 255 * (like(x, low) - mean_over(like(x, low), axes=[1, 2], keep=True))
      centred * rsqrt(mean_over(centred * centred, axes=[1, 2], keep=True) + epsilon)
    examples: ["op(ints(2, 3, 3, 2, dtype='uint8'), given(-1.0), given(2.0), epsilon=0.01)"]

  - name: with_range
    internal: true
    summary: x and its bounds as scalars, for the ops that leave the range as it is
    inputs: [x, low, high]
    tensorflow:
      - QuantizedReshape(x, shape, low, high): with_range(reshape(x, shape), low, high)
      - QuantizedRelu(x, low, high, *, out_type="uint8"): |
          with_range(maximum(x, saturated(level_of(0, low, high, to=dtype(x)), to=dtype(x))), low, high)
      - QuantizedRelu6(x, low, high, *, out_type="uint8"): |
          zero, six = [saturated(level_of(each, low, high, to=dtype(x)), to=dtype(x)) for each in (0, 6)]
          with_range(minimum(maximum(x, zero), six), low, high)
      - QuantizedMaxPool(x, low, high, *, ksize, strides, padding): |
          pooled = tensorflow_pooling(tensor(x, "float32"), kind="max", ksize=ksize, strides=strides, padding=padding)
          with_range(like(pooled, x), low, high)
      - QuantizedAvgPool(x, low, high, *, ksize, strides, padding): |
          mean = tensorflow_pooling(tensor(x, "float32"), kind="average", ksize=ksize, strides=strides, padding=padding)
          # The cast truncates, so a whole mean must not have been rounded towards zero.
          with_range(like(mean + sign(mean) * (0.5 / prod(ksize)), x), low, high)
      - QuantizedResizeBilinear(x, size, low, high, *, align_corners=False, half_pixel_centers=False): |
          grid = "aligned" if align_corners else "centre" if half_pixel_centers else "corner"
          with_range(sample_linear(x, size, grid=grid) if is_float(x) else resized_levels(x, size, grid=grid), low, high)
    lower: x, view(low, []), view(high, [])
    examples: ["op(ints(2, 3), floats(1), floats())"]

  - name: resized_levels
    internal: true
    summary: quantised images resized bilinearly, with weights of 7 bits for quint8 and of 30 for qint32
    inputs: [x, size]
    args:
      grid: str = "corner"
    lower: |
      # TensorFlow widens a qint32 by way of float32.
      one, levels = 2 ** 7 if dtype(x) == "uint8" else 2 ** 30, tensor(tensor(x, "float32"), "int64")
      rows, columns = [fixed_point_taps(dim(x, at + 1), new, grid=grid, one=one) for at, new in enumerate(entries(size))]
      left, right = [take(levels, each, axis=2) for each in columns[:2]]
      across = left * one + (right - left) * view(columns[2], [-1, 1])
      top, bottom = [take(across, each, axis=1) for each in rows[:2]]
      like(Div(top + Div(bottom - top, one) * view(rows[2], [-1, 1, 1]) + one // 2, one), x)
    gradient: zero
    examples: ["op(ints(2, 3, 3, 2, dtype='uint8'), [4, 5])"]

  - name: fixed_point_taps
    internal: true
    summary: for each cell of a resized axis, the old cells before and after it, and the second's weight in parts of `one`
    inputs: [old, new]
    args:
      grid: str
      one: int
    lower: |
      trimmed = tensor(new > 1, "float32") if grid == "aligned" else 0
      scale, cells = (tensor(old, "float32") - trimmed) / (tensor(new, "float32") - trimmed), tensor(iota(new), "float32")
      places = (cells + 0.5) * scale - 0.5 if grid == "centre" else cells * scale
      after = minimum(tensor(ceil(places), "int64"), old - 1)
      minimum(maximum(tensor(floor(places), "int64"), 0), after), after, tensor((places - floor(places)) * one, "int64")
    gradient: zero
    examples: ["op(3, 5, grid='centre', one=128)"]

  - name: in_other_range
    internal: true
    summary: levels of one range as those of another
    inputs: [x, low, high, bottom, top]
    tensorflow:
      - QuantizedConcat(axis, *operands): |
          assert len(operands) % 3 == 0, "each input needs a minimum and a maximum"
          count = len(operands) // 3
          xs, lows, highs = operands[:count], *[[view(each, []) for each in operands[at:at + count]] for at in (count, 2 * count)]
          bottom, top = minimum(least(lows), 0), greatest(highs)
          reach = maximum(abs(bottom), abs(top))
          bounds = [-reach, reach] if lowest(xs[0]) else [bottom, top]
          join(*[in_other_range(*each, *bounds) for each in zip(xs, lows, highs)], axis=axis), *bounds
    lower: where((low == bottom) & (high == top), x, to_aligned_levels(from_levels(x, low, high), bottom, top, to=dtype(x)))
    gradient: zero
    examples: ["op(ints(2, 3, dtype='uint8'), given(-1.0), given(2.0), given(-2.0), given(2.0))"]
