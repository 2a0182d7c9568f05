# Steps of algorithms that DL4J runs outside any graph, and classes that only mark something.
version: 1
ops:
  # --- t-SNE

  - name: barnes_gains
    summary: t-SNE's gains, raised where the gradient and the last step differ in sign and lowered elsewhere
    ids: {custom: -5260300046878059421}
    inputs: [gains, slope, step]
    tensorflow: null
    onnx: null
    lower: maximum(where(sign(slope) != sign(step), gains + 0.2, gains * 0.8), 0.01)

  - name: barnes_edge_forces
    summary: t-SNE's attraction on each point, along the edges of a matrix in compressed rows
    ids: {custom: -4262373872110469259}
    inputs: [row_starts, columns, weights, points]
    args:
      count: int = iArgs[0] -- the number of points
    tensorflow: null
    onnx: null
    lower: |
      starts = narrow(view(tensor(row_starts, "int64"), [-1]), 0, count + 1)
      first, last = take(starts, 0), take(starts, count)
      marks = put_sum(full_like(starts, 1), starts - first, last - first + 1)
      rows = narrow(running_sum(marks), 0, -1) - 1
      gaps = take(points, rows) - take(points, narrow(view(columns, [-1]), first, last))
      strengths = narrow(view(weights, [-1, 1]), first, last) / (1 + sum_over(gaps * gaps, axes=[1], keep=True))
      put_sum(gaps * strengths, rows, dim(points, 0))
    examples: ["op(given([0, 2, 2, 3]), given([1, 2, 0]), floats(3), floats(3, 2), count=3)"]

  - name: barnes_symmetrized
    summary: t-SNE's sparse matrix of similarities, averaged with its transpose
    ids: {custom: -6728658866743658129}
    tensorflow: null
    onnx: null
    unsupported: the order of the result's entries is that of ND4J's own insertion loop, which no ONNX op follows

  - name: cell_contains
    summary: whether a point is within a width of a centre, on each of the first so many axes
    ids: {custom: -4822330734002524641}
    inputs: [centre, width, point]
    args:
      count: int = iArgs[0] -- the number of axes to compare
    tensorflow: null
    onnx: null
    lower: |
      outside = view((centre - width > point) | (centre + width < point), [-1])
      sum_over(tensor(narrow(outside, 0, count), "int64")) == 0
    gradient: zero
    examples: ["op(floats(3), floats(3), floats(3), count=2)"]

  # --- Word2vec

  - name: cbow
    summary: a training step of word2vec's continuous bag of words
    ids: {custom: 7480327069310043912}
    tensorflow: null
    onnx: null
    unsupported: &in_place it trains by changing its inputs in place, and an ONNX graph cannot change its inputs

  - name: skipgram
    summary: a training step of word2vec's skip-gram
    ids: {custom: 573892945864972464}
    tensorflow: null
    onnx: null
    unsupported: *in_place

  # --- Compressing updates for distributed training

  - name: encode_threshold
    summary: the places and signs of the updates beyond a threshold
    ids: {custom: 9031881706726926920}
    tensorflow: null
    onnx: null
    unsupported: &encodes it writes a message for ND4J's distributed training, and changes the updates in place

  - name: encode_bitmap
    summary: a bitmap of the updates beyond a threshold
    ids: {custom: -6846202666055847465}
    tensorflow: null
    onnx: null
    unsupported: *encodes

  - name: decode_threshold
    summary: updates with a message from encode_threshold added
    ids: {custom: -1661039731883687220}
    tensorflow: null
    onnx: null
    unsupported: &decodes it reads a message of ND4J's distributed training into an array in place

  - name: decode_bitmap
    summary: updates with a message from encode_bitmap added
    ids: {custom: -480582120835448245}
    tensorflow: null
    onnx: null
    unsupported: *decodes

  # --- Text

  - name: compat_string_split
    summary: strings split at a delimiter, as the indices and values of a sparse tensor
    ids: {custom: -2851639876974362047}
    tensorflow: null
    onnx: null
    unsupported: it works on strings, and the converter's rules work on numbers and booleans only

  # --- Markers

  - name: ExternalErrorsFn
    summary: marks the variables whose gradients a caller will supply
    ids: {logic: null}
    tensorflow: null
    onnx: null
    unsupported: it computes nothing and only steers ND4J's training; --feed-gradient does the same for a converted model

  - name: gradientbackwards
    summary: marks the start of a backward pass
    ids: {custom: null}
    tensorflow: null
    onnx: null
    unsupported: it is a marker in ND4J's gradient graph, with no kernel

  - name: grid_free
    summary: a batch of legacy ops for one CUDA launch
    tensorflow: null
    onnx: null
    unsupported: &wrapper it wraps other ops for an executioner that ND4J has given up, and no file can hold it

  - name: meta_predicate
    summary: two legacy ops fused, the first applied before the second
    tensorflow: null
    onnx: null
    unsupported: *wrapper

  - name: meta_predicate_inverted
    summary: two legacy ops fused, in the other order
    tensorflow: null
    onnx: null
    unsupported: *wrapper

  - name: meta_postulate
    summary: a legacy op fused with one that is applied to its result
    tensorflow: null
    onnx: null
    unsupported: *wrapper

  - name: meta_reduce
    summary: a scalar op fused with a reduction
    tensorflow: null
    onnx: null
    unsupported: *wrapper
