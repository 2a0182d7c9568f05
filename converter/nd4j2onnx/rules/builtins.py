"""The functions that a rule can call besides ops. docs/schemas.md describes each."""

from __future__ import annotations

import functools
import inspect
import math
import re
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import ml_dtypes
import numpy as np

from nd4j2onnx.emit import ir, shapes
from nd4j2onnx.emit.signatures import OpsetError
from nd4j2onnx.errors import ConversionError, warn
from nd4j2onnx.limits import MAX_LIST_LENGTH, MAX_OUTPUTS
from nd4j2onnx.rules import kinds, operators, promotion
from nd4j2onnx.rules.budget import check_length
from nd4j2onnx.rules.context import Context
from nd4j2onnx.rules.operators import same
from nd4j2onnx.rules.tensor import LISTS, Size, Tensor, as_constant, tensors_in, untracked

__all__ = ["same"]


class Function:
    """A Python function as rules call it. If its first parameter is `g`, that gets the context."""

    def __init__(self, run: Callable[..., Any]) -> None:
        self.run = run

    @functools.cached_property
    def takes_context(self) -> bool:
        return next(iter(inspect.signature(self.run).parameters)) == "g"

    def parameters(self) -> list[inspect.Parameter]:
        return list(inspect.signature(self.run).parameters.values())[self.takes_context :]


BUILTINS: dict[str, Function] = {}
_Run = TypeVar("_Run", bound=Callable[..., Any])


def builtin(run: _Run) -> _Run:
    """Let rules call the function, under its name less any leading underscore."""
    BUILTINS[run.__name__.lstrip("_")] = Function(run)
    return run


builtin(same)
builtin(warn)


# Dtypes


@builtin
def _dtype(g: Context, x: Any) -> str:
    return x if isinstance(x, str) else g.tensor(x).dtype


@builtin
def _is_float(g: Context, x: Any) -> bool:
    return _dtype(g, x) in ir.FLOATS


@builtin
def _is_integer(g: Context, x: Any) -> bool:
    return _dtype(g, x) in ir.INTEGERS


@builtin
def _tensor(g: Context, x: Any, dtype: str | None = None) -> Tensor:
    return g.tensor(x, dtype)


@builtin
def like(g: Context, value: Any, model: Any) -> Any:
    """`value` in the dtype of `model`; a number is truncated as a cast would. A number has no dtype to give."""
    if not isinstance(model, Tensor) or model.weak:
        return value
    if isinstance(value, Tensor) or tensors_in(value):
        return g.tensor(value, model.dtype)
    with np.errstate(all="ignore"):
        return g.tensor(np.asarray(value), model.dtype)


@builtin
def _lowest(g: Context, x: Any) -> Any:
    return limits(_dtype(g, x))[0]


@builtin
def _highest(g: Context, x: Any) -> Any:
    return limits(_dtype(g, x))[1]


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


# Shapes


@builtin
def _ndim(g: Context, x: Any) -> int:
    return g.tensor(x).ndim


@builtin
def _dim(g: Context, x: Any, axis: int) -> Size:
    return g.tensor(x).dim(as_constant(axis))


@builtin
def _dims(g: Context, x: Any, axes: Sequence[int] | None = None) -> list[Size]:
    tensor = g.tensor(x)
    return [tensor.dim(axis) for axis in wrap(axes, tensor)]


@builtin
def _static(g: Context, x: Any) -> list[int | None]:
    return [size if isinstance(size, int) else None for size in g.tensor(x).shape]


@builtin
def _known_shape(g: Context, x: Any) -> list[ir.Dim] | None:
    shape = g.tensor(x).value.shape
    return None if shape is None else list(shape)


@builtin
def _assume(g: Context, x: Any, shape: Sequence[Any]) -> Tensor:
    return g.assume(g.tensor(x), shape)


@builtin
def wrap(axes: Any, of: Tensor | int) -> Any:
    """An axis, or a list of them, counted from the front. None is every axis."""
    rank = of.ndim if isinstance(of, Tensor) else of
    if axes is None:
        return list(range(rank))
    if isinstance(axes, LISTS):
        return [axis if type(axis) is int and 0 <= axis < rank else wrap(axis, rank) for axis in axes]
    if not -rank <= axes < rank:
        raise ConversionError(f"axis {axes} is out of range for rank {rank}")
    return axes % rank


@builtin
def entries(g: Context, vector: Any) -> list[Size]:
    """A tensor of integers as a flat list of sizes."""
    if not isinstance(vector, Tensor):
        return list(vector) if isinstance(vector, list | tuple) else [vector]
    known = shapes.contents(vector.value)
    if known is None:
        return [*integers(vector)]
    if vector.array is not None:
        return [*integers(untracked(vector))]
    flat = g.call("view", g.tensor(vector, "int64"), [-1])
    return [
        kinds.weak(g.call("take", flat, at)) if isinstance(item, str) else int(item) for at, item in enumerate(known)
    ]


def sizes_of(g: Context, operand: Any) -> list[Size]:
    """Integers in any form and rank as a flat list of sizes."""
    return entries(g, g.tensor(operand))


@builtin
def integers(operand: Any) -> list[int]:
    """A constant of any rank as a flat list."""
    numbers = as_constant(operand)
    if isinstance(operand, Tensor) and operand.dtype in ("int32", "int64") and operand.ndim == 1:
        return list(numbers)
    numbers = np.ravel(numbers).tolist()
    if odd := [item for item in numbers if not (isinstance(item, int | float) and abs(item) <= 2**63)]:
        raise ConversionError(f"it needs a size, an axis or an index, but is given {odd[0]!r:.80}")
    return [int(item) for item in numbers]


