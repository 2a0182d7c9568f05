"""The layout that a layer states, and the transposes that DL4J puts between layers that disagree."""

from __future__ import annotations

from nd4j2onnx.readers.dl4j.releases import Change
from nd4j2onnx.readers.dl4j.scope import Scope
from nd4j2onnx.readers.dl4j.settings import Settings
from nd4j2onnx.readers.dl4j.signals import Signal

SEQUENCE, IMAGE, VOLUME = ("NCW", "NWC"), ("NCHW", "NHWC"), ("NCDHW", "NDHWC")

# The layers that DL4J adapts to one another, and the field in which each states its layout.
_SEQUENCE_FIELDS = {
    "Convolution1D": "rnnDataFormat",
    "Convolution1DLayer": "rnnDataFormat",
    "EmbeddingSequenceLayer": "outputFormat",
    "LSTM": "rnnDataFormat",
    "SimpleRnn": "rnnDataFormat",
}
_IMAGE_FIELDS = {
    "Cropping2D": "dataFormat",
    "Deconvolution2D": "cnn2dDataFormat",
    "DepthwiseConvolution2D": "cnn2dDataFormat",
    "SeparableConvolution2D": "cnn2dDataFormat",
    "SpaceToBatchLayer": "format",
    "SpaceToDepthLayer": "dataFormat",
    "Upsampling2D": "format",
    "ZeroPaddingLayer": "dataFormat",
}


def stated(layer: Settings, name: str, layouts: tuple[str, str]) -> str:
    """Channels come first in the releases that lack the field."""
    return layer.choice(name, layouts, layouts[0])


def channels_first(layout: str) -> str:
    return "NC" + layout[1:].replace("C", "")


def channels_last(layout: str) -> str:
    return layout.replace("C", "") + "C"


def pooled_sequence(layer: Settings) -> str:
    """The layout of a 1D pooling layer, which states that of an image."""
    return SEQUENCE[IMAGE.index(stated(layer, "cnn2dDataFormat", IMAGE))]


def adapted(scope: Scope, previous: Settings, layer: Settings, x: Signal) -> Signal:
    """x as DL4J hands it from one layer straight to the next."""
    before, after = _adaptable(previous), _adaptable(layer)
    if not before or len(before) != len(after) or before == after or x.rank != len(before):
        return x
    if not scope.since(Change.ADAPTS_LAYOUTS):
        return x
    # DL4J turns images the opposite way, from the layout that it wants to the one that it has.
    return x.becomes(scope.arranged(x.value, after, before), after)


def _adaptable(layer: Settings) -> str:
    if layer.kind in ("Subsampling1DLayer", "Pooling1D"):
        return pooled_sequence(layer)
    if layer.kind in _SEQUENCE_FIELDS:
        return stated(layer, _SEQUENCE_FIELDS[layer.kind], SEQUENCE)
    return stated(layer, _IMAGE_FIELDS[layer.kind], IMAGE) if layer.kind in _IMAGE_FIELDS else ""
