"""Elementwise ops beyond the recorded cases: second derivatives, precision, bit patterns and the edges of domains."""

import math

import numpy as np
import pytest

from nd4j2onnx.emit.export import export
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.options import Options
from nd4j2onnx.pipeline import finish
from nd4j2onnx.proof.rules import check_gradients
from nd4j2onnx.proof.runtime import Session
from nd4j2onnx.proof.samples import build_sample
from nd4j2onnx.rules.parse import parse_rule
from nd4j2onnx.table.table import builtin_table

TABLE = builtin_table()
TOPICS = {"activations", "arithmetic", "derivatives", "founding", "scalar", "special", "unary"}


def is_differentiable(entry):
    rules = list((entry.gradient or {}).values())
    return entry.lower is not None and not (rules and all(rule in ("zero", "none") for rule in rules))


def given(values, dtype="float64"):
    return f"given({np.asarray(values, dtype).tolist()}, {dtype!r})"


def model_of(op, call, **options):
    sample = build_sample(TABLE, TABLE[op], parse_rule(call, ()), Options(**options))
    return export(finish(sample.program, Options(**options)), {}).whole(), sample.feed


def run(op, *operands, **options):
    model, feed = model_of(op, f"op({', '.join(operands)})", **options)
    return Session(model).run(feed)["y"]


@pytest.mark.parametrize("name", [entry.name for entry in TABLE if entry.topic in TOPICS and is_differentiable(entry)])
def test_second_derivative_equals_central_differences(name):
    check_gradients(TABLE, TABLE[name], order=2)


@pytest.mark.parametrize("operator", ["+", "-", "*", "/", "<", "<=", ">", ">=", "=="])
@pytest.mark.parametrize("form", ["floats(2) {} 3", "3 {} floats(2)", "floats(2) {} floats(2)", "ints(2, low=1) {} 3"])
def test_an_operator_is_one_node(form, operator):
    rule = form.format(operator)
    # Only ND4J's own division keeps integers.
    model, _ = model_of("identity", "divide(ints(2), 3)" if rule == "ints(2, low=1) / 3" else rule, optimize=False)
    assert len(model.graph.node) == 1


def erfc_inputs(dtype):
    return np.concatenate([np.linspace(-7, 9 if dtype == "float32" else 26, 331), [0, 1e-9, -np.inf, np.inf]])


@pytest.mark.parametrize(("dtype", "tolerance"), [("float32", 1e-6), ("float64", 1e-12)])
@pytest.mark.parametrize(
    ("op", "reference", "inputs"),
    [
        ("erfc", math.erfc, erfc_inputs),
        ("lgamma", math.lgamma, lambda _: [1e-30, 1e-3, 0.3, 0.5, 1, 1.5, 2, 2.5, 7, 171.5, 1e9, -0.5, -3.01, -99.25]),
        ("log1p", math.log1p, lambda _: [-0.999, -0.4, -1e-20, 0, 1e-20, 1e-6, 0.4, 3, 1e30, np.inf]),
        ("expm1", math.expm1, lambda _: [-np.inf, -50, -0.4, -1e-20, 0, 1e-20, 1e-6, 0.4, 3, 50, np.inf]),
    ],
)
def test_functions_keep_their_relative_precision(op, reference, inputs, dtype, tolerance):
    x = np.asarray(inputs(dtype), dtype)
    np.testing.assert_allclose(run(op, given(x, dtype)), [reference(each) for each in x.tolist()], rtol=tolerance)


def test_zeta_and_polygamma_at_known_points():
    pi, apery = math.pi, 1.2020569031595942
    found = run("zeta", given([2, 4, 3, 2, 3, 2, 1, 0.5, 2]), given([1, 1, 1, -0.5, -1.5, 1e12, 1, 1, -3]))
    expected = [pi**2 / 6, pi**4 / 90, apery, pi**2 / 2 + 4, 7 * apery - 8 - 8 / 27, 1e-12 + 5e-25]
    np.testing.assert_allclose(found, [*expected, np.inf, np.nan, np.inf], rtol=1e-13)
    found = run("polygamma", given([0, 1, 2, 3, 1.5, -1]), given([1, 0.5, 1, 0.5, 1, 1]))
    np.testing.assert_allclose(found, [-np.euler_gamma, pi**2 / 2, -2 * apery, pi**4, np.nan, np.nan], rtol=1e-13)


def poisson_terms(counts, mean):
    return math.fsum(math.exp(k * math.log(mean) - mean - math.lgamma(k + 1)) for k in counts)


def test_tensorflows_incomplete_gamma_is_a_tail_of_poissons_distribution():
    a, x = np.transpose([(a, a * ratio) for a in (1, 2, 9, 60, 900) for ratio in (0.5, 0.98, 1, 1.03, 2)])
    pairs = [(int(count), mean) for count, mean in zip(a, x, strict=True)]
    lower = [poisson_terms(range(count, 4000), mean) for count, mean in pairs]
    upper = [poisson_terms(range(count), mean) for count, mean in pairs]
    np.testing.assert_allclose(run("tf.Igamma", given(a), given(x)), lower, rtol=1e-10)
    np.testing.assert_allclose(run("tf.Igammac", given(a), given(x)), upper, rtol=1e-10)


