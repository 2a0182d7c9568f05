"""The recorder, against the real libraries. `python tools/jars.py RELEASE` gets the jars that these tests need."""

import shutil
import zipfile

import numpy as np
import pytest

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.proof.java import Job, record, record_all
from tests.support import cases
from tests.support.java import library
from tools import jars

QUICK_START = ["-XX:TieredStopAtLevel=1"]
PREFIXES = {"1.0.0-M2.1": "", "1.0.0-beta7": "b7_", "0.9.1": "v091_"}
needs_java = pytest.mark.skipif(not shutil.which("java"), reason="needs Java")


@pytest.fixture(scope="module", params=PREFIXES)
def networks(request, tmp_path_factory):
    """One JVM's answers to all the jobs, by job, each with its case."""
    dense, stepped, training = (
        cases.load(f"dl4j/{PREFIXES[request.param]}sample_{name}") for name in ("dense", "stepped", "training")
    )
    broken = tmp_path_factory.mktemp("recorder") / "broken.zip"
    with zipfile.ZipFile(broken, "w") as archive:
        archive.writestr("configuration.json", "{")
    steps = [stepped.inputs(f"step{number}") for number in range(3)]
    whole = {"input": np.concatenate([step["input"] for step in steps], axis=2)}
    jobs = {
        "broken": (None, Job(broken, [])),
        "dense": (dense, Job(dense.model, [dense.inputs()], activations=True, warmups=1, repeats=3)),
        "layer": (dense, Job(dense.model, [dense.inputs()], outputs=["layer0"])),
        "stepped": (stepped, Job(stepped.model, steps, stateful=True)),
        "whole": (stepped, Job(stepped.model, [whole])),
        "training": (
            training,
            Job(training.model, [training.inputs()], labels=[training.arrays("training", "label:")]),
        ),
    }
    results = record_all([job for _, job in jobs.values()], library(request.param), jvm_options=QUICK_START)
    assert results[-1].release == request.param
    return {name: (case, result) for (name, (case, _)), result in zip(jobs.items(), results, strict=True)}


def test_a_model_that_does_not_load_costs_only_its_own_result(networks):
    assert "cannot load this model" in str(networks["broken"][1])
    case, recording = networks["dense"]
    case.assert_close(recording.runs[0].outputs["output"], case.expected()["output"])


def test_activations_come_in_order_and_can_be_chosen_as_outputs(networks):
    case, recording = networks["dense"]
    activations = recording.runs[0].activations
    assert list(activations) == ["layer0", "layer1"]
    case.assert_close(activations["layer1"], case.expected()["output"])
    case.assert_close(networks["layer"][1].runs[0].outputs["layer0"], activations["layer0"])


def test_each_repeat_is_timed(networks):
    assert len(networks["dense"][1].runs[0].seconds) == 3


def test_steps_add_up_to_the_whole_sequence(networks):
    case, stepped = networks["stepped"]
    joined = np.concatenate([run.outputs["output"] for run in stepped.runs], axis=2)
    case.assert_close(joined, networks["whole"][1].runs[0].outputs["output"])


def test_score_and_gradients_leave_regularisation_out(networks):
    case, recording = networks["training"]
    (run,) = recording.runs
    error = run.outputs["output"] - case.arrays("training", "label:")["output"]
    assert run.score == pytest.approx(np.mean(error**2), rel=1e-4)
    case.assert_close(run.gradients["1_b"].ravel(), 2 * error.sum(axis=0) / error.size)


def test_samediff_gives_its_unread_variables_and_gradients():
    top_k, gradient = cases.load("samediff/sample_raw"), cases.load("samediff/sample_gradient")
    jobs = [
        Job(top_k.model, [top_k.inputs()]),
        Job(gradient.model, [gradient.inputs()], activations=True, gradient_of="reduce_sum", wrt=["w0"]),
    ]
    first, second = (result.runs[0] for result in record_all(jobs, library(jars.LATEST), jvm_options=QUICK_START))
    assert list(first.outputs) == top_k.facts["outputs"]
    for name, expected in top_k.expected().items():
        top_k.assert_close(first.outputs[name], expected)
    assert list(second.activations) == ["matmul", "tanh", "reduce_sum"]
    slope = 1 - second.activations["tanh"] ** 2
    gradient.assert_close(second.gradients["w0"], gradient.inputs()["x0"].T @ slope)


def test_missing_java_is_explained(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("JAVA_HOME", raising=False)
    with pytest.raises(ConversionError, match="Install a JDK"):
        record(Job(tmp_path / "model.zip", []), tmp_path)


@needs_java
def test_a_classpath_without_nd4j_is_explained(tmp_path):
    with pytest.raises(ConversionError, match="holds no ND4J"):
        record(Job(tmp_path / "model.zip", []), tmp_path)
