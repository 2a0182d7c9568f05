"""Tells a file's format from its content, and hands it to that format's reader."""

from __future__ import annotations

from typing import Protocol

from nd4j2onnx import progress
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Graph
from nd4j2onnx.options import Options
from nd4j2onnx.readers import dl4j, near_misses, samediff, tensorflow
from nd4j2onnx.readers.source import Source
from nd4j2onnx.table.table import Table


class Reader(Protocol):
    """The package of one format. It imports the bulk of its code only in `read`."""

    def recognises(self, source: Source) -> bool: ...

    def read(self, source: Source, options: Options, table: Table) -> Graph: ...


_READERS: dict[str, Reader] = {"DL4J": dl4j, "SameDiff": samediff, "TensorFlow": tensorflow}


def read_model(source: Source, options: Options, table: Table) -> Graph:
    progress.report("reading")
    name, reader = find_reader(source)
    graph = reader.read(source, options, table)
    if name != "DL4J" and (flags := _network_flags(options, graph)):
        cause = f"this is a {name} graph, and only a DL4J network takes {', '.join(flags)}"
        graph.problems.append(ConversionError(cause, remedy=f"Leave out {', '.join(flags)}."))
    return graph


def find_reader(source: Source) -> tuple[str, Reader]:
    near_misses.refuse_by_start(source)
    for name, reader in _READERS.items():
        if reader.recognises(source):
            return name, reader
    tensorflow.refuse_unfrozen(source.path)
    near_misses.refuse_by_likeness(source)
    raise ConversionError(
        "this is not a DL4J network, a SameDiff graph or a frozen TensorFlow graph",
        remedy="Give the file that ModelSerializer.writeModel or SameDiff.save wrote, or a frozen GraphDef.",
    )


def _network_flags(options: Options, graph: Graph) -> list[str]:
    """The options given that only the DL4J reader acts on. A mask that is an input already needs nothing."""
    given = {
        "--params": options.params,
        "--normalizer": options.normalizer,
        "--masks": any(f"{name}_mask" not in graph.named for name in options.masks or ()),
        "--state": options.state,
        "--loss": options.loss,
    }
    return [flag for flag, value in given.items() if value]
