"""Builds an entry's examples as small models with seeded inputs."""

from __future__ import annotations

import functools
import math
import operator
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from nd4j2onnx.emit import ir
from nd4j2onnx.emit.signatures import OpsetError
from nd4j2onnx.errors import ConversionError, located
from nd4j2onnx.limits import DEFAULT_OPSET, MAX_SEEDED_ELEMENTS, NEWEST_OPSET
from nd4j2onnx.lowering.autodiff import gradients
from nd4j2onnx.lowering.composites import Composite
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.lowering.walk import LoweredBody
from nd4j2onnx.options import Options
from nd4j2onnx.rules.builtins import BUILTINS, Function
from nd4j2onnx.rules.evaluate import evaluate
from nd4j2onnx.rules.parse import Rule, parse_rule
from nd4j2onnx.rules.tensor import Tensor, tensors_in
from nd4j2onnx.table.arguments import REQUIRED
from nd4j2onnx.table.entry import Entry
from nd4j2onnx.table.table import Table

# For a required arg in an example that nobody wrote. Not 1.0, by which a product would vanish.
_NUMBERS = {"bool": True, "int": 1, "float": 0.5, "number": 0.5, "activation": "'tanh'"}


@dataclass
class Sample:
    program: ir.Program
    feed: dict[str, ir.Array]
    # The inputs that `floats` made, which gradients are taken with respect to.
    varied: list[str]
    # With the opset that it was built for.
    options: Options


def examples(entry: Entry) -> Sequence[Rule]:
    """The entry's examples; by default the op on a 2 x 3 matrix for each input that it needs, with numbers as args."""
    if any(each.type == "any" and each.default is REQUIRED for each in entry.args.values()):
        # It takes a branch or a loop's body, which no default can supply.
        return entry.examples
    count = sum(2 if each.variadic else not each.optional for each in entry.inputs)
    required = [each for each in entry.args.values() if each.default is REQUIRED and each.name.isidentifier()]
    numbers = [f"{each.name}={_NUMBERS[each.type]}" for each in required if each.type in _NUMBERS]
    return entry.examples or [parse_rule(f"op({', '.join(['floats(2, 3)'] * count + numbers)})", ())]


def build_sample(
    table: Table,
    entry: Entry,
    example: Rule,
    options: Options,
    *,
    dtype: str = "float32",
    order: int = 0,
    dynamic: bool = False,
) -> Sample:
    """The example's model. With an `order`, its outputs are a scalar that weighs the results, and its gradients.

    At order 2 the scalar weighs the first gradients. With `dynamic`, the first axis of each input is left open.
    If the options name no opset, it has the lowest that a conversion would take.
    """
    attempt = options
    while True:
        try:
            return _build(table, entry, example, attempt, dtype, order, dynamic)
        except OpsetError as error:
            if options.opset or not (attempt.opset or DEFAULT_OPSET) < error.needed <= NEWEST_OPSET:
                raise
            attempt = replace(options, opset=error.needed)


def _build(
    table: Table, entry: Entry, example: Rule, options: Options, dtype: str, order: int, dynamic: bool
) -> Sample:
    g = Tracer(table, options)
    g.higher_order = order > 1
    inputs = _Inputs(g, dtype, tracked=order > 0, dynamic=dynamic)
    functions = BUILTINS | {name: Function(getattr(inputs, name)) for name in ("floats", "ints", "bools", "given")}
    functions |= {"op": Function(functools.partial(_apply, entry)), "body": Function(_body)}
    with located(file=entry.place, op=entry.name):
        result = evaluate(g, entry, example, {}, functions)
        results = [
            g.tensor(each) for each in (result if isinstance(result, list | tuple) else [result]) if each is not None
        ]
        if not results:
            raise ConversionError("its example gives no tensor")
        if any(isinstance(each, Composite) or each.value.is_sequence for each in results):
            raise ConversionError("its example gives a complex tensor or a list of tensors, which no model can output")
        names = [f"y{at}" for at in range(len(results))] if len(results) > 1 else ["y"]
        if order:
            names, results = _differentiated(g, inputs, dict(zip(names, results, strict=True)), order, dtype)
    block = g.builder.block
    block.outputs = [tensor.value for tensor in results]
    block.drop_dead_nodes()
    return Sample(
        ir.Program(block, g.builder.opset, list(inputs.feed), names), inputs.feed, list(inputs.varied), options
    )


def _apply(entry: Entry, g: Tracer, /, *operands: Any, **keywords: Any) -> Any:
    """The nodes of the op itself bear its name, unlike those that the example puts around it or into it."""
    with _origin(g, entry.name):
        return g.apply(entry, operands, keywords)


