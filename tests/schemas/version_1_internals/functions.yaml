# A user's file that names every Python function of the first release, as its entries did.
# A summary names the built-in op that did the same. Never edit it.
version: 1
ops:
- name: names_ClipByValue
  summary: ClipByValue
  internal: true
  inputs: [x, low=None, high=None]
  args: {bounds: 'floats = tArgs[0:2] | None'}
  lower: {python: elementwise.clip}
  examples: ['op(floats(3, 4), bounds=[-1, 0.5])', 'op(floats(3, 4), floats(high=-0.5), floats(low=0.5))']
- name: names_adjust_hue
  summary: adjust_hue
  internal: true
  inputs: [x, amount=None]
  args: {stated: 'float = tArgs[0] | None', axis: 'int = iArgs[0] | -1', tensorflow: bool = False}
  lower: {python: colours.adjust_hue}
  examples: ['op(floats(2, 2, 3, low=0, high=1), floats(low=-1, high=1))']
- name: names_adjust_saturation
  summary: adjust_saturation
  internal: true
  inputs: [x, amount=None]
  args: {stated: 'float = tArgs[0] | None', axis: 'int = iArgs[0] | -1', tensorflow: bool = False}
  lower: {python: colours.adjust_saturation}
  examples: ['op(floats(2, 3, 2, low=0, high=1), stated=1.3, axis=1)']
- name: names_arg_over
  summary: arg_over
  internal: true
  inputs: [x]
  args: {axes: axes = None, keep: bool = False, smallest: bool = False, last: bool = False}
  lower: {python: ranking.arg_over}
  gradient: zero
  examples: ['op(floats(2, 3, 2), axes=[0, 2], keep=True, last=True)']
- name: names_argamin
  summary: argamin
  internal: true
  inputs: [x]
  args: {axes: 'axes = iArgs | inputs[1] | dimensions | None', keep: 'bool = bArgs[0] | False', to: 'dtype = declared | dArgs[0] | "int64"', family: str = family | "custom"}
  lower: {python: ranking.argamin}
  gradient: zero
  examples: ['op(floats(2, 3))', 'op(floats(2, 3, 2), axes=[0, -1])', 'op(floats(2, 3), axes=[1], keep=True)']
- name: names_batch_to_space_nd
  summary: batch_to_space_nd
  internal: true
  inputs: [x, sizes, crops]
  lower: {python: blocks.batch_to_space}
  examples: ['op(floats(6, 2, 2, 2, open=[0, 1]), [2, 3], [[1, 0], [0, 2]])', 'op(floats(4, 3), [2], given([[1, 2]]))']
- name: names_betainc
  summary: betainc
  internal: true
  inputs: [a, b, x]
  lower: {python: special.betainc}
  gradient:
    a: none
    b: none
    x: |
      powers = (a - 1) * log(where(a == 1, 1, x)) + (b - 1) * log1p(where(b == 1, 0, -x))
      unbroadcast(grad * exp(powers + lgamma(a + b) - lgamma(a) - lgamma(b)), x)
  examples: ['op(given([0.5, 1.0, 4.0]), given([2.0, 1.0, 0.7]), floats(2, 3, low=0.1, high=0.9))']
- name: names_bincount
  summary: bincount
  internal: true
  inputs: [x, others...]
  args: {shortest: 'int = iArgs[0] | 0', longest: 'int = iArgs[1] | None', to: 'dtype = declared | iArgs[2] | None'}
  lower: {python: statistics.bincount}
  examples: [op(ints(6)), 'op(given([0, 3, 3, 1]), floats(4), shortest=2, longest=3)', 'op(ints(6), 7, 9)']
- name: names_bit_width
  summary: bit_width
  internal: true
  inputs: [x]
  lower: {python: bits.bit_width}
  gradient: zero
  examples: [ints(2) + op(ints(2))]
- name: names_bitcast
  summary: bitcast
  internal: true
  inputs: [x]
  args: {to: 'dtype = iArgs[0] | dArgs[0]'}
  lower: {python: bits.bitcast}
  gradient: none
  examples: ['op(floats(2, 3), to="int32")', 'op(ints(2, 2), to="float64")', 'op(floats(2), to="uint8")']
- name: names_bits_hamming_distance
  summary: bits_hamming_distance
  internal: true
  inputs: [x, y]
  lower: {python: bits.hamming_distance}
  gradient: zero
  examples: ['op(ints(2, 3, low=-9), ints(2, 3))']
- name: names_broadcast
  summary: broadcast
  internal: true
  inputs: [x, shape]
  lower: {python: primitives.broadcast}
  gradient: {x: 'unbroadcast(grad, x)', shape: zero}
  examples: ['op(floats(2, 1), [4, 1, 3])']
- name: names_cholesky
  summary: cholesky
  internal: true
  inputs: [x]
  lower: {python: decompositions.cholesky}
  gradient:
    x: |
      inner = triangle(swap_last(result) @ grad, 0, upper=False)
      mirrored = (inner + swap_last(triangle(inner, -1, upper=False))) / 2
      triangular_solve(result, swap_last(triangular_solve(result, mirrored, adjoint=True)), adjoint=True)
  examples:
  - |
    x = floats(2, 3, 4)
    op(x @ swap_last(x))
- name: names_choose
  summary: choose
  internal: true
  inputs: [x, other=None]
  args: {mode: 'int = iArgs[0]', compare: 'float = tArgs[0] | None'}
  lower: {python: picking.choose}
  examples: ['op(floats(2, 3), mode=3, compare=0.1)', 'op(floats(2, 3), floats(2, 3), mode=2)']
- name: names_choose_boxes
  summary: choose_boxes
  internal: true
  inputs: [boxes, scores, limit, overlap, score=None]
  lower: {python: boxes.suppress}
  gradient: zero
  examples: ['op(floats(6, 4), floats(6), 3, 0.2)']
- name: names_choose_boxes_softly
  summary: choose_boxes_softly
  internal: true
  inputs: [boxes, scores, limit, overlap, score, sigma]
  lower: {python: boxes.suppress_softly}
  gradient: none
  examples: ['op(floats(6, 4), floats(6), 3, 0.2, 0.0, 0.5)']
- name: names_choose_by_overlaps
  summary: choose_by_overlaps
  internal: true
  inputs: [overlaps, scores, limit, overlap, score]
  args: {inclusive: bool = False}
  lower: {python: boxes.suppress_by_overlaps}
  gradient: zero
  examples: ['op(floats(5, 5, low=0, high=1, open=[]), floats(5), 3, 0.5, -1.0)']
- name: names_chop
  summary: chop
  internal: true
  inputs: [x, sizes]
  args: {axis: int = 0}
  lower: {python: primitives.chop}
  gradient: {x: 'join(*grad, axis=axis)', sizes: zero}
  examples: ['op(floats(2, 5), [2, 3], axis=1)']
- name: names_clip_by_global_norm
  summary: clip_by_global_norm
  internal: true
  inputs: [xs...]
  args: {limit: 'float = tArgs[0]'}
  lower: {python: normalisation.clip_by_global_norm}
  examples: ['op(floats(2, 3), floats(4), limit=1)']
- name: names_col2im
  summary: col2im
  internal: true
  inputs: [columns]
  args: {strides: 'ints = iArgs[0:2]', pads: 'ints = iArgs[2:4]', sizes: 'ints = iArgs[4:6]', dilations: 'ints = iArgs[6:8]'}
  lower: {python: patches.col2im}
  examples: ['op(floats(2, 2, 2, 2, 3, 2), strides=[2, 1], pads=[1, 0], sizes=[6, 4], dilations=[1, 2])']
- name: names_concat
  summary: concat
  internal: true
  inputs: [xs...]
  args: {axis: 'int = iArgs[0] | 0', axis_is_last_input: 'bool = bArgs[0] | False'}
  lower: {python: layout.concat}
  examples: ['op(floats(2, 3), floats(2, 1), axis=-1)', 'op(floats(), floats(2), 0, axis_is_last_input=True)']
- name: names_confusion_matrix
  summary: confusion_matrix
  internal: true
  inputs: [labels, predictions, weights=None]
  args: {classes: 'int = iArgs[0] | None', to: 'dtype = declared | dArgs[0] | "int64"', release: str = release | "1.0.0-M2.1"}
  lower: {python: statistics.confusion_matrix}
  examples: ['op(ints(6), ints(6))', 'op(given([0, 1, 1]), given([2, 0, 0]), floats(3), classes=3, to="float64")', 'op(given([0, 1, 1]), given([2, 0, 0]), floats(3), to="float64", release="1.0.0-beta7")']
