"""Finds entries by the names that people know them under."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.table.composition import emits
from nd4j2onnx.table.entry import TENSORFLOW_PREFIX, Entry
from nd4j2onnx.table.table import Table


def public(table: Table) -> list[Entry]:
    names = [name for name, record in table.records.items() if not record.written.get("internal")]
    return [table[name] for name in sorted(names, key=str.lower)]


def spellings(table: Table) -> Iterator[tuple[str, str]]:
    """Each way to name an op and the op that it names, ND4J's own first."""
    owners = table.owners.items()
    yield from ((spelling, owner) for spelling, owner in owners if spelling == owner and _is_public(table, owner))
    yield from ((spelling, owner) for spelling, owner in owners if _is_public(table, owner) and "." not in spelling)
    for spelling, owner in owners:
        if spelling.startswith(TENSORFLOW_PREFIX):
            yield spelling.removeprefix(TENSORFLOW_PREFIX), owner
    yield from ((str(r.written["onnx"]), name) for name, r in table.records.items() if r.written.get("onnx"))


def resolve(table: Table, name: str) -> Entry:
    known = list(spellings(table))
    for fold in (str, str.lower):
        if owner := next((owner for spelling, owner in known if fold(spelling) == fold(name)), None):
            return table[owner]
    if entry := table.get(name):
        return entry
    # An ONNX op that no entry declares still names the op that becomes just it.
    for entry in public(table):
        if [op.lower() for op in emits(table, entry)] == [name.lower()]:
            return entry
    raise ConversionError(f"no op is named {name!r}", remedy=_suggestions(name, known))


def _is_public(table: Table, name: str) -> bool:
    return not table.records[name].written.get("internal")


def _suggestions(name: str, known: list[tuple[str, str]]) -> str:
    import difflib

    owners = {spelling.lower(): owner for spelling, owner in reversed(known)}
    close = difflib.get_close_matches(name.lower(), owners, n=5)
    close += [spelling for spelling in sorted(owners, key=len) if name.lower() in spelling]
    suggested = list(dict.fromkeys(owners[spelling] for spelling in close))[:5]
    question = f"Did you mean {', '.join(suggested)}? " if suggested else ""
    return f"{question}`nd4j2onnx ops find WORDS` searches the table."


def has_id(op: Mapping[str, Any], family: str | None, number: int | None) -> bool:
    ids = {name: each for name, each in op["ids"].items() if family is None or name == family.lower()}
    return number in ids.values() if number is not None else family is None or bool(ids)


def has_hash(op: Mapping[str, Any], wanted: int) -> bool:
    """Java prints the hash signed, and C++ may print it unsigned."""
    stored = op["ids"].get("custom")
    return stored is not None and (stored - wanted) % 2**64 == 0


def has_words(op: Mapping[str, Any], words: str) -> bool:
    text = " ".join([op["name"], *op["aliases"], *op["tensorflow"], op["onnx"] or "", op["summary"], op["topic"]])
    return all(word in text.lower() for word in words.lower().split())


def names(candidates: Iterable[str | None], wanted: str | None) -> bool:
    return wanted is None or any(each and each.lower() == wanted.lower() for each in candidates)
