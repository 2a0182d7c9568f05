"""Remembers what the ops become, because building an example takes several times as long as a query.

A wheel carries the built-in ops' compositions. A checkout, and a user's schemas, get theirs on first use and keep them
in the cache, under a checksum of all that they follow from.
"""

from __future__ import annotations

import json
import os
import zlib
from collections.abc import Iterator, Sequence

from nd4j2onnx import progress
from nd4j2onnx.table import search
from nd4j2onnx.table.cache import Cache
from nd4j2onnx.table.composition import Composition
from nd4j2onnx.table.entry import Entry
from nd4j2onnx.table.files import builtin_folder
from nd4j2onnx.table.table import Table, builtin_table
from nd4j2onnx.target.builtin import builtin_targets

_HERE = os.path.dirname(os.path.abspath(__file__))
# tools/wheel_hook.py puts it there.
_PACKAGED = os.path.join(_HERE, "compositions.txt")

# Each op's composition as JSON, by its name as JSON. A query parses only the lines that it needs.
Lines = dict[bytes, bytes]


def compositions(table: Table, entries: Sequence[Entry]) -> list[Composition]:
    builtin = builtin_table()
    own = {name: record.written for name, record in table.records.items() if record != builtin.records.get(name)}
    # An op that takes a built-in one's place changes every op that is composed from that.
    replaces = bool(own) and any(table.owners.get(spelling, "") in {"", *own} for spelling in builtin.owners)
    converted = [entry for entry in entries if not entry.unsupported]
    lines: Lines = {}
    if unchanged := [entry for entry in converted if not (replaces or entry.name in own)]:
        lines |= _packaged()
        if missing := [entry for entry in unchanged if _key(entry) not in lines]:
            lines |= _cached("ops", "", table, missing)
    if changed := [entry for entry in converted if replaces or entry.name in own]:
        lines |= _cached("own-ops", repr([table.records[name] for name in own]), table, changed)
    return [_unsupported() if entry.unsupported else Composition(*json.loads(lines[_key(entry)])) for entry in entries]


def _unsupported() -> Composition:
    return Composition("unsupported", [], None, dict.fromkeys(builtin_targets(), "refused"), {})


def for_the_wheel() -> bytes:
    """Only the ops that a listing shows. Building the others would double the time that an install takes."""
    table = builtin_table()
    shown = [*search.listed(table), *search.datavec_entries(table)]
    return _joined(_derived(table, [entry for entry in shown if not entry.unsupported]))


def _packaged() -> Lines:
    if not os.path.exists(_PACKAGED):
        return {}
    with open(_PACKAGED, "rb") as stream:
        return _split(stream.read())


def _cached(kind: str, own_schemas: str, table: Table, entries: Sequence[Entry]) -> Lines:
    stamps = sorted({*_stamps(os.path.dirname(_HERE)), *_stamps(builtin_folder())})
    cache = Cache(kind, zlib.crc32(ascii([own_schemas, stamps]).encode()))
    lines = _split(cache.read() or b"")
    if missing := [entry for entry in entries if _key(entry) not in lines]:
        lines |= _derived(table, missing)
        cache.write(_joined(lines))
    return lines


def _stamps(folder: str) -> Iterator[tuple[str, int, int]]:
    """What tells that a source has changed, as it does for Python's own bytecode."""
    for item in os.scandir(folder):
        if item.is_dir() and item.name != "__pycache__":
            yield from _stamps(item.path)
        elif item.name.endswith((".py", ".yaml")) and item.is_file():
            yield item.name, item.stat().st_size, item.stat().st_mtime_ns


def _derived(table: Table, entries: Sequence[Entry]) -> Lines:
    from nd4j2onnx.ops.deriving import derive

    lines = {}
    for entry in progress.counted("building the examples of op", entries):
        lines[_key(entry)] = json.dumps(derive(table, entry), separators=(",", ":")).encode()
    return lines


def _key(entry: Entry) -> bytes:
    return json.dumps(entry.name).encode()


def _split(body: bytes) -> Lines:
    return {key: composition for key, _, composition in (line.partition(b"\t") for line in body.split(b"\n") if line)}


def _joined(lines: Lines) -> bytes:
    return b"".join(key + b"\t" + composition + b"\n" for key, composition in lines.items())
