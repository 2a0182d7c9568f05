"""Questions about the op table. `show` and `find` import numpy and onnx only for what is not yet derived."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from nd4j2onnx import progress
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.ops.store import compositions
from nd4j2onnx.table import search
from nd4j2onnx.table.description import describe
from nd4j2onnx.table.entry import Entry
from nd4j2onnx.table.table import SchemaFolders, Table, load_table
from nd4j2onnx.target.builtin import builtin_targets

if TYPE_CHECKING:
    import onnx

__all__ = ["check", "export", "find", "show"]


def show(name: str, *, schemas: SchemaFolders = None) -> dict[str, Any]:
    """One op, by ND4J name, alias, TensorFlow name, DataVec class or ONNX name, in any letter case."""
    table = load_table(schemas)
    entry = _resolve(table, name)
    return describe(table, entry) | compositions(table, [entry])[0]._asdict()


def find(
    words: str = "",
    *,
    number: int | None = None,
    family: str | None = None,
    hash: int | None = None,
    tensorflow: str | None = None,
    onnx: str | None = None,
    topic: str | None = None,
    status: str | None = None,
    has_onnx_alias: bool | None = None,
    has_tensorflow_alias: bool | None = None,
    differentiable: bool | None = None,
    refused_by: str | None = None,
    schemas: SchemaFolders = None,
) -> list[dict[str, Any]]:
    """The ops that meet every criterion given, as `show` describes them; without any, all ops.

    Args:
        words: words that each occur in the op's names or summary.
        number: an opNum, in `family` or in any family.
        hash: a custom op's hash.
        tensorflow: a TensorFlow op that maps to it.
        onnx: an ONNX op that it declares or emits.
        refused_by: a built-in target that refuses the op, or some of its examples.
    """
    if refused_by is not None and refused_by not in builtin_targets():
        remedy = f"The built-in targets are {', '.join(builtin_targets())}."
        raise ConversionError(f"unknown target {refused_by!r:.80}", remedy=remedy)
    table = load_table(schemas)
    equal = {"topic": topic, "differentiable": differentiable}
    present = {"onnx": has_onnx_alias, "tensorflow": has_tensorflow_alias}
    # DataVec's steps are no ops of a network, so they come up only when they are searched for.
    steps = search.datavec_entries(table) if words or topic else []
    candidates = [
        op
        for op in (describe(table, entry) for entry in search.listed(table) + steps)
        if search.has_id(op, family, number)
        and (hash is None or search.has_hash(op, hash))
        and search.has_words(op, words)
        and search.names(op["tensorflow"], tensorflow)
        and all(wanted in (None, op[key]) for key, wanted in equal.items())
        and all(wanted in (None, bool(op[key])) for key, wanted in present.items())
    ]
    entries = [table[op["name"]] for op in candidates]
    for op, composition in zip(candidates, compositions(table, entries), strict=True):
        op |= composition._asdict()
    return [
        op
        for op in candidates
        if status in (None, op["status"])
        and search.names([op["onnx"], *op["emits"]], onnx)
        and (refused_by is None or "refused" in op["targets"].get(refused_by, ""))
    ]


def export(
    name: str, *, gradient: bool = False, opset: int | None = None, schemas: SchemaFolders = None
) -> onnx.ModelProto:
    """The subgraph of the op's first example, or of its gradient, as a model."""
    from nd4j2onnx.proof.rules import example_model

    table = load_table(schemas)
    return example_model(table, _resolve(table, name), opset, gradient=gradient)


def check(
    names: Sequence[str] = (), *, gradients: bool = False, opset: int | None = None, schemas: SchemaFolders = None
) -> dict[str, str | None]:
    """Build the ops' examples and run them in onnxruntime. Gives each op's fault, or None.

    Without names it checks the ops of `schemas`, or else every op that converts. With `gradients` it also compares
    gradients with central differences.
    """
    from nd4j2onnx.proof.rules import fault

    table = load_table(schemas)
    entries = [_resolve(table, name) for name in ([names] if isinstance(names, str) else names)]
    entries = entries or [table[name] for name in table.latest if not table[name].unsupported]
    each_op = progress.counted("checking op", entries)
    return {entry.name: fault(table, entry, opset, gradients=gradients) for entry in each_op}


def _resolve(table: Table, name: str) -> Entry:
    if entry := search.named(table, name):
        return entry
    # An ONNX op that no entry declares still names the op that becomes just it.
    entries = search.listed(table)
    for entry, composition in zip(entries, compositions(table, entries), strict=True):
        if [op.lower() for op in composition.emits] == [name.lower()]:
            return entry
    raise search.no_such_op(table, name)
