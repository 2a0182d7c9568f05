# Most losses take (predictions, weights, labels) and one of ND4J's reductions:
# 0 none, 1 the sum, 2 the sum over the total weight, 3 the sum over the number of weights other than 0.
version: 1
ops:
  - name: weighted_loss
    summary: losses times their weights, reduced; a mean over no weight is 0
    internal: true
    inputs: [losses, weights]
    args:
      reduction: int
    lower: |
      assert reduction in [0, 1, 2, 3], "the reduction must be 0, 1, 2 or 3"
      weighted = losses if is_const(weights) and ndim(weights) == 0 and const(weights) == 1 else losses * weights
      shares = like(weights if reduction == 2 else weights != 0, widened(losses))
      divisor = shares * prod(dims(losses)) if ndim(shares) == 0 else sum_over(broadcast_like(shares, losses))
      mean = sum_over(widened(weighted)) / where(divisor == 0, inf, divisor)
      weighted if reduction == 0 else sum_over(weighted) if reduction == 1 else like(mean, losses)
    examples:
      - op(floats(2, 3), floats(2, 1, low=0.5), reduction=2)
      - op(floats(2, 3), given([[1.0, 0.0, 2.0]]), reduction=3)

  - name: absolute_difference_loss
    summary: abs(predictions - labels), weighted and reduced
    role: loss
    ids: {custom: -8323030199425014185}
    inputs: &weighted [predictions, weights, labels]
    args: &reduced
      reduction: int = iArgs[0]
        -- 0 gives each weighted loss, 1 their sum, 2 the sum over the sum of the weights, and 3 the sum over the number
        of weights other than 0
    tensorflow: null
    onnx: null
    lower: weighted_loss(abs(predictions - labels), weights, reduction=reduction)
    notes: &chained
      - &ignores_incoming ND4J's gradient ignores the incoming one, so it is right only at the end of a graph. This one follows the chain rule.
    examples: &each_reduction
      - op(floats(2, 3), floats(2, 3), floats(2, 3), reduction=0)
      - op(floats(2, 3), floats(), floats(2, 3), reduction=1)
      - op(floats(2, 3), floats(2, 1, low=0.5), floats(2, 3), reduction=2)
      - op(floats(2, 3), 1.0, floats(2, 3), reduction=3)

  - name: mean_sqerr_loss
    summary: the square of predictions - labels, weighted and reduced
    role: loss
    ids: {custom: 5986466946445196344}
    inputs: *weighted
    args: *reduced
    tensorflow: null
    onnx: null
    lower: weighted_loss(square(predictions - labels), weights, reduction=reduction)
    notes: *chained
    examples: *each_reduction

  - name: huber_loss
    summary: half the squared error up to delta and linear beyond it, weighted and reduced
    role: loss
    ids: {custom: 4348233559355941368}
    inputs: *weighted
    args:
      <<: *reduced
      delta: float = tArgs[0] | 1 -- the error at which the loss turns linear
    tensorflow: null
    onnx: null
    lower: |
      error = abs(predictions - labels)
      near = minimum(error, delta)
      weighted_loss(near * near * 0.5 + (error - near) * delta, weights, reduction=reduction)
    notes: *chained
    examples: *each_reduction

  - name: hinge_loss
    summary: max(0, 1 - (2 labels - 1) predictions) for labels of 0 or 1, weighted and reduced
    role: loss
    ids: {custom: 3788910269423984256}
    inputs: *weighted
    args: *reduced
    tensorflow: null
    onnx: null
    lower: weighted_loss(relu(1 - predictions * (2 * like(labels, predictions) - 1)), weights, reduction=reduction)
    notes: *chained
    examples: *each_reduction

  - name: log_loss
    summary: the binary cross entropy of probabilities, weighted and reduced
    role: loss
    ids: {custom: -437495301454476284}
    inputs: *weighted
    args:
      <<: *reduced
      epsilon: float = tArgs[0] -- added inside each logarithm, to keep it finite
    tensorflow: null
    onnx: null
    lower: |
      truth = like(labels, predictions)
      losses = (truth - 1) * log(1 + epsilon - predictions) - truth * log(predictions + epsilon)
      weighted_loss(losses, weights, reduction=reduction)
    notes: *chained
    examples: ["op(floats(2, 3, low=0.1, high=0.9), floats(2, 1), floats(2, 3), reduction=1, epsilon=0.01)"]

  - name: log_poisson_loss
    summary: exp(predictions) - labels * predictions, with Stirling's term if it is the full loss; weighted and reduced
    role: loss
    ids: {custom: 5898301906170077846}
    inputs: *weighted
    args:
      <<: *reduced
      stirling: bool = iArgs[1] | False -- whether to add Stirling's approximation of log(labels!)
    tensorflow: null
    onnx: null
    lower: |
      counts = like(labels, predictions)
      losses = exp(predictions) - counts * predictions
      whole = losses + (counts * log(counts) - counts + 0.5 * log(2 * pi * counts)) if stirling else losses
      weighted_loss(whole, weights, reduction=reduction)
    notes:
      - Unlike in TensorFlow, the full loss has Stirling's term for labels up to 1 as well, so a label of 0 gives NaN.
      - *ignores_incoming
    examples:
      - op(floats(2, 3), floats(2, 3), floats(2, 3), reduction=1)
      - op(floats(2, 3), 1.0, floats(2, 3, low=0.5), reduction=3, stirling=True)

  - name: cosine_distance_loss
    summary: 1 - the dot product of unit vectors along an axis, weighted and reduced
    role: loss
    ids: {custom: 3316931034690504545}
    inputs: *weighted
    args:
      <<: *reduced
      axis: int = iArgs[1] | -1 -- the axis of the vectors
    tensorflow: null
    onnx: null
    lower: |
      losses = 1 - sum_over(predictions * labels, axes=[axis], keep=True)
      by_loss = reduction == 3 and without(static(weights), [1])
      weighted_loss(losses, where(losses == 0, 0, weights) if by_loss else weights, reduction=reduction)
    notes:
      - The inputs are not normalised. With more than one weight, reduction 3 also leaves out the losses that are 0.
      - *ignores_incoming
    examples:
      - op(floats(2, 3), floats(2, 1), floats(2, 3), reduction=0)
      - op(floats(2, 3), floats(1, 3), floats(2, 3), reduction=3, axis=0)

  - name: mean_pairwssqerr_loss
    summary: twice the mean squared difference between the errors of each pair in a row, weighted and reduced
    role: loss
    ids: {custom: -4528729783846540302}
    inputs: *weighted
    args: *reduced
    tensorflow: null
    onnx: null
    lower: {python: losses.mean_pairwise_squared_error}
    notes:
      - Above rank 2, ND4J sums over whole examples but counts the pairs of axis 1 alone. A vector gives 0.
      - *ignores_incoming
    examples: ["op(floats(2, 3), floats(2, 1), floats(2, 3), reduction=0)", "op(floats(2, 3, 2), 1.0, floats(2, 3, 2), reduction=3)"]

  - name: sigm_cross_entropy_loss
    summary: the binary cross entropy of logits, weighted and reduced
    role: loss
    ids: {custom: 7938458697653328928}
    inputs: &logits [logits, weights, labels]
    args: &smoothed
      <<: *reduced
      smoothing: float = tArgs[0] | 0 -- the share of each label that is spread evenly over the classes
    tensorflow: null
    onnx: null
    lower: |
      truth = like(labels, logits) * (1 - smoothing) + smoothing / 2 if smoothing else labels
      weighted_loss(weighted_cross_entropy_with_logits(truth, logits, 1), weights, reduction=reduction)
    notes: *chained
    examples: ["op(floats(2, 3), floats(2, 3), floats(2, 3), reduction=0)", "op(floats(2, 3), 1.0, floats(2, 3), reduction=3, smoothing=0.2)"]

  - name: weighted_cross_entropy_with_logits
    summary: the binary cross entropy of logits, with a weight on the positive class
    role: loss
    ids: {custom: 5156158227347671920}
    inputs: [labels, logits, weights]
    tensorflow: null
    onnx: null
    lower: |
      truth = like(labels, logits)
      softplus(-logits) * truth * weights + softplus(logits) * (1 - truth)
    examples: ["op(floats(2, 3), floats(2, 3), floats(3))"]

  - name: softmax_cross_entropy_loss
    summary: the cross entropy of logits along the last axis, weighted and reduced
    role: loss
    ids: {custom: 5033694568009084655}
    inputs: *logits
    args: *smoothed
    tensorflow:
      - SoftmaxCrossEntropy: {unsupported: "ND4J declares this name, but TensorFlow has no such op"}
    onnx: null
    lower: |
      truth = like(labels, logits) * (1 - smoothing) + smoothing / like(dim(labels, 1), logits) if smoothing else labels
      losses = softmax_cross_entropy_loss_with_logits(logits, truth)
      column = ndim(losses) < 2
      loss = weighted_loss(losses, view(weights, [-1]) if column and ndim(weights) > 1 else weights, reduction=reduction)
      add_axes(loss, axes=span(ndim(loss), 2)) if column and reduction == 0 else loss
    notes:
      - Unreduced, the losses of a matrix of logits are a column, [batch, 1].
      - Smoothing divides by the size of axis 1, also where the classes are on a later axis.
      - *ignores_incoming
    examples: ["op(floats(2, 3), floats(2), floats(2, 3), reduction=0)", "op(floats(2, 3), 1.0, floats(2, 3), reduction=3, smoothing=0.2)"]

  - name: softmax_cross_entropy_loss_with_logits
    summary: the cross entropy of logits along an axis, for each example
    role: loss
    ids: {custom: -9222495991710696428}
    inputs: [logits, labels]
    args:
      axis: int = iArgs[0] | -1 -- the axis of the classes
    ignores: ["dArgs[0]"]
    tensorflow:
      - SoftmaxCrossEntropyWithLogits(logits, labels): softmax_cross_entropy_loss_with_logits(logits, labels), softmax(logits) - labels
    onnx: null
    lower: -sum_over(log_softmax(logits, axis=axis) * labels, axes=[axis])
    notes: *chained
    examples: ["op(floats(2, 3), floats(2, 3))", "op(floats(2, 3, 2), floats(2, 3, 2), axis=1)"]

  - name: sparse_softmax_cross_entropy_loss_with_logits
    summary: the cross entropy of logits along the last axis, for labels that are class indices
    role: loss
    ids: {custom: 2038214349893131648}
    inputs: [labels, logits]
    ignores: ["dArgs[0]"]
    tensorflow:
      - SparseSoftmaxCrossEntropyWithLogits(logits, labels): |
          chosen = iota(dim(logits, -1)) == add_axes(tensor(labels, "int64"), axes=[-1])
          sparse_softmax_cross_entropy_loss_with_logits(labels, logits), softmax(logits) - chosen
    onnx: null
    lower: -drop_axes(take_along(log_softmax(logits), add_axes(tensor(labels, "int64"), axes=[-1]), axis=-1), axes=[-1])
    notes: *chained
    examples: ["op(ints(2, high=3), floats(2, 3))"]

  - name: l2_loss
    summary: half the sum of squares
    role: loss
    ids: {custom: -4117090545144659567}
    inputs: [x]
    ignores: ["dArgs[0]"]
    tensorflow: [L2Loss]
    onnx: null
    lower: reduce_sqnorm(x) / 2

  - name: ctc_loss
    summary: the connectionist temporal classification loss of log probabilities [batch, steps, classes]
    role: loss
    ids: {custom: -5313217453453258841}
    inputs: [labels, scores, label_lengths, lengths]
    args:
      blank: int = iArgs[0] | 0 -- the class that stands for no label
    tensorflow: null
    onnx: null
    lower: {python: losses.ctc}
    notes:
      - No softmax is applied. Labels longer than their sequence are cut short, and a length of 0 gives -inf.
      - ND4J replaces a blank that is negative or above the labels' width by that width less 1. Here it is the class that was stated.
      - ND4J's gradient is with respect to logits before a log_softmax. This one is the derivative of the op.
    examples: ["op(given([[1, 1], [2, 1]]), floats(2, 4, 3, high=0), given([2, 1]), given([4, 3]))"]
