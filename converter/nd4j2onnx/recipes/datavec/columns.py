"""DataVec's schema, as it is carried from step to step."""

from __future__ import annotations

import difflib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from nd4j2onnx.advice import listed
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Value
from nd4j2onnx.limits import MAX_TABLE_COLUMNS
from nd4j2onnx.recipes.datavec.cells import DTYPES, Cell, scalar
from nd4j2onnx.recipes.datavec.saved import SAVE_AGAIN, Saved, as_integer

# For each type of column, the kind of cell that it is meant to hold.
KINDS = {
    "Double": "double",
    "Float": "float",
    "Integer": "int",
    "Long": "long",
    "Time": "long",
    "String": "text",
    "Categorical": "text",
    "Boolean": "bool",
    "NDArray": "array",
    "Binary": "bytes",
}


@dataclass(frozen=True)
class ColumnType:
    """ColumnMetaData. It says which cells are valid, but not which ones the column holds."""

    name: str
    # Scalars of the column's dtype. They are values, because arithmetic on a column changes them too.
    low: Value | None = None
    high: Value | None = None
    allows_infinity: bool = False
    states: Sequence[str] = ()
    pattern: str | None = None
    lengths: tuple[int | None, int | None] = (None, None)
    zone: str = "UTC"
    shape: tuple[int, ...] = ()
    # Whether its arrays have another shape than it declares, and so are all invalid.
    is_misshapen: bool = False

    def limited(self, low: float | None, high: float | None) -> ColumnType:
        dtype = DTYPES[KINDS[self.name]]
        limits = [None if each is None else scalar(each, dtype) for each in (low, high)]
        return replace(self, low=limits[0], high=limits[1])


@dataclass(frozen=True)
class Column:
    name: str
    type: ColumnType
    cell: Cell


def read_type(saved: Saved) -> ColumnType:
    name = saved.kind.removesuffix("MetaData")
    if name not in KINDS:
        raise ConversionError(f"DataVec has no type of column {saved.kind!r}", remedy=SAVE_AGAIN)
    plain = ColumnType(name)
    if name in ("Double", "Float"):
        # With or without it, NaN lies within any limits.
        saved.skip(["allowNaN"])
        limits = [saved.real(key) if saved.has(key) else None for key in ("minAllowedValue", "maxAllowedValue")]
        return replace(plain.limited(*limits), allows_infinity=saved.flag("allowInfinite"))
    if name in ("Integer", "Long"):
        return plain.limited(*_integers(saved, "minAllowedValue", "maxAllowedValue"))
    if name == "Time":
        return read_time_type(saved)
    if name == "String":
        pattern = saved.text("regex") if saved.has("regex") else None
        return replace(plain, pattern=pattern, lengths=_integers(saved, "minLength", "maxLength"))
    if name == "Categorical":
        return replace(plain, states=saved.texts("stateNames"))
    if name == "NDArray":
        return replace(plain, shape=tuple(as_integer(size, "shape") for size in saved.items("shape")))
    return plain


def read_time_type(saved: Saved) -> ColumnType:
    zone = saved.text("timeZone") if saved.has("timeZone") else "UTC"
    return ColumnType("Time", zone=zone).limited(*_integers(saved, "minValidTime", "maxValidTime"))


def _integers(saved: Saved, low: str, high: str) -> tuple[int | None, int | None]:
    return saved.integer(low) if saved.has(low) else None, saved.integer(high) if saved.has(high) else None


class Columns:
    """The columns in order. Each has a key to be sorted by, so that a step costs no time for those that it leaves."""

    def __init__(self) -> None:
        self._columns: dict[str, Column] = {}
        self._keys: dict[str, tuple[int, ...]] = {}
        self._changes = 0

    def __iter__(self) -> Iterator[Column]:
        return iter(self.in_order(list(self._columns)))

    def __contains__(self, name: str) -> bool:
        return name in self._columns

    def __getitem__(self, name: str) -> Column:
        if name not in self._columns:
            raise self.lacking(name)
        return self._columns[name]

    def lacking(self, name: str) -> ConversionError:
        close = difflib.get_close_matches(name, self._columns, n=1)
        remedy = f"Did you mean {close[0]!r}?" if close else f"There are {listed([each.name for each in self])}."
        return ConversionError(f"there is no column {name!r}", remedy=remedy)

    def in_order(self, names: Sequence[str]) -> list[Column]:
        return sorted((self[name] for name in dict.fromkeys(names)), key=lambda column: self._keys[column.name])

    def update(self, column: Column) -> None:
        self._columns[column.name] = column

    def append(self, column: Column) -> None:
        self._changes += 1
        self._add(column, (self._changes,))

    def insert_after(self, name: str, new: Sequence[Column]) -> None:
        self._insert(self._keys[self[name].name], new)

    def put_in_place_of(self, name: str, new: Sequence[Column]) -> None:
        self._insert(self.remove(name), new)

    def move_to_front(self, names: Sequence[str]) -> None:
        moved = [self[name] for name in names]
        for name in dict.fromkeys(names):
            self.remove(name)
        self._insert((), moved)

    def rename(self, names: dict[str, str]) -> None:
        moved = [(replace(self[old], name=new), self.remove(old)) for old, new in names.items()]
        for column, key in moved:
            self._add(column, key)

    def remove(self, name: str) -> tuple[int, ...]:
        del self._columns[self[name].name]
        return self._keys.pop(name)

    def _insert(self, after: tuple[int, ...], new: Sequence[Column]) -> None:
        """Later insertions get lower keys, and so come before earlier ones at the same place."""
        self._changes += 1
        for at, column in enumerate(new):
            self._add(column, (*after, -self._changes, at))

    def _add(self, column: Column, key: tuple[int, ...]) -> None:
        if column.name in self._columns:
            raise ConversionError(
                f"two columns would be named {column.name!r}, and DataVec's steps disagree on which one that means",
                remedy="Give one of them another name.",
            )
        check_width(len(self._columns) + 1)
        self._columns[column.name], self._keys[column.name] = column, key


def check_width(width: int) -> None:
    if width > MAX_TABLE_COLUMNS:
        raise ConversionError(f"the table passes the limit of {MAX_TABLE_COLUMNS:,} columns")
