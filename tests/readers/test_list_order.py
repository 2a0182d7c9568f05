"""ND4J's lists and TensorFlow's tensor arrays change in place: an op sees every write that ran before it."""

import numpy as np
import pytest

import nd4j2onnx
from nd4j2onnx import ConversionError
from tests.support import cases, flat
from tests.support.graphdefs import const, node, placeholder

X = np.array([1, -2], np.float32)
INT32, CONTROL_DEPS = 9, 19


def indices(*numbers):
    return flat.array([len(numbers)], np.array(numbers, "<i4").tobytes()) | {2: INT32}


def samediff(folder, *steps):
    """Runs steps of a name, an op, inputs and control inputs. The last is the output."""
    constants = {"zero": indices(0), "one": indices(1), "all": indices(-1), "both": indices(0, 1)}
    steps = [("list", "create_list", [], []), ("squares", "multiply", ["x", "x"], []), *steps]
    names = ["x", *constants, *(step[0] for step in steps)]
    variables = [flat.variable("x", 0, flat.PLACEHOLDER, (2,))]
    variables += [flat.variable(name, names.index(name), flat.CONSTANT, array=each) for name, each in constants.items()]
    variables += [flat.variable(step[0], names.index(step[0])) for step in steps]
    nodes = [
        flat.op(name, op, map(names.index, inputs)) | {CONTROL_DEPS: list(after)} for name, op, inputs, after in steps
    ]
    (folder / "model.fb").write_bytes(flat.graph(variables, nodes))
    return cases.run(nd4j2onnx.convert(folder / "model.fb", outputs=names[-1:]), {"x": X})[names[-1]].tolist()


def write(name, index, value, flow="list", after=()):
    return name, "tensorarraywritev3", ["list", index, value, flow], after


FIRST = write("first", "zero", "x")


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ([("y", "read_list", ["list", "zero"], ["first"])], [1, -2]),
        ([("y", "size_list", ["list"], ["first"])], 1),
        ([write("again", "zero", "squares", "first"), ("y", "read_list", ["first", "zero"], ["again"])], [1, 4]),
        (
            [write("next", "one", "squares", after=["first"]), ("y", "gather_list", ["list", "both", "next"], [])],
            [[1, -2], [1, 4]],
        ),
        (
            [write("next", "one", "squares", "first"), ("y", "gather_list", ["list", "all", "first"], ["next"])],
            [[1, -2], [1, 4]],
        ),
    ],
)
def test_a_write_counts_whatever_orders_it(tmp_path, steps, expected):
    assert samediff(tmp_path, FIRST, *steps) == expected


def test_writes_in_no_order_are_refused(tmp_path):
    steps = write("other", "zero", "squares"), ("y", "read_list", ["first", "zero"], ["other"])
    with pytest.raises(ConversionError, match="'other' writes to its list"):
        samediff(tmp_path, FIRST, *steps)


TENSOR_ARRAY = (
    placeholder()
    + const("zero", [], "int_val: 0", "DT_INT32")
    + const("one", [], "int_val: 1", "DT_INT32")
    + node("list", "TensorArrayV3", "one", dtype="type: DT_FLOAT", element_shape="shape { dim { size: 2 } }")
)


def tensorflow(folder, nodes):
    (folder / "model.pbtxt").write_text(TENSOR_ARRAY + nodes)
    return nd4j2onnx.convert(folder / "model.pbtxt", outputs=["y"])


def test_a_tensor_array_is_read_after_its_control_input(tmp_path):
    nodes = node("write", "TensorArrayWriteV3", "list", "zero", "x", "list:1")
    nodes += node("y", "TensorArrayReadV3", "list", "zero", "list:1", "^write")
    np.testing.assert_array_equal(cases.run(tensorflow(tmp_path, nodes), {"x": X})["y"], X)


def test_a_write_in_a_branch_that_no_flow_leaves_is_refused(tmp_path):
    nodes = placeholder("p", "DT_BOOL", "") + node("side", "Switch", "x", "p")
    nodes += node("write", "TensorArrayWriteV3", "list", "zero", "side:1", "list:1")
    nodes += node("written", "Identity", "side:1", "^write") + node("done", "Merge", "side", "written")
    with pytest.raises(ConversionError, match="'write' writes to its list"):
        tensorflow(tmp_path, nodes + node("y", "TensorArrayReadV3", "list", "zero", "list:1", "^done"))


def test_a_loop_that_writes_with_the_flow_from_before_it_is_refused(tmp_path):
    frame = {"frame_name": 's: "loop"'}
    nodes = "".join(node(f"{name}_in", "Enter", name, **frame) for name in ("zero", "one", "x", "list"))
    nodes += node("flow_in", "Enter", "list:1", **frame) + node("less", "Less", "i", "one_in")
    for name, first, following in ("i", "zero_in", "sum"), ("flow", "flow_in", "write"):
        nodes += node(name, "Merge", first, f"{name}_next") + node(f"{name}_side", "Switch", name, "less")
        nodes += node(f"{name}_next", "NextIteration", following)
    nodes += node("sum", "Add", "i_side:1", "one_in") + node("last", "Exit", "flow_side")
    nodes += node("y", "TensorArrayReadV3", "list", "zero", "last")
    carried, stale = (
        nodes + node("write", "TensorArrayWriteV3", "list_in", "i_side:1", "x_in", flow)
        for flow in ("flow_side:1", "flow_in")
    )
    np.testing.assert_array_equal(cases.run(tensorflow(tmp_path, carried), {"x": X})["y"], X)
    with pytest.raises(ConversionError, match="'write' writes to its list"):
        tensorflow(tmp_path, stale)


def test_gathering_an_element_that_was_never_written_is_refused(tmp_path):
    """ND4J leaves it out of the result, or fails."""
    with pytest.raises(ConversionError, match="no write to element 0"):
        samediff(tmp_path, write("second", "one", "x"), ("y", "gather_list", ["list", "both", "second"], []))


def test_scatter_takes_only_the_slices_that_it_has_indices_for(tmp_path):
    steps = (
        ("some", "scatter_list", ["list", "zero", "x", "list"], []),
        ("y", "gather_list", ["list", "all", "some"], []),
    )
    assert samediff(tmp_path, *steps) == [1]
