"""Computes during conversion what does not depend on the model's inputs."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from nd4j2onnx.emit import shapes
from nd4j2onnx.emit.inference import BROADCASTING, COMPARISONS, SMALL, UNARY
from nd4j2onnx.emit.ir import FLOATS, Array, OnnxNode, OnnxValue, dtype_of
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.lazy.arrays import Pending, broadcast, elementwise, in_memory, is_array, is_lazy
from nd4j2onnx.lazy.storing import concatenated, reshaped, stored, taken
from nd4j2onnx.limits import FOLDING_BYTES, FOLDING_FACTOR, MAX_FOLDED_GROWTH


def _slice(x: Array, starts: Array, ends: Array, axes: Array | None = None, steps: Array | None = None) -> Array:
    index = [slice(None)] * x.ndim
    for at, (start, end) in enumerate(zip(starts.tolist(), ends.tolist(), strict=True)):
        axis = at if axes is None else axes[at]
        # Stepping backwards, ONNX clamps a start before the first element to it; Python would give nothing.
        index[axis] = slice(max(start, -x.shape[axis]), end, 1 if steps is None else int(steps[at]))
    return x[tuple(index)]


def _divide(x: Array, y: Array) -> Any:
    return (x - np.fmod(x, y)) // y if x.dtype.kind in "iu" else x / y


def _reduction(function: Callable[..., Any]) -> Callable[..., Any]:
    # The axes are an operand, or in an older opset an attribute.
    def reduce(x: Array, axes: Iterable[int] | None = None, keepdims: int = 1, noop_with_empty_axes: int = 0) -> Any:
        chosen = tuple(() if axes is None else axes) or (() if noop_with_empty_axes else None)
        return function(x, axis=chosen, keepdims=bool(keepdims))

    return reduce


def _accumulate(function: Callable[..., Any], x: Array, **settings: Any) -> Any:
    """numpy would round after each term, and a running sum of halves stops growing at 2,048."""
    return function(x, dtype=np.float64 if dtype_of(x) in FLOATS else None, **settings)


def _pad(x: Array, pads: Array, value: Any = 0, mode: str = "constant") -> Array | None:
    if mode != "constant" or (pads < 0).any():
        return None
    return np.pad(x, pads.reshape(2, -1).T, constant_values=value)


def _scatter(x: Array, indices: Array, updates: Array, axis: int = 0, reduction: str = "none") -> Array | None:
    # The form that finds the last update of each row, so that updating constant rows becomes a Gather.
    if x.ndim != 1 or x.dtype.kind != "i" or reduction != "max":
        return None
    result = x.copy()
    np.maximum.at(result, indices, updates)
    return result


def _split(x: Array, sizes: Array | None = None, axis: int = 0, num_outputs: int = 0) -> list[Array]:
    before = [slice(None)] * (axis % x.ndim)
    lengths = [x.shape[axis] // num_outputs] * num_outputs if sizes is None else sizes.tolist()
    return [x[(*before, slice(*ends))] for ends in itertools.pairwise([0, *itertools.accumulate(lengths)])]


# These only move the elements of their first input (Concat: of all), so they also work on partly known sizes.
_MOVES: dict[str, Callable[..., Any]] = {
    "Concat": lambda *xs, axis: np.concatenate(xs, axis),
    "Gather": lambda x, indices, axis=0: np.take(x, indices, axis),
    "Identity": lambda x: x,
    "Slice": _slice,
    "Split": _split,
    "Transpose": lambda x, perm=None: x.transpose(perm),
}
# Their result is the first input, in the inferred shape.
_RESHAPES = frozenset({"Flatten", "Reshape", "Squeeze", "Unsqueeze"})
_ARITHMETIC: dict[str, Callable[..., Any]] = {
    "Abs": np.abs,
    "Ceil": np.ceil,
    "Exp": np.exp,
    "Floor": np.floor,
    "Log": np.log,
    "Neg": np.negative,
    "Not": np.logical_not,
    "Round": np.rint,
    "Sign": np.sign,
    "Sqrt": np.sqrt,
    "Reciprocal": np.reciprocal,
    "Add": np.add,
    "Sub": np.subtract,
    "Mul": np.multiply,
    "Div": _divide,
    "Pow": np.power,
    "Where": np.where,
    "And": np.logical_and,
    "Or": np.logical_or,
    "Xor": np.logical_xor,
    "Equal": np.equal,
    "Less": np.less,
    "LessOrEqual": np.less_equal,
    "Greater": np.greater,
    "GreaterOrEqual": np.greater_equal,
    "ReduceSum": _reduction(functools.partial(_accumulate, np.sum)),
    "ReduceProd": _reduction(functools.partial(_accumulate, np.prod)),
    "Pad": _pad,
    "ReduceMax": _reduction(np.max),
    "ReduceMin": _reduction(np.min),
    "Cast": lambda x, to: None if to == "string" or x.dtype.kind in "OSU" else x.astype(to),
    "ConstantOfShape": lambda shape, value: np.full(shape.tolist(), value.item(), value.dtype),
    "Expand": lambda x, shape: broadcast(x, np.broadcast_shapes(x.shape, shape.tolist())),
    "Max": lambda *xs: functools.reduce(np.maximum, xs),
    "Min": lambda *xs: functools.reduce(np.minimum, xs),
    "Mod": lambda x, y, fmod=0: np.fmod(x, y) if fmod else np.mod(x, y),
    "Range": lambda start, limit, delta: np.arange(start, limit, delta) if start.dtype.kind == "i" else None,
    "ScatterElements": _scatter,
    "Tile": np.tile,
}
# For a single number, as in `tanh(2)`. Weights are left to the runtime, which keeps them out of memory.
_ON_NUMBERS: dict[str, Callable[..., Any]] = {
    **{name: getattr(np, name.lower()) for name in ("Cos", "Cosh", "Sin", "Sinh", "Tan", "Tanh")},
    **{f"A{name}": getattr(np, f"arc{name}") for name in ("cos", "cosh", "sin", "sinh", "tan", "tanh")},
    "Erf": math.erf,
    "Sigmoid": lambda x: 1 / (1 + np.exp(-x)),
    "Softplus": lambda x: np.logaddexp(x, 0),
}
_SIZE_DTYPES = ("int32", "int64")
_ELEMENTWISE = (UNARY | BROADCASTING | COMPARISONS | {"Cast", "Where"}) & _ARITHMETIC.keys()
_VIEWS = frozenset({"Expand", "Identity", "Slice", "Split", "Transpose"})
# Pending arithmetic is done anew for each use of its result, so a longer chain is stored.
_MOST_PENDING_STEPS = 8
# Folding is optional: a form that numpy does not take is left to the runtime.
_NUMPY_REFUSALS = (ValueError, IndexError, TypeError)


class Allowance:
    """Bounds the results of folding in all. Views count too, since each is written out in full."""

    def __init__(self) -> None:
        self._bytes = FOLDING_BYTES
        # The constants that add nothing to it: those already counted, and the results of folding.
        self.counted: set[OnnxValue] = set()

    def spend(self, node: OnnxNode, elements: int) -> None:
        for value in node.inputs:
            if value is not None and value.array is not None and value not in self.counted:
                self.counted.add(value)
                # A constant that repeats one value is a view without strides.
                stored = math.prod(n for n, step in zip(value.array.shape, value.array.strides, strict=True) if step)
                self._bytes += FOLDING_FACTOR * stored * value.array.itemsize
        needed = elements * np.dtype(_numpy_dtype(node.outputs[0])).itemsize
        if needed > self._bytes:
            raise ConversionError(
                f"constant folding passes the limit of {FOLDING_BYTES >> 20} MiB, "
                f"and {FOLDING_FACTOR} times the size of the constants that it starts from",
                remedy="Build so large a tensor from an input's shape, not from constants.",
            )
        self._bytes -= needed


def fold(node: OnnxNode, allowance: Allowance) -> list[Array] | None:
    """The node's results if they are constant. Otherwise notes on its outputs what is known of them."""
    first = node.outputs[0].shape
    if first is None or str in map(type, first):
        return None
    result_shapes = [shapes.static(output.shape) for output in node.outputs if not output.is_sequence]
    known_shapes = [shape for shape in result_shapes if shape is not None]
    if len(known_shapes) < len(node.outputs):
        return None
    if all(0 in shape for shape in known_shapes):
        return [np.empty(shape, _numpy_dtype(out)) for shape, out in zip(known_shapes, node.outputs, strict=True)]
    if node.op not in ("Shape", "Size") and all(value is None or value.array is not None for value in node.inputs):
        return _fold_constants(node, known_shapes, allowance)
    if node.outputs[0].dtype in _SIZE_DTYPES and math.prod(known_shapes[0]) <= SMALL:
        return _fold_sizes(node, known_shapes)
    return None


