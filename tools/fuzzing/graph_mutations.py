"""Changes that keep a SameDiff or TensorFlow file well-formed, so that odd values get past its parser."""

import math
import struct

from fuzzing.mutations import FLOATS, INTEGERS, LONGS, raw, varied

from nd4j2onnx.readers.samediff.flatbuffers import FlatTable
from nd4j2onnx.readers.tensorflow import messages
from nd4j2onnx.readers.tensorflow.saved.index import read_index
from nd4j2onnx.table.table import builtin_table
from tests.support import bundles

NUMBERS = {"q": LONGS, "i": INTEGERS, "d": [*FLOATS, 1e300], "f": FLOATS, "?": [False, True], "b": range(18)}
OPS = [name for name, record in builtin_table().records.items() if not record.written.get("internal")]
TENSORFLOW_OPS = [name.removeprefix("tf.") for name in builtin_table().owners if name.startswith("tf.")]


class FlatEditor:
    """Offsets point forwards, so a field gets new content by pointing at the end of the file."""

    def __init__(self, data):
        self.data = bytearray(data)

    def put(self, table, slot, code, items):
        if field := table._field(slot):
            self.data += bytes(-len(self.data) % 4)
            struct.pack_into("<I", self.data, field, len(self.data) - field)
            self.data += struct.pack(f"<I{len(items)}{code}", len(items), *items)

    def put_number(self, table, slot, code, number):
        if field := table._field(slot):
            struct.pack_into(f"<{code}", self.data, field, number)

    def put_array(self, table, shape, code, items):
        strides = [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]
        self.put(table, 0, "q", [len(shape), *shape, *strides, 0, 1, 99])
        self.put(table, 1, "B", struct.pack(f"{'>' if table.number(3, 'b') else '<'}{len(items)}{code}", *items))


def samediff(data, chance):
    editor = FlatEditor(data)
    root = FlatTable.root(memoryview(data))
    variables, nodes = root.tables(1), root.tables(2)
    for _ in range(chance.choice([1, 1, 2, 3])):
        if chance.random() < 0.5:
            _flat_node(editor, chance.choice(nodes), variables, chance)
        else:
            _flat_variable(editor, chance.choice(variables), chance)
    return bytes(editor.data)


def _flat_node(editor, node, variables, chance):
    kind = chance.random()
    if kind < 0.7:
        lists = [(9, "q")] * 3 + [(8, "d"), (10, "?"), (11, "i"), (22, "b")]
        slot, code = chance.choice([each for each in lists if node.numbers(*each)] or lists)
        editor.put(node, slot, code, varied(node.numbers(slot, code), NUMBERS[code], chance))
    elif kind < 0.8:
        editor.put(node, 16, "B", chance.choice(OPS).encode())
    elif kind < 0.9 and (other := chance.choice(variables).table(0)):
        pair = chance.choice(node.tables(6))
        editor.put_number(pair, 0, "i", other.number(0, "i"))
        editor.put_number(pair, 1, "i", other.number(1, "i"))
    elif field := node._field(slot := chance.choice([6, 15])):
        struct.pack_into("<I", editor.data, node._follow(field), chance.randrange(len(node._elements(slot)) or 1))


def _flat_variable(editor, variable, chance):
    array = variable.table(4)
    if chance.random() < 0.2:
        editor.put_number(array or variable, 2, "b", chance.choice([*NUMBERS["b"], 50]))
    elif array is None:
        editor.put(variable, 3, "q", varied(variable.numbers(3, "q"), LONGS, chance))
    elif code := {5: "f", 6: "d", 9: "i", 10: "q"}.get(array.number(2, "b")):
        info, payload = array.numbers(0, "q"), bytes(array.raw(1))
        stored = struct.iter_unpack(f"{'>' if array.number(3, 'b') else '<'}{code}", payload)
        shape, items = _array(info[1 : 1 + info[0]], [item for (item,) in stored], NUMBERS[code], chance)
        editor.put_array(array, shape, code, items)


def _array(shape, items, choices, chance):
    if len(items) < 16 and chance.random() < 0.7:
        changed = varied(items, choices, chance)
        return shape if len(changed) == len(items) else [len(changed)], changed
    shape = varied(shape, [0, 1, 1, 2, 3, 5], chance)
    return shape, [(items or [1])[at % (len(items) or 1)] for at in range(min(math.prod(shape), 4096))]


