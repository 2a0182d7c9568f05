"""Files of word vectors: every form gives the vectors that DL4J had, and bad ones a message."""

import gzip
import zipfile

import numpy as np
import pytest

import nd4j2onnx
from nd4j2onnx import ConversionError, ConversionWarning
from nd4j2onnx.readers.word_vectors import binary, text
from tests.support import cases

pytestmark = pytest.mark.filterwarnings("error::nd4j2onnx.errors.ConversionWarning")
CASE = cases.load("systems/text_mean")
RECORDED = CASE.arrays("words")
PAIRS = list(zip(RECORDED["word"].tolist(), RECORDED["vector"], strict=True))
GLOVE = "".join(f"{word} {' '.join(map(str, vector))}\n" for word, vector in PAIRS)
HEADER = f"{len(PAIRS)} 4\n"


def google(ending):
    return HEADER.encode() + b"".join(
        word.encode() + b" " + row.astype("<f4").tobytes() + ending for word, row in PAIRS
    )


FORMS = {path.name: path.read_bytes() for path in sorted(CASE.folder.glob("vectors.*"))} | {
    "glove": GLOVE.encode(),
    "vec": (HEADER + GLOVE.replace("\n", " \n")).encode(),
    "binary": google(b"\n"),
    "binary without line breaks": google(b""),
    "windows": b"\xef\xbb\xbf" + (HEADER + GLOVE).replace("\n", "\r\n").encode(),
    "utf-16": (HEADER + GLOVE).encode("utf-16"),
    "tabs and blank lines": ("\n" + GLOVE.replace(" ", "\t").replace("\n", "\n\n")).encode(),
    "no last line break": GLOVE.rstrip().encode(),
}


def looked_up(folder, content, words, **options):
    (folder / "vectors").write_bytes(content)
    model = nd4j2onnx.convert(folder / "vectors", outputs=["vector", "index"], **options)
    return cases.run(model, {"word": np.array(words, object)})


@pytest.mark.parametrize("packed", [bytes, gzip.compress], ids=["plain", "gzip"])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_recorded_vectors(form, packed, tmp_path):
    found = looked_up(tmp_path, packed(FORMS[form]), RECORDED["word"])
    np.testing.assert_array_equal(found["vector"], RECORDED["vector"])
    if form not in ("vectors.plain.txt", "vectors.marked.txt"):
        np.testing.assert_array_equal(found["index"], range(len(PAIRS)))


@pytest.mark.parametrize("form", ["binary", "glove"])
def test_a_file_is_read_in_pieces(form, tmp_path, monkeypatch):
    monkeypatch.setattr(binary, "MAX_WORD_BYTES", 20)
    monkeypatch.setattr(binary, "_CHUNK", 50)
    monkeypatch.setattr(text, "_BATCH_VALUES", 10)
    np.testing.assert_array_equal(looked_up(tmp_path, FORMS[form], RECORDED["word"])["vector"], RECORDED["vector"])


def test_an_unknown_word_gives_the_vector_of_unk_or_nan(tmp_path):
    np.testing.assert_array_equal(looked_up(tmp_path, FORMS["glove"], ["?"])["vector"], [dict(PAIRS)["UNK"]])
    assert np.isnan(looked_up(tmp_path, b"a 1 2\nb 3 4\n", ["?"])["vector"]).all()


def test_words_stay_data(tmp_path):
    words = ["float64", "#", '"', "{x}", "\\x{41}", ".*", "007", "nan", "a\x85b", "a\u2028b", ""]
    content = "".join(f"{word} {index} 0\n" for index, word in enumerate(words))
    found = looked_up(tmp_path, content.encode(), words, float32=True)
    np.testing.assert_array_equal(found["vector"][:, 0], range(len(words)))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"a 1 2\nb 3 4\na 5 6\n", "list 'a' more than once"),
        (b"9 2\na 1 2\nb 3 4\n", "declares 9 words, but 2 follow"),
        (b"a 1 2\ncaf\xe9 3 4\n", "not UTF-8"),
        (b"1 2\na " + np.array([1, 2], "<f4").tobytes() + b"\nb 12345678\n", "the rest is unread"),
    ],
)
def test_a_doubtful_file_gets_a_warning(content, message, tmp_path):
    with pytest.warns(ConversionWarning, match=message):
        assert looked_up(tmp_path, content, ["a"])["vector"].tolist() == [[1, 2]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"a 1 2\n\nb 3\n", "line 3 has 1 values after its word, where 2 are due"),
        (b"a 1 2\nb\n", "line 2 has 0 values"),
        (b"a 1 2\nnew york 3 4\n", "A word cannot hold a space"),
        (b"a 1,5 2,5\nb 3 4\n", "line 1 has '1,5', which is not a number"),
        (b"B64:*** 1 2\n", "is not Base64"),
        (FORMS["binary"][:-9], "cut off or damaged at word"),
        (FORMS["binary"].replace(b"\n", b"\r\n"), "changed as if it were text"),
        (b"9999999 300\na \0\0\0\0", "cannot hold its 9,999,999 words"),
        (b"99999999999 300\na \0\0\0\0", "the limit is 16,777,216"),
        (b"2 999999\na 1 2\nb 3 4\n", "the limit is 16,777,216 of 65,536"),
        (b'{"layersSize": 2}\n0.1\n\n{"word": "a"}\n', "word 1 lacks"),
        (b"0.5 1.5 2.5\n3.5 4.5 5.5\n", "this is not"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused(content, message, tmp_path):
    with pytest.raises(ConversionError, match=message):
        looked_up(tmp_path, content, [])


def test_a_vocabulary_must_fit_its_array(tmp_path):
    with zipfile.ZipFile(CASE.folder / "vectors.array.zip") as saved, zipfile.ZipFile(tmp_path / "v.zip", "w") as bad:
        bad.writestr("syn0.bin", saved.read("syn0.bin"))
        bad.writestr("vocabulary.json", saved.read("vocabulary.json")[:2000])
    with pytest.raises(ConversionError, match=f"are not those of its {len(PAIRS)} vectors"):
        nd4j2onnx.convert(tmp_path / "v.zip")
