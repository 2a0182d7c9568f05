# Products of matrices, and their diagonals and triangles. schemas/decompositions.yaml has the rest of linear algebra.
version: 1
ops:
  - name: matmul
    aliases: [mMul, mmul, gemm, gemv]
    summary: the matrix product of x and y, either of them or the result transposed
    ids: {custom: -273014250715117663}
    inputs: [x, y]
    args:
      transpose_x: bool = iArgs[0] | False -- whether x is transposed first
      transpose_y: bool = iArgs[1] | False -- whether y is transposed first
      transpose_result: bool = iArgs[2] | False -- whether the product is transposed
      alpha: float = tArgs[0] | 1 -- a factor of the product
      beta: float = tArgs[1] | 0 -- a factor of what the output held before; only 0 converts
    ignores: ["bArgs[0:6]"]
    tensorflow:
      - MatMul(x, y, *, transpose_a=False, transpose_b=False, grad_a=False, grad_b=False):
          matmul(x, y, transpose_x=transpose_a, transpose_y=transpose_b)
      - BatchMatMul(x, y, *, adj_x=False, adj_y=False, grad_x=False, grad_y=False):
          matmul(x, y, transpose_x=adj_x, transpose_y=adj_y)
      - BatchMatMulV2(x, y, *, adj_x=False, adj_y=False, grad_x=False, grad_y=False):
          matmul(x, y, transpose_x=adj_x, transpose_y=adj_y)
      - BatchMatMulV3(x, y, *, Tout, adj_x=False, adj_y=False, grad_x=False, grad_y=False):
          matmul(tensor(x, Tout), tensor(y, Tout), transpose_x=adj_x, transpose_y=adj_y)
    onnx: MatMul
    lower: |
      left = swap_last(x) if transpose_x and ndim(x) > 1 else x
      right = swap_last(y) if transpose_y and ndim(y) > 1 else y
      z = left @ like(right, left)
      z = swap_last(z) if transpose_result and ndim(z) > 1 else z
      z if alpha == 1 else z * like(alpha, z)
    notes:
      - ND4J needs equal batch axes. Here they broadcast, as in TensorFlow.
      - >-
        ND4J adds beta times what its output array held before. Here that counts as zeros, as in a new array, so beta has
        no effect. ND4J's TensorFlow importer stores a beta of 1 for BatchMatMul.
    examples:
      - op(floats(2, 3), floats(3, 4))
      - op(floats(2, 3, 2), floats(2, 4, 3), transpose_x=True, transpose_y=True, transpose_result=True, alpha=0.5)
      - op(floats(3), floats(4, 3), transpose_y=True)
      - op(floats(2, 3), floats(4, 3), transpose_y=True)

  - name: tensordot
    aliases: [tensormmul]
    summary: the sum of products of x and y over pairs of their axes
    ids: {custom: 3926603282042728719}
    inputs: [x, y]
    args:
      # The number of x's axes, those axes, and the same for y.
      axes: ints = iArgs[0:] -- the number of pairs, the axes of x, that number again, and the axes of y
    ignores: ["bArgs[0:3]"]
    tensorflow: null
    onnx: Gemm
    lower: {python: contraction.tensordot}
    notes:
      - The three transpose flags have no effect, here as in ND4J.
      - ONNX's Gemm takes only matrices.
      - ND4J's gradient fails.
    examples: ["op(floats(2, 3, 4), floats(4, 2, 3), axes=[2, 1, 2, 2, 2, 0])", "op(floats(2), floats(3), axes=[0, 0])"]

  - name: batched_gemm
    summary: the products of pairs of matrices
    ids: {custom: -3891864364856562991}
    tensorflow: null
    onnx: null
    unsupported: >-
      ND4J's results depend on how the inputs lie in memory, and are garbage unless they are square and in Fortran order.
      matmul takes a batch of matrices

  - name: einsum
    summary: a sum of products in Einstein's notation, of one tensor or two
    internal: true
    inputs: [xs...]
    args:
      equation: str -- the subscripts, such as ij,jk->ik
    tensorflow:
      - Einsum(*xs, equation): einsum(*xs, equation=equation)
    # Products rather than ONNX's Einsum, which runtimes optimise less and some lack.
    lower: {python: contraction.einsum}
    examples:
      - op(floats(2, 3, 2, 4), floats(2, 1, 2, 4), equation="aecd,abcd->acbe")
      - op(floats(2, 3, 4), floats(4, 2), equation="...b,bc->...c")
      - op(floats(3, 3, 2), equation="iij->i")

  - name: cross
    summary: the cross product along the last axis
    ids: {custom: 2562031115711713790}
    inputs: [x, y]
    tensorflow: [Cross]
    onnx: null
    lower: |
      turned = x * take(y, [1, 2, 0], axis=-1) - take(x, [1, 2, 0], axis=-1) * y
      take(turned, [1, 2, 0], axis=-1)
    notes:
      - ND4J's gradient is wrong.

  # --- Diagonals. Diagonal k has the elements whose column is their row + k.

  - name: diagonal_numbers
    summary: for each element of a matrix of this size, the diagonal that it is on
    internal: true
    inputs: [rows, columns]
    lower: iota(columns) - add_axes(iota(rows), axes=[1])
    gradient: zero
    examples: ["op(2, 3)"]

  - name: identity_like
    summary: one identity matrix with as many rows as the matrices of x have, in the dtype of x
    internal: true
    inputs: [x]
    lower: like(diagonal_numbers(dim(x, -2), dim(x, -2)) == 0, x)
    gradient: zero

  # For the schemas of users alone, since release 0.1.0 had it.
  - name: one_diagonal
    summary: the diagonal that TensorFlow's k names, as a scalar
    internal: true
    inputs: [k]
    lower: |
      ends = entries(k)
      assert same(ends[0], ends[-1]), "a band of several diagonals is not supported"
      tensor(ends[0], "int64")
    gradient: zero
    examples: ["op([1, 1])"]

  - name: diag
    aliases: [MatrixDiag]
    summary: zeros in the shape of x twice over, with x where both halves of the index agree
    ids: {custom: 7465797823398438070}
    inputs: [x]
    ignores: ["bArgs[0]"]
    tensorflow:
      - Diag(x): view(diag(view(x, [prod(dims(x))])), dims(x) + dims(x))
    onnx: null
    lower: |
      square = matrix_diag(view(x, [prod(dims(x))]))
      square if ndim(x) < 2 or ndim(x) == 2 and 1 in static(x) else view(square, dims(x) + dims(x))
    notes:
      - ND4J takes a scalar, or a matrix of one row or column, for a vector. So does this, where that axis is fixed at 1.
      - ND4J's native synonym MatrixDiag is this op. TensorFlow's MatrixDiag is matrix_diag.
    examples: ["op(floats(3))", "op(floats(2, 3))"]

  - name: diag_part
    aliases: [DiagPart]
    summary: the elements of x where both halves of the index agree
    ids: {custom: 7507975920039554154}
    inputs: [x]
    ignores: ["bArgs[0]"]
    tensorflow: [DiagPart]
    onnx: null
    lower: |
      assert ndim(x) % 2 == 0, "its input's rank must be even"
      half = dims(x)[:ndim(x) // 2]
      view(matrix_diag_part(view(x, [prod(half), prod(half)])), half)
    examples: ["op(floats(3, 3))", "op(floats(2, 3, 2, 3))"]

  - name: matrix_diag
    summary: matrices with the last axis of x on their diagonals
    ids: {custom: 6629491651558723112}
    inputs: [x]
    ignores: ["bArgs[0]"]
    tensorflow:
      - MatrixDiag
      - BatchMatrixDiag
      - MatrixDiagV2(x, k, rows, columns, padding): padded_band(x, k, rows, columns, padding)
      - MatrixDiagV3(x, k, rows, columns, padding, *, align="RIGHT_LEFT"): padded_band(x, k, rows, columns, padding, align=align)
    onnx: null
    lower: padded_diag(x, like(0, x))
    notes:
      - ND4J's gradient fails.

  - name: padded_diag
    summary: matrices of one number, with the last axis of x on diagonal k; a size of -1 is the least that will do
    internal: true
    inputs: [x, padding]
    args:
      k: int = 0
      rows: int = -1
      columns: int = -1
    lower: |
      square = rows == -1 and columns == -1
      height = rows if rows != -1 else dim(x, -1) + greatest(-k, k if square else 0)
      width = columns if columns != -1 else height if square else dim(x, -1) + greatest(k, 0)
      on_diagonal(x, padding, height, width, k=k)
    examples: ["op(floats(2, 3), floats(), k=-1)", "op(floats(3), floats(), k=1, rows=4)"]

  - name: on_diagonal
    summary: matrices of this size with the last axis of x on diagonal k, and the background elsewhere
    internal: true
    inputs: [x, background, rows, columns]
    args:
      k: int = 0
    lower: |
      skipped, batch = greatest(-k, 0), [0] * (ndim(x) - 1)
      full_height = k == 0 and same(rows, dim(x, -1))
      by_row = x if full_height else pad_with(x, batch + [skipped], batch + [rows - skipped - dim(x, -1)])
      where(diagonal_numbers(rows, columns) == k, add_axes(by_row, axes=[-1]), background)
    examples: ["op(floats(2), floats(4, 3), 4, 3, k=1)"]

  - name: matrix_set_diag
    aliases: [MatrixSetDiag]
    summary: x with the diagonal of each matrix replaced
    ids: {custom: -7117970568431254905}
    inputs: [x, diagonal]
    ignores: ["bArgs[0]"]
    tensorflow:
      - MatrixSetDiag
      - BatchMatrixSetDiag
      - MatrixSetDiagV2(x, diagonal, k): with_band(x, diagonal, k)
      - MatrixSetDiagV3(x, diagonal, k, *, align="RIGHT_LEFT"): with_band(x, diagonal, k, align=align)
    onnx: null
    lower: on_diagonal(like(diagonal, x), x, dim(x, -2), dim(x, -1))
    notes:
      - ND4J's gradient fails.
    examples: ["op(floats(2, 4, 3), floats(2, 3))", "op(floats(2, 3), floats(2))"]

  - name: matrix_diag_part
    summary: the diagonal of each matrix
    ids: {custom: -8462951418639572204}
    inputs: [x]
    args:
      k: int = 0 -- which diagonal, where 0 is the main one and 1 the next above it
    ignores: ["bArgs[0]"]
    tensorflow:
      - MatrixDiagPart
      - BatchMatrixDiagPart
      - MatrixDiagPartV2(x, k, padding): band_of(x, k, padding)
      - MatrixDiagPartV3(x, k, padding, *, align="RIGHT_LEFT"): band_of(x, k, padding, align=align)
    onnx: null
    lower: |
      rows, columns, down, right = dim(x, -2), dim(x, -1), greatest(-k, 0), greatest(k, 0)
      places = iota(least(rows - down, columns - right)) * (columns + 1) + (down * columns + right)
      take(view(x, dims(x)[:-2] + [rows * columns]), places, axis=-1)
    notes:
      - ND4J's gradient fails.
    examples: ["op(floats(2, 3, 4))", "op(floats(4, 3), k=-2)"]

  - name: trace
    summary: the sum of each matrix's diagonal
    ids: {custom: 8929528949065098966}
    inputs: [x]
    tensorflow: null
    onnx: null
    lower: sum_over(matrix_diag_part(x), axes=[-1])
    examples: ["op(floats(2, 3, 3))"]

  # --- Triangles

  - name: triangle
    summary: x with zeros below diagonal k of each matrix, or above it
    internal: true
    inputs: [x, k]
    args:
      upper: bool
    lower: Trilu(x, k, upper=upper)
    gradient:
      x: triangle(grad, k, upper=upper)
      k: zero
    examples: ["op(floats(2, 3, 4), 1, upper=True)", "op(floats(3, 3), -1, upper=False)"]

  - name: triu
    summary: x with zeros below diagonal k; a vector is first repeated into a square
    ids: {custom: 6836858358712767046}
    inputs: [x]
    args:
      k: int = iArgs[0] | 0 -- which diagonal, where 0 is the main one and 1 the next above it
    tensorflow: null
    onnx: null
    lower: triangle(broadcast(x, dims(x) * 2) if ndim(x) == 1 else x, k, upper=True)
    notes:
      - M2.1 keeps a matrix of one row or column whole if k is below 2, and else zeroes it. Here it is cut like any
        other.
    examples: ["op(floats(3, 4), k=-1)", "op(floats(3))"]

  - name: matrix_band_part
    aliases: [band_part]
    summary: x with only so many diagonals below and above the main one; a negative number keeps all
    ids: {custom: -2836784331145570806}
    inputs: [x, below=None, above=None]
    args:
      band: ints = iArgs[0:2] | None -- how many diagonals stay below and above the main one, unless inputs give them
    tensorflow: [MatrixBandPart, BatchMatrixBandPart]
    onnx: null
    lower: |
      low, high = band if below is None else [view(tensor(below, "int64"), []), view(tensor(above, "int64"), [])]
      x = x if is_const(low) and int(low) < 0 else triangle(x, -where(tensor(low) < 0, dim(x, -2), tensor(low)), upper=True)
      x if is_const(high) and int(high) < 0 else triangle(x, where(tensor(high) < 0, dim(x, -1), tensor(high)), upper=False)
    examples: ["op(floats(2, 3, 4), band=[0, -1])", "op(floats(4, 4), given(-1), given(1))"]
