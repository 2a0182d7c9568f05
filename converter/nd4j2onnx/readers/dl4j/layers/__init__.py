"""The built-in layers by their class's simple name. Each takes its parameters in the order of the flat vector."""

from __future__ import annotations

from nd4j2onnx.readers.dl4j.layers import (
    attention,
    autoencoders,
    convolution,
    dense,
    normalization,
    outputs,
    pooling,
    recurrent,
    resizing,
    wrappers,
)
from nd4j2onnx.readers.dl4j.scope import Layer

_FAMILIES = dense, autoencoders, outputs, convolution, pooling, resizing, normalization, recurrent, wrappers, attention
LAYERS: dict[str, Layer] = {kind: layer for family in _FAMILIES for kind, layer in family.LAYERS.items()}
