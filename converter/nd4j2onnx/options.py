"""What the user asked of a conversion."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Literal

FilePath = str | PathLike[str]
InputShapes = Mapping[str, Sequence[int | str | None]]

DEFAULT_OPSET = 18
OLDEST_OPSET = 13
NEWEST_OPSET = 28


@dataclass(frozen=True, kw_only=True)
class Options:
    """The arguments of `nd4j2onnx.convert`, which documents them."""

    outputs: Sequence[str] | None = None
    input_shapes: InputShapes | None = None
    opset: int = DEFAULT_OPSET
    optimize: bool = True
    params: FilePath | None = None
    normalizer: FilePath | Literal[False] | None = None
    saved_by: str | None = None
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
