"""What the operators mean: Python's on numbers, text and lists, and numpy's on tensors."""

from __future__ import annotations

import functools
import math
import operator
import sys
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from nd4j2onnx.emit import ir, shapes
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.rules.budget import check_length
from nd4j2onnx.rules.context import Context
from nd4j2onnx.rules.kinds import WIDEST, Category, category_of, describe, is_number, weak
from nd4j2onnx.rules.tensor import Tensor, tensors_in

_BITWISE = {
    "boolean_and": "bitwise_and",
    "boolean_or": "bitwise_or",
    "boolean_xor": "bitwise_xor",
    "boolean_not": "toggle_bits",
}
_COMPARISONS = frozenset({"less", "less_equal", "greater", "greater_equal", "equals", "not_equals"})

# The types that neither are nor hold a tensor.
_PLAIN = frozenset({bool, int, float, str, type(None)})


def _multiply(x: Any, y: Any) -> Any:
    for items, times in ((x, y), (y, x)):
        if isinstance(items, list | str) and isinstance(times, int):
            check_length(len(items) * times)
    return x * y


def _remainder(x: Any, y: Any) -> Any:
    if isinstance(x, str):
        raise ConversionError("% does not format text in a rule", remedy='Write f"...{value}...".')
    return x % y


def _power(x: Any, y: Any) -> Any:
    # Going through floats first turns an absurdly large integer into an error.
    approximate = math.pow(x, y)
    return x**y if isinstance(x, int) and isinstance(y, int) else approximate


_IN_PYTHON: dict[str, Callable[..., Any]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": _multiply,
    "divide": operator.truediv,
    "floor_quotient": operator.floordiv,
    "floor_remainder": _remainder,
    "power": _power,
    "product": operator.matmul,
    "boolean_and": operator.and_,
    "boolean_or": operator.or_,
    "boolean_xor": operator.xor,
    "boolean_not": lambda x: not x if isinstance(x, bool) else ~x,
    "neg": operator.neg,
    "less": operator.lt,
    "less_equal": operator.le,
    "greater": operator.gt,
    "greater_equal": operator.ge,
    "equals": operator.eq,
    "not_equals": operator.ne,
}


def operate(g: Context, op: str, *operands: Any) -> Any:
    """An operator of one or two operands, named by the op of the table that it is on tensors."""
    if _is_plain(operands[0]) and _is_plain(operands[-1]):
        return bounded(_IN_PYTHON[op](*operands))
    if _need_no_promotion(operands):
        return g.call(op, *operands)
    if op in ("equals", "not_equals") and all(map(_is_python_value, operands)):
        answer = _equal(g, *operands)
        return answer if op == "equals" else operate(g, "boolean_not", answer)
    if not any(isinstance(each, Tensor) for each in operands):
        return bounded(_IN_PYTHON[op](*operands))
    if any(isinstance(each, list) for each in operands) and any(map(is_number, operands)):
        # To repeat a list, the count must be known.
        return operate(g, op, *(each.const() if isinstance(each, Tensor) else each for each in operands))
    return _on_tensors(g, op, operands)


def contains(g: Context, items: Any, item: Any) -> Any:
    if (type(item) in _PLAIN and _is_plain(items)) or not tensors_in([item, items]):
        return item in items
    if not isinstance(items, list | tuple):
        raise ConversionError(f"`in` needs a list, not {describe(items)}")
    answers = [operate(g, "equals", item, each) for each in items]
    unsure = [answer for answer in answers if answer is not False]
    if not unsure or any(answer is True for answer in unsure):
        return bool(unsure)
    return functools.reduce(functools.partial(operate, g, "boolean_or"), unsure)


def truth(g: Context, value: Any) -> Any:
    """What bool() gives, for a size too."""
    return operate(g, "not_equals", value, 0) if is_number(value) else bool(value)


def same(first: Any, second: Any) -> bool:
    """Whether two sizes, or two lists of them, are known to be equal."""
    if isinstance(first, list) and isinstance(second, list):
        return len(first) == len(second) and all(map(same, first, second))
    known = [shapes.contents(each.value) if isinstance(each, Tensor) else [each] for each in (first, second)]
    return known[0] is not None and known[0] == known[1]


