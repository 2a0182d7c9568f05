"""Standard output and error that may be closed or full without stopping a command half way."""

from __future__ import annotations

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

# The reader has left, as `head` does. Windows reports that as EINVAL.
_UNWANTED = (errno.EPIPE, errno.EINVAL, errno.EBADF)


class _Descriptor(io.FileIO):
    """Notes a failure to write, and drops the text."""

    failure: OSError | None = None

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            self.failure = error
            return len(data)


@contextmanager
def guarded_streams() -> Iterator[None]:
    """Ends the process with an error if results could not be printed."""
    # Left closed, a standard descriptor would go to the next file opened, and a library's messages with it.
    while (spare := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(spare, True)
    os.close(spare)
    output, messages = (_Descriptor(number, "w", closefd=False) for number in (1, 2))
    sys.stdout, sys.stderr = _text(output, sys.stdout), _text(messages, sys.stderr)
    try:
        yield
    finally:
        sys.stdout.flush()
        if output.failure and output.failure.errno not in _UNWANTED:
            print(f"error: cannot write to standard output: {output.failure.strerror}", file=sys.stderr)
            sys.exit(1)


def _text(descriptor: _Descriptor, original: Any) -> Any:
    encoding = original.encoding if original else "utf-8"
    if sys.platform == "win32":
        if original and original.isatty():
            # A console is written to in other ways than a file.
            original.reconfigure(errors="backslashreplace")
            return original
        # A redirected stream would take the ANSI code page, which lacks most letters.
        encoding = encoding if "PYTHONIOENCODING" in os.environ else "utf-8"
    return io.TextIOWrapper(io.BufferedWriter(descriptor), encoding, "backslashreplace", line_buffering=True)
