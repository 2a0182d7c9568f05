"""Runs a TransformProcess on a graph's values, from its inputs to the features of the rows that it keeps."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Node, Value, call, schedule
from nd4j2onnx.limits import MAX_TABLE_EVENTS
from nd4j2onnx.recipes.datavec.cells import DTYPES, both, cell_of, negated, refused
from nd4j2onnx.recipes.datavec.columns import KINDS, Column, ColumnType, check_width, read_type
from nd4j2onnx.recipes.datavec.conditions import apply_filter
from nd4j2onnx.recipes.datavec.process import Failure, Process, Removal
from nd4j2onnx.recipes.datavec.saved import SAVE_AGAIN, Saved, names_packages, tagged, untagged
from nd4j2onnx.recipes.datavec.transforms import apply_transform
from nd4j2onnx.table.table import Table

ROWS = "rows"
NUMBERS = ("double", "float", "int", "long")
# The actions that are saved without their class.
_ACTIONS = {
    "convertToSequence": "ConvertToSequence",
    "convertFromSequence": "ConvertFromSequence",
    "calculateSortedRank": "CalculateSortedRank",
}


@dataclass(frozen=True)
class Features:
    value: Value
    width: int
    inputs: list[Value]
    # None without a filter.
    kept: Value | None
    may_fail: bool


def initial_types(document: Saved) -> dict[str, ColumnType]:
    schema = document.child("initialSchema")
    if schema.kind != "Schema":
        raise ConversionError(
            f"it starts from a {schema.kind}, and a table step takes each row by itself",
            remedy="Keep it in the application, and convert the network alone.",
        )
    types = {}
    for saved in (tagged(item, "columns") for item in schema.items("columns")):
        if (name := saved.text("name")) in types:
            raise ConversionError(f"two columns are named {name!r}", remedy="Give one of them another name.")
        with _placed(f"column {name!r}"):
            types[name] = read_type(saved)
            saved.check_read()
    return types


def run_process(document: Saved, table: Table, as_text: Collection[str]) -> tuple[Process, list[Value]]:
    """The process after its last step, and all of its inputs. Those `as_text` are strings, whatever their type."""
    types = initial_types(document)
    process, inputs = Process(document, table, is_early=not names_packages(document)), []
    for name, column_type in types.items():
        column = _input(name, column_type, "text" if name in as_text else KINDS[column_type.name])
        process.columns.append(column)
        inputs += [part.value for part in column.cell.parts.values()]
    for number, item in enumerate(document.items("actionList"), 1):
        with _placed(f"step {number}"):
            key, saved = _action(item)
        process.place = f"step {number} ({saved.kind})"
        with _placed(process.place):
            (apply_filter if key == "filter" else apply_transform)(process, saved)
            saved.check_read()
            if len(process.events) > MAX_TABLE_EVENTS:
                raise ConversionError(f"the process passes the limit of {MAX_TABLE_EVENTS:,} checks of a column")
    return process, inputs


def _input(name: str, column_type: ColumnType, kind: str) -> Column:
    sizes = [size for size in column_type.shape if size != 1] or [1]
    if kind == "bytes" or len(sizes) > 1 or sizes[0] < 1:
        value = refused(f"column {name!r} holds neither numbers, text nor vectors of one length", "Remove the column.")
        return Column(name, column_type, cell_of("text" if kind == "bytes" else kind, value))
    value = Value(name, DTYPES[kind], (ROWS, sizes[0]) if kind == "array" else (ROWS,))
    return Column(name, column_type, replace(cell_of(kind, value, sizes[0]), origin=name))


def _action(item: object) -> tuple[str, Saved]:
    given = {key: value for key, value in item.items() if value is not None} if isinstance(item, dict) else {}
    if len(given) != 1:
        raise ConversionError("it must have one action, such as a transform or a filter", remedy=SAVE_AGAIN)
    ((key, value),) = given.items()
    return key, untagged(value, _ACTIONS[key]) if key in _ACTIONS else tagged(value, key)


@contextmanager
def _placed(place: str) -> Iterator[None]:
    try:
        yield
    except ConversionError as error:
        error.cause = f"{place}: {error.cause}"
        raise


def features_of(process: Process, inputs: Sequence[Value], labels: Collection[str], dtype: str) -> Features:
    process.place = "the features"
    columns = [column for column in process.columns if column.name not in labels]
    if not columns:
        raise ConversionError("it leaves no column for the network", remedy="Check label_column.")
    width = sum(column.cell.width for column in columns)
    check_width(width)
    value = call("join", *(call("as_type", block, to=dtype) for block in _blocks(process, columns)), axis=1)
    of_labels = [part.value for name in labels for part in process.columns[name].cell.parts.values()]
    events, needed = _relevant(process.events, inputs, value, of_labels)
    if not needed:
        raise ConversionError("no input column affects the features", remedy="Check label_column.")
    process.rows.producer = Node("row_numbers", [needed[0]], outputs=[process.rows])
    rows, kept = process.rows, None
    for event in events:
        if isinstance(event, Removal):
            kept = both(negated(event.rows), kept)
        else:
            rows = call("checked_rows", rows, both(event.rows, kept), node=event.reason)
    if kept is None and any(isinstance(event, Removal) for event in process.events):
        kept = process.filled(True, "bool")
    chosen = call("take", rows, call("positions", kept)) if kept else rows
    value = value if chosen is process.rows else call("take", value, chosen)
    return Features(value, width, needed, kept, may_fail=rows is not process.rows)


def _blocks(process: Process, columns: Sequence[Column]) -> Iterator[Value]:
    """The columns as matrices. Those that still lie side by side in a matrix are taken from it together."""

    def shift(pair: tuple[int, Column]) -> object:
        at, cell = pair[0], pair[1].cell
        return (cell.matrix[0], cell.matrix[1] - at) if cell.matrix and "int" in cell.parts else at

    for _, group in itertools.groupby(enumerate(columns), shift):
        (_, first), *others = group
        if first.cell.matrix and others:
            matrix, start = first.cell.matrix
            yield call("narrow", matrix, start, start + 1 + len(others), axis=1)
        elif "array" in first.cell.parts:
            yield process.read(first, "array")
        else:
            _check_numeric(first)
            is_plain = len(first.cell.parts) == 1 and next(iter(first.cell.parts)) in NUMBERS
            view = next(iter(first.cell.parts)) if is_plain else "double"
            yield call("add_axes", process.read(first, view), axes=[1])


def _check_numeric(column: Column) -> None:
    states = column.type.states
    if states and [*column.cell.parts] == ["text"] and not any(map(str.isdigit, "".join(states))):
        raise ConversionError(
            f"the network would be given the categories of column {column.name!r}, which are not numbers",
            remedy="If it is the label, name it in label_column. If not, another process fed the network.",
        )


def _relevant(
    events: Sequence[Removal | Failure], inputs: Sequence[Value], features: Value, labels: Sequence[Value]
) -> tuple[list[Removal | Failure], list[Value]]:
    """The inputs that the features and the filters need, and the events that need no others."""
    conditions = [event.rows for event in events if isinstance(event, Removal) and not event.checks_validity]
    of_labels = _sources(labels) - _sources([features, *conditions])
    left = _without(events, of_labels & set(inputs))
    used = _sources([features, *(event.rows for event in left if isinstance(event, Removal))])
    return _without(left, set(inputs) - used), [value for value in inputs if value in used]


def _sources(values: Sequence[Value]) -> set[Value]:
    return {*values, *(operand for node in schedule(values) for operand in node.operands())}


def _without(events: Sequence[Removal | Failure], absent: Iterable[Value]) -> list[Removal | Failure]:
    lacking = set(absent)
    for node in schedule(event.rows for event in events):
        if not lacking.isdisjoint(node.operands()):
            lacking.update(node.outputs)
    return [event for event in events if event.rows not in lacking]
