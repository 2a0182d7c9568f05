"""What the recorded calls do not show of TensorFlow's ops: refusals, warnings, other opsets and random crops."""

import numpy as np
import onnxruntime
import pytest

import nd4j2onnx
from nd4j2onnx import ConversionError, ConversionWarning
from tests.support import cases
from tests.support.graphdefs import const, function, node, placeholder
from tests.support.traced import Traced, evaluate

COMPLEX = node("z", "Complex", "x", "x")
BRANCHES = 'list { func { name: "plain" } func { name: "odd" } }'
ODD_BRANCH = function("plain", "", "a") + function("odd", node("n", "Neg", "a", mode='s: "fast"'), "n:y:0")
INDEX = placeholder("i", "DT_INT32", "")
REFUSED = {
    "'y' is complex64": COMPLEX + node("y", "Neg", "z"),
    "'z' is complex64": placeholder("z", "DT_COMPLEX64") + node("y", "Real", "z"),
    "not supported on complex numbers": COMPLEX + node("t", "Tanh", "z") + node("y", "Real", "t"),
    "the fused op Softmax is not known": const("w", [2, 2], "float_val: 1")
    + node("y", "_FusedMatMul", "w", "w", "x", fused_ops='list { s: "BiasAdd" s: "Softmax" }'),
    "more inputs than its fused ops take": const("w", [2, 2], "float_val: 1")
    + node("y", "_FusedMatMul", "w", "w", "x"),
    "rank of its result": placeholder("a", "DT_INT32", "dim { size: -1 }") + node("y", "Sum", "x", "a"),
    "does not know: mode": INDEX + node("y", "Case", "i", "x", branches=BRANCHES) + f"library {{ {ODD_BRANCH} }}",
    "not the two sides": INDEX + node("s", "_SwitchN", "x", "i", num_outs="i: 3") + node("y", "Merge", "s", "s:1"),
    "(?s)input pipeline.*--cut-at": node("it", "IteratorV2")
    + node("n", "IteratorGetNext", "it")
    + node("y", "Neg", "n"),
}


def recorded(recipe, op):
    return cases.Case(cases.ROOT / "tensorflow" / recipe, op)


@pytest.mark.parametrize("cause", REFUSED)
def test_refusals_name_their_cause(tmp_path, cause):
    (path := tmp_path / "model.pbtxt").write_text(placeholder() + REFUSED[cause], encoding="utf-8")
    with pytest.raises(ConversionError, match=cause):
        nd4j2onnx.convert(path, outputs=["y"])


def test_quantising_at_run_time_gets_a_warning():
    with pytest.warns(ConversionWarning, match="quantises values while it runs"):
        recorded("quantised", "QuantizeV2").convert()


@pytest.mark.parametrize("opset", [11, 21])
@pytest.mark.parametrize(
    "case",
    [recorded("signals", op) for op in ("AudioSpectrogram", "IRFFT", "Mfcc")]
    + [recorded("quantised", op) for op in ("QuantizedConv2D", "Requantize")],
    ids=lambda case: case.part,
)
def test_other_opsets_give_the_recorded_values(case, opset):
    case.check(case.convert(opset=opset))


def test_a_band_whose_ends_are_computed_is_refused():
    with pytest.raises(ConversionError, match="rank of its result"):
        evaluate("tf.MatrixDiagPartV3", np.eye(3), np.array([0, 1]), np.array(0.0))


def test_a_mirrored_convolution_treats_all_images_alike():
    random = np.random.default_rng(0)
    x, w = random.normal(size=(2, 4, 4, 1)).astype(np.float32), random.normal(size=(2, 2, 1, 1)).astype(np.float32)

    def convolved(g, x):
        paddings = g.tensor([[0, 0], [1, 1], [1, 1], [0, 0]])
        return g.call("tf.FusedPadConv2D", x, paddings, g.tensor(w), mode="REFLECT", strides=[1] * 4, padding="VALID")

    model = Traced(convolved, {"x": x})
    np.testing.assert_allclose(model.run({"x": x})[0], model.run({"x": x[::-1].copy()})[0][::-1], atol=1e-6)


def test_random_crops_have_the_moments_of_tensorflows():
    onnxruntime.set_seed(1)
    feed = {"size": np.array([40, 60, 3]), "boxes": np.array([[[0.1, 0.2, 0.6, 0.7]]], np.float32)}
    model = Traced(lambda g, size, boxes: g.call("tf.SampleDistortedBoundingBoxV2", size, boxes, 0.5), feed)
    crops = np.array([np.concatenate(model.run(feed)[:2])[[0, 1, 3, 4]] for _ in range(2000)])
    # The top, left, height and width of 4,000 crops that TensorFlow 2.22 drew.
    np.testing.assert_allclose(crops.mean(axis=0), [2.93, 11.76, 31.71, 33.43], atol=0.7)
    np.testing.assert_allclose(crops.std(axis=0), [3.0, 7.3, 5.75, 7.5], rtol=0.1)