def _body(g: Tracer, name: str, /, **args: Any) -> LoweredBody:
    """A branch or a loop's body that applies one op of the table."""

    def body(tensors: Sequence[Tensor]) -> list[Tensor]:
        with _origin(g, ""):
            return tensors_in(g.call(name, *tensors, **args))

    return body


@contextmanager
def _origin(g: Tracer, name: str) -> Iterator[None]:
    outer, g.builder.origin = g.builder.origin, name
    try:
        yield
    finally:
        g.builder.origin = outer


def _differentiated(
    g: Tracer, inputs: _Inputs, outputs: dict[str, Tensor], order: int, dtype: str
) -> tuple[list[str], list[Tensor]]:
    names, wrt = [f"{name}-grad" for name in inputs.varied], list(inputs.varied.values())
    if g.options.feed_gradient:
        seeds = [
            (each, inputs.like(g, each, f"{name}-grad")) for name, each in outputs.items() if each.dtype in ir.FLOATS
        ]
        if not wrt or not seeds:
            raise ConversionError("it has no floating-point input and output to differentiate")
        return names, gradients(g, seeds, wrt)
    results = list(outputs.values())
    for _ in range(order):
        score = _weighed(g, results, dtype)
        results = gradients(g, [(score, g.full_like(score, 1))], wrt)
    return ["score", *names], [score, *results]


def _weighed(g: Tracer, results: Sequence[Tensor], dtype: str) -> Tensor:
    """A scalar in which each element counts differently, so that misplaced gradients show."""
    score = g.tensor(0, dtype)
    for offset, result in enumerate(each for each in tensors_in(results) if each.dtype in ir.FLOATS):
        flat = g.view(g.tensor(result, dtype), [-1])
        weights = g.tensor((g.iota(flat.dim(0)) * 7 + offset) % 11, dtype) / 8 - 0.6875
        score = score + g.sum_over(flat * weights)
    return score


def _small(shape: Sequence[int]) -> Sequence[int]:
    if math.prod(map(operator.index, shape)) > MAX_SEEDED_ELEMENTS:
        raise ConversionError(f"an example's input passes the limit of {MAX_SEEDED_ELEMENTS:,} elements")
    return shape


class _Inputs:
    def __init__(self, g: Tracer, dtype: str, *, tracked: bool, dynamic: bool) -> None:
        self.feed: dict[str, ir.Array] = {}
        self.varied: dict[str, Tensor] = {}
        self._dtype, self._tracked, self._dynamic = dtype, tracked, dynamic
        self._random = np.random.default_rng(0)

    def floats(
        self, g: Tracer, *shape: int, low: float = -2, high: float = 2, open: Sequence[int] | None = None
    ) -> Tensor:
        tensor = self._add(g, self._random.uniform(low, high, _small(shape)).astype(self._dtype), open)
        self.varied[tensor.value.name] = g.track(tensor) if self._tracked else tensor
        return self.varied[tensor.value.name]

    def ints(self, g: Tracer, *shape: int, low: int = 0, high: int = 5, dtype: str = "int32") -> Tensor:
        return self._add(g, self._random.integers(low, high, _small(shape)).astype(dtype), ())

    def bools(self, g: Tracer, *shape: int) -> Tensor:
        return self._add(g, np.asarray(self._random.random(_small(shape)) < 0.5), ())

    def given(self, g: Tracer, values: Any, dtype: str | None = None) -> Tensor:
        array = np.asarray(values)
        return self._add(g, array.astype(dtype or (self._dtype if array.dtype.kind == "f" else array.dtype)), ())

    def like(self, g: Tracer, tensor: Tensor, name: str) -> Tensor:
        self.feed[name] = np.ones(_small([size if isinstance(size, int) else 1 for size in tensor.shape]), tensor.dtype)
        g.builder.block.inputs.append(ir.OnnxValue(tensor.dtype, tensor.shape, name))
        return Tensor(g, g.builder.block.inputs[-1])

    def _add(self, g: Tracer, array: ir.Array, open_axes: Sequence[int] | None) -> Tensor:
        name = f"x{len(self.feed)}"
        axes = () if not self._dynamic else (0,) if open_axes is None else open_axes
        shape = tuple(f"{name}_{axis}" if axis in axes else size for axis, size in enumerate(np.shape(array)))
        self.feed[name] = np.asarray(array)
        g.builder.block.inputs.append(ir.OnnxValue(ir.dtype_of(self.feed[name]), shape, name))
        return Tensor(g, g.builder.block.inputs[-1])
