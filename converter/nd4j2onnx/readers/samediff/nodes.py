"""A FlatNode as an op of the table, with its arguments bound by name."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Node, Value
from nd4j2onnx.readers.samediff.arrays import read_array
from nd4j2onnx.readers.samediff.flatbuffers import FlatTable
from nd4j2onnx.table.arguments import StoredArguments, bind
from nd4j2onnx.table.entry import Entry
from nd4j2onnx.table.table import Table

ID, NAME, OP_TYPE, OP_NUM, PROPERTIES, INPUTS, OUTPUT_NAMES, OP_NAME, SCALAR = 0, 1, 2, 3, 4, 6, 15, 16, 18
CONTROL_DEPS, VARIABLE_CONTROL_DEPS, STRING_ARGS = 19, 20, 23
_NUMBER_LISTS = {"tArgs": (8, "d"), "iArgs": (9, "q"), "bArgs": (10, "?"), "dimensions": (11, "i"), "dArgs": (22, "b")}
_FAMILIES = {
    0: "transform_float",
    1: "transform_same",
    2: "transform_bool",
    3: "transform_strict",
    4: "transform_any",
    5: "reduce_float",
    6: "reduce_same",
    7: "reduce_long",
    8: "reduce_bool",
    9: "index_reduce",
    10: "scalar",
    11: "scalar_bool",
    12: "broadcast",
    13: "broadcast_bool",
    14: "pairwise",
    15: "pairwise_bool",
    16: "reduce3",
    17: "summary_stats",
    20: "random",
    21: "custom",
    119: "logic",
}
FRAME_OPS = {30: "switch", 60: "merge", 70: "loop_cond", 80: "next_iteration", 90: "exit", 100: "enter"}


def family_of(flat: FlatTable) -> str:
    code = flat.number(OP_TYPE, "b")
    return _FAMILIES.get(code, f"family {code}")


def op_name(flat: FlatTable, table: Table) -> str:
    """Family and opNum collide, so they decide only where a file has no name and they fit one op."""
    if name := flat.text(OP_NAME):
        return name
    family, number = family_of(flat), flat.number(OP_NUM, "q")
    if family == "logic" and number in FRAME_OPS:
        return FRAME_OPS[number]
    fitting = [name for name, record in table.records.items() if record.written.get("ids", {}).get(family) == number]
    return fitting[0] if len(fitting) == 1 else f"{family} {number}"


def bind_node(node: Node, flat: FlatTable, inputs: Sequence[Value], table: Table, release: str | None) -> None:
    """Give the node its inputs and args, or the problem that stops it from converting."""
    node.inputs = list(inputs)
    if node.op in FRAME_OPS.values():
        if node.op == "enter":
            node.args["frame"] = str(_properties(flat).get("frameName") or "".join(flat.texts(STRING_ARGS)))
        return
    entry = table.get(node.op)
    if entry is None or entry.internal:
        node.problem = ConversionError("the converter does not know this op")
        return
    node.op = table.graph_name(entry)
    if _reduces_nothing(flat, inputs):
        node.op, node.inputs = "identity", [inputs[0]]
        return
    if entry.unsupported:
        return
    try:
        node.inputs, node.args = bind(entry.args.values(), entry.ignores, _stored(node, flat, entry, release))
    except ConversionError as problem:
        node.problem = problem
    # A custom op writes into an array of the declared dtype. A legacy op chooses its own, and a list has none.
    if family_of(flat) != "custom" or entry.role == "carrier":
        for output in node.outputs:
            output.dtype = None


def _reduces_nothing(flat: FlatTable, inputs: Sequence[Value]) -> bool:
    """SameDiff's session copies the input of a legacy reduction whose axes are an empty array, without running it."""
    is_reduction = family_of(flat) in ("reduce_float", "reduce_same", "reduce_long", "reduce_bool", "summary_stats")
    return is_reduction and len(inputs) == 2 and inputs[1].array is not None and inputs[1].array.size == 0


def _stored(node: Node, flat: FlatTable, entry: Entry, release: str | None) -> StoredArguments:
    lists: dict[str, Sequence[Any]] = {name: flat.numbers(*place) for name, place in _NUMBER_LISTS.items()}
    lists |= {"sArgs": flat.texts(STRING_ARGS), "inputs": node.inputs}
    if scalar := flat.table(SCALAR):
        lists["scalar"] = read_array(scalar).reshape(-1).tolist()
    needs_properties = any(source.place == "props" for arg in entry.args.values() for source in arg.sources)
    facts = {
        "family": family_of(flat),
        "declared": node.outputs[0].dtype if node.outputs else None,
        "outputs": len(node.outputs),
        "release": release,
    }
    return StoredArguments(lists, _properties(flat) if needs_properties else {}, facts)


def _properties(flat: FlatTable) -> dict[str, Any]:
    properties = {}
    for each in flat.tables(PROPERTIES):
        values = each.numbers(1, "i") or each.numbers(2, "q") or each.numbers(3, "d") or each.numbers(5, "?")
        values = values or each.texts(6) or [read_array(array).tolist() for array in each.tables(4)]
        if values:
            properties[each.text(0)] = values[0] if len(values) == 1 and not each.numbers(7, "i") else values
    return properties
