"""Tells the files that no output may replace."""

from __future__ import annotations

import os
import re
import zipfile
from pathlib import Path

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.readers import near_misses, tensorflow
from nd4j2onnx.readers.detect import find_reader
from nd4j2onnx.readers.source import Source

# An IR version, then the producer's name.
_ONNX = re.compile(rb"\x08[\x03-\x1f]\x12[\x01-\x7f][ -~]")
_ARCHIVES = (b"PK\x03\x04", b"\x1f\x8b")


def protection(file: Path) -> str | None:
    """Why the file must stay, if it exists and must."""
    if not file.exists():
        return None
    if not file.is_file():
        return "is not a regular file"
    # Renaming asks only for the folder's permission, and the administrator may write to anything.
    if not file.stat().st_mode & 0o222 or not os.access(file, os.W_OK):
        return "is read-only"
    with file.open("rb") as stream:
        head = stream.read(8)
    if not head or _ONNX.match(head):
        return None
    if head.startswith(_ARCHIVES):
        # Any archive may hold a model, even a damaged one, and unpacking it to see could take long.
        return None if _is_npz(file) else "is an archive and may hold a model"
    return "holds a model, or data that goes with one" if _is_source(file) else None


def _is_npz(file: Path) -> bool:
    try:
        with zipfile.ZipFile(file) as archive:
            return all(name.endswith(".npy") for name in archive.namelist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return False


def _is_source(file: Path) -> bool:
    with Source(file) as source:
        try:
            near_misses.refuse_by_start(source)
            tensorflow.refuse_keras(source)
        except ConversionError:
            return True
        try:
            find_reader(source)
        except ConversionError:
            return False
    return True
