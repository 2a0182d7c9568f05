"""The rank of an input, where the file leaves it open and an op that takes the input allows only one."""

from __future__ import annotations

from nd4j2onnx.graph import Graph, Value, schedule
from nd4j2onnx.options import Options

# The rank of each op's first input.
_RANKS = {
    **dict.fromkeys("MatMul _FusedMatMul".split(), 2),
    **dict.fromkeys(
        """Conv2D _FusedConv2D DepthwiseConv2dNative Dilation2D MaxPool MaxPoolV2 AvgPool LRN DepthToSpace SpaceToDepth
        ResizeArea ResizeBicubic ResizeBilinear ResizeNearestNeighbor CropAndResize ExtractImagePatches""".split(),
        4,
    ),
    **dict.fromkeys("Conv3D MaxPool3D AvgPool3D".split(), 5),
}
# How many axes each op adds to its first input.
_ADDED = {"ExpandDims": 1, **dict.fromkeys("Identity Cast Pad PadV2 MirrorPad Transpose BiasAdd Relu".split(), 0)}


def settle_ranks(graph: Graph, options: Options) -> None:
    stated = {graph.named.get(name) for name in (*(options.input_shapes or ()), *(options.constants or ()))}
    unranked = [value for value in graph.inputs if value.shape is None and value not in stated]
    if not unranked:
        return
    outputs = [graph.named[name] for name in options.outputs or () if name in graph.named] or graph.outputs
    ranks: dict[Value, tuple[int, str]] = {}
    for node in reversed(schedule(outputs)):
        op, first = node.op.removeprefix("tf."), next(node.operands(), None)
        if first and op in _RANKS:
            ranks[first] = _RANKS[op], node.name
        elif first and op in _ADDED and node.outputs[0] in ranks:
            rank, reason = ranks[node.outputs[0]]
            ranks[first] = rank - _ADDED[op], reason
    for value in unranked:
        if value in ranks and ranks[value][0] >= 0:
            rank, reason = ranks[value]
            value.shape = (None,) * rank
            graph.notes.append(f"The input {value.name!r} has {rank} axes, since {reason!r} takes no other number.")
