"""The forms with a line for each word: plain text, and the JSON of writeFullModel."""

from __future__ import annotations

import base64
import itertools
import re
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from typing import Any

import numpy as np

from nd4j2onnx.decoding import open_text
from nd4j2onnx.errors import ConversionError, warn
from nd4j2onnx.graph import Array
from nd4j2onnx.limits import MAX_JSON_BYTES, MAX_VECTOR_SIZE, MAX_WORDS
from nd4j2onnx.readers.json_text import parse_json
from nd4j2onnx.readers.word_vectors.decimals import parse_rows
from nd4j2onnx.readers.word_vectors.forms import HEADER
from nd4j2onnx.readers.word_vectors.vocabulary import (
    SAVE_AGAIN,
    Batch,
    Opener,
    WordVectors,
    check_sizes,
    gathered,
    order_of,
)

# A line's number, and its text.
Line = tuple[int, str]

_BATCH_VALUES = 1 << 14
_ENCODED, _SPACE = "B64:", "_Az92_"
# Only these two separate fields. GloVe has words with a no-break space.
_FIRST_FIELD = re.compile(r"[ \t]*([^ \t]*)")


def read_text(opened: Opener, length: int, *, marked: bool = False) -> WordVectors:
    """`marked` lines start with L for a label or E for a word."""
    with closing(_lines(opened)) as lines:
        _, first = next(lines, (1, ""))
    header = HEADER.fullmatch(first)
    size = int(header[2]) if header else len(_split(first, marked)[1].split())
    # A value takes two bytes at least, so most files are too short to pass the limit of words.
    if not 0 < size <= MAX_VECTOR_SIZE or length > 2 * size * MAX_WORDS:
        check_sizes(_count_lines(opened) - bool(header), size)
    is_encoded = False

    def batches() -> Iterator[Batch]:
        nonlocal is_encoded
        with closing(_lines(opened)) as lines:
            rows = itertools.islice(lines, bool(header), None)
            while batch := list(itertools.islice(rows, 1 + _BATCH_VALUES // size)):
                names, values = _parsed(batch, size, marked)
                is_encoded = is_encoded or names[0].startswith(_ENCODED)
                words = [name.replace(_SPACE, " ") if marked else _decoded(name) for name in names]
                yield words, values.astype("<f4", copy=False).tobytes()

    words, vectors = gathered(batches, size)
    check_sizes(count := len(words), size)
    if header and int(header[1]) != count:
        warn(f"the word vectors' first line declares {int(header[1]):,} words, but {count:,} follow. Are they cut off?")
    # DL4J writes plain words after three numbers, and marked ones, in the order of a hash table.
    is_shuffled = marked or bool(header and header[3] and not is_encoded)
    return WordVectors(words, vectors, keeps_indexes=not is_shuffled)


def read_full_model(opened: Opener) -> WordVectors:
    """The configuration, one or two tables for training, then an object for each word."""
    with closing(_lines(opened)) as lines:
        objects = (_object(line) for line in lines if line[1].lstrip().startswith("{"))
        configuration = next(objects)
        words, indexes, rows = list[str](), list[Any](), list[Array]()
        for each in objects:
            try:
                word, index, row = each["word"], each["huffmanNode"]["idx"], np.array(each["syn0"], np.float32)
            except (KeyError, TypeError, ValueError, OverflowError):
                word, row = None, np.empty(0, np.float32)
            if not isinstance(word, str) or row.shape != (configuration.get("layersSize"),):
                cause = f"word {len(words) + 1:,} lacks the text, the index or the vector that writeFullModel writes"
                raise ConversionError(cause, remedy="Load it in DL4J, and save it with writeWord2VecModel.")
            words.append(word)
            indexes.append(index)
            rows.append(row)
    check_sizes(len(rows), len(rows[0]) if rows else 0)
    order = order_of(indexes, len(rows))
    return WordVectors([words[at] for at in order], np.stack([rows[at] for at in order]), configuration)


def _lines(opened: Opener) -> Generator[Line]:
    """The lines that are not blank."""
    with opened() as stream:
        # Java too replaces what is not UTF-8. word2vec cuts long words in the middle of a character.
        text = open_text(stream)
        try:
            for number, line in enumerate(iter(lambda: text.readline(MAX_JSON_BYTES), ""), 1):
                if len(line) == MAX_JSON_BYTES:
                    raise ConversionError(f"line {number:,} is longer than the limit of {MAX_JSON_BYTES >> 20} MiB")
                if line := line.rstrip(" \t\n"):
                    yield number, line
        finally:
            text.detach()


def _count_lines(opened: Opener) -> int:
    with closing(_lines(opened)) as lines:
        return sum(1 for _ in itertools.islice(lines, MAX_WORDS + 2))


def _split(line: str, marked: bool) -> tuple[str, str]:
    """A line's word, and its values."""
    found = _FIRST_FIELD.match(line, 2 if marked else 0)
    assert found is not None
    return found[1], line[found.end() :]


def _parsed(batch: Sequence[Line], size: int, marked: bool) -> tuple[Sequence[str], Array]:
    words, texts = zip(*(_split(line, marked) for _, line in batch), strict=True)
    if (values := parse_rows(texts, size)) is not None:
        return words, values
    pairs = [_parsed_alone(line, size, marked) for line in batch]
    return [word for word, _ in pairs], np.concatenate([row for _, row in pairs])


def _parsed_alone(line: Line, size: int, marked: bool) -> tuple[str, Array]:
    number, text = line
    # The word may be the empty one.
    for word, values in (_split(text, marked), *([("", text)] if text.startswith(" ") else [])):
        if (row := parse_rows([values], size)) is not None:
            return word, row
    fields = _split(text, marked)[1].split()
    if len(fields) != size:
        cause = f"line {number:,} has {len(fields):,} values after its word, where {size:,} are due"
        raise ConversionError(cause, remedy=f"A word cannot hold a space. If the file is cut off: {SAVE_AGAIN}")
    odd = next((each for each in fields if parse_rows([each], 1) is None), text)
    remedy = "Separate the values with spaces, and write them with a decimal point."
    raise ConversionError(f"line {number:,} has {odd[:40]!r}, which is not a number", remedy=remedy)


def _decoded(word: str) -> str:
    if not word.startswith(_ENCODED):
        return word
    try:
        return base64.b64decode(word.removeprefix(_ENCODED), validate=True).decode(errors="replace")
    except ValueError:
        raise ConversionError(f"the word {word[:40]!r} is not Base64", remedy=SAVE_AGAIN) from None


def _object(line: Line) -> dict[str, Any]:
    try:
        return dict(parse_json(line[1]))
    except ConversionError as error:
        raise ConversionError(f"line {line[0]:,}: {error.cause}", remedy=SAVE_AGAIN) from None
