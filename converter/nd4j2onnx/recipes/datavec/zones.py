"""Time zones, as tables of their changes."""

from __future__ import annotations

import bisect
import functools
import re
import zoneinfo
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Value, call
from nd4j2onnx.recipes.datavec.cells import negated

# The changes are tabled from the start of the first year to the start of the second.
ZONE_YEARS = 1900, 2100
_FIXED = re.compile(r"(?:GMT)?([-+])([0-9]{2}):([0-9]{2})")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_DAY = 86400
_FIRST, _LAST = (int((datetime(year, 1, 1, tzinfo=UTC) - _EPOCH).total_seconds()) for year in ZONE_YEARS)


@dataclass(frozen=True)
class Zone:
    """In milliseconds. There is one more offset than there are changes."""

    offsets: list[int]
    changes: list[int]

    def offset_at(self, time: Value) -> Value | int:
        if not self.changes:
            return self.offsets[0]
        return call("zone_offset", time, changes=self.changes, offsets=self.offsets)

    def to_utc(self, local: Value) -> tuple[Value, Value | None]:
        """The times, and the rows that the clocks skipped. Of a time that they showed twice, the first counts."""
        if not self.changes:
            return call("subtract", local, self.offsets[0]), None
        changes = [change + max(self.offsets[at : at + 2]) for at, change in enumerate(self.changes)]
        offset = call("zone_offset", local, changes=changes, offsets=self.offsets)
        time = call("subtract", local, offset)
        return time, call("not_equals", offset, self.offset_at(time))

    def lacks(self, time: Value) -> Value | None:
        """The rows outside the years of the table."""
        return negated(call("java_within_limits", time, _FIRST * 1000, _LAST * 1000 - 1)) if self.changes else None


@functools.lru_cache(maxsize=32)
def find_zone(name: str) -> Zone:
    if name == "UTC":
        return Zone([0], [])
    if fixed := _FIXED.fullmatch(name):
        return Zone([int(f"{fixed[1]}1") * (int(fixed[2]) * 60 + int(fixed[3])) * 60_000], [])
    try:
        rules = zoneinfo.ZoneInfo(name)
    # zoneinfo imports a package of tzdata for each part of the name.
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError, TypeError, RecursionError):
        remedy = "Correct its name in the file, or install the zones with `pip install tzdata`."
        raise ConversionError(f"the time zone {name!r:.80} is unknown", remedy=remedy) from None

    def offset(second: int) -> int:
        shift = (_EPOCH + timedelta(seconds=second)).astimezone(rules).utcoffset()
        return shift // timedelta(milliseconds=1) if shift else 0

    # zoneinfo does not list its changes, so each is searched for.
    offsets, changes = [offset(_FIRST)], []
    for day in range(_FIRST, _LAST, _DAY):
        if offset(day + _DAY) != offsets[-1]:
            second = day + bisect.bisect(range(day, day + _DAY), False, key=lambda at: offset(at) != offsets[-1])
            offsets.append(offset(second))
            changes.append(second * 1000)
    return Zone(offsets, changes)
