"""Files as memory that is given back once it has been read, and temporary files for what is too large to hold."""

from __future__ import annotations

import mmap
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

from nd4j2onnx.errors import using_temporary_files

# Content up to this size may simply stay in memory.
LARGE_BYTES = 8 << 20
# Larger content is read this much at a time.
BLOCK_BYTES = 2 << 20
# With one byte of a file, Linux may bring in a huge page.
_PAGE_BYTES = 2 << 20
_RESIDENT_BYTES = 16 << 20


class LargeFile(mmap.mmap):
    """It is mapped read-only, so a page that was dropped comes back unchanged when it is next read."""

    _resident = 0

    def release(self, size: int) -> None:
        """Say that a stretch of this size has been read. Every so often, all pages are dropped."""
        self._resident += size + _PAGE_BYTES
        # Windows has no such call, and takes the pages back by itself when memory is short.
        if self._resident >= _RESIDENT_BYTES and hasattr(mmap, "MADV_DONTNEED"):
            self._resident = 0
            # It fails in a program that has locked its memory.
            with suppress(OSError):
                self.madvise(mmap.MADV_DONTNEED)


def mapped(stream: IO[bytes]) -> memoryview:
    """A whole file's bytes. They stay valid after the stream is closed."""
    if not (size := os.fstat(stream.fileno()).st_size):
        return memoryview(b"")
    kind = LargeFile if size > LARGE_BYTES else mmap.mmap
    return memoryview(kind(stream.fileno(), 0, access=mmap.ACCESS_READ))


def release(data: memoryview) -> None:
    """Say that these bytes have been read, so that they need not stay in memory. They remain valid."""
    if isinstance(data.obj, LargeFile):
        data.obj.release(data.nbytes)


def pieces(data: memoryview) -> Iterator[memoryview]:
    """The bytes in order. Each piece is released when the next is asked for."""
    for start in range(0, len(data), BLOCK_BYTES):
        yield (piece := data[start : start + BLOCK_BYTES])
        release(piece)


@contextmanager
def spill_file() -> Iterator[IO[bytes]]:
    """A temporary file, to be written and then given to `spilled`.

    The system itself removes it with its last mapping, however the process ends: it has no name, or on Windows is
    opened to be deleted on closing.
    """
    with using_temporary_files(), tempfile.TemporaryFile(prefix="nd4j2onnx-") as stream:
        yield stream


def spilled(stream: IO[bytes]) -> memoryview:
    """What has been written to a `spill_file`."""
    stream.flush()
    return mapped(stream)
