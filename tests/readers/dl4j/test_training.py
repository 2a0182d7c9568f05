"""The loss and its gradients, against the score and the gradients that DL4J computed."""

import numpy as np
import pytest

from nd4j2onnx import ConversionError
from tests.support import cases
from tests.support.edited import Edited, read

TRAINED = [case for case in cases.every("dl4j/*") if (case.folder / "training.npz").exists()]
# DL4J's gradient ignores the clipping of its own score.
SCORE_ONLY = ("train_clipped_xent",)


def feed(case):
    labels = case.arrays("training", "label:")
    return case.inputs("training") | {
        "labels" if len(labels) == 1 else f"{name}_labels": y for name, y in labels.items()
    }


@pytest.mark.parametrize("case", TRAINED, ids=lambda case: case.name)
def test_the_loss_is_dl4js_score(case):
    loss = cases.run(case.convert(loss=True), feed(case))["loss"]
    np.testing.assert_allclose(loss, case.arrays("training")["score"], rtol=1e-4)


@pytest.mark.parametrize("case", [c for c in TRAINED if not c.name.endswith(SCORE_ONLY)], ids=lambda case: case.name)
def test_the_gradients_are_dl4js(case):
    results = cases.run(case.convert(loss=True, gradient_of="loss", wrt_parameters=True), feed(case))
    actual = {name.removesuffix("-grad"): array for name, array in results.items() if name.endswith("-grad")}
    expected = case.arrays("training", "grad:")
    assert actual.keys() == expected.keys()
    for name, gradient in expected.items():
        case.assert_close(actual[name], gradient, name)


def test_a_label_mask_leaves_steps_out():
    case = cases.load("dl4j/train_lstm")
    inputs, masked = feed(case), case.convert(loss=True, masks=["labels"])
    mask = np.ones_like(inputs["labels"][:, 0])
    mask[:, -1] = 0
    shortened = cases.run(case.convert(loss=True), {name: array[..., :-1] for name, array in inputs.items()})
    case.assert_close(cases.run(masked, inputs | {"labels_mask": mask})["loss"], shortened["loss"])


def test_another_loss_is_refused_only_when_asked_for(tmp_path):
    edited = Edited("train_hinge", tmp_path)
    edited.layer(0)["lossFn"] = {"@class": "org.nd4j.linalg.lossfunctions.impl.LossWasserstein"}
    edited.case.check(edited.convert())
    with pytest.raises(ConversionError, match="LossWasserstein cannot be added"):
        edited.convert(loss=True)


def test_a_network_without_an_output_layer_has_no_loss():
    with pytest.raises(ConversionError, match="not an output layer"):
        cases.load("dl4j/sample_stepped").convert(loss=True)


def test_frozen_layers_and_statistics_are_not_trainable(tmp_path):
    frozen = read(cases.load("dl4j/frozen_cnn").model).named
    assert not frozen["0_W"].trainable
    normalized = Edited("padded_max_pool", tmp_path).read().named
    assert [normalized[f"2_{key}"].trainable for key in ("gamma", "beta", "mean")] == [True, True, False]
