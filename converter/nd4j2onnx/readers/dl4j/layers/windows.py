"""The window that a convolution or a pooling layer slides, and what becomes of a mask under it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from nd4j2onnx.graph import Value
from nd4j2onnx.readers.dl4j.faults import Fault
from nd4j2onnx.readers.dl4j.layouts import VOLUME, channels_first, stated
from nd4j2onnx.readers.dl4j.releases import Change
from nd4j2onnx.readers.dl4j.scope import Scope
from nd4j2onnx.readers.dl4j.settings import Settings
from nd4j2onnx.readers.dl4j.signals import Signal, Span

MODES = ("Truncate", "Strict", "Same", "Causal")


@dataclass(frozen=True)
class WindowSettings:
    kernel: list[int]
    strides: list[int]
    dilations: list[int]
    padding: list[int]
    mode: str

    @property
    def is_padded(self) -> bool:
        return max(self.kernel) > 1 if self.mode == "Same" else any(self.padding)

    @property
    def is_dilated(self) -> bool:
        return any(size > 1 and dilation > 1 for size, dilation in zip(self.kernel, self.dilations, strict=True))

    def spans(self, layout: str) -> dict[int, Span]:
        """By the spatial axes of the layout."""
        spans = {}
        for at, axis in enumerate(map(layout.index, channels_first(layout)[2:])):
            stride, extent = self.strides[at], (self.kernel[at] - 1) * self.dilations[at] + 1
            least = (1 if self.mode in ("Same", "Causal") else extent - 2 * self.padding[at]) - stride
            spans[axis] = Span(stride, least, least + stride - 1)
        return spans

    def args(self) -> dict[str, Any]:
        """The args of the ops that slide it."""
        args: dict[str, Any] = {"strides": self.strides, "dilations": self.dilations}
        if self.mode == "Same":
            return args | {"same": True}
        if self.mode == "Causal":
            return args | {"pads": [(self.kernel[0] - 1) * self.dilations[0], 0]}
        return args | {"pads": self.padding * 2}


def window_of(layer: Settings, rank: int, *, is_1d: bool = False) -> WindowSettings:
    """A 1D layer states two numbers for each setting, and uses the first. `is_1d` reads both of them."""

    def numbers(name: str, default: int | None, least: int = 1) -> list[int]:
        found = layer.integers(
            name, None if rank == 1 else rank, None if default is None else [default] * rank, least=least
        )
        if not found:
            raise layer.invalid(name, "a list of numbers")
        return found[:rank]

    # The releases that have convolutionType never used it.
    layer.ignore("convolutionType")
    mode = layer.choice("convolutionMode", MODES if rank == 1 or is_1d else MODES[:-1], "Truncate")
    return WindowSettings(
        numbers("kernelSize", None), numbers("stride", 1), numbers("dilation", 1), numbers("padding", 0, 0), mode
    )


def volume_layout(scope: Scope, layer: Settings) -> str:
    layout = stated(layer, "dataFormat", VOLUME)
    if layout == "NCDHW":
        scope.meet(Fault.UNLOADED_VOLUME_LAYOUT)
    return layout


def checked_if_strict(scope: Scope, window: WindowSettings, x: Value) -> Value:
    """x, which has its channels first. Its sizes are known only when it is lowered, so an op gives the warning."""
    if window.mode != "Strict" or max(window.strides) == 1:
        return x
    settings = zip(window.kernel, window.dilations, window.padding, strict=True)
    extents = [(size - 1) * dilation + 1 - 2 * padding for size, dilation, padding in settings]
    warning = (
        f"layer {scope.name!r}: its windows do not tile an input of this size, which DL4J rejects in Strict mode. "
        "The model leaves out the rest, as Truncate mode does. Check --input-shape"
    )
    return scope.op("dl4j_strictly_tiled", x, extents=extents, strides=window.strides, warning=warning)


def with_shrunk_mask(scope: Scope, window: WindowSettings, x: Signal, result: Signal, layout: str) -> Signal:
    """The layer's result, with what becomes of the mask of x."""
    if x.mask is None or len(layout) > 4 or (window.mode in ("Same", "Causal") and max(window.strides) == 1):
        return result
    spans = window.spans(layout)
    if scope.since(Change.MASKS_SHRINK):
        if len(layout) == 4 and spans[layout.index("H")] != Span():
            scope.meet(Fault.UNSHRUNK_IMAGE_MASK)
        return result.with_mask(_shrunk_mask(scope, window, x.mask, x.value, layout))
    if len(layout) == 4 or spans[2] == Span():
        return result
    # The mask keeps its length. Layers that go step by step use its start.
    start = scope.op("narrow", x.mask, 0, scope.op("dl4j_size", result.value, axis=2), axis=1)
    return replace(result, mask=start, whole_mask=x.whole_mask or x.mask)


def _shrunk_mask(scope: Scope, window: WindowSettings, mask: Value, x: Value, layout: str) -> Value:
    """A position counts if its window holds any that does."""
    args = (replace(window, mode="Same") if window.mode == "Causal" else window).args()
    if window.mode == "Same" and window.is_padded and scope.meet(Fault.UNCENTRED_MASK):
        settings = zip(window.kernel, window.dilations, window.padding, strict=True)
        ends = [max((size - 1) * dilation - start, 0) for size, dilation, start in settings]
        args |= {"same": False, "pads": window.padding + ends}
    if len(layout) == 3:
        pooled = scope.op("pool", scope.op("add_axes", mask, axes=[1]), kind="max", kernel=window.kernel, **args)
        return scope.op("drop_axes", pooled, axes=[1])
    mask, image = (scope.arranged(each, layout, channels_first(layout)) for each in (mask, x))
    pooled = scope.op("pool", scope.op("dl4j_spread_mask", mask, image), kind="max", kernel=window.kernel, **args)
    return scope.arranged(scope.op("dl4j_thin_mask", pooled, mask), channels_first(layout), layout)
