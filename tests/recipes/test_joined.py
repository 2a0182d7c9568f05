"""The later stages and the other options work on a recipe's steps as on the network's layers."""

import numpy as np
import pytest

import nd4j2onnx
from nd4j2onnx import ConversionError, ConversionWarning
from tests.support import cases
from tests.support.command import EXAMPLE
from tests.support.graphdefs import node, placeholder
from tests.support.recipes import EXAMPLES, converted, refusal

SIGNS, ORDERS = EXAMPLES / "image", EXAMPLES / "table"


@pytest.mark.parametrize("options", [{"optimize": False}, {"opset": 13}, {"opset": 23}], ids=str)
@pytest.mark.parametrize("name", ["loaded_gray_cropped", "detector", "variational_losses", "minmax_with_labels"])
def test_other_opsets_and_no_optimiser(name, options):
    case = cases.load(f"systems/{name}")
    case.check(case.convert(**options))


def test_the_networks_input_is_a_value_that_can_be_kept():
    pixels = np.random.default_rng(0).integers(0, 256, (2, 16, 16, 3), np.uint8)
    model = nd4j2onnx.convert(SIGNS / "model.zip", recipe=SIGNS / "recipe.yaml", outputs=["input"])
    blue_first = pixels[..., ::-1].transpose(0, 3, 1, 2)
    np.testing.assert_allclose(cases.run(model, {"image": pixels})["input"], blue_first / 255, rtol=1e-6)


def test_a_fixed_image_size_leaves_no_dynamic_axis():
    model = nd4j2onnx.convert(SIGNS / "model.zip", recipe=SIGNS / "recipe.yaml", input_shapes={"image": [6, 40, 56, 3]})
    run = np.load(SIGNS / "run.npz")
    assert "Shape" not in [node.op_type for node in model.graph.node]
    assert cases.run(model, {"image": run["in:image"]})["label"].tolist() == run["out:label"].tolist()


@pytest.mark.parametrize(("name", "of"), [("minmax_with_labels", "output"), ("rows", "reconstruction_error")])
def test_a_gradient_reaches_the_raw_input(name, of):
    case = cases.load(f"systems/{name}")
    model, x = case.convert(gradient_of=of, wrt=["input"], outputs=[of]), case.inputs()["input"]
    step = np.zeros_like(x)
    step[1, 2] = 0.05
    above, below = (cases.run(model, {"input": x + sign * step})[of].sum(dtype=float) for sign in (1, -1))
    np.testing.assert_allclose(cases.run(model, {"input": x})["input-grad"][1, 2], (above - below) / 0.1, rtol=0.02)


def test_a_network_with_its_channels_last(tmp_path):
    case = cases.load("dl4j/depthwise_nhwc_same_multiplier")
    channels = case.inputs()["input"].shape[-1]
    steps = f"before: [scale: {{means: {list(range(channels))}}}]"
    raw = case.inputs()["input"] + np.arange(channels, dtype=np.float32)
    case.assert_close(
        cases.run(converted(case.model, tmp_path, steps), {"input": raw})["output"], case.expected()["output"]
    )


def test_statistics_leave_the_padding_of_a_sequence_at_zero(tmp_path):
    case = cases.load("dl4j/sample_masked")
    x, mask = case.inputs()["input"], case.inputs()["input_mask"]
    np.save(tmp_path / "mean.npy", np.full(x.shape[1], 3.0))
    np.save(tmp_path / "std.npy", np.full(x.shape[1], 2.0))
    model = converted(case.model, tmp_path, "before: [scale: {standardize: [mean.npy, std.npy]}]", masks=["input"])
    padded = np.where(mask[:, None], 2 * x + 3, 1e30).astype(np.float32)
    case.assert_close(cases.run(model, {"input": padded, "input_mask": mask})["output"], case.expected()["output"])


def test_a_detector_that_finds_nothing(tmp_path):
    case = cases.load("systems/detector")
    steps = "after: [boxes: {threshold: 1, overlap: 0.4}, labels: {names: [a, b]}]"
    found = cases.run(converted(case.model, tmp_path, steps), case.inputs())
    assert [each.shape for each in found.values()] == [(0, 4), (0,), (0,), (0,), (0,)]


