"""The faults of single releases: who is warned, and of what. The recorded cases hold the values."""

from pathlib import Path

import numpy as np
import pytest

from nd4j2onnx.errors import collected_warnings
from nd4j2onnx.readers.dl4j.faults import Fault, Treatment
from nd4j2onnx.readers.dl4j.releases import RELEASES
from tests.support import cases
from tests.support.edited import Edited, buffer, header

MANUAL = Path(__file__).parents[3] / "docs" / "dl4j.md"


def warnings_of(convert, **options):
    with collected_warnings() as texts:
        convert(**options)
    return list(texts)


def tells_of(fault, texts):
    row = fault.value
    return any(
        text.startswith("layer '") and f"{row.subject} {row.faulty}" in text and row.correct in text for text in texts
    )


def old_layer(edited, index):
    """To 1.0.0-alpha a layer is wrapped in an object of one key."""
    return next(iter(edited.layer(index).values()))


def test_the_manual_lists_every_fault():
    section = MANUAL.read_text(encoding="utf-8").split("### Faults of some releases")[1].split("\n#")[0]
    listed = [line.strip("| ").split(" | ") for line in section.splitlines() if line.startswith("| ")][1:]
    rows = [fault.value for fault in Fault]
    spans = [row.first if row.first == row.last else f"{row.first} to {row.last}" for row in rows]
    assert listed == [
        [span, row.subject, row.faulty, row.correct, row.treatment.value] for span, row in zip(spans, rows, strict=True)
    ]


@pytest.mark.parametrize(
    ("fault", "name"),
    [
        (Fault.LAST_MASKED_STEP, "b5_keras_masking"),
        (Fault.LOCAL_BIAS, "b5_locally_connected"),
        (Fault.MISALIGNED_MASK, "alpha_mask_after_stride"),
        (Fault.ONE_CLASS_YOLO, "b3_yolo_one_class"),
        (Fault.ONE_UNIT_SOFTMAX, "v080_softmax_one_unit"),
        (Fault.ONE_UNIT_SOFTMAX, "b3_recurrent_softmax_one_unit"),
        (Fault.POOLED_CHANNELS, "m1_pool1d_nwc"),
        (Fault.REVERSAL_KEEPS_MASKED, "alpha_reverse_masked"),
        (Fault.RRELU_CUTOFF, "v072_rrelu"),
        (Fault.SHUFFLED_SLOPES, "b3_prelu_shared"),
        (Fault.UNCENTRED_MASK, "b3_uncentred_mask"),
        (Fault.UNCOUNTED_PADDING, "b4_padded_average_pool"),
        (Fault.UNROUTED_CAPSULES, "b5_capsules"),
    ],
)
def test_a_fault_is_followed_up_to_its_last_release(fault, name):
    case, row = cases.load(f"dl4j/{name}"), fault.value
    with collected_warnings() as texts:
        case.check(case.convert(run_by=row.last))
    assert tells_of(fault, texts) == (row.treatment is Treatment.FOLLOW_AND_WARN)
    with collected_warnings() as texts:
        mended = cases.run(case.convert(run_by=RELEASES[RELEASES.index(row.last) + 1]), case.inputs())
    assert not tells_of(fault, texts)
    ((output, faulty),) = case.expected().items()
    assert mended[output].shape != faulty.shape or not np.allclose(mended[output], faulty, atol=1e-4)


