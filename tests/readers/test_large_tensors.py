"""Large tensors are kept out of protobuf's parsers. What those parsers make of the whole file is the reference."""

import random
import re
import tracemalloc

import numpy as np
import pytest
from google.protobuf import text_encoding, text_format

import nd4j2onnx
from nd4j2onnx import ConversionError
from nd4j2onnx.readers.tensorflow.large import KEY_FIELD, KEY_NUMBER, LargeValues
from nd4j2onnx.readers.tensorflow.messages import parse, parse_binary
from tests.support import cases
from tests.support.bundles import varint
from tests.support.graphdefs import const, function, node, placeholder

COUNT = 1500
A, B = np.random.default_rng(0).standard_normal((2, COUNT)).astype("<f4")


def sized(number, *pieces):
    content = b"".join(map(bytes, pieces))
    return varint(number << 3 | 2) + varint(len(content)) + content


FLOATS = b"\x08\x01" + sized(2, sized(2, b"\x08" + varint(COUNT)))
ONE_FLOAT = b"\x2d" + np.float32(7).tobytes()


def binary_node(*attribute_values):
    values = (sized(2, each) for each in attribute_values)
    return sized(1, b"c") + sized(2, b"Const") + sized(5, sized(1, b"value"), *values)


def binary_graph(*attribute_values):
    return sized(1, binary_node(*attribute_values))


def tensor(*fields):
    return sized(8, FLOATS, *fields)


def tensors_of(graph):
    nodes = [*graph.node, *(each for body in graph.library.function for each in body.node_def)]
    attributes = [entry.value for each in nodes for entry in each.attr]
    listed = (each for attribute in attributes for each in attribute.list.tensor)
    return [*(attribute.tensor for attribute in attributes if attribute.HasField("tensor")), *listed]


def put_back(graph, large):
    """Returns how many tensors had been kept out."""
    count = 0
    for each in tensors_of(graph):
        for name in each.DESCRIPTOR.fields_by_name:
            if isinstance(values := large.field_of(each, name), np.ndarray):
                assert not getattr(each, name)
                if name == "tensor_content":
                    each.tensor_content = values.tobytes()
                else:
                    getattr(each, name).extend(values.tolist())
                count += 1
        each.ClearField(KEY_FIELD)
    return count


def compare_binary(data):
    """How many tensors were kept out, or None if both refuse the file."""
    large = LargeValues()
    try:
        expected = parse_binary(data, "Graph", "GraphDef")
    except ConversionError:
        with pytest.raises(ConversionError, match="cut off or damaged"):
            parse_binary(data, "Graph", "GraphDef", large)
        return None
    graph = parse_binary(data, "Graph", "GraphDef", large)
    count = put_back(graph, large)
    put_back(expected, LargeValues())
    # As text, since a signalling NaN changes on its way through Python.
    assert graph.SerializeToString() == expected.SerializeToString() or str(graph) == str(expected)
    return count


IN_LIBRARY = sized(2, sized(1, sized(3, binary_node(tensor(sized(4, A))))))
BINARY = {
    "content": (binary_graph(tensor(sized(4, A))), 1),
    "packed floats": (binary_graph(tensor(sized(5, A))), 1),
    "packed doubles": (binary_graph(tensor(sized(6, A))), 1),
    "a list of tensors": (binary_graph(sized(1, tensor(sized(4, A)), tensor(sized(5, B)))), 2),
    "a function": (IN_LIBRARY, 1),
    "two libraries": (IN_LIBRARY * 2, 2),
    "content and floats": (binary_graph(tensor(sized(5, A), sized(4, B))), 1),
    "another kind of value last": (binary_graph(tensor(sized(4, A)) + b"\x18\x01"), 0),
    "our key in the file": (binary_graph(tensor(sized(4, A), sized(KEY_NUMBER, b"0"))), 1),
    "content twice": (binary_graph(tensor(sized(4, A), sized(4, B))), 0),
    "empty content last": (binary_graph(tensor(sized(4, A), sized(4))), 0),
    "floats in two runs": (binary_graph(tensor(sized(5, A), sized(5, B))), 0),
    "a loose float first": (binary_graph(tensor(ONE_FLOAT, sized(5, A))), 0),
    "merged tensors": (binary_graph(tensor(sized(5, A)) + sized(8, ONE_FLOAT)), 0),
    "merged values": (binary_graph(tensor(sized(4, A)), sized(8, sized(4, b"1234"))), 0),
    "an unknown group": (binary_graph(tensor(b"\xa3\x06", sized(4, A), b"\xa4\x06")), 0),
    "floats that end in the middle": (binary_graph(tensor(sized(5, A, b"\0"))), None),
    "cut off": (binary_graph(tensor(sized(4, A)))[:-1], None),
    "longer than its tensor": (binary_graph(tensor(sized(4, A)[:-1])) * 2, None),
    "an enormous length": (binary_graph(tensor(b"\x22" + varint(1 << 62), A)), None),
    "an endless length": (binary_graph(tensor(b"\x22" + b"\xff" * 5000)), None),
    "zeros at the end": (binary_graph(tensor(sized(4, A))) + bytes(100), None),
}


