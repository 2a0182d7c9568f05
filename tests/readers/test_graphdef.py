"""The GraphDef reader: its forms, its defaults and its refusals. Recorded values are in tests/cases/graphdef."""

import codecs
import gzip
import random
import zipfile

import numpy as np
import pytest
from google.protobuf import text_format

import nd4j2onnx
from nd4j2onnx import ConversionError
from nd4j2onnx.readers.tensorflow.messages import parse
from tests.support import cases
from tests.support.cases import names
from tests.support.graphdefs import const, doubling_functions, function, node, placeholder

X = np.array([1, -2], np.float32)


@pytest.fixture
def convert(tmp_path):
    def convert(content, **options):
        path = tmp_path / "model.pb"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return nd4j2onnx.convert(path, **options)

    return convert


def op_types(graph):
    return [each.op_type for each in graph.node]


CONNECTED = [case for case in cases.every("graphdef/*") if "constants" not in case.name]


@pytest.mark.parametrize("case", CONNECTED, ids=lambda case: case.name)
def test_inputs_and_outputs_are_found_without_options(case):
    model = nd4j2onnx.convert(case.model)
    assert names(model.graph.output) == case.facts["outputs"]
    assert names(model.graph.input) == case.facts["inputs"]


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [(b"", "utf-8"), (b"", "utf-8-sig"), (b"", "utf-16"), (b"", "utf-16-le"), (codecs.BOM_UTF16_BE, "utf-16-be")],
)
def test_text_as_editors_save_it(convert, mark, encoding):
    case = cases.load("graphdef/scan_reversed_functional")
    text = "\n# A comment\n" + text_format.MessageToString(parse(case.model.read_bytes(), "Graph", ""))
    for line_end in ("\r\n", "\r"):
        case.check(convert(mark + text.replace("\n", line_end).encode(encoding)))


def test_an_output_has_two_spellings(convert):
    graph = placeholder() + node("pair", "Unpack", "x", num="i: 2")
    assert names(convert(graph).graph.output) == ["pair", "pair:1"]
    for name, expected in [("pair", 1), ("pair:0", 1), ("pair:1", -2)]:
        assert list(cases.run(convert(graph, outputs=[name]), {"x": X}).values()) == [expected]
    with pytest.raises(ConversionError, match="no value named 'pair:2'"):
        convert(graph, outputs=["pair:2"])


def test_leftovers_are_not_outputs(convert):
    graph = placeholder() + node("y", "Neg", "x") + const("c", [], "float_val: 1") + node("initial", "Neg", "c")
    assert names(convert(graph + node("all", "NoOp", "^y")).graph.output) == ["y"]


def test_a_placeholder_keeps_its_default_until_it_gets_a_shape(convert):
    case = cases.load("graphdef/checks_and_defaults_v1")
    model = nd4j2onnx.convert(case.model, input_shapes={"scale:0": []})
    result = cases.run(model, case.inputs() | {"scale": np.array(4, np.float32)})
    np.testing.assert_allclose(result["y0"], 2 * case.expected()["y0"])


def test_old_graphs_do_not_tell_a_scalar_from_an_unknown_shape(convert):
    graph = placeholder(shape="") + node("y", "Neg", "x")
    assert convert(graph + "versions { producer: 27 }").graph.input[0].type.tensor_type.HasField("shape")
    with pytest.raises(ConversionError, match="--input-shape"):
        convert(graph + "versions { producer: 21 }")


def test_weights_are_parameters_and_scalars_are_not(convert):
    graph = placeholder() + const("w", [2], "float_val: 2") + const("half", [], "float_val: 0.5")
    graph += node("product", "Mul", "x", "w") + node("y", "Mul", "product", "half")
    results = cases.run(convert(graph, gradient_of="y", wrt_parameters=True), {"x": X})
    assert list(results) == ["y", "w-grad"]
    np.testing.assert_array_equal(results["w-grad"], X / 2)