def graphdef(data, chance):
    graph = messages.parse(memoryview(data), "Graph", "GraphDef")
    nodes = chance.choice([graph.node, graph.node, *(function.node_def for function in graph.library.function)])
    for _ in range(chance.choice([1, 1, 2, 3])):
        _node_def(chance.choice(nodes), nodes, chance)
    return graph.SerializeToString()


def meta_graph(data, chance, *, kind):
    whole = messages.parse_binary(data, kind, kind)
    meta = whole.meta_graphs[0] if kind == "SavedModel" else whole
    graph = meta.graph_def
    for _ in range(chance.choice([1, 1, 2, 3])):
        nodes = chance.choice([graph.node, graph.node, *(function.node_def for function in graph.library.function)])
        node, change = chance.choice(nodes), chance.random()
        if change < 0.15:
            node.op = chance.choice([each.name for each in meta.meta_info_def.stripped_op_list.op])
        elif change < 0.25:
            signature = chance.choice(meta.signature_def).value
            _any_field(chance.choice([*signature.inputs, *signature.outputs]), [each.name for each in nodes], chance)
        elif change < 0.3:
            _any_field(chance.choice(graph.library.function), [each.name for each in nodes], chance)
        else:
            _node_def(node, nodes, chance)
    return whole.SerializeToString()


def bundle_index(data, chance):
    entries = read_index(memoryview(data), "")
    key = chance.choice(list(entries))
    if chance.random() < 0.3:
        content = bundles.block(sorted(entries.items()))
        return bundles.index_of([(key, raw(content, chance))], snappy=chance.random() < 0.5)
    entry = messages.parse_binary(entries[key], "BundleEntry" if key else "BundleHeader", "index")
    _any_field(entry, [""], chance)
    return bundles.index(entries | {key: entry.SerializeToString()}, chance.choice([1, 100]))


def _any_field(message, texts, chance):
    field = chance.choice(message.DESCRIPTOR.fields)
    value = getattr(message, field.name)
    if chance.random() < 0.2:
        message.ClearField(field.name)
    elif field.message_type:
        _any_field(value if hasattr(value, "DESCRIPTOR") else chance.choice(value), texts, chance)
    elif isinstance(value, str | int):
        setattr(message, field.name, chance.choice(texts if isinstance(value, str) else LONGS))


def _node_def(node, nodes, chance):
    kind = chance.random()
    if kind < 0.1:
        node.op = chance.choice(TENSORFLOW_OPS)
    elif kind < 0.25 or not node.attr:
        node.input[:] = varied(node.input, [name for each in nodes for name in (each.name, *each.input)], chance)
    elif kind < 0.3:
        del node.attr[chance.randrange(len(node.attr))]
    else:
        telling = [entry for entry in node.attr if not entry.value.HasField("type")]
        _attribute(chance.choice(telling if telling and kind < 0.9 else node.attr).value, chance)


def _attribute(value, chance):
    kind = value.WhichOneof("value") if chance.random() < 0.9 else chance.choice(["i", "f", "s", "list", "shape"])
    words = [b"", b"SAME", b"VALID", b"EXPLICIT", b"NCHW", b"NHWC", b"NCDHW", b"REFLECT", b"ij,jk->ik", b"ii->i"]
    if choices := {"i": LONGS, "f": FLOATS, "b": [False, True], "type": range(25), "s": words}.get(kind):
        setattr(value, kind, chance.choice(choices))
    elif kind == "list":
        value.list.i[:] = varied(value.list.i, LONGS, chance)
    elif kind == "shape":
        _set_shape(value.shape, varied([dim.size for dim in value.shape.dim], LONGS, chance))
    elif kind == "tensor":
        _tensor(value.tensor, chance)


def _tensor(tensor, chance):
    shape = [dim.size for dim in tensor.tensor_shape.dim]
    code, field = {1: ("f", "float_val"), 3: ("i", "int_val"), 9: ("q", "int64_val")}.get(tensor.dtype, (None, None))
    if code and chance.random() < 0.9:
        items = [item for (item,) in struct.iter_unpack(f"<{code}", tensor.tensor_content)] or getattr(tensor, field)
        shape, getattr(tensor, field)[:] = _array(shape, list(items), NUMBERS[code], chance)
    else:
        shape = varied(shape, LONGS, chance)
    tensor.tensor_content = b""
    _set_shape(tensor.tensor_shape, shape)


def _set_shape(shape, sizes):
    shape.SetInParent()
    del shape.dim[:]
    for size in sizes:
        shape.dim.add(size=size)
