"""Record the cases of recipes with the real TensorFlow. Needs tensorflow-cpu. See docs/recording.md.

python tools/record_tensorflow.py tools/tensorflow_recipes/windows.py... [--match GLOB] [--into DIR]
"""

from __future__ import annotations

import argparse
import fnmatch
import runpy
import sys
from pathlib import Path

import tensorflow as tf
from tensorflow_recording import calls, functions, ops, saved

CASES = Path(__file__).resolve().parents[1] / "tests" / "cases"


def record(recipe: Path, match: str, into: Path) -> bool:
    calls.RECIPE = calls.Recipe()
    functions.CASES.clear()
    saved.CASES.clear()
    runpy.run_path(str(recipe))
    names = fnmatch.filter(functions.CASES, match)
    for name in names:
        functions.write_case(name, into / "graphdef" / name)
    for name in (models := fnmatch.filter(saved.CASES, match)):
        saved.CASES[name](into / "saved" / name)
    complaints = ops.write_case(calls.RECIPE, into / "tensorflow" / recipe.stem) if calls.RECIPE.calls else []
    for complaint in complaints:
        print("FAILED", complaint)
    count = len(names) + len(models) + len(calls.RECIPE.calls)
    print(f"{recipe.stem}: recorded {count - len(complaints)} of {count}")
    return count > 0 and not complaints


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("recipes", type=Path, nargs="+", metavar="recipe")
    parser.add_argument("--match", default="*", metavar="GLOB", help="of a recipe's whole functions, only these")
    parser.add_argument("--into", type=Path, default=CASES, metavar="DIR", help="write here, not to tests/cases")
    args = parser.parse_args()
    tf.get_logger().setLevel("ERROR")
    succeeded = [record(recipe, args.match, args.into) for recipe in args.recipes]
    return int(not all(succeeded))


if __name__ == "__main__":
    sys.exit(main())