def test_vgg16s_means_follow_the_release_that_runs(tmp_path):
    with pytest.warns(ConversionWarning, match="before 1.0.0-beta3"):
        early = converted("systems/v091_vgg16_means", tmp_path, "before: [scale: {means: vgg16}]")
    case = cases.load("systems/v091_vgg16_means")
    case.check(early)
    # A later release takes from each channel what 0.9.1 took from the opposite one.
    shift = np.array([103.939 - 123.68, 0, 123.68 - 103.939], np.float32).reshape(3, 1, 1)
    later = cases.run(case.convert(run_by="1.0.0-M2.1"), {"input": case.inputs()["input"] + shift})
    np.testing.assert_allclose(later["output"], case.expected()["output"], atol=1e-3)


def test_scaling_twice_is_warned_of(tmp_path):
    with pytest.warns(ConversionWarning, match="applies after this step"):
        converted("dl4j/scaled_images", tmp_path, "before: [scale: {range: [0, 1]}]")


@pytest.mark.parametrize(
    ("model", "mode", "words"),
    [
        ("dl4j/sample_dense", "reconstruct", "this is no autoencoder"),
        ("systems/variational_decoder", "error", "no reconstructionError for a Gaussian distribution"),
        ("systems/tied_weights", "error", "no reconstruction error for the AutoEncoder"),
        ("systems/narrowest_layer", "{mode: decode, layer: bottleneck}", "no layer named 'bottleneck'"),
        ("samediff/swish", "error", "not a DL4J network"),
    ],
)
def test_what_an_autoencoder_cannot_give(model, mode, words, tmp_path):
    line, message = refusal(model, tmp_path, f"autoencoder: {mode}")
    assert line == 2
    assert words in message


def test_the_code_may_be_named(tmp_path):
    model = converted("systems/narrowest_layer", tmp_path, "autoencoder: {mode: decode, layer: 1}")
    cases.load("systems/narrowest_layer").check(model)


def graph_def(folder, sizes, op, *inputs, output="y"):
    shape = " ".join(f"dim {{ size: {size} }}" for size in sizes)
    nodes = [*(placeholder(name, shape=shape) for name in inputs), node(output, op, *inputs, T="type: DT_FLOAT")]
    (folder / "graph.pbtxt").write_text("".join(nodes))
    return folder / "graph.pbtxt"


def image_step(side, port):
    return f"  - image: {{height: {side}, width: {side}, channels: 3, rgb: true, input: {port}}}\n"


def test_each_image_step_has_an_input_of_its_own(tmp_path):
    graph = graph_def(tmp_path, [-1, 4, 4, 3], "Sub", "left", "right")
    model = converted(graph, tmp_path, "before:\n" + image_step(4, "left") + image_step(4, "right"))
    feed = {"image": np.full((1, 4, 4, 3), 9, np.uint8), "right_image": np.full((1, 7, 5, 3), 2, np.uint8)}
    np.testing.assert_array_equal(cases.run(model, feed)["y"], np.full((1, 4, 4, 3), 7))


def test_an_image_step_leaves_an_output_its_name(tmp_path):
    graph = graph_def(tmp_path, [-1, 4, 4, 3], "Neg", "x", output="image")
    model = converted(graph, tmp_path, "before:\n" + image_step(4, "x"))
    assert (cases.names(model.graph.input), cases.names(model.graph.output)) == (["x_image"], ["image"])


def test_tensorflow_takes_the_channels_last_where_its_sizes_are_open(tmp_path):
    model = converted(graph_def(tmp_path, [-1] * 4, "Identity", "x"), tmp_path, "before:\n" + image_step(4, "x"))
    pixels = np.arange(48, dtype=np.uint8).reshape(1, 4, 4, 3)
    np.testing.assert_array_equal(cases.run(model, {"image": pixels})["y"], pixels)


def test_tensorflow_takes_a_row_for_each_word_where_there_are_as_many_words_as_values(tmp_path):
    (tmp_path / "vectors.txt").write_text("a 1 2\nb 3 4\n")
    steps = "before:\n  - text: {vectors: vectors.txt, tokenizer: whitespace}"
    with pytest.warns(ConversionWarning, match="taken to be last"):
        model = converted(graph_def(tmp_path, [-1, 2, 2], "Identity", "x"), tmp_path, steps)
    assert cases.run(model, {"text": np.array(["a b"], object)})["y"].tolist() == [[[1, 2], [3, 4]]]


