"""What the user asked of a conversion."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any, Literal, SupportsIndex

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.limits import NEWEST_OPSET, OLDEST_OPSET

FilePath = str | PathLike[str]
InputShapes = Mapping[str, Sequence[int | str | None]]


@dataclass(frozen=True, kw_only=True)
class Options:
    """The arguments of `nd4j2onnx.convert`, which documents them."""

    outputs: Sequence[str] | None = None
    input_shapes: InputShapes | None = None
    opset: int | None = None
    optimize: bool = True
    params: FilePath | None = None
    normalizer: FilePath | Literal[False] | None = None
    saved_by: str | None = None
    run_by: str | None = None
    masks: Sequence[str] | None = None
    gradient_of: str | None = None
    wrt: Sequence[str] | None = None
    state: bool = False
    float32: bool = False
    dropout: Literal["keep", "mean"] | None = None
    loss: bool = False
    wrt_parameters: bool = False
    feed_gradient: bool = False
    parameters_as_inputs: bool = False
    schemas: FilePath | Sequence[FilePath] | None = None
    recipe: FilePath | None = None
    signature: str | None = None
    cut_at: Sequence[str] | None = None
    constants: Mapping[str, Any] | None = None
    rename: Mapping[str, str] | None = None
    layout: Mapping[str, str] | None = None
    layers: FilePath | None = None
    # The name of a built-in target, or a target file. None is onnxruntime.
    target: FilePath | None = None

    def companions(self) -> list[FilePath]:
        """The files that are read beside the model, and so must not be written."""
        target = self.target if self.target and os.path.isfile(self.target) else None
        return [path for path in (self.params, self.normalizer, self.recipe, self.layers, target) if path]

    def __post_init__(self) -> None:
        if self.opset is not None and not (isinstance(self.opset, int) and OLDEST_OPSET <= self.opset <= NEWEST_OPSET):
            raise ConversionError(f"opset {self.opset!r} is not one of {OLDEST_OPSET} to {NEWEST_OPSET}")
        if self.dropout not in (None, "keep", "mean"):
            raise ConversionError(f"dropout is 'keep' or 'mean', not {self.dropout!r}")
        # A single name would otherwise be read letter by letter.
        for name in ("outputs", "masks", "wrt", "cut_at"):
            if isinstance(given := getattr(self, name), str):
                object.__setattr__(self, name, [given])
        if self.constants:
            # Options travel to other processes as JSON, which has no arrays.
            plain = {name: each.tolist() if hasattr(each, "tolist") else each for name, each in self.constants.items()}
            object.__setattr__(self, "constants", plain)
        if self.input_shapes:
            if texts := [sizes for sizes in self.input_shapes.values() if isinstance(sizes, str)]:
                raise ConversionError(f"a shape is a list, such as ['N', 2], and not the text {texts[0]!r}")
            shapes = {name: [_size(name, size) for size in sizes] for name, sizes in self.input_shapes.items()}
            object.__setattr__(self, "input_shapes", shapes)


def release_named(text: str, releases: Iterable[str]) -> str | None:
    """The release that a `saved_by` or a `run_by` means: in any letter case, and with or without the leading 1.0.0."""
    wanted = text.strip().lower()
    return next((each for each in releases if each.lower() in (wanted, f"1.0.0-{wanted}")), None)


def rejoined(pieces: Iterable[str], names: Collection[str]) -> list[str]:
    """The names that a list means, if it was split at every comma and its pieces were stripped of spaces."""
    rest = list(pieces)
    if all(piece in names for piece in rest):
        return rest
    whole = {tuple(filter(None, map(str.strip, name.split(",")))): name for name in names}
    joined = []
    while rest:
        count = next((count for count in range(len(rest), 0, -1) if tuple(rest[:count]) in whole), 1)
        joined.append(rest[0] if count == 1 and rest[0] in names else whole.get(tuple(rest[:count]), rest[0]))
        rest = rest[count:]
    return joined


def run_together(text: str) -> list[str] | None:
    """The sizes in a text such as Nx3x224x224, which is no name for one axis."""
    sizes = re.split(r"\s*[xX\u00d7*]\s*", text)
    return sizes if len(sizes) > 1 and all(re.fullmatch(r"\d+|[A-Zn?]|-1|None|batch", n) for n in sizes) else None


def _size(name: str, size: object) -> int | str | None:
    if size is None or size in (-1, "?", ""):
        return None
    if isinstance(size, str) and (sizes := run_together(size)):
        raise ConversionError(f"the shape of {name!r} has {size!r} as one axis", remedy=f"List {', '.join(sizes)}.")
    if isinstance(size, str) and size.isdecimal() and len(size) < 20:
        size = int(size)
    if isinstance(size, str) and not size.startswith("?"):
        return size
    if isinstance(size, SupportsIndex) and 0 <= size.__index__() < 2**63:
        return size.__index__()
    raise ConversionError(f"the shape of {name!r} has the size {size!r}", remedy="Give a size, a name or None.")
