"""Files that state too little or too much, and faults of DL4J that the conversion leaves out."""

import json

import pytest

import nd4j2onnx
from nd4j2onnx import ConversionWarning
from tests.support import cases
from tests.support.edited import Edited, shapes


@pytest.mark.parametrize("name", ["merge_cnn_nhwc", "merge_rnn_nwc"])
def test_beta7_merges_the_channels_although_it_saves_no_axis(tmp_path, name):
    edited = Edited(name, tmp_path)
    merge = edited.configuration["vertices"]["y"]
    del merge["mergeAxis"], merge["modified"]
    with pytest.warns(ConversionWarning, match="merges axis 1 once it has been saved"):
        edited.case.check(edited.convert())


def test_the_learning_rate_of_early_release_candidates_is_skipped(tmp_path):
    case = cases.load("dl4j/v04_leaky_dense")
    configuration = json.loads(case.model.read_bytes())
    layer = configuration["confs"][0]["layer"]["dense"]
    layer["lr"] = layer.pop("learningRate")
    (path := tmp_path / "model.json").write_text(json.dumps(configuration))
    case.check(nd4j2onnx.convert(path, **case.options()))


def test_a_sequence_of_images_has_the_width_of_one_image():
    case = cases.load("dl4j/pre_video")
    assert shapes(case.convert()) == {"input": ["batch", case.inputs()["input"].shape[1], "time"]}


@pytest.mark.parametrize("batch", [1, 32])
def test_a_keras_reshape_that_was_saved_after_a_run(tmp_path, batch):
    edited = Edited("pre_reshape", tmp_path)
    step = edited.configuration["inputPreProcessors"]["1"]
    del step["hasMiniBatchDimension"]
    step["inputShape"].insert(0, batch)
    step["targetShape"].insert(0, batch)
    edited.case.check(edited.convert())


@pytest.mark.parametrize(("change", "masks"), [({"collapseDimensions": False}, None), ({}, ["input"])])
def test_global_pooling_that_dl4j_takes_as_channels_first_warns(tmp_path, change, masks):
    edited = Edited("masked_pool_cnn_avg", tmp_path)
    del edited.configuration["confs"][2]
    edited.layer(0)["cnn2dDataFormat"] = "NHWC"
    edited.layer(1).update(change, poolingDimensions=[1, 2])
    with pytest.warns(ConversionWarning, match="global pooling.*channels-last"):
        edited.read(masks=masks)


def test_a_mask_layer_on_channels_last_data_warns(tmp_path):
    edited = Edited("masked_holes_simple", tmp_path)
    edited.layer(0)["rnnDataFormat"] = "NWC"
    edited.configuration["confs"].append({"layer": {"@class": "org.deeplearning4j.nn.conf.layers.util.MaskLayer"}})
    with pytest.warns(ConversionWarning, match="MaskLayer takes channels-last"):
        edited.convert(masks=["input"])


def test_mask_zero_around_a_wrapper_on_channels_last_data_warns(tmp_path):
    edited = Edited("mask_zero_last_inside", tmp_path)
    outer, inner = edited.layer(0), edited.layer(0)["underlying"]
    outer["@class"], inner["@class"] = inner["@class"], outer["@class"]
    outer["maskingValue"] = inner.pop("maskingValue")
    inner["underlying"]["rnnDataFormat"] = "NWC"
    with pytest.warns(ConversionWarning, match="MaskZeroLayer.*channels-last"):
        edited.convert()
