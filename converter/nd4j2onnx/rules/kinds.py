"""The kinds of value in a rule: numbers, sizes, text, lists and tensors.

A size, and whatever is computed from sizes and numbers alone, is a Python number where it is known. Otherwise it is a
weak tensor, in int64, float64 or bool. Like a number, a weak tensor takes the dtype of the tensor that it meets.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import Any

import numpy as np

from nd4j2onnx.emit import ir
from nd4j2onnx.emit.inference import BROADCASTING, COMPARISONS, UNARY
from nd4j2onnx.emit.signatures import signature
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.rules.context import Context
from nd4j2onnx.rules.tensor import LISTS, Tensor


class Category(IntEnum):
    """A dtype of a later category wins over one of an earlier, whatever their widths."""

    BOOL, INTEGER, REAL, TEXT = range(4)


# By category, the dtype of a weak tensor.
WIDEST = ("bool", "int64", "float64", "string")
_OF_DTYPE = {
    "bool": Category.BOOL,
    **dict.fromkeys(ir.INTEGERS, Category.INTEGER),
    **dict.fromkeys(ir.FLOATS, Category.REAL),
    "string": Category.TEXT,
}
_OF_TYPE = {bool: Category.BOOL, int: Category.INTEGER, float: Category.REAL, str: Category.TEXT}
_WHOLE = (Category.BOOL, Category.INTEGER)
_ELEMENTWISE = UNARY | BROADCASTING | COMPARISONS | {"Clip", "Where"}


def category_of(value: Any) -> Category | None:
    if isinstance(value, Tensor):
        return _OF_DTYPE.get(value.dtype)
    if type(value) in _OF_TYPE:
        return _OF_TYPE[type(value)]
    if isinstance(value, LISTS):
        return max((found for item in value if (found := category_of(item)) is not None), default=None)
    if isinstance(value, np.ndarray | np.generic):
        return _OF_DTYPE.get(ir.dtype_of(np.asarray(value)))
    return None


def is_number(value: Any) -> bool:
    """Whether it is a number or a size, known or not."""
    return isinstance(value, (int, float)) or (isinstance(value, Tensor) and value.weak and value.value.shape == ())


def describe(value: Any) -> str:
    """A value's kind, for a message."""
    if value is None:
        return "None"
    if is_number(value):
        return "a number"
    if isinstance(value, Tensor):
        return f"a tensor of {value.dtype}"
    return "text" if isinstance(value, str) else "a list" if isinstance(value, list | tuple) else "not a value"


def plain(value: Any) -> Any:
    """A size that has turned out to be known, as a Python number. Anything else as it is."""
    if isinstance(value, Tensor) and value.weak and value.array is not None and not value.array.ndim:
        return value.array.item()
    return value


def weak(tensor: Tensor) -> Tensor:
    return tensor if tensor.tracked else Tensor(tensor.tracer, tensor.value, weak=True)


def as_real(g: Context, value: Any) -> Tensor:
    """Integers as real numbers, which have no width until they meet a tensor of floats."""
    return weak(g.tensor(value, "float64"))


def default_dtype(value: Any) -> str | None:
    """Real numbers that meet no tensor are float32."""
    if isinstance(value, Tensor):
        return "float32" if value.weak and value.dtype == "float64" else None
    is_open = isinstance(value, LISTS) and any(isinstance(each, Tensor) for each in value)
    if not is_open or category_of(value) != Category.REAL:
        return None
    return next((each.dtype for each in value if _is_tensor_of_floats(each)), "float32")


def _is_tensor_of_floats(value: Any) -> bool:
    return isinstance(value, Tensor) and not value.weak and value.dtype in ir.FLOATS


def on_numbers(g: Context, apply: Callable[[Sequence[Any]], Any], operands: Sequence[Any], *, real: bool) -> Any:
    """Apply an op. If none of its operands has a dtype of its own, it works in double and its result has none either.

    With `real`, the op is a function of real numbers, such as log, and integers are taken as real numbers.
    """
    if real:
        operands = [as_real(g, each) if category_of(each) in _WHOLE else each for each in operands]
    if not operands or any(map(_has_dtype, operands)):
        return apply(operands)
    result = apply([g.tensor(each, "float64") if category_of(each) == Category.REAL else each for each in operands])
    if not isinstance(result, Tensor):
        return result
    if result.dtype == "float64":
        return weak(result) if category_of(operands) == Category.REAL else result
    return weak(result) if result.dtype in ("bool", "int64") and result.value.shape == () else result


def for_onnx(g: Context, op: str, operands: Sequence[Any]) -> tuple[Sequence[Any], set[str]]:
    """An ONNX op's inputs with their dtypes settled, and the dtypes in which its results are weak."""
    if not operands or (all(map(_has_dtype, operands)) and (op not in UNARY or _is_tensor_of_floats(operands[0]))):
        return operands, set()
    formal = signature(op, g.builder.opset)
    if op in UNARY and category_of(operands[0]) in _WHOLE and formal.input(0).dtypes <= ir.FLOATS:
        return [g.tensor(operands[0], "float64"), *operands[1:]], {"float64"}
    typed = list(operands)
    weak_dtypes = {"bool", "int64"} if op in _ELEMENTWISE and all(map(is_number, operands)) else set()
    # The places of the inputs that must share a dtype.
    groups: dict[str, list[int]] = {}
    for at, operand in enumerate(operands if formal.inputs else ()):
        if operand is not None and formal.input(at).variable and len(formal.input(at).dtypes) > 1:
            groups.setdefault("T" if op == "Pow" else formal.input(at).variable, []).append(at)
    for places in groups.values():
        group = [operands[at] for at in places]
        if model := next((each.dtype for each in group if isinstance(each, Tensor) and not each.weak), None):
            # Pow lets its base have a dtype of its own, in which 2 would be an integer.
            if op == "Pow" and isinstance(operands[0], int | float) and model in ir.FLOATS:
                typed[0] = g.tensor(operands[0], model)
            for at in (at for at in places if isinstance(operands[at], Tensor) and operands[at].weak):
                if operands[at].dtype == "float64" and model not in ir.FLOATS:
                    raise ConversionError(f"ONNX's {op} cannot mix {model} and a real number")
                typed[at] = g.tensor(operands[at], model)
        elif category_of(group) == Category.REAL and not any(map(_has_dtype, group)):
            for at in places:
                typed[at] = g.tensor(operands[at], "float64")
            weak_dtypes |= set() if op == "Cast" else {"float64"}
    return typed, weak_dtypes


def _has_dtype(value: Any) -> bool:
    if isinstance(value, Tensor):
        return not value.weak
    return any(map(_has_dtype, value)) if isinstance(value, LISTS) else isinstance(value, np.ndarray)