@pytest.mark.parametrize("name", BINARY)
def test_binary_forms_mean_what_protobuf_says(name):
    data, kept_out = BINARY[name]
    assert compare_binary(data) == kept_out


def test_damaged_binary_means_what_protobuf_says():
    chance, outcomes = random.Random(0), set()
    for _ in range(1500):
        data = bytearray(chance.choice(list(BINARY.values()))[0])
        data[chance.randrange(60)] = chance.choice([chance.randrange(256), 0x22, 0x2A, 0x42, 0x12])
        outcomes.add(compare_binary(bytes(data)))
    assert outcomes >= {None, 0, 1}


def quoted(array):
    return f'"{text_encoding.CEscape(array.tobytes(), False)}"'


def listed(field, values, last=""):
    return const("c", [COUNT], "".join(f"{field}: {each}\n" for each in values) + last)


CONTENT = const("c", [COUNT], f"tensor_content: {quoted(A)}")
SPELLINGS = ["-0", "1.", "1e39", "-1E-50", "inf", "-inf", "nan", "3.4028235e+38", "16777217", "0.1"]
TEXT = {
    "content": (CONTENT, 0),
    "single quotes": (const("c", [COUNT], f"tensor_content: '{quoted(A)[1:-1]}' \"a\""), 0),
    "every escape": (node("c", "Const", s='s: "' + r"\\\"\x4\x41é\1\12#'\u00e9\n" * 700 + '"'), 0),
    "floats": (listed("float_val", [*A, *SPELLINGS]), 1),
    "doubles": (listed("double_val", [*A, *SPELLINGS]), 1),
    "integers": (listed("int64_val", [*range(-COUNT, 0), 2**63 - 1]), 1),
    "brackets": (const("c", [COUNT], f"float_val: {A.tolist()}"), 1),
    "one line": (listed("float_val", A).replace("\n", " ") * 2, 2),
    "in a comment": ("node {} # " + listed("float_val", A).replace("\n", " "), 0),
    "in a string": (node("c", "Const", s="s: '" + listed("float_val", A).replace("\n", " ") + "'"), 0),
    "octal": (listed("int_val", [*range(COUNT), "010"]), 0),
    "a suffix": (listed("float_val", [*A, "1f", 2]), 0),
    "brackets last": (listed("float_val", A, "float_val: [1, 2]"), 0),
    "out of range": (listed("int_val", [*range(COUNT), 2**31]), None),
    "an octal float": (listed("float_val", [*A, "01"]), None),
    "a last comma": (const("c", [COUNT], f"float_val: {str(A.tolist())[:-1]}, ]"), None),
    "no closing bracket": (const("c", [COUNT], f"float_val: {str(A.tolist())[:-1]},"), None),
    "a fault behind a list": (listed("float_val", A) + "node { name: 1 }", None),
    "a fault behind a string": (const("c", [COUNT], f"tensor_content: {quoted(A)} dtype: ?"), None),
    "content twice": (const("c", [COUNT], f"tensor_content: {quoted(A)}\n" * 2), None),
    "a bad escape": (const("c", [COUNT], f'tensor_content: {quoted(A)[:-1]}\\xg"'), None),
    "cut off in a string": (CONTENT[:-1000], None),
    "cut off behind a string": (CONTENT[: CONTENT.rindex('"') + 1], None),
}