def _numpy_dtype(value: OnnxValue) -> str:
    return "object" if value.dtype == "string" else value.dtype


def _compute(node: OnnxNode, arrays: list[Array | None], result_shapes: list[tuple[int, ...]]) -> list[Any] | None:
    if node.op in _RESHAPES and arrays[0] is not None:
        return [arrays[0].reshape(result_shapes[0])]
    function = (
        _MOVES.get(node.op) or _ARITHMETIC.get(node.op) or (None if result_shapes[0] else _ON_NUMBERS.get(node.op))
    )
    if function is None:
        return None
    try:
        with np.errstate(all="ignore"):
            result = function(*arrays, **node.attributes)
    except _NUMPY_REFUSALS:
        return None
    if result is None:
        return None
    results = result if isinstance(result, list) else [result]
    return results if [np.shape(each) for each in results] == result_shapes else None


def _fold_constants(node: OnnxNode, result_shapes: list[tuple[int, ...]], allowance: Allowance) -> list[Array] | None:
    arrays = [None if value is None else value.array for value in node.inputs]
    given = sum(array.size for array in arrays if array is not None)
    size = sum(map(math.prod, result_shapes))
    if size > max(given, MAX_FOLDED_GROWTH):
        return None
    if size > MAX_FOLDED_GROWTH and any(node.op in ops for ops in (_MOVES, _RESHAPES, _ARITHMETIC)):
        allowance.spend(node, size)
    has_lazy = any(array is not None and is_lazy(array) for array in arrays)
    results = (_compute_lazily if has_lazy else _compute)(node, arrays, result_shapes)
    if results is None:
        return None
    return [_typed(result, output.dtype) for result, output in zip(results, node.outputs, strict=True)]


