# To and from TensorFlow's quantised dtypes. Such a tensor is integers, its levels, with the real numbers that the lowest
# and the highest level stand for. One rounding that differs changes a level, so each rule keeps the order of operations
# and the precision of TensorFlow's kernel.
version: 1
ops:
  - name: to_levels
    internal: true
    summary: x as integers, with the range that they stand for, in one of TensorFlow's three modes
    inputs: [x, low, high]
    args:
      to: dtype -- the integer dtype of the levels
      mode: str = "MIN_COMBINED" -- MIN_COMBINED, MIN_FIRST or SCALED
      to_even: bool = False -- whether halves go to the even level, in the mode SCALED
      narrow_range: bool = False -- whether the lowest level is left out, in the mode SCALED
    tensorflow:
      - QuantizeV2(x, low, high, *, T, mode="MIN_COMBINED", round_mode="HALF_AWAY_FROM_ZERO", narrow_range=False, axis=-1, ensure_minimum_range=0.01): |
          assert round_mode in ["HALF_AWAY_FROM_ZERO", "HALF_TO_EVEN"], f"TensorFlow has no rounding {round_mode}"
          caveat = ("The graph quantises values while it runs. A difference in the last bit of a float can move one by a "
                    "whole level, and later layers may enlarge that. Compare the model with yours on real inputs.")
          None if is_const(x) else warn(caveat)
          low, high = [for_each_slice(each, x, axis=axis) for each in (low, high)]
          # The range takes in zero, and is never empty.
          bottom, least_width = minimum(low, 0), maximum(maximum(abs(low), abs(high)), 1) * ensure_minimum_range
          top = maximum(maximum(high, bottom + least_width), 0)
          results = to_levels(x, bottom, top, to=T, mode=mode, to_even=round_mode == "HALF_TO_EVEN", narrow_range=narrow_range)
          results[0], *[view(each, [] if axis == -1 else [-1]) for each in results[1:]]
    lower: |
      assert mode in ["MIN_COMBINED", "MIN_FIRST", "SCALED"], f"TensorFlow has no mode {mode}"
      (to_scaled_levels(x, low, high, to=to, to_even=to_even, narrow_range=narrow_range) if mode == "SCALED" else
       [to_aligned_levels(x, low, high, to=to) if mode == "MIN_FIRST" else to_spread_levels(x, low, high, to=to), low, high])
    examples: ["op(floats(2, 3), given(-2.0), given(2.0), to='uint8')"]

  - name: to_spread_levels
    internal: true
    summary: x as levels that lie evenly from low to high
    inputs: &ranged [x, low, high]
    args: &levels
      to: dtype
    lower: |
      steps, width = highest(to) - lowest(to), tensor(high - low, widest_float())
      height = (maximum(minimum(x, high), low) - low) * like(steps / width, x)
      saturated(round(height + lowest(to)) if lowest(to) else floor(height + 0.5), to=to)
    gradient: zero
    examples: &to_int8 ["op(floats(2, 3), given(-2.0), given(2.0), to='int8')"]

  - name: to_aligned_levels
    internal: true
    summary: x as levels from low to high that are shifted so that zero is one of them
    inputs: *ranged
    args: *levels
    lower: |
      steps, width = highest(to) - lowest(to), tensor(high - low, widest_float())
      scale = like(where(width == 0, 0, steps / width), x)
      saturated(round(x * scale) - (round(low * scale) - lowest(to)), to=to)
    gradient: zero
    examples: *to_int8

  - name: to_scaled_levels
    internal: true
    summary: x as multiples of the smallest step that reaches low and high, with the range of those levels
    inputs: *ranged
    args:
      to: dtype
      to_even: bool = False
      narrow_range: bool = False
    lower: |
      first, last = lowest(to) + int(narrow_range), highest(to)
      scale = minimum(scale_to_reach(low, first), scale_to_reach(high, last))
      bottom, top = first / scale, last / scale
      scaled = maximum(minimum(x, top), bottom) * scale
      saturated(rint(scaled) if to_even else round(scaled), to=to), bottom, top
    examples: *to_int8

  - name: scale_to_reach
    internal: true
    summary: the factor that takes a bound to a level, or the largest number where their signs differ
    inputs: [bound, level]
    lower: where(level * bound > 0, level / bound, like(highest(bound), bound))
    examples: ["op(floats(2, 3, low=1), 127)"]

  - name: saturated
    internal: true
    summary: whole numbers in an integer dtype, or its nearest limit
    inputs: [x]
    args: *levels
    lower: |
      # In float32 the highest int32 rounds up, past the limit.
      last = 2147483520 if to == "int32" and dtype(x) == "float32" else highest(to)
      as_type(minimum(maximum(x, lowest(to)), last), to=to)
    gradient: zero
    examples: ["op(given([-300.0, 3.0, 300.0]), to='int8')"]

  - name: for_each_slice
    internal: true
    summary: a bound as a scalar or, unless the axis is -1, one for each slice of x along it
    inputs: [bound, x]
    args:
      axis: int = -1
    lower: view(bound, []) if axis == -1 else view(bound, [-1] + [1] * (ndim(x) - 1 - wrap(axis, x)))
    examples: ["op(floats(2), floats(2, 3), axis=0)"]

  - name: from_levels
    internal: true
    summary: the real numbers that levels stand for, in one of TensorFlow's three modes
    inputs: *ranged
    args:
      mode: str = "MIN_FIRST" -- MIN_COMBINED, MIN_FIRST or SCALED
      narrow_range: bool = False -- whether the lowest level is left out, in the mode SCALED
    tensorflow:
      - Dequantize(x, low, high, *, mode="MIN_COMBINED", narrow_range=False, axis=-1, dtype="float32"): |
          bounds = [for_each_slice(each, x, axis=axis) for each in (low, high)]
          tensor(from_levels(x, *bounds, mode=mode, narrow_range=narrow_range), dtype)
    lower: |
      assert mode in ["MIN_COMBINED", "MIN_FIRST", "SCALED"], f"TensorFlow has no mode {mode}"
      levels, first, last = like(x, low), lowest(x), highest(x)
      step = (high - low) / (last - first)
      aligned = where(high == low, low, round(low / step) * step)
      scale = maximum(low / (first + int(narrow_range)), high / last) if first else high / last
      (levels * scale if mode == "SCALED" else
       levels * step + (aligned - first * step) if mode == "MIN_FIRST" else
       (levels - first) * step + low)
    examples: ["op(ints(2, 3, dtype='uint8'), given(-1.0), given(2.0))"]

  - name: level_of
    internal: true
    summary: the aligned level of x in double precision, which may lie outside the dtype
    inputs: *ranged
    args: *levels
    lower: |
      wide, count = widest_float(), highest(to) - lowest(to) + 1
      scale = count / (tensor(high - low, wide) * (1 / (count - 1)) * count)
      where(high == low, 0, round(tensor(x, wide) * scale) - round(tensor(low, wide) * scale)) + lowest(to)
    gradient: zero
    examples: *to_int8

  - name: real_of
    internal: true
    summary: the real number of an aligned level, computed in double precision
    inputs: *ranged
    lower: |
      count, wide = highest(x) - lowest(x) + 1, widest_float()
      step = tensor(high - low, wide) * (1 / (count - 1))
      aligned = round(low / like(step, low)) * like(step, low)
      # TensorFlow widens a qint32 by way of float32.
      where(high == low, low, like(tensor(aligned, wide) + (tensor(like(x, low), wide) - lowest(x)) * step, low))
    examples: ["op(ints(2, 3, dtype='uint8'), given(-1.0), given(2.0))"]

  - name: to_eight_bits
    internal: true
    summary: levels of 32 bits as levels of 8 in another range, by fixed-point arithmetic
    inputs: [x, low, high, bottom, top]
    tensorflow:
      - Requantize(x, low, high, bottom, top, *, out_type): |
          assert out_type == "uint8", f"without oneDNN, TensorFlow requantises to quint8 and not to q{out_type}"
          bounds = [view(each, []) for each in (low, high, bottom, top)]
          to_eight_bits(x, *bounds), *bounds[2:]
      - RequantizationRange(x, low, high): range_in_use(x, low, high)
      - QuantizeDownAndShrinkRange(x, low, high, *, out_type="uint8"): |
          used = range_in_use(x, low, high)
          to_eight_bits(x, view(low, []), view(high, []), *used), *used
    lower: |
      wide, one = widest_float(), 2 ** 16
      # An empty range has one level, which dividing by infinity gives.
      width = tensor(where(top == bottom, inf, top - bottom), wide)
      gain = tensor(255 * one * tensor(high - low, wide) / width, "int64")
      middle = tensor((low + high) / 2 * like(255 / width, low) * one, "int64")
      start = tensor(round(one * (tensor(bottom, wide) * 255) / width), "int64")
      fixed = tensor(x, "int64") * gain // 2 ** 32 + (middle - start + one // 2)
      saturated(fixed // one, to="uint8")
    gradient: zero
    examples: ["op(ints(2, 3, high=2 ** 30), given(-8.0), given(8.0), given(-1.0), given(4.0))"]

  - name: range_in_use
    internal: true
    summary: the real numbers of the lowest and the highest level that occur; the first is at most zero
    inputs: *ranged
    lower: |
      bottom, top = [real_of(each, view(low, []), view(high, [])) for each in (min_over(x), max_over(x))]
      minimum(bottom, 0), top
    examples: ["op(ints(2, 3, high=2 ** 30), given(-8.0), given(8.0))"]

  - name: through_levels
    internal: true
    summary: x rounded to the multiples of a step that reach the bounds, or else its own extremes, in so many bits
    inputs: [x, low, high, bits]
    args:
      signed: bool = True -- whether the levels include negative ones
      clips: bool = False -- whether the bounds count
      to_even: bool = True -- whether halves go to the even level, and not up
      narrow_range: bool = False -- whether the lowest level of a signed range is left out
      axis: int = -1 -- the axis whose slices each have a range, or -1 for none
    tensorflow:
      - QuantizeAndDequantize(x, *, signed_input=True, num_bits=8, range_given=False, input_min=0.0, input_max=0.0): |
          through_levels(x, like(input_min, x), like(input_max, x), num_bits, signed=signed_input, clips=range_given)
      - QuantizeAndDequantizeV2(x, low, high, *, signed_input=True, num_bits=8, range_given=False, round_mode="HALF_TO_EVEN", narrow_range=False, axis=-1): &with_rounding |
          assert round_mode in ["HALF_TO_EVEN", "HALF_UP"], f"TensorFlow has no rounding {round_mode}"
          through_levels(x, low, high, num_bits, signed=signed_input, clips=range_given,
                         to_even=round_mode == "HALF_TO_EVEN", narrow_range=narrow_range, axis=axis)
      - QuantizeAndDequantizeV3(x, low, high, bits, *, signed_input=True, range_given=True, narrow_range=False, axis=-1): |
          through_levels(x, low, high, bits, signed=signed_input, clips=range_given, narrow_range=narrow_range, axis=axis)
      - QuantizeAndDequantizeV4(x, low, high, *, signed_input=True, num_bits=8, range_given=False, round_mode="HALF_TO_EVEN", narrow_range=False, axis=-1): *with_rounding
    lower: |
      count, others = 2 ** tensor(bits, "int64"), None if axis == -1 else without(span(ndim(x)), [axis])
      first = like(int(narrow_range) - count // 2 if signed else 0, x)
      last = like((count // 2 if signed else count) - 1, x)
      low, high = ([for_each_slice(each, x, axis=axis) for each in (low, high)] if clips else
                   [min_over(x, axes=others, keep=True), max_over(x, axes=others, keep=True)])
      from_low, from_high = scale_to_reach(low, first), scale_to_reach(high, last)
      low_decides = from_low < from_high
      step = where(low_decides, low / first, high / last)
      bottom, top = where(low_decides, low, first * step), where(low_decides, last * step, high)
      scaled = (maximum(minimum(x, top), bottom) if clips else x) * minimum(from_low, from_high)
      (rint(scaled) if to_even else floor(scaled + 0.5)) * step
    examples: ["op(floats(2, 3), given(-1.0), given(1.5), 4, clips=True)", "op(floats(2, 3), 0.0, 0.0, 4, axis=1)"]

  # --- Sums that decide a level

  - name: sum_as_tensorflow
    internal: true
    summary: TensorFlow's Sum or Mean of floats, with a sum over the rows of matrices taken in the order of its kernel
    inputs: [x, axes]
    args:
      mean: bool = False -- whether the sum is divided by the number of terms
      keep_dims: bool = False -- whether the reduced axes stay, at size 1
    lower: |
      over = sorted(wrap(integers(axes), x)) if is_const(axes) else []
      is_of_rows = (len(over) > 0 and over == span(over[0], over[-1] + 1) and
                    over[-1] < ndim(x) - 1 and every(static(x)[over[-1] + 1:]))
      (sum_of_axes(x, first=over[0], stop=over[-1] + 1, mean=mean, keep=keep_dims) if is_of_rows else
       reduced_over(x, axes, how="mean" if mean else "sum", keep=keep_dims) if not is_const(axes) else
       reduce_mean(x, axes=axes, keep=keep_dims) if mean and over else sum_over(x, axes=axes, keep=keep_dims))
    examples:
      - op(floats(2, 3, 6, 9), [1, 2], keep_dims=True)
      - op(floats(5, 3), [0], mean=True)
      - op(floats(2, 3), [1])
      - op(floats(2, 3), [1], mean=True)
      - op(floats(2, 3), given([0]), keep_dims=True)

  - name: sum_of_axes
    internal: true
    summary: the sum over neighbouring axes before the last, as Eigen takes it with vectors of eight floats
    inputs: [x]
    args:
      first: int -- the first axis of the sum
      stop: int -- the axis after its last one
      mean: bool = False -- whether the sum is divided by the number of terms
      keep: bool = False -- whether the reduced axes stay, at size 1
    lower: |
      before, after = dims(x)[:first], dims(x)[stop:]
      rows, columns = prod(dims(x)[first:stop]), prod(after)
      matrices = view(x, [prod(before), rows, columns])
      # Columns that fill a vector have four partial sums, if there are 16 rows or more.
      filled, shared = columns // 8 * 8, least(rows // 16, 1) * (rows // 4)
      parts = [sum_of_rows(narrow(matrices, start, end, axis=2), count)
               for start, end, count in [(0, filled, shared), (filled, columns, 0)] if start < end]
      summed = view(join(*parts, axis=2), [*before, *([1] * (stop - first) if keep else []), *after])
      summed / rows if mean else summed
    examples: ["op(floats(2, 17, 9), first=1, stop=2)"]

  - name: sum_of_rows
    internal: true
    summary: each matrix's rows added one by one, after its first 4 * count rows were shared among four partial sums
    inputs: [x, count]
    lower: |
      matrices, columns = dim(x, 0), dim(x, 2)
      fours = view(narrow(x, 0, 4 * count, axis=1), [matrices, count, 4, columns])
      partial = take(running_sum(pad_with(fours, [0, 1, 0, 0], [0, 0, 0, 0]), axis=1), count, axis=1)
      narrow(running_sum(join(partial, narrow(x, 4 * count, axis=1), axis=1), axis=1), -1, axis=1)
    examples: ["op(floats(2, 9, 3), 2)"]
