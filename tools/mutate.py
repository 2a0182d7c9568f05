"""Change each rule, alias binding and conditional arm in turn, and list the changes that no test notices.

python tools/mutate.py [--op GLOB] [--survivors] [--retrace TEXT]. See docs/recording.md.
"""

from __future__ import annotations

import argparse
import collections
import fnmatch
import json
import sys
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from mutating import trials
from mutating.changes import Change, every_change, traced_records

from nd4j2onnx.table.files import read_builtin
from nd4j2onnx.table.table import Table

FLOOR = 0.95
# A harmless change to a primitive would otherwise meet thousands of tests. The cap can only lower the figure.
MAX_TESTS = 200
UNREACHED, UNNOTICED = "no test runs it", "unnoticed"


@dataclass
class State:
    """What one run leaves for the next: where each test goes, and what became of each change."""

    traces: dict[str, dict[str, Any]] = field(default_factory=dict)
    verdicts: dict[str, str] = field(default_factory=dict)

    def is_noticed(self, change: Change) -> bool:
        return self.verdicts.get(change.name, UNREACHED) not in (UNREACHED, UNNOTICED)


def trace(tests: trials.Tests, table: Table, state: State, again: list[str]) -> None:
    """Find the rules and arms that each test runs. This also shows that the probes alone fail no test."""
    kept = {name: found for name, found in state.traces.items() if name in tests.items and not found["failure"]}
    state.traces = {name: found for name, found in kept.items() if not any(text in name for text in again)}
    names = [name for name in tests.items if name not in state.traces]
    print(f"Tracing {len(names):,} tests", file=sys.stderr)
    trials.install(traced_records(table), table)
    crashed = {"seconds": 0, "sites": [], "failure": trials.CRASH}
    for name, found in zip(names, trials.in_forks(tests.trace, names, on_crash=crashed), strict=True):
        state.traces[name] = found
        if found["failure"]:
            print(f"Left out, since it fails with no change: {name}: {found['failure']:.200}", file=sys.stderr)


def try_changes(tests: trials.Tests, table: Table, state: State, changes: list[Change]) -> None:
    visitors = collections.defaultdict(list)
    for name in sorted(state.traces, key=lambda name: (trials.rank(name), state.traces[name]["seconds"])):
        for site in () if state.traces[name]["failure"] else state.traces[name]["sites"]:
            visitors[site].append(name)

    def verdict(change: Change) -> str:
        if not visitors[change.site]:
            return UNREACHED
        trials.install(change.records(table.records), table)
        return tests.notice(visitors[change.site][:MAX_TESTS]) or UNNOTICED

    print(f"Trying {len(changes):,} changes", file=sys.stderr)
    for change, found in zip(changes, trials.in_forks(verdict, changes, on_crash=trials.CRASH), strict=True):
        state.verdicts[change.name] = found
        if not state.is_noticed(change):
            print(f"{change.name} ({found})", flush=True)


def report(state: State, changes: list[Change]) -> float:
    """Returns the share that was noticed."""
    print()
    for kind in ("rule", "binding", "arm", "all"):
        chosen = [change for change in changes if kind in (change.kind, "all")]
        counts = collections.Counter(state.verdicts[change.name] for change in chosen if state.is_noticed(change))
        ways = ", ".join(f"{count:,} by {way}" for way, count in counts.most_common())
        print(f"{kind}: {counts.total():,} of {len(chosen):,} noticed" + (ways and f" ({ways})"))
    share = counts.total() / len(changes)
    print(f"{share:.1%} of the changes are noticed")
    return share


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--op", metavar="GLOB", help="only these ops or aliases, such as 'reduce_*' or 'tf.Conv2D'")
    parser.add_argument("--survivors", action="store_true", help="only the changes that have not been noticed yet")
    parser.add_argument("--retrace", action="append", default=[], metavar="TEXT", help="trace these tests again")
    parser.add_argument("--state", type=Path, default=trials.ROOT / ".cache" / "mutation.json", metavar="FILE")
    args = parser.parse_args()
    table = Table(read_builtin())
    changes = [
        change for change in every_change(table) if fnmatch.filter([change.slot.op, change.slot.name], args.op or "*")
    ]
    if not changes:
        parser.error(f"no op that converts matches {args.op}")
    resumes = (args.op or args.survivors) and args.state.exists()
    state = State(**json.loads(args.state.read_bytes())) if resumes else State()

    def run(tests: trials.Tests) -> None:
        trace(tests, table, state, args.retrace)
        try_changes(tests, table, state, [each for each in changes if not (args.survivors and state.is_noticed(each))])

    finished = trials.with_tests(run)
    args.state.parent.mkdir(parents=True, exist_ok=True)
    args.state.write_text(json.dumps(asdict(state)))
    if not finished:
        sys.exit("The run stopped early. --survivors goes on from there.")
    return int(report(state, changes) < FLOOR)


if __name__ == "__main__":
    sys.exit(main())
