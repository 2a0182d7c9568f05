"""Get the jars of DL4J and ND4J releases with Maven, and print the folder of each.

    python tools/jars.py [RELEASE...]

They go to $ND4J2ONNX_JARS/RELEASE/lib, by default under .cache/jars.
"""

from __future__ import annotations

import argparse
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

LATEST = "1.0.0-M2.1"
RELEASES = (LATEST, "1.0.0-M1.1", "1.0.0-beta7", "1.0.0-beta3", "0.9.1")
POM = """<project><modelVersion>4.0.0</modelVersion>
<groupId>nd4j2onnx</groupId><artifactId>jars</artifactId><version>1</version>
<dependencies>{}</dependencies></project>"""
# The zoo would otherwise pull the native binaries of every operating system.
NO_BINARIES = (
    "<exclusions><exclusion><groupId>org.bytedeco</groupId><artifactId>*</artifactId></exclusion></exclusions>"
)


def folder_of(release: str) -> Path:
    """Where a release's jars are once they have been fetched."""
    root = os.environ.get("ND4J2ONNX_JARS") or Path(__file__).resolve().parents[1] / ".cache" / "jars"
    return Path(root, release, "lib").resolve()


def fetch(release: str) -> Path:
    return _fetch(release, folder_of(release), pom(release))


def datavec_folder_of(release: str) -> Path:
    return folder_of(release).parent / "datavec" / "lib"


def fetch_datavec(release: str) -> Path:
    """DataVec's jars, which go beside a release's own on the class path."""
    dependency = f"<groupId>org.datavec</groupId><artifactId>datavec-api</artifactId><version>{release}</version>"
    return _fetch(release, datavec_folder_of(release), POM.format(f"<dependency>{dependency}</dependency>"))


def _fetch(release: str, folder: Path, project: str) -> Path:
    if folder.is_dir():
        return folder
    maven = shutil.which("mvn") or sys.exit(f"Getting release {release} needs Maven (mvn) on the PATH.")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        Path(scratch, "pom.xml").write_text(project)
        command = [maven, "--batch-mode", "--quiet", "dependency:copy-dependencies", "-DoutputDirectory=lib"]
        if subprocess.run(command, cwd=scratch, stdout=sys.stderr, check=False).returncode:
            sys.exit(f"Maven could not get release {release}.")
        # Renamed last, so that an interrupted download is not taken for a whole one.
        Path(scratch, "lib").rename(folder)
    return folder


def pom(release: str) -> str:
    artifacts = [
        ("org.deeplearning4j", "deeplearning4j-nn", ""),
        ("org.nd4j", "nd4j-native", ""),
        ("org.nd4j", "nd4j-native", f"<classifier>{classifier()}</classifier>"),
    ]
    if release == LATEST:
        artifacts.append(("org.deeplearning4j", "deeplearning4j-zoo", NO_BINARIES))
    template = "<dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>{version}</version>{}</dependency>"
    return POM.format("\n".join(template.format(*artifact, version=release) for artifact in artifacts))


def classifier() -> str:
    system = {"darwin": "macosx", "win32": "windows"}.get(sys.platform, "linux")
    return f"{system}-{'arm64' if platform.machine().lower() in ('arm64', 'aarch64') else 'x86_64'}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("releases", nargs="*", default=[LATEST], metavar="RELEASE", help=", ".join(RELEASES))
    for release in parser.parse_args().releases:
        print(fetch(release))


if __name__ == "__main__":
    main()
