# A schema file of version 1 may say {python: module.function} with any of these names.
# Each is listed with the inputs and args that it takes, and with the built-in rule that does its work:
# an op's `lower`, `op/input` for the gradient of an input, or `tf.Name` for a TensorFlow alias.
# That rule stands in for a function that lowering/native no longer has. Never remove a line.
bits.bit_width: {rule: bit_width, takes: [x]}
bits.bitcast: {rule: bitcast, takes: [x, to]}
bits.hamming_distance: {rule: bits_hamming_distance, takes: [x, y]}
bits.shift_left: {rule: shift_bits, takes: [x, count]}
bits.shift_right: {rule: rshift_bits, takes: [x, count]}
blocks.batch_to_space: {rule: batch_to_space_nd, takes: [x, sizes, crops]}
blocks.depth_to_space: {rule: depth_to_space, takes: [x, block, channels_last]}
blocks.enlarge: {rule: enlarge, takes: [x, factors]}
blocks.enlarge_gradient: {rule: enlarge/x, takes: [x, factors, grad]}
blocks.space_to_batch: {rule: space_to_batch_nd, takes: [x, sizes, paddings]}
blocks.space_to_depth: {rule: space_to_depth, takes: [x, block, channels_last]}
boxes.draw: {rule: draw_bounding_boxes, takes: [images, boxes, colours]}
boxes.suppress: {rule: choose_boxes, takes: [boxes, scores, limit, overlap, score]}
boxes.suppress_by_overlaps: {rule: choose_by_overlaps, takes: [overlaps, scores, limit, overlap, score, inclusive]}
boxes.suppress_softly: {rule: choose_boxes_softly, takes: [boxes, scores, limit, overlap, score, sigma]}
cells.lstm_block: {rule: lstmBlock, takes: [max_length, x, c0, h0, w, peephole_i, peephole_f, peephole_o, bias, peephole, layout, forget_bias, clip, order, stop_at_max_length]}
cells.lstm_block_cell: {rule: lstmBlockCell, takes: [x, c0, h0, w, peephole_i, peephole_f, peephole_o, bias, peephole, forget_bias, clip]}
cells.lstm_cell: {rule: lstmCell, takes: [x, h0, c0, w, r, peepholes, projection, bias, peephole, projected, clip, projection_clip, forget_bias]}
cells.lstm_layer: {rule: lstmLayer, takes: [x, w, r, optional, layout, direction, activations, parameters, clip, present, returns]}
cells.sru: {rule: sru, takes: [x, w, bias, c0, mask]}
cells.sru_cell: {rule: sruCell, takes: [x, c0, w, bias]}
colours.adjust_hue: {rule: adjust_hue, takes: [x, amount, stated, axis, tensorflow]}
colours.adjust_saturation: {rule: adjust_saturation, takes: [x, amount, stated, axis, tensorflow]}
colours.hsv_to_rgb: {rule: hsv_to_rgb, takes: [x, axis, tensorflow]}
colours.rgb_to_hsv: {rule: rgb_to_hsv, takes: [x, axis, tensorflow]}
contraction.einsum: {rule: einsum, takes: [xs, equation]}
contraction.tensordot: {rule: tensordot, takes: [x, y, axes]}
control_flow.call: {rule: tf.PartitionedCall, takes: [xs, f]}
control_flow.case: {rule: tf.Case, takes: [index, xs, branches]}
control_flow.conditional: {rule: tf.If, takes: [predicate, xs, then_branch, else_branch]}
control_flow.either: {rule: if, takes: [predicate, xs, if_true, if_false]}
control_flow.repeat: {rule: while, takes: [xs, cond, body, unchanged]}
convolution.convolve: {rule: convolve, takes: [x, w, bias, strides, dilations, pads, same, clamped, groups]}
convolution.convolve_transposed: {rule: convolve_transposed, takes: [x, w, bias, sizes, strides, dilations, pads, same, clamped, groups]}
convolution.transposed_weights_gradient: {rule: convolve_transposed/w, takes: [x, w, grad, strides, dilations, pads, same, clamped, groups]}
convolution.weights_gradient: {rule: convolve/w, takes: [x, w, grad, strides, dilations, pads, same, clamped, groups]}
creation.dtype_limit: {rule: min_max_datatype, takes: [of, is_maximum]}
creation.evenly_spaced: {rule: lin_space, takes: [start, stop, number, ends, count, to]}
creation.eye: {rule: eye, takes: [vectors, sizes, to]}
creation.nd4j_range: {rule: range, takes: [bounds, listed, to]}
creation.onehot: {rule: onehot, takes: [indices, length, on_input, off_input, axis, depth, on_value, off_value, to]}
creation.ragged_range: {rule: tf.RaggedRange, takes: [start, limit, delta, Tsplits]}
creation.steps_up_to: {rule: tf.Range, takes: [start, limit, delta]}
decompositions.cholesky: {rule: cholesky, takes: [x]}
decompositions.lu_factors: {rule: lu_factors, takes: [x]}
decompositions.qr: {rule: qr, takes: [x, full, tensorflow_signs]}
decompositions.ridge: {rule: ridge, takes: [a, b, l2]}
decompositions.solve: {rule: solve, takes: [a, b, adjoint]}
decompositions.triangular_solve: {rule: triangular_solve, takes: [a, b, lower, adjoint]}
elementwise.clip: {rule: ClipByValue, takes: [x, low, high, bounds]}
elementwise.meets_condition: {rule: match_condition_transform, takes: [x, compare, epsilon, mode]}
elementwise.prelu: {rule: prelu, takes: [x, alpha, shared_axes]}
elementwise.quantised: {rule: quantised, takes: [x, low, high, bits, narrow_range, multiplies]}
iterations.singular_values: {rule: singular_values, takes: [x]}
iterations.singular_values_gradient: {rule: singular_values/x, takes: [x, grad]}
iterations.sqrtm: {rule: sqrtm, takes: [x]}
iterations.sqrtm_gradient: {rule: sqrtm/x, takes: [x, grad]}
layers.global_pool: {rule: dl4j_global_pool, takes: [x, mask, kind, axes, p, keep]}
layers.last_step: {rule: dl4j_last_step, takes: [x, mask, axis]}
layers.locally_connected: {rule: dl4j_locally_connected, takes: [x, w, kernel, strides, sizes, by_columns]}
layers.normalized_rnn: {rule: dl4j_normalized_rnn, takes: [x, w, r, bias, gains, h0, mask, activation, reverse]}
layers.recurrent_attention: {rule: dl4j_recurrent_attention, takes: [x, w, r, bias, mask, projections, activation]}
layers.reverse_steps: {rule: dl4j_reverse_steps, takes: [x, mask]}
layers.route: {rule: dl4j_route, takes: [votes, bias, turns]}
layers.stack: {rule: dl4j_stack, takes: [xs, padded_rank]}
layers.thin_mask: {rule: dl4j_thin_mask, takes: [mask, original]}
layout.concat: {rule: concat, takes: [xs, axis, axis_is_last_input]}
layout.expand_dims: {rule: expand_dims, takes: [x, place, axis]}
layout.flatten: {rule: flatten, takes: [xs, order]}
layout.meshgrid: {rule: meshgrid, takes: [xs, cartesian]}
layout.pad: {rule: pad, takes: [x, paddings, filler, mode, value]}
layout.reduction_shape: {rule: evaluate_reduction_shape, takes: [shape, axes, keep, at_least_matrix]}
layout.repeat: {rule: repeat, takes: [x, repeats, axis]}
layout.reshape: {rule: reshape, takes: [x, shape, sizes]}
layout.shapes_of: {rule: shapes_of, takes: [xs, to]}
layout.split: {rule: split, takes: [x, place, count, axis]}
layout.split_v: {rule: split_v, takes: [x, sizes, place, axis]}
layout.squeeze: {rule: squeeze, takes: [x, places, axes]}
layout.tile: {rule: tile, takes: [x, multiples, repeats]}
layout.tile_gradient: {rule: tile/x, takes: [x, multiples, repeats, grad]}
lists.concat: {rule: tf.TensorArrayConcat, takes: [handle, flow]}
lists.create: {rule: tf.TensorArray, takes: [size, element_shape, dtype, dynamic_size, identical_element_shapes]}
lists.gather: {rule: tf.TensorArrayGather, takes: [handle, indices, element_shape, flow]}
lists.nd4j_concat: {rule: stack_list, takes: [handle, flow]}
lists.nd4j_create: {rule: create_list, takes: [size]}
lists.nd4j_gather: {rule: gather_list, takes: [handle, indices, flow]}
lists.nd4j_read: {rule: read_list, takes: [handle, index, flow]}
lists.nd4j_scatter: {rule: scatter_list, takes: [handle, indices, value, flow]}
lists.pop: {rule: tf.TensorListPopBack, takes: [handle]}
lists.push: {rule: tf.TensorListPushBack, takes: [handle, value]}
lists.read: {rule: tf.TensorArrayRead, takes: [handle, index, flow]}
lists.reserve: {rule: tf.TensorListReserve, takes: [element_shape, element_dtype, size]}
lists.resize: {rule: tf.TensorListResize, takes: [handle, size]}
lists.scatter: {rule: tf.TensorArrayScatter, takes: [handle, indices, value, flow]}
lists.scatter_new: {rule: tf.TensorListScatter, takes: [value, indices, size]}
lists.size: {rule: size_list, takes: [handle, flow]}
lists.split: {rule: split_list, takes: [value, lengths, handle, flow]}
lists.stack: {rule: tf.TensorArrayPack, takes: [handle, element_shape, flow]}
lists.unpack: {rule: tf.TensorArrayUnpack, takes: [handle, value]}
lists.unstack: {rule: list_of, takes: [value]}
lists.write: {rule: tensorarraywritev3, takes: [handle, index, value, flow, resize_if_index_out_of_bounds]}
losses.ctc: {rule: ctc_loss, takes: [labels, scores, label_lengths, lengths, blank]}
losses.mean_pairwise_squared_error: {rule: mean_pairwssqerr_loss, takes: [predictions, weights, labels, reduction]}
normalisation.clip_by_global_norm: {rule: clip_by_global_norm, takes: [xs, limit]}
normalisation.fused_batch_norm: {rule: fused_batch_norm, takes: [x, scale, offset, mean, variance, channels_first, training, epsilon, release]}
normalisation.layer_norm: {rule: layer_norm, takes: [x, gain, bias, axes, channels_first]}
normalisation.lrn: {rule: lrn, takes: [x, bias, alpha, beta, depth, axis]}
normalisation.tensorflow_batch_norm: {rule: tf.FusedBatchNorm, takes: [x, scale, offset, mean, variance, epsilon, exponential_avg_factor, data_format, is_training]}
patches.col2im: {rule: col2im, takes: [columns, strides, pads, sizes, dilations]}
patches.dilation: {rule: dilation2d, takes: [x, w, rates, strides, same]}
patches.im2col: {rule: im2col, takes: [x, kernel, strides, pads, dilations, same, value]}
patches.image_patches: {rule: extract_image_patches, takes: [x, kernel, strides, rates, same, centred]}
patches.places_of_maxima: {rule: places_of_maxima, takes: [x, ksize, strides, padding, with_batch]}
picking.choose: {rule: choose, takes: [x, other, mode, compare]}
picking.coordinates: {rule: coordinates, takes: [mask]}
picking.distinct: {rule: distinct, takes: [x, axis, to]}
picking.partition: {rule: dynamic_partition, takes: [x, ids, count]}
picking.positions: {rule: positions, takes: [mask]}
picking.where_np: {rule: where_np, takes: [condition, x, y]}
pooling.pool: {rule: pool, takes: [x, kind, kernel, strides, dilations, pads, same, clamped, count_padding, p]}
pooling.pool_gradient: {rule: pool/x, takes: [x, result, grad, kind, kernel, strides, dilations, pads, same, clamped, count_padding, p]}
primitives.broadcast: {rule: broadcast, takes: [x, shape]}
primitives.chop: {rule: chop, takes: [x, sizes, axis]}
primitives.join_gradient: {rule: join/xs, takes: [xs, axis, grad]}
primitives.pad_with: {rule: pad_with, takes: [x, before, after, value]}
primitives.pad_with_gradient: {rule: pad_with/x, takes: [before, after, grad]}
primitives.pile: {rule: pile, takes: [xs, axis]}
primitives.prod_over_gradient: {rule: prod_over/x, takes: [x, axes, keep, grad]}
primitives.product_gradient_x: {rule: product/x, takes: [x, y, grad]}
primitives.product_gradient_y: {rule: product/y, takes: [x, y, grad]}
primitives.unbroadcast: {rule: unbroadcast, takes: [x, model]}
primitives.unpile: {rule: unpile, takes: [x, axis, count]}
primitives.view: {rule: view, takes: [x, shape]}
ranking.arg_over: {rule: arg_over, takes: [x, axes, keep, smallest, last]}
ranking.argamin: {rule: argamin, takes: [x, axes, keep, to, family]}
ranking.ismax: {rule: ismax, takes: [x, axes, to]}
ranking.percentile: {rule: percentile, takes: [x, percent, rounding, keep, axes]}
ranking.tensorflow_in_top_k: {rule: tf.InTopKV2, takes: [predictions, targets, k]}
ranking.top_k: {rule: top_k, takes: [x, k, integers, ordered]}
recurrence.gru_steps: {rule: gru_steps, takes: [x, w, r, bias, h0, mask, lengths, gate, candidate, reverse]}
recurrence.lstm_steps: {rule: lstm_steps, takes: [x, w, r, bias, peepholes, h0, c0, mask, lengths, order, gate, candidate, output, clip, reverse]}
recurrence.rnn_steps: {rule: rnn_steps, takes: [x, w, r, bias, h0, mask, lengths, activation, reverse]}
reductions.cumprod: {rule: cumprod, takes: [x, exclusive, reverse, axes]}
reductions.cumsum: {rule: cumsum, takes: [x, exclusive, reverse, axes]}
reductions.paired: {rule: paired, takes: [x, y, axes, to, all_pairs]}
resizing.area: {rule: resize_area, takes: [x, size, stated, aligned]}
resizing.bicubic: {rule: sample_cubic, takes: [x, size, grid, slope, exclude_outside]}
resizing.bilinear: {rule: sample_linear, takes: [x, size, grid]}
resizing.crop_and_resize: {rule: crop_and_resize, takes: [x, boxes, indices, size, nearest, outside]}
resizing.filtered: {rule: sample_filtered, takes: [x, size, scale, shift, kernel, antialias, slope]}
resizing.image_resize: {rule: image_resize, takes: [x, size, method, grid, rounding, keep_ratio, antialias, exclude_outside, slope, saved_by]}
resizing.nearest: {rule: sample_nearest, takes: [x, size, grid, rounding]}
sampling.binomial: {rule: distribution_binomial, takes: [trials, p, shape, to]}
sampling.crop: {rule: random_crop, takes: [x, shape]}
sampling.dropped: {rule: dropped, takes: [x, p, filler, rescaled]}
sampling.gamma: {rule: random_gamma, takes: [shape, alpha, rate]}
sampling.multinomial: {rule: random_multinomial, takes: [logits, count, batch_axis, to]}
sampling.normal_noise: {rule: normal_noise, takes: [shape, to]}
sampling.poisson: {rule: random_poisson, takes: [shape, rate, to]}
sampling.truncated_noise: {rule: truncated_noise, takes: [shape, to]}
sampling.uniform_noise: {rule: uniform_noise, takes: [shape, to]}
scatter.points: {rule: scatter_points, takes: [x, indices, updates, how]}
scatter.rows: {rule: scatter_rows, takes: [x, indices, updates, how]}
scatter.segments: {rule: segments, takes: [x, ids, count, how, empty, drops_negative]}
scatter.stitch: {rule: dynamic_stitch, takes: [xs]}
slicing.batched_gather: {rule: tf.GatherV2, takes: [x, indices, axis, batch_dims]}
slicing.block: {rule: slice, takes: [x, begin, size, bounds]}
slicing.reverse: {rule: reverse, takes: [x, places, axes]}
slicing.reverse_flagged: {rule: tf.Reverse, takes: [x, flags]}
slicing.roll: {rule: roll, takes: [x, shifts, places, shift, axes]}
slicing.strided_slice: {rule: strided_slice, takes: [x, begin, end, strides, begin_mask, ellipsis_mask, end_mask, new_axis_mask, shrink_axis_mask, bounds]}
slicing.view_of: {rule: create_view, takes: [x, codes]}
special.betainc: {rule: betainc, takes: [a, b, x]}
special.digamma: {rule: digamma, takes: [x]}
special.erfc: {rule: erfc, takes: [x]}
special.incomplete_gamma: {rule: incomplete_gamma, takes: [a, x, upper]}
special.lgamma: {rule: lgamma, takes: [x]}
special.polygamma: {rule: polygamma, takes: [n, x]}
special.truncated_igamma: {rule: igamma, takes: [a, x]}
special.zeta: {rule: zeta, takes: [s, q]}
statistics.bincount: {rule: bincount, takes: [x, others, shortest, longest, to]}
statistics.confusion_matrix: {rule: confusion_matrix, takes: [labels, predictions, weights, classes, to, release]}
statistics.histogram_fixed_width: {rule: histogram_fixed_width, takes: [x, limits, count, bins]}
tensorflow.unravel_index: {rule: unravel_index, takes: [indices, sizes]}
tensorflow.with_shape: {rule: with_shape, takes: [x, shape]}
updaters.settings: {rule: updater_settings, takes: [x, settings, stored, count]}
window_forms.stored_convolution: {rule: stored_convolution, takes: [x, w, bias, shape, kind, window, channels_last, layout]}
window_forms.tensorflow_convolution: {rule: tensorflow_convolution, takes: [x, w, shape, kind, strides, dilations, padding, explicit, data_format]}
window_forms.tensorflow_pooling: {rule: tensorflow_pooling, takes: [x, kind, ksize, strides, padding, explicit, data_format]}
