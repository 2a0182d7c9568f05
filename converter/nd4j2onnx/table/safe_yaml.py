"""Parses YAML within limits, keeping each value's line."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

import yaml

from nd4j2onnx.decoding import decode_text
from nd4j2onnx.errors import ConversionError, located
from nd4j2onnx.limits import MAX_NESTING, MAX_NUMBER_LENGTH, MAX_YAML_NODES

_Base: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_TYPE = "tag:yaml.org,2002:"
_RULES = "Indent with spaces, close every bracket, and put quotes around a value with : or # in it."
# What comes along when text is pasted, and is hard to see in YAML's own message.
_PASTED = {
    "```": "Remove the lines with ```, which are Markdown.",
    "\t": "Indent with spaces, not tabs.",
    "\N{NO-BREAK SPACE}": "It has no-break spaces, as text from a web page may. Type plain ones.",
}


class _Loader(_Base):  # type: ignore[misc]
    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        if node.tag in (f"{_TYPE}int", f"{_TYPE}float") and len(node.value) > MAX_NUMBER_LENGTH:
            problem = f"a number is limited to {MAX_NUMBER_LENGTH:,} characters"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark)
        try:
            return super().construct_object(node, deep)
        except (LookupError, ValueError, OverflowError):
            # PyYAML trusts a tag, as in `!!bool maybe`.
            problem = f"{node.value!r:.80} is no {node.tag.removeprefix(_TYPE)}"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark) from None

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen: dict[str, yaml.Node] = {}
        for key, _ in node.value if isinstance(node, yaml.MappingNode) else ():
            if isinstance(key, yaml.ScalarNode) and seen.setdefault(key.value, key) is not key:
                raise yaml.MarkedYAMLError(problem=f"the key {key.value!r} is given twice", problem_mark=key.start_mark)
        return super().construct_mapping(node, deep)


# JSON's types are all that a schema has, so a date stays text.
_Loader.add_constructor(f"{_TYPE}timestamp", yaml.SafeLoader.construct_yaml_str)
for _name in ("binary", "omap", "pairs", "set"):
    _Loader.add_constructor(_TYPE + _name, yaml.SafeLoader.construct_undefined)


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
    with _explained(path, text):
        _check_size(text)
        return cast(yaml.Node | None, _Loader(text).get_single_node())


@contextmanager
def _explained(path: str, text: str = "") -> Iterator[None]:
    try:
        yield
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or " ".join(str(error).split())
        place = f"{path}:{mark.line + 1}" if mark else path
        raise ConversionError(f"not valid YAML: {cause}", remedy=_remedy(error, text), file=place) from None


def _remedy(error: Exception, text: str) -> str:
    if isinstance(error, yaml.reader.ReaderError):
        return "Remove that character."
    if not isinstance(error, yaml.scanner.ScannerError | yaml.parser.ParserError) or not error.problem_mark:
        return ""
    # The parser may stumble only on the line after the fault.
    line = error.problem_mark.line
    near = "".join(text.splitlines()[max(line - 1, 0) : line + 1])
    return next((remedy for sign, remedy in _PASTED.items() if sign in near), _RULES)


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
