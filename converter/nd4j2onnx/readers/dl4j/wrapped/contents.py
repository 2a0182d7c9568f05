"""Where the parts of a network lie in a file."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from nd4j2onnx.readers.dl4j.normalizers import Normalizer
from nd4j2onnx.readers.dl4j.releases import Change
from nd4j2onnx.readers.dl4j.wrapped.objects import Fields

CONFIGURATION, PARAMETERS, NORMALIZER = "configuration.json", "coefficients.bin", "normalizer.bin"
PREPROCESSOR = "preprocessor.bin"

# Whether the release that runs the network has a change.
Since = Callable[[Change], bool]


@dataclass(frozen=True)
class SavedNormalizer:
    origin: str
    read: Callable[[Since], Normalizer]
    # What holds only if it is applied.
    notes: list[str] = field(default_factory=list)


@dataclass
class Contents:
    # The source's member for each entry of ModelSerializer's zip.
    entries: dict[str, str] = field(default_factory=dict)
    # In place of the entries, where Java wrote the network object by object.
    objects: Fields | None = None
    # One that lies outside the entries.
    normalizer: SavedNormalizer | None = None
    notes: list[str] = field(default_factory=list)
    # The classes of what else a stream holds.
    left_out: list[str] = field(default_factory=list)


def entries_under(folder: str, members: list[str]) -> dict[str, str]:
    names = (CONFIGURATION, PARAMETERS, NORMALIZER, PREPROCESSOR)
    return {name: folder + name for name in names if folder + name in members}
