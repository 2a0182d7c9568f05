"""The steps text, last_step and nearest. The recorded cases compare their values with DL4J's, text by text."""

import shutil
import zipfile

import numpy as np
import pytest

import nd4j2onnx
from nd4j2onnx import ConversionError, ConversionWarning
from tests.support import cases
from tests.support.recipes import converted, refusal

CASES = cases.every("systems/text_*")
MEAN = cases.load("systems/text_mean")
WORDS = MEAN.arrays("words")


@pytest.fixture
def folder(tmp_path):
    for path in MEAN.folder.glob("vectors.*"):
        shutil.copy(path, tmp_path)
    return tmp_path


def step(settings="", vectors="vectors.zip"):
    return f"before:\n- text: {{vectors: {vectors}, {settings}}}"


def run(model, *texts):
    return cases.run(model, {"text": np.array(texts, object)})


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_empty_texts_have_one_result_in_any_batch_and_disturb_no_other(case):
    model, texts = case.convert(), case.inputs()["text"]
    mixed, alone = run(model, "", *texts, " \t")["output"], run(model, "")["output"]
    case.assert_close(mixed[1:-1], case.expected()["output"])
    assert np.isfinite(alone).all()
    case.assert_close(mixed[[0, -1]], alone[[0, 0]])


def test_a_batch_without_texts_fails_the_run_and_not_the_process():
    with pytest.raises(Exception, match="Gather"):
        run(cases.load("systems/text_lstm").convert())


@pytest.mark.parametrize("tokenizer", ["common", "lowercase", "whitespace"])
def test_the_tokens_are_those_of_java(tokenizer, tmp_path):
    recorded = cases.load("systems/text_lstm").arrays("tokens")
    tokens = [each.split(" ")[:-1] for each in recorded[tokenizer].tolist()]
    words = sorted({token for each in tokens for token in each})
    lines = [f"{word} {row} 0 0 0\n" for row, word in enumerate(words, 1)]
    (tmp_path / "words.txt").write_bytes(f"{len(words)} 4\n{''.join(reversed(lines))}".encode())
    steps = step(f"tokenizer: {tokenizer}, unknown_words: unk_vector", "words.txt")
    model = converted("systems/text_lstm", tmp_path, steps, outputs=["input", "token_count"])
    assert "StringNormalizer" not in str(model.graph.node)
    found = run(model, *recorded["text"].tolist())
    rows = [each[:count] for each, count in zip(found["input"][:, 0].astype(int), found["token_count"], strict=True)]
    assert [[["?", *words][row] for row in each] for each in rows] == tokens


@pytest.mark.parametrize("name", ["text_lstm", "text_bidirectional"])
def test_a_sequence_is_followed_by_zeros_and_its_labels_by_empty_strings(name, folder):
    model = converted(f"systems/{name}", folder, step("unknown_words: drop"))
    both, alone = run(model, "the good film", "bad")["output"], run(model, "bad")["output"]
    assert both.shape == (2, 2, 3)
    np.testing.assert_allclose(both[1:], np.pad(alone, [(0, 0), (0, 0), (0, 2)]), atol=1e-6)
    labelled = converted(f"systems/{name}", folder, step() + "\nafter:\n- labels: {names: [a, b]}")
    assert (run(labelled, "the good film", "bad")["label"] != "").tolist() == [[True] * 3, [True, False, False]]


@pytest.mark.parametrize(("name", "is_batched"), [("text_lstm", True), ("text_bidirectional", False)])
def test_only_a_network_that_looks_back_takes_the_batch_at_once(name, is_batched):
    ops = {node.op_type for node in cases.load(f"systems/{name}").convert().graph.node}
    assert ("LSTM" in ops) == is_batched


def test_a_gradient_is_the_sum_of_each_texts():
    case = cases.load("systems/text_two_convolutions")
    model = case.convert(gradient_of="output", wrt=["0_W"])
    texts = case.inputs()["text"][:2]
    alone = sum(run(model, text)["0_W-grad"] for text in texts)
    assert np.abs(alone).max() > 0.01
    np.testing.assert_allclose(run(model, *texts)["0_W-grad"], alone, atol=1e-5)
    with pytest.raises(ConversionError, match="no gradient reaches 'layer0'"):
        case.convert(gradient_of="output", wrt=["layer0"])


