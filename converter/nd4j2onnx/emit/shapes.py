"""Shape arithmetic with symbols, where ONNX's inference of a single node knows too little."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from nd4j2onnx.emit.ir import Dim, OnnxNode, OnnxShape, OnnxValue, is_anonymous, new_symbol
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.limits import MAX_ELEMENTS, MAX_RANK


def describe(shape: OnnxShape | None) -> str:
    if shape is None:
        return "[...]"
    return f"[{', '.join('?' if is_anonymous(size) else str(size) for size in shape)}]"


def checked(shape: OnnxShape | None) -> OnnxShape | None:
    """Refuses a shape that no tensor can have, before any arithmetic on it overflows."""
    count = 1
    for size in shape or ():
        if isinstance(size, int):
            count *= size or 1
            if size < 0:
                raise ConversionError(f"a tensor cannot have the shape {describe(shape):.200}")
    if shape and len(shape) > MAX_RANK:
        raise ConversionError(f"a tensor of rank {len(shape)} passes the limit of {MAX_RANK}")
    if count > MAX_ELEMENTS:
        raise ConversionError(
            f"the shape {describe(shape)} passes the limit of 2^{MAX_ELEMENTS.bit_length() - 1} elements"
        )
    return shape


def contradict(first: OnnxShape | None, second: OnnxShape | None) -> bool:
    """Whether no tensor can have both shapes."""
    if first is None or second is None or first == second:
        return False
    pairs = zip(first, second, strict=False)
    return len(first) != len(second) or any(isinstance(a, int) and isinstance(b, int) and a != b for a, b in pairs)


def static(shape: OnnxShape | None) -> tuple[int, ...] | None:
    """The shape if every size in it is known."""
    return None if shape is None or str in map(type, shape) else tuple(map(int, shape))


def merge(first: OnnxShape | None, second: OnnxShape | None) -> OnnxShape | None:
    """All that two descriptions of one shape tell."""
    if first is None or second is None or first == second or len(first) != len(second):
        return second if first is None else first
    return tuple(b if isinstance(b, int) and isinstance(a, str) else a for a, b in zip(first, second, strict=True))


def common(first: OnnxShape | None, second: OnnxShape | None) -> OnnxShape | None:
    """What holds for a value that has either shape."""
    if first is None or second is None or len(first) != len(second):
        return None
    return tuple(a if a == b else new_symbol() for a, b in zip(first, second, strict=True))


def broadcast(shapes: Sequence[OnnxShape | None]) -> OnnxShape | None:
    if len(shapes) == 2 and shapes[0] == shapes[1]:
        return shapes[0]
    known = [shape for shape in shapes if shape is not None]
    if len(known) < len(shapes):
        return None
    if len(distinct := set(known) - {()}) < 2:
        return distinct.pop() if distinct else ()
    result: list[Dim] = []
    for axis in range(-max(map(len, known)), 0):
        sizes = {shape[axis] for shape in known if len(shape) >= -axis} - {1}
        fixed = {size for size in sizes if isinstance(size, int)}
        if len(fixed) > 1:
            raise ConversionError(f"the shapes {' and '.join(map(describe, known))} do not broadcast")
        result.append((fixed or sizes or {1}).pop() if fixed or len(sizes) < 2 else new_symbol())
    return tuple(result)


def contents(vector: OnnxValue | None) -> list[Dim] | None:
    """The entries of a vector of sizes, as far as they are known. None if even its length is not."""
    if vector is None or (length := static(vector.shape)) is None or math.prod(length) > 64:
        return None
    known = vector.array if vector.array is not None else vector.sizes
    entries = [None] * math.prod(length) if known is None else known.reshape(-1).tolist()
    return [new_symbol() if entry is None else entry for entry in entries]


def reshaped(node: OnnxNode) -> OnnxShape | None:
    source, target = _shape(node), contents(node.inputs[1])
    if target is None:
        return None
    if not node.attributes.get("allowzero"):
        if source is not None and 0 in target[len(source) :]:
            raise ConversionError(f"the shape {describe(source)} cannot be reshaped to {describe(tuple(target))}")
        target = [(source[at] if source else new_symbol()) if size == 0 else size for at, size in enumerate(target)]
    if -1 in target:
        if 0 in target and node.inputs[1] and node.inputs[1].array is not None:
            raise ConversionError(f"beside a size of 0, the -1 is ambiguous in {describe(tuple(target))}")
        target[target.index(-1)] = _quotient(source, [size for size in target if size != -1])
    if not _can_hold(target, static(source)):
        raise ConversionError(f"the shape {describe(source)} cannot be reshaped to {describe(tuple(target))}")
    return tuple(target)


def _can_hold(target: Sequence[Dim], source: tuple[int, ...] | None) -> bool:
    """Whether some value of the target's dynamic sizes gives it as many elements as the source."""
    fixed = [size for size in target if isinstance(size, int)]
    if any(size < 0 for size in fixed):
        return False
    if source is None:
        return True
    count, unit = math.prod(source), math.prod(fixed)
    return count % unit == 0 if unit and len(fixed) < len(target) else count == unit


