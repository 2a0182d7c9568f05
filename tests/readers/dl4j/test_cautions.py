"""What a network's user is told: of names with two meanings, autoencoders, image sizes and broken weights."""

import json
import re
import struct

import numpy as np
import onnx
import pytest

import nd4j2onnx
from nd4j2onnx import ConversionError, ConversionWarning
from tests.support import cases
from tests.support.command import EXAMPLE, invoke, offered
from tests.support.edited import Edited, buffer, header, shapes
from tests.support.graphdefs import const, node, placeholder

pytestmark = pytest.mark.filterwarnings("error::nd4j2onnx.ConversionWarning")


def named(folder, *names):
    edited = Edited("sample_dense", folder)
    for index, name in enumerate(names):
        edited.layer(index)["layerName"] = name
    return edited


def converted(edited, *options):
    result = edited.path.with_name("result.onnx")
    invoke("convert", edited.save(), "-o", result, "--no-check", *options)
    return onnx.load(result)


def assert_is_first_layer(model, edited):
    expected = cases.run(nd4j2onnx.convert(edited.case.model, outputs=["0"]), edited.case.inputs())["0"]
    (actual,) = cases.run(model, edited.case.inputs()).values()
    np.testing.assert_array_equal(actual, expected)


@pytest.mark.parametrize("name", ["input", "output"])
def test_a_layer_with_the_name_of_the_input_or_output(tmp_path, name):
    edited = named(tmp_path, name)
    message = invoke("convert", edited.save(), "-o", tmp_path / "m.onnx", "--outputs", name, status=1).stderr
    assert f"names both an {name} of the model and the layer 0" in message
    assert_is_first_layer(converted(edited, *offered("--outputs", message)), edited)
    edited.case.check(edited.convert())
    assert nd4j2onnx.verify(edited.path, data=edited.case.folder / "run0.npz").matches


def test_the_last_layer_may_be_named_output(tmp_path):
    edited = named(tmp_path)
    edited.layer(-1)["layerName"] = "output"
    edited.case.check(edited.convert(outputs=["output"]))


def test_a_gradient_tells_which_of_two_meanings_it_takes(tmp_path):
    with pytest.warns(ConversionWarning, match="is taken as the input; for the layer, write 0"):
        named(tmp_path, "input").convert(gradient_of="output", wrt=["input"])


def test_layers_that_share_a_name(tmp_path):
    with pytest.raises(ConversionError, match=r"name of several layers\nGive the index of one: 0, 1"):
        named(tmp_path, "dense", "dense").convert(outputs=["dense"])
    with pytest.warns(ConversionWarning, match="several meanings.*write its index: 0"):
        named(tmp_path, "1", None).convert(outputs=["1"])


@pytest.mark.parametrize("masks", [[], ["--masks", "input"]])
def test_the_shape_offered_where_no_layer_tells_the_rank_works(tmp_path, masks):
    edited = named(tmp_path)
    del edited.configuration["confs"][1:], edited.entries["coefficients.bin"]
    edited.configuration["confs"][0]["layer"] = {"@class": "org.deeplearning4j.nn.conf.layers.DropoutLayer"}
    message = invoke("convert", edited.save(), "-o", tmp_path / "m.onnx", *masks, status=1).stderr
    assert len(shapes(converted(edited, *masks, *offered("--input-shape", message)))["input"]) == 2


def test_a_layer_named_as_the_index_of_another(tmp_path):
    edited = named(tmp_path, "1", "2")
    with pytest.warns(ConversionWarning, match="'1' is taken as the name of layer 0"):
        assert_is_first_layer(edited.convert(outputs=["1"]), edited)


@pytest.mark.parametrize(
    ("names", "typed"),
    [(["dense, wide"], "dense, wide"), (["a,b,c"], "a,b,c"), ([" padded "], " padded "), (["1,a", "a"], r"1\,a")],
)
def test_a_name_with_a_comma_can_be_chosen(tmp_path, names, typed):
    edited = named(tmp_path, *names)
    assert_is_first_layer(converted(edited, "--outputs", typed), edited)
    model = converted(edited, "--outputs", f"output,{typed}", "--gradient-of", "output", "--wrt", typed)
    assert [each.name for each in model.graph.output] == ["output", names[0], f"{names[0]}-grad"]


