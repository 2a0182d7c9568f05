"""Word vectors as a model by themselves, from `word` to `vector`."""

from __future__ import annotations

from dataclasses import dataclass, field

from nd4j2onnx.graph import Graph, Part, Value, call, constant
from nd4j2onnx.readers.word_vectors.vocabulary import WordVectors, row_of


@dataclass(eq=False)
class Lookup(Graph):
    """It keeps the words, for the step that finds the nearest."""

    vectors: WordVectors = field(kw_only=True, repr=False)


def lookup_graph(found: WordVectors) -> Lookup:
    word, table = Value("word", "string", ("batch",)), constant(found.vectors, "vectors", trainable=True)
    rows, unknown = found.distinct_rows(), found.unknown_row()
    index = row_of(word, found.texts(rows), rows, -1, "index")
    vector = call("dl4j_word_vectors", table, index, unknown=unknown, otherwise=float("nan"), node="vector")
    index.name, vector.name = "index", "vector"
    outcome = "NaN" if unknown is None else f"the vector of {found.words[unknown]!r}"
    return Lookup(
        "word vectors",
        inputs=[word],
        outputs=[vector],
        named={each.name: each for each in (word, index, table, vector)},
        notes=[f"{len(rows):,} words of {found.size:,} values ({found.form.value}). An unknown word gives {outcome}."],
        layouts={"vector": "NC"},
        parts=[Part("vectors", "word vectors", found.vectors.size)],
        vectors=found,
    )
