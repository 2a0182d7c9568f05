"""Folds the constant scales and shifts that follow a convolution or a matrix product into its weights and bias.

A batch normalisation is such a chain. The whole chain is gathered first, so that the weights are scaled once.
It ends where folding would cost more than rounding: after a large shift, and before a step such as Floor.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nd4j2onnx.emit import shapes
from nd4j2onnx.emit.ir import Array, Inputs, OnnxNode, OnnxValue, Program
from nd4j2onnx.emit.rewriter import Rewriter
from nd4j2onnx.lazy.arrays import count_non_finite, elementwise
from nd4j2onnx.passes.influence import before_steps
from nd4j2onnx.passes.optimise.patterns import MAX_COPIED_BYTES, RESHAPES, Uses, operand, permutation, required

_LINEAR = frozenset({"Conv", "ConvTranspose", "Gemm", "MatMul"})
# A large shift may cancel most of the product, which leaves the rest exact. Scaling the two apart, or merging another
# shift, would round them at their full size. Up to this size in the result, that costs at most 1e-5 in float.
_MAX_MERGED_SHIFT = 64
# The same in the product's own units, for a result that is small throughout. It admits the means of raw pixels.
_MAX_RAW_SHIFT = 1024


class _Step(NamedTuple):
    """(x - centre) * factor + term, for each channel."""

    factor: Array | float = 1.0
    term: Array | float = 0.0
    centre: Array | float = 0.0


class _Fold(NamedTuple):
    # None where the weights stay as they are.
    weights: Array | None
    bias: Array
    # The nodes that are folded in, each with the place of its tensor among its inputs.
    steps: dict[OnnxNode, int]
    # The values from the product up to the last step's result.
    chain: list[OnnxValue]


def fold_scales_and_shifts(program: Program) -> Program:
    linear = [node for node in program.block.all_nodes() if node.op in _LINEAR]
    if not linear:
        return program
    uses, decisive = Uses(program.block), before_steps(program.block)
    folds = {node: fold for node in linear if (fold := _plan(node, uses, decisive))}
    return _Folder(program, folds).run() if folds else program


class _Folder(Rewriter):
    def __init__(self, program: Program, folds: dict[OnnxNode, _Fold]) -> None:
        super().__init__(program)
        self._folds = folds
        self._steps = {step: place for fold in folds.values() for step, place in fold.steps.items()}

    def run(self) -> Program:
        program = super().run()
        # Every value of a chain now holds the numbers of its last, so the earlier layers' names would mislead.
        for fold in self._folds.values():
            for value in fold.chain:
                self.new(value).name = ""
            self.new(fold.chain[-1]).name = fold.chain[-1].name
        return program

    def rewrite(self, node: OnnxNode, inputs: Inputs) -> Sequence[OnnxValue] | None:
        if node in self._steps:
            return [required(inputs, self._steps[node])]
        if (fold := self._folds.get(node)) is None:
            return None
        b, weights = self.builder, required(inputs, 1)
        if fold.weights is not None:
            weights = b.constant(fold.weights, weights.name)
        bias = [b.constant(fold.bias, _bias_name(node, fold))] if fold.bias.any() else []
        if node.op != "MatMul":
            return self.keep(node, [inputs[0], weights, *bias])
        product = b.MatMul(inputs[0], weights)
        return [b.Add(product, *bias) if bias else product]


def _bias_name(node: OnnxNode, fold: _Fold) -> str:
    shifts = (step.inputs[1 - place] for step, place in fold.steps.items() if step.op == "Add")
    names = (value.name for value in (operand(node.inputs, 2), *shifts) if value and value.name)
    return next(names, f"{node.origin}/bias" if node.origin else "")


def _plan(node: OnnxNode, uses: Uses, decisive: set[OnnxValue]) -> _Fold | None:
    value, weights = node.outputs[0], required(node.inputs, 1)
    # In half precision, folded weights would round too differently.
    if value.dtype not in ("float32", "float64") or not value.shape or not _is_plain(node):
        return None
    axis: int | None = 1 if node.op.startswith("Conv") else len(value.shape) - 1
    channels = value.shape[axis or 0]
    # Weights that are an input can claim any number of channels.
    if not isinstance(channels, int) or not 0 < 8 * channels <= MAX_COPIED_BYTES:
        return None
    if (bias := _own_bias(node, channels)) is None:
        return None
    scale, steps, chain = np.ones(channels), {}, [value]
    with np.errstate(all="ignore"):
        while axis is not None and (reader := uses.only_reader(value)):
            if reader.op == "Transpose" or reader.op in RESHAPES:
                axis = _axis_after(reader, axis)
            elif (step := _step(reader, value, axis)) is None:
                break
            elif _is_first_shift(step, scale, bias) or (
                reader.outputs[0] not in decisive
                and (uses.can_change(weights) or np.all(step.factor == 1))
                and _keeps_accuracy(step, scale, bias, value.dtype)
            ):
                scale, bias = scale * step.factor, (bias - step.centre) * step.factor + step.term
                steps[reader] = reader.inputs.index(value)
            else:
                break
            value = reader.outputs[0]
            chain.append(value)
        scale, bias = scale.astype(value.dtype), bias.astype(value.dtype)
    # Inside the sum, an infinite factor would give NaN where outside it gives infinity.
    if not steps or not (np.isfinite(scale).all() and np.isfinite(bias).all()):
        return None
    while chain[-1].producer not in steps:
        chain.pop()
    if (scale == 1).all():
        return _Fold(None, bias, steps, chain)
    return None if (scaled := _scaled(node, scale)) is None else _Fold(scaled, bias, steps, chain)


def _is_first_shift(step: _Step, scale: Array, bias: Array) -> bool:
    """Whether the step just becomes the bias, which changes no number."""
    return bool(np.all(step.factor == 1) and np.all(scale == 1)) and not (bias.any() or np.any(step.centre))


def _keeps_accuracy(step: _Step, scale: Array, bias: Array, dtype: str) -> bool:
    shift, merged = np.abs(bias - step.centre), np.abs(scale * step.factor)
    is_small = (shift * np.abs(step.factor) <= _MAX_MERGED_SHIFT) & (shift <= _MAX_RAW_SHIFT)
    underflows = (merged > 0) & (merged < np.finfo(dtype).tiny)
    return bool(is_small.all() and not underflows.any())


def _is_plain(node: OnnxNode) -> bool:
    if node.op == "MatMul":
        weights = required(node.inputs, 1)
        return weights.array is not None and weights.array.ndim == 2
    return bool(node.attributes.get("alpha", 1) == node.attributes.get("beta", 1) == 1)


def _own_bias(node: OnnxNode, channels: int) -> Array | None:
    bias = operand(node.inputs, 2)
    if bias is None:
        return np.zeros(channels)
    if bias.array is None or bias.shape not in ((channels,), (1, channels)):
        return None
    return bias.array.astype(np.float64).reshape(-1)


def _axis_after(view: OnnxNode, axis: int) -> int | None:
    """Where a transpose or a reshape puts an axis, if it keeps it whole."""
    before, after = required(view.inputs).shape, view.outputs[0].shape
    if view.op == "Transpose":
        return order.index(axis) if (order := permutation(view)) else None
    if before is None or after is None or (inner := shapes.static(before[axis + 1 :])) is None:
        return None
    for place, size in enumerate(after):
        rest = shapes.static(after[place + 1 :])
        if size == before[axis] and rest is not None and math.prod(rest) == math.prod(inner):
            return place
    return None


def _step(node: OnnxNode, x: OnnxValue, axis: int) -> _Step | None:
    """How `node` scales and shifts each channel of x, if that is all that it does."""
    if node.op == "BatchNormalization":
        return _normalisation(node) if axis == 1 and node.inputs[0] is x else None
    if node.op not in ("Add", "Sub", "Mul", "Div") or x.shape is None:
        return None
    is_first = node.inputs[0] is x
    constant = required(node.inputs, int(is_first)).array
    if constant is None or constant.ndim > len(x.shape):
        return None
    sizes = (1,) * (len(x.shape) - constant.ndim) + constant.shape
    if constant.size != 1 and not constant.size == sizes[axis] == x.shape[axis]:
        return None
    vector = constant.astype(np.float64).reshape(-1)
    if node.op == "Div":
        return _Step(1 / vector) if is_first else None
    if node.op == "Sub":
        return _Step(term=-vector) if is_first else _Step(-1.0, vector)
    return _Step(term=vector) if node.op == "Add" else _Step(vector)


def _normalisation(node: OnnxNode) -> _Step | None:
    arrays = [value.array.astype(np.float64) for value in node.inputs[1:] if value and value.array is not None]
    if len(arrays) < 4 or node.attributes.get("training_mode"):
        return None
    gain, offset, mean, variance = arrays
    factor = gain / np.sqrt(variance + node.attributes.get("epsilon", 1e-5))
    return _Step(factor, offset, mean)


def _scaled(node: OnnxNode, scale: Array) -> Array | None:
    """None if a weight would overflow."""
    weights = required(node.inputs, 1).array
    assert weights is not None
    if node.op == "ConvTranspose":
        # Its weights are [groups * inputs of a group, outputs of a group, ...].
        groups = node.attributes.get("group", 1)
        factors = np.repeat(scale.reshape(groups, -1), len(weights) // groups, axis=0)
    else:
        factors = scale if node.op == "Conv" or node.attributes.get("transB") else scale[None]
    scaled = elementwise(np.multiply, weights, factors.reshape(factors.shape + (1,) * (weights.ndim - factors.ndim)))
    count = count_non_finite(scaled) if np.abs(scale).max() > 1 else 0
    return None if count and count > count_non_finite(weights) else scaled
