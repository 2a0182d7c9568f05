"""Tensor lists, which exist only during conversion. In the ONNX graph a list is its elements, or their stack."""

from __future__ import annotations

import copy
from collections.abc import Sequence

from nd4j2onnx.emit import ir
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.builtins import same
from nd4j2onnx.rules.tensor import Size, Tensor

_EVEN = "Give all its elements one shape, and pass it as the list's element_shape."


class TensorList(Tensor):
    """A stack, if there is one yet, and the writes since. They are applied only when something reads the list."""

    __slots__ = ("element", "grows", "is_even", "may_be_ragged", "parent", "size", "stack", "used", "writes")

    tracer: Tracer

    def __init__(self, g: Tracer, size: Size, dtype: str, element: list[Size] | None = None, *, grows: bool = False):
        super().__init__(g, ir.OnnxValue(dtype, None, is_sequence=True))
        self.size, self.grows = size, grows
        # The shape of the zeros that stand for an element that was never written.
        self.element = element
        # Whether its elements are promised to have one shape.
        self.is_even = element is not None
        self.stack: Tensor | None = None
        self.writes: list[tuple[Size, Tensor]] = []
        # Whether a loop stacked elements whose shapes are not known to be equal.
        self.may_be_ragged = False
        # For loops, which ask whether their body did no more to a list than write one element.
        self.parent: TensorList | None = None
        self.used = False

    def derived(self) -> TensorList:
        made = copy.copy(self)
        made.parent, made.used = self, False
        return made

    def holding(self, stack: Tensor) -> TensorList:
        made = self.derived()
        made.size, made.stack, made.writes, made.parent = stack.dim(0), stack, [], None
        return made

    def length(self) -> Size:
        self.used |= self.grows
        if not self.grows or not self.writes:
            return self.size
        ends = [self.size, *(index + 1 for index, _ in self.writes)]
        length: Size = max((end for end in ends if isinstance(end, int)), default=0)
        for end in (end for end in ends if isinstance(end, Tensor)):
            length = self.tracer.maximum(end, length)
        return length

    def written(self, index: Size, item: Tensor) -> TensorList:
        if isinstance(index, int) and (
            index < 0 or (isinstance(self.size, int) and not self.grows and index >= self.size)
        ):
            raise ConversionError(f"the index {index} is outside the list")
        if isinstance(item, TensorList):
            raise ConversionError("a list of lists is not supported")
        made = self.derived()
        made.writes = [*self.writes, (index, item)]
        return made

    def read(self, index: Size, element: Sequence[Size] | None = None) -> Tensor:
        """`element` is the shape of one that was never written, where the list does not state it."""
        self.used = True
        blank = element if self.element is None else self.element
        for place, item in reversed(self.writes):
            if place is index or same(place, index):
                return item
            if not (isinstance(place, int) and isinstance(index, int)):
                break
        else:
            if self.stack is None and blank is not None:
                return self.tracer.full(blank, to=self.dtype)
        self.require_even()
        return self.tracer.take(self.stacked(blank), index)

    def require_even(self) -> None:
        if self.may_be_ragged:
            raise ConversionError("a loop fills the list with elements whose shapes may differ", remedy=_EVEN)

    def items(self) -> list[Tensor] | None:
        """Every element, if each was written by itself at a known place."""
        self.used = True
        latest, length = dict(self.writes), self.length()
        if not (isinstance(length, int) and 0 < length == len(latest) and all(isinstance(at, int) for at in latest)):
            return None
        return [latest[at] for at in range(length)]

    def sample(self) -> ir.OnnxShape | None:
        """The shape of some element. None for a list that has had none."""
        if self.writes:
            return self.writes[-1][1].shape
        return None if self.stack is None else self.stack.shape[1:]

    def stacked(self, element: Sequence[Size] | None = None) -> Tensor:
        """All elements as one tensor. `element` is their shape, for a list that has had none."""
        g = self.tracer
        shapes = [item.shape for _, item in self.writes] + ([] if self.stack is None else [self.stack.shape[1:]])
        if any(_differ(shapes[0], shape) for shape in shapes):
            raise ConversionError("the list's elements differ in shape, but are needed as one tensor", remedy=_EVEN)
        if items := self.items():
            return g.pile(*items)
        if isinstance(self.size, int) and self.size == 1 and self.writes and not self.grows:
            return g.pile(self.writes[-1][1])
        stack = self._blank(element) if self.stack is None else resized(g, self.stack, self.length())
        for index, item in self.writes:
            stack = _put(g, stack, index, item)
        return stack

    def _blank(self, element: Sequence[Size] | None) -> Tensor:
        if self.writes:
            element, dtype = self.writes[0][1].dims(), self.writes[0][1].dtype
        else:
            element, dtype = self.element if element is None else element, self.dtype
        if element is None:
            raise ConversionError(
                "nothing was written to the list, so the shape of its elements is unknown", remedy=_EVEN
            )
        return self.tracer.full([self.length(), *element], to=dtype)


def resized(g: Tracer, stack: Tensor, length: Size) -> Tensor:
    """Cut at the end, or filled up with zeros."""
    if same(length, stack.dim(0)):
        return stack
    rest = [0] * (stack.ndim - 1)
    return g.assume(g.pad_with(stack, [0, *rest], [length - stack.dim(0), *rest]), [length, *stack.shape[1:]])


def sizes_outside(shape: ir.OnnxShape | None, among: Sequence[Tensor]) -> list[Size] | None:
    """A shape from inside a body as sizes outside it, found on the tensors that the body takes."""
    owners = {
        symbol: (tensor, axis)
        for each in among
        for tensor in ([each.stack, *(item for _, item in each.writes)] if isinstance(each, TensorList) else [each])
        if tensor is not None
        for axis, symbol in enumerate(tensor.value.shape or ())
    }
    if shape is None or not all(isinstance(size, int) or size in owners for size in shape):
        return None
    return [size if isinstance(size, int) else owners[size][0].dim(owners[size][1]) for size in shape]


def _differ(first: ir.OnnxShape, second: ir.OnnxShape) -> bool:
    pairs = zip(first, second, strict=False)
    return len(first) != len(second) or any(isinstance(a, int) and isinstance(b, int) and a != b for a, b in pairs)


def _put(g: Tracer, stack: Tensor, index: Size, item: Tensor) -> Tensor:
    if not g.differentiated(stack, item):
        return g.ScatterND(stack, g.view(g.tensor(index, "int64"), [1, 1]), g.add_axes(item, axes=[0]))
    return g.where(g.view(g.equals(g.iota(stack.dim(0)), index), [-1] + [1] * item.ndim), item, stack)