def bounded(value: Any) -> Any:
    """A few lines that each double a list, or square a number, would otherwise exhaust the memory."""
    if isinstance(value, (list, str)):
        pending, length = [value], 0
        while pending:
            check_length(length := length + len(items := pending.pop()))
            if list in map(type, items):
                pending += [item for item in items if isinstance(item, list)]
    elif isinstance(value, int) and value.bit_length() > sys.float_info.max_exp:
        raise OverflowError
    return value


def _is_plain(value: Any) -> bool:
    """Whether it is a number, a text or a flat list of them: most operands are."""
    return type(value) in _PLAIN or (type(value) is list and _PLAIN.issuperset(map(type, value)))


def _need_no_promotion(operands: Sequence[Any]) -> bool:
    """The common case, told quickly: tensors of one float dtype, and numbers."""
    dtype = None
    for each in operands:
        if type(each) is Tensor and not each.weak and dtype in (None, each.value.dtype):
            dtype = each.value.dtype
        elif not isinstance(each, (int, float)):
            return False
    return dtype in ir.FLOATS


def _is_python_value(value: Any) -> bool:
    return not isinstance(value, Tensor) or is_number(value)


def _equal(g: Context, x: Any, y: Any) -> Any:
    if isinstance(x, list) and isinstance(y, list) and len(x) == len(y) and tensors_in([x, y]):
        answers = [operate(g, "equals", *pair) for pair in zip(x, y, strict=True)]
        unsure = [answer for answer in answers if answer is not True]
        if not unsure or any(answer is False for answer in unsure):
            return not unsure
        return functools.reduce(functools.partial(operate, g, "boolean_and"), unsure)
    if is_number(x) and is_number(y) and tensors_in([x, y]):
        return same(x, y) or _on_tensors(g, "equals", [x, y])
    return x == y


def _result_category(op: str, operands: Sequence[Any], categories: list[Category]) -> Category:
    category = max(categories)
    if op == "divide" or (op == "power" and all(map(is_number, operands)) and not _never_negative(operands[1])):
        return max(category, Category.REAL)
    if op not in _BITWISE and op not in _COMPARISONS and all(map(is_number, operands)):
        return max(category, Category.INTEGER)
    return category


def _never_negative(number: Any) -> bool:
    if not isinstance(number, Tensor):
        return bool(number >= 0)
    sizes = number.value.sizes
    return sizes is not None and isinstance(sizes.item(), str)


def _wider(first: str, second: str) -> str:
    if first != second and "bfloat16" in (first, second):
        return "float64" if "float64" in (first, second) else "float32"
    return first if first == second else np.promote_types(first, second).name


def _on_tensors(g: Context, op: str, operands: Sequence[Any]) -> Any:
    found = [category_of(each) for each in operands]
    categories = [each for each in found if each is not None]
    if Category.TEXT in categories:
        return _on_text(g, op, operands, categories)
    if any(each is None for each in operands):
        raise ConversionError("it computes with None", remedy="Test an optional input with `is None` first.")
    category = _result_category(op, operands, categories)
    strong = [each for each in tensors_in(operands) if not each.weak]
    deciding = [each.dtype for each in strong if category_of(each) == category]
    dtype = functools.reduce(_wider, deciding) if deciding else WIDEST[category]
    typed = [g.tensor(each, dtype) if tensors_in(each) else each for each in operands]
    result = g.call(_BITWISE.get(op, op) if category == Category.INTEGER else op, *typed)
    return weak(result) if not strong or (not deciding and result.dtype == "float64") else result


def _on_text(g: Context, op: str, operands: Sequence[Any], categories: list[Category]) -> Any:
    if set(categories) != {Category.TEXT} or op not in ("add", "equals", "not_equals"):
        given = " and ".join(map(describe, operands))
        raise ConversionError(f"it needs numbers, but is given {given}", remedy="Text has only +, == and !=.")
    result = g.call("StringConcat" if op == "add" else "Equal", *operands)
    return g.call("Not", result) if op == "not_equals" else result
