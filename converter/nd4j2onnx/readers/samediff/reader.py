"""A FlatGraph as a graph of ND4J ops."""

from __future__ import annotations

from nd4j2onnx.errors import ConversionError, located
from nd4j2onnx.graph import Graph, Node, Part, Value, constant
from nd4j2onnx.options import Options, release_named
from nd4j2onnx.readers.list_order import has_lists, order_list_ops
from nd4j2onnx.readers.samediff import nodes as flat_node
from nd4j2onnx.readers.samediff.arrays import dtype_name, read_array
from nd4j2onnx.readers.samediff.dialect import SAMEDIFF
from nd4j2onnx.readers.samediff.flatbuffers import FlatTable, damaged
from nd4j2onnx.readers.samediff.predictions import choose_outputs
from nd4j2onnx.table.arguments import DTYPES
from nd4j2onnx.table.table import Table

_VARIABLES, _NODES, _LOSS_VARIABLES, _TRAINING_CONFIG, _LAST_GRAPH_SLOT = 1, 2, 6, 7, 9
_ID, _NAME, _DTYPE, _SHAPE, _ARRAY, _KIND, _CONTROL_DEPS = 0, 1, 2, 3, 4, 6, 7
_TRAINABLE, _CONSTANT, _OP_OUTPUT, _PLACEHOLDER = range(4)
_BEFORE_M2 = ("1.0.0-beta4", "1.0.0-beta5", "1.0.0-beta6", "1.0.0-beta7", "1.0.0-M1", "1.0.0-M1.1")
_FROM_M2 = ("1.0.0-M2", "1.0.0-M2.1")

Id = tuple[int, int]


def read_graph(data: memoryview, training_config: bytes, options: Options, table: Table) -> Graph:
    root = FlatTable.root(data)
    flat_nodes = root.tables(_NODES)
    if _uses_slot_after(_LAST_GRAPH_SLOT, [root]) or _uses_slot_after(flat_node.STRING_ARGS, flat_nodes):
        raise ConversionError(
            "the SameDiff file has fields that no release up to 1.0.0-M2.1 writes",
            remedy="Save the graph with a released ND4J.",
        )
    graph = Graph("SameDiff")
    by_id = _read_variables(root, graph, options)
    release = _tell_release(flat_nodes, graph, options)
    nodes = [_read_node(flat, graph, by_id, table, release) for flat in flat_nodes]
    if not graph.named:
        raise ConversionError("the SameDiff graph is empty", remedy="Save the graph after building it.")
    has_frames = any(node.op in flat_node.FRAME_OPS.values() for node in nodes)
    after = _control_inputs(root, nodes, graph) if has_frames or has_lists(nodes, SAMEDIFF) else {}
    order_list_ops(nodes, _of_nodes(after), table, SAMEDIFF)
    names, left_out = choose_outputs(
        graph, nodes, root.texts(_LOSS_VARIABLES), training_config or bytes(root.raw(_TRAINING_CONFIG)), table
    )
    graph.parts = [Part(node.name, node.op, _parameter_count(node)) for node in nodes]
    graph.outputs = [graph.named[name] for name in names]
    if has_frames:
        from nd4j2onnx.readers import frames

        frames.structure(graph, _with_tied_constants(after), SAMEDIFF)
    if options.outputs is None:
        graph.notes.append(
            f"Kept the predictions and left out the training parts ({left_out}); --outputs chooses others."
            if left_out
            else "The file names no outputs, so the values that nothing uses were chosen; --outputs chooses others."
        )
    return graph


def _uses_slot_after(last: int, tables: list[FlatTable]) -> bool:
    return any(slot > last for each in tables for slot in each.slots())


def _id(pair: FlatTable | None) -> Id:
    if pair is None:
        raise damaged("a variable has no id")
    return pair.number(0, "i"), pair.number(1, "i")


def _read_variables(root: FlatTable, graph: Graph, options: Options) -> dict[Id, Value]:
    by_id: dict[Id, Value] = {}
    for flat in root.tables(_VARIABLES):
        name, key = flat.text(_NAME), _id(flat.table(_ID))
        if not name or name in graph.named or key in by_id:
            raise damaged(f"the variable {name!r} has no name and id of its own")
        with located(node=name):
            by_id[key] = graph.named[name] = _read_variable(flat, name, graph, options)
    return by_id


