"""Compare the converter with the real 1.0.0-M2.1 on seeded random models. See docs/recording.md.

python tools/differential.py [--kind graph|network] [--first SEED] [--count N] [--keep DIR [--again]]
"""

from __future__ import annotations

import argparse
import sys
import tempfile
import warnings
from collections import Counter
from pathlib import Path

import jars
import record

import nd4j2onnx
from nd4j2onnx.limits import DEFAULT_OPSET

sys.path.insert(0, str(record.TOOLS.parent))
from tests.support import cases

GENERATORS = {"graph": "GraphGenerator.java", "network": "NetworkGenerator.java"}
AGREES, NOT_RUN = "agrees", "M2.1 could not build or run it"


def generate(kind: str, first: int, count: int, into: Path) -> None:
    """Write a case for each seed, or a failure.txt where M2.1 gave no values."""
    with tempfile.TemporaryDirectory() as scratch:
        recipe, seeds = record.TOOLS / "generators" / GENERATORS[kind], (f"-Dfirst={first}", f"-Dcount={count}")
        for source in record.run_recipe(recipe, jars.LATEST, "*", Path(scratch), *seeds):
            if (source / "result.json").exists():
                record.write_case(source, jars.LATEST, into)
            else:
                (into / source.name).mkdir(parents=True, exist_ok=True)
                (into / source.name / "failure.txt").write_text(record.failures(source)[0].strip())


def judge(case: cases.Case, opset: int) -> tuple[str, str]:
    """The verdict, and its details."""
    if not (case.folder / "case.json").exists():
        return NOT_RUN, (case.folder / "failure.txt").read_text()
    try:
        case.check(case.convert(opset=opset))
    except nd4j2onnx.ConversionError as error:
        return "refused", str(error).removeprefix(f"{case.model}: ")
    except AssertionError as error:
        return "differs", f"{' '.join(str(error).split())[:300]}\n{culprit(case, opset)}"
    # ONNX's checker and onnxruntime have no common base class for their errors.
    except Exception as error:
        return "invalid or crashed", repr(error)[:500]
    return AGREES, ""


def culprit(case: cases.Case, opset: int) -> str:
    """The first value that differs from what M2.1 gave as the model grew, step by step."""
    trials = sorted(path.stem for path in case.folder.glob("trial*.npz"))
    for file, trial in zip(case.runs, trials, strict=False):
        for step, (name, expected) in enumerate(case.arrays(trial, "out:").items()):
            try:
                model = case.convert(outputs=[name], opset=opset, optimize=False)
                case.assert_close(cases.run(model, case.inputs(file))[name], expected)
            except Exception:
                return f"It begins at value {step + 1}, {name}, in {file}."
    return "Unoptimised, each step agrees with its trial: see the optimiser, or M2.1's loader." if trials else ""


def compare(kind: str, seeds: range, folder: Path, opset: int, *, verbose: bool) -> Counter[str]:
    verdicts, used = Counter[str](), set()
    for seed in seeds:
        case = cases.Case(folder / f"{kind}_{seed}")
        verdict, details = judge(case, opset)
        verdicts[verdict] += 1
        facts = {} if verdict == NOT_RUN else case.facts
        used.update(facts.get("uses", ()))
        if verdict != AGREES and (verbose or verdict != NOT_RUN):
            print(f"{case.folder.name}: {verdict}", *details.splitlines(), *facts.get("steps", ()), sep="\n    ")
    print(f"{kind}s: {', '.join(f'{count} {verdict}' for verdict, count in verdicts.most_common())}", end="; ")
    print(f"they use {len(used)} different ops or classes", flush=True)
    return verdicts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--kind", choices=GENERATORS, help="only SameDiff graphs, or only DL4J networks")
    parser.add_argument("--first", type=int, default=0, metavar="SEED")
    parser.add_argument("--count", type=int, default=100, metavar="N", help="how many of each kind")
    parser.add_argument("--opset", type=int, default=DEFAULT_OPSET)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the cases here")
    parser.add_argument("--again", action="store_true", help="compare the kept cases again, without Java")
    parser.add_argument("--verbose", action="store_true", help="also say why M2.1 could not run a case")
    args = parser.parse_args()
    if args.again and not args.keep:
        parser.error("--again needs --keep")
    warnings.simplefilter("ignore", nd4j2onnx.ConversionWarning)
    verdicts, seeds = Counter[str](), range(args.first, args.first + args.count)
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch)
        for kind in [args.kind] if args.kind else GENERATORS:
            if not args.again:
                generate(kind, args.first, args.count, folder)
            verdicts += compare(kind, seeds, folder, args.opset, verbose=args.verbose)
    return int(not verdicts[AGREES] or bool(verdicts.keys() - {AGREES, NOT_RUN}))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except nd4j2onnx.ConversionError as error:
        sys.exit(str(error))
