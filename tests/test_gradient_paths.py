"""Gradients whose path is easily lost: through bodies that hold their own weights, and through an output."""

import numpy as np
import pytest

import nd4j2onnx
from tests.support import cases
from tests.test_gradient_options import assert_slope, of_feed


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
