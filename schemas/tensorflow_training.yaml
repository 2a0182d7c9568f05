# What training leaves in a graph: the ops that fetch and distort examples, and layers for a GPU alone.
version: 1
ops:
  - name: next_examples
    internal: true
    summary: the next examples of an input pipeline
    tensorflow: [FIFOQueueV2, IteratorGetNext, IteratorV2, QueueDequeueManyV2, QueueDequeueUpToV2, QueueDequeueV2]
    unsupported: it belongs to an input pipeline, whose examples an ONNX model takes as inputs. --cut-at makes them so

  - name: cudnn_layers
    internal: true
    summary: recurrent layers whose weights are one buffer of cuDNN
    tensorflow: [CudnnRNN, CudnnRNNV2, CudnnRNNV3]
    unsupported: it runs only on a GPU, and cuDNN decides the order of its weights. Export the model with plain LSTM or GRU layers

  - name: distorted_box
    internal: true
    summary: a random crop that covers enough of some box, or else the whole image, as a start, a size and a box
    inputs: [size, boxes, covered]
    args:
      ratios: floats -- the least and the greatest width per height
      areas: floats -- the least and the greatest share of the image
      attempts: int = 100 -- how many boxes are tried before the whole image is taken
    tensorflow:
      - SampleDistortedBoundingBox(size, boxes, *, seed=0, seed2=0, min_object_covered=0.1, aspect_ratio_range=[0.75, 1.33], area_range=[0.05, 1.0], max_attempts=100, use_image_if_no_bounding_boxes=False): |
          distorted_box(size, boxes, min_object_covered, ratios=aspect_ratio_range, areas=area_range, attempts=max_attempts)
      - SampleDistortedBoundingBoxV2(size, boxes, covered, *, seed=0, seed2=0, aspect_ratio_range=[0.75, 1.33], area_range=[0.05, 1.0], max_attempts=100, use_image_if_no_bounding_boxes=False): |
          distorted_box(size, boxes, covered, ratios=aspect_ratio_range, areas=area_range, attempts=max_attempts)
    lower: |
      check_count(attempts, "attempts")
      image = tensor(narrow(size, 0, 2), "float32")
      sides, fits = random_sides(*unpile(image, count=2), ratios=ratios, areas=areas, attempts=attempts)
      starts = floor(uniform_noise([attempts, 2]) * (image - sides))
      # Without boxes, the whole image is the one to cover.
      listed = join(view(tensor(boxes, "float32"), [-1, 2, 2]), tensor([[[0, 0], [1, 1]]], "float32"))
      low, high = unpile(floor(narrow(listed, 0, greatest(dim(listed, 0) - 1, 1)) * image), axis=1, count=2)
      shared = minimum(add_axes(starts + sides, axes=[1]), high) - maximum(add_axes(starts, axes=[1]), low)
      area = prod_over(high - low, axes=[1])
      covers = any((area >= 1) & (prod_over(maximum(shared, 0), axes=[2]) / area >= covered), axes=[1])
      crops = join(join(starts, sides, axis=1), view(pad_with(image, [2], [0]), [1, 4]))
      first = arg_over(tensor(join(fits & covers, tensor([True])), "float32"))
      start, extent = chop(take(crops, first), [2, 2])
      box = view(join(start / image, (start + extent) / image), [1, 1, 4])
      like(pad_with(start, [0], [1]), size), like(pad_with(tensor(extent, "int64"), [0], [1], -1), size), box
    gradient: zero
    examples: ["op(given([9, 8, 3]), given([[[0.1, 0.2, 0.8, 0.9]]]), 0.1, ratios=[0.75, 1.33], areas=[0.05, 1.0])"]

  - name: random_sides
    internal: true
    summary: for each attempt, a random height and width of a crop, and whether they keep to the limits
    inputs: [height, width]
    args:
      ratios: floats
      areas: floats
      attempts: int
    lower: |
      ratio = uniform_noise([attempts]) * (ratios[1] - ratios[0]) + ratios[0]
      smallest, largest = [share * width * height for share in areas]
      tallest, widest = rint(sqrt(largest / ratio)), floor((width + 0.5) / ratio)
      widest = where(rint(widest * ratio) > width, widest - 1, widest)
      tallest = minimum(where(rint(tallest * ratio) > width, widest, tallest), height)
      shortest = minimum(rint(sqrt(smallest / ratio)), tallest)
      rows = shortest + floor(uniform_noise([attempts]) * (tallest - shortest + 1))
      # Rounding may have taken the area past a limit.
      rows = where(rows * rint(rows * ratio) < smallest, rows + 1, rows)
      rows = where(rows * rint(rows * ratio) > largest, rows - 1, rows)
      columns = rint(rows * ratio)
      fits = (rows * columns >= smallest) & (rows * columns <= largest) & (rows <= height) & (columns <= width)
      pile(rows, columns, axis=1), fits & (rows > 0) & (columns > 0)
    gradient: zero
    examples: ["op(given(9.0), given(8.0), ratios=[0.75, 1.33], areas=[0.05, 1.0], attempts=3)"]
