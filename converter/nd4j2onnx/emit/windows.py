"""The cells of a moving window as slices, which runtimes copy a row at a time."""

from __future__ import annotations

from nd4j2onnx.emit.builder import Builder
from nd4j2onnx.emit.ir import OnnxValue

# A longer window would take too many nodes.
MAX_SLICES = 16
_END = 2**63 - 1


def window_cells(b: Builder, x: OnnxValue, axis: int, kernel: int, stride: int, dilation: int) -> list[OnnxValue]:
    """For each place in the window, the cell that every window has there. The axis may have any size."""
    if kernel == stride == 1:
        return [x]
    reach = (kernel - 1) * dilation
    return [b.Slice(x, [at], [at - reach or _END], [axis], [stride]) for at in range(0, reach + 1, dilation)]
