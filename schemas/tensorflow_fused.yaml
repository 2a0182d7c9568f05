# The nodes that TensorFlow's graph optimisers make of several others.
version: 1
ops:
  - name: fused_steps
    internal: true
    summary: x after the steps that were fused into a product or a convolution, which take their operands in turn
    inputs: [x, operands...]
    args:
      steps: any -- TensorFlow's names of the ops
      epsilon: float = 0.0001 -- what FusedBatchNorm adds to the variance
      alpha: float = 0.2 -- the slope of LeakyRelu
      axis: int = -1 -- the axis of the channels
    tensorflow:
      - _FusedMatMul(x, y, *operands, transpose_a=False, transpose_b=False, num_args=0, fused_ops=[], epsilon=0.0001, leakyrelu_alpha=0.2): |
          fused_steps(matmul(x, y, transpose_x=transpose_a, transpose_y=transpose_b), *operands, steps=fused_ops,
                      epsilon=epsilon, alpha=leakyrelu_alpha)
      - _FusedConv2D(x, w, *operands, num_args=0, num_host_args=0, strides, padding, explicit_paddings=[], data_format="NHWC", filter_format="HWIO", dilations=None, fused_ops=[], epsilon=0.0001, leakyrelu_alpha=0.2): |
          assert is_float(x) and num_host_args == 0, "its eight-bit form is defined by cuDNN, and runs only on a GPU"
          assert filter_format == "HWIO", f"filters in the format {filter_format} run only on a GPU"
          y = tensorflow_convolution(x, w, strides=strides, dilations=dilations, padding=padding,
                                     explicit=explicit_paddings, data_format=data_format)
          fused_steps(y, *operands, steps=fused_ops, epsilon=epsilon, alpha=leakyrelu_alpha, axis=1 if data_format == "NCHW" else -1)
      - _FusedDepthwiseConv2dNative(x, w, *operands, num_args=0, strides, padding, data_format="NHWC", dilations=None, fused_ops=[], epsilon=0.0001, leakyrelu_alpha=0.2): |
          y = tensorflow_convolution(x, w, kind="depthwise", strides=strides, dilations=dilations, padding=padding,
                                     data_format=data_format)
          fused_steps(y, *operands, steps=fused_ops, epsilon=epsilon, alpha=leakyrelu_alpha, axis=1 if data_format == "NCHW" else -1)
    lower: |
      assert steps or not operands, "it has more inputs than its fused ops take"
      step = steps[0] if steps else None
      taken = 4 if step == "FusedBatchNorm" else 1 if step in ["BiasAdd", "Add"] else 0
      assert len(operands) >= taken, f"it lacks an input of its fused {step}"
      y = (x if step is None else
           x + along_axis(operands[0], x, axis=axis) if step == "BiasAdd" else
           batchnorm(x, *operands[2:4], *operands[:2], epsilon=epsilon, axes=[axis]) if step == "FusedBatchNorm" else
           x + operands[0] if taken else
           fused_activation(x, name=step, alpha=alpha))
      fused_steps(y, *operands[taken:], steps=steps[1:], epsilon=epsilon, alpha=alpha, axis=axis) if steps else x
    examples: ["op(floats(2, 3), floats(3), steps=['BiasAdd', 'Tanh'])"]

  - name: fused_activation
    internal: true
    summary: the activation that a fused node names
    inputs: [x]
    args:
      name: str
      alpha: float = 0.2 -- the slope of LeakyRelu
    lower: |
      y = (relu(x) if name == "Relu" else
           relu6(x) if name == "Relu6" else
           elu(x) if name == "Elu" else
           leakyrelu(x, alpha=alpha) if name == "LeakyRelu" else
           tanh(x) if name == "Tanh" else
           sigmoid(x) if name == "Sigmoid" else
           0.5 * x * (1 + erf(x * 0.5 ** 0.5)) if name == "GeluExact" else
           0.5 * x * (1 + tanh(sqrt(2 / pi) * (x + 0.044715 * cube(x)))) if name == "GeluApproximate" else
           None)
      assert y is not None, f"the fused op {name} is not known"
      y
    examples: ["op(floats(2, 3), name='GeluExact')"]

  - name: mirrored_convolution
    internal: true
    summary: the convolution of channels-last images that are padded with their mirror image
    inputs: [x, paddings, w]
    args:
      mode: str -- REFLECT or SYMMETRIC, as in MirrorPad
      strides: ints -- the step along each axis
      padding: str -- SAME or VALID
    tensorflow:
      - FusedPadConv2D(x, paddings, w, *, mode, strides, padding): |
          mirrored_convolution(x, paddings, w, mode=mode, strides=strides, padding=padding)
      - FusedResizeAndPadConv2D(x, size, paddings, w, *, resize_align_corners=False, mode, strides, padding): |
          resized = like(resize_bilinear(x, size, aligned=resize_align_corners), x)
          mirrored_convolution(resized, paddings, w, mode=mode, strides=strides, padding=padding)
    lower: |
      padded = mirror_pad(x, paddings, symmetric=mode == "SYMMETRIC")
      before, after = centred_padding(padded, w, strides=strides[1:3], pads=padding == "SAME")
      tensorflow_convolution(pad_with(padded, [0, *before, 0], [0, *after, 0]), w, strides=strides, padding="VALID")
    examples:
      - op(floats(2, 3, 3, 2), [[0, 0], [1, 1], [1, 2], [0, 0]], floats(2, 2, 2, 1, open=[]), mode="REFLECT", strides=[1, 1, 1, 1], padding="SAME")

  - name: centred_padding
    internal: true
    summary: the amounts before and after the rows and the columns of images, which crop half of what the strides leave over
    inputs: [x, w]
    args:
      strides: ints
      pads: bool = False -- whether the padding is SAME
    lower: |
      lacking = [width - 1 - (size - 1) % stride if pads else 0 - (size - width) % stride
                 for size, width, stride in zip(dims(x)[1:3], dims(w)[:2], strides)]
      before = [greatest(each, 0) // 2 - greatest(int(pads) - 1 - each, 0) // 2 for each in lacking]
      before, [each - first for each, first in zip(lacking, before)]
    examples: ["op(floats(2, 4, 5, 1), floats(2, 3, 1, 1), strides=[2, 2], pads=True)"]
