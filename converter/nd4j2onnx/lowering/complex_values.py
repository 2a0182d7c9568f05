"""Complex tensors, which exist only during conversion. In the ONNX graph one is its real and its imaginary part."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from nd4j2onnx.emit import ir
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.lowering.composites import Composite
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.tensor import Size, Tensor, map_tensors, tensors_in
from nd4j2onnx.table.entry import TENSORFLOW_PREFIX, Entry

_COMPLEX = frozenset({"complex64", "complex128"})
# These only move or add up their complex inputs, so they are applied to each part.
_PARTWISE = frozenset(
    """Add AddN AddV2 BiasAdd BroadcastTo Concat ConcatV2 Cumsum EnsureShape ExpandDims Fill Gather GatherNd GatherV2
    Identity Mean MirrorPad Neg Pack Pad PadV2 Reshape ReverseV2 Roll ScatterNd Select SelectV2 Slice Snapshot Split
    SplitV Squeeze StopGradient StridedSlice Sub Sum Tile Transpose Unpack UnsortedSegmentSum ZerosLike""".split()
)
_MEASURING = frozenset("Rank Shape ShapeN Size".split())
# Their rules expect complex inputs.
_AWARE = frozenset(
    """Angle Complex ComplexAbs FFT FFT2D FFT3D IFFT IFFT2D IFFT3D IRFFT IRFFT2D IRFFT3D Imag Real Case If IdentityN
    PartitionedCall StatefulPartitionedCall StatelessCase StatelessIf StatelessWhile While if while identity""".split()
)


class ComplexTensor(Composite):
    __slots__ = ("imaginary", "real")

    def __init__(self, g: Tracer, real: Tensor, imaginary: Tensor) -> None:
        super().__init__(g, ir.OnnxValue("complex128" if real.dtype == "float64" else "complex64", real.value.shape))
        self.real, self.imaginary = real, imaginary

    def dim(self, axis: int) -> Size:
        return self.real.dim(axis)

    def parts(self) -> list[Tensor]:
        return [self.real, self.imaginary]

    def with_parts(self, g: Tracer, parts: Sequence[Tensor]) -> ComplexTensor:
        return ComplexTensor(g, *parts)


def concerns_complex(operands: Sequence[Any], args: Mapping[str, Any]) -> bool:
    names_one = any(type(each) is str and each in _COMPLEX for each in args.values())
    return names_one or any(isinstance(each, ComplexTensor) for each in operands)


def apply_to_complex(g: Tracer, entry: Entry, operands: Sequence[Any], args: Mapping[str, Any]) -> Any:
    """An op that is neither linear nor aware of complex values needs a twin in schemas/tensorflow_complex.yaml."""
    name = entry.name.removeprefix(TENSORFLOW_PREFIX)
    if twin := g.table.get(f"complex_{name}"):
        # The alias also names attributes that do not change the result.
        return g.apply(twin, operands, {key: args[key] for key in twin.args if key in args})
    if name in _AWARE:
        return g.apply(entry, operands, args)
    if name not in _PARTWISE | _MEASURING:
        raise ConversionError(
            "it is not supported on complex numbers", remedy="Apply it to the real and the imaginary part."
        )
    real = g.apply(entry, map_tensors(_real, operands), args)
    if name in _MEASURING:
        return real
    imaginary = g.apply(entry, map_tensors(_imaginary, operands), args)
    joined = [ComplexTensor(g, *parts) for parts in zip(tensors_in(real), tensors_in(imaginary), strict=True)]
    return joined[0] if isinstance(real, Tensor) else joined


def refuse_complex(dtypes: Mapping[str, str | None], remedy: str) -> None:
    """For a model's inputs or outputs."""
    for name, dtype in dtypes.items():
        if dtype in _COMPLEX:
            raise ConversionError(f"{name!r} is {dtype}, which onnxruntime does not take or give", remedy=remedy)


def _real(x: Tensor) -> Tensor:
    return x.real if isinstance(x, ComplexTensor) else x


def _imaginary(x: Tensor) -> Tensor:
    """Another input, such as indices, is the same for both parts."""
    return x.imaginary if isinstance(x, ComplexTensor) else x
