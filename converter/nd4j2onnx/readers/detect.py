"""Tells a file's format from its content, and hands it to that format's reader."""

from __future__ import annotations

import os
from typing import Protocol

from nd4j2onnx import progress
from nd4j2onnx.advice import listed
from nd4j2onnx.errors import ConversionError, warn
from nd4j2onnx.graph import Graph
from nd4j2onnx.options import Options
from nd4j2onnx.readers import dl4j, near_misses, samediff, tensorflow, word_vectors
from nd4j2onnx.readers.captures import Captures
from nd4j2onnx.readers.entries import may_matter
from nd4j2onnx.readers.source import Source
from nd4j2onnx.table.table import Table


class Reader(Protocol):
    """The package of one format. It imports the bulk of its code only in `read`."""

    def recognises(self, source: Source) -> bool: ...

    def read(self, source: Source, options: Options, table: Table) -> Graph: ...


_MOST_OPENED, _MOST_NAMED = 200, 30
# One form of word vectors begins with JSON, as a network's configuration does.
_READERS: dict[str, Reader] = {
    "word-vector": word_vectors,
    "DL4J": dl4j,
    "SameDiff": samediff,
    "TensorFlow": tensorflow,
}


def read_model(source: Source, options: Options, table: Table, captures: Captures | None = None) -> Graph:
    progress.report("reading")
    name, reader = find_reader(source)
    graph = dl4j.read(source, options, table, captures) if reader is dl4j else reader.read(source, options, table)
    if name != "DL4J" and (flags := _network_flags(options, graph)):
        cause = f"this is a {name} graph, and only a DL4J network takes {', '.join(flags)}"
        graph.problems.append(ConversionError(cause, remedy=f"Leave out {', '.join(flags)}."))
    if options.signature is not None and not (graph.signatures or graph.problems):
        cause = "only a SavedModel has signatures"
        graph.problems.append(ConversionError(cause, remedy="Leave out --signature."))
    if name in ("TensorFlow", "word-vector") and options.saved_by:
        warn(f"--saved-by is for DL4J and SameDiff files, and has no effect on a {name} graph")
    _tell_what_is_left_out(source, graph, options)
    return graph


def find_reader(source: Source) -> tuple[str, Reader]:
    near_misses.refuse_by_start(source)
    for name, reader in _READERS.items():
        if reader.recognises(source):
            return name, reader
    tensorflow.refuse_keras(source)
    near_misses.refuse_by_likeness(source)
    if source.is_folder and (models := [name for name in source.members[:_MOST_OPENED] if _is_model(source, name)]):
        raise near_misses.holding_models(source, models)
    if source.members:
        raise ConversionError(
            f"the {'folder' if source.is_folder else 'zip'} is not a DL4J network, a SameDiff graph or a "
            f"TensorFlow model; it holds {listed(source.members)}",
            remedy=f"If one of these is the model, {'' if source.is_folder else 'unpack the zip and '}give that file.",
        )
    raise ConversionError(
        "this is not a DL4J network, a SameDiff graph or a TensorFlow model",
        remedy="Give the file that ModelSerializer.writeModel or SameDiff.save wrote, a SavedModel or a GraphDef.",
    )


def _is_model(folder: Source, name: str) -> bool:
    try:
        with Source(folder.location(name), unpack=False) as source:
            # A loose JSON file is at most half of a network.
            return any(each.recognises(source) for each in _READERS.values() if source.members or each is not dl4j)
    except ConversionError:
        return False


def _tell_what_is_left_out(source: Source, graph: Graph, options: Options) -> None:
    # What the options name or replace is no surprise.
    known = {os.path.basename(path) for path in options.companions()} if source.is_folder else set()
    known |= {"coefficients.bin"} if options.params else set()
    known |= {"normalizer.bin"} if options.normalizer is not None else set()
    unread = (name for name in source.unread() if source.size(name) and name.rpartition("/")[2] not in known)
    graph.left_out = list(filter(may_matter, unread))
    if graph.left_out:
        holder, names = "folder" if source.is_folder else "zip", listed(graph.left_out, _MOST_NAMED)
        graph.notes.append(f"Left out of the {holder}: {names}.")
        warn(
            f"the {holder} also holds {names}, which the conversion leaves out. If your application prepared its "
            "inputs or read its outputs with such an entry, it must still do so"
        )


def _network_flags(options: Options, graph: Graph) -> list[str]:
    """The options given that only the DL4J reader acts on. A mask that is an input already needs nothing."""
    given = {
        "--params": options.params,
        "--normalizer": options.normalizer,
        "--masks": any(f"{name}_mask" not in graph.named for name in options.masks or ()),
        "--run-by": options.run_by,
        "--layers": options.layers,
        "--state": options.state and graph.format not in tensorflow.STATEFUL_FORMATS,
        "--loss": options.loss,
    }
    return [flag for flag, value in given.items() if value]
