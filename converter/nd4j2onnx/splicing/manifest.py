"""layers.json, which lists the captured layers of a folder. Later releases read it unchanged."""

from __future__ import annotations

import math
import os
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any

from nd4j2onnx.errors import ConversionError, located
from nd4j2onnx.options import FilePath
from nd4j2onnx.readers.captures import CAPTURE_AGAIN
from nd4j2onnx.readers.json_text import parse_json
from nd4j2onnx.readers.source import read_file

MANIFEST = "layers.json"
_KINDS = {str: "a string", int: "a whole number", list: "a list", dict: "an object"}


@dataclass(frozen=True, kw_only=True)
class Listed:
    """One layer. docs/own-classes.md explains the keys."""

    class_name: str
    file: Path
    inputs: list[str]
    masks: list[str]
    output: str
    parameters: dict[str, list[int]]
    release: str | None = None
    fields: dict[str, Any] | None = None
    fingerprint: str | None = None
    time_axis: int = 2
    result_masks: dict[tuple[int, ...], int | str] | None = None

    def as_json(self) -> dict[str, Any]:
        masks = [{"given": list(given), "gives": gives} for given, gives in (self.result_masks or {}).items()]
        return {
            "class": self.class_name,
            "file": self.file.name,
            "inputs": self.inputs,
            "masks": self.masks,
            "output": self.output,
            "parameters": self.parameters,
            "parameter_count": sum(map(math.prod, self.parameters.values())),
            "release": self.release,
            "fields": self.fields,
            "network_sha256": self.fingerprint,
            "time_axis": self.time_axis,
            "result_masks": masks,
        }


def read_manifest(folder: FilePath) -> dict[str, Listed]:
    path = Path(folder) if os.path.isfile(folder) else Path(folder, MANIFEST)
    if not path.is_file():
        cause = f"the folder has no {MANIFEST}" if os.path.isdir(folder) else "there is no such folder"
        raise ConversionError(cause, remedy=CAPTURE_AGAIN, file=os.fspath(folder))
    with located(file=str(path)):
        document = parse_json(read_file(path))
        if not isinstance(document, dict) or not all(isinstance(each, dict) for each in document.values()):
            raise ConversionError("it must have an object for each layer", remedy=CAPTURE_AGAIN)
        return {key: _listed(key, written, path.parent) for key, written in document.items()}


def _listed(key: str, written: dict[str, Any], folder: Path) -> Listed:
    def invalid(name: str, wanted: str) -> ConversionError:
        found = f"{written[name]!r:.80}" if name in written else "missing"
        return ConversionError(f"{name} of the layer {key!r} is {found}, but must be {wanted}", remedy=CAPTURE_AGAIN)

    def read(name: str, kind: type, *, required: bool = True) -> Any:
        if type(value := written.get(name)) is not kind and (required or value is not None):
            raise invalid(name, _KINDS[kind])
        return value

    file, inputs, masks = read("file", str), read("inputs", list), read("masks", list)
    # Windows has the most separators, and drives too.
    if PureWindowsPath(file).name != file or file == ".." or "\0" in file:
        raise invalid("file", "the name of a file in the folder")
    if not inputs or not _all(inputs, str) or len(set(inputs)) < len(inputs):
        raise invalid("inputs", "a list of distinct names")
    if not all(each in [f"{name}_mask" for name in inputs] for each in masks):
        raise invalid("masks", "a list of inputs, each with _mask after it")
    parameters = read("parameters", dict)
    if not all(_all(shape, int) for shape in parameters.values()):
        raise invalid("parameters", "a shape for each name")
    if read("parameter_count", int) != (count := sum(map(math.prod, parameters.values()))):
        raise invalid("parameter_count", str(count))
    if (time_axis := read("time_axis", int, required=False)) not in (None, 1, 2):
        raise invalid("time_axis", "1 or 2")
    rules = read("result_masks", list, required=False)
    if not all(map(_is_mask_rule, rules or ())):
        raise invalid("result_masks", "a list of objects with `given` and `gives`")
    return Listed(
        class_name=read("class", str),
        file=folder / file,
        inputs=inputs,
        masks=masks,
        output=read("output", str),
        parameters=parameters,
        release=read("release", str, required=False),
        fields=read("fields", dict, required=False),
        fingerprint=read("network_sha256", str, required=False),
        time_axis=time_axis or 2,
        result_masks=None if rules is None else {tuple(each["given"]): each["gives"] for each in rules},
    )


def _all(items: object, kind: type) -> bool:
    return isinstance(items, list) and all(type(each) is kind for each in items)


def _is_mask_rule(rule: object) -> bool:
    return isinstance(rule, dict) and _all(rule.get("given"), int) and type(rule.get("gives")) in (int, str)
