"""A captured layer, as the reader of a network sees it. `splicing/` makes these from the files of another format."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from nd4j2onnx.graph import Array, Shape, Value

CAPTURE_AGAIN = "Run `nd4j2onnx capture` on this model, and give the folder that it writes as --layers."

# From the layer's name, its inputs, their masks and its parameters to its result.
Splice = Callable[[str, Sequence[Value], Sequence[Value | None], Mapping[str, Value]], Value]


class Capture(NamedTuple):
    class_name: str
    # Open axes have names, which the result shares where it has the same size.
    input_shapes: Sequence[Shape]
    result_shape: Shape | None
    parameters: Mapping[str, Array]
    splice: Splice
    # A folder need not tell the rest. The class's own fields, and a checksum of the whole network's parameters:
    fields: Mapping[str, Any] | None
    fingerprint: str | None
    # By the indexes of the inputs that have masks: the index of the one handed on, or "none", "any" or "all".
    result_masks: Mapping[tuple[int, ...], int | str] | None


# By the name of the vertex, or the index of the layer in a MultiLayerNetwork.
Captures = Mapping[str, Capture]
