"""Generate the models that FOLDER lacks, measure, and print the tables of docs/benchmarks.md, the summary last.

It needs Linux, JDK 17, Maven, and a Python that has tensorflow-cpu and tf2onnx. Close other programs first.
"""

from __future__ import annotations

import argparse
import os
import platform
import sys
import tempfile
import time
import traceback
from importlib.metadata import version
from pathlib import Path

from benchmarks import dl4j, everyday, growth, large, tensorflow, tensorflow_sizes, word_vectors
from benchmarks.bench import Bench
from benchmarks.tables import print_table

SECTIONS = {
    "tf2onnx": tensorflow.against_tf2onnx,
    "savedmodel": tensorflow.saved_model,
    "sizes": tensorflow_sizes.memory_and_growth,
    "zoo": dl4j.conversions,
    "dl4j": dl4j.against_dl4j,
    "everyday": everyday.against_dl4j,
    "growth": growth.chains,
    "large": large.above_two_gigabytes,
    "samediff": large.samediff_graphs,
    "vectors": word_vectors.a_million_words,
}


def machine() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    processor = next((line.partition(": ")[2] for line in lines if line.startswith("model name")), platform.machine())
    packages = ", ".join(f"{name} {version(name)}" for name in ("numpy", "onnx", "onnxruntime"))
    return f"{processor}, {os.cpu_count()} cores; Python {platform.python_version()}, {packages}"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("folder", type=Path, help="where the models are kept: about 8 GB")
    parser.add_argument("--tensorflow", default=sys.executable, metavar="PYTHON", help="the Python that has TensorFlow")
    parser.add_argument("--only", action="append", choices=SECTIONS, help="only this section (repeatable)")
    args = parser.parse_args()
    # Every program gets all the cores, and its byte code cached.
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "PYTHONDONTWRITEBYTECODE"):
        os.environ.pop(name, None)
    args.folder.mkdir(parents=True, exist_ok=True)
    print(f"{machine()}\n")
    headlines: list[tuple[str, str]] = []
    failed = []
    for name in args.only or SECTIONS:
        print(f"<!-- {name}: load average {os.getloadavg()[0]:.1f} at the start -->", flush=True)
        start = time.perf_counter()
        try:
            with tempfile.TemporaryDirectory(dir=args.folder) as scratch:
                SECTIONS[name](Bench(args.folder.resolve(), Path(scratch).resolve(), args.tensorflow, headlines))
        # The other sections are still worth their minutes.
        except Exception:
            traceback.print_exc()
            failed.append(name)
        print(f"<!-- {name} took {time.perf_counter() - start:.0f} s -->\n", flush=True)
    print_table(["What", "Measured"], headlines)
    if failed:
        sys.exit(f"These sections failed: {', '.join(failed)}. Run each again with --only.")


if __name__ == "__main__":
    main()
