"""Tells the form of a file of word vectors from its entries or its first bytes."""

from __future__ import annotations

import enum
import re

from nd4j2onnx.decoding import decode_text
from nd4j2onnx.readers.source import Source

HEAD_BYTES = 1 << 16
# The number of words and of values. DL4J adds the number of documents.
HEADER = re.compile(r"[ \t]*([0-9]{1,18})[ \t]+([0-9]{1,18})([ \t]+[0-9]{1,18})?[ \t]*")
_NUMBER = r"[-+]?(?:[0-9.][-+0-9.,eE]*|NaN|nan|Infinity|inf)"
_WORD_AND_NUMBERS = re.compile(rf"[ \t]*([^ \t]+)(?:[ \t]+{_NUMBER}){{2}}(?![^ \t])")
_MARKED = re.compile(r"[LE] ")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")
# Bytes that are floats are as good as never free of control characters for this long.
_SURELY_TEXT = 256


class Form(enum.Enum):
    TEXT = "text"
    MARKED_TEXT = "text of ParagraphVectors"
    BINARY = "Google's binary format"
    FULL_MODEL = "text of writeFullModel"
    TEXT_ZIP = "zip with syn0.txt"
    ARRAY_ZIP = "zip with syn0.bin"


def form_of(source: Source) -> Form | None:
    members = set(source.members)
    if not members:
        return form_of_head(bytes(source.data[:HEAD_BYTES]))
    if "configuration.json" in members:
        return None
    if "syn0.txt" in members:
        return Form.TEXT_ZIP
    return Form.ARRAY_ZIP if {"syn0.bin", "vocabulary.json"} <= members else None


def form_of_head(head: bytes) -> Form | None:
    text = decode_text(head, errors="replace")
    lines = [line for line in text.replace("\r", "\n").split("\n") if line.strip(" \t")]
    if not lines:
        return None
    if lines[0].lstrip().startswith("{") and '"layersSize"' in lines[0] and len(lines) > 1:
        return Form.FULL_MODEL
    is_text = not _CONTROL.search(text)
    if (header := HEADER.fullmatch(lines[0])) and len(lines) > 1:
        looks_typed = _WORD_AND_NUMBERS.match(lines[1]) or (is_text and len(text) > _SURELY_TEXT)
        if header[3] or looks_typed or (is_text and re.fullmatch(rf"\S+\s+{_NUMBER}\s*", lines[1])):
            return Form.TEXT
        return Form.BINARY
    if len(lines) > 1 and all(_MARKED.match(line) for line in lines[:-1]) and _WORD_AND_NUMBERS.match(lines[0], 2):
        return Form.MARKED_TEXT
    if not _WORD_AND_NUMBERS.match(lines[0]):
        return None
    # A table of numbers alone is data.
    starts = [found[1] for line in lines if (found := _WORD_AND_NUMBERS.match(line))]
    return None if all(re.fullmatch(_NUMBER, start) for start in starts) else Form.TEXT
