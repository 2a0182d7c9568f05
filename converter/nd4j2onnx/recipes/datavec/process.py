"""What a TransformProcess's steps work on: the columns, and the rows that are removed or that DataVec throws on."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Node, Operand, Value
from nd4j2onnx.recipes.datavec import cells
from nd4j2onnx.recipes.datavec.cells import DTYPES, Cell, both
from nd4j2onnx.recipes.datavec.columns import Column, Columns
from nd4j2onnx.recipes.datavec.saved import Saved, as_integer, as_real
from nd4j2onnx.table.arguments import REQUIRED, Argument
from nd4j2onnx.table.datavec import DATAVEC_PREFIX, DataVecAlias
from nd4j2onnx.table.entry import Entry
from nd4j2onnx.table.table import Table

_NOUNS = {"double": "number", "float": "number", "int": "int", "long": "long", "bool": "BooleanWritable"}


@dataclass(frozen=True)
class Removal:
    """The rows that a filter removes."""

    rows: Value
    # Whether it only asks if a cell is valid, which says nothing of a label that the model is not given.
    checks_validity: bool = False


@dataclass(frozen=True)
class Failure:
    """The rows that DataVec throws on, unless an earlier filter has removed them."""

    rows: Value
    reason: str


@dataclass
class Process:
    document: Saved
    table: Table
    # Whether it is of 0.9.1, which neither reads 0x as the start of a number nor trims a time's text.
    is_early: bool
    columns: Columns = field(default_factory=Columns)
    events: list[Removal | Failure] = field(default_factory=list)
    # The inputs that a step expects to be dirty: invalid, empty or missing.
    doubted: set[str] = field(default_factory=set)
    # The row numbers. They get their producer once it is known which inputs the model has.
    rows: Value = field(default_factory=Value)
    # The step that is being converted, for messages and for the names of nodes.
    place: str = ""
    # The rows in which DataVec gets as far as the present condition, or None for all.
    reached: Value | None = None

    def entry(self, saved: Saved) -> Entry:
        entry = self.table.get(DATAVEC_PREFIX + saved.kind)
        if entry is None:
            raise ConversionError(
                f"the converter does not know the DataVec class {saved.kind!r}",
                remedy="Describe it in a schema of your own (--schemas), under the key `datavec`.",
            )
        if entry.unsupported:
            raise ConversionError(
                f"it does not convert: {entry.unsupported}",
                remedy="Keep the steps up to this one in the application, and save the later ones as a process alone.",
            )
        return entry

    def apply_many(self, saved: Saved, count: int, /, *inputs: Operand, **args: Any) -> list[Value]:
        """The results of the entry that stands for the object's class."""
        node = Node(self.table.graph_name(self.entry(saved)), list(inputs), args, name=self.place)
        return [node.add_output() for _ in range(count)]

    def apply(self, saved: Saved, /, *inputs: Operand, **args: Any) -> Value:
        return self.apply_many(saved, 1, *inputs, **args)[0]

    def apply_alias(self, saved: Saved, alias: DataVecAlias) -> tuple[Value, list[Column]]:
        """The result of an entry that says for itself which columns it reads, and those columns."""
        read = [
            (self.columns[name], view)
            for key, view in alias.reads.items()
            for name in (saved.texts(key) if isinstance(saved.raw(key), list) else [saved.text(key)])
        ]
        if not read:
            raise ConversionError("it names no column", remedy="Leave that step out.")
        given = [each for each in self.entry(saved).args.values() if saved.has(each.name) or each.default is REQUIRED]
        args = {each.name: _argument(saved, each) for each in given}
        saved.skip(alias.ignores)
        inputs = [self.read(column, view) for column, view in read]
        result, *thrown = self.apply_many(saved, 2 if alias.throws else 1, *inputs, **args)
        for rows in thrown:
            self.fail(rows, f"{read[0][0].name}: {alias.throws}")
        result.dtype = "bool" if alias.gives == "condition" else None
        return result, [column for column, _ in read]

    def read(self, column: Column, view: str) -> Value:
        """The cells as Writable's toDouble, toString and so on give them."""

        def convert(kind: str, value: Value) -> Value:
            result, thrown = self.converted(kind, value, view)
            if thrown is not None:
                self.fail(both(thrown, column.cell.parts[kind].rows), f"{column.name}: it is no {_NOUNS[view]}")
            return result

        return column.cell.merged(convert)

    def converted(self, kind: str, value: Value, view: str) -> tuple[Value, Value | None]:
        result, thrown = cells.converted(kind, value, view, self.rows, hexadecimal=not self.is_early)
        if result.producer and not result.producer.name:
            result.producer.name = self.place
        return result, thrown

    def filled(self, scalar: Any, kind: str) -> Value:
        return cells.filled(scalar, DTYPES[kind], self.rows)

    def constant(self, kind: str, scalar: Any) -> Cell:
        return cells.cell_of(kind, self.filled(scalar, kind))

    def doubt(self, column: Column) -> None:
        if column.cell.origin is not None:
            self.doubted.add(column.cell.origin)

    def fail(self, rows: Value, reason: str) -> None:
        self.events.append(Failure(both(rows, self.reached), f"{self.place}, column {reason}"))

    @contextmanager
    def only_in(self, rows: Value | None) -> Iterator[None]:
        outer = self.reached
        self.reached = outer if rows is None else both(rows, outer)
        yield
        self.reached = outer


def _argument(saved: Saved, argument: Argument) -> Any:
    name = argument.name
    match argument.type:
        case "bool":
            return saved.flag(name)
        case "int":
            return saved.integer(name)
        case "float" | "number":
            return saved.real(name)
        case "ints":
            return [as_integer(item, name) for item in saved.items(name)]
        case "floats":
            return [as_real(item, name) for item in saved.items(name)]
        case "any" if isinstance(saved.raw(name), dict):
            return saved.pairs(name)
        case "any" if isinstance(saved.raw(name), list):
            return saved.texts(name)
    return saved.text(name)
