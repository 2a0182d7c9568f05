# `window` is the kernel, the strides, the pads and the dilations, each for every spatial axis, and then the padding
# mode: 0 for those pads, 1 for Same and 2 for causal. `layout` is that of the weights: 0 for [kernel..., in, out],
# 1 for [out, in, kernel...] and 2 for [out, kernel..., in]. A deconvolution's weights have in and out swapped.
version: 1
ops:
  - name: stored_convolution
    summary: a plain, depthwise or transposed convolution in ND4J's terms
    internal: true
    inputs: [x, w, bias=None, shape=None]
    args:
      kind: str = "plain"
      window: ints
      channels_last: bool = False
      layout: int = 0
    lower: {python: window_forms.stored_convolution}
    examples: ["op(floats(2, 2, 5), floats(3, 2, 2, open=[]), window=[3, 1, 0, 1, 0])"]

  - name: tensorflow_convolution
    summary: a plain, depthwise or transposed convolution in TensorFlow's terms
    internal: true
    inputs: [x, w, shape=None]
    args:
      kind: str = "plain"
      strides: ints
      dilations: ints = None
      padding: str
      explicit: ints = None
      data_format: str = "NHWC"
    lower: {python: window_forms.tensorflow_convolution}
    examples:
      - op(floats(2, 6, 5, 4, open=[0, 1, 2]), floats(1, 2, 2, 2, open=[]), strides=[1, 3, 2, 1], padding="SAME")

  - name: conv1d
    summary: the cross-correlation of a sequence with filters, plus a bias
    ids: {custom: 4269362468277784338}
    inputs: [x, w, bias=None]
    args:
      window: ints = iArgs[0:5]
        -- five numbers, which are the kernel's size, the stride, the padding at each end, the dilation and the padding
        mode (0 as stated, 1 Same, 2 Causal)
      channels_last: bool = iArgs[5] | False -- whether the channels are the last axis, not the second
      layout: int = iArgs[6] | 0
        -- the order of the weights' axes. 0 is [kernel..., in, out], 1 [out, in, kernel...] and 2 [out, kernel..., in]
    tensorflow: null
    onnx: null
    lower: &plain stored_convolution(x, w, bias, window=window, channels_last=channels_last, layout=layout)
    notes: &same_padding
      - Same padding puts the odd cell at the end. Where the stride exceeds the kernel by 2 or more it can be
        negative, so that cells are skipped at the start; TensorFlow and ONNX skip none.
    examples: ["op(floats(2, 5, 2), floats(3, 2, 2, open=[]), floats(2), window=[3, 2, 0, 2, 2], channels_last=True)"]

  - name: conv2d
    summary: the cross-correlation of an image with filters, plus a bias
    ids: {custom: 7325441780195652299}
    inputs: [x, w, bias=None]
    args: &planar
      window: ints = iArgs[0:9]
        -- nine numbers. The kernel's size, the strides, the padding on each side and the dilations each take two
        (height, width). The last is the padding mode (0 as stated, 1 Same)
      channels_last: bool = iArgs[9] | False -- whether the channels are the last axis, not the second
      layout: int = iArgs[10] | 0
        -- the order of the weights' axes. 0 is [kernel..., in, out], 1 [out, in, kernel...] and 2 [out, kernel..., in].
        A transposed convolution swaps in and out
    tensorflow:
      - Conv2D(x, w, *, strides, padding, explicit_paddings=[], data_format="NHWC", dilations=None): |
          tensorflow_convolution(x, w, strides=strides, dilations=dilations, padding=padding,
                                 explicit=explicit_paddings, data_format=data_format)
    onnx: Conv
    lower: *plain
    notes: *same_padding
    examples: ["op(floats(2, 2, 5, 4), floats(3, 2, 2, 3, open=[]), floats(3), window=[3, 2, 2, 1, 0, 0, 1, 1, 1])"]

  - name: conv3dnew
    summary: the cross-correlation of a volume with filters, plus a bias
    ids: {custom: -6041661452420323637}
    inputs: [x, w, bias=None]
    args: &solid
      window: ints = iArgs[0:13]
        -- 13 numbers. The kernel's size, the strides, the padding on each side and the dilations each take three
        (depth, height, width). The last is the padding mode (0 as stated, 1 Same)
      channels_last: bool = iArgs[13] | False -- whether the channels are the last axis, not the second
      layout: int = iArgs[14] | 0
        -- the order of the weights' axes. 0 is [kernel..., in, out], 1 [out, in, kernel...] and 2 [out, kernel..., in].
        A transposed convolution swaps in and out
    tensorflow:
      - Conv3D(x, w, *, strides, padding, data_format="NDHWC", dilations=None): |
          tensorflow_convolution(x, w, strides=strides, dilations=dilations, padding=padding, data_format=data_format)
    onnx: null
    lower: *plain
    notes:
      - Same padding can be negative where the stride exceeds the kernel by 2 or more, which skips cells at the start.
        TensorFlow does that too without oneDNN. Its op converts to the documented padding, which skips none, with a warning.
    examples:
      - op(floats(2, 2, 3, 3, 3), floats(2, 2, 2, 2, 2, open=[]), window=[2, 2, 2, 1, 2, 1, 0, 1, 0, 1, 1, 1, 0])

  - name: pointwise_conv2d
    summary: a convolution with a kernel of one cell
    ids: {custom: -5311433691463069332}
    inputs: [x, w, bias=None]
    args:
      channels_last: bool = iArgs[0] | False -- whether the channels are the last axis, not the second
      layout: int = iArgs[1] | 0
        -- the order of the weights' axes. 0 is [kernel..., in, out], 1 [out, in, kernel...] and 2 [out, kernel..., in]
    tensorflow: null
    onnx: null
    lower: conv2d(x, w, bias, window=[1, 1, 1, 1, 0, 0, 1, 1, 0], channels_last=channels_last, layout=layout)
    examples: ["op(floats(2, 2, 3, 3), floats(1, 1, 2, 3, open=[]), floats(3))"]

  - name: depthwise_conv2d
    summary: each channel convolved with filters of its own
    ids: {custom: -225926216839100755}
    inputs: [x, w, bias=None]
    args: *planar
    tensorflow:
      - DepthwiseConv2dNative(x, w, *, strides, padding, explicit_paddings=[], data_format="NHWC", dilations=None): |
          tensorflow_convolution(x, w, kind="depthwise", strides=strides, dilations=dilations, padding=padding,
                                 explicit=explicit_paddings, data_format=data_format)
    onnx: depth_conv
    lower: stored_convolution(x, w, bias, kind="depthwise", window=window, channels_last=channels_last, layout=layout)
    notes: *same_padding
    examples: ["op(floats(2, 2, 4, 4), floats(2, 2, 2, 3, open=[]), floats(6), window=[2, 2, 2, 1, 0, 0, 1, 2, 1])"]

  - name: sconv2d
    summary: a depthwise convolution and then, if there are weights for it, a pointwise one
    ids: {custom: -2299977233157167345}
    inputs: [x, w, third=None, fourth=None]
    args: *planar
    tensorflow:
      - separable_conv2d:
          unsupported: ND4J declares this name, but it is a Python function that TensorFlow saves as two convolutions
    onnx: null
    lower: |
      mixes = third is not None and ndim(third) == 4
      assert mixes or fourth is None, "its pointwise weights must have rank 4"
      y = depthwise_conv2d(x, w, None if mixes else third, window=window, channels_last=channels_last, layout=layout)
      pointwise_conv2d(y, third, fourth, channels_last=channels_last, layout=layout) if mixes else y
    notes:
      - With one input channel, ND4J ignores the pointwise weights or crashes. The converter applies them.
    examples:
      - op(floats(2, 2, 4, 4), floats(2, 2, 2, 2, open=[]), floats(1, 1, 4, 3, open=[]), floats(3),
        window=[2, 2, 1, 1, 0, 0, 1, 1, 0])

  - name: deconv2d
    summary: the transposed convolution of an image, plus a bias
    ids: {custom: -5610168948065808882}
    inputs: [x, w, bias=None]
    args: *planar
    tensorflow: null
    onnx: ConvTranspose
    lower: &transposed |
      stored_convolution(x, w, bias, kind="transposed", window=window, channels_last=channels_last, layout=layout)
    notes:
      - With Same padding the result is the stride times as large, and the odd cell is cut from the end.
    examples: ["op(floats(2, 2, 3, 2), floats(3, 2, 3, 2, open=[]), floats(3), window=[3, 2, 2, 2, 0, 0, 1, 1, 1])"]

  - name: deconv3d
    summary: the transposed convolution of a volume, plus a bias
    ids: {custom: -8612307330385251902}
    inputs: [x, w, bias=None]
    args: *solid
    tensorflow: null
    onnx: null
    lower: *transposed
    examples:
      - op(floats(2, 2, 2, 2, 2), floats(2, 2, 2, 3, 2, open=[]), window=[2, 2, 2, 1, 2, 1, 0, 1, 0, 1, 1, 1, 0])

  - name: deconv2d_tf
    summary: the transposed convolution of an image to a stated shape
    ids: {custom: -6064313091180380838}
    inputs: [shape, w, x]
    args: *planar
    ignores: ["dArgs[0]"]
    tensorflow:
      - Conv2DBackpropInput(size, w, x, *, strides, padding, explicit_paddings=[], data_format="NHWC", dilations=[]): |
          tensorflow_convolution(x, w, size, kind="transposed", strides=strides, dilations=dilations,
                                 padding=padding, explicit=explicit_paddings, data_format=data_format)
    onnx: ConvTranspose-Absent
    lower: |
      stored_convolution(x, w, None, shape, kind="transposed", window=window, channels_last=channels_last,
                         layout=layout)
    examples:
      - op(given([2, 3, 6, 4]), floats(3, 2, 3, 2, open=[]), floats(2, 2, 3, 2), window=[3, 2, 2, 2, 0, 0, 1, 1, 1])

  - name: deconv3d_tf
    summary: the transposed convolution of a volume to a stated shape
    ids: {custom: null}
    tensorflow:
      - Conv3DBackpropInput(model, w, x, *, strides, padding, dilations=None): |
          tensorflow_convolution(x, w, dims(model), kind="transposed", strides=strides, dilations=dilations,
                                 padding=padding, data_format="NDHWC")
      - Conv3DBackpropInputV2(shape, w, x, *, strides, padding, data_format="NDHWC", dilations=None): |
          tensorflow_convolution(x, w, shape, kind="transposed", strides=strides, dilations=dilations,
                                 padding=padding, data_format=data_format)
    onnx: null
    unsupported: ND4J's native library has no such op, so it cannot run or be saved. TensorFlow's ops convert.

  - name: dilation2d
    summary: the greyscale dilation of channels-last images, the maximum of x + w over each window
    ids: {custom: -389058923265966925}
    inputs: [x, w]
    args:
      same: bool = iArgs[0] -- whether to pad so that each size becomes the input's divided by the stride, rounded up
      rates: ints = inputs[2] | iArgs[1:5] -- the distance between a window's cells, as [1, height, width, 1]
      strides: ints = inputs[3] | iArgs[5:9] -- the distance between windows, as [1, height, width, 1]
    tensorflow:
      - Dilation2D(x, w, *, strides, rates, padding): |
          dilation2d(x, w, same=padding == "SAME", rates=rates, strides=strides)
    onnx: Dilation_2D
    lower: {python: patches.dilation}
    examples:
      - op(floats(2, 5, 4, 2, open=[0, 1]), floats(2, 3, 2), same=True, rates=[1, 2, 1, 1], strides=[1, 2, 1, 1])

  - name: im2col
    summary: the windows of an image, as [batch, channels, kernel rows, kernel columns, rows, columns]
    ids: {custom: -2528295086029980894}
    inputs: [x]
    args:
      kernel: ints = iArgs[0:2] -- a window's height and width
      strides: ints = iArgs[2:4] -- the distance between windows, in height and width
      pads: ints = iArgs[4:6] -- the padding on each side, in height and width
      dilations: ints = iArgs[6:8] -- the distance between a window's cells, in height and width
      same: bool = iArgs[8] | False
        -- whether to pad so that each size becomes the input's divided by the stride, rounded up
      value: float = tArgs[0] | 0 -- what the padding is filled with
    tensorflow: null
    onnx: null
    lower: {python: patches.im2col}
    notes:
      - Same decides only the number of windows. They start at the stated pads, and are not centred.
      - ND4J's gradient can fail in beta7. This one is the function's derivative.
    examples:
      - op(floats(2, 2, 5, 4, open=[0, 2]), kernel=[3, 2], strides=[2, 1], pads=[1, 0], dilations=[1, 2], same=True)

  - name: col2im
    summary: an image in which the windows that im2col gives add up
    ids: {custom: -9033699814369166526}
    inputs: [columns]
    args:
      strides: ints = iArgs[0:2] -- the distance between windows, in height and width
      pads: ints = iArgs[2:4] -- the padding on each side, in height and width
      sizes: ints = iArgs[4:6] -- the image's height and width
      dilations: ints = iArgs[6:8] -- the distance between a window's cells, in height and width
    ignores: ["iArgs[8]"]
    tensorflow: null
    onnx: null
    lower: {python: patches.col2im}
    notes:
      - ND4J's Java class stores the kernel where the op reads the image's size. The converter reads it as the op
        does.
    examples: ["op(floats(2, 2, 2, 2, 3, 2), strides=[2, 1], pads=[1, 0], sizes=[6, 4], dilations=[1, 2])"]

  - name: upsampling2d
    aliases: [upsampling]
    summary: an image with each cell repeated
    ids: {custom: -8459597629897070027}
    inputs: [x]
    args:
      factors: ints = iArgs[0:2] -- how often a cell is repeated along each spatial axis
      channels_first: bool = iArgs[2] | False -- whether the channels are the second axis, not the last
    tensorflow: null
    onnx: null
    lower: &repeated |
      y = enlarge(to_channels_first(x, last=not channels_first), factors=factors)
      from_channels_first(y, last=not channels_first)
    notes:
      - ND4J's gradient is wrong with channels last. This one is the function's derivative.
    examples: ["op(floats(2, 3, 2, 2), factors=[2, 3])"]

  - name: upsampling3d
    summary: a volume with each cell repeated
    ids: {custom: 4216800206264739537}
    inputs: [x]
    args:
      factors: ints = iArgs[0:3] -- how often a cell is repeated along each spatial axis
      channels_first: bool = iArgs[3] | False -- whether the channels are the second axis, not the last
    ignores: ["iArgs[4]"]
    tensorflow: null
    onnx: null
    lower: *repeated
    notes:
      - SameDiff stores a factor where the op reads the data format, so its graphs always compute with channels first.
        The converter does the same.
    examples: ["op(floats(2, 2, 2, 1, 2), factors=[2, 3, 1], channels_first=True)"]

  - name: space_to_depth
    summary: square blocks of cells moved into the channels
    ids: {custom: -6819775660879184723}
    inputs: [x]
    args: &square
      block: int = iArgs[0] -- the side of a block, in cells
      channels_last: bool = iArgs[1] | False -- whether the channels are the last axis, not the second
    tensorflow:
      - SpaceToDepth(x, *, block_size, data_format="NHWC"): |
          assert data_format in ["NHWC", "NCHW"], "only the data formats NHWC and NCHW are supported"
          space_to_depth(x, block=block_size, channels_last=data_format == "NHWC")
    onnx: null
    lower: |
      assert ndim(x) == 4, "it needs an input of rank 4"
      image = to_channels_first(x, last=channels_last)
      height, width = static(image)[2:]
      assert block > 0 and (height or 0) % block == (width or 0) % block == 0, "its image does not divide into blocks"
      from_channels_first(blocks_to_channels(image, block=block), last=channels_last)
    gradient:
      x: depth_to_space(grad, block=block, channels_last=channels_last)
    examples: ["op(floats(2, 3, 4, 2, open=[0, 2]), block=2)", "op(ints(1, 2, 4, 3), block=2, channels_last=True)"]

  - name: depth_to_space
    summary: channels moved into square blocks of cells
    ids: {custom: -6706262299117818755}
    inputs: [x]
    args: *square
    tensorflow:
      - DepthToSpace(x, *, block_size, data_format="NHWC"): |
          assert data_format in ["NHWC", "NCHW"], "only the data formats NHWC and NCHW are supported"
          depth_to_space(x, block=block_size, channels_last=data_format == "NHWC")
    onnx: null
    lower: |
      assert ndim(x) == 4, "it needs an input of rank 4"
      image = to_channels_first(x, last=channels_last)
      assert block > 0 and (static(image)[1] or 0) % (block * block) == 0, "its channels do not divide into blocks"
      from_channels_first(channels_to_blocks(image, block=block), last=channels_last)
    gradient:
      x: space_to_depth(grad, block=block, channels_last=channels_last)
    examples: ["op(floats(2, 8, 2, 3, open=[0, 2]), block=2)"]

  - name: space_to_batch_nd
    summary: blocks of cells along the axes after the batch, padded and moved into the batch
    ids: {custom: 8308250131308324538}
    inputs: [x, sizes, paddings]
    ignores: ["bArgs[0]"]
    tensorflow: [SpaceToBatchND]
    onnx: space_to_batch_nd
    lower: {python: blocks.space_to_batch}
    examples:
      - op(floats(2, 3, 4, 2, open=[0, 1]), [2, 3], [[1, 0], [0, 2]])
      - op(floats(2, 3), [2], given([[1, 2]]))

  - name: batch_to_space_nd
    summary: batch entries moved into blocks of cells along the next axes, and cropped
    ids: {custom: 8405092572266956282}
    inputs: [x, sizes, crops]
    tensorflow: [BatchToSpaceND]
    onnx: batch_to_space_nd
    lower: {python: blocks.batch_to_space}
    examples:
      - op(floats(6, 2, 2, 2, open=[0, 1]), [2, 3], [[1, 0], [0, 2]])
      - op(floats(4, 3), [2], given([[1, 2]]))

  - name: space_to_batch
    summary: square blocks of a channels-last image, padded and moved into the batch
    ids: {custom: 655239253083373701}
    inputs: [x, paddings]
    args:
      block: int = iArgs[0] -- the side of a block, in cells
    ignores: ["iArgs[1]"]
    tensorflow:
      - SpaceToBatch(x, paddings, *, block_size): space_to_batch(x, paddings, block=block_size)
    onnx: space_to_batch
    lower: space_to_batch_nd(x, [block, block], paddings)
    notes:
      - The first block size holds for both axes, whatever second one was given.
    examples: ["op(floats(2, 3, 4, 2), [[1, 0], [0, 0]], block=2)"]

  - name: batch_to_space
    summary: batch entries moved into square blocks of a channels-last image, and cropped
    ids: {custom: 4972958717094383301}
    inputs: [x, crops]
    args:
      block: int = iArgs[0] -- the side of a block, in cells
    ignores: ["iArgs[1]"]
    tensorflow:
      - BatchToSpace(x, crops, *, block_size): batch_to_space(x, crops, block=block_size)
    onnx: batch_to_space
    lower: batch_to_space_nd(x, [block, block], crops)
    notes:
      - The first block size holds for both axes, whatever second one was given.
      - ND4J's gradient can be wrong. This one is the function's derivative.
    examples: ["op(floats(4, 2, 2, 2), [[1, 0], [0, 1]], block=2)"]
