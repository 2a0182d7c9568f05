"""The zips of KNIME and RL4J, which hold a network under entry names of their own."""

from __future__ import annotations

import itertools
import re

from nd4j2onnx.advice import listed
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.readers.dl4j.wrapped.contents import CONFIGURATION, PARAMETERS, Contents, entries_under
from nd4j2onnx.readers.near_misses import holding_models
from nd4j2onnx.readers.source import Source

# KNIME's description of the network, beside the network itself.
_KNIME_DESCRIPTION = re.compile(
    r"(layer|layer_type|dnn_type|input_column|target_column|label)\d+|isTrained|learner_type|model_type|mln_updater"
)
_MOST_NAMED, _LONGEST_NAME = 30, 200


def from_knime(source: Source) -> Contents:
    members = source.members
    source.pass_over(*filter(_KNIME_DESCRIPTION.fullmatch, members))
    if inner := next((name for name in ("mln_model", "cg_model") if name in members), None):
        contents = in_inner_zip(source, source.read(inner), f"{inner}/")
    elif "mln_config" in members:
        contents = Contents(
            {CONFIGURATION: "mln_config"} | ({PARAMETERS: "mln_params"} if "mln_params" in members else {})
        )
    else:
        raise ConversionError(
            "the KNIME file holds no trained network", remedy="Write the model that a DL4J learner node puts out."
        )
    # An input's entry has the column's name, a comma and its type.
    if columns := [text.rpartition(",")[0] or text for text in _numbered(source, "input_column")]:
        contents.notes.append(f"KNIME's input columns, in order: {listed(columns, _MOST_NAMED)}.")
    if labels := _numbered(source, "label"):
        contents.notes.append(f"KNIME's labels, in order: {listed(labels, _MOST_NAMED)}.")
    return contents


def from_rl4j(source: Source) -> Contents:
    """Its configuration.json is the learner's. An actor-critic of two networks leaves dqn.bin empty."""
    if not source.size("dqn.bin"):
        if networks := [name for name in ("policy.bin", "value.bin") if name in source.members]:
            raise holding_models(source, networks)
        raise ConversionError("the RL4J file holds no network", remedy="Save the learner's policy instead.")
    source.pass_over(CONFIGURATION)
    return in_inner_zip(source, source.read("dqn.bin"), "dqn.bin/")


def in_inner_zip(source: Source, data: memoryview, folder: str) -> Contents:
    source.add_zip(data, folder)
    entries = entries_under(folder, source.members)
    if CONFIGURATION not in entries:
        raise ConversionError(f"the zip inside it has no {CONFIGURATION}, so it is not a DL4J network")
    return Contents(entries)


def _numbered(source: Source, stem: str) -> list[str]:
    names = itertools.takewhile(set(source.members).__contains__, (f"{stem}{index}" for index in itertools.count()))
    return [bytes(source.read(name)[:_LONGEST_NAME]).decode(errors="replace") for name in names]
