"""Finds what an op becomes by building its examples, so that a rule in Python hides nothing."""

from __future__ import annotations

import contextlib
import itertools
from dataclasses import replace
from typing import Any

from nd4j2onnx.errors import ConversionError, collected_warnings
from nd4j2onnx.limits import DEFAULT_OPSET
from nd4j2onnx.ops.faring import fit_as_built, fit_to_targets, own_ops, verdicts
from nd4j2onnx.ops.subgraphs import describe_ends, describe_program
from nd4j2onnx.options import Options
from nd4j2onnx.passes.optimise import optimise
from nd4j2onnx.pipeline import finish
from nd4j2onnx.proof.samples import Sample, build_sample, examples
from nd4j2onnx.rules.parse import Rule
from nd4j2onnx.table.composition import Composition
from nd4j2onnx.table.entry import Entry
from nd4j2onnx.table.table import Table
from nd4j2onnx.target.builtin import DEFAULT_TARGET
from nd4j2onnx.target.files import load_target

_OPTIONS = Options(dropout="keep")
# Many ONNX ops stand in for a longer form in float alone, so double shows that form.
_DTYPES = ("float32", "float64")
# The ops that take text apart have thousands of nodes, and each form of one takes a second to build.
_LARGE = 1000


def derive(table: Table, entry: Entry) -> Composition:
    target = load_target(_OPTIONS.target, DEFAULT_OPSET)
    with collected_warnings():
        results: list[list[str]] = []
        fitted = []
        for example, dtype in itertools.product(examples(entry), _DTYPES):
            # `ops check` is the one to report an example that does not build.
            with contextlib.suppress(ConversionError):
                sample, dynamic = _sample(table, entry, example, dtype)
                if not results and sum(1 for _ in sample.program.block.all_nodes()) > _LARGE:
                    return _of_large(entry, example, sample)
                optimised = replace(sample, program=optimise(sample.program, target))
                results.append(own_ops(optimised.program, entry))
                if dtype == "float32":
                    fitted.append(fit_to_targets(table, entry, example, optimised, dynamic=dynamic))
        shown = _first_example(table, entry)
    fares = verdicts(entry, fitted)
    if not results:
        stated = sorted(entry.emits or ())
        return Composition("direct" if len(stated) == 1 else "composed", stated, shown, *fares)
    ops = {op for result in results for op in result} | (entry.fused.onnx_ops if entry.fused else set())
    computing = ops - {"Cast"}
    is_direct = len(computing) <= 1 and all(len(result) - result.count("Cast") <= 1 for result in results)
    return Composition("direct" if is_direct else "composed", sorted(computing or ops) or ["Identity"], shown, *fares)


def _of_large(entry: Entry, example: Rule, sample: Sample) -> Composition:
    """From one build of its first example."""
    fitted = fit_as_built(sample)
    default = fitted[DEFAULT_TARGET]
    shown = {"fault": str(default)} if isinstance(default, ConversionError) else describe_ends(default)
    ops = sorted(set(own_ops(sample.program, entry)) - {"Cast"})
    return Composition("composed", ops, {"call": example.text} | shown, *verdicts(entry, [fitted]))


def _sample(table: Table, entry: Entry, example: Rule, dtype: str) -> tuple[Sample, bool]:
    """With fixed sizes, unless those make the result a constant; and whether a size is open."""
    sample = build_sample(table, entry, example, _OPTIONS, dtype=dtype)
    if sample.program.block.nodes:
        return sample, False
    return build_sample(table, entry, example, _OPTIONS, dtype=dtype, dynamic=True), True


def _first_example(table: Table, entry: Entry) -> dict[str, Any] | None:
    if not examples(entry):
        return None
    example = examples(entry)[0]
    try:
        sample, _ = _sample(table, entry, example, "float32")
        return {"call": example.text} | describe_program(finish(sample.program, sample.options))
    except ConversionError as error:
        return {"call": example.text, "fault": str(error)}
