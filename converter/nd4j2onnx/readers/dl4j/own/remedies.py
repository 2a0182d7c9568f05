"""The ways out of a refusal that a user's class caused: the command to run, or the schema to fill in."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Sequence
from pathlib import Path

from nd4j2onnx.advice import command, listed
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import OwnClass
from nd4j2onnx.options import FilePath, Options
from nd4j2onnx.readers.dl4j.own.fields import can_be_captured, declaration, declared_parameters, own_fields
from nd4j2onnx.readers.dl4j.own.template import FORMULA, dense_count, schema_for
from nd4j2onnx.readers.dl4j.scope import Build, Unknown

_SCHEMAS = "my_classes"


def advise_on_classes(build: Build, model: FilePath, total: int | None) -> None:
    """`total` is the length of the flat vector, if there is one."""
    left_over = None if total is None else build.parameters.left_over(total)
    counts = _counts(build, left_over)
    remedies: dict[str, str] = {}
    names: set[str] = set()
    for each, count in zip(build.unknown, counts, strict=True):
        stated, capturable = each.settings.stated, can_be_captured(each.settings)
        if stated not in remedies and capturable:
            remedies[stated] = _capture_it(model, build.options)
        elif stated not in remedies:
            remedies[stated] = _describe_it(each, _new_name(stated, names), count, left_over)
        each.problem.remedy = remedies[stated]
        if each.scope.direction != "b":
            fields, way = own_fields(each.role, each.settings), "capture" if capturable else "schema"
            build.graph.own_classes.append(
                OwnClass(stated, each.role, each.scope.name, each.scope.key, way, count, fields)
            )


def wrong_count(build: Build, total: int) -> ConversionError | None:
    """Where the parameters do not add up and schemas stated some of them, those are the suspects."""
    suspects, excess = build.described, build.parameters.left_over(total)
    if not suspects or not excess:
        return None
    given = sum(each.count for each in suspects)
    if given + excess < 0:
        return None
    classes = listed(list(dict.fromkeys(each.class_name for each in suspects)))
    layers = listed(list(dict.fromkeys(repr(each.layer) for each in suspects)))
    return ConversionError(
        f"the schemas give {classes} {given:,} parameters in all, but {layers} must own {given + excess:,}",
        remedy=f"Correct `parameters` in {listed(list(dict.fromkeys(each.place for each in suspects)))}.",
    )


def _counts(build: Build, left_over: int | None) -> list[int | None]:
    """How many parameters each unknown class must own, where that follows."""
    counts = [_declared_count(each) for each in build.unknown]
    untold = [each for each, count in zip(build.unknown, counts, strict=True) if count is None]
    if left_over is None or left_over < 0 or len(untold) != build.parameters.skipped_layers:
        return counts
    # Both halves of a Bidirectional layer lie in one gap.
    copies = [2 if each.scope.direction else 1 for each in untold]
    shares = [left_over // copies[0]] if len(untold) == 1 else [dense_count(each) or 0 for each in untold]
    if sum(share * times for share, times in zip(shares, copies, strict=True)) != left_over:
        return counts
    remaining = iter(shares)
    return [next(remaining) if count is None else count for count in counts]


def _declared_count(unknown: Unknown) -> int | None:
    if unknown.role in ("layer", "vertex") and declaration(unknown.settings) is None:
        return None
    return sum(map(math.prod, declared_parameters(unknown.settings).values()))


def _capture_it(model: FilePath, options: Options) -> str:
    folder = os.fspath(options.layers or f"{Path(model).stem.lstrip('-')}-layers")
    schemas: Sequence[FilePath] = (
        [options.schemas] if isinstance(options.schemas, str | os.PathLike) else options.schemas or []
    )
    flags = [("--params", options.params)] if options.params else []
    flags += [("--schemas", each) for each in schemas]
    words = [word for flag, path in flags for word in (flag, os.fspath(path))]
    return (
        "The class is written in SameDiff, so DL4J can save its graph. Run this, with your DL4J and your classes as "
        f"JARS:\n  {command('nd4j2onnx', 'capture', os.fspath(model), *words, '--classpath', 'JARS', '-o', folder)}\n"
        f"Then convert with {command('--layers', folder)}"
    )


def _new_name(stated: str, taken: set[str]) -> str:
    """For the op and its file. The prefix keeps it from replacing a built-in op."""
    outer, _, last = stated.rpartition(".")[2].rpartition("$")
    simple = f"{outer}_{last}" if last[:1].isdigit() else last
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+", simple[:60])
    name = "_".join(["own", *words]).lower()
    while name in taken:
        name += "_"
    taken.add(name)
    return name


def _describe_it(unknown: Unknown, name: str, count: int | None, left_over: int | None) -> str:
    lines = []
    if unknown.role in ("layer", "vertex") and count is not None:
        lines.append(f"It must own {count:,} parameters.")
    elif count is None and left_over is not None and left_over >= 0:
        lines.append(f"The layers that cannot be read must own {left_over:,} parameters together.")
    lines.append(f"Save this as {_SCHEMAS}/{name}.yaml, and write what the class computes in place of {FORMULA}:")
    lines += [f"  {line}" for line in schema_for(unknown, name, count)]
    lines.append(f"Then convert with --schemas {_SCHEMAS}")
    if unknown.role == "layer" and declaration(unknown.settings) is None:
        lines.append("A subclass that computes the same as DL4J's layer needs only `same_as`; see docs/own-classes.md.")
    return "\n".join(lines)
