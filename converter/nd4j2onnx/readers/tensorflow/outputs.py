"""How many outputs a node has, and what a function's body calls them. A GraphDef states neither."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from pathlib import Path

from nd4j2onnx.limits import MAX_OUTPUTS
from nd4j2onnx.readers.tensorflow.messages import Message


def output_ranges(op: str, attributes: Mapping[str, Message]) -> dict[str, range] | None:
    """The positions of each named output. None for an op that is not known to have several."""
    if op not in _signatures():
        return None
    ranges, start = {}, 0
    for output in _signatures()[op].split():
        name, _, counted_by = output.partition("*")
        count = attributes[counted_by].i or len(attributes[counted_by].list.type) if counted_by in attributes else 1
        ranges[name] = range(start, min(start + max(count, 0), MAX_OUTPUTS))
        start = ranges[name].stop
    return ranges


@functools.cache
def _signatures() -> dict[str, str]:
    lines = Path(__file__).with_name("outputs.txt").read_text(encoding="utf-8").splitlines()
    return dict(line.split(" ", 1) for line in lines if not line.startswith("#"))
