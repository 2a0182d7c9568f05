# Images are [batch, rows, columns, channels]; the resizing ops also take one without a batch.
# A `grid` says where new cell i lies among the old cells, for a step of old size / new size: "corner" at i * step,
# "middle" at (i + 0.5) * step, "centre" half a cell before that, and "aligned" with the first and last cells meeting.
version: 1
ops:
  # --- Resizing

  - name: sample_nearest
    summary: images resized by rounding each position, with floor, half_down, half_up or ceil
    internal: true
    inputs: [x, size]
    args:
      grid: str
      rounding: str = "floor"
    lower: {python: resizing.nearest}
    examples: ['op(floats(2, 3, 4, 2, open=[0, 1]), [5, 3], grid="centre", rounding="ceil")']

  - name: sample_linear
    summary: images resized by linear interpolation
    internal: true
    inputs: [x, size]
    args:
      grid: str
    lower: {python: resizing.bilinear}
    examples: ['op(floats(2, 3, 4, 2, open=[0, 1]), given([5, 3]), grid="centre")']

  - name: sample_cubic
    summary: images resized by Keys' cubic, with positions rounded to 1/1024 of a cell
    internal: true
    inputs: [x, size]
    args:
      grid: str
      slope: float
      exclude_outside: bool
    lower: {python: resizing.bicubic}
    examples: ['op(floats(2, 3, 4, 2, open=[0, 1]), [5, 3], grid="centre", slope=-0.5, exclude_outside=True)']

  - name: sample_filtered
    summary: images resized with a kernel that antialiasing widens; the scale defaults to the ratio of the sizes
    internal: true
    inputs: [x, size, scale=None, shift=None]
    args:
      kernel: str
      antialias: bool
    lower: {python: resizing.filtered}
    examples: ['op(floats(2, 7, 4, 2, open=[0, 1]), [3, 5], kernel="lanczos3", antialias=True)']

  - name: resize_nearest_neighbor
    summary: images resized by taking the nearest cell
    ids: {custom: -316993934444673728}
    inputs: [x, size=None]
    args: &resizing
      stated: ints = iArgs[0:2] | None -- the new height and width, unless a second input gives them
      aligned: bool = bArgs[0] | False -- whether the corner pixels of the image and the result coincide (align_corners)
      centred: bool = bArgs[1] | False -- whether a pixel lies at the centre of its cell (half_pixel_centers)
    tensorflow:
      - ResizeNearestNeighbor(x, size, *, align_corners=False, half_pixel_centers=False): |
          resize_nearest_neighbor(x, size, aligned=align_corners, centred=half_pixel_centers)
    onnx: null
    lower: |
      assert not (aligned and centred), "it cannot both align corners and centre pixels"
      grid = "aligned" if aligned else "middle" if centred else "corner"
      sample_nearest(x, stated if size is None else size, grid=grid, rounding="half_up" if aligned else "floor")
    examples: ["op(floats(2, 3, 4, 2), [5, 3], aligned=True)", "op(floats(2, 3, 2, 2), stated=[6, 6])"]

  - name: resize_bilinear
    summary: images resized by linear interpolation
    ids: {custom: 7726907365656633051}
    inputs: [x, size=None]
    args: *resizing
    tensorflow:
      - ResizeBilinear(x, size, *, align_corners=False, half_pixel_centers=False): |
          tensor(resize_bilinear(x, size, aligned=align_corners, centred=half_pixel_centers), "float32")
    onnx: null
    lower: |
      assert not (aligned and centred), "it cannot both align corners and centre pixels"
      grid = "aligned" if aligned else "centre" if centred else "corner"
      sample_linear(x, stated if size is None else size, grid=grid)
    examples: ["op(floats(2, 3, 4, 2), [5, 3], aligned=True)", "op(ints(3, 2, 2), stated=[4, 5])"]

  - name: resize_bicubic
    summary: images resized by cubic interpolation
    ids: {custom: -7295654384360575708}
    inputs: [x, size]
    args:
      aligned: bool = bArgs[0] | False -- whether the corner pixels of the image and the result coincide (align_corners)
      centred: bool = bArgs[1] | False -- whether a pixel lies at the centre of its cell (half_pixel_centers)
    tensorflow:
      - ResizeBicubic(x, size, *, align_corners=False, half_pixel_centers=False): |
          tensor(resize_bicubic(x, size, aligned=align_corners, centred=half_pixel_centers), "float32")
    onnx: null
    lower: |
      assert not (aligned and centred), "it cannot both align corners and centre pixels"
      grid = "aligned" if aligned else "centre" if centred else "corner"
      sample_cubic(x, size, grid=grid, slope=-0.5 if centred else -0.75, exclude_outside=centred)
    notes:
      - Positions are rounded to 1/1024 of a cell, as in TensorFlow. ONNX's Resize does not round them.
    examples: ["op(floats(2, 3, 4, 2), [5, 6])"]

  - name: resize_area
    summary: images resized by averaging the cells that each new one covers
    ids: {custom: -332538715145788502}
    inputs: [x, size=None]
    args:
      stated: ints = iArgs[0:2] | None -- the new height and width, unless a second input gives them
      aligned: bool = bArgs[0] | False -- whether the corner pixels of the image and the result coincide (align_corners)
    tensorflow:
      - ResizeArea(x, size, *, align_corners=False): tensor(resize_area(x, size, aligned=align_corners), "float32")
    onnx: null
    lower: {python: resizing.area}
    examples: ["op(floats(2, 5, 4, 2, open=[0, 1]), [2, 6])", "op(floats(5, 4, 2), stated=[3, 2], aligned=True)"]

  - name: image_resize
    summary: images resized by one of eight methods
    ids: {custom: -3378735717319111437}
    inputs: [x, size]
    args:
      method: int = iArgs[0] | 0
        -- 0 is bilinear, 1 nearest, 2 bicubic, 3 area, 4 Gaussian, 5 Lanczos 3, 6 Lanczos 5 and 7 Mitchell's cubic
      grid: int = iArgs[1] | None
        -- how new pixels map to old ones. 0 is by their corners, 1 by their centres, 2 by centres without the shift
        back, and None as suits the method
      rounding: int = iArgs[2] | 0
        -- how the nearest pixel is chosen. 0 rounds down, 1 to the nearest with halves down, 2 with halves up, and 3 up
      keep_ratio: bool = bArgs[0] | False -- whether the width follows from the height, so that the aspect ratio stays
      antialias: bool = bArgs[1] | False -- whether the filter widens when the image shrinks
      exclude_outside: bool = bArgs[2] | True -- whether cells outside the image get no weight
      slope: float = tArgs[0] | -0.5 -- the coefficient of the bicubic filter
      saved_by: str = release | None -- the ND4J release that saved the file, since releases compute it differently
    tensorflow:
      - ScaleAndTranslate(x, size, scale, shift, *, kernel_type="lanczos3", antialias=True): |
          tensor(sample_filtered(x, size, scale, shift, kernel=kernel_type, antialias=antialias), "float32")
    onnx: null
    lower: {python: resizing.image_resize}
    notes:
      - The methods are numbered as the native op has them. 1.0.0-M1.1's Java names for them are in another order.
      - Keeping the aspect ratio keeps the stated height and derives the width. ND4J can crash where that changes it.
    examples:
      - op(floats(2, 5, 4, 2), [3, 6], antialias=True)
      - op(floats(2, 5, 4, 2, open=[0, 1]), [3, 6], method=1, keep_ratio=True)
      - op(floats(2, 5, 4, 2), [3, 6], method=2)
      - op(floats(2, 5, 4, 2), [3, 6], method=7)

  - name: crop_and_resize
    summary: boxes cut from images and resized
    ids: {custom: 5574869870889134624}
    inputs: [x, boxes, indices, size]
    args:
      nearest: bool = iArgs[0] | False -- whether to take the nearest cell, not to interpolate linearly
      outside: float = tArgs[0] | 0 -- the value of what lies outside the image
    tensorflow:
      - CropAndResize(x, boxes, indices, size, *, method="bilinear", extrapolation_value=0.0): |
          crop_and_resize(tensor(x, "float32"), boxes, indices, size, nearest=method == "nearest",
                          outside=extrapolation_value)
    onnx: null
    lower: {python: resizing.crop_and_resize}
    notes:
      - For integer images ND4J truncates the boxes to whole numbers. Such images are refused.
    examples:
      - op(floats(2, 5, 4, 2, open=[0, 1]), floats(3, 4, low=-0.2, high=1.1, open=[]), given([1, 0, 1]), [3, 2])
      - op(floats(2, 5, 4, 2), given([[0.1, 0.2, 0.9, 0.7]]), given([1]), given([1, 3]), nearest=True)

  - name: extract_image_patches
    summary: each window of an image, flattened into the channels
    ids: {custom: -2734204783698383925}
    inputs: [x]
    args:
      kernel: ints = iArgs[0:2] -- a window's height and width
      strides: ints = iArgs[2:4] -- the distance between windows, in height and width
      rates: ints = iArgs[4:6] -- the distance between a window's cells, in height and width
      same: bool = iArgs[6] -- whether to pad so that each size becomes the input's divided by the stride, rounded up
      centred: bool = False -- whether Same padding is spread as in TensorFlow, not as in ND4J
    ignores: ["bArgs[0]", "dArgs[0]"]
    tensorflow:
      - ExtractImagePatches(x, *, ksizes, strides, rates, padding): |
          extract_image_patches(x, kernel=ksizes[1:3], strides=strides[1:3], rates=rates[1:3], same=padding == "SAME",
                                centred=True)
    onnx: null
    lower: {python: patches.image_patches}
    notes:
      - With Same, ND4J starts one cell early if kernel * rate is 3 or more, and else at the edge. TensorFlow centres.
    examples: ["op(floats(2, 5, 4, 2, open=[0, 1]), kernel=[3, 2], strides=[2, 1], rates=[1, 2], same=True)"]

  # --- Boxes

  - name: choose_boxes
    summary: the best boxes whose score exceeds a bound and whose overlap with a better one does not
    internal: true
    inputs: [boxes, scores, limit, overlap, score=None]
    lower: |
      assert ndim(boxes) == 2 and ndim(scores) == 1, "it needs a matrix of boxes and a vector of scores"
      batch = [add_axes(tensor(boxes, "float32"), axes=[0]), add_axes(tensor(scores, "float32"), axes=[0, 1])]
      most = view(tensor(limit, "int64"), [1])
      bounds = [view(tensor(bound, "float32"), [1]) for bound in (overlap, score) if bound is not None]
      (full([0], to="int32") if 0 in static(scores) else
       tensor(take(assume(NonMaxSuppression(*batch, most, *bounds), [None, 3]), 2, axis=1), "int32"))
    gradient: zero
    examples: ["op(floats(6, 4), floats(6), 3, 0.2)"]

  - name: choose_boxes_softly
    summary: the best boxes and their scores, which decay with their overlap with better ones
    internal: true
    inputs: [boxes, scores, limit, overlap, score, sigma]
    lower: {python: boxes.suppress_softly}
    gradient: none
    examples: ["op(floats(6, 4), floats(6), 3, 0.2, 0.0, 0.5)"]

  - name: non_max_suppression
    summary: the indices of the best boxes that do not overlap, followed by zeros
    ids: {custom: -617144481388029367}
    inputs: [boxes, scores, limit=None, overlap=None, score=None]
    args: &suppression
      stated_limit: int = iArgs[0] | None -- the most boxes to choose, unless an input gives it
      stated_overlap: float = tArgs[0] | 0.5 -- the overlap at which the worse box is dropped, unless an input gives it
      stated_score: float = tArgs[1] | None -- the score below which a box is dropped, unless an input gives it
    tensorflow:
      - NonMaxSuppression(boxes, scores, limit, *, iou_threshold=0.5): choose_boxes(boxes, scores, limit, iou_threshold)
      - NonMaxSuppressionV2(boxes, scores, limit, overlap): choose_boxes(boxes, scores, limit, overlap)
    onnx: null
    lower: |
      most = view(tensor(stated_limit if limit is None else limit, "int64"), [])
      bound = tensor(score if score is not None else -inf if stated_score is None else stated_score, "float32")
      fit = tensor(scores, "float32") >= bound
      chosen = choose_boxes(boxes, where(fit, tensor(scores, "float32"), -inf), most,
                            stated_overlap if overlap is None else overlap, -inf)
      pad_with(chosen, [0], [least(most, sum_over(tensor(fit, "int64"))) - dim(chosen, 0)])
    gradient: zero
    notes:
      - ND4J sizes the result before it suppresses anything, and leaves the rest unwritten. Here the rest is zeros.
        TensorFlow's result is only as long as the choice.
      - A score equal to the threshold counts, unlike in TensorFlow and ONNX.
    examples: ["op(floats(6, 4), floats(6), stated_limit=5, stated_overlap=0.1, stated_score=-1)"]

  - name: non_max_suppression_v3
    summary: the indices of the best boxes that do not overlap
    ids: {custom: 4627088737179611756}
    inputs: [boxes, scores, limit=None, overlap=None, score=None]
    args: *suppression
    tensorflow:
      - NonMaxSuppressionV3(boxes, scores, limit, overlap, score): choose_boxes(boxes, scores, limit, overlap, score)
      - NonMaxSuppressionV4(boxes, scores, limit, overlap, score, *, pad_to_max_output_size=False): |
          chosen = choose_boxes(boxes, scores, limit, overlap, score)
          extra = tensor(limit, "int64") - dim(chosen, 0) if pad_to_max_output_size else 0
          pad_with(chosen, [0], [extra]), tensor(dim(chosen, 0), "int32")
      - NonMaxSuppressionV5(boxes, scores, limit, overlap, score, sigma, *, pad_to_max_output_size=False): |
          hard = choose_boxes(boxes, scores, limit, overlap, score) if is_const(sigma) and float(sigma) == 0 else None
          chosen, kept = (choose_boxes_softly(boxes, scores, limit, overlap, score, sigma) if hard is None
                          else [hard, take(scores, hard)])
          extra = tensor(limit, "int64") - dim(chosen, 0) if pad_to_max_output_size else 0
          pad_with(chosen, [0], [extra]), pad_with(kept, [0], [extra]), tensor(dim(chosen, 0), "int32")
    onnx: null
    # ONNX suppresses above a bound and ND4J from it on, so the bound is the float before; there is none before 0.
    lower: |
      bound = tensor(stated_overlap if overlap is None else overlap, "float32")
      most = tensor(stated_limit if limit is None else limit, "int64")
      choose_boxes(boxes, scores, where(bound > 0, most, least(most, 1)), bound * (1 - 2.0 ** -24),
                   stated_score if score is None else score)
    gradient: zero
    notes:
      - An overlap equal to the threshold suppresses, unlike in TensorFlow and ONNX.
      - ND4J chooses a box without area again and again. The converter chooses it once.
    examples: ["op(floats(6, 4), floats(6), 3, 0.2, -1.0)"]

  - name: non_max_suppression_overlaps
    summary: the indices of the best boxes that do not overlap, by a matrix of overlaps
    ids: {custom: 7709437921720927109}
    inputs: [overlaps, scores, limit=None, overlap=None, score=None]
    args:
      stated_limit: int = iArgs[0] | None -- the most boxes to choose, unless an input gives it
      stated_overlap: float = tArgs[0] | 0.5 -- the overlap at which the worse box is dropped, unless an input gives it
      stated_score: float = tArgs[1] | 0 -- the score below which a box is dropped, unless an input gives it
    tensorflow:
      - NonMaxSuppressionWithOverlaps(overlaps, scores, limit, overlap, score): |
          choose_by_overlaps(overlaps, scores, limit, overlap, score)
    onnx: null
    lower: |
      choose_by_overlaps(overlaps, scores, stated_limit if limit is None else limit,
                         stated_overlap if overlap is None else overlap, stated_score if score is None else score,
                         inclusive=True)
    notes:
      - ND4J sizes the result for thresholds of 0.5 and 0 whatever is stated, and ignores thresholds that are inputs.
        The converter follows the stated ones.
      - An overlap equal to the threshold suppresses, unlike in TensorFlow.
    examples: ["op(floats(5, 5, low=0, high=1, open=[]), floats(5), 3)"]

  - name: choose_by_overlaps
    summary: the best entries whose score exceeds a bound and whose stated overlap with a better one does not
    internal: true
    inputs: [overlaps, scores, limit, overlap, score]
    args:
      inclusive: bool = False
    lower: {python: boxes.suppress_by_overlaps}
    gradient: zero
    examples: ["op(floats(5, 5, low=0, high=1, open=[]), floats(5), 3, 0.5, -1.0)"]

  - name: draw_bounding_boxes
    summary: images with the outlines of boxes painted on them
    ids: {custom: 99449587624615635}
    inputs: [images, boxes, colours=None]
    tensorflow: [DrawBoundingBoxes, DrawBoundingBoxesV2]
    onnx: null
    lower: {python: boxes.draw}
    examples:
      - op(floats(1, 5, 6, 3, open=[1]), given([[[0.1, 0.2, 0.8, 0.9], [-0.5, 0.0, 0.5, 0.5]]]), floats(2, 3))
      - op(floats(1, 5, 6, 1, open=[]), given([[[0.1, 0.2, 0.8, 0.9]]]))
