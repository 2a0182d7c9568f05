"""Java's regular expressions, written out for RE2, which ONNX uses. What RE2 cannot read as Java does is refused."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass, replace

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Verbatim
from nd4j2onnx.limits import MAX_NESTING, MAX_PATTERN_LENGTH

# RE2's limit on a count, and on the product of nested ones.
MAX_REPEATS = 1000
LINE_ENDS = "\n\r\x85\u2028\u2029"
_CONTROLS = {"t": "\t", "n": "\n", "r": "\r", "f": "\f", "a": "\a", "e": "\x1b"}
# Ranges, as their first and last characters.
_SHORTHANDS = {
    "d": "09",
    "w": "09AZ__az",
    "s": "\t\r  ",
    "v": "\n\r\x85\x85\u2028\u2029",
    "h": "\t\t  \xa0\xa0\u1680\u1680\u180e\u180e\u2000\u200a\u202f\u202f\u205f\u205f\u3000\u3000",
}
_POSIX = {
    "Lower": "az",
    "Upper": "AZ",
    "ASCII": "\x00\x7f",
    "Alpha": "AZaz",
    "Digit": "09",
    "Alnum": "09AZaz",
    "Punct": "!/:@[`{~",
    "Graph": "!~",
    "Print": " ~",
    "Blank": "\t\t  ",
    "Cntrl": "\x00\x1f\x7f\x7f",
    "XDigit": "09AFaf",
    "Space": "\t\r  ",
}
_CATEGORIES = frozenset(
    "L Lu Ll Lt Lm Lo M Mn Mc Me N Nd Nl No P Pc Pd Ps Pe Pi Pf Po S Sm Sc Sk So Z Zs Zl Zp".split()
)
_CODE = re.compile(r"x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|x\{([0-9a-fA-F]{1,6})\}|0([0-3][0-7]{2}|[0-7]{1,2})")
_COUNT = re.compile(r"[*+?]|\{([0-9]{1,9})(,([0-9]{0,9}))?\}")
_GROUP = re.compile(r"\((\?:|\?<[a-zA-Z][a-zA-Z0-9]*>|(?!\?))")
_PROPERTY = re.compile(r"([pP])(?:\{(\w+)\}|(\w))")
_QUOTED = re.compile(r"\\Q(.*?)(?:\\E|\Z)|\\.", re.DOTALL)


@dataclass(frozen=True)
class Characters:
    """A class: sorted ranges of code points that do not touch, and Unicode's categories."""

    ranges: tuple[tuple[int, int], ...]
    categories: tuple[str, ...] = ()
    # Ranges alone are negated by taking the others.
    negated: bool = False

    def __len__(self) -> int:
        return sum(last - first + 1 for first, last in self.ranges)

    def __invert__(self) -> Characters:
        if self.categories:
            return replace(self, negated=not self.negated)
        edges = [-1, *(edge for pair in self.ranges for edge in pair), sys.maxunicode + 1]
        return _merged((before + 1, after - 1) for before, after in zip(edges[::2], edges[1::2], strict=True))

    def spelled(self) -> str:
        return "".join(chr(code) for first, last in self.ranges for code in range(first, last + 1))


@dataclass(frozen=True)
class Item:
    """A class, a group's branches or an anchor, with how often it occurs."""

    part: Characters | list[list[Item]] | str
    least: int = 1
    most: int | None = 1
    lazy: bool = False


def union(classes: Iterable[Characters]) -> Characters:
    listed = list(classes)
    ranges = _merged(pair for each in listed for pair in each.ranges).ranges
    return Characters(ranges, tuple(name for each in listed for name in each.categories))


def refusal(pattern: str, why: str) -> ConversionError:
    return ConversionError(
        f"the pattern {pattern!r:.120} does not convert: {why}",
        remedy="Change it in the file to a plainer one that means the same. docs/tables.md lists what converts.",
    )


def parse(pattern: str) -> list[list[Item]]:
    """The branches of a pattern."""
    if len(pattern) > MAX_PATTERN_LENGTH:
        raise refusal(pattern, f"it is longer than the limit of {MAX_PATTERN_LENGTH:,} characters")
    return _Parser(pattern).whole()


