"""Values that are several tensors in the ONNX graph. They pass through a branch or a loop as those."""

from __future__ import annotations

from collections.abc import Sequence

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.rules.tensor import Tensor


class Composite(Tensor):
    __slots__ = ()

    def parts(self) -> list[Tensor]:
        raise NotImplementedError

    def with_parts(self, g: Tracer, parts: Sequence[Tensor]) -> Composite:
        raise NotImplementedError


def flattened(values: Sequence[Tensor]) -> list[Tensor]:
    """Each composite's first part in its place, and its other parts at the end."""
    parts = [each.parts() if isinstance(each, Composite) else [each] for each in values]
    return [each[0] for each in parts] + [other for each in parts for other in each[1:]]


def owners(values: Sequence[Tensor]) -> list[int]:
    """For each tensor of `flattened`, the position of the value that it belongs to."""
    others = [at for at, each in enumerate(values) if isinstance(each, Composite) for _ in each.parts()[1:]]
    return [*range(len(values)), *others]


def rejoined(g: Tracer, flat: Sequence[Tensor], models: Sequence[Tensor]) -> list[Tensor]:
    """The inverse of `flattened`, for values of the same kinds as the models."""
    positions = owners(models)
    if len(positions) != len(flat):
        raise ConversionError("one of its values is of one kind on one path, and of another on the other")
    parts: list[list[Tensor]] = [[] for _ in models]
    for at, part in zip(positions, flat, strict=True):
        parts[at].append(part)
    return [
        model.with_parts(g, own) if isinstance(model, Composite) else own[0]
        for model, own in zip(models, parts, strict=True)
    ]
