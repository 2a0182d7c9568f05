# onnxruntime's CPU provider. docs/targets.md describes the format.
# The list is checked in, so that a model converts to the same bytes whichever onnxruntime is installed.
# A test compares it with onnxruntime's registry of kernels.
version: 1
name: onnxruntime
seen: 1.32.0

gaps:
  - dtypes: [float64]
    ops: [Acos, Acosh, Asin, Asinh, Atan, Atanh, Attention, AveragePool, Col2Im, Conv, ConvTranspose, Cosh, Det, Elu,
          Erf, Gelu, GlobalAveragePool, GlobalLpPool, GlobalMaxPool, GridSample, HardSigmoid, Hardmax,
          InstanceNormalization, LRN, LeakyRelu, LpPool, MaxRoiPool, MaxUnpool, Mean, MeanVarianceNormalization,
          Multinomial, NonZero, OneHot, PRelu, RNN, Resize, Selu, Sinh, Softplus, Softsign, Tan, ThresholdedRelu]
  - dtypes: [bfloat16]
    all_ops_but: [Cast, Concat, ConcatFromSequence, Flatten, Gather, Identity, If, Loop, Reshape, Scan, SequenceAt,
                  SequenceConstruct, SequenceInsert, Shape, Slice, Split, Squeeze, Transpose, Unsqueeze]
  - dtypes: [bool, int8, uint8, int16, uint16, uint32, uint64]
    ops: [Col2Im, EyeLike, GridSample, OneHot]
  - dtypes: [bool]
    ops: [BitCast, DepthToSpace, Resize, SpaceToDepth, Unique, Where]
  - dtypes: [int8]
    ops: [Einsum, NonZero, Pow, SplitToSequence, Trilu]
  - dtypes: [uint8]
    ops: [Einsum, Pow, SplitToSequence, Trilu, Unique]
  - dtypes: [int16, uint16]
    ops: [ArgMax, ArgMin, Clip, DepthToSpace, Einsum, Max, Min, NonZero, Pad, Pow, Resize, SpaceToDepth,
          SplitToSequence, Trilu, Unique, Where]
  - dtypes: [int16]
    ops: [Relu]
  - dtypes: [uint16]
    ops: [TopK]
  - dtypes: [int32]
    ops: [Col2Im, DepthToSpace, Gemm, GridSample, PRelu, SpaceToDepth, Unique]
  - dtypes: [int64]
    ops: [Col2Im, DepthToSpace, Gemm, GridSample, PRelu, Relu, Resize, SpaceToDepth]
  - dtypes: [uint32, uint64]
    ops: [ArgMax, ArgMin, CumSum, DepthToSpace, Einsum, Gemm, NonZero, PRelu, Pow, ReduceL1, ReduceL2, ReduceLogSum,
          ReduceLogSumExp, ReduceMax, ReduceMean, ReduceMin, ReduceProd, ReduceSum, ReduceSumSquare, Resize,
          SpaceToDepth, SplitToSequence, TopK, Trilu, Unique]
  - dtypes: [uint64]
    ops: [Where]
  - dtypes: [string]
    ops: [DepthToSpace, Resize, SpaceToDepth]

  - to_opset: 12
    dtypes: [int8, int16, int32, int64, uint8, uint16, uint32, uint64]
    ops: [Erf]
  - from_opset: 22
    ops: [Bernoulli, GlobalLpPool, MaxRoiPool, Multinomial, RandomNormal, RandomNormalLike, RandomUniform,
          RandomUniformLike, RoiAlign]
  - from_opset: 25
    ops: [Swish]
  - from_opset: 28
    ops: [ReduceLogSum, ReduceLogSumExp]

  - ops: [GRU, LSTM]
    dtypes: [float64]
    effect: fails
    note: The kernels are registered, but throw when they run.
  - ops: [HardSwish, Mish, Swish]
    dtypes: [float64]
    effect: fails
    note: They are ONNX functions, whose expansions lack a kernel or hold floats.
  - ops: [ReduceLogSumExp, Softplus]
    dtypes: [float16]
    effect: wrong
    note: For lack of a kernel it expands ONNX's function, whose Exp overflows.
  - ops: [GRU, LSTM, RNN, ScatterElements, ScatterND]
    dtypes: [float16]
    effect: fails
    note: It casts float16 for itself, but in these it fails with a reduction, or crashes on an absent input.
  - ops: [Clip]
    dtypes: [float64]
    effect: fails
    note: It fuses Relu into a Clip that follows, and then fails to load the model.
  - ops: [Relu]
    dtypes: [int8, int32]
    effect: fails
    note: It fuses this into a Clip that follows, and then fails to load the model.
  - ops: [Gather]
    dtypes: [string]
    when: axis != -1 and ndim(data) > 1
    effect: wrong
    note: It copies only the first string of each slice.
    instead: Gather(view(data, [-1]), Gather(view(iota(prod(dims(data))), dims(data)), indices, axis=axis))
  - ops: [LRN]
    effect: wrong
    note: It slides one sum along the channels, so the rounding error of a large value spoils the small ones after it.
  - ops: [Mod]
    dtypes: [int8, int16, int32, int64, uint8, uint16, uint32, uint64]
    when: fmod == 1
    effect: wrong
    note: It takes the integers through floating point. Abs spares Div the least integer over -1, on which it crashes.
    instead: Sub(A, Mul(Div(A, Abs(B)), Abs(B)))
  - ops: [Range]
    dtypes: [float32, float64]
    effect: wrong
    note: It adds delta step by step, with a growing error.
    instead: |
      count = tensor(Ceil((limit - start) / delta), "int64")
      like(iota(count), start) * delta + start
  - ops: [ScatterND]
    when: reduction != "none"
    effect: wrong
    note: Its threads race on repeated indices. Those of ScatterElements do not.
    instead: |
      depth = dim(indices, -1)
      outer, width = dims(data)[:depth], prod(dims(data)[depth:])
      places = view(GatherND(view(iota(prod(outer)), outer), indices), [prod(dims(indices)[:-1]), 1])
      rows = view(updates, [dim(places, 0), width])
      merged = put_along(view(data, [prod(outer), width]), broadcast_like(places, rows), rows, reduction=reduction)
      view(merged, dims(data))
  - ops: [Tanh]
    when: source(input) == "Mul" and ndim(input) == 0
    effect: fails
    note: It fuses a GELU's nodes into one that takes no scalar.
    instead: Squeeze(Tanh(Unsqueeze(input, [0])), [0])

quirks:
  - name: auto_pad_only_for_dense_windows
  - name: chained_scales_fail
  - name: divisor_fused_into_product
  - name: doubles_near_identity_dropped
  - name: empty_mean_is_zero
  - name: empty_recurrence_fails
  - name: empty_volume_crashes
  - name: extremes_drop_nan
  - name: fusions_drop_an_axis
  - name: half_transpose_before_product
  - name: halves_round_once
  - name: int64_sums_in_double
  - name: integers_saturate
  - name: pool_pads_only_below_kernel
  - name: pooling_only_for_small_images
  - name: quotient_overflow_traps
  - name: scan_needs_a_step
  - name: sigmoid_loses_tail
