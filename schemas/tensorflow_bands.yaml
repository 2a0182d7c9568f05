# Several diagonals of a matrix, as the rows of another: the uppermost first, and the shorter ones padded.
version: 1
ops:
  - name: band_padding
    internal: true
    summary: how many cells of padding come before each of these diagonals, and their lengths
    inputs: [numbers, rows, columns, longest]
    args:
      align: str -- the side that the diagonals above the main one keep to, and that of those below
    lower: |
      assert align in ["LEFT_LEFT", "LEFT_RIGHT", "RIGHT_LEFT", "RIGHT_RIGHT"], f"TensorFlow has no alignment {align}"
      lengths = minimum(rows + minimum(numbers, 0), columns - maximum(numbers, 0))
      keeps_left = ((numbers >= 0) & (align[:4] == "LEFT")) | ((numbers <= 0) & (align[-4:] == "LEFT"))
      where(keeps_left, 0, longest - lengths), lengths
    gradient: zero
    examples: ["op(given([1, 0, -1], 'int64'), 3, 4, 3, align='RIGHT_LEFT')"]

  - name: band_of
    internal: true
    summary: the diagonal k of each matrix, or those from k[0] to k[1]
    inputs: [x, k, padding]
    args:
      align: str = "LEFT_LEFT"
    lower: |
      low, high, rows, columns = entries(k)[0], entries(k)[-1], dim(x, -2), dim(x, -1)
      is_one = len(entries(k)) == 1 or same(low, high)
      assert is_one or is_const(k), "k is computed at run time, and the rank of its result depends on it"
      numbers, longest = add_axes(high - iota(1 if is_one else high - low + 1), axes=[1]), least(rows + least(high, 0), columns - greatest(low, 0))
      skipped, lengths = band_padding(numbers, rows, columns, longest, align=align)
      steps = iota(longest) - skipped
      is_inside = (steps >= 0) & (steps < lengths)
      places = where(is_inside, steps * (columns + 1) + maximum(-numbers, 0) * columns + maximum(numbers, 0), 0)
      band = where(is_inside, take(view(x, dims(x)[:-2] + [rows * columns]), places, axis=-1), padding)
      band if not is_one else matrix_diag_part(x, k=low) if is_const(k) else take(band, 0, axis=-2)
    examples: ["op(floats(2, 3, 4), [-1, 2], floats(), align='RIGHT_LEFT')", "op(floats(3, 4), given(1), floats())"]

  - name: on_band
    internal: true
    summary: matrices of this size with the rows of x as the diagonals from low to high, and the background elsewhere
    inputs: [x, background, rows, columns, low, high]
    args:
      align: str = "LEFT_LEFT"
    lower: |
      numbers, longest = diagonal_numbers(rows, columns), dim(x, -1)
      skipped = band_padding(numbers, rows, columns, longest, align=align)[0]
      is_inside = (numbers >= low) & (numbers <= high)
      places = where(is_inside, (high - numbers) * longest + iota(columns) - maximum(numbers, 0) + skipped, 0)
      where(is_inside, take(view(x, dims(x)[:-2] + [dim(x, -2) * longest]), places, axis=-1), background)
    examples: ["op(floats(2, 2, 3), floats(), 3, 3, 0, 1)"]

  - name: with_band
    internal: true
    summary: x with the diagonal k of each matrix replaced, or those from k[0] to k[1]
    inputs: [x, diagonals, k]
    args:
      align: str = "LEFT_LEFT"
    lower: |
      low, high, rows, columns = entries(k)[0], entries(k)[-1], dim(x, -2), dim(x, -1)
      is_one = ndim(diagonals) < ndim(x)
      (on_diagonal(diagonals, x, rows, columns, k=low) if is_one and is_const(k) else
       on_band(add_axes(diagonals, axes=[-2]) if is_one else diagonals, x, rows, columns, low, high, align=align))
    examples: ["op(floats(2, 3, 3), floats(2, 2, 3), [-1, 0])"]

  - name: padded_band
    internal: true
    summary: matrices of one number, with x on the diagonal k or on those from k[0] to k[1]; a size of -1 is the least that will do
    inputs: [x, k, rows, columns, padding]
    args:
      align: str = "LEFT_LEFT"
    lower: |
      low, high, rows, columns = entries(k)[0], entries(k)[-1], entries(rows)[0], entries(columns)[0]
      is_one = len(entries(k)) == 1 or same(low, high)
      assert is_one or is_const(k), "k is computed at run time, and the rank of its result depends on it"
      fewest = dim(x, -1) - least(high, 0), dim(x, -1) + greatest(low, 0)
      is_square = tensor(rows == -1) & tensor(columns == -1)
      height, width = [entries(where(is_square, tensor(greatest(*fewest)), where(tensor(size == -1), tensor(needed), size)))[0]
                       for size, needed in zip([rows, columns], fewest)]
      (padded_diag(x, padding, k=low, rows=rows, columns=columns) if is_one and is_const([k, rows, columns]) else
       on_band(add_axes(x, axes=[-2]) if is_one else x, padding, height, width, low, high, align=align))
    examples: ["op(floats(2, 2, 3), [0, 1], -1, -1, floats())"]
