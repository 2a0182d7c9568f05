# Internal ops for the steps of recipes: images before the network, and answers after it.
version: 1
ops:
  # --- Images. OpenCV computes in fixed point, and so do these, to give the very same grey levels.

  - name: opencv_taps
    summary: for each cell of a linearly resized axis, the two old cells and their weights in 2048ths
    internal: true
    inputs: [old]
    args:
      new: int
      # OpenCV moves a position beyond the border onto it along a row, but not along a column.
      clamped: bool = False
    lower: |
      last = as_type(old - 1, to="float32")
      exact = as_type((2 * iota(new) + 1) * old - new, to="float32") / (2 * new)
      positions = minimum(relu(exact), last) if clamped else exact
      start = floor(positions)
      cells = [as_type(minimum(relu(each), last), to="int64") for each in [start, start + 1]]
      share = positions - start
      cells + [as_type(rint(each * 2048), to="int32") for each in [1 - share, share]]
    gradient: zero
    examples: ["op(given(5), new=3, clamped=True)"]

  - name: opencv_planes
    summary: channels-last RGB bytes as int32 planes, which are `gray`, `bgr`, `rgb` or `rgba`
    internal: true
    inputs: [image]
    args:
      colors: str
    lower: |
      planes = as_type(reorder(image, perm=[0, 3, 1, 2]), to="int32")
      red, green, blue = chop(planes, [1, 1, 1], axis=1)
      gray = divide(9798 * red + 19235 * green + 3735 * blue + 16384, 32768) if colors == "gray" else None
      opaque = join(planes, full_like(red, 255), axis=1) if colors == "rgba" else planes
      gray if colors == "gray" else join(blue, green, red, axis=1) if colors == "bgr" else opaque
    gradient: zero
    examples:
      - op(ints(1, 2, 2, 3, high=255, dtype="uint8"), colors="gray")
      - op(ints(1, 2, 2, 3, high=255, dtype="uint8"), colors="rgba")

  - name: datavec_load_image
    summary: channels-last RGB bytes of any size as NativeImageLoader gives them, in int32 with the channels first
    internal: true
    inputs: [image]
    args:
      height: int
      width: int
      colors: str = "bgr"
      # It removes half of the excess, from the top or the left, so the result is neither square nor centred.
      center_crop: bool = False
    lower: |
      rows, columns = [tensor(size, "int64") for size in dims(image, [1, 2])]
      top = divide(maximum(rows - columns, 0), 2) if center_crop else 0
      left = divide(maximum(columns - rows, 0), 2) if center_crop else 0
      y0, y1, down0, down1 = opencv_taps(rows - top, new=height)
      x0, x1, across0, across1 = opencv_taps(columns - left, new=width, clamped=True)
      lines = [take(image, y + top, axis=1) for y in [y0, y1]]
      starts = [opencv_planes(take(line, x0 + left, axis=2), colors=colors) for line in lines]
      ends = [opencv_planes(take(line, x1 + left, axis=2), colors=colors) for line in lines]
      mixed = [divide(start * across0 + end * across1, 16) for start, end in zip(starts, ends)]
      upper, lower = [divide(line * add_axes(down, axes=[1]), 65536) for line, down in zip(mixed, [down0, down1])]
      divide(upper + lower + 2, 4)
    gradient: zero
    examples: ['op(ints(2, 5, 8, 3, high=255, dtype="uint8"), height=3, width=4, center_crop=True)']

  # --- Answers

  - name: class_label
    summary: the name of the largest score along an axis, or the last name, which stands for none, where one is NaN
    internal: true
    inputs: [scores, names]
    args:
      axis: int = -1
    lower: |
      count = dim(names, 0) - 1
      single = static(scores)[axis] == 1 and count == 2
      assert single or static(scores)[axis] in [None, count], f"there are {count} labels for another number of classes"
      total = sum_over(scores, axes=[axis])
      best = as_type(total > 0.5, to="int64") if single else argmax(scores, axes=[axis])
      take(names, where(isnan(total), count, best) if is_float(scores) else best)
    gradient: zero
    examples: ["op(floats(2, 3), [4, 5, 6, 0])", "op(floats(2, 1), [4, 5, 0])"]

  - name: yolo_candidates
    summary: the boxes, scores and class probabilities of a Yolo2OutputLayer, by example and then column, row and prior
    internal: true
    inputs: [x]
    args:
      priors: int
    lower: |
      batch, channels, rows, columns = dims(x)
      size = channels // priors
      cells = reorder(view(x, [batch, priors, size, rows, columns]), perm=[0, 4, 3, 1, 2])
      listed = view(cells, [batch, columns * rows * priors, size])
      offsets, extents, scores, chances = chop(listed, [2, 2, 1, size - 5], axis=2)
      cell = divide(iota(columns * rows * priors), priors)
      column = divide(cell, tensor(rows, "int64"))
      corners = like(pile(column, cell - column * rows, axis=1), x)
      join(offsets + corners, extents, axis=2), drop_axes(scores, axes=[2]), chances
    examples: ["op(floats(2, 14, 2, 3), priors=2)"]

  - name: yolo_suppress_one
    summary: which boxes are kept, once the one at an index has yielded to a kept one of its class with a higher score
    internal: true
    inputs: [kept, index, boxes, scores, classes]
    args:
      overlap: float
    lower: |
      centres, extents = chop(boxes, [2, 2], axis=2)
      lows, highs, areas = centres - extents / 2, centres + extents / 2, prod_over(extents, axes=[2])
      low, high, area, score, kind = [take(each, view(index, [1]), axis=1) for each in [lows, highs, areas, scores, classes]]
      shared = prod_over(relu(minimum(highs, high) - maximum(lows, low)), axes=[2])
      rivals = kept & (classes == kind) & (scores > score) & (shared / (areas + area - shared) > overlap)
      beaten = max_over(as_type(rivals, to="int32"), axes=[1], keep=True) > 0
      kept & ~(beaten & (iota(dim(kept, 1)) == index))
    gradient: zero
    examples: ["op(bools(2, 3), 1, floats(2, 3, 4, low=1, high=2), floats(2, 3), ints(2, 3, high=2), overlap=0.4)"]

  - name: yolo_suppress
    summary: which boxes are kept after YoloUtils.nms has gone through each example's in order
    internal: true
    inputs: [kept, boxes, scores, classes]
    args:
      overlap: float
    lower: {python: boxes.suppress_in_order}
    gradient: zero
    examples: ["op(bools(2, 3), floats(2, 3, 4, low=1, high=2), floats(2, 3), ints(2, 3, high=2), overlap=0.4)"]

  - name: yolo_boxes
    summary: the box, score, class, example and class probabilities of each object that getPredictedObjects finds
    internal: true
    inputs: [x]
    args:
      priors: int
      threshold: float
      overlap: float = 0
    lower: |
      boxes, scores, chances = yolo_candidates(x, priors=priors)
      classes = argmax(chances, axes=[2])
      confident = ~(scores < threshold)
      kept = yolo_suppress(confident, boxes, scores, classes, overlap=overlap) if overlap else confident
      found = drop_axes(coordinates(view(kept, [-1])), axes=[1])
      box, score, kind, chance = [take(dl4j_merge_leading(each), found) for each in [boxes, scores, classes, chances]]
      box, score, kind, divide(found, tensor(dim(kept, 1), "int64")), chance
    examples: ["op(floats(2, 14, 2, 1, low=0.1, high=1), priors=2, threshold=0.3, overlap=0.4)"]

  # --- The losses that layers.yaml lacks, element by element

  - name: dl4j_divergence
    summary: labels * log(labels / output), with both clipped to [1e-5, 1]
    internal: true
    inputs: [output, labels]
    lower: |
      p, q = [clipbyvalue(each, bounds=[0.00001, 1]) for each in [labels, output]]
      p * log(p / q)
    examples: &positive ["op(floats(2, 3, low=0.1, high=0.9), floats(2, 3, low=0.1, high=0.9))"]

  - name: dl4j_poisson_loss
    summary: output - labels * log(output)
    internal: true
    inputs: [output, labels]
    lower: output - labels * log(output)
    examples: *positive

  - name: dl4j_squared_log_error
    summary: the square of log((output + 1) / (labels + 1))
    internal: true
    inputs: [output, labels]
    lower: square(log((output + 1) / (labels + 1)))
    examples: *positive

  - name: dl4j_percentage_error
    summary: the magnitude of output - labels, in percent of the labels
    internal: true
    inputs: [output, labels]
    lower: 100 * abs((labels - output) / labels)
    examples: *positive

  - name: dl4j_hinge
    summary: max(0, 1 - output * labels)
    internal: true
    inputs: [output, labels]
    lower: relu(1 - output * labels)

  - name: dl4j_squared_hinge
    summary: the square of max(0, 1 - output * labels)
    internal: true
    inputs: [output, labels]
    lower: square(dl4j_hinge(output, labels))

  - name: dl4j_cosine_loss
    summary: -output * labels, after each has been scaled to length 1 along the last axis
    internal: true
    inputs: [output, labels]
    lower: -dl4j_unit_norm(output, axes=[-1], least=0.00001) * dl4j_unit_norm(labels, axes=[-1], least=0.00001)

  - name: dl4j_example_scores
    summary: each example's sum of losses as [batch, 1], and if `averaged` over the size of the last axis
    internal: true
    inputs: [losses]
    args:
      averaged: bool = False
    lower: |
      rows = mean_over(losses, axes=[-1], keep=True) if averaged else losses
      add_axes(sum_over(rows, axes=span(1, ndim(losses))), axes=[1])
    examples: ["op(floats(2, 3, 2), averaged=True)"]
