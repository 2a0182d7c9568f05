"""The values of a recipe. Each keeps its line and the text that was typed, and gets a type only when it is read."""

from __future__ import annotations

import difflib
import math
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import yaml

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.recipes.files import RecipeFiles, stored_text

_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_INTEGER = re.compile(r"[-+]?[0-9]{1,18}")
# Java's suffix is allowed, since numbers are copied from its source.
_NUMBER = re.compile(r"([-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)[fFdD]?")


@dataclass(frozen=True)
class Field:
    """A value, and the key that it stands under."""

    key: str
    line: int
    node: yaml.Node
    files: RecipeFiles

    @property
    def place(self) -> str:
        return f"{self.files.recipe}:{self.line}"

    @property
    def is_empty(self) -> bool:
        """Whether nothing follows the key."""
        return isinstance(self.node, yaml.ScalarNode) and not self.node.value and not self.node.style

    @property
    def is_list(self) -> bool:
        return isinstance(self.node, yaml.SequenceNode)

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.node, yaml.MappingNode)

    def refusal(self, cause: str, remedy: str) -> ConversionError:
        return ConversionError(cause, remedy=remedy, file=self.place)

    @contextmanager
    def blamed(self, about: str = "") -> Iterator[None]:
        """Give this line to the refusals that arise inside, such as those of a file that the field names."""
        try:
            yield
        except ConversionError as error:
            if not error.file.startswith(f"{self.files.recipe}:"):
                error.cause = ": ".join(filter(None, [error.file or about, error.cause]))
                error.file = self.place
            raise

    def text(self) -> str:
        if not isinstance(self.node, yaml.ScalarNode) or self.is_empty:
            raise self._mistyped("one value")
        return str(self.node.value)

    def integer(self, least: int, most: int) -> int:
        if not self._matches(_INTEGER) or not least <= int(self.text()) <= most:
            raise self._mistyped(f"a whole number from {least:,} to {most:,}")
        return int(self.text())

    def number(self, least: float = -math.inf, most: float = math.inf) -> float:
        value = float(found[1]) if (found := self._matches(_NUMBER)) else math.nan
        if not math.isfinite(value) or not least <= value <= most:
            raise self._mistyped("a number" + (f" from {least:g} to {most:g}" if math.isfinite(most) else ""))
        return value

    def flag(self) -> bool:
        if not isinstance(self.node, yaml.ScalarNode) or self.node.value.lower() not in _FLAGS:
            raise self._mistyped("true or false")
        return _FLAGS[self.text().lower()]

    def choice(self, choices: Collection[str]) -> str:
        if not isinstance(self.node, yaml.ScalarNode) or self.node.value.lower() not in choices:
            raise self._mistyped(one_of(choices))
        return self.text().lower()

    def items(self, count: int | None = None) -> list[Field]:
        if not self.is_list or count not in (None, len(self.node.value)):
            raise self._mistyped("a list, such as [a, b]" if count is None else f"a list of {count} values")
        return [Field(self.key, item.start_mark.line + 1, item, self.files) for item in self.node.value]

    def as_mapping(self) -> Field:
        """A bare word, as in `- last_step`, stands for a key without a value."""
        if not isinstance(self.node, yaml.ScalarNode) or self.is_empty:
            return self
        marks = self.node.start_mark, self.node.end_mark
        return replace(self, node=yaml.MappingNode("", [(self.node, yaml.ScalarNode("", "", *marks))], *marks))

    def settings(self, keys: Collection[str] | None) -> StepSettings:
        """The field as a mapping, which may have only these keys, or with None any."""
        if not self.is_mapping and not self.is_empty:
            raise self._mistyped(f"settings, such as {{{next(iter(keys))}: ...}}" if keys else "keys with their values")
        given: dict[str, Field] = {}
        for key, value in self.node.value or ():
            name = Field(f"a key of {self.key}", key.start_mark.line + 1, key, self.files).text()
            field = Field(name, key.start_mark.line + 1, value, self.files)
            if name in given:
                raise field.refusal(f"{name!r} is given twice", "Keep one of the two.")
            if keys is not None and name not in keys:
                raise field.refusal(f"{self.key} has no key {name!r}", _suggestion(name, keys))
            given[name] = field
        return StepSettings(self, given)

    def path(self) -> str:
        """The file that the field names, which must exist. For an entry of a zip, use `content`."""
        with self.blamed():
            return self.files.path(self.text())

    def content(self) -> memoryview:
        """The bytes of the file or the ZIP:ENTRY that the field names, with gzip undone."""
        with self.blamed():
            return self.files.content(self.text())

    def file_text(self) -> str:
        """The text in that file, which may be a String that ModelSerializer.addObjectToFile wrote."""
        with self.blamed(self.text()):
            return stored_text(self.content())

    def _matches(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.fullmatch(self.node.value) if isinstance(self.node, yaml.ScalarNode) else None

    def _mistyped(self, wanted: str) -> ConversionError:
        if self.is_empty:
            return self.refusal(f"{self.key} has no value", f"Give it {wanted}.")
        if isinstance(self.node, yaml.ScalarNode):
            found = repr(self.node.value[:80])
        else:
            found = f"a list of {len(self.node.value)}" if self.is_list else "a mapping"
        return self.refusal(f"{self.key} cannot be {found}", f"Give it {wanted}.")


@dataclass(frozen=True)
class StepSettings:
    """The fields of a mapping, such as a step's."""

    owner: Field
    given: dict[str, Field]

    def __getitem__(self, key: str) -> Field:
        if key not in self.given:
            raise self.owner.refusal(f"{self.owner.key} lacks {key}", f"Add `{key}:` with its value.")
        return self.given[key]

    def get(self, key: str) -> Field | None:
        return self.given.get(key)

    def only_one(self, keys: Collection[str]) -> Field:
        found = [self.given[key] for key in self.given if key in keys]
        if len(found) != 1:
            has = " and ".join(each.key for each in found) or "none"
            raise self.owner.refusal(f"{self.owner.key} takes {one_of(keys)}, but has {has}", "Give exactly one.")
        return found[0]


def one_of(choices: Collection[str]) -> str:
    *others, last = choices
    return f"{', '.join(others)} or {last}" if others else last


def _suggestion(name: str, keys: Collection[str]) -> str:
    if not keys:
        return "Leave it out."
    if ":" in name and name.partition(":")[0] in keys:
        return "Put a space after the colon."
    close = difflib.get_close_matches(name.lower(), keys, n=1)
    return (f"Did you mean {close[0]!r}? " if close else "") + f"It takes {one_of(keys)}."
