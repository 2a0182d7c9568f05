# A user's file that calls every hidden op of the first release. A summary names the op. Never edit it.
version: 1
ops:
- name: calls_bit_width
  summary: bit_width
  internal: true
  inputs: [x]
  lower: bit_width(x)
  examples: [ints(2) + op(ints(2))]
- name: calls_quantised
  summary: quantised
  internal: true
  inputs: [x, low, high]
  args: {bits: int, narrow_range: bool, multiplies: bool = False}
  lower: quantised(x, low, high, bits=bits, narrow_range=narrow_range, multiplies=multiplies)
  examples: ['op(floats(2, 3), given([0.0, -1.0, 0.5]), given([0.0, 1.0, 2.0]), bits=4, narrow_range=False)']
- name: calls_mix_channels
  summary: mix_channels
  internal: true
  inputs: [x, matrix]
  args: {axis: int = -1}
  lower: mix_channels(x, matrix, axis=axis)
  examples: ['op(floats(2, 3, 2), floats(3, 1, open=[]), axis=1)']
- name: calls_is_true
  summary: is_true
  internal: true
  inputs: [x, falsehood]
  lower: is_true(x, falsehood)
  examples: ['op(floats(2, 3), 0)']
- name: calls_stored_convolution
  summary: stored_convolution
  internal: true
  inputs: [x, w, bias=None, shape=None]
  args: {kind: str = "plain", window: ints, channels_last: bool = False, layout: int = 0}
  lower: stored_convolution(x, w, bias, shape, kind=kind, window=window, channels_last=channels_last, layout=layout)
  examples: ['op(floats(2, 2, 5), floats(3, 2, 2, open=[]), window=[3, 1, 0, 1, 0])']
- name: calls_tensorflow_convolution
  summary: tensorflow_convolution
  internal: true
  inputs: [x, w, shape=None]
  args: {kind: str = "plain", strides: ints, dilations: ints = None, padding: str, explicit: ints = None, data_format: str = "NHWC"}
  lower: tensorflow_convolution(x, w, shape, kind=kind, strides=strides, dilations=dilations, padding=padding, explicit=explicit, data_format=data_format)
  examples: ['op(floats(2, 6, 5, 4, open=[0, 1, 2]), floats(1, 2, 2, 2, open=[]), strides=[1, 3, 2, 1], padding="SAME")']
- name: calls_lu_factors
  summary: lu_factors
  internal: true
  inputs: [x]
  lower: lu_factors(x)
  examples: ['op(floats(2, 4, 4))']
- name: calls_ridge
  summary: ridge
  internal: true
  inputs: [a, b, l2]
  lower: ridge(a, b, l2)
  examples: ['op(floats(2, 4), floats(2, 1), floats(low=0.1))']
- name: calls_signed_log_determinant
  summary: signed_log_determinant
  internal: true
  inputs: [x]
  lower: signed_log_determinant(x)
  examples: ['op(floats(2, 3, 3))']
- name: calls_singular_values
  summary: singular_values
  internal: true
  inputs: [x]
  lower: singular_values(x)
  examples: ['op(floats(2, 4, 3))', 'op(floats(2, 5))']
- name: calls_project_heads
  summary: project_heads
  internal: true
  inputs: [x, weights]
  lower: project_heads(x, weights)
  examples: ['op(floats(2, 3, 4), floats(2, 2, 3))']
- name: calls_paired
  summary: paired
  internal: true
  inputs: [x, y]
  args: {axes: axes = None, to: dtype = None, all_pairs: bool = False}
  lower: paired(x, y, axes=axes, to=to, all_pairs=all_pairs)
  examples: ['op(floats(3, 2), floats(3), axes=[0])']
- name: calls_sample_nearest
  summary: sample_nearest
  internal: true
  inputs: [x, size]
  args: {grid: str, rounding: str = "floor"}
  lower: sample_nearest(x, size, grid=grid, rounding=rounding)
  examples: ['op(floats(2, 3, 4, 2, open=[0, 1]), [5, 3], grid="centre", rounding="ceil")']
- name: calls_sample_linear
  summary: sample_linear
  internal: true
  inputs: [x, size]
  args: {grid: str}
  lower: sample_linear(x, size, grid=grid)
  examples: ['op(floats(2, 3, 4, 2, open=[0, 1]), given([5, 3]), grid="centre")']
- name: calls_sample_cubic
  summary: sample_cubic
  internal: true
  inputs: [x, size]
  args: {grid: str, slope: float, exclude_outside: bool}
  lower: sample_cubic(x, size, grid=grid, slope=slope, exclude_outside=exclude_outside)
  examples: ['op(floats(2, 3, 4, 2, open=[0, 1]), [5, 3], grid="centre", slope=-0.5, exclude_outside=True)']
- name: calls_sample_filtered
  summary: sample_filtered
  internal: true
  inputs: [x, size, scale=None, shift=None]
  args: {kernel: str, antialias: bool}
  lower: sample_filtered(x, size, scale, shift, kernel=kernel, antialias=antialias)
  examples: ['op(floats(2, 7, 4, 2, open=[0, 1]), [3, 5], kernel="lanczos3", antialias=True)']
- name: calls_choose_boxes
  summary: choose_boxes
  internal: true
  inputs: [boxes, scores, limit, overlap, score=None]
  lower: choose_boxes(boxes, scores, limit, overlap, score)
  examples: ['op(floats(6, 4), floats(6), 3, 0.2)']
