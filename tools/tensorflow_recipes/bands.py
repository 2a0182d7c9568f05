"""Several diagonals at once."""

from tensorflow_recording.calls import H, N, W, call, each, floats, given

ALIGNMENTS = each("LEFT_LEFT", "LEFT_RIGHT", "RIGHT_LEFT", "RIGHT_RIGHT")
matrices, bands = each(floats(N, 3, 4), floats(W, H)), each([-1, 2], [1, 2], [-2, -1], given(-1), given([1]))

call("MatrixDiagPartV2", matrices, bands, 9.0)
call("MatrixDiagPartV3", matrices, [-2, 2], 9.0, align=ALIGNMENTS)
call("MatrixSetDiagV2", floats(2, 3, 4), floats(2, 4, 3), each([-1, 2], given([-1, 2])))
call("MatrixSetDiagV3", floats(2, 4, 4), floats(2, 4, 4), [-2, 1], align=ALIGNMENTS)
call("MatrixSetDiagV3", floats(N, 3, 4), floats(N, 2), each(given(-1), given([2, 2])))
call("MatrixDiagV2", each(floats(N, 2, 3), floats(2, H)), each([0, 1], [1, 2], [-3, -2]), -1, -1, 9.0)
call("MatrixDiagV3", floats(N, 4, 3), [-1, 2], each(-1, 3, given(3)), each(-1, 5), 9.0, align=ALIGNMENTS)
call("MatrixDiagV3", floats(N, 3), each(given(1), given(-2)), -1, each(-1, 4), 9.0)
