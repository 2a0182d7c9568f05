"""Parses a schema file's YAML within limits, keeping each entry's line."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

import yaml

from nd4j2onnx.decoding import decode_text
from nd4j2onnx.errors import ConversionError, located
from nd4j2onnx.limits import MAX_NESTING, MAX_YAML_NODES

_Base: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class _Loader(_Base):  # type: ignore[misc]
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen: dict[str, yaml.Node] = {}
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode) and seen.setdefault(key.value, key) is not key:
                raise yaml.MarkedYAMLError(problem=f"the key {key.value!r} is given twice", problem_mark=key.start_mark)
        return super().construct_mapping(node, deep)


# JSON's types are all that a schema has, so a date stays text.
_Loader.add_constructor("tag:yaml.org,2002:timestamp", yaml.SafeLoader.construct_yaml_str)


def parse(path: str, content: bytes) -> tuple[Any, list[int]]:
    """The document, and the line of each item of its `ops`."""
    document, root = compose(path, content)
    pairs = root.value if isinstance(root, yaml.MappingNode) else []
    lists = [value.value for key, value in pairs if key.value == "ops" and isinstance(value, yaml.SequenceNode)]
    return document, [item.start_mark.line + 1 for items in lists[-1:] for item in items]


def compose(path: str, content: bytes) -> tuple[Any, yaml.Node | None]:
    """The document, and its nodes, which know their lines."""
    with located(file=path):
        root = compose_nodes(path, decode_text(content))
    with _explained(path):
        return root and _Loader(b"").construct_document(root), root


def compose_nodes(path: str, text: str) -> yaml.Node | None:
    """The nodes alone, whose scalars are the text that was typed."""
    with _explained(path):
        _check_size(text)
        return cast(yaml.Node | None, _Loader(text).get_single_node())


@contextmanager
def _explained(path: str) -> Iterator[None]:
    try:
        yield
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or " ".join(str(error).split())
        remedy = "Remove that character." if isinstance(error, yaml.reader.ReaderError) else ""
        raise ConversionError(
            f"not valid YAML: {cause}", remedy=remedy, file=f"{path}:{mark.line + 1}" if mark else path
        ) from None


def _check_size(text: str) -> None:
    """Count the nodes that aliases stand for, before anything is built or recursed into."""
    total = 0
    sizes: dict[str | None, int] = {}
    unclosed: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, _Base):
        if isinstance(event, yaml.CollectionStartEvent):
            unclosed.append((event.anchor, total))
            # Until the collection closes, an alias to it would be endless.
            sizes[event.anchor] = MAX_YAML_NODES
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = unclosed.pop()
            sizes[anchor] = total - start
        total += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if len(unclosed) > MAX_NESTING or total > MAX_YAML_NODES:
            limit = (
                f"{MAX_NESTING} levels of nesting"
                if len(unclosed) > MAX_NESTING
                else f"{MAX_YAML_NODES:,} nodes, aliases expanded"
            )
            raise yaml.MarkedYAMLError(
                problem=f"it passes the limit of {limit}", problem_mark=cast(yaml.Mark, event.start_mark)
            )