- name: calls_choose_boxes_softly
  summary: choose_boxes_softly
  internal: true
  inputs: [boxes, scores, limit, overlap, score, sigma]
  lower: choose_boxes_softly(boxes, scores, limit, overlap, score, sigma)
  examples: ['op(floats(6, 4), floats(6), 3, 0.2, 0.0, 0.5)']
- name: calls_choose_by_overlaps
  summary: choose_by_overlaps
  internal: true
  inputs: [overlaps, scores, limit, overlap, score]
  args: {inclusive: bool = False}
  lower: choose_by_overlaps(overlaps, scores, limit, overlap, score, inclusive=inclusive)
  examples: ['op(floats(5, 5, low=0, high=1, open=[]), floats(5), 3, 0.5, -1.0)']
- name: calls_positions
  summary: positions
  internal: true
  inputs: [mask]
  lower: positions(mask)
  examples: ['op(bools(2, 3))']
- name: calls_coordinates
  summary: coordinates
  internal: true
  inputs: [mask]
  lower: coordinates(mask)
  examples: ['op(bools(2, 3))', op(bools())]
- name: calls_distinct
  summary: distinct
  internal: true
  inputs: [x, axis=None]
  args: {to: dtype = "int64"}
  lower: distinct(x, axis, to=to)
  examples: ['op(ints(6, 2, high=2), [0])']
- name: calls_dl4j_same
  summary: dl4j_same
  internal: true
  inputs: [x]
  lower: dl4j_same(x)
- name: calls_dl4j_each_same
  summary: dl4j_each_same
  internal: true
  inputs: [xs...]
  lower: dl4j_each_same(*xs)
  examples: ['op(floats(2, 3), floats(2))']
- name: calls_dl4j_size
  summary: dl4j_size
  internal: true
  inputs: [x]
  args: {axis: int}
  lower: dl4j_size(x, axis=axis)
  examples: ['op(floats(2, 3), axis=0)']
- name: calls_dl4j_per_channel
  summary: dl4j_per_channel
  internal: true
  inputs: [vector, x]
  lower: dl4j_per_channel(vector, x)
  examples: ['op(floats(3, open=[]), given([[[1.0], [2.0], [3.0]]]))']
- name: calls_dl4j_flatten
  summary: dl4j_flatten
  internal: true
  inputs: [x]
  lower: dl4j_flatten(x)
  examples: ['op(floats(2, 3, 2))']
- name: calls_dl4j_unflatten
  summary: dl4j_unflatten
  internal: true
  inputs: [x]
  args: {sizes: ints}
  lower: dl4j_unflatten(x, sizes=sizes)
  examples: ['op(floats(2, 6), sizes=[3, 2])']
- name: calls_dl4j_merge_leading
  summary: dl4j_merge_leading
  internal: true
  inputs: [x]
  lower: dl4j_merge_leading(x)
  examples: ['op(floats(2, 3, 2))']
- name: calls_dl4j_split_leading
  summary: dl4j_split_leading
  internal: true
  inputs: [x, batch]
  lower: dl4j_split_leading(x, batch)
  examples: ['op(floats(6, 2), 3)']
- name: calls_dl4j_split_like
  summary: dl4j_split_like
  internal: true
  inputs: [x, model]
  lower: dl4j_split_like(x, model)
  examples: ['op(floats(2, 3), given([[1.0], [2.0]]))']
- name: calls_dl4j_reshape
  summary: dl4j_reshape
  internal: true
  inputs: [x]
  args: {sizes: ints, by_columns: bool = False}
  lower: dl4j_reshape(x, sizes=sizes, by_columns=by_columns)
  examples: ['op(floats(2, 6), sizes=[-1, 2, 3], by_columns=True)']
- name: calls_dl4j_stack
  summary: dl4j_stack
  internal: true
  inputs: [xs...]
  args: {padded_rank: int}
  lower: dl4j_stack(*xs, padded_rank=padded_rank)
  examples: ['op(floats(2, 3, 2, open=[2]), floats(2, 3, 4, open=[2]), padded_rank=3)']
- name: calls_dl4j_unstack
  summary: dl4j_unstack
  internal: true
  inputs: [x]
  args: {index: int, count: int}
  lower: dl4j_unstack(x, index=index, count=count)
  examples: ['op(floats(4, 3), index=1, count=2)']
- name: calls_dl4j_masked
  summary: dl4j_masked
  internal: true
  inputs: [x, mask]
  args: {time_axis: int = 2}
  lower: dl4j_masked(x, mask, time_axis=time_axis)
  examples: ['op(floats(2, 3, 2), given([[1.0, 0.0], [1.0, 1.0]]))']
- name: calls_dl4j_masked_sequence
  summary: dl4j_masked_sequence
  internal: true
  inputs: [x, mask]
  lower: dl4j_masked_sequence(x, mask)
  examples: ['op(floats(2, 3, 2), given([[1.0, 0.0], [1.0, 1.0]]))']
- name: calls_dl4j_nonzero
  summary: dl4j_nonzero
  internal: true
  inputs: [x]
  lower: dl4j_nonzero(x)
- name: calls_dl4j_mask_of
  summary: dl4j_mask_of
  internal: true
  inputs: [x]
  args: {value: float = 0, axis: int = 1}
  lower: dl4j_mask_of(x, value=value, axis=axis)
  examples: ['op(floats(2, 3, 2))']
- name: calls_dl4j_spread_mask
  summary: dl4j_spread_mask
  internal: true
  inputs: [mask, x]
  lower: dl4j_spread_mask(mask, x)
  examples: ['op(floats(1, 1, 2, 1), given([[[[1.0, 2.0], [3.0, 4.0]]]]))']
