"""A loop takes a batch of no examples, and may run no step. onnxruntime's recurrent nodes do neither."""

from __future__ import annotations

from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.builtins import same
from nd4j2onnx.rules.tensor import Size, Tensor


class Spare:
    """One entry of zeros on an axis that is empty, which is cut off the results again."""

    def __init__(self, g: Tracer, size: Size, *, is_needed: bool) -> None:
        self._g, self._size = g, size
        self._count = g.tensor(g.tensor(size) < 1, "int64") if is_needed else 0

    def added(self, x: Tensor, axis: int) -> Tensor:
        if same(self._count, 0):
            return x
        return self._g.pad_with(x, [0] * x.ndim, [self._count if at == axis else 0 for at in range(x.ndim)])

    def removed(self, x: Tensor, axis: int) -> Tensor:
        return x if same(self._count, 0) else self._g.narrow(x, 0, self._size, axis=axis)
