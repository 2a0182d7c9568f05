"""How an op fares on each built-in target, found by fitting its examples to the target."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from nd4j2onnx.emit import ir
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.options import Options
from nd4j2onnx.passes.legalise.fitting import misfits
from nd4j2onnx.pipeline import finish
from nd4j2onnx.proof.samples import Sample, build_sample
from nd4j2onnx.rules.parse import Rule
from nd4j2onnx.table.entry import Entry
from nd4j2onnx.table.table import Table
from nd4j2onnx.target.builtin import DEFAULT_TARGET, builtin_targets
from nd4j2onnx.target.files import load_target

# An example's nodes on one target, or its refusal.
Fitted = ir.Program | ConversionError


def fit_to_targets(table: Table, entry: Entry, example: Rule, optimised: Sample, *, dynamic: bool) -> dict[str, Fitted]:
    """Building is what takes the time, so it is repeated only for a target that has a gap in the default form."""
    try:
        default = finish(optimised.program, replace(optimised.options, optimize=False))
    except ConversionError as error:
        return dict.fromkeys(builtin_targets(), error)
    fitted: dict[str, Fitted] = dict.fromkeys(builtin_targets(), default)
    for name in fitted:
        if name != DEFAULT_TARGET and not _fits(default, replace(optimised.options, target=name)):
            try:
                sample = build_sample(table, entry, example, replace(optimised.options, target=name), dynamic=dynamic)
                fitted[name] = finish(sample.program, sample.options)
            except ConversionError as error:
                fitted[name] = error
    return fitted


def fit_as_built(sample: Sample) -> dict[str, Fitted]:
    """The example's own nodes on each target, without building it again."""
    fitted: dict[str, Fitted] = {}
    for name in builtin_targets():
        try:
            fitted[name] = finish(sample.program, replace(sample.options, target=name, optimize=False))
        except ConversionError as error:
            fitted[name] = error
    return fitted


def _fits(program: ir.Program, options: Options) -> bool:
    if misfits(program, load_target(options.target, program.opset)):
        return False
    # A quirk may refuse what no single node shows.
    try:
        finish(program, replace(options, optimize=False))
    except ConversionError:
        return False
    return True


def verdicts(entry: Entry, examples: Sequence[dict[str, Fitted]]) -> tuple[dict[str, str], dict[str, str]]:
    """Each target's verdict, and the first cause of each that refuses an example."""
    fares, causes = {}, {}
    for name in builtin_targets() if examples else ():
        results = [example[name] for example in examples]
        programs = [each for each in results if isinstance(each, ir.Program)]
        if refusals := [each for each in results if isinstance(each, ConversionError)]:
            fares[name], causes[name] = "partly refused" if programs else "refused", refusals[0].cause
        else:
            fares[name] = "node" if all(_is_one_node(each, entry) for each in programs) else "composed"
    return fares, causes


def own_ops(program: ir.Program, entry: Entry) -> list[str]:
    """An example may call other ops around its own."""
    return [node.op for node in program.block.all_nodes() if node.origin == entry.name]


def _is_one_node(program: ir.Program, entry: Entry) -> bool:
    return sum(op not in ("Cast", "CastLike") for op in own_ops(program, entry)) <= 1
