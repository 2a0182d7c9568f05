"""Reads times as Joda-Time does. A pattern checks the form of the text, and its runs of digits give the numbers."""

from __future__ import annotations

import functools
from dataclasses import dataclass

from nd4j2onnx.graph import Value, Verbatim, call, call_many
from nd4j2onnx.recipes.datavec.cells import both, negated
from nd4j2onnx.recipes.datavec.patterns import literal
from nd4j2onnx.recipes.datavec.process import Process
from nd4j2onnx.recipes.datavec.saved import Saved
from nd4j2onnx.recipes.datavec.time_formats import Token, refusal, tokens_of
from nd4j2onnx.recipes.datavec.zones import Zone

# By letter: the field that it sets, its lowest and highest value, and its most digits.
_FIELDS = {
    "y": ("year", 0, 292_278_992, 9),
    "Y": ("year", 1, 292_278_992, 9),
    "M": ("month", 1, 12, 2),
    "d": ("day", 1, 31, 2),
    "D": ("day", 1, 366, 3),
    "E": ("weekday", 1, 7, 1),
    "e": ("weekday", 1, 7, 1),
    "a": ("halfday", 0, 1, 1),
    "H": ("hour", 0, 23, 2),
    "k": ("hour", 1, 24, 2),
    "K": ("hour", 0, 11, 2),
    "h": ("hour", 1, 12, 2),
    "m": ("minute", 0, 59, 2),
    "s": ("second", 0, 59, 2),
    "S": ("milli", 0, 999, 3),
}
_MILLIS = {"halfday": 43_200_000, "hour": 3_600_000, "minute": 60_000, "second": 1000, "milli": 1}
_OFFSET = "(?:[zZ]|{}(?:[01][0-9]|2[0-3])(?::?[0-5][0-9])?)"


@dataclass(frozen=True)
class Parsed:
    time: Value
    is_valid: Value
    # The rows that the zone's table does not reach.
    unknown: Value | None


def parse_time(process: Process, saved: Saved, text: Value, pattern: str, zone: Zone, *, trims: bool) -> Parsed:
    reader = _TimeReader(text, pattern, trims)
    fields, is_valid = reader.fields(), reader.matches()
    for token in reader.tokens:
        if token.letter in _FIELDS:
            name, low, high, _ = _FIELDS[token.letter]
            is_valid = both(is_valid, call("java_within_limits", fields[name], low, high))
            if token.letter in "kh":
                fields[name] = call("floor_remainder", fields[name], high)
    # A date without a year is in 2000, which has a leap day.
    year = 2000 if fields.keys() & {"month", "day", "weekday"} else 1970
    date = [fields.get(name) or process.filled(at, "long") for name, at in (("year", year), ("month", 1), ("day", 1))]
    parts = [call("multiply", fields[name], size) for name, size in _MILLIS.items() if name in fields]
    millis = functools.reduce(functools.partial(call, "add"), parts, process.filled(0, "long"))
    of_year = any(token.letter == "D" for token in reader.tokens)
    local, no_date = process.apply_many(saved, 2, *date, millis, fields.get("weekday"), of_year=of_year)
    is_valid = both(is_valid, negated(no_date))
    if "offset" in fields:
        return Parsed(call("subtract", local, fields["offset"]), is_valid, None)
    time, skipped = zone.to_utc(local)
    unknown = zone.lacks(time)
    return Parsed(time, both(is_valid, skipped and negated(skipped)), unknown and both(unknown, is_valid))


