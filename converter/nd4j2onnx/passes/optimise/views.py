"""Drops and merges the nodes that only rearrange a tensor."""

from __future__ import annotations

from nd4j2onnx.emit import shapes
from nd4j2onnx.emit.builder import Builder
from nd4j2onnx.emit.ir import Inputs, OnnxNode, OnnxShape, OnnxValue
from nd4j2onnx.passes.optimise.patterns import (
    MAX_RUNNING_SUM,
    RESHAPES,
    Permutation,
    Simplification,
    is_ascending,
    made_by,
    moves_no_data,
    numbers,
    operand,
    permutation,
    permuted,
    required,
)


def transposed(b: Builder, x: OnnxValue, order: Permutation) -> OnnxValue:
    """A transpose, merged with one that made x."""
    if is_ascending(order):
        return x
    if (earlier := made_by(x, "Transpose")) and (first := permutation(earlier)):
        x, order = required(earlier.inputs), permuted(first, order)
    if is_ascending(order):
        return x
    return b.add("Transpose", [x], {"perm": order}, [OnnxValue(x.dtype, x.shape and permuted(x.shape, order))])[0]


def reshaped(b: Builder, x: OnnxValue, shape: OnnxShape | None) -> OnnxValue | None:
    """x in `shape`, by at most one Reshape with a constant target. None if no constant says it."""
    if shape is None:
        return None
    sources = [x]
    # Chains are merged as they are met, so a longer one is of reshapes that cannot be.
    while len(sources) < 4 and (earlier := made_by(sources[0], *RESHAPES)):
        sources.insert(0, required(earlier.inputs))
    for source in sources:
        if source.shape == shape:
            return source
    for source in sources:
        if (target := _constant_target(source.shape, shape)) is not None:
            return b.add("Reshape", [source, b.value(target, "int64")], {}, [OnnxValue(x.dtype, shape)])[0]
    return None


def _constant_target(source: OnnxShape | None, shape: OnnxShape) -> list[int] | None:
    if 0 in shape:
        return None
    dynamic = [axis for axis, size in enumerate(shape) if isinstance(size, str)]
    source = source or ()
    if all(axis < len(source) and source[axis] == shape[axis] for axis in dynamic):
        return [size if isinstance(size, int) else 0 for size in shape]
    # -1 cannot be worked out beside a size that may be 0.
    if len(dynamic) > 1:
        return None
    # Nor may it stand for the batch while other sizes are open: an image of the wrong size would pass as several.
    if shape[dynamic[0]] in source and sum(isinstance(size, str) for size in source) > 1:
        return None
    return [size if isinstance(size, int) else -1 for size in shape]


def _reshape(b: Builder, node: OnnxNode, inputs: Inputs) -> OnnxValue | None:
    x, shape = required(inputs), node.outputs[0].shape
    if node.op == "Reshape" or made_by(x, *RESHAPES) or x.shape == shape:
        return reshaped(b, x, shape)
    return None


def merged_transpose(b: Builder, node: OnnxNode, inputs: Inputs) -> OnnxValue | None:
    return None if (order := permutation(node)) is None else transposed(b, required(inputs), order)


def _transpose(b: Builder, node: OnnxNode, inputs: Inputs) -> OnnxValue | None:
    result = merged_transpose(b, node, inputs)
    if result and (merged := made_by(result, "Transpose")):
        x = required(merged.inputs)
        if x.shape is not None and moves_no_data(x.shape, permutation(merged) or ()):
            return reshaped(b, x, result.shape) or result
    return result


def _unchanged_shape(b: Builder, node: OnnxNode, inputs: Inputs) -> OnnxValue | None:
    x = required(inputs)
    return x if x.shape is not None and x.shape == node.outputs[0].shape else None


def _slice(b: Builder, node: OnnxNode, inputs: Inputs) -> OnnxValue | None:
    steps = [1] if operand(inputs, 4) is None else numbers(inputs[4])
    if steps is None or set(steps) != {1}:
        return None
    starts, ends = numbers(inputs[1]), numbers(inputs[2])
    if starts is not None and ends is not None and not any(starts) and all(end >= 2**63 - 1 for end in ends):
        return inputs[0]
    return _unchanged_shape(b, node, inputs)


def _pad(b: Builder, node: OnnxNode, inputs: Inputs) -> OnnxValue | None:
    amounts = numbers(inputs[1])
    return inputs[0] if amounts is not None and not any(amounts) else None


def _gather(b: Builder, node: OnnxNode, inputs: Inputs) -> OnnxValue | None:
    """Taking the only entry of an axis is a reshape."""
    x = required(inputs)
    if x.shape and x.shape[node.attributes.get("axis", 0)] == 1 and numbers(inputs[1]) in ([0], [-1]):
        return reshaped(b, x, node.outputs[0].shape)
    return None


def spatial_mean(b: Builder, node: OnnxNode, inputs: Inputs, *, only_small: bool) -> OnnxValue | None:
    """Runtimes keep their own layout of images through a pooling, but not through a reduction."""
    x, axes = required(inputs), numbers(operand(inputs, 1))
    if x.dtype != "float32" or x.shape is None or len(x.shape) != 4 or sorted(a % 4 for a in axes or ()) != [2, 3]:
        return None
    sizes = shapes.static(x.shape[1:])
    is_small = sizes is not None and sizes[1] * sizes[2] <= MAX_RUNNING_SUM
    if 0 in x.shape or (only_small and not is_small):
        return None
    return reshaped(b, b.GlobalAveragePool(x), node.outputs[0].shape)


RULES: dict[str, Simplification] = {
    **dict.fromkeys(RESHAPES, _reshape),
    "Concat": lambda b, node, inputs: inputs[0] if len(inputs) == 1 else None,
    "Expand": _unchanged_shape,
    "Gather": _gather,
    "Identity": lambda b, node, inputs: inputs[0],
    "Pad": _pad,
    "Slice": _slice,
    "Split": lambda b, node, inputs: inputs[0] if len(node.outputs) == 1 else None,
    "Tile": _unchanged_shape,
    "Transpose": _transpose,
}
