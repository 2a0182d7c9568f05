"""Reads and checks target files."""

from __future__ import annotations

import functools
import os
from collections.abc import Collection
from typing import NamedTuple

from nd4j2onnx.emit.signatures import DTYPE_CODES, known_ops
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.limits import MAX_YAML_BYTES, NEWEST_OPSET, OLDEST_OPSET
from nd4j2onnx.options import FilePath
from nd4j2onnx.rules.parse import parse_rule
from nd4j2onnx.table.arguments import Argument
from nd4j2onnx.table.entry import Entry
from nd4j2onnx.table.table import builtin_table
from nd4j2onnx.target.builtin import DEFAULT_TARGET, builtin_targets
from nd4j2onnx.target.conditions import Condition, parse_condition
from nd4j2onnx.target.operands import exists, operand_names
from nd4j2onnx.target.quirks import Quirk
from nd4j2onnx.target.sections import Section, read_sections, unknown
from nd4j2onnx.target.target import Gap, Target

FORMAT_VERSION = 1
EFFECTS = ("missing", "fails", "wrong")
FILE_KEYS = ("version", "name", "extends", "seen", "gaps", "quirks")
GAP_KEYS = tuple("ops all_ops_but dtypes from_opset to_opset when instead effect seen note remedy".split())
QUIRK_KEYS = ("name", "seen", "note")


class _Contents(NamedTuple):
    name: str
    gaps: list[Gap]
    quirks: dict[Quirk, str]


def load_target(target: FilePath | None, opset: int) -> Target:
    """`target` is the name of a built-in one or the path of a file. None is the default."""
    name = DEFAULT_TARGET if target is None else os.fspath(target)
    if name in builtin_targets():
        return _builtin_target(name, opset)
    contents = _checked(read_sections(name, _content(name)))
    _check_rules(contents.gaps)
    return Target(*contents, opset)


def _check_rules(gaps: list[Gap]) -> None:
    from nd4j2onnx.table.checking import rule_faults

    for gap in gaps:
        if gap.when:
            gap.when()
        if gap.instead and (mistakes := rule_faults(builtin_table(), gap.instead())):
            raise mistakes[0]


@functools.cache
def _builtin_contents(name: str) -> _Contents:
    path = builtin_targets()[name]
    return _checked(read_sections(path, _content(path), cache_name=f"target-{name}"))


@functools.cache
def _builtin_target(name: str, opset: int) -> Target:
    return Target(*_builtin_contents(name), opset)


def _checked(top: Section) -> _Contents:
    if (version := top.text("version")) != str(FORMAT_VERSION):
        with top.at("version"):
            cause = f"its format version is {version!r:.80}, and this release reads version {FORMAT_VERSION}"
            raise ConversionError(cause, remedy="Upgrade nd4j2onnx.")
    top.check_keys(FILE_KEYS)
    name, seen = top.text("name"), top.text("seen")
    gaps = [_gap(section, seen) for section in top.sections("gaps", "a gap", GAP_KEYS)]
    quirks = {
        Quirk(section.choice("name", list(Quirk))): section.text("seen", seen)
        for section in top.sections("quirks", "a quirk", QUIRK_KEYS)
    }
    if "extends" not in top.values:
        return _Contents(name, gaps, quirks)
    base = _builtin_contents(top.choice("extends", builtin_targets()))
    return _Contents(name, gaps + base.gaps, base.quirks | quirks)


def _content(path: str) -> bytes:
    try:
        with open(path, "rb") as stream:
            content = stream.read(MAX_YAML_BYTES + 1)
    except OSError as error:
        remedy = f"Give the path of a target file, or one of: {', '.join(builtin_targets())}."
        raise ConversionError(f"cannot read the target: {error.strerror}", remedy=remedy, file=path) from None
    if len(content) > MAX_YAML_BYTES:
        raise ConversionError(f"a target file is limited to {MAX_YAML_BYTES >> 20} MiB", file=path)
    return content


def _gap(section: Section, seen: str) -> Gap:
    stated = section.values.keys()
    all_but = "all_ops_but" in stated
    opsets = range(section.opset("from_opset", OLDEST_OPSET), section.opset("to_opset", NEWEST_OPSET) + 1)
    with section.at():
        if all_but == ("ops" in stated):
            raise ConversionError("a gap has either ops or all_ops_but")
        if all_but and stated & {"when", "instead"}:
            raise ConversionError("when and instead need ops, whose inputs and attributes they name")
        if stated >= {"from_opset", "to_opset"} and not opsets:
            raise ConversionError("from_opset is after to_opset")
    ops = _ops(section, "all_ops_but" if all_but else "ops")
    return Gap(
        ops=ops,
        all_but=all_but,
        dtypes=_dtypes(section) if "dtypes" in stated else None,
        opsets=opsets,
        when=functools.cache(lambda: _when(section, ops)) if "when" in stated else None,
        instead=functools.cache(lambda: _instead(section, ops)) if "instead" in stated else None,
        effect=section.choice("effect", EFFECTS, "missing"),
        seen=section.text("seen", seen),
        note=section.text("note", ""),
        remedy=section.text("remedy", ""),
        place=section.place(),
    )


def _when(section: Section, ops: Collection[str]) -> Condition:
    with section.at("when"):
        return parse_condition(section.text("when"), _shared_operands(ops))


def _instead(section: Section, ops: Collection[str]) -> Entry:
    names = _shared_operands(ops)
    with section.at("instead"):
        return Entry(
            name="instead",
            args={name: Argument(name, "any", default=None) for name in sorted(names)},
            lower=parse_rule(section.text("instead"), names),
            place=section.place("instead"),
        )


def _shared_operands(ops: Collection[str]) -> set[str]:
    return set.intersection(*map(operand_names, ops))


def _ops(section: Section, key: str) -> frozenset[str]:
    places = section.names(key)
    for op, place in places.items():
        # A built-in target may name an op that is newer than the installed onnx.
        if section.file not in builtin_targets().values() and not exists(op):
            raise unknown("ONNX op", op, known_ops(), place)
    return frozenset(places)


def _dtypes(section: Section) -> frozenset[str]:
    places = section.names("dtypes")
    for dtype, place in places.items():
        if dtype not in DTYPE_CODES:
            # The nearest spelling of ONNX's own float or double would be the wrong type.
            remedy = f"The dtypes are {', '.join(DTYPE_CODES)}."
            raise ConversionError(f"unknown dtype {dtype!r:.80}", remedy=remedy, file=place)
    return frozenset(places)