- name: calls_dl4j_thin_mask
  summary: dl4j_thin_mask
  internal: true
  inputs: [mask, original]
  lower: dl4j_thin_mask(mask, original)
  examples: ['op(floats(1, 1, 2, 2), given([[[[1.0], [0.0]]]]))']
- name: calls_dl4j_last_step
  summary: dl4j_last_step
  internal: true
  inputs: [x, mask=None]
  args: {axis: int = 2}
  lower: dl4j_last_step(x, mask, axis=axis)
  examples: ['op(floats(2, 3, 2))', 'op(floats(2, 2, 3), given([[1.0, 0.0], [1.0, 1.0]]), axis=1)']
- name: calls_dl4j_reverse_steps
  summary: dl4j_reverse_steps
  internal: true
  inputs: [x, mask=None]
  lower: dl4j_reverse_steps(x, mask)
  examples: ['op(floats(2, 3, 2))', 'op(floats(2, 2, 3), given([[1.0, 0.0, 1.0], [1.0, 1.0, 0.0]]))']
- name: calls_dl4j_relu
  summary: dl4j_relu
  internal: true
  inputs: [x]
  args: {threshold: float = 0, slope: float = 0, limit: float = None}
  lower: dl4j_relu(x, threshold=threshold, slope=slope, limit=limit)
  examples: ['op(floats(2, 3), threshold=0.5, slope=0.2, limit=1.5)', 'op(floats(2, 3), slope=0.2)']
- name: calls_dl4j_ones_plane
  summary: dl4j_ones_plane
  internal: true
  inputs: [x]
  lower: dl4j_ones_plane(x)
  examples: ['op(floats(2, 3, 4))']
- name: calls_dl4j_with_zero_padding
  summary: dl4j_with_zero_padding
  internal: true
  inputs: [maxima, covered]
  args: {kernel: ints}
  lower: dl4j_with_zero_padding(maxima, covered, kernel=kernel)
  examples: ['op(floats(2, 3), given([1.0, 2.0, 2.0]), kernel=[2])']
- name: calls_dl4j_global_pool
  summary: dl4j_global_pool
  internal: true
  inputs: [x, mask=None]
  args: {kind: str, axes: 'ints = []', p: int = 2, keep: bool = False}
  lower: dl4j_global_pool(x, mask, kind=kind, axes=axes, p=p, keep=keep)
  examples: ['op(floats(2, 3, 2, 2), kind="pnorm", p=3)', 'op(floats(2, 3, 2), given([[1.0, 0.0], [1.0, 1.0]]), kind="max", keep=True)', 'op(floats(2, 3, 2), given([[1.0, 0.0], [1.0, 1.0]]), kind="average")']
- name: calls_dl4j_unit_norm
  summary: dl4j_unit_norm
  internal: true
  inputs: [x]
  args: {axes: 'ints = []', least: float}
  lower: dl4j_unit_norm(x, axes=axes, least=least)
  examples: ['op(floats(2, 3, 2), least=0.001)']
- name: calls_dl4j_batch_standardize
  summary: dl4j_batch_standardize
  internal: true
  inputs: [x]
  args: {centre: bool = True, scale: bool = True}
  lower: dl4j_batch_standardize(x, centre=centre, scale=scale)
  examples: ['op(floats(3, 2))']
- name: calls_dl4j_locally_connected
  summary: dl4j_locally_connected
  internal: true
  inputs: [x, w]
  args: {kernel: ints, strides: ints, sizes: ints, by_columns: bool = False}
  lower: dl4j_locally_connected(x, w, kernel=kernel, strides=strides, sizes=sizes, by_columns=by_columns)
  examples: ['op(floats(2, 2, 4, 3), floats(4, 8, 2, open=[]), kernel=[2, 2], strides=[2, 1], sizes=[2, 2], by_columns=True)']
- name: calls_dl4j_squash
  summary: dl4j_squash
  internal: true
  inputs: [x]
  lower: dl4j_squash(x)
- name: calls_dl4j_route
  summary: dl4j_route
  internal: true
  inputs: [votes, bias=None]
  args: {turns: int}
  lower: dl4j_route(votes, bias, turns=turns)
  examples: ['op(floats(2, 3, 2, 2), floats(2, 2, open=[]), turns=2)']
- name: calls_dl4j_yolo
  summary: dl4j_yolo
  internal: true
  inputs: [x, priors]
  lower: dl4j_yolo(x, priors)
  examples: ['op(floats(1, 14, 2, 1), floats(2, 2, open=[]))']
- name: calls_dl4j_normalized_rnn
  summary: dl4j_normalized_rnn
  internal: true
  inputs: [x, w, r, bias, gains, h0=None, mask=None]
  args: {activation: any = "tanh", reverse: bool = False}
  lower: dl4j_normalized_rnn(x, w, r, bias, gains, h0, mask, activation=activation, reverse=reverse)
  examples: ['op(floats(2, 2, 1), floats(1, 3, open=[]), floats(3, 3, open=[]), floats(3), floats(6, open=[]), floats(2, 3))']
- name: calls_dl4j_recurrent_attention
  summary: dl4j_recurrent_attention
  internal: true
  inputs: [x, w, r, bias=None, mask=None, projections...]
  args: {activation: any = "tanh"}
  lower: dl4j_recurrent_attention(x, w, r, bias, mask, *projections, activation=activation)
  examples: ['op(floats(2, 2, 3), floats(2, 2, open=[]), floats(2, 2, open=[]), floats(2, open=[]))']
