"""What a target changes in a model, and that the values stay the same."""

import numpy as np
import pytest

from nd4j2onnx import ConversionError
from nd4j2onnx.emit.export import export
from nd4j2onnx.options import Options
from nd4j2onnx.pipeline import convert_graph, finish
from nd4j2onnx.proof.runtime import Session
from nd4j2onnx.proof.samples import build_sample, examples
from nd4j2onnx.readers.detect import read_model
from nd4j2onnx.readers.source import Source
from nd4j2onnx.table.table import builtin_table
from tests.support import cases
from tests.support.schemas import ENTRY, checked
from tests.support.targets import onnxruntime_with, target_file
from tests.support.traced import Traced, traced_program

pytestmark = pytest.mark.filterwarnings("ignore::nd4j2onnx.ConversionWarning")

TABLE = builtin_table()
CASES = {case.name: case for case in cases.every()}
X = np.linspace(-2, 2, 48, dtype="float32").reshape(2, 2, 3, 4)


def converted(case, target):
    options = Options(target=target, input_shapes=case.input_shapes(), **case.options())
    with Source(case.model) as source:
        return convert_graph(read_model(source, options, TABLE), TABLE, options)


def nodes(conversion):
    return list(conversion.program.block.all_nodes())


@pytest.mark.parametrize(
    ("op", "name"),
    [
        ("Mish", "samediff/mish"),
        ("SpaceToDepth", "dl4j/space_to_depth_nhwc_alone"),
        ("DepthToSpace", "samediff/depth_to_space_double"),
        ("Resize", "samediff/upsampling3d_nhwc"),
        ("Det", "samediff/matrix_determinant_batched"),
        ("ReverseSequence", "samediff/reverse_sequence_time_major"),
        ("LSTM", "samediff/lstm_layer_returning_c"),
        ("LSTM", "graphdef/lstm_functional"),
        ("RNN", "dl4j/step_simple_rnn"),
        ("Gemm", "samediff/xw_plus_b_transposed"),
        ("LpPool", "samediff/pnormpool2d"),
        ("LayerNormalization", "samediff/layer_norm_constant_row"),
        ("PRelu", "dl4j/prelu_rnn"),
    ],
)
def test_a_target_without_an_op_gives_the_recorded_values_without_it(op, name, tmp_path):
    case = CASES[name]
    assert op in {node.op for node in nodes(converted(case, None))}
    conversion = converted(case, onnxruntime_with(tmp_path, {"ops": [op]}))
    assert op not in {node.op for node in nodes(conversion)}
    case.check(conversion.exported.whole())


def test_lrn_is_one_node_only_for_an_engine_that_computes_it_well(tmp_path):
    case = CASES["dl4j/lrn_nchw_odd"]
    assert "LRN" not in {node.op for node in nodes(converted(case, None))}
    conversion = converted(case, target_file(tmp_path, "gaps: []"))
    assert "LRN" in {node.op for node in nodes(conversion)}
    case.check(conversion.exported.whole())


@pytest.mark.parametrize(
    ("when", "name"),
    [
        ("P is not None", "dl4j/lstm_nwc_graves_bidirectional_softsign"),
        ('direction == "reverse"', "samediff/b7_lstm_layer_nts_bwd"),
        ('activations != ["Sigmoid", "Tanh", "Tanh"]', "samediff/lstm_layer_leaky_elu"),
    ],
)
def test_a_recurrence_becomes_a_scan_only_where_the_condition_holds(when, name, tmp_path):
    case = CASES[name]
    unmet = onnxruntime_with(tmp_path, {"ops": ["LSTM"], "when": "hidden_size > 1000"})
    assert "Scan" not in {node.op for node in nodes(converted(case, unmet))}
    conversion = converted(case, onnxruntime_with(tmp_path, {"ops": ["LSTM"], "when": when, "effect": "wrong"}))
    assert "Scan" in {node.op for node in nodes(conversion)}
    case.check(conversion.exported.whole())


