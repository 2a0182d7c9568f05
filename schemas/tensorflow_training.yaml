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
    summary: recurrent layers whose weights are one buffer of cuDNN; gives the outputs and the last state
    inputs: [x, h0, c0, params, lengths=None]
    args:
      mode: str = "lstm" -- lstm, gru, rnn_tanh or rnn_relu
      input_mode: str = "linear_input" -- with skip_input the input has no weights, which is refused
      direction: str = "unidirectional" -- or bidirectional
      drops: bool = False -- whether there is dropout between layers, which is refused
      time_major: bool = True -- whether the batch is the second axis of the input and of the state, and not the first
    tensorflow:
      - CudnnRNN(x, h, c, params, *, rnn_mode="lstm", input_mode="linear_input", direction="unidirectional", dropout=0.0, seed=0, seed2=0, is_training=True):
          cudnn_layers(x, h, c, params, mode=rnn_mode, input_mode=input_mode, direction=direction, drops=is_training and dropout > 0)
      - CudnnRNNV2(x, h, c, params, *, rnn_mode="lstm", input_mode="linear_input", direction="unidirectional", dropout=0.0, seed=0, seed2=0, is_training=True):
          cudnn_layers(x, h, c, params, mode=rnn_mode, input_mode=input_mode, direction=direction, drops=is_training and dropout > 0)
      - CudnnRNNV3(x, h, c, params, lengths, *, rnn_mode="lstm", input_mode="linear_input", direction="unidirectional", dropout=0.0, seed=0, seed2=0, is_training=True, num_proj=0, time_major=True): |
          assert not num_proj, "it has a projection, whose place in cuDNN's buffer is not documented"
          cudnn_layers(x, h, c, params, lengths, mode=rnn_mode, input_mode=input_mode, direction=direction, drops=is_training and dropout > 0,
                       time_major=time_major)
    lower: |
      plain = "Export the model with plain LSTM or GRU layers"
      assert ndim(x) == 3 and ndim(h0) == 3 and ndim(params) == 1, "it takes a sequence and a state of three axes, and a vector"
      assert direction in ["unidirectional", "bidirectional"], f"cuDNN has no direction {direction}"
      order, directions = [0, 1, 2] if time_major else [1, 0, 2], 2 if direction == "bidirectional" else 1
      count, units, width = static(h0)[order[0]], static(h0)[2], static(x)[2]
      assert count is not None and units is not None and width is not None, "the sizes of its input and of its state must be known during conversion"
      # TensorFlow gives cuDNN such a state as it lies, though cuDNN takes the layers first.
      assert time_major or count == 1, f"with the batch first, the order of several layers' states is not known. {plain}"
      assert count == directions or not drops, "it drops values between its layers at random. Export the model with training=False"
      assert input_mode == "linear_input" or (input_mode == "auto_select" and width != units), f"its input has no weights. {plain}"
      warned = warn("The weights of CudnnRNN are read in the order of NVIDIA's cuDNN. TensorFlow for AMD's ROCm orders the gates "
                    "otherwise, and the file does not tell which wrote it. Export a model from there with use_cudnn=False.")
      results = cudnn_stack(reorder(x, perm=order), reorder(h0, perm=order), reorder(c0, perm=order) if mode == "lstm" else c0,
                            params, lengths, mode=mode, directions=directions)
      [reorder(each, perm=order) for each in results]
    examples:
      - op(floats(3, 2, 1, open=[0, 1]), floats(1, 2, 2, open=[1]), floats(1, 2, 2, open=[1]), floats(40, open=[]))
      - op(floats(2, 3, 1, open=[0, 1]), floats(2, 1, 2, open=[0]), 0, floats(30, open=[]), given([3, 1]), mode="gru", time_major=False)

  - name: cudnn_stack
    internal: true
    summary: the same with time first, where each layer takes the outputs of the one before
    inputs: [x, h0, c0, params, lengths=None]
    args:
      mode: str = "lstm" -- lstm, gru, rnn_tanh or rnn_relu
      directions: int = 1 -- with 2, each layer also runs backwards, and joins both outputs
    # A layer in two directions counts as two, the forward one first. The buffer has each layer's matrices, and after
    # all of those each layer's two biases. NVIDIA does not document that order. JAX, MXNet and Keras fill it so.
    lower: |
      count, units, width = static(h0)[0], static(h0)[2], static(x)[2]
      assert None not in [count, units, width], "the sizes of its input and of its state must be known during conversion"
      assert mode in ["lstm", "gru", "rnn_tanh", "rnn_relu"], f"cuDNN has no mode '{mode}'"
      assert count > 0 and count % directions == 0, f"a state of {count} rows does not fit its layers and directions"
      has_cell = mode == "lstm"
      rows = units * (4 if has_cell else 3 if mode == "gru" else 1)
      size = rows * (width + units)
      matrices = directions * size + (count - directions) * rows * (directions + 1) * units
      whole = matrices + 2 * rows * count
      assert same(dim(params, 0), whole), f"its buffer does not hold the {whole} weights of its layers"
      biases = view(narrow(params, matrices), [count, 2, rows])
      passes = [cudnn_pass(x, narrow(params, at * size, (at + 1) * size), take(biases, at), take(h0, at),
                           take(c0, at) if has_cell else None, lengths, mode=mode, reverse=at > 0) for at in span(directions)]
      y = join(*[each[0] for each in passes], axis=2)
      states = [pile(*[each[at] for each in passes]) for at in span(1, len(passes[0]))]
      later = None if count == directions else cudnn_stack(
        y, narrow(h0, directions), narrow(c0, directions) if has_cell else c0,
        join(narrow(params, directions * size, matrices), narrow(params, matrices + 2 * rows * directions)),
        lengths, mode=mode, directions=directions)
      [y, *states] if later is None else [later[0], *[join(own, rest) for own, rest in zip(states, later[1:])]]
    examples:
      - op(floats(3, 2, 1, open=[0, 1]), floats(4, 2, 1, open=[1]), 0, floats(18, open=[]), mode="rnn_tanh", directions=2)

  - name: cudnn_pass
    internal: true
    summary: one layer in one direction, whose matrices for the input and for the state have a row for each unit
    inputs: [x, matrices, biases, h0, c0=None, lengths=None]
    args:
      mode: str -- lstm, gru, rnn_tanh or rnn_relu
      reverse: bool = False -- whether it runs from the last step
    lower: |
      rows, width, units = dim(biases, 1), dim(x, 2), dim(h0, 1)
      w = swap_last(view(narrow(matrices, 0, rows * width), [rows, width]))
      r = swap_last(view(narrow(matrices, rows * width), [rows, units]))
      bias, recurrent_bias = take(biases, 0), take(biases, 1)
      (gru_steps(x, w, r, bias, h0, None, lengths, recurrent_bias, reverse=reverse) if mode == "gru" else
       lstm_steps(x, w, r, bias + recurrent_bias, None, h0, c0, None, lengths, reverse=reverse) if mode == "lstm" else
       rnn_steps(x, w, r, bias + recurrent_bias, h0, None, lengths, activation=mode[4:], reverse=reverse))
    examples:
      - op(floats(3, 2, 1, open=[0, 1]), floats(2, open=[]), floats(2, 1, open=[]), floats(2, 1), mode="rnn_tanh")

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
