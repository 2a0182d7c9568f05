"""The forms of the built-in targets. They run in onnxruntime here; .ci/engines runs models in the engines."""

import numpy as np
import pytest

import nd4j2onnx
from nd4j2onnx import ConversionError, ConversionWarning
from nd4j2onnx.api.pitfalls import wrong_elsewhere
from nd4j2onnx.errors import collected_warnings
from tests.support import cases
from tests.support.traced import Traced, traced_program

pytestmark = pytest.mark.filterwarnings("ignore::nd4j2onnx.ConversionWarning")

X = np.linspace(-2, 2, 12, dtype="float32").reshape(3, 4)


@pytest.mark.parametrize(
    ("target", "op", "name"),
    [
        ("openvino", "LSTM", "dl4j/lstm_nwc_graves_bidirectional_softsign"),
        ("openvino", "Mish", "samediff/mish"),
        ("opencv", "Resize", "dl4j/upsample3d_ncdhw_even"),
        ("opencv", "ReverseSequence", "samediff/reverse_sequence_time_major"),
        ("tract", "LSTM", "samediff/b7_lstm_layer_nts_bwd"),
    ],
)
def test_a_faulty_node_is_left_out(target, op, name):
    case = cases.load(name)
    model = case.convert(target=target)
    assert op not in {node.op_type for node in model.graph.node}
    case.check(model)


@pytest.mark.parametrize("target", ["openvino", "tract"])
def test_padding_with_an_input_keeps_the_value(target):
    feed = {"x": X, "value": np.array(7, "float32")}
    model = Traced(lambda g, x, value: g.Pad(x, [1, 0, 0, 2], value), feed, target=target)
    assert all(len(node.input) == 2 for node in model.model.graph.node if node.op_type == "Pad")
    np.testing.assert_array_equal(model.run(feed)[0], np.pad(X, [(1, 0), (0, 2)], constant_values=7))


@pytest.mark.parametrize("dtype", ["int8", "uint8", "int16", "uint16"])
def test_opencv_gets_integers_that_fit_before_a_cast(dtype):
    feed = {"x": np.array([200, -200, 70000, -70000, 5], "int32")}
    model = Traced(lambda g, x: g.Cast(x, to=dtype), feed, target="opencv")
    assert "Mod" in model.ops
    np.testing.assert_array_equal(model.run(feed)[0], feed["x"].astype(dtype), strict=True)


def test_opencv_gets_spare_rows_for_a_scatter():
    feed = {"x": X[0], "at": np.array([0, -1, 0, 2, 2, 3]), "updates": X.ravel()[:6]}
    model = Traced(lambda g, **inputs: g.ScatterElements(*inputs.values(), reduction="add"), feed, target="opencv")
    expected = X[0].copy()
    np.add.at(expected, feed["at"], feed["updates"])
    assert {"Concat", "Slice"} <= model.ops
    np.testing.assert_allclose(model.run(feed)[0], expected, rtol=1e-6)


def test_tract_gets_open_axes_reversed_by_gather():
    def reverse(g, x):
        return g.Slice(x, [-1, -1], [-(2**63)] * 2, [0, 1], [-1, -1])

    model = Traced(reverse, {"x": X}, {"x": [0, 1]}, target="tract")
    assert "Slice" not in model.ops
    np.testing.assert_array_equal(model.run({"x": X})[0], X[::-1, ::-1])


@pytest.mark.parametrize("target", ["opencv", "tract"])
def test_a_limit_of_no_boxes_selects_none(target):
    feed = {"boxes": X[None], "scores": X[None, None, :, 0]}
    model = Traced(lambda g, boxes, scores: g.NonMaxSuppression(boxes, scores, [0]), feed, target=target)
    assert "NonMaxSuppression" not in model.ops
    assert model.run(feed)[0].shape == (0, 3)


