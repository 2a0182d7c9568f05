"""Lists that a loop fills with elements of different lengths, to be joined afterwards. No stack can hold those."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from nd4j2onnx.emit import ir
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Node, Value
from nd4j2onnx.lowering.composites import Composite
from nd4j2onnx.lowering.lists import TensorList, resized
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.tensor import Size, Tensor

_JOINS = ("tf.TensorListConcat", "tf.TensorArrayConcat")
_LOOPS = frozenset({"while", "tf.While", "tf.StatelessWhile"})
# These give a later state of the list that is their first input.
_STEPS = frozenset({"tf.Identity", "tf.TensorListSetItem", "tf.TensorListPushBack"})


class UnevenList(Composite):
    """The rows of every element that was written, end to end, and which of them each element is."""

    __slots__ = ("cells", "grows", "row", "row_shape", "spans")

    tracer: Tracer

    def __init__(
        self, g: Tracer, cells: Tensor, spans: Tensor, row: Tensor, row_shape: list[int | None] | None, grows: bool
    ):
        super().__init__(g, ir.OnnxValue(cells.dtype, None, is_sequence=True))
        # A vector, since not even the rank of the elements need be known before the first is written.
        self.cells = cells
        # For each element, its first row and its number of rows.
        self.spans, self.grows = spans, grows
        # The sizes of a row, and what is known of them during conversion.
        self.row, self.row_shape = row, row_shape

    def parts(self) -> list[Tensor]:
        return [self.cells, self.spans, self.row]

    def with_parts(self, g: Tracer, parts: Sequence[Tensor]) -> UnevenList:
        return UnevenList(g, parts[0], parts[1], parts[2], self.row_shape, self.grows)

    def length(self) -> Size:
        return self.spans.dim(0)

    def written(self, index: Size, item: Tensor, *, grows: bool = False) -> UnevenList:
        g = self.tracer
        if item.ndim == 0:
            raise ConversionError("a list of scalars cannot be joined along their first axis")
        length = g.maximum(g.tensor(self.length()), index + 1) if grows or self.grows else self.length()
        spans = resized(g, self.spans, length)
        span = g.view(g.tensor([self._row_count(), item.dim(0)], "int64"), [1, 2])
        spans = g.ScatterND(spans, g.view(g.tensor(index, "int64"), [1, 1]), span)
        row, known = (
            g.tensor(item.dims()[1:], "int64"),
            [size if isinstance(size, int) else None for size in item.shape],
        )
        return UnevenList(g, g.join(self.cells, g.view(item, [-1])), spans, row, known[1:], self.grows)

    def read(self, index: Size) -> Tensor:
        first, count = self.tracer.call("unpile", self.tracer.take(self.spans, index))
        return self.tracer.narrow(self._rows(), first, first + count)

    def joined(self) -> list[Tensor]:
        """The elements along their first axis, and the length of each."""
        g = self.tracer
        firsts, counts = g.call("unpile", self.spans, axis=1)
        ends, total = g.running_sum(counts), g.sum_over(counts)
        # A row of the result belongs to the element that follows all those which have ended.
        elements = g.narrow(g.running_sum(g.put_sum(g.full_like(ends, 1), ends, total + 1)), 0, -1)
        return [g.take(self._rows(), g.iota(total) + g.take(firsts + counts - ends, elements)), counts]

    def as_stack(self) -> TensorList:
        """For the ops that need elements of one shape. One that was never written is zeros."""
        g = self.tracer
        firsts, counts = g.call("chop", self.spans, [1, 1], axis=1)
        rows, steps = self._rows(), g.iota(g.max_over(g.pad_with(counts, [0, 0], [1, 0])))
        rest = [0] * (rows.ndim - 1)
        stack = g.take(g.pad_with(rows, [1, *rest], [0, *rest]), g.where(steps < counts, firsts + steps + 1, 0))
        made = TensorList(g, 0, self.dtype).holding(g.assume(stack, [self.length(), *stack.shape[1:]]))
        made.may_be_ragged = True
        return made

    def _row_count(self) -> Tensor:
        return self.tracer.max_over(self.tracer.pad_with(self.tracer.sum_over(self.spans, axes=[1]), [0], [1]))

    def _rows(self) -> Tensor:
        g = self.tracer
        if self.row_shape is None:
            raise ConversionError("nothing was written to the list, so the shape of its elements is unknown")
        # A loop without turns has left no sizes.
        found = resized(g, self.row, len(self.row_shape))
        sizes = [g.take(found, at) if size is None else size for at, size in enumerate(self.row_shape)]
        return g.assume(g.view(self.cells, [self._row_count(), *sizes]), [None, *self.row_shape])


def joined_later(nodes: Iterable[Node]) -> set[tuple[Node, int]]:
    """The loops whose result is a list that one of the nodes joins, each with the position of that variable."""
    found = set()
    pending = [value for node in nodes if node.op.startswith(_JOINS) for value in node.operands()]
    while pending:
        value = pending.pop()
        if (node := value.producer) and node.op in _STEPS:
            pending += _input(node, 0)
        elif node and node.op in _LOOPS and (node, at := node.outputs.index(value)) not in found:
            found.add((node, at))
            pending += _input(node, at)
    return found


def _input(node: Node, at: int) -> list[Value]:
    return list(node.operands())[at : at + 1]


def as_uneven(g: Tracer, given: Tensor) -> Tensor:
    """A list whose elements are promised one shape, or are a stack already, stays as it is."""
    if not isinstance(given, TensorList) or given.is_even or given.stack is not None:
        return given
    spans = g.full([given.length(), 2], to="int64")
    made = UnevenList(g, g.full([0], to=given.dtype), spans, g.full([0], to="int64"), None, given.grows)
    for index, item in given.writes:
        made = made.written(index, item)
    return made