- name: calls_dl4j_cross_entropy
  summary: dl4j_cross_entropy
  internal: true
  inputs: [output, labels]
  args: {clip: float = 0}
  lower: dl4j_cross_entropy(output, labels, clip=clip)
  examples: ['op(floats(2, 3, low=0.1, high=0.9), floats(2, 3), clip=0.01)']
- name: calls_dl4j_binary_cross_entropy
  summary: dl4j_binary_cross_entropy
  internal: true
  inputs: [output, labels]
  args: {clip: float = 0}
  lower: dl4j_binary_cross_entropy(output, labels, clip=clip)
  examples: ['op(floats(2, 3, low=0.1, high=0.9), floats(2, 3), clip=0.01)']
- name: calls_dl4j_squared_error
  summary: dl4j_squared_error
  internal: true
  inputs: [output, labels]
  lower: dl4j_squared_error(output, labels)
- name: calls_dl4j_absolute_error
  summary: dl4j_absolute_error
  internal: true
  inputs: [output, labels]
  lower: dl4j_absolute_error(output, labels)
- name: calls_dl4j_score
  summary: dl4j_score
  internal: true
  inputs: [losses, batch=None]
  args: {averaged: bool = False}
  lower: dl4j_score(losses, batch, averaged=averaged)
  examples: ['op(floats(2, 3), 2, averaged=True)']
- name: calls_einsum
  summary: einsum
  internal: true
  inputs: [xs...]
  args: {equation: str}
  lower: einsum(*xs, equation=equation)
  examples: ['op(floats(2, 3, 2, 4), floats(2, 1, 2, 4), equation="aecd,abcd->acbe")', 'op(floats(2, 3, 4), floats(4, 2), equation="...b,bc->...c")', 'op(floats(3, 3, 2), equation="iij->i")']
- name: calls_diagonal_numbers
  summary: diagonal_numbers
  internal: true
  inputs: [rows, columns]
  lower: diagonal_numbers(rows, columns)
  examples: ['op(2, 3)']
- name: calls_identity_like
  summary: identity_like
  internal: true
  inputs: [x]
  lower: identity_like(x)
- name: calls_one_diagonal
  summary: one_diagonal
  internal: true
  inputs: [k]
  lower: one_diagonal(k)
  examples: ['op([1, 1])']
- name: calls_padded_diag
  summary: padded_diag
  internal: true
  inputs: [x, padding]
  args: {k: int = 0, rows: int = -1, columns: int = -1}
  lower: padded_diag(x, padding, k=k, rows=rows, columns=columns)
  examples: ['op(floats(2, 3), floats(), k=-1)', 'op(floats(3), floats(), k=1, rows=4)']
- name: calls_on_diagonal
  summary: on_diagonal
  internal: true
  inputs: [x, background, rows, columns]
  args: {k: int = 0}
  lower: on_diagonal(x, background, rows, columns, k=k)
  examples: ['op(floats(2), floats(4, 3), 4, 3, k=1)']
- name: calls_triangle
  summary: triangle
  internal: true
  inputs: [x, k]
  args: {upper: bool}
  lower: triangle(x, k, upper=upper)
  examples: ['op(floats(2, 3, 4), 1, upper=True)', 'op(floats(3, 3), -1, upper=False)']
- name: calls_list_of
  summary: list_of
  internal: true
  inputs: [value]
  lower: list_of(value)
  examples: ['read_list(op(floats(3, 2)), 1)']
- name: calls_weighted_loss
  summary: weighted_loss
  internal: true
  inputs: [losses, weights]
  args: {reduction: int}
  lower: weighted_loss(losses, weights, reduction=reduction)
  examples: ['op(floats(2, 3), floats(2, 1, low=0.5), reduction=2)', 'op(floats(2, 3), given([[1.0, 0.0, 2.0]]), reduction=3)']
- name: calls_along_axis
  summary: along_axis
  internal: true
  inputs: [vector, x]
  args: {axis: int}
  lower: along_axis(vector, x, axis=axis)
  examples: ['op(floats(3), floats(2, 3, 4), axis=1)']
- name: calls_widened
  summary: widened
  internal: true
  inputs: [x]
  lower: widened(x)
- name: calls_stored_pooling
  summary: stored_pooling
  internal: true
  inputs: [x]
  args: {kind: str, window: ints, extra: int = 0, channels_last: bool = False}
  lower: stored_pooling(x, kind=kind, window=window, extra=extra, channels_last=channels_last)
  examples: ['op(floats(2, 2, 5), kind="sum", window=[2, 2, 1, 1, 0])']
- name: calls_tensorflow_pooling
  summary: tensorflow_pooling
  internal: true
  inputs: [x]
  args: {kind: str, ksize: ints, strides: ints, padding: str, explicit: ints = None, data_format: str = "NHWC"}
  lower: tensorflow_pooling(x, kind=kind, ksize=ksize, strides=strides, padding=padding, explicit=explicit, data_format=data_format)
  examples: ['op(floats(2, 5, 4, 2), kind="average", ksize=[1, 2, 3, 1], strides=[1, 2, 2, 1], padding="SAME")', 'op(floats(2, 2, 2, 4), kind="max", ksize=[1, 1, 1, 2], strides=[1, 1, 1, 2], padding="VALID")']
- name: calls_places_of_maxima
  summary: places_of_maxima
  internal: true
  inputs: [x]
  args: {ksize: ints, strides: ints, padding: str, with_batch: bool = False}
  lower: places_of_maxima(x, ksize=ksize, strides=strides, padding=padding, with_batch=with_batch)
  examples: ['op(floats(2, 5, 4, 2), ksize=[1, 2, 3, 1], strides=[1, 2, 2, 1], padding="SAME", with_batch=True)']
