"""Paths that other libraries can open, and folders for temporary files."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nd4j2onnx.errors import using_temporary_files


def is_utf8(path: str | Path) -> bool:
    """Whether the system's bytes for the path are its text in UTF-8, as onnx and onnxruntime assume."""
    return os.fsencode(path) == os.fspath(path).encode(errors="replace")


@contextmanager
def utf8_path(path: Path) -> Iterator[Path]:
    """The path or, while the block lasts, another name for its file that any library or child process can open."""
    if is_utf8(path):
        yield path
        return
    # Only Linux has such names. Going by the folder, where that is enough, keeps external data within reach.
    opened, rest = (path.parent, path.name) if is_utf8(path.name) else (path, "")
    descriptor = os.open(opened, os.O_RDONLY)
    try:
        yield Path(f"/proc/{os.getpid()}/fd/{descriptor}", rest)
    finally:
        os.close(descriptor)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    # Windows cannot remove a file that onnxruntime still maps, and that is no reason to lose a result.
    with using_temporary_files(), tempfile.TemporaryDirectory(prefix="nd4j2onnx-", ignore_cleanup_errors=True) as name:
        yield Path(name)
