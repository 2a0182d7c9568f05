"""ONNX's recurrent nodes against the scans that stand in for them, which the recorded cases tie to ND4J and DL4J."""

import numpy as np
import pytest

from nd4j2onnx import ConversionError
from tests.support.traced import Traced, traced_program

TIME, BATCH, INPUTS, UNITS = 5, 3, 4, 2
NODES = {"rnn_steps": ("RNN", 1), "gru_steps": ("GRU", 3), "lstm_steps": ("LSTM", 4)}
LEAKY, ELU = ["leakyrelu", {"alpha": 0.3}], ["elu", {"alpha": 0.6}]


def operands(op, optional):
    width = NODES[op][1] * UNITS
    shapes = {"x": (TIME, BATCH, INPUTS), "w": (INPUTS, width), "r": (UNITS, width)}
    if optional:
        shapes |= {"bias": (width,), "h0": (BATCH, UNITS)}
    if optional and op == "lstm_steps":
        shapes |= {"c0": (BATCH, UNITS), "peepholes": (3 * UNITS,)}
    random = np.random.default_rng(0)
    return {name: random.uniform(-1, 1, shape) for name, shape in shapes.items()}


def traced(op, feed, dtype, **args):
    feed = {name: array.astype(dtype) if array.dtype.kind == "f" else array for name, array in feed.items()}
    model = Traced(lambda g, **inputs: g.call(op, **inputs, **args), feed, open_axes={"x": [0, 1]})
    return model.ops, model.run(feed)


def assert_forms_agree(op, feed, **args):
    (fused_ops, fused), (scan_ops, scanned) = (traced(op, feed, dtype, **args) for dtype in ("float32", "float64"))
    assert NODES[op][0] in fused_ops
    assert "Scan" in scan_ops - fused_ops
    for actual, expected in zip(fused, scanned, strict=True):
        np.testing.assert_allclose(actual, expected, rtol=1e-4, atol=1e-5)


@pytest.mark.parametrize("op", NODES)
@pytest.mark.parametrize("optional", [False, True])
@pytest.mark.parametrize("reverse", [False, True])
@pytest.mark.parametrize("lengths", [None, [2, 5, 0], [9, 1, 3], [0, 0, 0]])
def test_the_node_equals_the_scan(op, optional, reverse, lengths):
    feed = operands(op, optional) | ({"lengths": np.array(lengths)} if lengths else {})
    assert_forms_agree(op, feed, reverse=reverse)


@pytest.mark.parametrize("activation", ["relu", "sigmoid", "softsign", "hard_sigmoid", "identity", LEAKY, ELU], ids=str)
@pytest.mark.parametrize(
    ("op", "role"),
    [("rnn_steps", "activation"), ("gru_steps", "gate"), ("gru_steps", "candidate")]
    + [("lstm_steps", role) for role in ("gate", "candidate", "output")],
)
def test_each_activation_of_the_node(op, role, activation):
    assert_forms_agree(op, operands(op, optional=True), **{role: activation})


def test_each_activation_gets_its_own_parameters():
    feed = operands("lstm_steps", optional=True)
    assert_forms_agree("lstm_steps", feed, order="cfoi", gate="hard_sigmoid", candidate=ELU, output="identity")


def test_an_activation_that_the_node_lacks_is_scanned():
    feed = operands("rnn_steps", optional=False)
    ops, (outputs, _) = traced("rnn_steps", feed, "float32", activation="swish")
    first = feed["x"][0] @ feed["w"]
    assert "RNN" not in ops
    np.testing.assert_allclose(outputs[0], first / (1 + np.exp(-first)), atol=1e-6)


def test_a_masked_step_gives_zeros_and_clears_the_state():
    feed, mask = operands("lstm_steps", optional=False), np.ones((TIME, BATCH))
    mask[1] = 0
    _, (masked, _, _) = traced("lstm_steps", feed | {"mask": mask}, "float32")
    _, (restarted, _, _) = traced("lstm_steps", feed | {"x": feed["x"][2:]}, "float32")
    assert not masked[1].any()
    np.testing.assert_allclose(masked[2:], restarted, atol=1e-5)


def test_an_activation_without_its_alpha_is_refused():
    with pytest.raises(ConversionError, match="take 1 alphas"):
        traced("lstmLayer", operands("lstm_steps", False), "float32", layout=0, direction=0, activations=[2, 4, 0])


MASKS = {
    "padded at the end": ["11111", "11000", "10000"],
    "padded at the start": ["00111", "00001", "01111"],
    "padded at both ends": ["01110", "00100", "00000"],
    "nothing kept": ["00000", "00000", "00000"],
    "a hole": ["11011", "11111", "01000"],
    "a weight": ["11100", "12100", "11111"],
    "weights that add up to a run": ["20000", "11000", "11000"],
    "one row for all": ["01110"],
}


@pytest.mark.parametrize("reverse", [False, True])
def test_a_masked_lstm_is_a_node_that_equals_the_scan(reverse):
    feed = {name: each.astype("float32") for name, each in operands("lstm_steps", optional=True).items()}
    weights = {name: feed[name] for name in ("w", "r", "bias", "peepholes")}

    def outputs(g, x, mask):
        constants = {name: g.tensor(each) for name, each in weights.items()}
        return g.call("lstm_steps", x, **constants, mask=mask, reverse=reverse)[0]

    example = {"x": feed["x"], "mask": np.ones((TIME, BATCH), "float32")}
    quick, plain = (Traced(outputs, example, {"x": [0, 1], "mask": [0, 1]}, optimize=each) for each in (True, False))
    assert ("If" in quick.ops, "Scan" in quick.ops, "Scan" in plain.ops) == (True, False, True)
    first, second = (node for node in traced_program(outputs, example).block.all_nodes() if node.op == "LSTM")
    assert first.inputs[1:4] == second.inputs[1:4]
    for name, rows in MASKS.items():
        given = {"x": feed["x"], "mask": np.array([list(map(int, row)) for row in rows], "float32").T}
        np.testing.assert_allclose(quick.run(given), plain.run(given), atol=1e-6, err_msg=name)
    (empty,) = quick.run({name: each[:, :0] for name, each in example.items()})
    assert empty.shape == (TIME, 0, UNITS)
    with pytest.raises(Exception, match="Scan"):
        quick.run(example | {"mask": example["mask"][1:]})


def test_gates_in_double_saturate():
    feed = operands("lstm_steps", optional=False)
    feed["x"] *= np.array([1, 1e5, -1e5])[:, None]
    assert_forms_agree("lstm_steps", feed, order="cfoi")