- name: calls_as_type
  summary: as_type
  internal: true
  inputs: [x]
  args: {to: dtype}
  lower: as_type(x, to=to)
  examples: ['op(floats(2, 3), to="float64")']
- name: calls_detach
  summary: detach
  internal: true
  inputs: [x]
  lower: detach(x)
  examples: ['floats(2) * op(given([1.0, 2.0]))']
- name: calls_full
  summary: full
  internal: true
  inputs: [shape]
  args: {value: number = 0, to: dtype}
  lower: full(shape, value=value, to=to)
  examples: ['op([2, 3], value=1.5, to="float32")']
- name: calls_full_like
  summary: full_like
  internal: true
  inputs: [x, value]
  lower: full_like(x, value)
  examples: ['op(floats(2, 3), 1.5)']
- name: calls_iota
  summary: iota
  internal: true
  inputs: [n]
  lower: iota(n)
  examples: [op(given(4))]
- name: calls_view
  summary: view
  internal: true
  inputs: [x, shape]
  lower: view(x, shape)
  examples: ['op(floats(2, 3), [3, -1])']
- name: calls_add_axes
  summary: add_axes
  internal: true
  inputs: [x]
  args: {axes: ints}
  lower: add_axes(x, axes=axes)
  examples: ['op(floats(2, 3), axes=[0, -1])']
- name: calls_drop_axes
  summary: drop_axes
  internal: true
  inputs: [x]
  args: {axes: ints}
  lower: drop_axes(x, axes=axes)
  examples: ['op(floats(2, 1, 3), axes=[1])']
- name: calls_reorder
  summary: reorder
  internal: true
  inputs: [x]
  args: {perm: ints}
  lower: reorder(x, perm=perm)
  examples: ['op(floats(2, 3, 4), perm=[2, 0, 1])']
- name: calls_move_axis
  summary: move_axis
  internal: true
  inputs: [x]
  args: {source: int, to: int}
  lower: move_axis(x, source=source, to=to)
  examples: ['op(floats(2, 3, 4), source=-1, to=1)']
- name: calls_swap_last
  summary: swap_last
  internal: true
  inputs: [x]
  lower: swap_last(x)
- name: calls_broadcast
  summary: broadcast
  internal: true
  inputs: [x, shape]
  lower: broadcast(x, shape)
  examples: ['op(floats(2, 1), [4, 1, 3])']
- name: calls_broadcast_like
  summary: broadcast_like
  internal: true
  inputs: [x, model]
  lower: broadcast_like(x, model)
  examples: ['op(floats(1, 3), floats(2, 3))']
- name: calls_unbroadcast
  summary: unbroadcast
  internal: true
  inputs: [x, model]
  lower: unbroadcast(x, model)
  examples: ['op(floats(4, 2, 3), floats(1, 3))']
- name: calls_join
  summary: join
  internal: true
  inputs: [xs...]
  args: {axis: int = 0}
  lower: join(*xs, axis=axis)
  examples: ['op(floats(2, 3), floats(1, 3), floats(3, 3))']
- name: calls_chop
  summary: chop
  internal: true
  inputs: [x, sizes]
  args: {axis: int = 0}
  lower: chop(x, sizes, axis=axis)
  examples: ['op(floats(2, 5), [2, 3], axis=1)']
- name: calls_pile
  summary: pile
  internal: true
  inputs: [xs...]
  args: {axis: int = 0}
  lower: pile(*xs, axis=axis)
- name: calls_unpile
  summary: unpile
  internal: true
  inputs: [x]
  args: {axis: int = 0, count: int = None}
  lower: unpile(x, axis=axis, count=count)
  examples: ['op(floats(2, 3), axis=1)']
- name: calls_narrow
  summary: narrow
  internal: true
  inputs: [x, start=None, stop=None]
  args: {axis: int = 0, step: int = 1}
  lower: narrow(x, start, stop, axis=axis, step=step)
  examples: ['op(floats(2, 5), 1, -1, axis=1)', 'op(floats(5, 2), step=-2)']
- name: calls_pad_with
  summary: pad_with
  internal: true
  inputs: [x, before, after, value=None]
  lower: pad_with(x, before, after, value)
  examples: ['op(floats(2, 3), [1, 0], [2, -1], floats())']
- name: calls_take
  summary: take
  internal: true
  inputs: [x, indices]
  args: {axis: int = 0}
  lower: take(x, indices, axis=axis)
  examples: ['op(floats(2, 4), given([[3, 0], [3, -2]]), axis=1)', 'op(floats(3, 2), 1)']
- name: calls_put_sum
  summary: put_sum
  internal: true
  inputs: [slices, indices, length]
  args: {axis: int = 0}
  lower: put_sum(slices, indices, length, axis=axis)
  examples: ['op(floats(3, 2), given([1, 0, 1]), 4)']
- name: calls_take_along
  summary: take_along
  internal: true
  inputs: [x, indices]
  args: {axis: int = 0}
  lower: take_along(x, indices, axis=axis)
  examples: ['op(floats(2, 3), given([[2, 2], [0, 1]]), axis=1)']
- name: calls_put_along
  summary: put_along
  internal: true
  inputs: [x, indices, updates]
  args: {axis: int = 0, reduction: str = "add"}
  lower: put_along(x, indices, updates, axis=axis, reduction=reduction)
  examples: ['op(floats(2, 3), given([[2, 2], [0, 1]]), floats(2, 2), axis=1)']
