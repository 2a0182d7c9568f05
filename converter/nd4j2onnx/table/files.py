"""Reads schema files into plain records, through a cache."""

from __future__ import annotations

import functools
import json
import os
import zlib
from typing import Any, NamedTuple

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.limits import MAX_YAML_BYTES
from nd4j2onnx.table.cache import Cache

FORMAT_VERSION = 1


class Record(NamedTuple):
    """An entry as it is written, and where."""

    written: dict[str, Any]
    file: str
    line: int


@functools.cache
def builtin_folder() -> str:
    """The schemas are inside the package when it is installed, and at the top of a checkout."""
    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    installed = os.path.join(package, "schemas")
    return installed if os.path.isdir(installed) else os.path.join(os.path.dirname(os.path.dirname(package)), "schemas")


def read_folder(folder: str) -> list[Record]:
    if not (contents := _contents(folder)):
        raise ConversionError("the folder holds no schemas", remedy="Their names end in .yaml or .yml.", file=folder)
    return [record for path, content in contents.items() for record in _parse(path, content)]


def read_builtin() -> list[Record]:
    """Parsing the YAML takes several times as long as a query, so its result is kept as JSON."""
    contents = _contents(builtin_folder())
    checksum = zlib.crc32(b"".join(os.fsencode(path) + content for path, content in contents.items()))
    cache = Cache("table", checksum)
    if body := cache.read():
        return [Record(*record) for record in json.loads(body)]
    records = [record for path, content in contents.items() for record in _parse(path, content)]
    cache.write(json.dumps(records).encode())
    return records


def _yaml_files(folder: str) -> list[str]:
    names = [name for name in os.listdir(folder) if name.lower().endswith((".yaml", ".yml")) and name[0] != "."]
    return [os.path.join(folder, name) for name in sorted(names)]


def _contents(folder: str) -> dict[str, bytes]:
    contents = {}
    try:
        for path in [folder] if os.path.isfile(folder) else _yaml_files(folder):
            with open(path, "rb") as stream:
                if os.fstat(stream.fileno()).st_size > MAX_YAML_BYTES:
                    raise ConversionError(f"a schema file is limited to {MAX_YAML_BYTES >> 20} MiB", file=path)
                contents[path] = stream.read()
    except OSError as error:
        cause = f"cannot read the schemas: {error.strerror}"
        raise ConversionError(cause, remedy="Check the path.", file=str(error.filename)) from None
    return contents


def _parse(path: str, content: bytes) -> list[Record]:
    from nd4j2onnx.table.safe_yaml import parse

    document, lines = parse(path, content)
    if not isinstance(document, dict) or set(document) != {"version", "ops"} or not isinstance(document["ops"], list):
        raise ConversionError("a schema file has two keys: `version: 1` and the list `ops`", file=path)
    if str(document["version"]) != str(FORMAT_VERSION):
        cause = f"its format version is {document['version']!r}, and this release reads version {FORMAT_VERSION}"
        raise ConversionError(cause, remedy="Upgrade nd4j2onnx.", file=path)
    records = [Record(written, path, line) for written, line in zip(document["ops"], lines, strict=True)]
    for record in records:
        if not isinstance(record.written, dict) or not isinstance(record.written.get("name"), str):
            raise ConversionError("an entry is a mapping with a name", file=f"{path}:{record.line}")
    return records
