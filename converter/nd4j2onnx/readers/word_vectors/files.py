"""Reads a file of word vectors, in whichever form it has."""

from __future__ import annotations

import functools
import io
import json
import re
from typing import Any

import numpy as np

from nd4j2onnx.advice import listed
from nd4j2onnx.errors import ConversionError, warn
from nd4j2onnx.lazy.arrays import converted
from nd4j2onnx.lazy.storing import by_rows
from nd4j2onnx.readers.dl4j.arrays import read_array
from nd4j2onnx.readers.json_text import parse_json
from nd4j2onnx.readers.source import Source
from nd4j2onnx.readers.word_vectors.binary import read_binary
from nd4j2onnx.readers.word_vectors.forms import HEAD_BYTES, Form, form_of, form_of_head
from nd4j2onnx.readers.word_vectors.text import read_full_model, read_text
from nd4j2onnx.readers.word_vectors.vocabulary import SAVE_AGAIN, Opener, WordVectors, check_sizes, order_of

# The labels of ParagraphVectors are among its words too.
_FOR_TRAINING = "syn1.txt syn1Neg.txt syn1.bin syn1neg.bin codes.txt huffman.txt frequencies.txt labels.txt".split()
# Each word is JSON in a string. They are parsed one by one, since the whole may be far above the limit for JSON.
_VOCABULARY_ITEM = re.compile(rb'"VocabItem"\s*:\s*("[^"\\]*(?:\\.[^"\\]*)*")')


def read_vectors(source: Source) -> WordVectors:
    form = form_of(source)
    if form is Form.TEXT_ZIP:
        found = read_text(functools.partial(source.opened, "syn0.txt"), source.size("syn0.txt"))
    elif form is Form.ARRAY_ZIP:
        found = _read_array_zip(source)
    else:
        return _read_plain(form, source.opened, len(source.data))
    source.pass_over(*_FOR_TRAINING)
    found.configuration = _configuration(source)
    return _finished(found, form)


def read_vectors_in(content: memoryview) -> WordVectors:
    """From the bytes of an entry of a zip."""
    data = bytes(content)
    return _read_plain(form_of_head(data[:HEAD_BYTES]), lambda: io.BytesIO(data), len(data))


def _read_plain(form: Form | None, opened: Opener, length: int) -> WordVectors:
    if form is None:
        raise ConversionError(
            "these are not word vectors in a form that is read",
            remedy="Give the file that WordVectorSerializer wrote, or GloVe's text, a .vec file or word2vec's binary.",
        )
    if form is Form.BINARY:
        return _finished(read_binary(opened, length), form)
    if form is Form.FULL_MODEL:
        return _finished(read_full_model(opened), form)
    return _finished(read_text(opened, length, marked=form is Form.MARKED_TEXT), form)


def _read_array_zip(source: Source) -> WordVectors:
    vectors = read_array(source.read("syn0.bin"), "syn0.bin")
    if vectors.ndim != 2 or "float" not in vectors.dtype.name:
        raise ConversionError("syn0.bin is not a matrix of floats", remedy=SAVE_AGAIN)
    check_sizes(*vectors.shape)
    try:
        items = (json.loads(json.loads(each[1])) for each in _VOCABULARY_ITEM.finditer(source.read("vocabulary.json")))
        pairs = [(item["word"].encode().decode(), item["index"]) for item in items]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise ConversionError("vocabulary.json is not a list of words with indexes", remedy=SAVE_AGAIN) from None
    order = order_of([index for _, index in pairs], len(vectors))
    table = converted(vectors, np.float64 if vectors.dtype.name == "float64" else np.float32)
    return WordVectors([pairs[at][0] for at in order], by_rows(table))


def _configuration(source: Source) -> dict[str, Any]:
    if "config.json" not in source.members or not source.size("config.json"):
        return {}
    if not isinstance(configuration := parse_json(source.read("config.json")), dict):
        raise ConversionError("config.json is not an object", remedy=SAVE_AGAIN)
    return configuration


def _finished(found: WordVectors, form: Form) -> WordVectors:
    words, seen, repeats = found.words, set(), []
    for row, word in enumerate(words):
        if word in seen:
            repeats.append(row)
        seen.add(word)
    if repeats:
        warn(f"the word vectors list {_some([words[row] for row in repeats])} more than once. The first vector counts")
    if garbled := [word for word in words if "\ufffd" in word]:
        warn(f"some words are not UTF-8, and no text will match them: {_some(garbled)}. Save the vectors as UTF-8")
    found.repeats, found.form = frozenset(repeats), form
    return found


def _some(words: list[str]) -> str:
    return listed([repr(word[:40]) for word in dict.fromkeys(words)], 3)
