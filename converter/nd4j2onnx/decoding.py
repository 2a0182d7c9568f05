"""Turns the bytes of a text file into text: UTF-8, UTF-16 or UTF-32, with or without a byte order mark.

A format that fixes its own encoding does not come here.
"""

from __future__ import annotations

import io
import re
from json import detect_encoding
from typing import IO, Literal

from nd4j2onnx.errors import ConversionError

# What becomes of a byte that is not Unicode, by Python's names. Only "strict" refuses it.
StrayBytes = Literal["strict", "replace", "surrogateescape"]


def decode_text(content: bytes | memoryview, *, errors: StrayBytes = "strict") -> str:
    try:
        return str(content, detect_encoding(bytes(content[:4])), errors)
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(error.encoding, "replace").count("\n") + 1
        cause = f"line {line:,} is not {error.encoding.upper()} text"
        raise ConversionError(cause, remedy="Save the file as UTF-8.") from None


def decode_configuration(content: bytes | memoryview) -> str:
    """DL4J wrote it in the code page of its machine. Programs rely on the names that Windows-1252 gives its layers."""
    text = decode_text(content, errors="surrogateescape")
    return str(content, "cp1252", "replace") if re.search("[\udc80-\udcff]", text) else text


def open_text(stream: IO[bytes]) -> io.TextIOWrapper:
    """For a file that is too large to decode at once. Stray bytes are replaced."""
    head = stream.read(4)
    stream.seek(0)
    return io.TextIOWrapper(stream, detect_encoding(head), "replace")
