"""What the optimisers' steps share."""

from __future__ import annotations

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.lowering.native import rule
from nd4j2onnx.lowering.tensor import Tensor
from nd4j2onnx.lowering.tracer import Tracer


@rule
def settings(g: Tracer, x: Tensor, settings: list[Tensor], stored: list[float], count: int) -> list[Tensor]:
    given = settings or stored
    if len(given) != count:
        raise ConversionError(f"it takes {count} settings, not {len(given)}")
    return [g.scalar(each, x.dtype) for each in given]
