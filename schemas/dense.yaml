# Dense layers and attention. Attention keeps features before time: [batch, features, steps].
version: 1
ops:
  - name: biasadd
    aliases: [bias_add]
    summary: x plus a bias for each channel
    ids: {custom: -5359834205960882260}
    inputs: [x, bias]
    args:
      channels_first: bool = bArgs[0] | False -- whether the channels are the second axis, not the last
    tensorflow:
      - BiasAdd(x, bias, *, data_format="NHWC"): biasadd(x, bias, channels_first=data_format[:2] == "NC")
      - BiasAddV1
    onnx: BiasAdd
    lower: x + along_axis(bias, x, axis=1 if channels_first else -1)
    examples: ["op(floats(2, 3), floats(3))", "op(floats(2, 3, 2, 2), floats(3), channels_first=True)"]

  - name: xw_plus_b
    summary: x @ weights + bias
    ids: {custom: 8711866917621954739}
    inputs: [x, weights, bias]
    args:
      transposed: int = iArgs[0] | 0 -- 1 if the weights are stored as [out, in]
    tensorflow: null
    onnx: null
    lower: x @ like(swap_last(weights) if transposed == 1 else weights, x) + bias
    examples: ["op(floats(2, 3), floats(3, 4), floats(4))", "op(floats(2, 3), floats(4, 3), floats(4), transposed=1)"]

  - name: relu_layer
    summary: max(x @ weights + bias, cutoff)
    ids: {custom: 6742113849298572295}
    inputs: [x, weights, bias]
    args:
      cutoff: float = tArgs[0] | 0 -- the lower bound of the result
    tensorflow: null
    onnx: null
    lower: maximum(xw_plus_b(x, weights, bias), cutoff)
    examples: ["op(floats(2, 3), floats(3, 4), floats(4))", "op(floats(2, 3), floats(3, 4), floats(4), cutoff=0.5)"]

  - name: dot_product_attention
    summary: values weighted by the softmax of the keys' products with each query
    ids: {custom: -7884221001695008277}
    inputs: [queries, keys, values, mask=None]
    args: &attention
      scaled: bool = iArgs[0] | True -- whether the products are divided by the square root of the keys' size
      with_weights: bool = iArgs[1] | False -- whether the attention weights are a second output
    tensorflow: null
    onnx: null
    # The keys go on the last axis, where a softmax is fastest.
    lower: |
      products = swap_last(queries) @ keys
      scores = products / sqrt(like(dim(keys, -2), keys)) if scaled else products
      weights = swap_last(softmax(scores if mask is None else scores + attention_penalty(mask, keys)))
      (values @ weights, weights) if with_weights else values @ weights
    notes:
      - The mask, [batch, key steps], takes 1e9 off the scores where it is 0. So a row that is all masked is not zero.
    examples:
      - op(floats(2, 3, 2), floats(2, 3, 4), floats(2, 2, 4), given([[1, 1, 0, 1], [1, 0, 0, 1]]))
      - op(floats(2, 2, 3, 2), floats(2, 2, 3, 4), floats(2, 2, 1, 4), scaled=False, with_weights=True)

  - name: attention_penalty
    summary: what a mask [batch, key steps] adds to the scores, in the dtype and rank of the keys
    internal: true
    inputs: [mask, keys]
    lower: |
      steps = view(like(mask, keys), [dim(mask, 0)] + [1] * (ndim(keys) - 2) + [dim(mask, 1)])
      (steps - 1) * least(1e9, highest(keys) / 2)
    examples: ["op(floats(2, 4), floats(2, 3, 4))"]

  - name: project_heads
    summary: "[batch, features, steps] through weights [heads, size, features], giving [batch, heads, size, steps]"
    internal: true
    inputs: [x, weights]
    lower: |
      projected = view(weights, [prod(dims(weights, [0, 1])), dim(weights, 2)]) @ x
      view(projected, [dim(x, 0)] + dims(weights, [0, 1]) + [dim(x, 2)])
    examples: ["op(floats(2, 3, 4), floats(2, 2, 3))"]

  - name: multi_head_dot_product_attention
    summary: dot_product_attention on a projection for each head, then a projection of the joined heads
    ids: {custom: -7350785172298388981}
    inputs: [queries, keys, values, wq, wk, wv, wo, mask=None]
    args: *attention
    tensorflow: null
    onnx: null
    lower: |
      projected = [project_heads(queries, wq), project_heads(keys, wk), project_heads(values, wv)]
      heads = dot_product_attention(*projected, mask, scaled=scaled, with_weights=True)
      out = swap_last(wo) @ view(heads[0], [dim(queries, 0), dim(wo, 0), dim(queries, 2)])
      (out, heads[1]) if with_weights else out
    examples:
      - op(floats(2, 3, 2), floats(2, 3, 3), floats(2, 1, 3), floats(2, 2, 3), floats(2, 2, 3), floats(2, 2, 1), floats(4, 3))