@pytest.mark.parametrize(
    ("target", "function", "message"),
    [
        ("tract", lambda g, x: g.Unique(x), "tract has no kernel for Unique"),
        ("tract", lambda g, x: x @ g.tensor(X.T), "(?s)tract fails on this form of MatMul.*--input-shape"),
        ("opencv", lambda g, x: g.Cast(x, to="uint64"), "opencv fails on this form of Cast"),
        ("openvino", lambda g, x: g.Cast(x, to="int64") + 2**40, "integers in 32 bits, and this Add needs more"),
    ],
)
def test_a_node_with_no_known_form_is_refused(target, function, message):
    with pytest.raises(ConversionError, match=message):
        Traced(function, {"x": X}, {"x": [1]}, target=target)


@pytest.mark.parametrize(("dtype", "message"), [("float64", "float64 in float32"), ("int64", "stay within int32")])
def test_openvino_s_narrow_arithmetic_is_warned_of(dtype, message):
    with pytest.warns(ConversionWarning, match=message):
        Traced(lambda g, x: x + x, {"x": X.astype(dtype)}, target="openvino")


def test_an_upsampling_states_its_mode():
    (resize,) = [n for n in cases.load("dl4j/upsample2d_nhwc_uneven").convert().graph.node if n.op_type == "Resize"]
    assert [each.s for each in resize.attribute if each.name == "mode"] == [b"nearest"]


def test_openvino_gets_an_empty_constant_from_a_node():
    model = Traced(lambda g, x: g.tensor(np.zeros((1, 0, 2), "float32")), {"x": X}, target="openvino")
    assert model.ops == {"ConstantOfShape"}
    assert model.run({"x": X})[0].shape == (1, 0, 2)


@pytest.mark.parametrize("dtype", ["int8", "int64"])
def test_tract_gets_a_remainder_with_the_sign_of_the_divisor(dtype):
    feed = {"x": np.array([-3, 3, -3, 3, 4, 99], dtype), "y": np.array([2, -2, -2, 2, -2, 100], dtype)}
    model = Traced(lambda g, x, y: g.Mod(x, y), feed, target="tract")
    assert "Mod" not in model.ops
    np.testing.assert_array_equal(model.run(feed)[0], feed["x"] % feed["y"], strict=True)


def test_tract_takes_recurrent_attention_only_at_fixed_sizes():
    case = cases.load("dl4j/masked_attention_recurrent")
    with pytest.raises(ConversionError, match=r"(?s)wrong values for this form of Scan.*the batch too"):
        nd4j2onnx.convert(case.model, target="tract", **case.options())


@pytest.mark.parametrize("target", ["opencv", "tract"])
def test_text_is_refused_where_the_engine_has_none(target):
    with pytest.raises(ConversionError, match=f"(?s){target} does not support strings, and the input 'x'.*--cut-at"):
        Traced(lambda g, x: g.Shape(x), {"x": np.array(["a"], object)}, {"x": [0]}, target=target)
    with pytest.raises(ConversionError, match=f"{target} does not support strings, and the output 'y0' is text"):
        Traced(lambda g, x: g.Gather(g.tensor(["no", "yes"]), x), {"x": np.array([1])}, target=target)


def test_openvino_moves_text_but_does_not_compare_it():
    feed = {"x": np.array([1])}
    labelled = Traced(lambda g, x: g.Gather(g.tensor(["no", "yes"]), x), feed, target="openvino")
    assert labelled.run(feed)[0].tolist() == ["yes"]
    with pytest.raises(ConversionError, match="openvino cannot compute Equal on text"):
        Traced(lambda g, x: g.Equal(x, "a"), {"x": np.array(["a"], object)}, target="openvino", opset=19)