@pytest.mark.parametrize(("dtype", "tolerance"), [("float16", 2e-2), ("float32", 1e-5), ("float64", 1e-12)])
@pytest.mark.parametrize("entry", [entry for entry in TABLE if entry.fused], ids=lambda entry: entry.name)
def test_fused_gives_what_lower_gives(entry, dtype, tolerance, tmp_path):
    (op,) = entry.fused.onnx_ops
    found = set()
    for example in examples(entry):
        results = []
        # No built-in target takes LRN, which onnxruntime runs well enough on such small floats.
        trusting = target_file(tmp_path, "gaps: []") if (op, dtype) == ("LRN", "float32") else None
        for lacks in (False, True):
            options = Options(target=onnxruntime_with(tmp_path, {"ops": [op]}) if lacks else trusting, opset=24)
            sample = build_sample(TABLE, entry, example, options, dtype=dtype, dynamic=True)
            found |= {(node.op, not lacks) for node in sample.program.block.all_nodes()}
            results.append(Session(export(finish(sample.program, options), {}).whole()).run(sample.feed))
        for name, result in results[0].items():
            np.testing.assert_allclose(result, results[1][name], tolerance, tolerance, strict=True)
    assert (op, False) not in found
    assert (op, True) in found or dtype == "float64" or (op, dtype) == ("LRN", "float16")


@pytest.mark.parametrize(("opset", "fused"), [(13, False), (18, False), (24, True), (25, False)])
def test_a_node_stands_in_only_at_the_opsets_where_it_runs(opset, fused):
    assert ("Swish" in Traced(lambda g, x: g.swish(x), {"x": X}, opset=opset).ops) == fused


@pytest.mark.parametrize(
    "step",
    [
        lambda x: x * (1 + 2e-10),
        lambda x: (1 - 2e-10) * x,
        lambda x: x / (1 + 2e-10),
        lambda x: x + 1e-300,
        lambda x: 1e-300 + x,
        lambda x: x - 1e-300,
    ],
)
def test_a_double_that_float32_would_round_to_no_change_counts(step):
    feed = {"x": np.array([0, 1e-300, -3])}
    model = Traced(lambda g, x: g.Abs(step(g.Abs(x))), feed)
    np.testing.assert_array_equal(model.run(feed)[0], abs(step(abs(feed["x"]))))


def test_a_float_attribute_never_rounds_a_double(tmp_path):
    feed = {"x": X.astype("float64")}
    model = Traced(lambda g, x: g.leakyrelu(x, alpha=0.1), feed, target=target_file(tmp_path, ""))
    np.testing.assert_array_equal(model.run(feed)[0], np.where(feed["x"] < 0, feed["x"] * 0.1, feed["x"]))


@pytest.mark.parametrize("dtype", ["bool", "int8", "uint8", "int16", "int32", "int64", "uint64", "float16", "float64"])
def test_moving_cells_keeps_every_dtype(dtype):
    feed = {"x": (np.arange(32) % 7).reshape(1, 4, 2, 4).astype(dtype)}

    def moved(g, x):
        return g.enlarge(x, factors=[2, 3]), g.space_to_depth(g.depth_to_space(x, block=2), block=2)

    enlarged, same = Traced(moved, feed, {"x": [0, 2, 3]}).run(feed)
    np.testing.assert_array_equal(enlarged, feed["x"].repeat(2, 2).repeat(3, 3), strict=True)
    np.testing.assert_array_equal(same, feed["x"], strict=True)


def test_a_rule_in_the_target_replaces_a_node(tmp_path):
    gap = {"ops": ["LeakyRelu"], "when": "alpha > 0.2", "instead": "Max(X, X * alpha)"}
    target = onnxruntime_with(tmp_path, gap)
    for alpha, ops in ((0.5, {"Max", "Mul"}), (0.125, {"LeakyRelu"})):
        model = Traced(lambda g, x, alpha=alpha: g.LeakyRelu(x, alpha=alpha), {"x": X}, target=target, opset=13)
        assert model.ops == ops
        np.testing.assert_array_equal(model.run({"x": X})[0], np.where(X < 0, X * alpha, X))


@pytest.mark.parametrize(
    ("gap", "message"),
    [
        ({}, r"mine has no kernel for Sin\nChoose another --target, or give the gap at .*target.yaml:5 an `instead`"),
        ({"when": "ndim(input) == 4", "effect": "wrong"}, "mine gives wrong values for this form of Sin"),
        ({"from_opset": 16}, "Sin after opset 15\nConvert with --opset 15 or an earlier"),
        ({"to_opset": 20}, "Sin before opset 21\nConvert with --opset 21 or a later"),
        ({"instead": "Sin(input)"}, "mine has no kernel for Sin"),
        ({"instead": "input > 0"}, r"target.yaml:5: .*must give the outputs of Sin"),
        ({"when": "static(input)[7] == 1"}, r"target.yaml:5: .*fails on a Sin node"),
    ],
)
def test_a_node_with_no_other_form_is_refused(gap, message, tmp_path):
    with pytest.raises(ConversionError, match=message):
        Traced(lambda g, x: g.Sin(x), {"x": X}, target=onnxruntime_with(tmp_path, {"ops": ["Sin"]} | gap))


