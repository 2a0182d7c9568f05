"""Changes that keep a file well-formed, so that odd values get past the parsers. Each gives None if it cannot."""

import copy
import functools
import io
import json
import math
import re
import struct
import zipfile

from google.protobuf import text_format

from nd4j2onnx import ConversionError
from nd4j2onnx.readers.samediff.flatbuffers import FlatTable
from nd4j2onnx.readers.tensorflow import messages
from nd4j2onnx.readers.tensorflow.saved.index import read_index
from nd4j2onnx.table.table import builtin_table
from tests.support import bundles

INTEGERS = [0, 0, 1, 1, 2, 3, 4, 5, 7, -1, -1, -2, -5, 40, 1000, 10**5, 10**6, 10**9, 2**31 - 1, -(2**31)]
LONGS = [*INTEGERS, 2**40, 2**63 - 1, -(2**63)]
FLOATS = [0.0, 1.0, -1.0, 0.5, 2.0, 1e-40, 1e9, 1e30, math.inf, -math.inf, math.nan]
NUMBERS = {"q": LONGS, "i": INTEGERS, "d": [*FLOATS, 1e300], "f": FLOATS, "?": [False, True], "b": range(18)}
OPS = [name for name, record in builtin_table().records.items() if not record.written.get("internal")]
TENSORFLOW_OPS = [name.removeprefix("tf.") for name in builtin_table().owners if name.startswith("tf.")]


def varied(items, choices, chance):
    """The list with an entry changed, added or dropped."""
    items, kind = list(items), chance.random()
    if not items or kind < 0.2:
        items.insert(chance.randint(0, len(items)), chance.choice(choices))
    elif kind < 0.4:
        del items[chance.randrange(len(items)) : None if kind < 0.25 else chance.randint(1, len(items))]
    else:
        items[chance.randrange(len(items))] = chance.choice(choices)
    return items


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
    try:
        root = FlatTable.root(memoryview(data))
        variables, nodes = root.tables(1), root.tables(2)
        for _ in range(chance.choice([1, 1, 2, 3])):
            if chance.random() < 0.5:
                _flat_node(editor, chance.choice(nodes), variables, chance)
            else:
                _flat_variable(editor, chance.choice(variables), chance)
    except (ConversionError, IndexError, struct.error, OverflowError):
        return None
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


def graphdef(data, chance, *, text=False):
    try:
        graph = messages.parse(memoryview(data), "Graph", "GraphDef")
        nodes = chance.choice([graph.node, graph.node, *(function.node_def for function in graph.library.function)])
        for _ in range(chance.choice([1, 1, 2, 3])):
            _node_def(chance.choice(nodes), nodes, chance)
    except (ConversionError, IndexError, struct.error, ValueError):
        return None
    return text_format.MessageToBytes(graph) if text else graph.SerializeToString()


def saved_model(data, chance):
    """Changes the graph, the index or another file. The checksums are made to fit, so that the change is read."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            files = {name: archive.read(name) for name in archive.namelist()}
        name = chance.choice([*files, *(name for name in files if name.endswith((".pb", ".meta", ".index")))])
        if name.endswith(".index"):
            files[name] = _bundle_index(files[name], chance)
        elif name.endswith((".pb", ".meta")):
            files[name] = _meta_graph(files[name], "SavedModel" if name.endswith(".pb") else "MetaGraph", chance)
        else:
            files[name] = bytes(varied(files[name], b"\0\n\r;-1\xff", chance))
    except (ConversionError, IndexError, struct.error, ValueError, zipfile.BadZipFile):
        return None
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def _meta_graph(data, kind, chance):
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


def _bundle_index(data, chance):
    entries = read_index(memoryview(data), "")
    key = chance.choice(list(entries))
    if chance.random() < 0.3:
        content = bundles.block(sorted(entries.items()))
        return bundles.index_of([(key, bytes(varied(content, range(256), chance)))], snappy=chance.random() < 0.5)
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


def _places(document):
    found = [(document, key) for key in (document if isinstance(document, dict) else range(len(document)))]
    for parent, key in found:  # grows while it is walked
        if isinstance(child := parent[key], dict | list):
            found += [(child, key) for key in (child if isinstance(child, dict) else range(len(child)))]
    return found


def json_mutator(seeds):
    """Changes a field to an odd value, or to what the same field holds in another seed."""

    @functools.cache
    def values_by_field():
        values = {}
        for parent, key in (place for seed in seeds() for place in _places(json.loads(seed))):
            values.setdefault(key, {})[repr(parent[key])] = parent[key]
        return {key: list(found.values()) for key, found in values.items()}

    def mutate(data, chance):
        try:
            places = _places(document := json.loads(data))
            parent, key = chance.choice([chance.choice(places) for _ in range(3)])
        except (ValueError, TypeError, IndexError, RecursionError):
            return None
        counts = [(each, name) for each, name in places if type(each[name]) is int]
        kind = chance.random()
        if kind < 0.35 and counts:
            parent, key = chance.choice(counts)
            parent[key] = chance.choice(LONGS)
        elif kind < 0.8:
            parent[key] = copy.deepcopy(chance.choice(values_by_field().get(key, [None])))
        elif kind < 0.87:
            del parent[key]
        else:
            parent[key] = chance.choice([None, True, "", "x", [], {}, [[]], [parent[key]] * 2, *FLOATS])
        return json.dumps(document).encode()

    return mutate


_TOKEN = re.compile(rb"\w+(?:\.\d+)?|\*\*|//|[-+*/%@<>]")
_ODD_TOKENS = b"0 1 -1 1000000000 1e400 nan None True [] [[]] 'a' [0]*1000000 x[9] * ** // % @ [1.5] ~ &a *a".split()


def tokens(data, chance):
    """Swaps a word, a number or an operator of a text for another."""
    if not (found := list(_TOKEN.finditer(data, max(data.find(b"inputs"), 0)))):
        return None
    place = chance.choice(found)
    word = chance.choice(_ODD_TOKENS) if chance.random() < 0.5 else chance.choice(found)[0]
    return data[: place.start()] + word + data[place.end() :]


def java_stream(data, chance):
    """Swaps two names of fields or classes, or points a reference elsewhere, so that values have the wrong class."""
    names = [m for m in re.finditer(rb"(?s)\0(.)(?=([\w.$]+))", data) if 0 < m[1][0] <= len(m[2])]
    spans = [(match.start(), match.end() + match[1][0]) for match in names]
    references = [match.start() for match in re.finditer(rb"\x71\0\x7e", data)]
    if len(spans) < 2 or not references:
        return None
    kind = chance.random()
    if kind < 0.4:
        at = chance.choice(references)
        value = chance.choice([b"\x70", b"\x71" + struct.pack(">i", 0x7E0000 + chance.randrange(len(spans)))])
        return data[:at] + value + data[at + 5 :]
    # Neighbours are mostly fields of one class.
    first = chance.randrange(len(spans) - 1)
    last = len(spans) - 1 if kind < 0.6 else min(first + 8, len(spans) - 1)
    (a, b), (c, d) = spans[first], spans[chance.randint(first + 1, last)]
    return data[:a] + data[c:d] + data[b:c] + data[a:b] + data[d:]