def _read_variable(flat: FlatTable, name: str, graph: Graph, options: Options) -> Value:
    kind = flat.number(_KIND, "b")
    if kind == _PLACEHOLDER:
        shape = tuple(size if size >= 0 else None for size in flat.numbers(_SHAPE, "q"))
        graph.inputs.append(
            Value(name, dtype_name(flat.number(_DTYPE, "b")), shape if _SHAPE in flat.slots() else None)
        )
        if graph.inputs[-1].shape == () and name not in (options.input_shapes or {}):
            graph.notes.append(
                f"The input {name} is declared without axes, so it is a scalar; --input-shape overrules that."
            )
        return graph.inputs[-1]
    if kind in (_TRAINABLE, _CONSTANT) and (array := flat.table(_ARRAY)):
        try:
            value = constant(read_array(array), name)
        except ConversionError as problem:
            # Old files hold messages for assertions in a layout of their own, and no result needs them.
            if DTYPES.get(array.number(_DTYPE, "b")) != "string":
                raise
            return Node("identity", [], name=name, problem=problem).add_output(name)
        value.trainable = kind == _TRAINABLE and "float" in str(value.dtype)
        return value
    return Value(name, DTYPES.get(flat.number(_DTYPE, "b")))


def _tell_release(flat_nodes: list[FlatTable], graph: Graph, options: Options) -> str:
    """The release whose values the ops follow."""
    has_strings = any(flat_node.STRING_ARGS in flat.slots() for flat in flat_nodes)
    graph.releases = list(_FROM_M2 if has_strings else _BEFORE_M2)
    graph.evidence = [f"Its nodes have {'' if has_strings else 'no '}string arguments, which came with 1.0.0-M2."]
    if options.saved_by is None:
        return "1.0.0-M2.1" if has_strings else "1.0.0-beta7"
    possible = graph.releases if flat_nodes else [*_BEFORE_M2, *_FROM_M2]
    if (release := release_named(options.saved_by, possible)) is None:
        raise ConversionError(
            f"the file cannot be from {options.saved_by!r}",
            remedy=f"For this file --saved-by takes {', '.join(possible)}.",
        )
    graph.releases = [release]
    graph.evidence.append(f"--saved-by names {release}.")
    return release


def _read_node(flat: FlatTable, graph: Graph, by_id: dict[Id, Value], table: Table, release: str | None) -> Node:
    node = Node(flat_node.op_name(flat, table), [], name=flat.text(flat_node.NAME))
    with located(node=node.name, op=node.op):
        for name in flat.texts(flat_node.OUTPUT_NAMES):
            output = graph.named.get(name)
            if output is None or output.producer or output.array is not None or output.shape is not None:
                raise damaged(f"its output {name!r} is missing from the variables, or is defined twice")
            output.producer = node
            node.outputs.append(output)
        keys = [_id(pair) for pair in flat.tables(flat_node.INPUTS)]
        if missing := [key for key in keys if key not in by_id]:
            raise damaged(f"its input {missing[0]} is not among the variables")
        flat_node.bind_node(node, flat, [by_id[key] for key in keys], table, release)
    return node


def _control_inputs(root: FlatTable, nodes: list[Node], graph: Graph) -> dict[Node | Value, list[Value]]:
    """What each op, and each constant, waits for."""
    named = {node.name: node.outputs[0] for node in nodes if node.outputs} | graph.named
    after: dict[Node | Value, list[str]] = {
        node: flat.texts(flat_node.CONTROL_DEPS) + flat.texts(flat_node.VARIABLE_CONTROL_DEPS)
        for node, flat in zip(nodes, root.tables(_NODES), strict=True)
    }
    for flat in root.tables(_VARIABLES):
        value = graph.named[flat.text(_NAME)]
        after.setdefault(value.producer or value, []).extend(flat.texts(_CONTROL_DEPS))
    return {key: [named[name] for name in names if name in named] for key, names in after.items() if names}


def _of_nodes(after: dict[Node | Value, list[Value]]) -> dict[Node, list[Value]]:
    return {node: values for node, values in after.items() if isinstance(node, Node)}


def _with_tied_constants(after: dict[Node | Value, list[Value]]) -> dict[Node, list[Value]]:
    """In a graph imported from TensorFlow, control inputs alone tie a constant to its branch or loop."""
    tied = _of_nodes(after)
    for value, waited in after.items():
        if isinstance(value, Value) and value.array is not None:
            stored = constant(value.array, value.name, trainable=value.trainable)
            value.producer = Node("identity", [stored], outputs=[value], name=value.name)
            value.array, value.trainable, tied[value.producer] = None, False, waited
    return tied


def _parameter_count(node: Node) -> int:
    return sum(value.array.size for value in node.operands() if value.trainable and value.array is not None)
