"""The step `text`: from strings to the word vectors or the indexes that a network takes."""

from __future__ import annotations

import numpy as np

from nd4j2onnx.errors import warn
from nd4j2onnx.graph import Array, Graph, Shape, Value, call, call_many, constant, schedule
from nd4j2onnx.lazy.storing import kept_rows
from nd4j2onnx.limits import MAX_TOKENS
from nd4j2onnx.readers.source import Source
from nd4j2onnx.readers.word_vectors.files import read_vectors, read_vectors_in
from nd4j2onnx.readers.word_vectors.forms import Form
from nd4j2onnx.readers.word_vectors.vocabulary import UNKNOWN, WordVectors, row_of
from nd4j2onnx.recipes.fields import Field, StepSettings
from nd4j2onnx.recipes.steps import Before, Feed, Padding, Port, System
from nd4j2onnx.recipes.tokenizers import TOKENIZERS, trained_with

FEEDS = ("sequence", "image", "mean", "indexes")
_UNKNOWN_WORDS = ("drop", "unk_vector")
_REMEDY = "Give the vectors and the feed that the network was trained with."


class Text(Before):
    keys = ("vectors", "tokenizer", "unknown_words", "unit_vectors", "max_tokens", "feed", "sentences_along_height")

    def __init__(self, settings: StepSettings) -> None:
        super().__init__(settings)
        given = settings.given
        tokenizer = given["tokenizer"].choice(TOKENIZERS) if "tokenizer" in given else None
        unknown_words = given["unknown_words"].choice(_UNKNOWN_WORDS) if "unknown_words" in given else None
        self._unit = given["unit_vectors"].flag() if "unit_vectors" in given else None
        self._most = given["max_tokens"].integer(1, MAX_TOKENS) if "max_tokens" in given else None
        self._feed = given["feed"].choice(FEEDS) if "feed" in given else None
        self._along_height = given["sentences_along_height"].flag() if "sentences_along_height" in given else None
        self._found = _read(settings["vectors"])
        configuration = self._found.configuration
        self._tokenizer = tokenizer or trained_with(configuration) or self._assumed_tokenizer()
        self._unknown_words = unknown_words or ("unk_vector" if configuration.get("useUnknown") else "drop")

    def feed(self, system: System, port: Port, earlier: Feed | None) -> Feed:
        feed = self._feed or _likely_feed(port)
        self._check_settings(feed, port, system)
        if feed == "image" and "tokenizer" not in self.settings.given and self._tokenizer != "whitespace":
            warn(
                f"{self.field.place}: tokenizer is assumed to be {self._tokenizer}, as in the vectors' file, but "
                "CnnSentenceDataSetIterator uses whitespace unless it is given a tokenizerFactory. Set it in the recipe"
            )
        layout, unit = self._layout(feed, port), self._scales(feed, system.graph)
        steps = None if feed == "mean" else self._trained_steps(port, layout.index("W"), system.graph)
        texts = system.add_input(system.free_name("text", port.name), "string", ("batch",))
        table, rows, counts, padding = self._rows(system, texts, feed, steps)
        system.graph.notes.append(
            f"Text: tokenizer {self._tokenizer}, unknown_words {self._unknown_words}, "
            f"unit_vectors {str(unit).lower()}, feed {feed}."
        )
        counts.name = "token_count"
        system.graph.named.setdefault(counts.name, counts)
        if feed == "indexes":
            value, has = call("where", call("less", rows, 0), 0, rows, node="indexes"), "NW"
        else:
            value, has = (
                call("dl4j_word_vectors", constant(table, "vectors"), rows, unit=unit, node="text"),
                "NWC",
            )
        if feed == "mean":
            value, has = call("dl4j_mean_word", value, counts, node="text"), "NC"
        else:
            system.paddings[port.name] = Padding(padding, layout.index("W"), is_trained=steps is not None)
        sizes: dict[str, int | str] = {"N": "batch", "1": 1, "W": steps or "words", "C": self._found.size}
        shape: Shape = tuple(sizes[letter] for letter in layout)
        return Feed(_arranged(value, has, layout), shape, _REMEDY)

    def _rows(self, system: System, texts: Value, feed: str, steps: int | None) -> tuple[Array, Value, Value, Value]:
        """The table, each text's rows of it, and how many words and steps of padding each has."""
        found, tokenizer, drops = self._found, TOKENIZERS[self._tokenizer], self._unknown_words == "drop"
        rows = found.distinct_rows()
        rows = rows[np.array(tokenizer.may_give(found.texts(rows)))]
        if not len(rows):
            cause = f"the tokenizer {self._tokenizer} gives none of the vectors' words"
            raise self.field.refusal(cause, "Give the tokenizer that the vectors were trained with.")
        words, unknown, table = found.texts(rows), None if drops else found.unknown_row(), found.vectors
        if len(rows) < len(found.words):
            system.graph.notes.append(f"The tokenizer can give {len(rows):,} of the {len(found.words):,} words.")
        if feed != "indexes":
            kept = rows if unknown is None else np.union1d(rows, [unknown])
            table, rows = kept_rows(table, kept), np.searchsorted(kept, rows)
            unknown = None if unknown is None else int(np.searchsorted(kept, unknown))
        tokens, is_token = tokenizer.tokens(texts, words)
        looked_up = row_of(tokens, words, rows, -1 if unknown is None else unknown, "vocabulary")
        args = {"drop": drops, "most": self._most or steps, "steps": steps}
        packed, counts, padding = call_many("dl4j_packed_words", 3, looked_up, is_token, node="text", **args)
        return table, packed, counts, padding

    def _assumed_tokenizer(self) -> str:
        warn(f"{self.field.place}: neither the recipe nor the vectors name a tokenizer, so it is whitespace")
        return "whitespace"

    def _check_settings(self, feed: str, port: Port, system: System) -> None:
        if any(mask.name == f"{port.name}_mask" for mask in system.graph.kept_inputs):
            raise self.field.refusal("text deals with texts of different lengths itself", "Leave --masks out.")
        if self._along_height is not None and feed != "image":
            raise self.settings["sentences_along_height"].refusal("it is for the feed image only", "Leave it out.")
        if feed == "indexes":
            self._check_indexes(port, system)

    def _scales(self, feed: str, graph: Graph) -> bool:
        """Whether the vectors get length 1. DL4J did so unasked in two places."""
        is_early = bool(graph.releases) and all(release.startswith("0.") for release in graph.releases)
        reason = ""
        if self._found.form is Form.BINARY and is_early and feed != "indexes":
            reason = "up to DL4J 0.9.1, readWord2VecModel and loadGoogleModel scaled binary vectors to length 1"
        elif feed == "image":
            reason = "CnnSentenceDataSetIterator scales vectors to length 1 by default"
        if reason and self._unit is None:
            warn(f"{self.field.place}: unit_vectors is assumed to be true: {reason}. Set it in the recipe")
        return bool(reason) if self._unit is None else self._unit

    def _check_indexes(self, port: Port, system: System) -> None:
        found, graph = self._found, system.graph
        if self._unit:
            raise self.settings["unit_vectors"].refusal("the feed indexes has no vectors to scale", "Leave it out.")
        if self._unknown_words == "unk_vector" and found.unknown_row() is None:
            cause = f"the vectors lack the word {UNKNOWN}, so an unknown word has no index"
            raise self.field.refusal(cause, "Write `unknown_words: drop`.")
        if (rows := _embedding_rows(graph, system.network_inputs[port.name])) is not None and rows < len(found.words):
            cause = f"the vectors have {len(found.words):,} words, but the network's embedding has {rows:,}"
            raise self.settings["vectors"].refusal(cause, _REMEDY)
        if not found.keeps_indexes:
            warn(
                f"{self.field.place}: writeWordVectors did not save the words in the order of their indexes. The model "
                "is right only if the network was trained after loading this file. If not, use writeWord2VecModel"
            )

    def _layout(self, feed: str, port: Port) -> str:
        """N is the batch, W the words, C a vector's values, and 1 an axis of that size."""
        shape, size = port.shape or (), self._found.size
        if feed == "mean":
            return "NC"
        if feed == "indexes":
            return "N1W" if len(shape) == 3 else "NW"
        if feed == "image":
            is_last = port.has_channels_last(1)
            is_turned = len(shape) == 4 and not is_last and shape[2] == size != shape[3]
            plane = "WC" if (not is_turned if self._along_height is None else self._along_height) else "CW"
            return f"N{plane}1" if is_last else f"N1{plane}"
        return "NWC" if port.has_channels_last(size) else "NCW"

    def _trained_steps(self, port: Port, axis: int, graph: Graph) -> int | None:
        """The length that every text is padded to, if the network takes no other."""
        size = port.shape[axis] if port.shape and axis < len(port.shape) else None
        if port.layout == "NC":
            # An embedding before a dense layer: one word, or a width that the check of shapes judges.
            return size if isinstance(size, int) else self._most
        fitting = range(size, size + 1) if isinstance(size, int) else graph.fitting_ranges.get(size or "")
        if not fitting:
            return None
        if len(fitting) == 1 and (self._most or 0) <= fitting[0]:
            return fitting[0]
        if self._most not in fitting:
            words = f"{fitting[0]}" if len(fitting) == 1 else f"{fitting[0]} to {fitting[-1]}"
            blamed = self.settings.get("max_tokens") or self.field
            raise blamed.refusal(f"the network takes texts of {words} words", "Give its length as max_tokens.")
        return self._most


def _read(field: Field) -> WordVectors:
    with field.blamed(field.text()):
        if field.files.names_entry(field.text()):
            return read_vectors_in(field.content())
        with Source(field.path()) as source:
            return read_vectors(source)


def _likely_feed(port: Port) -> str:
    shape = port.shape or ()
    if port.layout == "NW" or port.dtype.startswith("int") or (port.layout == "NCW" and shape[1] == 1):
        return "indexes"
    return {2: "mean", 4: "image"}.get(len(shape), "sequence")


def _embedding_rows(graph: Graph, indexes: Value) -> int | None:
    """The size of the first table that the input indexes."""
    reached = {indexes}
    for node in schedule(graph.outputs):
        if not reached.isdisjoint(node.operands()):
            if node.op == "take" and isinstance(table := node.inputs[0], Value) and table.array is not None:
                return len(table.array)
            reached.update(node.outputs)
    return None


def _arranged(value: Value, has: str, layout: str) -> Value:
    order = layout.replace("1", "")
    if order != has:
        value = call("reorder", value, perm=[has.index(letter) for letter in order], node="text")
    return call("add_axes", value, axes=[layout.index("1")], node="text") if "1" in layout else value
