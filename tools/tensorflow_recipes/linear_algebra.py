"""Products, diagonals, solvers and decompositions."""

from tensorflow_recording.calls import N, call, each, floats, given, ints

BOTH = each(False, True)
SQUARE, WIDE, TALL, SIDES = floats(N, 3, 3), floats(N, 3, 4), floats(N, 4, 3), floats(N, 3, 2)
DEFINITE = given([[4, 1, 0.5], [1, 3, -1], [0.5, -1, 5]])

call("MatMul", floats(3, 3), floats(3, 3), transpose_a=BOTH, transpose_b=BOTH)
call("BatchMatMul BatchMatMulV2", SQUARE, SQUARE, adj_x=BOTH, adj_y=BOTH)
call("BatchMatMulV2", floats(N, 1, 2, 3), floats(3, 3, 1))
call("BatchMatMulV3", SQUARE, SQUARE, Tout="float32", adj_x=BOTH, adj_y=BOTH)
call("BatchMatMulV3", *[ints(N, 2, 3, low=-99, high=99, dtype="int8")] * 2, Tout="int32", adj_y=True)
call("Einsum", [WIDE, TALL], equation=each("bij,bjk->bik", "...ij,...ji->...", "aij,bjk->kba"))
call("Einsum", [SQUARE], equation=each("bii->bi", "bij->j"))
call("Cross", floats(N, 3), floats(N, 3))

call("Diag", each(floats(3), floats(2, 2)))
call("DiagPart", each(floats(3, 3), floats(2, 3, 2, 3)))
call("MatrixDiag", floats(N, 3))
call("MatrixDiagPart", WIDE)
call("MatrixSetDiag", WIDE, floats(N, 3))
call("MatrixBandPart", WIDE, each(0, -1), 1)
call("MatrixBandPart", WIDE, given(-1), given(-1))
call("MatrixDiagV2 MatrixDiagV3", floats(N, 2), each(0, 1, -2), -1, -1, 9.0)
call("MatrixDiagV2 MatrixDiagV3", floats(N, 2), 1, 2, 5, 9.0)
call("MatrixDiagV2 MatrixDiagV3", floats(N, 2), -1, 5, -1, 9.0)
call("MatrixDiagV2 MatrixDiagV3", floats(N, 2), 1, -1, 4, 9.0)
call("MatrixSetDiagV2 MatrixSetDiagV3", WIDE, floats(N, 2), each(2, -1))
call("MatrixDiagPartV2 MatrixDiagPartV3", WIDE, each(0, 2, -1), 9.0)

call("MatrixDeterminant LogMatrixDeterminant", SQUARE)
call("MatrixInverse", SQUARE, adjoint=BOTH)
call("Cholesky MatrixSquareRoot", DEFINITE)
call("MatrixSolve", SQUARE, SIDES, adjoint=BOTH)
call("MatrixTriangularSolve", floats(N, 3, 3, low=0.5), SIDES, lower=BOTH, adjoint=BOTH)
call("MatrixSolveLs", each(WIDE, SIDES), SIDES, 0.3)
call("Lu", SQUARE, output_idx_type=each("int32", "int64"))
call("Qr", each(TALL, WIDE), full_matrices=BOTH)
# The signs of singular vectors are arbitrary.
call("Svd", each(TALL, WIDE), compute_uv=BOTH, outputs=1)