def for_re2(pattern: str) -> str:
    """The pattern that matches the same whole texts."""
    return Verbatim(_written(pattern, parse(pattern), 1, at_end=True))


def literal(text: str) -> str:
    """A text as a pattern, for Java and RE2 alike."""
    return "".join(each if each.isascii() and each.isalnum() else f"\\x{{{ord(each):x}}}" for each in text)


def with_codes_as_characters(text: str) -> str:
    """For a search of what a pattern names. The result need not mean the same."""
    return re.sub(rf"\\(?:{_CODE.pattern})", lambda code: chr(min(_number(code), sys.maxunicode)), text)


def _number(code: re.Match[str]) -> int:
    return int(code[4], 8) if code[4] else int(code[1] or code[2] or code[3], 16)


def _written(pattern: str, branches: list[list[Item]], repeats: int, *, at_end: bool) -> str:
    def one(item: Item, is_last: bool) -> str:
        # Java's $ also matches before a last line break, which only what follows it could take.
        if item.part == "$" and not is_last:
            raise refusal(pattern, "RE2 reads a $ before the end differently")
        if isinstance(item.part, str):
            return r"\A" if item.part == "^" else r"\z"
        nested = repeats * max(item.least, item.most or 1)
        if nested > MAX_REPEATS:
            raise refusal(pattern, f"RE2 counts only to {MAX_REPEATS:,}")
        count = "" if item.least == item.most == 1 else f"{{{item.least},{'' if item.most is None else item.most}}}"
        if isinstance(item.part, Characters):
            return _class(item.part) + count
        return f"(?:{_written(pattern, item.part, nested, at_end=is_last and item.most == 1)}){count}"

    return "|".join(
        "".join(one(item, at_end and at == len(branch) - 1) for at, item in enumerate(branch)) for branch in branches
    )


def _class(characters: Characters) -> str:
    if not characters.categories and len(characters) <= 1:
        return literal(characters.spelled()) or r"[^\x00-\x{10ffff}]"
    ranges = (f"{literal(chr(first))}-{literal(chr(last))}" for first, last in characters.ranges)
    return f"[{'^' * characters.negated}{''.join(ranges)}{''.join(characters.categories)}]"


def _merged(ranges: Iterable[tuple[int, int]]) -> Characters:
    result: list[tuple[int, int]] = []
    for first, last in sorted(pair for pair in ranges if pair[0] <= pair[1]):
        if result and first <= result[-1][1] + 1:
            result[-1] = result[-1][0], max(last, result[-1][1])
        else:
            result.append((first, last))
    return Characters(tuple(result))


def _ranges(ends: str) -> Characters:
    return _merged((ord(first), ord(last)) for first, last in zip(ends[::2], ends[1::2], strict=True))


