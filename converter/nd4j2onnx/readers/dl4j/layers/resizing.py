"""Layers that pad, crop, repeat or rearrange positions. Those that state no layout take channels to be first."""

from __future__ import annotations

from functools import partial

from nd4j2onnx.graph import Value
from nd4j2onnx.readers.dl4j.faults import Fault
from nd4j2onnx.readers.dl4j.layers.windows import volume_layout
from nd4j2onnx.readers.dl4j.layouts import IMAGE, channels_first, stated
from nd4j2onnx.readers.dl4j.scope import Layer, Scope
from nd4j2onnx.readers.dl4j.settings import Settings
from nd4j2onnx.readers.dl4j.signals import Signal, Span, unknown_layout


def _margins(layer: Settings, name: str, rank: int) -> dict[int, list[int]]:
    """The amounts before and after each spatial axis."""
    amounts = layer.integers(name, least=0)
    if len(amounts) == rank:
        amounts = [amount for amount in amounts for _ in range(2)]
    if len(amounts) != 2 * rank:
        raise layer.invalid(name, f"a list of {2 * rank} amounts")
    first = 1 if rank == 2 and stated(layer, "dataFormat", IMAGE) == "NHWC" else 2
    return {first + axis: amounts[2 * axis : 2 * axis + 2] for axis in range(rank)}


def _resized(layer: Settings, x: Signal, value: Value, growth: dict[int, int]) -> Signal:
    x = x.expect(stated(layer, "dataFormat", IMAGE) if len(growth) == 2 else unknown_layout(len(growth) + 2))
    return x.alike(value, growth).resized_from(x, {axis: Span(1, -added, -added) for axis, added in growth.items()})


def _padding(scope: Scope, layer: Settings, x: Signal, rank: int) -> Signal:
    margins = _margins(layer, "padding", rank)
    before, after = ([margins.get(axis, [0, 0])[side] for axis in range(rank + 2)] for side in range(2))
    return _resized(
        layer, x, scope.op("pad_with", x.value, before, after), {at: sum(pair) for at, pair in margins.items()}
    )


def _cropping(scope: Scope, layer: Settings, x: Signal, rank: int) -> Signal:
    margins, cropped = _margins(layer, "cropping", rank), x.value
    for axis, (before, after) in margins.items():
        cropped = scope.op("narrow", cropped, before, -after or None, axis=axis)
    return _resized(layer, x, cropped, {axis: -sum(pair) for axis, pair in margins.items()})


def _upsampling(scope: Scope, layer: Settings, x: Signal, rank: int) -> Signal:
    layout = "NCW" if rank == 1 else stated(layer, "format", IMAGE) if rank == 2 else volume_layout(scope, layer)
    factors = layer.integers("size") if isinstance(layer.raw("size"), list) else [layer.integer("size")] * rank
    if len(factors) < rank:
        raise layer.invalid("size", f"a list of {rank} factors")
    inner = channels_first(layout)
    enlarged = scope.op("enlarge", scope.arranged(x.value, layout, inner), factors=factors[:rank])
    return x.expect(layout).alike(scope.arranged(enlarged, inner, layout), map(layout.index, inner[2:]))


def _space_to_depth(scope: Scope, layer: Settings, x: Signal) -> Signal:
    layout = stated(layer, "dataFormat", IMAGE)
    scope.meet(Fault.SPACE_TO_DEPTH)
    moved = scope.op("space_to_depth", x.value, block=layer.integer("blockSize"), channels_last=layout == "NHWC")
    return x.expect(layout).becomes(moved, layout)


def _space_to_batch(scope: Scope, layer: Settings, x: Signal) -> Signal:
    layout, rows = stated(layer, "format", IMAGE), layer.items("padding")
    if len(rows) != 2:
        raise layer.invalid("padding", "two pairs of amounts")
    padding = [Settings(layer.kind, {"padding": row}).integers("padding", 2, least=0) for row in rows]
    moved = scope.op("space_to_batch_nd", scope.arranged(x.value, layout, "NHWC"), layer.integers("blocks", 2), padding)
    return x.expect(layout).alike(scope.arranged(moved, "NHWC", layout), map(layout.index, "NHW"))


LAYERS: dict[str, Layer] = {
    "Cropping1D": partial(_cropping, rank=1),
    "Cropping2D": partial(_cropping, rank=2),
    "Cropping3D": partial(_cropping, rank=3),
    "SpaceToBatchLayer": _space_to_batch,
    "SpaceToDepthLayer": _space_to_depth,
    "Upsampling1D": partial(_upsampling, rank=1),
    "Upsampling2D": partial(_upsampling, rank=2),
    "Upsampling3D": partial(_upsampling, rank=3),
    "ZeroPadding1DLayer": partial(_padding, rank=1),
    "ZeroPadding3DLayer": partial(_padding, rank=3),
    "ZeroPaddingLayer": partial(_padding, rank=2),
}
