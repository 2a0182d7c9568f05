"""Finds entries by the names that people know them under."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.table.datavec import DATAVEC_PREFIX
from nd4j2onnx.table.entry import TENSORFLOW_PREFIX, Entry
from nd4j2onnx.table.table import Table


def listed(table: Table) -> list[Entry]:
    """ND4J's ops, and the hidden ones that stand for an op of TensorFlow."""
    names = [name for name in table.records if _is_public(table, name) or table.records[name].written.get("tensorflow")]
    return [table[name] for name in sorted(names, key=str.lower)]


def datavec_entries(table: Table) -> list[Entry]:
    """The hidden ops that stand for a class of DataVec."""
    owners = [owner for spelling, owner in table.owners.items() if spelling.startswith(DATAVEC_PREFIX)]
    return [table[name] for name in sorted(owners) if not _is_public(table, name)]


def spellings(table: Table) -> Iterator[tuple[str, str]]:
    """Each way to name an op and the op that it names, ND4J's own first."""
    owners = table.owners.items()
    yield from ((spelling, owner) for spelling, owner in owners if spelling == owner and _is_public(table, owner))
    yield from ((spelling, owner) for spelling, owner in owners if _is_public(table, owner) and "." not in spelling)
    for spelling, owner in owners:
        if spelling.startswith((TENSORFLOW_PREFIX, DATAVEC_PREFIX)):
            yield spelling.partition(".")[2], owner
    yield from ((str(r.written["onnx"]), name) for name, r in table.records.items() if r.written.get("onnx"))


def named(table: Table, name: str) -> Entry | None:
    for fold in (str, str.lower):
        if owner := next((owner for spelling, owner in spellings(table) if fold(spelling) == fold(name)), None):
            return table[owner]
    return table.get(name)


def _is_public(table: Table, name: str) -> bool:
    return not table.records[name].written.get("internal")


def no_such_op(table: Table, name: str) -> ConversionError:
    import difflib

    owners = {spelling.lower(): owner for spelling, owner in reversed(list(spellings(table)))}
    close = difflib.get_close_matches(name.lower(), owners, n=5)
    close += [spelling for spelling in sorted(owners, key=len) if name.lower() in spelling]
    suggested = list(dict.fromkeys(owners[spelling] for spelling in close))[:5]
    question = f"Did you mean {', '.join(suggested)}? " if suggested else ""
    remedy = f"{question}`nd4j2onnx ops find WORDS` searches the table."
    return ConversionError(f"no op is named {name!r}", remedy=remedy)


def has_id(op: Mapping[str, Any], family: str | None, number: int | None) -> bool:
    ids = {name: each for name, each in op["ids"].items() if family is None or name == family.lower()}
    return number in ids.values() if number is not None else family is None or bool(ids)


def has_hash(op: Mapping[str, Any], wanted: int) -> bool:
    """Java prints the hash signed, and C++ may print it unsigned."""
    stored = op["ids"].get("custom")
    return stored is not None and (stored - wanted) % 2**64 == 0


def has_words(op: Mapping[str, Any], words: str) -> bool:
    text = " ".join([op["name"], *op["aliases"], *op["tensorflow"], op["onnx"] or "", op["summary"], op["topic"]])
    text += f" datavec {op['datavec']}" if op["datavec"] else ""
    return all(word in text.lower() for word in words.lower().split())


def names(candidates: Iterable[str | None], wanted: str | None) -> bool:
    return wanted is None or any(each and each.lower() == wanted.lower() for each in candidates)
