"""The rules of schemas/creation.yaml that need Python."""

from __future__ import annotations

from typing import Any

import numpy as np

from nd4j2onnx.emit import ir
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.lowering.native import rule
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.builtins import limits, same, wrap
from nd4j2onnx.rules.tensor import Tensor


def _scalar(g: Tracer, operand: Any, dtype: str) -> Tensor:
    """A number or a tensor of one element as a scalar, truncated as a cast would."""
    return g.scalar(operand if isinstance(operand, Tensor) else np.asarray(operand), dtype)


def _holds(tensor: Tensor, number: int) -> bool:
    return tensor.array is not None and not tensor.tracked and bool(tensor.array == number)


def _progression(g: Tracer, start: Tensor, delta: Tensor, count: Tensor) -> Tensor:
    # Not ONNX's Range on floats, whose reference definition sums up step by step, with a growing error.
    if _holds(delta, 0):
        raise ConversionError("its step is 0")
    steps = g.tensor(g.iota(count), start.dtype)
    scaled = steps if _holds(delta, 1) else steps * delta
    return scaled if _holds(start, 0) else scaled + start


@rule
def steps_up_to(g: Tracer, start: Tensor, limit: Tensor, delta: Tensor) -> Tensor:
    start, limit, delta = (_scalar(g, each, start.dtype) for each in (start, limit, delta))
    if start.dtype in ir.INTEGERS and not _holds(delta, 0):
        return g.Range(start, limit, delta)
    return _progression(g, start, delta, g.Cast(g.Ceil((limit - start) / delta), to="int64"))


@rule
def nd4j_range(g: Tracer, bounds: list[Any], listed: list[float] | None, to: str | None) -> Tensor:
    given = (bounds or listed or [])[:3]
    if not given:
        raise ConversionError("it has no limit")
    own = g.tensor(given[0]).dtype if bounds or isinstance(given[0], float) else "int32"
    start, limit, delta = [0, *given, 1] if len(given) == 1 else [*given, 1][:3]
    dtype = to or own
    if own in ir.INTEGERS and (same(delta, 1) or same(delta, -1)):
        return g.tensor(g.Range(*(_scalar(g, each, "int64") for each in (start, limit, delta))), dtype)
    first, end, step = (
        _scalar(g, each, "int64" if own in ir.INTEGERS else "float64") for each in (start, limit, delta)
    )
    whole = g.Cast(g.divide(end - first, step), to="int64")
    has_partial = g.Abs(first + g.tensor(whole, step.dtype) * step) < g.Abs(end)
    count = whole + g.Cast(has_partial, to="int64")
    return _progression(g, _scalar(g, start, dtype), _scalar(g, delta, dtype), count)


@rule
def dtype_limit(g: Tracer, of: str, is_maximum: bool) -> Tensor:
    lowest, highest = limits(of)
    if of in ir.FLOATS - {"bfloat16"}:
        lowest = float(np.finfo(of).tiny)
    elif of == "int64":
        lowest = 1
    return _scalar(g, highest if is_maximum else lowest, of)


@rule
def onehot(
    g: Tracer,
    indices: Any,
    length: Any,
    on_input: Any,
    off_input: Any,
    axis: int,
    depth: int | None,
    on_value: float,
    off_value: float,
    to: str | None,
) -> Tensor:
    if depth is None and length is None:
        raise ConversionError("it has no depth")
    indices = g.tensor(indices, "int64")
    at = wrap(axis, indices.ndim + 1)
    classes = g.iota(_scalar(g, length if depth is None else depth, "int64"))
    is_on = g.equals(g.add_axes(indices, axes=[at]), g.add_axes(classes, axes=list(range(1, indices.ndim + 1 - at))))
    if on_input is not None:
        on_value, off_value = on_input, 0 if off_input is None else off_input
    to = to or (on_input.dtype if isinstance(on_input, Tensor) else "float32")
    on, off = _scalar(g, on_value, to), _scalar(g, off_value, to)
    return g.tensor(is_on, to) if _holds(on, 1) and _holds(off, 0) else g.where(is_on, on, off)
