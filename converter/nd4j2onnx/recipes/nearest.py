"""The step `nearest`: DL4J's wordsNearest, where word vectors are the model."""

from __future__ import annotations

import numpy as np

from nd4j2onnx.graph import call, constant
from nd4j2onnx.lazy.arrays import blocks
from nd4j2onnx.limits import MAX_WORDS
from nd4j2onnx.readers.word_vectors.lookup import Lookup
from nd4j2onnx.recipes.fields import StepSettings
from nd4j2onnx.recipes.steps import After, Result, System

_NEVER_NEAREST = ("UNK", "STOP")


class Nearest(After):
    keys = ("count",)

    def __init__(self, settings: StepSettings) -> None:
        super().__init__(settings)
        self._count = settings["count"].integer(1, MAX_WORDS)

    def finish(self, system: System, result: Result) -> None:
        graph = system.graph
        if not isinstance(graph, Lookup):
            cause = f"nearest is for word vectors, and this is a {graph.format}"
            raise self.field.refusal(cause, "Give the file of word vectors as the model.")
        found = graph.vectors
        squares = np.zeros(len(found.words), found.vectors.dtype)
        for (rows, _), block in blocks(found.vectors):
            squares[rows] += np.einsum("ij,ij->i", block, block)
        lengths = np.sqrt(squares)
        is_candidate = np.array([word not in _NEVER_NEAREST for word in found.words])
        is_candidate &= np.isfinite(lengths) & (lengths > 0)
        is_candidate[list(found.repeats)] = False
        if self._count > (others := max(int(is_candidate.sum()) - 1, 0)):
            cause = f"a word has only {others:,} others that can be nearest to it"
            raise self.settings["count"].refusal(cause, "Give a lower count.")
        arrays = map(constant, (lengths, is_candidate, np.array(found.words, object)))
        table, index = graph.named["vectors"], graph.named["index"]
        nearest = call("dl4j_nearest_words", table, index, *arrays, count=self._count, node="nearest")
        system.replace_output(result, {"nearest": nearest})
        graph.notes.append("An unknown word's nearest words are empty strings.")
