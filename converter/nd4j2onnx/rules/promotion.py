"""Calls in a user's rule that mix booleans, integers and real numbers.

The table's ops compute in the dtype of their first input, as ND4J's do, and built-in rules are written for that. A user
who writes maximum(iota(4), 1.5) or mean_over(x > 0) means what numpy does.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from nd4j2onnx.rules import kinds
from nd4j2onnx.rules.context import Context
from nd4j2onnx.rules.kinds import Category, category_of
from nd4j2onnx.rules.tensor import Tensor, tensors_in

# By op, the first of the operands that are brought to one dtype.
_JOINING = {"where": 1} | dict.fromkeys(
    ["maximum", "minimum", "power", "product", "floor_quotient", "floor_remainder", "join", "pile"], 0
)
_COUNTING = frozenset({"sum_over", "prod_over", "running_sum"})
_REAL_VALUED = frozenset({"mean_over", "softmax", "log_softmax"})
_ARITHMETIC = frozenset(
    {
        "add",
        "subtract",
        "multiply",
        "divide",
        "reversesubtract",
        "reversedivide",
        "squaredsubtract",
        "floordiv",
        "floormod",
    }
)
_WHOLE = (Category.BOOL, Category.INTEGER)


def call_promoting(g: Context, op: str, operands: Sequence[Any], keywords: dict[str, Any], *, integers: bool) -> Any:
    """Apply an op as numpy would. With `integers`, the user's op is given only integers, whose mean stays one."""
    first = category_of(operands[0]) if operands else None
    if op == "where" and first in (Category.INTEGER, Category.REAL):
        operands = [g.operate("not_equals", g.tensor(operands[0]), 0), *operands[1:]]
    if op in _JOINING:
        kept, joined = operands[: _JOINING[op]], operands[_JOINING[op] :]
        is_real = op == "power" and len(joined) == 2 and not integers and _is_negative(joined[1])
        return _joined(g, lambda typed: g.call(op, *kept, *typed, **keywords), joined, is_real=is_real)
    if op in _COUNTING and first == Category.BOOL:
        return g.call(op, g.tensor(operands[0], "int64"), *operands[1:], **keywords)
    if op in _REAL_VALUED and (first == Category.BOOL or (first == Category.INTEGER and not integers)):
        return g.call(op, kinds.as_real(g, operands[0]), *operands[1:], **keywords)
    if op == "full_like" and len(operands) == 2 and isinstance(operands[1], Tensor) and operands[1].array is None:
        return g.call("broadcast_like", g.tensor(operands[1], g.tensor(operands[0]).dtype), operands[0])
    if op == "broadcast_like" and len(operands) == 2 and first == Category.REAL and kinds.is_number(operands[0]):
        return kinds.weak(g.call(op, g.tensor(operands[0], "float64"), operands[1]))
    return g.call(op, *operands, **keywords)


def drops_fraction(op: str, operands: Sequence[Any], result: Any) -> bool:
    """Whether an op of ND4J's took a real operand in the dtype of a whole one."""
    return (
        op in _ARITHMETIC
        and len(operands) == 2
        and category_of(result) in _WHOLE
        and category_of(operands[1]) == Category.REAL
        and _has_fraction(operands[1])
    )


def doubt_of_logic(operands: Sequence[Any]) -> str | None:
    """What a user should know of &, |, ^ or ~ on a tensor that is not boolean."""
    category = category_of([each for each in tensors_in(operands) if not kinds.is_number(each)])
    if category == Category.REAL:
        return "takes floats as true or false. For a power write **, and for a condition compare them, as in x != 0."
    if category == Category.INTEGER:
        return (
            "works on each bit, where release 0.1.0 took integers as true or false. Write bitwise_and, bitwise_or, "
            "bitwise_xor or toggle_bits if that is meant, and otherwise compare them, as in x != 0."
        )
    return None


def inverts_integers(base: Any, exponent: Any) -> bool:
    return category_of(base) == Category.INTEGER and not kinds.is_number(base) and _is_negative(exponent)


def in_dtype_of_inputs(g: Context, result: Any, inputs: Sequence[Any]) -> Any:
    """A result such as (x > 0) * 0.1 has met no tensor of floats, and takes the dtype of the op's first."""
    if not isinstance(result, Tensor) or not result.weak or result.dtype != "float64" or kinds.is_number(result):
        return result
    dtypes = [each.dtype for each in tensors_in(inputs) if not each.weak and category_of(each) == Category.REAL]
    return g.tensor(result, dtypes[0]) if dtypes else result


def _is_negative(number: Any) -> bool:
    return isinstance(number, int) and number < 0


def _has_fraction(operand: Any) -> bool:
    return bool(tensors_in(operand)) or not np.all(np.isfinite(operand) & (np.floor(operand) == operand))


def _fits(operand: Any, category: Category | None) -> bool:
    """Whether a tensor of this category can take the operand in its own dtype, with nothing lost."""
    if not isinstance(operand, int | float):
        return category_of(operand) == category
    return operand in (0, 1) or category == Category.REAL or (category == Category.INTEGER and operand % 1 == 0)


def _joined(g: Context, apply: Callable[[Sequence[Any]], Any], operands: Sequence[Any], *, is_real: bool) -> Any:
    categories = {category_of(each) for each in operands}
    if not categories or not categories <= {*_WHOLE, Category.REAL}:
        return apply(operands)
    category = Category.REAL if is_real else max(each for each in categories if each is not None)
    strong = [each for each in tensors_in(operands) if not each.weak]
    loses_nothing = strong and not is_real and all(_fits(each, category_of(strong)) for each in operands)
    if loses_nothing or categories == {category}:
        return apply(operands)
    deciding = [each.dtype for each in strong if category_of(each) == category]
    dtype = deciding[0] if deciding else kinds.WIDEST[category]
    # Next to a tensor of that dtype, numbers take it by themselves.
    result = apply([each if deciding and isinstance(each, int | float) else g.tensor(each, dtype) for each in operands])
    return kinds.weak(result) if dtype == "float64" and not deciding else result
