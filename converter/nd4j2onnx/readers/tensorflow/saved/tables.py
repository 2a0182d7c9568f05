"""What a lookup table holds once the model is loaded, and its lookups as ops on those constants."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable

import numpy as np

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Array, Value, constant
from nd4j2onnx.readers.tensorflow.messages import DAMAGED, Message
from nd4j2onnx.readers.tensorflow.ops import Op
from nd4j2onnx.readers.tensorflow.saved.handles import LookupTable
from nd4j2onnx.readers.tensorflow.tensors import decoded, dtype_name, stored_dtype, stored_shape

_CHANGE = re.compile(r"(LookupTable(Import|Insert|Remove)|InitializeTable(FromTextFile|FromDataset)?)(V2)?")
_WHOLE_LINE, _LINE_NUMBER = -2, -1
_FROM_CONSTANTS = "Build the table from constants or from a text file."


def is_change(op: Op) -> bool:
    return _CHANGE.fullmatch(op.op) is not None


def only_looks(op: Op) -> bool:
    return op.op.removesuffix("V2") in ("LookupTableFind", "LookupTableSize", "LookupTableExport")


class Tables:
    def __init__(
        self, array_of: Callable[[Value], Array | None], file_of: Callable[[Value], tuple[str, memoryview]]
    ) -> None:
        self._array_of, self._file_of = array_of, file_of
        self._contents: dict[LookupTable, tuple[Value, Value] | ConversionError] = {}

    def rewrite_lookup(self, op: Op, table: LookupTable) -> None:
        kind = op.op.removesuffix("V2")
        if kind in ("LookupTableFind", "LookupTableSize"):
            keys, values = self._filled(table)
            if kind == "LookupTableFind":
                op.become(op.op, [*op.operands[1:], keys, values, *self._places(keys)])
                op.entry = "find_in_table"
            else:
                op.become(op.op, [keys])
                op.entry = "size"
        elif kind == "LookupTableExport":
            raise ConversionError("it lists a lookup table, in an order that TensorFlow leaves to chance")

    def _places(self, keys: Value) -> list[Value]:
        """A rule could count the keys too, but so long a range is not folded into a constant."""
        known = self._array_of(keys)
        return [] if known is None else [constant(np.arange(known.size, dtype=np.int64))]

    def _filled(self, table: LookupTable) -> tuple[Value, Value]:
        if table not in self._contents:
            try:
                self._contents[table] = self._read(table)
            except ConversionError as error:
                self._contents[table] = error
        contents = self._contents[table]
        if isinstance(contents, ConversionError):
            raise contents
        return contents

    def _read(self, table: LookupTable) -> tuple[Value, Value]:
        name = table.declaration.name
        if table.problem or not table.fillers:
            raise table.problem or ConversionError(
                f"nothing fills the lookup table {name!r} when the model is loaded",
                remedy="Export the model with its tables' initialiser, as in main_op=tf.tables_initializer().",
            )
        is_static = "Mutable" not in table.declaration.op
        # An import replaces all that was there. A static table keeps its first contents.
        last = max((at for at, (op, _) in enumerate(table.fillers) if "Insert" not in op.op), default=0)
        fillers = table.fillers[:1] if is_static else table.fillers[last:]
        parts = [self._pairs(op, operands, table) for op, operands in fillers]
        arrays = [array for pair in parts for each in pair if (array := self._array_of(each)) is not None]
        if len(arrays) < 2 * len(parts):
            if is_static:
                # They are computed from constants, which lowering folds.
                return parts[0]
            raise ConversionError(f"the lookup table {name!r} is filled with computed values", remedy=_FROM_CONSTANTS)
        keys, values = self._entries(table, arrays[::2], arrays[1::2])
        return constant(keys, f"{name}/keys"), constant(values, f"{name}/values")

    def _pairs(self, op: Op, operands: list[Value], table: LookupTable) -> tuple[Value, Value]:
        if "FromTextFile" in op.op and len(operands) == 1:
            dtypes = [dtype_name(_attribute(table.declaration, each).type) for each in ("key_dtype", "value_dtype")]
            keys, values = _text_file(op, *self._file_of(operands[0]), dtypes)
            return constant(keys), constant(values)
        if "Remove" in op.op or len(operands) != 2:
            cause = f"the lookup table {table.declaration.name!r} is filled by {op.op}, which is not supported"
            raise ConversionError(cause, remedy=_FROM_CONSTANTS)
        return operands[0], operands[1]

    def _entries(self, table: LookupTable, keys: list[Array], values: list[Array]) -> tuple[Array, Array]:
        """Each key once, with its last value."""
        name, stated = table.declaration.name, table.declaration.attribute("value_shape")
        shape = stored_shape(stated.shape) if stated else []
        free = [self._array_of(each) for each in table.free_keys]
        if any(each is None or each.ndim for each in free):
            raise ConversionError(f"the keys of the lookup table {name!r} are vectors, which is not supported")
        try:
            every_key = np.concatenate([each.reshape(-1) for each in keys])
            every_value = np.concatenate([v.reshape(k.size, *shape) for k, v in zip(keys, values, strict=True)])
        except (ValueError, TypeError):
            raise ConversionError(f"the keys and values of the table {name!r} do not match", remedy=DAMAGED) from None
        places = dict(zip(every_key.tolist(), itertools.count()))
        for each in free:
            places.pop(np.asarray(each).item(), None)
        kept = np.fromiter(places.values(), np.int64, len(places))
        return every_key[kept], every_value[kept]


def _attribute(op: Op, name: str) -> Message:
    if (attribute := op.attribute(name)) is None:
        raise ConversionError(f"{op.name!r} lacks its attribute {name}", remedy=DAMAGED)
    return attribute


def _text_file(op: Op, name: str, content: memoryview, dtypes: list[str]) -> list[Array]:
    """The keys and the values, read as TensorFlow reads them: it drops each carriage return, and nothing else."""
    count, offset = (each.i if (each := op.attribute(key)) else 0 for key in ("vocab_size", "offset"))
    delimiter = each.s if (each := op.attribute("delimiter")) else b"\t"
    text = bytes(content).replace(b"\r", b"")
    lines = text.removesuffix(b"\n").split(b"\n") if text else []
    if len(lines) < count:
        raise ConversionError(f"{name!r} has {len(lines):,} lines, and its table needs {count:,}", remedy=DAMAGED)
    lines = lines[:count] if count > 0 else lines
    if b"" in lines:
        raise ConversionError(f"line {lines.index(b'') + 1} of {name!r} is empty, which TensorFlow refuses too")
    columns = []
    for index, dtype in zip((_attribute(op, "key_index").i, _attribute(op, "value_index").i), dtypes, strict=True):
        try:
            if index == _LINE_NUMBER:
                columns.append(np.arange(len(lines), dtype=np.int64) + offset)
            else:
                cells = lines if index == _WHOLE_LINE else [line.split(delimiter)[index] for line in lines]
                columns.append(_parsed(cells, dtype))
        except (IndexError, ValueError, OverflowError):
            raise ConversionError(
                f"a line of {name!r} lacks the {dtype} that its table reads", remedy=DAMAGED
            ) from None
    return columns


def _parsed(cells: list[bytes], dtype: str) -> Array:
    if dtype == "string":
        return decoded(cells)
    return np.array(list(map(float if "float" in dtype else int, cells)), stored_dtype(dtype))
