# `window` is the kernel, the strides, the pads and the dilations, each for every spatial axis, and then 1 for Same.
version: 1
ops:
  - name: stored_pooling
    summary: pooling in ND4J's terms, where extra is an average's divisor or a norm's p
    internal: true
    inputs: [x]
    args:
      kind: str
      window: ints
      extra: int = 0
      channels_last: bool = False
    lower: |
      n = ndim(x) - 2
      assert len(window) == 4 * n + 1, "the rank of its input does not suit it"
      y = pool(to_channels_first(x, last=channels_last), kind=kind, kernel=window[:n], strides=window[n:2 * n],
               pads=window[2 * n:3 * n] * 2, dilations=window[3 * n:4 * n], same=window[-1] != 0,
               count_padding=extra == 1, p=extra)
      from_channels_first(y, last=channels_last)
    examples: ['op(floats(2, 2, 5), kind="sum", window=[2, 2, 1, 1, 0])']

  - name: tensorflow_pooling
    summary: pooling in TensorFlow's terms
    internal: true
    inputs: [x]
    args:
      kind: str
      ksize: ints
      strides: ints
      padding: str
      explicit: ints = None
      data_format: str = "NHWC"
    lower: {python: window_forms.tensorflow_pooling}
    examples:
      - op(floats(2, 5, 4, 2), kind="average", ksize=[1, 2, 3, 1], strides=[1, 2, 2, 1], padding="SAME")
      - op(floats(2, 2, 2, 4), kind="max", ksize=[1, 1, 1, 2], strides=[1, 1, 1, 2], padding="VALID")

  - name: places_of_maxima
    summary: where each window's first maximum lies in a flattened channels-last image, or in the flattened batch
    internal: true
    inputs: [x]
    args:
      ksize: ints
      strides: ints
      padding: str
      with_batch: bool = False
    lower: {python: patches.places_of_maxima}
    gradient: zero
    examples: ['op(floats(2, 5, 4, 2), ksize=[1, 2, 3, 1], strides=[1, 2, 2, 1], padding="SAME", with_batch=True)']

  - name: maxpool2d
    aliases: [MaxPool, MaxPool2D, maxpool]
    summary: the maximum of each window of an image
    ids: {custom: -5136117949937364487}
    inputs: [x]
    args:
      window: ints = iArgs[0:9]
        -- nine numbers. The window's size, the strides, the padding on each side and the dilations each take two
        (height, width). The last is the padding mode (0 as stated, 1 Same)
      channels_last: bool = iArgs[10] | False -- whether the channels are the last axis, not the second
    ignores: ["iArgs[9]"]
    tensorflow:
      - MaxPool(x, *, ksize, strides, padding, explicit_paddings=[], data_format="NHWC"): |
          tensorflow_pooling(x, kind="max", ksize=ksize, strides=strides, padding=padding, explicit=explicit_paddings,
                             data_format=data_format)
      - MaxPoolV2(x, ksize, strides, *, padding, data_format="NHWC"): &tensorflow_max |
          tensorflow_pooling(x, kind="max", ksize=ksize, strides=strides, padding=padding, data_format=data_format)
    onnx: MaxPool
    lower: &max stored_pooling(x, kind="max", window=window, channels_last=channels_last)
    notes:
      - Causal padding acts as Same. With oneDNN on, beta7 ignores dilations; the converter follows them.
    examples:
      - op(floats(2, 2, 5, 4), window=[3, 2, 2, 2, 0, 0, 1, 1, 1])
      - op(floats(2, 5, 4, 2), window=[2, 2, 1, 1, 0, 0, 1, 1, 0], channels_last=True)

  - name: maxpool3dnew
    summary: the maximum of each window of a volume
    ids: {custom: -4091908718445771639}
    inputs: [x]
    args:
      window: ints = iArgs[0:13]
        -- 13 numbers. The window's size, the strides, the padding on each side and the dilations each take three
        (depth, height, width). The last is the padding mode (0 as stated, 1 Same)
      channels_last: bool = iArgs[14] | False -- whether the channels are the last axis, not the second
    ignores: ["iArgs[13]"]
    tensorflow:
      - MaxPool3D(x, *, ksize, strides, padding, data_format="NDHWC"): *tensorflow_max
    onnx: null
    lower: *max
    notes: &swapped
      - SameDiff stores the settings for height and width swapped. The converter reads them as the op does.
      - Where the stride exceeds the kernel by 2 or more, Same skips cells at the start. TensorFlow does that too
        without oneDNN. Its op converts to the documented padding, which skips none, with a warning.
    examples:
      - op(floats(2, 2, 3, 3, 3), window=[2, 2, 2, 1, 2, 1, 0, 1, 0, 1, 1, 1, 0])
      - op(floats(2, 3, 3, 3, 2), window=[2, 2, 2, 1, 1, 1, 0, 0, 0, 1, 1, 1, 0], channels_last=True)

  - name: avgpool2d
    aliases: [AvgPool, AvgPool2D, avgpool]
    summary: the mean of each window of an image
    ids: {custom: -2722862872295379532}
    inputs: [x]
    args:
      window: ints = iArgs[0:9]
        -- nine numbers. The window's size, the strides, the padding on each side and the dilations each take two
        (height, width). The last is the padding mode (0 as stated, 1 Same)
      divisor: int = iArgs[9] | 0
        -- 0 leaves the padding out of the mean, and 1 counts it. Any other number gives the sum
      channels_last: bool = iArgs[10] | False -- whether the channels are the last axis, not the second
    tensorflow:
      - AvgPool(x, *, ksize, strides, padding, data_format="NHWC"): &tensorflow_average |
          tensorflow_pooling(x, kind="average", ksize=ksize, strides=strides, padding=padding, data_format=data_format)
    onnx: AveragePool
    lower: &average |
      kind = "average" if divisor in [0, 1] else "sum"
      stored_pooling(x, kind=kind, window=window, extra=divisor, channels_last=channels_last)
    notes:
      - A divisor of 0 leaves padding out, 1 counts it, and any other gives the sum. A window of nothing but uncounted
        padding is NaN in ND4J, and 0 here. With oneDNN on, beta7 ignores dilations; the converter follows them.
    examples: ["op(floats(2, 5, 4, 2), window=[3, 2, 2, 2, 1, 1, 1, 1, 0], divisor=1, channels_last=True)"]

  - name: avgpool3dnew
    summary: the mean of each window of a volume
    ids: {custom: 2089657872013560708}
    inputs: [x]
    args:
      window: ints = iArgs[0:13]
        -- 13 numbers. The window's size, the strides, the padding on each side and the dilations each take three
        (depth, height, width). The last is the padding mode (0 as stated, 1 Same)
      divisor: int = iArgs[13] | 0
        -- 0 leaves the padding out of the mean, and 1 counts it. Any other number gives the sum
      channels_last: bool = iArgs[14] | False -- whether the channels are the last axis, not the second
    tensorflow:
      - AvgPool3D(x, *, ksize, strides, padding, data_format="NDHWC"): *tensorflow_average
    onnx: null
    lower: *average
    notes: *swapped
    examples:
      - op(floats(2, 2, 3, 3, 3), window=[2, 2, 2, 1, 2, 1, 0, 0, 0, 1, 1, 2, 1])
      - op(floats(2, 3, 3, 3, 2), window=[2, 2, 2, 1, 1, 1, 0, 0, 0, 1, 1, 1, 0], channels_last=True)

  - name: pnormpool2d
    aliases: [PnormPool, PnormPool2D, pnormpool]
    summary: the p-norm of each window of an image
    ids: {custom: 6479327245683488896}
    inputs: [x]
    args:
      window: ints = iArgs[0:9]
        -- nine numbers. The window's size, the strides, the padding on each side and the dilations each take two
        (height, width). The last is the padding mode (0 as stated, 1 Same)
      p: int = iArgs[9] -- the exponent of the norm
      channels_last: bool = iArgs[10] | False -- whether the channels are the last axis, not the second
    tensorflow: null
    onnx: null
    lower: stored_pooling(x, kind="pnorm", window=window, extra=p, channels_last=channels_last)
    examples:
      - op(floats(2, 2, 5, 4), window=[3, 2, 2, 2, 0, 0, 1, 1, 1], p=2)
      - op(floats(2, 5, 4, 2), window=[2, 2, 1, 1, 0, 0, 1, 1, 0], p=3, channels_last=True)

  - name: max_pool_with_argmax
    summary: the maximum of each window of an image, and its place
    ids: {custom: -1091537099578419173}
    tensorflow:
      - MaxPoolWithArgmax(x, *, ksize, strides, padding, Targmax="int64", include_batch_in_index=False): |
          maxima = tensorflow_pooling(x, kind="max", ksize=ksize, strides=strides, padding=padding)
          places = places_of_maxima(x, ksize=ksize, strides=strides, padding=padding, with_batch=include_batch_in_index)
          maxima, tensor(places, Targmax)
    onnx: MaxPoolWithArgmax
    unsupported: >-
      ND4J gives both results the shape of the input, and counts 0, 1, 2 ... in place of the maxima's places.
      Use maxpool2d. TensorFlow's op converts.

  - name: somepoolingpool2d
    summary: the name that ND4J's general pooling class has until it is given a kind
    ids: {custom: null}
    tensorflow: null
    onnx: Pooling
    unsupported: It is no op of the native library. The class saves as maxpool2d, avgpool2d or pnormpool2d.
