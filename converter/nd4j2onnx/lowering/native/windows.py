"""The geometry of a window that slides over the axes after the batch and the channels."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.tensor import Size, Tensor
from nd4j2onnx.target.quirks import Quirk

Ints = list[int] | None


class Window(NamedTuple):
    g: Tracer
    kernel: list[Size]
    strides: list[int]
    dilations: list[int]
    # All the amounts before, then all those after.
    pads: list[int]
    same: bool
    clamped: bool

    @property
    def rank(self) -> int:
        return len(self.kernel)

    @property
    def spans(self) -> list[Size]:
        return [
            size if step == 1 else (size - 1) * step + 1 for size, step in zip(self.kernel, self.dilations, strict=True)
        ]

    @property
    def is_dilated(self) -> bool:
        return max(self.dilations) > 1

    @property
    def suits_auto_pad(self) -> bool:
        """Whether ONNX's SAME_UPPER pads as this window does. Where strides skip cells, the specification clamps."""
        covers = all(
            isinstance(size, int) and size >= stride for size, stride in zip(self.kernel, self.strides, strict=True)
        )
        if self.g.target.has(Quirk.AUTO_PAD_ONLY_FOR_DENSE_WINDOWS):
            return self.same and covers and not self.is_dilated
        return self.same and (covers or self.clamped)

    def arguments(self) -> dict[str, Any]:
        """As the ops of schemas/windows.yaml take it."""
        return {name: getattr(self, name) for name in ("strides", "dilations", "pads", "same", "clamped")}

    def attributes(self) -> dict[str, Any]:
        """As ONNX takes its steps."""
        return {
            "strides": self.strides if max(self.strides) > 1 else None,
            "dilations": self.dilations if self.is_dilated else None,
        }

    def padding(self, sizes: Sequence[Size]) -> list[Size]:
        """The amounts before and after an input of these sizes. Negative ones crop."""
        if not self.same:
            return list(self.pads)
        pairs = [self._same(*each) for each in zip(sizes, self.spans, self.strides, strict=True)]
        return [before for before, _ in pairs] + [after for _, after in pairs]

    def counts(self, x: Tensor) -> list[Size]:
        """How many windows fit along each axis."""
        counts: list[Size] = []
        for axis, (size, span, stride) in enumerate(zip(spatial(x), self.spans, self.strides, strict=True)):
            room = size - 1 if self.same else size + (self.pads[axis] + self.pads[axis + self.rank]) - span
            counts.append((room + stride) // stride)
        # Where no window fits, TensorFlow gives an empty result, and ND4J can give one that overhangs.
        fewest = 0 if self.clamped or self.same else 1
        if any(isinstance(count, int) and count < fewest for count in counts):
            raise ConversionError(f"its window of {self.spans} is larger than its input of {list(x.shape[2:])}")
        return counts

    def _same(self, size: Size, span: Size, stride: int) -> tuple[Size, Size]:
        if stride == 1 or (isinstance(span, int) and span == 1 and (self.clamped or stride == 2)):
            return split_padding(self.g, span - 1, clamped=True)
        return split_padding(self.g, span - 1 - (size - 1) % stride, clamped=self.clamped)


def split_padding(g: Tracer, total: Size, *, clamped: bool) -> tuple[Size, Size]:
    """The odd cell goes at the end. Where strides leave cells over, ND4J skips half of them and TensorFlow none."""
    if isinstance(total, int):
        before = 0 if clamped and total < 0 else int(total / 2)
        return before, max(total - before, 0)
    half = g.Div(g.Max(total, 0) if clamped else total, 2)
    return half, g.Max(total - half, 0)


def window_over(
    g: Tracer,
    x: Tensor,
    kernel: Sequence[Size],
    strides: list[int] | None,
    dilations: list[int] | None,
    pads: list[int] | None,
    same: bool,
    clamped: bool,
) -> Window:
    rank = len(kernel)
    if rank < 1 or x.ndim != rank + 2:
        raise ConversionError(f"a window of {rank} axes needs an input of rank {rank + 2}, not {x.ndim}")
    strides, dilations, pads = strides or [1] * rank, dilations or [1] * rank, pads or [0] * 2 * rank
    if (len(strides), len(dilations), len(pads)) != (rank, rank, 2 * rank):
        raise ConversionError(f"strides {strides}, dilations {dilations} and pads {pads} do not suit {rank} axes")
    if any(isinstance(each, int) and each < 1 for each in (*kernel, *strides, *dilations)):
        raise ConversionError(f"kernel {list(kernel)}, strides {strides} and dilations {dilations} must be positive")
    return Window(g, list(kernel), strides, dilations, pads, same, clamped)


def spatial(x: Tensor) -> list[Size]:
    return [x.dim(axis) for axis in range(2, x.ndim)]


def are_fixed(pads: Sequence[Size]) -> bool:
    """Whether they can be an attribute."""
    return all(isinstance(amount, int) and amount >= 0 for amount in pads)


def padded(g: Tracer, x: Tensor, pads: Sequence[Size], value: Any = None) -> Tensor:
    rank = len(pads) // 2
    return g.pad_with(x, [0, 0, *pads[:rank]], [0, 0, *pads[rank:]], value)