def test_vectors_may_be_an_entry_of_a_zip(folder):
    model = converted(MEAN.model, folder, step("tokenizer: common", '"vectors.zip:syn0.txt"'))
    MEAN.check(model)


def test_nearest_gives_the_words_of_dl4j_and_none_for_an_unknown_one(folder):
    model = converted(folder / "vectors.zip", folder, "after:\n- nearest: {count: 3}")
    found = cases.run(model, {"word": np.array([*WORDS["word"], "unseen"], object)})
    assert {name: words.ravel().tolist() for name, words in found.items()} == {
        "nearest": [*WORDS["nearest"], "", "", ""]
    }


def test_last_step_without_text_follows_the_mask(tmp_path):
    x, mask = np.random.default_rng(0).random((2, 4, 3), np.float32), np.array([[1, 1, 1], [1, 0, 0]], np.float32)
    case, feed = cases.load("systems/text_lstm"), {"input": x, "input_mask": mask}
    steps = cases.run(nd4j2onnx.convert(case.model), feed)["output"]
    last = cases.run(converted(case.model, tmp_path, "after:\n- last_step:", masks=["input"]), feed)["output"]
    np.testing.assert_allclose(last, [steps[0, :, 2], steps[1, :, 0]], atol=1e-6)


@pytest.mark.parametrize(
    ("name", "steps", "message"),
    [
        ("text_mean", step(vectors="vectors.table.txt"), "so it is whitespace"),
        ("text_two_convolutions", step(), "unit_vectors is assumed to be true"),
        ("text_two_convolutions", step("unit_vectors: true"), "tokenizer is assumed to be common"),
        ("text_indexes", step("tokenizer: common", "vectors.plain.txt"), "not save the words in the order"),
    ],
)
def test_a_guess_gets_a_warning(name, steps, message, folder):
    with pytest.warns(ConversionWarning, match=message):
        converted(f"systems/{name}", folder, steps)


@pytest.mark.parametrize(
    ("name", "steps", "line", "message"),
    [
        ("text_lstm", step("tokenizer: common", "narrow.txt"), 3, "gives [batch, 2, words], but the input"),
        ("text_lstm", step("feed: mean"), 3, "gives [batch, 4], but the input"),
        ("text_lstm", step(vectors="recipe.yaml"), 3, "not word vectors"),
        ("text_lstm", step("tokenizer: ngram"), 3, "common, whitespace or lowercase"),
        ("text_lstm", step(vectors="stemmed.zip"), 3, "trained with com.acme.Stemmer"),
        ("text_indexes", step("tokenizer: common", "many.txt"), 3, "99 words, but the network's embedding has"),
        ("text_indexes", step("tokenizer: common, unknown_words: unk_vector", "narrow.txt"), 3, "lack the word UNK"),
        ("text_of_one_length", step("unit_vectors: no, max_tokens: 9"), 3, "takes texts of 5 words"),
        ("text_mean", step() + "\nafter:\n- last_step: {}", 5, "not a sequence"),
        ("text_mean", "after:\n- nearest: {count: 3}", 3, "nearest is for word vectors"),
    ],
)
def test_a_recipe_that_does_not_fit_is_refused_with_its_line(name, steps, line, message, folder):
    (folder / "narrow.txt").write_text("a 1 2\nb 3 4\n")
    (folder / "many.txt").write_text("".join(f"w{index} 1 2\n" for index in range(99)))
    with zipfile.ZipFile(folder / "stemmed.zip", "w") as archive:
        archive.writestr("syn0.txt", "a 1 2 3 4\n")
        archive.writestr("config.json", '{"tokenizerFactory": "com.acme.Stemmer"}')
    found = refusal(f"systems/{name}", folder, steps)
    assert found[0] == line
    assert message in found[1]


def test_nearest_needs_enough_words(folder):
    assert "Give a lower count" in refusal(folder / "vectors.zip", folder, "after:\n- nearest: {count: 99}")[1]
