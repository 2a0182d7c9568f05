"""`--layers`, without Java.

The folders under cases/ have only the keys that every folder has. version_1/ is as the first `capture` wrote it, from
Layers.java, and is never edited.
"""

import shutil
from pathlib import Path

import numpy as np
import onnxruntime
import pytest

import nd4j2onnx
from nd4j2onnx import ConversionError, ConversionWarning
from nd4j2onnx.proof.capturing.folder import file_names
from tests.support import cases
from tests.support.command import EXAMPLE, invoke
from tests.support.own_classes import CASES, Copy
from tests.support.slopes import assert_slope, of_feed

VERSION_1 = Path(__file__).with_name("version_1")


def flip_last_weight(copy):
    flat = bytearray(copy.entries["coefficients.bin"])
    flat[-1] ^= 1
    copy.entries["coefficients.bin"] = bytes(flat)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["layer", "b7_frozen", "masked", "vertex", "lambda", "reads_shape"])
def test_a_folder_with_only_the_required_keys_converts(name, tmp_path):
    copy = Copy(name, tmp_path)
    copy.case.check(copy.convert())


@pytest.mark.parametrize("name", ["rows", "vertex"])
def test_a_folder_of_version_1_converts(name):
    folder = VERSION_1 / name
    assert nd4j2onnx.verify(folder / "model.zip", layers=folder / "layers", data=folder / "run.npz").matches


def test_gradients_and_inner_outputs_pass_through_a_capture(tmp_path):
    copy = Copy("masked", tmp_path)
    feed, options = copy.case.inputs(), {"outputs": ["layer1"], "parameters_as_inputs": True}
    nd4j2onnx.inspect(copy.case.model, layers=copy.layers, weights=tmp_path / "weights.npz")
    feed |= dict(np.load(tmp_path / "weights.npz"))
    plain = copy.convert(**options)
    results = cases.run(copy.convert(gradient_of="layer1", wrt=["input", "1_query"], **options), feed)
    for name in ("input", "1_query"):
        assert_slope(results[f"{name}-grad"], of_feed(plain, feed, name, "layer1"), feed[name])


def test_a_frozen_capture_has_no_trainable_parameters(tmp_path):
    model = Copy("b7_frozen", tmp_path).convert(gradient_of="output", wrt_parameters=True)
    assert [each.name for each in model.graph.output] == ["output", "1_W-grad", "1_b-grad"]


def test_a_fixed_size_that_no_input_tells_fails_at_any_other(tmp_path):
    copy = Copy("reads_shape", tmp_path)
    # Nothing is known of the length after this wrapper.
    masking = {"@class": "org.deeplearning4j.nn.conf.layers.DropoutLayer"}
    wrapper = {"@class": "org.deeplearning4j.nn.conf.layers.recurrent.TimeDistributed", "underlying": masking}
    copy.configuration["confs"].insert(1, copy.configuration["confs"][0] | {"layer": wrapper})
    copy.manifest = {"2": copy.manifest["1"]}
    with pytest.warns(ConversionWarning, match="takes no other"):
        model = copy.convert()
    copy.case.check(model)
    with pytest.raises(onnxruntime.capi.onnxruntime_pybind11_state.Fail):
        cases.run(model, {"input": copy.case.inputs()["input"][:, :, 1:]})


def test_other_weights_in_the_layer_are_refused(tmp_path):
    copy = Copy("b7_frozen", tmp_path)
    flat = bytearray(copy.entries["coefficients.bin"])
    flat[-4 * 20] ^= 1
    copy.entries["coefficients.bin"] = bytes(flat)
    with pytest.raises(ConversionError, match="other weights"):
        copy.convert()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (flip_last_weight, "other weights"),
        (lambda copy: copy.layer(1).update(factor=2.0), r"field factor is 1\.5, not 2\.0"),
        (lambda copy: copy.layer(1).update({"@class": "Other"}), r"of the class Layers\$Swell, not Other"),
        (lambda copy: copy.manifest.update({"9": copy.manifest["1"]}), r"no Layers\$Swell at '9'"),
        (lambda copy: copy.manifest.pop("1"), "nd4j2onnx capture"),
    ],
)
def test_a_folder_of_another_network_is_refused(change, cause, tmp_path):
    copy = Copy(VERSION_1 / "rows", tmp_path)
    change(copy)
    with pytest.raises(ConversionError, match=cause):
        nd4j2onnx.convert(copy.save(), layers=copy.layers)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"file": "../model.zip"}, "a file in the folder"),
        ({"file": "absent.fb"}, "absent.fb"),
        ({"file": "layers.json"}, "not a SameDiff graph"),
        ({"inputs": []}, "distinct names"),
        ({"inputs": ["x"], "masks": []}, "no input 'x'"),
        ({"masks": []}, "also needs 'input_mask'"),
        ({"output": "y"}, "no value 'y'"),
        ({"parameter_count": 5}, "must be 4"),
        ({"parameters": {"query": [4]}}, "no parameter 'query'"),
        ({"class": None}, "must be a string"),
        ({"result_masks": [{"given": 0}]}, "result_masks"),
    ],
)
def test_a_damaged_list_is_refused(change, cause, tmp_path):
    copy = Copy("masked", tmp_path)
    copy.manifest["1"].update(change)
    with pytest.raises(ConversionError, match=cause):
        copy.convert()


def test_a_folder_without_a_list_is_refused(tmp_path):
    with pytest.raises(ConversionError, match=r"no layers\.json"):
        nd4j2onnx.convert(EXAMPLE, layers=tmp_path)


def test_a_list_that_does_not_tell_of_masks_gets_a_warning(tmp_path):
    copy = Copy(VERSION_1 / "vertex", tmp_path)
    del copy.manifest["Both/sides"]["result_masks"]
    with pytest.warns(ConversionWarning, match="passes its mask on"):
        nd4j2onnx.convert(copy.save(), layers=copy.layers, masks=["a", "b"])


def test_the_output_cannot_replace_a_capture(tmp_path):
    copy = Copy("layer", tmp_path)
    arguments = "convert", copy.case.model, "--layers", copy.layers, "-o", copy.layers / "layers.json"
    assert "overwrite" in invoke(*arguments, status=1).stderr


@pytest.mark.parametrize(
    ("model", "cause"), [(EXAMPLE, "no layer that needs"), (CASES / "anonymous" / "model.zip", "prints a schema")]
)
def test_capture_starts_no_java_where_there_is_no_graph(model, cause, tmp_path):
    assert cause in invoke("capture", model, "--classpath", "none", "-o", tmp_path / "out", status=1).stderr
    assert not (tmp_path / "out").exists()


def test_capture_replaces_no_other_file(tmp_path):
    shutil.copy(EXAMPLE, tmp_path / "1.fb")
    with pytest.raises(ConversionError, match="not from an earlier capture"):
        nd4j2onnx.capture(CASES / "layer" / "model.zip", tmp_path, classpath="none")


def test_file_names_suit_every_system():
    names = file_names(["own", "Own", "../x", "nul"])
    assert list(names.values()) == ["own.fb", "layer.1.fb", "layer.2.fb", "layer.3.fb"]


def test_the_help_says_that_capture_runs_code():
    assert "runs your code" in " ".join(invoke("capture", "--help").stdout.split())