class _TimeReader:
    def __init__(self, text: Value, pattern: str, trims: bool) -> None:
        self.text, self.tokens, self.trims = text, tokens_of(pattern), trims
        if why := _fault(self.tokens):
            raise refusal(pattern, why)
        self.digits = call_many("text_digits", 2, text)

    def matches(self, at: int = -1, instead: str = "") -> Value:
        """Whether the text has the form, with another pattern for the token at one place."""
        body = "".join(instead if index == at else self._pattern(index) for index in range(len(self.tokens)))
        blank = r"[\x00- ]*" if self.trims else ""
        return call("matches_text", self.text, pattern=Verbatim(blank + body + blank))

    def fields(self) -> dict[str, Value]:
        fields, run, skip = {}, 0, 0
        for at, token in enumerate(self.tokens):
            if token.is_number:
                run, skip = (run, skip) if at and self.tokens[at - 1].is_number else (run + 1, 0)
                fields[_FIELDS[token.letter][0]] = self._number(token, run, skip, self._most_digits(at))
                skip += self._most_digits(at)
            elif token.names:
                fields[_FIELDS[token.letter][0]] = self._named(at)
            elif token.letter == "Z":
                fields["offset"] = self._offset(at, run + 1)
        return fields

    def _digits(self, run: int, skip: int, most: int) -> list[Value]:
        return call_many("number_in_run", 2, *self.digits, run=run, skip=skip, most=most)

    def _number(self, token: Token, run: int, skip: int, most: int) -> Value:
        if token.letter != "S":
            return self._digits(run, skip, most)[0]
        number, count = self._digits(run, skip, min(most, 3))
        return call("multiply", number, call("take", [1000, 100, 10, 1], count))

    def _named(self, at: int) -> Value:
        token = self.tokens[at]
        first = _FIELDS[token.letter][1]
        found = [call("as_type", self.matches(at, _spellings([name])), to="int64") for name in token.names]
        numbers = [call("multiply", each, number) for number, each in enumerate(found, first)]
        return functools.reduce(functools.partial(call, "add"), numbers)

    def _offset(self, at: int, run: int) -> Value:
        """+HH, +HHmm or +HH:mm, as the last digits of the text."""
        minutes = call("add", self._digits(run, 2, 2)[0], self._digits(run + 1, 0, 2)[0])
        size = call("multiply", call("add", call("multiply", self._digits(run, 0, 2)[0], 60), minutes), 60_000)
        return call("where", self.matches(at, _OFFSET.format("-")), call("neg", size), size)

    def _is_followed_by_number(self, at: int) -> bool:
        return at + 1 < len(self.tokens) and self.tokens[at + 1].is_number

    def _most_digits(self, at: int) -> int:
        token = self.tokens[at]
        is_as_written = token.letter == "S" or (token.letter in "yY" and self._is_followed_by_number(at))
        return token.count if is_as_written else _FIELDS[token.letter][3]

    def _pattern(self, at: int) -> str:
        token = self.tokens[at]
        if token.is_number:
            # Joda-Time takes all the digits that it may, and gives none back to the next field.
            most = self._most_digits(at)
            return f"[0-9]{{{most if self._is_followed_by_number(at) else 1},{most}}}"
        if token.names:
            return _spellings(token.names)
        return _OFFSET.format("[-+]") if token.letter == "Z" else f"(?i:{literal(token.text)})"


def _spellings(names: list[str]) -> str:
    """Joda-Time knows each name whole and in three letters, and in upper and lower case too."""
    forms = (form for name in names for length in (name, name[:3]) for form in (length, length.lower(), length.upper()))
    return f"(?:{'|'.join(dict.fromkeys(forms))})"


def _fault(tokens: list[Token]) -> str | None:
    letters = [token.letter for token in tokens if token.letter]
    if unknown := [letter for letter in letters if letter not in _FIELDS and letter != "Z"]:
        return f"its field {unknown[0]} is not read here"
    if any(token.letter in ("y", "Y") and token.count == 2 for token in tokens):
        return "the century of a year of two digits depends on the day on which Java ran"
    if any(token.count > 9 or (token.letter == "Z" and token.count > 2) for token in tokens):
        return "it has a zone's name, or a field of more than 9 letters"
    if any(character in "0123456789" for token in tokens for character in token.text):
        return "its fixed text has digits"
    if "Z" in letters[:-1]:
        return "its offset is not its last field"
    names = [_FIELDS[letter][0] for letter in letters if letter != "Z"]
    if len(set(names)) < len(names) or {"D", "M"} <= set(letters) or ("a" in letters and {"H", "k"} & set(letters)):
        return "two of its fields say the same"
    return None
