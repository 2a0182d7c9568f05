"""Where the models are, how each kind is generated, and the figures for the summary."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.tables import cell

ROOT = Path(__file__).resolve().parents[1]
GENERATORS = ROOT / "benchmarks" / "models"


@dataclass(frozen=True)
class Bench:
    folder: Path
    scratch: Path
    tensorflow: str
    headlines: list[tuple[str, str]]

    def headline(self, what: str, *figures: str | float) -> None:
        """A row of the summary."""
        self.headlines.append((what, " ".join(map(cell, figures))))

    def graphs(self, generator: str, kind: str, names: Sequence[str]) -> list[Path]:
        """The folders of models that TensorFlow makes."""
        if missing := [name for name in names if not any((self.folder / kind / name).glob("model.*"))]:
            _run([self.tensorflow, GENERATORS / generator, self.folder / kind, *missing])
        return [self.folder / kind / name for name in names]

    def networks(self, recipe: str, kind: str, names: Sequence[str]) -> list[Path]:
        """The folders of models that DL4J makes."""
        if missing := [name for name in names if not (self.folder / kind / name / "case.json").exists()]:
            record = [sys.executable, ROOT / "tools" / "record.py", GENERATORS / recipe]
            _run([*record, "--into", self.folder / kind, "--match", f"{{{','.join(missing)}}}", "--quiet"])
        return [self.folder / kind / name for name in names]


def _run(command: Sequence[str | Path]) -> None:
    subprocess.run(command, stdout=sys.stderr, check=True)
