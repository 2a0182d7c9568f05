"""A target file's YAML as text that knows its lines. Values stay as written, so that the version 1.30 is not 1.3."""

from __future__ import annotations

import json
import zlib
from collections.abc import Collection, Iterator, Mapping
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

from nd4j2onnx.errors import ConversionError, located
from nd4j2onnx.table.cache import Cache


class _Written(NamedTuple):
    line: int
    # Text, a list, or a mapping. The items of the last two are pairs like this one.
    value: Any


class Section(NamedTuple):
    """A mapping in the file."""

    file: str
    line: int
    values: Mapping[str, _Written]

    def place(self, key: str = "") -> str:
        return f"{self.file}:{self.values[key].line if key in self.values else self.line}"

    def at(self, key: str = "") -> AbstractContextManager[None]:
        return located(file=self.place(key))

    def check_keys(self, known: Collection[str]) -> None:
        for key in self.values:
            if key not in known:
                raise unknown("key", key, known, self.place(key))

    def text(self, key: str, default: str | None = None) -> str:
        """A key may be left empty only where its default is empty."""
        if key not in self.values:
            if default is None:
                raise ConversionError(f"{key} is missing", file=self.place())
            return default
        text = self.values[key].value
        if not isinstance(text, str) or not (text or default == ""):
            raise ConversionError(f"{key} needs a single value", file=self.place(key))
        return text

    def choice(self, key: str, known: Collection[str], default: str | None = None) -> str:
        if (text := self.text(key, default)) not in known:
            raise unknown(key, text, known, self.place(key))
        return text

    def opset(self, key: str, default: int) -> int:
        text = self.text(key, str(default))
        if not (text.isdecimal() and len(text) < 4):
            raise ConversionError(f"{key} is an opset, not {text!r:.80}", file=self.place(key))
        return int(text)

    def sections(self, key: str, what: str, known: Collection[str]) -> Iterator[Section]:
        for item in self._items(key):
            section = _section(self.file, item, what)
            section.check_keys(known)
            yield section

    def names(self, key: str) -> dict[str, str]:
        """A list's names, each with its place."""
        items = self._items(key)
        if not items or not all(isinstance(item.value, str) for item in items):
            raise ConversionError(f"{key} is a list of one or more names", file=self.place(key))
        return {item.value: f"{self.file}:{item.line}" for item in items}

    def _items(self, key: str) -> list[_Written]:
        written = self.values.get(key)
        if written is None or written.value == "":
            return []
        return [_Written(*item) for item in written.value] if isinstance(written.value, list) else [written]


def read_sections(path: str, content: bytes, cache_name: str | None = None) -> Section:
    """The file's outermost mapping. Importing and running the YAML parser would slow every conversion."""
    cache = Cache(cache_name, zlib.crc32(content)) if cache_name else None
    if cache and (body := cache.read()):
        root = _Written(*json.loads(body))
    else:
        root = _parse(path, content)
        if cache:
            cache.write(json.dumps(root).encode())
    return _section(path, root, "a target file")


def unknown(what: str, name: str, known: Collection[str], place: str) -> ConversionError:
    import difflib

    spellings = {each.lower(): each for each in known}
    near = difflib.get_close_matches(name.lower()[:80], spellings, n=1)
    choices = f"The choices are {', '.join(known)}." if len(known) < 20 else ""
    remedy = f"Did you mean {spellings[near[0]]}?" if near else choices
    return ConversionError(f"unknown {what} {name!r:.80}", remedy=remedy, file=place)


def _section(file: str, written: _Written, what: str) -> Section:
    if not isinstance(written.value, dict):
        raise ConversionError(f"{what} is a mapping of keys to values", file=f"{file}:{written.line}")
    return Section(file, written.line, {key: _Written(*item) for key, item in written.value.items()})


def _parse(path: str, content: bytes) -> _Written:
    from nd4j2onnx.table.safe_yaml import compose

    def written(node: Any, start: Any) -> _Written:
        line = start.start_mark.line + 1
        if node.id == "mapping":
            return _Written(line, {key.value: written(value, key) for key, value in node.value})
        if node.id == "sequence":
            return _Written(line, [written(item, item) for item in node.value])
        return _Written(line, "" if node.tag.endswith(":null") else node.value.strip())

    _, root = compose(path, content)
    if root is None:
        raise ConversionError("the target file is empty", file=path)
    return written(root, root)