def wide(g, x):
    return g.Cast(x, to="int64")


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (wide, "result of a Cast must stay within int32"),
        (lambda g, x: g.Gather(x, g.Mod(wide(g, x) * 1000003, 3)), "a Mod is exact only up to 2"),
        (lambda g, x: g.Cast(g.Cast(g.Cast(x, to="int32"), to="int64") * 1000003, to="float32"), "a Mul must stay"),
        (lambda g, x: g.Where(x > 0, g.tensor(2**40), g.tensor(0)), "result of a Where must stay"),
        (lambda g, x: g.ReduceSum(g.Cast(x, to="int32")), "a ReduceSum is exact only up to 2"),
        (lambda g, x: g.Gather(x, wide(g, x) + 1), None),
        (lambda g, x: g.ReduceSum(wide(g, x > 0)) * 2, None),
        (lambda g, x: g.ArgMax(x) * g.Gather(g.Shape(x), 0) % 7, None),
    ],
)
def test_openvino_warns_of_integers_that_data_can_make_large(function, message):
    with collected_warnings() as warnings:
        traced_program(function, {"x": X}, {"x": [0]}, target="openvino")
    assert any(message in each for each in warnings) if message else not warnings


def test_openvino_gets_bytes_that_wrap_around():
    feed = {"x": np.array([200, 3], "uint8")}
    model = Traced(lambda g, x: g.Add(x, x), feed, target="openvino")
    assert "Cast" in model.ops
    np.testing.assert_array_equal(model.run(feed)[0], feed["x"] + feed["x"], strict=True)


def test_tract_gets_plain_integers_but_keeps_sizes_symbolic():
    def function(g, x):
        return wide(g, x > 0) + g.Gather(g.Shape(x), 0), g.Shape(x), g.ConstantOfShape(g.Shape(x))

    model = Traced(function, {"x": X}, {"x": [0]}, target="tract")
    producers = {node.output[0]: node.op_type for node in model.model.graph.node}
    assert "Cast" not in model.ops
    assert producers["y1"] == "CastLike"
    assert [producers[node.input[0]] for node in model.model.graph.node if node.output[0] == "y2"] == ["Shape"]
    np.testing.assert_array_equal(model.run({"x": X})[0], (X > 0) + 3)


@pytest.mark.parametrize("bounds", [([1, 0], [2**62, -1]), ([-2, -9], [3, 9]), ([2, 1], [1, 2])])
def test_tract_gets_a_gather_for_bounds_from_the_data(bounds):
    feed = {"x": X, "starts": np.array(bounds[0]), "ends": np.array(bounds[1])}
    model = Traced(lambda g, x, starts, ends: g.Slice(x, starts, ends, [0, 1]), feed, target="tract")
    assert "Range" in model.ops
    np.testing.assert_array_equal(model.run(feed)[0], X[tuple(map(slice, *bounds))], strict=True)


def test_tract_gets_a_slice_for_negative_padding():
    model = Traced(lambda g, x: g.Pad(x, [-1, 1, 2, -2]), {"x": X}, target="tract")
    assert "Slice" in model.ops
    np.testing.assert_array_equal(model.run({"x": X})[0], np.pad(X[1:, :-2], [(0, 2), (1, 0)]))


@pytest.mark.parametrize(("target", "op"), [("onnxruntime", "If"), ("tract", "Scan")])
def test_tract_gets_a_masked_lstm_without_a_branch(target, op):
    feed = {"x": X.reshape(3, 2, 2), "mask": np.ones((3, 2), "float32")}
    w = X[:2]
    model = Traced(
        lambda g, x, mask: g.call("lstm_steps", x, g.tensor(w), g.tensor(w[:1]), mask=mask)[0], feed, target=target
    )
    assert model.ops & {"If", "Scan"} == {op}


def test_tract_gets_a_fill_of_sizes_from_the_data_but_no_such_reshape():
    feed = {"x": X, "sizes": np.array([2, 6])}
    sevens = np.array([7], "float32")
    model = Traced(lambda g, x, sizes: g.ConstantOfShape(sizes, value=sevens), feed, target="tract")
    assert "ConstantOfShape" not in model.ops
    np.testing.assert_array_equal(model.run(feed)[0], np.full((2, 6), 7, "float32"), strict=True)
    with pytest.raises(ConversionError, match=r"(?s)form of Reshape.*not from their content.*--set"):
        Traced(lambda g, x, sizes: g.Reshape(x, sizes), feed, target="tract")


