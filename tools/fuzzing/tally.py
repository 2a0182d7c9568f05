"""How long each parser has been fuzzed: in all, and since its last finding."""

import json
from typing import NamedTuple

_FIGURES = ("inputs", "wall", "processor")


class Turn(NamedTuple):
    inputs: int
    wall: float
    processor: float
    found: bool


class Tally:
    def __init__(self, path):
        self._path = path
        self._rows = json.loads(path.read_text()) if path.exists() else {}

    def processor_seconds(self, name):
        return self._rows.get(name, {}).get("clean processor", 0)

    def turns(self, name):
        return self._rows.get(name, {}).get("turns", 0)

    def add(self, name, turn):
        """A turn with a finding starts the count again."""
        row = self._rows.setdefault(name, {})
        row["turns"] = self.turns(name) + 1
        for figure in _FIGURES:
            row[figure] = row.get(figure, 0) + getattr(turn, figure)
            row[f"clean {figure}"] = 0 if turn.found else row.get(f"clean {figure}", 0) + getattr(turn, figure)
        staging = self._path.with_suffix(".new")
        staging.write_text(json.dumps(self._rows, indent=1))
        staging.replace(self._path)

    def __str__(self):
        def figures(row, prefix):
            inputs, wall, processor = (row[prefix + figure] for figure in _FIGURES)
            return f"{inputs:>12,}{wall / 60:>10.1f}{processor / 60:>10.1f}"

        heading = [
            f"{'':16}{'since the last finding':>32}{'in all':>32}",
            f"{'':16}" + "      inputs  wall min   CPU min" * 2,
        ]
        rows = [f"{name:16}{figures(row, 'clean ')}{figures(row, '')}" for name, row in self._rows.items()]
        return "\n".join(heading + rows)
