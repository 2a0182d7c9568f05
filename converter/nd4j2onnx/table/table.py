"""The table: entries by name, parsed when first asked for."""

from __future__ import annotations

import functools
import os
from collections.abc import Iterable, Iterator, Sequence

from nd4j2onnx.errors import ConversionError, located, warn
from nd4j2onnx.rules.parse import FUNCTIONS_OF_VERSION_1, RuleError, is_onnx
from nd4j2onnx.table.datavec import DATAVEC_PREFIX, datavec_name
from nd4j2onnx.table.entry import TENSORFLOW_PREFIX, Entry, is_shared, parse_entry, tensorflow_name, unparsed_entry
from nd4j2onnx.table.files import Record, builtin_folder, read_builtin, read_folder
from nd4j2onnx.table.lines import place_of_rule
from nd4j2onnx.table.released import released_hidden_ops

SchemaFolders = str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | None
# Where a user's op and a hidden one share a name, these tell them apart.
_USERS_PREFIX, _HIDDEN_PREFIX = "user:", "hidden:"


class Table:
    def __init__(self, *layers: Sequence[Record]) -> None:
        """An entry in a later layer replaces the one of the same name in an earlier layer."""
        self.records: dict[str, Record] = {}
        # The name of the entry that declares each name, alias and TensorFlow alias.
        self.owners: dict[str, str] = {}
        self._entries: dict[str, Entry] = {}
        self._users: set[str] = set()
        # For each hidden op whose name a user's op took, the name that it is kept under.
        self._displaced: dict[str, str] = {}
        for at, layer in enumerate(layers):
            self._add(layer, is_users=at > 0)
        # The entries of the layers above the first, or of the first if it is alone.
        self.latest = [record.written["name"] for layer in layers[1:] or layers for record in layer]

    def get(self, name: str) -> Entry | None:
        """The entry with this exact name or alias. TensorFlow's ops are `tf.Name`, and DataVec's `datavec.Name`."""
        if name not in self._entries:
            owner = self.owners.get(name.removeprefix(_USERS_PREFIX))
            if owner is None:
                return None
            # Entries are told apart by identity, so of two threads that parse one, the first wins.
            entry = self._entries.get(owner) or self._entries.setdefault(owner, self._parse(owner))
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

    def called(self, name: str) -> Entry | None:
        """The op that a graph or a built-in rule means, which is never a user's op that only shares a hidden name."""
        name = self._displaced.get(name, name)
        return self._entries.get(name) or self.get(name)

    def graph_name(self, entry: Entry) -> str:
        """The name by which a graph calls this very entry."""
        return _USERS_PREFIX + entry.name if entry.is_users and entry.name in self._displaced else entry.name

    def users_op(self, name: str) -> str | None:
        """Where a user's rule means a user's op by this name, the name by which to call it."""
        is_own = self.owners.get(name) in self._users and not is_onnx(name) and name not in FUNCTIONS_OF_VERSION_1
        return _USERS_PREFIX + name if is_own else None

    def _add(self, layer: Iterable[Record], *, is_users: bool) -> None:
        claimed: dict[str, Record] = {}
        for record in layer:
            name = record.written["name"]
            if is_users:
                self._make_room(record)
                self._users.add(name)
            if name in self.records:
                self.owners = {spelling: owner for spelling, owner in self.owners.items() if owner != name}
            for spelling in _spellings(record):
                if (first := claimed.setdefault(spelling, record)) is not record:
                    cause = f"{spelling!r} is already defined at {_place(first)}"
                    raise ConversionError(cause, file=_place(record), op=name)
                self.owners[spelling] = name
            self.records[name] = _keeping_role(record, self.records.get(name))

    def _make_room(self, record: Record) -> None:
        """Keep each hidden op whose name the user's entry takes, unless the entry is meant to replace it."""
        for name in _spellings(record):
            if name in self._users or not (hidden := self.records.get(name)) or not hidden.written.get("internal"):
                continue
            is_meant = record.written.get("internal") and name in released_hidden_ops()
            if is_meant or hidden.written.get("role") == "primitive":
                warn(
                    f"{_place(record)}: {name} replaces the converter's own op of that name, in every op that is "
                    "built from it. If that is not meant, rename it."
                )
                continue
            kept = self._displaced[name] = _HIDDEN_PREFIX + name
            self.records[kept] = self.records.pop(name)
            self.owners = {each: kept if owner == name else owner for each, owner in self.owners.items()} | {kept: kept}

    def _parse(self, name: str) -> Entry:
        record = self.records[name]
        topic = os.path.splitext(os.path.basename(record.file))[0]
        is_users = name in self._users
        # The tests have parsed the built-in rules.
        parse = parse_entry if is_users or os.path.dirname(record.file) != builtin_folder() else unparsed_entry
        with located(file=_place(record), op=record.written["name"]):
            try:
                return parse(record.written, topic, _place(record), is_users=is_users)
            except RuleError as error:
                error.file = place_of_rule(_place(record), error.text, error.line)
                raise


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
    if "datavec" in record.written:
        yield DATAVEC_PREFIX + datavec_name(record.written["datavec"])


@functools.cache
def builtin_table() -> Table:
    return Table(read_builtin())


def load_table(folders: SchemaFolders = None) -> Table:
    """The built-in table, with the user's schemas laid over it."""
    if not folders:
        return builtin_table()
    from nd4j2onnx.table.checking import check_on_loading

    paths = [folders] if isinstance(folders, str | os.PathLike) else folders
    table = Table(list(builtin_table().records.values()), *(read_folder(os.fspath(path)) for path in paths))
    for name in table.latest:
        check_on_loading(table, table[name])
    return table
