"""Files as memory that is given back once it has been read, and temporary files for what is too large to hold."""

from __future__ import annotations

import functools
import gc
import io
import mmap
import os
import sys
import tempfile
import weakref
from collections.abc import Callable, Iterator
from contextlib import suppress
from contextvars import ContextVar
from typing import IO, ClassVar, ParamSpec, TypeVar

from nd4j2onnx.errors import ConversionError, single_refusals

P = ParamSpec("P")
T = TypeVar("T")

# Content up to this size simply stays in memory.
LARGE_BYTES = 8 << 20
# Larger content is read this much at a time.
BLOCK_BYTES = 1 << 20
# With one byte of a file, Linux may bring in a huge page.
_PAGE_BYTES = 2 << 20
_RESIDENT_BYTES = 12 << 20
# Each mapping keeps a file open, and macOS allows a process 256 by default.
_MOST_FILES = 100


class LargeFile(mmap.mmap):
    """It is mapped read-only, so a page that was dropped comes back unchanged when it is next read."""

    _resident = 0
    _last_read: ClassVar[weakref.ref[LargeFile] | None] = None

    def release(self, size: int) -> None:
        """Say that a stretch of this size has been read. All pages are dropped every so often, and between files."""
        earlier, LargeFile._last_read = LargeFile._last_read, weakref.ref(self)
        if earlier is not None and (last := earlier()) is not None and last is not self:
            last._drop_pages()
        self._resident += size + _PAGE_BYTES
        if self._resident >= _RESIDENT_BYTES:
            self._drop_pages()

    def _drop_pages(self) -> None:
        self._resident = 0
        # Windows has no such call, and takes the pages back by itself when memory is short.
        if hasattr(mmap, "MADV_DONTNEED"):
            # It fails in a program that has locked its memory.
            with suppress(OSError):
                self.madvise(mmap.MADV_DONTNEED)


_open_files: weakref.WeakSet[LargeFile] = weakref.WeakSet()
# Set by a caller whose process ends after the call, which unmaps everything at no cost.
ends_soon = ContextVar("ends_soon", default=False)


def mapped(stream: IO[bytes]) -> memoryview:
    """A whole file's bytes. They stay valid after the stream is closed."""
    if os.fstat(stream.fileno()).st_size <= LARGE_BYTES:
        stream.seek(0)
        return memoryview(stream.read())
    _open_files.add(file := LargeFile(stream.fileno(), 0, access=mmap.ACCESS_READ))
    return memoryview(file)


def release(data: memoryview) -> None:
    """Say that these bytes have been read, so that they need not stay in memory. They remain valid."""
    if isinstance(data.obj, LargeFile):
        data.obj.release(data.nbytes)


def pieces(data: memoryview) -> Iterator[memoryview]:
    """The bytes in order. Each piece is released when the next is asked for."""
    for start in range(0, len(data), BLOCK_BYTES):
        yield (piece := data[start : start + BLOCK_BYTES])
        release(piece)


def temporary_file() -> IO[bytes]:
    """The system itself removes it with its last mapping, however the process ends.

    It has no name, or on Windows is opened to be deleted on closing.
    """
    return tempfile.TemporaryFile(prefix="nd4j2onnx-")


def spilled(write: Callable[[IO[bytes]], object]) -> memoryview:
    """What `write` puts in a temporary file. Where there is no room for one, it is called again, to write to memory."""
    if len(_open_files) < _MOST_FILES:
        with suppress(OSError), temporary_file() as stream:
            write(stream)
            stream.flush()
            return mapped(stream)
    write(held := io.BytesIO())
    return held.getbuffer().toreadonly()


def unmapping(call: Callable[P, T]) -> Callable[P, T]:
    """For a call that returns no view of a file: leaves no file mapped after it.

    A mapping ends with its last view, and graphs have cycles. Until they are collected, a temporary file keeps its
    space, and Windows lets nobody delete or replace the model.
    """

    @functools.wraps(call)
    def unmapped(*arguments: P.args, **keywords: P.kwargs) -> T:
        callers_own = sys.exception()
        try:
            return call(*arguments, **keywords)
        except ConversionError as refusal:
            if _open_files:
                for each in (refusal, *single_refusals(refusal)):
                    _forget_frames(each, callers_own)
            raise
        finally:
            if _open_files and not ends_soon.get():
                gc.collect()

    return unmapped


def _forget_frames(error: BaseException | None, callers_own: BaseException | None) -> None:
    """They hold the graph while the caller keeps the error. An error that it was handling before keeps its frames."""
    while error is not None and error is not callers_own:
        error.__traceback__ = None
        error = error.__cause__ or error.__context__