- name: calls_where
  summary: where
  internal: true
  inputs: [condition, x, y]
  lower: where(condition, x, y)
  examples: ['op(bools(2, 3), floats(2, 3), floats(3))']
- name: calls_restore_axes
  summary: restore_axes
  internal: true
  inputs: [reduced, x]
  args: {axes: ints = None, keep: bool = False}
  lower: restore_axes(reduced, x, axes=axes, keep=keep)
  examples: ['op(floats(2), floats(2, 3), axes=[1])']
- name: calls_sum_over
  summary: sum_over
  internal: true
  inputs: [x]
  args: {axes: ints = None, keep: bool = False}
  lower: sum_over(x, axes=axes, keep=keep)
  examples: ['op(floats(2, 3))', 'op(floats(2, 3, 2), axes=[0, -1])', 'op(floats(2, 3), axes=[1], keep=True)']
- name: calls_mean_over
  summary: mean_over
  internal: true
  inputs: [x]
  args: {axes: ints = None, keep: bool = False}
  lower: mean_over(x, axes=axes, keep=keep)
  examples: ['op(floats(2, 3))', 'op(floats(2, 3, 2), axes=[0, -1])', 'op(floats(2, 3), axes=[1], keep=True)']
- name: calls_max_over
  summary: max_over
  internal: true
  inputs: [x]
  args: {axes: ints = None, keep: bool = False}
  lower: max_over(x, axes=axes, keep=keep)
  examples: ['op(floats(2, 3))', 'op(floats(2, 3, 2), axes=[0, -1])', 'op(floats(2, 3), axes=[1], keep=True)']
- name: calls_min_over
  summary: min_over
  internal: true
  inputs: [x]
  args: {axes: ints = None, keep: bool = False}
  lower: min_over(x, axes=axes, keep=keep)
  examples: ['op(floats(2, 3))', 'op(floats(2, 3, 2), axes=[0, -1])', 'op(floats(2, 3), axes=[1], keep=True)']
- name: calls_prod_over
  summary: prod_over
  internal: true
  inputs: [x]
  args: {axes: ints = None, keep: bool = False}
  lower: prod_over(x, axes=axes, keep=keep)
  examples: ['op(floats(2, 3))', 'op(floats(2, 3, 2), axes=[0, -1])', 'op(floats(2, 3), axes=[1], keep=True)']
- name: calls_running_sum
  summary: running_sum
  internal: true
  inputs: [x]
  args: {axis: int = 0, exclusive: bool = False, reverse: bool = False}
  lower: running_sum(x, axis=axis, exclusive=exclusive, reverse=reverse)
  examples: ['op(floats(2, 3), axis=1, exclusive=True)']
- name: calls_product
  summary: product
  internal: true
  inputs: [x, y]
  lower: product(x, y)
  examples: ['op(floats(2, 2, 3), floats(3, 4))', 'op(floats(1, 2, 3), floats(2, 3, 2))', 'op(floats(3), floats(2, 3, 2))', 'op(floats(2, 3), floats(3))']
- name: calls_power
  summary: power
  internal: true
  inputs: [x, y]
  lower: power(x, y)
  examples: ['op(floats(2, 3, low=0.5), floats(3))', 'op(floats(2, 3), 3)']
- name: calls_floor_remainder
  summary: floor_remainder
  internal: true
  inputs: [x, y]
  lower: floor_remainder(x, y)
  examples: ['op(floats(2, 3), floats(3, low=0.3, high=1))']
- name: calls_floor_quotient
  summary: floor_quotient
  internal: true
  inputs: [x, y]
  lower: floor_quotient(x, y)
  examples: ['op(floats(2, 3), floats(3, low=0.3, high=1))', 'op(ints(2, 3, low=-9), 2)']
- name: calls_uniform_noise
  summary: uniform_noise
  internal: true
  inputs: [shape]
  args: {to: dtype = "float32"}
  lower: uniform_noise(shape, to=to)
  examples: ['op([2, 3])', 'op(given([2, 3]), to="float64")']
- name: calls_normal_noise
  summary: normal_noise
  internal: true
  inputs: [shape]
  args: {to: dtype = "float32"}
  lower: normal_noise(shape, to=to)
  examples: ['op([2, 3])', 'op(given([2, 3]), to="float64")']
- name: calls_truncated_noise
  summary: truncated_noise
  internal: true
  inputs: [shape]
  args: {to: dtype = "float32"}
  lower: truncated_noise(shape, to=to)
  examples: ['op([2, 3])', 'op(given([2, 3]), to="float64")']
- name: calls_dropped
  summary: dropped
  internal: true
  inputs: [x]
  args: {p: float, filler: float = 0, rescaled: bool = False}
  lower: dropped(x, p=p, filler=filler, rescaled=rescaled)
  examples: ['op(floats(2, 3), p=0.8)']
- name: calls_arg_over
  summary: arg_over
  internal: true
  inputs: [x]
  args: {axes: axes = None, keep: bool = False, smallest: bool = False, last: bool = False}
  lower: arg_over(x, axes=axes, keep=keep, smallest=smallest, last=last)
  examples: ['op(floats(2, 3, 2), axes=[0, 2], keep=True, last=True)']
- name: calls_ranked
  summary: ranked
  internal: true
  inputs: [x, k]
  args: {smallest: bool = False}
  lower: ranked(x, k, smallest=smallest)
  examples: ['op(floats(2, 4), 2)']