# Numbers


@builtin
def _const(x: Any) -> Any:
    return as_constant(x)


@builtin
def _is_const(x: Any) -> bool:
    if isinstance(x, Tensor):
        return x.array is not None and not x.tracked
    return all(each.array is not None and not each.tracked for each in tensors_in(x))


@builtin
def _bool(g: Context, x: Any) -> Any:
    return operators.truth(g, x)


@builtin
def _int(g: Context, x: Any) -> Any:
    return kinds.weak(g.tensor(x, "int64")) if _is_open_size(x) else int(as_constant(x))


@builtin
def _float(g: Context, x: Any) -> Any:
    return kinds.as_real(g, x) if _is_open_size(x) else float(as_constant(x))


def _is_open_size(x: Any) -> bool:
    return isinstance(x, Tensor) and kinds.is_number(x)


@builtin
def _least(g: Context, first: Any, *others: Any) -> Any:
    return _extreme(g, "minimum", min, [first, *others])


@builtin
def _greatest(g: Context, first: Any, *others: Any) -> Any:
    return _extreme(g, "maximum", max, [first, *others])


def _extreme(g: Context, op: str, in_python: Callable[..., Any], items: list[Any]) -> Any:
    if len(items) == 1 and isinstance(items[0], list):
        items = items[0]
    if not items:
        raise ConversionError(f"an empty list has no {op}")
    if not tensors_in(items):
        return in_python(items)
    return functools.reduce(lambda x, y: promotion.call_promoting(g, op, [x, y], {}, integers=False), items)


# Lists


def as_list(items: Any) -> Sequence[Any]:
    if not isinstance(items, list | tuple | str):
        remedy = "entries(x) lists a vector of integers, and unpile(x) the slices of any tensor."
        raise ConversionError(
            f"it needs a list, but is given {kinds.describe(items)}", remedy=remedy if isinstance(items, Tensor) else ""
        )
    return items


@builtin
def _len(items: Any) -> Size:
    return items.dim(0) if isinstance(items, Tensor) and type(items) is Tensor else len(as_list(items))


@builtin
def _span(start: Size, stop: Size | None = None, step: Size = 1) -> list[int]:
    bounds = [0, start, step] if stop is None else [start, stop, step]
    numbers = range(*as_constant(bounds))[: MAX_LIST_LENGTH + 1]
    check_length(len(numbers))
    return list(numbers)


@builtin
def _sorted(items: Any, *, reverse: bool = False) -> list[Any]:
    return sorted(as_constant(as_list(items)), reverse=reverse)


@builtin
def _zip(first: Any, *others: Any) -> list[list[Any]]:
    lists = [as_list(each) for each in (first, *others)]
    if len(set(map(len, lists))) > 1:
        raise ConversionError(f"it pairs lists of different lengths: {', '.join(str(len(each)) for each in lists)}")
    return [list(row) for row in zip(*lists, strict=True)]


@builtin
def _enumerate(items: Any) -> list[list[Any]]:
    return [[at, item] for at, item in enumerate(as_list(items))]


@builtin
def prod(items: Sequence[Any]) -> Any:
    """The product of numbers and tensors. The numbers are multiplied first, so that they cost one node at most."""
    tensors = tensors_in(as_list(items))
    factor = math.prod(item for item in items if not isinstance(item, Tensor))
    return functools.reduce(lambda x, y: x * y, [factor, *tensors] if factor != 1 or not tensors else tensors)


@builtin
def _total(g: Context, items: Any) -> Any:
    # Python's sum starts at 0, and so counts booleans.
    start = [0] if not as_list(items) or kinds.category_of(items[0]) == kinds.Category.BOOL else []
    return functools.reduce(functools.partial(operators.operate, g, "add"), [*start, *items])


@builtin
def _every(items: Any) -> bool:
    return all(as_list(items))


@builtin
def _some(items: Any) -> bool:
    return any(as_list(items))


@builtin
def _without(g: Context, items: Any, unwanted: Any) -> list[Any]:
    return [item for item in as_list(items) if not operators.contains(g, unwanted, item)]


@builtin
def _replaced(items: Any, index: int, item: Any) -> list[Any]:
    result = list(as_list(items))
    result[as_constant(index)] = item
    return result


@builtin
def _inverse(perm: Any) -> list[int]:
    return [as_list(perm).index(axis) for axis in range(len(perm))]


# Text


@builtin
def _byte(code: int) -> str:
    """Outside ASCII it is Python's escape for a byte that is no character, which the writer turns back."""
    return bytes([code]).decode(errors="surrogateescape")


@builtin
def _text_of(x: Any) -> str:
    if not _is_const(x):
        raise ConversionError("its pattern or separator is computed, and ONNX needs it constant")
    text = np.asarray(x.array if isinstance(x, Tensor) else x, object).item()
    return text.decode() if isinstance(text, bytes) else str(text)


@builtin
def _find_all(pattern: str, text: str) -> list[str]:
    try:
        return [match[0] for match in re.finditer(pattern, text)]
    except re.error as error:
        raise ConversionError(f"{pattern!r:.80} is no pattern: {error}") from None


# The conversion


@builtin
def _differentiated(g: Context, *operands: Any) -> bool:
    return g.differentiated(*operands)


@builtin
def widest_float(g: Context) -> str:
    return "float32" if g.options.float32 else "float64"


@builtin
def need_opset(g: Context, opset: int) -> None:
    if g.opset < opset:
        raise OpsetError("this form of the op", opset)


@builtin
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
