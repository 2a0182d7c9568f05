# From a network's scores to its answers: boxes and label sequences.
version: 1
ops:
  - name: choose_boxes_by_class
    internal: true
    summary: each image's best boxes after suppression within each class, their scores and classes, and how many are not padding
    inputs: [boxes, scores, per_class, count, overlap, score]
    tensorflow:
      - CombinedNonMaxSuppression(boxes, scores, per_class, limit, overlap, score, *, pad_per_class=False, clip_boxes=True): |
          count = least(entries(limit)[0], entries(per_class)[0] * dim(scores, 2)) if pad_per_class else entries(limit)[0]
          results = choose_boxes_by_class(boxes, scores, per_class, count, overlap, score)
          minimum(maximum(results[0], 0), 1) if clip_boxes else results[0], *results[1:]
    lower: |
      assert ndim(boxes) == 4 and ndim(scores) == 3, "it needs boxes of rank 4 and scores of rank 3"
      images, anchors, classes = dims(scores)
      by_class, length = swap_last(scores), entries(count)[0]
      # Where each class has boxes of its own, it is an image to ONNX.
      kinds, shared = dim(boxes, 2), classes // dim(boxes, 2)
      groups = view(move_axis(boxes, source=2, to=1), [images * kinds, anchors, 4]), view(by_class, [images * kinds, shared, anchors])
      bounds = view(tensor(per_class, "int64"), [1]), view(tensor(overlap, "float32"), [1]), view(tensor(score, "float32"), [1])
      chosen = assume(NonMaxSuppression(*[tensor(each, "float32") for each in groups], *bounds), [None, 3])
      places = sum_over(chosen * tensor([shared * anchors, anchors, 1], "int64"), axes=[1])
      flat = view(by_class, [-1])
      surviving = view(put_along(full_like(flat, -inf), places, take(flat, places), reduction="none"), [images, classes * anchors])
      surviving = pad_with(surviving, [0, 0], [0, length], like(-inf, scores))
      order = assume(ranked(surviving, length), [images, length])
      best = take_along(surviving, order, axis=1)
      is_valid = best > -inf
      order = where(is_valid, order, 0)
      rows = (add_axes(iota(images), axes=[1]) * anchors + order % anchors) * kinds + order // anchors % kinds
      found = where(add_axes(is_valid, axes=[2]), take(view(boxes, [-1, 4]), rows), 0)
      found, where(is_valid, best, 0), like(order // anchors, scores), sum_over(tensor(is_valid, "int32"), axes=[1])
    gradient: none
    examples: ["op(floats(2, 6, 1, 4), floats(2, 6, 3), 2, 4, 0.3, 0.0)"]

  - name: best_path
    internal: true
    summary: the likeliest label of each step without the blanks, as a sparse matrix, and minus the sum of their scores
    inputs: [scores, lengths]
    args:
      merges: bool = False -- whether a label that repeats the one before it is dropped
      blank: int = -1 -- the label that stands for none, where -1 is the last
    tensorflow:
      - CTCGreedyDecoder(scores, lengths, *, merge_repeated=False, blank_index=-1): |
          best_path(scores, lengths, merges=merge_repeated, blank=blank_index)
      - CTCBeamSearchDecoder: {unsupported: "its search keeps a tree of prefixes. Output its scores, and search outside the model"}
    lower: |
      by_row = move_axis(scores, source=0, to=1)
      labels, is_step = arg_over(by_row, axes=[2]), iota(dim(scores, 0)) < add_axes(lengths, axes=[1])
      is_kept = is_step & (labels != (blank + dim(scores, 2) if blank < 0 else blank))
      is_kept = is_kept & (labels != narrow(pad_with(labels, [0, 1], [0, 0], -1), 0, -1, axis=1)) if merges else is_kept
      kept, ones = positions(is_kept), tensor(is_kept, "int64")
      places = take(view(running_sum(ones, axis=1, exclusive=True), [-1]), kept)
      longest = max_over(pad_with(sum_over(ones, axes=[1]), [0], [1]))
      cost = -sum_over(where(is_step, max_over(by_row, axes=[2]), 0), axes=[1], keep=True)
      pile(kept // dim(scores, 0), places, axis=1), take(view(labels, [-1]), kept), tensor([dim(scores, 1), longest], "int64"), cost
    examples: ["op(floats(5, 2, 3), given([2, 4]), merges=True)"]