- name: names_convolve
  summary: convolve
  internal: true
  inputs: [x, w, bias=None]
  args: {strides: ints = None, dilations: ints = None, pads: ints = None, same: bool = False, clamped: bool = False, groups: int = 1}
  lower: {python: convolution.convolve}
  gradient:
    x: |
      convolve_transposed(grad, w, None, dims(x)[2:], strides=strides, dilations=dilations, pads=pads, same=same,
                          clamped=clamped, groups=groups)
    w: {python: convolution.weights_gradient}
    bias: sum_over(grad, axes=without(span(ndim(grad)), [1]))
  examples: ['op(floats(2, 2, 8, open=[0, 2]), floats(3, 2, 3, open=[]), floats(3), strides=[2], pads=[1, 2])', 'op(floats(2, 4, 5, 6, open=[0, 2, 3]), floats(6, 2, 2, 3, open=[]), strides=[2, 1], same=True,
      groups=2)', 'op(floats(2, 2, 7, 6, open=[0, 2, 3]), floats(2, 2, 2, 1), strides=[2, 3], dilations=[2, 1], same=True)', 'op(floats(1, 2, 3, 4, 3), floats(2, 2, 2, 2, 2), floats(2), dilations=[1, 2,
      1])']
- name: names_convolve_transposed
  summary: convolve_transposed
  internal: true
  inputs: [x, w, bias=None, sizes=None]
  args: {strides: ints = None, dilations: ints = None, pads: ints = None, same: bool = False, clamped: bool = False, groups: int = 1}
  lower: {python: convolution.convolve_transposed}
  gradient:
    x: convolve(grad, w, strides=strides, dilations=dilations, pads=pads, same=same, clamped=clamped, groups=groups)
    w: {python: convolution.transposed_weights_gradient}
    bias: sum_over(grad, axes=without(span(ndim(grad)), [1]))
    sizes: zero
  examples: ['op(floats(2, 2, 4, open=[0, 2]), floats(2, 3, 3, open=[]), floats(3), [7], strides=[2], pads=[1, 2])', 'op(floats(2, 4, 3, 2, open=[0, 2, 3]), floats(4, 1, 3, 1), floats(2), strides=[2, 3],
      same=True, groups=2)', 'op(floats(1, 2, 2, 3, 2), floats(2, 2, 2, 2, 2), dilations=[1, 2, 1])']
- name: names_coordinates
  summary: coordinates
  internal: true
  inputs: [mask]
  lower: {python: picking.coordinates}
  gradient: zero
  examples: ['op(bools(2, 3))', op(bools())]
- name: names_create_list
  summary: create_list
  internal: true
  inputs: [size=None, shape=None]
  lower: {python: lists.nd4j_create}
  examples: ['read_list(tensorarraywritev3(op()[0], 0, floats(2, 3)), 0)']
- name: names_create_view
  summary: create_view
  internal: true
  inputs: [x, codes...]
  lower: {python: slicing.view_of}
  examples: ['op(floats(3, 5, 2), [0, 1, 1, 1, 1], [3, 1, 10, 1], [1, 2, 1, 1, 3, 2, 1])']
- name: names_crop_and_resize
  summary: crop_and_resize
  internal: true
  inputs: [x, boxes, indices, size]
  args: {nearest: 'bool = iArgs[0] | False', outside: 'float = tArgs[0] | 0'}
  lower: {python: resizing.crop_and_resize}
  examples: ['op(floats(2, 5, 4, 2, open=[0, 1]), floats(3, 4, low=-0.2, high=1.1, open=[]), given([1, 0, 1]), [3, 2])', 'op(floats(2, 5, 4, 2), given([[0.1, 0.2, 0.9, 0.7]]), given([1]), given([1, 3]),
      nearest=True)']
- name: names_ctc_loss
  summary: ctc_loss
  internal: true
  inputs: [labels, scores, label_lengths, lengths]
  args: {blank: 'int = iArgs[0] | 0'}
  lower: {python: losses.ctc}
  examples: ['op(given([[1, 1], [2, 1]]), floats(2, 4, 3, high=0), given([2, 1]), given([4, 3]))']
- name: names_cumprod
  summary: cumprod
  internal: true
  inputs: [x]
  args: {exclusive: 'bool = iArgs[0] | False', reverse: 'bool = iArgs[1] | False', axes: 'axes = inputs[1] | iArgs[2:] | None'}
  lower: {python: reductions.cumprod}
  examples: ['op(floats(3, 2), axes=[0])', 'op(floats(2, 5), axes=[-1], exclusive=True, reverse=True)', 'op(floats(2, 2, 2), axes=[0, 2], exclusive=True)']
- name: names_cumsum
  summary: cumsum
  internal: true
  inputs: [x]
  args: {exclusive: 'bool = iArgs[0] | False', reverse: 'bool = iArgs[1] | False', axes: 'axes = inputs[1] | iArgs[2:] | None'}
  lower: {python: reductions.cumsum}
  examples: ['op(floats(3, 2), axes=[0])', 'op(floats(2, 5), axes=[-1], exclusive=True, reverse=True)', 'op(floats(2, 2, 2), axes=[0, 2], exclusive=True)']
- name: names_depth_to_space
  summary: depth_to_space
  internal: true
  inputs: [x]
  args: {block: 'int = iArgs[0]', channels_last: 'bool = iArgs[1] | False'}
  lower: {python: blocks.depth_to_space}
  gradient: {x: 'space_to_depth(grad, block=block, channels_last=channels_last)'}
  examples: ['op(floats(2, 8, 2, 3, open=[0, 2]), block=2)']
- name: names_digamma
  summary: digamma
  internal: true
  inputs: [x]
  lower: {python: special.digamma}
  gradient: {x: 'grad * zeta(like(2, x), x)'}
  examples: ['op(floats(2, 3, low=0.5, high=9))', 'op(floats(3, low=-1.7, high=-1.3))']
- name: names_dilation2d
  summary: dilation2d
  internal: true
  inputs: [x, w]
  args: {same: 'bool = iArgs[0]', rates: 'ints = inputs[2] | iArgs[1:5]', strides: 'ints = inputs[3] | iArgs[5:9]'}
  lower: {python: patches.dilation}
  examples: ['op(floats(2, 5, 4, 2, open=[0, 1]), floats(2, 3, 2), same=True, rates=[1, 2, 1, 1], strides=[1, 2, 1, 1])']
- name: names_distinct
  summary: distinct
  internal: true
  inputs: [x, axis=None]
  args: {to: dtype = "int64"}
  lower: {python: picking.distinct}
  examples: ['op(ints(6, 2, high=2), [0])']
- name: names_distribution_binomial
  summary: distribution_binomial
  internal: true
  args: {trials: 'int = tArgs[0]', p: 'float = tArgs[1]', shape: ints = props.shape, to: dtype = props.dataType | declared | "float32"}
  lower: {python: sampling.binomial}
  gradient: zero
  examples: ['op(trials=5, p=0.3, shape=[2, 3])']
- name: names_dl4j_global_pool
  summary: dl4j_global_pool
  internal: true
  inputs: [x, mask=None]
  args: {kind: str, axes: 'ints = []', p: int = 2, keep: bool = False}
  lower: {python: layers.global_pool}
  examples: ['op(floats(2, 3, 2, 2), kind="pnorm", p=3)', 'op(floats(2, 3, 2), given([[1.0, 0.0], [1.0, 1.0]]), kind="max", keep=True)', 'op(floats(2, 3, 2), given([[1.0, 0.0], [1.0, 1.0]]), kind="average")']
- name: names_dl4j_last_step
  summary: dl4j_last_step
  internal: true
  inputs: [x, mask=None]
  args: {axis: int = 2}
  lower: {python: layers.last_step}
  examples: ['op(floats(2, 3, 2))', 'op(floats(2, 2, 3), given([[1.0, 0.0], [1.0, 1.0]]), axis=1)']
- name: names_dl4j_locally_connected
  summary: dl4j_locally_connected
  internal: true
  inputs: [x, w]
  args: {kernel: ints, strides: ints, sizes: ints, by_columns: bool = False}
  lower: {python: layers.locally_connected}
  examples: ['op(floats(2, 2, 4, 3), floats(4, 8, 2, open=[]), kernel=[2, 2], strides=[2, 1], sizes=[2, 2], by_columns=True)']
