"""Reads schema files into plain records, through a cache."""

from __future__ import annotations

import contextlib
import json
import os
import zlib
from typing import Any, NamedTuple

from nd4j2onnx.errors import ConversionError

FORMAT_VERSION = 1


class Record(NamedTuple):
    """An entry as it is written, and where."""

    written: dict[str, Any]
    file: str
    line: int


def builtin_folder() -> str:
    """The schemas are inside the package when it is installed, and at the top of a checkout."""
    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    installed = os.path.join(package, "schemas")
    return installed if os.path.isdir(installed) else os.path.join(os.path.dirname(os.path.dirname(package)), "schemas")


def read_folder(folder: str) -> list[Record]:
    return [record for path, content in _contents(folder).items() for record in _parse(path, content)]


def read_builtin() -> list[Record]:
    """Parsing the YAML takes several times as long as a query, so its result is kept as JSON."""
    folder = builtin_folder()
    contents = _contents(folder)
    checksum = zlib.crc32(b"".join(os.fsencode(path) + content for path, content in contents.items()))
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    cache = os.path.join(home, "nd4j2onnx", f"table-{zlib.crc32(os.fsencode(folder)):08x}.json")
    with contextlib.suppress(OSError, ValueError), open(cache, "rb") as stream:
        header, body = stream.readline(), stream.read()
        if header == _header(checksum, body):
            return [Record(*record) for record in json.loads(body)]
    records = [record for path, content in contents.items() for record in _parse(path, content)]
    body = json.dumps(records).encode()
    # A torn or concurrent write is harmless: the header no longer matches the body.
    with contextlib.suppress(OSError):
        os.makedirs(os.path.dirname(cache), exist_ok=True)
        with open(cache, "wb") as output:
            output.write(_header(checksum, body) + body)
    return records


def _header(checksum: int, body: bytes) -> bytes:
    return f"{checksum:08x} {zlib.crc32(body):08x}\n".encode()


def _contents(folder: str) -> dict[str, bytes]:
    contents = {}
    try:
        for name in sorted(os.listdir(folder)):
            if name.lower().endswith((".yaml", ".yml")) and not name.startswith("."):
                with open(os.path.join(folder, name), "rb") as stream:
                    contents[os.path.join(folder, name)] = stream.read()
    except OSError as error:
        raise ConversionError(f"cannot read the schemas: {error.strerror}", file=str(error.filename)) from None
    return contents


def _parse(path: str, content: bytes) -> list[Record]:
    import yaml

    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)(content)
    try:
        root = loader.get_single_node()
        document = root and loader.construct_document(root)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{path}:{mark.line + 1}" if mark else path
        raise ConversionError(f"not valid YAML: {getattr(error, 'problem', error)}", file=place) from None
    if not isinstance(document, dict) or set(document) != {"version", "ops"} or not isinstance(document["ops"], list):
        raise ConversionError("a schema file has two keys: `version: 1` and the list `ops`", file=path)
    if document["version"] != FORMAT_VERSION:
        raise ConversionError(f"format version {document['version']!r} is unknown", file=path)
    assert root is not None
    nodes = next(value for key, value in root.value if key.value == "ops").value
    records = [
        Record(written, path, node.start_mark.line + 1) for written, node in zip(document["ops"], nodes, strict=True)
    ]
    for record in records:
        if not isinstance(record.written, dict) or not isinstance(record.written.get("name"), str):
            raise ConversionError("an entry is a mapping with a name", file=f"{path}:{record.line}")
    return records
