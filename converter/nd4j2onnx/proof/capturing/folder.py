"""Writes a folder of captures. Only an earlier capture's files are replaced."""

from __future__ import annotations

import json
import os
import re
import shutil
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from nd4j2onnx.api.atomic import staging_folder
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.splicing.manifest import MANIFEST, Listed, read_manifest

# In lower case only, since some file systems do not tell the cases apart. Windows keeps some names for devices.
_PORTABLE = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)$)[a-z0-9_][a-z0-9_-]{0,59}")


def file_names(keys: list[str]) -> dict[str, str]:
    return {key: f"{key}.fb" if _PORTABLE.fullmatch(key) else f"layer.{at}.fb" for at, key in enumerate(keys)}


def replaceable(folder: Path, keys: list[str]) -> set[str]:
    """The files of an earlier capture. Refuses a folder in which any other would be replaced."""
    if os.path.lexists(folder) and not folder.is_dir():
        raise ConversionError("the output is not a folder", remedy="Name a folder after -o.", file=str(folder))
    try:
        earlier = {MANIFEST, *(each.file.name for each in read_manifest(folder).values())}
    except ConversionError:
        earlier = set()
    for name in (MANIFEST, *file_names(keys).values()):
        if name not in earlier and os.path.lexists(folder / name):
            cause = "the output would replace this file, which is not from an earlier capture"
            raise ConversionError(cause, remedy="Name another folder.", file=str(folder / name))
    return earlier


def write_folder(folder: Path, layers: Mapping[str, Listed]) -> None:
    earlier, names = replaceable(folder, list(layers)), file_names(list(layers))
    manifest = {key: replace(each, file=Path(names[key])).as_json() for key, each in layers.items()}
    is_new = not folder.exists()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # Everything is written before anything is replaced, and the list comes last.
        with staging_folder(folder / MANIFEST) as staging:
            for key, each in layers.items():
                shutil.copyfile(each.file, staging / names[key])
            (staging / MANIFEST).write_text(json.dumps(manifest, indent=1) + "\n", "utf-8", newline="\n")
            for name in (*names.values(), MANIFEST):
                (staging / name).replace(folder / name)
        for name in earlier - {MANIFEST, *names.values()}:
            (folder / name).unlink(missing_ok=True)
    except OSError as error:
        if is_new:
            shutil.rmtree(folder, ignore_errors=True)
        cause = f"cannot write the output: {error.strerror or error}"
        raise ConversionError(cause, remedy="Check the folder and its free space.", file=str(folder)) from None
