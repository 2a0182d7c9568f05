"""The table: entries by name, parsed when first asked for."""

from __future__ import annotations

import functools
import os
from collections.abc import Iterable, Iterator, Sequence

from nd4j2onnx.errors import ConversionError, located
from nd4j2onnx.rules.parse import BUILTINS, callee, is_onnx
from nd4j2onnx.table.entry import TENSORFLOW_PREFIX, Entry, is_shared, parse_entry, tensorflow_name
from nd4j2onnx.table.files import Record, read_builtin, read_folder

SchemaFolders = str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | None


class Table:
    def __init__(self, *layers: Sequence[Record]) -> None:
        """An entry in a later layer replaces the one of the same name in an earlier layer."""
        self.records: dict[str, Record] = {}
        # The name of the entry that declares each name, alias and TensorFlow alias.
        self.owners: dict[str, str] = {}
        self._entries: dict[str, Entry] = {}
        for layer in layers:
            self._add(layer)
        # The entries of the layers above the first, or of the first if it is alone.
        self.latest = [record.written["name"] for layer in layers[1:] or layers for record in layer]

    def get(self, name: str) -> Entry | None:
        """The entry with this exact name or alias. TensorFlow's ops are `tf.Name`."""
        if name not in self._entries:
            owner = self.owners.get(name)
            if owner is None:
                return None
            # Entries are told apart by identity, so of two threads that parse one, the first wins.
            entry = self._entries.get(owner) or self._entries.setdefault(owner, self._parse(self.records[owner]))
            self._entries[name] = (
                entry.tensorflow.get(name.removeprefix(TENSORFLOW_PREFIX), entry) if _is_tensorflow(name) else entry
            )
        return self._entries[name]

    def __getitem__(self, name: str) -> Entry:
        if (entry := self.get(name)) is None:
            raise ConversionError(f"the table has no op {name!r}")
        return entry

    def __iter__(self) -> Iterator[Entry]:
        return (self[name] for name in self.records)

    def check_calls(self, entry: Entry) -> None:
        """Refuse an entry whose rules call ops, or pass args, that the table does not have."""
        with located(file=entry.place, op=entry.name):
            for call in (call for rule in entry.rules() for call in rule.calls()):
                name = callee(call)
                if is_onnx(name) or name in BUILTINS:
                    continue
                called = self[name]
                known = {*called.args, *(each.name for each in called.inputs)}
                if unknown := [keyword.arg for keyword in call.keywords if keyword.arg not in known]:
                    raise ConversionError(f"{name} has no arg {unknown[0]!r}")

    def _add(self, layer: Iterable[Record]) -> None:
        claimed: dict[str, Record] = {}
        for record in layer:
            name = record.written["name"]
            if name in self.records:
                self.owners = {spelling: owner for spelling, owner in self.owners.items() if owner != name}
            for spelling in _spellings(record):
                if (first := claimed.setdefault(spelling, record)) is not record:
                    cause = f"{spelling!r} is already defined at {_place(first)}"
                    raise ConversionError(cause, file=_place(record), op=name)
                self.owners[spelling] = name
            self.records[name] = _keeping_role(record, self.records.get(name))

    def _parse(self, record: Record) -> Entry:
        topic = os.path.splitext(os.path.basename(record.file))[0]
        with located(file=_place(record), op=record.written["name"]):
            return parse_entry(record.written, topic, _place(record))


def _keeping_role(record: Record, replaced: Record | None) -> Record:
    """A role is a fact about ND4J's op, which another rule for it does not change."""
    if replaced is None or "role" not in replaced.written:
        return record
    return record._replace(written={"role": replaced.written["role"]} | record.written)


def _is_tensorflow(name: str) -> bool:
    return name.startswith(TENSORFLOW_PREFIX)


def _place(record: Record) -> str:
    return f"{record.file}:{record.line}"


def _spellings(record: Record) -> Iterator[str]:
    aliases, tensorflow = record.written.get("aliases"), record.written.get("tensorflow")
    yield record.written["name"]
    if isinstance(aliases, list):
        yield from map(str, aliases)
    if isinstance(tensorflow, list):
        yield from (TENSORFLOW_PREFIX + tensorflow_name(alias) for alias in tensorflow if not is_shared(alias))


@functools.cache
def builtin_table() -> Table:
    return Table(read_builtin())


def load_table(folders: SchemaFolders = None) -> Table:
    """The built-in table, with the user's schemas laid over it."""
    if not folders:
        return builtin_table()
    paths = [folders] if isinstance(folders, str | os.PathLike) else folders
    table = Table(list(builtin_table().records.values()), *(read_folder(os.fspath(path)) for path in paths))
    for name in table.latest:
        table.check_calls(table[name])
    return table