def test_incomplete_functions_at_the_edges_of_their_domains():
    found = run("tf.Igamma", given([2, 2, -1, 2, 0.5]), given([0, np.inf, 1, -1, 4]))
    np.testing.assert_allclose(found, [0, 1, np.nan, np.nan, math.erf(2)], rtol=1e-13)
    found = run(
        "betainc", given([2, 2, 0, 2, 0.5, 5e3]), given([3, 3, 1, 3, 0.5, 5e3]), given([0, 1, 0.5, 2, 0.25, 0.5])
    )
    np.testing.assert_allclose(found, [0, 1, np.nan, np.nan, 1 / 3, 0.5], rtol=1e-10)


@pytest.mark.parametrize("op", ["erfc", "lgamma", "digamma", "zeta", "polygamma", "igamma", "tf.Igamma", "betainc"])
def test_float32_option_leaves_no_double_in_a_special_function(op):
    operands = [given(x, "float32") for x in ([2, 3], [1.5, 4], [0.25, 0.75])][: len(TABLE[op].inputs)]
    model, feed = model_of(op, f"op({', '.join(operands)})", float32=True)
    assert all(tensor.data_type != tensor.DOUBLE for tensor in model.graph.initializer)
    np.testing.assert_allclose(Session(model).run(feed)["y"], run(op, *operands), rtol=1e-4)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_atan2_on_axes_zeros_and_infinities(dtype):
    y, x = np.meshgrid(*[np.array([-np.inf, -2, -0.0, 0, 1e-30, 2, 3, np.inf], dtype)] * 2)
    np.testing.assert_allclose(run("tf_atan2", given(y, dtype), given(x, dtype)), np.arctan2(y, x), rtol=1e-6)


def test_round_takes_only_exact_halves_away_from_zero():
    x = [0.49999997, 0.5, -0.5, 1.5, 2.5, -2.5, 8388609, np.inf]
    assert run("round", given(x, "float32")).tolist() == [0, 1, -1, 2, 3, -3, 8388609, np.inf]


def test_tensorflows_floor_division_does_not_overflow():
    x, y = np.meshgrid(np.array([-128, -100, -7, 0, 7, 127], "int8"), np.array([-128, -3, 1, 33, 127], "int8"))
    np.testing.assert_array_equal(run("tf.FloorDiv", given(x, "int8"), given(y, "int8")), x // y)


def awkward_floats(dtype):
    info = np.finfo(dtype)
    powers = np.ldexp(np.ones(1, dtype), np.linspace(info.minexp - info.nmant, info.maxexp - 1, 60).astype(int))
    sizes = np.concatenate([powers, np.nextafter(powers, 0), np.array([0, 0.1, np.pi, info.max, np.inf], dtype)])
    return np.concatenate([sizes, -sizes]).astype(dtype)


@pytest.mark.parametrize("opset", [13, 18, 26])
@pytest.mark.parametrize("width", [16, 32, 64])
def test_bitcast_keeps_every_bit(width, opset):
    real, whole = f"float{width}", f"int{width}"
    x = awkward_floats(real)
    assert run("bitcast", given(x, real), f"to={whole!r}", opset=opset).tobytes() == x.tobytes()
    assert run("bitcast", given(x.view(whole), whole), f"to={real!r}", opset=opset).tobytes() == x.tobytes()
    octets = run("bitcast", given(x, real), "to='uint8'", opset=opset)
    assert (octets.shape, octets.tobytes()) == ((len(x), width // 8), x.tobytes())
    assert run("bitcast", given(octets, "uint8"), f"to={real!r}", opset=opset).tobytes() == x.tobytes()


def test_bitcast_keeps_nan_a_nan():
    bits = run("bitcast", given([np.nan], "float32"), "to='int32'")
    assert np.isnan(bits.view("float32")).all()
    assert np.isnan(run("bitcast", given(bits, "int32"), "to='float32'")).all()


@pytest.mark.parametrize("call", ["op(floats(2), to='int32')", "op(ints(2), to='float32')"])
def test_float32_option_refuses_a_bitcast_of_floats(call):
    with pytest.raises(ConversionError, match="width of a float type"):
        model_of("bitcast", call, float32=True)


def test_bitcast_refuses_a_last_axis_of_the_wrong_size():
    with pytest.raises(ConversionError, match="last axis of size 2"):
        model_of("bitcast", "op(ints(3), to='int64')")


@pytest.mark.parametrize("dtype", ["int8", "int16", "int32", "int64"])
def test_right_shift_keeps_the_sign_at_the_limits(dtype):
    x = np.array([[np.iinfo(dtype).min], [-1], [np.iinfo(dtype).max]], dtype)
    count = np.array([0, 1, np.iinfo(dtype).bits - 1], dtype)
    np.testing.assert_array_equal(run("rshift_bits", given(x, dtype), given(count, dtype)), x >> count)
