"""Finds and reads the files that a recipe names."""

from __future__ import annotations

import os
from pathlib import Path

from nd4j2onnx.advice import listed
from nd4j2onnx.decoding import decode_text
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.readers import java_stream
from nd4j2onnx.readers.json_text import check_json_size
from nd4j2onnx.readers.source import Source, read_file


class RecipeFiles:
    """Paths are relative to the recipe, and ZIP:ENTRY names an entry of a zip."""

    def __init__(self, recipe: str, model: Source) -> None:
        self.recipe, self._model = recipe, model
        # The files that were named, which a conversion must not overwrite.
        self.used: list[str] = []

    def path(self, name: str) -> str:
        path = self._located(name)
        if not os.path.exists(path):
            raise ConversionError(
                f"there is no file {path}", remedy="Correct the path. It is relative to the recipe's folder."
            )
        self.used.append(path)
        self._model.mark_read(path)
        return path

    def names_entry(self, name: str) -> bool:
        # One letter before the colon is a drive.
        return name.rfind(":") > 1 and not os.path.exists(self._located(name))

    def content(self, name: str) -> memoryview:
        if not self.names_entry(name):
            return read_file(self.path(name))
        colon = name.index(":", 2)
        archive, entry = name[:colon], name[colon + 1 :]
        path = self.path(archive)
        if os.path.samefile(path, self._model.path):
            # Through the model's own source, so that the entry is not reported as left out.
            return _entry(self._model, archive, entry)
        with Source(path) as source:
            return _entry(source, archive, entry)

    def _located(self, name: str) -> str:
        # A recipe that was typed on Windows works elsewhere too.
        return str(Path(self.recipe).parent / os.path.expanduser(name.replace("\\", "/")))


def _entry(source: Source, archive: str, entry: str) -> memoryview:
    wanted = entry.replace("\\", "/").lstrip("/")
    found = [name for name in source.members if name == wanted or name.endswith(f"/{wanted}")]
    if not found:
        remedy = f"It holds {listed(source.members)}." if source.members else "Name the file alone."
        raise ConversionError(f"{archive} has no entry {entry!r}", remedy=remedy)
    return source.read(min(found, key=len))


def stored_text(content: memoryview) -> str:
    """A text file, or a String that Java serialised."""
    check_json_size(len(content))
    data = bytes(content)
    if data.startswith(java_stream.MAGIC):
        first = next(iter(java_stream.read_stream(data)), None)
        if not isinstance(first, str):
            kind = first.java_class.name if isinstance(first, java_stream.JavaObject) else "value"
            remedy = "Read it with ModelSerializer.getObjectFromFile, and write it to a file as text."
            raise ConversionError(f"it holds a serialised Java {kind[:200]}, not text", remedy=remedy)
        return first
    return decode_text(data)
