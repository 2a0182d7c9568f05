"""Get the other runtimes that converted models are tested in, and print the folder of each.

    python tools/runtimes.py [java] [web] [old]

They go under .cache/runtimes. `java` takes Maven, and `web` takes npm.
"""

from __future__ import annotations

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1] / ".cache" / "runtimes"
VERSIONS = {"java": "1.22.0", "web": "1.22.0", "old": "1.17.3"}


def folder_of(runtime: str) -> Path:
    """Where a runtime is once it has been fetched."""
    return ROOT / f"{runtime}-{VERSIONS[runtime]}"


def commands(runtime: str) -> list[list[str]]:
    """What installs the runtime into the current folder."""
    version = VERSIONS[runtime]
    if runtime == "java":
        artifact = f"-Dartifact=com.microsoft.onnxruntime:onnxruntime:{version}"
        return [["mvn", "--batch-mode", "--quiet", "dependency:copy", artifact, "-DoutputDirectory=."]]
    if runtime == "web":
        plain = ["--no-save", "--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]
        return [["npm", "install", "--prefix", ".", *plain, f"onnxruntime-web@{version}"]]
    # It was built against numpy 1. Its other dependencies serve only its tools.
    pip = [sys.executable, "-m", "pip", "--python", "."]
    return [
        [sys.executable, "-m", "venv", "--without-pip", "."],
        [*pip, "install", "--quiet", "--no-deps", "--no-compile", f"onnxruntime=={version}", "numpy<2"],
    ]


def fetch(runtime: str) -> Path:
    folder = folder_of(runtime)
    if folder.is_dir():
        return folder
    ROOT.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=ROOT) as scratch:
        partial = Path(scratch, runtime)
        partial.mkdir()
        for name, *arguments in commands(runtime):
            program = shutil.which(name) or sys.exit(f"Getting the runtime `{runtime}` needs {name} on the PATH.")
            if subprocess.run([program, *arguments], cwd=partial, stdout=sys.stderr, check=False).returncode:
                sys.exit(f"Could not get the runtime `{runtime}`.")
        # Renamed last, so that an interrupted download is not taken for a whole one.
        partial.rename(folder)
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("runtimes", nargs="*", metavar="RUNTIME", help=f"{', '.join(VERSIONS)}; by default all")
    for runtime in parser.parse_args().runtimes or VERSIONS:
        if runtime not in VERSIONS:
            parser.error(f"choose from {', '.join(VERSIONS)}")
        print(fetch(runtime))


if __name__ == "__main__":
    main()