@pytest.mark.parametrize(
    ("fault", "index", "change"),
    [
        (Fault.DILATED_POOLING, 1, {"dilation": [2, 1]}),
        (Fault.DILATED_SAME_CONVOLUTION, 0, {"dilation": [2, 2], "convolutionMode": "Same"}),
        (Fault.IGNORED_DIVISOR, 1, {"avgPoolIncludePadInDivisor": True}),
        (Fault.IDLE_SOFTMAX, 0, {"activationFn": {"Softmax": {}}}),
        (Fault.UNORDERED_SOFTMAX, 0, {"activationFn": {"Softmax": {}}}),
    ],
)
def test_a_setting_warns_in_the_releases_that_ignore_it(tmp_path, fault, index, change):
    edited, row = Edited("v091_pool2d_nchw_avg_same", tmp_path), fault.value
    convolution = old_layer(edited, 0)
    convolution |= {"kernelSize": [2, 2], "convolutionMode": "Same"}
    assert not tells_of(fault, warnings_of(edited.read, run_by=row.last))
    old_layer(edited, index).update(change)
    releases = RELEASES[RELEASES.index("0.9.1") :]
    warned = [each for each in releases if tells_of(fault, warnings_of(edited.read, run_by=each))]
    assert warned == [
        each for each in RELEASES[RELEASES.index(row.first) : RELEASES.index(row.last) + 1] if each in releases
    ]


def test_the_releases_that_lose_the_layout_of_a_volume_warn():
    case = cases.load("dl4j/m11_pool3d_ncdhw")
    assert tells_of(Fault.UNLOADED_VOLUME_LAYOUT, warnings_of(case.convert))
    assert not tells_of(Fault.UNLOADED_VOLUME_LAYOUT, warnings_of(case.convert, run_by="M2"))


def test_the_early_rnn_loss_layer_gets_its_softmax(tmp_path):
    edited = Edited("alpha_mask_after_stride", tmp_path)
    edited.configuration["confs"][1]["layer"] = {"RnnLossLayer": {"activationFn": {"Softmax": {}}}}
    with collected_warnings() as texts:
        output = cases.run(edited.convert(), edited.case.inputs())["output"]
    assert tells_of(Fault.IDLE_RNN_LOSS_SOFTMAX, texts)
    np.testing.assert_allclose(output.sum(axis=1), 1, rtol=1e-5)


def test_an_image_mask_warns_only_under_a_window_that_changes_the_height(tmp_path):
    edited = Edited("masked_pool_cnn_avg", tmp_path)
    edited.layer(0).update(convolutionMode="Same", stride=[1, 2])
    assert not warnings_of(edited.read, masks=["input"])
    edited.layer(0)["stride"] = [2, 1]
    assert not warnings_of(edited.read)
    assert tells_of(Fault.UNSHRUNK_IMAGE_MASK, warnings_of(edited.read, masks=["input"]))


def test_a_file_that_cannot_tell_is_corrected_and_asks_for_the_release():
    case = cases.load("dl4j/b5_locally_connected")
    with collected_warnings() as texts:
        doubtful = cases.run(case.convert(saved_by=None), case.inputs())
    assert tells_of(Fault.LOCAL_BIAS, texts)
    assert "--saved-by" in texts[0]
    np.testing.assert_array_equal(doubtful["output"], cases.run(case.convert(run_by="beta6"), case.inputs())["output"])


@pytest.mark.parametrize("name", ["v091_sample_dense", "v091_pool2d_nchw_avg_same", "b7_sample_dense", "keras_masking"])
def test_a_network_that_meets_no_fault_does_not_warn(name):
    assert not warnings_of(cases.load(f"dl4j/{name}").convert)


def test_batch_normalization_warns_only_on_a_sequence(tmp_path):
    edited = Edited("v091_conv1d_padded", tmp_path)
    edited.configuration["confs"][1:] = []
    edited.configuration["confs"][0]["layer"] = {"batchNormalization": {"nout": 2}}
    edited.entries["coefficients.bin"] = header([1, 8], [1, 1], "JAVACPP") + buffer(
        np.ones(8, "f4"), "FLOAT", "JAVACPP"
    )
    on_steps = warnings_of(edited.convert, run_by="beta7", input_shapes={"input": [None, 2, 5]})
    assert tells_of(Fault.SEQUENCE_BATCH_NORM, on_steps)
    assert not warnings_of(edited.convert, run_by="beta7", input_shapes={"input": [None, 2]})
    assert not warnings_of(edited.convert, run_by="M2.1", input_shapes={"input": [None, 2, 5]})


