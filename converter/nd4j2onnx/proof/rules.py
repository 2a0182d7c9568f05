"""Checks an entry's rules on its examples, in onnxruntime."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import onnx

from nd4j2onnx.emit.export import export
from nd4j2onnx.emit.ir import Array, Program
from nd4j2onnx.errors import ConversionError, collected_warnings, located
from nd4j2onnx.options import Options
from nd4j2onnx.pipeline import finish
from nd4j2onnx.proof.comparison import compare
from nd4j2onnx.proof.runtime import Session
from nd4j2onnx.proof.samples import Sample, build_sample, examples
from nd4j2onnx.table.checking import rule_faults
from nd4j2onnx.table.composition import differentiable
from nd4j2onnx.table.entry import Entry
from nd4j2onnx.table.table import Table

# Central differences' step and tolerance: in double, and where a kernel that onnxruntime lacks runs in float.
_EXACT, _THROUGH_FLOAT = (1e-5, 1e-6), (4e-3, 4e-3)
_MAX_PROBES = 24


def fault(table: Table, entry: Entry, opset: int | None, *, gradients: bool) -> str | None:
    try:
        with collected_warnings():
            check_values(table, entry, opset)
            for dynamic in (False, True) if gradients and differentiable(entry) else ():
                check_gradients(table, entry, dynamic=dynamic)
    except ConversionError as error:
        return str(error)
    return None


def example_model(table: Table, entry: Entry, opset: int | None, *, gradient: bool) -> onnx.ModelProto:
    """The first example's model. Its gradient takes that of each output as an input."""
    options = Options(opset=opset, dropout="keep", feed_gradient=True)
    with located(op=entry.name):
        if entry.unsupported or not examples(entry):
            raise ConversionError(
                f"it has no subgraph of its own: {entry.unsupported or 'it runs the bodies of a model'}"
            )
        return _model(build_sample(table, entry, examples(entry)[0], options, order=int(gradient)))


def check_values(table: Table, entry: Entry, opset: int | None = None) -> None:
    """Each example builds, passes ONNX's checker and runs, giving the shapes that inference promised.

    `fused` must give what `lower` gives.
    """
    if mistakes := rule_faults(table, entry):
        raise mistakes[0]
    options = Options(opset=opset, dropout="keep")
    for example in examples(entry):
        with located(file=entry.place, op=entry.name):
            sample = build_sample(table, entry, example, options)
            results = _load(sample).run(sample.feed)
            for promised, result in zip(sample.program.block.outputs, results.values(), strict=True):
                sizes = zip(promised.shape or (), result.shape, strict=False)
                if len(promised.shape or ()) != result.ndim or any(isinstance(a, int) and a != b for a, b in sizes):
                    raise ConversionError(f"{example.text} gives the shape {result.shape}, not {promised.shape}")
            if entry.fused:
                portable = build_sample(table, replace(entry, fused=None), example, options)
                _check_equal(example.text, results, _load(portable).run(portable.feed))


def _check_equal(example: str, fused: dict[str, Array], portable: dict[str, Array]) -> None:
    types = [[(each.dtype.name, each.shape) for each in results.values()] for results in (fused, portable)]
    if types[0] != types[1]:
        raise ConversionError(f"{example}: fused gives {types[0]}, but lower gives {types[1]}")
    for name, result in fused.items():
        if not (comparison := compare(name, result, portable[name], None, None)).matches:
            raise ConversionError(f"{example}: fused differs from lower; {comparison.detail}")


def check_gradients(table: Table, entry: Entry, *, order: int = 1, dynamic: bool = False) -> None:
    """Each example's gradients equal central differences, in double."""
    options = Options(dropout="mean")
    for example in examples(entry):
        with located(file=entry.place, op=entry.name), collected_warnings():
            sample = build_sample(table, entry, example, options, dtype="float64", order=order, dynamic=dynamic)
            finished = finish(sample.program, sample.options)
            is_narrowed = _computes_in_float(finished) and not _computes_in_float(sample.program)
            step, tolerance = _THROUGH_FLOAT if is_narrowed else _EXACT
            session = Session(export(finished, {}).whole())
            results = session.run(sample.feed)
            for name in sample.varied:
                grad = results[f"{name}-grad"]
                if grad.shape != sample.feed[name].shape:
                    raise ConversionError(f"{example.text}: the gradient of {name} has the shape {grad.shape}")
                for at in np.random.default_rng(0).permutation(grad.size)[:_MAX_PROBES]:
                    slope = _slope(session, sample.feed, name, at, step)
                    if not np.isclose(grad.flat[at], slope, tolerance * 10, tolerance):
                        found = f"{grad.flat[at]} at {name}[{at}], where differences give {slope}"
                        raise ConversionError(f"{example.text}: the gradient is {found}")


def _computes_in_float(program: Program) -> bool:
    return any(value.dtype == "float32" for node in program.block.all_nodes() for value in node.outputs)


def _model(sample: Sample) -> onnx.ModelProto:
    return export(finish(sample.program, sample.options), {}).whole()


def _load(sample: Sample) -> Session:
    return Session(_model(sample))


def _slope(session: Session, feed: dict[str, Array], name: str, at: int, step: float) -> float:
    scores = []
    for shift in (step, -step):
        moved = feed[name].copy()
        moved.flat[at] += shift
        scores.append(float(session.run(feed | {name: moved}, ["score"])["score"]))
    return (scores[0] - scores[1]) / (2 * step)