def test_an_input_with_a_comma_can_be_masked(tmp_path):
    edited = Edited("masked_reverse_vertex_start", tmp_path)
    (name,) = edited.configuration["networkInputs"]
    edited.configuration = json.loads(json.dumps(edited.configuration).replace(f'"{name}"', '"a, b"'))
    assert list(shapes(converted(edited, "--masks", "a, b"))) == ["a, b", "a, b_mask"]


def test_feeding_a_gradient_needs_one(tmp_path):
    assert "--gradient-of" in invoke("convert", EXAMPLE, "-o", tmp_path / "m.onnx", "--feed-gradient", status=2).stderr
    with pytest.raises(ConversionError, match="does nothing without a gradient"):
        nd4j2onnx.convert(EXAMPLE, feed_gradient=True)


@pytest.mark.parametrize("number", [np.nan, np.inf, -np.inf])
def test_weights_that_are_not_finite(tmp_path, number):
    edited = named(tmp_path)
    edited.entries["coefficients.bin"] = edited.entries["coefficients.bin"][:-4] + struct.pack(">f", number)
    with pytest.warns(ConversionWarning, match=r"NaN or infinite: 1 in '\d_b'"):
        edited.convert()
    assert_is_first_layer(edited.convert(outputs=["0"]), edited)


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_only_the_constants_of_a_graph_that_are_weights_count(tmp_path):
    def convert(sizes, values, dtype="DT_FLOAT", **options):
        graph = placeholder(dtype=dtype) + const("c", sizes, values, dtype) + node("y", "Add", "x", "c")
        (tmp_path / "m.pb").write_text(graph)
        return nd4j2onnx.convert(tmp_path / "m.pb", **options)

    convert([], "float_val: inf")
    convert([2], "float_val: [0, -inf]")
    convert([2], "float_val: [3e38, 3e38]")
    convert([2], "double_val: [1, 1e300]", "DT_DOUBLE")
    with pytest.warns(ConversionWarning, match="6 in 'c'"):
        convert([3, 2], "float_val: nan")
    with pytest.warns(ConversionWarning, match="infinite as float32: 1 in 'c'"):
        convert([2], "double_val: [1, 1e300]", "DT_DOUBLE", float32=True)


@pytest.mark.parametrize("name", ["vae_exponential", "autoencoder_tanh"])
def test_a_network_that_ends_in_a_code(tmp_path, name):
    edited = Edited(name, tmp_path)
    del edited.configuration["confs"][1:]
    count = nd4j2onnx.inspect(edited.case.model)["parts"][0]["parameters"]
    edited.entries["coefficients.bin"] = header([count], [1]) + buffer(np.ones(count, "float32"), "FLOAT")
    with pytest.warns(ConversionWarning, match="is the encoding from the .* The decoder is left out"):
        edited.convert()


def test_a_variational_autoencoder_inside_a_network_is_only_noted():
    notes = nd4j2onnx.inspect(cases.load("dl4j/vae_exponential").model)["notes"]
    assert any("decoder is left out" in note for note in notes)


def test_an_autoencoder_with_a_normalizer(tmp_path):
    edited = Edited("sample_dense", tmp_path)
    edited.layer(1)["nout"] = edited.layer(0)["nin"]
    edited.entries["coefficients.bin"] = header([31], [1]) + buffer(np.ones(31, "float32"), "FLOAT")
    edited.entries["normalizer.bin"] = Edited("scaled_images", tmp_path).entries["normalizer.bin"]
    edited.layer(-1)["activationFn"] = {"@class": "org.nd4j.linalg.activations.impl.ActivationSoftmax"}
    edited.convert()
    # Four features in and four out, but no longer as classes.
    edited.layer(-1)["activationFn"] = {"@class": "org.nd4j.linalg.activations.impl.ActivationIdentity"}
    with pytest.warns(ConversionWarning, match="takes raw data, but the output 'output' is not brought back"):
        edited.convert()
    edited.convert(normalizer=False)
    edited.convert(outputs=["0"])


