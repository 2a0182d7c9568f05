"""Google's binary format: a line of two numbers, then each word, a space, and its little-endian floats."""

from __future__ import annotations

import functools
from collections.abc import Iterator

from nd4j2onnx.errors import ConversionError, warn
from nd4j2onnx.limits import MAX_WORD_BYTES
from nd4j2onnx.readers.word_vectors.forms import HEAD_BYTES, HEADER
from nd4j2onnx.readers.word_vectors.vocabulary import SAVE_AGAIN, Batch, Opener, WordVectors, check_sizes, gathered

_CHUNK = 1 << 20


def read_binary(opened: Opener, length: int) -> WordVectors:
    with opened() as stream:
        line = stream.readline(HEAD_BYTES)
    if (header := HEADER.fullmatch(line.decode(errors="replace").removesuffix("\n"))) is None:
        raise ConversionError("it has binary vectors, but was changed as if it were text", remedy=SAVE_AGAIN)
    count, size = int(header[1]), int(header[2])
    check_sizes(count, size)
    if count * (4 * size + 1) > length:
        cause = f"it is cut off: {length:,} bytes cannot hold its {count:,} words of {size:,} values"
        raise ConversionError(cause, remedy=SAVE_AGAIN)
    return WordVectors(*gathered(functools.partial(_batches, opened, len(line), count, 4 * size), size))


def _batches(opened: Opener, start: int, count: int, width: int) -> Iterator[Batch]:
    words, rows, chunk, at = list[str](), list[bytes](), b"", 0
    with opened() as stream:
        stream.seek(start)
        for index in range(count):
            if len(chunk) - at < MAX_WORD_BYTES + width + 2 and (more := stream.read(_CHUNK)):
                yield words, b"".join(rows)
                words, rows, chunk, at = [], [], chunk[at:] + more, 0
            space = chunk.find(b" ", at, at + MAX_WORD_BYTES + 2)
            # Some writers end each vector with a line break.
            word = chunk[at : max(space, at)].removeprefix(b"\n")
            at = space + 1 + width
            if space < 0 or at > len(chunk) or b"\n" in word:
                raise ConversionError(f"it is cut off or damaged at word {index + 1:,} of {count:,}", remedy=SAVE_AGAIN)
            words.append(word.decode(errors="replace"))
            rows.append(chunk[space + 1 : at])
    yield words, b"".join(rows)
    if chunk[at:].strip():
        warn(
            f"the word vectors go on after the {count:,} that their first line declares. As in DL4J, the rest is unread"
        )
