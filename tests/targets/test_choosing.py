"""`--target` and `target=`, with a built-in name and with a user's file."""

from pathlib import Path

import numpy as np
import onnx
import pytest

from nd4j2onnx import ConversionError
from tests.support import cases
from tests.support.command import invoke
from tests.support.traced import Traced

pytestmark = pytest.mark.filterwarnings("ignore::nd4j2onnx.ConversionWarning")

VERSION_1 = Path(__file__).parent / "version_1" / "edge_box.yaml"
X = np.linspace(-2, 2, 6, dtype="float32")


def ops(model):
    return {node.op_type for node in model.graph.node}


@pytest.mark.parametrize("target", ["openvino", VERSION_1], ids=["name", "file"])
def test_the_option_and_the_argument_choose_the_target(target, tmp_path):
    case = cases.load("samediff/mish")
    invoke("convert", case.model, "-o", tmp_path / "model.onnx", "--target", target, "--no-check")
    for model in (onnx.load(tmp_path / "model.onnx"), case.convert(target=target)):
        assert "Mish" not in ops(model)
        case.check(model)


def test_the_default_is_onnxruntime():
    case = cases.load("samediff/mish")
    assert case.convert() == case.convert(target="onnxruntime")
    assert "Mish" in ops(case.convert())


def test_a_file_of_version_1_keeps_its_meaning():
    def network(g, x):
        return [g.Softsign(x), g.Tanh(g.Softplus(x)), g.Pow(x, 3.0)]

    model = Traced(network, {"x": X}, target=VERSION_1, optimize=False)
    assert model.ops == {"Abs", "Add", "Div", "Pow", "Softplus", "Tanh"}
    np.testing.assert_allclose(model.run({"x": X}), [X / (1 + abs(X)), np.tanh(np.log1p(np.exp(X))), X**3], rtol=1e-5)
    assert "LSTM" not in ops(cases.load("dl4j/lstm_nwc_graves_bidirectional_softsign").convert(target=VERSION_1))
    with pytest.raises(ConversionError, match="edge-box fails on this form of Pow\nRaise only to a power of at most 3"):
        Traced(lambda g, x: g.Pow(x, 5.0), {"x": X}, target=VERSION_1)


def test_the_target_file_is_not_overwritten(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_bytes(VERSION_1.read_bytes())
    invoke("convert", cases.load("samediff/mish").model, "-o", path, "--target", path, "--no-check", status=1)
    assert path.read_bytes() == VERSION_1.read_bytes()


def test_a_rule_that_leads_back_to_its_gap_is_named(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text("version: 1\nname: mine\nseen: 1\ngaps:\n  - ops: [Tanh]\n    instead: -Tanh(-input)\n")
    with pytest.raises(ConversionError, match=r"mine.yaml:5 leads back"):
        Traced(lambda g, x: g.Tanh(x), {"x": X}, target=path)


def test_a_refusal_for_a_dtype_has_the_gap_s_note_and_remedy(tmp_path):
    path = tmp_path / "mine.yaml"
    gap = "{ops: [MatMul], dtypes: [float32, float64], note: It has integers only., remedy: Quantize first.}"
    path.write_text(f"version: 1\nname: mine\nseen: 1\ngaps: [{gap}]\n")
    with pytest.raises(ConversionError, match=r"mine cannot compute MatMul in float32\nIt has integers only. Quantize"):
        Traced(lambda g, x: g.MatMul(x, x), {"x": X}, target=path)
