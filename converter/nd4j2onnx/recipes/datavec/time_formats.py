"""Joda-Time's patterns, such as yyyy-MM-dd HH:mm."""

from __future__ import annotations

import re
from dataclasses import dataclass

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.limits import MAX_TIME_FORMAT_LENGTH

_MONTHS = "January February March April May June July August September October November December".split()
_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
_TOKEN = re.compile(r"([a-zA-Z])\1*|''|'(?:[^']|'')*'?|[^a-zA-Z']+")
FIELDS = {
    "y": "year",
    "Y": "yearOfEra",
    "x": "weekyear",
    "C": "centuryOfEra",
    "M": "monthOfYear",
    "w": "weekOfWeekyear",
    "D": "dayOfYear",
    "d": "dayOfMonth",
    "e": "dayOfWeek",
    "E": "dayOfWeek",
    "a": "halfdayOfDay",
    "H": "hourOfDay",
    "k": "clockhourOfDay",
    "K": "hourOfHalfday",
    "h": "clockhourOfHalfday",
    "m": "minuteOfHour",
    "s": "secondOfMinute",
    "S": "millisOfSecond",
}


@dataclass(frozen=True)
class Token:
    """A letter that is repeated `count` times, or fixed text."""

    letter: str = ""
    count: int = 0
    text: str = ""

    @property
    def names(self) -> list[str]:
        """The field's values in English, if it is written in words."""
        if self.letter == "a":
            return ["AM", "PM"]
        return _WEEKDAYS if self.letter == "E" else _MONTHS if self.letter == "M" and self.count > 2 else []

    @property
    def is_number(self) -> bool:
        return self.letter in FIELDS and not self.names


def tokens_of(pattern: str) -> list[Token]:
    if not 0 < len(pattern) <= MAX_TIME_FORMAT_LENGTH:
        raise refusal(pattern, f"it must have from 1 to {MAX_TIME_FORMAT_LENGTH} characters")
    tokens = []
    for found in _TOKEN.finditer(pattern):
        text = "'" if found[0] == "''" else re.sub("'(')?", lambda quote: quote[1] or "", found[0][1:])
        tokens.append(Token(found[1], len(found[0])) if found[1] else Token(text=text if "'" in found[0] else found[0]))
    return tokens


def refusal(pattern: str, why: str) -> ConversionError:
    return ConversionError(
        f"the time format {pattern!r:.120} does not convert: {why}",
        remedy="Handle that column in the application, and take the step out of the file.",
    )
