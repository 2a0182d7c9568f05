"""What a rule can ask during conversion. docs/schemas.md describes each function."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import ml_dtypes
import numpy as np

from nd4j2onnx.emit import ir, shapes
from nd4j2onnx.emit.signatures import OpsetError
from nd4j2onnx.errors import ConversionError, warn
from nd4j2onnx.limits import MAX_LIST_LENGTH, MAX_OUTPUTS
from nd4j2onnx.lowering.budget import check_length
from nd4j2onnx.lowering.tensor import Size, Tensor, as_constant, tensors_in, untracked

if TYPE_CHECKING:
    from nd4j2onnx.lowering.tracer import Tracer


def like(g: Tracer, value: Any, model: Any) -> Any:
    """`value` in the dtype of `model`; a number is truncated as a cast would."""
    if not isinstance(model, Tensor):
        return value
    if tensors_in(value):
        return g.tensor(value, model.dtype)
    with np.errstate(all="ignore"):
        return g.tensor(np.asarray(value), model.dtype)


def wrap(axes: Any, of: Tensor | int) -> Any:
    """An axis, or a list of them, counted from the front. None is every axis."""
    rank = of.ndim if isinstance(of, Tensor) else of
    if axes is None:
        return list(range(rank))
    if isinstance(axes, list | tuple):
        return [wrap(axis, rank) for axis in axes]
    if not -rank <= axes < rank:
        raise ConversionError(f"axis {axes} is out of range for rank {rank}")
    return axes % rank


def limits(dtype: str) -> tuple[Any, Any]:
    """The lowest and the highest finite value."""
    if dtype == "string":
        raise ConversionError("strings have no limits")
    if dtype == "bool":
        return False, True
    if dtype in ir.FLOATS:
        highest = float(ml_dtypes.finfo(dtype).max)  # type: ignore[no-untyped-call]
        return -highest, highest
    return int(np.iinfo(dtype).min), int(np.iinfo(dtype).max)


def same(first: Any, second: Any) -> bool:
    """Whether two sizes, or two lists of them, are known to be equal."""
    if isinstance(first, list) and isinstance(second, list):
        return len(first) == len(second) and all(map(same, first, second))
    known = [shapes.contents(each.value) if isinstance(each, Tensor) else [each] for each in (first, second)]
    return known[0] is not None and known[0] == known[1]


def need_opset(g: Tracer, opset: int) -> None:
    if g.opset < opset:
        raise OpsetError("this form of the op", opset)


def check_count(count: int, what: str) -> None:
    """For a number from the model that says how many tensors to make."""
    if count < 0:
        raise ConversionError(f"it cannot have {count} {what}")
    if count > MAX_OUTPUTS:
        raise ConversionError(f"its {count:,} {what} pass the limit of {MAX_OUTPUTS:,}")


def check_ranks(**operands: tuple[Tensor | None, int]) -> None:
    """Each keyword names an input, and gives it with the rank that it must have."""
    for name, (tensor, rank) in operands.items():
        if tensor is not None and tensor.value.shape is not None and tensor.ndim != rank:
            raise ConversionError(f"its input {name} must have rank {rank}, not {shapes.describe(tensor.shape)}")


def _span(*bounds: Size) -> list[int]:
    numbers = range(*as_constant(bounds))[: MAX_LIST_LENGTH + 1]
    check_length(len(numbers))
    return list(numbers)


def _replaced(items: Sequence[Any], index: int, item: Any) -> list[Any]:
    result = list(items)
    result[index] = item
    return result


def _extreme(on_numbers: Callable[..., Any], op: str) -> Callable[..., Any]:
    def extreme(g: Tracer, *items: Any) -> Any:
        return functools.reduce(functools.partial(g.call, op), items) if tensors_in(items) else on_numbers(items)

    return extreme


def prod(items: Sequence[Any]) -> Any:
    """The product of numbers and tensors. The numbers are multiplied first, so that they cost one node at most."""
    tensors = tensors_in(items)
    factor = math.prod(item for item in items if not isinstance(item, Tensor))
    return functools.reduce(lambda x, y: x * y, [factor, *tensors] if factor != 1 or not tensors else tensors)


def _dtype(g: Tracer, x: Any) -> str:
    return x if isinstance(x, str) else g.tensor(x).dtype


def _differentiated(g: Tracer, *operands: Any) -> bool:
    return g.differentiated(*operands)


_PURE: dict[str, Callable[..., Any]] = {
    "bool": lambda x: bool(as_constant(x)),
    "const": as_constant,
    "float": lambda x: float(as_constant(x)),
    "int": lambda x: int(as_constant(x)),
    "inverse": lambda perm: [perm.index(axis) for axis in range(len(perm))],
    "is_const": lambda x: all(each.array is not None and not each.tracked for each in tensors_in(x)),
    "len": len,
    "prod": prod,
    "replaced": _replaced,
    "same": same,
    "sorted": sorted,
    "span": _span,
    "total": lambda items: functools.reduce(lambda x, y: x + y, items) if items else 0,
    "warn": warn,
    "without": lambda items, unwanted: [item for item in items if item not in unwanted],
    "wrap": wrap,
}


def _ignoring_tracer(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda g, *operands: function(*operands)


BUILTINS: dict[str, Callable[..., Any]] = {
    "assume": lambda g, x, shape: g.assume(x, shape),
    "differentiated": _differentiated,
    "dim": lambda g, x, axis: g.tensor(x).dim(axis),
    "dims": lambda g, x, axes=None: [g.tensor(x).dim(axis) for axis in wrap(axes, g.tensor(x))],
    "dtype": _dtype,
    "entries": lambda g, x: entries(g, x),
    "greatest": _extreme(max, "maximum"),
    "highest": lambda g, x: limits(_dtype(g, x))[1],
    "is_float": lambda g, x: _dtype(g, x) in ir.FLOATS,
    "is_integer": lambda g, x: _dtype(g, x) in ir.INTEGERS,
    "least": _extreme(min, "minimum"),
    "like": like,
    "lowest": lambda g, x: limits(_dtype(g, x))[0],
    "ndim": lambda g, x: g.tensor(x).ndim,
    "need_opset": need_opset,
    "static": lambda g, x: [size if isinstance(size, int) else None for size in g.tensor(x).shape],
    "tensor": lambda g, x, dtype=None: g.tensor(x, dtype),
}
BUILTINS.update({name: _ignoring_tracer(function) for name, function in _PURE.items()})


def integers(operand: Any) -> list[int]:
    """A constant of any rank as a flat list."""
    numbers = np.ravel(as_constant(operand)).tolist()
    if odd := [item for item in numbers if not (isinstance(item, int | float) and abs(item) <= 2**63)]:
        raise ConversionError(f"it needs a size, an axis or an index, but is given {odd[0]!r:.80}")
    return [int(item) for item in numbers]


def entries(g: Tracer, vector: Any) -> list[Size]:
    """A tensor of integers as a flat list: ints where they are known, int64 scalars where they are not."""
    if not isinstance(vector, Tensor):
        return list(vector) if isinstance(vector, list | tuple) else [vector]
    known = shapes.contents(vector.value)
    if known is None:
        return [*integers(vector)]
    if vector.array is not None:
        return [*integers(untracked(vector))]
    flat = g.view(g.tensor(vector, "int64"), [-1])
    return [g.take(flat, at) if isinstance(item, str) else int(item) for at, item in enumerate(known)]


def sizes_of(g: Tracer, operand: Any) -> list[Size]:
    """Integers in any form and rank as a flat list: ints where they are known, scalars where they are not."""
    return entries(g, g.tensor(operand))
