"""Sums of products over named axes, as matrix products."""

from __future__ import annotations

import re
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.lowering.native import rule
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.builtins import prod, wrap
from nd4j2onnx.rules.tensor import Size, Tensor

_TERM = r"[A-Za-z]*(?:\.\.\.)?[A-Za-z]*"
_EQUATION = re.compile(rf"{_TERM}(?:,{_TERM})?->{_TERM}")


class _Labelled(NamedTuple):
    """A tensor with a label for each axis."""

    tensor: Tensor
    labels: list[Hashable]

    def sizes(self, labels: Sequence[Hashable]) -> list[Size]:
        return [self.tensor.dim(self.labels.index(label)) for label in labels]

    def arranged(self, g: Tracer, labels: Sequence[Hashable]) -> Tensor:
        return g.reorder(self.tensor, perm=[self.labels.index(label) for label in labels])


@rule
def tensordot(g: Tracer, x: Tensor, y: Tensor, axes: list[int]) -> Tensor:
    count = len(axes) // 2 - 1
    if count < 0 or len(axes) % 2 or axes[0] != count or axes[count + 1] != count:
        raise ConversionError(f"{axes} is not a count and as many axes, for each input")
    of_x, of_y = wrap(axes[1 : count + 1], x), wrap(axes[count + 2 :], y)
    if len(set(of_x)) < count or len(set(of_y)) < count:
        raise ConversionError(f"{axes} names an axis twice")
    left = _Labelled(x, list(range(x.ndim)))
    right = _Labelled(y, [of_x[of_y.index(axis)] if axis in of_y else x.ndim + axis for axis in range(y.ndim)])
    return _contracted(g, left, right, kept=[]).tensor


@rule
def einsum(g: Tracer, xs: list[Tensor], equation: str) -> Tensor:
    equation = equation.replace(" ", "")
    *terms, output = re.split(",|->", equation)
    if not _EQUATION.fullmatch(equation) or len(terms) != len(xs):
        raise ConversionError(f"{equation!r} is not an equation for {len(xs)} inputs")
    operands = [_Labelled(x, _labels(term, x.ndim - len(term) + 3)) for term, x in zip(terms, xs, strict=True)]
    given = {label for each in operands for label in each.labels}
    wanted = _labels(output, sum(isinstance(label, int) for label in given))
    if any(len(each.labels) != each.tensor.ndim for each in operands) or not given.issuperset(wanted):
        raise ConversionError(f"{equation!r} does not fit its inputs")
    if len(set(wanted)) < len(wanted):
        raise ConversionError(f"{equation!r} repeats a letter in its result, which is not supported")
    if len(operands) == 1:
        return _reduced(g, operands[0], wanted).arranged(g, wanted)
    left, right = operands
    left, right = _reduced(g, left, wanted + right.labels), _reduced(g, right, wanted + left.labels)
    return _contracted(g, left, right, wanted).arranged(g, wanted)


def _labels(term: str, elided: int) -> list[Hashable]:
    """A term's letters. An ellipsis's axes are numbered from its end, as broadcasting lines them up."""
    before, ellipsis, after = term.partition("...")
    return [*before, *(range(-elided, 0) if ellipsis else ()), *after]


def _reduced(g: Tracer, operand: _Labelled, needed: list[Hashable]) -> _Labelled:
    """The diagonal for each repeated label, summed over the labels that nothing else has."""
    x, labels = operand
    while repeated := [label for label in labels if labels.count(label) > 1]:
        pair = [axis for axis, label in enumerate(labels) if label == repeated[0]][:2]
        others = [axis for axis in range(x.ndim) if axis not in pair]
        x = g.matrix_diag_part(g.reorder(x, perm=others + pair))
        labels = [*(labels[axis] for axis in others), repeated[0]]
    x = g.sum_over(x, axes=[axis for axis, label in enumerate(labels) if label not in needed])
    return _Labelled(x, [label for label in labels if label in needed])


def _contracted(g: Tracer, x: _Labelled, y: _Labelled, kept: list[Hashable]) -> _Labelled:
    """The product, summed over the labels that both have, except those to be kept."""
    batch = [label for label in kept if label in x.labels and label in y.labels]
    summed = [label for label in x.labels if label in y.labels and label not in kept]
    rows = [label for label in x.labels if label not in y.labels]
    columns = [label for label in y.labels if label not in x.labels]
    # Against a single matrix, the rows can stay apart: MatMul takes them as its batch.
    row_groups = [[label] for label in rows] if rows and not batch else [rows]
    batch_groups = [[label] for label in batch]
    product = _grouped(g, x, [*batch_groups, *row_groups, summed]) @ _grouped(g, y, [*batch_groups, summed, columns])
    sizes = product.dims()[: len(batch)] + x.sizes(rows) + y.sizes(columns)
    return _Labelled(g.view(product, sizes), batch + rows + columns)


def _grouped(g: Tracer, x: _Labelled, groups: list[list[Hashable]]) -> Tensor:
    """x with one axis for each group of labels."""
    arranged = x.arranged(g, [label for group in groups for label in group])
    return g.view(arranged, [prod(x.sizes(group)) for group in groups])