- name: calls_rnn_steps
  summary: rnn_steps
  internal: true
  inputs: [x, w, r, bias=None, h0=None, mask=None, lengths=None]
  args: {activation: any = "tanh", reverse: bool = False}
  lower: rnn_steps(x, w, r, bias, h0, mask, lengths, activation=activation, reverse=reverse)
  examples: ['op(floats(3, 2, 4, open=[0, 1]), floats(4, 2, open=[]), floats(2, 2, open=[]))', 'op(floats(3, 2, 1), floats(1, 2), floats(2, 2), floats(2), floats(2, 2), bools(3, 2), reverse=True)']
- name: calls_lstm_steps
  summary: lstm_steps
  internal: true
  inputs: [x, w, r, bias=None, peepholes=None, h0=None, c0=None, mask=None, lengths=None]
  args: {order: str = "ifco", gate: any = "sigmoid", candidate: any = "tanh", output: any = "tanh", clip: float = 0, reverse: bool = False}
  lower: lstm_steps(x, w, r, bias, peepholes, h0, c0, mask, lengths, order=order, gate=gate, candidate=candidate, output=output, clip=clip, reverse=reverse)
  examples: ['op(floats(3, 2, 4, open=[0, 1]), floats(4, 8, open=[]), floats(2, 8, open=[]))', 'op(floats(3, 2, 1), floats(1, 8), floats(2, 8), floats(8), floats(6), floats(2, 2), floats(2, 2), order="cfoi")',
    'op(floats(3, 2, 1), floats(1, 8), floats(2, 8), lengths=given([2, 3]), reverse=True, clip=0.5)']
- name: calls_gru_steps
  summary: gru_steps
  internal: true
  inputs: [x, w, r, bias=None, h0=None, mask=None, lengths=None]
  args: {gate: any = "sigmoid", candidate: any = "tanh", reverse: bool = False}
  lower: gru_steps(x, w, r, bias, h0, mask, lengths, gate=gate, candidate=candidate, reverse=reverse)
  examples: ['op(floats(3, 2, 4), floats(4, 6), floats(2, 6), floats(6), floats(2, 2))']
- name: calls_lstm_activation
  summary: lstm_activation
  internal: true
  inputs: [x]
  args: {kind: int, alpha: float = 0, beta: float = 0}
  lower: lstm_activation(x, kind=kind, alpha=alpha, beta=beta)
  examples: ['op(floats(2, 3), kind=6, alpha=0.5, beta=2)']
- name: calls_as_real
  summary: as_real
  internal: true
  inputs: [x]
  args: {to: dtype = None}
  lower: as_real(x, to=to)
  examples: ['op(ints(2, 3))', 'op(floats(2, 3), to="float64")']
- name: calls_count_over
  summary: count_over
  internal: true
  inputs: [x]
  args: {axes: ints = None}
  lower: count_over(x, axes=axes)
  examples: ['op(floats(2, 3, 4), axes=[0, -1, 2])']
- name: calls_scatter_rows
  summary: scatter_rows
  internal: true
  inputs: [x, indices, updates]
  args: {how: str}
  lower: scatter_rows(x, indices, updates, how=how)
  examples: ['op(floats(4, 2), given([[3, 0], [3, 1]]), floats(2, 2, 2), how="add")', 'op(floats(3), [2, 0], floats(), how="update")']
- name: calls_scatter_points
  summary: scatter_points
  internal: true
  inputs: [x, indices, updates]
  args: {how: str}
  lower: scatter_points(x, indices, updates, how=how)
  examples: ['op(floats(2, 3, 2), given([[1, 2], [0, 1], [1, 2]]), floats(3, 2), how="max")']
- name: calls_put_product
  summary: put_product
  internal: true
  inputs: [x, indices, updates]
  lower: put_product(x, indices, updates)
  examples: ['op(floats(3), given([2, 0, 2]), floats(3))', 'op(floats(3), given([2, 0, 2]), floats(3) * [0, 1, 1])']
- name: calls_put_extreme
  summary: put_extreme
  internal: true
  inputs: [x, indices, updates]
  args: {reduction: str}
  lower: put_extreme(x, indices, updates, reduction=reduction)
  examples: ['op(floats(3), given([2, 0, 2]), floats(3), reduction="min")']
- name: calls_segments
  summary: segments
  internal: true
  inputs: [x, ids, count=None]
  args: {how: str, empty: number = None, drops_negative: bool = False}
  lower: segments(x, ids, count, how=how, empty=empty, drops_negative=drops_negative)
  examples: ['op(floats(2, 2, 3), given([[2, -1], [0, 2]]), 4, how="max", empty=0, drops_negative=True)']
- name: calls_without_lone_first
  summary: without_lone_first
  internal: true
  inputs: [x, ids]
  args: {filler: number}
  lower: without_lone_first(x, ids, filler=filler)
  examples: ['op(floats(3), given([0, 1, 1]), filler=1)']
- name: calls_incomplete_gamma
  summary: incomplete_gamma
  internal: true
  inputs: [a, x]
  args: {upper: bool = False}
  lower: incomplete_gamma(a, x, upper=upper)
  examples: ['op(given([0.5, 1.0, 6.0]), floats(2, 3, low=0.5, high=9))', 'op(given([0.5, 1.0, 6.0]), floats(2, 3, low=0.5, high=9), upper=True)']
- name: calls_tally
  summary: tally
  internal: true
  inputs: [indices, weights, length]
  lower: tally(indices, weights, length)
  examples: ['op(given([0, 2, 2, 7]), floats(4), 3)']
- name: calls_hand_on
  summary: hand_on
  internal: true
  inputs: [x]
  lower: hand_on(x)