def _compute_lazily(node: OnnxNode, arrays: list[Any], result_shapes: list[tuple[int, ...]]) -> list[Any] | None:
    """As `_compute`, where an input is still in its file. Only an op that has no lazy form reads it into memory."""
    op, attributes, first, dtype = node.op, node.attributes, arrays[0], node.outputs[0].dtype
    if op in _RESHAPES:
        return [reshaped(first, result_shapes[0])]
    if op in _VIEWS:
        return _compute(node, arrays, result_shapes)
    if op == "Concat":
        return [concatenated(arrays, attributes["axis"])]
    if op == "Gather" and is_lazy(first) and (rows := taken(first, in_memory(arrays[1]), **attributes)) is not None:
        return [rows]
    # numpy refuses an integer to a negative power, which would show only when that block is written.
    if op in _ELEMENTWISE and dtype != "string" and (op != "Pow" or dtype in FLOATS):
        try:
            result: Any = elementwise(lambda *blocks: _typed(_ARITHMETIC[op](*blocks, **attributes), dtype), *arrays)
        except _NUMPY_REFUSALS:
            return None
        is_long = isinstance(result, Pending) and result.steps > _MOST_PENDING_STEPS
        return [stored(result) if is_long else result]
    if op not in _MOVES and op not in _ARITHMETIC and result_shapes[0]:
        return None
    return _compute(node, [each if each is None else in_memory(each) for each in arrays], result_shapes)


def _typed(result: Any, dtype: str) -> Any:
    # Comparing names leaves a view of big-endian weights uncopied.
    if is_array(result) and dtype_of(result) == dtype:
        return result
    return np.asarray(result).astype("object" if dtype == "string" else dtype)


def _entries(value: OnnxValue) -> Array | None:
    if value.array is not None and value.array.size <= SMALL:
        return value.array.astype(object)
    shape = shapes.static(value.shape)
    if value.sizes is not None or shape is None or math.prod(shape) > SMALL:
        return value.sizes
    return np.full(shape, None, object)


def _combine(op: str, x: Any, y: Any) -> Any:
    if isinstance(x, int) and isinstance(y, int):
        return _ARITHMETIC[op](np.array(x), np.array(y)).item() if y or op != "Div" else None
    neutral = int(op in ("Mul", "Div"))
    return x if y == neutral else y if x == neutral and op in ("Add", "Mul") else None


def _known_sizes(node: OnnxNode, result_shapes: list[tuple[int, ...]]) -> list[Any] | None:
    inputs = [value for value in node.inputs if value is not None]
    if node.op == "Shape" and inputs[0].shape is not None:
        return [np.array(inputs[0].shape[node.attributes.get("start") : node.attributes.get("end")], object)]
    if node.op == "Size":
        return None if (shape := shapes.static(inputs[0].shape)) is None else [math.prod(shape)]
    if node.op == "Concat":
        return _compute(node, [_entries(value) for value in inputs], result_shapes)
    if node.op in ("Add", "Sub", "Mul", "Div") and any(value.sizes is not None for value in inputs):
        combined = np.frompyfunc(functools.partial(_combine, node.op), 2, 1)(*map(_entries, inputs))
        return [np.broadcast_to(np.asarray(combined, object), result_shapes[0])]
    if not inputs or inputs[0].sizes is None:
        return None
    if node.op == "Cast":
        return [inputs[0].sizes]
    if node.op in _RESHAPES or (node.op in _MOVES and all(value.array is not None for value in inputs[1:])):
        return _compute(
            node,
            [inputs[0].sizes, *(None if value is None else value.array for value in node.inputs[1:])],
            result_shapes,
        )
    return None


def _fold_sizes(node: OnnxNode, result_shapes: list[tuple[int, ...]]) -> list[Array] | None:
    results = [np.asarray(result, object) for result in _known_sizes(node, result_shapes) or []]
    if not results:
        return None
    if all(isinstance(entry, int) for result in results for entry in result.flat):
        return [result.astype(np.int64).astype(out.dtype) for result, out in zip(results, node.outputs, strict=True)]
    for result, output in zip(results, node.outputs, strict=True):
        output.sizes = result
    return None
