"""Record the cases of a recipe with the real DL4J or ND4J. See docs/recording.md.

python tools/record.py tools/recipes/SampleGraphs.java [--release R] [--match GLOB] [--into DIR]
"""

from __future__ import annotations

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import jars
import numpy as np

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.proof import java

TOOLS = Path(__file__).resolve().parent
CASES = TOOLS.parent / "tests" / "cases"
PREFIXES = dict(zip(jars.RELEASES, ("", "m11_", "b7_", "b3_", "v091_"), strict=True))
QUICK_START = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
NOISE = ("#", "Added differentiated op")  # the JVM's crash reports, and a stray print in M2.1
KEPT = ("model.*", "normalizer.*", "vectors.*", "recipe.*")
ROUTES = {
    "reloaded": "",
    "unsaved": "the values come from the model before saving",
    "direct": "the values come from executing the ops directly",
}


def compile_recipe(recipe: Path, library: Path, classes: Path, *others: Path) -> None:
    sources = os.pathsep.join(map(str, (TOOLS / "recording", java.RECORDER.parent, recipe.parent)))
    paths = ["-d", str(classes), "-cp", str(library / "*"), "-sourcepath", sources]
    options = ["-proc:none", "-nowarn", "-encoding", "UTF-8", *paths]
    command = [java.jdk_tool("javac"), *(f"-J{option}" for option in QUICK_START), *options, recipe, *others]
    process = subprocess.run(command, capture_output=True, text=True, check=False)
    if process.returncode:
        sys.exit(process.stderr)


def run_recipe(
    recipe: Path, release: str, match: str, scratch: Path, *jvm_options: str, library: Path | None = None
) -> list[Path]:
    """Returns a folder for each case, with its model and the recipe's result.json."""
    library, classes, results = library or jars.fetch(release), scratch / "classes", scratch / "results"
    compile_recipe(recipe, library, classes)
    command = [*java.java_command(f"{classes}{os.pathsep}{library}", scratch), *QUICK_START, *jvm_options]
    printed = java.run_past_crashes([*command, "Recipe", recipe.stem, str(results), match], results)
    print(*(line for line in printed.splitlines(keepends=True) if not line.startswith(NOISE)), sep="", end="")
    return sorted(results.glob("*"))


def describe(result: dict[str, Any], release: str, half: bool) -> dict[str, Any]:
    facts = result["facts"]
    library = facts.pop("library")
    case = {"producer": f"{library} {release}"} | {key: facts[key] for key in ("group", "uses", "inputs", "outputs")}
    case |= {"rtol": 1e-2, "atol": 1e-2} if half else {"rtol": 1e-4, "atol": 1e-5}
    case |= facts
    if remark := ROUTES[result["route"]]:
        case |= {"reloaded": False, "note": "; ".join(filter(None, [facts.get("note"), remark]))}
    return case


def write_case(source: Path, release: str, into: Path | None) -> Path:
    result = json.loads((source / "result.json").read_bytes())
    folder = (into or CASES / result["suite"]) / (PREFIXES[release] + source.name)
    folder.mkdir(parents=True, exist_ok=True)
    for stale in files_of(folder, *KEPT, "*.npz"):
        stale.unlink()
    for file in files_of(source, *KEPT):
        shutil.move(file, folder / file.name)
    for stem, tensors in result["files"].items():
        np.savez_compressed(folder / f"{stem}.npz", **java.decode(tensors))
    half = any(tensor["dtype"] in ("HALF", "BFLOAT16") for tensor in result["files"]["run0"].values())
    (folder / "case.json").write_text(json.dumps(describe(result, release, half), indent=1) + "\n")
    return folder


def files_of(folder: Path, *patterns: str) -> list[Path]:
    return [file for pattern in patterns for file in folder.glob(pattern)]


def failures(source: Path) -> list[str]:
    """Why each abandoned route failed. A marker that holds no message is from the last route, or from a crash."""
    markers = [marker for route in ROUTES if (marker := source / f"{route}.started").exists()]
    if (source / "result.json").exists():
        markers.pop()
    # Each report of progress starts with a form feed, and only the last counts.
    texts = [marker.read_text().rpartition("\f")[2] for marker in markers]
    reasons = [" ".join(text.split())[:400] or "the JVM crashed or hung" for text in texts]
    return [f"  {marker.stem}: {reason}" for marker, reason in zip(markers, reasons, strict=True)]


def show(folder: Path, values: bool) -> None:
    with np.load(folder / "run0.npz") as run:
        for key, array in run.items():
            if values:
                text = np.array2string(array, 110, precision=6, threshold=100, prefix="    ")
                print(f"  {key} {array.dtype}{list(array.shape)}\n    {text}")
            elif key.startswith("out:") and array.dtype.kind == "f" and not np.isfinite(array).all():
                print(f"  warning: {key} is not finite")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("recipe", type=Path)
    parser.add_argument("--release", choices=jars.RELEASES, default=jars.LATEST)
    parser.add_argument("--jars", type=Path, metavar="DIR", help="that release's jars, where a recipe needs more")
    parser.add_argument("--match", default="*", metavar="GLOB", help="only these cases, such as 'relu*' or '{a,b}'")
    parser.add_argument("--into", type=Path, metavar="DIR", help="write here, not to tests/cases, and print the values")
    parser.add_argument("--quiet", action="store_true", help="with --into, do not print the values")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        sources = run_recipe(args.recipe, args.release, args.match, Path(scratch), library=args.jars)
        recorded = [source for source in sources if (source / "result.json").exists()]
        for source in sources:
            print(source.name if source in recorded else f"FAILED {source.name}", *failures(source), sep="\n")
            if source in recorded:
                show(write_case(source, args.release, args.into), values=args.into and not args.quiet)
    print(f"recorded {len(recorded)} of {len(sources)}")
    return int(not sources or recorded != sources)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except ConversionError as error:
        sys.exit(str(error))
