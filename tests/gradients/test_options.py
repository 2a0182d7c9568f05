"""The gradient options on all three formats, against central differences."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
import pytest

import nd4j2onnx
from nd4j2onnx import ConversionError
from tests.support import cases
from tests.support.command import EXAMPLE, invoke
from tests.support.graphdefs import node
from tests.support.slopes import assert_slope, of_feed

X = np.array([[0.3, -0.8, 0.5], [1.1, 0.2, -0.4]], np.float32)


MATRIX = "dim { size: 3 } dim { size: 3 }"
VALUES = "float_val: [0.5, -0.2, 0.1, 0.7, 0.3, -0.6, -0.4, 0.8, 0.2]"
PLACEHOLDER = {"dtype": "type: DT_FLOAT", "shape": "shape { dim { size: -1 } dim { size: 3 } }"}
FROZEN = [
    node("x", "Placeholder", **PLACEHOLDER),
    node("other", "Placeholder", **PLACEHOLDER),
    node("w", "Const", value=f"tensor {{ dtype: DT_FLOAT tensor_shape {{ {MATRIX} }} {VALUES} }}"),
    node("product", "MatMul", "x", "w"),
    node("hidden", "Tanh", "product"),
    node("again", "MatMul", "hidden", "w"),
    node("y", "Mul", "again", "hidden"),
    node("whole", "Floor", "other"),
    node("steps", "AddV2", "y", "whole"),
    node("upper", "Exp", "other"),
    node("special", "Igamma", "upper", "upper"),
    node("best", "ArgMax", "y", "axis"),
    node("axis", "Const", value="tensor { dtype: DT_INT32 tensor_shape { } int_val: 1 }"),
]


@dataclass
class Model:
    path: Path
    feed: dict
    input: str
    hidden: str
    output: str
    parameter: str

    def run(self, feed=None, **options):
        return cases.run(self.convert(**options), self.feed | (feed or {}))

    def convert(self, **options):
        return nd4j2onnx.convert(self.path, **{"outputs": [self.output]} | options)

    def weights(self, folder):
        nd4j2onnx.inspect(self.path, weights=folder / "weights.npz")
        return dict(np.load(folder / "weights.npz"))

    def weighting(self):
        return np.random.default_rng(0).normal(size=self.run()[self.output].shape).astype(np.float32)


@pytest.fixture
def frozen(tmp_path):
    (tmp_path / "frozen.pbtxt").write_text("".join(FROZEN))
    return Model(tmp_path / "frozen.pbtxt", {"x": X, "other": X}, "x", "hidden", "y", "w")


@pytest.fixture(params=["dl4j", "samediff", "tensorflow"])
def model(request):
    if request.param == "tensorflow":
        return request.getfixturevalue("frozen")
    if request.param == "dl4j":
        case = cases.load("dl4j/train_mlp")
        return Model(case.model, case.inputs(), "input", "layer0", "output", "0_W")
    case = cases.load("samediff/sample_gradient")
    return Model(case.model, case.inputs(), "x0", "matmul", "tanh", "w0")


def of_weight(converted, feed, name, output, weighting=1):
    def function(value):
        (stored,) = [each for each in converted.graph.initializer if each.name == name]
        stored.CopyFrom(onnx.numpy_helper.from_array(value, name))
        return cases.run(converted, feed)[output] * weighting

    return function


def test_a_value_is_summed_and_its_gradient_comes_after_the_outputs(model):
    result = model.run(gradient_of=model.hidden, wrt=[model.input])
    assert list(result) == [model.output, f"{model.input}-grad"]
    plain = of_feed(model.convert(outputs=[model.hidden]), model.feed, model.input, model.hidden)
    assert_slope(result[f"{model.input}-grad"], plain, model.feed[model.input])


def test_a_fed_gradient_weights_the_output(model, tmp_path):
    """In the frozen graph, both `hidden` and the parameter are used twice."""
    weighting, wrt = model.weighting(), [model.parameter, model.input]
    result = model.run({f"{model.output}-grad": weighting}, gradient_of=model.output, wrt=wrt, feed_gradient=True)
    by_input = of_feed(model.convert(), model.feed, model.input, model.output, weighting)
    assert_slope(result[f"{model.input}-grad"], by_input, model.feed[model.input])
    by_weight = of_weight(model.convert(optimize=False), model.feed, model.parameter, model.output, weighting)
    assert_slope(result[f"{model.parameter}-grad"], by_weight, model.weights(tmp_path)[model.parameter])


def test_the_gradient_of_an_intermediate_value_continues_to_the_input(model):
    weighting, hidden = model.weighting(), f"{model.hidden}-grad"
    upper = model.run(
        {f"{model.output}-grad": weighting}, gradient_of=model.output, wrt=model.hidden, feed_gradient=True
    )
    lower = model.run({hidden: upper[hidden]}, gradient_of=model.hidden, wrt=model.input, feed_gradient=True)
    whole = of_feed(model.convert(), model.feed, model.input, model.output, weighting)
    assert_slope(lower[f"{model.input}-grad"], whole, model.feed[model.input])


def test_an_intermediate_value_does_not_cut_off_the_input_behind_it(model):
    feed, options = {f"{model.output}-grad": model.weighting()}, {"gradient_of": model.output, "feed_gradient": True}
    both = model.run(feed, wrt=[model.hidden, model.input], **options)
    whole = of_feed(model.convert(), model.feed, model.input, model.output, model.weighting())
    assert_slope(both[f"{model.input}-grad"], whole, model.feed[model.input])


def test_what_comes_later_has_no_influence(model):
    result = model.run(gradient_of=model.hidden, wrt=[model.output])
    np.testing.assert_array_equal(result[f"{model.output}-grad"], np.zeros_like(result[model.output]), strict=True)


@pytest.mark.parametrize("value", ["y", "steps"])
def test_an_input_without_influence_gets_zeros(frozen, value):
    np.testing.assert_array_equal(frozen.run(gradient_of=value, wrt=["other"])["other-grad"], 0 * X, strict=True)


@pytest.mark.parametrize("model", ["dl4j", "samediff"], indirect=True)
def test_parameters_as_inputs_can_be_moved(model, tmp_path):
    options = {"gradient_of": model.hidden, "wrt_parameters": True, "parameters_as_inputs": True}
    converted, weights = model.convert(**options), model.weights(tmp_path)
    feed = model.feed | {name: array * np.float32(0.5) for name, array in weights.items()}
    assert [each.name for each in converted.graph.input] == list(feed)
    result = cases.run(converted, feed)
    assert list(result) == [model.output, *(f"{name}-grad" for name in weights)]
    plain = model.convert(outputs=[model.hidden], parameters_as_inputs=True)
    assert_slope(
        result[f"{model.parameter}-grad"], of_feed(plain, feed, model.parameter, model.hidden), feed[model.parameter]
    )


@pytest.mark.parametrize("kind", ["mlp", "cnn", "lstm"])
def test_the_loss_is_dl4js_score_and_has_its_slope(kind):
    case = cases.load(f"dl4j/train_{kind}")
    feed = case.inputs() | {"labels": case.arrays("training", "label:")["output"]}
    result = cases.run(case.convert(loss=True, gradient_of="loss", wrt=["input"]), feed)
    assert result["loss"] == pytest.approx(case.arrays("training")["score"], rel=1e-4)
    # In the CNN a small step, so that no pooling window changes its winner.
    step = 2e-3 if kind == "cnn" else 1e-2
    assert_slope(result["input-grad"], of_feed(case.convert(loss=True), feed, "input", "loss"), feed["input"], step)


def test_an_op_without_a_gradient_is_named_with_its_node(frozen):
    with pytest.raises(ConversionError, match="no gradient") as refusal:
        frozen.convert(gradient_of="special", wrt=["other"])
    assert (refusal.value.node, refusal.value.op) == ("special", "tf.Igamma")


def test_such_an_op_beside_the_path_does_no_harm(frozen):
    result = frozen.run(outputs=["special"], gradient_of="upper", wrt=["other"])
    np.testing.assert_allclose(result["other-grad"], np.exp(X), rtol=1e-6)


def test_a_while_loop_is_refused_by_name():
    with pytest.raises(ConversionError, match=r"node 'while.*gradient"):
        cases.load("samediff/while_until_large").convert(gradient_of="while/exit", wrt=["x0"])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"gradient_of": "best", "wrt": ["x"]}, "only floating-point"),
        ({"gradient_of": "y", "wrt": ["axis"]}, "only floating-point"),
        ({"gradient_of": "y", "wrt": ["hiden"]}, "Did you mean 'hidden'"),
        ({"gradient_of": "y"}, "needs both"),
        ({"wrt": ["x"]}, "needs both"),
    ],
)
def test_what_has_no_gradient_is_refused(frozen, options, cause):
    with pytest.raises(ConversionError, match=cause):
        frozen.convert(**options)


def test_the_command_line_wants_both_options(tmp_path):
    assert "goes with" in invoke("convert", EXAMPLE, "-o", tmp_path / "m.onnx", "--wrt", "input", status=2).stderr