def transposed(node: OnnxNode) -> OnnxShape | None:
    shape, order = _shape(node), node.attributes.get("perm", ())
    if shape is None or not isinstance(order, tuple) or sorted(order) != list(range(len(shape))):
        return None
    return tuple(shape[axis] for axis in order)


def _quotient(whole: OnnxShape | None, part: Sequence[Dim]) -> Dim:
    if whole is None:
        return new_symbol()
    left, below = [size for size in whole if isinstance(size, str)], 1
    for size in part:
        if isinstance(size, int):
            below *= size
        elif size in left:
            left.remove(size)
        else:
            return new_symbol()
    if below == 0:
        return new_symbol()
    above = math.prod([size for size in whole if isinstance(size, int)])
    if not left:
        return above // below
    return left[0] if len(left) == 1 and above == below else new_symbol()


def _shape(node: OnnxNode) -> OnnxShape | None:
    return node.inputs[0].shape if node.inputs[0] else None


def _operand(node: OnnxNode, index: int) -> list[Dim] | None:
    return contents(node.inputs[index]) if index < len(node.inputs) else None


def _given(index: int) -> Callable[[OnnxNode], OnnxShape | None]:
    return lambda node: None if (sizes := _operand(node, index)) is None else tuple(sizes)


def _changed_on(shape: OnnxShape | None, axes: Sequence[Dim] | None) -> OnnxShape | None:
    if shape is None or axes is None or (fixed := static(tuple(axes))) is None:
        return None
    changed = {axis % len(shape) for axis in fixed}
    return tuple(new_symbol() if axis in changed else size for axis, size in enumerate(shape))


def _padded(node: OnnxNode) -> OnnxShape | None:
    shape, pads = _shape(node), _operand(node, 1)
    if shape is None or pads is None or len(pads) != 2 * len(shape):
        return None
    return _changed_on(shape, [axis for axis in range(len(shape)) if (pads[axis], pads[axis + len(shape)]) != (0, 0)])


def _tiled(node: OnnxNode) -> OnnxShape | None:
    shape, repeats = _shape(node), _operand(node, 1)
    if shape is None or repeats is None or len(shape) != len(repeats):
        return None
    return tuple(a if b == 1 else b if a == 1 else new_symbol() for a, b in zip(shape, repeats, strict=True))


def _counted(node: OnnxNode) -> OnnxShape | None:
    start, limit, step = (_operand(node, index) for index in range(3))
    return (limit[0],) if start == [0] and step == [1] and limit and isinstance(limit[0], str) else None


REFINEMENTS: dict[str, Callable[[OnnxNode], OnnxShape | None]] = {
    "ConstantOfShape": _given(0),
    "Expand": lambda node: broadcast([_shape(node), _given(1)(node)]),
    "Pad": _padded,
    "Range": _counted,
    "Resize": lambda node: None if "axes" in node.attributes else _given(3)(node),
    "Slice": lambda node: _changed_on(_shape(node), _operand(node, 3)),
    "Tile": _tiled,
}
