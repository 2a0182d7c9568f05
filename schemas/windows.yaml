# Internal ops that slide a window over x[batch, channels, spatial axes...], for any number of spatial axes.
# `pads` are all the amounts before, then all those after. `same` replaces them, so that an axis of n gives
# ceil(n / stride) windows. Where strides then leave cells over, ND4J skips half of those at the start;
# TensorFlow, which is `clamped`, skips none.
version: 1
ops:
  - name: convolve
    summary: the cross-correlation of x with w[out, in / groups, kernel...], plus a bias vector
    internal: true
    inputs: [x, w, bias=None]
    args: &convolution
      strides: ints = None
      dilations: ints = None
      pads: ints = None
      same: bool = False
      clamped: bool = False
      groups: int = 1
    lower: {python: convolution.convolve}
    gradient:
      x: |
        convolve_transposed(grad, w, None, dims(x)[2:], strides=strides, dilations=dilations, pads=pads, same=same,
                            clamped=clamped, groups=groups)
      w: {python: convolution.weights_gradient}
      bias: &over_all_but_channels sum_over(grad, axes=without(span(ndim(grad)), [1]))
    examples:
      - op(floats(2, 2, 8, open=[0, 2]), floats(3, 2, 3, open=[]), floats(3), strides=[2], pads=[1, 2])
      - op(floats(2, 4, 5, 6, open=[0, 2, 3]), floats(6, 2, 2, 3, open=[]), strides=[2, 1], same=True, groups=2)
      - op(floats(2, 2, 7, 6, open=[0, 2, 3]), floats(2, 2, 2, 1), strides=[2, 3], dilations=[2, 1], same=True)
      - op(floats(1, 2, 3, 4, 3), floats(2, 2, 2, 2, 2), floats(2), dilations=[1, 2, 1])

  - name: convolve_transposed
    summary: the adjoint of convolve, with w[in, out / groups, kernel...]; sizes picks among the spatial sizes that fit
    internal: true
    inputs: [x, w, bias=None, sizes=None]
    args: *convolution
    lower: {python: convolution.convolve_transposed}
    gradient:
      x: convolve(grad, w, strides=strides, dilations=dilations, pads=pads, same=same, clamped=clamped, groups=groups)
      w: {python: convolution.transposed_weights_gradient}
      bias: *over_all_but_channels
      sizes: zero
    examples:
      - op(floats(2, 2, 4, open=[0, 2]), floats(2, 3, 3, open=[]), floats(3), [7], strides=[2], pads=[1, 2])
      - op(floats(2, 4, 3, 2, open=[0, 2, 3]), floats(4, 1, 3, 1), floats(2), strides=[2, 3], same=True, groups=2)
      - op(floats(1, 2, 2, 3, 2), floats(2, 2, 2, 2, 2), dilations=[1, 2, 1])

  - name: pool
    summary: the max, average, sum or pnorm of each window; the first of tied maxima gets the gradient
    internal: true
    inputs: [x]
    args:
      kind: str
      kernel: ints
      strides: ints = None
      dilations: ints = None
      pads: ints = None
      same: bool = False
      clamped: bool = False
      count_padding: bool = False
      p: int = 2
    lower: {python: pooling.pool}
    gradient:
      x: {python: pooling.pool_gradient}
    examples:
      - op(floats(2, 2, 5, 6, open=[0, 2, 3]), kind="max", kernel=[3, 2], strides=[2, 2], same=True)
      - op(floats(2, 2, 7, open=[0, 2]), kind="max", kernel=[2], strides=[2], dilations=[4], same=True)
      - op(floats(2, 2, 5, 6, open=[0, 2, 3]), kind="average", kernel=[3, 2], strides=[2, 1], same=True)
      - op(floats(2, 2, 5, 4), kind="average", kernel=[2, 2], dilations=[2, 1], pads=[2, 0, 2, 1], count_padding=True)
      - op(floats(1, 2, 3, 4, 3), kind="sum", kernel=[2, 2, 2], pads=[1, 0, 0, 1, 0, 0])
      - op(floats(2, 2, 5, 4), kind="pnorm", kernel=[2, 2], p=3)

  - name: enlarge
    summary: x with each cell repeated by a factor along each spatial axis
    internal: true
    inputs: [x]
    args:
      factors: ints
    lower: {python: blocks.enlarge}
    gradient:
      x: {python: blocks.enlarge_gradient}
    examples: ["op(floats(2, 2, 3, 2, open=[0, 2]), factors=[2, 3])", "op(ints(2, 2, 3), factors=[2])"]

  - name: blocks_to_channels
    summary: an image with channels first, with square blocks of its cells moved into the channels
    internal: true
    inputs: [x]
    args:
      block: int
    lower: |
      batch, channels, rows, columns = dim(x, 0), dim(x, 1), dim(x, 2) // block, dim(x, 3) // block
      blocks = reorder(view(x, [batch, channels, rows, block, columns, block]), perm=[0, 3, 5, 1, 2, 4])
      view(blocks, [batch, channels * (block * block), rows, columns])
    fused: |
      shape = [dim(x, 0), dim(x, 1) * (block * block), dim(x, 2) // block, dim(x, 3) // block]
      assume(SpaceToDepth(x, blocksize=block), shape)
    examples: ["op(floats(2, 3, 4, 2, open=[0, 2]), block=2)"]

  - name: channels_to_blocks
    summary: an image with channels first, with its channels moved into square blocks of cells
    internal: true
    inputs: [x]
    args:
      block: int
    lower: |
      batch, channels, rows, columns = dim(x, 0), dim(x, 1) // (block * block), dim(x, 2), dim(x, 3)
      blocks = reorder(view(x, [batch, block, block, channels, rows, columns]), perm=[0, 3, 4, 1, 5, 2])
      view(blocks, [batch, channels, rows * block, columns * block])
    fused: |
      shape = [dim(x, 0), dim(x, 1) // (block * block), dim(x, 2) * block, dim(x, 3) * block]
      assume(DepthToSpace(x, blocksize=block), shape)
    examples: ["op(floats(2, 8, 2, 3, open=[0, 2]), block=2)"]

  - name: to_channels_first
    summary: x with its channels on axis 1, if they are last
    internal: true
    inputs: [x]
    args: &layout
      last: bool = True
    lower: move_axis(x, source=-1, to=1) if last else x
    examples: ["op(floats(2, 3, 4))"]

  - name: from_channels_first
    summary: x with its channels moved from axis 1, if they are to be last
    internal: true
    inputs: [x]
    args: *layout
    lower: move_axis(x, source=1, to=-1) if last else x
    examples: ["op(floats(2, 3, 4))"]
