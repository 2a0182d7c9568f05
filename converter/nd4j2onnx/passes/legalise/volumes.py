"""A transposed convolution of a volume that may be empty, on which onnxruntime crashes."""

from __future__ import annotations

from nd4j2onnx.emit.builder import Builder
from nd4j2onnx.emit.inference import BROADCASTING, UNARY
from nd4j2onnx.emit.ir import Block, Inputs, OnnxNode, OnnxValue
from nd4j2onnx.passes.influence import operands


def volumes_that_may_be_empty(block: Block) -> list[OnnxNode]:
    return [node for node in block.all_nodes() if node.op == "ConvTranspose" and _open_axes(node)]


def _open_axes(node: OnnxNode) -> list[int]:
    x = next(operands(node))
    if x.shape is None or len(x.shape) != 5 or follows_a_convolution(x) or "output_shape" in node.attributes:
        return []
    return [axis for axis in (2, 3, 4) if isinstance(x.shape[axis], str)]


def follows_a_convolution(x: OnnxValue) -> bool:
    """Such an image is never empty."""
    while x.producer and (x.producer.op in UNARY or x.producer.op in BROADCASTING or x.producer.op == "Clip"):
        if (alike := next((each for each in operands(x.producer) if each.shape == x.shape), None)) is None:
            return False
        x = alike
    return x.producer is not None and x.producer.op in ("Conv", "ConvTranspose")


def with_a_spare_slice(b: Builder, node: OnnxNode, inputs: Inputs) -> list[OnnxValue]:
    """A slice of zeros at the end adds nothing to the result but one stride of cells, which are cut off."""
    axes, strides = _open_axes(node), node.attributes.get("strides", (1, 1, 1))
    longer = b.Pad(inputs[0], [0] * 5 + [int(axis in axes) for axis in range(5)])
    result = b.ConvTranspose(longer, *inputs[1:], **node.attributes)
    return [b.Slice(result, [0] * len(axes), [-strides[axis - 2] for axis in axes], axes)]
