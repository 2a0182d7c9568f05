"""Words with their vectors, whatever file they came from."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import IO, Any

import numpy as np

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Array, Value, call, constant
from nd4j2onnx.host import mapping
from nd4j2onnx.limits import MAX_VECTOR_SIZE, MAX_WORDS
from nd4j2onnx.readers.word_vectors.forms import Form

SAVE_AGAIN = "Copy the file again, or save the vectors again with WordVectorSerializer."
UNKNOWN = "UNK"

Opener = Callable[[], AbstractContextManager[IO[bytes]]]
# Some words, and their vectors as little-endian float32.
Batch = tuple[Sequence[str], bytes]


@dataclass
class WordVectors:
    words: list[str]
    # A row for each word. A large table is lazy.
    vectors: Array
    # DL4J's VectorsConfiguration, if the file has it.
    configuration: dict[str, Any] = field(default_factory=dict)
    # Whether the rows are in the order of the indexes that the words had before they were saved.
    keeps_indexes: bool = True
    # The rows of words that an earlier row has too.
    repeats: frozenset[int] = frozenset()
    form: Form = Form.TEXT

    @property
    def size(self) -> int:
        return int(self.vectors.shape[1])

    def distinct_rows(self) -> Array:
        return np.delete(np.arange(len(self.words)), sorted(self.repeats))

    def unknown_row(self) -> int | None:
        names = self.configuration.get("unk"), UNKNOWN
        return next((self.words.index(name) for name in names if name in self.words), None)

    def texts(self, rows: Array) -> Array:
        return np.array(self.words, object)[rows]


def gathered(batches: Callable[[], Iterator[Batch]], size: int) -> tuple[list[str], Array]:
    """All the words, and their table. `batches` may be called twice."""
    words: list[str] = []

    def write(spill: IO[bytes]) -> None:
        words.clear()
        for names, rows in batches():
            words.extend(names)
            spill.write(rows)

    return words, np.frombuffer(mapping.spilled(write), "<f4").reshape(-1, size)


def row_of(words: Value, keys: Array, rows: Array, default: int, node: str) -> Value:
    return call("map_text", words, constant(keys), constant(rows.astype(np.int64)), default=default, node=node)


def check_sizes(count: int, size: int) -> None:
    if count > MAX_WORDS or size > MAX_VECTOR_SIZE:
        raise ConversionError(
            f"it has {count:,} words of {size:,} values, and the limit is {MAX_WORDS:,} of {MAX_VECTOR_SIZE:,}",
            remedy="Keep only the words that you need.",
        )
    if not count or not size:
        raise ConversionError("it holds no word vectors", remedy=SAVE_AGAIN)


def order_of(indexes: Sequence[object], count: int) -> Array:
    """For each row of a table, which of the listed words states that index."""
    if len(indexes) != count or {each for each in indexes if type(each) is int} != set(range(count)):
        cause = f"the indexes of its {len(indexes):,} words are not those of its {count:,} vectors"
        raise ConversionError(cause, remedy=SAVE_AGAIN)
    return np.argsort(np.array(indexes))
