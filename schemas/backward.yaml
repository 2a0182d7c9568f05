# ND4J's backward ops. It adds them to the gradient graph that it builds for training, which the converter does not need:
# every gradient comes from the forward op's own rule, and many of ND4J's are wrong.
version: 1
ops:
  - name: absolute_difference_loss_grad
    summary: the backward pass of absolute_difference_loss
    ids: {custom: -491876736545603455}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from absolute_difference_loss
  - name: add_bp
    summary: the backward pass of add
    ids: {custom: 6348997520921298243}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from add
  - name: batchnorm_bp
    summary: the backward pass of batchnorm
    ids: {custom: 4313379186275327348}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from batchnorm
  - name: biasadd_bp
    aliases: [BiasAddGrad]
    summary: the backward pass of biasadd
    ids: {custom: -4265524165579238541}
    tensorflow: null
    onnx: BiasAddGrad
    unsupported: it is a training op; --gradient-of derives the gradient from biasadd
  - name: clipbynorm_bp
    summary: the backward pass of clipbynorm
    ids: {custom: -4070021459586882816}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from clipbynorm
  - name: concat_bp
    summary: the backward pass of concat
    ids: {custom: -793069020373735022}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from concat
  - name: conv1d_bp
    summary: the backward pass of conv1d
    ids: {custom: 1026124797898409877}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from conv1d
  - name: conv2d_bp
    summary: the backward pass of conv2d
    ids: {custom: -8365086728038655116}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from conv2d
  - name: conv3dnew_bp
    summary: the backward pass of conv3dnew
    ids: {custom: 6705997753743511412}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from conv3dnew
  - name: cosine_distance_loss_grad
    summary: the backward pass of cosine_distance_loss
    ids: {custom: 2373959937923540503}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from cosine_distance_loss
  - name: crelu_bp
    summary: the backward pass of crelu
    ids: {custom: -726381336467228388}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from crelu
  - name: ctc_loss_grad
    summary: the backward pass of ctc_loss
    ids: {custom: 6005731785717631057}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from ctc_loss
  - name: cube_bp
    summary: the backward pass of cube
    ids: {custom: -1041849532301946913}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from cube
  - name: cumprod_bp
    summary: the backward pass of cumprod
    ids: {custom: -4143516866722601888}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from cumprod
  - name: cumsum_bp
    summary: the backward pass of cumsum
    ids: {custom: 402492503940040574}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from cumsum
  - name: deconv2d_bp
    summary: the backward pass of deconv2d
    ids: {custom: -9164338789076750687}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from deconv2d
  - name: deconv3d_bp
    summary: the backward pass of deconv3d
    ids: {custom: -7075472205771158363}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from deconv3d
  - name: depthwise_conv2d_bp
    summary: the backward pass of depthwise_conv2d
    ids: {custom: -1016317119315263670}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from depthwise_conv2d
  - name: divide_bp
    summary: the backward pass of divide
    ids: {custom: 5320630687565048015}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from divide
  - name: dot_product_attention_bp
    summary: the backward pass of dot_product_attention
    ids: {custom: -4353642651653946220}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from dot_product_attention
  - name: dynamic_partition_bp
    summary: the backward pass of dynamic_partition
    ids: {custom: -9098924033440641905}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from dynamic_partition
  - name: elu_bp
    summary: the backward pass of elu
    ids: {custom: 9149272714327372958}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from elu
  - name: floordiv_bp
    summary: the backward pass of floordiv
    ids: {custom: -2646858067686121878}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from floordiv
  - name: floormod_bp
    summary: the backward pass of floormod
    ids: {custom: -9131805203059636057}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from floormod
  - name: gru_bp
    summary: the backward pass of gru
    ids: {custom: -8024378125100834338}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from gru
  - name: hardsigmoid_bp
    summary: the backward pass of hard_sigmoid
    ids: {custom: 1050995529234135307}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from hard_sigmoid
  - name: hardtanh_bp
    summary: the backward pass of hardtanh
    ids: {custom: -6315348508998712524}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from hardtanh
  - name: hinge_loss_grad
    summary: the backward pass of hinge_loss
    ids: {custom: 6751411178118273950}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from hinge_loss
  - name: huber_loss_grad
    summary: the backward pass of huber_loss
    ids: {custom: -5094216328148101818}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from huber_loss
  - name: im2col_bp
    summary: the backward pass of im2col
    ids: {custom: 7319472681408610437}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from im2col
  - name: layer_norm_bp
    summary: the backward pass of layer_norm
    ids: {custom: 7749238867968230169}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from layer_norm
  - name: log_loss_grad
    summary: the backward pass of log_loss
    ids: {custom: -423629150925705718}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from log_loss
  - name: log_poisson_loss_grad
    summary: the backward pass of log_poisson_loss
    ids: {custom: -5198539933863474088}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from log_poisson_loss
  - name: log_softmax_bp
    summary: the backward pass of log_softmax
    ids: {custom: 2745840608842644786}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from log_softmax
  - name: lrelu_bp
    summary: the backward pass of leakyrelu
    ids: {custom: 1417652461697103725}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from leakyrelu
  - name: lrn_bp
    summary: the backward pass of lrn
    ids: {custom: 3898834560381716137}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from lrn
  - name: lstmLayer_bp
    summary: the backward pass of lstmLayer
    ids: {custom: 2813132315964524712}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from lstmLayer
  - name: matmul_bp
    summary: the backward pass of matmul
    ids: {custom: -7472539196339179586}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from matmul
  - name: maximum_bp
    summary: the backward pass of maximum
    ids: {custom: -1970737574790524432}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from maximum
  - name: mean_pairwssqerr_loss_grad
    summary: the backward pass of mean_pairwssqerr_loss
    ids: {custom: 7959769480280444428}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from mean_pairwssqerr_loss
  - name: mean_sqerr_loss_grad
    summary: the backward pass of mean_sqerr_loss
    ids: {custom: 333466967809419142}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from mean_sqerr_loss
  - name: mergeadd_bp
    summary: the backward pass of mergeadd
    ids: {custom: -7348274416459750218}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from mergeadd
  - name: mergeavg_bp
    summary: the backward pass of mergeavg
    ids: {custom: 4523455322958727489}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from mergeavg
  - name: mergemax_bp
    summary: the backward pass of mergemax
    ids: {custom: -8122856866793670644}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from mergemax
  - name: mod_bp
    summary: the backward pass of mod
    ids: {custom: -2145136533217636125}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from mod
  - name: multi_head_dot_product_attention_bp
    summary: the backward pass of multi_head_dot_product_attention
    ids: {custom: -8946061417641447756}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from multi_head_dot_product_attention
  - name: multiply_bp
    summary: the backward pass of multiply
    ids: {custom: 7157437780130217790}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from multiply
  - name: pooling3dpool3dnew_bp
    summary: the backward pass of maxpool3dnew or avgpool3dnew
    ids: {custom: null}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from maxpool3dnew or avgpool3dnew
  - name: Pow_bp
    summary: the backward pass of Pow
    ids: {custom: 1694446072664024973}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from Pow
  - name: prelu_bp
    summary: the backward pass of prelu
    ids: {custom: 1111336180439356377}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from prelu
  - name: rationaltanh_bp
    summary: the backward pass of rational_tanh
    ids: {custom: 5017928273415410517}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from rational_tanh
  - name: rectifiedtanh_bp
    summary: the backward pass of rectified_tanh
    ids: {custom: 6997398443334789339}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from rectified_tanh
  - name: reduce_dot_bp
    summary: the backward pass of dot
    ids: {custom: 1858769241435772263}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from dot
  - name: reduce_max_bp
    summary: the backward pass of reduce_max
    ids: {custom: 609898317509846136}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from reduce_max
  - name: reduce_mean_bp
    summary: the backward pass of reduce_mean
    ids: {custom: 9069226626277924062}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from reduce_mean
  - name: reduce_min_bp
    summary: the backward pass of reduce_min
    ids: {custom: 3882700168050327930}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from reduce_min
  - name: reduce_norm1_bp
    summary: the backward pass of reduce_norm1
    ids: {custom: -5077598160562836854}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from reduce_norm1
  - name: reduce_norm2_bp
    summary: the backward pass of reduce_norm2
    ids: {custom: -1542551227073827837}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from reduce_norm2
  - name: reduce_norm_max_bp
    summary: the backward pass of reduce_normmax
    ids: {custom: 6315877815541580892}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from reduce_normmax
  - name: reduce_prod_bp
    summary: the backward pass of reduce_prod
    ids: {custom: 52634564215454024}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from reduce_prod
  - name: reduce_sqnorm_bp
    summary: the backward pass of reduce_sqnorm
    ids: {custom: -3843734265847662355}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from reduce_sqnorm
  - name: reduce_stdev_bp
    summary: the backward pass of std
    ids: {custom: 4118396445515029871}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from std
  - name: reduce_sum_bp
    summary: the backward pass of reduce_sum
    ids: {custom: 7884582012829134262}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from reduce_sum
  - name: reduce_variance_bp
    summary: the backward pass of var
    ids: {custom: 6716129580159099209}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from var
  - name: relu6_bp
    summary: the backward pass of relu6
    ids: {custom: 3947737711473731584}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from relu6
  - name: relu_bp
    aliases: [ReluGrad]
    summary: the backward pass of relu
    ids: {custom: 7252337485017598301}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from relu
  - name: reverse_bp
    summary: the backward pass of reverse
    ids: {custom: 7002890497236893099}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from reverse
  - name: reversedivide_bp
    summary: the backward pass of reversedivide
    ids: {custom: 2572788237391900367}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from reversedivide
  - name: reversesubtract_bp
    summary: the backward pass of reversesubtract
    ids: {custom: -3643018991616969280}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from reversesubtract
  - name: sconv2d_bp
    summary: the backward pass of sconv2d
    ids: {custom: -149467639544868552}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from sconv2d
  - name: segment_max_bp
    summary: the backward pass of segment_max
    ids: {custom: 3085956692538468273}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from segment_max
  - name: segment_mean_bp
    summary: the backward pass of segment_mean
    ids: {custom: 3126299870119334895}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from segment_mean
  - name: segment_min_bp
    summary: the backward pass of segment_min
    ids: {custom: 4332344915710037219}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from segment_min
  - name: segment_prod_bp
    summary: the backward pass of segment_prod
    ids: {custom: -5212526531531431743}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from segment_prod
  - name: segment_sum_bp
    summary: the backward pass of segment_sum
    ids: {custom: -6629784456561111593}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from segment_sum
  - name: selu_bp
    summary: the backward pass of selu
    ids: {custom: 4895857993632837746}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from selu
  - name: sigm_cross_entropy_loss_grad
    summary: the backward pass of sigm_cross_entropy_loss
    ids: {custom: -1742151595060718850}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from sigm_cross_entropy_loss
  - name: slice_bp
    summary: the backward pass of slice
    ids: {custom: 285848200275936898}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from slice
  - name: softmax_cross_entropy_loss_grad
    summary: the backward pass of softmax_cross_entropy_loss
    ids: {custom: -7549702391617230039}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from softmax_cross_entropy_loss
  - name: softmax_cross_entropy_loss_with_logits_grad
    summary: the backward pass of softmax_cross_entropy_loss_with_logits
    ids: {custom: 543348784331918490}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from softmax_cross_entropy_loss_with_logits
  - name: softplus_bp
    aliases: [SoftplusGrad]
    summary: the backward pass of softplus
    ids: {custom: -2113365506972742851}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from softplus
  - name: softsign_bp
    aliases: [SoftsignGrad]
    summary: the backward pass of softsign
    ids: {custom: 8337564659266923370}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from softsign
  - name: somepoolingpool2d_bp
    summary: the backward pass of maxpool2d, avgpool2d or pnormpool2d
    ids: {custom: null}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from maxpool2d, avgpool2d or pnormpool2d
  - name: sparse_softmax_cross_entropy_loss_with_logits_grad
    summary: the backward pass of sparse_softmax_cross_entropy_loss_with_logits
    ids: {custom: 7598297093062910622}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from sparse_softmax_cross_entropy_loss_with_logits
  - name: squaredsubtract_bp
    summary: the backward pass of squaredsubtract
    ids: {custom: -2499029298355809661}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from squaredsubtract
  - name: standardize_bp
    summary: the backward pass of standardize
    ids: {custom: -3902398042928989308}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from standardize
  - name: strided_slice_bp
    summary: the backward pass of strided_slice
    ids: {custom: -2194763240102979462}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from strided_slice
  - name: subtract_bp
    summary: the backward pass of subtract
    ids: {custom: -505615529529540672}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from subtract
  - name: tensormmul_bp
    summary: the backward pass of tensordot
    ids: {custom: 1876211301690556216}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from tensordot
  - name: thresholdedrelu_bp
    summary: the backward pass of thresholdedrelu
    ids: {custom: -4737285529942729046}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from thresholdedrelu
  - name: tile_bp
    summary: the backward pass of tile
    ids: {custom: 4209895335704291183}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from tile
  - name: triu_bp
    summary: the backward pass of triu
    ids: {custom: 2798655261755304569}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from triu
  - name: unsorted_segment_max_bp
    summary: the backward pass of unsorted_segment_max
    ids: {custom: -6274882852551700452}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from unsorted_segment_max
  - name: unsorted_segment_mean_bp
    summary: the backward pass of unsorted_segment_mean
    ids: {custom: 7807138262720163642}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from unsorted_segment_mean
  - name: unsorted_segment_min_bp
    summary: the backward pass of unsorted_segment_min
    ids: {custom: -6457098970283197986}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from unsorted_segment_min
  - name: unsorted_segment_prod_bp
    summary: the backward pass of unsorted_segment_prod
    ids: {custom: -7353394181079843748}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from unsorted_segment_prod
  - name: unsorted_segment_sqrt_n_bp
    summary: the backward pass of unsorted_segment_sqrt_n
    ids: {custom: 5538652753733340015}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from unsorted_segment_sqrt_n
  - name: unsorted_segment_sum_bp
    summary: the backward pass of unsorted_segment_sum
    ids: {custom: 21705231051637154}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from unsorted_segment_sum
  - name: upsampling2d_bp
    aliases: [upsampling_bp]
    summary: the backward pass of upsampling2d
    ids: {custom: -2150695128918451086}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from upsampling2d
  - name: upsampling3d_bp
    summary: the backward pass of upsampling3d
    ids: {custom: -9200063260292386354}
    tensorflow: null
    onnx: null
    unsupported: it is a training op; --gradient-of derives the gradient from upsampling3d
