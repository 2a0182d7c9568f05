"""Fourier transforms, complex numbers and audio features. A complex result is recorded as its two parts."""

from tensorflow_recording.calls import H, N, W, bools, call, each, floats, given, node, positive


def complexes(*shape, dtype="float32"):
    parts = floats(*shape, dtype=dtype), floats(*shape, low=-1, dtype=dtype)
    return node("Complex", *parts, Tout="complex64" if dtype == "float32" else "complex128")


def parts(op, *inputs, **attributes):
    call("Real Imag", node(op, *inputs, **attributes))


for op in ("FFT", "IFFT"):
    for z in (complexes(N, 8), complexes(7), complexes(N, H), complexes(N, 1)):
        parts(op, z)
    parts(f"{op}2D", complexes(N, 3, 4))
    parts(f"{op}3D", complexes(2, H, 4))
for length in (8, 6, 5):
    parts("RFFT", floats(N, 8), [length])
    call("IRFFT", complexes(N, 5), [length])
for length in (4, 6):
    call("Imag", node("RFFT", given([[3e9, 0, 0, 1e9, 0, 0]]), [length]))
parts("RFFT", floats(N, 8), given([7]))
call("IRFFT", complexes(N, 5), each(given([7]), given([8])))
call("ComplexAbs", node("RFFT", floats(1, 1100, low=-0.1, high=0.1), [1100]))
call("ComplexAbs", node("RFFT", floats(N, 6, dtype="float64"), [6], Tcomplex="complex128"), Tout="float64")
parts("RFFT2D", floats(N, H, W), [4, 5])
parts("RFFT3D", floats(3, 4, W), [3, 2, 6])
call("IRFFT2D", complexes(N, 4, 4), each([4, 6], [3, 5]))
call("IRFFT3D", complexes(2, 3, 3), [2, 3, 4])

z, w = complexes(N, 3), complexes(3)
call("ComplexAbs Angle", each(z, node("Complex", given([0.0, -1.0, 3e30, 1e-30]), given([0.0, 0.0, 4e30, -1e-30]))))
call("Cast", z, DstT=each("float32", "int32"))
call("Shape Size Rank", z)
parts("Complex", floats(N, 3), 0.5)
parts("Cast", floats(N, 3), DstT="complex64")
parts("Cast", complexes(3, dtype="float64"), DstT="complex64")
for op in "Conj Exp Identity Log Neg Snapshot Square StopGradient ZerosLike".split():
    parts(op, z)
for op in "Add AddV2 BiasAdd Div Mul RealDiv Sub".split():
    parts(op, z, w)
for op in "ConjugateTranspose Transpose".split():
    parts(op, z, [1, 0])
for op in "Cumsum ExpandDims Mean Sum".split():
    parts(op, z, -1)
parts("Mul", z, [1j, 2 - 1j, 0.5])
parts("MatMul", z, z, transpose_a=True)
parts("BatchMatMulV2", z, z, adj_y=True)
parts("AddN", [z, z])
parts("Pack", [z, z], axis=-1)
parts("ConcatV2", [z, z], -1)
parts("Reshape", z, [-1])
parts("Tile", z, [1, 2])
parts("Pad", z, [[0, 1], [2, 0]])
parts("PadV2", z, [[0, 1], [2, 0]], 1 + 2j)
parts("GatherV2", z, [2, 0], 1)
parts("ReverseV2", z, [1])
parts("Roll", z, 1, 1)
parts("SelectV2", bools(3), z, w)
parts("StridedSlice", z, [0, 1], [0, 2], [1, 1], ellipsis_mask=1, shrink_axis_mask=2)
call("Real Imag", each(node("Split", 1, z, num_split=3)[1], node("Unpack", z, num=3, axis=1)[2]))

audio = each(floats(40, 2), floats(H, 1), floats(W, N))
call("AudioSpectrogram", audio, window_size=each(4, 6), stride=each(1, 7), magnitude_squared=each(False, True))
call("Mfcc", positive(1, N, 257), each(16000, given(8000)))
limits = {"lower_frequency_limit": each(0.0, 300.0), "upper_frequency_limit": 3500.0}
call("Mfcc", positive(2, N, 33), 8000, filterbank_channel_count=each(6, 30), dct_coefficient_count=5, **limits)
