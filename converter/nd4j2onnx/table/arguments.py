"""An op's typed arguments, and where a file keeps each."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.rules.parse import parse_literal

# ND4J's numbers for its dtypes, in files and in integer arguments alike.
DTYPES = {
    1: "bool",
    3: "float16",
    5: "float32",
    6: "float64",
    7: "int8",
    8: "int16",
    9: "int32",
    10: "int64",
    11: "uint8",
    12: "uint16",
    13: "uint32",
    14: "uint64",
    17: "bfloat16",
    50: "string",
}
_JAVA_DTYPES = {
    "HALF": "float16",
    "FLOAT": "float32",
    "DOUBLE": "float64",
    "BYTE": "int8",
    "SHORT": "int16",
    "INT": "int32",
    "LONG": "int64",
    "UBYTE": "uint8",
    "UTF8": "string",
}
_DTYPE_SPELLINGS: dict[Any, str] = {
    **DTYPES,
    **_JAVA_DTYPES,
    **{text: name for name in DTYPES.values() for text in (name, name.upper())},
}
ALL_AXES = 2**31 - 1
REQUIRED: Any = object()
_NUMBERS = frozenset({bool, int, float})

# Every entry of these lists must be accounted for by some source.
_ACCOUNTED = ("iArgs", "tArgs", "bArgs", "dArgs", "sArgs", "dimensions", "scalar")
_FACTS = ("family", "declared", "outputs", "release")
_SOURCE = re.compile(
    rf"(?P<list>{'|'.join((*_ACCOUNTED, *_FACTS, 'inputs'))})"
    r"(?:\[(?P<start>-?\d{0,9})(?:(?P<colon>:)(?P<stop>-?\d{0,9}))?\])?"
    r"|props\.(?P<property>\w+)"
)
# The mark that begins an arg's meaning, or a quoted default, in which that mark is only text.
_QUOTED_OR_MARK = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|(?P<mark>\s--\s)""")


@dataclass
class StoredArguments:
    """What a file holds for one node."""

    # By source name: iArgs, tArgs, bArgs, dArgs, sArgs, dimensions, scalar (at most one entry) and inputs.
    lists: Mapping[str, Sequence[Any]]
    properties: Mapping[str, Any] = field(default_factory=dict)
    # family, declared (the first output's dtype), outputs (their number) and release; None where unknown.
    facts: Mapping[str, Any] = field(default_factory=dict)


class ArgumentSource(NamedTuple):
    text: str
    place: str
    at: int | slice | str

    def positions(self, stored: StoredArguments) -> range:
        everything = range(len(stored.lists.get(self.place, ())))
        if isinstance(self.at, slice):
            return everything[self.at]
        if isinstance(self.at, int) and -len(everything) <= self.at < len(everything):
            return range(everything[self.at], everything[self.at] + 1)
        return range(0)

    def read(self, stored: StoredArguments) -> Any:
        """The stored value, or None where the file has none."""
        if isinstance(self.at, str):
            return stored.properties.get(self.at)
        if self.place in _FACTS:
            return stored.facts.get(self.place)
        found = [stored.lists[self.place][position] for position in self.positions(stored)]
        if not found:
            return None
        return found if isinstance(self.at, slice) else found[0]


def parse_source(text: str) -> ArgumentSource | None:
    match = _SOURCE.fullmatch(text)
    if match is None:
        return None
    if match["property"]:
        return ArgumentSource(text, "props", match["property"])
    start, stop = (int(bound) if bound and bound != "-" else None for bound in (match["start"], match["stop"]))
    if match["colon"] or (start is None and match["list"] != "scalar"):
        return ArgumentSource(text, match["list"], slice(start, stop))
    return ArgumentSource(text, match["list"], start or 0)


class Argument(NamedTuple):
    name: str
    type: str
    sources: tuple[ArgumentSource, ...] = ()
    default: Any = REQUIRED
    meaning: str = ""

    def coerce(self, value: Any) -> Any:
        if value is None:
            return None
        try:
            return TYPES[self.type](value)
        except (TypeError, ValueError, KeyError, OverflowError):
            raise ConversionError(f"its argument {self.name} must be {self.type}, not {value!r:.80}") from None


