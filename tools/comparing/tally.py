"""The verdicts of a differential run. They are only ever appended, so a run can stop at any time and go on later."""

from __future__ import annotations

import fnmatch
import json
from collections import Counter, defaultdict
from enum import Enum
from pathlib import Path


class Verdict(Enum):
    AGREED = "agreed"
    DIFFERED = "differed"
    REFUSED = "refused"
    FAILED = "invalid or crashed"
    # The framework's values are wrong, or no two implementations need agree on them.
    DISMISSED = "dismissed"
    # The values differ, and the conversion warned that they would.
    WARNED = "warned"
    NOT_RUN = "not run"

    @property
    def is_finding(self) -> bool:
        return self in (Verdict.DIFFERED, Verdict.REFUSED, Verdict.FAILED)

    @property
    def counts(self) -> bool:
        return self is Verdict.AGREED or self.is_finding


class Tally:
    """A case is named SERIES/SEED, which is also its path in the folder."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self._file = folder, folder / "tally.jsonl"
        # In the order in which the cases were first compared.
        self._history: dict[str, list[Verdict]] = defaultdict(list)
        for line in self._file.read_text().splitlines() if self._file.exists() else ():
            entry = json.loads(line)
            self._history[entry["case"]].append(Verdict(entry["verdict"]))

    def add(self, case: str, verdict: Verdict, details: str) -> None:
        self._history[case].append(verdict)
        with self._file.open("a") as file:
            file.write(json.dumps({"case": case, "verdict": verdict.value, "details": details}) + "\n")

    def matching(self, patterns: list[str]) -> list[str]:
        return [case for pattern in patterns for case in fnmatch.filter(self._history, pattern)]

    def open_findings(self) -> list[str]:
        return [case for case, verdicts in self._history.items() if verdicts[-1].is_finding]

    def compared(self, series: str = "*") -> int:
        return sum(self._history[case][-1].counts for case in self.matching([f"{series}/*"]))

    def next_seed(self, series: str) -> int:
        return max((int(case.rpartition("/")[2]) + 1 for case in self.matching([f"{series}/*"])), default=0)

    def table(self) -> str:
        rows, streak = defaultdict[str, Counter[str]](Counter), 0
        for case, verdicts in self._history.items():
            last, found = verdicts[-1], any(verdict.is_finding for verdict in verdicts)
            column = "fixed" if found and last is Verdict.AGREED else last.value
            rows[case.rpartition("/")[0]].update([column, *["compared"] * last.counts])
            if last is not Verdict.DISMISSED:
                streak = 0 if found else streak + last.counts
        columns = ["compared", "agreed", "fixed", *(verdict.value for verdict in list(Verdict)[1:])]
        totals = [*sorted(rows.items()), ("all", sum(rows.values(), Counter[str]()))]
        lines = [f"{'':16}" + "  ".join(columns)]
        lines += [f"{name:16}" + "  ".join(f"{row[each]:{len(each)}}" for each in columns) for name, row in totals]
        return "\n".join([*lines, f"The last {streak} cases found nothing."])