def test_a_condition_that_cannot_be_decided_counts_as_met(tmp_path):
    target = onnxruntime_with(tmp_path, {"ops": ["Pow"], "when": "const(Y) < 0", "instead": "Exp(Log(X) * Y)"})
    feed = {"x": abs(X), "y": np.array(3, "float32")}
    assert "Pow" in Traced(lambda g, x, y: g.Pow(x, 3.0), feed, target=target).ops
    assert "Pow" not in Traced(lambda g, x, y: g.Pow(x, y), feed, target=target).ops


def test_onnxruntime_gets_an_exact_remainder_of_integers():
    feed = {"x": np.array([2**62 + 1, -(2**62) - 1, 7]), "y": np.array([10, 10, -2])}
    np.testing.assert_array_equal(Traced(lambda g, x, y: g.fmod(x, y), feed).run(feed)[0], np.fmod(*feed.values()))


def test_onnxruntime_gets_a_range_of_floats_that_does_not_drift():
    feed = {"delta": np.array(0.1, "float32")}
    (result,) = Traced(lambda g, delta: g.Range(1.0, 9999.95, delta), feed).run(feed)
    np.testing.assert_allclose(result, 1 + np.arange(99990) * 0.1, rtol=1e-6)


@pytest.mark.parametrize(("reduction", "combine"), [("add", np.add), ("max", np.maximum)])
def test_onnxruntime_gets_a_scatter_that_combines_repeated_indices(reduction, combine):
    indices = np.array([[0, 1], [1, -1], [0, 1]])
    feed = {"x": X, "indices": indices, "updates": X.reshape(4, 3, 4)[:3] * 2}
    model = Traced(lambda g, **inputs: g.ScatterND(*inputs.values(), reduction=reduction), feed, {"x": [0]})
    expected = X.copy()
    combine.at(expected, tuple(indices.T), feed["updates"])
    assert "ScatterND" not in model.ops
    np.testing.assert_allclose(model.run(feed)[0], expected, rtol=1e-6)


QUIRKS = {
    "int64_sums_in_double": (lambda g, x: g.sum_over(x), "int64", "Div"),
    "half_transpose_before_product": (lambda g, x: g.MatMul(g.swap_last(x), x), "float16", "Cast"),
    "pooling_only_for_small_images": (lambda g, x: g.mean_over(x, axes=[2, 3]), "float32", "ReduceMean"),
    "pool_pads_only_below_kernel": (
        lambda g, x: g.pool(x, kind="max", kernel=[2, 2], pads=[2, 0, 0, 0]),
        "float32",
        "Pad",
    ),
    "auto_pad_only_for_dense_windows": (
        lambda g, x: g.pool(x, kind="max", kernel=[2, 2], strides=[3, 3], dilations=[2, 2], same=True, clamped=True),
        "float32",
        "Pad",
    ),
}


@pytest.mark.parametrize("quirk", QUIRKS)
def test_only_a_target_with_the_quirk_pays_for_it(quirk, tmp_path):
    function, dtype, detour = QUIRKS[quirk]
    for quirks, expected in ((f"quirks: [{{name: {quirk}}}]", True), ("", False)):
        program = traced_program(function, {"x": X.astype(dtype)}, {"x": [2, 3]}, target=target_file(tmp_path, quirks))
        assert (detour in {node.op for node in program.block.all_nodes()}) == expected


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("lower: maximum(x, 0)\n    fused: Abs(x)", "fused differs from lower"),
        ("lower: x > 0\n    fused: Sign(x)", "fused gives .*float32.*, but lower gives .*bool"),
        ("lower: x\n    fused: Abs(Neg(x))", "one ONNX op, but this one calls Abs, Neg"),
        ("lower: x\n    fused: abs(x)", "one ONNX op, but this one calls none"),
        ("unsupported: hard\n    fused: Abs(x)", "lower, which is missing"),
    ],
)
def test_a_faulty_fused_rule_fails_the_check(rules, message, tmp_path):
    with pytest.raises(ConversionError, match=message):
        checked(tmp_path, f"{ENTRY}    {rules}\n")