def parse_argument(name: str, written: object) -> Argument:
    """Parse `type = source | source | default -- meaning`."""
    declaration, meaning = _split_meaning(str(written))
    kind, _, rest = (part.strip() for part in declaration.partition("="))
    if kind not in TYPES:
        raise ConversionError(f"arg {name}: the type {kind!r} is not one of {', '.join(TYPES)}")
    choices = [choice.strip() for choice in rest.split("|")] if rest else []
    default = REQUIRED
    if choices and parse_source(choices[-1]) is None:
        try:
            default = parse_literal(choices.pop())
        except ValueError:
            raise ConversionError(f"arg {name}: {rest!r} ends in neither a source nor a literal") from None
        default = Argument(name, kind).coerce(default)
    return Argument(name, kind, parse_sources(choices), default, meaning)


def _split_meaning(text: str) -> tuple[str, str]:
    for match in _QUOTED_OR_MARK.finditer(text):
        if match["mark"]:
            return text[: match.start()], " ".join(text[match.end() :].split())
    return text, ""


def parse_sources(texts: Iterable[str]) -> tuple[ArgumentSource, ...]:
    sources = []
    for text in texts:
        if (source := parse_source(text)) is None:
            raise ConversionError(f"{text!r} is not a place where a file keeps arguments")
        sources.append(source)
    return tuple(sources)


def bind(
    arguments: Iterable[Argument], ignored: Iterable[ArgumentSource], stored: StoredArguments
) -> tuple[list[Any], dict[str, Any]]:
    """A node's tensor inputs and named args. Refuses anything stored that no source accounts for."""
    args = {}
    accounted = {(source.place, at) for source in ignored for at in source.positions(stored)}
    for argument in arguments:
        for source in argument.sources:
            accounted.update((source.place, at) for at in source.positions(stored))
            if argument.name not in args and (value := source.read(stored)) is not None:
                args[argument.name] = value
    extra = [
        f"{place}[{at}] = {value!r}"
        for place in _ACCOUNTED
        for at, value in enumerate(stored.lists.get(place, ()))
        if (place, at) not in accounted
    ]
    if extra:
        raise ConversionError(
            f"it has arguments that the op's schema does not account for: {', '.join(extra[:8])}",
            remedy="They could change the result. Describe them in a schema of your own (--schemas).",
        )
    inputs = [value for at, value in enumerate(stored.lists.get("inputs", ())) if ("inputs", at) not in accounted]
    return inputs, args


def _flat(value: Any) -> list[Any]:
    if not isinstance(value, (list, tuple)):
        return [value]
    return list(value) if _NUMBERS.issuperset(map(type, value)) else [item for part in value for item in _flat(part)]


def _single(value: Any) -> Any:
    if not isinstance(value, (list, tuple)):
        return value
    (item,) = _flat(value)
    return item


def _integer(value: Any) -> int:
    if type(value) is int:
        return value
    item = _single(value)
    if isinstance(item, str) or int(item) != item:
        raise ValueError
    return int(item)


def _number(value: Any) -> int | float:
    item = _single(value)
    return item if isinstance(item, int) else float(item)


def _array(value: Any) -> Any:
    return [_array(item) for item in value] if isinstance(value, list | tuple) else float(value)


def _activation(value: Any) -> Any:
    """The name of an op, alone or with its args."""
    match value:
        case str() | [str(), dict()]:
            return value
    raise ValueError


def _axes(value: Any) -> list[int] | None:
    axes = [_integer(item) for item in _flat(value)]
    return None if not axes or ALL_AXES in axes else axes


TYPES: dict[str, Callable[[Any], Any]] = {
    "bool": lambda value: bool(_number(value)),
    "int": _integer,
    "float": lambda value: float(_single(value)),
    "number": _number,
    "str": lambda value: str(_single(value)),
    "bools": lambda value: [bool(_number(item)) for item in _flat(value)],
    "ints": lambda value: [item if type(item) is int else _integer(item) for item in _flat(value)],
    "floats": lambda value: [float(item) for item in _flat(value)],
    "axes": _axes,
    "array": _array,
    "activation": _activation,
    "dtype": lambda value: _DTYPE_SPELLINGS[_single(value)],
    "any": lambda value: value,
}