- name: names_dl4j_normalized_rnn
  summary: dl4j_normalized_rnn
  internal: true
  inputs: [x, w, r, bias, gains, h0=None, mask=None]
  args: {activation: any = "tanh", reverse: bool = False}
  lower: {python: layers.normalized_rnn}
  examples: ['op(floats(2, 2, 1), floats(1, 3, open=[]), floats(3, 3, open=[]), floats(3), floats(6, open=[]), floats(2, 3))']
- name: names_dl4j_recurrent_attention
  summary: dl4j_recurrent_attention
  internal: true
  inputs: [x, w, r, bias=None, mask=None, projections...]
  args: {activation: any = "tanh"}
  lower: {python: layers.recurrent_attention}
  examples: ['op(floats(2, 2, 3), floats(2, 2, open=[]), floats(2, 2, open=[]), floats(2, open=[]))']
- name: names_dl4j_reverse_steps
  summary: dl4j_reverse_steps
  internal: true
  inputs: [x, mask=None]
  lower: {python: layers.reverse_steps}
  examples: ['op(floats(2, 3, 2))', 'op(floats(2, 2, 3), given([[1.0, 0.0, 1.0], [1.0, 1.0, 0.0]]))']
- name: names_dl4j_route
  summary: dl4j_route
  internal: true
  inputs: [votes, bias=None]
  args: {turns: int}
  lower: {python: layers.route}
  examples: ['op(floats(2, 3, 2, 2), floats(2, 2, open=[]), turns=2)']
- name: names_dl4j_stack
  summary: dl4j_stack
  internal: true
  inputs: [xs...]
  args: {padded_rank: int}
  lower: {python: layers.stack}
  examples: ['op(floats(2, 3, 2, open=[2]), floats(2, 3, 4, open=[2]), padded_rank=3)']
- name: names_dl4j_thin_mask
  summary: dl4j_thin_mask
  internal: true
  inputs: [mask, original]
  lower: {python: layers.thin_mask}
  examples: ['op(floats(1, 1, 2, 2), given([[[[1.0], [0.0]]]]))']
- name: names_draw_bounding_boxes
  summary: draw_bounding_boxes
  internal: true
  inputs: [images, boxes, colours=None]
  lower: {python: boxes.draw}
  examples: ['op(floats(1, 5, 6, 3, open=[1]), given([[[0.1, 0.2, 0.8, 0.9], [-0.5, 0.0, 0.5, 0.5]]]), floats(2, 3))', 'op(floats(1, 5, 6, 1, open=[]), given([[[0.1, 0.2, 0.8, 0.9]]]))']
- name: names_dropped
  summary: dropped
  internal: true
  inputs: [x]
  args: {p: float, filler: float = 0, rescaled: bool = False}
  lower: {python: sampling.dropped}
  examples: ['op(floats(2, 3), p=0.8)']
- name: names_dynamic_partition
  summary: dynamic_partition
  internal: true
  inputs: [x, ids]
  args: {count: 'int = iArgs[0]'}
  lower: {python: picking.partition}
  examples: ['op(floats(2, 2, 3), given([[0, 2], [2, 2]]), count=3)']
- name: names_dynamic_stitch
  summary: dynamic_stitch
  internal: true
  inputs: [xs...]
  lower: {python: scatter.stitch}
  examples: ['op(given([0, 4]), given([[1], [4]]), floats(2, 3), floats(2, 1, 3))']
- name: names_einsum
  summary: einsum
  internal: true
  inputs: [xs...]
  args: {equation: str}
  lower: {python: contraction.einsum}
  examples: ['op(floats(2, 3, 2, 4), floats(2, 1, 2, 4), equation="aecd,abcd->acbe")', 'op(floats(2, 3, 4), floats(4, 2), equation="...b,bc->...c")', 'op(floats(3, 3, 2), equation="iij->i")']
- name: names_enlarge
  summary: enlarge
  internal: true
  inputs: [x]
  args: {factors: ints}
  lower: {python: blocks.enlarge}
  gradient:
    x: {python: blocks.enlarge_gradient}
  examples: ['op(floats(2, 2, 3, 2, open=[0, 2]), factors=[2, 3])', 'op(ints(2, 2, 3), factors=[2])']
- name: names_erfc
  summary: erfc
  internal: true
  inputs: [x]
  lower: {python: special.erfc}
  gradient: {x: grad * (-2 / pi ** 0.5) * exp(-square(x))}
- name: names_evaluate_reduction_shape
  summary: evaluate_reduction_shape
  internal: true
  inputs: [shape, axes]
  args: {keep: 'bool = bArgs[0] | False', at_least_matrix: 'bool = bArgs[1] | False'}
  lower: {python: layout.reduction_shape}
  gradient: zero
  examples: ['op(given([2, 3, 4]), [1], keep=True)', 'op(given([2, 3, 4]), [0, -1])']
- name: names_expand_dims
  summary: expand_dims
  internal: true
  inputs: [x, place=None]
  args: {axis: 'int = iArgs[0] | None'}
  lower: {python: layout.expand_dims}
  examples: ['op(floats(2, 3), axis=1)', 'op(floats(2, 3), -1)', 'op(floats(2, 3), given(-2))']
- name: names_extract_image_patches
  summary: extract_image_patches
  internal: true
  inputs: [x]
  args: {kernel: 'ints = iArgs[0:2]', strides: 'ints = iArgs[2:4]', rates: 'ints = iArgs[4:6]', same: 'bool = iArgs[6]', centred: bool = False}
  lower: {python: patches.image_patches}
  examples: ['op(floats(2, 5, 4, 2, open=[0, 1]), kernel=[3, 2], strides=[2, 1], rates=[1, 2], same=True)']
- name: names_eye
  summary: eye
  internal: true
  inputs: [vectors...]
  args: {sizes: 'ints = iArgs | []', to: 'dtype = declared | tArgs[0] | dArgs[0] | "float32"'}
  lower: {python: creation.eye}
  gradient: zero
  examples: ['op(sizes=[3])', 'op(given([2, 3]), given([2]))']
- name: names_flatten
  summary: flatten
  internal: true
  inputs: [xs...]
  args: {order: 'int = iArgs[0] | 99'}
  lower: {python: layout.flatten}
  examples: ['op(floats(2, 3), floats(2))', 'op(floats(2, 3, 2), floats(2, 2), order=102)']
- name: names_fused_batch_norm
  summary: fused_batch_norm
  internal: true
  inputs: [x, scale, offset, mean=None, variance=None]
  args: {channels_first: 'bool = iArgs[0] | False', training: 'bool = iArgs[1] | False', epsilon: 'float = tArgs[0] | 0.001', release: str = release | "1.0.0-M2.1"}
  lower: {python: normalisation.fused_batch_norm}
  examples: ['op(floats(2, 2, 2, 3), floats(3), floats(3), floats(3), floats(3, low=0.5))', 'op(floats(2, 3, 2, 2), floats(3), floats(3), channels_first=True, training=True)']
- name: names_gather_list
  summary: gather_list
  internal: true
  inputs: [handle, indices, flow=None]
  lower: {python: lists.nd4j_gather}
  examples: ['op(list_of(floats(3, 2)), tensor([1, 0]))']
- name: names_gru_steps
  summary: gru_steps
  internal: true
  inputs: [x, w, r, bias=None, h0=None, mask=None, lengths=None]
  args: {gate: any = "sigmoid", candidate: any = "tanh", reverse: bool = False}
  lower: {python: recurrence.gru_steps}
  examples: ['op(floats(3, 2, 4), floats(4, 6), floats(2, 6), floats(6), floats(2, 2))']
- name: names_histogram_fixed_width
  summary: histogram_fixed_width
  internal: true
  inputs: [x, limits, count=None]
  args: {bins: 'int = iArgs[0] | 100'}
  lower: {python: statistics.histogram_fixed_width}
  gradient: zero
  examples: ['op(floats(2, 5), [-1.0, 1.0], 4)']
- name: names_hsv_to_rgb
  summary: hsv_to_rgb
  internal: true
  inputs: [x]
  args: {axis: 'int = iArgs[0] | -1', tensorflow: bool = False}
  lower: {python: colours.hsv_to_rgb}
  examples: ['op(floats(4, 3, low=-0.2, high=1.2))']
- name: names_if
  summary: if
  internal: true
  inputs: [predicate, xs...]
  args: {if_true: any, if_false: any}
  lower: {python: control_flow.either}
- name: names_igamma
  summary: igamma
  internal: true
  inputs: [a, x]
  lower: {python: special.truncated_igamma}
  examples: ['op(floats(2, 3, low=0.5, high=3), floats(3, low=0.5, high=3))']
