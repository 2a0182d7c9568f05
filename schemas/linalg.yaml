# Products of matrices, and their diagonals and triangles. schemas/decompositions.yaml has the rest of linear algebra.
version: 1
ops:
  - name: matmul
    aliases: [mMul, mmul, gemm, gemv]
    summary: the matrix product of x and y, either of them or the result transposed
    ids: {custom: null}
    inputs: [x, y]
    args:
      transpose_x: bool = iArgs[0] | False
      transpose_y: bool = iArgs[1] | False
      transpose_result: bool = iArgs[2] | False
      alpha: float = tArgs[0] | 1
      beta: float = tArgs[1] | 0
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
      assert beta == 0, "a beta other than 0 adds whatever ND4J's output buffer held before"
      left = swap_last(x) if transpose_x and ndim(x) > 1 else x
      right = swap_last(y) if transpose_y and ndim(y) > 1 else y
      z = left @ like(right, left)
      z = swap_last(z) if transpose_result and ndim(z) > 1 else z
      z if alpha == 1 else z * like(alpha, z)
    notes:
      - ND4J needs equal batch axes. Here they broadcast, as in TensorFlow.
    examples:
      - op(floats(2, 3), floats(3, 4))
      - op(floats(2, 3, 2), floats(2, 4, 3), transpose_x=True, transpose_y=True, transpose_result=True, alpha=0.5)
      - op(floats(3), floats(4, 3), transpose_y=True)
