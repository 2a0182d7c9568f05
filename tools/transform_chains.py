"""Compare the recipe step `table` with the real DataVec on seeded random TransformProcess chains and rows.

python tools/transform_chains.py [--release RELEASE] [--first SEED] [--count N] [--keep FILE [--again]] [--sample]
"""

from __future__ import annotations

import argparse
import gzip
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import jars

TOOLS = Path(__file__).resolve().parent
sys.path.insert(0, str(TOOLS.parent))
from tests.support import tables  # noqa: E402

# Without the last, the JVM leaves out the stack of an exception that it throws often.
_JAVA_OPTIONS = (
    *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("java.nio", "java.lang", "sun.nio.ch")),
    "-Dfile.encoding=UTF-8",
    "-XX:-OmitStackTraceInFastThrow",
)
# A class, an enumeration's constant, or a pattern.
_TRAIT = re.compile(r'[A-Z][a-z]+[A-Z]\w+|(?:[oO]p|Function|Type|type|mode|distance|regex|[fF]ormat)"? ?: "[^"]+')


def generate(release: str, first: int, count: int, into: Path) -> None:
    """All chains run in one JVM."""
    classpath = os.pathsep.join(str(folder / "*") for folder in (jars.fetch_datavec(release), jars.fetch(release)))
    source = TOOLS / "generators" / "TransformChains.java"
    command = ["java", *_JAVA_OPTIONS, "-cp", classpath, str(source), str(first), str(count), str(into)]
    subprocess.run(command, stdout=sys.stderr, check=True)


def write_sample(chains: list[dict], release: str) -> None:
    """For the tests, a few chains that between them use every class and option that any does."""
    traits = [set(_TRAIT.findall(chain["process"])) for chain in chains]
    sample, lacking = [], set().union(*traits)
    while lacking and len(sample) < (60 if release == jars.LATEST else 12):
        best = max(range(len(chains)), key=lambda at: len(traits[at] & lacking))
        sample.append(json.dumps(chains[best]) + "\n")
        lacking -= traits[best]
    tables.RECORDED.mkdir(exist_ok=True)
    (tables.RECORDED / f"{release}.jsonl.gz").write_bytes(gzip.compress("".join(sample).encode(), mtime=0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--release", default=jars.LATEST)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--keep", type=Path, help="keep DataVec's results in this file")
    parser.add_argument("--again", action="store_true", help="compare with the kept results, without Java")
    parser.add_argument("--sample", action="store_true", help="put some of the chains that agree into the tests")
    options = parser.parse_args()
    chains, rows, reasons = Counter[str](), Counter[str](), Counter[str]()
    agreeing = []
    with tempfile.TemporaryDirectory() as scratch:
        record = options.keep or Path(scratch, "chains.jsonl")
        if not options.again:
            generate(options.release, options.first, options.count, record)
        for chain in map(json.loads, record.read_text("utf-8").splitlines()):
            if not options.first <= chain["seed"] < options.first + options.count:
                continue
            verdict = tables.judge(chain, Path(scratch))
            chains["differs" if verdict.faults else "is refused" if verdict.refusal else "agrees"] += 1
            rows += verdict.rows
            agreeing += [chain] if verdict.rows["the same features"] and not verdict.faults else []
            reasons.update([f"refused: {verdict.refusal}"] if verdict.refusal else verdict.declined)
            for fault in verdict.faults[:2]:
                print(f"seed {chain['seed']}: {fault}", flush=True)
    for title, counts in (("Chains", chains), ("Rows of the converted chains", rows), ("Reasons", reasons)):
        print(title, *(f"{count:7,}  {what}" for what, count in counts.most_common()), sep="\n")
    if options.sample:
        write_sample(agreeing, options.release)
    sys.exit(1 if chains["differs"] else 0)


if __name__ == "__main__":
    main()
