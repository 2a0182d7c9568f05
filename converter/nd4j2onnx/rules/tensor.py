"""A value as rules see it."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeAlias

from nd4j2onnx.emit import ir
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.rules.budget import check_length

if TYPE_CHECKING:
    from nd4j2onnx.rules.context import Context

# A size: an int where it is known during conversion, otherwise an int64 scalar.
Size: TypeAlias = "int | Tensor"
STATE_SHAPES = "Give the inputs' sizes with --input-shape."


def _operator(op: str, *, reflected: bool = False) -> Callable[[Tensor, Any], Tensor]:
    def method(self: Tensor, other: Any) -> Tensor:
        result: Tensor = self.tracer.operate(op, *((other, self) if reflected else (self, other)))
        return result

    return method


class Tensor:
    """A handle on an ONNX value. Equal nodes share a value; gradients are kept apart by the handle."""

    __slots__ = ("tracer", "tracked", "value", "weak")

    def __init__(self, tracer: Context, value: ir.OnnxValue, *, tracked: bool = False, weak: bool = False) -> None:
        self.tracer, self.value = tracer, value
        # Whether it depends on something that a gradient is wanted for.
        self.tracked = tracked
        # Whether it stands for numbers or a size, which have no dtype of their own. See rules/kinds.py.
        self.weak = weak

    @property
    def dtype(self) -> str:
        return self.value.dtype

    @property
    def shape(self) -> ir.OnnxShape:
        """Ints, and strings for the sizes that are known only at run time. Equal strings are equal sizes."""
        if self.value.shape is None:
            raise ConversionError("the rank of a tensor that it takes is not known", remedy=STATE_SHAPES)
        return self.value.shape

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def array(self) -> ir.Array | None:
        """The content, if it is constant."""
        return self.value.array

    def dim(self, axis: int) -> Size:
        rank = len(shape := self.shape)
        if not -rank <= axis < rank:
            raise ConversionError(f"axis {axis} is out of range for rank {rank}")
        if isinstance(size := shape[axis], int):
            return size
        builder = self.tracer.builder
        return Tensor(self.tracer, builder.Gather(builder.Shape(self.value), axis % rank), weak=True)

    def dims(self) -> list[Size]:
        return [self.dim(axis) for axis in range(self.ndim)]

    def const(self) -> Any:
        """The content as Python numbers. Refuses a tensor that is computed at run time."""
        if (array := self.value.array) is None or self.tracked:
            raise self._not_constant()
        # An empty array still makes a list for each of its rows.
        check_length(math.prod(filter(None, array.shape)))
        return array.tolist()

    def _not_constant(self) -> ConversionError:
        if self.weak:
            return ConversionError("it needs a size that is known only at run time", remedy=STATE_SHAPES)
        remedy = "Make it a constant in the model."
        if self.dtype not in ir.FLOATS:
            remedy = f"If it comes from a shape: {STATE_SHAPES} Otherwise make it a constant in the model."
        name = repr(self.value.name) if self.value.name else "a value that it takes"
        return ConversionError(f"{name} is computed at run time, but must be constant", remedy=remedy)

    def __bool__(self) -> bool:
        return bool(self.const())

    def __repr__(self) -> str:
        return f"Tensor({self.dtype}, {self.value.shape})"

    def __neg__(self) -> Tensor:
        result: Tensor = self.tracer.operate("neg", self)
        return result

    def __invert__(self) -> Tensor:
        result: Tensor = self.tracer.operate("boolean_not", self)
        return result

    # `==` stays identity, because tensors are keys. Call `equals` for the op.
    __add__, __radd__ = _operator("add"), _operator("add", reflected=True)
    __sub__, __rsub__ = _operator("subtract"), _operator("subtract", reflected=True)
    __mul__, __rmul__ = _operator("multiply"), _operator("multiply", reflected=True)
    __truediv__, __rtruediv__ = _operator("divide"), _operator("divide", reflected=True)
    __floordiv__, __rfloordiv__ = _operator("floor_quotient"), _operator("floor_quotient", reflected=True)
    __mod__, __rmod__ = _operator("floor_remainder"), _operator("floor_remainder", reflected=True)
    __pow__, __matmul__ = _operator("power"), _operator("product")
    __and__, __or__, __xor__ = _operator("boolean_and"), _operator("boolean_or"), _operator("boolean_xor")
    __lt__, __le__ = _operator("less"), _operator("less_equal")
    __gt__, __ge__ = _operator("greater"), _operator("greater_equal")


# These walks run for every op, and `list | tuple` would be built anew each time.
LISTS = (list, tuple)
_HOLDERS = (Tensor, *LISTS)


def map_tensors(function: Callable[[Tensor], Any], operand: Any) -> Any:
    """`operand` with `function` applied to each tensor in it, at any depth of lists."""
    if isinstance(operand, Tensor):
        return function(operand)
    if isinstance(operand, LISTS):
        return [map_tensors(function, item) if isinstance(item, _HOLDERS) else item for item in operand]
    return operand


def tensors_in(operand: Any) -> list[Tensor]:
    if isinstance(operand, LISTS):
        found: list[Tensor] = []
        for item in operand:
            if isinstance(item, Tensor):
                found.append(item)
            elif isinstance(item, LISTS):
                found += tensors_in(item)
        return found
    return [operand] if isinstance(operand, Tensor) else []


def untracked(operand: Any) -> Any:
    return map_tensors(lambda tensor: Tensor(tensor.tracer, tensor.value) if tensor.tracked else tensor, operand)


def as_constant(operand: Any) -> Any:
    """`operand` as Python numbers and lists. Refuses a tensor that is computed at run time."""
    return map_tensors(Tensor.const, operand)
