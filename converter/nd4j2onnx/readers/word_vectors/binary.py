"""Google's binary format: a line of two numbers, then each word, a space, and its little-endian floats."""

from __future__ import annotations

from typing import IO

import numpy as np

from nd4j2onnx.errors import ConversionError, warn
from nd4j2onnx.limits import MAX_WORD_BYTES
from nd4j2onnx.readers.word_vectors.forms import HEAD_BYTES, HEADER
from nd4j2onnx.readers.word_vectors.vocabulary import SAVE_AGAIN, WordVectors, check_sizes

_CHUNK = 1 << 22


def read_binary(stream: IO[bytes], length: int) -> WordVectors:
    header = HEADER.fullmatch(stream.readline(HEAD_BYTES).decode(errors="replace").removesuffix("\n"))
    if header is None:
        raise ConversionError("it has binary vectors, but was changed as if it were text", remedy=SAVE_AGAIN)
    count, size = int(header[1]), int(header[2])
    check_sizes(count, size)
    width = 4 * size
    if count * (width + 1) > length:
        cause = f"it is cut off: {length:,} bytes cannot hold its {count:,} words of {size:,} values"
        raise ConversionError(cause, remedy=SAVE_AGAIN)
    vectors = np.empty((count, size), "<f4")
    rows, words, chunk, at = vectors.reshape(-1).view(np.uint8).data, [], b"", 0
    for index in range(count):
        if len(chunk) - at < MAX_WORD_BYTES + width + 2 and (more := stream.read(_CHUNK)):
            chunk, at = chunk[at:] + more, 0
        space = chunk.find(b" ", at, at + MAX_WORD_BYTES + 2)
        # Some writers end each vector with a line break.
        word = chunk[at : max(space, at)].removeprefix(b"\n")
        at = space + 1 + width
        if space < 0 or at > len(chunk) or b"\n" in word:
            raise ConversionError(f"it is cut off or damaged at word {index + 1:,} of {count:,}", remedy=SAVE_AGAIN)
        words.append(word.decode(errors="replace"))
        rows[index * width : (index + 1) * width] = chunk[space + 1 : at]
    if chunk[at:].strip():
        warn(
            f"the word vectors go on after the {count:,} that their first line declares. As in DL4J, the rest is unread"
        )
    return WordVectors(words, vectors)