def test_opencv_gets_positive_scores_in_the_same_order():
    boxes = np.array([[[0, 0, 1, 1], [0, 0, 1, 1.1], [2, 2, 3, 3], [4, 4, 5, 5]]], "float32")
    feed = {"boxes": boxes, "scores": np.array([[[-0.5, -0.25, 3, -2]]], "float32")}

    def select(g, boxes, scores):
        return g.NonMaxSuppression(boxes, scores, [4], g.tensor([0.5], "float32"), g.tensor([-1], "float32"))

    model = Traced(select, feed, target="opencv")
    assert "TopK" in model.ops
    assert model.run(feed)[0][:, 2].tolist() == [2, 1]


def test_openvino_gets_a_scan_that_reads_nothing_from_outside():
    case = cases.load("dl4j/masked_attention_recurrent")
    model = case.convert(target="openvino")
    (body,) = [each.g for node in model.graph.node for each in node.attribute if each.name == "body"]
    computed_outside = {name for node in model.graph.node for name in node.output}
    assert computed_outside.isdisjoint(name for node in body.node for name in node.input)
    case.check(model)


def test_opencv_gets_integers_that_fit_after_a_wider_clip():
    feed = {"x": np.array([300, -3, 5], "int32")}
    model = Traced(lambda g, x: g.Cast(g.Clip(x, -1000, 1000), to="uint8"), feed, target="opencv")
    assert "Mod" in model.ops
    np.testing.assert_array_equal(model.run(feed)[0], feed["x"].astype("uint8"), strict=True)


def test_tract_gets_a_remainder_that_does_not_overflow():
    feed = {"x": np.array([2**62 + 5, -(2**63), 7, -7]), "y": np.array([2**62 + 9, -1, -(2**63), 3])}
    model = Traced(lambda g, x, y: g.Mod(x, y), feed, target="tract")
    assert model.run(feed)[0].tolist() == [2**62 + 5, 0, 7 - 2**63, 2]


def test_tract_gets_a_gather_for_an_open_axis_after_a_fixed_one():
    def reverse(g, x):
        return g.Slice(x, [-1, -1], [-(2**63)] * 2, [0, 1], [-1, -1])

    model = Traced(reverse, {"x": X}, {"x": [1]}, target="tract")
    assert "Range" in model.ops
    np.testing.assert_array_equal(model.run({"x": X})[0], X[::-1, ::-1])


def test_tract_gets_booleans_padded_as_numbers():
    model = Traced(lambda g, x: g.Pad(x, [1, 0, 0, 2]), {"x": X > 0}, target="tract")
    assert "Cast" in model.ops
    np.testing.assert_array_equal(model.run({"x": X > 0})[0], np.pad(X > 0, [(1, 0), (0, 2)]), strict=True)


def test_tract_gets_a_sum_for_a_product_of_vectors():
    feed = {"x": X[0], "y": X[2]}
    model = Traced(lambda g, x, y: g.MatMul(x, y), feed, target="tract")
    assert "MatMul" not in model.ops
    np.testing.assert_allclose(model.run(feed)[0], X[0] @ X[2], rtol=1e-6)


@pytest.mark.parametrize(
    ("function", "op"),
    [
        (lambda g, x: wide(g, x) + 2**40, "Add"),
        (lambda g, x: g.tensor(2**40), "Constant"),
        (lambda g, x: g.tensor(np.zeros((1, 0, 2), "float32")), "Constant"),
    ],
)
def test_a_default_result_names_what_openvino_s_quirks_make_wrong(function, op):
    assert wrong_elsewhere(traced_program(function, {"x": X})) == {"openvino": [op]}