class _Parser:
    def __init__(self, pattern: str) -> None:
        self.pattern, self.at = pattern, 0
        self.text = _QUOTED.sub(lambda found: found[0] if found[1] is None else literal(found[1]), pattern)
        flags = self._match(re.compile(r"\(\?([is]+)\)"))
        self.flags = flags[1] if flags else ""

    def whole(self) -> list[list[Item]]:
        branches = self._branches(0)
        if self.at < len(self.text):
            raise self._malformed()
        return branches

    def _branches(self, depth: int) -> list[list[Item]]:
        if depth > MAX_NESTING:
            raise refusal(self.pattern, f"it is nested deeper than the limit of {MAX_NESTING} levels")
        branches: list[list[Item]] = [[]]
        while self.at < len(self.text) and self.text[self.at] != ")":
            if self._skip("|"):
                branches.append([])
            else:
                branches[-1].append(self._counted(self._part(depth)))
        return branches

    def _part(self, depth: int) -> Characters | list[list[Item]] | str:
        if self._match(_GROUP):
            branches = self._branches(depth + 1)
            if not self._skip(")"):
                raise self._malformed()
            return branches
        if self._skip("("):
            raise refusal(self.pattern, "RE2 has no lookaround or atomic groups, and other flags than Java")
        for spelling, anchor in (("^", "^"), (r"\A", "^"), ("$", "$"), (r"\Z", "$")):
            if self._skip(spelling):
                return anchor
        if self._skip("."):
            return ~union(_ranges(end * 2) for end in ("" if "s" in self.flags else LINE_ENDS))
        if self._skip("["):
            return self._bracketed()
        if self.text[self.at] in "*+?{":
            raise self._malformed()
        single = self._single()
        return self._folded(_ranges(single * 2)) if isinstance(single, str) else single

    def _counted(self, part: Characters | list[list[Item]] | str) -> Item:
        if not (count := self._match(_COUNT)):
            return Item(part)
        if self._skip("+"):
            raise refusal(self.pattern, "RE2 has no possessive quantifiers")
        least, most = {"*": (0, None), "+": (1, None), "?": (0, 1)}.get(count[0]) or (
            int(count[1]),
            int(count[3]) if count[3] else None if count[2] else int(count[1]),
        )
        if isinstance(part, str) or (most is not None and most < least):
            raise self._malformed()
        return Item(part, least, most, lazy=self._skip("?"))

    def _bracketed(self) -> Characters:
        negated, members = self._skip("^"), list[Characters]()
        while not (members and self._skip("]")):
            if self._skip("[") or self._skip("&&"):
                raise refusal(self.pattern, "RE2 has no classes within classes")
            first = last = self._single()
            if isinstance(first, str) and not self.text.startswith(("-]", "-["), self.at) and self._skip("-"):
                last = self._single()
            if isinstance(first, Characters):
                members.append(first)
            elif isinstance(last, str) and first <= last:
                members.append(self._folded(_ranges(first + last)))
            else:
                raise self._malformed()
        return ~union(members) if negated else union(members)

    def _single(self) -> str | Characters:
        """A character, or the class that an escape stands for."""
        if (character := self._next()) != "\\":
            return character
        if code := self._match(_CODE):
            number = _number(code)
            if number > sys.maxunicode or 0xD800 <= number <= 0xDFFF:
                raise refusal(self.pattern, "it names half of a character")
            return chr(number)
        if named := self._match(_PROPERTY):
            return self._property(named[1], named[2] or named[3])
        letter = self._next()
        if letter.isascii() and letter.lower() in _SHORTHANDS:
            return ~_ranges(_SHORTHANDS[letter.lower()]) if letter.isupper() else _ranges(_SHORTHANDS[letter])
        if letter.isascii() and letter.isalnum() and letter not in _CONTROLS:
            raise refusal(self.pattern, f"RE2 lacks \\{letter}, or reads it differently")
        return _CONTROLS.get(letter, letter)

    def _property(self, letter: str, name: str) -> Characters:
        if "i" in self.flags or name not in _CATEGORIES | _POSIX.keys():
            raise refusal(self.pattern, f"RE2 lacks \\{letter}{{{name}}}, or reads it differently")
        if name in _CATEGORIES:
            return Characters((), (f"\\{letter}{{{name}}}",))
        return _ranges(_POSIX[name]) if letter == "p" else ~_ranges(_POSIX[name])

    def _folded(self, characters: Characters) -> Characters:
        """With (?i), Java ignores the case of ASCII's letters alone."""
        if "i" not in self.flags:
            return characters
        ((first, last),) = characters.ranges
        others = (chr(code).swapcase() for code in range(first, min(last, ord("z")) + 1))
        return union([characters, *(_ranges(each * 2) for each in others)])

    def _next(self) -> str:
        if self.at == len(self.text):
            raise self._malformed()
        self.at += 1
        return self.text[self.at - 1]

    def _skip(self, text: str) -> bool:
        found = self.text.startswith(text, self.at)
        self.at += len(text) * found
        return found

    def _match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        found = pattern.match(self.text, self.at)
        self.at = found.end() if found else self.at
        return found

    def _malformed(self) -> ConversionError:
        return refusal(self.pattern, f"it is malformed at {self.text[max(self.at - 1, 0) :][:12]!r}")