@pytest.mark.parametrize(("name", "index"), [("conv2d_any_size_same", 0), ("padded_max_pool", 1)])
def test_a_size_that_strict_mode_rejects(tmp_path, name, index):
    edited = Edited(name, tmp_path)
    edited.layer(index).update(convolutionMode="Strict", stride=[2, 2], padding=[1, 1])
    channels = edited.case.inputs()["input"].shape[1]
    height, width = (size + 4 for size in edited.layer(index)["kernelSize"])
    edited.convert(input_shapes={"input": [1, channels, height, width]})
    with pytest.warns(ConversionWarning, match="DL4J rejects in Strict mode"):
        edited.convert(input_shapes={"input": [1, channels, height, width + 1]})


def test_a_network_with_more_inputs_than_outputs_is_not_taken_for_an_autoencoder():
    case = cases.load("dl4j/v091_normalizer_multi_standardize")
    case.convert()
    assert any("If this is an autoencoder" in note for note in nd4j2onnx.inspect(case.model)["notes"])


@pytest.mark.parametrize("name", ["train_cnn", "conv2d_lenet_image", "pre_tensorflow_flatten"])
def test_an_image_with_height_and_width_swapped(name):
    case = cases.load(f"dl4j/{name}")
    batch, channels, height, width = case.inputs()["input"].shape
    nd4j2onnx.convert(case.model, input_shapes={"input": [batch, channels, height, width]})
    with pytest.warns(ConversionWarning, match="Check the order of channels, height and width"):
        nd4j2onnx.convert(case.model, input_shapes={"input": [batch, channels, width, height]})


def test_channels_last_where_the_file_states_them_first(tmp_path):
    edited = Edited("v091_sample_dense", tmp_path)
    features = edited.case.inputs()["input"].shape[1]
    sizes = {"inputHeight": features, "inputWidth": 1, "numChannels": 1}
    edited.configuration["inputPreProcessors"] = {"0": {"cnnToFeedForward": sizes}}
    edited.convert(input_shapes={"input": ["N", 1, features, 1]})
    with pytest.warns(ConversionWarning, match=rf"\[1, {features}, 1\], but .* it gets \[{features}, 1, 1\]"):
        edited.convert(input_shapes={"input": ["N", features, 1, 1]})


def test_the_sizes_that_fit_follow_the_weights_where_the_file_misstates_them(tmp_path):
    case, path = cases.load("dl4j/v071_leaky_cnn"), tmp_path / "conf.json"

    def notes(taller, wider):
        configuration = json.loads(case.model.read_bytes())
        ((sizes,),) = (step.values() for step in configuration["inputPreProcessors"].values())
        sizes["inputHeight"] += taller
        sizes["inputWidth"] += wider
        path.write_text(json.dumps(configuration))
        return " ".join(nd4j2onnx.inspect(path, **case.options())["notes"])

    assert "fit" not in notes(0, 100)
    assert "of height 5 to 6 and width 6 to 7" in notes(2, 2)
    model = nd4j2onnx.convert(path, **case.options())
    case.check(model)
    assert (
        cases.run(model, {"input": np.ones((2, 2, 6, 7), "float32")})["output"].shape == case.expected()["output"].shape
    )


def test_the_shape_offered_for_flattened_rows_works(tmp_path):
    edited = Edited("pre_ff_to_cnn3d_ncdhw", tmp_path)
    (sizes,) = re.findall(r"give its shape as (\S+)\.", " ".join(nd4j2onnx.inspect(edited.save())["notes"]))
    model = converted(edited, "--input-shape", f"input={sizes}")
    assert len(shapes(model)["input"]) == 5
    images = edited.case.inputs()["input"].reshape(-1, *map(int, sizes.split(",")[1:]))
    edited.case.assert_close(cases.run(model, {"input": images})["output"], edited.case.expected()["output"])
