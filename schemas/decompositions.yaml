# Factorisations of batches of matrices, and what follows from them. ONNX has only Det, so the rest are loops.
# Where ND4J and TensorFlow throw on a singular matrix, a model cannot: it gives infinities or NaN.
version: 1
ops:
  # --- LU and the solves

  - name: lu_factors
    summary: L below the diagonal and U from it on, the order of the rows, and the sign of that permutation
    internal: true
    inputs: [x]
    lower: {python: decompositions.lu_factors}
    gradient:
      x: |
        l, u = triangle(result[0], -1, upper=False) + identity_like(x), triangle(result[0], 0, upper=True)
        of_l, of_u = triangle(grad[0], -1, upper=False), triangle(grad[0], 0, upper=True)
        inner = triangle(swap_last(l) @ of_l, -1, upper=False) + triangle(of_u @ swap_last(u), 0, upper=True)
        shuffled = swap_last(triangular_solve(u, swap_last(triangular_solve(l, inner, adjoint=True)), lower=False))
        put_along(zeroslike(x), broadcast_like(add_axes(result[1], axes=[-1]), x), shuffled, axis=-2)
    examples: ["op(floats(2, 4, 4))"]

  - name: lu
    summary: the LU decomposition with partial pivoting, as one matrix, and the order of the rows
    ids: {custom: 2862958098148169001}
    inputs: [x]
    args:
      index_type: dtype = iArgs[0] | "int32" -- the dtype of the order of the rows
    tensorflow:
      - Lu(x, *, output_idx_type="int32"): lu(x, index_type=output_idx_type)
    onnx: null
    lower: |
      factors = lu_factors(x)
      factors[0], tensor(factors[1], index_type)
    examples: ["op(floats(3, 3))"]

  - name: triangular_solve
    summary: the x of a x = b, reading only one triangle of a
    ids: {custom: 2256332613154374972}
    inputs: [a, b]
    args:
      lower: bool = bArgs[0] | inputs[2] | True -- whether to read the lower triangle, not the upper
      adjoint: bool = bArgs[1] | inputs[3] | False -- whether to solve with the transpose of a
    tensorflow:
      - MatrixTriangularSolve(a, b, *, lower=True, adjoint=False): triangular_solve(a, b, lower=lower, adjoint=adjoint)
    onnx: null
    lower: {python: decompositions.triangular_solve}
    gradient:
      a: |
        back = triangular_solve(a, grad, lower=lower, adjoint=not adjoint)
        outer = result @ swap_last(back) if adjoint else back @ swap_last(result)
        unbroadcast(-triangle(outer, 0, upper=not lower), a)
      b: unbroadcast(triangular_solve(a, grad, lower=lower, adjoint=not adjoint), b)
    notes:
      - ND4J fails where the two flags are given as inputs. Here they count.
    examples:
      - op(floats(2, 3, 3, low=0.5), floats(2, 3, 2))
      - op(floats(2, 3, 3, low=0.5), floats(3, 2), lower=False, adjoint=True)

  - name: solve
    summary: the x of a x = b, by LU with partial pivoting
    ids: {custom: 2008907215077355052}
    inputs: [a, b]
    args:
      adjoint: bool = bArgs[0] | inputs[2] | False -- whether to solve with the transpose of a
    tensorflow:
      - MatrixSolve(a, b, *, adjoint=False): solve(a, b, adjoint=adjoint)
    onnx: null
    lower: {python: decompositions.solve}
    gradient:
      a: |
        back = solve(a, grad, adjoint=not adjoint)
        unbroadcast(-(result @ swap_last(back) if adjoint else back @ swap_last(result)), a)
      b: unbroadcast(solve(a, grad, adjoint=not adjoint), b)
    notes:
      - ND4J throws on a singular matrix. Here it gives infinities or NaN.
    examples: ["op(floats(2, 3, 3), floats(2, 3, 2))", "op(floats(3, 3), floats(3, 1), adjoint=True)"]

  - name: matrix_inverse
    summary: the inverse of each matrix
    ids: {custom: 6359242548022914436}
    inputs: [x]
    ignores: ["bArgs[0]"]
    tensorflow:
      - MatrixInverse(x, *, adjoint=False): matrix_inverse(swap_last(x) if adjoint else x)
      - BatchMatrixInverse(x, *, adjoint=False): matrix_inverse(swap_last(x) if adjoint else x)
    onnx: null
    lower: solve(x, identity_like(x))
    gradient:
      x: -(swap_last(result) @ grad @ swap_last(result))
    notes:
      - ND4J throws where the determinant is within 1e-6 of 0. Here only a singular matrix fails, with infinities or NaN.
      - ND4J's gradient is wrong.
    examples: ["op(floats(2, 3, 3))"]

  - name: lstsq
    aliases: [MatrixSolveLs, solve_ls]
    summary: the x that minimises the squares of a x - b, plus a multiple of the squares of x
    ids: {custom: -21774215004765856}
    inputs: [a, b]
    args:
      l2: float = tArgs[0] | 0 -- the multiple of the squares of x; it counts only with `fast`
      fast: bool = bArgs[0] | True -- whether to solve the normal equations, not by a QR decomposition
    tensorflow:
      - MatrixSolveLs(a, b, l2, *, fast=True): |
          assert fast, "with fast=False, TensorFlow decides the matrix's rank by a decomposition that is not supported"
          ridge(a, b, like(l2, a))
    onnx: null
    lower: |
      factors = None if fast else qr(a)
      ridge(a, b, like(l2, a)) if fast else triangular_solve(factors[1], swap_last(factors[0]) @ b, lower=False)
    notes:
      - Without fast, the regulariser has no effect, here as in ND4J and TensorFlow.
      - Without fast, ND4J fails on a matrix with more rows than columns.
    examples: ["op(floats(2, 4, 3), floats(2, 4, 2), l2=0.5)", "op(floats(4, 2), floats(4, 1), fast=False)"]

  - name: ridge
    summary: regularised least squares by the normal equations; the shortest solution where there are many
    internal: true
    inputs: [a, b, l2]
    lower: {python: decompositions.ridge}
    examples: ["op(floats(2, 4), floats(2, 1), floats(low=0.1))"]

  # --- Determinants

  - name: matrix_determinant
    summary: the determinant of each matrix
    ids: {custom: -3454795475143871211}
    inputs: [x]
    ignores: ["bArgs[0]"]
    tensorflow: [MatrixDeterminant, BatchMatrixDeterminant]
    onnx: null
    lower: |
      factors = lu_factors(x)
      prod_over(matrix_diag_part(factors[0]), axes=[-1]) * factors[2]
    fused: Det(x)
    gradient:
      x: add_axes(grad * result, axes=[-2, -1]) * swap_last(matrix_inverse(x))
    notes:
      - ND4J's gradient fails. This one goes through the inverse, so it is NaN at a singular matrix, as TensorFlow's fails.
    examples: ["op(floats(2, 3, 3))", "op(floats(4, 4))"]

  - name: signed_log_determinant
    summary: the sign of each matrix's determinant, and the logarithm of its magnitude
    internal: true
    inputs: [x]
    lower: |
      factors = lu_factors(x)
      pivots = matrix_diag_part(factors[0])
      prod_over(sign(pivots), axes=[-1]) * factors[2], sum_over(log(abs(pivots)), axes=[-1])
    gradient:
      x: add_axes(grad[1], axes=[-2, -1]) * swap_last(matrix_inverse(x))
    examples: ["op(floats(2, 3, 3))"]

  - name: log_matrix_determinant
    summary: the logarithm of the magnitude of each matrix's determinant
    ids: {custom: -8461448395337939923}
    inputs: [x]
    ignores: ["bArgs[0]"]
    tensorflow:
      - LogMatrixDeterminant(x): signed_log_determinant(x)
    onnx: null
    lower: signed_log_determinant(x)[1]
    notes:
      - TensorFlow's op gives the sign first, and then this.
      - ND4J leaves the result of a singular matrix unwritten, and overflows with the determinant. Here the first is -inf.
    examples: ["op(floats(2, 3, 3))"]

  - name: logdet
    summary: the logarithm of the determinant of each positive definite matrix
    ids: {custom: 1103325599624324842}
    inputs: [x]
    tensorflow: null
    onnx: null
    lower: 2 * sum_over(log(matrix_diag_part(cholesky(x))), axes=[-1])
    examples: &positive_definite
      - |
        x = floats(2, 3, 4)
        op(x @ swap_last(x))

  # --- Other factorisations

  - name: cholesky
    summary: the lower triangular L for which L times its transpose is x
    ids: {custom: 6211489429534713832}
    inputs: [x]
    tensorflow: [Cholesky]
    onnx: null
    lower: {python: decompositions.cholesky}
    gradient:
      x: |
        inner = triangle(swap_last(result) @ grad, 0, upper=False)
        mirrored = (inner + swap_last(triangle(inner, -1, upper=False))) / 2
        triangular_solve(result, swap_last(triangular_solve(result, mirrored, adjoint=True)), adjoint=True)
    notes:
      - ND4J throws unless x is symmetric and positive definite. Here, as in TensorFlow, only the lower triangle is read.
      - The gradient is the symmetric one, as in TensorFlow.
    examples: *positive_definite

  - name: qr
    summary: an orthogonal Q and an upper triangular R whose product is x
    ids: {custom: -251901566211688309}
    inputs: [x]
    args:
      full: bool = bArgs[0] | False -- whether Q is square, not cut to the lesser side of x
      tensorflow_signs: bool = False -- whether the columns of Q have TensorFlow's signs, not ND4J's
    tensorflow:
      - Qr(x, *, full_matrices=False): qr(x, full=full_matrices, tensorflow_signs=True)
    onnx: null
    lower: {python: decompositions.qr}
    notes:
      - ND4J gives R's diagonal the signs of x's diagonal, and TensorFlow those of LAPACK. Each gets its own.
      - ND4J gives NaN where a column needs no reflection, as in the identity. Here the column is left as it is.
    examples: ["op(floats(2, 3, 3))", "op(floats(4, 2), full=True)", "op(floats(2, 3), tensorflow_signs=True)"]

  - name: singular_values
    summary: the singular values of each matrix, the largest first
    internal: true
    inputs: [x]
    lower: {python: iterations.singular_values}
    gradient:
      x: {python: iterations.singular_values_gradient}
    examples: ["op(floats(2, 4, 3))", "op(floats(2, 5))"]

  - name: svd
    summary: the singular values of each matrix, the largest first
    ids: {custom: -8771681031228741439}
    inputs: [x]
    args:
      vectors: bool = iArgs[1] | False
        -- whether the node also has outputs for the singular vectors, which do not convert
    # Whether U and V are square, and the size at which ND4J changes its algorithm.
    ignores: ["iArgs[0]", "iArgs[2]", "bArgs[0:2]"]
    tensorflow:
      - Svd(x, *, compute_uv=True, full_matrices=False): svd(x, vectors=True)
    onnx: null
    lower: |
      values = singular_values(x)
      [values, None, None] if vectors else values
    notes:
      - A model that uses U or V is refused, since their signs depend on the algorithm that found them.
      - The values come from Jacobi rotations in a Loop, which is slow for matrices with hundreds of columns.
      - ND4J can scale a matrix of one row in place, so other readers of it get wrong values. Here it is unchanged.
      - A singular value of 0 is a kink. There the gradient holds only for changes that keep the rank.
    examples: ["op(floats(3, 3))"]

  - name: sqrtm
    summary: the principal square root of each matrix
    ids: {custom: -7912795219883251014}
    inputs: [x]
    tensorflow: [MatrixSquareRoot]
    onnx: null
    lower: {python: iterations.sqrtm}
    gradient:
      x: {python: iterations.sqrtm_gradient}
    notes:
      - It is found by an iteration, which gives NaN for a matrix with a negative eigenvalue and may for a singular one.
    examples:
      - |
        x = floats(2, 3, 3)
        op(x + 5 * identity_like(x))

  - name: eig
    summary: the complex eigenvalues and eigenvectors of a matrix
    ids: {custom: 7634636439791211803}
    inputs: [x]
    tensorflow: null
    onnx: null
    unsupported: the order of the eigenvalues and the phase of the vectors depend on each step of ND4J's Schur iteration