- name: calls_with_shape
  summary: with_shape
  internal: true
  inputs: [x]
  args: {shape: ints}
  lower: with_shape(x, shape=shape)
  examples: ['op(floats(2, 3), shape=[-1, 3])']
- name: calls_search_sorted
  summary: search_sorted
  internal: true
  inputs: [rows, values]
  args: {right: bool = False}
  lower: search_sorted(rows, values, right=right)
  examples: ['op(tensor([[-1.0, 0.0, 1.0]]), tensor([[0.0, 0.5]]), right=True)']
- name: calls_unravel_index
  summary: unravel_index
  internal: true
  inputs: [indices, sizes]
  lower: unravel_index(indices, sizes)
  examples: ['op(ints(4, low=0, high=6), tensor([2, 3], ''int32''))']
- name: calls_count_by_row
  summary: count_by_row
  internal: true
  inputs: [x, size, weights]
  lower: count_by_row(x, size, weights)
  examples: ['op(ints(2, 5, low=0, high=5), tensor(3), floats(2, 5))']
- name: calls_whole_part
  summary: whole_part
  internal: true
  inputs: [x]
  lower: whole_part(x)
- name: calls_updater_settings
  summary: updater_settings
  internal: true
  inputs: [x, settings...]
  args: {stored: 'floats = []', count: int}
  lower: updater_settings(x, *settings, stored=stored, count=count)
  examples: ['op(floats(2), floats(), floats(1), count=2)']
- name: calls_corrected_rate
  summary: corrected_rate
  internal: true
  inputs: [rate, epsilon]
  lower: corrected_rate(rate, epsilon)
- name: calls_convolve
  summary: convolve
  internal: true
  inputs: [x, w, bias=None]
  args: {strides: ints = None, dilations: ints = None, pads: ints = None, same: bool = False, clamped: bool = False, groups: int = 1}
  lower: convolve(x, w, bias, strides=strides, dilations=dilations, pads=pads, same=same, clamped=clamped, groups=groups)
  examples: ['op(floats(2, 2, 8, open=[0, 2]), floats(3, 2, 3, open=[]), floats(3), strides=[2], pads=[1, 2])', 'op(floats(2, 4, 5, 6, open=[0, 2, 3]), floats(6, 2, 2, 3, open=[]), strides=[2, 1], same=True,
      groups=2)', 'op(floats(2, 2, 7, 6, open=[0, 2, 3]), floats(2, 2, 2, 1), strides=[2, 3], dilations=[2, 1], same=True)', 'op(floats(1, 2, 3, 4, 3), floats(2, 2, 2, 2, 2), floats(2), dilations=[1, 2,
      1])']
- name: calls_convolve_transposed
  summary: convolve_transposed
  internal: true
  inputs: [x, w, bias=None, sizes=None]
  args: {strides: ints = None, dilations: ints = None, pads: ints = None, same: bool = False, clamped: bool = False, groups: int = 1}
  lower: convolve_transposed(x, w, bias, sizes, strides=strides, dilations=dilations, pads=pads, same=same, clamped=clamped, groups=groups)
  examples: ['op(floats(2, 2, 4, open=[0, 2]), floats(2, 3, 3, open=[]), floats(3), [7], strides=[2], pads=[1, 2])', 'op(floats(2, 4, 3, 2, open=[0, 2, 3]), floats(4, 1, 3, 1), floats(2), strides=[2, 3],
      same=True, groups=2)', 'op(floats(1, 2, 2, 3, 2), floats(2, 2, 2, 2, 2), dilations=[1, 2, 1])']
- name: calls_pool
  summary: pool
  internal: true
  inputs: [x]
  args: {kind: str, kernel: ints, strides: ints = None, dilations: ints = None, pads: ints = None, same: bool = False, clamped: bool = False, count_padding: bool = False, p: int = 2}
  lower: pool(x, kind=kind, kernel=kernel, strides=strides, dilations=dilations, pads=pads, same=same, clamped=clamped, count_padding=count_padding, p=p)
  examples: ['op(floats(2, 2, 5, 6, open=[0, 2, 3]), kind="max", kernel=[3, 2], strides=[2, 2], same=True)', 'op(floats(2, 2, 7, open=[0, 2]), kind="max", kernel=[2], strides=[2], dilations=[4], same=True)',
    'op(floats(2, 2, 5, 6, open=[0, 2, 3]), kind="average", kernel=[3, 2], strides=[2, 1], same=True)', 'op(floats(2, 2, 5, 4), kind="average", kernel=[2, 2], dilations=[2, 1], pads=[2, 0, 2, 1], count_padding=True)',
    'op(floats(1, 2, 3, 4, 3), kind="sum", kernel=[2, 2, 2], pads=[1, 0, 0, 1, 0, 0])', 'op(floats(2, 2, 5, 4), kind="pnorm", kernel=[2, 2], p=3)']
- name: calls_enlarge
  summary: enlarge
  internal: true
  inputs: [x]
  args: {factors: ints}
  lower: enlarge(x, factors=factors)
  examples: ['op(floats(2, 2, 3, 2, open=[0, 2]), factors=[2, 3])', 'op(ints(2, 2, 3), factors=[2])']
- name: calls_to_channels_first
  summary: to_channels_first
  internal: true
  inputs: [x]
  args: {last: bool = True}
  lower: to_channels_first(x, last=last)
  examples: ['op(floats(2, 3, 4))']
- name: calls_from_channels_first
  summary: from_channels_first
  internal: true
  inputs: [x]
  args: {last: bool = True}
  lower: from_channels_first(x, last=last)
  examples: ['op(floats(2, 3, 4))']