def test_a_softmax_warns_though_only_a_later_layer_reveals_the_image(tmp_path):
    edited = Edited("v091_pool2d_nchw_avg_same", tmp_path)
    confs = edited.configuration["confs"]
    confs.insert(0, confs[0] | {"layer": {"activation": {"activationFn": {"Softmax": {}}}}, "variables": []})
    edited.configuration["inputPreProcessors"] = {}
    assert tells_of(Fault.IDLE_SOFTMAX, warnings_of(edited.convert, saved_by="0.9.1"))
    assert not warnings_of(edited.convert, run_by="M2.1")


def test_a_mask_layer_follows_a_merged_mask_and_warns(tmp_path):
    edited = Edited("masked_merge", tmp_path)
    edited.configuration["vertices"]["y"]["layerConf"]["layer"] = {
        "@class": "org.deeplearning4j.nn.conf.layers.util.MaskLayer"
    }
    feed = edited.case.inputs()
    options = {"masks": ["a", "b"], "input_shapes": {name: list(feed[name].shape) for name in "ab"}}
    with collected_warnings() as texts:
        output = cases.run(edited.convert(**options), feed)["y"]
    assert tells_of(Fault.BOOLEAN_MASK, texts)
    # The recorded network sums the steps that the merged mask keeps.
    edited.case.assert_close(output.sum(axis=2), edited.case.expected("run0")["y"])
    edited.configuration["vertices"]["both"] = {
        "@class": "org.deeplearning4j.nn.conf.graph.ElementWiseVertex",
        "op": "Add",
    }
    assert not warnings_of(edited.read, masks=["a", "b"])


def test_masked_pooling_of_rows_warns_where_it_mixed_the_batch():
    case = cases.load("dl4j/b3_pooled_rows")
    assert tells_of(Fault.POOLED_ROWS, warnings_of(case.convert))
    assert not warnings_of(case.convert, run_by="beta4")
    assert not warnings_of(case.convert, masks=[])


def test_a_distance_warns_unless_its_inputs_are_made_alike():
    case = cases.load("dl4j/b3_distances")
    (warning,) = warnings_of(case.convert)
    assert warning.startswith("layer 'unlike'")
    assert tells_of(Fault.UNORDERED_DISTANCE, [warning])
    assert not warnings_of(case.convert, run_by="beta4")


def test_a_simple_rnn_warns_only_if_it_is_stepped_with_channels_last(tmp_path):
    edited = Edited("step_simple_rnn", tmp_path)
    assert not warnings_of(edited.read, state=True)
    edited.layer(0)["rnnDataFormat"] = "NWC"
    assert not tells_of(Fault.CHANNEL_AS_STATE, warnings_of(edited.read))
    assert tells_of(Fault.CHANNEL_AS_STATE, warnings_of(edited.read, state=True))


@pytest.mark.parametrize("change", [{"dropOut": 0.5}, {"activationFn": {"RReLU": {"l": 0.1, "u": 0.3}}}], ids=str)
def test_an_early_sequence_output_warns_if_it_was_random(tmp_path, change):
    edited = Edited("v091_normalizer_multi_standardize", tmp_path)
    layer = edited.configuration["vertices"]["z"]["LayerVertex"]["layerConf"]["layer"]["rnnoutput"]
    layer["activationFn"] = {"Identity": {}}
    assert not tells_of(Fault.OUTPUT_IN_TRAINING, warnings_of(edited.read))
    layer |= change
    assert tells_of(Fault.OUTPUT_IN_TRAINING, warnings_of(edited.read))
    assert not tells_of(Fault.OUTPUT_IN_TRAINING, warnings_of(edited.read, run_by="beta"))


def test_a_scaled_image_warns_where_it_mixed_the_batch():
    case = cases.load("dl4j/b3_scaled_image")
    assert tells_of(Fault.UNORDERED_SCALE, warnings_of(case.convert))
    assert not warnings_of(case.convert, run_by="beta4")
