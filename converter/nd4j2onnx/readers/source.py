"""A model's bytes, whatever they came wrapped in."""

from __future__ import annotations

import mmap
import os
import zipfile
import zlib
from pathlib import Path

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.options import FilePath

_CHUNK = 1 << 20


class Source:
    """A plain file, which has `data`, or an archive, which has `members`."""

    def __init__(self, path: FilePath) -> None:
        self.path = os.fspath(path)
        self.data = read_file(path)
        self.members: list[str] = []
        if bytes(self.data[:2]) == b"PK":
            try:
                with zipfile.ZipFile(self.path) as archive:
                    self.members = archive.namelist()
            except zipfile.BadZipFile:
                raise ConversionError("the zip is cut off or damaged", remedy="Copy the file again.") from None

    def read(self, member: str) -> memoryview:
        """One member's bytes, in a writable buffer of their own."""
        try:
            with zipfile.ZipFile(self.path) as archive, archive.open(member) as stream:
                content = memoryview(bytearray(archive.getinfo(member).file_size))
                for start in range(0, len(content), _CHUNK):
                    stream.readinto(content[start : start + _CHUNK])  # type: ignore[attr-defined]
                return content
        except (zipfile.BadZipFile, zlib.error, EOFError) as error:
            raise ConversionError(f"{member} is damaged: {error}", remedy="Copy the file again.") from None


def read_file(path: FilePath) -> memoryview:
    """A file's bytes, mapped rather than copied."""
    try:
        with Path(path).open("rb") as stream:
            if os.fstat(stream.fileno()).st_size == 0:
                raise ConversionError("the file is empty", remedy="Copy or save it again.", file=os.fspath(path))
            return memoryview(mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ))
    except OSError as error:
        cause = f"cannot read the file: {error.strerror}"
        raise ConversionError(cause, remedy="Check the path.", file=os.fspath(path)) from None
