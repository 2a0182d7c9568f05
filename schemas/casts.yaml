# Changes of dtype and of precision.
version: 1
ops:
  - name: cast
    aliases: [Cast]
    summary: x in another dtype; floats are truncated to integers
    ids: {custom: -1405832323320312455}
    inputs: [x]
    args:
      to: dtype = iArgs[0] | dArgs[0] -- the result's dtype
    tensorflow:
      - Cast(x, *, DstT, SrcT=None, Truncate=False): |
          narrows = is_float(x) and is_float(DstT) and highest(DstT) < highest(x)
          assert not (Truncate and narrows), "ONNX's Cast rounds to a narrower float, and cannot truncate"
          cast(x, to=DstT)
    onnx: null
    lower: |
      assert (to == "string") == (dtype(x) == "string"), "runtimes differ in how they write and read numbers as text"
      tensor(x, to)
    examples:
      - op(floats(2, 3), to="float64")
      - op(ints(2, 3), to="bool")

  - name: fake_quant_with_min_max_vars
    summary: x rounded to evenly spaced levels between two bounds, which move so that 0 is a level
    ids: {custom: -5956636332399406324}
    inputs: [x, low=None, high=None]
    args:
      bounds: floats = tArgs[0:2] | None -- the lowest and the highest level, unless inputs give them
      bits: int = iArgs[0] | 8 -- the number of bits, which give 2 ** bits levels
      narrow_range: bool = bArgs[0] | False -- whether there is one level fewer
    tensorflow:
      - FakeQuantWithMinMaxVars(x, low, high, *, num_bits=8, narrow_range=False): |
          fake_quant_with_min_max_vars(x, low, high, bits=num_bits, narrow_range=narrow_range)
    onnx: null
    lower: |
      bottom, top = bounds if high is None else [view(low, []), view(high, [])]
      quantised(x, like(bottom, x), like(top, x), bits=bits, narrow_range=narrow_range)
    notes: &steps
      - The function is a staircase, so its gradient for x is zero. TensorFlow trains with a straight-through estimate instead.
      - In float16, ND4J moves a negative lower bound to 0. Here the bounds hold.
    examples: ["op(floats(2, 3), floats(high=-1), floats(low=1), bits=3)"]

  - name: fake_quant_with_min_max_args
    summary: fake_quant_with_min_max_vars with stored bounds
    ids: {custom: -5956636332399406324}
    inputs: [x]
    args:
      bounds: floats = tArgs[0:2] -- the lowest and the highest level
      bits: int = iArgs[0] | 8 -- the number of bits, which give 2 ** bits levels
      narrow_range: bool = bArgs[0] | False -- whether there is one level fewer
    tensorflow:
      - FakeQuantWithMinMaxArgs(x, *, min=-6.0, max=6.0, num_bits=8, narrow_range=False): |
          quantised(x, like(min, x), like(max, x), bits=num_bits, narrow_range=narrow_range, multiplies=True)
    onnx: null
    lower: fake_quant_with_min_max_vars(x, bounds=bounds, bits=bits, narrow_range=narrow_range)
    gradient: zero
    notes: *steps
    examples: ["op(floats(2, 3), bounds=[-1, 1.5], bits=3, narrow_range=True)"]

  - name: fake_quant_with_min_max_vars_per_channel
    aliases: [fake_quant_with_min_max_args_per_channel]
    summary: fake_quant_with_min_max_vars with bounds for each entry of the last axis
    ids: {custom: 59820408916000899}
    inputs: [x, low, high]
    args:
      bits: int = iArgs[0] | 8 -- the number of bits, which give 2 ** bits levels
      narrow_range: bool = bArgs[0] | False -- whether there is one level fewer
    tensorflow:
      - FakeQuantWithMinMaxVarsPerChannel(x, low, high, *, num_bits=8, narrow_range=False): |
          quantised(x, low, high, bits=num_bits, narrow_range=narrow_range, multiplies=True)
    onnx: null
    lower: quantised(x, like(low, x), like(high, x), bits=bits, narrow_range=narrow_range)
    notes: *steps
    examples: ["op(floats(2, 3), floats(3, high=-1), floats(3, low=1), bits=3)"]

  - name: quantised
    summary: x rounded to 2 ** bits levels, or one fewer, between bounds that broadcast
    internal: true
    inputs: [x, low, high]
    args:
      bits: int
      narrow_range: bool
      # Two of TensorFlow's kernels multiply by the inverse of the step, which settles some ties differently.
      multiplies: bool = False
    lower: |
      assert 2 <= bits <= 16, f"it quantises to between 2 and 16 bits, not {bits}"
      first, last = int(narrow_range), 2 ** bits - 1
      scale = (high - low) / (last - first)
      # Bounds that are both 0 give zeros, as in TensorFlow.
      divisor = where(scale == 0, 1, scale)
      zero_level = round(clipbyvalue(first - low / divisor, first, last))
      bottom, top = (first - zero_level) * scale, (last - zero_level) * scale
      height = minimum(maximum(x, bottom), top) - bottom
      per_step = (last - first) / where(scale == 0, 1, high - low)
      (floor(height * per_step - (zero_level - first) + 0.5) * scale if multiplies else
       floor(height / divisor + 0.5) * scale + bottom)
    examples: ["op(floats(2, 3), given([0.0, -1.0, 0.5]), given([0.0, 1.0, 2.0]), bits=4, narrow_range=False)"]