def test_a_function_is_called_by_its_name(convert):
    graph = (
        placeholder() + node("y", "negate", "x") + f"library {{ {function('negate', node('n', 'Neg', 'a'), 'n:y:0')} }}"
    )
    np.testing.assert_array_equal(cases.run(convert(graph), {"x": X})["y"], -X)


def test_unknown_ops_are_listed_together_and_only_if_needed(convert):
    graph = placeholder() + node("a", "First", "x") + node("b", "Second", "a") + node("y", "Neg", "x")
    with pytest.raises(ConversionError, match=r"(?s)tf\.First.*tf\.Second.*define the op"):
        convert(graph)
    assert op_types(convert(graph, outputs=["y"]).graph) == ["Neg"]


SWITCH = placeholder("p", "DT_BOOL", "") + node("s", "Switch", "x", "p")
REFUSED = {
    "two different functions": f"library {{ {function('f', '', 'a')} {function('f', node('n', 'Neg'), 'n:y:0')} }}",
    "is not a shape": node("y", "TensorArrayV3", "n", dtype="type: DT_FLOAT", element_shape="b: true")
    + const("n", [], "int_val: 1", "DT_INT32"),
    "does not know: mode = 'fast'": node("y", "Neg", "x", mode='s: "fast"'),
    "does not know: Truncate": node("y", "Neg", "x", Truncate="b: true"),
    "float8_e5m2 is not supported": node("y", "Cast", "x", DstT="type: DT_FLOAT8_E5M2"),
    "(?s)not frozen.*SavedModel": node("v", "VariableV2") + node("y", "Add", "x", "v"),
    "'gone', which the graph does not have": node("y", "Add", "x", "gone"),
    "two nodes have this name": node("x", "Neg", "x"),
    "its own result": node("a", "Add", "x", "b") + node("b", "Neg", "a") + node("y", "Neg", "b"),
    "repeat a value pass the limit": const("y", [1 << 20, 1 << 20], "float_val: 1"),
    "cannot have the shape": const("y", [-1], "float_val: 1"),
    "has 3 bytes": const("y", [2], 'tensor_content: "abc"'),
    "lacks its attribute value": node("y", "Const"),
    "not a valid GraphDef": "node { name: ",
    "the file does not have": node("y", "PartitionedCall", "x", f='func { name: "gone" }'),
    "is recursive": node("y", "f", "x") + f"library {{ {function('f', node('n', 'f', 'a'), 'n:b:0')} }}",
    "expands past the limit": node("y", "f39", "x") + f"library {{ {doubling_functions(40)} }}",
    "only inside a branch": SWITCH + node("y", "Neg", "s:1"),
    "not the two sides": SWITCH + node("y", "Merge", "s:1", "x"),
    "cycle that is no loop": node("y", "Merge", "x", "y"),
    "false side of its switch": node("y", "Exit", "x"),
    "is a list of tensors": const("e", [0], "", "DT_INT32") + node("y", "TensorListFromTensor", "x", "e"),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_refusals_name_their_cause(convert, cause):
    with pytest.raises(ConversionError, match=cause):
        convert(placeholder() + REFUSED[cause], outputs=["y"])


def test_a_merge_tells_which_input_it_took(convert):
    model = convert(placeholder() + SWITCH + node("m", "Merge", "s", "s:1"), outputs=["m:1"])
    for taken in (False, True):
        assert cases.run(model, {"x": X, "p": np.array(taken)})["m:1"] == taken


def test_a_long_branch_needs_no_recursion(convert):
    chain = "".join(node(f"n{at}", "Sin", f"n{at - 1}" if at else "s:1") for at in range(1500))
    assert op_types(convert(placeholder() + SWITCH + chain + node("y", "Merge", "s", "n1499")).graph) == ["If"]


@pytest.mark.filterwarnings("ignore::nd4j2onnx.errors.ConversionWarning")
@pytest.mark.parametrize("name", ["scan_v1", "list_growing_in_cond_functional"])
def test_damage_ends_in_a_model_or_a_refusal(convert, name):
    whole, chance, refused = cases.load(f"graphdef/{name}").model.read_bytes(), random.Random(0), 0
    for _ in range(40):
        at = chance.randrange(len(whole))
        for damaged in (whole[:at], whole[:at] + bytes([chance.randrange(256)]) + whole[at + 1 :]):
            try:
                convert(damaged)
            except ConversionError:
                refused += 1
    assert refused >= 40


@pytest.mark.parametrize(
    ("name", "nodes"),
    [
        *((name, "LSTM LSTM") for name in ("lstm_functional", "lstm_lowered", "lstm_bidirectional_functional")),
        *((name, "LSTM") for name in ("lstm_relu_functional", "lstm_masked_functional")),
        *((name, "GRU RNN") for name in ("gru_functional", "gru_lowered")),
        ("gaps_in_sequences_functional", "GRU GRU LSTM LSTM RNN"),
        ("stacked_cells_v1", "GRU LSTM"),
        ("hard_gates_functional", "GRU LSTM"),
        ("cells_without_steps_functional", "GRU LSTM RNN"),
        ("scans_from_an_element_v1", "Loop Loop Loop Loop RNN RNN RNN RNN"),
        ("projected_cells_v1", "LSTM Loop Loop"),
    ],
)
def test_recurrent_layers_become_onnxs_nodes(name, nodes):
    types = op_types(cases.load(f"graphdef/{name}").convert().graph)
    assert sorted(op for op in types if op in ("GRU", "LSTM", "Loop", "RNN")) == nodes.split()


@pytest.mark.parametrize("form", ["v1", "functional", "lowered"])
def test_a_cell_that_is_scanned_backwards_becomes_a_node(form):
    case = cases.load(f"graphdef/cell_scanned_backwards_{form}")
    model, (name,) = nd4j2onnx.convert(case.model), case.facts["outputs"]
    assert {"Loop", "RNN"} & set(op_types(model.graph)) == {"RNN"}
    case.assert_close(cases.run(model, case.inputs())[name], case.expected()[name])


@pytest.mark.parametrize(("name", "nodes"), [("layers", {"GRU", "LSTM"}), ("stacks", {"GRU", "LSTM", "RNN"})])
def test_cudnns_layers_become_nodes_with_a_warning(name, nodes):
    with pytest.warns(nd4j2onnx.ConversionWarning, match="ROCm"):
        types = op_types(nd4j2onnx.convert(cases.load(f"graphdef/cudnn_{name}_functional").model).graph)
    assert {"GRU", "LSTM", "RNN", "Loop", "Scan"} & set(types) == nodes


@pytest.mark.parametrize(
    ("layers", "count", "attributes", "expected"),
    [
        (2, 96, {"dropout": "f: 0.5"}, "drops values between its layers"),
        (1, 48, {"direction": 's: "bidirectional"'}, "does not fit its layers and directions"),
        (1, 12, {"rnn_mode": 's: "other"'}, "no mode 'other'"),
        (1, 48, {"input_mode": 's: "auto_select"'}, "its input has no weights"),
        (1, 49, {}, "does not hold the 48 weights"),
    ],
)
def test_a_buffer_of_cudnn_in_an_unknown_order_is_refused(convert, layers, count, attributes, expected):
    graph = placeholder(shape="dim { size: 3 } dim { size: 1 } dim { size: 2 }")
    graph += const("h", [layers, 1, 2], "float_val: 0") + const("w", [count], "float_val: 1")
    with pytest.raises(ConversionError, match=expected):
        convert(graph + node("y", "CudnnRNN", "x", "h", "h", "w", **attributes), outputs=["y"])


def test_several_layers_of_cudnn_with_the_batch_first_are_refused(convert):
    graph = placeholder(shape="dim { size: 2 } dim { size: 3 } dim { size: 2 }")
    graph += const("h", [2, 2, 2], "float_val: 0") + const("w", [96], "float_val: 1")
    graph += node("lengths", "Placeholder", dtype="type: DT_INT32", shape="shape { dim { size: 2 } }")
    with pytest.raises(ConversionError, match="with the batch first"):
        convert(graph + node("y", "CudnnRNNV3", "x", "h", "h", "w", "lengths", time_major="b: false"), outputs=["y"])


def test_joining_strings_names_the_opset_that_works(convert):
    inputs = (node(name, "Placeholder", dtype="type: DT_INT32", shape="shape { dim { size: -1 } }") for name in "ab")
    graph = "".join(inputs) + node("y", "UnicodeEncode", "a", "b", output_encoding='s: "UTF-8"')
    with pytest.raises(ConversionError, match="needs opset 16"):
        convert(graph, opset=11)
    feed = {"a": np.array([97, 233], np.int32), "b": np.array([0, 2], np.int32)}
    assert cases.run(convert(graph, opset=16), feed)["y"].tolist() == ["aé"]


@pytest.mark.parametrize("name", ["hard_gates_functional", "gaps_in_sequences_functional", "stacked_cells_v1"])
def test_recurrent_layers_take_an_empty_batch(name):
    case = cases.load(f"graphdef/{name}")
    got = cases.run(nd4j2onnx.convert(case.model), {key: x[:0] for key, x in case.inputs().items()})
    batch = len(next(iter(case.inputs().values())))
    for key, expected in case.expected().items():
        assert got[key].shape in {
            (*expected.shape[:at], 0, *expected.shape[at + 1 :]) for at in (0, 1) if expected.shape[at] == batch
        }


@pytest.mark.parametrize(
    "name", ["nearly_a_cell_functional", "scan_v1", "scan_reversed_v1", "scan_reversed_functional"]
)
def test_a_counted_loop_has_no_condition_and_copies_no_list(name):
    graph = nd4j2onnx.convert(cases.load(f"graphdef/{name}").model).graph
    bodies = [each.attribute[0].g for each in graph.node if each.op_type == "Loop"]
    assert bodies
    assert not {"Less", "ScatterND"} & {op for body in bodies for op in op_types(body)}


@pytest.mark.parametrize(
    ("path", "content", "given", "expected"),
    [
        ("model.h5.gz", gzip.compress(b"\x89HDF\r\n\x1a\n" + bytes(40), mtime=0), "", "Keras"),
        ("model.h5", b"\x89HDF\r\n\x1a\n" + bytes(40), "", "Keras.*load_model"),
    ],
)
def test_an_hdf5_file_is_refused_with_the_way_to_export_it(tmp_path, path, content, given, expected):
    (tmp_path / path).parent.mkdir(exist_ok=True)
    (tmp_path / path).write_bytes(content)
    with pytest.raises(ConversionError, match=f"(?s){expected}"):
        nd4j2onnx.convert(tmp_path / (given or path))


def test_a_keras_archive_is_refused_with_the_way_to_export_it(tmp_path):
    with zipfile.ZipFile(tmp_path / "model.keras", "w") as archive:
        for member in ("metadata.json", "config.json", "model.weights.h5"):
            archive.writestr(member, "{}")
    with pytest.raises(ConversionError, match=r"(?s)Keras.*load_model"):
        nd4j2onnx.convert(tmp_path / "model.keras")


def test_an_input_gets_the_only_rank_that_its_op_takes(convert):
    unranked = node("x", "Placeholder", dtype="type: DT_FLOAT") + const("w", [2, 1], "float_val: 3")
    row = const("axis", [], "int_val: 0", "DT_INT32") + node("row", "ExpandDims", "x", "axis")
    model = convert(unranked + row + node("y", "MatMul", "row", "w"))
    assert cases.run(model, {"x": X})["y"].tolist() == [[-3]]


def test_an_attribute_of_the_wrong_kind(tmp_path):
    (tmp_path / "model").write_text(placeholder() + node("y", "LeakyRelu", "x", alpha='s: "steep"'))
    with pytest.raises(ConversionError, match="alpha must be a number, not 'steep'"):
        nd4j2onnx.convert(tmp_path / "model")
