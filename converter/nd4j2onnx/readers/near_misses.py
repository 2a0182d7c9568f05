"""Names the files that people take for a model, and says what to give instead."""

from __future__ import annotations

import re
from collections.abc import Sequence

from nd4j2onnx.advice import command, listed
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.readers.source import Source

_HEAD = 4096
_MOST_OFFERED = 10
_LOOSE = "Give the configuration as the model and the parameters with --params."
_ARRAY = "a bare ND4J array, such as a network's parameters", _LOOSE
_SDNB = (
    "a SameDiff file in the SDNB or SDZ format of ND4J's development branch, which no release writes",
    "Load it with the build that wrote it, and save it with SameDiff.asFlatFile.",
)
# What a file's first bytes give away. No model that converts begins like any of these.
_BY_START = {
    rb"version https://git-lfs": ("a Git LFS pointer, not the file that it stands for", "Run `git lfs pull`."),
    rb"(?i)(\xef\xbb\xbf)?\s*(<!--|<!doctype|<html|<head|<body|<\?xml)": (
        "an HTML or XML page, probably a download's error page",
        "Download the file itself; on GitHub, use its raw link.",
    ),
    rb"\x00\x0aNORMALIZER": (
        "a normalizer, not a network",
        "Give the network as the model, and this file with --normalizer.",
    ),
    rb"\x00.(HEAP|DIRECT|JAVACPP|LONG_SHAPE|MIXED_DATA_TYPES)": _ARRAY,
    rb"(?s)\x00{3}[\x01-\x08].{8,64}\x00.(float|double)\x00\x04real": _ARRAY,
    rb"SDNB": _SDNB,
    rb'(\xef\xbb\xbf)?\s*\{\s*"(class_name|keras_version|module|backend)"': (
        "a Keras configuration",
        "Export the Keras model as a SavedModel, or give the zip that DL4J saved after importing it.",
    ),
    rb"(?s).{4}TFL3": ("a TensorFlow Lite model", "Give the SavedModel or the graph that it was made from."),
    rb"\x93NUMPY": ("a NumPy array", "Give the model's file; recorded inputs go with `verify --data`."),
    rb"7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|BZh\d1AY|\x28\xb5\x2f\xfd": (
        "an archive that is not zip, tar or gzip",
        "Unpack it, and give the model's file or folder.",
    ),
}
# These are only likely, so they are tried after the readers.
_BY_LIKENESS = {
    rb"\x08[\x03-\x1f][\x12\x1a\x22\x28\x32\x3a]": ("already an ONNX model", "Give the model that you want converted."),
    rb'(?s).*"(confs|networkInputs|backpropType)"\s*:': (
        "a DL4J configuration with other text before its first brace",
        "Remove that text; JSON has no comments.",
    ),
    rb"(?s)(.*\n)?(confs|networkInputs|backpropType):": (
        "a DL4J configuration in YAML",
        "Load it with fromYaml, and save what toJson returns.",
    ),
}


def refuse_by_start(source: Source) -> None:
    _refuse(source, _BY_START)


def refuse_by_likeness(source: Source) -> None:
    _refuse(source, _BY_LIKENESS)
    members = source.members
    if any(name.endswith(".sdnb") for name in members):
        raise _named(*_SDNB)


def holding_models(source: Source, names: Sequence[str]) -> ConversionError:
    """For a folder or a zip in which these members, or folders of members, are models."""
    count = f"{len(names)} models" if len(names) > 1 else "a model"
    cause = f"the {'folder' if source.is_folder else 'zip'} holds {count}: {listed(names)}"
    if not source.is_folder:
        return ConversionError(cause, remedy="Unpack it, and give the model's own file or folder.")
    paths = [source.location(name) for name in names[:_MOST_OFFERED]]
    example = command("nd4j2onnx", "convert", *paths, *(["-o", "converted"] if len(paths) > 1 else []))
    return ConversionError(cause, remedy=f"Give each model by its own path, as in: {example}")


def _refuse(source: Source, kinds: dict[bytes, tuple[str, str]]) -> None:
    head = bytes(source.data[:_HEAD])
    for pattern, (kind, remedy) in kinds.items():
        if head and re.match(pattern, head):
            raise _named(kind, remedy)


def _named(kind: str, remedy: str) -> ConversionError:
    return ConversionError(f"this is {kind}", remedy=remedy)
