"""Compare the converter with DL4J, SameDiff and TensorFlow on seeded random models. See docs/recording.md.

python tools/differential.py FOLDER --until 20000       add cases until that many are compared
python tools/differential.py FOLDER --again [CASE...]   compare kept cases again; by default the open findings
python tools/differential.py FOLDER                     print the tally
"""

from __future__ import annotations

import argparse
import fnmatch
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from comparing import judging
from comparing.series import SERIES
from comparing.tally import Tally, Verdict

import nd4j2onnx


def compare(tally: Tally, names: list[str]) -> None:
    for name, (verdict, details) in zip(names, judging.judge_all([tally.folder / name for name in names]), strict=True):
        tally.add(name, verdict, details)
        if verdict.is_finding:
            print(f"{name}: {verdict.value}", *details.splitlines(), sep="\n    ", flush=True)


def extend(tally: Tally, pattern: str, until: int, batch: int, least_seed: int, python: str) -> None:
    """Each batch goes to the series that is furthest behind its share."""
    chosen = fnmatch.filter(SERIES, pattern) or sys.exit(f"No series matches {pattern}. They are {', '.join(SERIES)}.")
    while (before := tally.compared()) < until:
        name = min(chosen, key=lambda each: tally.compared(each) / SERIES[each].share)
        first = max(tally.next_seed(name), least_seed)
        seeds = range(first, first + min(batch, until - before))
        SERIES[name].generate(seeds, tally.folder / name, python)
        compare(tally, [f"{name}/{seed}" for seed in seeds])
        if tally.compared() == before and len(seeds) > 10:
            sys.exit(f"The framework ran no case of {name}. See the failure.txt files in {tally.folder / name}.")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, help="where the cases and the tally are kept")
    parser.add_argument("--until", type=int, default=0, metavar="N", help="how many cases to have compared in all")
    parser.add_argument("--series", default="*", metavar="GLOB", help=f"only some of {', '.join(SERIES)}")
    parser.add_argument("--batch", type=int, default=500, metavar="N", help="cases for each start of a framework")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="the first seed of each series")
    parser.add_argument("--tensorflow", default=sys.executable, metavar="PYTHON", help="a Python that has TensorFlow")
    parser.add_argument("--again", nargs="*", metavar="CASE", help="such as graph/17 or 'network-*/*'")
    parser.add_argument("--dismiss", nargs="+", metavar=("REASON", "CASE"), help="findings that are not our faults")
    args = parser.parse_args()
    tally = Tally(args.folder.resolve())
    for name in tally.matching(args.dismiss[1:]) if args.dismiss else ():
        tally.add(name, Verdict.DISMISSED, args.dismiss[0])
    if args.again is not None:
        compare(tally, tally.matching(args.again) if args.again else tally.open_findings())
    extend(tally, args.series, args.until, args.batch, args.seed, args.tensorflow)
    print(tally.table())
    return int(bool(tally.open_findings()))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except nd4j2onnx.ConversionError as error:
        sys.exit(str(error))
