"""Nests flat control flow."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Graph, Node, Value


def structure(graph: Graph, after: Mapping[Node, Sequence[Value]] | None = None) -> None:
    raise ConversionError("flat control flow is not supported")
