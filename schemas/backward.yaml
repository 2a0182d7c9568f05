# ND4J's backward ops. It adds them to the gradient graph that it builds for training, which the converter does not need:
# every gradient comes from the forward op's own rule, and many of ND4J's are wrong.
version: 1
ops:
  - name: absolute_difference_loss_grad
    summary: the backward pass of absolute_difference_loss
    <<: &backward {ids: {custom: -491876736545603455}, tensorflow: null, onnx: null}
    unsupported: it is a training op; --gradient-of derives the gradient from absolute_difference_loss
  - name: add_bp
    summary: the backward pass of add
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from add
  - name: batchnorm_bp
    summary: the backward pass of batchnorm
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from batchnorm
  - name: biasadd_bp
    aliases: [BiasAddGrad]
    summary: the backward pass of biasadd
    <<: *backward
    onnx: BiasAddGrad
    unsupported: it is a training op; --gradient-of derives the gradient from biasadd
  - name: clipbynorm_bp
    summary: the backward pass of clipbynorm
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from clipbynorm
  - name: concat_bp
    summary: the backward pass of concat
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from concat
  - name: conv1d_bp
    summary: the backward pass of conv1d
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from conv1d
  - name: conv2d_bp
    summary: the backward pass of conv2d
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from conv2d
  - name: conv3dnew_bp
    summary: the backward pass of conv3dnew
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from conv3dnew
  - name: cosine_distance_loss_grad
    summary: the backward pass of cosine_distance_loss
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from cosine_distance_loss
  - name: crelu_bp
    summary: the backward pass of crelu
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from crelu
  - name: ctc_loss_grad
    summary: the backward pass of ctc_loss
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from ctc_loss
  - name: cube_bp
    summary: the backward pass of cube
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from cube
  - name: cumprod_bp
    summary: the backward pass of cumprod
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from cumprod
  - name: cumsum_bp
    summary: the backward pass of cumsum
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from cumsum
  - name: deconv2d_bp
    summary: the backward pass of deconv2d
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from deconv2d
  - name: deconv3d_bp
    summary: the backward pass of deconv3d
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from deconv3d
  - name: depthwise_conv2d_bp
    summary: the backward pass of depthwise_conv2d
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from depthwise_conv2d
  - name: divide_bp
    summary: the backward pass of divide
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from divide
  - name: dot_product_attention_bp
    summary: the backward pass of dot_product_attention
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from dot_product_attention
  - name: dynamic_partition_bp
    summary: the backward pass of dynamic_partition
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from dynamic_partition
  - name: elu_bp
    summary: the backward pass of elu
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from elu
  - name: floordiv_bp
    summary: the backward pass of floordiv
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from floordiv
  - name: floormod_bp
    summary: the backward pass of floormod
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from floormod
  - name: gru_bp
    summary: the backward pass of gru
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from gru
  - name: hardsigmoid_bp
    summary: the backward pass of hard_sigmoid
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from hard_sigmoid
  - name: hardtanh_bp
    summary: the backward pass of hardtanh
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from hardtanh
  - name: hinge_loss_grad
    summary: the backward pass of hinge_loss
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from hinge_loss
  - name: huber_loss_grad
    summary: the backward pass of huber_loss
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from huber_loss
  - name: im2col_bp
    summary: the backward pass of im2col
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from im2col
  - name: layer_norm_bp
    summary: the backward pass of layer_norm
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from layer_norm
  - name: log_loss_grad
    summary: the backward pass of log_loss
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from log_loss
  - name: log_poisson_loss_grad
    summary: the backward pass of log_poisson_loss
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from log_poisson_loss
  - name: log_softmax_bp
    summary: the backward pass of log_softmax
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from log_softmax
  - name: lrelu_bp
    summary: the backward pass of leakyrelu
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from leakyrelu
  - name: lrn_bp
    summary: the backward pass of lrn
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from lrn
  - name: lstmLayer_bp
    summary: the backward pass of lstmLayer
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from lstmLayer
  - name: matmul_bp
    summary: the backward pass of matmul
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from matmul
  - name: maximum_bp
    summary: the backward pass of maximum
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from maximum
  - name: mean_pairwssqerr_loss_grad
    summary: the backward pass of mean_pairwssqerr_loss
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from mean_pairwssqerr_loss
  - name: mean_sqerr_loss_grad
    summary: the backward pass of mean_sqerr_loss
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from mean_sqerr_loss
  - name: mergeadd_bp
    summary: the backward pass of mergeadd
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from mergeadd
  - name: mergeavg_bp
    summary: the backward pass of mergeavg
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from mergeavg
  - name: mergemax_bp
    summary: the backward pass of mergemax
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from mergemax
  - name: mod_bp
    summary: the backward pass of mod
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from mod
  - name: multi_head_dot_product_attention_bp
    summary: the backward pass of multi_head_dot_product_attention
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from multi_head_dot_product_attention
  - name: multiply_bp
    summary: the backward pass of multiply
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from multiply
  - name: pooling3dpool3dnew_bp
    summary: the backward pass of maxpool3dnew or avgpool3dnew
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from maxpool3dnew or avgpool3dnew
  - name: Pow_bp
    summary: the backward pass of Pow
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from Pow
  - name: prelu_bp
    summary: the backward pass of prelu
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from prelu
  - name: rationaltanh_bp
    summary: the backward pass of rational_tanh
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from rational_tanh
  - name: rectifiedtanh_bp
    summary: the backward pass of rectified_tanh
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from rectified_tanh
  - name: reduce_dot_bp
    summary: the backward pass of dot
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from dot
  - name: reduce_max_bp
    summary: the backward pass of reduce_max
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from reduce_max
  - name: reduce_mean_bp
    summary: the backward pass of reduce_mean
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from reduce_mean
  - name: reduce_min_bp
    summary: the backward pass of reduce_min
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from reduce_min
  - name: reduce_norm1_bp
    summary: the backward pass of reduce_norm1
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from reduce_norm1
  - name: reduce_norm2_bp
    summary: the backward pass of reduce_norm2
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from reduce_norm2
  - name: reduce_norm_max_bp
    summary: the backward pass of reduce_normmax
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from reduce_normmax
  - name: reduce_prod_bp
    summary: the backward pass of reduce_prod
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from reduce_prod
  - name: reduce_sqnorm_bp
    summary: the backward pass of reduce_sqnorm
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from reduce_sqnorm
  - name: reduce_stdev_bp
    summary: the backward pass of std
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from std
  - name: reduce_sum_bp
    summary: the backward pass of reduce_sum
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from reduce_sum
  - name: reduce_variance_bp
    summary: the backward pass of var
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from var
  - name: relu6_bp
    summary: the backward pass of relu6
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from relu6
  - name: relu_bp
    aliases: [ReluGrad]
    summary: the backward pass of relu
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from relu
  - name: reverse_bp
    summary: the backward pass of reverse
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from reverse
  - name: reversedivide_bp
    summary: the backward pass of reversedivide
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from reversedivide
  - name: reversesubtract_bp
    summary: the backward pass of reversesubtract
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from reversesubtract
  - name: sconv2d_bp
    summary: the backward pass of sconv2d
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from sconv2d
  - name: segment_max_bp
    summary: the backward pass of segment_max
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from segment_max
  - name: segment_mean_bp
    summary: the backward pass of segment_mean
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from segment_mean
  - name: segment_min_bp
    summary: the backward pass of segment_min
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from segment_min
  - name: segment_prod_bp
    summary: the backward pass of segment_prod
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from segment_prod
  - name: segment_sum_bp
    summary: the backward pass of segment_sum
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from segment_sum
  - name: selu_bp
    summary: the backward pass of selu
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from selu
  - name: sigm_cross_entropy_loss_grad
    summary: the backward pass of sigm_cross_entropy_loss
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from sigm_cross_entropy_loss
  - name: slice_bp
    summary: the backward pass of slice
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from slice
  - name: softmax_cross_entropy_loss_grad
    summary: the backward pass of softmax_cross_entropy_loss
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from softmax_cross_entropy_loss
  - name: softmax_cross_entropy_loss_with_logits_grad
    summary: the backward pass of softmax_cross_entropy_loss_with_logits
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from softmax_cross_entropy_loss_with_logits
  - name: softplus_bp
    aliases: [SoftplusGrad]
    summary: the backward pass of softplus
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from softplus
  - name: softsign_bp
    aliases: [SoftsignGrad]
    summary: the backward pass of softsign
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from softsign
  - name: somepoolingpool2d_bp
    summary: the backward pass of maxpool2d, avgpool2d or pnormpool2d
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from maxpool2d, avgpool2d or pnormpool2d
  - name: sparse_softmax_cross_entropy_loss_with_logits_grad
    summary: the backward pass of sparse_softmax_cross_entropy_loss_with_logits
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from sparse_softmax_cross_entropy_loss_with_logits
  - name: squaredsubtract_bp
    summary: the backward pass of squaredsubtract
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from squaredsubtract
  - name: standardize_bp
    summary: the backward pass of standardize
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from standardize
  - name: strided_slice_bp
    summary: the backward pass of strided_slice
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from strided_slice
  - name: subtract_bp
    summary: the backward pass of subtract
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from subtract
  - name: tensormmul_bp
    summary: the backward pass of tensordot
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from tensordot
  - name: thresholdedrelu_bp
    summary: the backward pass of thresholdedrelu
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from thresholdedrelu
  - name: tile_bp
    summary: the backward pass of tile
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from tile
  - name: triu_bp
    summary: the backward pass of triu
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from triu
  - name: unsorted_segment_max_bp
    summary: the backward pass of unsorted_segment_max
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from unsorted_segment_max
  - name: unsorted_segment_mean_bp
    summary: the backward pass of unsorted_segment_mean
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from unsorted_segment_mean
  - name: unsorted_segment_min_bp
    summary: the backward pass of unsorted_segment_min
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from unsorted_segment_min
  - name: unsorted_segment_prod_bp
    summary: the backward pass of unsorted_segment_prod
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from unsorted_segment_prod
  - name: unsorted_segment_sqrt_n_bp
    summary: the backward pass of unsorted_segment_sqrt_n
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from unsorted_segment_sqrt_n
  - name: unsorted_segment_sum_bp
    summary: the backward pass of unsorted_segment_sum
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from unsorted_segment_sum
  - name: upsampling2d_bp
    aliases: [upsampling_bp]
    summary: the backward pass of upsampling2d
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from upsampling2d
  - name: upsampling3d_bp
    summary: the backward pass of upsampling3d
    <<: *backward
    unsupported: it is a training op; --gradient-of derives the gradient from upsampling3d
