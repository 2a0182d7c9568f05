"""Gradients whose path is easily lost: through bodies that hold their own weights, and through an output."""

import numpy as np
import pytest

import nd4j2onnx
from tests.support import cases
from tests.support.slopes import assert_slope, of_feed


def check_parameter(case, output, name, folder):
    """The gradient with the weights in the model, against differences of the model that takes them as inputs."""
    nd4j2onnx.inspect(case.model, weights=folder / "weights.npz")
    feed = case.inputs() | dict(np.load(folder / "weights.npz"))
    gradient = cases.run(case.convert(gradient_of=output, wrt=[name]), feed)[f"{name}-grad"]
    assert_slope(gradient, of_feed(case.convert(parameters_as_inputs=True), feed, name, output), feed[name])


@pytest.mark.parametrize(
    ("case", "output", "name"),
    [
        ("graphdef/lstm_lowered", "Identity", "sequential/lstm/lstm_cell/BiasAdd/ReadVariableOp/resource"),
        ("samediff/while_captured_weights", "while/exit_1", "w0"),
    ],
)
def test_a_weight_that_only_a_counted_loop_uses(case, output, name, tmp_path):
    check_parameter(cases.load(case), output, name, tmp_path)


@pytest.mark.parametrize(
    ("kind", "slope"),
    [
        ("mlp", lambda output, labels: -labels / output),
        ("lstm", lambda output, labels: 2 * (output - labels) / output.shape[1]),
        ("cnn_loss", lambda output, labels: 2 * (output - labels) / output.shape[1]),
    ],
)
def test_the_loss_has_a_slope_in_the_output(kind, slope):
    case = cases.load(f"dl4j/train_{kind}")
    labels = case.arrays("training", "label:")["output"]
    result = cases.run(case.convert(loss=True, gradient_of="loss", wrt=["output"]), case.inputs() | {"labels": labels})
    np.testing.assert_allclose(result["output-grad"], slope(result["output"], labels) / len(labels), rtol=1e-5)


def test_an_output_that_the_loss_does_not_score_as_it_is_is_refused():
    with pytest.raises(nd4j2onnx.ConversionError, match="before it is masked"):
        cases.load("dl4j/train_mlp").convert(loss=True, masks=["input"], gradient_of="loss", wrt=["output"])