def test_the_labels_statistics_run_along_channels_that_are_last(tmp_path):
    case = cases.load("dl4j/train_masked_rnn_output")
    bare = nd4j2onnx.convert(case.model)
    width, units = (each[0].type.tensor_type.shape.dim[2].dim_value for each in (bare.graph.input, bare.graph.output))
    statistics = {"a": np.zeros(width), "b": np.ones(width), "mean": np.arange(units), "std": np.arange(units) + 2}
    for name, numbers in statistics.items():
        np.save(tmp_path / name, numbers)
    model = converted(case.model, tmp_path, "before:\n  - scale: {standardize: [a.npy, b.npy, mean.npy, std.npy]}")
    feed = {"input": np.random.default_rng(0).random((1, units, width), "float32")}
    wanted = cases.run(bare, feed)["output"] * statistics["std"] + statistics["mean"]
    np.testing.assert_allclose(cases.run(model, feed)["output"], wanted, rtol=1e-5)


def test_a_cut_behind_a_table_leaves_the_steps_after_the_network():
    model = nd4j2onnx.convert(ORDERS / "model.zip", recipe=ORDERS / "recipe.yaml", cut_at=["layer0"])
    assert (cases.names(model.graph.input), cases.names(model.graph.output)) == (["layer0"], ["output", "label"])
    assert model.opset_import[0].version == 18


@pytest.mark.parametrize("options", [{"cut_at": ["input"]}, {"cut_at": ["layer0"]}, {"constants": {"layer0": 0}}])
def test_what_follows_from_padded_texts_cannot_be_replaced(options):
    with pytest.raises(ConversionError, match="follows from texts of different lengths"):
        cases.load("systems/text_bidirectional").convert(**options)


def orders_with_a_column(name, folder):
    (folder / "t.json").write_text((ORDERS / "transform.json").read_text("utf-8").replace('"amount"', f'"{name}"'))
    steps = "before:\n  - table: {transform: t.json, label_column: verdict}\nafter:\n  - labels: {names: [a, b, c]}"
    return ORDERS / "model.zip", folder, steps


def test_a_column_named_label_keeps_its_name(tmp_path):
    model = converted(*orders_with_a_column("label", tmp_path))
    assert (model.graph.input[0].name, model.graph.output[1].name) == ("label", "output_label")


def test_a_column_named_as_the_networks_output_is_refused(tmp_path):
    line, message = refusal(*orders_with_a_column("output", tmp_path))
    assert line == 3
    assert "the column 'output' has the name of one of the model's outputs" in message


def test_the_summary_says_when_the_check_ran_on_no_rows(tmp_path):
    summary = nd4j2onnx.convert_file(ORDERS / "model.zip", tmp_path / "out.onnx", recipe=ORDERS / "recipe.yaml")
    assert "runs in onnxruntime on an empty table" in summary.check


def test_a_recipe_without_steps_changes_nothing(tmp_path):
    assert converted(EXAMPLE, tmp_path, "before:\nafter:") == nd4j2onnx.convert(EXAMPLE)


NEEDS_OPSETS = """
version: 1
ops:
  - &op
    name: rectified_tanh
    summary: x
    inputs: [x]
    tensorflow: null
    onnx: null
    lower: "a = need_opset(19)\\nb = warn('a remark')\\nx"
  - {<<: *op, name: softmax, lower: "a = need_opset(21)\\nx"}
"""


def test_the_opset_is_the_lowest_that_the_model_needs(tmp_path):
    (tmp_path / "ops.yaml").write_text(NEEDS_OPSETS)
    assert nd4j2onnx.convert_file(EXAMPLE, tmp_path / "plain.onnx", check=False).opset == 18
    with pytest.warns(ConversionWarning) as caught:
        summary = nd4j2onnx.convert_file(EXAMPLE, tmp_path / "later.onnx", check=False, schemas=tmp_path)
    assert summary.opset == 21
    assert [note.partition(":")[0] for note in summary.notes if "opset" in note] == ["The opset is 21, not 18"]
    assert len(caught) == 2, "one for each hidden layer, and none from an abandoned attempt"
    with pytest.raises(ConversionError, match="needs opset 21"), pytest.warns(ConversionWarning):
        nd4j2onnx.convert(EXAMPLE, opset=18, schemas=tmp_path)