def compare_text(text):
    large, expected = LargeValues(), parse_binary(b"", "Graph", "")
    try:
        text_format.Parse(text, expected, allow_unknown_field=True)
    except text_format.ParseError as error:
        place = re.match(r"(\d+:\d+ : )?", str(error))[0]
        with pytest.raises(ConversionError, match=f"not a valid GraphDef: {place}"):
            parse(memoryview(text.encode()), "Graph", "GraphDef", large)
        return None
    graph = parse(memoryview(text.encode()), "Graph", "GraphDef", large)
    count = put_back(graph, large)
    assert graph.SerializeToString() == expected.SerializeToString()
    return count


@pytest.mark.parametrize("name", TEXT)
def test_text_forms_mean_what_protobuf_says(name):
    text, kept_out = TEXT[name]
    assert compare_text(text) == kept_out


@pytest.mark.filterwarnings("ignore:invalid .*escape sequence")
def test_damaged_text_means_what_protobuf_says():
    chance, outcomes = random.Random(0), set()
    texts = [CONTENT, listed("float_val", A[:250]), const("c", [250], f"float_val: {A[:250].tolist()}")]
    for _ in range(150):
        text = chance.choice(texts)
        at = chance.choice([chance.randrange(7, 130), chance.randrange(7, len(text)), len(text) - chance.randrange(20)])
        outcomes.add(compare_text(text[:at] + chance.choice("\"'\\\n #,]}0e-") + text[at + chance.randrange(2) :]))
    assert outcomes == {None, 0, 1}


def test_a_fault_in_a_long_line_is_named():
    with pytest.raises(ConversionError, match="String missing ending quote"):
        parse(memoryview(CONTENT[:-1000].rstrip("\\").encode()), "Graph", "GraphDef")


def test_a_long_string_takes_little_memory():
    text = const("c", [COUNT * 50], f"tensor_content: {quoted(np.tile(A, 50))}").encode()
    tracemalloc.start()
    try:
        parse(memoryview(text), "Graph", "GraphDef")
        assert tracemalloc.get_traced_memory()[1] < 8 * len(text)
    finally:
        tracemalloc.stop()


def adding(values):
    nodes = const("c", [COUNT], values) + node("sum", "AddV2", "a", "c:output:0")
    return f"library {{ {function('f', nodes, 'sum:z:0')} }}"


def binary(text):
    return parse(memoryview(text.encode()), "Graph", "").SerializeToString()


CALLER = placeholder(shape="") + node("y", "f", "x")


@pytest.mark.parametrize("encode", [str.encode, binary])
@pytest.mark.parametrize("values", [f"tensor_content: {quoted(A)}", f"float_val: {A.tolist()}"], ids=["raw", "listed"])
def test_large_constants_convert(tmp_path, encode, values):
    (tmp_path / "model.pb").write_bytes(encode(CALLER + adding(values)))
    result = cases.run(nd4j2onnx.convert(tmp_path / "model.pb"), {"x": np.array(1, np.float32)})
    np.testing.assert_array_equal(result["y"], A + 1)


def test_a_function_that_is_given_twice_is_compared_by_its_values(tmp_path):
    first, other = (binary(adding(f"tensor_content: {quoted(each)}")) for each in (A, B))
    (tmp_path / "same.pb").write_bytes(binary(CALLER) + first + first)
    (tmp_path / "other.pb").write_bytes(binary(CALLER) + first + other)
    assert cases.names(nd4j2onnx.convert(tmp_path / "same.pb").graph.output) == ["y"]
    with pytest.raises(ConversionError, match="two different functions"):
        nd4j2onnx.convert(tmp_path / "other.pb")
