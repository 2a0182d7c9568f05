version: 1
ops:
  - name: mix_channels
    summary: x with the channels along an axis multiplied by a matrix
    internal: true
    inputs: [x, matrix]
    args:
      axis: int = -1
    lower: move_axis(move_axis(x, source=axis, to=-1) @ like(matrix, x), source=-1, to=axis)
    examples: ["op(floats(2, 3, 2), floats(3, 1, open=[]), axis=1)"]

  - name: rgb_to_grs
    summary: the brightness of RGB colours, in one channel
    ids: {custom: 1045463520368483584}
    inputs: [x]
    args: &channels
      axis: int = iArgs[0] | -1 -- the axis of the three colour channels
    tensorflow: null
    onnx: null
    lower: like(mix_channels(x if is_float(x) else tensor(x, "float32"), [[0.2989], [0.587], [0.114]], axis=axis), x)
    examples:
      - op(floats(2, 3, 4), axis=1)

  - name: rgb_to_yiq
    summary: RGB colours as YIQ
    ids: {custom: 1729240530984575449}
    inputs: [x]
    args: *channels
    tensorflow: null
    onnx: null
    lower: |
      matrix = [[0.299, 0.59590059, 0.2115], [0.587, -0.27455667, -0.52273617], [0.114, -0.32134392, 0.31119955]]
      mix_channels(x, matrix, axis=axis)
    examples:
      - op(floats(2, 3, 4), axis=1)

  - name: yiq_to_rgb
    summary: YIQ colours as RGB
    ids: {custom: 9156766135591642153}
    inputs: [x]
    args: *channels
    tensorflow: null
    onnx: null
    lower: |
      matrix = [[1, 1, 1], [0.95598634, -0.27201283, -1.10674021], [0.6208248, -0.64720424, 1.70423049]]
      mix_channels(x, matrix, axis=axis)
    examples:
      - op(floats(2, 3, 4), axis=1)

  - name: rgb_to_yuv
    summary: RGB colours as YUV
    ids: {custom: -512148229301329136}
    inputs: [x]
    args: *channels
    tensorflow: null
    onnx: null
    lower: |
      matrix = [[0.299, -0.14714119, 0.61497538], [0.587, -0.2888691, -0.51496512], [0.114, 0.43601035, -0.10001026]]
      mix_channels(x, matrix, axis=axis)
    examples:
      - op(floats(2, 3, 4), axis=1)

  - name: yuv_to_rgb
    summary: YUV colours as RGB
    ids: {custom: -208984587419055008}
    inputs: [x]
    args: *channels
    tensorflow: null
    onnx: null
    lower: mix_channels(x, [[1, 1, 1], [0, -0.394642334, 2.03206185], [1.13988303, -0.58062185, 0]], axis=axis)
    examples:
      - op(floats(2, 3, 4), axis=1)

  - name: rgb_to_hsv
    summary: RGB colours as hue from 0 to 1, saturation and value
    ids: {custom: -8888574289778767971}
    inputs: [x]
    args: &hsv
      axis: int = iArgs[0] | -1 -- the axis of the three colour channels
      tensorflow: bool = False
        -- whether to follow TensorFlow where it differs from ND4J, for colours that are not positive
    tensorflow:
      - RGBToHSV(x): rgb_to_hsv(x, tensorflow=True)
    onnx: null
    lower: |
      sector, chroma, value = hue_chroma_value(x, axis=axis)
      join(sector / 6, saturation_of(chroma, value, tensorflow=tensorflow), value, axis=axis)
    notes:
      - A negative value gives a negative saturation. TensorFlow gives 0.

  - name: hsv_to_rgb
    summary: hue from 0 to 1, saturation and value as RGB colours
    ids: {custom: -2884247370303168595}
    inputs: [x]
    args: *hsv
    tensorflow:
      - HSVToRGB(x): hsv_to_rgb(x, tensorflow=True)
    onnx: null
    lower: |
      hue, saturation, value = three_channels(x, axis=axis)
      sector = hue * 6
      red, green, blue = chroma_lacking(sector)
      blue = blue if tensorflow else where((sector < 0) | (sector >= 6), sector - 5, blue)
      value - value * saturation * join(red, green, blue, axis=axis)
    notes:
      - For a hue outside 0 to 1, blue continues the line of the last sector. TensorFlow gives red.
    examples: ["op(floats(4, 3, low=-0.2, high=1.2))"]

  - name: adjust_hue
    summary: RGB colours with their hue turned by a share of the circle
    ids: {custom: -6987332518261332588}
    inputs: [x, amount=None]
    args: &adjustment
      stated: float = tArgs[0] | None
        -- the turn of the hue or the factor of the saturation, unless a second input gives it
      axis: int = iArgs[0] | -1 -- the axis of the three colour channels
      tensorflow: bool = False
        -- whether to follow TensorFlow where it differs from ND4J, for colours that are not positive
    tensorflow:
      - AdjustHue(x, delta): adjust_hue(x, delta, tensorflow=True)
    onnx: null
    lower: |
      assert amount is not None or stated is not None, "it is not told how much to adjust"
      turn = view(like(stated if amount is None else amount, x), []) * 6
      turned = turned_hue(x, turn, axis=axis)
      value = max_over(x, axes=[axis], keep=True)
      turned if tensorflow else where(value == 0, 0, turned)
    examples: ["op(floats(2, 2, 3, low=0, high=1), floats(low=-1, high=1))"]

  - name: adjust_saturation
    summary: RGB colours with their saturation multiplied, up to 1
    ids: {custom: 5585201939122277935}
    inputs: [x, amount=None]
    args: *adjustment
    tensorflow:
      - AdjustSaturation(x, scale): adjust_saturation(x, scale, tensorflow=True)
    onnx: null
    lower: |
      assert amount is not None or stated is not None, "it is not told how much to adjust"
      sector, chroma, value = hue_chroma_value(x, axis=axis)
      factor = view(like(stated if amount is None else amount, x), [])
      saturation = minimum(maximum(saturation_of(chroma, value, tensorflow=tensorflow) * factor, 0), 1)
      value - value * saturation * join(*chroma_lacking(sector), axis=axis)
    examples: ["op(floats(2, 3, 2, low=0, high=1), stated=1.3, axis=1)"]

  - name: adjust_contrast_v2
    summary: each channel of each image with its distance from its mean multiplied
    ids: {custom: 8945708559942800438}
    inputs: [x, factor=None]
    args: &contrast
      stated: float = tArgs[0] | None -- the factor, unless a second input gives it
    tensorflow:
      - AdjustContrast(x, factor, low, high): |
          minimum(maximum(adjust_contrast_v2(tensor(x, "float32"), factor), low), high)
      - AdjustContrastv2
    onnx: null
    lower: |
      assert factor is not None or stated is not None, "it has no factor"
      mean = mean_over(x, axes=[-3, -2], keep=True)
      (x - mean) * like(stated if factor is None else factor, x) + mean
    examples: ["op(floats(2, 2, 3, 2), floats())"]

  - name: adjust_contrast
    summary: each channel with its distance from its mean over the whole batch multiplied
    ids: {custom: 7866280934986404887}
    inputs: [x, factor=None]
    args: *contrast
    tensorflow: null
    onnx: null
    lower: |
      assert factor is not None or stated is not None, "it has no factor"
      mean = mean_over(x, axes=span(ndim(x) - 1))
      (x - mean) * like(stated if factor is None else factor, x) + mean
    notes:
      - The mean is over all images at once. TensorFlow and adjust_contrast_v2 take one for each image.
    examples: ["op(floats(2, 2, 3, 2), stated=1.5)"]

  - name: three_channels
    summary: the list of an image's three channels, each with its axis
    internal: true
    inputs: [x]
    args:
      axis: int
    lower: |
      assert static(x)[wrap(axis, x)] in [3, None], f"it needs 3 channels, not {dim(x, axis)}"
      chop(x, [1, 1, 1], axis=axis)
    examples: ["op(floats(2, 3), axis=1)"]

  - name: hue_chroma_value
    summary: the hue from 0 to 6, the chroma and the value of RGB colours
    internal: true
    inputs: [x]
    args:
      axis: int
    lower: |
      red, green, blue = three_channels(x, axis=axis)
      value = max_over(x, axes=[axis], keep=True)
      chroma = value - min_over(x, axes=[axis], keep=True)
      divisor = where(chroma > 0, chroma, 1)
      reddish = (green - blue) / divisor + like(green < blue, x) * 6
      other = where(value == green, (blue - red) / divisor + 2, (red - green) / divisor + 4)
      where(value == red, reddish, other), chroma, value
    examples: ["op(floats(2, 3), axis=1)"]

  - name: saturation_of
    summary: chroma / value, or 0 where the value is 0; for TensorFlow, also where it is negative
    internal: true
    inputs: [chroma, value]
    args:
      tensorflow: bool = False
    lower: |
      defined = value > 0 if tensorflow else value != 0
      where(defined, chroma / where(defined, value, 1), 0)

  # Each step rounds as TensorFlow's does. An image of int32 shows every bit.
  - name: turned_hue
    summary: RGB colours with their hue turned by a number of sixths of the circle
    internal: true
    inputs: [x, sixths]
    args:
      axis: int
    lower: |
      red, green, blue = three_channels(x, axis=axis)
      low, high = minimum(minimum(red, green), blue), maximum(maximum(red, green), blue)
      middle = maximum(minimum(red, green), minimum(maximum(red, green), blue))
      rise = (middle - low) / where(high > low, high - low, 1)
      fall = 1 - rise
      greenish = where(blue < red, 1 + fall, where(blue > green, 3 + fall, 2 + rise))
      reddish = where(blue < green, rise, where(blue > red, 4 + rise, 5 + fall))
      turned = where(red < green, greenish, reddish) + sixths
      hue = turned - floor(turned / 6) * 6
      shares = join(maximum(2 - hue, hue - 4), minimum(hue, 4 - hue), minimum(hue - 2, 6 - hue), axis=axis)
      where(shares > 1, high, low + maximum(shares, 0) * (high - low))
    examples: ["op(floats(2, 3), 1.2, axis=1)"]

  - name: chroma_lacking
    summary: for a hue from 0 to 6, the shares of the chroma by which red, green and blue fall short of the value
    internal: true
    inputs: [sector]
    lower: |
      shares = [2 - abs(sector - 3), abs(sector - 2) - 1, abs(sector - 4) - 1]
      [minimum(maximum(share, 0), 1) for share in shares]
    examples: ["op(floats(2, 3, low=0, high=6))"]
