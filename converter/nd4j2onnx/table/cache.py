"""Keeps what is slow to derive from the table. A cache that is stale, damaged or unwritable is passed over."""

from __future__ import annotations

import contextlib
import os
import zlib


class Cache:
    """One file for each kind of content and each installation. `checksum` is that of what it was derived from."""

    def __init__(self, kind: str, checksum: int) -> None:
        home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
        installation = zlib.crc32(os.fsencode(os.path.abspath(__file__)))
        self._path = os.path.join(home, "nd4j2onnx", f"{kind}-{installation:08x}.json")
        self._checksum = checksum

    def read(self) -> bytes | None:
        with contextlib.suppress(OSError), open(self._path, "rb") as stream:
            header, body = stream.readline(), stream.read()
            if header == self._header(body):
                return body
        return None

    def write(self, body: bytes) -> None:
        # A torn or concurrent write is harmless: the header no longer matches the body.
        with contextlib.suppress(OSError):
            os.makedirs(os.path.dirname(self._path), exist_ok=True)
            with open(self._path, "wb") as output:
                output.write(self._header(body) + body)

    def _header(self, body: bytes) -> bytes:
        return f"{self._checksum:08x} {zlib.crc32(body):08x}\n".encode()
