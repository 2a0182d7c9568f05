"""TensorFlow ops that have no counterpart in ND4J."""

from __future__ import annotations

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.lowering.complex_values import ComplexTensor
from nd4j2onnx.lowering.native import rule
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.builtins import entries
from nd4j2onnx.rules.tensor import Tensor


@rule
def with_shape(g: Tracer, x: Tensor, shape: list[int]) -> Tensor:
    sizes = [None if size < 0 else size for size in shape]
    if x.value.shape is None:
        return g.assume(x, sizes)
    if x.ndim != len(sizes) or any(
        isinstance(a, int) and b not in (None, a) for a, b in zip(x.shape, sizes, strict=True)
    ):
        raise ConversionError(f"its input does not have the shape {shape}")
    if all(size in (None, known) for size, known in zip(sizes, x.shape, strict=True)):
        return x
    # A reshape, since the promise holds only where the node runs, and x may be used elsewhere.
    return g.view(x, [x.dim(axis) if size is None else size for axis, size in enumerate(sizes)])


@rule
def as_complex(g: Tracer, real: Tensor, imaginary: Tensor) -> Tensor:
    return ComplexTensor(g, real, imaginary)


@rule
def parts_of(g: Tracer, z: Tensor) -> list[Tensor]:
    return z.parts() if isinstance(z, ComplexTensor) else [z, g.full_like(z, 0)]


@rule
def unravel_index(g: Tracer, indices: Tensor, sizes: Tensor) -> Tensor:
    coordinates, rest = [], g.tensor(indices, "int64")
    for size in reversed(entries(g, sizes)):
        coordinates.append(rest % size)
        rest = rest // size
    return g.tensor(g.pile(*reversed(coordinates)), indices.dtype)