- name: names_im2col
  summary: im2col
  internal: true
  inputs: [x]
  args: {kernel: 'ints = iArgs[0:2]', strides: 'ints = iArgs[2:4]', pads: 'ints = iArgs[4:6]', dilations: 'ints = iArgs[6:8]', same: 'bool = iArgs[8] | False', value: 'float = tArgs[0] | 0'}
  lower: {python: patches.im2col}
  examples: ['op(floats(2, 2, 5, 4, open=[0, 2]), kernel=[3, 2], strides=[2, 1], pads=[1, 0], dilations=[1, 2], same=True)']
- name: names_image_resize
  summary: image_resize
  internal: true
  inputs: [x, size]
  args: {method: 'int = iArgs[0] | 0', grid: 'int = iArgs[1] | None', rounding: 'int = iArgs[2] | 0', keep_ratio: 'bool = bArgs[0] | False', antialias: 'bool = bArgs[1] | False', exclude_outside: 'bool
      = bArgs[2] | True', slope: 'float = tArgs[0] | -0.5', saved_by: str = release | None}
  lower: {python: resizing.image_resize}
  examples: ['op(floats(2, 5, 4, 2), [3, 6], antialias=True)', 'op(floats(2, 5, 4, 2, open=[0, 1]), [3, 6], method=1, keep_ratio=True)', 'op(floats(2, 5, 4, 2), [3, 6], method=2)', 'op(floats(2, 5, 4, 2),
      [3, 6], method=7)']
- name: names_incomplete_gamma
  summary: incomplete_gamma
  internal: true
  inputs: [a, x]
  args: {upper: bool = False}
  lower: {python: special.incomplete_gamma}
  gradient:
    a: none
    x: |
      power = (a - 1) * log(where(a == 1, 1, x))
      unbroadcast((-grad if upper else grad) * exp(power - x - lgamma(a)), x)
  examples: ['op(given([0.5, 1.0, 6.0]), floats(2, 3, low=0.5, high=9))', 'op(given([0.5, 1.0, 6.0]), floats(2, 3, low=0.5, high=9), upper=True)']
- name: names_ismax
  summary: ismax
  internal: true
  inputs: [x]
  args: {axes: axes = iArgs | None, to: dtype = declared | None}
  lower: {python: ranking.ismax}
  gradient: zero
  examples: ['op(floats(2, 3))', 'op(floats(2, 3, 2), axes=[0, 2], to="bool")', 'op(floats(2, 3), axes=[0])']
- name: names_join
  summary: join
  internal: true
  inputs: [xs...]
  args: {axis: int = 0}
  lower: Concat(*xs, axis=axis) if len(xs) > 1 else xs[0]
  gradient:
    xs: {python: primitives.join_gradient}
  examples: ['op(floats(2, 3), floats(1, 3), floats(3, 3))']
- name: names_layer_norm
  summary: layer_norm
  internal: true
  inputs: [x, gain, bias=None]
  args: {axes: axes = iArgs, channels_first: 'bool = bArgs[0] | True'}
  lower: {python: normalisation.layer_norm}
  examples: ['op(floats(2, 4), floats(4), floats(4), axes=[1])', 'op(floats(2, 3, 2), floats(3), axes=[1, 2])']
- name: names_lgamma
  summary: lgamma
  internal: true
  inputs: [x]
  lower: {python: special.lgamma}
  gradient: {x: grad * digamma(x)}
  examples: ['op(floats(2, 3, low=0.3, high=9))', 'op(floats(3, low=-1.8, high=-1.2))']
- name: names_lin_space
  summary: lin_space
  internal: true
  inputs: [start=None, stop=None, number=None]
  args: {ends: 'floats = tArgs[:2] | None', count: 'int = iArgs[0] | None', to: 'dtype = declared | dArgs[0] | None'}
  lower: {python: creation.evenly_spaced}
  examples: ['op(ends=[1, 2.5], count=4)', 'op(floats(), floats(), given(5))', 'op(floats(), floats(), 1)']
- name: names_list_of
  summary: list_of
  internal: true
  inputs: [value]
  lower: {python: lists.unstack}
  examples: ['read_list(op(floats(3, 2)), 1)']
- name: names_lrn
  summary: lrn
  internal: true
  inputs: [x]
  args: {bias: 'float = tArgs[0]', alpha: 'float = tArgs[1]', beta: 'float = tArgs[2]', depth: 'int = iArgs[0]', axis: int = -1}
  lower: {python: normalisation.lrn}
  examples: ['op(floats(2, 1, 2, 4), bias=1.5, alpha=0.3, beta=0.75, depth=1)', 'op(floats(2, 4, 1, 2), bias=1.5, alpha=0.3, beta=0.75, depth=2, axis=1)']
- name: names_lstmBlock
  summary: lstmBlock
  internal: true
  inputs: [max_length, x, c0, h0, w, peephole_i, peephole_f, peephole_o, bias]
  args: {peephole: 'bool = iArgs[0] | False', layout: 'int = iArgs[1] | 0', forget_bias: 'float = tArgs[0] | 0', clip: 'float = tArgs[1] | 0', order: str = "icfo", stop_at_max_length: bool = False}
  lower: {python: cells.lstm_block}
  examples: ['op(2, floats(3, 2, 1), floats(2, 2), floats(2, 2), floats(3, 8), floats(2), floats(2), floats(2), floats(8), peephole=True, forget_bias=1, stop_at_max_length=True)']
- name: names_lstmBlockCell
  summary: lstmBlockCell
  internal: true
  inputs: [x, c0, h0, w, peephole_i, peephole_f, peephole_o, bias]
  args: {peephole: 'bool = iArgs[0] | False', forget_bias: 'float = tArgs[0] | 0', clip: 'float = tArgs[1] | 0'}
  lower: {python: cells.lstm_block_cell}
  examples: ['op(floats(2, 1), floats(2, 2), floats(2, 2), floats(3, 8), floats(2), floats(2), floats(2), floats(8), peephole=True)']
- name: names_lstmCell
  summary: lstmCell
  internal: true
  inputs: [x, h0, c0, w, r, peepholes, projection, bias]
  args: {peephole: 'bool = iArgs[0] | False', projected: 'bool = iArgs[1] | False', clip: 'float = tArgs[0] | 0', projection_clip: 'float = tArgs[1] | 0', forget_bias: 'float = tArgs[2] | 0'}
  lower: {python: cells.lstm_cell}
  examples: ['op(floats(2, 1), floats(2, 3), floats(2, 2), floats(1, 8), floats(3, 8), floats(6), floats(2, 3), floats(8), peephole=True, projected=True, projection_clip=0.4)']
- name: names_lstmLayer
  summary: lstmLayer
  internal: true
  inputs: [x, w, r, optional...]
  args: {layout: 'int = iArgs[0]', direction: 'int = iArgs[1]', activations: 'ints = iArgs[2:5] | [2, 0, 0]', parameters: 'floats = tArgs[1:] | []', clip: 'float = tArgs[0] | 0', present: 'bools = bArgs[0:5]
      | [False, False, False, False, False]', returns: 'bools = bArgs[5:8] | [True, False, False]'}
  lower: {python: cells.lstm_layer}
  examples: ['op(floats(2, 3, 4), floats(4, 8), floats(2, 8), layout=1, direction=0)', 'op(floats(3, 2, 1), floats(2, 1, 8), floats(2, 2, 8), layout=3, direction=4, returns=[True, True, True])', 'op(floats(2,
      1, 3), floats(1, 8), floats(2, 8), given([1, 3]), layout=2, direction=1, present=[0, 1, 0, 0, 0])']
- name: names_lstm_steps
  summary: lstm_steps
  internal: true
  inputs: [x, w, r, bias=None, peepholes=None, h0=None, c0=None, mask=None, lengths=None]
  args: {order: str = "ifco", gate: any = "sigmoid", candidate: any = "tanh", output: any = "tanh", clip: float = 0, reverse: bool = False}
  lower: {python: recurrence.lstm_steps}
  examples: ['op(floats(3, 2, 4, open=[0, 1]), floats(4, 8, open=[]), floats(2, 8, open=[]))', 'op(floats(3, 2, 1), floats(1, 8), floats(2, 8), floats(8), floats(6), floats(2, 2), floats(2, 2), order="cfoi")',
    'op(floats(3, 2, 1), floats(1, 8), floats(2, 8), lengths=given([2, 3]), reverse=True, clip=0.5)']
- name: names_lu_factors
  summary: lu_factors
  internal: true
  inputs: [x]
  lower: {python: decompositions.lu_factors}
  gradient:
    x: |
      l, u = triangle(result[0], -1, upper=False) + identity_like(x), triangle(result[0], 0, upper=True)
      of_l, of_u = triangle(grad[0], -1, upper=False), triangle(grad[0], 0, upper=True)
      inner = triangle(swap_last(l) @ of_l, -1, upper=False) + triangle(of_u @ swap_last(u), 0, upper=True)
      shuffled = swap_last(triangular_solve(u, swap_last(triangular_solve(l, inner, adjoint=True)), lower=False))
      put_along(zeroslike(x), broadcast_like(add_axes(result[1], axes=[-1]), x), shuffled, axis=-2)
  examples: ['op(floats(2, 4, 4))']
- name: names_match_condition_transform
  summary: match_condition_transform
  internal: true
  inputs: [x]
  args: {compare: 'float = tArgs[0]', epsilon: 'float = tArgs[1]', mode: 'int = tArgs[2]'}
  lower: {python: elementwise.meets_condition}
  gradient: zero
  examples: ['op(floats(2, 3), compare=0.5, epsilon=1e-5, mode=0)', 'op(ints(2, 3), compare=2, epsilon=0, mode=7)']
- name: names_mean_pairwssqerr_loss
  summary: mean_pairwssqerr_loss
  internal: true
  inputs: [predictions, weights, labels]
  args: {reduction: 'int = iArgs[0]'}
  lower: {python: losses.mean_pairwise_squared_error}
  examples: ['op(floats(2, 3), floats(2, 1), floats(2, 3), reduction=0)', 'op(floats(2, 3, 2), 1.0, floats(2, 3, 2), reduction=3)']
- name: names_meshgrid
  summary: meshgrid
  internal: true
  inputs: [xs...]
  args: {cartesian: 'bool = iArgs[0] | True'}
  lower: {python: layout.meshgrid}
  examples: ['op(floats(2), floats(3), floats(4))', 'op(floats(2), floats(3), cartesian=False)']
- name: names_min_max_datatype
  summary: min_max_datatype
  internal: true
  inputs: []
  args: {of: 'dtype = iArgs[0]', is_maximum: 'bool = iArgs[1]'}
  lower: {python: creation.dtype_limit}
  examples: ['op(of="float32", is_maximum=False)', 'op(of="int32", is_maximum=True)']
- name: names_normal_noise
  summary: normal_noise
  internal: true
  inputs: [shape]
  args: {to: dtype = "float32"}
  lower: {python: sampling.normal_noise}
  gradient: zero
  examples: ['op([2, 3])', 'op(given([2, 3]), to="float64")']
- name: names_onehot
  summary: onehot
  internal: true
  inputs: [indices, length=None, on_input=None, off_input=None]
  args: {axis: 'int = iArgs[0] | -1', depth: 'int = iArgs[1] | None', on_value: 'number = tArgs[0] | 1', off_value: 'number = tArgs[1] | 0', to: 'dtype = declared | dArgs[0] | None'}
  lower: {python: creation.onehot}
  examples: ['op(ints(2, 3, low=-1), depth=4)', 'op(ints(2, 3), given(4), floats(), floats(), axis=1)']
- name: names_pad
  summary: pad
  internal: true
  inputs: [x, paddings, filler=None]
  args: {mode: 'int = iArgs[0] | 0', value: 'number = tArgs[0] | 0'}
  lower: {python: layout.pad}
  examples: ['op(floats(2, 3), [[1, 0], [2, 1]], value=1.5)', 'op(floats(2, 3), given([[1, 0], [2, 1]]), floats())', 'op(floats(3, 4), [[1, 2], [3, 0]], mode=1)', 'op(floats(2, 3), given([[2, 1], [0, 3]]),
      mode=2)']
- name: names_pad_with
  summary: pad_with
  internal: true
  inputs: [x, before, after, value=None]
  lower: {python: primitives.pad_with}
  gradient:
    x: {python: primitives.pad_with_gradient}
    before: zero
    after: zero
    value: view(sum_over(grad * pad_with(zeroslike(x), before, after, 1)), Shape(value))
  examples: ['op(floats(2, 3), [1, 0], [2, -1], floats())']
- name: names_paired
  summary: paired
  internal: true
  inputs: [x, y]
  args: {axes: axes = None, to: dtype = None, all_pairs: bool = False}
  lower: {python: reductions.paired}
  examples: ['op(floats(3, 2), floats(3), axes=[0])']
- name: names_percentile
  summary: percentile
  internal: true
  inputs: [x]
  args: {percent: 'float = tArgs[0]', rounding: 'int = tArgs[1] | 2', keep: 'bool = tArgs[2] | False', axes: axes = iArgs | None}
  lower: {python: ranking.percentile}
  examples: ['op(floats(2, 6), percent=30, axes=[1])', 'op(floats(2, 3), percent=50, rounding=0, keep=True)']
- name: names_pile
  summary: pile
  internal: true
  inputs: [xs...]
  args: {axis: int = 0}
  lower: {python: primitives.pile}
- name: names_places_of_maxima
  summary: places_of_maxima
  internal: true
  inputs: [x]
  args: {ksize: ints, strides: ints, padding: str, with_batch: bool = False}
  lower: {python: patches.places_of_maxima}
  gradient: zero
  examples: ['op(floats(2, 5, 4, 2), ksize=[1, 2, 3, 1], strides=[1, 2, 2, 1], padding="SAME", with_batch=True)']
- name: names_polygamma
  summary: polygamma
  internal: true
  inputs: [n, x]
  lower: {python: special.polygamma}
  gradient: {n: zero, x: 'unbroadcast(grad * polygamma(n + 1, x), x)'}
  examples: ['op(given([0.0, 1.0, 3.0]), floats(2, 3, low=1, high=5))', 'op(2, floats(3, low=1, high=5))']
- name: names_pool
  summary: pool
  internal: true
  inputs: [x]
  args: {kind: str, kernel: ints, strides: ints = None, dilations: ints = None, pads: ints = None, same: bool = False, clamped: bool = False, count_padding: bool = False, p: int = 2}
  lower: {python: pooling.pool}
  gradient:
    x: {python: pooling.pool_gradient}
  examples: ['op(floats(2, 2, 5, 6, open=[0, 2, 3]), kind="max", kernel=[3, 2], strides=[2, 2], same=True)', 'op(floats(2, 2, 7, open=[0, 2]), kind="max", kernel=[2], strides=[2], dilations=[4], same=True)',
    'op(floats(2, 2, 5, 6, open=[0, 2, 3]), kind="average", kernel=[3, 2], strides=[2, 1], same=True)', 'op(floats(2, 2, 5, 4), kind="average", kernel=[2, 2], dilations=[2, 1], pads=[2, 0, 2, 1], count_padding=True)',
    'op(floats(1, 2, 3, 4, 3), kind="sum", kernel=[2, 2, 2], pads=[1, 0, 0, 1, 0, 0])', 'op(floats(2, 2, 5, 4), kind="pnorm", kernel=[2, 2], p=3)']
- name: names_positions
  summary: positions
  internal: true
  inputs: [mask]
  lower: {python: picking.positions}
  gradient: zero
  examples: ['op(bools(2, 3))']
- name: names_prelu
  summary: prelu
  internal: true
  inputs: [x, alpha]
  args: {shared_axes: 'ints = iArgs | []'}
  lower: {python: elementwise.prelu}
  examples: ['op(floats(2, 3), floats(3, open=[]))', 'op(floats(2, 3, 4), floats(3), shared_axes=[2])']
- name: names_prod_over
  summary: prod_over
  internal: true
  inputs: [x]
  args: {axes: ints = None, keep: bool = False}
  lower: x if axes == [] else ReduceProd(x, axes and wrap(axes, x), keepdims=keep)
  gradient:
    x: {python: primitives.prod_over_gradient}
  examples: ['op(floats(2, 3))', 'op(floats(2, 3, 2), axes=[0, -1])', 'op(floats(2, 3), axes=[1], keep=True)']
- name: names_product
  summary: product
  internal: true
  inputs: [x, y]
  lower: MatMul(x, y)
  gradient:
    x: {python: primitives.product_gradient_x}
    y: {python: primitives.product_gradient_y}
  examples: ['op(floats(2, 2, 3), floats(3, 4))', 'op(floats(1, 2, 3), floats(2, 3, 2))', 'op(floats(3), floats(2, 3, 2))', 'op(floats(2, 3), floats(3))']
- name: names_qr
  summary: qr
  internal: true
  inputs: [x]
  args: {full: 'bool = bArgs[0] | False', tensorflow_signs: bool = False}
  lower: {python: decompositions.qr}
  examples: ['op(floats(2, 3, 3))', 'op(floats(4, 2), full=True)', 'op(floats(2, 3), tensorflow_signs=True)']
- name: names_quantised
  summary: quantised
  internal: true
  inputs: [x, low, high]
  args: {bits: int, narrow_range: bool, multiplies: bool = False}
  lower: {python: elementwise.quantised}
  examples: ['op(floats(2, 3), given([0.0, -1.0, 0.5]), given([0.0, 1.0, 2.0]), bits=4, narrow_range=False)']
- name: names_random_crop
  summary: random_crop
  internal: true
  inputs: [x, shape]
  lower: {python: sampling.crop}
  examples: ['op(floats(2, 3), [2, 3])']
- name: names_random_gamma
  summary: random_gamma
  internal: true
  inputs: [shape, alpha, rate=None]
  lower: {python: sampling.gamma}
  gradient: none
  examples: ['op([4], floats(2, low=0.2), floats(3, 1, low=0.2))']
- name: names_random_multinomial
  summary: random_multinomial
  internal: true
  inputs: [logits, count]
  args: {batch_axis: 'int = iArgs[0] | -1', to: 'dtype = iArgs[1] | "int64"'}
  lower: {python: sampling.multinomial}
  gradient: zero
  examples: ['op(floats(2, 3), 4, batch_axis=0)']
- name: names_random_poisson
  summary: random_poisson
  internal: true
  inputs: [shape, rate]
  args: {to: 'dtype = declared | dArgs[0] | None'}
  lower: {python: sampling.poisson}
  gradient: zero
  examples: ['op([4], given([0.5, 30.0]))']
- name: names_range
  summary: range
  internal: true
  inputs: [bounds...]
  args: {listed: any = iArgs | tArgs | None, to: 'dtype = declared | dArgs[0] | None'}
  lower: {python: creation.nd4j_range}
  examples: ['op(listed=[3.9, -1.0, -0.75])', 'op(given(1), given(8), given(2))', op(given(4))]
- name: names_read_list
  summary: read_list
  internal: true
  inputs: [handle, index, flow=None]
  lower: {python: lists.nd4j_read}
  examples: ['op(list_of(floats(3, 2)), 1)']
- name: names_repeat
  summary: repeat
  internal: true
  inputs: [x]
  args: {repeats: 'ints = iArgs[:-1]', axis: 'int = iArgs[-1]'}
  lower: {python: layout.repeat}
  examples: ['op(floats(2, 3), repeats=[2], axis=0)', 'op(floats(2, 3), repeats=[1, 3, 2], axis=-1)']
- name: names_reshape
  summary: reshape
  internal: true
  inputs: [x, shape=None]
  args: {sizes: 'ints = iArgs | []'}
  lower: {python: layout.reshape}
  examples: ['op(floats(2, 3, 2), sizes=[-99, -1, 6])', 'op(floats(2, 3), given([3, -1]))']
- name: names_resize_area
  summary: resize_area
  internal: true
  inputs: [x, size=None]
  args: {stated: 'ints = iArgs[0:2] | None', aligned: 'bool = bArgs[0] | False'}
  lower: {python: resizing.area}
  examples: ['op(floats(2, 5, 4, 2, open=[0, 1]), [2, 6])', 'op(floats(5, 4, 2), stated=[3, 2], aligned=True)']
- name: names_reverse
  summary: reverse
  internal: true
  inputs: [x, places=None]
  args: {axes: 'ints = iArgs | []'}
  lower: {python: slicing.reverse}
  gradient: {x: 'reverse(grad, places, axes=axes)', places: zero}
  examples: ['op(floats(2, 3, 2), axes=[0, -1])', 'op(floats(2, 3), given([1]))']
- name: names_rgb_to_hsv
  summary: rgb_to_hsv
  internal: true
  inputs: [x]
  args: {axis: 'int = iArgs[0] | -1', tensorflow: bool = False}
  lower: {python: colours.rgb_to_hsv}
- name: names_ridge
  summary: ridge
  internal: true
  inputs: [a, b, l2]
  lower: {python: decompositions.ridge}
  examples: ['op(floats(2, 4), floats(2, 1), floats(low=0.1))']
- name: names_rnn_steps
  summary: rnn_steps
  internal: true
  inputs: [x, w, r, bias=None, h0=None, mask=None, lengths=None]
  args: {activation: any = "tanh", reverse: bool = False}
  lower: {python: recurrence.rnn_steps}
  examples: ['op(floats(3, 2, 4, open=[0, 1]), floats(4, 2, open=[]), floats(2, 2, open=[]))', 'op(floats(3, 2, 1), floats(1, 2), floats(2, 2), floats(2), floats(2, 2), bools(3, 2), reverse=True)']
- name: names_roll
  summary: roll
  internal: true
  inputs: [x, shifts=None, places=None]
  args: {shift: 'int = iArgs[0] | None', axes: 'ints = iArgs[1:] | []'}
  lower: {python: slicing.roll}
  examples: ['op(floats(2, 3), shift=-4)', 'op(floats(3, 4), given([1, -6]), [0, -1])', 'op(floats(3, 4), 2, given(-1))']
- name: names_rshift_bits
  summary: rshift_bits
  internal: true
  inputs: [x, count]
  lower: {python: bits.shift_right}
  gradient: zero
  examples: ['op(ints(2, 3, low=-9, high=99), ints(3))', 'op(ints(2, 3, dtype="uint8"), ints(3, dtype="uint8"))', 'op(ints(2, 3, low=-9, dtype="int64"), ints(3, dtype="int64"))']
- name: names_sample_cubic
  summary: sample_cubic
  internal: true
  inputs: [x, size]
  args: {grid: str, slope: float, exclude_outside: bool}
  lower: {python: resizing.bicubic}
  examples: ['op(floats(2, 3, 4, 2, open=[0, 1]), [5, 3], grid="centre", slope=-0.5, exclude_outside=True)']
- name: names_sample_filtered
  summary: sample_filtered
  internal: true
  inputs: [x, size, scale=None, shift=None]
  args: {kernel: str, antialias: bool}
  lower: {python: resizing.filtered}
  examples: ['op(floats(2, 7, 4, 2, open=[0, 1]), [3, 5], kernel="lanczos3", antialias=True)']
- name: names_sample_linear
  summary: sample_linear
  internal: true
  inputs: [x, size]
  args: {grid: str}
  lower: {python: resizing.bilinear}
  examples: ['op(floats(2, 3, 4, 2, open=[0, 1]), given([5, 3]), grid="centre")']
- name: names_sample_nearest
  summary: sample_nearest
  internal: true
  inputs: [x, size]
  args: {grid: str, rounding: str = "floor"}
  lower: {python: resizing.nearest}
  examples: ['op(floats(2, 3, 4, 2, open=[0, 1]), [5, 3], grid="centre", rounding="ceil")']
- name: names_scatter_list
  summary: scatter_list
  internal: true
  inputs: [handle, indices, value, flow=None]
  lower: {python: lists.nd4j_scatter}
  examples: ['read_list(op(create_list()[0], tensor([-1]), floats(3, 2)), 1)']
- name: names_scatter_points
  summary: scatter_points
  internal: true
  inputs: [x, indices, updates]
  args: {how: str}
  lower: {python: scatter.points}
  examples: ['op(floats(2, 3, 2), given([[1, 2], [0, 1], [1, 2]]), floats(3, 2), how="max")']
- name: names_scatter_rows
  summary: scatter_rows
  internal: true
  inputs: [x, indices, updates]
  args: {how: str}
  lower: {python: scatter.rows}
  examples: ['op(floats(4, 2), given([[3, 0], [3, 1]]), floats(2, 2, 2), how="add")', 'op(floats(3), [2, 0], floats(), how="update")']
- name: names_segments
  summary: segments
  internal: true
  inputs: [x, ids, count=None]
  args: {how: str, empty: number = None, drops_negative: bool = False}
  lower: {python: scatter.segments}
  examples: ['op(floats(2, 2, 3), given([[2, -1], [0, 2]]), 4, how="max", empty=0, drops_negative=True)']
- name: names_shapes_of
  summary: shapes_of
  internal: true
  inputs: [xs...]
  args: {to: dtype = declared | "int64"}
  lower: {python: layout.shapes_of}
  gradient: zero
  examples: ['op(floats(2, 3), floats(4))']
- name: names_shift_bits
  summary: shift_bits
  internal: true
  inputs: [x, count]
  lower: {python: bits.shift_left}
  gradient: zero
  examples: ['op(ints(2, 3, low=-9, high=99), ints(3))', 'op(ints(2, 3, dtype="uint8"), ints(3, dtype="uint8"))', 'op(ints(2, 3, low=-9, dtype="int64"), ints(3, dtype="int64"))']
- name: names_singular_values
  summary: singular_values
  internal: true
  inputs: [x]
  lower: {python: iterations.singular_values}
  gradient:
    x: {python: iterations.singular_values_gradient}
  examples: ['op(floats(2, 4, 3))', 'op(floats(2, 5))']
- name: names_size_list
  summary: size_list
  internal: true
  inputs: [handle, flow=None]
  lower: {python: lists.size}
  examples: ['op(list_of(floats(3, 2)))']
- name: names_slice
  summary: slice
  internal: true
  inputs: [x, begin=None, size=None]
  args: {bounds: 'ints = iArgs | []'}
  lower: {python: slicing.block}
  examples: ['op(floats(3, 4), bounds=[1, 1, -1, 2])', 'op(floats(3, 4), given([1, 2]), given([2, -1]))']
- name: names_solve
  summary: solve
  internal: true
  inputs: [a, b]
  args: {adjoint: 'bool = bArgs[0] | inputs[2] | False'}
  lower: {python: decompositions.solve}
  gradient:
    a: |
      back = solve(a, grad, adjoint=not adjoint)
      unbroadcast(-(result @ swap_last(back) if adjoint else back @ swap_last(result)), a)
    b: unbroadcast(solve(a, grad, adjoint=not adjoint), b)
  examples: ['op(floats(2, 3, 3), floats(2, 3, 2))', 'op(floats(3, 3), floats(3, 1), adjoint=True)']
- name: names_space_to_batch_nd
  summary: space_to_batch_nd
  internal: true
  inputs: [x, sizes, paddings]
  lower: {python: blocks.space_to_batch}
  examples: ['op(floats(2, 3, 4, 2, open=[0, 1]), [2, 3], [[1, 0], [0, 2]])', 'op(floats(2, 3), [2], given([[1, 2]]))']
- name: names_space_to_depth
  summary: space_to_depth
  internal: true
  inputs: [x]
  args: {block: 'int = iArgs[0]', channels_last: 'bool = iArgs[1] | False'}
  lower: {python: blocks.space_to_depth}
  gradient: {x: 'depth_to_space(grad, block=block, channels_last=channels_last)'}
  examples: ['op(floats(2, 3, 4, 2, open=[0, 2]), block=2)', 'op(ints(1, 2, 4, 3), block=2, channels_last=True)']
- name: names_split
  summary: split
  internal: true
  inputs: [x, place=None]
  args: {count: 'int = iArgs[0]', axis: 'int = iArgs[1] | None'}
  lower: {python: layout.split}
  examples: ['op(floats(2, 6), count=3, axis=1)', 'op(floats(4, 2), 0, count=2)']
- name: names_split_list
  summary: split_list
  internal: true
  inputs: [handle, value, lengths, flow=None]
  lower: {python: lists.split}
  examples: ['read_list(op(create_list()[0], floats(3, 2), tensor([1, 2])), 1)']
- name: names_split_v
  summary: split_v
  internal: true
  inputs: [x, sizes, place=None]
  args: {axis: 'int = iArgs[0] | None'}
  lower: {python: layout.split_v}
  examples: ['op(floats(2, 6), [1, -1, 2], axis=1)', 'op(floats(5, 2), [1, 2])', 'op(floats(2, 6), given([-1, 2]), -1)']
- name: names_sqrtm
  summary: sqrtm
  internal: true
  inputs: [x]
  lower: {python: iterations.sqrtm}
  gradient:
    x: {python: iterations.sqrtm_gradient}
  examples:
  - |
    x = floats(2, 3, 3)
    op(x + 5 * identity_like(x))
- name: names_squeeze
  summary: squeeze
  internal: true
  inputs: [x, places=None]
  args: {axes: 'ints = iArgs | []'}
  lower: {python: layout.squeeze}
  examples: ['op(floats(2, 1, 3, 1), axes=[1, 2, -1])']
- name: names_sru
  summary: sru
  internal: true
  inputs: [x, w, bias, c0, mask=None]
  lower: {python: cells.sru}
  examples: ['op(floats(2, 2, 3), floats(6, 2), floats(4), floats(2, 2), floats(2, 2))']
- name: names_sruCell
  summary: sruCell
  internal: true
  inputs: [x, c0, w, bias]
  lower: {python: cells.sru_cell}
  examples: ['op(floats(3, 2), floats(3, 2), floats(2, 6), floats(4))']
- name: names_stack_list
  summary: stack_list
  internal: true
  inputs: [handle, flow=None]
  lower: {python: lists.nd4j_concat}
  examples: ['op(list_of(floats(3, 2)))[0]']
- name: names_stored_convolution
  summary: stored_convolution
  internal: true
  inputs: [x, w, bias=None, shape=None]
  args: {kind: str = "plain", window: ints, channels_last: bool = False, layout: int = 0}
  lower: {python: window_forms.stored_convolution}
  examples: ['op(floats(2, 2, 5), floats(3, 2, 2, open=[]), window=[3, 1, 0, 1, 0])']
- name: names_strided_slice
  summary: strided_slice
  internal: true
  inputs: [x, begin=None, end=None, strides=None]
  args: {begin_mask: 'int = iArgs[0] | 0', ellipsis_mask: 'int = iArgs[1] | 0', end_mask: 'int = iArgs[2] | 0', new_axis_mask: 'int = iArgs[3] | 0', shrink_axis_mask: 'int = iArgs[4] | 0', bounds: 'ints
      = iArgs[5:] | []'}
  lower: {python: slicing.strided_slice}
  examples: ['op(floats(3, 4, 5), bounds=[0, 1, 0, 0, 4, 5, 1, 1, 2], begin_mask=1, end_mask=1)', 'op(floats(3, 4, 5), [0, 0, -1], [0, 0, 0], [1, 1, 1], new_axis_mask=1, ellipsis_mask=2, shrink_axis_mask=4)',
    'op(floats(3, 4), given([-1, 0]), given([0, 0]), given([-1, -2]), begin_mask=2, end_mask=2)']
- name: names_tensorarraywritev3
  summary: tensorarraywritev3
  internal: true
  inputs: [handle, index, value, flow=None]
  lower: {python: lists.write}
  examples: ['stack_list(op(list_of(floats(3, 2)), given(1), floats(2)))[0]']
- name: names_tensordot
  summary: tensordot
  internal: true
  inputs: [x, y]
  args: {axes: 'ints = iArgs[0:]'}
  lower: {python: contraction.tensordot}
  examples: ['op(floats(2, 3, 4), floats(4, 2, 3), axes=[2, 1, 2, 2, 2, 0])', 'op(floats(2), floats(3), axes=[0, 0])']
- name: names_tensorflow_convolution
  summary: tensorflow_convolution
  internal: true
  inputs: [x, w, shape=None]
  args: {kind: str = "plain", strides: ints, dilations: ints = None, padding: str, explicit: ints = None, data_format: str = "NHWC"}
  lower: {python: window_forms.tensorflow_convolution}
  examples: ['op(floats(2, 6, 5, 4, open=[0, 1, 2]), floats(1, 2, 2, 2, open=[]), strides=[1, 3, 2, 1], padding="SAME")']
- name: names_tensorflow_pooling
  summary: tensorflow_pooling
  internal: true
  inputs: [x]
  args: {kind: str, ksize: ints, strides: ints, padding: str, explicit: ints = None, data_format: str = "NHWC"}
  lower: {python: window_forms.tensorflow_pooling}
  examples: ['op(floats(2, 5, 4, 2), kind="average", ksize=[1, 2, 3, 1], strides=[1, 2, 2, 1], padding="SAME")', 'op(floats(2, 2, 2, 4), kind="max", ksize=[1, 1, 1, 2], strides=[1, 1, 1, 2], padding="VALID")']
- name: names_tile
  summary: tile
  internal: true
  inputs: [x, multiples=None]
  args: {repeats: 'ints = iArgs | []'}
  lower: {python: layout.tile}
  gradient:
    x: {python: layout.tile_gradient}
    multiples: zero
  examples: ['op(floats(2, 3), repeats=[2, 3])', 'op(floats(2, 3), given([1, 2]))']
- name: names_top_k
  summary: top_k
  internal: true
  inputs: [x]
  args: {k: 'int = inputs[1] | None', integers: 'ints = iArgs | [1]', ordered: 'bool = bArgs[0] | None'}
  lower: {python: ranking.top_k}
  examples: ['op(floats(2, 5), k=3)', 'op(floats(2, 5), k=2, ordered=False)', 'op(floats(2, 5))']
- name: names_triangular_solve
  summary: triangular_solve
  internal: true
  inputs: [a, b]
  args: {lower: 'bool = bArgs[0] | inputs[2] | True', adjoint: 'bool = bArgs[1] | inputs[3] | False'}
  lower: {python: decompositions.triangular_solve}
  gradient:
    a: |
      back = triangular_solve(a, grad, lower=lower, adjoint=not adjoint)
      outer = result @ swap_last(back) if adjoint else back @ swap_last(result)
      unbroadcast(-triangle(outer, 0, upper=not lower), a)
    b: unbroadcast(triangular_solve(a, grad, lower=lower, adjoint=not adjoint), b)
  examples: ['op(floats(2, 3, 3, low=0.5), floats(2, 3, 2))', 'op(floats(2, 3, 3, low=0.5), floats(3, 2), lower=False, adjoint=True)']
- name: names_truncated_noise
  summary: truncated_noise
  internal: true
  inputs: [shape]
  args: {to: dtype = "float32"}
  lower: {python: sampling.truncated_noise}
  gradient: zero
  examples: ['op([2, 3])', 'op(given([2, 3]), to="float64")']
- name: names_unbroadcast
  summary: unbroadcast
  internal: true
  inputs: [x, model]
  lower: {python: primitives.unbroadcast}
  gradient: {x: 'broadcast_like(grad, x)', model: zero}
  examples: ['op(floats(4, 2, 3), floats(1, 3))']
- name: names_uniform_noise
  summary: uniform_noise
  internal: true
  inputs: [shape]
  args: {to: dtype = "float32"}
  lower: {python: sampling.uniform_noise}
  gradient: zero
  examples: ['op([2, 3])', 'op(given([2, 3]), to="float64")']
- name: names_unpile
  summary: unpile
  internal: true
  inputs: [x]
  args: {axis: int = 0, count: int = None}
  lower: {python: primitives.unpile}
  examples: ['op(floats(2, 3), axis=1)']
- name: names_unravel_index
  summary: unravel_index
  internal: true
  inputs: [indices, sizes]
  lower: {python: tensorflow.unravel_index}
  gradient: zero
  examples: ['op(ints(4, low=0, high=6), tensor([2, 3], ''int32''))']
- name: names_updater_settings
  summary: updater_settings
  internal: true
  inputs: [x, settings...]
  args: {stored: 'floats = []', count: int}
  lower: {python: updaters.settings}
  examples: ['op(floats(2), floats(), floats(1), count=2)']
- name: names_view
  summary: view
  internal: true
  inputs: [x, shape]
  lower: {python: primitives.view}
  gradient: {x: 'view(grad, Shape(x))', shape: zero}
  examples: ['op(floats(2, 3), [3, -1])']
- name: names_where_np
  summary: where_np
  internal: true
  inputs: [condition, x=None, y=None]
  lower: {python: picking.where_np}
  examples: ['op(bools(2, 3))', 'op(bools(2, 3), floats(2, 3), floats(2, 3))', 'op(bools(2, 3), floats(2, 3), floats())']
- name: names_while
  summary: while
  internal: true
  inputs: [xs...]
  args: {cond: any, body: any, unchanged: any}
  lower: {python: control_flow.repeat}
- name: names_with_shape
  summary: with_shape
  internal: true
  inputs: [x]
  args: {shape: ints}
  lower: {python: tensorflow.with_shape}
  examples: ['op(floats(2, 3), shape=[-1, 3])']
- name: names_zeta
  summary: zeta
  internal: true
  inputs: [s, q]
  lower: {python: special.zeta}
  examples: ['op(floats(2, 3, low=1.5, high=4), floats(2, 3, low=0.8, high=4))']
- name: names_PartitionedCall
  summary: tf.PartitionedCall
  internal: true
  inputs: [xs...]
  args: {f: any}
  lower: {python: control_flow.call}
- name: names_Case
  summary: tf.Case
  internal: true
  inputs: [index, xs...]
  args: {branches: any}
  lower: {python: control_flow.case}
- name: names_If
  summary: tf.If
  internal: true
  inputs: [predicate, xs...]
  args: {then_branch: any, else_branch: any}
  lower: {python: control_flow.conditional}
- name: names_RaggedRange
  summary: tf.RaggedRange
  internal: true
  inputs: [start, limit, delta]
  args: {Tsplits: any}
  lower: {python: creation.ragged_range}
  examples: ['op(given([0, 2]), given([3, 7]), given(2), Tsplits="int64")']
- name: names_Range
  summary: tf.Range
  internal: true
  inputs: [start, limit, delta]
  lower: {python: creation.steps_up_to}
- name: names_TensorArrayConcat
  summary: tf.TensorArrayConcat
  internal: true
  inputs: [handle, flow]
  args: {dtype: any, element_shape_except0: any}
  lower: {python: lists.concat}
- name: names_TensorArray
  summary: tf.TensorArray
  internal: true
  inputs: [size]
  args: {dtype: any, element_shape: any, dynamic_size: any, clear_after_read: any, tensor_array_name: any}
  lower: {python: lists.create}
- name: names_TensorArrayGather
  summary: tf.TensorArrayGather
  internal: true
  inputs: [handle, indices, flow]
  args: {dtype: any, element_shape: any}
  lower: {python: lists.gather}
- name: names_TensorListPopBack
  summary: tf.TensorListPopBack
  internal: true
  inputs: [handle, element_shape]
  args: {element_dtype: any}
  lower: {python: lists.pop}
- name: names_TensorListPushBack
  summary: tf.TensorListPushBack
  internal: true
  inputs: [handle, value]
  args: {element_dtype: any}
  lower: {python: lists.push}
- name: names_TensorArrayRead
  summary: tf.TensorArrayRead
  internal: true
  inputs: [handle, index, flow]
  args: {dtype: any}
  lower: {python: lists.read}
- name: names_TensorListReserve
  summary: tf.TensorListReserve
  internal: true
  inputs: [element_shape, size]
  args: {element_dtype: any}
  lower: {python: lists.reserve}
- name: names_TensorListResize
  summary: tf.TensorListResize
  internal: true
  inputs: [handle, size]
  lower: {python: lists.resize}
- name: names_TensorArrayScatter
  summary: tf.TensorArrayScatter
  internal: true
  inputs: [handle, indices, value, flow]
  lower: {python: lists.scatter}
- name: names_TensorListScatter
  summary: tf.TensorListScatter
  internal: true
  inputs: [value, indices, element_shape]
  args: {element_dtype: any}
  lower: {python: lists.scatter_new}
- name: names_TensorArrayPack
  summary: tf.TensorArrayPack
  internal: true
  inputs: [handle, flow]
  args: {dtype: any, element_shape: any}
  lower: {python: lists.stack}
- name: names_TensorArrayUnpack
  summary: tf.TensorArrayUnpack
  internal: true
  inputs: [handle, value, flow]
  lower: {python: lists.unpack}
- name: names_FusedBatchNorm
  summary: tf.FusedBatchNorm
  internal: true
  inputs: [x, scale, offset, mean, variance]
  args: {epsilon: any, exponential_avg_factor: any, data_format: any, is_training: any}
  lower: {python: normalisation.tensorflow_batch_norm}
  examples: ['op(floats(2, 2, 2, 3), floats(3), floats(3), floats(3), floats(3), epsilon=0.01, exponential_avg_factor=0.5, data_format="NHWC", is_training=True)']
- name: names_InTopKV2
  summary: tf.InTopKV2
  internal: true
  inputs: [predictions, targets, k]
  lower: {python: ranking.tensorflow_in_top_k}
  examples: ['op(floats(3, 5), ints(3), 2)']
- name: names_GatherV2
  summary: tf.GatherV2
  internal: true
  inputs: [x, indices, axis]
  args: {batch_dims: any}
  lower: {python: slicing.batched_gather}
- name: names_Reverse
  summary: tf.Reverse
  internal: true
  inputs: [x, flags]
  lower: {python: slicing.reverse_flagged}
  examples: ['op(floats(2, 3), [False, True])']
