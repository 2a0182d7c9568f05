"""`verify --classpath`: its seeded inputs, and runs against the real libraries."""

import gzip
import os
import zipfile

import numpy as np
import onnx
import pytest

import nd4j2onnx
from nd4j2onnx import ConversionError, ConversionWarning
from nd4j2onnx.options import Options
from nd4j2onnx.proof import java
from nd4j2onnx.proof.recordings import Recorded
from nd4j2onnx.proof.seeded import seeded_inputs
from nd4j2onnx.proof.sizes import suitable_sizes
from nd4j2onnx.proof.subjects import Fresh
from tests.support.cases import load
from tests.support.command import EXAMPLE, invoke, spawn
from tests.support.java import library


def seeded(name, folder, **options):
    subject = Fresh(load(f"dl4j/{name}").model, Options(**options), Recorded(), folder)
    return list(seeded_inputs(subject.session, subject.skeleton(), subject.graph, 0))


def altered(source, weight, path, **options):
    model = nd4j2onnx.convert(source, **options)
    stored = next(each for each in model.graph.initializer if each.name == weight)
    stored.CopyFrom(onnx.numpy_helper.from_array(onnx.numpy_helper.to_array(stored) * np.float32(0.5), weight))
    onnx.save(model, path)
    return path


def test_seeded_inputs_lie_in_the_normalizers_range(tmp_path):
    assert 120 < seeded("in_place_graph", tmp_path)[0]["x"].mean() < 180


def test_seeded_inputs_index_an_embedding(tmp_path):
    words = seeded("embedded_words", tmp_path)[0]["input"]
    assert set(words.flat) <= set(range(50))
    assert words.max() > 4


def test_a_seeded_mask_fits_its_input_and_hides_some_steps(tmp_path):
    mask = seeded("sample_masked", tmp_path, masks=["input"], input_shapes={"input": [None, 3, 5]})[0]["input_mask"]
    assert (mask.shape[1], mask.min(), mask[:, 0].min()) == (5, 0, 1)


def test_the_size_of_an_image_is_found_from_the_dense_layer(tmp_path):
    # The pooling halves each side, and the dense layer takes 2 by 3.
    assert [size // 2 for size in seeded("train_cnn", tmp_path)[0]["input"].shape[2:]] == [2, 3]
    found = suitable_sizes(load("dl4j/train_cnn").convert(), {})
    assert {(each["height"] // 2, each["width"] // 2) for each in found} >= {(1, 6), (2, 3), (3, 2)}
    assert "runs in" in nd4j2onnx.convert_file(load("dl4j/train_cnn").model, tmp_path / "m.onnx").check


def test_a_tensorflow_graph_is_refused(tmp_path):
    with pytest.raises(ConversionError, match="this is a TensorFlow graph"):
        nd4j2onnx.verify(load("graphdef/scan_v1").model, classpath=tmp_path)


def test_without_java_the_message_says_what_is_needed(tmp_path):
    result = spawn("verify", EXAMPLE, "--classpath", tmp_path, env=os.environ | {"PATH": "", "JAVA_HOME": ""})
    assert (result.returncode, "Install a JDK" in result.stderr) == (1, True)


def test_an_unpacked_folder_in_the_oldest_release(tmp_path):
    zipfile.ZipFile(load("dl4j/v091_sample_dense").model).extractall(tmp_path / "model" / "inner")
    result = nd4j2onnx.verify(tmp_path / "model", classpath=library("0.9.1"))
    assert result.matches
    assert "0.9.1" in result.reference


def test_a_gzipped_samediff_graph(tmp_path):
    (tmp_path / "model.gz").write_bytes(gzip.compress(load("samediff/model_mlp_adam").model.read_bytes()))
    assert nd4j2onnx.verify(tmp_path / "model.gz", classpath=library("1.0.0-M2.1")).matches


def test_a_failure_at_the_layers_is_only_a_warning(tmp_path, monkeypatch):
    def fail(*arguments, **options):
        raise ConversionError("out of memory")

    monkeypatch.setattr(java, "record", fail)
    with pytest.warns(ConversionWarning, match="layers could not be recorded: out of memory"):
        result = nd4j2onnx.verify(load("dl4j/train_cnn").model, classpath=library("1.0.0-M2.1"), save=tmp_path / "run")
    assert result.matches


@pytest.mark.parametrize(
    ("name", "layers"),
    [
        ("in_place_graph", {"dense_W": "dense", "y_W": "y"}),
        ("in_place_list", {"0_W": "layer0", "2_W": "layer2"}),
        ("train_lstm", {"1_RW": "layer1", "2_b": "layer2"}),
    ],
)
def test_an_altered_weight_is_traced_to_its_layer_even_without_java(tmp_path, name, layers):
    model, run = load(f"dl4j/{name}").model, tmp_path / "run.npz"
    invoke("verify", model, "--classpath", library("1.0.0-M2.1"), "--save", run)
    for weight, layer in layers.items():
        plain = nd4j2onnx.verify(model, data=run, onnx=altered(model, weight, tmp_path / "m.onnx", optimize=False))
        assert f"The first layer that diverges is {layer!r}" in str(plain)
        # The optimiser may leave no value between two layers, and then both are named.
        optimised = nd4j2onnx.verify(model, data=run, onnx=altered(model, weight, tmp_path / "m.onnx"))
        assert layer in (optimised.first_divergence, *optimised.hidden)
        assert repr(layer) in str(optimised)


def test_a_wrong_release_is_traced_to_its_layer(tmp_path):
    model, classpath = load("dl4j/b7_conv1d_padded").model, library("1.0.0-beta7")
    (convolution,) = [part["name"] for part in nd4j2onnx.inspect(model)["parts"] if "Convolution1D" in part["kind"]]
    with pytest.warns(ConversionWarning, match="1.0.0-beta7 may compute other values"):
        wrong = nd4j2onnx.verify(model, classpath=classpath, saved_by="1.0.0-M1.1", save=tmp_path / "run.npz")
    assert wrong.first_divergence == convolution
    assert nd4j2onnx.verify(model, data=tmp_path / "run.npz", saved_by="1.0.0-beta7").matches
