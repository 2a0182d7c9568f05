# The legacy broadcast ops, which lay y along stated axes of x.
version: 1
ops:
  - name: laid_along
    summary: y in the dtype and rank of x, with a size of 1 on all but these axes
    internal: true
    inputs: [y, x]
    args:
      axes: ints
    lower: {python: elementwise.laid_along}
    examples: ["op(floats(2, 4), floats(2, 3, 4), axes=[0, 2])"]

  - name: broadcastadd
    summary: x + y, with y laid along axes of x
    ids: {broadcast: 0}
    inputs: [x, y]
    args: &axes
      axes: ints = dimensions | props.dimension
    tensorflow: null
    onnx: null
    lower: x + laid_along(y, x, axes=axes)
    notes: &notes
      - Stock beta7 and M2.1 cannot put the legacy broadcast ops in a SameDiff graph. The values are their native kernels'.
    examples: &examples ["op(floats(2, 3, 2, low=0.5), floats(3, low=0.5), axes=[1])"]

  - name: broadcastsub
    summary: x - y, with y laid along axes of x
    ids: {broadcast: 1}
    inputs: [x, y]
    args: *axes
    tensorflow: null
    onnx: null
    lower: x - laid_along(y, x, axes=axes)
    notes: *notes
    examples: *examples

  - name: broadcastrsub
    summary: y - x, with y laid along axes of x
    ids: {broadcast: 5}
    inputs: [x, y]
    args: *axes
    tensorflow: null
    onnx: null
    lower: laid_along(y, x, axes=axes) - x
    notes: *notes
    examples: *examples

  - name: broadcastmul
    summary: x * y, with y laid along axes of x
    ids: {broadcast: 2}
    inputs: [x, y]
    args: *axes
    tensorflow: null
    onnx: null
    lower: x * laid_along(y, x, axes=axes)
    notes: *notes
    examples: *examples

  - name: broadcastdiv
    summary: x / y, with y laid along axes of x
    ids: {broadcast: 3}
    inputs: [x, y]
    args: *axes
    tensorflow: null
    onnx: null
    lower: x / laid_along(y, x, axes=axes)
    notes: *notes
    examples: *examples

  - name: broadcastrdiv
    summary: y / x, with y laid along axes of x
    ids: {broadcast: 4}
    inputs: [x, y]
    args: *axes
    tensorflow: null
    onnx: null
    lower: laid_along(y, x, axes=axes) / x
    notes: *notes
    examples: *examples

  - name: broadcastcopy
    summary: y in the shape of x, with y laid along axes of x
    ids: {broadcast: 6}
    inputs: [x, y]
    args: *axes
    tensorflow: null
    onnx: null
    lower: assign(x, laid_along(y, x, axes=axes))
    notes: *notes
    examples: *examples

  - name: broadcast_max
    summary: the larger of x and y, with y laid along axes of x
    ids: {broadcast: 14}
    inputs: [x, y]
    args: *axes
    tensorflow: null
    onnx: null
    lower: maximum(x, laid_along(y, x, axes=axes))
    notes: *notes
    examples: *examples

  - name: broadcast_min
    summary: the smaller of x and y, with y laid along axes of x
    ids: {broadcast: 13}
    inputs: [x, y]
    args: *axes
    tensorflow: null
    onnx: null
    lower: minimum(x, laid_along(y, x, axes=axes))
    notes: *notes
    examples: *examples

  - name: broadcast_amax
    summary: whichever of x and y is larger in magnitude, with y laid along axes of x
    ids: {broadcast: 16}
    inputs: [x, y]
    args: *axes
    tensorflow: null
    onnx: null
    lower: amax_pairwise(x, laid_along(y, x, axes=axes))
    notes: *notes
    examples: *examples

  - name: broadcast_amin
    summary: whichever of x and y is smaller in magnitude, with y laid along axes of x
    ids: {broadcast: 15}
    inputs: [x, y]
    args: *axes
    tensorflow: null
    onnx: null
    lower: amin_pairwise(x, laid_along(y, x, axes=axes))
    notes: *notes
    examples: *examples

  - name: broadcast_equalto
    summary: x == y, with y laid along axes of x
    ids: {broadcast: 0}
    inputs: [x, y]
    args: *axes
    tensorflow: null
    onnx: null
    lower: x == laid_along(y, x, axes=axes)
    gradient: zero
    notes: *notes
    examples: *examples

  - name: broadcast_notequal
    summary: x != y, with y laid along axes of x
    ids: {broadcast: 6}
    inputs: [x, y]
    args: *axes
    tensorflow: null
    onnx: null
    lower: x != laid_along(y, x, axes=axes)
    gradient: zero
    notes: *notes
    examples: *examples

  - name: broadcast_lessthan
    summary: x < y, with y laid along axes of x
    ids: {broadcast: 2}
    inputs: [x, y]
    args: *axes
    tensorflow: null
    onnx: null
    lower: x < laid_along(y, x, axes=axes)
    gradient: zero
    notes: *notes
    examples: *examples

  - name: broadcast_lessthanorequal
    summary: x <= y, with y laid along axes of x
    ids: {broadcast: 11}
    inputs: [x, y]
    args: *axes
    tensorflow: null
    onnx: null
    lower: x <= laid_along(y, x, axes=axes)
    gradient: zero
    notes: *notes
    examples: *examples

  - name: broadcast_greaterthan
    summary: x > y, with y laid along axes of x
    ids: {broadcast: 1}
    inputs: [x, y]
    args: *axes
    tensorflow: null
    onnx: null
    lower: x > laid_along(y, x, axes=axes)
    gradient: zero
    notes: *notes
    examples: *examples

  - name: broadcast_greaterthanorequal
    summary: x >= y, with y laid along axes of x
    ids: {broadcast: 4}
    inputs: [x, y]
    args: *axes
    tensorflow: null
    onnx: null
    lower: x >= laid_along(y, x, axes=axes)
    gradient: zero
    notes: *notes
    examples: *examples
